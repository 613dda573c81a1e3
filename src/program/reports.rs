//! Reads what Steps.java reports on stderr, between two control characters.

use crate::result::observation::Observation;

#[derive(Default)]
pub struct Reports {
    pub is_exhausted: bool,
    /// The places that took steps in the second half of the budget.
    pub late: Vec<usize>,
    pub reached: Vec<usize>,
}

impl Reports {
    /// Takes them out of `seen`.
    pub fn take(seen: &mut Observation) -> Self {
        let mut reports = Self::default();
        let mut rest = String::new();
        for piece in seen.stderr.split('\u{1}') {
            let (report, after) = piece.split_once('\u{2}').unwrap_or(("", piece));
            match report
                .split_once(' ')
                .and_then(|(word, number)| Some((word, number.parse().ok()?)))
            {
                Some(("exhausted", _)) => reports.is_exhausted = true,
                Some(("late", place)) => reports.late.push(place),
                Some(("at", statement)) => reports.reached.push(statement),
                _ => {}
            }
            rest += after;
        }
        seen.stderr = rest;
        reports
    }
}
