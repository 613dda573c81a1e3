//! Spares the time that a program with an endless loop would spend at its limits on every case.
//!
//! A run that reaches a limit on a tiny input shows that the program is endless, and not just slow.
//! Its later runs are of a copy that counts its steps, and end at a budget far above what a sound
//! program needs. If one of them finishes but is wasteful, slowness cannot be ruled out after all,
//! and the limits are used again.

use std::path::PathBuf;

use anyhow::Result;

use super::Program;
use crate::java::probes::Probe;
use crate::result::observation::{Ending, Limit, Observation, Runaway};
use crate::run::jvm::Request;

/// The largest [`Request::size`] at which even trying every path takes no time.
const TINY: usize = 100;
/// A search takes about 30 steps for each cell, and each byte that it prints is one more.
const WASTEFUL_STEPS: usize = 100;
const BUDGET_STEPS: usize = 500;
/// What any program may spend on its title and its arguments, as so many more cells.
const OVERHEAD: usize = 50;
/// What Steps.java prints on stderr.
const WASTEFUL: &str = "\u{1}wasteful\u{2}";
const EXHAUSTED: &str = "\u{1}exhausted\u{2}";

/// A `main`, on a class path, that has been seen not to end.
struct Proof {
    main: String,
    classpath: Vec<PathBuf>,
    runaway: Runaway,
}

/// The folder of the copy that counts its steps, if that compiles.
struct CountingCopy(Option<PathBuf>);

#[derive(Default)]
pub struct Endless {
    proofs: Vec<Proof>,
    has_timed_out: bool,
    is_wasteful: bool,
}

impl Endless {
    fn proof_for(&self, request: &Request) -> Option<&Proof> {
        let mut proofs = self.proofs.iter();
        proofs.find(|it| it.main == request.main && it.classpath == request.classpath)
    }

    /// Whether `request` needs far less than the full time unless it, too, never ends: its input is
    /// tiny, or it is of the watched copy of an endless program.
    pub fn doubts(&self, request: &Request) -> bool {
        let is_original = |proof: &Proof| {
            request.classpath.len() > proof.classpath.len()
                && request.classpath.ends_with(&proof.classpath)
        };
        match request.size {
            Some(..=TINY) => self.has_timed_out,
            Some(_) => self.proofs.iter().any(is_original),
            None => false,
        }
    }

    /// Takes note of a run that did not have the short limit.
    pub fn learn(&mut self, request: &Request, seen: &Observation) {
        self.has_timed_out |= matches!(seen.ending, Ending::Stopped(Limit::CpuTime(_)));
        let runaway = match seen.ending {
            Ending::Stopped(Limit::CpuTime(_)) => Runaway::Time,
            Ending::Stopped(Limit::Memory) => Runaway::Memory,
            Ending::Stopped(Limit::Output(_)) => Runaway::Output,
            _ => return,
        };
        if request.size.is_some_and(|size| size <= TINY) && self.proof_for(request).is_none() {
            self.proofs.push(Proof {
                main: request.main.clone(),
                classpath: request.classpath.clone(),
                runaway,
            });
        }
    }

    /// `request` on the copy that counts, if its steps should be counted.
    pub fn counting(&self, program: &Program<'_>, request: &Request) -> Result<Option<Request>> {
        let (Some(size), Some(_), false) =
            (request.size, self.proof_for(request), self.is_wasteful)
        else {
            return Ok(None);
        };
        let copy = program.derived(|| {
            program
                .probed_copy(program.sound_sources(), &[Probe::BudgetSteps])
                .map(CountingCopy)
        })?;
        let Some(mut counting) = copy
            .0
            .as_ref()
            .and_then(|it| request.with_copy(&program.own, it))
        else {
            return Ok(None);
        };
        counting.properties = vec![
            format!("mazegrade.wasteful={}", WASTEFUL_STEPS * (size + OVERHEAD)),
            format!("mazegrade.budget={}", budget(size)),
        ];
        Ok(Some(counting))
    }

    /// What the counting copy's run of `request` shows of the program itself.
    pub fn read(&mut self, request: &Request, mut seen: Observation) -> Observation {
        if seen.stderr.contains(EXHAUSTED)
            && let (Some(proof), Some(size)) = (self.proof_for(request), request.size)
        {
            seen.ending = Ending::Stopped(Limit::Steps(budget(size), proof.runaway));
        } else if seen.stderr.contains(WASTEFUL) && !seen.stopped() {
            self.is_wasteful = true;
        }
        seen.stderr = seen.stderr.replace(WASTEFUL, "").replace(EXHAUSTED, "");
        seen
    }
}

fn budget(size: usize) -> usize {
    BUDGET_STEPS * (size + OVERHEAD)
}
