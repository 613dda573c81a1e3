//! The markers' own files, `marks/NAME.jsonl`: a line for each thing that they did.
//!
//! A file is only ever added to, and only by its marker, so copies of a results folder merge by
//! copying or by git. An undo is one more line.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::fs::{File, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::files;
use crate::result::marks::{Conflict, FindingKey, HandMarks, Opinion, Remark, TOTAL, Waiver};
use crate::result::{Aliases, Place};

pub const FOLDER: &str = "marks";
const EXTENSION: &str = "jsonl";
const FORMAT: u32 = 1;

/// A reusable comment.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Comment {
    /// Comments are listed in the order of their ids, which start with the time.
    pub id: String,
    /// One more than that of the wording which it replaces.
    pub revision: u32,
    pub text: String,
    pub points: f64,
    pub item: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum Change {
    /// Makes a comment, or changes it for everyone.
    Word(Comment),
    Apply {
        student: String,
        comment: String,
        place: Option<Place>,
    },
    Remove {
        student: String,
        comment: String,
        place: Option<Place>,
    },
    /// Says something once, with no points: a hint, or the reason for settling a review.
    Tell {
        student: String,
        text: String,
        place: Option<Place>,
    },
    Points {
        student: String,
        item: String,
        points: f64,
    },
    Finish {
        student: String,
        item: String,
    },
    /// Takes back all that this marker has done about an item.
    Withdraw {
        student: String,
        item: String,
    },
    Overrule {
        student: String,
        item: String,
        opinion: Opinion,
    },
    /// Without a reason, it takes a waiver back.
    Waive {
        student: String,
        finding: FindingKey,
        reason: Option<String>,
    },
    /// Takes back the latest line that stands.
    Undo,
}

impl Change {
    pub fn student(&self) -> Option<&str> {
        match self {
            Self::Word(_) | Self::Undo => None,
            Self::Apply { student, .. }
            | Self::Remove { student, .. }
            | Self::Tell { student, .. }
            | Self::Points { student, .. }
            | Self::Finish { student, .. }
            | Self::Withdraw { student, .. }
            | Self::Overrule { student, .. }
            | Self::Waive { student, .. } => Some(student),
        }
    }

    fn student_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Word(_) | Self::Undo => None,
            Self::Apply { student, .. }
            | Self::Remove { student, .. }
            | Self::Tell { student, .. }
            | Self::Points { student, .. }
            | Self::Finish { student, .. }
            | Self::Withdraw { student, .. }
            | Self::Overrule { student, .. }
            | Self::Waive { student, .. } => Some(student),
        }
    }
}

/// One line: what was done by one key.
#[derive(Serialize, Deserialize)]
struct Line {
    format: u32,
    changes: Vec<Change>,
}

/// What every marker has done and not undone.
#[derive(Default)]
pub struct Logbook {
    by_marker: BTreeMap<String, Vec<Vec<Change>>>,
}

fn path_of(results: &Path, marker: &str) -> PathBuf {
    results.join(FOLDER).join(format!("{marker}.{EXTENSION}"))
}

