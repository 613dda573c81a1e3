//! Decides what a student's test earns for each faulty version of a class.
//!
//! A test *notices* a fault if its output changes and it takes a branch that it never takes on a
//! correct version. If only its output changes, it *reveals* the fault, which earns less.

use std::collections::BTreeSet;

use super::noise::Baseline;
use super::transcript::transcript;
use crate::program::ending::{UNCAUGHT, before_uncaught};
use crate::result::observation::{Ending, Observation};
use crate::result::{Credit, Evidence};
use crate::text::{clip, pattern, without_colour, without_identity_hashes};

/// The exit status with which one of our versions ends a test that would never stop calling it.
const STUCK: i32 = 97;
/// A test is stuck once it has made this many calls, plus [`PATIENCE_FACTOR`] times as many as on
/// a correct version.
const BASE_PATIENCE: u64 = 100_000;
const PATIENCE_FACTOR: u64 = 8;
/// How many characters of a line that reports an error are quoted.
const LONGEST_COMPLAINT: usize = 80;

/// One run of a student's test, with what Branches.java reported of it.
#[derive(Debug, Clone)]
pub struct TestRun {
    pub seen: Observation,
    /// The numbers of the branches that the test took.
    pub branches: BTreeSet<usize>,
    /// How many calls it made on our version of the class, rounded down to a power of two.
    calls: u64,
}

impl TestRun {
    /// Reads the records of a run, and takes the colours out of its output.
    pub fn read(mut seen: Observation) -> Self {
        let branches = seen.numbers_of("branch").collect();
        let calls = seen.numbers_of("calls").last().unwrap_or_default() as u64;
        seen.stderr = without_colour(&seen.stderr).into_owned();
        seen.stdout = without_colour(&seen.stdout).into_owned();
        Self {
            seen,
            branches,
            calls,
        }
    }

    /// How many calls show that the test is stuck, if this run was on a correct version.
    pub fn patience(&self) -> u64 {
        BASE_PATIENCE + PATIENCE_FACTOR * self.calls
    }

    /// Whether the test was stopped, got stuck or died of an exception.
    fn broke_off(&self) -> bool {
        let ended_itself = matches!(self.seen.ending, Ending::Exited(status) if status != STUCK);
        !ended_itself || self.seen.stderr.contains(UNCAUGHT)
    }

    /// How the test seems to report an error, if it does: by a line, or by its exit status.
    pub fn complaint(&self) -> Option<String> {
        let mut lines = self.seen.stdout.lines().chain(self.seen.stderr.lines());
        if let Some(line) = lines.find(|line| reports_an_error(line)) {
            let line = clip(&without_identity_hashes(line.trim()), LONGEST_COMPLAINT);
            return Some(format!("prints \"{line}\""));
        }
        match self.seen.ending {
            Ending::Exited(status @ 1..) if !self.broke_off() => {
                Some(format!("exits with status {status}"))
            }
            _ => None,
        }
    }
}

/// Whether `line` speaks of an error, other than in a heading or in a count of none.
fn reports_an_error(line: &str) -> bool {
    let alarm = pattern!(
        r"(?x) \b(ERROR|FAIL(ED|URE)?|AssertionError)\b
          | (?i: ^\W*(error|fail(ed|ure)?|incorrect|wrong|mismatch)\b
               | \b(failed|incorrect(ly)?|wrong)\W*$ )"
    );
    let calm = pattern!(
        r"(?ix) \b(0|no|zero)\ (\w+\ )?(error|fail) | (error|fail)\w*\W*(0|none)\b
          | \b(pass\w*|if|testing|as\ expected|\(expected\)|expected\ (error|fail\w*))\b
          | \b(error|failure)\ (handling|cases?|conditions?|checks?|tests?|messages?|count)\b"
    );
    alarm.is_match(line) && !calm.is_match(line)
}

/// How a student's test behaves on correct versions. Each run on a faulty one is compared with it.
pub struct CorrectRuns<'a> {
    first: &'a TestRun,
    baseline: Baseline<'a>,
    /// The branches that any of the runs took.
    branches: BTreeSet<usize>,
}

impl<'a> CorrectRuns<'a> {
    /// `runs` must not be empty. In a stack trace, only the frames of `test_class` count as output.
    pub fn of(runs: &'a [TestRun], test_class: Option<&'a str>) -> Self {
        let seen: Vec<&Observation> = runs.iter().map(|run| &run.seen).collect();
        Self {
            first: &runs[0],
            baseline: Baseline::learn(&seen, test_class),
            branches: runs.iter().flat_map(|run| &run.branches).copied().collect(),
        }
    }

    /// Whether `run` ends or prints otherwise than the correct runs do, apart from noise.
    pub fn differs(&self, run: &TestRun) -> bool {
        self.baseline.differs(&run.seen)
    }

    fn notices(&self, run: &TestRun) -> bool {
        self.differs(run) && !run.branches.is_subset(&self.branches)
    }

    /// The credit for each fault, given its runs. A fault earns the least that any of them does.
    pub fn credits(&self, faults: &[Vec<TestRun>]) -> Vec<Credit> {
        let passing_branches = self.passing_branches(faults);
        let mut credits = Vec::new();
        for runs in faults {
            let least = runs
                .iter()
                .map(|run| self.credit(run, &passing_branches))
                .min();
            credits.push(least.unwrap_or(Credit::Nothing));
        }
        credits
    }

