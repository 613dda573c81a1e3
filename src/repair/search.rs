//! Looks for the one edit that brings a program's trials nearest to passing.
//!
//! The trials that need explaining are its targets. An edit's gain is the number of levels of
//! [`Nearness`] by which it raises them, all together.

use anyhow::Result;
use itertools::Itertools;

use super::batch::Batch;
use super::candidates::{self, Candidate, Clues};
use super::runner::{TrialResult, TrialRunner};
use super::suspicion::{Coverage, Suspicion, statement_number};
use super::trial::{Nearness, Trial};
use crate::intake::project::Source;
use crate::java::class_file::Sources;
use crate::java::probes::{Instrumenter, Probe};
use crate::program::session::Session;
use crate::result::{CheckId, Place};
use crate::sandbox::class_folder::ClassFolder;

/// The sizes of the batches that are tried, the likeliest fixes first.
const BATCH_SIZES: [usize; 4] = [200, 450, 750, 1000];
/// On this many of the smallest trials, a program may show that it needs more steps than usual.
const CALIBRATING_TRIALS: usize = 3;

/// Once some fixes have been put off, one run in this many is kept for them.
const SHARE_OF_THE_PUT_OFF: usize = 5;

/// A larger trial is too slow to try each edit on. Its check is left to the full judging.
const LARGEST_TRIAL: usize = 100_000;

/// A trial, and how the program does on it with no edit.
struct Baseline<'t> {
    trial: &'t Trial<'t>,
    nearness: Nearness,
    /// Whether the trial is one that needs explaining.
    is_target: bool,
    /// The statements that the program ran.
    reached: Vec<usize>,
}

impl<'t> Baseline<'t> {
    fn new(trial: &'t Trial<'t>, result: TrialResult, targets: &[CheckId]) -> Self {
        Self {
            trial,
            nearness: result.nearness,
            is_target: result.nearness < Nearness::Right && trial.is_of_any(targets),
            reached: result.reached,
        }
    }
}

