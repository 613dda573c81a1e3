//! The quick runs on which repair tries its edits. They are all that it knows of the checks.

use anyhow::Result;

use super::scorecard::Scorecard;
use crate::program::session::Session;
use crate::result::CheckId;
use crate::sandbox::request::Variant;

/// How near one run comes to passing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nearness {
    /// The program crashes, or does not end.
    Broken,
    /// The program ends, with a wrong answer.
    Wrong,
    /// Part of its answer is right.
    Partial,
    /// Its answer would do, but for a detail of what was asked.
    Close,
    Right,
}

impl Nearness {
    /// How many levels this is below [`Self::Right`].
    pub(super) fn shortfall(self) -> usize {
        Self::Right as usize - self as usize
    }
}

type TrialRun<'k> = Box<dyn Fn(&mut Session<'_>, &Variant) -> Result<Nearness> + 'k>;

/// One quick run.
pub struct Trial<'k> {
    /// The check that the trial stands for. A trial with none is held out of the search, and then
    /// shows whether an edit is right, or only fits the other trials.
    pub check: Option<CheckId>,
    /// About how much work it is. Smaller trials are tried first.
    pub size: usize,
    /// Whether the program is known to end on it, though `size` may be far too low. If an unedited
    /// copy does not end, the trial only needs more steps than a copy is given.
    pub is_known_to_end: bool,
    /// Runs the trial on the given variant of the program.
    pub run: TrialRun<'k>,
}

impl Trial<'_> {
    pub(super) fn is_held_out(&self) -> bool {
        self.check.is_none()
    }

    pub(super) fn is_of_any(&self, checks: &[CheckId]) -> bool {
        self.check.as_ref().is_some_and(|own| checks.contains(own))
    }
}

/// The checks of an assignment, as far as repair needs them.
pub trait Checks {
    /// The trials of each kind of check that has one of the `failed` checks, for the program of `session`.
    fn trials(&self, session: &mut Session<'_>, failed: &[&CheckId]) -> Result<Vec<Trial<'_>>>;

    /// Judges a repaired copy in full, as the original was judged.
    fn judge(&self, copy: &mut Session<'_>) -> Result<Scorecard>;
}
