//! Makes the snapshot of a model: its members, its replies, and mutants that those can tell from it.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::members::members_of;
use super::script::name_in;
use super::snapshot::{ModelClass, Mutant, NEW, Signature, Snapshot};
use super::{growth, script};
use crate::course::from_model::ClassKeys;
use crate::course::{Suite, TESTS};
use crate::dice::Dice;
use crate::java::edit::{edited, line_of};
use crate::java::fixes;
use crate::java::outline::Outline;
use crate::java::probes::{Instrumenter, Probe};
use crate::kinds::calls::replay::{Caller, Mismatch, calls_of};
use crate::program::limits::LimitTier;
use crate::program::session::{Overlay, Session};
use crate::program::toolchain::outline_sources;
use crate::text::{count, pattern};

const MOST_MUTANTS: usize = 30;
const MOST_CANDIDATES: usize = 130;
/// A fault that takes more calls than this to show is too much to ask a student's test to find.
const LONGEST_SHOWING: usize = 16;
const UNCOMPARED: [&str; 4] = ["main", "hashCode", "clone", "finalize"];

pub fn snapshot(suite: &Suite, session: &mut Session<'_>) -> Result<Snapshot> {
    let asked = suite.definition.asked.clone().unwrap_or_default();
    let classes: Vec<ModelClass> = asked
        .classes
        .iter()
        .map(|(name, keys)| record(session, name, keys))
        .try_collect()?;
    let mutants = if asked.student_tests.is_some() {
        mutants(session, &classes)?
    } else {
        Vec::new()
    };
    ensure!(
        asked.student_tests.is_none() || !mutants.is_empty(),
        "no fault could be put in the model for `student_tests` to find"
    );
    Ok(Snapshot::new(suite, classes, mutants))
}

fn record(session: &mut Session<'_>, name: &str, keys: &ClassKeys) -> Result<ModelClass> {
    let program = session.program;
    let own = program
        .classes
        .get(name)
        .with_context(|| format!("the model has no class {name}, which [classes.{name}] names"))?;
    let public = members_of(&program.classes, own)
        .into_iter()
        .filter(|it| it.public && !UNCOMPARED.contains(&it.name.as_str()))
        .collect_vec();
    for key in keys.skip.iter().chain(&keys.any_order) {
        ensure!(
            public.iter().any(|it| Signature::of(it).name == *key),
            "[classes.{name}] names `{key}`, which is no public method of the model's"
        );
    }
    let mut members = public
        .iter()
        .map(|it| Signature::of(it))
        .filter(|it| !keys.skip.contains(&it.name))
        .collect_vec();
    members = members
        .into_iter()
        .unique_by(|it| {
            (
                it.name.clone(),
                it.parameters
                    .iter()
                    .map(|it| it.replace("Comparable", "Object"))
                    .collect_vec(),
            )
        })
        .collect();
    if members.iter().all(|it| it.is_static || it.name == NEW)
        && members.iter().any(|it| it.is_static)
    {
        members.retain(|it| it.is_static);
    }
    for member in &members {
        if let Some(odd) = member
            .parameters
            .iter()
            .find(|it| script::value(it, name, 2, &mut Dice::new(1)).is_none())
        {
            bail!(
                "no {odd} can be made up for {name}.{0}. Write `skip = [\"{0}\"]` under [classes.{name}], and test it in {TESTS}/",
                member.name
            );
        }
    }
    // Items are Integers, which a collection of anything else would not hold.
    for method in public.iter().filter(|it| !keys.skip.contains(&it.name)) {
        let parameters = method.signature.split(')').next().unwrap_or_default();
        let holds_others = pattern!(r"Ljava/(util/\w+|lang/Iterable)<[-+]?L")
            .find_iter(parameters)
            .any(|it| !parameters[it.end()..].starts_with("java/lang/Integer"));
        ensure!(
            !holds_others,
            "no such collection can be made up as {name}.{0} takes. Write `skip = [\"{0}\"]` under [classes.{name}]",
            Signature::of(method).name
        );
    }
    let declared = own
        .signature
        .split_once(">L")
        .filter(|_| own.generic())
        .map_or("", |it| it.0);
    let type_parameters = pattern!(r"[<;]\w+:").find_iter(declared).count();
    let mut class = ModelClass {
        name: name.to_owned(),
        type_parameters,
        members,
        any_order: keys.any_order.clone(),
        ..ModelClass::default()
    };
    let (caller, calls) = (
        Caller::of_model(&class, program.classpath()),
        script::sequences(&class),
    );
    let (sequences, again) = (
        caller.record(session, &calls)?,
        caller.record(session, &calls)?,
    );
    if let Some((varies, _)) = sequences
        .iter()
        .flatten()
        .zip(again.iter().flatten())
        .find(|(one, other)| one != other)
    {
        bail!(
            "the model's {name}.{0} answers differently from run to run. Write `skip` or `any_order = [\"{0}\"]` under [classes.{name}]",
            name_in(&varies.0)
        );
    }
    let growth = growth::of_model(session, &caller)?;
    for member in &mut class.members {
        let own = sequences
            .iter()
            .flatten()
            .filter(|it| name_in(&it.0) == member.name)
            .collect_vec();
        ensure!(
            !own.is_empty(),
            "the model's {name}.{0} crashes on every call that was made up. Write `skip = [\"{0}\"]` under [classes.{name}]",
            member.name
        );
        member.prints = own.iter().any(|it| !it.1.1.is_empty());
    }
    (class.filling, class.growth) = growth.map_or((None, BTreeMap::new()), |it| (Some(it.0), it.1));
    Ok(ModelClass { sequences, ..class })
}

