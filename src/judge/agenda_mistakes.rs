//! The known misreadings of the CMSC 341 handout, as variations of its search.

use std::collections::VecDeque;
use std::sync::LazyLock;

use mazegrade::AgendaKind::{Queue, Stack};
use mazegrade::cmsc341::{ORDER, report};
use mazegrade::{AgendaKind, Direction, Maze, Position};

use crate::course::Mode;
use crate::judge::diagnose::{
    Misreading, Mistake, MistakeModel, permutations, spell, theories, vary,
};

/// A search that takes this many cells off its agenda would not finish in a student's time.
const MAX_REMOVALS: usize = 2_000_000;

/// Which way in a cell remembers, when it can be added more than once.
#[derive(Clone, Copy, PartialEq)]
enum Parent {
    First,
    Last,
    /// That of the copy that comes off the agenda first.
    Carried,
}

#[derive(Clone, Copy, PartialEq)]
enum Marking {
    OnAdding,
    /// `skips` says whether a cell that comes off a second time is passed over.
    OnRemoval {
        parent: Parent,
        skips: bool,
    },
}

/// Which cells get a `+`.
#[derive(Clone, Copy)]
enum Drawn {
    Path,
    Removed,
    Added,
}

#[derive(Clone)]
struct Search {
    order: Vec<Direction>,
    marking: Marking,
    /// The agenda that is used when `stack` is asked for, and when `queue` is.
    agendas: [AgendaKind; 2],
    drawn: Drawn,
}

impl Misreading for Search {
    fn print(&self, maze: &Maze, asked: Mode) -> Option<String> {
        let kind = self.agendas[usize::from(asked == Some(Queue))];
        let mut parents: Vec<Option<Position>> = vec![None; maze.cells()];
        let mut removed = vec![false; maze.cells()];
        let mut agenda = VecDeque::from([(maze.start(), maze.start())]);
        for _ in 0..MAX_REMOVALS.min(200 * maze.cells()) {
            let Some((cell, from)) = (if kind == Stack {
                agenda.pop_back()
            } else {
                agenda.pop_front()
            }) else {
                return Some(report(maze, None));
            };
            let again = std::mem::replace(&mut removed[maze.index(cell)], true);
            match self.marking {
                Marking::OnRemoval { skips: true, .. } if again => continue,
                Marking::OnRemoval {
                    parent: Parent::Carried,
                    ..
                } if cell != from => parents[maze.index(cell)] = Some(from),
                _ => {}
            }
            if cell == maze.goal() {
                let marked: Vec<Position> = match self.drawn {
                    Drawn::Path => std::iter::successors(Some(cell), |&at| parents[maze.index(at)])
                        .take(maze.cells())
                        .collect(),
                    Drawn::Removed => maze
                        .positions()
                        .filter(|&at| removed[maze.index(at)])
                        .collect(),
                    Drawn::Added => maze
                        .positions()
                        .filter(|&at| parents[maze.index(at)].is_some())
                        .collect(),
                };
                return Some(report(maze, Some(&marked)));
            }
            for next in self
                .order
                .iter()
                .filter_map(|&direction| maze.step(cell, direction))
            {
                let parent = &mut parents[maze.index(next)];
                if removed[maze.index(next)]
                    || (self.marking == Marking::OnAdding && parent.is_some())
                {
                    continue;
                }
                if parent.is_none()
                    || matches!(
                        self.marking,
                        Marking::OnRemoval {
                            parent: Parent::Last,
                            ..
                        }
                    )
                {
                    *parent = Some(cell);
                }
                agenda.push_back((next, cell));
            }
        }
        None
    }
}

fn mistake(id: &'static str, message: impl Into<String>) -> Option<Mistake> {
    Some(Mistake {
        id,
        message: message.into(),
    })
}

fn plain() -> Search {
    Search {
        order: ORDER.to_vec(),
        marking: Marking::OnAdding,
        agendas: [Stack, Queue],
        drawn: Drawn::Path,
    }
}

pub static THEORIES: LazyLock<Vec<MistakeModel>> = LazyLock::new(|| {
    let order = |order: Vec<Direction>| {
        let message = format!(
            "Neighbours are added in the order {}. The handout asks for {}.",
            spell(&order),
            spell(&ORDER)
        );
        let wrong = mistake("search-order", message).filter(|_| order != ORDER);
        (order, wrong)
    };
    let orders = permutations(&ORDER).into_iter().map(order).collect();

    let late = "Cells are marked as visited when they come off the agenda, as in the handout's earlier algorithm, so one \
                can be added twice. Mark each cell when you add it.";
    let mut markings = vec![(Marking::OnAdding, None)];
    for (parent, skips) in [
        (Parent::First, true),
        (Parent::Last, true),
        (Parent::Carried, true),
        (Parent::First, false),
        (Parent::Last, false),
    ] {
        markings.push((
            Marking::OnRemoval { parent, skips },
            mistake("mark-on-removal", late),
        ));
    }

    let always = |kind: AgendaKind| {
        let message = format!(
            "A {kind} is used whichever agenda is asked for. Compare the argument with equals, not ==, and check that \
             the two agendas take items from different ends."
        );
        ([kind, kind], mistake("one-agenda", message))
    };
    let swapped = "Asked for a stack, the program searches with a queue, and the other way round.";
    let agendas = vec![
        ([Stack, Queue], None),
        ([Queue, Stack], mistake("agendas-swapped", swapped)),
        always(Stack),
        always(Queue),
    ];

    let explored = "Every cell that the search visits is marked with +. Record where each cell was reached from, and mark \
                    only those on the way back from the goal.";
    let explored = mistake("explored-as-path", explored);
    let drawings = vec![
        (Drawn::Path, None),
        (Drawn::Removed, explored.clone()),
        (Drawn::Added, explored),
    ];

    let programs = vary(
        vec![(plain(), Vec::new())],
        &orders,
        |search, order: &Vec<Direction>| search.order = order.clone(),
    );
    let programs = vary(programs, &markings, |search, &marking| {
        search.marking = marking
    });
    let programs = vary(programs, &agendas, |search, &agendas| {
        search.agendas = agendas
    });
    theories(vary(programs, &drawings, |search, &drawn| {
        search.drawn = drawn
    }))
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_no_mistake_the_model_prints_what_the_reference_does() {
        for (maze, agenda) in crate::course::generate::scattered(1, 8, true)
            .zip([Stack, Queue].into_iter().cycle())
            .take(500)
        {
            assert_eq!(
                plain().print(&maze, Some(agenda)),
                Some(mazegrade::cmsc341::transcript(&maze, agenda))
            );
        }
    }
}
