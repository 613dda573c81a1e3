//! The verdicts on one submission as they come in, and their folding into findings.

use std::collections::HashMap;

use super::{
    Assessment, Cause, CheckId, Finding, FindingId, Group, Hint, Listing, Review, Selection,
    Status, Verdict,
};
use crate::course::Suite;

pub struct CheckResults<'a> {
    suite: &'a Suite,
    /// Every check of each group that has a selected one. A group runs whole, so that `--only`
    /// changes no result.
    wanted: Vec<CheckId>,
    verdicts: HashMap<CheckId, Verdict>,
    findings: Vec<Finding>,
    pub notes: Vec<String>,
    pub verdict_words: Option<[String; 2]>,
    pub tried_mending: Option<bool>,
    pub hints: Option<Vec<Hint>>,
    pub code: Vec<Listing>,
}

impl<'a> CheckResults<'a> {
    pub fn new(suite: &'a Suite, ids: &[CheckId], only: &Selection) -> Self {
        let groups = ids.chunk_by(|a, b| a.group == b.group);
        let wanted = groups.filter(|checks| checks.iter().any(|id| only.includes(id)));
        Self {
            suite,
            wanted: wanted.flatten().cloned().collect(),
            verdicts: HashMap::new(),
            findings: Vec::new(),
            notes: Vec::new(),
            verdict_words: None,
            tried_mending: None,
            hints: None,
            code: Vec::new(),
        }
    }

    pub fn wants(&self, group: Group) -> bool {
        self.wanted.iter().any(|id| id.group == group)
    }

    /// The checks that the assignment lists for `group`, apart from the maze cases.
    pub fn checks_of(&self, group: Group) -> Vec<CheckId> {
        let mut ids = self.suite.assignment.checks(&[]);
        ids.retain(|id| id.group == group);
        ids
    }

    pub fn hides(&self, id: &CheckId) -> bool {
        self.suite.rubric.hides(id)
    }

    pub fn record(&mut self, id: CheckId, verdict: Verdict) {
        self.verdicts.insert(id, verdict);
    }

    /// The checks of `group` that were tried, and failed.
    pub fn failed(&self, group: Group) -> Vec<CheckId> {
        let fails = |id: &&CheckId| {
            self.verdicts
                .get(id)
                .is_some_and(|it| it.status == Status::Fail)
        };
        let checks = self.wanted.iter().filter(|id| id.group == group);
        checks.filter(fails).cloned().collect()
    }

    /// Gives `verdict` to every check of `group`.
    pub fn fill(&mut self, group: Group, verdict: &Verdict) {
        for id in self.wanted.iter().filter(|id| id.group == group) {
            self.verdicts.insert(id.clone(), verdict.clone());
        }
    }

    /// Makes every check an error, since the grader could not finish.
    pub fn abandon(&mut self, reason: &str) {
        self.findings.clear();
        for id in &self.wanted {
            self.verdicts.insert(id.clone(), Verdict::error(reason));
        }
    }

    /// Gives `review` to whether it compiles and to whatever failed, since the sources that were
    /// graded may not be those that count.
    pub fn refer(&mut self, review: &Verdict) {
        self.findings.clear();
        for (id, verdict) in &mut self.verdicts {
            if id.group == Group::COMPILE || verdict.status.is_failure() {
                verdict.clone_from(review);
            }
        }
    }

    /// A check that was skipped for the sake of one under review is under that review too.
    fn spread_reviews(&mut self) {
        for id in &self.wanted {
            if let Some(Cause::Needs { check, .. }) = &self.verdicts[self.root(id)].cause
                && let Some(needed) = self.verdicts.get(check)
                && let Some(Cause::Review(review)) = needed.cause
            {
                let verdict = Verdict::review(review, needed.message.clone());
                self.verdicts.insert(id.clone(), verdict);
            }
        }
    }

