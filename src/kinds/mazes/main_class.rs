//! Finds which of a project's classes is its main one.

use std::collections::BTreeSet;

use anyhow::Result;
use mazegrade::{AgendaKind, Maze};

use super::comparing::judge::MazeJudge;
use super::reading::pictures::Output;
use crate::course::Assignment;
use crate::course::assignment::PathForm;
use crate::intake::project::{Project, Source};
use crate::kinds::compile::Compiled;
use crate::program::buildfile::{BuildFile, rank};
use crate::program::candidate::{Candidate, JavaCandidate};
use crate::program::session::{LimitTier, Session};
use crate::program::version_names::is_later;
use crate::result::ending::abnormal_exit;

/// How many classes with a `main` are tried.
const MAX_MAINS: usize = 16;
/// A stack goes one way round its wall, and a queue the other.
const TWO_WAYS: &str = "5 5\n#####\n#o..#\n#.#.#\n#..*#\n#####\n";

/// The maze on which each `main` is tried, and then `ant run`.
pub fn trial_maze() -> Maze {
    mazegrade::cmsc341::parse(TWO_WAYS)
        .expect("the maze is valid")
        .maze
}

pub struct MainClass {
    pub name: String,
    /// What it prints for [`trial_maze`] with a queue, if it draws that and ends in good order.
    pub output: Option<String>,
}

/// How much of the job a `main` does, with what counts most first.
#[derive(Default, PartialEq, PartialOrd)]
struct Merit {
    marks_a_path: bool,
    heeds_the_agenda: bool,
    gives_a_verdict: bool,
    is_declared: bool,
    draws: bool,
}

impl Merit {
    fn is_decisive(&self) -> bool {
        self.is_declared && self.marks_a_path
    }

    /// Sees whether another agenda changes the picture, and a maze without a path the words.
    fn try_further(
        &mut self,
        assignment: &Assignment,
        candidate: &mut JavaCandidate<'_, '_>,
        by_queue: &Printed,
    ) -> Result<()> {
        let by_stack = run(assignment, candidate, &trial_maze(), AgendaKind::Stack)?;
        self.heeds_the_agenda = by_stack.is_some_and(|it| it.picture != by_queue.picture);
        let [_, unsolvable] = assignment.probes();
        let blocked = run(assignment, candidate, &unsolvable, AgendaKind::Queue)?;
        self.gives_a_verdict = blocked.is_some_and(|it| it.prose != by_queue.prose);
        Ok(())
    }
}

/// What one run printed, if it ended in good order.
struct Printed {
    stdout: String,
    prose: Vec<String>,
    /// What the last picture, if there is one, has in each cell.
    picture: Option<Vec<Option<char>>>,
    /// Whether it lists a path, or prints anything in an assignment whose output we cannot read.
    answers_in_text: bool,
}

fn run(
    assignment: &Assignment,
    candidate: &mut JavaCandidate<'_, '_>,
    maze: &Maze,
    agenda: AgendaKind,
) -> Result<Option<Printed>> {
    let file = assignment.maze_file(maze, "");
    let seen = candidate.solve(&file, Some(agenda), LimitTier::Light, &|_| true)?;
    if abnormal_exit(&seen).is_some() {
        return Ok(None);
    }
    let Output {
        pictures, prose, ..
    } = Output::read(assignment, maze, &seen);
    let last = pictures.last();
    let reading = || MazeJudge::new(assignment, false).read(maze, Some(agenda), &seen);
    let answers_in_text = if assignment.opaque {
        !seen.stdout.trim().is_empty()
    } else {
        assignment.path_form == PathForm::List && reading().answer.shows_a_path()
    };
    Ok(Some(Printed {
        answers_in_text,
        picture: last.map(|it| maze.positions().map(|at| it.at(at)).collect()),
        stdout: seen.stdout,
        prose,
    }))
}

