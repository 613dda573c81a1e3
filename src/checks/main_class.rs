//! Gets to know a program: which class is its main one, and the words in which it gives its verdict.

use std::path::PathBuf;

use anyhow::Result;
use mazegrade::AgendaKind;

use super::buildfile::{BuildFile, rank};
use crate::checks::cmsc341::{PROBES, probe};
use crate::checks::mazes::{Candidate, JavaCandidate};
use crate::checks::session::{LimitTier, Session};
use crate::intake::project::Project;
use crate::judge::classes::Classes;
use crate::judge::ending::abnormal_exit;
use crate::judge::pictures::{Facts, Output, mended};
use crate::judge::wording::Wording;
use crate::result::observation::Observation;

/// How many classes with a `main` are tried.
const MAX_MAINS: usize = 8;

/// A main class that prints a maze and ends in good order.
pub struct Working {
    pub main: String,
    /// What it prints for the first probe with a queue.
    pub output: String,
}

pub struct MainClass<'s, 'a> {
    pub candidate: JavaCandidate<'s, 'a>,
    pub working: Option<Working>,
}

impl<'s, 'a> MainClass<'s, 'a> {
    /// Tries each `main` on a maze, the one that build.xml names first, and takes the first that prints it.
    pub fn find(
        project: &Project,
        classes: &Classes,
        classpath: Vec<PathBuf>,
        session: &'s mut Session<'a>,
        notes: &mut Vec<String>,
    ) -> Result<Option<Self>> {
        let declared = BuildFile::of(project).mains();
        let mut mains: Vec<&str> = classes
            .0
            .iter()
            .filter(|class| class.main().is_some())
            .map(|class| &*class.name)
            .collect();
        mains.sort_by_key(|&name| {
            (
                rank(&declared, name),
                name.to_lowercase().contains("test"),
                name,
            )
        });
        let Some(&likeliest) = mains.first() else {
            return Ok(None);
        };

        session.begin_group();
        let mut candidate = JavaCandidate {
            session,
            main: String::new(),
            classpath,
            launch: String::new(),
        };
        let mut working = None;
        for &main in mains.iter().take(MAX_MAINS) {
            main.clone_into(&mut candidate.main);
            let seen = candidate.solve(
                PROBES[0],
                Some(AgendaKind::Queue),
                LimitTier::Light,
                &|_| true,
            )?;
            if abnormal_exit(&seen).is_none()
                && !Output::read(&probe(0), &mended(&probe(0), &seen).0.stdout)
                    .pictures
                    .is_empty()
            {
                working = Some(Working {
                    main: main.to_owned(),
                    output: seen.stdout,
                });
                break;
            }
        }
        candidate.main = working
            .as_ref()
            .map_or(likeliest, |working| &working.main)
            .to_owned();
        candidate.launch = format!("java -cp bin {}", candidate.main);
        notes.extend((mains.len() > 1).then(|| {
            format!(
                "several classes have a main method, and {} was graded",
                candidate.main
            )
        }));
        // A main that only tests a class is no substitute for the real one, when that does not compile.
        let real_one_broke = working.is_none()
            && project.sources.iter().any(|source| {
                source.has_main()
                    && classes
                        .get(&super::project_sources::qualified(source))
                        .is_none()
            });
        Ok((!real_one_broke).then_some(Self { candidate, working }))
    }
}

/// Learns the program's words for each verdict, with each agenda, from a maze with a path and one without.
pub fn learn(candidate: &mut dyn Candidate, notes: &mut Vec<String>) -> Result<Facts> {
    let mut wordings = [Wording::default(), Wording::default()];
    for (wording, agenda) in wordings
        .iter_mut()
        .zip([AgendaKind::Stack, AgendaKind::Queue])
    {
        let mut prose = |index: usize| -> Result<Option<Vec<String>>> {
            let seen: Observation =
                candidate.solve(PROBES[index], Some(agenda), LimitTier::Light, &|seen| {
                    abnormal_exit(seen).is_none()
                })?;
            Ok(abnormal_exit(&seen)
                .is_none()
                .then(|| Output::prose_of(&probe(index), &mended(&probe(index), &seen).0)))
        };
        if let (Some(solvable), Some(unsolvable)) = (prose(0)?, prose(1)?) {
            *wording = Wording::learn(&solvable, &unsolvable);
        }
    }
    notes.extend(wordings.iter().find_map(Wording::note));
    Ok(Facts { wordings })
}
