//! The report for a person: one submission in full, or a class as a table.

use std::io::Write;

use anyhow::Result;

use super::finding::{Finding, findings};
use super::page::{Page, Tone};
use super::{Report, Row};
use crate::result::{Outcome, RunFacts, Status, rounded};
use crate::text::{clip, count, one_line, some_of};

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> Result<()> {
    let mut page = Page::for_terminal();
    if report.class {
        class(&mut page, report);
    } else {
        report.outcomes.each(|outcome| {
            page.text += if page.text.is_empty() { "" } else { "\n" };
            submission(&mut page, &outcome);
            Ok(())
        })?;
    }
    conditions(&report.facts)
        .into_iter()
        .for_each(|line| page.toned(0, Tone::Faint, &line));
    Ok(out.write_all(page.text.as_bytes())?)
}

/// What a student is sent.
pub fn feedback(outcome: &Outcome) -> String {
    let mut page = Page::default();
    submission(&mut page, &outcome.for_student());
    page.text
}

/// What the instructor needs to repeat the run, if any student code ran.
pub fn conditions(facts: &RunFacts) -> Option<String> {
    let mut parts = vec![format!("Protections: {}", facts.protections?)];
    parts.extend(facts.jdk.iter().map(|version| format!("JDK {version}")));
    parts.extend(
        facts
            .seeds
            .iter()
            .map(|(assignment, seed)| format!("{assignment} seed {seed}")),
    );
    Some(parts.join("; "))
}

/// What is wrong, and the evidence.
pub(super) fn explain(page: &mut Page, indent: usize, finding: &Finding<'_>) {
    for diagnosis in &finding.diagnoses {
        page.toned(
            indent,
            Tone::Strong,
            &format!("Cause ({}): {}", diagnosis.id, diagnosis.message),
        );
    }
    let others: Vec<&str> = finding
        .ids
        .iter()
        .copied()
        .filter(|&id| id != finding.check.id)
        .collect();
    if !others.is_empty() {
        page.line(indent, &format!("Likewise: {}", some_of(&others)));
    }
    finding
        .brief_evidence()
        .iter()
        .for_each(|evidence| page.evidence(indent, evidence));
}

pub(super) fn submission(page: &mut Page, outcome: &Outcome) {
    let facts = [
        outcome.assignment.as_deref(),
        outcome.student.late.then_some("late"),
    ];
    let facts: String = facts
        .into_iter()
        .flatten()
        .map(|fact| format!(", {fact}"))
        .collect();
    page.toned(0, Tone::Strong, &format!("{}{facts}", outcome.student.id));
    outcome
        .notes
        .iter()
        .for_each(|note| page.line(2, &format!("note: {note}")));

    let findings = findings(outcome);
    let mut roomy = true;
    for finding in &findings {
        let (check, points) = (finding.check, finding.points);
        let (tone, label, cost) = match check.status {
            Status::Manual => (Tone::Plain, "MANUAL", format!(" (out of {points})")),
            _ if finding.adjusted => (
                Tone::Plain,
                "ADJUSTED",
                " (the instructor has set its points)".to_owned(),
            ),
            Status::Error => (Tone::Bad, "ERROR", String::new()),
            Status::Skipped => (Tone::Bad, "SKIPPED", format!(" (-{points})")),
            _ => (Tone::Bad, "FAIL", format!(" (-{points})")),
        };
        let detailed = finding.ids.len() > 1 || !check.evidence.is_empty();
        page.text += if std::mem::replace(&mut roomy, detailed) || detailed {
            "\n"
        } else {
            ""
        };
        let more = if finding.ids.len() > 1 {
            format!(" and {} more", finding.ids.len() - 1)
        } else {
            String::new()
        };
        page.toned(
            2,
            tone,
            &format!("{label} {}{more}{cost}: {}", check.id, check.message),
        );
        explain(page, 4, finding);
    }
    page.text += if findings.is_empty() { "" } else { "\n" };
    totals(page, outcome);
}

