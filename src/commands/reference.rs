//! The reference solver at work: on the cases, and on one maze.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use mazegrade::Format;

use crate::checks::results::CheckResults;
use crate::course::{Case, Suite};
use crate::judge::diff::diff;
use crate::result::{Outcome, Student, Verdict};
use crate::{checks, files};

/// The reference as one submission to each assignment that has a selected check.
pub fn check(suites: &[Suite], only: &[String]) -> Vec<Outcome> {
    let outcome = |suite: &Suite| {
        let mut verdicts = suite.assignment.reference_checks();
        verdicts.extend(suite.stored().map(|case| (case.id(), judge(suite, case))));
        let mut results = CheckResults::new(
            suite,
            verdicts.iter().map(|(id, _)| id.clone()).collect(),
            only,
        );
        verdicts
            .into_iter()
            .for_each(|(id, verdict)| results.record(id, verdict));
        results.notes.clone_from(&suite.warnings);
        let mut outcome = results.finish(Student::named(&format!(
            "reference-{}",
            suite.assignment.name()
        )));
        outcome
            .checks
            .iter_mut()
            .for_each(|check| check.hidden = false);
        outcome
    };
    suites
        .iter()
        .map(outcome)
        .filter(|outcome| !outcome.checks.is_empty())
        .collect()
}

fn judge(suite: &Suite, case: &Case) -> Verdict {
    let file = suite.path(&case.expected_file());
    match &case.expected {
        None => Verdict::fail(format!("{} is missing; --bless writes it", file.display())),
        Some(_) if suite.is_blessed(case) => Verdict::pass(),
        Some(expected) => {
            let message = format!(
                "the reference does not print what {} holds; --bless rewrites it",
                file.display()
            );
            Verdict::fail(message).showing([diff(
                expected,
                &suite.assignment.expected(&case.maze, case.agenda),
            )])
        }
    }
}

pub fn solve(path: &Path, agenda: Option<&str>, named: Option<&str>) -> Result<()> {
    let bytes = files::read(path)?;
    let text = mazegrade::decode(&bytes);
    let format = Format::detect(&text);
    let assignment = checks::ALL
        .into_iter()
        .find(|it| named.map_or(it.format() == format, |name| name == it.name()));
    let assignment = assignment.context("no assignment has this maze's format")?;
    let parsed = assignment
        .parse(&text)
        .map_err(|error| anyhow!("{}:{error}", path.display()))?;
    parsed
        .warnings
        .iter()
        .for_each(|warning| super::tell(&format!("warning: {}: {warning}", path.display())));

    let mut modes = assignment.modes().iter().copied();
    let mode = modes
        .find(|mode| agenda.is_none() || mode.map(|kind| kind.to_string()).as_deref() == agenda);
    let mode = mode.with_context(|| {
        format!(
            "{} is a {} maze, which takes no --agenda",
            path.display(),
            assignment.name()
        )
    })?;
    Ok(std::io::stdout().write_all(assignment.expected(&parsed.maze, mode).as_bytes())?)
}
