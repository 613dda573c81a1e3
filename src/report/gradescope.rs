//! Gradescope's results.json. Students read it, so it holds nothing hidden.

use std::io::Write;

use anyhow::Result;
use serde_json::{Value, json};

use super::finding::findings;
use super::page::Page;
use super::{Report, human};
use crate::result::{Outcome, Status, rounded};

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> Result<()> {
    let (mut page, mut tests) = (Page::default(), Vec::new());
    report.outcomes.each(|outcome| {
        let outcome = outcome.for_student();
        outcome
            .reason
            .iter()
            .for_each(|reason| page.line(0, &format!("This submission is not graded: {reason}")));
        outcome
            .diagnoses
            .iter()
            .for_each(|it| page.line(0, &format!("Cause ({}): {}", it.id, it.message)));
        outcome
            .notes
            .iter()
            .for_each(|note| page.line(0, &format!("Note: {note}")));
        for group in outcome.groups().iter().filter(|group| group.unmarked > 0) {
            page.line(
                0,
                &format!(
                    "The course staff mark `{}` by hand, out of {}.",
                    group.name,
                    rounded(group.max_points)
                ),
            );
        }
        if outcome.score.is_some() {
            add_tests(&outcome, &mut tests);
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

fn add_tests(outcome: &Outcome, tests: &mut Vec<Value>) {
    let findings = findings(outcome);
    for check in outcome
        .checks
        .iter()
        .filter(|check| check.status != Status::Manual)
    {
        let mut page = Page::default();
        if let Some(finding) = findings
            .iter()
            .find(|finding| finding.ids.contains(&check.id.as_str()))
        {
            page.line(0, &check.message);
            if finding.check.id == check.id {
                human::explain(&mut page, 0, finding);
            } else if check.status == Status::Fail && !check.hidden {
                page.line(0, &format!("The cause is that of {}.", finding.check.id));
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
