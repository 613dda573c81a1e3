//! Writes a run's reports into the results folder, and says what the instructor should know.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;

use anyhow::Result;

use zip::ZipWriter;

use super::roll::Entry;
use super::{Settlement, StaffFiles};
use crate::files;
use crate::report::gradebook::Gradebook;
use crate::report::html::Pages;
use crate::report::returns::{self, Feedback};
use crate::report::{Report, grades, human, json};
use crate::result::marks::FindingKey;
use crate::store::ledger::{FilledGradebook, Ledger, checksum};
use crate::store::marks::{self, Marks, Marksheet};
use crate::store::{Folder, GRADEBOOK, MARKS, RESULTS, RETURN};
use crate::text::{count, some_of};

pub fn publish(settlement: &mut Settlement, report: &Report<'_>) -> Result<Vec<String>> {
    let Some(folder) = &settlement.folder else {
        return Ok(settlement.remarks.clone());
    };
    let StaffFiles {
        marks,
        logbook,
        ledger,
        gradebook,
    } = &mut settlement.staff;
    let (out, rows) = (folder.path(), &report.rows);
    let results = out.join(RESULTS);
    let machine_failed =
        rows.iter().any(|row| row.grader_failed) && rows.iter().all(|row| row.score.is_none());
    if machine_failed && results.exists() {
        let remark = "Nobody could be graded, so the earlier reports are left as they were";
        return Ok(vec![remark.to_owned()]);
    }
    let mut remarks = moved(folder, report);
    // First, so that a gradebook which cannot be filled in leaves the earlier reports as they were.
    let gradebook_remarks = match gradebook.take() {
        Some(gradebook) => fill_gradebook(gradebook, out, report, ledger)?,
        None => retire_gradebook(out, report, ledger)?,
    };
    // Submissions that are graded one by one into a folder do not take each other's place.
    if report.facts.class {
        folder.remove_all_but(rows.iter().map(|row| row.student.id.as_str()))?;
    }
    write_pages(folder, report)?;
    remarks.extend(write_return(folder, report, &settlement.entries)?);
    settlement.roll.write(folder)?;
    remarks.extend(settlement.remarks.iter().cloned());
    let mut strangers = logbook.students();
    strangers.retain(|id| rows.iter().all(|row| row.student.id != *id));
    if !strangers.is_empty() {
        let ids = some_of(&Vec::from_iter(strangers));
        remarks.push(format!(
            "Not in this class, so the markers' marks are unused: {ids}"
        ));
    }

    let sheet: Vec<Marksheet<'_>> = rows
        .iter()
        .map(|row| Marksheet {
            student: &row.student,
            unmarked: &row.unmarked,
        })
        .collect();
    if !files::create(&out.join(MARKS), marks::blank(&sheet)?)? {
        remarks.extend(marks.gaps(&sheet));
    }
    let waiting = rows.iter().filter(|row| !row.unmarked.is_empty());
    let waiting: Vec<&str> = waiting.map(|row| row.student.id.as_str()).collect();
    if !waiting.is_empty() {
        remarks.push(format!(
            "Manual marks are missing from {} ({}): run `mazegrade mark {}`, or enter them in {MARKS} and run again",
            count(waiting.len(), "total"),
            some_of(&waiting), out.display()
        ));
    }
    remarks.extend(gradebook_remarks);
    if let Some(notice) = human::part_notice(&report.facts) {
        remarks.push(format!(
            "{notice}. Run again without --only before you hand out or upload anything"
        ));
    }
    remarks.extend(outdated_marks(folder, report, marks));
    remarks.extend(lapsed_waivers(report)?);
    ledger.write(out)?;
    // Last, so that a run which is killed before it ends still finds whose grade moved next time.
    files::write_atomically(&results, |out| json::write(report, out))?;
    remarks.push(format!(
        "The report is {}",
        out.join("index.html").display()
    ));
    Ok(remarks)
}

fn write_pages(folder: &Folder, report: &Report<'_>) -> Result<()> {
    let pages = Pages::new(&report.facts)?;
    report.grades.each(|grade| {
        let paths = folder.files_of(&grade.student.id);
        let shown = grade.for_student();
        files::update(&paths.feedback_text, human::feedback(&shown, &report.facts))?;
        files::update(&paths.feedback_page, pages.student(&shown, false)?)?;
        // A pair's code is there once, so that a similarity checker does not match it with itself.
        paths.write_sources(if grade.submission_of.is_none() {
            &grade.code
        } else {
            &[]
        })?;
        files::update(&paths.report, pages.student(&grade, true)?)
    })?;
    files::update(&folder.path().join("index.html"), pages.class(report)?)?;
    files::update(&folder.path().join("grades.csv"), grades::table(report)?)
}

/// Packs the feedback that has just been written. A part of a grade is not for handing back.
fn write_return(folder: &Folder, report: &Report<'_>, entries: &[Entry]) -> Result<Option<String>> {
    let path = folder.path().join(RETURN);
    if !report.facts.class || !report.facts.only.is_empty() {
        return files::remove(&path).map(|()| None);
    }
    let mut left_out = Vec::new();
    files::write_atomically(&path, |out| {
        let mut zip = ZipWriter::new_stream(out);
        for Entry { student, names, .. } in entries {
            let paths = folder.files_of(&student.id);
            let feedback = Feedback {
                page: files::read(&paths.feedback_page)?,
                text: files::read(&paths.feedback_text)?,
            };
            let own = returns::entries(student, names, feedback)?;
            if own.is_empty() {
                left_out.push(student.id.as_str());
            }
            for (name, bytes) in own {
                zip.start_file(name, returns::options())?;
                zip.write_all(&bytes)?;
            }
        }
        zip.finish()?;
        Ok(())
    })?;
    Ok((!left_out.is_empty()).then(|| {
        format!(
            "{RETURN} has nothing for {}, who handed in no file that feedback can be returned as: \
             send theirs from feedback/",
            some_of(&left_out)
        )
    }))
}

