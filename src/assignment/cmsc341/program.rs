//! Gets to know a program: which class is its main one, and the words in which it gives its verdict.

use std::path::PathBuf;

use anyhow::Result;
use mazegrade::AgendaKind;

use super::reader::{Facts, Output};
use super::wording::Wording;
use super::{PROBES, probe};
use crate::grade::mazes::{Candidate, JavaCandidate};
use crate::grade::trial::{Load, Session};
use crate::intake::project::{BUILD_FILE, Project};
use crate::judge::classes::Classes;
use crate::judge::ending::mishap;
use crate::observation::Observation;
use crate::text::pattern;

/// How many classes with a `main` are tried.
const MAX_MAINS: usize = 8;

/// A main class that prints a maze and ends in good order.
pub struct Working {
    pub main: String,
    /// What it prints for the first probe with a queue.
    pub output: String,
}

pub struct Program<'s, 'a> {
    pub candidate: JavaCandidate<'s, 'a>,
    pub working: Option<Working>,
}

/// The classes that build.xml names to run. `proj2/Proj2` works there as well as `proj2.Proj2`.
pub fn declared_mains(project: &Project) -> Vec<String> {
    let build = project.files.get(BUILD_FILE).map(|bytes| mazegrade::decode(bytes)).unwrap_or_default();
    let values = pattern!(r#"\b(?:classname|value)\s*=\s*["']([^"']+)["']"#).captures_iter(&build);
    values.map(|found| found[1].trim().replace('/', ".")).collect()
}

impl<'s, 'a> Program<'s, 'a> {
    /// Tries each `main` on a maze, the one that build.xml names first, and takes the first that prints it.
    pub fn find(
        project: &Project,
        classes: &Classes,
        classpath: Vec<PathBuf>,
        session: &'s mut Session<'a>,
    ) -> Result<Option<Self>> {
        let declared = declared_mains(project);
        let mut mains: Vec<&str> =
            classes.0.iter().filter(|class| class.main().is_some()).map(|class| &*class.name).collect();
        mains.sort_by_key(|&name| (!declared.iter().any(|it| it == name), name.to_lowercase().contains("test"), name));
        let Some(&likeliest) = mains.first() else { return Ok(None) };

        session.begin_group();
        let mut candidate = JavaCandidate { session, main: String::new(), classpath, launch: String::new() };
        let mut working = None;
        for &main in mains.iter().take(MAX_MAINS) {
            main.clone_into(&mut candidate.main);
            let seen = candidate.solve(PROBES[0], Some(AgendaKind::Queue), Load::Light, &|_| true)?;
            if mishap(&seen).is_none() && !Output::read(&probe(0), &seen.stdout).pictures.is_empty() {
                working = Some(Working { main: main.to_owned(), output: seen.stdout });
                break;
            }
        }
        candidate.main = working.as_ref().map_or(likeliest, |working| &working.main).to_owned();
        candidate.launch = format!("java -cp bin {}", candidate.main);
        // A main that only tests a class is no substitute for the real one, when that does not compile.
        let real_one_broke = working.is_none()
            && project
                .sources
                .iter()
                .any(|source| source.has_main() && classes.get(&super::sources::qualified(source)).is_none());
        Ok((!real_one_broke).then_some(Self { candidate, working }))
    }
}

/// Learns the program's words for each verdict, with each agenda, from a maze with a path and one without.
pub fn learn(candidate: &mut dyn Candidate, notes: &mut Vec<String>) -> Result<Facts> {
    let mut wordings = [Wording::default(), Wording::default()];
    for (wording, agenda) in wordings.iter_mut().zip([AgendaKind::Stack, AgendaKind::Queue]) {
        let mut prose = |index: usize| -> Result<Option<Vec<String>>> {
            let seen: Observation =
                candidate.solve(PROBES[index], Some(agenda), Load::Light, &|seen| mishap(seen).is_none())?;
            Ok(mishap(&seen).is_none().then(|| Output::prose_of(&probe(index), &seen)))
        };
        if let (Some(solvable), Some(unsolvable)) = (prose(0)?, prose(1)?) {
            *wording = Wording::learn(&solvable, &unsolvable);
        }
    }
    notes.extend(wordings.iter().find_map(Wording::note));
    Ok(Facts { wordings })
}
