//! `calls`, from the model: seeded sequences of calls, against the replies that the model gave.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;
use itertools::Itertools;

use super::members::misnamed;
use super::script::{as_java, name_in};
use super::snapshot::{Exchange, ModelClass, NEW, SNAPSHOT_FILE, Snapshot};
use super::{freezing, growth};
use crate::course::Suite;
use crate::kinds::calls::replay::{Caller, Mismatch, calls_of};
use crate::kinds::kind::{Blessed, Kind, Material, Nearness, Trial};
use crate::program::limits::LimitTier;
use crate::program::ready::needs;
use crate::program::session::Session;
use crate::program::support::Support;
use crate::program::{Program, model};
use crate::result::{CheckId, CheckResults, Evidence, FindingId, Group, Symptom, Verdict};

const CALLS: Group = Group::new("calls");
const SLOW_METHOD: FindingId = FindingId::new("slow-method");
/// After this many calls that never return, the other sequences are not tried.
const MOST_HANGS: usize = 3;
const SHRINKING_ROUNDS: usize = 40;
const SHOWN_CALLS: usize = 60;

pub struct ModelCalls(pub Snapshot);

/// What the sequences show of one class.
#[derive(Default)]
struct Comparison {
    /// The shortest first.
    mismatches: Vec<Mismatch>,
    /// For each method, how many of its calls were answered rightly.
    agreed: HashMap<String, usize>,
}

fn caller<'c>(program: &Program<'_>, class: &'c ModelClass) -> Option<Caller<'c>> {
    let renamed = misnamed(&program.classes, program.classes.get(&class.name)?, class);
    Some(Caller {
        class,
        classpath: program.classpath(),
        renamed,
        is_model: false,
    })
}

fn compare(session: &mut Session<'_>, caller: &Caller<'_>) -> Result<Comparison> {
    let (mut found, mut rest) = (Comparison::default(), &caller.class.sequences[..]);
    for _ in 0..MOST_HANGS {
        let replay = caller.run(session, &calls_of(rest), LimitTier::Heavy)?;
        let reached = rest
            .iter()
            .zip(&replay.replies)
            .take_while_inclusive(|(calls, replies)| calls.len() == replies.len())
            .collect_vec();
        for &(exchanges, replies) in &reached {
            let (agreed, is_wrong) = caller.compare(exchanges, replies);
            for exchange in &exchanges[..agreed] {
                *found
                    .agreed
                    .entry(name_in(&exchange.0).to_owned())
                    .or_default() += 1;
            }
            let reply = match &replay.failure {
                _ if is_wrong => Ok(replies[agreed].clone()),
                Some(failure) if agreed == replies.len() && agreed < exchanges.len() => {
                    Err(failure.clone())
                }
                _ => continue,
            };
            found.mismatches.push(Mismatch {
                exchanges: exchanges[..=agreed].to_vec(),
                reply,
            });
        }
        rest = &rest[reached.len()..];
        if rest.is_empty() {
            break;
        }
    }
    found.mismatches.sort_by_key(|it| it.exchanges.len());
    Ok(found)
}

/// Drops calls while a wrong reply remains. The model answers in a workspace that the student's code cannot read.
fn shrunk(
    session: &mut Session<'_>,
    caller: &Caller<'_>,
    mut shortest: Mismatch,
) -> Result<Mismatch> {
    let context = session.program.context;
    model::run(context.tools, context.suite, context.support, |model| {
        let oracle = Caller::of_model(caller.class, model.program.classpath());
        for _ in 0..SHRINKING_ROUNDS {
            let calls = calls_of(std::slice::from_ref(&shortest.exchanges)).remove(0);
            let first = calls.iter().take_while(|it| name_in(it) == NEW).count();
            let mut shorter = Vec::new();
            for width in std::iter::successors(Some(calls.len() / 2), |it| Some(it / 2))
                .take_while(|&it| it > 0)
            {
                shorter.extend(
                    (first..calls.len() - width)
                        .step_by(width)
                        .map(|at| [&calls[..at], &calls[at + width..]].concat()),
                );
            }
            shorter.truncate(4000 / calls.len());
            match caller.first_wrong(
                session,
                &oracle.record(model, &shorter)?,
                LimitTier::Exploring,
            )? {
                Ok(Some(found)) => shortest = found,
                _ => break,
            }
        }
        Ok(shortest)
    })
}

