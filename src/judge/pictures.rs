//! Judges a CMSC 341 program's output on its three facts: the echo, the verdict and the marked path.

use std::collections::HashSet;

use mazegrade::{AgendaKind, Maze, Position, cmsc341};

use crate::checks::cmsc341::kind;
use crate::course::Mode;
use crate::judge::maze::{Flaw, Nearness, Reader, fork};
use crate::judge::route;
use crate::judge::wording::Wording;
use crate::result::observation::Observation;
use crate::text::{lines, pattern};

type Picture<'a> = Vec<&'a str>;

fn is_symbol(c: char) -> bool {
    matches!(c, '#' | '.' | 'o' | '*' | '+')
}

/// Output divided into pictures of the maze, and everything else.
pub struct Output<'a> {
    pub pictures: Vec<Picture<'a>>,
    prose: Vec<&'a str>,
    /// The line before the first picture.
    header: Option<&'a str>,
}

impl<'a> Output<'a> {
    pub fn read(maze: &Maze, text: &'a str) -> Self {
        let (rows, cols) = (maze.rows(), maze.cols());
        let wall = "#".repeat(cols);
        // Words may share a line with the first or the last row, when print is used for println.
        let unglue = |line: &'a str| -> Vec<&'a str> {
            match (line.strip_prefix(&wall), line.strip_suffix(&wall)) {
                (Some(rest), _) if !rest.is_empty() && (!rest.starts_with('#') || rest == wall) => {
                    vec![&line[..cols], rest]
                }
                (_, Some(rest)) if !rest.is_empty() && !rest.ends_with('#') => {
                    vec![rest.trim_end(), &line[rest.len()..]]
                }
                _ => vec![line],
            }
        };
        let all: Vec<&str> = lines(text)
            .into_iter()
            .map(str::trim_start)
            .flat_map(unglue)
            .flat_map(unglue)
            .collect();
        let is_row = |line: &&str| {
            line.len() == cols
                && line.chars().filter(|&c| is_symbol(c)).count() >= 2
                && line.is_ascii()
        };
        // A line of # that only decorates is followed by a top row, where a top row is followed by the second.
        let second_is_wall = (0..cols).all(|col| !maze.is_open(Position::new(1, col)));
        let is_picture = |window: &[&str]| {
            window[0] == wall
                && window[rows - 1].starts_with('#')
                && window.iter().all(is_row)
                && (second_is_wall || window.get(1).is_none_or(|second| *second != wall))
        };
        let mut output = Self {
            pictures: Vec::new(),
            prose: Vec::new(),
            header: None,
        };
        let mut next = 0;
        while next < all.len() {
            if let Some(picture) = all
                .get(next..next + rows)
                .filter(|window| is_picture(window))
            {
                output.header = if output.pictures.is_empty() {
                    output.prose.last().copied()
                } else {
                    output.header
                };
                output.pictures.push(picture.to_vec());
                next += rows;
            } else {
                output.prose.extend(
                    Some(all[next])
                        .filter(|line| !line.starts_with('#') || !line.chars().all(is_symbol)),
                );
                next += 1;
            }
        }
        output
    }

    /// Everything but the pictures, from both streams: "no path" is often printed as an error.
    pub fn prose_of(maze: &Maze, seen: &Observation) -> Vec<String> {
        Output::read(maze, &seen.stdout)
            .prose
            .into_iter()
            .chain(lines(&seen.stderr))
            .map(str::to_owned)
            .collect()
    }
}

/// The run with two slips in its drawing undone, so that its answer can still be read; and the slip, if it made one.
pub fn mended(maze: &Maze, seen: &Observation) -> (Observation, Option<String>) {
    let (mut stdout, mut slip) = (String::new(), None);
    for line in lines(&seen.stdout) {
        let mut row: String = line.split_whitespace().collect();
        let framed = row.len() == maze.cols()
            && row.is_ascii()
            && row.starts_with('#')
            && row.ends_with('#');
        if framed && line.split_whitespace().count() == maze.cols() {
            slip = Some(
                "the maze is drawn with spaces between its cells, unlike the handout's".to_owned(),
            );
        } else {
            row = line.trim_start().to_owned();
        }
        if let Some(mark) = row
            .chars()
            .find(|&c| framed && !is_symbol(c) && !matches!(c, ' ' | 'O' | '0' | 'S' | 'G'))
        {
            slip = Some(format!(
                "'{mark}' is drawn in the maze, where the handout marks the path with '+'"
            ));
            row = row.replace(mark, "+");
        }
        stdout += &format!("{row}\n");
    }
    (
        Observation {
            stdout,
            ..seen.clone()
        },
        slip,
    )
}

