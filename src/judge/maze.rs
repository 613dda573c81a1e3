//! What judging a maze case has in common, whichever assignment reads the output.

use std::collections::HashSet;

use mazegrade::{Maze, Position};

use super::diff::diff;
use super::ending::abnormal_exit;
use crate::course::Mode;
use crate::course::rubric::Rubric;
use crate::result::observation::Observation;
use crate::result::{Evidence, Verdict};
use crate::text::lines;

/// The largest maze that a report draws.
const MAX_DRAWN: usize = 48;

/// An assignment's way of reading what one program prints.
pub trait Reader {
    /// What is wrong with the output, by the handout.
    fn flaw(&self, maze: &Maze, agenda: Mode, seen: &Observation) -> Option<Flaw>;

    /// The output without what the handout leaves free.
    fn normalized_output(&self, maze: &Maze, agenda: Mode, seen: &Observation) -> String;
}

/// How near a wrong output came.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Nearness {
    Wrong,
    /// A real path, but not the one that the handout's search finds.
    ValidPath,
    /// The right answer, with something around it missing or wrong.
    Presentation,
}

#[derive(Debug, Clone)]
pub struct Flaw {
    pub kind: &'static str,
    pub message: String,
    pub nearness: Nearness,
    /// The expected and the actual text to diff, if the whole output would show differences that are allowed.
    pub texts: Option<(String, String)>,
    pub paths: Option<Evidence>,
}

impl Flaw {
    pub fn new(kind: &'static str, nearness: Nearness, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            nearness,
            texts: None,
            paths: None,
        }
    }

    pub fn wrong_verdict(solvable: bool) -> Self {
        let message = match solvable {
            true => "wrong verdict: this maze has a path, and the program says that it has none",
            false => "wrong verdict: this maze has no path, and the program says that it has one",
        };
        Self::new("wrong-verdict", Nearness::Wrong, message)
    }

    pub fn other_path(fork: Option<Position>) -> Self {
        let place = fork.map_or_else(String::new, |fork| format!(": they part at {fork}"));
        let message =
            format!("the path is valid, but is not the one that the handout's search finds{place}");
        Self::new("other-path", Nearness::ValidPath, message)
    }

    /// Adds a drawing of both paths, if the maze is small enough.
    pub fn drawing(
        self,
        maze: &Maze,
        expected: &[Position],
        actual: &[Position],
        fork: Option<Position>,
    ) -> Self {
        let picture = |path: &[Position]| -> Vec<String> {
            let marks: HashSet<&Position> = path.iter().collect();
            let symbol = |at: Position| match at {
                _ if at == maze.start() => 'o',
                _ if at == maze.goal() => '*',
                _ if marks.contains(&at) => '+',
                _ if maze.is_open(at) => '.',
                _ => '#',
            };
            maze.draw("", symbol).lines().map(str::to_owned).collect()
        };
        let paths = (maze.rows().max(maze.cols()) <= MAX_DRAWN)
            .then(|| (picture(expected), picture(actual)));
        let fork = fork.map(|at| (at.row, at.col));
        let paths = paths.filter(|(expected, actual)| expected != actual);
        Self {
            paths: paths.map(|(expected, actual)| Evidence::Paths {
                expected,
                actual,
                fork,
            }),
            ..self
        }
    }
}

/// The last cell that two paths share before they first part.
pub fn fork(expected: &[Position], actual: &[Position]) -> Option<Position> {
    expected
        .iter()
        .zip(actual)
        .take_while(|(a, b)| a == b)
        .last()
        .map(|(&at, _)| at)
}

/// Judges one program's maze output under one rubric.
pub struct MazeJudge<'a> {
    pub reader: &'a dyn Reader,
    pub rubric: &'a Rubric,
}

impl MazeJudge<'_> {
    pub fn verdict(
        &self,
        maze: &Maze,
        agenda: Mode,
        expected: &str,
        seen: &Observation,
    ) -> Verdict {
        if let Some(verdict) = abnormal_exit(seen) {
            return verdict;
        }
        if lines(expected) == lines(&seen.stdout) {
            return Verdict::pass();
        }
        let stderr = Evidence::output("On stderr", &seen.stderr, 8);
        if seen.stdout.trim().is_empty() {
            return Verdict::fail("the program printed nothing on stdout")
                .because("no-output")
                .showing(stderr);
        }
        let flaw = match self.reader.flaw(maze, agenda, seen) {
            Some(flaw) => flaw,
            None if !self.rubric.exact => return Verdict::pass(),
            None => Flaw::new(
                "inexact",
                Nearness::Presentation,
                "the answer is right, but the rubric asks for the exact text",
            ),
        };
        let credit = match flaw.nearness {
            Nearness::Wrong => 0.0,
            Nearness::ValidPath => self.rubric.partial.valid_path,
            Nearness::Presentation => self.rubric.partial.presentation,
        };
        let diff = flaw.texts.map_or_else(
            || diff(expected, &seen.stdout),
            |(expected, actual)| diff(&expected, &actual),
        );
        let verdict = Verdict {
            credit,
            ..Verdict::fail(flaw.message).because(flaw.kind)
        };
        verdict.showing(flaw.paths).showing([diff]).showing(stderr)
    }
}
