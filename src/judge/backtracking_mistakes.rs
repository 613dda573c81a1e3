//! The known misreadings of the CS367 handout, as variations of its search.

use std::sync::LazyLock;

use mazegrade::Direction::{East, North, South, West};
use mazegrade::cs367::{NO_PATH, NOT_SOLVED, order};
use mazegrade::{Direction, Maze, Position};

use crate::course::Mode;
use crate::judge::diagnose::{
    Misreading, Mistake, MistakeModel, Settings, permutations, spell, theories, vary,
};

/// The start, and then each goDir method.
const HEADINGS: [Option<Direction>; 5] = [None, Some(North), Some(West), Some(South), Some(East)];

type Orders = [Vec<Direction>; 5];

/// What a second `printPath` prints.
#[derive(Clone, Copy)]
enum Again {
    Same,
    Nothing,
    NoPath,
    NotSolved,
    Reversed,
}

#[derive(Clone)]
pub struct Solver {
    marks_start: bool,
    orders: Orders,
    pops_dead_ends: bool,
    marks_dead_ends: bool,
    reversed: bool,
    swapped: bool,
    again: Again,
}

fn handout_orders() -> Orders {
    HEADINGS.map(|heading| order(heading).to_vec())
}

impl Solver {
    /// The handout's other reading, which is no mistake.
    pub fn leaving_start_unmarked() -> Self {
        Self {
            marks_start: false,
            orders: handout_orders(),
            pops_dead_ends: true,
            marks_dead_ends: true,
            reversed: false,
            swapped: false,
            again: Again::Same,
        }
    }

    /// The marks on the squares, and the stack if the finish was reached.
    fn search(&self, maze: &Maze) -> (Vec<char>, Option<Vec<Position>>) {
        let mut marks: Vec<char> = maze
            .positions()
            .map(|at| if maze.is_open(at) { ' ' } else { '+' })
            .collect();
        marks[maze.index(maze.start())] = if self.marks_start { 'o' } else { ' ' };
        let mut stack = vec![maze.start()];
        let mut calls = vec![(maze.start(), self.orders[0].iter())];
        while let Some((here, untried)) = calls.last_mut() {
            let here = *here;
            if here == maze.goal() {
                return (marks, Some(stack));
            }
            let clear = |&direction: &Direction| {
                Some((
                    direction,
                    maze.step(here, direction)
                        .filter(|&to| marks[maze.index(to)] == ' ')?,
                ))
            };
            if let Some((direction, next)) = untried.find_map(clear) {
                marks[maze.index(next)] = 'o';
                stack.push(next);
                let method = HEADINGS
                    .iter()
                    .position(|&heading| heading == Some(direction))
                    .unwrap_or(0);
                calls.push((next, self.orders[method].iter()));
            } else {
                marks[maze.index(here)] = if self.marks_dead_ends { '.' } else { 'o' };
                stack.truncate(stack.len() - usize::from(self.pops_dead_ends));
                calls.pop();
            }
        }
        (marks, None)
    }

    pub fn transcript(&self, maze: &Maze) -> String {
        let (marks, path) = self.search(maze);
        let line = |path: &[Position], reversed: bool| -> String {
            let square = |at: &Position| {
                if self.swapped {
                    Position::new(at.col, at.row)
                } else {
                    *at
                }
                .to_string()
            };
            if reversed {
                path.iter().rev().map(square).collect()
            } else {
                path.iter().map(square).collect()
            }
        };
        let first = path
            .as_ref()
            .map_or_else(|| NO_PATH.to_owned(), |path| line(path, self.reversed));
        let second = match (&path, self.again) {
            (None, _) | (_, Again::Same) => first.clone(),
            (_, Again::Nothing) => String::new(),
            (_, Again::NoPath) => NO_PATH.to_owned(),
            (_, Again::NotSolved) => NOT_SOLVED.to_owned(),
            (Some(path), Again::Reversed) => line(path, !self.reversed),
        };
        let unsolved = maze.draw("|", |at| if maze.is_open(at) { ' ' } else { '+' });
        format!(
            "{unsolved}{NOT_SOLVED}\n{}{first}\n{second}\n",
            maze.draw("|", |at| marks[maze.index(at)])
        )
    }
}

impl Misreading for Solver {
    fn print(&self, maze: &Maze, _: Mode) -> Option<String> {
        Some(self.transcript(maze))
    }
}

fn mistake(id: &'static str, message: impl Into<String>) -> Option<Mistake> {
    Some(Mistake {
        id,
        message: message.into(),
    })
}