/// Judges in full a fix that passes every trial, and tells whether the search should end with it.
type Acceptor<'f> = &'f mut dyn FnMut(&mut Session<'_>, &Candidate) -> Result<bool>;

/// What a search came to.
pub enum Found {
    /// A fix made every target pass, and the acceptor ended the search with it.
    Accepted,
    /// This fix helps the most, but leaves some target failing.
    Partial(Candidate),
    Nothing,
}

/// A fix that helps, but leaves some target failing.
struct PartialFix {
    gain: usize,
    candidate: Candidate,
}

/// A compiled fix that has been run on the smallest failure.
struct Begun {
    candidate: Candidate,
    folder: ClassFolder,
    /// The number of its switch.
    edit: usize,
    /// How it did on that failure.
    nearness: Nearness,
}

/// The search for one edit.
pub struct EditSearch<'s, 'a> {
    runner: TrialRunner<'s, 'a>,
    /// The sources that compile, with the edits of earlier searches made.
    sources: &'s [Source],
    /// The first is the smallest target. The rest are reordered as the search goes on.
    baselines: Vec<Baseline<'s>>,
    held_out: Vec<&'s Trial<'s>>,
    suspicion: Suspicion,
    /// The best fix so far, of those that leave some target failing.
    best_partial: Option<PartialFix>,
    /// The fixes that only make the smallest failure end, with a wrong answer. Any edit that cuts
    /// the work short does that, and it takes many runs to tell which does it best.
    put_off: Vec<Begun>,
    runs_for_the_put_off: usize,
}

impl<'s, 'a> EditSearch<'s, 'a> {
    /// A search that may make `runs` runs. It finds nothing until its baseline has been measured.
    pub fn new(session: &'s mut Session<'a>, sources: &'s [Source], runs: usize) -> Self {
        Self {
            runner: TrialRunner::new(session, runs),
            sources,
            baselines: Vec::new(),
            held_out: Vec::new(),
            suspicion: Suspicion::default(),
            best_partial: None,
            put_off: Vec::new(),
            runs_for_the_put_off: runs / SHARE_OF_THE_PUT_OFF,
        }
    }

    /// Runs the unedited program on `trials`, from the smallest, to see how it does and which
    /// statements it reaches. `targets` are the checks that need explaining.
    pub fn measure_baseline(&mut self, trials: &'s [Trial<'s>], targets: &[CheckId]) -> Result<()> {
        let Some(folder) = self.compile_watched_copy()? else {
            return Ok(());
        };
        let (held_out, mut checked): (Vec<_>, Vec<_>) =
            trials.iter().partition(|trial| trial.is_held_out());
        self.held_out = held_out;
        checked.sort_by_key(|trial| trial.size);
        checked.retain(|trial| trial.size <= LARGEST_TRIAL);
        let mut too_large = Vec::new();
        for (index, trial) in checked.into_iter().enumerate() {
            let result = if index < CALIBRATING_TRIALS && !trial.is_known_to_end {
                self.runner.calibrate(trial, &folder)?
            } else {
                self.runner.run_unedited(trial, &folder)?
            };
            if trial.is_known_to_end && result.nearness == Nearness::Broken {
                too_large.push(trial);
            } else {
                self.baselines.push(Baseline::new(trial, result, targets));
            }
        }
        // The large trials are left to the full judging, unless there is nothing else to go by.
        if self.baselines.iter().all(|baseline| !baseline.is_target) {
            too_large.retain(|trial| trial.is_of_any(targets));
            for trial in too_large.into_iter().take(CALIBRATING_TRIALS) {
                let result = self.runner.calibrate(trial, &folder)?;
                if result.nearness > Nearness::Broken {
                    self.baselines.push(Baseline::new(trial, result, targets));
                }
            }
        }
        self.baselines.sort_by_key(|baseline| !baseline.is_target);
        self.suspicion = Suspicion::tally(self.baselines.iter().map(|baseline| Coverage {
            reached: &baseline.reached,
            passed: !baseline.is_target,
        }));
        Ok(())
    }

    /// Compiles a copy that counts its steps, and reports the statements that it reaches.
    fn compile_watched_copy(&self) -> Result<Option<ClassFolder>> {
        let mut texts = Sources::new();
        for (index, source) in self.sources.iter().enumerate() {
            let probes = [Probe::Steps, Probe::Reached(statement_number(index, 0))];
            let text = source.probed(&mut Instrumenter::default(), &probes);
            texts.insert(source.path.clone(), text);
        }
        Ok(self.runner.session.program().compile_copy(&texts)?.ok())
    }

    pub fn runs_left(&self) -> usize {
        self.runner.runs_left()
    }

    /// Finds the first fix that makes every target pass and that `accepts` takes, or else the fix
    /// that helps most. `crashes` are the lines at which the targets crashed.
    pub fn best(&mut self, crashes: &[Place], accepts: Acceptor<'_>) -> Result<Found> {
        let Some(smallest_failure) = self.baselines.first().filter(|first| first.is_target) else {
            return Ok(Found::Nothing);
        };
        let program = self.runner.session.program();
        let clues = Clues {
            reached: &smallest_failure.reached,
            suspicion: &self.suspicion,
            crashes,
        };
        let mut untried = candidates::ranked(program, self.sources, &clues)?.into_iter();
        for (index, size) in BATCH_SIZES.into_iter().enumerate() {
            let size = size.min(self.runs_for_new_fixes());
            let candidates = untried.by_ref().take(size).collect_vec();
            if candidates.is_empty() {
                break;
            }
            let batch = Batch::compile(program, self.sources, &candidates)?;
            if self.try_batch(batch, accepts)? {
                return Ok(Found::Accepted);
            }
            // What is left after three quarters of the full gain is another mistake, and no better
            // edit is likely.
            if index > 0 && 4 * self.best_gain() >= 3 * self.full_gain() {
                break;
            }
        }
        for begun in std::mem::take(&mut self.put_off) {
            if self.runs_left() > 0 {
                self.finish(begun, accepts)?;
            }
        }
        Ok(match self.best_partial.take() {
            Some(partial) => Found::Partial(partial.candidate),
            None => Found::Nothing,
        })
    }

    fn runs_for_new_fixes(&self) -> usize {
        if self.put_off.is_empty() {
            self.runs_left()
        } else {
            self.runs_left().saturating_sub(self.runs_for_the_put_off)
        }
    }

    /// Tries each fix of `batch` while runs are left. Tells whether `accepts` took one.
    fn try_batch(&mut self, mut batch: Batch<'_>, accepts: Acceptor<'_>) -> Result<bool> {
        for (edit, candidate) in batch.in_trial_order() {
            if self.runs_for_new_fixes() == 0 {
                break;
            }
            let Some(folder) = batch.folder_for(edit)? else {
                continue;
            };
            let smallest_failure = &self.baselines[0];
            let nearness = self
                .runner
                .run(smallest_failure.trial, &folder, edit)?
                .nearness;
            if nearness <= smallest_failure.nearness {
                continue;
            }
            let begun = Begun {
                candidate: candidate.clone(),
                folder,
                edit,
                nearness,
            };
            if nearness == Nearness::Wrong {
                self.put_off.push(begun);
            } else if self.finish(begun, accepts)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Runs a fix on the other trials, and keeps it if it is the best so far. Tells whether it is
    /// complete, and `accepts` took it.
    fn finish(&mut self, begun: Begun, accepts: Acceptor<'_>) -> Result<bool> {
        let full_gain = self.full_gain();
        // A fix is only worth finishing if it is complete, or would be kept in place of the best.
        let slack = if begun.candidate.fix.only_deletes() {
            1
        } else {
            full_gain - self.best_gain().min(full_gain - 1)
        };
        match self.gain(&begun, slack)? {
            Some(gain) if gain == full_gain => Ok(self
                .passes_held_out(&begun.folder, begun.edit)?
                && accepts(self.runner.session, &begun.candidate)?),
            Some(gain) => {
                let candidate = begun.candidate;
                self.best_partial = Some(PartialFix { gain, candidate });
                Ok(false)
            }
            None => Ok(false),
        }
    }

    /// The gain of an edit that makes every target pass.
    fn full_gain(&self) -> usize {
        let targets = self.baselines.iter().filter(|baseline| baseline.is_target);
        targets.map(|target| target.nearness.shortfall()).sum()
    }

    fn best_gain(&self) -> usize {
        self.best_partial.as_ref().map_or(0, |partial| partial.gain)
    }

    /// The gain of a fix, provided that it makes no trial worse, and falls short of the full gain by
    /// less than `slack`.
    fn gain(&mut self, begun: &Begun, slack: usize) -> Result<Option<usize>> {
        let mut gain = 0;
        let mut shortfall = 0;
        for index in 0..self.baselines.len() {
            let baseline = &self.baselines[index];
            let before = baseline.nearness;
            let after = if index == 0 {
                begun.nearness
            } else {
                self.runner
                    .run(baseline.trial, &begun.folder, begun.edit)?
                    .nearness
            };
            if baseline.is_target && after >= before {
                gain += before.shortfall() - after.shortfall();
                shortfall += after.shortfall();
            }
            if after < before || shortfall >= slack {
                // The trial that caught this edit is likely to catch the next, so it goes second.
                if index > 1 {
                    self.baselines[1..=index].rotate_right(1);
                }
                return Ok(None);
            }
        }
        Ok(Some(gain))
    }

    /// Whether an edit does as well on the held-out trials as the program did on the worst of the
    /// trials that are not targets.
    fn passes_held_out(&mut self, folder: &ClassFolder, edit: usize) -> Result<bool> {
        let others = self.baselines.iter().filter(|baseline| !baseline.is_target);
        let least = others
            .map(|baseline| baseline.nearness)
            .min()
            .unwrap_or(Nearness::Right);
        for trial in &self.held_out {
            if self.runner.run(trial, folder, edit)?.nearness < least {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
