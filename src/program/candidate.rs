//! A program that takes a maze file.

use std::path::PathBuf;

use anyhow::Result;

use super::session::{LimitTier, Session};
use crate::course::{Assignment, Mode};
use crate::result::observation::Observation;
use crate::run::command::MAZE_FILE;
use crate::run::jvm::Request;

pub trait Candidate {
    /// Runs it. A run that is not `accepted` may be repeated to make sure of it.
    fn solve(
        &mut self,
        maze: &str,
        agenda: Mode,
        tier: LimitTier,
        accepted: &dyn Fn(&Observation) -> bool,
    ) -> Result<Observation>;

    /// Says whether the runs that follow are of hidden mazes, which no later run may remember.
    fn set_hidden(&mut self, _hidden: bool) {}

    /// Whether it is a submission, and so has the assignment's own checks beside the cases.
    fn is_java(&self) -> bool {
        false
    }

    /// How many runs an explanation may spend.
    fn exploring_budget(&self) -> usize;

    /// The command with which a student runs it on [`MAZE_FILE`].
    fn command(&self, agenda: Mode) -> String;
}

/// A Java `main` that takes the maze file, and the agenda if there is one.
pub struct JavaCandidate<'s, 'a> {
    pub assignment: &'s Assignment,
    pub session: &'s mut Session<'a>,
    pub main: String,
    pub classpath: Vec<PathBuf>,
    /// How a student starts it, up to its arguments.
    pub launch: String,
}

impl JavaCandidate<'_, '_> {
    fn arguments(&self, agenda: Mode) -> Vec<String> {
        let word = self.assignment.agenda_word(agenda);
        [MAZE_FILE]
            .into_iter()
            .chain(word)
            .map(str::to_owned)
            .collect()
    }

    pub fn request(&self, maze: &str, agenda: Mode) -> Request {
        Request {
            main: self.main.clone(),
            arguments: self.arguments(agenda),
            classpath: self.classpath.clone(),
            files: vec![(MAZE_FILE.to_owned(), maze.into())],
            size: Some(maze.len()),
            ..Request::default()
        }
    }
}

impl Candidate for JavaCandidate<'_, '_> {
    fn solve(
        &mut self,
        maze: &str,
        agenda: Mode,
        tier: LimitTier,
        accepted: &dyn Fn(&Observation) -> bool,
    ) -> Result<Observation> {
        self.session
            .confirm(&self.request(maze, agenda), tier, accepted)
    }

    fn set_hidden(&mut self, hidden: bool) {
        self.session.set_hidden(hidden);
    }

    fn is_java(&self) -> bool {
        true
    }

    fn exploring_budget(&self) -> usize {
        self.session.exploring_budget()
    }

    fn command(&self, agenda: Mode) -> String {
        format!("{} {}", self.launch, self.arguments(agenda).join(" "))
    }
}