/// A checksum of all that a gradebook is filled in from.
fn grades_checksum(report: &Report<'_>) -> Result<String> {
    let mut bytes = serde_json::to_vec(&report.facts.only)?;
    report.grades.each(|grade| {
        let marks = (&grade.student, grade.total, &grade.marks);
        let bill = (&grade.groups, &grade.findings, &grade.review);
        bytes.extend(checksum(&serde_json::to_vec(&(marks, bill))?).bytes());
        Ok(())
    })?;
    Ok(checksum(&bytes))
}

fn fill_gradebook(
    gradebook: Gradebook,
    out: &Path,
    report: &Report<'_>,
    ledger: &mut Ledger,
) -> Result<Vec<String>> {
    let path = out.join(GRADEBOOK);
    let remarks = gradebook.fill(report, &path)?;
    ledger.gradebook = Some(FilledGradebook {
        file: checksum(&files::read(&path)?),
        grades: grades_checksum(report)?,
    });
    Ok(remarks)
}

/// Removes an earlier run's gradebook if it no longer holds these grades, unless it may be the
/// instructor's own work.
fn retire_gradebook(out: &Path, report: &Report<'_>, ledger: &mut Ledger) -> Result<Vec<String>> {
    let path = out.join(GRADEBOOK);
    if !path.is_file() {
        return Ok(Vec::new());
    }
    if let Some(filled) = &ledger.gradebook {
        if filled.grades == grades_checksum(report)? {
            return Ok(Vec::new());
        }
        if filled.file == checksum(&files::read(&path)?) {
            files::remove(&path)?;
            ledger.gradebook = None;
            return Ok(vec![format!(
                "{GRADEBOOK} no longer held these grades, and was removed: \
                 give --gradebook to fill in a new one"
            )]);
        }
    }
    Ok(vec![format!(
        "{GRADEBOOK} may be out of date, and is kept since it may be your own: \
         give --gradebook to replace it before you upload it"
    )])
}

/// Whose marks were given for other files, or may have been.
fn outdated_marks(folder: &Folder, report: &Report<'_>, marks: &Marks) -> Vec<String> {
    let mut remarks = Vec::new();
    let mut marked = Vec::new();
    for row in &report.rows {
        if let Some(notice) = &row.outdated_marks {
            remarks.push(format!("Check {}: {notice}", row.student.id));
        }
        if marks
            .of(&row.student)
            .is_some_and(|(_, it)| it.total.is_some() || !it.points.is_empty())
        {
            marked.push(&row.student.id);
        }
    }
    if !marked.is_empty() && folder.earlier().is_some() && !Ledger::is_in(folder.path()) {
        remarks.push(format!(
            "This folder had no record of the files that were marked, so the marks of {} are \
             taken to be for the present ones. Check anyone who has resubmitted",
            some_of(&marked)
        ));
    }
    remarks
}

/// The waivers whose finding now reads otherwise, and so is charged again.
fn lapsed_waivers(report: &Report<'_>) -> Result<Vec<String>> {
    let mut remarks = Vec::new();
    report.grades.each(|grade| {
        let keys: Vec<FindingKey> = grade.findings.iter().map(FindingKey::of).collect();
        let is_waived = |key: &FindingKey| grade.marks.waivers.iter().any(|it| it.finding == *key);
        for waiver in &grade.marks.waivers {
            let id = waiver.finding.id;
            if !keys.contains(&waiver.finding)
                && keys.iter().any(|it| it.id == id && !is_waived(it))
            {
                remarks.push(format!(
                    "Check {}: {id} was waived, but the finding has changed and is charged again",
                    grade.student.id
                ));
            }
        }
        Ok(())
    })?;
    Ok(remarks)
}

/// Whose total is not what the last run's results.json gave them.
fn moved(folder: &Folder, report: &Report<'_>) -> Vec<String> {
    if !folder.path().join(RESULTS).exists() {
        return Vec::new();
    }
    let Some(earlier) = folder.earlier() else {
        return vec![format!(
            "The last {RESULTS} could not be read, so moved grades are not listed"
        )];
    };
    if earlier.run.only != report.facts.only {
        return vec!["The last run had another --only, so moved grades are not listed".to_owned()];
    }
    let mut before: HashMap<&str, Option<f64>> = earlier
        .submissions
        .iter()
        .map(|it| (it.id.as_str(), it.total))
        .collect();
    let spell =
        |total: Option<f64>| total.map_or_else(|| "ungraded".to_owned(), |it| it.to_string());
    let mut remarks = Vec::new();
    for row in &report.rows {
        let (id, total) = (row.student.id.as_str(), spell(row.total));
        match before.remove(id) {
            Some(old) if old == row.total => {}
            Some(old) => remarks.push(format!("Moved: {id} from {} to {total}", spell(old))),
            None => remarks.push(format!("New: {id} with {total}")),
        }
    }
    let mut gone: Vec<&str> = before.into_keys().collect();
    gone.sort_unstable();
    if !gone.is_empty() {
        remarks.push(format!(
            "In the last run, but not in this one: {}",
            some_of(&gone)
        ));
    }
    if remarks.is_empty() {
        remarks.push("No grade moved since the last run".to_owned());
    }
    remarks
}
