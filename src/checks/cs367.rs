//! UW-Madison's CS367 program 3: a Stack, its TestStack, and a backtracking MazeSolver.

use anyhow::Result;
use include_dir::{Dir, include_dir};
use mazegrade::{Format, Maze, ParseError, Parsed, cs367};

use super::{Assignment, Files, ids};
use super::{class_sources as sources, parts, solver, stack, teststack};
use crate::checks::results::CheckResults;
use crate::commands::kit;
use crate::course::Mode;
use crate::grade::{Grader, GradingContext, java_sources};
use crate::intake::project::Project;
use crate::judge::diagnose::MistakeModel;
use crate::judge::maze::Reader;
use crate::judge::route;
use crate::judge::{
    backtracking_mistakes as mistakes, conformance, stack_rules as structure, transcript as reader,
};
use crate::result::{Status, Verdict};
use crate::run::compiler::Sources;
use parts::Parts;

pub static KIT: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/reference/java/cs367-kit");
pub static SUPPORT: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/src/checks/java/cs367");
pub static UNCHECKED: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/src/checks/java/unchecked");

pub const STACK: &str = "Stack";
pub const EXCEPTION: &str = "EmptyStackException";
pub const TEST: &str = "TestStack";
pub const SOLVER: &str = "MazeSolver";
/// The classes that the handout asks for, each in a file of its name.
pub const REQUIRED: [&str; 4] = [STACK, EXCEPTION, TEST, SOLVER];
pub const DRIVER_FILE: &str = "MazeSolverDriver.java";

pub struct Cs367;

/// The sources of p3.jar.
pub fn library() -> Sources {
    let mut sources = java_sources(&KIT);
    sources.remove(DRIVER_FILE);
    sources
}

impl Assignment for Cs367 {
    fn name(&self) -> &'static str {
        "cs367"
    }

    fn format(&self) -> Format {
        Format::Cs367
    }

    fn modes(&self) -> &'static [Mode] {
        &[None]
    }

    fn walled(&self) -> bool {
        false
    }

    fn parse(&self, text: &str) -> Result<Parsed, ParseError> {
        cs367::parse(text)
    }

    fn maze_file(&self, maze: &Maze, _name: &str) -> String {
        cs367::file_text(maze)
    }

    fn expected(&self, maze: &Maze, _agenda: Mode) -> String {
        cs367::transcript(maze)
    }

    fn verify(&self, maze: &Maze, _agenda: Mode, text: &str) -> Result<(), String> {
        let path = reader::squares(text.lines().last().unwrap_or_default());
        route::verify(maze, (!path.is_empty()).then_some(&path[..]), false)
    }

    fn plain_reader(&self) -> Box<dyn Reader> {
        Box::new(reader::Transcript)
    }

    fn theories(&self) -> &'static [MistakeModel] {
        &mistakes::THEORIES
    }

    fn detection_score(&self, project: &Project) -> usize {
        let named = |class: &&str| {
            project
                .sources
                .iter()
                .any(|source| source.class() == *class)
        };
        let mentioned = ["StackADT", "MazePosition", "InvalidMazeFileException"].into_iter();
        REQUIRED.into_iter().filter(named).count()
            + 2 * mentioned.filter(|word| project.mentions(word)).count()
    }

    fn checks(&self, mazes: Vec<String>) -> Vec<String> {
        let groups = [
            ids("files", REQUIRED),
            ids("compile", REQUIRED),
            ids("structure", structure::CHECKS.map(|(name, ..)| name)),
            ids(
                "stack",
                conformance::SCENARIOS
                    .map(|(name, _)| name)
                    .into_iter()
                    .chain([stack::EFFICIENT]),
            ),
            teststack::checks(),
            mazes,
            ids("mazes", solver::CHECKS),
            ids("style", ["code", "teststack-output"]),
        ];
        groups.concat()
    }

    fn reference_checks(&self) -> Vec<(String, Verdict)> {
        stack::check_reference()
    }

    fn support(&self) -> Vec<Sources> {
        let mut sources = java_sources(&SUPPORT);
        sources.extend(
            library()
                .into_iter()
                .map(|(path, text)| (format!("{}/{path}", parts::ADT), text)),
        );
        vec![sources, java_sources(&UNCHECKED)]
    }

    fn grade(
        &self,
        context: &GradingContext<'_>,
        mut project: Project,
        results: &mut CheckResults<'_>,
    ) -> Result<()> {
        sources::repair(&mut project);
        sources::check_files(&project, results);
        results.notes.append(&mut project.notes);
        let parts = Parts::build(context, &project.sources, results)?;
        structure::check(&parts.classes, results);
        results.record(
            "style/code",
            Verdict::new(
                Status::Manual,
                "style and comments, by the course's standards",
            ),
        );

        let mut session = context.session(&parts.classes)?;
        if results.wants("stack") {
            stack::check(&parts, &mut session, results)?;
        }
        if results.wants("teststack") || results.wants("style") {
            teststack::check(&parts, &mut session, results)?;
        }
        if results.wants("mazes") {
            solver::check(context.suite, &parts, &mut session, results)?;
        }
        Ok(())
    }

    fn fits_plain_java(&self, maze: &Maze) -> bool {
        kit::deepest_call(maze) <= kit::SAFE_DEPTH
    }

    fn kit(&self, grader: &dyn Fn() -> Result<Grader>) -> Result<Files> {
        kit::files(&grader()?)
    }
}
