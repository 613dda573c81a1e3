//! Drives a student's Stack through the conformance suite, and names its faults.

use anyhow::Result;

use super::conformance::{Breach, ItemType, REFUSED, Scenario, Step, judge, script, shorten};
use super::findings::{STACK_CANNOT_GROW, STACK_INEFFICIENT};
use super::stack_faults;
use crate::course::names::Names;
use crate::program::limits::LimitTier;
use crate::program::session::Session;
use crate::result::FindingId;
use crate::result::ending::{Failure, abnormal_exit};
use crate::result::observation::Observation;
use crate::run::jvm::Request;
use crate::text::{clip, pattern};

/// Enough that any constant-time stack is done in a small part of the time limit, and no linear
/// one in many times it.
const EFFICIENT_ITEMS: usize = 600_000;
/// A linked stack allocates about 25 bytes a call, and one that prints each call a few hundred.
const MAX_BYTES_PER_CALL: u64 = 1000;
const CALLS_FILE: &str = "calls.txt";

pub struct StackDriver<'d, 'a> {
    pub session: &'d mut Session<'a>,
}

pub fn replies(seen: &Observation) -> Vec<String> {
    seen.stdout.lines().map(str::to_owned).collect()
}

impl StackDriver<'_, '_> {
    fn request(&self, arguments: Vec<String>, calls: String) -> Request {
        Request {
            main: "mazegrade.StackDriver".to_owned(),
            arguments,
            classpath: self.session.program.classpath(),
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
    pub fn usable_kind(&mut self) -> Result<ItemType> {
        for kind in ItemType::ALL {
            let seen = self.explore(&script(kind, "+?-"))?;
            if !seen.stdout.lines().any(stack_faults::is_type_error) {
                return Ok(kind);
            }
        }
        Ok(ItemType::Integer)
    }

    pub fn perform(&mut self, scenario: Scenario, kind: ItemType) -> Result<Observation> {
        let steps = scenario.steps(kind);
        let breach = |seen: &Observation| judge(scenario, &steps, &replies(seen));
        let conforms = |seen: &Observation| abnormal_exit(seen).is_none() && breach(seen).is_none();
        self.session
            .confirm(&self.calls(&steps), LimitTier::Light, &conforms)
    }

    /// What went wrong in `seen`, and the fault that it shows.
    pub fn failure_in(
        &mut self,
        scenario: Scenario,
        kind: ItemType,
        seen: &Observation,
    ) -> Result<Option<(Failure, FindingId)>> {
        let names = self.session.program.names();
        let ending = abnormal_exit(seen).map(|it| Failure {
            evidence: Vec::new(),
            ..it
        });
        let Some(found) = judge(scenario, &scenario.steps(kind), &replies(seen)) else {
            return Ok(ending.map(|it| (it.clone(), it.cause.finding())));
        };
        if let (None, Some(ending)) = (&found.actual, ending) {
            let lead = format!("on a new stack, {}: ", found.calls(names));
            return Ok(Some((ending.after(&lead), stack_faults::name(&found))));
        }
        let shortest = self.shorten(scenario, found)?;
        let fault = stack_faults::name(self.in_the_items(&shortest)?.as_ref().unwrap_or(&shortest));
        Ok(Some((Failure::new(fault, shortest.message(names)), fault)))
    }

    fn shorten(&mut self, scenario: Scenario, found: Breach) -> Result<Breach> {
        // A call that ends the program may take the JVM with it, which makes each try slow.
        // Otherwise every program gets as many tries, since a fault is named from the shortest calls.
        let budget = if found.actual.is_some() { 150 } else { 6 };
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

    /// Fills a stack and empties it. `grows` says whether it passed the check on growing.
    pub fn measure(&mut self, kind: ItemType, grows: bool) -> Result<Observation> {
        // A last item that differs must come back, unless items are already known to go astray.
        let last = kind.spell(if grows { 2 } else { 1 });
        let request = self.request(
            vec![EFFICIENT_ITEMS.to_string(), kind.spell(1), last],
            String::new(),
        );
        let names = self.session.program.names();
        self.session.confirm(&request, LimitTier::Heavy, &|seen| {
            !grows || failure_at_size(seen, names).is_none()
        })
    }
}

/// The bytes that each call allocated, if the measurement got to its end.
pub fn allocated(seen: &Observation) -> Option<u64> {
    seen.stdout
        .lines()
        .next_back()?
        .strip_prefix("allocated ")?
        .parse()
        .ok()
}

/// The driver names each method before it calls it, and ends with what it measured.
pub fn failure_at_size(seen: &Observation, names: &Names) -> Option<(Failure, FindingId)> {
    let found = |fault: FindingId, message: String| Some((Failure::new(fault, message), fault));
    let last_line = seen.stdout.lines().next_back().unwrap_or_default();
    match (allocated(seen), abnormal_exit(seen)) {
        (Some(bytes), _) if bytes > MAX_BYTES_PER_CALL => found(
            STACK_INEFFICIENT,
            names.say(
                "$push or $pop takes longer the more the stack holds: it keeps copying its items. \
 Grow an array by a factor, not by a fixed number",
            ),
        ),
        (Some(_), ending) => ending.map(|it| (it.clone(), it.cause.finding())),
        _ if seen.timed_out() => found(
            STACK_INEFFICIENT,
            format!(
                "{} takes longer the more the stack holds, and ran out of time with {EFFICIENT_ITEMS} \
 items. No call should walk or shift the items",
                clip(names.of(last_line), 20)
            ),
        ),
        (_, Some(ending)) => Some((
            ending.after(&format!("with {EFFICIENT_ITEMS} items, ")),
            STACK_CANNOT_GROW,
        )),
        _ if last_line.contains(' ') => found(
            STACK_CANNOT_GROW,
            format!(
                "the stack has a fixed capacity: it {}",
                clip(last_line, 120)
            ),
        ),
        _ => found(
            STACK_CANNOT_GROW,
            "the stack has a fixed capacity: it ends the program when it is full".to_owned(),
        ),
    }
}
