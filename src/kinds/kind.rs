//! All that the rest of the grader knows of a kind of check.

use std::any::Any;

use anyhow::Result;

use crate::course::Suite;
use crate::course::files::Files;
use crate::program::session::Session;
use crate::program::support::Support;
use crate::result::{CheckId, CheckResults, Symptom, Verdict};

pub trait Kind: Any + Send + Sync {
    fn checks(&self) -> Vec<CheckId>;

    /// Records a verdict on each of its checks, for the program that `session` runs.
    fn judge(&self, session: &mut Session<'_>, results: &mut CheckResults) -> Result<()>;

    /// Adds the Java that it needs.
    fn support(&self, _support: &mut Support) {}

    /// Its checks as quick runs, on which a changed copy of the program can be tried.
    fn trials(&self, _session: &mut Session<'_>) -> Result<Vec<Trial<'_>>> {
        Ok(Vec::new())
    }

    /// Its part of the course's folder, if it has one.
    fn material(&self) -> Option<&dyn Material> {
        None
    }
}

type TrialAttempt<'k> = Box<dyn Fn(&mut Session<'_>) -> Result<bool> + 'k>;

/// One quick run, which tells whether it passed.
pub struct Trial<'k> {
    pub check: CheckId,
    pub size: usize,
    pub run: TrialAttempt<'k>,
}

/// The instructor's side of a kind: its cases, and what is expected of them.
pub trait Material {
    /// The files that it reads, or that blessing would write.
    fn files(&self) -> Vec<String> {
        Vec::new()
    }

    /// The expected files that are missing or out of date.
    fn stale_files(&self, _suite: &Suite) -> Vec<String> {
        Vec::new()
    }

    /// What can be checked with no JDK.
    fn self_check(&self, _suite: &Suite) -> Vec<(CheckId, Verdict)> {
        Vec::new()
    }

    /// What each expected file should hold. `model` runs the course's own solution, if it has one.
    fn bless(&self, _suite: &Suite, _model: Option<&mut Session<'_>>) -> Result<Vec<Blessed>> {
        Ok(Vec::new())
    }

    /// The files that students may have, and the checks that those leave out.
    fn for_students(&self, _suite: &Suite) -> Result<(Files, Vec<CheckId>)> {
        Ok(Default::default())
    }
}

/// An expected file, and what it should hold.
pub struct Blessed {
    pub check: CheckId,
    pub file: String,
    pub text: String,
}

/// The verdict on an expected file that is not there.
pub fn unblessed(suite: &Suite, file: &str) -> Verdict {
    let message = format!(
        "{} is missing; --bless writes it",
        suite.path(file).display()
    );
    Verdict::fail(Symptom::WRONG_TEXT, message)
}
