//! The `stack` group: drives a student's Stack through the conformance suite, and names its faults.

use std::str::FromStr;

use anyhow::Result;

use super::conformance::{Breach, ItemType, REFUSED, Scenario, Step, judge, script, shorten};
use super::findings::{STACK_CANNOT_GROW, STACK_INEFFICIENT};
use super::stack_faults;
use crate::kinds::compile::{Compiled, needs_class};
use crate::kinds::structure::stack::STACK;
use crate::program::session::{LimitTier, Session};
use crate::result::check_results::CheckResults;
use crate::result::ending::abnormal_exit;
use crate::result::observation::Observation;
use crate::result::{CheckId, Group, Verdict};
use crate::run::jvm::Request;
use crate::text::{clip, pattern};

/// Enough that any constant-time stack is done in a small part of the time limit, and no linear
/// one in many times it.
const EFFICIENT_ITEMS: usize = 600_000;
/// A linked stack allocates about 25 bytes a call, and one that prints each call a few hundred.
const MAX_BYTES_PER_CALL: u64 = 1000;
const CALLS_FILE: &str = "calls.txt";

pub struct StackDriver<'d, 'a> {
    pub compiled: &'d Compiled,
    pub session: &'d mut Session<'a>,
}

pub fn check(
    compiled: &Compiled,
    session: &mut Session<'_>,
    results: &mut CheckResults<'_>,
) -> Result<()> {
    if !results.wants(Group::STACK) {
        return Ok(());
    }
    if !compiled.has(STACK) {
        results.fill(Group::STACK, &needs_class(STACK));
        return Ok(());
    }
    session.begin_group();
    let mut driver = StackDriver { compiled, session };
    let kind = driver.usable_kind()?;
    let mut verdicts: Vec<(CheckId, Verdict)> = Vec::new();
    let growth = Group::STACK.check(Scenario::Growth.to_string());
    let mut growth_timed_out = false;
    for id in results.checks_of(Group::STACK) {
        let verdict = match Scenario::from_str(&id.name) {
            Ok(scenario) => {
                let seen = driver.perform(scenario, kind)?;
                growth_timed_out |= id == growth && (seen.timed_out() || seen.ran_out_of_steps());
                driver.verdict_on(scenario, kind, &seen)?
            }
            // What has no time for a few thousand items would only wait out the limit with more.
            Err(_) if growth_timed_out => needs_growth(&growth),
            Err(_) => {
                let failed = verdicts
                    .iter()
                    .any(|(id, it)| *id == growth && !it.passed());
                driver.efficiency(kind, failed.then(|| growth.clone()))?
            }
        };
        verdicts.push((id, verdict));
    }
    stack_faults::unify(&mut verdicts);
    for (id, verdict) in verdicts {
        results.record(id, verdict);
    }
    Ok(())
}

fn replies(seen: &Observation) -> Vec<String> {
    seen.stdout.lines().map(str::to_owned).collect()
}

impl StackDriver<'_, '_> {
    fn request(&self, arguments: Vec<String>, calls: String) -> Request {
        Request {
            main: "mazegrade.StackDriver".to_owned(),
            arguments,
            classpath: self.compiled.classpath.clone(),
            size: Some(calls.lines().count()),
            files: vec![(CALLS_FILE.to_owned(), calls.into_bytes())],
            ..Request::default()
        }
    }

    fn calls(&self, steps: &[Step]) -> Request {
        let line =
            |(which, call): &Step| format!("{which} {} {}\n", call.method(), call.argument());
        self.request(
            vec![CALLS_FILE.to_owned()],
            steps.iter().map(line).collect(),
        )
    }

    pub fn explore(&mut self, steps: &[Step]) -> Result<Observation> {
        self.session
            .observe(&self.calls(steps), LimitTier::Exploring)
    }

    /// The exception with which the stack refuses `null`, if it does. The handout leaves that open.
    pub fn null_refusal(&mut self) -> Result<Option<String>> {
        let request = self.request(vec![CALLS_FILE.to_owned()], "0 push null\n".to_owned());
        let seen = self.session.observe(&request, LimitTier::Exploring)?;
        let thrown = pattern!(r"^threw (java\.lang\.\w+Exception)\n$").captures(&seen.stdout);
        Ok(thrown.map(|found| found[1].to_owned()))
    }

    /// The messages of the exceptions that `pop` and `peek` throw on an empty stack.
    pub fn refusal_messages(&mut self) -> Result<[String; 2]> {
        let request = self.request(Vec::new(), String::new());
        let seen = self.session.observe(&request, LimitTier::Light)?;
        let mut messages = seen.stdout.split('\0').map(|it| clip(it, 1000));
        Ok([(); 2].map(|()| messages.next().unwrap_or_default()))
    }

    /// A type that the stack can hold, so that a cast to one type costs `mixed-types` alone.
    fn usable_kind(&mut self) -> Result<ItemType> {
        for kind in ItemType::ALL {
            let seen = self.explore(&script(kind, "+?-"))?;
            if !seen.stdout.lines().any(stack_faults::is_type_error) {
                return Ok(kind);
            }
        }
        Ok(ItemType::Integer)
    }

