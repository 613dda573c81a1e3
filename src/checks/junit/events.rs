//! Asks a driver to run a class of JUnit tests, and reads what Outcome.java reports of each test.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::framework::Framework;
use crate::result::observation::Observation;
use crate::sandbox::class_folder::ClassFolder;
use crate::sandbox::request::Request;
use crate::text::{clip, without_identity_hashes};

const LONGEST_MESSAGE: usize = 400;

/// What became of a test that JUnit ran to its end.
#[derive(Clone, PartialEq)]
pub enum TestOutcome {
    Passed {
        /// A stand-in that the test called directly, in place of the student's class.
        stand_in: Option<String>,
    },
    Failed(TestFailure),
}

/// What a failed test threw.
#[derive(Clone, PartialEq)]
pub struct TestFailure {
    /// The test's display name or its parameter. It is empty for a plain test.
    pub label: String,
    pub message: String,
    /// The top of the stack trace, a frame to a line, without the frames of libraries.
    pub frames: String,
}

/// How a test spent the time that its own timeout allows.
#[derive(Clone, Copy, PartialEq)]
pub enum TimedOut {
    /// It had a core for nearly all of it.
    AtWork,
    /// It was asleep, or the machine was busy.
    Waiting,
}

/// One run of a class of tests.
#[derive(Default)]
pub struct ClassRun {
    /// The outcome of each test or class, by the key that Outcome.java gives it. A test that JUnit skipped or aborted has none.
    outcomes: BTreeMap<String, TestOutcome>,
    /// The methods, in the order in which they began.
    pub begun: Vec<String>,
    /// Whether JUnit got to the end of the class.
    pub has_ended: bool,
    /// How a test spent its time, if the run broke off at a timeout of JUnit's.
    pub timed_out: Option<TimedOut>,
}

/// The request that runs `methods` of `class`, or all its tests if `methods` is empty. The driver
/// reports any call that one of the `watched` classes makes to a stand-in.
pub fn request(
    framework: Framework,
    class: &str,
    methods: &[String],
    watched: &[&str],
    classpath: Vec<ClassFolder>,
) -> Request {
    let mut arguments = vec![class.to_owned(), watched.join(",")];
    arguments.extend_from_slice(methods);
    Request {
        main: format!("mazegrade.{framework:?}Driver"),
        arguments,
        classpath,
        ..Request::default()
    }
}

impl ClassRun {
    /// Reads the records that the driver sent.
    pub fn read(seen: &Observation) -> Self {
        let mut run = Self::default();
        for record in &seen.records {
            let fields = record.fields.iter().map(String::as_str).collect_vec();
            match fields[..] {
                ["begin", method] => run.begun.push(method.to_owned()),
                ["pass", method, stand_ins] => {
                    let stand_in = stand_ins.split_whitespace().next().map(str::to_owned);
                    run.record(method, TestOutcome::Passed { stand_in });
                }
                ["fail", method, label, message, frames] => {
                    let failure = TestFailure {
                        label: tidy(label),
                        message: tidy(message),
                        frames: frames.to_owned(),
                    };
                    run.record(method, TestOutcome::Failed(failure));
                }
                ["end"] => run.has_ended = true,
                ["timed-out", "at-work"] => run.timed_out = Some(TimedOut::AtWork),
                ["timed-out", _] => run.timed_out = Some(TimedOut::Waiting),
                _ => {}
            }
        }
        run
    }

    /// A test that is run on many parameters keeps its first failure.
    fn record(&mut self, method: &str, outcome: TestOutcome) {
        if !matches!(self.outcomes.get(method), Some(TestOutcome::Failed(_))) {
            self.outcomes.insert(method.to_owned(), outcome);
        }
    }

    /// The outcome of `method`: its own failure, or else that of a class around it, or else its pass.
    pub fn outcome(&self, method: &str) -> Option<&TestOutcome> {
        let own = self.outcomes.get(method);
        if matches!(own, Some(TestOutcome::Failed(_))) {
            return own;
        }
        let mut classes = self
            .outcomes
            .iter()
            .filter(|(key, _)| key.is_empty() || key.ends_with('.'));
        let around = classes.find(|(key, _)| method.starts_with(*key));
        around.map(|(_, failure)| failure).or(own)
    }

    /// Whether `method` passed, and its class did not fail as a whole.
    pub fn passed(&self, method: &str) -> bool {
        matches!(self.outcome(method), Some(TestOutcome::Passed { .. }))
    }

    /// Whether the run broke off, and `method` was the last test to begin.
    pub fn ended_during(&self, method: &str) -> bool {
        !self.has_ended && self.begun.last().is_some_and(|last| last == method)
    }
}

/// `text` at a length that fits a report, without what changes from run to run.
fn tidy(text: &str) -> String {
    clip(&without_identity_hashes(text.trim()), LONGEST_MESSAGE)
}
