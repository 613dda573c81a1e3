//! Takes the Rust reference through the checks that apply to it.

use strum::IntoEnumIterator;

use crate::course::{Case, Suite};
use crate::kinds::calls::conformance::{Call, ItemType, REFUSED, Scenario, Step};
use crate::kinds::calls::{conformance, stack_faults};
use crate::kinds::mazes::blessed;
use crate::result::check_results::CheckResults;
use crate::result::diff::diff;
use crate::result::{Assessment, CheckId, Group, Selection, Symptom, Verdict};

pub fn assess(suite: &Suite, only: &Selection) -> Assessment {
    let mut verdicts: Vec<(CheckId, Verdict)> = Vec::new();
    if suite
        .assignment
        .groups
        .iter()
        .any(|it| it.kind == Group::STACK)
    {
        verdicts
            .extend(Scenario::iter().map(|it| (Group::STACK.check(it.to_string()), conforms(it))));
    }
    verdicts.extend(
        suite
            .stored()
            .map(|case| (case.id(), is_blessed(suite, case))),
    );
    for case in &suite.text_cases {
        let file = suite.path(&case.expected_file());
        verdicts.push((
            case.id(),
            if case.expected.is_some() {
                Verdict::pass()
            } else {
                missing(&file)
            },
        ));
    }
    let ids: Vec<CheckId> = verdicts.iter().map(|(id, _)| id.clone()).collect();
    let mut results = CheckResults::new(suite, &ids, only);
    for (id, verdict) in verdicts {
        // Each stale file is a finding of its own, so that each is named.
        if !verdict.passed() {
            results.add_finding(crate::result::Finding::of(&id, &verdict));
        }
        results.record(id, verdict);
    }
    results.finish()
}

fn missing(file: &std::path::Path) -> Verdict {
    Verdict::fail(
        Symptom::WRONG_TEXT,
        format!("{} is missing; --bless writes it", file.display()),
    )
}

fn is_blessed(suite: &Suite, case: &Case) -> Verdict {
    let file = suite.path(&case.expected_file());
    let Some(expected) = &case.expected else {
        return missing(&file);
    };
    if blessed::is_blessed(suite, case) {
        return Verdict::pass();
    }
    let message = format!(
        "the reference does not print what {} holds; --bless rewrites it",
        file.display()
    );
    let printed = suite.assignment.expected(&case.maze, case.agenda);
    Verdict::fail(Symptom::WRONG_TEXT, message).showing([diff(expected, &printed)])
}

fn conforms(scenario: Scenario) -> Verdict {
    let steps = scenario.steps(ItemType::Integer);
    match conformance::judge(scenario, &steps, &drive(&steps)) {
        Some(breach) => Verdict::fail(stack_faults::name(&breach), breach.message()),
        None => Verdict::pass(),
    }
}

fn drive(steps: &[Step]) -> Vec<String> {
    let mut stacks: [mazegrade::Stack<String>; 2] = Default::default();
    let returned = |value: &dyn std::fmt::Display| format!("returned {value}");
    let mut replies = Vec::new();
    for &(which, call) in steps {
        let stack = &mut stacks[which];
        replies.push(match call {
            Call::Push(..) => {
                stack.push(call.argument());
                "returned".to_owned()
            }
            Call::Pop => stack
                .pop()
                .map_or(REFUSED.to_owned(), |item| returned(&item)),
            Call::Peek => stack
                .peek()
                .map_or(REFUSED.to_owned(), |item| returned(item)),
            Call::Size => returned(&stack.size()),
            Call::IsEmpty => returned(&stack.is_empty()),
        });
    }
    replies
}
