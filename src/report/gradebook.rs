//! Fills in a gradebook that was downloaded from Canvas, or a grading worksheet from Moodle.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::files;
use crate::report::Report;
use crate::result::Grade;
use crate::score::scaled;
use crate::table::{Table, is_titled, number};
use crate::text::{count, pattern};

/// Starts a comment of ours, so that one typed by a person is never replaced.
const COMMENT_START: &str = "Autograder: ";

/// One student's row.
struct Seat {
    row: usize,
    label: String,
    lms_id: String,
    /// Other ids, by which a folder of submissions may be named.
    logins: Vec<String>,
}

pub struct Gradebook {
    table: Table,
    seats: Vec<Seat>,
    grade: usize,
    comment: Option<usize>,
    /// The cell that says what the column is out of.
    maximum: String,
}

/// The number in "Participant 41", in any language.
fn participant(cell: &str) -> Option<&str> {
    Some(
        pattern!(r"^[^\d,;\t]{3,}(\d+)$")
            .captures(cell.trim())?
            .get(1)?
            .as_str(),
    )
}

fn canvas_header(rows: &[Vec<String>]) -> Option<usize> {
    rows.iter()
        .position(|row| row.iter().any(|cell| is_titled(cell, "ID")))
}

fn moodle_header(rows: &[Vec<String>]) -> Option<usize> {
    let filled = |row: &Vec<String>| row.iter().filter(|cell| !cell.trim().is_empty()).count() > 1;
    let first = rows
        .iter()
        .position(|row| filled(row) && participant(&row[0]).is_some())?;
    rows[..first].iter().rposition(filled)
}

/// The one of `columns` that `wanted` names, with or without Canvas's number; or the only one there is.
fn choose(table: &Table, columns: Vec<usize>, wanted: Option<&str>) -> Result<usize> {
    let title = |&column: &usize| table.cell(table.header, column);
    let named = |column: &usize| {
        wanted.is_none_or(|wanted| {
            is_titled(title(column), wanted)
                || title(column)
                    .rsplit_once(" (")
                    .is_some_and(|it| is_titled(it.0, wanted))
        })
    };
    if let [only] = columns
        .iter()
        .copied()
        .filter(named)
        .collect::<Vec<usize>>()[..]
    {
        return Ok(only);
    }
    let titles: Vec<String> = columns
        .iter()
        .map(|column| format!("\"{}\"", title(column)))
        .collect();
    match titles.is_empty() {
        true => bail!(
            "it has no assignment's column, such as \"Maze (1234)\": create the assignment, and download it again"
        ),
        false => bail!(
            "name the column to fill with --gradebook-column: one of {}",
            titles.join(", ")
        ),
    }
}

impl Gradebook {
    pub fn read(path: &Path, column: Option<&str>) -> Result<Self> {
        let wanted = "Canvas's `ID` column, and no row of a Moodle participant";
        let table = Table::read(path, wanted, |rows| {
            canvas_header(rows).or_else(|| moodle_header(rows))
        })?;
        // Moodle's first column is called ID in some languages.
        let read = match table.column("ID").filter(|&id| {
            table
                .body()
                .all(|row| participant(table.cell(row, id)).is_none())
        }) {
            Some(id) => Self::canvas(table, id, column),
            None => Self::moodle(table, column),
        };
        let checked = read.and_then(|book| {
            let maximum = &book.maximum;
            ensure!(
                maximum.is_empty() || number(maximum).is_some(),
                "the column is out of \"{maximum}\", which is not a number"
            );
            Ok(book)
        });
        checked.with_context(|| format!("in {}", path.display()))
    }