impl Logbook {
    /// The markers' files in the results folder.
    pub fn files(results: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(results.join(FOLDER))
            .into_iter()
            .flatten()
            .flatten();
        let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|it| it == EXTENSION));
        paths.retain(|path| {
            !path
                .file_name()
                .is_some_and(|it| it.as_encoded_bytes().starts_with(b"."))
        });
        paths.sort();
        paths
    }

    pub fn read(results: &Path) -> Result<Self> {
        let mut logbook = Self::default();
        for path in Self::files(results) {
            let marker = path.file_stem().unwrap_or_default().to_string_lossy();
            let bytes = files::read(&path)?;
            let text = mazegrade::decode(&bytes);
            for (number, text) in (1..).zip(text.split_inclusive('\n')) {
                let line = serde_json::from_str::<Line>(text);
                // A line that was cut short was never said to be saved.
                if text.trim().is_empty() || (line.is_err() && !text.ends_with('\n')) {
                    continue;
                }
                let place = || format!("{}, line {number}", path.display());
                let line = line.with_context(|| format!("{} cannot be read", place()))?;
                ensure!(
                    line.format == FORMAT,
                    "{} is from a later mazegrade",
                    place()
                );
                logbook.take_in(&marker, line.changes);
            }
        }
        Ok(logbook)
    }

    fn take_in(&mut self, marker: &str, changes: Vec<Change>) {
        let lines = self.by_marker.entry(marker.to_owned()).or_default();
        if changes == [Change::Undo] {
            lines.pop();
        } else {
            lines.push(changes);
        }
    }

    /// Adds a line to the marker's file, and returns once it is on the disk.
    pub fn append(&mut self, results: &Path, marker: &str, changes: Vec<Change>) -> Result<()> {
        let path = path_of(results, marker);
        let line = Line {
            format: FORMAT,
            changes,
        };
        let write = || -> Result<()> {
            fs::create_dir_all(results.join(FOLDER))?;
            let mut file = OpenOptions::new().create(true).append(true).open(&path)?;
            let earlier = fs::read(&path)?;
            let whole = earlier
                .iter()
                .rposition(|&it| it == b'\n')
                .map_or(0, |end| end + 1);
            let mut text = serde_json::to_string(&line)? + "\n";
            if serde_json::from_slice::<Line>(&earlier[whole..]).is_ok() {
                text.insert(0, '\n');
            } else {
                file.set_len(whole as u64)?;
            }
            file.write_all(text.as_bytes())?;
            file.sync_all()?;
            Ok(File::open(results.join(FOLDER))?.sync_all()?)
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
        self.take_in(marker, line.changes);
        Ok(())
    }

    /// Gives what was done for each student to the id that they have now.
    pub fn follow(&mut self, aliases: &Aliases) {
        for change in self.by_marker.values_mut().flatten().flatten() {
            if let Some(student) = change.student_mut() {
                *student = aliases.current(student).to_owned();
            }
        }
    }

    /// The line that an undo would take back.
    pub fn latest(&self, marker: &str) -> Option<&[Change]> {
        Some(self.by_marker.get(marker)?.last()?)
    }

    /// The ids of all who have been marked.
    pub fn students(&self) -> BTreeSet<&str> {
        let changes = self.by_marker.values().flatten().flatten();
        changes.filter_map(Change::student).collect()
    }

    /// Each comment's latest wording and who gave it. It has several if markers changed it at once.
    pub fn comments(&self) -> BTreeMap<&str, Vec<(&str, &Comment)>> {
        let mut latest: BTreeMap<&str, Vec<(&str, &Comment)>> = BTreeMap::new();
        for (marker, lines) in &self.by_marker {
            for change in lines.iter().flatten() {
                if let Change::Word(comment) = change {
                    let wordings = latest.entry(&comment.id).or_default();
                    wordings.retain(|(_, it)| it.revision >= comment.revision);
                    if wordings
                        .iter()
                        .all(|(_, it)| it.revision == comment.revision && *it != comment)
                    {
                        wordings.push((marker, comment));
                    }
                }
            }
        }
        latest
    }

    /// What each marker has done for any of `students`, who are partners.
    pub fn marks_for(&self, students: &[&str]) -> Vec<HandMarks> {
        let comments = self.comments();
        let mut all = Vec::new();
        for (marker, lines) in &self.by_marker {
            let mut hand = HandMarks {
                marker: marker.clone(),
                ..HandMarks::default()
            };
            for change in lines.iter().flatten() {
                if change.student().is_some_and(|it| students.contains(&it)) {
                    replay(change, &comments, &mut hand);
                }
            }
            for id in hand
                .remarks
                .iter()
                .filter_map(|remark| remark.comment.as_deref())
            {
                if let wordings @ [(_, first), _, ..] = &comments[id][..] {
                    let opinion = |(by, it): &(&str, &Comment)| Opinion {
                        by: format!("{by}'s wording \"{}\"", it.text),
                        points: it.points,
                    };
                    hand.disputed.push(Conflict {
                        item: first.item.clone(),
                        opinions: wordings.iter().map(opinion).collect(),
                        comment: Some(id.to_owned()),
                    });
                }
            }
            all.push(hand);
        }
        all
    }
}