fn verdict(class: &ModelClass, mismatch: &Mismatch) -> Verdict {
    let (Exchange(call, expected), last) = (mismatch.last(), mismatch.exchanges.len() - 1);
    let call = as_java(class, call);
    let call = call.trim_end_matches(';');
    let verdict = match &mismatch.reply {
        Ok(reply) => Verdict::fail(
            Symptom::WRONG_TEXT,
            format!("`{call}` {reply}, where the right one {expected}"),
        ),
        Err(failure) => failure
            .clone()
            .after(&format!("`{call}` does not return: "))
            .verdict(),
    };
    let lines =
        mismatch
            .exchanges
            .iter()
            .enumerate()
            .map(|(place, it)| match as_java(class, &it.0) {
                java if place == last => format!("{java} // the right one {expected}"),
                java if it.1.0.starts_with("throws ") => {
                    format!("try {{ {java} }} catch (Exception e) {{ }}")
                }
                java => java,
            });
    verdict.showing(Evidence::output(
        "The shortest calls found that show it",
        &lines.collect_vec().join("\n"),
        SHOWN_CALLS,
    ))
}

/// The example for a finding: the shortest mismatch that shows with no other sequence before it.
fn example(
    session: &mut Session<'_>,
    caller: &Caller<'_>,
    mismatches: &[Mismatch],
) -> Result<(Mismatch, &'static str)> {
    let alone = |session: &mut Session<'_>, it: &Mismatch| -> Result<Option<Mismatch>> {
        Ok(caller
            .first_wrong(
                session,
                std::slice::from_ref(&it.exchanges),
                LimitTier::Exploring,
            )?
            .ok()
            .flatten())
    };
    if mismatches[0].reply.is_err() {
        return Ok((mismatches[0].clone(), ""));
    }
    for mismatch in mismatches.iter().filter(|it| it.reply.is_ok()).take(60) {
        if let Some(found) = alone(session, mismatch)? {
            let shortest = shrunk(session, caller, found.clone())?;
            return Ok((alone(session, &shortest)?.unwrap_or(found), ""));
        }
    }
    Ok((
        mismatches[0].clone(),
        ", once other objects of the class have been used",
    ))
}

fn judge_class(
    session: &mut Session<'_>,
    caller: &Caller<'_>,
    results: &mut CheckResults,
) -> Result<()> {
    let (class, Comparison { mismatches, agreed }) = (caller.class, compare(session, caller)?);
    let shown = (!mismatches.is_empty())
        .then(|| example(session, caller, &mismatches))
        .transpose()?;
    let shown = shown.map(|(mismatch, when)| {
        let verdict = verdict(class, &mismatch);
        (
            Verdict {
                message: verdict.message.clone() + when,
                ..verdict
            },
            mismatch,
        )
    });
    let is_absent = |name: &&str| {
        !agreed.contains_key(*name) && mismatches.iter().all(|it| it.method() != *name)
    };
    let absent = class.names().into_iter().find(is_absent);
    for name in class.names() {
        let asked = class
            .sequences
            .iter()
            .flatten()
            .filter(|it| name_in(&it.0) == name)
            .count();
        let was_tried = 20 * agreed.get(name).copied().unwrap_or(0) >= asked;
        // A method that returns nothing can only be seen to fail through another.
        let is_mute = name != NEW
            && class
                .members
                .iter()
                .all(|it| it.name != name || (it.result == "void" && !it.prints));
        let verdict = match (&shown, mismatches.iter().find(|it| it.method() == name)) {
            (Some((verdict, _)), Some(_)) => verdict.clone(),
            (Some((verdict, shown)), None)
                if is_mute && shown.exchanges.iter().any(|it| name_in(&it.0) == name) =>
            {
                verdict.clone()
            }
            _ if was_tried => Verdict::pass(),
            (Some((verdict, _)), None)
                if !is_absent(&name) || mismatches.iter().any(|it| it.reply.is_err()) =>
            {
                verdict.clone()
            }
            _ => {
                let needed = if is_absent(&name) {
                    name
                } else {
                    absent.unwrap_or(name)
                };
                Verdict::skipped(
                    class.check(Group::STRUCTURE, needed),
                    &format!("`{needed}`, as it was asked for"),
                )
            }
        };
        results.record(class.check(CALLS, name), verdict);
    }
    if mismatches.is_empty() {
        for (name, message) in growth::slow_methods(session, caller)? {
            results.record(
                class.check(CALLS, &name),
                Verdict::fail(SLOW_METHOD, message),
            );
        }
    }
    Ok(())
}