    fn perform(&mut self, scenario: Scenario, kind: ItemType) -> Result<Observation> {
        let steps = scenario.steps(kind);
        let breach = |seen: &Observation| judge(scenario, &steps, &replies(seen));
        let conforms = |seen: &Observation| abnormal_exit(seen).is_none() && breach(seen).is_none();
        self.session
            .confirm(&self.calls(&steps), LimitTier::Light, &conforms)
    }

    fn verdict_on(
        &mut self,
        scenario: Scenario,
        kind: ItemType,
        seen: &Observation,
    ) -> Result<Verdict> {
        let ending = abnormal_exit(seen).map(|it| Verdict {
            evidence: Vec::new(),
            ..it
        });
        let Some(found) = judge(scenario, &scenario.steps(kind), &replies(seen)) else {
            return Ok(ending.unwrap_or_else(Verdict::pass));
        };
        if let (None, Some(ending)) = (&found.actual, ending) {
            let lead = format!("on a new stack, {}: ", found.calls());
            return Ok(ending.after(&lead).because(stack_faults::name(&found)));
        }
        let shortest = self.shorten(scenario, found)?;
        let fault = match self.in_the_items(&shortest)? {
            Some(deeper) => stack_faults::name(&deeper),
            None => stack_faults::name(&shortest),
        };
        Ok(Verdict::fail(fault, shortest.message()))
    }

    fn shorten(&mut self, scenario: Scenario, found: Breach) -> Result<Breach> {
        // A call that ends the program may take the JVM with it, which makes each try slow.
        let budget = if found.actual.is_some() {
            self.session.exploring_budget()
        } else {
            6
        };
        let mut stopped = false;
        shorten(found, budget, |steps| {
            if stopped {
                return Ok(None);
            }
            let seen = self.explore(steps)?;
            stopped = seen.stopped();
            Ok(judge(scenario, steps, &replies(&seen)).filter(|_| !stopped))
        })
    }

    /// What goes wrong when the stack is emptied in place of the last call of `breach`.
    fn in_the_items(&mut self, breach: &Breach) -> Result<Option<Breach>> {
        let Some(steps) = stack_faults::draining(breach) else {
            return Ok(None);
        };
        let replies = replies(&self.explore(&steps)?);
        if let Some(wrong_item) = judge(Scenario::LifoOrder, &steps, &replies) {
            return Ok(Some(wrong_item).filter(|it| it.expected != REFUSED));
        }
        Ok(judge(Scenario::EmptyPop, &steps, &replies).filter(Breach::returned_an_item))
    }

    /// `failed_growth` is the check on a growing stack, if that failed.
    fn efficiency(&mut self, kind: ItemType, failed_growth: Option<CheckId>) -> Result<Verdict> {
        // A last item that differs must come back, unless items are already known to go astray.
        let last = kind.spell(if failed_growth.is_some() { 1 } else { 2 });
        let arguments = vec![EFFICIENT_ITEMS.to_string(), kind.spell(1), last];
        let request = self.request(arguments, String::new());
        let judge = |seen: &Observation| judge_at_size(seen, failed_growth.as_ref());
        let passes = |seen: &Observation| judge(seen).passed() || failed_growth.is_some();
        let seen = self.session.confirm(&request, LimitTier::Heavy, &passes)?;
        Ok(judge(&seen))
    }
}

fn needs_growth(growth: &CheckId) -> Verdict {
    Verdict::skipped(growth.clone(), "a stack that passes stack/growth")
}

/// The driver names each method before it calls it, and ends with what it measured.
fn judge_at_size(seen: &Observation, failed_growth: Option<&CheckId>) -> Verdict {
    let last_line = seen.stdout.lines().next_back().unwrap_or_default();
    let allocated = last_line.strip_prefix("allocated ");
    if let Some(bytes) = allocated.and_then(|bytes| bytes.parse::<u64>().ok()) {
        if bytes > MAX_BYTES_PER_CALL {
            let message = "push or pop takes longer the more the stack holds: it keeps copying \
                           its items. Grow an array by a factor, not by a fixed number";
            return Verdict::fail(STACK_INEFFICIENT, message);
        }
        return abnormal_exit(seen).unwrap_or_else(Verdict::pass);
    }
    if let Some(growth) = failed_growth {
        return needs_growth(growth);
    }
    if seen.timed_out() {
        let message = format!(
            "{} takes longer the more the stack holds, and ran out of time with \
             {EFFICIENT_ITEMS} items. No call should walk or shift the items",
            clip(last_line, 20)
        );
        return Verdict::fail(STACK_INEFFICIENT, message);
    }
    let verdict = match abnormal_exit(seen) {
        Some(ending) => ending.after(&format!("with {EFFICIENT_ITEMS} items, ")),
        None if last_line.contains(' ') => {
            let message = format!(
                "the stack has a fixed capacity: it {}",
                clip(last_line, 120)
            );
            Verdict::fail(STACK_CANNOT_GROW, message)
        }
        None => {
            let message = "the stack has a fixed capacity: it ends the program when it is full";
            Verdict::fail(STACK_CANNOT_GROW, message)
        }
    };
    verdict.because(STACK_CANNOT_GROW)
}