    /// Adds a finding that a check has worked out. Failures that are in none are folded by cause.
    pub fn add_finding(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    /// The checks speak in the handout's names, except where they quote javac or a test.
    fn put_in_own_names(&mut self) {
        let names = &self.suite.assignment.names;
        let is_ours =
            |id: &CheckId| !matches!(id.group, Group::FILES | Group::COMPILE | Group::JUNIT);
        for (_, verdict) in self.verdicts.iter_mut().filter(|(id, _)| is_ours(id)) {
            verdict.message = names.in_own(&verdict.message);
            if let Some(Cause::Needs { check, .. }) = &mut verdict.cause {
                check.name = names.of(&check.name).to_owned();
            }
        }
        for finding in self.findings.iter_mut().filter(|it| is_ours(&it.example)) {
            finding.message = names.in_own(&finding.message);
        }
        for note in &mut self.notes {
            *note = names.in_own(note);
        }
    }

    pub fn finish(mut self) -> Assessment {
        self.put_in_own_names();
        for id in &self.wanted {
            let unjudged = || Verdict::error(format!("a bug in mazegrade left {id} unjudged"));
            self.verdicts.entry(id.clone()).or_insert_with(unjudged);
        }
        self.spread_reviews();
        let findings = self.fold();
        let mut verdicts = Vec::new();
        let mut reviews: Vec<Review> = Vec::new();
        for id in self.wanted {
            let verdict = self
                .verdicts
                .remove(&id)
                .expect("every check has a verdict");
            if let Some(Cause::Review(review)) = verdict.cause {
                let is_same = |it: &&mut Review| it.id == review && it.message == verdict.message;
                match reviews.iter_mut().find(is_same) {
                    Some(same) => same.checks.push(id.clone()),
                    None => reviews.push(Review {
                        id: review,
                        message: verdict.message.clone(),
                        checks: vec![id.clone()],
                    }),
                }
            }
            verdicts.push((id, verdict));
        }
        Assessment {
            assignment: Some(self.suite.assignment.name.clone()),
            verdicts,
            findings,
            reviews,
            notes: self.notes,
            verdict_words: self.verdict_words,
            tried_mending: self.tried_mending,
            hints: self.hints,
            code: self.code,
            ..Assessment::default()
        }
    }

    /// The check whose failure is why `id` was skipped, or else `id` itself.
    fn root<'s>(&'s self, mut id: &'s CheckId) -> &'s CheckId {
        let is_mended = |it: &Verdict| it.finding() == Some(FindingId::COMPILE_SLIP);
        while let Some(Cause::Needs { check, .. }) = &self.verdicts[id].cause
            && check != id
            && self
                .verdicts
                .get(check)
                .is_some_and(|it| it.status.is_failure() && !is_mended(it))
        {
            id = check;
        }
        id
    }

    /// The findings that were added, and one for each cause of the other failures.
    fn fold(&mut self) -> Vec<Finding> {
        let mut findings = std::mem::take(&mut self.findings);
        let added = findings.len();
        let mut failed: Vec<&CheckId> = self.wanted.iter().collect();
        failed.retain(|id| self.verdicts[id].status.is_failure());
        failed.retain(|id| findings.iter().all(|finding| !finding.checks.contains(id)));
        // The first check of a finding is its example, and a student should be able to see that.
        failed.sort_by_key(|id| self.hides(id));

        for id in failed {
            let root = self.root(id);
            let verdict = &self.verdicts[root];
            let is_its_finding = |(index, finding): (usize, &Finding)| match &verdict.cause {
                _ if finding.checks.contains(root) || finding.example == *root => true,
                Some(Cause::Named(named)) => finding.id == *named && !named.is_per_check(),
                cause => {
                    let spreads = matches!(cause, Some(Cause::Needs { .. }));
                    index >= added
                        && self.verdicts[&finding.example].cause == *cause
                        && (spreads || finding.example.group == root.group)
                }
            };
            match findings.iter().enumerate().position(is_its_finding) {
                Some(index) => findings[index].checks.push(id.clone()),
                None => findings.push(Finding {
                    checks: vec![id.clone()],
                    ..Finding::of(root, verdict)
                }),
            }
        }
        let place = |id: &CheckId| self.wanted.iter().position(|it| it == id);
        for finding in &mut findings {
            finding.checks.retain(|id| place(id).is_some());
            finding.checks.sort_by_cached_key(place);
        }
        findings.retain(|finding| !finding.checks.is_empty());
        findings
    }
}
