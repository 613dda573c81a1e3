//! Builds a repair one edit at a time, within a budget of runs.

use anyhow::Result;
use itertools::Itertools;

use super::bugs::Repair;
use super::candidates::Candidate;
use super::scorecard::{Failure, Scorecard};
use super::search::{EditSearch, Found};
use super::trial::{Checks, Trial};
use crate::intake::project::Source;
use crate::program::session::Session;
use crate::result::{CheckId, Group};

const MOST_EDITS: usize = 3;
/// The runs for all the edits of one repair. Each edit may use half of those that are left.
const RUNS: usize = 5000;
/// If fewer than one trial in this many needs explaining, a repair could move few points, so it
/// gets only [`FEW_RUNS`].
const FEW_FAILURES: usize = 10;
const FEW_RUNS: usize = 1200;
/// Once this many edits have been judged in full, a failure in that judging ends the repair.
const MOST_FINALISTS: usize = 3;
/// A program larger than this is not repaired.
const MOST_SOURCE_BYTES: usize = 100_000;

/// What a repair must achieve.
#[derive(Clone, Copy)]
pub struct Goal<'g> {
    /// How the program does before any edit. Every check that passes must still pass.
    pub before: &'g Scorecard,
    /// Picks the failures that the repair is to remove.
    pub is_symptom: &'g dyn Fn(&Failure) -> bool,
    /// Picks the named mistakes that only an edited copy makes. Edits that leave one are no repair.
    pub is_invented: &'g dyn Fn(&Failure) -> bool,
}

impl Goal<'_> {
    /// The failures in `scorecard` that have yet to be removed.
    fn left_in<'f>(&self, scorecard: &'f Scorecard) -> Vec<&'f Failure> {
        let failures = scorecard.failures.iter();
        failures
            .filter(|failure| (self.is_symptom)(failure) || (self.is_invented)(failure))
            .collect()
    }

    /// The checks that those failures are on.
    fn failed_checks<'f>(&self, scorecard: &'f Scorecard) -> Vec<&'f CheckId> {
        let left = self.left_in(scorecard).into_iter();
        left.flat_map(|failure| &failure.checks).unique().collect()
    }

    /// Whether edits that fall short of the goal, and do as `after`, are still a repair: they invent
    /// nothing, and explain half of the checks, or all but JUnit's, which have their own prices.
    fn is_partly_met(&self, after: &Scorecard) -> bool {
        let [before, left] = [self.before, after].map(|scorecard| self.failed_checks(scorecard));
        let only_junit = |checks: &[&CheckId]| checks.iter().all(|id| id.group == Group::JUNIT);
        !after.failures.iter().any(self.is_invented)
            && (2 * left.len() <= before.len() || (only_junit(&left) && !only_junit(&before)))
    }
}

/// How the search for a repair ended.
#[derive(Default)]
pub struct Outcome {
    /// The best repair that was found.
    pub repair: Option<Repair>,
    /// Whether that achieves the whole goal.
    pub is_complete: bool,
}

/// Searches for a few edits to `sources` that achieve `goal`.
pub fn repair(
    session: &mut Session<'_>,
    checks: &dyn Checks,
    sources: &[Source],
    goal: Goal<'_>,
) -> Result<Outcome> {
    let trials = relevant_trials(session, checks, sources, goal)?;
    if trials.iter().all(Trial::is_held_out) {
        return Ok(Outcome::default());
    }
    let rounds = Rounds {
        trials: &trials,
        goal,
        judge: FullJudge {
            checks,
            before: goal.before,
            finalists: 0,
        },
        runs_left: run_budget(&trials, goal),
    };
    let unedited = Repair {
        sources: sources.to_vec(),
        places: Vec::new(),
        scorecard: goal.before.clone(),
    };
    rounds.run(session, unedited)
}

/// The trials to search with. There are none if no repair should be tried.
fn relevant_trials<'k>(
    session: &mut Session<'_>,
    checks: &'k dyn Checks,
    sources: &[Source],
    goal: Goal<'_>,
) -> Result<Vec<Trial<'k>>> {
    let size: usize = sources.iter().map(|source| source.text.len()).sum();
    if size > MOST_SOURCE_BYTES || goal.left_in(goal.before).is_empty() {
        return Ok(Vec::new());
    }
    session.begin_group();
    // An edit may also break a kind that has nothing to explain. The full judging catches that.
    checks.trials(session, &goal.failed_checks(goal.before))
}

