//! Fills in a gradebook that was downloaded from Canvas, or a grading worksheet from Moodle.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use crate::files;
use crate::report::Report;
use crate::result::{Grade, Status, Student};
use crate::score::Scale;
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
    /// What the rubrics' totals are out of, if they agree.
    full_marks: Option<f64>,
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

/// Whether `title` is `wanted`, with or without the number that Canvas puts after it.
fn is_called(title: &str, wanted: &str) -> bool {
    let short = title.rsplit_once(" (").map_or(title, |(name, _)| name);
    is_titled(title, wanted) || is_titled(short, wanted)
}

/// The one of `columns` that `wanted` names, or the only one there is.
fn choose(table: &Table, columns: Vec<usize>, wanted: Option<&str>) -> Result<usize> {
    ensure!(
        !columns.is_empty(),
        "it has no assignment's column, such as \"Maze (1234)\": \
         create the assignment, and download it again"
    );
    let mut titles = Vec::new();
    let mut named = Vec::new();
    for column in columns {
        let title = table.cell(table.header, column);
        titles.push(format!("\"{title}\""));
        if wanted.is_none_or(|wanted| is_called(title, wanted)) {
            named.push(column);
        }
    }
    if let [only] = named[..] {
        return Ok(only);
    }
    let titles = titles.join(", ");
    bail!("name the column to fill with --gradebook-column: one of {titles}")
}

/// Canvas's column of ids. Moodle's first column is called ID too, in some languages.
fn canvas_id_column(table: &Table) -> Option<usize> {
    let id = table.column("ID")?;
    for row in table.body() {
        if participant(table.cell(row, id)).is_some() {
            return None;
        }
    }
    Some(id)
}

