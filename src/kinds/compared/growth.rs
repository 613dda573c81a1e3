//! How the steps that each method takes grow with the size of its object.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;

use super::script::call;
use super::snapshot::{NEW, Signature};
use crate::dice::Dice;
use crate::java::classes::Member;
use crate::java::probes::Probe;
use crate::kinds::calls::replay::Caller;
use crate::program::limits::LimitTier;
use crate::program::session::Session;
use crate::text::pattern;

type Growth = BTreeMap<String, f64>;

const SIZES: [usize; 2] = [60, 1500];
const TIMED_CALLS: usize = 12;
/// A method is slow if its steps grow this many times as much as the model's, and to more than this many.
const SLOWER: f64 = 6.0;
const FEW_STEPS: f64 = 200.0;

/// For each method, the mean steps of a call at each size. Work inside Java's own classes is not counted.
fn steps(
    session: &mut Session<'_>,
    caller: &Caller<'_>,
    [maker, filler]: &[Signature; 2],
) -> Result<BTreeMap<String, [f64; 2]>> {
    let (program, class, mut found) = (session.program, caller.class, BTreeMap::new());
    let Some(copy) = program.probed_copy(program.sound_sources(), &[Probe::Steps])? else {
        return Ok(found);
    };
    let counting = Caller {
        classpath: [vec![copy], caller.classpath.clone()].concat(),
        renamed: caller.renamed.clone(),
        ..*caller
    };
    let methods = class
        .members
        .iter()
        .filter(|it| {
            it.name != NEW && !it.is_static && (it.result != "void" || !it.parameters.is_empty())
        })
        .unique_by(|it| &it.name)
        .collect_vec();
    for (place, size) in SIZES.into_iter().enumerate() {
        let dice = &mut Dice::new(1);
        let mut calls = vec![
            call(&class.name, 0, maker, 8, dice),
            call(&class.name, 1, maker, 8, dice),
        ];
        calls.extend((0..size).map(|_| call(&class.name, 0, filler, 50 * size, dice)));
        let first = calls.len();
        for method in &methods {
            let spread = if method.parameters.iter().any(|it| it == "int") && *method != filler {
                size / 2
            } else {
                50 * size
            };
            calls.extend((0..TIMED_CALLS).map(|_| call(&class.name, 0, method, spread, dice)));
        }
        let replay = counting.run(session, &[calls], LimitTier::Heavy)?;
        if replay.failure.is_some() {
            return Ok(BTreeMap::new());
        }
        for (method, steps) in methods
            .iter()
            .zip(replay.steps[first..].chunks(TIMED_CALLS))
        {
            // The middle one, since a single call may have had to grow an array.
            found.entry(method.name.clone()).or_insert([1.0; 2])[place] = steps
                .iter()
                .copied()
                .sorted_by(f64::total_cmp)
                .nth(TIMED_CALLS / 2)
                .unwrap_or(1.0)
                .max(1.0);
        }
    }
    Ok(found)
}

/// How the model is filled, and how each of its methods grows. One that leaves its work to Java's
/// own classes would seem to cost nothing, so a model that has any of those sets no standard.
pub fn of_model(
    session: &mut Session<'_>,
    caller: &Caller<'_>,
) -> Result<Option<([Signature; 2], Growth)>> {
    let (classes, members) = (&session.program.classes, &caller.class.members);
    let used = classes
        .get(&caller.class.name)
        .map(|it| classes.used_by(it, ""))
        .unwrap_or_default();
    let hides_work = |it: &Member| {
        pattern!(r"^(arraycopy|sort|indexOf|contains|remove|binarySearch|fill|toString|addAll)$")
            .is_match(&it.name)
            && pattern!(r"^java\.(util\.|lang\.System)").is_match(&it.class)
    };
    let maker = members
        .iter()
        .find(|it| it.name == NEW && it.parameters.is_empty());
    let filler = members
        .iter()
        .filter(|it| pattern!(r"^(add|insert|push|put|enqueue|offer|append)").is_match(&it.name))
        .min_by_key(|it| it.parameters.len());
    let (Some(maker), Some(filler), false) = (
        maker,
        filler,
        used.iter().flat_map(|it| &it.uses).any(hides_work),
    ) else {
        return Ok(None);
    };
    let filling = [maker.clone(), filler.clone()];
    let growth = steps(session, caller, &filling)?
        .into_iter()
        .map(|(name, [small, large])| (name, (large / small * 100.0).round() / 100.0));
    Ok(Some((filling, growth.collect())))
}

/// Each method whose cost grows faster than the model's, with what to say of it.
pub fn slow_methods(
    session: &mut Session<'_>,
    caller: &Caller<'_>,
) -> Result<Vec<(String, String)>> {
    let (Some(filling), mut slow) = (&caller.class.filling, Vec::new()) else {
        return Ok(Vec::new());
    };
    for (name, [small, large]) in steps(session, caller, filling)? {
        if large > FEW_STEPS
            && caller
                .class
                .growth
                .get(&name)
                .is_some_and(|it| large / small > SLOWER * it.max(1.0))
        {
            let message = format!(
                "{name} takes about {small} steps after {} calls of {}, and {large} after {}. Its cost should grow far less than that",
                SIZES[0], filling[1].name, SIZES[1]
            );
            slow.push((name, message));
        }
    }
    Ok(slow)
}
