//! Gradescope's results.json. Students read it, so it holds nothing hidden.

use std::io::Write;

use anyhow::Result;
use serde_json::{Value, json};

use super::page::Page;
use super::{Report, human};
use crate::result::{Grade, Status};
use crate::score::rounded;

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> Result<()> {
    let mut page = Page::default();
    let mut tests = Vec::new();
    report.grades.each(|grade| {
        let grade = grade.for_student();
        summarise(&grade, &mut page);
        if grade.score.is_some() {
            add_tests(&grade, &mut tests);
        }
        Ok(())
    })?;
    let mut results = json!({
        "output": page.text,
        "output_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"jdk": report.facts.jdk, "protections": report.facts.protections},
        "tests": tests,
    });
    // Without a score, an ungraded submission is never taken for a zero.
    if let Some(score) = report.rows.iter().map(|row| row.score).sum::<Option<f64>>() {
        results["score"] = rounded(score).into();
    }
    Ok(writeln!(out, "{}", super::json::encode(&results)?)?)
}

fn summarise(grade: &Grade, page: &mut Page) {
    if let Some(reason) = &grade.reason {
        page.line(0, &format!("This submission is not graded: {reason}"));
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
    for group in grade.groups.iter().filter(|group| group.unmarked > 0) {
        page.line(
            0,
            &format!(
                "The course staff mark `{}` by hand, out of {}.",
                group.name, group.max_points
            ),
        );
    }
}

fn add_tests(grade: &Grade, tests: &mut Vec<Value>) {
    for check in grade
        .checks
        .iter()
        .filter(|check| check.status != Status::Manual)
    {
        let mut page = Page::default();
        if check.status != Status::Pass {
            page.line(0, &check.message);
        } else if check.points < check.max_points {
            page.line(
                0,
                "This passed. Part of the cost of a finding in its group comes out of it.",
            );
        }
        for finding in grade.findings.iter().filter(|_| !check.hidden) {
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
        tests.push(json!({
            "name": check.id,
            "number": (tests.len() + 1).to_string(),
            "score": check.points,
            "max_score": check.max_points,
            "status": if check.status == Status::Pass { "passed" } else { "failed" },
            "output": page.text,
            "output_format": "text",
            "visibility": if check.hidden { "hidden" } else { "visible" },
        }));
    }
}
