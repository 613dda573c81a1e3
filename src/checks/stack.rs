//! Drives the Rust `Stack` and a student's `Stack.java` through the conformance suite.

use anyhow::Result;
use mazegrade::Stack;

use crate::checks::cs367::STACK;
use crate::checks::parts::{Parts, needs};
use crate::checks::results::CheckResults;
use crate::checks::session::{LimitTier, Session};
use crate::judge::conformance::{
    Breach, Call, Kind, REFUSED, SCENARIOS, Scenario, Step, judge, script, shorten,
};
use crate::judge::ending::abnormal_exit;
use crate::result::Verdict;
use crate::result::observation::Observation;
use crate::run::jvm::Request;

pub const EFFICIENT: &str = "efficient";
/// Enough that any constant-time stack is done in a small part of the time limit, and no linear one in many times it.
const EFFICIENT_ITEMS: usize = 600_000;
/// A linked stack allocates about 25 bytes a call, and one that also prints each call a few hundred.
const MAX_BYTES_PER_CALL: u64 = 1000;
const CALLS_FILE: &str = "calls.txt";

pub fn check_reference() -> Vec<(String, Verdict)> {
    let verdict = |(name, steps): Scenario| {
        let steps = steps(Kind::Integer);
        (
            format!("stack/{name}"),
            Verdict::unless(judge(name, &steps, &drive_reference(&steps)).map(|it| it.message())),
        )
    };
    SCENARIOS.map(verdict).to_vec()
}

fn drive_reference(steps: &[Step]) -> Vec<String> {
    let mut stacks: [Stack<String>; 2] = [Stack::new(), Stack::new()];
    let returned = |value: &dyn std::fmt::Display| format!("returned {value}");
    let reply = |&(which, call): &Step| match call {
        Call::Push(..) => {
            stacks[which].push(call.argument());
            "returned".to_owned()
        }
        Call::Pop => stacks[which]
            .pop()
            .map_or(REFUSED.to_owned(), |item| returned(&item)),
        Call::Peek => stacks[which]
            .peek()
            .map_or(REFUSED.to_owned(), |item| returned(item)),
        Call::Size => returned(&stacks[which].size()),
        Call::IsEmpty => returned(&stacks[which].is_empty()),
    };
    steps.iter().map(reply).collect()
}

fn driver(parts: &Parts, arguments: Vec<String>, calls: String) -> Request {
    let files = vec![(CALLS_FILE.to_owned(), calls.into_bytes())];
    Request {
        main: "mazegrade.StackDriver".to_owned(),
        arguments,
        classpath: parts.with_own_stack.clone(),
        files,
    }
}

fn request(parts: &Parts, steps: &[Step]) -> Request {
    let line = |(which, call): &Step| format!("{which} {} {}\n", call.method(), call.argument());
    driver(
        parts,
        vec![CALLS_FILE.to_owned()],
        steps.iter().map(line).collect(),
    )
}

fn breach(scenario: &str, steps: &[Step], seen: &Observation) -> Option<Breach> {
    judge(
        scenario,
        steps,
        &seen
            .stdout
            .lines()
            .map(str::to_owned)
            .collect::<Vec<String>>(),
    )
}

/// The exception with which the student's stack refuses `null`, if it does. The handout leaves that open.
pub fn null_refusal(parts: &Parts, session: &mut Session<'_>) -> Result<Option<String>> {
    let seen = session.observe(
        &driver(
            parts,
            vec![CALLS_FILE.to_owned()],
            "0 push null\n".to_owned(),
        ),
        LimitTier::Exploring,
    )?;
    let thrown =
        crate::text::pattern!(r"^threw (java\.lang\.\w+Exception)\n$").captures(&seen.stdout);
    Ok(thrown.map(|found| found[1].to_owned()))
}

pub fn check(
    parts: &Parts,
    session: &mut Session<'_>,
    results: &mut CheckResults<'_>,
) -> Result<()> {
    if !parts.has(STACK) {
        results.fill("stack/", &needs(STACK));
        return Ok(());
    }
    session.begin_group();
    let kind = usable_kind(parts, session)?;
    let mut grows = true;
    for (name, steps) in SCENARIOS {
        let verdict = scenario(parts, session, name, &steps(kind))?;
        grows &= name != "growth" || verdict.passed();
        results.record(format!("stack/{name}"), verdict);
    }
    results.record(
        format!("stack/{EFFICIENT}"),
        efficiency(parts, session, kind, grows)?,
    );
    Ok(())
}

