//! How a group of checks runs Java: quickly in the shared JVM, but never failing on its word alone.

use std::time::Duration;

use anyhow::Result;

use super::endless::Endless;
use crate::course::rubric::LimitSettings;
use crate::java::classes::{Class, Classes};
use crate::result::ending::without_wait_for_input;
use crate::result::observation::{Limits, Observation};
use crate::run::jvm::{Jvm, Request};

/// After this many timeouts in a group, what remains of it runs under the short limit.
const TIMEOUTS: usize = 3;
/// No handout asks for a fast solver, and one that builds a long path's text by concatenation needs this much more.
const LARGE_TIMES: u32 = 5;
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
    /// A large maze: more time, until the group has had its timeouts, and room for this many bytes of output.
    Large(usize),
    /// Less time than in full, since the program has run out of it before and should need little.
    Doubted,
    /// The short limit always: the run only refines an explanation.
    Exploring,
}

/// Chooses each run's limits.
pub struct LimitPolicy {
    settings: LimitSettings,
    timeouts: usize,
}

impl LimitPolicy {
    pub fn new(settings: LimitSettings) -> Self {
        Self {
            settings,
            timeouts: 0,
        }
    }

    /// Calls `run` with the limits for `tier`, and counts a timeout.
    pub fn run(
        &mut self,
        tier: LimitTier,
        own_process: bool,
        run: impl FnOnce(&Limits) -> Result<Observation>,
    ) -> Result<Observation> {
        let full = self.settings.of_a_case();
        let short = Duration::from_secs_f64(self.settings.short_cpu_seconds)
            + START_UP * u32::from(own_process);
        let seen = run(&match tier {
            LimitTier::Heavy => full,
            LimitTier::Large(output) => {
                let times = if self.timeouts < TIMEOUTS {
                    LARGE_TIMES
                } else {
                    1
                };
                Limits {
                    output: full.output.max(output),
                    ..full.with_cpu(full.cpu * times)
                }
            }
            LimitTier::Light if self.timeouts < TIMEOUTS => full,
            LimitTier::Doubted if self.timeouts < TIMEOUTS => {
                full.with_cpu((full.cpu / DOUBTED_SHARE).max(short).min(full.cpu))
            }
            LimitTier::Light | LimitTier::Doubted | LimitTier::Exploring => {
                full.with_cpu(short.min(full.cpu))
            }
        })?;
        self.timeouts += usize::from(tier != LimitTier::Exploring && seen.timed_out());
        Ok(seen)
    }
}

/// Whether `class` uses anything that would behave differently in a shared JVM.
fn needs_own_jvm(class: &Class) -> bool {
    const CLASSES: [&str; 6] = [
        "java.io.FileDescriptor",
        "java.lang.ClassLoader",
        "java.lang.StackWalker",
        "java.lang.reflect.Method",
        "java.util.logging.Logger",
        "java.util.TimeZone",
    ];
    const METHODS: [&str; 7] = [
        "addShutdownHook",
        "getProperties",
        "halt",
        "getResource",
        "getResourceAsStream",
        "setSecurityManager",
        "getStackTrace",
    ];
    class
        .main()
        .is_some_and(|main| !main.public || !main.is_static)
        || CLASSES.iter().any(|&name| class.mentions.contains(name))
        || class.uses.iter().any(|used| {
            (used.class.starts_with("java.") && METHODS.contains(&used.name.as_str()))
                || (used.class == "java.lang.Runtime" && used.name == "exit")
        })
}

/// Whether one thread could wait for the main thread to end, which in a shared JVM it never does.
fn may_await_main(classes: &Classes) -> bool {
    let calls = |method: &str| {
        let mut uses = classes.0.iter().flat_map(|class| &class.uses);
        uses.any(|it| it.class == "java.lang.Thread" && it.name == method)
    };
    calls("currentThread") && ["join", "isAlive", "getState"].into_iter().any(calls)
}

fn reads_input(class: &Class) -> bool {
    class
        .uses
        .iter()
        .any(|it| it.class == "java.lang.System" && matches!(it.name.as_str(), "in" | "console"))
}