/// How many runs the whole repair may make.
fn run_budget(trials: &[Trial<'_>], goal: Goal<'_>) -> usize {
    let failed = goal.failed_checks(goal.before);
    let checks = trials.iter().filter_map(|trial| trial.check.as_ref());
    let failures = checks.filter(|check| failed.contains(check)).count();
    if FEW_FAILURES * failures < trials.len() {
        FEW_RUNS
    } else {
        RUNS
    }
}

/// The state that one repair carries from each edit to the next.
struct Rounds<'r> {
    trials: &'r [Trial<'r>],
    goal: Goal<'r>,
    judge: FullJudge<'r>,
    runs_left: usize,
}

impl Rounds<'_> {
    /// Adds edits to `repair` until it achieves the goal, or no further edit helps.
    fn run(mut self, session: &mut Session<'_>, mut repair: Repair) -> Result<Outcome> {
        let mut outcome = Outcome::default();
        let mut fewest_left = usize::MAX;
        while repair.places.len() < MOST_EDITS && fewest_left > 0 {
            let Some(longer) = self.add_edit(session, &repair)? else {
                break;
            };
            repair = longer;
            let left = self.goal.failed_checks(&repair.scorecard).len();
            // An edit that explains little more is likelier to fit the checks than to be a bug.
            if left <= fewest_left / 2 && self.goal.is_partly_met(&repair.scorecard) {
                fewest_left = left;
                outcome.repair = Some(repair.clone());
            }
        }
        outcome.is_complete = fewest_left == 0;
        Ok(outcome)
    }

    /// Returns `repair` with the best further edit, if one helps and breaks nothing.
    fn add_edit(&mut self, session: &mut Session<'_>, repair: &Repair) -> Result<Option<Repair>> {
        let symptoms = self.goal.left_in(&repair.scorecard);
        let targets = symptoms
            .iter()
            .flat_map(|failure| failure.checks.clone())
            .collect_vec();
        let crashes = symptoms
            .iter()
            .filter_map(|failure| failure.place.clone())
            .collect_vec();
        let mut sources = repair.sources.clone();
        sources.retain(|source| session.program().build().has_source(&source.path));

        let share = self.runs_left / 2;
        let mut search = EditSearch::new(session, &sources, share);
        search.measure_baseline(self.trials, &targets)?;

        let mut longer = None;
        let found = search.best(&crashes, &mut |session, candidate| {
            longer = self.judge.extend(session, repair, &sources, candidate)?;
            Ok(longer.is_some() || self.judge.is_spent())
        })?;
        self.runs_left = share + search.runs_left();
        match found {
            Found::Accepted => Ok(longer),
            Found::Partial(candidate) => self.judge.extend(session, repair, &sources, &candidate),
            Found::Nothing => Ok(None),
        }
    }
}

/// Judges the edits that do well on the trials with every check, which is slow.
struct FullJudge<'j> {
    checks: &'j dyn Checks,
    before: &'j Scorecard,
    /// How many edits have been judged so far.
    finalists: usize,
}

impl FullJudge<'_> {
    /// Returns `repair` with `candidate` too, if that compiles and fails no check that passed.
    fn extend(
        &mut self,
        session: &mut Session<'_>,
        repair: &Repair,
        sources: &[Source],
        candidate: &Candidate,
    ) -> Result<Option<Repair>> {
        let source = &sources[candidate.source];
        let longer = repair.with_fix(session, source, &candidate.fix, self.checks)?;
        // A switched copy compiles some fixes that javac refuses by themselves, at little cost.
        if longer.is_some() {
            self.finalists += 1;
        }
        Ok(longer.filter(|longer| longer.scorecard.is_no_worse_than(self.before)))
    }

    fn is_spent(&self) -> bool {
        self.finalists >= MOST_FINALISTS
    }
}
