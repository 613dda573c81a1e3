//! Spares the time that a program with an endless loop would spend at its limits on every case.
//!
//! A run that reaches a limit on a tiny input shows that the program is endless, and not just slow.
//! A copy that counts its steps then shows which loops it was caught in. Later runs are of that
//! copy, and end once those loops alone have taken far more steps than a sound program needs. If
//! one of them finishes after half of that, slowness cannot be ruled out, and the limits are used
//! again.

use std::collections::BTreeSet;

use anyhow::Result;
use itertools::Itertools;

use super::limits::LimitTier;
use super::steps::Reports;
use crate::java::probes::Probe;
use crate::program::Program;
use crate::result::observation::{Ending, Limit, Observation, Runaway};
use crate::sandbox::class_folder::ClassFolder;
use crate::sandbox::request::Request;

/// The largest [`Request::size`] at which even trying every path takes no time.
const TINY: usize = 100;
/// The steps allowed for each unit of a request's size. A sound search takes about 30 for each
/// cell, and one more for each byte that it prints.
const STEPS_PER_CELL: usize = 1500;
/// The cells that are added to every size, for the steps spent on a title and on the arguments.
const OVERHEAD: usize = 50;
/// The budget of a run that is watched for loops. After half of it, a run on a tiny input has
/// finished everything but the loops that it is caught in.
const WATCHED_STEPS: usize = 1_500_000;

/// How often a program is watched. One bug may catch it in one loop on this input, and in another
/// on the next.
const MOST_WATCHES: usize = 3;

/// A `main`, on a class path, that has been seen not to end.
struct Proof {
    main: String,
    classpath: Vec<ClassFolder>,
    /// The limit that it reached.
    runaway: Runaway,
    /// The numbers of the loops that it never left.
    loops: BTreeSet<usize>,
    /// How often it has been watched for them.
    watches: usize,
}

impl Proof {
    fn is_for(&self, request: &Request) -> bool {
        self.main == request.main && self.classpath == request.classpath
    }

    /// Whether `request` runs a copy of this program, which goes ahead of it on the class path.
    fn is_for_original_of(&self, request: &Request) -> bool {
        request.classpath.len() > self.classpath.len()
            && request.classpath.ends_with(&self.classpath)
    }
}

/// The copy of a program that counts its steps.
struct CountingCopy {
    /// There is none if the copy does not compile.
    folder: Option<ClassFolder>,
}

/// What a session has learnt of its program's endless loops.
#[derive(Default)]
pub struct Endless {
    proofs: Vec<Proof>,
    /// Whether any run has used up its CPU time.
    has_timed_out: bool,
    /// Whether a run has been caught in a loop that was then found.
    has_endless_loop: bool,
    /// Whether a counted run finished late in its budget, or was cut off in a long start. The
    /// program may then be only slow, so its steps are no longer counted.
    is_wasteful: bool,
    /// Whether a run of this group has been repeated, to see if the program is only slow to start.
    has_doubted_its_start: bool,
}

impl Endless {
    /// What holds for a repaired copy too: how long its tiny inputs are worth waiting for.
    pub fn for_copy(&self) -> Self {
        Self {
            proofs: Vec::new(),
            ..*self
        }
    }

    pub fn begin_group(&mut self) {
        self.has_doubted_its_start = false;
    }

    /// Whether a counted run should be repeated without the count. One that was cut off before it
    /// had shown anything may have been in a long start, and not in the endless loop.
    pub fn doubts(&mut self, seen: &Observation) -> bool {
        let doubts = is_stopped_in_silence(seen) && !self.has_doubted_its_start;
        self.has_doubted_its_start |= doubts;
        doubts
    }

    /// Stops the counting, since it cut off a run that would have got further.
    pub fn stop_counting(&mut self) {
        self.is_wasteful = true;
    }

    fn proof_for(&self, request: &Request) -> Option<&Proof> {
        self.proofs.iter().find(|proof| proof.is_for(request))
    }

    /// The limits for `request`. They are less than the full ones where a run that ends at all
    /// needs far less: on a tiny input after a timeout, or on a watched copy of an endless program.
    pub fn tier(&self, request: &Request) -> LimitTier {
        let mut proofs = self.proofs.iter();
        let is_of_endless_copy = proofs.any(|proof| proof.is_for_original_of(request));
        match request.size {
            Some(..=TINY) if self.is_wasteful => LimitTier::Light,
            Some(..=TINY) if self.has_endless_loop => LimitTier::Exploring,
            Some(..=TINY) if self.has_timed_out => LimitTier::Doubted,
            Some(size) if size > TINY && is_of_endless_copy => LimitTier::Exploring,
            _ => LimitTier::Light,
        }
    }

