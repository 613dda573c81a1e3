//! Gradescope's results.json. Students read it, so it holds nothing hidden.

use std::io::Write;

use anyhow::Result;
use itertools::Itertools;
use serde_json::{Value, json};

use super::page::Page;
use super::{Report, human};
use crate::result::{Check, Grade, Status, Topic};
use crate::score::{apportion, rounded};

/// One line of the student's results: a check, or all the hidden checks of a group.
struct ResultRow {
    name: String,
    earned: f64,
    lost: f64,
    passed: bool,
    output: String,
}

impl ResultRow {
    fn of(name: String, checks: &[&Check], output: String) -> Self {
        Self {
            name,
            earned: checks.iter().map(|it| it.points).sum(),
            lost: checks.iter().map(|it| it.max_points - it.points).sum(),
            passed: checks.iter().all(|it| it.status == Status::Pass),
            output,
        }
    }
}

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> Result<()> {
    let mut page = Page::default();
    if let Some(notice) = human::part_notice(&report.facts) {
        page.line(0, &notice);
    }
    let (mut tests, mut scores, mut is_provisional) = (Vec::new(), Vec::new(), false);
    report.grades.each(|whole| {
        let mut grade = whole.for_student();
        for finding in &mut grade.findings {
            let is_shown = |id: &_| grade.checks.iter().any(|it| it.id == *id && !it.hidden);
            finding.checks.retain(is_shown);
        }
        if let Some(notice) = provisional_notice(&grade) {
            is_provisional = true;
            page.line(0, &notice);
        }
        summarise(&grade, &mut page);
        if let Some(score) = grade.score {
            add_tests(&grade, score, &mut tests);
        }
        scores.push(whole.total);
        Ok(())
    })?;
    for warning in report.warnings.iter().filter(|it| it.topic == Topic::Late) {
        page.line(0, &warning.message);
    }
    let mut results = json!({
        "output": page.text,
        "output_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {
            "jdk": report.facts.jdk,
            "protections": report.facts.protections,
            "provisional": is_provisional,
        },
        "tests": tests,
    });
    // Without a score, an ungraded submission is never taken for a zero.
    if let Some(score) = scores.into_iter().sum::<Option<f64>>() {
        results["score"] = rounded(score).into();
    }
    Ok(writeln!(out, "{}", crate::report::json::encode(&results)?)?)
}

/// Gradescope must have a score, so one that is unfinished says so before all else.
fn provisional_notice(grade: &Grade) -> Option<String> {
    let waiting = grade.groups.iter().filter(|group| group.unmarked > 0);
    let groups = waiting.map(|group| group.name).join(", ");
    let proposed: f64 = grade.review.iter().filter_map(|it| it.proposal).sum();
    let points = rounded(grade.max_total - grade.max_score + proposed);
    (grade.score.is_some() && !groups.is_empty()).then(|| {
        format!("PROVISIONAL: this score is not yet your grade. The course staff have {points} more points to mark, in {groups}.")
    })
}

fn summarise(grade: &Grade, page: &mut Page) {
    if let Some(reason) = &grade.reason {
        page.line(0, &format!("This submission is not graded: {reason}"));
    }
    if let Some(notice) = human::compile_notice(grade) {
        page.line(0, &notice);
    }
    for finding in &grade.findings {
        page.line(0, &human::bill_line(finding));
    }
    for review in &grade.review {
        page.line(
            0,
            &format!("For the course staff to review: {}", review.message),
        );
    }
    for note in &grade.notes {
        page.line(0, &format!("Note: {note}"));
    }
    for adjustment in &grade.adjustments {
        page.line(0, &human::adjustment_line(adjustment));
    }
}

/// What is earned and what is lost are rounded apart, so that both columns add up, and a test with
/// all of its points, or none, stays so.
fn add_tests(grade: &Grade, score: f64, listed: &mut Vec<Value>) {
    let tests = tests_of(grade);
    let earned = apportion(&tests.iter().map(|it| it.earned).collect_vec(), score);
    let lost = tests.iter().map(|it| it.lost).collect_vec();
    let lost = apportion(&lost, grade.max_score - score);
    let mut add = |name: String, score: f64, max_score: f64, passed: bool, output: String| {
        listed.push(json!({
            "name": name,
            "number": (listed.len() + 1).to_string(),
            "score": score,
            "max_score": max_score,
            "status": if passed { "passed" } else { "failed" },
            "output": output,
            "output_format": "text",
            // Gradescope withholds the total from a student who cannot see every test.
            "visibility": "visible",
        }));
    };
    // The staff find these among the failed tests.
    for review in &grade.review {
        // The checks of a proposal have their points among the other tests.
        let checks = review
            .checks
            .iter()
            .filter(|_| review.proposal.is_none())
            .filter_map(|id| grade.check(id));
        let points = rounded(checks.map(|check| check.max_points).sum());
        let name = "PROVISIONAL: for the course staff to review".to_owned();
        add(name, 0.0, points, false, review.message.clone());
    }
    for (index, test) in tests.into_iter().enumerate() {
        let max_score = rounded(earned[index] + lost[index]);
        add(
            test.name,
            earned[index],
            max_score,
            test.passed,
            test.output,
        );
    }
    for adjustment in &grade.adjustments {
        let (name, line) = (adjustment.item.clone(), human::adjustment_line(adjustment));
        add(name, adjustment.change, 0.0, adjustment.change >= 0.0, line);
    }
}

fn tests_of(grade: &Grade) -> Vec<ResultRow> {
    let mut tests = Vec::new();
    for group in grade.checks.chunk_by(|a, b| a.id.group == b.id.group) {
        let automatic = group.iter().filter(|it| it.status != Status::Manual);
        let (hidden, shown): (Vec<&Check>, Vec<&Check>) = automatic.partition(|it| it.hidden);
        for check in shown {
            let output = explanation(grade, check);
            tests.push(ResultRow::of(check.id.to_string(), &[check], output));
        }
        if let Some(first) = hidden.first() {
            let passed = hidden.iter().filter(|it| it.status == Status::Pass).count();
            let name = format!("{} (hidden)", first.id.group);
            let output = format!("{passed} of {} passed; {}\n", hidden.len(), first.message);
            tests.push(ResultRow::of(name, &hidden, output));
        }
    }
    tests
}

/// Why a check that the student may see lost points.
fn explanation(grade: &Grade, check: &Check) -> String {
    let mut page = Page::default();
    if check.status != Status::Pass {
        page.line(0, &check.message);
    } else if check.points < check.max_points {
        page.line(
            0,
            "This passed. Part of the cost of a finding in its group comes out of it.",
        );
    }
    for finding in &grade.findings {
        if finding.example == check.id {
            page.line(0, &human::bill_line(finding));
            human::explain(&mut page, 0, grade, finding);
        } else if finding.checks.contains(&check.id) {
            page.line(
                0,
                &format!("The cause is {}, as on {}.", finding.id, finding.example),
            );
        }
    }
    page.text
}
