//! UMBC's CMSC 341 project 2: its maze format, and search by an agenda.

use crate::Direction::{East, North, South, West};
use crate::parse::{Line, each_row, lines, name_character, oriented_size};
use crate::search::{AgendaRules, explore};
use crate::{
    Agenda, AgendaKind, Dialect, Direction, Format, Maze, ParseError, Parsed, Position,
    QueueAgenda, StackAgenda,
};

/// The order in which a cell's neighbours go on the agenda.
pub const ORDER: [Direction; 4] = [North, South, East, West];
/// The verdict on a maze with a path.
pub const SOLVABLE: &str = "Maze is solvable";
/// The verdict on a maze without one.
pub const NOT_SOLVABLE: &str = "Maze is NOT solvable";

/// Reads a maze: the height and the width, then rows of `#` wall, `.` open, `o` start and `*` goal.
pub fn parse(text: &str) -> Result<Parsed, ParseError> {
    parse_in(&Dialect::of(Format::Cmsc341), text, false)
}

/// Like [`parse`], but refuses a maze with an open edge: the handout promises students walls.
pub fn parse_walled(text: &str) -> Result<Parsed, ParseError> {
    parse_in(&Dialect::of(Format::Cmsc341), text, true)
}

/// Reads a maze in a course's own symbols, and refuses an open edge if it must be `walled`.
pub fn parse_in(dialect: &Dialect, text: &str, walled: bool) -> Result<Parsed, ParseError> {
    let mut lines = lines(text);
    let header = lines.next().unwrap_or(Line::after(0));
    // Editors strip trailing spaces, so rows of open cells may be short, or blank.
    let pads = dialect.open == ' ' && !walled;
    let grid = lines.filter(|line| pads || !line.text.is_empty());
    let (rows, cols, warnings) = oriented_size(header, |rows, cols| {
        grid.clone().all(|line| dialect.cells(line).count() == cols) && grid.clone().count() == rows
    })?;

    let mut walls: Vec<bool> = Vec::new();
    let (mut start, mut goal) = (None, None);
    each_row(grid, header, rows, |row, line| {
        dialect.check_gaps(line)?;
        for (col, (column, c)) in dialect.cells(line).enumerate() {
            walls.push(c == dialect.wall);
            if c == dialect.wall {
                continue;
            }
            if c == dialect.start || c == dialect.goal {
                let (end, name) = if c == dialect.start {
                    (&mut start, "start")
                } else {
                    (&mut goal, "goal")
                };
                if end.replace(Position::new(row, col)).is_some() {
                    return Err(line.error(
                        column,
                        format!("a second {name} '{c}'; a maze has exactly one"),
                    ));
                }
            } else if c != dialect.open {
                return Err(line.error(column, unknown(dialect, c)));
            }
            if walled && (row == 0 || row == rows - 1 || col == 0 || col == cols - 1) {
                let cause = "an open edge; the handout promises students that the edges are walls";
                return Err(line.error(column, cause));
            }
        }
        let width = walls.len() - row * cols;
        if width > cols || (width < cols && !pads) {
            let past_the_end = line.text.chars().count() + 1;
            let column = dialect
                .cells(line)
                .nth(cols)
                .map_or(past_the_end, |(column, _)| column);
            return Err(line.error(
                column,
                format!("this row has {width} cells, but the header says {cols}"),
            ));
        }
        walls.resize((row + 1) * cols, false);
        Ok(())
    })?;

    let missing = |name: &str, c: char| header.error(1, format!("the maze has no {name} '{c}'"));
    let start = start.ok_or_else(|| missing("start", dialect.start))?;
    let goal = goal.ok_or_else(|| missing("goal", dialect.goal))?;
    let maze = Maze::from_fn(rows, cols, start, goal, |at| walls[at.row * cols + at.col]);
    Ok(Parsed {
        maze: maze.expect("the size and both ends were checked"),
        warnings,
    })
}

fn unknown(dialect: &Dialect, c: char) -> String {
    let Dialect {
        wall,
        open,
        start,
        goal,
        ..
    } = dialect;
    let found = name_character(c);
    if *start == 'o' && matches!(c, 'O' | '0') {
        return format!(
            "found {found}; the start is a lower case letter o, not an upper case O or a zero"
        );
    }
    format!(
        "found {found}; a cell is '{wall}' (wall), '{open}' (open), '{start}' (start) or '{goal}' (goal)"
    )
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
    render_in(&Dialect::of(Format::Cmsc341), maze, path)
}

/// [`render`], in a course's own symbols.
pub fn render_in(dialect: &Dialect, maze: &Maze, path: &[Position]) -> String {
    let mut marked = vec![false; maze.cells()];
    for &at in path
        .iter()
        .filter(|&&at| maze.is_open(at) && at != maze.start() && at != maze.goal())
    {
        marked[maze.index(at)] = true;
    }
    let grid = dialect.draw(maze, "", |at| {
        if marked[maze.index(at)] {
            dialect.path
        } else {
            dialect.symbol(maze, at)
        }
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
