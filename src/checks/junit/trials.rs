//! Offers each of the course's tests to the search for a repair, as a run of its own.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use anyhow::Result;

use super::batch::Batch;
use super::events::ClassRun;
use super::hiding::Hiding;
use crate::program::Program;
use crate::program::session::Session;
use crate::program::session::limits::LimitTier;
use crate::repair::trial::{Nearness, Trial};
use crate::result::CheckId;
use crate::sandbox::request::Variant;

/// Smaller trials are run first, and a test takes longer than a few calls or a small case.
const TRIAL_SIZE: usize = 1000;

/// The tests that ran to their end, passed or not, when a program was judged.
#[derive(Default)]
pub struct EndedTests(RefCell<HashSet<CheckId>>);

impl EndedTests {
    pub fn of(program: &Program<'_>) -> Result<Rc<Self>> {
        program.derived(|| Ok(Self::default()))
    }

    pub fn add(&self, test: CheckId) {
        self.0.borrow_mut().insert(test);
    }
}

/// A trial for each test that compiles against `program`.
pub fn trials(hiding: &Hiding<'_>, program: &Program<'_>) -> Result<Vec<Trial<'static>>> {
    let batch = Batch::compile_all(hiding, program)?;
    let ended = EndedTests::of(program)?;
    let mut trials = Vec::new();
    for test in &hiding.listing.tests {
        if !batch.built.has_compiled(&test.file) {
            continue;
        }
        let request = batch.request(program, &[test]);
        let method = test.key();
        trials.push(Trial {
            check: Some(test.id()),
            size: TRIAL_SIZE,
            is_known_to_end: ended.0.borrow().contains(&test.id()),
            run: Box::new(move |session: &mut Session<'_>, variant: &Variant| {
                let seen = session.observe(&request.on(variant), LimitTier::Exploring)?;
                Ok(nearness(&ClassRun::read(&seen), &method))
            }),
        });
    }
    Ok(trials)
}

fn nearness(run: &ClassRun, method: &str) -> Nearness {
    if run.passed(method) {
        Nearness::Right
    } else if run.has_ended {
        Nearness::Wrong
    } else {
        Nearness::Broken
    }
}
