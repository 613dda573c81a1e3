//! The `mazes` group: runs a candidate on the cases, and turns its failures into findings.

use std::cell::RefCell;
use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;

use super::comparing::judge::{MAX_SMALL_CELLS, MazeJudge, Run};
use super::diagnosing::diagnosis::{Account, Diagnosis};
use super::diagnosing::{diagnosis, smallest};
use super::findings::FIXED_SIZE;
use crate::course::{Case, Suite, embedded_mazes};
use crate::program::candidate::Candidate;
use crate::program::session::LimitTier;
use crate::result::check_results::CheckResults;
use crate::result::ending::abnormal_exit;
use crate::result::observation::{Ending, Limit, Observation};
use crate::result::{Cause, Evidence, Finding, Group, ReviewId, Verdict};

/// How many findings get a smallest maze.
const SHRUNK_FINDINGS: usize = 3;

/// Runs `candidate` on every case, and records the verdicts and the findings.
pub fn check(
    suite: &Suite,
    candidate: &mut dyn Candidate,
    results: &mut CheckResults<'_>,
) -> Result<()> {
    if suite.assignment.opaque {
        return crate::kinds::cases::check(suite, candidate, results);
    }
    MazeRun::of(suite, candidate)?.record(candidate, results)
}

/// What one candidate did on every case of a suite.
pub struct MazeRun<'s> {
    pub suite: &'s Suite,
    judge: MazeJudge<'s>,
    pub runs: Vec<Run<'s>>,
}

impl<'s> MazeRun<'s> {
    pub fn of(suite: &'s Suite, candidate: &mut dyn Candidate) -> Result<Self> {
        let mut this = Self {
            suite,
            judge: learn(suite, candidate)?,
            runs: Vec::new(),
        };
        let large_case = suite.large_case.as_ref().filter(|_| candidate.is_java());
        let cases: Vec<&Case> = suite.cases.iter().chain(large_case).collect();
        // The hidden cases go last, since a visible run after one needs a new JVM. Large ones wait
        // for the small, which show whether a program is slow or endless.
        let mut runs = BTreeMap::new();
        for (place, case) in cases
            .iter()
            .enumerate()
            .sorted_by_key(|(_, case)| (this.hides(case), case.maze.cells() > MAX_SMALL_CELLS))
        {
            runs.insert(place, this.run(case, candidate)?);
        }
        this.runs.extend(runs.into_values());
        Ok(this)
    }

    fn hides(&self, case: &Case) -> bool {
        self.suite.rubric.hides(&case.id())
    }

    pub fn verdicts(&self) -> impl Iterator<Item = &Verdict> {
        self.runs.iter().map(|run| &run.verdict)
    }