fn totals(page: &mut Page, outcome: &Outcome) {
    let groups = outcome.groups();
    for group in groups.iter().filter(|_| outcome.score.is_some()) {
        let (points, remark) = match (group.automatic, group.unmarked) {
            (0, 0) => (
                rounded(group.points).to_string(),
                "marked by hand".to_owned(),
            ),
            (0, _) => ("?".to_owned(), "to be marked by hand".to_owned()),
            (all, _) => (rounded(group.points).to_string(), {
                let adjusted = if group.adjusted {
                    "; adjusted by the instructor"
                } else {
                    ""
                };
                format!("{} of {all} passed{adjusted}", group.passed)
            }),
        };
        let tone = if group.passed < group.automatic {
            Tone::Bad
        } else {
            Tone::Plain
        };
        page.toned(
            2,
            tone,
            &format!(
                "{:<10} {points:>6} / {:<5} {remark}",
                group.name,
                rounded(group.max_points)
            ),
        );
    }
    match outcome.score {
        Some(score) => {
            let tone = if score < outcome.max_score {
                Tone::Strong
            } else {
                Tone::Good
            };
            page.toned(2, tone, &format!("Score: {score} / {}", outcome.max_score));
        }
        None => page.toned(
            2,
            Tone::Bad,
            &format!(
                "UNGRADED: {}",
                outcome.reason.as_deref().unwrap_or_default()
            ),
        ),
    }
    if let Some(total) = outcome
        .total
        .filter(|_| !outcome.marks.points.is_empty() || outcome.marks.total.is_some())
    {
        let out_of = if outcome.max_total > 0.0 {
            format!(" / {}", outcome.max_total)
        } else {
            String::new()
        };
        page.toned(
            2,
            Tone::Strong,
            &format!("Total with the instructor's marks: {total}{out_of}"),
        );
    }
    outcome
        .marks
        .comment
        .lines()
        .for_each(|line| page.line(2, &format!("Comment: {line}")));
}

/// The diagnoses, and the groups that lost points.
pub(super) fn gist(row: &Row) -> String {
    let lost = row.groups.iter().filter(|group| {
        group.passed < group.automatic && rounded(group.max_points - group.points) > 0.0
    });
    let lost = lost.map(|group| {
        format!(
            "{} -{}",
            group.name,
            rounded(group.max_points - group.points)
        )
    });
    let parts: Vec<String> = row
        .diagnoses
        .iter()
        .map(|(id, _)| id.clone())
        .chain(lost)
        .collect();
    row.reason.clone().unwrap_or_else(|| parts.join(", "))
}

/// How many were graded, and the middle score.
pub(super) fn headline(rows: &[Row]) -> String {
    let mut scores: Vec<f64> = rows.iter().filter_map(|row| row.score).collect();
    scores.sort_by(f64::total_cmp);
    let counts = format!(
        "{}: {} graded, {} ungraded",
        count(rows.len(), "submission"),
        scores.len(),
        rows.len() - scores.len()
    );
    if scores.is_empty() {
        return counts;
    }
    let median = (scores[(scores.len() - 1) / 2] + scores[scores.len() / 2]) / 2.0;
    format!(
        "{counts}; median score {}, mean {}",
        rounded(median),
        rounded(scores.iter().sum::<f64>() / scores.len() as f64)
    )
}

pub(super) fn class(page: &mut Page, report: &Report<'_>) {
    let width = report
        .rows
        .iter()
        .map(|row| one_line(&row.student.id).chars().count())
        .max()
        .unwrap_or(0)
        .clamp(7, 40);
    page.toned(
        0,
        Tone::Strong,
        &format!(
            "{:width$}  {:>12}  {:>6}        findings",
            "student", "score", "total"
        ),
    );
    for row in &report.rows {
        let score = row.score.map_or_else(
            || "ungraded".to_owned(),
            |score| format!("{score} / {}", row.max_score),
        );
        let total = row.total.map(|total| total.to_string()).unwrap_or_default();
        let late = if row.student.late { "late" } else { "" };
        let line = format!(
            "{:width$}  {score:>12}  {total:>6}  {late:4}  {}",
            one_line(&row.student.id),
            clip(&gist(row), 200)
        );
        page.toned(
            0,
            if row.score.is_some() {
                Tone::Plain
            } else {
                Tone::Bad
            },
            line.trim_end(),
        );
    }
    page.line(0, "");
    page.toned(0, Tone::Strong, &headline(&report.rows));
    report
        .facts
        .unclaimed
        .iter()
        .for_each(|file| page.line(0, &format!("Belongs to nobody: {file}")));
    let suspects: Vec<&str> = report
        .troubles
        .iter()
        .filter(|it| it.suspect)
        .map(|it| it.id.as_str())
        .collect();
    if !suspects.is_empty() {
        page.toned(
            0,
            Tone::Bad,
            &format!(
                "Suspect, since nearly everyone fails them the same way: {}",
                some_of(&suspects)
            ),
        );
    }
}
