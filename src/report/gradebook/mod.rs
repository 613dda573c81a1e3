//! Fills in a gradebook that was downloaded from Canvas, Moodle or Brightspace.

mod brightspace;
mod canvas;
mod layout;
mod moodle;
mod roster;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use crate::files;
use crate::report::Report;
use crate::result::{Grade, Status, Student};
use crate::score::Scale;
use crate::table::{Table, number};
use crate::text::count;
use layout::Layout;
use roster::Roster;

/// Starts a comment of ours, so that one typed by a person is never replaced.
const COMMENT_START: &str = "Autograder: ";

pub struct Gradebook {
    table: Table,
    layout: Layout,
    /// What the rubrics' totals are out of, if they agree.
    full_marks: Option<f64>,
}

fn layout_of(table: &Table, column: Option<&str>) -> Result<Layout> {
    let layout = if brightspace::header(&table.rows).is_some() {
        brightspace::layout(table, column)?
    } else if let Some(id) = canvas::id_column(table) {
        canvas::layout(table, id, column)?
    } else {
        moodle::layout(table, column)?
    };
    let maximum = &layout.maximum;
    ensure!(
        maximum.is_empty() || number(maximum).is_some(),
        "the column is out of \"{maximum}\", which is not a number"
    );
    Ok(layout)
}

impl Gradebook {
    pub fn read(path: &Path, column: Option<&str>, full_marks: Option<f64>) -> Result<Self> {
        let wanted = "Canvas's `ID` column or Brightspace's `End-of-Line Indicator`, \
                      and no row of a Moodle participant";
        let table = Table::read(path, wanted, |rows| {
            let finders = [brightspace::header, canvas::header, moodle::header];
            finders.iter().find_map(|header| header(rows))
        })?;
        let layout = layout_of(&table, column).with_context(|| format!("in {}", path.display()))?;
        Ok(Self {
            table,
            layout,
            full_marks,
        })
    }

    /// Whether `student`, who handed nothing in, has a row.
    pub fn has_row_for(&self, student: &Student) -> bool {
        let roster = Roster::new(&self.table, &self.layout.seats, &[]);
        roster.rows_of(student).is_ok()
    }

    /// By id, how late Moodle's worksheet says that each of `class` was. `None` if it cannot say.
    pub fn lateness(&self, class: &[&Student]) -> Option<HashMap<String, Duration>> {
        let column = self.table.column("Status")?;
        let statuses = self
            .layout
            .seats
            .iter()
            .map(|seat| self.table.cell(seat.row, column));
        statuses
            .into_iter()
            .find(|status| status.to_lowercase().contains("submi"))?;
        let roster = Roster::new(&self.table, &self.layout.seats, class);
        let mut found = HashMap::new();
        for student in class {
            let rows = roster.rows_of(student).unwrap_or_default();
            // One member's extension is the group's.
            let times = rows
                .iter()
                .map(|&row| moodle::lateness(self.table.cell(row, column)));
            found.extend(times.min().map(|time| (student.id.clone(), time)));
        }
        Some(found)
    }

    /// The one scale of the class, and what a total is out of where its own grade does not say.
    fn scale(&self, report: &Report<'_>) -> Result<(Scale, Option<f64>)> {
        let mut any_manual_points = false;
        report.grades.each(|grade| {
            any_manual_points |= has_manual_points(&grade);
            Ok(())
        })?;
        // A review takes checks out of one student's automatic points, so the class's are the most.
        let automatic = report
            .rows
            .iter()
            .map(|it| it.max_score)
            .fold(0.0, f64::max);
        let scale = Scale::for_column(number(&self.layout.maximum), automatic, any_manual_points);
        let maxima = report.rows.iter().map(|row| row.max_total);
        let shared = maxima.filter(|&most| most > 0.0).all_equal_value().ok();
        Ok((scale, shared.or(self.full_marks)))
    }

    /// What to put in `row`, which so many `takers` match, or why it is left as it was.
    fn points_for(
        &self,
        row: usize,
        grade: &Grade,
        takers: usize,
        scale: Scale,
        out_of: Option<f64>,
    ) -> Result<f64> {
        let id = &grade.student.id;
        if takers > 1 {
            bail!("{id} and another submission match one row, which is left as it was");
        }
        let old = self.table.cell(row, self.layout.grade);
        if !matches!(old, "" | "-") && number(old).is_none() {
            bail!("{id} has \"{old}\" there, which is kept");
        }
        if !grade.review.is_empty() {
            bail!("{id} has an open review, so no grade is filled in");
        }
        let Some(total) = grade.total else {
            bail!("{id} is ungraded, so no grade is filled in");
        };
        scale.grade(total, out_of).with_context(|| {
            format!(
                "{id}'s override could be out of either assignment's total, so no grade is \
                 filled in: name one with --assignment"
            )
        })
    }

