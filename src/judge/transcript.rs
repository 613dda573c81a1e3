//! Reads and judges what a MazeSolver prints for a case.

use mazegrade::cs367::{self, NO_PATH, NOT_SOLVED};
use mazegrade::{Maze, Position};

use super::backtracking_mistakes::Solver;
use crate::course::Mode;
use crate::judge::maze::{Flaw, Nearness, Reader, fork};
use crate::judge::route;
use crate::result::observation::Observation;
use crate::text::{clip, lines, pattern};

/// Each `(row,col)` in `text`, however it is spaced.
pub fn squares(text: &str) -> Vec<Position> {
    let square = |piece: &str| {
        let (row, col) = piece.split_once(')')?.0.split_once(',')?;
        Some(Position::new(
            row.trim().parse().ok()?,
            col.trim().parse().ok()?,
        ))
    };
    text.split('(').skip(1).filter_map(square).collect()
}

fn is_row(line: &str) -> bool {
    line.starts_with('|') && line.ends_with('|')
}

/// The lines of `text`, with the marks on the start and the finish made as they are in `right`.
/// The handout never says to mark those two squares.
fn with_ends_as(maze: &Maze, text: &str, right: &str) -> Vec<String> {
    let right: Vec<&str> = right.lines().filter(|line| is_row(line)).collect();
    let mut rows = 0;
    let line = |line: &str| {
        // The handout shows its two messages in running text, where a full stop could not be seen.
        let mut line = line
            .strip_suffix('.')
            .filter(|message| [NOT_SOLVED, NO_PATH].contains(message))
            .unwrap_or(line)
            .to_owned();
        if is_row(&line) && line.len() == maze.cols() + 2 && line.is_ascii() {
            for end in [maze.start(), maze.goal()]
                .into_iter()
                .filter(|end| end.row == rows % maze.rows())
            {
                let square = end.col + 1..end.col + 2;
                line.replace_range(
                    square.clone(),
                    right.get(rows).map_or(" ", |right| &right[square]),
                );
            }
            rows += 1;
        }
        line
    };
    lines(text).into_iter().map(line).collect()
}

/// A transcript in its parts.
struct Said<'a> {
    /// The last picture, if there are two.
    solved: Option<Vec<&'a str>>,
    /// What follows `solve`: the path's squares, or none.
    path: Vec<Position>,
    no_path: bool,
    still_unsolved: bool,
}

impl<'a> Said<'a> {
    fn read(maze: &Maze, lines: &'a [String]) -> Self {
        let rows: Vec<&str> = lines
            .iter()
            .map(String::as_str)
            .filter(|line| is_row(line))
            .collect();
        let solved =
            (rows.len() >= 2 * maze.rows()).then(|| rows[rows.len() - maze.rows()..].to_vec());
        let tail = &lines[lines
            .iter()
            .rposition(|line| is_row(line))
            .map_or(0, |last| last + 1)..];
        let paths: Vec<Vec<Position>> = tail
            .iter()
            .map(|line| squares(line))
            .filter(|path| !path.is_empty())
            .collect();
        // Printed a square to a line, the path comes twice over.
        let one_a_line = paths.len() > 2 && paths.iter().all(|path| path.len() == 1);
        let path = if one_a_line {
            paths[..paths.len() / 2].concat()
        } else {
            paths.into_iter().next().unwrap_or_default()
        };
        let denial =
            pattern!(r"(?i)\bno (path|solution)|unsolvable|not solvable|(cannot|can't) be solved");
        Self {
            solved,
            path,
            no_path: tail.iter().any(|line| denial.is_match(line)),
            still_unsolved: tail.last().is_some_and(|line| line == NOT_SOLVED),
        }
    }
}

pub struct Transcript;

impl Reader for Transcript {
    fn normalized_output(&self, maze: &Maze, _: Mode, seen: &Observation) -> String {
        with_ends_as(maze, &seen.stdout, "").join("\n")
    }

