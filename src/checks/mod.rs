//! What is particular to an assignment. Each has a folder here, and a line in [`ALL`].

pub mod agenda;
pub mod ant;
pub mod arguments;
pub mod build;
pub mod buildfile;
pub mod class_sources;
pub mod cmsc341;
pub mod cs367;
pub mod main_class;
pub mod mazes;
pub mod parts;
pub mod project_sources;
pub mod results;
pub mod session;
pub mod solver;
pub mod stack;
pub mod teststack;

use anyhow::Result;
use mazegrade::{Format, Maze, ParseError, Parsed};

use crate::checks::mazes::Candidate;
use crate::checks::results::CheckResults;
use crate::course::Mode;
use crate::grade::{Grader, GradingContext};
use crate::intake::project::Project;
use crate::judge::diagnose::MistakeModel;
use crate::judge::maze::Reader;
use crate::run::compiler::Sources;

pub const ALL: [&dyn Assignment; 2] = [&cs367::Cs367, &cmsc341::Cmsc341];

/// Files by relative path.
pub type Files = Vec<(String, Vec<u8>)>;

pub trait Assignment: Sync {
    fn name(&self) -> &'static str;

    /// The format of its maze files.
    fn format(&self) -> Format;

    /// The ways in which each maze is run.
    fn modes(&self) -> &'static [Mode];

    /// Whether the handout promises that a maze's edges are walls.
    fn walled(&self) -> bool;

    /// Reads any maze that the reference can solve.
    fn parse(&self, text: &str) -> Result<Parsed, ParseError>;

    /// Reads a maze that it is fair to give to students.
    fn parse_case(&self, text: &str) -> Result<Parsed, ParseError> {
        self.parse(text)
    }

    /// The file that a program is handed for the case called `name`.
    fn maze_file(&self, maze: &Maze, name: &str) -> String;

    /// What the reference prints.
    fn expected(&self, maze: &Maze, agenda: Mode) -> String;

    /// Confirms the answer in `text` without using the reference's search.
    fn verify(&self, maze: &Maze, agenda: Mode, text: &str) -> Result<(), String>;

    /// The reader of output that is in the reference's words.
    fn plain_reader(&self) -> Box<dyn Reader>;

    /// The reader of `candidate`'s output, which it may run to learn its words.
    fn learn(
        &self,
        _candidate: &mut dyn Candidate,
        _notes: &mut Vec<String>,
    ) -> Result<Box<dyn Reader>> {
        Ok(self.plain_reader())
    }

    /// The known misreadings of the handout, simplest first.
    fn theories(&self) -> &'static [MistakeModel];

    /// How many signs there are that `project` answers this assignment.
    fn detection_score(&self, project: &Project) -> usize;

    /// The id of every check in the order of the report, given those of the maze cases.
    fn checks(&self, mazes: Vec<String>) -> Vec<String>;

    /// The checks, beside the maze cases, that the Rust reference can take.
    fn reference_checks(&self) -> Vec<(String, crate::result::Verdict)> {
        Vec::new()
    }

    /// Our Java for this assignment, in batches that are compiled apart.
    fn support(&self) -> Vec<Sources>;

    /// Gives a verdict on every check that is selected.
    fn grade(
        &self,
        context: &GradingContext<'_>,
        project: Project,
        results: &mut CheckResults<'_>,
    ) -> Result<()>;

    /// Whether a student's program can take `maze` under plain `java`.
    fn fits_plain_java(&self, _maze: &Maze) -> bool {
        true
    }

    /// What students are handed, apart from the cases. `grader` gives a compiler, if one is needed.
    fn kit(&self, grader: &dyn Fn() -> Result<Grader>) -> Result<Files>;
}

/// `GROUP/name` for each name.
pub fn ids<'a>(group: &str, names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    names
        .into_iter()
        .map(|name| format!("{group}/{name}"))
        .collect()
}
