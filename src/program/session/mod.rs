//! Runs one submission's Java: quickly in a shared JVM, but never failing it on that JVM's word
//! alone.

pub mod activity;
pub mod endless;
pub mod exposure;
pub mod limits;
mod model_jvm;
mod sharing;
mod sleeping;
pub mod steps;

use std::any::Any;
use std::rc::Rc;

use activity::Activity;
use anyhow::Result;
use endless::Endless;
use exposure::{Exposure, Loadable};
use limits::{LimitPolicy, LimitTier};
use model_jvm::ModelJvm;
use steps::Reports;

use super::Program;
use super::ending::without_wait_for_input;
use crate::result::Visibility;
use crate::result::observation::{Ending, Limit, Observation, Runaway};
use crate::sandbox::class_folder::joined;
use crate::sandbox::jvm::Jvm;
use crate::sandbox::request::{EditedCopy, Request, Variant};

/// An edited copy may take this many steps for each unit of its request's size.
const STEPS_PER_SIZE: usize = 150;
/// The size that is assumed of a request that gives none.
const USUAL_SIZE: usize = 2000;
/// How many runs an explanation may spend: when they share a JVM, and when each needs its own.
const SHARED_EXPLORING_RUNS: usize = 150;
const FRESH_EXPLORING_RUNS: usize = 15;

#[derive(Clone, Copy, PartialEq)]
enum JvmUse {
    Shared,
    Fresh,
}

pub struct Session<'a> {
    program: &'a Program<'a>,
    jvm: Jvm<'a>,
    /// The JVM in which the model answers. It is started when first needed.
    model_jvm: Option<ModelJvm<'a>>,
    /// How the program's runs are first made.
    usual_jvm: JvmUse,
    /// Whether the program is a repaired copy, whose output nobody sees.
    is_of_a_copy: bool,
    reads_input: bool,
    limits: LimitPolicy,
    endless: Endless,
    /// Whether a fresh JVM has agreed with the shared one on a failure in this group.
    has_confirmed_a_failure: bool,
    /// What has happened since the innermost [`Self::activity_of`] began.
    activity: Activity,
}

/// A value that was worked out by running the program, and what those runs could have done.
struct Remembered<T> {
    value: Rc<T>,
    exposure: Exposure,
}

impl<'a> Session<'a> {
    pub fn new(program: &'a Program<'a>, jvm: Jvm<'a>) -> Self {
        let usual_jvm = if sharing::needs_own_jvm(&program.classes) {
            JvmUse::Fresh
        } else {
            JvmUse::Shared
        };
        Self {
            program,
            jvm,
            model_jvm: None,
            usual_jvm,
            is_of_a_copy: false,
            reads_input: sharing::reads_input(&program.classes),
            limits: LimitPolicy::new(program.suite().rubric.limits),
            endless: Endless::default(),
            has_confirmed_a_failure: false,
            activity: Activity::default(),
        }
    }

    pub fn program(&self) -> &'a Program<'a> {
        self.program
    }

    /// Does `work` in a session for a repaired copy of the program, which borrows this one's JVM.
    /// If the program's tiny inputs get less time, so do the copy's. `work` must keep nothing that
    /// the copy prints, since that JVM may have seen hidden cases.
    pub fn with_copy<'c, T>(
        &mut self,
        copy: &'c Program<'c>,
        work: impl FnOnce(&mut Session<'c>) -> Result<T>,
    ) -> Result<T> {
        self.model_jvm = None;
        let mut session = Session {
            endless: self.endless.for_copy(),
            is_of_a_copy: true,
            ..Session::new(copy, Jvm::new(copy.context.setup())?)
        };
        self.jvm.swap(&mut session.jvm);
        let made = work(&mut session);
        self.jvm.swap(&mut session.jvm);
        made
    }

    /// Ends the shared JVM and empties its folder. That must be done before the submission gets
    /// another JVM.
    pub fn stop_jvm(&mut self) -> Result<()> {
        self.model_jvm = None;
        self.jvm.forget()
    }

    /// Forgets earlier groups' timeouts and confirmations, so that no group's result depends on
    /// another's.
    pub fn begin_group(&mut self) {
        self.limits.begin_group();
        self.endless.begin_group();
        self.has_confirmed_a_failure = false;
    }

    /// Adds a note to the report of whichever kind is being judged.
    pub fn note(&mut self, note: String) {
        self.activity.notes.push(note);
    }

