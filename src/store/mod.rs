//! The `--out` folder: stored results, the reports made from them, and the instructor's own CSV files.

pub mod marks;

use std::collections::HashMap;
use std::fs::{self, DirBuilder, File};
use std::hash::{Hash, Hasher};
use std::io::BufReader;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::files;
use crate::report::gradebook::Gradebook;
use crate::report::grades;
use crate::report::html::Pages;
use crate::report::{Report, human, json};
use crate::result::Outcome;
use crate::text::count;
use marks::Marks;

const RESULTS: &str = "results.json";
const MARKS: &str = "marks.csv";

/// The SHA-256 of whatever can be hashed, in hexadecimal. It is stable within one build.
pub fn digest(value: &impl Hash) -> String {
    struct Sink(Sha256);
    impl Hasher for Sink {
        fn write(&mut self, bytes: &[u8]) {
            self.0.update(bytes);
        }

        fn finish(&self) -> u64 {
            unreachable!("the whole digest is taken instead")
        }
    }
    let mut sink = Sink(Sha256::new());
    value.hash(&mut sink);
    sink.0
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// A student's id as the name of a file. An id that has to be changed gets a mark that keeps it apart from others.
pub fn file_stem(id: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | ' ' | ',' | '@');
    if id.chars().all(plain) && id.len() <= 200 && !id.starts_with('.') {
        return id.to_owned();
    }
    let kept: String = id
        .chars()
        .take(48)
        .map(|c| if c.is_alphanumeric() { c } else { '_' })
        .collect();
    format!("{kept}-{}", crate::text::fingerprint(id))
}

/// One student's result, and the digest of all that it depends on.
#[derive(Serialize, Deserialize)]
struct Stored<T> {
    key: String,
    outcome: T,
}

pub struct Folder(PathBuf);

impl Folder {
    /// A new folder is its owner's alone, since it will hold grades and hidden checks.
    pub fn open(path: &Path) -> Result<Self> {
        let made = DirBuilder::new().recursive(true).mode(0o700).create(path);
        made.with_context(|| format!("cannot make the folder {}", path.display()))?;
        Ok(Self(path.to_owned()))
    }

    fn file_of(&self, folder: &str, id: &str, extension: &str) -> PathBuf {
        self.0
            .join(folder)
            .join(format!("{}.{extension}", file_stem(id)))
    }

    pub fn recall(&self, id: &str, key: &str) -> Option<Outcome> {
        let stored: Stored<Outcome> =
            serde_json::from_slice(&fs::read(self.file_of(".mazegrade", id, "json")).ok()?).ok()?;
        (stored.key == key).then_some(stored.outcome)
    }

    pub fn keep(&self, key: &str, outcome: &Outcome) -> Result<()> {
        let stored = Stored {
            key: key.to_owned(),
            outcome,
        };
        files::update(
            &self.file_of(".mazegrade", &outcome.student.id, "json"),
            serde_json::to_vec(&stored)?,
        )
    }

    /// The instructor's marks, on checks among `ids`.
    pub fn marks(&self, ids: &[String]) -> Result<Marks> {
        let path = self.0.join(MARKS);
        if path.exists() {
            Marks::read(&path, ids)
        } else {
            Ok(Marks::default())
        }
    }

    /// Writes every report, and returns what the instructor should be told.
    pub fn publish(
        &self,
        report: &Report<'_>,
        marks: &Marks,
        gradebook: Option<Gradebook>,
    ) -> Result<Vec<String>> {
        let results = self.0.join(RESULTS);
        let machine_failed = report.rows.iter().any(|row| row.grader_failed)
            && report.rows.iter().all(|row| row.score.is_none());
        if machine_failed && results.exists() {
            return Ok(vec![
                "Nobody could be graded, so the earlier reports are left as they were".to_owned(),
            ]);
        }
        let mut remarks = moved(&results, report);
        let pages = Pages::new()?;
        report.outcomes.each(|outcome| {
            let id = &outcome.student.id;
            files::update(
                &self.file_of("feedback", id, "txt"),
                human::feedback(&outcome),
            )?;
            files::update(
                &self.file_of("feedback", id, "html"),
                pages.student(&outcome, false)?,
            )?;
            files::update(
                &self.file_of("report", id, "html"),
                pages.student(&outcome, true)?,
            )
        })?;
        files::update(&self.0.join("index.html"), pages.class(report)?)?;
        files::update(&self.0.join("grades.csv"), grades::table(&report.rows)?)?;
        if !files::create(&self.0.join(MARKS), marks::blank(&report.rows)?)? {
            remarks.extend(marks.gaps(&report.rows));
        }
        let waiting: Vec<&str> = report
            .rows
            .iter()
            .filter(|row| row.awaits_marks)
            .map(|row| row.student.id.as_str())
            .collect();
        if !waiting.is_empty() {
            remarks.push(format!(
                "Manual marks are missing from {} ({}): enter them in {MARKS}, and run again",
                count(waiting.len(), "total"),
                crate::text::some_of(&waiting)
            ));
        }
        if let Some(gradebook) = gradebook {
            remarks.extend(gradebook.fill(report, &self.0.join("gradebook.csv"))?);
        }
        // Last, so that a run which is killed before it ends still finds whose grade moved the next time.
        files::write_atomically(&results, |out| json::write(report, out))?;
        remarks.push(format!(
            "The report is {}",
            self.0.join("index.html").display()
        ));
        Ok(remarks)
    }
}

/// Whose total is not what the last run's results.json gave them.
fn moved(results: &Path, report: &Report<'_>) -> Vec<String> {
    #[derive(Deserialize)]
    struct Earlier {
        submissions: Vec<Grade>,
    }
    #[derive(Deserialize)]
    struct Grade {
        id: String,
        total: Option<f64>,
    }
    let Ok(file) = File::open(results) else {
        return Vec::new();
    };
    let Ok(earlier) = serde_json::from_reader::<_, Earlier>(BufReader::new(file)) else {
        return vec![format!(
            "The last {RESULTS} could not be read, so moved grades are not listed"
        )];
    };
    let mut before: HashMap<&str, Option<f64>> = earlier
        .submissions
        .iter()
        .map(|it| (it.id.as_str(), it.total))
        .collect();
    let spell =
        |total: Option<f64>| total.map_or_else(|| "ungraded".to_owned(), |total| total.to_string());
    let mut remarks = Vec::new();
    for row in &report.rows {
        match before.remove(row.student.id.as_str()) {
            Some(old) if old == row.total => {}
            Some(old) => remarks.push(format!(
                "Moved: {} from {} to {}",
                row.student.id,
                spell(old),
                spell(row.total)
            )),
            None => remarks.push(format!("New: {} with {}", row.student.id, spell(row.total))),
        }
    }
    let gone: Vec<&str> = earlier
        .submissions
        .iter()
        .map(|it| it.id.as_str())
        .filter(|id| before.contains_key(id))
        .collect();
    remarks.extend((!gone.is_empty()).then(|| {
        format!(
            "In the last run, but not in this one: {}",
            crate::text::some_of(&gone)
        )
    }));
    if remarks.is_empty() {
        vec!["No grade moved since the last run".to_owned()]
    } else {
        remarks
    }
}
