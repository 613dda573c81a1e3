//! UMBC's CMSC 341 project 2: its maze format, and search by an agenda.

use crate::Direction::{East, North, South, West};
use crate::parse::{Line, each_row, lines, name_character, oriented_size};
use crate::search::{AgendaRules, explore};
use crate::{
    Agenda, AgendaKind, Direction, Maze, ParseError, Parsed, Position, QueueAgenda, StackAgenda,
};

/// The order in which a cell's neighbours go on the agenda.
pub const ORDER: [Direction; 4] = [North, South, East, West];
/// The verdict on a maze with a path.
pub const SOLVABLE: &str = "Maze is solvable";
/// The verdict on a maze without one.
pub const NOT_SOLVABLE: &str = "Maze is NOT solvable";

/// Reads a maze: the height and the width, then rows of `#` wall, `.` open, `o` start and `*` goal.
pub fn parse(text: &str) -> Result<Parsed, ParseError> {
    read(text, false)
}

/// Like [`parse`], but refuses a maze with an open edge: the handout promises students walls.
pub fn parse_walled(text: &str) -> Result<Parsed, ParseError> {
    read(text, true)
}

fn read(text: &str, walled: bool) -> Result<Parsed, ParseError> {
    let mut lines = lines(text);
    let header = lines.next().unwrap_or(Line::after(0));
    // No row is blank in this format, so a blank line can mean nothing.
    let grid = lines.filter(|line| !line.text.is_empty());
    let (rows, cols, warnings) = oriented_size(header, |rows, cols| {
        grid.clone().all(|line| line.text.chars().count() == cols) && grid.clone().count() == rows
    })?;

    let mut cells: Vec<&[u8]> = Vec::new();
    let (mut start, mut goal) = (None, None);
    each_row(grid, header, rows, |row, line| {
        for (col, c) in line.text.chars().enumerate() {
            let error = |cause: String| line.error(col + 1, cause);
            match c {
                '#' => continue,
                '.' => {}
                'o' | '*' => {
                    let (end, name) = if c == 'o' {
                        (&mut start, "start")
                    } else {
                        (&mut goal, "goal")
                    };
                    if end.replace(Position::new(row, col)).is_some() {
                        return Err(error(format!(
                            "a second {name} '{c}'; a maze has exactly one"
                        )));
                    }
                }
                _ => return Err(error(unknown(c))),
            }
            if walled && (row == 0 || row == rows - 1 || col == 0 || col == cols - 1) {
                return Err(error(
                    "an open edge; the handout promises students that the edges are walls".into(),
                ));
            }
        }
        let width = line.text.len();
        if width != cols {
            let cause = format!("this row has {width} cells, but the header says {cols}");
            return Err(line.error(width.min(cols) + 1, cause));
        }
        cells.push(line.text.as_bytes());
        Ok(())
    })?;

    let start = start.ok_or_else(|| header.error(1, "the maze has no start 'o'"))?;
    let goal = goal.ok_or_else(|| header.error(1, "the maze has no goal '*'"))?;
    let maze = Maze::from_fn(rows, cols, start, goal, |at| cells[at.row][at.col] == b'#');
    Ok(Parsed {
        maze: maze.expect("the size and both ends were checked"),
        warnings,
    })
}

fn unknown(c: char) -> String {
    let hint = match c {
        'O' | '0' => "the start is a lower case letter o, not an upper case O or a zero",
        _ => "a cell is '#' (wall), '.' (open), 'o' (start) or '*' (goal)",
    };
    format!("found {}; {hint}", name_character(c))
}

/// The path from the start to the goal, both included, that a search by `agenda` finds.
pub fn search(maze: &Maze, agenda: &mut impl Agenda<Position>) -> Option<Vec<Position>> {
    explore(maze, &AgendaRules::default(), false, agenda)?.path
}

/// [`search`] with a new agenda of the given kind.
pub fn solve(maze: &Maze, agenda: AgendaKind) -> Option<Vec<Position>> {
    match agenda {
        AgendaKind::Stack => search(maze, &mut StackAgenda::new()),
        AgendaKind::Queue => search(maze, &mut QueueAgenda::new()),
    }
}

/// The maze as a file holds it, header included, with `+` on the cells of `path`.
pub fn render(maze: &Maze, path: &[Position]) -> String {
    let mut marked = vec![false; maze.cells()];
    for &at in path.iter().filter(|&&at| maze.is_open(at)) {
        marked[maze.index(at)] = true;
    }
    let grid = maze.draw("", |at| match at {
        _ if at == maze.start() => 'o',
        _ if at == maze.goal() => '*',
        _ if marked[maze.index(at)] => '+',
        _ if maze.is_open(at) => '.',
        _ => '#',
    });
    format!("{} {}\n{grid}", maze.rows(), maze.cols())
}

/// What a program prints when its search of `maze` ends with `path`.
pub fn report(maze: &Maze, path: Option<&[Position]>) -> String {
    let echo = render(maze, &[]);
    match path {
        Some(path) => format!("{echo}{SOLVABLE}\n{}", render(maze, path)),
        None => format!("{echo}{NOT_SOLVABLE}\n"),
    }
}

/// The expected text of a case: the echo, the verdict and the solved maze.
pub fn transcript(maze: &Maze, agenda: AgendaKind) -> String {
    report(maze, solve(maze, agenda).as_deref())
}
