//! Runs the course's tests on one submission, class by class, and gathers the tests that fail for
//! the same reason into one finding.

use anyhow::Result;

use super::batch::Batch;
use super::events::{ClassRun, TimedOut};
use super::hiding::Hiding;
use super::listing::Test;
use super::trials::EndedTests;
use super::verdicts::{self, Judged, TEST_FAILED};
use crate::checks::results::CheckResults;
use crate::program::session::Session;
use crate::program::session::limits::LimitTier;
use crate::result::Finding;
use crate::result::observation::{Ending, Limit, Observation};

/// Once this many tests have hung, no more are run. That bounds what one submission costs.
const MOST_HANGS: usize = 5;
/// A test has had its whole time if those before it took less than the limit divided by this.
/// Starting a JVM for it alone would take about as much.
const NEGLIGIBLE_SHARE: u32 = 10;

/// Records a verdict on every test, and a finding for each cause of failure.
pub fn judge(
    hiding: &Hiding<'_>,
    session: &mut Session<'_>,
    results: &mut CheckResults,
) -> Result<()> {
    let tests = hiding.listing.tests.iter();
    let (hidden, visible): (Vec<&Test>, Vec<&Test>) =
        tests.partition(|test| results.hides(&test.id()));
    let mut failures = Failures::default();
    if !visible.is_empty() {
        let batch = Batch::compile_visible(hiding, session.program())?;
        for class in &batch.built.clashes {
            results.note(format!(
                "the course's tests have a {class} too, so yours went by another name while \
                 they ran"
            ));
        }
        judge_batch(&batch, &visible, session, results, &mut failures)?;
    }
    if !hidden.is_empty() {
        let batch = Batch::compile_all(hiding, session.program())?;
        judge_batch(&batch, &hidden, session, results, &mut failures)?;
    }
    for finding in failures.findings {
        results.add_finding(finding);
    }
    Ok(())
}

/// The failed tests so far, with one finding for each cause.
#[derive(Default)]
struct Failures {
    findings: Vec<Finding>,
    /// The cause of each of `findings`.
    causes: Vec<String>,
    /// How many tests have been stopped at a limit.
    hangs: usize,
}

impl Failures {
    fn add(&mut self, test: &Test, judged: &Judged) {
        if let Some(index) = self.causes.iter().position(|cause| *cause == judged.cause) {
            self.findings[index].checks.push(test.id());
            self.findings[index].is_of_a_stub &= judged.lacks_a_member;
            return;
        }
        self.causes.push(judged.cause.clone());
        self.findings.push(Finding {
            is_of_a_stub: judged.lacks_a_member,
            ..Finding::of(&test.id(), &judged.verdict)
        });
    }
}

fn judge_batch(
    batch: &Batch<'_>,
    tests: &[&Test],
    session: &mut Session<'_>,
    results: &mut CheckResults,
    failures: &mut Failures,
) -> Result<()> {
    for class in tests.chunk_by(|test, next| test.runs_with(next)) {
        let (all_judged, activity) = session
            .activity_of(|session| judge_class(batch, class, session, &mut failures.hangs))?;
        for (test, mut judged) in all_judged {
            activity.exposure.mark(&mut judged.verdict);
            if judged.verdict.finding() == Some(TEST_FAILED) {
                failures.add(test, &judged);
            }
            results.record(test.id(), judged.verdict);
        }
    }
    Ok(())
}

/// Some tests of one class, which are yet to be run together.
struct Pending<'t> {
    group: Vec<&'t Test>,
    /// Whether it is one test that has ended a run before. It then gets a JVM of its own at once.
    is_retry: bool,
}

impl<'t> Pending<'t> {
    fn first_try(group: Vec<&'t Test>) -> Self {
        Self {
            group,
            is_retry: false,
        }
    }
}

/// Whether a run broke off in one test of `group`, and that test might do better in a new run by
/// itself. `may_keep_state` tells if an earlier test could have left anything in its way.
fn needs_retry(seen: &Observation, group: &[&Test], may_keep_state: bool) -> bool {
    let run = ClassRun::read(seen);
    let culprits = group.iter().filter(|test| run.ended_during(&test.key()));
    let has_had_its_time = match seen.ending {
        Ending::Stopped(Limit::CpuTime(limit)) => {
            seen.busy_before_last_record < limit / NEGLIGIBLE_SHARE
        }
        _ => run.timed_out == Some(TimedOut::AtWork),
    };
    let follows_others = group.len() > 1 && run.begun.len() > 1;
    let may_be_hindered = follows_others && (may_keep_state || !has_had_its_time);
    culprits.count() == 1 && (may_be_hindered || run.timed_out == Some(TimedOut::Waiting))
}