    fn write_row(&mut self, row: usize, points: f64, grade: &Grade) {
        let mut cell = points.to_string();
        let semicolons = self.table.delimiter == b';';
        if self.layout.maximum.contains(',') || (semicolons && !self.layout.maximum.contains('.')) {
            cell = cell.replace('.', ",");
        }
        self.table.set(row, self.layout.grade, cell);
        if let Some(column) = self.layout.comment {
            let old = self.table.cell(row, column);
            if old.is_empty() || old.starts_with(COMMENT_START) {
                self.table.set(row, column, comment(&grade.for_student()));
            }
        }
    }

    /// Writes the filled copy at `path`, and says what to know before uploading it.
    pub fn fill(mut self, report: &Report<'_>, path: &Path) -> Result<Vec<String>> {
        let (scale, full_marks) = self.scale(report)?;
        let class: Vec<&Student> = report.rows.iter().map(|row| &row.student).collect();
        let roster = Roster::new(&self.table, &self.layout.seats, &class);
        let mut places = HashMap::new();
        for student in class {
            places.insert(&student.id, roster.rows_of(student));
        }
        let takers = places.values().flatten().flatten().copied().counts();
        let mut remarks = Vec::new();
        let mut filled = 0;
        let mut scaled_from = None;
        report.grades.each(|grade| {
            let id = &grade.student.id;
            let rows = match &places[id] {
                Ok(rows) => rows,
                Err(reason) => {
                    remarks.push(reason.to_string());
                    return Ok(());
                }
            };
            let out_of = Some(grade.max_total).filter(|&it| it > 0.0).or(full_marks);
            for &row in rows {
                let points = match self.points_for(row, &grade, takers[&row], scale, out_of) {
                    Ok(points) => points,
                    Err(reason) => {
                        remarks.push(reason.to_string());
                        continue;
                    }
                };
                if matches!(scale, Scale::To(most) if Some(most) != out_of) {
                    scaled_from = scaled_from.or(out_of);
                }
                let old = self.table.cell(row, self.layout.grade);
                if number(old).is_some_and(|old| old != points) {
                    remarks.push(format!("{points} replaces {old} for {id}"));
                }
                self.write_row(row, points, &grade);
                filled += 1;
            }
            Ok(())
        })?;
        // Each member of a group has the same reason.
        remarks.dedup();
        for seat in &self.layout.seats {
            if !takers.contains_key(&seat.row) {
                remarks.push(format!("no submission matches the row of {}", seat.label));
            }
        }
        if let Some(out_of) = scaled_from {
            let most = &self.layout.maximum;
            remarks.push(format!(
                "totals out of {out_of} were scaled to the column's {most}"
            ));
        }
        files::update(path, self.table.bytes()?)?;
        let title = self.table.cell(self.table.header, self.layout.grade);
        remarks.push(format!(
            "{} filled in under \"{title}\", in {}",
            count(filled, "grade"),
            path.display()
        ));
        Ok(remarks
            .iter()
            .map(|it| format!("Gradebook: {it}"))
            .collect())
    }
}

/// Whether a mark gives points for one of the rubric's manual items. A mark that settles a review,
/// or corrects an automatic check, does not.
fn has_manual_points(grade: &Grade) -> bool {
    let mut checks = grade.checks.iter();
    checks.any(|it| it.status == Status::Manual && it.cause.is_none() && grade.marks.covers(&it.id))
}

/// The points by group, the findings and the instructor's comment, as HTML for Moodle.
fn comment(grade: &Grade) -> String {
    let mut points = Vec::new();
    for group in &grade.groups {
        if group.unmarked == 0 {
            points.push(format!(
                "{} {}/{}",
                group.name, group.points, group.max_points
            ));
        }
    }
    if points.is_empty() {
        points.push("graded by hand".to_owned());
    }
    let mut parts = vec![format!("{COMMENT_START}{}.", points.join(", "))];
    parts.extend(grade.findings.iter().map(super::human::bill_line));
    parts.push(grade.marks.comment.clone());
    quick_xml::escape::partial_escape(parts.join(" ").trim()).into_owned()
}