    /// The branches that the test takes when one of its checks passes. They are known by being
    /// taken on a correct version, and not on a fault that the test notices.
    fn passing_branches(&self, faults: &[Vec<TestRun>]) -> BTreeSet<usize> {
        let mut branches = BTreeSet::new();
        for run in faults.iter().flatten() {
            if self.notices(run) && !run.seen.stopped() {
                branches.extend(self.first.branches.difference(&run.branches));
            }
        }
        branches
    }

    fn credit(&self, run: &TestRun, passing_branches: &BTreeSet<usize>) -> Credit {
        let before_the_end = before_uncaught(run.seen.clone());
        let prints_otherwise = self.baseline.first_changes(&before_the_end).any();
        if !self.differs(run) || (run.seen.timed_out() && !prints_otherwise) {
            return Credit::Nothing;
        }
        if self.notices(run) {
            return Credit::Full;
        }
        // An exception that ends a test on its way to a check fails that check as loudly as any.
        if run.broke_off() && !passing_branches.is_subset(&run.branches) {
            return Credit::Full;
        }
        if prints_otherwise || !run.broke_off() {
            return Credit::Revealed;
        }
        Credit::BareCrash
    }

    /// What a correct run and `faulty` print, each under its title, from just before they differ.
    pub fn transcripts(
        &self,
        correct_title: &str,
        faulty_title: &str,
        faulty: &TestRun,
    ) -> [Evidence; 2] {
        let changes = self.baseline.first_changes(&faulty.seen);
        [(correct_title, self.first), (faulty_title, faulty)].map(|(title, run)| Evidence::Text {
            title: title.to_owned(),
            text: transcript(&run.seen, changes, self.baseline.test_class),
        })
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::result::observation::{Limit, Record};

    const CRASH: &str = "Exception in thread \"main\" java.lang.NullPointerException\n";

    fn run(stdout: &str, branches: &[usize], stderr: &str) -> TestRun {
        let record = |branch: &usize| Record {
            fields: ["branch".to_owned(), branch.to_string()].into(),
        };
        TestRun::read(Observation {
            stderr: stderr.to_owned(),
            records: branches.iter().map(record).collect(),
            ..Observation::printed(stdout)
        })
    }

    fn credits(correct: TestRun, faulty: Vec<TestRun>) -> Vec<Credit> {
        let faults: Vec<Vec<TestRun>> = faulty.into_iter().map(|run| vec![run]).collect();
        CorrectRuns::of(&[correct], None).credits(&faults)
    }

    #[test]
    fn a_test_that_checks_nothing_earns_half_for_a_value_and_less_for_a_crash() {
        let mut slow = run("1\n", &[0], "");
        slow.seen.ending = Ending::Stopped(Limit::CpuTime(Duration::from_secs(3)));
        let faulty = vec![
            run("1\n3\n", &[0, 2], ""),
            run("1\n", &[0], CRASH),
            run("7\n", &[0], CRASH),
            run("1\n2\n", &[0, 2], ""),
            slow,
        ];
        use Credit::{BareCrash, Nothing, Revealed};
        assert_eq!(
            credits(run("1\n2\n", &[0, 2], ""), faulty),
            [Revealed, BareCrash, Revealed, Nothing, Nothing]
        );
    }

    #[test]
    fn a_new_branch_earns_in_full_if_it_says_anything_and_so_does_a_crash_before_a_check() {
        let faulty = vec![
            run("wrong\n", &[0, 3], ""),
            run("", &[0], CRASH),
            run("", &[0, 2], CRASH),
            run("", &[0, 3], ""),
        ];
        use Credit::{BareCrash, Full, Nothing};
        assert_eq!(
            credits(run("", &[0, 2], ""), faulty),
            [Full, Full, BareCrash, Nothing]
        );
    }

    #[test]
    fn a_complaint_is_told_from_a_heading_and_from_a_count_of_none() {
        let complains = |line: &str| run(line, &[], "").complaint().is_some();
        for line in ["ERROR: no exception", "size 0: FAILED", "Test 3 failed."] {
            assert!(complains(line), "{line}");
        }
        for line in [
            "0 tests FAILED",
            "Failed: 0",
            "Error handling",
            "Error thrown, as expected",
            "12 passed, 0 failed",
        ] {
            assert!(!complains(line), "{line}");
        }
    }

    #[test]
    fn a_transcript_starts_near_the_first_difference_and_has_stderr() {
        let passes = "ok\n".repeat(100);
        let correct = [run(&passes.repeat(2), &[], "")];
        let faulty = run(&format!("{passes}bad\n{passes}"), &[], "pop is wrong\n");
        let [_, Evidence::Text { text, .. }] =
            CorrectRuns::of(&correct, None).transcripts("", "", &faulty)
        else {
            panic!("a transcript is text");
        };
        assert!(text.starts_with("…\nok\nok\nok\nbad\n"), "{text}");
        assert!(text.ends_with("…\nOn stderr:\npop is wrong"), "{text}");
    }
}