pub fn marks(picture: &[&str]) -> HashSet<Position> {
    let in_row = |(row, line): (usize, &&str)| {
        line.match_indices('+')
            .map(|(col, _)| Position::new(row, col))
            .collect::<Vec<_>>()
    };
    picture.iter().enumerate().flat_map(in_row).collect()
}

/// The rows of the maze with `path` marked.
fn drawn(maze: &Maze, path: &[Position]) -> Vec<String> {
    cmsc341::render(maze, path)
        .lines()
        .skip(1)
        .map(str::to_owned)
        .collect()
}

/// The first cell at which two pictures of one size differ, and what each has there.
fn first_difference(expected: &[String], actual: &[&str]) -> Option<(Position, char, char)> {
    expected
        .iter()
        .zip(actual)
        .enumerate()
        .find_map(|(row, (expected, actual))| {
            let (col, (wanted, found)) = expected
                .chars()
                .zip(actual.chars())
                .enumerate()
                .find(|(_, (a, b))| a != b)?;
            Some((Position::new(row, col), wanted, found))
        })
}

/// What one run said.
struct Said<'a> {
    /// What is wrong with the echo, if anything is.
    echo: Option<String>,
    verdict: Option<bool>,
    solved: Option<Picture<'a>>,
}

#[derive(Default)]
pub struct Facts {
    /// For the stack, and for the queue.
    pub wordings: [Wording; 2],
}

impl Facts {
    fn read<'a>(&self, maze: &Maze, agenda: Mode, seen: &'a Observation) -> Said<'a> {
        let Output {
            mut pictures,
            header,
            ..
        } = Output::read(maze, &seen.stdout);
        let verdict = self.wordings[usize::from(agenda == Some(AgendaKind::Queue))]
            .verdict(&Output::prose_of(maze, seen));
        let size = header
            .and_then(|line| pattern!(r"^(\d+)\s+(\d+)$").captures(line))
            .map(|it| format!("{} {}", &it[1], &it[2]));
        let right_size = format!("{} {}", maze.rows(), maze.cols());
        let echoed = pictures
            .first()
            .is_some_and(|first| marks(first).is_empty());
        let echo = match pictures
            .first()
            .and_then(|first| first_difference(&drawn(maze, &[]), first))
        {
            _ if !echoed => Some("the maze is not echoed before it is solved".to_owned()),
            Some((at, wanted, found)) => Some(format!(
                "the echo has '{found}' at {at}, where the file has '{wanted}'"
            )),
            None => size
                .filter(|size| *size != right_size)
                .map(|size| format!("the echo's header is {size}, not {right_size}")),
        };
        let solved = if pictures.len() > usize::from(echoed) {
            pictures.pop()
        } else {
            None
        };
        Said {
            echo,
            verdict,
            solved,
        }
    }
}

impl Reader for Facts {
    fn normalized_output(&self, maze: &Maze, agenda: Mode, seen: &Observation) -> String {
        let (seen, slip) = mended(maze, seen);
        let Said {
            echo,
            verdict,
            solved,
        } = self.read(maze, agenda, &seen);
        // Printing an unsolvable maze again, unmarked, says nothing more.
        let solved = solved.filter(|picture| verdict != Some(false) || !marks(picture).is_empty());
        format!("{echo:?} {verdict:?} {solved:?} {slip:?}")
    }

