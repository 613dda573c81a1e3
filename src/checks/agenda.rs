//! Checks by behaviour that one agenda is a stack and one a queue, whatever their methods are called.

use std::collections::VecDeque;

use anyhow::Result;

use super::compile::Compiled;
use super::results::CheckResults;
use super::session::{LimitTier, Session};
use crate::judge::classes::Class;
use crate::judge::ending::abnormal_exit;
use crate::judge::structure::agenda::{agenda, implementations};
use crate::result::observation::Observation;
use crate::result::{FindingId, Group, Verdict};
use crate::run::jvm::Request;

const CHECKS: [&str; 2] = ["stack", "queue"];
const MAX_CLASSES: usize = 8;

/// `+` adds the next item and `-` takes one. It empties the agenda, and fills it past what a small array holds.
fn script() -> String {
    format!("+++--++---{}{}", "+".repeat(300), "-".repeat(300))
}

/// The numbers of the items in the order that a stack, or a queue, gives them back.
fn order(last_in_first_out: bool) -> String {
    let (mut waiting, mut numbers, mut taken) = (VecDeque::new(), 1_usize.., Vec::new());
    for action in script().chars() {
        match action {
            '+' => waiting.extend(numbers.next()),
            _ => taken.extend(if last_in_first_out {
                waiting.pop_back()
            } else {
                waiting.pop_front()
            }),
        }
    }
    taken
        .iter()
        .map(usize::to_string)
        .collect::<Vec<String>>()
        .join(" ")
}

pub fn check(
    compiled: &Compiled,
    session: &mut Session<'_>,
    results: &mut CheckResults<'_>,
) -> Result<()> {
    session.begin_group();
    let classes = &compiled.classes;
    // A class that fails to implement the interface has lost its points for that, and is tried by its own methods.
    let interface = agenda(classes);
    let proper = interface
        .map(|interface| implementations(classes, interface))
        .unwrap_or_default();
    let named = |class: &&Class| {
        class.concrete
            && CHECKS
                .iter()
                .any(|kind| class.simple_name().to_lowercase().contains(kind))
    };
    let others = classes
        .0
        .iter()
        .filter(named)
        .filter(|class| proper.iter().all(|it| it.name != class.name));
    let tried = proper
        .iter()
        .map(|&class| (interface.unwrap_or(class), class))
        .chain(others.map(|class| (class, class)));

    let orders = [order(true), order(false)];
    let gives = |seen: &Observation, order: &String| {
        abnormal_exit(seen).is_none() && seen.stdout.lines().any(|line| line == order)
    };
    let mut runs: Vec<(&Class, Observation)> = Vec::new();
    for (methods, class) in tried.take(MAX_CLASSES) {
        let arguments = vec![methods.name.clone(), class.name.clone(), script()];
        let request = Request {
            main: "mazegrade.AgendaDriver".to_owned(),
            arguments,
            classpath: compiled.classpath.clone(),
            files: Vec::new(),
        };
        runs.push((
            class,
            session.confirm(&request, LimitTier::Light, &|seen| {
                orders.iter().any(|order| gives(seen, order))
            })?,
        ));
    }
    for ((name, order), rule) in CHECKS
        .into_iter()
        .zip(&orders)
        .zip(["last in, first out", "first in, first out"])
    {
        let problem = runs.iter().all(|(_, seen)| !gives(seen, order)).then(|| {
            let by_name = runs
                .iter()
                .find(|(class, _)| class.simple_name().to_lowercase().contains(name));
            let meant = by_name.or_else(|| {
                runs.iter()
                    .find(|(_, seen)| orders.iter().all(|it| !gives(seen, it)))
            });
            let detail = meant.map_or_else(String::new, |(class, seen)| {
                format!(": {} {}", class.simple_name(), behaviour(seen, order))
            });
            format!("no agenda is {rule} for items of any type{detail}")
        });
        // Two sound agendas of one kind are the mistake that the mazes show too.
        let all_sound = runs.len() > 1
            && runs
                .iter()
                .all(|(_, seen)| orders.iter().any(|it| gives(seen, it)));
        let finding = if all_sound {
            FindingId::OneAgenda
        } else {
            FindingId::AgendaBroken
        };
        results.record(
            Group::Agenda.check(name),
            compiled.unless_broken(Verdict::unless(finding, problem)),
        );
    }
    Ok(())
}

/// The attempt that came nearest to `wanted`, in words.
fn behaviour(seen: &Observation, wanted: &str) -> String {
    if let Some(verdict) = abnormal_exit(seen) {
        return verdict.message;
    }
    let variety = |line: &&str| {
        line.split(' ')
            .collect::<std::collections::BTreeSet<&str>>()
            .len()
    };
    let mut attempts: Vec<&str> = seen.stdout.lines().collect();
    attempts.sort_by_key(|line| (variety(line), *line));
    // A method that only peeks gives one item over and over, which says less than what another threw.
    let thrown = attempts.iter().find(|line| line.starts_with("threw"));
    match attempts
        .last()
        .filter(|line| variety(line) > 4)
        .or(thrown)
        .or(attempts.last())
    {
        None => "has no methods to add and take an item".to_owned(),
        Some(threw) if threw.starts_with("threw") => crate::text::clip(threw, 100),
        Some(order) => {
            let (turn, (got, due)) = (1..)
                .zip(order.split(' ').zip(wanted.split(' ')))
                .find(|(_, (a, b))| a != b)
                .unwrap_or((1, ("", "")));
            let got = if got == "0" {
                "something that was never added".to_owned()
            } else {
                format!("item {}", crate::text::clip(got, 9))
            };
            format!(
                "gave {got} on removal {turn}, when item {due} was due (items are numbered as they are added)"
            )
        }
    }
}