    /// Takes note of a run that did not have the short limit. Tells whether the run should be
    /// watched, because it may be caught in a loop that is not yet known.
    pub fn learn(&mut self, request: &Request, seen: &Observation) -> bool {
        self.has_timed_out |= matches!(seen.ending, Ending::Stopped(Limit::CpuTime(_)));
        let runaway = match seen.ending {
            Ending::Stopped(Limit::CpuTime(_)) => Runaway::Time,
            Ending::Stopped(Limit::Memory) => Runaway::Memory,
            Ending::Stopped(Limit::Output(_)) => Runaway::Output,
            _ => return false,
        };
        if request.size.is_none_or(|size| size > TINY) {
            return false;
        }
        if self.proof_for(request).is_none() {
            self.proofs.push(Proof {
                main: request.main.clone(),
                classpath: request.classpath.clone(),
                runaway,
                loops: BTreeSet::new(),
                watches: 0,
            });
        }
        self.proof_for(request)
            .is_some_and(|proof| proof.watches < MOST_WATCHES)
    }

    /// The request to send in place of `request`, if the steps of its known loops should be
    /// counted.
    pub fn counting(&self, program: &Program<'_>, request: &Request) -> Result<Option<Request>> {
        let (Some(size), Some(proof)) = (request.size, self.proof_for(request)) else {
            return Ok(None);
        };
        if proof.loops.is_empty() || self.is_wasteful {
            return Ok(None);
        }
        let mut counting = with_budget(program, request, budget(size))?;
        if let Some(counting) = &mut counting {
            let loops = proof.loops.iter().join(",");
            counting
                .properties
                .push(format!("mazegrade.counted={loops}"));
        }
        Ok(counting)
    }

    /// The run that shows which loops `request` was caught in.
    pub fn watching(program: &Program<'_>, request: &Request) -> Result<Option<Request>> {
        with_budget(program, request, WATCHED_STEPS)
    }

    /// Remembers the loops that a run from [`Self::watching`] was caught in. If the `full` run got
    /// further, those are not what stopped it, but a long start.
    pub fn read_loops(&mut self, request: &Request, full: &Observation, mut watched: Observation) {
        self.is_wasteful |= watched.stdout.trim().is_empty() && !full.stdout.trim().is_empty();
        if let Some(proof) = self.proofs.iter_mut().find(|proof| proof.is_for(request)) {
            proof.loops.extend(Reports::take(&mut watched).late);
            proof.watches += 1;
            self.has_endless_loop |= !proof.loops.is_empty();
        }
    }

    /// Turns a run from [`Self::counting`] into what the program itself would have shown.
    pub fn read(&mut self, request: &Request, mut seen: Observation) -> Observation {
        let reports = Reports::take(&mut seen);
        if reports.is_exhausted
            && let (Some(proof), Some(size)) = (self.proof_for(request), request.size)
        {
            seen.ending = Ending::Stopped(Limit::Steps(budget(size), proof.runaway));
        } else if !reports.late.is_empty() && !seen.stopped() {
            self.is_wasteful = true;
        }
        seen
    }
}

/// `request` on the copy that counts its steps, which is stopped after `budget` of them.
fn with_budget(program: &Program<'_>, request: &Request, budget: usize) -> Result<Option<Request>> {
    let copy = program.derived(|| {
        let folder = program.probed_copy(program.sound_sources(), &[Probe::Steps])?;
        Ok(CountingCopy { folder })
    })?;
    let Some(folder) = &copy.folder else {
        return Ok(None);
    };
    let on_copy = request.with_copy(&program.own, folder);
    Ok(on_copy.map(|on_copy| Request {
        properties: vec![format!("mazegrade.budget={budget}")],
        ..on_copy
    }))
}

/// Whether a run was stopped before it had printed or reported anything.
pub fn is_stopped_in_silence(seen: &Observation) -> bool {
    seen.stopped() && seen.stdout.is_empty() && seen.records.is_empty()
}

/// The steps that a program's known loops may take on an input of this size.
fn budget(size: usize) -> usize {
    STEPS_PER_CELL * (size + OVERHEAD)
}