/// What the column `grade` is out of, from among Canvas's `rows` that are not students.
fn canvas_maximum(table: &Table, rows: &[usize], grade: usize) -> String {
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

/// Moodle's column of maxima. In any language, it is the last with the same number for everyone.
fn moodle_maximum_column(table: &Table, seats: &[Seat]) -> Option<usize> {
    if let Some(column) = table.column("Maximum Grade") {
        return Some(column);
    }
    (1..table.rows[table.header].len()).rfind(|&column| {
        let first = table.cell(seats[0].row, column);
        number(first).is_some() && seats.iter().all(|it| table.cell(it.row, column) == first)
    })
}

impl Gradebook {
    pub fn read(path: &Path, column: Option<&str>, full_marks: Option<f64>) -> Result<Self> {
        let wanted = "Canvas's `ID` column, and no row of a Moodle participant";
        let table = Table::read(path, wanted, |rows| {
            canvas_header(rows).or_else(|| moodle_header(rows))
        })?;
        let book = Self::of(table, column).with_context(|| format!("in {}", path.display()))?;
        Ok(Self { full_marks, ..book })
    }

    fn of(table: Table, column: Option<&str>) -> Result<Self> {
        let book = match canvas_id_column(&table) {
            Some(id) => Self::canvas(table, id, column)?,
            None => Self::moodle(table, column)?,
        };
        let maximum = &book.maximum;
        ensure!(
            maximum.is_empty() || number(maximum).is_some(),
            "the column is out of \"{maximum}\", which is not a number"
        );
        Ok(book)
    }

    fn canvas(table: Table, id: usize, column: Option<&str>) -> Result<Self> {
        let mut assignments: Vec<usize> = (0..table.rows[table.header].len()).collect();
        assignments.retain(|&it| pattern!(r"\(\d+\)$").is_match(table.cell(table.header, it)));
        let grade = choose(&table, assignments, column)?;
        let name = table.column("Student").unwrap_or(0);
        let logins = ["SIS User ID", "SIS Login ID"].map(|title| table.column(title));
        let mut seats = Vec::new();
        let mut others = Vec::new();
        for row in table.body() {
            let id = table.cell(row, id);
            if id.is_empty() {
                others.push(row);
                continue;
            }
            let logins = logins.into_iter().flatten();
            seats.push(Seat {
                row,
                label: format!("{} ({id})", table.cell(row, name)),
                // A spreadsheet may have given the id decimals.
                lms_id: number(id).map_or_else(|| id.to_owned(), |id| id.to_string()),
                logins: logins.map(|it| table.cell(row, it).to_owned()).collect(),
            });
        }
        Ok(Self {
            seats,
            grade,
            comment: None,
            full_marks: None,
            maximum: canvas_maximum(&table, &others, grade),
            table,
        })
    }

    fn moodle(table: Table, column: Option<&str>) -> Result<Self> {
        let mut seats = Vec::new();
        for row in table.body() {
            if let Some(id) = participant(table.cell(row, 0)) {
                seats.push(Seat {
                    row,
                    label: format!("{} ({})", table.cell(row, 1), table.cell(row, 0)),
                    lms_id: id.to_owned(),
                    logins: Vec::new(),
                });
            }
        }
        let first = seats.first().context("it has no participant")?.row;
        let mut columns = 1..table.rows[table.header].len();
        let maximum = moodle_maximum_column(&table, &seats);
        // Titles are in the site's language. In any, the grade comes just before its maximum.
        let grade = match (column, table.column("Grade"), maximum) {
            (None, Some(grade), _) => grade,
            (None, None, Some(maximum)) => maximum - 1,
            _ => choose(&table, columns.clone().collect(), column)?,
        };
        let comment = columns.rfind(|&it| {
            pattern!(r"(?i)feedback|[ck]omm?ent").is_match(table.cell(table.header, it))
        });
        let maximum = maximum.map_or("", |it| table.cell(first, it)).to_owned();
        Ok(Self {
            seats,
            grade,
            comment,
            full_marks: None,
            maximum,
            table,
        })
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
        let scale = Scale::for_column(number(&self.maximum), automatic, any_manual_points);
        let maxima = report.rows.iter().map(|row| row.max_total);
        let shared = maxima.filter(|&most| most > 0.0).all_equal_value().ok();
        Ok((scale, shared.or(self.full_marks)))
    }

    /// The row of `student`. The LMS's own id counts for more than a login.
    fn row_of(&self, student: &Student) -> Option<usize> {
        let key = student.lms_id.as_ref().unwrap_or(&student.id);
        if let Some(seat) = self.seats.iter().find(|seat| seat.lms_id == *key) {
            return Some(seat.row);
        }
        let seat = self.seats.iter().find(|seat| seat.logins.contains(key))?;
        Some(seat.row)
    }

    /// The row and the total to put there, or why there are none. `rows` has every submission's.
    fn entry(&self, grade: &Grade, rows: &[usize]) -> Result<(usize, f64)> {
        let id = &grade.student.id;
        let Some(row) = self.row_of(&grade.student) else {
            bail!("no row matches the submission of {id}");
        };
        if rows.iter().filter(|&&other| other == row).count() > 1 {
            bail!("{id} and another submission match one row, which is left as it was");
        }
        let old = self.table.cell(row, self.grade);
        if !matches!(old, "" | "-") && number(old).is_none() {
            bail!("{id} has \"{old}\" there, which is kept");
        }
        if !grade.review.is_empty() {
            bail!("{id} has an open review, so no grade is filled in");
        }
        let Some(total) = grade.total else {
            bail!("{id} is ungraded, so no grade is filled in");
        };
        Ok((row, total))
    }

    fn write_row(&mut self, row: usize, points: f64, grade: &Grade) {
        let mut cell = points.to_string();
        let semicolons = self.table.delimiter == b';';
        if self.maximum.contains(',') || (semicolons && !self.maximum.contains('.')) {
            cell = cell.replace('.', ",");
        }
        self.table.set(row, self.grade, cell);
        if let Some(column) = self.comment {
            let old = self.table.cell(row, column);
            if old.is_empty() || old.starts_with(COMMENT_START) {
                self.table.set(row, column, comment(&grade.for_student()));
            }
        }
    }

    /// Writes the filled copy at `path`, and says what to know before uploading it.
    pub fn fill(mut self, report: &Report<'_>, path: &Path) -> Result<Vec<String>> {
        let students = report.rows.iter().map(|row| &row.student);
        let rows: Vec<usize> = students.filter_map(|it| self.row_of(it)).collect();
        let mut remarks = Vec::new();
        let mut filled = 0;
        let mut scaled_from = None;
        let (scale, full_marks) = self.scale(report)?;
        report.grades.each(|grade| {
            let (row, total) = match self.entry(&grade, &rows) {
                Ok(entry) => entry,
                Err(reason) => {
                    remarks.push(reason.to_string());
                    return Ok(());
                }
            };
            let out_of = Some(grade.max_total).filter(|&it| it > 0.0).or(full_marks);
            let Some(points) = scale.grade(total, out_of) else {
                remarks.push(format!(
                    "{}'s override could be out of either assignment's total, so no grade is \
                     filled in: name one with --assignment",
                    grade.student.id
                ));
                return Ok(());
            };
            if matches!(scale, Scale::To(most) if Some(most) != out_of) {
                scaled_from = scaled_from.or(out_of);
            }
            let old = self.table.cell(row, self.grade);
            if number(old).is_some_and(|old| old != points) {
                remarks.push(format!("{points} replaces {old} for {}", grade.student.id));
            }
            self.write_row(row, points, &grade);
            filled += 1;
            Ok(())
        })?;
        for seat in &self.seats {
            if !rows.contains(&seat.row) {
                remarks.push(format!("no submission matches the row of {}", seat.label));
            }
        }
        if let Some(out_of) = scaled_from {
            let most = &self.maximum;
            remarks.push(format!(
                "totals out of {out_of} were scaled to the column's {most}"
            ));
        }
        files::update(path, self.table.bytes()?)?;
        let title = self.table.cell(self.table.header, self.grade);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::spool::Spool;
    use crate::result::{
        Assessment, Charge, Check, FindingId, Group, GroupTotal, Review, ReviewId, RunFacts,
    };
    use crate::score::ungraded;

    /// Out of 90 automatic points, and of 100 in all.
    fn grade(id: &str, total: f64) -> Grade {
        Grade {
            score: Some(total),
            max_score: 90.0,
            total: Some(total),
            max_total: 100.0,
            ..ungraded(Student::named(id), Assessment::default())
        }
    }

    /// The filled copy of `book`, and every remark but the last, which says where the copy is.
    fn fill(book: &str, column: Option<&str>, grades: &[Grade]) -> Result<(String, Vec<String>)> {
        let folder = tempfile::tempdir()?;
        let [given, filled] = ["given.csv", "filled.csv"].map(|name| folder.path().join(name));
        std::fs::write(&given, book)?;
        let spool = Spool::new();
        for (place, grade) in grades.iter().enumerate() {
            spool.put(place, grade)?;
        }
        let report = Report::new(RunFacts::default(), &spool, true, None)?;
        let mut remarks = Gradebook::read(&given, column, Some(100.0))?.fill(&report, &filled)?;
        assert!(remarks.pop().unwrap().contains(" filled in under "));
        Ok((std::fs::read_to_string(filled)?, remarks))
    }

    /// Checks that filling `book` puts `cell` in place of its `@`, and gives the remarks.
    #[track_caller]
    fn fills(book: &str, grades: &[Grade], cell: &str) -> Vec<String> {
        let (filled, remarks) = fill(&book.replace('@', ""), None, grades).unwrap();
        assert_eq!(filled, book.replace('@', cell));
        remarks
    }

    #[test]
    fn a_row_is_found_by_the_lms_id_before_any_login() {
        let book = "Student,ID,SIS Login ID,Maze (8)\nBob,102,101,\nAnn,101.00,ann,@\n";
        let mut downloaded = grade("ann_101", 80.5);
        downloaded.student.lms_id = Some("101".to_owned());
        for grade in [downloaded, grade("ann", 80.5)] {
            let remarks = fills(book, &[grade], "80.5");
            assert_eq!(
                remarks,
                ["Gradebook: no submission matches the row of Bob (102)"]
            );
        }
    }

    #[test]
    fn totals_are_scaled_unless_the_column_is_out_of_the_automatic_points() {
        let book = |most| format!("Student,ID,Maze (8)\nPoints Possible,,{most}\nAnn,1,@\n");
        let grades = [grade("1", 80.0)];
        for most in ["100.00", "90", "0", ""] {
            assert_eq!(fills(&book(most), &grades, "80"), [""; 0]);
        }
        let remark = "Gradebook: totals out of 100 were scaled to the column's 50";
        assert_eq!(fills(&book("50"), &grades, "40"), [remark]);
    }

    #[test]
    fn the_whole_class_has_one_scale() {
        let book = |a, b| format!("Student,ID,M (8)\nPoints Possible,,90\nA,1,{a}\nB,2,{b}\n");
        let filled = |grades: &[Grade]| fill(&book("", ""), None, grades).unwrap().0;
        let mut grades = [grade("1", 90.0), grade("2", 80.0)];
        grades[0].score = Some(85.63);
        grades[0].marks.points.insert("mazes".to_owned(), 35.0);
        grades[0].checks.push(Check {
            id: Group::Style.check("code"),
            status: Status::Manual,
            message: String::new(),
            points: 0.0,
            max_points: 10.0,
            hidden: false,
            cause: None,
            evidence: Vec::new(),
        });
        assert_eq!(filled(&grades), book("90", "80"));
        grades[0].marks.points.insert("style".to_owned(), 10.0);
        grades[0].total = Some(100.0);
        assert_eq!(filled(&grades), book("90", "72"));
    }

    #[test]
    fn an_ungraded_students_override_is_scaled_like_any_total() {
        let mut student = ungraded(Student::named("1"), Assessment::default());
        student.total = Some(80.0);
        fills(
            "Student,ID,M (8)\nPoints Possible,,50\nA,1,@\n",
            &[student],
            "40",
        );
    }

    #[test]
    fn the_files_dialect_and_decimal_mark_are_kept() {
        for (most, cell) in [("50,00", "42,5"), ("50", "42,5"), ("50.00", "42.5")] {
            let book =
                format!("\u{feff}Name;ID;Maze (8)\r\n;;Manuell\r\nPunkte;;{most}\r\nA;1;@\r\n");
            fills(&book, &[grade("1", 85.0)], cell);
        }
    }

    #[test]
    fn a_doubtful_row_is_left_as_it_was_and_named() {
        let book = "Student,ID,SIS Login ID,Maze (8)\nA,1,,EX\nB,2,,7\nC,3,,\nD,4,dee,\n";
        let mut grades = ["1", "2", "3", "4", "dee", "9"].map(|id| grade(id, 80.0));
        grades[1].total = None;
        grades[2].review.push(Review {
            id: ReviewId::OwnMembers,
            message: String::new(),
            checks: vec![Group::TestStack.check("runs")],
        });
        let (filled, remarks) = fill(book, None, &grades).unwrap();
        assert_eq!(filled, book);
        let expected = [
            "1 has \"EX\" there, which is kept",
            "2 is ungraded, so no grade is filled in",
            "3 has an open review, so no grade is filled in",
            "4 and another submission match one row, which is left as it was",
            "dee and another submission match one row, which is left as it was",
            "no row matches the submission of 9",
        ];
        assert_eq!(remarks, expected.map(|it| format!("Gradebook: {it}")));
    }

    #[test]
    fn only_a_grade_that_changes_is_said_to_be_replaced() {
        let grades = ["1", "2", "3"].map(|id| grade(id, 80.0));
        let (filled, remarks) = fill("ID,Maze (8)\n1,55\n2,80.00\n3,-\n", None, &grades).unwrap();
        assert_eq!(filled, "ID,Maze (8)\n1,80\n2,80\n3,80\n");
        assert_eq!(remarks, ["Gradebook: 80 replaces 55 for 1"]);
    }

    #[test]
    fn the_column_is_named_or_is_the_only_one() {
        let book = "ID,Quiz (7),Maze (8)\n1,9,\n";
        for name in ["maze", "Maze (8)"] {
            let (filled, _) = fill(book, Some(name), &[grade("1", 80.0)]).unwrap();
            assert_eq!(filled, book.replace("9,", "9,80"));
        }
        for (book, column, message) in [
            (book, None, "one of \"Quiz (7)\", \"Maze (8)\""),
            (book, Some("Exam"), "--gradebook-column"),
            ("Student,ID\nAnn,1\n", None, "no assignment's column"),
            (
                "Student,ID,M (8)\nPoints Possible,,x\n",
                None,
                "out of \"x\"",
            ),
            ("name,grade\nAnn,\n", None, "no header row"),
        ] {
            let error = format!("{:#}", fill(book, column, &[]).unwrap_err());
            assert!(error.contains(message), "{error}");
        }
    }

    #[test]
    fn moodles_grade_is_found_in_any_language_and_a_persons_comment_is_kept() {
        for book in [
            "Identifier,Full name,Grade,Maximum Grade,Feedback\nParticipant 41,Ann,@,50,Mine\n",
            "ID,Name,Bewertung,Bestwertung,Kommentar\nTeilnehmer/in41,Ann,@,50,Mine\n",
        ] {
            fills(book, &[grade("41", 80.0)], "40");
        }
    }

    #[test]
    fn our_comment_is_renewed_with_the_students_copy_of_the_bill() {
        let mut grade = grade("41", 80.0);
        grade.marks.comment = "See <me>".to_owned();
        grade.groups.push(GroupTotal {
            name: Group::Mazes,
            points: 20.0,
            max_points: 30.0,
            passed: 0,
            automatic: 2,
            unmarked: 0,
            adjusted: false,
        });
        for (id, cost, hidden) in [
            (FindingId::SearchOrder, 6.0, false),
            (FindingId::PathReversed, 4.0, true),
        ] {
            grade.findings.push(Charge {
                id,
                message: "it is wrong".to_owned(),
                cost,
                checks: Vec::new(),
                file: None,
                line: None,
                example: Group::Mazes.check("handout"),
                hidden,
                evidence: Vec::new(),
            });
        }
        let book = "Identifier,Name,Grade,Feedback\nParticipant 41,Ann,,Autograder: stale\n";
        let (filled, _) = fill(book, None, &[grade]).unwrap();
        let row = "Participant 41,Ann,80,Autograder: mazes 20/30. -6 search-order: it is wrong \
                   -4 hidden: the details of this check are hidden See &lt;me&gt;";
        assert_eq!(filled.lines().nth(1), Some(row));
    }
}
