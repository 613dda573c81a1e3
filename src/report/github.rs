//! GitHub Actions: annotations on source lines, the plain report in the log, and a step summary.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Component, PathBuf};

use anyhow::{Context, Result};

use super::finding::{Finding, findings};
use super::page::Page;
use super::{Report, human};
use crate::intake::project::{file_name, without_copy_suffix};
use crate::result::{Evidence, Outcome, Status};
use crate::text::{loggable, pattern};

/// GitHub drops a summary of more than 1 MiB.
const MAX_SUMMARY: usize = 1_000_000;

/// One `::error` line.
fn annotation(place: Option<(PathBuf, usize)>, title: &str, message: &str) -> String {
    let data = |text: &str| {
        text.lines()
            .map(|line| loggable(line).replace('%', "%25"))
            .collect::<Vec<String>>()
            .join("%0A")
    };
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let place = place.map(|(file, line)| {
        format!(
            "file={},line={},",
            property(&file.to_string_lossy()),
            line.max(1)
        )
    });
    format!(
        "::error {}title={}::{}",
        place.unwrap_or_default(),
        property(title),
        data(message)
    )
}

/// The path from the working folder to a file that was handed in, unless it is inside an archive.
fn locate(report: &Report<'_>, outcome: &Outcome, file: &str) -> Option<PathBuf> {
    let root = if report.class {
        report.source?.join(&outcome.student.id)
    } else {
        report.source?.to_owned()
    };
    let path = Some(root.join(file)).filter(|path| path.is_file())?;
    let relative = std::env::current_dir()
        .ok()
        .and_then(|here| path.strip_prefix(here).ok())
        .unwrap_or(&path);
    Some(
        relative
            .components()
            .filter(|part| *part != Component::CurDir)
            .collect(),
    )
}

fn annotate(report: &Report<'_>, outcome: &Outcome, finding: &Finding<'_>) -> Vec<String> {
    let check = finding.check;
    let title = if report.class {
        format!("{}: {}", outcome.student.id, check.id)
    } else {
        check.id.clone()
    };
    if let Some(Evidence::Compiler { errors }) = check.evidence.first() {
        let place = |file: &str, line: usize| Some((locate(report, outcome, file)?, line));
        return errors
            .iter()
            .map(|error| annotation(place(&error.file, error.line), &title, &error.message))
            .collect();
    }
    let thrown_at = pattern!(r"\(([^():]+\.java):(\d+)\)")
        .captures(&check.message)
        .and_then(|frame| {
            let source = outcome
                .sources
                .iter()
                .find(|source| without_copy_suffix(file_name(source)) == frame[1])?;
            Some((locate(report, outcome, source)?, frame[2].parse().ok()?))
        });
    let lines: Vec<&str> = [check.message.as_str()]
        .into_iter()
        .chain(finding.diagnoses.iter().map(|it| it.message.as_str()))
        .collect();
    vec![annotation(thrown_at, &title, &lines.join("\n"))]
}

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> Result<()> {
    let mut page = Page::default();
    report.outcomes.each(|outcome| {
        let outcome = outcome.for_student();
        let mut lines: Vec<String> = outcome
            .reason
            .iter()
            .map(|reason| annotation(None, &outcome.student.id, reason))
            .collect();
        let mut findings = findings(&outcome);
        findings.retain(|finding| finding.check.status.lost_points());
        // Only ten are shown, so the costliest failures come first.
        findings.sort_by(|a, b| {
            (a.check.status != Status::Fail)
                .cmp(&(b.check.status != Status::Fail))
                .then(b.points.total_cmp(&a.points))
        });
        lines.extend(
            findings
                .iter()
                .flat_map(|finding| annotate(report, &outcome, finding)),
        );
        lines.iter().try_for_each(|line| writeln!(out, "{line}"))?;
        if !report.class {
            human::submission(&mut page, &outcome);
        }
        Ok(())
    })?;
    if report.class {
        human::class(&mut page, report);
    }
    report
        .facts
        .protections
        .iter()
        .for_each(|protections| page.line(0, &format!("Protections: {protections}")));
    out.write_all(page.text.as_bytes())?;
    summarise(report, &page.text).context("cannot write GITHUB_STEP_SUMMARY")
}

fn summarise(report: &Report<'_>, text: &str) -> Result<()> {
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return Ok(());
    };
    let mut file = OpenOptions::new().create(true).append(true).open(path)?;
    let room = MAX_SUMMARY.saturating_sub(file.metadata()?.len() as usize);
    let headline = match &report.rows[..] {
        [only] => only.score.map_or_else(
            || "ungraded".to_owned(),
            |score| format!("{score} / {}", only.max_score),
        ),
        rows => human::headline(rows),
    };
    // An indented block, unlike a fenced one, cannot be closed by anything in it.
    let mut summary = format!("## mazegrade: {headline}\n\n");
    for line in text.lines() {
        if summary.len() + line.len() > room {
            summary += "\nThe rest is in the log.\n";
            break;
        }
        summary += &format!("    {line}\n");
    }
    Ok(writeln!(file, "{summary}")?)
}