/// Whether the picture marks open cells of `maze`, by `+` or in a way of the student's own.
fn marks_a_path(path: char, maze: &Maze, printed: &Printed) -> bool {
    let mut symbols = BTreeSet::new();
    for (at, symbol) in maze.positions().zip(printed.picture.iter().flatten()) {
        if maze.is_open(at) && at != maze.start() && at != maze.goal() {
            symbols.insert(symbol);
        }
    }
    printed.answers_in_text || symbols.len() > 1 || symbols.contains(&Some(path))
}

impl MainClass {
    /// Tries each `main` on small mazes, and takes the one that does most of the job. The one that
    /// build.xml runs is taken at once if it marks a path.
    pub fn find(
        assignment: &Assignment,
        project: &Project,
        compiled: &Compiled,
        session: &mut Session<'_>,
        notes: &mut Vec<String>,
    ) -> Result<Option<Self>> {
        let declared = BuildFile::of(project).mains();
        let with_main = compiled.classes.0.iter().filter(|it| it.main().is_some());
        let names: Vec<String> = with_main
            .map(|it| assignment.names.in_own(&it.name))
            .collect();
        let mut mains: Vec<&str> = names.iter().map(String::as_str).collect();
        if let Some(main) = &assignment.main {
            // It may be in a provided jar, or else it must have compiled.
            let is_source = |it: &Source| it.qualified() == *main;
            if !compiled.build.has(main) && project.sources.iter().any(is_source) {
                return Ok(None);
            }
            mains = vec![main];
        }
        mains.sort_by_key(|&it| (rank(&declared, it), it.to_lowercase().contains("test"), it));

        session.begin_group();
        let maze = trial_maze();
        let mut best: Option<(Merit, Self)> = None;
        for &name in mains.iter().take(MAX_MAINS) {
            let mut tried = Self {
                name: name.to_owned(),
                output: None,
            };
            let mut candidate = tried.candidate(assignment, compiled, session);
            let mut merit = Merit {
                is_declared: declared.first() == Some(&tried.name),
                ..Merit::default()
            };
            let by_queue = run(assignment, &mut candidate, &maze, AgendaKind::Queue)?;
            if let Some(by_queue) = by_queue.filter(|it| it.picture.is_some() || it.answers_in_text)
            {
                merit.draws = true;
                merit.marks_a_path = marks_a_path(assignment.dialect.path, &maze, &by_queue);
                if mains.len() > 1 && !merit.is_decisive() {
                    merit.try_further(assignment, &mut candidate, &by_queue)?;
                }
                tried.output = Some(by_queue.stdout);
            }
            let is_decisive = merit.is_decisive();
            let beats = |(most, leader): &(Merit, Self)| {
                merit > *most || (merit == *most && is_later(name, &leader.name))
            };
            if best.as_ref().is_none_or(beats) {
                best = Some((merit, tried));
            }
            if is_decisive {
                break;
            }
        }
        let Some((merit, found)) = best else {
            return Ok(None);
        };

        // A main that only tests a class is no substitute for a real one that does not compile.
        let broke = |source: &Source| {
            let name = source.qualified();
            (source.has_main() || declared.contains(&name)) && !compiled.build.has(&name)
        };
        let is_real =
            assignment.main.is_some() || merit.marks_a_path || (merit.draws && merit.is_declared);
        if !is_real && project.sources.iter().any(broke) {
            return Ok(None);
        }
        if mains.len() > 1 {
            notes.push(format!(
                "several classes have a main method, and {} was graded",
                found.name
            ));
        }
        Ok(Some(found))
    }

    pub fn candidate<'s, 'a>(
        &self,
        assignment: &'s Assignment,
        compiled: &Compiled,
        session: &'s mut Session<'a>,
    ) -> JavaCandidate<'s, 'a> {
        JavaCandidate {
            assignment,
            session,
            main: self.name.clone(),
            classpath: compiled.classpath.clone(),
            launch: format!("java -cp bin {}", self.name),
        }
    }
}
