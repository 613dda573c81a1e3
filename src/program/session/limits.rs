//! Decides how much time each run is allowed, so that a program that hangs is still graded quickly.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;

use super::sleeping::Sleeping;
use crate::course::rubric::LimitSettings;
use crate::result::observation::{Limits, Observation};

/// After this many timeouts in a group, what remains of it runs under the short limit.
const TIMEOUTS: usize = 3;

/// A large input gets this many times the full time. No handout asks for a fast solver, and one
/// that builds a long path's text by concatenation needs that much.
const LARGE_TIMES: u32 = 5;

/// A [`LimitTier::Doubted`] run gets the full time divided by this.
const DOUBTED_SHARE: u32 = 3;

/// Added to the short limit of a run that has to start its own process.
const START_UP: Duration = Duration::from_millis(500);

/// How much a run is allowed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LimitTier {
    /// The full limits, until the group has had its timeouts.
    Light,
    /// The full limits always.
    Heavy,
    /// For a large input: more time, until the group has had its timeouts, and room for this many
    /// bytes of output.
    Large(usize),
    /// Less time than in full, since the program has run out of it before and should need little.
    Doubted,
    /// The short limit always: the run only refines an explanation.
    Exploring,
}

/// Chooses each run's limits.
pub struct LimitPolicy {
    settings: LimitSettings,
    /// How many runs of the current group have timed out.
    timeouts: usize,
    sleeping: Sleeping,
    /// For each program, the least CPU time in which a run has ended. A limit that is cut short
    /// still allows for that, since the program may take so long to start.
    quickest: BTreeMap<String, Duration>,
}

impl LimitPolicy {
    pub fn new(settings: LimitSettings) -> Self {
        Self {
            settings,
            timeouts: 0,
            sleeping: Sleeping::default(),
            quickest: BTreeMap::new(),
        }
    }

    /// Forgets the timeouts of the group of checks before.
    pub fn begin_group(&mut self) {
        self.timeouts = 0;
    }

    /// Whether so few of the group's runs have timed out that the next still gets the full time.
    pub fn is_patient(&self) -> bool {
        self.timeouts < TIMEOUTS
    }

    /// Calls `run` with the limits for `tier`, and counts a timeout. `program` identifies what
    /// is run.
    pub fn run(
        &mut self,
        program: &str,
        tier: LimitTier,
        own_process: bool,
        run: impl FnOnce(&Limits) -> Result<Observation>,
    ) -> Result<Observation> {
        let mut start = self.quickest.get(program).copied().unwrap_or_default();
        if own_process {
            start += START_UP;
        }
        let mut limits = self.limits(tier, start);
        limits.wall = self
            .sleeping
            .limit(limits.wall, tier == LimitTier::Exploring);
        let mut seen = run(&limits)?;
        self.sleeping.learn(&mut seen);
        if tier != LimitTier::Exploring && seen.timed_out() {
            self.timeouts += 1;
        }
        if !seen.stopped() {
            let quickest = self.quickest.entry(program.to_owned()).or_insert(seen.busy);
            *quickest = seen.busy.min(*quickest);
        }
        Ok(seen)
    }

    /// The limits for a run that may take `start` before it begins its work.
    fn limits(&self, tier: LimitTier, start: Duration) -> Limits {
        let full = self.settings.of_a_case();
        let short = start + Duration::from_secs_f64(self.settings.short_cpu_seconds);
        match tier {
            LimitTier::Heavy => full,
            LimitTier::Large(output) => {
                let times = if self.is_patient() { LARGE_TIMES } else { 1 };
                Limits {
                    output: full.output.max(output),
                    ..full.with_cpu(full.cpu * times)
                }
            }
            LimitTier::Light if self.is_patient() => full,
            LimitTier::Doubted if self.is_patient() => {
                full.with_cpu((full.cpu / DOUBTED_SHARE).max(short).min(full.cpu))
            }
            LimitTier::Light | LimitTier::Doubted | LimitTier::Exploring => {
                full.with_cpu(short.min(full.cpu))
            }
        }
    }
}
