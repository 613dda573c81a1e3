//! Finds which of a project's classes is its main one.

use anyhow::Result;
use mazegrade::AgendaKind;

use super::buildfile::{BuildFile, rank};
use super::compile::Compiled;
use super::mazes::{Candidate, JavaCandidate};
use super::session::{LimitTier, Session};
use crate::course::Assignment;
use crate::intake::project::{Project, Source};
use crate::judge::ending::abnormal_exit;
use crate::judge::mazes::pictures::Output;

/// How many classes with a `main` are tried.
const MAX_MAINS: usize = 8;

pub struct MainClass {
    pub name: String,
    /// What it prints for the first probe with a queue, if it draws that and ends in good order.
    pub output: Option<String>,
}

impl MainClass {
    /// Tries each `main` on a maze, the one that build.xml names first, and takes the first that
    /// prints it.
    pub fn find(
        assignment: &Assignment,
        project: &Project,
        compiled: &Compiled,
        session: &mut Session<'_>,
        notes: &mut Vec<String>,
    ) -> Result<Option<Self>> {
        let declared = BuildFile::of(project).mains();
        let with_main = compiled
            .classes
            .0
            .iter()
            .filter(|class| class.main().is_some());
        let mut mains: Vec<&str> = with_main.map(|class| class.name.as_str()).collect();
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
        let [probe, _] = assignment.probes();
        let file = assignment.maze_file(&probe, "");
        let mut found = Self {
            name: likeliest.to_owned(),
            output: None,
        };
        for &name in mains.iter().take(MAX_MAINS) {
            let tried = Self {
                name: name.to_owned(),
                output: None,
            };
            let mut candidate = tried.candidate(compiled, session);
            let seen =
                candidate.solve(&file, Some(AgendaKind::Queue), LimitTier::Light, &|_| true)?;
            if abnormal_exit(&seen).is_none() && !Output::read(&probe, &seen).pictures.is_empty() {
                found = Self {
                    output: Some(seen.stdout),
                    ..tried
                };
                break;
            }
        }
        if mains.len() > 1 {
            notes.push(format!(
                "several classes have a main method, and {} was graded",
                found.name
            ));
        }
        // A main that only tests a class is no substitute for a real one that does not compile.
        let broke = |source: &Source| source.has_main() && !compiled.has(&source.qualified());
        if found.output.is_none() && project.sources.iter().any(broke) {
            return Ok(None);
        }
        Ok(Some(found))
    }

    pub fn candidate<'s, 'a>(
        &self,
        compiled: &Compiled,
        session: &'s mut Session<'a>,
    ) -> JavaCandidate<'s, 'a> {
        JavaCandidate {
            session,
            main: self.name.clone(),
            classpath: compiled.classpath.clone(),
            launch: format!("java -cp bin {}", self.name),
        }
    }
}
