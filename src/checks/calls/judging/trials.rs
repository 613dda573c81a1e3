//! The quick runs on which repair tries its edits to a class.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use anyhow::Result;

use super::faults::{Extent, Fault};
use super::subject::{Mismatch, Subject};
use super::survey::{CALLS_PER_RUN, Survey};
use crate::checks::calls::call::{Sequence, batches};
use crate::checks::calls::model_class::ModelClass;
use crate::program::Program;
use crate::program::session::limits::LimitTier;
use crate::repair::trial::{Nearness, Trial};
use crate::result::{CheckId, Group, Visibility};

/// A fault gives a trial for each of this many examples, and one for this many of its other failures.
const EXAMPLES: usize = 3;
const OTHER_FAILURES: usize = 12;
/// This many sequences that pass, of fewer than [`SHORT`] calls, show which lines are sound.
const PASSES: usize = 10;
const SHORT: usize = 20;

/// What judging has found of each class of one program, so that repair need not find it again.
#[derive(Default)]
pub struct Leads(RefCell<BTreeMap<String, Lead>>);

#[derive(Clone)]
struct Lead {
    faults: Vec<Fault>,
    /// The indices of the sequences in which no call that the model takes goes wrong.
    passing: Vec<usize>,
}

impl Leads {
    fn of(program: &Program<'_>) -> Result<Rc<Self>> {
        program.derived(|| Ok(Self::default()))
    }

    pub(super) fn keep(
        program: &Program<'_>,
        class: &ModelClass,
        survey: &Survey<'_>,
        faults: &[Fault],
    ) -> Result<()> {
        let mut passing = Vec::new();
        for (index, compared) in survey.results.iter().enumerate() {
            let mut mismatches = compared.mismatches.iter();
            if mismatches
                .all(|mismatch| class.is_refused(mismatch.last()) && !mismatch.is_unanswered())
            {
                passing.push(index);
            }
        }
        let lead = Lead {
            faults: faults.to_vec(),
            passing,
        };
        let Self(leads) = &*Self::of(program)?;
        leads.borrow_mut().insert(class.name.clone(), lead);
        Ok(())
    }
}

/// The failures of each fault, and a few sequences that pass. The rest that pass are held out.
pub fn of_class<'c>(program: &Program<'_>, class: &'c ModelClass) -> Result<Vec<Trial<'c>>> {
    let Some(mut subject) = Subject::find(program, class) else {
        return Ok(Vec::new());
    };
    subject.caller.visibility = Visibility::Hidden;
    let Leads(leads) = &*Leads::of(program)?;
    // A class that has not been judged is the model's own, which is being audited.
    let Lead { faults, passing } = leads.borrow().get(&class.name).cloned().unwrap_or(Lead {
        faults: Vec::new(),
        passing: (0..class.sequences.len()).collect(),
    });
    let forgives_edges = faults.iter().any(|fault| fault.extent == Extent::Edge);
    let trial = |check: Option<CheckId>, sequences: Vec<Sequence>| {
        trial(subject.clone(), check, sequences, forgives_edges)
    };

    let mut trials = Vec::new();
    for fault in faults.iter().filter(|fault| fault.extent != Extent::Edge) {
        let check = Some(class.check(Group::CALLS, &fault.methods[0]));
        for example in fault.examples.iter().take(EXAMPLES) {
            trials.push(trial(
                check.clone(),
                vec![example.mismatch.sequence.clone()],
            ));
        }
        let others = fault.failing.iter().take(OTHER_FAILURES);
        trials.push(trial(check, others.cloned().collect()));
    }
    let passing: Vec<Sequence> = passing
        .iter()
        .map(|&index| class.sequences[index].clone())
        .collect();
    let short = passing
        .iter()
        .filter(|sequence| sequence.exchanges.len() < SHORT);
    for sequence in short.rev().step_by(4).take(PASSES) {
        let check = class.check(Group::CALLS, class.names()[0]);
        trials.push(trial(Some(check), vec![sequence.clone()]));
    }
    for batch in batches(&passing, CALLS_PER_RUN) {
        trials.push(trial(None, batch.to_vec()));
    }
    Ok(trials)
}

/// With `forgives_edges`, a call that the model refuses may go wrong, as it did before any edit.
fn trial(
    subject: Subject<'_>,
    check: Option<CheckId>,
    sequences: Vec<Sequence>,
    forgives_edges: bool,
) -> Trial<'_> {
    Trial {
        check,
        size: sequences
            .iter()
            .map(|sequence| sequence.exchanges.len())
            .sum(),
        is_known_to_end: false,
        run: Box::new(move |session, variant| {
            let counts = |mismatch: &Mismatch| {
                !(forgives_edges && subject.class.is_refused(mismatch.last()))
            };
            let results = subject
                .on(variant)
                .run(session, &sequences, LimitTier::Doubted)?;
            let mut mismatches = results.into_iter().flat_map(|compared| compared.mismatches);
            Ok(match mismatches.find(counts) {
                None => Nearness::Right,
                Some(mismatch) if mismatch.is_unanswered() => Nearness::Broken,
                Some(_) => Nearness::Wrong,
            })
        }),
    }
}
