//! Canvas's gradebook.

use anyhow::Result;

use super::layout::{Sheet, cells, choose};
use super::moodle::participant;
use super::roster::Seat;
use crate::result::Platform;
use crate::table::{Table, is_titled, number};
use crate::text::pattern;

pub fn header(rows: &[Vec<String>]) -> Option<usize> {
    rows.iter()
        .position(|row| row.iter().any(|cell| is_titled(cell, "ID")))
}

/// Canvas's column of ids. Moodle's first column is called ID too, in some languages.
pub fn id_column(table: &Table) -> Option<usize> {
    let id = table.column("ID")?;
    for row in table.body() {
        if participant(table.cell(row, id)).is_some() {
            return None;
        }
    }
    Some(id)
}

/// What the column `grade` is out of, from among Canvas's `rows` that are not students.
fn maximum(table: &Table, rows: &[usize], grade: usize) -> String {
    for &row in rows {
        if is_titled(table.cell(row, 0), "Points Possible") {
            return table.cell(row, grade).to_owned();
        }
    }
    // The title may be in another language. The other rows hold the posting policy, in words.
    let mut cells = rows.iter().map(|&row| table.cell(row, grade));
    let maximum = cells.find(|cell| number(cell).is_some());
    maximum.unwrap_or_default().to_owned()
}

fn is_an_assignment(table: &Table, column: usize) -> bool {
    pattern!(r"\(\d+\)$").is_match(table.cell(table.header, column))
}

/// Leaves the columns that say who a student is, and `grade`. Canvas takes any cell that differs from
/// what it now holds as a change, so another column of an old export would undo later grades.
pub fn drop_other_columns(table: &mut Table, grade: usize) {
    let first_assignment = (0..grade)
        .find(|&it| is_an_assignment(table, it))
        .unwrap_or(grade);
    // A course's own columns of notes come after the section.
    let students = table
        .column("Section")
        .map_or(first_assignment, |it| first_assignment.min(it + 1));
    for row in &mut table.rows {
        let cells = std::mem::take(row).into_iter().enumerate();
        row.extend(
            cells
                .filter(|it| it.0 < students || it.0 == grade)
                .map(|it| it.1),
        );
    }
}

pub fn layout(table: &Table, id: usize, column: Option<&str>) -> Result<Sheet> {
    let mut assignments: Vec<usize> = (0..table.rows[table.header].len()).collect();
    assignments.retain(|&it| is_an_assignment(table, it));
    let grade = choose(table, assignments, column)?;
    let names = table.column("Student").unwrap_or(0);
    let mut seats = Vec::new();
    let mut others = Vec::new();
    for row in table.body() {
        let (id, name) = (table.cell(row, id), table.cell(row, names));
        if id.is_empty() {
            others.push(row);
            continue;
        }
        seats.push(Seat {
            row,
            label: format!("{name} ({id})"),
            name: name.to_owned(),
            // A spreadsheet may have given the id decimals.
            lms_id: Some(number(id).map_or_else(|| id.to_owned(), |id| id.to_string())),
            logins: cells(table, row, &["SIS User ID", "SIS Login ID"]),
        });
    }
    Ok(Sheet {
        platform: Platform::Canvas,
        seats,
        grade,
        comment: None,
        maximum: maximum(table, &others, grade),
    })
}
