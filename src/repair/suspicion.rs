//! How suspect each statement is: run by the trials that fail, and not by those that pass.

use std::collections::BTreeMap;

use itertools::Itertools;

/// Statements are numbered through the whole program: by their first byte, with this many to a source.
pub const BYTES_A_SOURCE: usize = 1 << 18;
/// For what is in no statement, such as a field's initialiser.
const UNWATCHED: f64 = 0.7;

#[derive(Default)]
pub struct Suspicion {
    /// For each statement, how many trials ran it and failed, and how many passed.
    runs: BTreeMap<usize, [usize; 2]>,
    failures: usize,
    worst: f64,
}

impl Suspicion {
    /// From the statements that each trial reached, and whether it passed.
    pub fn of<'t>(trials: impl Iterator<Item = (&'t [usize], bool)>) -> Self {
        let mut this = Self::default();
        for (reached, passed) in trials {
            this.failures += usize::from(!passed);
            for &statement in reached.iter().unique() {
                this.runs.entry(statement).or_default()[usize::from(passed)] += 1;
            }
        }
        this.worst = this
            .runs
            .keys()
            .map(|&it| this.measure(it))
            .fold(0.0, f64::max);
        this
    }

    /// Ochiai's measure.
    fn measure(&self, statement: usize) -> f64 {
        let [failed, passed] = self.runs.get(&statement).copied().unwrap_or_default();
        failed as f64 / ((self.failures * (failed + passed)).max(1) as f64).sqrt()
    }

    /// From 0, for a statement that no failure runs, to 1.
    pub fn of_statement(&self, statement: Option<usize>) -> f64 {
        match statement {
            Some(statement) if self.worst > 0.0 => self.measure(statement) / self.worst,
            _ => UNWATCHED,
        }
    }

    /// The statements that stand out, the worst first. If all are alike, none does.
    pub fn foremost(&self) -> Vec<usize> {
        let mut worst = self
            .runs
            .keys()
            .copied()
            .filter(|&it| self.of_statement(Some(it)) > 0.9)
            .collect_vec();
        worst.sort_by(|&a, &b| self.measure(b).total_cmp(&self.measure(a)));
        if 2 * worst.len() > self.runs.len() {
            Vec::new()
        } else {
            worst
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_statement_that_only_failures_run_is_the_most_suspect() {
        let trials: [(&[usize], bool); 3] = [(&[1, 2], false), (&[1, 3], true), (&[1, 3], true)];
        let suspicion = Suspicion::of(trials.into_iter());
        assert_eq!(suspicion.foremost(), [2]);
        assert_eq!(suspicion.of_statement(Some(3)), 0.0);
    }
}
