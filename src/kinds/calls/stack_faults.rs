//! Names the fault in a Stack from the shortest calls that show it.

use super::conformance::{Breach, Call, REFUSED, Scenario, Step, model};
use crate::result::{CheckId, FindingId, Verdict};

/// A fault that needs this many items to show is one of growth.
const SEVERAL: usize = 4;

fn pushes(steps: &[Step]) -> usize {
    steps
        .iter()
        .filter(|(_, call)| matches!(call, Call::Push(..)))
        .count()
}

/// Whether a reply is the exception that a cast, or an array of one type, throws.
pub fn is_type_error(reply: &str) -> bool {
    let names = [
        "ClassCastException",
        "ArrayStoreException",
        "IllegalArgumentException",
    ];
    names.iter().any(|name| reply.ends_with(name))
}

/// The calls that empty the stack after all but the last step of `breach`, and then pop once more.
///
/// If those go wrong too, `size`, `isEmpty` or `peek` only told the truth about wrong items.
pub fn draining(breach: &Breach) -> Option<Vec<Step>> {
    let (&(which, last), earlier) = breach.steps.split_last()?;
    if !matches!(last, Call::Size | Call::IsEmpty | Call::Peek) || breach.expected == REFUSED {
        return None;
    }
    let mut steps = earlier.to_vec();
    steps.resize(earlier.len() + pushes(earlier) + 1, (which, Call::Pop));
    let replies = model(&steps);
    let held = replies[earlier.len()..]
        .iter()
        .take_while(|it| *it != REFUSED)
        .count();
    steps.truncate(earlier.len() + held + 1);
    Some(steps)
}

/// The fault that `breach` shows, which should be as short as it can be made.
pub fn name(breach: &Breach) -> FindingId {
    let (&(_, last), earlier) = breach.steps.split_last().expect("a breach has a step");
    let actual = breach.actual.as_deref().unwrap_or_default();
    let threw = actual.starts_with("threw");
    if breach.expected == REFUSED {
        return match actual {
            _ if breach.returned_an_item() => FindingId::StackWrongPop,
            _ if threw => FindingId::StackWrongException,
            _ => FindingId::StackNoException,
        };
    }
    if breach.steps.iter().any(|&(which, _)| which == 1) {
        return FindingId::StackSharedStorage;
    }
    if is_type_error(actual) {
        return FindingId::StackOneType;
    }
    if model(earlier).iter().any(|reply| reply == REFUSED) {
        return FindingId::StackBrokenAfterException;
    }
    let peeks_first = earlier.iter().any(|&(_, call)| call == Call::Peek);
    match last {
        Call::Push(..) if pushes(earlier) == 0 => FindingId::StackDoesNothing,
        Call::Push(..) => FindingId::StackCannotGrow,
        Call::Peek => FindingId::StackWrongPeek,
        Call::Size => FindingId::StackWrongSize,
        Call::IsEmpty => FindingId::StackWrongIsEmpty,
        Call::Pop if peeks_first => FindingId::StackWrongPeek,
        Call::Pop if pushes(earlier) >= SEVERAL => FindingId::StackLosesItems,
        Call::Pop if pushes(earlier) == 1 => FindingId::StackWrongPop,
        Call::Pop if breach.returned_an_item() && pushes(earlier) == earlier.len() => {
            FindingId::StackNotLifo
        }
        Call::Pop if breach.returned_an_item() => FindingId::StackWrongPop,
        Call::Pop => FindingId::StackLosesItems,
    }
}

/// Gives the failures that one fault leads to that fault's name.
///
/// A stack that holds the wrong items goes wrong in most scenarios, and differently in each. The
/// first such failure names them all, and so it does those that need more than a plain stack does.
pub fn unify(verdicts: &mut [(CheckId, Verdict)]) {
    use FindingId::{
        NotRun, StackBrokenAfterException, StackCannotGrow, StackDoesNothing, StackLosesItems,
        StackNotLifo, StackSharedStorage, StackWrongPop,
    };
    let fails = |scenario: Scenario| {
        let mut failed = verdicts.iter().filter(|(_, verdict)| !verdict.passed());
        failed.any(|(id, _)| id.name == scenario.to_string())
    };
    let in_the_items = |fault: &FindingId| {
        matches!(
            fault,
            StackDoesNothing | StackNotLifo | StackLosesItems | StackCannotGrow | StackWrongPop
        )
    };
    let faults: Vec<FindingId> = verdicts.iter().filter_map(|(_, it)| it.finding()).collect();
    let Some(mut root) = faults.iter().copied().find(in_the_items) else {
        return;
    };
    // Neither peek nor pop gives an item back, and neither size nor isEmpty knows of it.
    let nothing_works = [
        Scenario::PushPeekPop,
        Scenario::Size,
        Scenario::IsEmpty,
        Scenario::PeekChangesNothing,
    ];
    if nothing_works.into_iter().all(fails)
        && (fails(Scenario::EmptyPop) || fails(Scenario::NewStack))
    {
        root = StackDoesNothing;
    }
    let is_basic = fails(Scenario::LifoOrder) || fails(Scenario::PushPeekPop);
    for (_, verdict) in verdicts.iter_mut() {
        let Some(fault) = verdict.finding().filter(|&it| it != NotRun) else {
            continue;
        };
        let needs_more = matches!(fault, StackSharedStorage | StackBrokenAfterException);
        if root == StackDoesNothing || in_the_items(&fault) || (is_basic && needs_more) {
            verdict.cause = Some(root.into());
        }
    }
}