/// Runs the `tests` of one class together, as JUnit would. If one of them ends the run, the others
/// are run again without it, so that it costs only itself.
fn judge_class<'t>(
    batch: &Batch<'_>,
    tests: &[&'t Test],
    session: &mut Session<'_>,
    hangs: &mut usize,
) -> Result<Vec<(&'t Test, Judged)>> {
    let program = session.program();
    let file = &tests[0].file;
    let mut judged = Vec::new();
    if !batch.built.has_compiled(file) {
        let errors = batch.built.errors_in(file);
        for &test in tests {
            judged.push((
                test,
                verdicts::does_not_compile(batch, program, file, &errors),
            ));
        }
        return Ok(judged);
    }
    let may_keep_state = batch.built.may_keep_state(program);
    let mut pending = vec![Pending::first_try(tests.to_vec())];
    while let Some(Pending {
        mut group,
        is_retry,
    }) = pending.pop()
    {
        if *hangs >= MOST_HANGS {
            judged.extend(
                group
                    .into_iter()
                    .map(|test| (test, verdicts::not_run(*hangs))),
            );
            continue;
        }
        let request = batch.request(program, &group);
        // One test's timeout must not shorten the time of the next.
        let seen = if is_retry {
            session.observe_afresh(&request, LimitTier::Heavy)?
        } else {
            session.confirm(&request, LimitTier::Heavy, &|seen| {
                let run = ClassRun::read(seen);
                let has_passed = run.has_ended && group.iter().all(|test| run.passed(&test.key()));
                has_passed || needs_retry(seen, &group, may_keep_state)
            })?
        };
        let run = ClassRun::read(&seen);
        let (culprit, others): (Vec<&Test>, Vec<&Test>) =
            group.iter().partition(|test| run.ended_during(&test.key()));
        let is_retried = !is_retry && needs_retry(&seen, &group, may_keep_state);
        if culprit.len() == 1 && !others.is_empty() {
            pending.push(Pending::first_try(others));
            group = culprit;
        }
        if is_retried {
            pending.push(Pending {
                group,
                is_retry: true,
            });
            continue;
        }
        if seen.stopped() {
            *hangs += 1;
        }
        for test in group {
            if run.has_ended {
                EndedTests::of(program)?.add(test.id());
            }
            judged.push((test, verdicts::of_test(batch, program, test, &run, &seen)));
        }
    }
    judged.sort_by_key(|(test, _)| tests.iter().position(|listed| listed == test));
    Ok(judged)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::checks::junit::framework::Framework;
    use crate::result::observation::Record;

    /// Whether the second of two tests is retried, after a run that broke off in it.
    fn is_retried(ending: Ending, millis_before: u64, last_record: &str, has_state: bool) -> bool {
        let tests = ["first", "second"].map(|method| Test {
            file: String::new(),
            class: String::new(),
            nested: String::new(),
            method: method.to_owned(),
            declaring_file: String::new(),
            declaring_class: String::new(),
            framework: Framework::Junit4,
        });
        let records = ["begin first", "begin second", last_record].map(|text| Record {
            fields: text.split(' ').map(str::to_owned).collect(),
        });
        let seen = Observation {
            records: records.to_vec(),
            ending,
            busy_before_last_record: Duration::from_millis(millis_before),
            ..Observation::printed("")
        };
        needs_retry(&seen, &[&tests[0], &tests[1]], has_state)
    }

    #[test]
    fn a_test_is_retried_unless_it_has_had_its_time_and_a_clean_start() {
        let stopped = || Ending::Stopped(Limit::CpuTime(Duration::from_secs(3)));
        assert!(is_retried(stopped(), 2000, "", false));
        assert!(is_retried(stopped(), 200, "", true));
        assert!(!is_retried(stopped(), 200, "", false));
        assert!(is_retried(Ending::Exited(0), 0, "timed-out waiting", false));
        assert!(is_retried(Ending::Exited(0), 0, "timed-out at-work", true));
        assert!(!is_retried(
            Ending::Exited(0),
            0,
            "timed-out at-work",
            false
        ));
    }
}
