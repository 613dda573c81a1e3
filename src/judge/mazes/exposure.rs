//! Which mazes a program with one known mistake would fail on.

use mazegrade::{Maze, Position};

use super::habits::Habit;
use super::models::{self, Mistake};
use crate::course::Mode;
use crate::course::assignment::Search;
use crate::result::FindingId;

pub struct Modelled {
    search: Search,
    kind: Kind,
}

enum Kind {
    InTheSearch(Mistake),
    InTheListing(Habit),
    PathConsumed,
}

/// The mistakes that only some mazes with a path would show.
pub fn modelled(search: &Search) -> Vec<Modelled> {
    let mut kinds: Vec<Kind> = models::mistakes(search)
        .into_iter()
        .flatten()
        .map(Kind::InTheSearch)
        .collect();
    if let Search::Backtracking(_) = search {
        kinds.push(Kind::InTheListing(Habit::PathReversed));
        kinds.push(Kind::InTheListing(Habit::RowColumnSwapped));
        kinds.push(Kind::PathConsumed);
    }
    kinds
        .into_iter()
        .map(|kind| Modelled {
            search: *search,
            kind,
        })
        .collect()
}

impl Modelled {
    pub fn id(&self) -> FindingId {
        match &self.kind {
            Kind::InTheSearch(mistake) => mistake.id,
            Kind::InTheListing(habit) => habit.id(),
            Kind::PathConsumed => FindingId::PathConsumed,
        }
    }

    pub fn message(&self) -> &str {
        match &self.kind {
            Kind::InTheSearch(mistake) => &mistake.message,
            Kind::InTheListing(habit) => habit.message(),
            Kind::PathConsumed => "printPath changes the stack, so a second call differs.",
        }
    }

    pub fn fails(&self, maze: &Maze, agenda: Mode) -> bool {
        let allowed = models::allowed_answers(&self.search, maze, agenda);
        let path = allowed[0].path.as_deref().unwrap_or_default();
        match &self.kind {
            Kind::InTheSearch(mistake) => {
                models::readings(&self.search).into_iter().all(|reading| {
                    let answer = models::answer(reading, &[mistake], maze, agenda);
                    answer.is_none_or(|answer| !allowed.contains(&answer))
                })
            }
            Kind::InTheListing(Habit::RowColumnSwapped) => {
                path.iter().any(|&at| at != Position::new(at.col, at.row))
            }
            Kind::InTheListing(_) => path.len() > 1,
            Kind::PathConsumed => !path.is_empty(),
        }
    }
}
