//! Measures a TestStack by the faulty stacks on which it behaves differently than on correct ones.

use anyhow::Result;
use itertools::Itertools;

use super::compile::{Compiled, needs_class};
use super::results::CheckResults;
use super::session::{LimitTier, Session};
use super::stack::StackDriver;
use crate::judge::classes::Class;
use crate::judge::ending::{abnormal_exit, is_frame};
use crate::judge::noise::Baseline;
use crate::judge::structure::stack::{EXCEPTION, STACK, TEST};
use crate::result::observation::Observation;
use crate::result::{CheckId, Evidence, Finding, FindingId, Group, ReviewId, Verdict};
use crate::run::jvm::Request;
use crate::text::{clip, pattern, without_identity_hashes};

const RUNS: &str = "runs";
const LEGIBILITY: &str = "teststack-output";
/// These and the faults are the kinds in MutantStack.java.
const CORRECT: [&str; 4] = ["array", "linked", "vector", "slow"];
/// How many times a fault must show before it counts as caught, so that chance earns nothing.
const SHOWINGS: usize = 3;
const TRANSCRIPT_LINES: usize = 40;

/// Each faulty stack, and what a test that misses it never does.
const FAULTS: [(&str, &str); 28] = [
    (
        "first-in-first-out",
        "never checks the order in which two or more different items come back",
    ),
    (
        "push-overwrites",
        "never checks that an item is still there after a second push",
    ),
    ("pop-returns-null", "never checks the item that pop returns"),
    ("pop-keeps-item", "never checks that pop removes the item"),
    (
        "peek-removes",
        "never checks that peek leaves the item on the stack",
    ),
    (
        "peek-at-bottom",
        "never checks peek on a stack of two or more different items",
    ),
    (
        "stale-after-pop",
        "never checks an item that is pushed after a pop, with others still on the stack",
    ),
    ("new-size-wrong", "never checks the size of a new stack"),
    ("size-never-rises", "never checks size after a push"),
    ("size-never-falls", "never checks size after a pop"),
    ("new-not-empty", "never checks that a new stack is empty"),
    (
        "always-empty",
        "never checks isEmpty on a stack that holds something",
    ),
    (
        "empty-with-one-item",
        "never checks isEmpty on a stack of exactly one item",
    ),
    (
        "not-empty-after-drain",
        "never checks isEmpty after the last item is popped",
    ),
    (
        "empty-pop-returns-null",
        "never reports that popping an empty stack threw nothing",
    ),
    (
        "empty-pop-index-error",
        "never pops an empty stack and checks which exception is thrown",
    ),
    (
        "empty-peek-returns-null",
        "never peeks at an empty stack and reports that nothing was thrown",
    ),
    (
        "empty-peek-index-error",
        "never peeks at an empty stack and tells an index error from the right exception",
    ),
    (
        "empty-peek-null-error",
        "never peeks at an empty stack and tells a null error from the right exception",
    ),
    (
        "wrong-exception",
        "never checks that the exception is the course's own EmptyStackException",
    ),
    (
        "broken-after-exception",
        "never checks that a stack still works after popping it empty has thrown",
    ),
    (
        "broken-after-drain",
        "never empties a stack and then fills it again",
    ),
    (
        "loses-item-at-growth",
        "never checks a stack of more than 10 items, where an array first grows",
    ),
    (
        "fails-at-later-growth",
        "never pushes more than 40 items, so that an array grows several times",
    ),
    (
        "fixed-capacity",
        "never checks a stack of more than 100 items",
    ),
    ("drops-duplicates", "never pushes the same item twice"),
    ("one-element-type", "never tries items of a second type"),
    (
        "shared-storage",
        "never checks that two stacks in use at once keep their items apart",
    ),
];

