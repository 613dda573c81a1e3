//! Counts how often each check is failed across a class, and flags a case that may itself be at fault.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::result::{Grade, Status};

/// A case is suspect when this share of those who ran it fail it with the same message,
const SUSPECT_SHARE: f64 = 0.8;
/// and at least this many do.
const SUSPECT_STUDENTS: usize = 4;

#[derive(Debug, Default, Serialize)]
pub struct Trouble {
    pub assignment: String,
    pub id: String,
    pub ran: usize,
    pub failed: usize,
    /// The commonest message, and how many got it.
    pub message: String,
    pub alike: usize,
    pub suspect: bool,
}

#[derive(Default)]
struct Counts {
    ran: usize,
    messages: BTreeMap<String, usize>,
}

/// By assignment and check.
#[derive(Default)]
pub struct Tally(BTreeMap<(String, String), Counts>);

impl Tally {
    pub fn add(&mut self, grade: &Grade) {
        for check in grade
            .checks
            .iter()
            .filter(|check| matches!(check.status, Status::Pass | Status::Fail))
        {
            let counts = self
                .0
                .entry((
                    grade.assignment.clone().unwrap_or_default(),
                    check.id.to_string(),
                ))
                .or_default();
            counts.ran += 1;
            if check.status == Status::Fail {
                *counts.messages.entry(check.message.clone()).or_default() += 1;
            }
        }
    }

    /// The checks that anyone failed: suspect ones first, then the most often failed.
    pub fn troubles(self) -> Vec<Trouble> {
        let trouble = |((assignment, id), Counts { ran, messages }): ((String, String), Counts)| {
            let failed = messages.values().sum();
            let (message, alike) = messages.into_iter().max_by_key(|&(_, times)| times)?;
            let suspect = id.starts_with("mazes/")
                && alike >= SUSPECT_STUDENTS
                && alike as f64 >= SUSPECT_SHARE * ran as f64;
            Some(Trouble {
                assignment,
                id,
                ran,
                failed,
                message,
                alike,
                suspect,
            })
        };
        let mut troubles: Vec<Trouble> = self.0.into_iter().filter_map(trouble).collect();
        troubles.sort_by_key(|trouble| std::cmp::Reverse((trouble.suspect, trouble.failed)));
        troubles
    }
}