impl Kind for ModelCalls {
    fn checks(&self) -> Vec<CheckId> {
        self.0
            .classes
            .iter()
            .flat_map(|class| class.names().into_iter().map(|it| class.check(CALLS, it)))
            .collect()
    }

    fn judge(&self, session: &mut Session<'_>, results: &mut CheckResults) -> Result<()> {
        for class in &self.0.classes {
            match caller(session.program, class) {
                Some(caller) => judge_class(session, &caller, results)?,
                None => results.record_all(
                    &class
                        .names()
                        .iter()
                        .map(|it| class.check(CALLS, it))
                        .collect_vec(),
                    &needs(session.program, &class.name),
                ),
            }
        }
        Ok(())
    }

    fn support(&self, support: &mut Support) {
        support.add_driver("CallsDriver", include_str!("../calls/CallsDriver.java"));
    }

    /// Each method's shortest mismatches, and a few sequences that pass. All the rest are kept back.
    fn trials(&self, session: &mut Session<'_>) -> Result<Vec<Trial<'_>>> {
        let mut trials = Vec::new();
        for caller in self
            .0
            .classes
            .iter()
            .filter_map(|class| caller(session.program, class))
            .collect_vec()
        {
            let (mismatches, caller) = (compare(session, &caller)?.mismatches, Rc::new(caller));
            let class = caller.class;
            let mut groups = vec![(None, class.sequences.clone())];
            for name in class.names() {
                let own = mismatches
                    .iter()
                    .filter(|it| it.method() == name)
                    .map(|it| it.exchanges.clone());
                groups.extend(
                    own.step_by(3)
                        .take(3)
                        .map(|it| (Some(class.check(CALLS, name)), vec![it])),
                );
            }
            let passing = class.sequences.iter().filter(|all| {
                all.len() < 20 && mismatches.iter().all(|it| !all.starts_with(&it.exchanges))
            });
            groups.extend(
                passing
                    .rev()
                    .step_by(4)
                    .take(10)
                    .map(|it| (Some(class.check(CALLS, class.names()[0])), vec![it.clone()])),
            );
            for (check, sequences) in groups {
                let (caller, size) = (caller.clone(), sequences.iter().map(Vec::len).sum());
                let run = move |session: &mut Session<'_>| {
                    Ok(
                        match caller.first_wrong(session, &sequences, LimitTier::Exploring)? {
                            Ok(None) => Nearness::Right,
                            Ok(Some(_)) => Nearness::Wrong,
                            Err(_) => Nearness::Broken,
                        },
                    )
                };
                trials.push(Trial {
                    check,
                    size,
                    run: Box::new(run),
                });
            }
        }
        Ok(trials)
    }

    fn material(&self) -> Option<&dyn Material> {
        Some(self)
    }
}

impl Material for ModelCalls {
    fn files(&self) -> Vec<String> {
        Vec::from_iter(self.0.classes.first().map(|_| SNAPSHOT_FILE.to_owned()))
    }

    fn stale_files(&self, suite: &Suite) -> Vec<String> {
        Vec::from_iter(self.0.is_stale(suite).then(|| SNAPSHOT_FILE.to_owned()))
    }

    fn self_check(&self, suite: &Suite) -> Vec<(CheckId, Verdict)> {
        let message = format!(
            "{} is missing or out of date; --bless writes it",
            suite.path(SNAPSHOT_FILE).display()
        );
        let verdict = if self.0.is_stale(suite) {
            Verdict::fail(Symptom::WRONG_TEXT, message)
        } else {
            Verdict::pass()
        };
        self.checks()
            .into_iter()
            .map(|id| (id, verdict.clone()))
            .collect()
    }

    fn bless(&self, suite: &Suite, model: Option<&mut Session<'_>>) -> Result<Vec<Blessed>> {
        let (Some(session), Some(check)) = (model, self.checks().into_iter().next()) else {
            return Ok(Vec::new());
        };
        let text = serde_json::to_string(&freezing::snapshot(suite, session)?)? + "\n";
        Ok(vec![Blessed {
            check,
            file: SNAPSHOT_FILE.to_owned(),
            text,
        }])
    }
}
