//! The verdicts on one submission as they come in, and their pricing by the rubric.

use std::collections::HashMap;

use crate::course::Suite;
use crate::result::{Check, Diagnosis, Outcome, Status, Student, Verdict, group_of};

pub fn selected(only: &[String], id: &str) -> bool {
    only.is_empty() || only.iter().any(|prefix| id.starts_with(prefix))
}

pub struct CheckResults<'a> {
    suite: &'a Suite,
    only: &'a [String],
    ids: Vec<String>,
    prices: Vec<f64>,
    verdicts: HashMap<String, Verdict>,
    pub diagnoses: Vec<Diagnosis>,
    pub notes: Vec<String>,
}

impl<'a> CheckResults<'a> {
    /// A results for the checks `ids`, which share their groups' points among them.
    pub fn new(suite: &'a Suite, ids: Vec<String>, only: &'a [String]) -> Self {
        let prices = suite.rubric.prices(&ids);
        Self {
            suite,
            only,
            ids,
            prices,
            verdicts: HashMap::new(),
            diagnoses: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Whether any check of `group` is selected. A group runs whole, so that `--only` changes no result.
    pub fn wants(&self, group: &str) -> bool {
        self.ids
            .iter()
            .any(|id| group_of(id) == group && selected(self.only, id))
    }

    pub fn record(&mut self, id: impl Into<String>, verdict: Verdict) {
        self.verdicts.insert(id.into(), verdict);
    }

    /// Gives `verdict` to every check whose id starts with `prefix`.
    pub fn fill(&mut self, prefix: &str, verdict: &Verdict) {
        let ids = self.ids.iter().filter(|id| id.starts_with(prefix));
        self.verdicts
            .extend(ids.map(|id| (id.clone(), verdict.clone())));
    }

    /// The points that `verdict` would earn on the check `id`.
    pub fn worth(&self, id: &str, verdict: &Verdict) -> f64 {
        self.ids
            .iter()
            .position(|known| known == id)
            .map_or(0.0, |index| self.prices[index] * verdict.credit)
    }

    pub fn finish(mut self, student: Student) -> Outcome {
        let tidy = |points: f64| (points * 1e6).round() / 1e6;
        let mut checks = Vec::new();
        for (id, &price) in self
            .ids
            .iter()
            .zip(&self.prices)
            .filter(|(id, _)| selected(self.only, id))
        {
            let unjudged = || {
                Verdict::new(
                    Status::Error,
                    format!("a bug in mazegrade left {id} unjudged"),
                )
            };
            let Verdict {
                status,
                message,
                credit,
                cause,
                evidence,
            } = self.verdicts.remove(id).unwrap_or_else(unjudged);
            let (points, max_points, hidden) = (
                tidy(price * credit),
                tidy(price),
                self.suite.rubric.hides(id),
            );
            checks.push(Check {
                id: id.clone(),
                status,
                message,
                points,
                max_points,
                hidden,
                cause,
                evidence,
            });
        }
        self.diagnoses
            .iter_mut()
            .for_each(|diagnosis| diagnosis.checks.retain(|id| selected(self.only, id)));
        self.diagnoses
            .retain(|diagnosis| !diagnosis.checks.is_empty());
        let priced = Outcome::new(student, Some(self.suite.assignment.name()), checks);
        Outcome {
            diagnoses: self.diagnoses,
            notes: self.notes,
            ..priced
        }
    }
}