    fn flaw(&self, maze: &Maze, _: Mode, seen: &Observation) -> Option<Flaw> {
        let marked = cs367::transcript(maze);
        let actual = with_ends_as(maze, &seen.stdout, &marked);
        // The handout allows the start to be left unmarked, so that a loop can lead through it again.
        let unmarked = || Solver::leaving_start_unmarked().transcript(maze);
        let expected = with_ends_as(maze, &marked, &marked);
        if actual == expected {
            return None;
        }
        let allowed = [expected, with_ends_as(maze, &unmarked(), &marked)];
        if actual == allowed[1] {
            return None;
        }
        let said = Said::read(maze, &actual);
        let agreement = |lines: &&Vec<String>| {
            let right = Said::read(maze, lines);
            usize::from(right.path == said.path) + usize::from(right.solved == said.solved)
        };
        let expected = allowed
            .iter()
            .rev()
            .max_by_key(agreement)
            .expect("there are two");
        let flaw = explain(maze, &Said::read(maze, expected), &said)
            .unwrap_or_else(|| presentation(maze, expected, &actual));
        Some(Flaw {
            texts: Some((expected.join("\n"), actual.join("\n"))),
            ..flaw
        })
    }
}

/// What is wrong with the answer itself, if anything is.
fn explain(maze: &Maze, right: &Said<'_>, said: &Said<'_>) -> Option<Flaw> {
    // The right marks show that the search is right, and leave only the stack or the printing to blame.
    let searched_right = said.solved == right.solved && !right.path.is_empty();
    let nearness = if searched_right {
        Nearness::ValidPath
    } else {
        Nearness::Wrong
    };
    match (right.path.is_empty(), said.path.is_empty()) {
        (true, false) => return Some(Flaw::wrong_verdict(false)),
        (false, true) if said.no_path => return Some(Flaw::wrong_verdict(true)),
        (_, true) if !said.no_path && said.still_unsolved => {
            return Some(Flaw::new(
                "no-answer",
                nearness,
                "after solve, printPath still says that the maze has not been solved",
            ));
        }
        (_, true) if !said.no_path => {
            return Some(Flaw::new(
                "no-answer",
                nearness,
                "after solve, printPath prints neither a path nor that there is none",
            ));
        }
        _ if said.path == right.path => return None,
        _ => {}
    }
    let reversed: Vec<Position> = said.path.iter().rev().copied().collect();
    let parting = fork(&right.path, &said.path);
    let flaw = match route::fault(maze, &said.path) {
        None => Flaw::other_path(parting),
        Some(_) if route::fault(maze, &reversed).is_none() => {
            return Some(Flaw::new(
                "backwards",
                Nearness::ValidPath,
                "the path is printed from the finish to the start",
            ));
        }
        Some((kind, message)) => Flaw::new(kind, nearness, message),
    };
    Some(flaw.drawing(maze, &right.path, &said.path, parting))
}

/// The first difference, when the answer is right.
fn presentation(maze: &Maze, expected: &[String], actual: &[String]) -> Flaw {
    let index = expected
        .iter()
        .zip(actual)
        .take_while(|(a, b)| a == b)
        .count();
    let (kind, message) = match (expected.get(index), actual.get(index)) {
        (Some(right), Some(said)) if is_row(right) && is_row(said) && right.len() == said.len() => {
            let differing = right
                .chars()
                .zip(said.chars())
                .enumerate()
                .find(|(_, (a, b))| a != b);
            let (column, (wanted, found)) = differing.unwrap_or((1, (' ', ' ')));
            let square = Position::new(index % (maze.rows() + 1), column - 1);
            (
                "wrong-mark",
                format!("printMaze shows '{found}' at {square}, where '{wanted}' belongs"),
            )
        }
        (Some(right), said) => {
            let wanted = match right.as_str() {
                NOT_SOLVED | NO_PATH => format!("\"{right}\""),
                _ if is_row(right) => "the maze".to_owned(),
                _ if index + 1 == expected.len() => {
                    "the path again, from a second printPath".to_owned()
                }
                _ => "the path, as (row,col)(row,col)… on one line".to_owned(),
            };
            let found = said.map_or_else(
                || "nothing more".to_owned(),
                |said| format!("\"{}\"", clip(said, 60)),
            );
            (
                "wrong-text",
                format!("expected {wanted}, but found {found}"),
            )
        }
        (None, _) => (
            "extra-output",
            "more is printed after it; remove any debugging output".to_owned(),
        ),
    };
    Flaw::new(
        kind,
        Nearness::Presentation,
        format!("printPath has the right answer, but {message}")
            .replace(", but found", ", and found"),
    )
}
