//! How suspect each line is: run by the trials that fail, and not by those that pass.

use std::collections::{BTreeMap, BTreeSet};

use crate::text::pattern;

/// Lines are numbered through the whole program, with this many to each source.
pub const LINES_PER_SOURCE: usize = 100_000;
/// For a line that is no statement, such as a field's initialiser or an import.
const UNWATCHED: f64 = 0.8;

#[derive(Default)]
pub struct Suspicion {
    /// For each line that reports, how many trials ran it and failed, and how many passed.
    runs: BTreeMap<usize, [usize; 2]>,
    failures: usize,
}

impl Suspicion {
    pub fn watch(&mut self, line: usize) {
        self.runs.entry(line).or_default();
    }

    /// Takes in one trial. One that reports nothing says nothing.
    pub fn add(&mut self, reports: &str, passed: bool) {
        let numbers = pattern!(r"\d+").find_iter(reports);
        let lines: BTreeSet<usize> = numbers.filter_map(|it| it.as_str().parse().ok()).collect();
        self.failures += usize::from(!passed && !lines.is_empty());
        for line in lines {
            self.runs.entry(line).or_default()[usize::from(passed)] += 1;
        }
    }

    /// From 0, for a line that no failure runs, to 1. It is Ochiai's measure, beside the worst.
    pub fn of(&self, line: usize) -> f64 {
        let measure = |&[failed, passed]: &[usize; 2]| {
            failed as f64 / ((self.failures * (failed + passed)).max(1) as f64).sqrt()
        };
        let worst = self.runs.values().map(measure).fold(0.0, f64::max);
        match self.runs.get(&line) {
            Some(runs) if worst > 0.0 => measure(runs) / worst,
            _ => UNWATCHED,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_only_failures_run_is_the_most_suspect_and_one_that_they_never_run_is_clear() {
        let mut suspicion = Suspicion::default();
        suspicion.add("\x01line 1\x02\x01line 2\x02", false);
        suspicion.add("\x01line 1\x02\x01line 3\x02", true);
        assert_eq!([2, 3].map(|line| suspicion.of(line)), [1.0, 0.0]);
        assert!(suspicion.of(1) < 1.0 && suspicion.of(1) > 0.0);
    }
}