/// One submission's JVM.
pub struct Session<'a> {
    jvm: Jvm<'a>,
    policy: LimitPolicy,
    always_fresh: bool,
    confirmed: bool,
    /// Whether the shared JVM is being given hidden mazes.
    hidden: bool,
    reads_input: bool,
    /// Whether a failure is taken on the shared JVM's word, since no grade rests on it.
    pub is_trusting: bool,
    /// Without it, every run has its limits to itself.
    pub endless: Option<Endless<'a>>,
}

impl<'a> Session<'a> {
    pub fn new(jvm: Jvm<'a>, classes: &Classes, limits: LimitSettings) -> Self {
        Self {
            jvm,
            policy: LimitPolicy::new(limits),
            always_fresh: classes.0.iter().any(needs_own_jvm) || may_await_main(classes),
            confirmed: false,
            hidden: false,
            is_trusting: false,
            endless: None,
            reads_input: classes.0.iter().any(reads_input),
        }
    }

    /// Forgets earlier groups' timeouts and confirmations, so that no group's result depends on another's.
    pub fn begin_group(&mut self) {
        self.policy.timeouts = 0;
        self.confirmed = false;
        self.set_hidden(false);
    }

    /// Says whether the runs that follow are of hidden mazes. A JVM that has seen one could keep
    /// it, and so is never used for a run whose output the student will see.
    pub fn set_hidden(&mut self, hidden: bool) {
        if self.hidden && !hidden {
            self.jvm.restart();
        }
        self.hidden = hidden;
    }

    /// A program that waits for input which never comes has ended, and not failed.
    fn settle(&self, seen: Observation) -> Observation {
        if self.reads_input {
            without_wait_for_input(seen)
        } else {
            seen
        }
    }

    /// Whether every run needs a JVM of its own.
    pub fn is_always_fresh(&self) -> bool {
        self.always_fresh
    }

    /// How many runs an explanation may spend.
    pub fn exploring_budget(&self) -> usize {
        if self.always_fresh { 15 } else { 150 }
    }

    /// Runs `request` once.
    pub fn observe(&mut self, request: &Request, tier: LimitTier) -> Result<Observation> {
        self.run(request, tier, self.always_fresh)
    }

    fn run(&mut self, request: &Request, mut tier: LimitTier, fresh: bool) -> Result<Observation> {
        let is_telling = tier == LimitTier::Light && self.policy.timeouts < TIMEOUTS;
        let mut counting = None;
        if let Some(endless) = self.endless.as_mut().filter(|_| tier != LimitTier::Heavy) {
            counting = endless.counting(request)?;
            if tier == LimitTier::Light && endless.doubts(request) {
                tier = LimitTier::Doubted;
            }
        }
        let sent = counting.as_ref().unwrap_or(request);
        let mut seen = if fresh {
            self.policy
                .run(tier, true, |limits| self.jvm.fresh(sent, limits))?
        } else {
            self.jvm.lay_out(&sent.files)?;
            self.policy
                .run(tier, false, |limits| self.jvm.shared(sent, limits))?
        };
        match &mut self.endless {
            Some(endless) if counting.is_some() => seen = endless.read(request, seen),
            Some(endless) if is_telling => endless.learn(request, &seen),
            _ => {}
        }
        Ok(self.settle(seen))
    }

    /// Runs `request` once, in a JVM of its own and under the full limits.
    pub fn observe_alone(&mut self, request: &Request) -> Result<Observation> {
        self.jvm.fresh(request, &self.policy.settings.of_a_case())
    }

    /// Runs `request`. A run that is not `accepted` is repeated in a fresh JVM, until one repeat agrees.
    pub fn confirm(
        &mut self,
        request: &Request,
        tier: LimitTier,
        accepted: &dyn Fn(&Observation) -> bool,
    ) -> Result<Observation> {
        let shared = self.observe(request, tier)?;
        if self.always_fresh || self.confirmed || self.is_trusting || accepted(&shared) {
            return Ok(shared);
        }
        let fresh = self.run(request, tier, true)?;
        let alike = (fresh.stopped() && shared.stopped())
            || (fresh.ending == shared.ending && fresh.stdout == shared.stdout);
        self.confirmed = alike && !accepted(&fresh);
        Ok(fresh)
    }
}