/// What came before the last of some calls, in words that give nothing of the model away.
fn situation(mismatch: &Mismatch) -> String {
    let earlier = mismatch.exchanges[..mismatch.exchanges.len() - 1]
        .iter()
        .map(|it| name_in(&it.0))
        .filter(|it| *it != NEW);
    let calls = earlier
        .counts()
        .into_iter()
        .sorted()
        .map(|(name, times)| format!("{} of {name}", count(times, "call")))
        .join(", ");
    let outcome = mismatch
        .last()
        .1
        .0
        .strip_prefix("throws ")
        .and_then(|it| it.split(' ').next())
        .map_or(String::new(), |it| format!(", when it should throw {it}"));
    if calls.is_empty() {
        format!("on a new object{outcome}")
    } else {
        format!("after {calls}{outcome}")
    }
}

/// Mutants that differ in what they get wrong, spread over the model's lines.
fn mutants(session: &mut Session<'_>, classes: &[ModelClass]) -> Result<Vec<Mutant>> {
    let (program, mut mutants, mut behaviours) = (session.program, Vec::new(), HashSet::new());
    let mut candidates = Vec::new();
    for class in classes {
        let Some(source) = program
            .project
            .sources
            .iter()
            .find(|it| it.qualified() == class.name && !it.is_provided)
        else {
            continue;
        };
        let mut taken: HashMap<usize, usize> = HashMap::new();
        for fix in fixes::for_source(&source.text, &source.outline, &Outline::default())
            .into_iter()
            .filter(|it| it.edits.len() == 1)
        {
            let turn = taken.entry(line_of(&source.text, fix.place())).or_default();
            *turn += 1;
            candidates.push((*turn, class, source, fix));
        }
    }
    candidates.sort_by_key(|it| it.0);
    for (_, class, source, fix) in candidates.into_iter().take(MOST_CANDIDATES) {
        let mut changed = [source.clone()];
        changed[0].text = edited(&source.text, &fix.edits);
        outline_sources(&program.context, &mut changed)?;
        let counting = changed[0].probed(&mut Instrumenter::default(), &[Probe::Steps]);
        let Ok(folder) = program.compile_copy(&[(source.path.clone(), counting)].into())? else {
            continue;
        };
        let caller = Caller {
            is_model: false,
            ..Caller::of_model(class, program.classpath())
        };
        let short = class
            .sequences
            .iter()
            .filter(|it| it.len() < 60)
            .cloned()
            .collect_vec();
        session.overlay = Some(Overlay {
            folder,
            edit: 0,
            steps: 0,
        });
        let replay = caller.run(session, &calls_of(&short), LimitTier::Exploring);
        session.overlay = None;
        let replay = replay?;
        let wrong =
            short
                .iter()
                .zip(&replay.replies)
                .filter_map(
                    |(exchanges, replies)| match caller.compare(exchanges, replies) {
                        (place, true) => Some(Mismatch {
                            exchanges: exchanges[..=place].to_vec(),
                            reply: Ok(replies[place].clone()),
                        }),
                        _ => None,
                    },
                );
        let wrong = wrong.sorted_by_key(|it| it.exchanges.len()).collect_vec();
        // One that few sequences show is a matter of luck. One that cannot be made is shown by any test at all.
        let is_fair = wrong.len() >= 8
            && wrong[0].exchanges.len() <= LONGEST_SHOWING
            && wrong[0].method() != NEW;
        if replay.failure.is_none() && is_fair && behaviours.insert(replay.replies) {
            let edits = fix
                .edits
                .into_iter()
                .map(|it| (it.range, it.text))
                .collect();
            mutants.push(Mutant {
                file: source.path.clone(),
                edits,
                method: wrong[0].method().to_owned(),
                situation: situation(&wrong[0]),
            });
        }
        if mutants.len() == MOST_MUTANTS {
            break;
        }
    }
    Ok(mutants)
}