/// A type that the stack can hold, so that a cast to one type costs `mixed-types` alone.
fn usable_kind(parts: &Parts, session: &mut Session<'_>) -> Result<Kind> {
    for kind in Kind::ALL {
        let seen = session.observe(&request(parts, &script(kind, "+?-")), LimitTier::Exploring)?;
        let wrong_type = [
            "ClassCastException",
            "ArrayStoreException",
            "IllegalArgumentException",
        ];
        if !wrong_type.iter().any(|name| seen.stdout.contains(name)) {
            return Ok(kind);
        }
    }
    Ok(Kind::Integer)
}

fn scenario(
    parts: &Parts,
    session: &mut Session<'_>,
    name: &str,
    steps: &[Step],
) -> Result<Verdict> {
    let conforms =
        |seen: &Observation| abnormal_exit(seen).is_none() && breach(name, steps, seen).is_none();
    let seen = session.confirm(&request(parts, steps), LimitTier::Light, &conforms)?;
    let (found, abnormal_exit) = (breach(name, steps, &seen), abnormal_exit(&seen));
    let Some(found) = found.filter(|found| found.actual.is_some() || abnormal_exit.is_none())
    else {
        return Ok(abnormal_exit.map_or_else(Verdict::pass, |verdict| Verdict {
            evidence: Vec::new(),
            ..verdict
        }));
    };
    // A call that ends the program may take the JVM with it, which makes each try slow.
    let budget = if found.actual.is_some() {
        session.exploring_budget()
    } else {
        6
    };
    let mut stopped = false;
    let shortest = shorten(found, budget, |steps| {
        if stopped {
            return Ok(None);
        }
        let seen = session.observe(&request(parts, steps), LimitTier::Exploring)?;
        stopped = seen.stopped();
        Ok(breach(name, steps, &seen).filter(|_| !stopped))
    })?;
    // Scenarios that shrink to the same calls, whatever the items, have met the same bug.
    let methods: Vec<&str> = shortest
        .steps
        .iter()
        .map(|(_, call)| call.method())
        .take(40)
        .collect();
    Ok(Verdict::fail(shortest.message()).because(methods.join(" ")))
}

fn efficiency(
    parts: &Parts,
    session: &mut Session<'_>,
    kind: Kind,
    grows: bool,
) -> Result<Verdict> {
    let linear = "push or pop takes longer the more the stack holds";
    let judge = |seen: &Observation| {
        let allocated = seen
            .stdout
            .trim()
            .strip_prefix("allocated ")
            .and_then(|bytes| bytes.parse::<u64>().ok());
        match allocated {
            _ if seen.timed_out() && grows => Verdict::fail(format!(
                "{linear}: {EFFICIENT_ITEMS} pushes and pops ran out of time. Keep the top where no call walks or shifts the rest"
            )),
            Some(bytes) if bytes > MAX_BYTES_PER_CALL * 2 * EFFICIENT_ITEMS as u64 => {
                Verdict::fail(format!(
                    "{linear}: it keeps copying its items. Grow an array by a factor, not by a fixed number"
                ))
            }
            Some(_) => abnormal_exit(seen).unwrap_or_else(Verdict::pass),
            None if !grows => Verdict::skipped("a stack that passes stack/growth"),
            None => abnormal_exit(seen).unwrap_or_else(|| {
                let did = if seen.stdout.is_empty() {
                    "ended the program"
                } else {
                    seen.stdout.trim()
                };
                Verdict::fail(format!(
                    "with {EFFICIENT_ITEMS} items, the stack {}",
                    crate::text::clip(did, 100)
                ))
            }),
        }
    };
    let request = driver(
        parts,
        vec![EFFICIENT_ITEMS.to_string(), kind.spell(1)],
        String::new(),
    );
    Ok(judge(&session.confirm(
        &request,
        LimitTier::Heavy,
        &|seen| judge(seen).passed(),
    )?))
}
