//! Runs a program on every case, and sorts what differs from the model into findings.

use std::rc::Rc;

use anyhow::Result;
use itertools::Itertools;

use super::cases::{Case, Console};
use super::outcome::Outcome;
use super::{running, telling};
use crate::checks::output::facts::rewording::{Difference, compare};
use crate::checks::output::facts::wording::Wording;
use crate::checks::results::CheckResults;
use crate::course::Suite;
use crate::program::Program;
use crate::program::ending::wants_a_terminal;
use crate::program::session::Session;
use crate::program::session::limits::LimitTier;
use crate::repair::trial::{Nearness, Trial};
use crate::result::{Credit, Finding, FindingId, ReviewId, Verdict};
use crate::sandbox::request::Request;

const EXTRA_OUTPUT: FindingId = FindingId::new("extra-output");
const REWORDED: FindingId = FindingId::new("reworded-message");
const BAD_ENDING: FindingId = FindingId::new("bad-ending");
/// A program is mostly right if it has no more than this share of its answers wrong.
const MOST_SPOILT: f64 = 1.0 / 3.0;
/// How much work a byte of what is typed or printed may be.
const SIZE_PER_BYTE: usize = 10;

fn wording_of(program: &Program<'_>) -> Wording {
    Wording::of_sources(program.project.sources.iter().map(|source| &source.text))
}

