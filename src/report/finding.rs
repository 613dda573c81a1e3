//! Folds the checks that did not pass into findings, so that forty failures with one cause read as one.

use serde::Serialize;

use crate::result::{Check, Diagnosis, Evidence, Outcome, Status, rounded};

#[derive(Debug, Serialize)]
pub struct Finding<'a> {
    pub ids: Vec<&'a str>,
    /// The one of them that shows the cause best.
    pub check: &'a Check,
    /// The points that were lost; or, for a manual check, that are at stake.
    pub points: f64,
    pub diagnoses: Vec<&'a Diagnosis>,
    /// Whether the instructor has set the points that these automatic checks earn.
    pub adjusted: bool,
}

fn smallest(check: &Check) -> Option<&Evidence> {
    check
        .evidence
        .iter()
        .find(|evidence| matches!(evidence, Evidence::Smallest { .. }))
}

impl<'a> Finding<'a> {
    /// The small maze if there is one, since it says what the rest does in less room.
    pub fn brief_evidence(&self) -> &'a [Evidence] {
        smallest(self.check).map_or(&self.check.evidence, std::slice::from_ref)
    }
}

/// The findings in the order of the checks, with those for a person to mark last.
pub fn findings<'a>(outcome: &'a Outcome) -> Vec<Finding<'a>> {
    let mut alike: Vec<Vec<&Check>> = Vec::new();
    for check in outcome
        .checks
        .iter()
        .filter(|check| check.status != Status::Pass)
    {
        // What follows from a missing part, or from the grader's fault, is one finding across all groups.
        let spreads = matches!(check.status, Status::Skipped | Status::Error);
        let same = |other: &Check| {
            check.cause.is_some()
                && (&other.cause, other.status) == (&check.cause, check.status)
                && (spreads || other.group() == check.group())
        };
        match alike.iter_mut().find(|checks| same(checks[0])) {
            Some(checks) => checks.push(check),
            None => alike.push(vec![check]),
        }
    }
    alike.sort_by_key(|checks| checks[0].status == Status::Manual);
    let finding = |checks: Vec<&'a Check>| {
        let ids: Vec<&str> = checks.iter().map(|check| check.id.as_str()).collect();
        let explains =
            |diagnosis: &&Diagnosis| diagnosis.checks.iter().any(|id| ids.contains(&id.as_str()));
        Finding {
            check: checks
                .iter()
                .find(|check| smallest(check).is_some())
                .unwrap_or(&checks[0]),
            points: rounded(
                checks
                    .iter()
                    .map(|check| check.max_points - check.points)
                    .sum(),
            ),
            diagnoses: outcome.diagnoses.iter().filter(explains).collect(),
            adjusted: checks
                .iter()
                .all(|check| check.status != Status::Manual && outcome.is_marked(check)),
            ids,
        }
    };
    alike.into_iter().map(finding).collect()
}
