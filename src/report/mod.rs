//! Renders outcomes, for people and for other programs.

mod finding;
mod github;
pub mod gradebook;
pub mod grades;
mod gradescope;
pub mod html;
pub mod human;
pub mod json;
mod junit;
pub mod page;
pub mod spool;
mod tally;

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use crate::result::{GroupTotal, Outcome, RunFacts, Status, Student};
use spool::Spool;
use tally::{Tally, Trouble};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum ReportFormat {
    #[default]
    Human,
    Json,
    Junit,
    Gradescope,
    Github,
}

/// One submission's line in a table: an [`Outcome`] without its checks.
#[derive(Debug, Serialize)]
pub struct Row {
    pub student: Student,
    pub assignment: Option<String>,
    pub reason: Option<String>,
    pub score: Option<f64>,
    pub max_score: f64,
    pub total: Option<f64>,
    pub max_total: f64,
    pub groups: Vec<GroupTotal>,
    /// Each diagnosis's id and message.
    pub diagnoses: Vec<(String, String)>,
    /// How many checks lost points.
    pub failed: usize,
    /// The checks, or whole groups, that are for a person to mark.
    pub manual: Vec<String>,
    /// Whether its total still lacks a person's marks.
    pub awaits_marks: bool,
    pub grader_failed: bool,
}

impl Row {
    fn of(outcome: &Outcome) -> Self {
        let groups = outcome.groups();
        let manual = finding::findings(outcome)
            .into_iter()
            .filter(|finding| finding.check.status == Status::Manual);
        Self {
            student: outcome.student.clone(),
            assignment: outcome.assignment.clone(),
            reason: outcome.reason.clone(),
            score: outcome.score,
            max_score: outcome.max_score,
            total: outcome.total,
            max_total: outcome.max_total,
            awaits_marks: outcome.score.is_some()
                && outcome.marks.total.is_none()
                && groups.iter().any(|it| it.unmarked > 0),
            groups,
            diagnoses: outcome
                .diagnoses
                .iter()
                .map(|it| (it.id.clone(), it.message.clone()))
                .collect(),
            failed: outcome
                .checks
                .iter()
                .filter(|check| check.status.lost_points())
                .count(),
            manual: manual
                .map(|it| {
                    if it.ids.len() > 1 {
                        it.check.group()
                    } else {
                        it.ids[0]
                    }
                    .to_owned()
                })
                .collect(),
            grader_failed: outcome.grader_failed(),
        }
    }
}

/// A finished run.
pub struct Report<'a> {
    pub facts: RunFacts,
    pub outcomes: &'a Spool,
    pub rows: Vec<Row>,
    /// The checks that were failed, the most often first.
    troubles: Vec<Trouble>,
    class: bool,
    /// Where the submission or the class is.
    source: Option<&'a Path>,
}

impl<'a> Report<'a> {
    pub fn new(
        mut facts: RunFacts,
        outcomes: &'a Spool,
        class: bool,
        source: Option<&'a Path>,
    ) -> Result<Self> {
        let (mut rows, mut tally) = (Vec::new(), Tally::default());
        outcomes.each(|outcome| {
            rows.push(Row::of(&outcome));
            tally.add(&outcome);
            Ok(())
        })?;
        facts
            .seeds
            .retain(|name, _| rows.iter().any(|row| row.assignment.as_ref() == Some(name)));
        Ok(Self {
            facts,
            outcomes,
            rows,
            troubles: tally.troubles(),
            class,
            source,
        })
    }
}

/// The names of the groups in `rows`, in order.
pub fn group_names(rows: &[Row]) -> Vec<&str> {
    let mut names: Vec<&str> = Vec::new();
    for group in rows.iter().flat_map(|row| &row.groups) {
        names.extend((!names.contains(&group.name.as_str())).then_some(group.name.as_str()));
    }
    names
}

pub fn print(format: ReportFormat, report: &Report<'_>) -> Result<()> {
    let mut out = BufWriter::new(std::io::stdout());
    match format {
        ReportFormat::Human => human::write(report, &mut out)?,
        ReportFormat::Json => json::write(report, &mut out)?,
        ReportFormat::Junit => junit::write(report, &mut out)?,
        ReportFormat::Gradescope => gradescope::write(report, &mut out)?,
        ReportFormat::Github => github::write(report, &mut out)?,
    }
    Ok(out.flush()?)
}