    fn canvas(table: Table, id: usize, column: Option<&str>) -> Result<Self> {
        let all = 0..table.rows[table.header].len();
        let grade = choose(
            &table,
            all.filter(|&it| pattern!(r"\(\d+\)$").is_match(table.cell(table.header, it)))
                .collect(),
            column,
        )?;
        let logins: Vec<usize> = ["SIS User ID", "SIS Login ID"]
            .into_iter()
            .filter_map(|title| table.column(title))
            .collect();
        let seat = |row: usize| Seat {
            row,
            label: format!(
                "{} ({})",
                table.cell(row, table.column("Student").unwrap_or(0)),
                table.cell(row, id)
            ),
            // A spreadsheet may have given the id decimals.
            lms_id: number(table.cell(row, id))
                .map_or_else(|| table.cell(row, id).to_owned(), |id| id.to_string()),
            logins: logins
                .iter()
                .map(|&column| table.cell(row, column).to_owned())
                .collect(),
        };
        let (students, others): (Vec<usize>, Vec<usize>) = table
            .body()
            .partition(|&row| !table.cell(row, id).is_empty());
        // Other rows without an id hold the posting policy. The title may be in another language.
        let titled = others
            .iter()
            .find(|&&row| is_titled(table.cell(row, 0), "Points Possible"));
        let maximum = titled.or(others
            .iter()
            .find(|&&row| number(table.cell(row, grade)).is_some()));
        let maximum = maximum.map_or("", |&row| table.cell(row, grade)).to_owned();
        Ok(Self {
            seats: students.into_iter().map(seat).collect(),
            grade,
            comment: None,
            maximum,
            table,
        })
    }

    fn moodle(table: Table, column: Option<&str>) -> Result<Self> {
        let seat = |row: usize| {
            let label = format!("{} ({})", table.cell(row, 1), table.cell(row, 0));
            Some(Seat {
                row,
                label,
                lms_id: participant(table.cell(row, 0))?.to_owned(),
                logins: Vec::new(),
            })
        };
        let seats: Vec<Seat> = table.body().filter_map(seat).collect();
        let first = seats.first().context("it has no participant")?.row;
        // Titles are in the site's language. In any, the grade comes just before its maximum, which is the same for all.
        let all = || 1..table.rows[table.header].len();
        let constant = |&column: &usize| {
            number(table.cell(first, column)).is_some()
                && seats
                    .iter()
                    .all(|it| table.cell(it.row, column) == table.cell(first, column))
        };
        let maximum = table
            .column("Maximum Grade")
            .or_else(|| all().rfind(constant));
        let grade = match table
            .column("Grade")
            .or(maximum.map(|maximum| maximum - 1))
            .filter(|_| column.is_none())
        {
            Some(grade) => grade,
            None => choose(&table, all().collect(), column)?,
        };
        let comment = all().rfind(|&it| {
            pattern!(r"(?i)feedback|[ck]omm?ent").is_match(table.cell(table.header, it))
        });
        let maximum = maximum
            .map_or("", |column| table.cell(first, column))
            .to_owned();
        Ok(Self {
            seats,
            grade,
            comment,
            maximum,
            table,
        })
    }

    /// The grade for the gradebook's column, and what the total is out of if it had to be scaled.
    fn scaled(&self, outcome: &Grade, total: f64) -> (f64, Option<f64>) {
        let automatic_only =
            outcome.marks.points.is_empty() && Some(outcome.max_score) == number(&self.maximum);
        match number(&self.maximum)
            .filter(|&most| most > 0.0 && outcome.max_total > 0.0 && most != outcome.max_total)
        {
            Some(most) if !automatic_only => (
                scaled(total, outcome.max_total, most),
                Some(outcome.max_total),
            ),
            _ => (total, None),
        }
    }