/// Fills in the lines of `outcomes`, which are all of one program.
fn compare_lines(
    console: &Console,
    suite: &Suite,
    wording: &Wording,
    outcomes: &mut [Outcome<'_>],
) {
    let attempts = outcomes
        .iter()
        .map(|outcome| outcome.attempt(wording))
        .collect_vec();
    let compared = compare(console.reference(suite), &attempts);
    for (outcome, lines) in outcomes.iter_mut().zip(compared) {
        outcome.lines = lines;
    }
    if suite.rubric.exact {
        for line in outcomes.iter_mut().flat_map(|outcome| &mut outcome.lines) {
            if line.difference != Difference::None {
                line.difference = Difference::Wrong;
            }
        }
    }
}

/// How near one run is to right, by itself.
fn nearness(
    console: &Console,
    suite: &Suite,
    wording: &Wording,
    mut outcome: Outcome<'_>,
) -> Nearness {
    if outcome.ending.is_some() {
        return Nearness::Broken;
    }
    if !outcome.is_exact() {
        compare_lines(console, suite, wording, std::slice::from_mut(&mut outcome));
    }
    if outcome.has_wrong_answers() {
        Nearness::Wrong
    } else {
        Nearness::Right
    }
}

fn request(program: &Program<'_>, class: &str, case: Case<'_>) -> Request {
    running::request(
        program,
        class,
        case.text,
        &running::names_of_files(case.model),
    )
}

pub fn trials<'c>(console: &'c Console, program: &Program<'_>) -> Vec<Trial<'c>> {
    let Ok(class) = running::main_class(program, &console.main) else {
        return Vec::new();
    };
    let wording = Rc::new(wording_of(program));
    let mut trials = Vec::new();
    for case in console.each() {
        let data = program.suite().data_for(case.text.input.visibility);
        let read: usize = data.values().map(|bytes| bytes.len()).sum();
        let size = case.text.input.text.len() + case.text.expected_text().len();
        let request = Request {
            size: Some(SIZE_PER_BYTE * size + read),
            ..request(program, &class, case)
        };
        let wording = wording.clone();
        trials.push(Trial {
            check: Some(case.text.id.clone()),
            size,
            is_known_to_end: false,
            run: Box::new(move |session, variant| {
                let seen = session.observe(&request.on(variant), LimitTier::Exploring)?;
                let outcome = Outcome::of(case, &seen);
                Ok(nearness(
                    console,
                    session.program().suite(),
                    &wording,
                    outcome,
                ))
            }),
        });
    }
    trials
}

/// Records a verdict on every case, and a finding for each way in which they go wrong.
pub fn judge(
    console: &Console,
    session: &mut Session<'_>,
    results: &mut CheckResults,
) -> Result<()> {
    let program = session.program();
    let class = match running::main_class(program, &console.main) {
        Ok(class) => class,
        Err(verdict) => {
            results.record_all(&console.cases.ids(), &verdict);
            return Ok(());
        }
    };
    let wording = wording_of(program);
    let mut outcomes = Vec::new();
    // The hidden cases go last, since a visible run after one needs a new JVM.
    for case in console
        .each()
        .sorted_by_key(|case| case.text.input.visibility)
    {
        let seen = session.confirm(&request(program, &class, case), LimitTier::Light, &|seen| {
            nearness(console, program.suite(), &wording, Outcome::of(case, seen)) == Nearness::Right
        })?;
        if wants_a_terminal(&seen) {
            let message = "the program reads System.console(), which works only at a terminal. \
                           Run it, and mark it by hand";
            results.record_all(
                &console.cases.ids(),
                &Verdict::review(ReviewId::OutputNotRead, message),
            );
            return Ok(());
        }
        outcomes.push(Outcome::of(case, &seen));
    }
    results.record_all(&console.cases.ids(), &Verdict::pass());
    if !outcomes.iter().all(Outcome::is_exact) {
        compare_lines(console, program.suite(), &wording, &mut outcomes);
    }
    record_findings(&outcomes, results);
    if program.is_unwritten(&class) {
        for finding in &mut results.assessment.findings {
            finding.is_of_a_stub = true;
        }
    }
    Ok(())
}

fn record_findings(outcomes: &[Outcome<'_>], results: &mut CheckResults) {
    let spoilt = outcomes.iter().map(Outcome::share_spoilt).sum::<f64>() / outcomes.len() as f64;
    let is_mostly_right = spoilt <= MOST_SPOILT && !fails_just_the_hidden(outcomes);

    // The gravest go last, so that theirs is the verdict on a case that two findings share.
    let mut findings = Vec::new();
    for (difference, id) in [
        (Difference::Extra, EXTRA_OUTPUT),
        (Difference::Reworded, REWORDED),
    ] {
        // A bug can disturb the lines around it, so a wrong case counts only if all are alike.
        let is_in_every_case = outcomes
            .iter()
            .all(|outcome| outcome.first(difference).is_some());
        let mut failures = Vec::new();
        for outcome in outcomes.iter().filter(|outcome| outcome.ending.is_none()) {
            let verdict = match outcome.first(difference) {
                Some(_)
                    if outcome.has_wrong_answers() && !(is_in_every_case && is_mostly_right) =>
                {
                    None
                }
                Some(line) => Some(telling::of_line(outcome, line)),
                None if id == REWORDED && outcome.is_exact() => telling::of_late_prompt(outcome),
                None => None,
            };
            failures.extend(
                verdict
                    .map(|verdict| (outcome, verdict.blamed_on(id).earning(Credit::Presentation))),
            );
        }
        findings.extend(record(failures, results));
    }
    for group in by_cause(outcomes) {
        let has_wrong_answers = group.iter().any(|outcome| outcome.has_wrong_answers());
        let mut failures = Vec::new();
        for &outcome in &group {
            let verdict = telling::of_failure(outcome);
            failures.push(match (has_wrong_answers, is_mostly_right) {
                (false, _) => (
                    outcome,
                    verdict
                        .after("after the right answer: ")
                        .blamed_on(BAD_ENDING)
                        .earning(Credit::Presentation),
                ),
                (true, true) => (outcome, verdict.blamed_on(FindingId::PARTLY_WRONG)),
                (true, false) => (outcome, verdict),
            });
        }
        if let Some(mut finding) = record(failures, results) {
            finding.evidence.extend(telling::of_other_lines(&group));
            let own: f64 = group.iter().map(|outcome| outcome.share_spoilt()).sum();
            if finding.id == FindingId::PARTLY_WRONG {
                finding.share_spoilt = Some(own / outcomes.len() as f64 / MOST_SPOILT);
            } else if has_wrong_answers {
                finding.share_lost = Some(own / group.len() as f64);
            }
            findings.push(finding);
        }
    }
    for finding in findings.into_iter().rev() {
        results.add_finding(finding);
    }
}

/// Whether every hidden case is wrong and no other is, as for a program that repeats the kit.
fn fails_just_the_hidden(outcomes: &[Outcome<'_>]) -> bool {
    let is_hidden = |outcome: &Outcome<'_>| !outcome.case.text.input.visibility.is_visible();
    outcomes
        .iter()
        .all(|outcome| outcome.has_wrong_answers() == is_hidden(outcome))
}

/// The failed cases: those with a wrong fact together, and those that end badly by where they do.
fn by_cause<'o, 'c>(outcomes: &'o [Outcome<'c>]) -> Vec<Vec<&'o Outcome<'c>>> {
    let cause = |outcome: &Outcome<'_>| {
        let ending = outcome.ending.as_ref().filter(|_| outcome.is_cut_short());
        ending.map(|ending| (ending.finding(), ending.place.clone()))
    };
    let mut groups: Vec<Vec<&Outcome<'_>>> = Vec::new();
    for outcome in outcomes {
        if outcome.ending.is_none() && !outcome.has_wrong_answers() {
            continue;
        }
        match groups
            .iter_mut()
            .find(|group| cause(group[0]) == cause(outcome))
        {
            Some(group) => group.push(outcome),
            None => groups.push(vec![outcome]),
        }
    }
    groups
}

/// Records `failures` that have one cause, and returns their finding. The first is its example.
fn record(failures: Vec<(&Outcome<'_>, Verdict)>, results: &mut CheckResults) -> Option<Finding> {
    let (first, verdict) = failures.first()?;
    let mut finding = Finding::of(&first.case.text.id, verdict);
    finding.checks.clear();
    for (outcome, verdict) in failures {
        finding.checks.push(outcome.case.text.id.clone());
        results.record(outcome.case.text.id.clone(), verdict);
    }
    Some(finding)
}