/// The members of the student's Stack that `classes` use and that ours does not have.
fn foreign_members(classes: &[&Class], own_to_string: bool) -> Vec<String> {
    let ours = [
        "<init>()V",
        "<init>(I)V",
        "push(Ljava/lang/Object;)V",
        "pop()Ljava/lang/Object;",
        "peek()Ljava/lang/Object;",
    ];
    let used = classes
        .iter()
        .flat_map(|class| &class.uses)
        .filter(|used| used.class == STACK);
    let foreign = used.filter(|used| {
        let member = format!("{}{}", used.name, used.descriptor);
        !ours.contains(&member.as_str())
            && !["isEmpty()Z", "size()I"].contains(&member.as_str())
            && (used.name != "toString" || own_to_string)
    });
    foreign
        .map(|used| {
            if used.name == "<init>" {
                "a constructor".to_owned()
            } else {
                used.name.clone()
            }
        })
        .collect()
}

/// A line that reads like the report of an error. Free text is too loose to take points for that.
fn complaint(seen: &Observation) -> Option<String> {
    let alarm =
        pattern!(r"\b(ERROR|FAIL(ED|URE)?)\b|(?i:^\W*(error|fail(ed|ure)?)\b|\bfailed\W*$)");
    let calm = pattern!(r"(?i)\b(0|no|none|zero|pass\w*|if)\b");
    let mut lines = seen.stdout.lines().chain(seen.stderr.lines());
    lines
        .find(|line| alarm.is_match(line) && !calm.is_match(line))
        .map(|line| clip(&without_identity_hashes(line.trim()), 80))
}

fn transcript(title: &str, seen: &Observation) -> Evidence {
    let both = seen
        .stdout
        .lines()
        .chain(seen.stderr.lines())
        .filter(|line| !is_frame(line) || line.contains(TEST));
    let text = both.collect::<Vec<&str>>().join("\n");
    let silent = || Evidence::Text {
        title: title.to_owned(),
        text: "(it printed nothing)".to_owned(),
    };
    Evidence::output(title, &text, TRANSCRIPT_LINES).unwrap_or_else(silent)
}

