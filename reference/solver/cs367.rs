//! UW-Madison's CS367 program 3: its maze format, and search by backtracking.

use std::fmt::Write;

use crate::Direction::{East, North, South, West};
use crate::parse::{Line, each_row, lines, name_character, oriented_size};
use crate::{Direction, Maze, ParseError, Parsed, Position, Stack};

/// What `printPath` prints before `solve`.
pub const NOT_SOLVED: &str = "The current maze has not been solved yet";
/// What `printPath` prints when `solve` found no path.
pub const NO_PATH: &str = "The current maze has no path from start to finish";

/// The directions to try from a square that was entered by `heading`, or from the start.
pub fn order(heading: Option<Direction>) -> &'static [Direction] {
    match heading {
        None => &[North, West, South, East],
        Some(North) => &[North, West, East],
        Some(West) => &[West, South, North],
        Some(South) => &[South, East, West],
        Some(East) => &[East, North, South],
    }
}

/// Reads a maze: a line each for the size, the start and the finish, then rows of `+` and space.
///
/// Short rows are padded with clear squares, because editors strip trailing spaces.
pub fn parse(text: &str) -> Result<Parsed, ParseError> {
    let mut grid = lines(text);
    let header = grid.next().unwrap_or(Line::after(0));
    let start_line = grid.next().unwrap_or(Line::after(header.number));
    let finish_line = grid.next().unwrap_or(Line::after(start_line.number));

    let widest = grid
        .clone()
        .map(|line| line.text.chars().count())
        .max()
        .unwrap_or(0);
    let (given_rows, given_cols) = header.size()?;
    let (rows, cols, warnings) = oriented_size(header, |rows, cols| {
        // Padding would let a file that was cut short pass for a turned one, so that needs a full row.
        let width_fits = if (rows, cols) == (given_rows, given_cols) {
            widest <= cols
        } else {
            widest == cols
        };
        width_fits && each_row(grid.clone(), finish_line, rows, |_, _| Ok(())).is_ok()
    })?;
    let start = position(start_line, "start", rows, cols)?;
    let finish = position(finish_line, "finish", rows, cols)?;

    let mut squares: Vec<&[u8]> = Vec::new();
    each_row(grid, finish_line, rows, |_, line| {
        if let Some((col, c)) = line
            .text
            .chars()
            .enumerate()
            .find(|(_, c)| !matches!(c, '+' | ' '))
        {
            let cause = format!(
                "found {}; a square is '+' (wall) or a space (clear)",
                name_character(c)
            );
            return Err(line.error(col + 1, cause));
        }
        if line.text.len() > cols {
            let cause = format!(
                "this row has {} squares, but the header says {cols}",
                line.text.len()
            );
            return Err(line.error(cols + 1, cause));
        }
        squares.push(line.text.as_bytes());
        Ok(())
    })?;

    let is_wall = |at: Position| squares[at.row].get(at.col) == Some(&b'+');
    let maze =
        Maze::from_fn(rows, cols, start, finish, is_wall).ok_or_else(|| match is_wall(start) {
            true => start_line.error(1, format!("the start {start} is a wall")),
            false => finish_line.error(1, format!("the finish {finish} is a wall")),
        })?;
    Ok(Parsed { maze, warnings })
}

fn position(line: Line<'_>, name: &str, rows: usize, cols: usize) -> Result<Position, ParseError> {
    let (row, col) = line.two_numbers(&format!("the row and the column of the {name}"))?;
    if row >= rows || col >= cols {
        let cause = format!(
            "the {name} is outside the {rows} x {cols} maze; rows and columns count from 0"
        );
        return Err(line.error(1, cause));
    }
    Ok(Position::new(row, col))
}

/// The maze as a file holds it.
pub fn file_text(maze: &Maze) -> String {
    let (start, finish) = (maze.start(), maze.goal());
    let grid = maze.draw("", |at| if maze.is_open(at) { ' ' } else { '+' });
    format!(
        "{} {}\n{} {}\n{} {}\n{grid}",
        maze.rows(),
        maze.cols(),
        start.row,
        start.col,
        finish.row,
        finish.col
    )
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Mark {
    Clear,
    OnPath,
    DeadEnd,
}

/// What one call of a `goDir` method keeps on Java's call stack.
struct Call {
    heading: Option<Direction>,
    tried: u8,
}

/// The handout's `MazeSolver`. Its `print` methods return their text.
#[derive(Debug, Clone)]
pub struct MazeSolver<'a> {
    maze: &'a Maze,
    marks: Vec<Mark>,
    path: Stack<Position>,
    solved: bool,
}

impl<'a> MazeSolver<'a> {
    /// A solver that has not yet searched `maze`.
    pub fn new(maze: &'a Maze) -> Self {
        Self {
            maze,
            marks: vec![Mark::Clear; maze.cells()],
            path: Stack::new(),
            solved: false,
        }
    }

    /// Searches the maze. A second call changes nothing.
    pub fn solve(&mut self) {
        if std::mem::replace(&mut self.solved, true) {
            return;
        }
        let mut calls = Stack::new();
        self.enter(self.maze.start());
        calls.push(Call {
            heading: None,
            tried: 0,
        });
        while let (Ok(&here), Ok(call)) = (self.path.peek(), calls.pop()) {
            if here == self.maze.goal() {
                return;
            }
            let Some(&direction) = order(call.heading).get(usize::from(call.tried)) else {
                self.marks[self.maze.index(here)] = Mark::DeadEnd;
                self.path.pop().expect("the square was just peeked at");
                continue;
            };
            calls.push(Call {
                tried: call.tried + 1,
                ..call
            });
            if let Some(next) = self.maze.step(here, direction)
                && self.marks[self.maze.index(next)] == Mark::Clear
            {
                self.enter(next);
                calls.push(Call {
                    heading: Some(direction),
                    tried: 0,
                });
            }
        }
    }

    fn enter(&mut self, square: Position) {
        self.marks[self.maze.index(square)] = Mark::OnPath;
        self.path.push(square);
    }

    /// The squares from the start to the finish, once [`solve`](Self::solve) has found them.
    pub fn path(&self) -> Option<&[Position]> {
        (!self.path.is_empty()).then(|| self.path.bottom_to_top())
    }

    /// Each row between two `|`, with `+` for a wall, `o` for the path and `.` for a dead end.
    pub fn print_maze(&self) -> String {
        self.maze
            .draw("|", |at| match self.marks[self.maze.index(at)] {
                Mark::OnPath => 'o',
                Mark::DeadEnd => '.',
                Mark::Clear if self.maze.is_open(at) => ' ',
                Mark::Clear => '+',
            })
    }

    /// One line: the path, [`NO_PATH`] or [`NOT_SOLVED`].
    pub fn print_path(&self) -> String {
        let mut line = String::new();
        match self.path() {
            Some(path) => path
                .iter()
                .for_each(|square| write!(line, "{square}").expect("a String takes any text")),
            None if self.solved => line.push_str(NO_PATH),
            None => line.push_str(NOT_SOLVED),
        }
        line + "\n"
    }
}

/// The expected text of a case: `printMaze`, `printPath`, `solve`, `printMaze`, `printPath`, `printPath`.
pub fn transcript(maze: &Maze) -> String {
    let mut solver = MazeSolver::new(maze);
    let before = solver.print_maze() + &solver.print_path();
    solver.solve();
    let path = solver.print_path();
    [before.as_str(), &solver.print_maze(), &path, &path].concat()
}