    fn flaw(&self, maze: &Maze, agenda: Mode, seen: &Observation) -> Option<Flaw> {
        let (seen, slip) = mended(maze, seen);
        let said = self.read(maze, agenda, &seen);
        let path = cmsc341::solve(maze, kind(agenda));
        if said.verdict == Some(path.is_none()) {
            return Some(Flaw::wrong_verdict(path.is_some()));
        }
        let expected = drawn(maze, path.as_deref().unwrap_or_default());
        let texts = said
            .solved
            .as_ref()
            .map(|solved| (expected.join("\n"), solved.join("\n")));
        let flaw = match (&path, &said.solved) {
            // With no cell to mark, the one picture could be either.
            (Some(path), None) if path.len() == 2 && said.echo.is_none() => Some(Flaw::new(
                "echo",
                Nearness::Presentation,
                "the maze is printed once, not both echoed and solved",
            )),
            (Some(_), None) => Some(Flaw::new(
                "no-picture",
                Nearness::Wrong,
                "the solved maze is not printed, row for row",
            )),
            (Some(path), Some(solved)) if *solved != expected => {
                Some(wrong_picture(maze, path, &expected, solved))
            }
            (None, Some(solved)) if !marks(solved).is_empty() => Some(Flaw::new(
                "marks-without-path",
                Nearness::Wrong,
                "this maze has no path, but cells are marked with +",
            )),
            _ => None,
        };
        let flaw = flaw.map(|flaw| Flaw { texts, ..flaw });
        // Without a verdict, a maze that has no path shows no answer at all.
        let unsaid = if path.is_some() {
            Nearness::Presentation
        } else {
            Nearness::Wrong
        };
        flaw.or_else(|| {
            said.verdict.is_none().then(|| {
                Flaw::new(
                    "no-verdict",
                    unsaid,
                    "the program does not say whether there is a path",
                )
            })
        })
        .or_else(|| {
            said.echo
                .map(|problem| Flaw::new("echo", Nearness::Presentation, problem))
        })
        .or_else(|| slip.map(|slip| Flaw::new("drawing", Nearness::Presentation, slip)))
    }
}

fn wrong_picture(maze: &Maze, path: &[Position], expected: &[String], solved: &[&str]) -> Flaw {
    let mut marked = marks(solved);
    marked.retain(|&at| at != maze.start() && at != maze.goal());
    let mut cells: Vec<Position> = marked.iter().copied().collect();
    cells.sort();
    let inner = &path[1..path.len() - 1];
    let (at, wanted, found) =
        first_difference(expected, solved).unwrap_or((maze.start(), 'o', 'o'));
    let first_wrong =
        format!("the first wrong cell is {at}, which shows '{found}' and should show '{wanted}'");
    if marked == inner.iter().copied().collect() {
        return Flaw::new(
            "wrong-cell",
            Nearness::Presentation,
            format!("the path is right, but {first_wrong}"),
        );
    }
    if let Some(walk) = route::thread(maze, &marked) {
        let parting = fork(path, &walk);
        return Flaw::other_path(parting).drawing(maze, path, &cells, parting);
    }
    let passable = |at: Position| marked.contains(&at) || at == maze.start() || at == maze.goal();
    let over_marks = Maze::from_fn(maze.rows(), maze.cols(), maze.start(), maze.goal(), |at| {
        !passable(at)
    });
    let joined =
        over_marks.is_some_and(|marks| route::distances(&marks)[maze.index(maze.goal())].is_some());
    let (kind, message) = match cells.iter().find(|&&at| !maze.is_open(at)) {
        Some(wall) => (
            "through-wall",
            format!("the path goes through the wall at {wall}"),
        ),
        None if cells.is_empty() => (
            "unmarked",
            "no cell of the path is marked with +".to_owned(),
        ),
        None if joined => (
            "extra-marks",
            format!("cells off the path are marked too; {first_wrong}"),
        ),
        None => (
            "gap",
            format!("the marks leave a gap between the start and the goal; {first_wrong}"),
        ),
    };
    let beside_stray = |at: Position| {
        route::neighbours(maze, at).any(|next| marked.contains(&next) && !path.contains(&next))
    };
    let parting = path
        .windows(2)
        .take(2500)
        .find(|pair| !passable(pair[1]) || beside_stray(pair[0]))
        .map(|pair| pair[0]);
    Flaw::new(kind, Nearness::Wrong, message).drawing(maze, path, &cells, parting)
}