fn orders() -> Settings<Orders> {
    let right = handout_orders();
    let mut settings = vec![(right.clone(), None)];
    let mut add =
        |orders: Orders, message: String| settings.push((orders, mistake("search-order", message)));
    let rule = "The handout asks for north, west, south, east from the start; after that straight on first, then the \
                other directions counter-clockwise.";
    for (index, heading) in HEADINGS.into_iter().enumerate() {
        let method = heading.map_or_else(
            || "From the start, solve".to_owned(),
            |heading| format!("go{heading:?}"),
        );
        for wrong in permutations(&right[index]).into_iter().skip(1) {
            let message = format!(
                "{method} tries {}. The handout asks for {}.",
                spell(&wrong),
                spell(&right[index])
            );
            let mut orders = right.clone();
            orders[index] = wrong;
            add(orders, message);
        }
    }
    for fixed in permutations(&right[0]) {
        let onward = |heading: Option<Direction>| {
            fixed
                .iter()
                .copied()
                .filter(|it| Some(it.opposite()) != heading)
                .collect()
        };
        let message = format!(
            "Every square tries {}, whichever way it was entered. {rule}",
            spell(&fixed)
        );
        add(HEADINGS.map(onward), message);
    }
    for from_start in [right[0].clone(), vec![North, East, South, West]] {
        let message = format!(
            "The search tries {} from the start, and after that turns clockwise. {rule}",
            spell(&from_start)
        );
        let mut orders = right.clone();
        orders[1..].iter_mut().for_each(|order| order.swap(1, 2));
        orders[0] = from_start;
        add(orders, message);
    }
    settings
}

pub static THEORIES: LazyLock<Vec<MistakeModel>> = LazyLock::new(|| {
    let unpopped =
        "Dead ends are never popped, so the printed path holds every square that was tried.";
    let unmarked =
        "Dead ends are never marked as visited, so the picture shows them as part of the path.";
    let dead_ends = vec![
        ((true, true), None),
        (
            (false, true),
            mistake(
                "dead-ends-kept",
                format!("{unpopped} Pop a square when you back out of it."),
            ),
        ),
        (
            (true, false),
            mistake(
                "dead-ends-kept",
                format!("{unmarked} Call markVisited when you back out of a square."),
            ),
        ),
        (
            (false, false),
            mistake(
                "dead-ends-kept",
                format!("{unpopped} {unmarked} Do both when you back out of a square."),
            ),
        ),
    ];
    let reversed = "The path is printed from the finish to the start, as the stack pops it. The handout asks for start to finish.";
    let reversed = vec![(false, None), (true, mistake("path-reversed", reversed))];
    let swapped = "Each square is printed as (column,row). The handout's example is (row,column).";
    let swapped = vec![
        (false, None),
        (true, mistake("row-column-swapped", swapped)),
    ];
    let consumed = |again: Again, effect: &str| {
        let message = format!(
            "printPath changes the stack, so a second call {effect}. Leave the stack as you found it."
        );
        (again, mistake("path-consumed", message))
    };
    let again = vec![
        (Again::Same, None),
        consumed(Again::Nothing, "prints nothing"),
        consumed(Again::NoPath, "says that there is no path"),
        consumed(Again::NotSolved, "says that the maze is not solved"),
        consumed(Again::Reversed, "prints the path the other way round"),
    ];

    let readings = [true, false].map(|marks_start| {
        (
            Solver {
                marks_start,
                ..Solver::leaving_start_unmarked()
            },
            Vec::new(),
        )
    });
    let programs = vary(readings.to_vec(), &orders(), |solver, orders| {
        solver.orders = orders.clone()
    });
    let programs = vary(programs, &dead_ends, |solver, &both| {
        (solver.pops_dead_ends, solver.marks_dead_ends) = both
    });
    let programs = vary(programs, &reversed, |solver, &reversed| {
        solver.reversed = reversed
    });
    let programs = vary(programs, &swapped, |solver, &swapped| {
        solver.swapped = swapped
    });
    theories(vary(programs, &again, |solver, &again| {
        solver.again = again
    }))
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_no_mistake_the_model_prints_what_the_reference_does() {
        let plain = Solver {
            marks_start: true,
            ..Solver::leaving_start_unmarked()
        };
        for maze in crate::course::generate::scattered(1, 8, false).take(500) {
            assert_eq!(plain.transcript(&maze), mazegrade::cs367::transcript(&maze));
        }
    }
}