    /// Writes the filled copy at `path`, and returns what the instructor should know before uploading it.
    pub fn fill(mut self, report: &Report<'_>, path: &Path) -> Result<Vec<String>> {
        let (mut remarks, mut taken, mut filled, mut scale) =
            (Vec::new(), BTreeSet::new(), 0, None);
        let decimal = if self.table.delimiter == b';' && !self.maximum.contains('.')
            || self.maximum.contains(',')
        {
            ","
        } else {
            "."
        };
        let seat_of = |student: &crate::result::Student| {
            let key = student.lms_id.as_ref().unwrap_or(&student.id);
            self.seats
                .iter()
                .position(|seat| seat.lms_id == *key)
                .or_else(|| self.seats.iter().position(|seat| seat.logins.contains(key)))
        };
        let seats: Vec<Option<usize>> = report
            .rows
            .iter()
            .map(|row| seat_of(&row.student))
            .collect();
        let mut next = seats.iter();
        report.grades.each(|outcome| {
            let id = &outcome.student.id;
            let Some(&Some(seat)) = next.next() else {
                remarks.push(format!("Gradebook: no row matches the submission of {id}"));
                return Ok(());
            };
            taken.insert(seat);
            let row = self.seats[seat].row;
            let old = self.table.cell(row, self.grade).to_owned();
            if seats.iter().filter(|&&other| other == Some(seat)).count() > 1 {
                remarks.push(format!(
                    "Gradebook: {id} and another submission match one row, which is left as it was"
                ));
            } else if !matches!(old.as_str(), "" | "-") && number(&old).is_none() {
                remarks.push(format!(
                    "Gradebook: {id} has \"{old}\" there, which is kept"
                ));
            } else if !outcome.review.is_empty() {
                remarks.push(format!(
                    "Gradebook: {id} has an open review, so no grade is filled in"
                ));
            } else if let Some(total) = outcome.total {
                let (grade, out_of) = self.scaled(&outcome, total);
                let replaced = number(&old).filter(|&old| old != grade);
                remarks.extend(
                    replaced.map(|_| format!("Gradebook: {grade} replaces {old} for {id}")),
                );
                self.table
                    .set(row, self.grade, grade.to_string().replace('.', decimal));
                let ours = |&column: &usize| {
                    self.table.cell(row, column).is_empty()
                        || self.table.cell(row, column).starts_with(COMMENT_START)
                };
                if let Some(column) = self.comment.filter(ours) {
                    self.table.set(row, column, comment(&outcome.for_student()));
                }
                (filled, scale) = (filled + 1, scale.or(out_of));
            } else {
                remarks.push(format!(
                    "Gradebook: {id} is ungraded, so no grade is filled in"
                ));
            }
            Ok(())
        })?;
        let unseated = self
            .seats
            .iter()
            .enumerate()
            .filter(|(seat, _)| !taken.contains(seat));
        remarks.extend(unseated.map(|(_, seat)| {
            format!("Gradebook: no submission matches the row of {}", seat.label)
        }));
        remarks.extend(scale.map(|out_of| {
            format!(
                "Gradebook: totals out of {out_of} were scaled to the column's {}",
                self.maximum
            )
        }));
        files::update(path, self.table.bytes()?)?;
        let title = self.table.cell(self.table.header, self.grade);
        remarks.push(format!(
            "Gradebook: {} filled in under \"{title}\", in {}",
            count(filled, "grade"),
            path.display()
        ));
        Ok(remarks)
    }
}

/// The points by group, the diagnoses and the instructor's comment, as the HTML that Moodle takes it for.
fn comment(outcome: &Grade) -> String {
    let groups = outcome.groups.iter().filter(|group| group.unmarked == 0);
    let points: Vec<String> = groups
        .map(|it| format!("{} {}/{}", it.name, it.points, it.max_points))
        .collect();
    let mut parts = vec![format!(
        "{COMMENT_START}{}.",
        if points.is_empty() {
            "graded by hand".to_owned()
        } else {
            points.join(", ")
        }
    )];
    parts.extend(
        outcome
            .findings
            .iter()
            .map(super::human::bill_line)
            .chain([outcome.marks.comment.clone()]),
    );
    quick_xml::escape::partial_escape(parts.join(" ").trim()).into_owned()
}