pub fn check(
    compiled: &Compiled,
    session: &mut Session<'_>,
    results: &mut CheckResults<'_>,
) -> Result<()> {
    let legibility =
        Verdict::manual("how easily TestStack's output shows whether the Stack has errors");
    results.record(Group::Style.check(LEGIBILITY), legibility.clone());
    let Some(test) = compiled.classes.get(TEST) else {
        results.fill(Group::TestStack, &needs_class(TEST));
        return Ok(());
    };
    if test.written().all(|method| method.name != "main") {
        results.fill(
            Group::TestStack,
            &Verdict::skipped(Group::Compile.check(TEST), "a main method in TestStack"),
        );
        return Ok(());
    }
    let involved = compiled.classes.used_by(test, STACK);
    let own_to_string = compiled
        .classes
        .get(STACK)
        .is_some_and(|stack| stack.written().any(|it| it.name == "toString"));
    let foreign = foreign_members(&involved, own_to_string);
    if !foreign.is_empty() {
        let reason = format!(
            "TestStack uses members that only its own Stack has ({}), so it cannot run on ours and is marked by hand",
            crate::text::some_of(&foreign)
        );
        results.fill(
            Group::TestStack,
            &Verdict::review(ReviewId::OwnMembers, reason),
        );
        return Ok(());
    }
    if test
        .uses
        .iter()
        .any(|used| used.name == "$assertionsDisabled")
    {
        results.notes.push(
            "TestStack uses assert, which does nothing under plain `java`, as the handout runs it"
                .to_owned(),
        );
    }
    if involved.iter().any(|class| {
        class
            .mentions
            .iter()
            .any(|name| name.starts_with("java.lang.reflect."))
    }) {
        results.notes.push(
            "TestStack uses reflection; read it to see that it tests the stack's behaviour"
                .to_owned(),
        );
    }

    // Our stacks copy what the student's own does, where a test that is right about that one would fail on ours.
    session.begin_group();
    let javas = |class: &Class| class.mentions.contains("java.util.EmptyStackException");
    let throws_javas = javas(test)
        && compiled
            .classes
            .get(STACK)
            .map_or(!test.mentions.contains(EXCEPTION), javas);
    let null_refusal = if compiled.has(STACK) {
        StackDriver { compiled, session }.null_refusal()?
    } else {
        None
    };
    let request = |kind: &str| Request {
        main: "mazegrade.TestStackDriver".to_owned(),
        arguments: vec![
            kind.to_uppercase().replace('-', "_"),
            throws_javas.to_string(),
            null_refusal.clone().unwrap_or_else(|| "-".to_owned()),
            own_to_string.to_string(),
        ],
        classpath: compiled.with_our_stack.clone(),
        files: Vec::new(),
    };

    let first = session.confirm(&request(CORRECT[0]), LimitTier::Light, &|seen| {
        abnormal_exit(seen).is_none()
    })?;
    let runs = abnormal_exit(&first).map(|it| Verdict {
        message: format!("on a correct stack: {}", it.message),
        ..it
    });
    if first.stopped() {
        results.fill(
            Group::TestStack,
            &Verdict::skipped(
                Group::TestStack.check(RUNS),
                "a TestStack that finishes on a correct stack",
            ),
        );
    }
    results.record(
        Group::TestStack.check(RUNS),
        runs.unwrap_or_else(Verdict::pass),
    );
    if first.stopped() {
        return Ok(());
    }

    results.notes.extend(complaint(&first).map(|line| {
        format!("on a correct stack TestStack prints \"{line}\". If that reports an error, the test is wrong, and the tests after it may never run")
    }));

    // Correct runs come before and after the faulty ones, so that a clock that ticks in between shows as noise.
    let mut correct = vec![first];
    let run_correct = |session: &mut Session<'_>, correct: &mut Vec<Observation>| -> Result<()> {
        for kind in CORRECT {
            correct.extend(
                Some(session.observe(&request(kind), LimitTier::Heavy)?)
                    .filter(|seen| !seen.stopped()),
            );
        }
        Ok(())
    };
    run_correct(session, &mut correct)?;
    let mut faulty: Vec<Vec<Observation>> = Vec::new();
    let early = Baseline::of(&correct);
    // A timeout counts as a catch, so a faulty stack must get all the time that the correct ones had.
    for (name, _) in FAULTS {
        let mut runs = vec![session.observe(&request(name), LimitTier::Heavy)?];
        while runs.len() < SHOWINGS
            && runs
                .iter()
                .all(|seen| !seen.stopped() && early.differs(seen))
        {
            runs.push(session.observe(&request(name), LimitTier::Heavy)?);
        }
        faulty.push(runs);
    }
    run_correct(session, &mut correct)?;

    let baseline = Baseline::of(&correct);
    let mut failing = None;
    let mut missed = Vec::new();
    for ((name, advice), runs) in FAULTS.into_iter().zip(&faulty) {
        let caught = runs.iter().all(|seen| baseline.differs(seen));
        failing = failing.or((caught && !runs[0].stopped()).then_some((name, &runs[0])));
        let mut verdict = Verdict::pass();
        if !caught {
            verdict = Verdict::fail(FindingId::TeststackMisses, advice);
            missed.push((Group::TestStack.check(name), verdict.clone()));
        }
        results.record(Group::TestStack.check(name), verdict);
    }
    record_misses(missed, results);
    let (name, failing) = failing.unwrap_or((FAULTS[0].0, &faulty[0][0]));
    let transcripts = [
        transcript("On a correct stack", &correct[0]),
        transcript(&format!("On a faulty stack ({name})"), failing),
    ];
    results.record(
        Group::Style.check(LEGIBILITY),
        legibility.showing(transcripts),
    );
    Ok(())
}

/// Makes one finding of all the faults that were missed, with the advice for each visible one.
fn record_misses(mut missed: Vec<(CheckId, Verdict)>, results: &mut CheckResults<'_>) {
    missed.sort_by_key(|(id, _)| results.hides(id));
    let Some((example, verdict)) = missed.first() else {
        return;
    };
    let shown = missed
        .iter()
        .filter(|(id, _)| !results.hides(id) || results.hides(example));
    let advice = shown.map(|(_, verdict)| &verdict.message).join("\n");
    results.add_finding(Finding {
        message: format!(
            "TestStack misses {} of {} faulty stacks",
            missed.len(),
            FAULTS.len()
        ),
        checks: missed.iter().map(|(id, _)| id.clone()).collect(),
        evidence: Vec::from_iter(Evidence::output("It", &advice, FAULTS.len())),
        ..Finding::of(example, verdict)
    });
}