    /// Does `work`, and tells what its runs came to. The caller then answers for them: it must mark
    /// its verdicts by their exposure.
    pub fn activity_of<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Activity)> {
        let outer = std::mem::take(&mut self.activity);
        let made = work(self);
        let inner = std::mem::replace(&mut self.activity, outer);
        self.activity.runs += inner.runs;
        Ok((made?, inner))
    }

    /// The one `T` of this program, which `work` makes by running it the first time that it is
    /// asked for. Everyone who asks answers for those runs.
    pub fn remembered<T: Any>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Rc<T>> {
        let program = self.program;
        let remembered = program.derived(|| {
            let (value, activity) = self.activity_of(work)?;
            self.activity.notes.extend(activity.notes);
            Ok(Remembered {
                value: Rc::new(value),
                exposure: activity.exposure,
            })
        })?;
        self.activity.exposure.add(&remembered.exposure);
        Ok(remembered.value.clone())
    }

    /// Whether the last run left the shared JVM unfit for another.
    pub fn has_lost_its_jvm(&self) -> bool {
        !self.jvm.is_running()
    }

    /// Whether every run needs a JVM of its own.
    pub fn is_always_fresh(&self) -> bool {
        self.usual_jvm == JvmUse::Fresh
    }

    /// How many runs an explanation may spend.
    pub fn exploring_budget(&self) -> usize {
        match self.usual_jvm {
            JvmUse::Shared => SHARED_EXPLORING_RUNS,
            JvmUse::Fresh => FRESH_EXPLORING_RUNS,
        }
    }

    /// Runs `request` once.
    pub fn observe(&mut self, request: &Request, tier: LimitTier) -> Result<Observation> {
        let request = &self.with_data(request);
        match &request.variant {
            Variant::Original => self.run_original(request, tier, self.usual_jvm),
            Variant::Edited(copy) => self.run_edited(request, copy, tier),
        }
    }

    /// Runs `request` once, on the program itself, where no earlier run can have left anything.
    pub fn observe_afresh(&mut self, request: &Request, tier: LimitTier) -> Result<Observation> {
        self.run_original(&self.with_data(request), tier, JvmUse::Fresh)
    }

    /// Runs `request`. A run that is not `accepted` is repeated in a fresh JVM, until one repeat
    /// agrees.
    pub fn confirm(
        &mut self,
        request: &Request,
        tier: LimitTier,
        accepted: &dyn Fn(&Observation) -> bool,
    ) -> Result<Observation> {
        let first = self.observe(request, tier)?;
        let is_edited = matches!(request.variant, Variant::Edited(_));
        if self.is_always_fresh() || self.has_confirmed_a_failure || is_edited || accepted(&first) {
            return Ok(first);
        }
        let fresh = self.observe_afresh(request, tier)?;
        let agrees = (fresh.stopped() && first.stopped())
            || (fresh.ending == first.ending
                && fresh.stdout == first.stdout
                && fresh.written == first.written
                && fresh.records == first.records);
        self.has_confirmed_a_failure = agrees && !accepted(&fresh);
        Ok(fresh)
    }

    /// Runs `request` on the course's model in place of the program.
    pub fn ask_model(&mut self, request: &Request) -> Result<Observation> {
        let request = &self.with_data(request);
        let jvm = match &mut self.model_jvm {
            Some(jvm) => jvm,
            none => none.insert(ModelJvm::new(self.program.context)?),
        };
        jvm.run(request)
    }

    /// Runs `request` once, in a JVM of its own and under the full limits.
    pub fn observe_alone(&mut self, request: &Request) -> Result<Observation> {
        let request = &self.with_data(request);
        self.prepare_jvm_for(request)?;
        let limits = self.program.suite().rubric.limits.of_a_case();
        self.jvm.fresh(request, &request.with_room(&limits))
    }

    /// `request`, with the course's data in its folder.
    fn with_data(&self, request: &Request) -> Request {
        request.with_files(self.program.suite().data_for(request.visibility))
    }

    /// Runs the program itself or, once it is known never to end, its copy that counts steps.
    fn run_original(
        &mut self,
        request: &Request,
        tier: LimitTier,
        jvm: JvmUse,
    ) -> Result<Observation> {
        let may_show_a_loop = tier == LimitTier::Light && self.limits.is_patient();
        let counting = match tier {
            LimitTier::Heavy => None,
            _ => self.endless.counting(self.program, request)?,
        };
        let tier = match tier {
            LimitTier::Light => self.endless.tier(request),
            other => other,
        };
        let seen = match counting {
            Some(counting) => self.run_counted(request, &counting, tier, jvm)?,
            None => self.send(request, tier, jvm)?,
        };
        let exposure = &mut self.activity.exposure;
        if !seen.records.is_empty() && exposure.tampering.is_none() {
            exposure.tampering = Loadable::by(request, self.program).tampering();
        }
        if may_show_a_loop
            && self.endless.learn(request, &seen)
            && let Some(watching) = Endless::watching(self.program, request)?
        {
            let watched = self.send(&watching, LimitTier::Heavy, jvm)?;
            self.endless.read_loops(request, &seen, watched);
        }
        Ok(self.forgiving_a_wait_for_input(request, seen))
    }

    /// Runs `counting` in place of `request`, unless the count is seen to stop it too soon.
    fn run_counted(
        &mut self,
        request: &Request,
        counting: &Request,
        tier: LimitTier,
        jvm: JvmUse,
    ) -> Result<Observation> {
        let seen = self.send(counting, tier, jvm)?;
        let seen = self.endless.read(request, seen);
        if self.endless.doubts(&seen) {
            // With no input to be caught by, it is likelier to be in a long start.
            let tier = if request.files.is_empty() {
                LimitTier::Heavy
            } else {
                LimitTier::Doubted
            };
            let uncounted = self.send(request, tier, jvm)?;
            if !endless::is_stopped_in_silence(&uncounted) {
                self.endless.stop_counting();
                return Ok(uncounted);
            }
        }
        Ok(seen)
    }

    /// No grade rests on an edited copy, so it shares a JVM whatever it uses.
    fn run_edited(
        &mut self,
        request: &Request,
        copy: &EditedCopy,
        tier: LimitTier,
    ) -> Result<Observation> {
        let mut on_copy = request.clone();
        if let Some(changed) = request.with_copy(&self.program.own, &copy.folder) {
            let budget = copy.spare_steps + STEPS_PER_SIZE * request.size.unwrap_or(USUAL_SIZE);
            on_copy = changed;
            on_copy.properties = vec![
                format!("mazegrade.edit={}", copy.edit),
                format!("mazegrade.budget={budget}"),
            ];
        }
        // Copies are tried on hidden cases and visible ones in any order.
        on_copy.visibility = Visibility::Hidden;
        let mut seen = self.send(&on_copy, tier, JvmUse::Shared)?;
        self.activity.has_timed_out |= seen.timed_out();
        let reports = Reports::take(&mut seen);
        self.activity.reached.extend(reports.reached);
        if reports.is_exhausted {
            seen.ending = Ending::Stopped(Limit::Steps(0, Runaway::Time));
        }
        Ok(self.forgiving_a_wait_for_input(request, seen))
    }

    fn send(&mut self, request: &Request, tier: LimitTier, jvm: JvmUse) -> Result<Observation> {
        self.activity.runs += 1;
        self.prepare_jvm_for(request)?;
        let own_process = jvm == JvmUse::Fresh;
        let program = format!("{} {}", joined(&request.classpath), request.main);
        self.limits.run(&program, tier, own_process, |limits| {
            let limits = request.with_room(limits);
            if own_process {
                return self.jvm.fresh(request, &limits);
            }
            self.jvm.lay_out(&request.files)?;
            self.jvm.shared(request, &limits)
        })
    }

    /// Decides whether `request` is a hidden run, and gets the JVM ready for that.
    fn prepare_jvm_for(&mut self, request: &Request) -> Result<()> {
        let mut visibility = request.visibility;
        if visibility.is_visible() && request.has_sealed_classes() {
            visibility = Loadable::by(request, self.program).output();
            let exposure = &mut self.activity.exposure;
            exposure.output = exposure.output.max(visibility);
        }
        self.jvm
            .prepare_for(visibility.max(Visibility::hidden_if(self.is_of_a_copy)))
    }

    /// A program that waits for input which never comes has ended, and not failed.
    fn forgiving_a_wait_for_input(&self, request: &Request, seen: Observation) -> Observation {
        if self.reads_input && request.stdin.is_none() {
            without_wait_for_input(seen)
        } else {
            seen
        }
    }
}