    fn run<'c>(&self, case: &'c Case, candidate: &mut dyn Candidate) -> Result<Run<'c>> {
        let mut tier = LimitTier::Light;
        if case.maze.cells() > MAX_SMALL_CELLS {
            tier = LimitTier::Large(3 * case.expected.as_deref().unwrap_or_default().len());
        }
        let file = self.suite.assignment.maze_file(&case.maze, &case.name);
        let passed = RefCell::new(None);
        candidate.set_hidden(self.hides(case));
        let seen = candidate.solve(&file, case.agenda, tier, &|seen| {
            let run = Some(self.judge.judge(case, seen)).filter(|run| run.verdict.passed());
            passed.replace(run);
            passed.borrow().is_some()
        })?;
        let mut run = passed
            .take()
            .unwrap_or_else(|| self.judge.judge(case, &seen));
        let full_time = self.suite.rubric.limits.of_a_case().cpu;
        if matches!(seen.ending, Ending::Stopped(Limit::CpuTime(time)) if time < full_time) {
            run.verdict.message += " (the limit is shortened after earlier timeouts)";
        }
        Ok(run)
    }

    /// Runs it on one more maze, which only refines an explanation.
    pub fn explore<'c>(&self, case: &'c Case, candidate: &mut dyn Candidate) -> Result<Run<'c>> {
        let file = self.suite.assignment.maze_file(&case.maze, &case.name);
        candidate.set_hidden(self.hides(case));
        let seen = candidate.solve(&file, case.agenda, LimitTier::Exploring, &|_| true)?;
        Ok(self.judge.judge(case, &seen))
    }

    /// The shipped mazes that are not among the cases. They are not graded, but with them a mistake
    /// has the same name, and so the same price, whichever cases a course uses.
    pub fn witnesses(&self) -> Vec<Case> {
        let assignment = &self.suite.assignment;
        let mut witnesses = Vec::new();
        for maze in embedded_mazes(assignment) {
            let is_a_case = self.suite.cases.iter().any(|case| case.maze == maze);
            if !is_a_case && maze.cells() <= MAX_SMALL_CELLS {
                let modes = assignment.modes().iter();
                witnesses.extend(modes.map(|&agenda| Case::made_up(assignment, "", &maze, agenda)));
            }
        }
        witnesses
    }

    fn diagnose(&self, candidate: &mut dyn Candidate) -> Result<Diagnosis<'s>> {
        let witnesses = self.witnesses();
        let mut runs: Vec<Run<'_>> = Vec::new();
        for witness in &witnesses {
            if runs.iter().filter(|run| run.stopped).count() <= smallest::LIMIT_BUDGET {
                runs.push(self.explore(witness, candidate)?);
            }
        }
        let all: Vec<&Run<'_>> = self.runs.iter().chain(&runs).collect();
        Ok(Diagnosis::of(&self.suite.assignment, &all))
    }

    /// Records every verdict, and a finding for each cause of failure.
    pub fn record(
        mut self,
        candidate: &mut dyn Candidate,
        results: &mut CheckResults<'_>,
    ) -> Result<()> {
        if let Some([path, no_path]) = self.judge.unfamiliar_words() {
            results.notes.push(format!("the verdict is in unfamiliar wording: took \"{path}\" to mean a path, and \"{no_path}\" to mean none"));
            results.verdict_words = Some([path.clone(), no_path.clone()]);
        }
        if let Some((reason, output)) = &self.judge.unreadable
            && !self.verdicts().any(Verdict::passed)
        {
            let message = format!(
                "{reason}. Run it on a few cases with each agenda, and compare its paths with the expected ones"
            );
            let review = Verdict::review(ReviewId::OutputNotRead, message).showing(output.clone());
            results.fill(Group::MAZES, &review);
            return Ok(());
        }
        let needs_a_person =
            |run: &mut Run<'_>| matches!(run.verdict.cause, Some(Cause::Review(_)));
        for run in self.runs.extract_if(.., needs_a_person) {
            results.record(run.case.id(), run.verdict);
        }
        if !self.verdicts().all(Verdict::passed) {
            for finding in self.findings(candidate)? {
                results.add_finding(finding);
            }
        }
        for run in self.runs {
            results.record(run.case.id(), run.verdict);
        }
        Ok(())
    }

    fn findings(&mut self, candidate: &mut dyn Candidate) -> Result<Vec<Finding>> {
        let diagnosis = self.diagnose(candidate)?;
        let accounts: Vec<Account> = self.runs.iter().map(|run| diagnosis.account(run)).collect();
        let at_least = diagnosis::outdone(&self.suite.assignment, &self.runs, &accounts);

        let mut findings = Vec::new();
        let mut shrunk = 0;
        for cause in diagnosis::causes(&accounts) {
            let mut failed: Vec<usize> = (0..accounts.len())
                .filter(|&it| accounts[it].shows(&cause))
                .collect();
            let checks = failed.iter().map(|&it| self.runs[it].case.id()).collect();
            failed.sort_by_cached_key(|&it| self.rank_as_example(&self.runs[it], &accounts[it]));
            let (run, account) = (&self.runs[failed[0]], &accounts[failed[0]]);
            let mut finding = Finding {
                id: cause.finding(),
                message: account.message(&cause).to_owned(),
                checks,
                ..Finding::of(&run.case.id(), &run.verdict)
            };
            if !matches!(cause, Cause::Named(_)) {
                finding.at_least.clone_from(&at_least);
            }
            // A flaw in how the answer is shown is plain on any maze.
            if !finding.id.is_cosmetic() && finding.id != FIXED_SIZE && shrunk < SHRUNK_FINDINGS {
                shrunk += 1;
                if let Some(small) = smallest::find(self, &diagnosis, run, &cause, candidate)? {
                    finding.evidence = vec![small.clone()];
                    self.runs[failed[0]].verdict.evidence.push(small);
                }
            }
            findings.push(finding);
        }
        for (run, account) in self.runs.iter_mut().zip(accounts) {
            account.annotate(&mut run.verdict);
        }
        Ok(findings)
    }

    /// Evidence is of the check that it came from, so a visible check is the best example. Then
    /// comes one that shows a single mistake, as two paths that part, on a small maze.
    fn rank_as_example(&self, run: &Run<'_>, account: &Account) -> (bool, usize, bool, usize) {
        (
            self.hides(run.case),
            account.named.len() + usize::from(account.unexplained.is_some()),
            !draws_paths(&run.verdict),
            run.case.maze.cells(),
        )
    }
}

pub fn draws_paths(verdict: &Verdict) -> bool {
    verdict
        .evidence
        .iter()
        .any(|it| matches!(it, Evidence::Paths { .. }))
}

/// A judge that knows the candidate's own words, from a maze with a path and one without.
pub fn learn<'s>(suite: &'s Suite, candidate: &mut dyn Candidate) -> Result<MazeJudge<'s>> {
    let assignment = &suite.assignment;
    let mut judge = MazeJudge::new(assignment, suite.rubric.exact);
    let [solvable, unsolvable] = assignment
        .probes()
        .map(|maze| assignment.maze_file(&maze, ""));
    for &agenda in assignment.modes() {
        let mut run = |maze: &str| -> Result<Observation> {
            candidate.solve(maze, agenda, LimitTier::Light, &|seen| {
                abnormal_exit(seen).is_none()
            })
        };
        judge.learn(agenda, &[run(&solvable)?, run(&unsolvable)?]);
    }
    Ok(judge)
}
