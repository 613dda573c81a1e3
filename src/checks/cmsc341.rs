//! UMBC's CMSC 341 project 2: a search by a stack or a queue agenda, built with ant.

use anyhow::Result;
use include_dir::{Dir, include_dir};
use mazegrade::{AgendaKind, Format, Maze, ParseError, Parsed, cmsc341};

use super::{Assignment, Files, ids};
use super::{agenda, ant, arguments, main_class as program, project_sources as sources};
use crate::checks::build::{Build, failure};
use crate::checks::mazes::{Candidate, MazeRun};
use crate::checks::results::CheckResults;
use crate::course::Mode;
use crate::grade::{DRIVERS, Grader, GradingContext, java_sources};
use crate::intake::project::{BUILD_FILE, Project};
use crate::judge::diagnose::MistakeModel;
use crate::judge::maze::Reader;
use crate::judge::route;
use crate::judge::{agenda_mistakes as mistakes, agenda_rules as structure, pictures as reader};
use crate::result::Verdict;
use crate::run::compiler::Sources;
use program::MainClass;

static SUPPORT: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/src/checks/java/cmsc341");
const STARTER_BUILD: &str = include_str!("../../reference/java/cmsc341/build.xml");
/// The one case that is handed over with the trailing white space that the handout warns of.
const TRAILING_CASE: &str = "trailing-white-space";

/// A small maze with a path, and its twin without one.
pub const PROBES: [&str; 2] = [
    "5 5\n#####\n#o..#\n###.#\n#*..#\n#####\n",
    "5 5\n#####\n#o..#\n###.#\n#*#.#\n#####\n",
];
const SAMPLE: &str =
    "7 9\n#########\n#o....#.#\n#.###...#\n#.#*#.#.#\n#.#...#.#\n#...#...#\n#########\n";

pub fn probe(index: usize) -> Maze {
    cmsc341::parse(PROBES[index])
        .expect("the probes are valid")
        .maze
}

pub fn kind(agenda: Mode) -> AgendaKind {
    agenda.unwrap_or(AgendaKind::Stack)
}

pub struct Cmsc341;

impl Assignment for Cmsc341 {
    fn name(&self) -> &'static str {
        "cmsc341"
    }

    fn format(&self) -> Format {
        Format::Cmsc341
    }

    fn modes(&self) -> &'static [Mode] {
        &[Some(AgendaKind::Stack), Some(AgendaKind::Queue)]
    }

    fn walled(&self) -> bool {
        true
    }

    fn parse(&self, text: &str) -> Result<Parsed, ParseError> {
        cmsc341::parse(text)
    }

    fn parse_case(&self, text: &str) -> Result<Parsed, ParseError> {
        cmsc341::parse_walled(text)
    }

    fn maze_file(&self, maze: &Maze, name: &str) -> String {
        let clean = cmsc341::render(maze, &[]);
        if name != TRAILING_CASE {
            return clean;
        }
        // The handout allows it after the rows, and says nothing of the header.
        let ends = [""]
            .into_iter()
            .chain([" ", "   ", "", " \t"].into_iter().cycle());
        clean
            .lines()
            .zip(ends)
            .map(|(line, end)| format!("{line}{end}\n"))
            .collect()
    }

    fn expected(&self, maze: &Maze, agenda: Mode) -> String {
        cmsc341::transcript(maze, kind(agenda))
    }

    fn verify(&self, maze: &Maze, agenda: Mode, text: &str) -> Result<(), String> {
        let path = match reader::Output::read(maze, text).pictures.get(1) {
            Some(solved) => Some(
                route::thread(maze, &reader::marks(solved))
                    .ok_or("the marks do not form a path")?,
            ),
            None => None,
        };
        route::verify(maze, path.as_deref(), agenda == Some(AgendaKind::Queue))
    }

    fn plain_reader(&self) -> Box<dyn Reader> {
        Box::new(reader::Facts::default())
    }

    fn learn(
        &self,
        candidate: &mut dyn Candidate,
        notes: &mut Vec<String>,
    ) -> Result<Box<dyn Reader>> {
        Ok(Box::new(program::learn(candidate, notes)?))
    }

    fn theories(&self) -> &'static [MistakeModel] {
        &mistakes::THEORIES
    }

    fn detection_score(&self, project: &Project) -> usize {
        let files = [BUILD_FILE, sources::QUESTIONS]
            .into_iter()
            .filter(|name| project.has_file(name));
        files.count()
            + 2 * ["Agenda", "MazeCell"]
                .into_iter()
                .filter(|word| project.mentions(word))
                .count()
    }

    fn checks(&self, mazes: Vec<String>) -> Vec<String> {
        let groups = [
            ids("files", [BUILD_FILE, sources::QUESTIONS, "no-javadoc"]),
            ids("compile", ["sources"]),
            ids("structure", structure::CHECKS.map(|(name, ..)| name)),
            ids("agenda", agenda::CHECKS),
            ids("arguments", arguments::CHECKS.map(|(name, ..)| name)),
            ids("ant", ant::CHECKS),
            mazes,
            ids("questions", ["answers"]),
        ];
        groups.concat()
    }

    fn support(&self) -> Vec<Sources> {
        vec![
            java_sources(&SUPPORT)
                .into_iter()
                .map(|(name, text)| (format!("{DRIVERS}/{name}"), text))
                .collect(),
        ]
    }

    fn grade(
        &self,
        context: &GradingContext<'_>,
        mut project: Project,
        results: &mut CheckResults<'_>,
    ) -> Result<()> {
        sources::repair(&mut project);
        sources::check_files(&mut project, results);
        results.notes.append(&mut project.notes);
        let build = Build::of(context, &project.sources, &[])?;
        results.record("compile/sources", failure(&build.errors, &project.sources));
        let classes = build.classes()?;
        structure::check(&classes, build.errors.is_empty(), results);

        let mut session = context.session(&classes)?;
        let classpath = vec![build.write_classes(context)?];
        if results.wants("agenda") {
            agenda::check(
                &classes,
                &classpath,
                build.errors.is_empty(),
                &mut session,
                results,
            )?;
        }
        let mut program = MainClass::find(
            &project,
            &classes,
            classpath,
            &mut session,
            &mut results.notes,
        )?;
        if let Some(program) = &mut program {
            if results.wants("arguments") {
                arguments::check(&mut program.candidate, results)?;
            }
            if results.wants("mazes") {
                program.candidate.session.begin_group();
                MazeRun::of(context.suite, &mut program.candidate)?
                    .explain(&mut program.candidate, results)?;
            }
        } else {
            let verdict = Verdict::skipped("a class with a main method that compiles");
            ["arguments/", "mazes/"]
                .into_iter()
                .for_each(|group| results.fill(group, &verdict));
        }
        let working = program.and_then(|program| program.working);
        // Ant needs the memory that the submission's JVM holds.
        drop(session);
        if results.wants("ant") {
            ant::check(context, &project, &build, working, results)?;
        }
        Ok(())
    }

    fn kit(&self, _grader: &dyn Fn() -> Result<Grader>) -> Result<Files> {
        let files = [
            (BUILD_FILE, STARTER_BUILD),
            ("maze1.txt", SAMPLE),
            ("maze2.txt", PROBES[1]),
        ];
        Ok(files
            .map(|(name, text)| (name.to_owned(), text.into()))
            .to_vec())
    }
}