fn replay(change: &Change, comments: &BTreeMap<&str, Vec<(&str, &Comment)>>, hand: &mut HandMarks) {
    match change.clone() {
        Change::Word(_) | Change::Undo => {}
        Change::Apply { comment, place, .. } => {
            // Its maker may have undone it, or their file may not be here yet.
            if let Some((_, wording)) = comments.get(comment.as_str()).and_then(|it| it.first()) {
                hand.remarks.push(Remark {
                    comment: Some(comment),
                    text: wording.text.clone(),
                    points: wording.points,
                    item: wording.item.clone(),
                    place,
                });
            }
        }
        Change::Remove { comment, place, .. } => {
            hand.remarks
                .retain(|it| it.comment.as_ref() != Some(&comment) || it.place != place);
        }
        Change::Tell { text, place, .. } => hand.remarks.push(Remark {
            comment: None,
            text,
            points: 0.0,
            item: TOTAL.to_owned(),
            place,
        }),
        Change::Points { item, points, .. } => {
            hand.points.insert(item, points);
        }
        Change::Finish { item, .. } => hand.finished.push(item),
        Change::Withdraw { item, .. } => {
            hand.points.remove(&item);
            hand.finished.retain(|it| *it != item);
            hand.remarks.retain(|it| it.item != item);
            hand.overruled.retain(|it| it.0 != item);
        }
        Change::Overrule { item, opinion, .. } => hand.overruled.push((item, opinion)),
        Change::Waive {
            finding, reason, ..
        } => {
            hand.waivers.retain(|it| it.finding != finding);
            hand.waivers
                .extend(reason.map(|reason| Waiver { finding, reason }));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn word(revision: u32, points: f64) -> Vec<Change> {
        vec![Change::Word(Comment {
            id: "c".to_owned(),
            revision,
            text: "Unclear".to_owned(),
            points,
            item: "style/code".to_owned(),
        })]
    }

    fn apply() -> Vec<Change> {
        let (student, comment) = ("ann".to_owned(), "c".to_owned());
        vec![Change::Apply {
            student,
            comment,
            place: None,
        }]
    }

    #[test]
    fn a_line_that_was_cut_short_is_dropped_and_an_undo_outlives_the_process() {
        let folder = tempfile::tempdir().unwrap();
        let (results, mut logbook) = (folder.path(), Logbook::default());
        for line in [word(1, -1.0), apply(), word(2, -3.0)] {
            logbook.append(results, "ta", line).unwrap();
        }
        let mut file = OpenOptions::new()
            .append(true)
            .open(path_of(results, "ta"))
            .unwrap();
        file.write_all(b"{\"format\":1,\"chan").unwrap();
        let points = || Logbook::read(results).unwrap().marks_for(&["ann"])[0].remarks[0].points;
        assert_eq!(points(), -3.0);
        logbook.append(results, "ta", vec![Change::Undo]).unwrap();
        assert_eq!(points(), -1.0);
    }

    #[test]
    fn a_comment_that_two_markers_changed_at_once_is_disputed_until_it_is_changed_again() {
        let mut logbook = Logbook::default();
        for (marker, line) in [
            ("a", word(1, -1.0)),
            ("a", apply()),
            ("a", word(2, -2.0)),
            ("b", word(2, -3.0)),
        ] {
            logbook.take_in(marker, line);
        }
        assert_eq!(logbook.marks_for(&["ann"])[0].disputed[0].opinions.len(), 2);
        logbook.take_in("a", word(3, -3.0));
        assert_eq!(logbook.marks_for(&["ann"])[0].disputed, []);
    }
}
