//! Translates markers' files of format 1 into lines of format 2, as they are read.
//!
//! In format 1, lines had no times, the file's name said who the marker was, and a line could take
//! back only what its own marker had done. Marks also added up differently: see [`points`].

mod line;
mod points;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use line::OldChange;
pub use line::OldLine;
pub use points::OldMarks;

use super::line::{Change, LogLine};
use crate::result::decision::{Anchor, Comment, DecisionId, Mark};
use crate::result::marks::{FindingKey, Opinion, TOTAL, Waiver};

pub const FORMAT: u32 = 1;

/// The lines of each file, by the file's name without its extension.
type OldFiles = BTreeMap<String, Vec<OldLine>>;

/// Gives the lines of format 2 that `files` come to, and a record of which marks those make.
/// Warnings about what cannot be translated go in `unused`.
pub fn translate(files: OldFiles, unused: &mut BTreeSet<String>) -> (Vec<LogLine>, OldMarks) {
    let files = without_copies(files);
    let lines = lines_that_count(&files);
    let mut translation = Translation {
        comments: first_wordings(&files, &lines),
        ..Translation::default()
    };
    for line in &lines {
        translation.add_line(line);
    }
    translation.apply_overrulings();
    *unused = translation.unused;
    (translation.lines, translation.old_marks)
}

/// Keeps one file for each marker. `ta1 (1)` is a copy of `ta1` if either goes on from the other,
/// and then the longer is the later.
fn without_copies(files: OldFiles) -> OldFiles {
    let mut kept = OldFiles::new();
    for (name, lines) in files {
        let original = kept.iter_mut().find(|(marker, own)| {
            let suffix = name.strip_prefix(*marker);
            suffix.is_some_and(|suffix| !suffix.starts_with(char::is_alphanumeric))
                && !own.is_empty()
                && (own.starts_with(&lines) || lines.starts_with(own))
        });
        match original {
            Some((_, own)) if own.len() < lines.len() => *own = lines,
            Some(_) => {}
            None => {
                kept.insert(name, lines);
            }
        }
    }
    kept
}

/// An old line, with what a present-day line says of itself.
struct NumberedLine<'f> {
    marker: &'f str,
    /// The line's number in its file stands in for its time, and is earlier than any real time.
    number: u64,
    changes: &'f [OldChange],
}

/// The lines that have not been undone, without the lines that undo.
fn lines_that_count(files: &OldFiles) -> Vec<NumberedLine<'_>> {
    let mut counted: Vec<NumberedLine<'_>> = Vec::new();
    for (marker, lines) in files {
        for (number, OldLine { changes }) in (1..).zip(lines) {
            if *changes == [OldChange::Undo] {
                counted.pop_if(|last| last.marker == marker);
            } else {
                counted.push(NumberedLine {
                    marker,
                    number,
                    changes,
                });
            }
        }
    }
    counted
}

/// The wording that a mark quotes for each comment, by the comment's id. It is the first wording,
/// so that quoting cannot revive an edit that was undone.
fn first_wordings(files: &OldFiles, counted: &[NumberedLine<'_>]) -> HashMap<String, Comment> {
    let mut comments = HashMap::new();
    // Even a comment whose making was undone is kept, since other markers may have given it.
    for change in files.values().flatten().flat_map(|line| &line.changes) {
        if let OldChange::Word(comment @ Comment { revision: 1, .. }) = change {
            comments.insert(comment.id.clone(), comment.clone());
        }
    }
    // If the file of a comment's maker is missing, another marker's edit of it must do.
    for change in counted.iter().flat_map(|line| line.changes) {
        if let OldChange::Word(comment) = change {
            comments
                .entry(comment.id.clone())
                .or_insert_with(|| comment.clone());
        }
    }
    comments
}

/// A marker's choice against another marker's points.
struct Overruling {
    /// The index, among the translated lines, of the line that holds the choice.
    line: usize,
    by: String,
    student: String,
    item: String,
    /// The points that were chosen against.
    opinion: Opinion,
}

impl Overruling {
    /// Whether this choice and `other` are by two markers who each chose against the other.
    fn opposes(&self, other: &Self) -> bool {
        self.student == other.student
            && self.item == other.item
            && self.line != other.line
            && self.opinion.by == other.by
            && self.by == other.opinion.by
    }
}

/// A mark that has been translated, and that no line has taken off so far.
struct GivenMark {
    id: DecisionId,
    mark: Mark,
}

/// The present-day lines that have been made so far, and what is needed to make the rest.
#[derive(Default)]
struct Translation {
    lines: Vec<LogLine>,
    /// The marks so far, by marker and then by student.
    given: HashMap<String, HashMap<String, Vec<GivenMark>>>,
    comments: HashMap<String, Comment>,
    /// These wait until every file is translated, since they are about other markers' marks.
    overrulings: Vec<Overruling>,
    /// Warnings about marks that cannot be translated.
    unused: BTreeSet<String>,
    old_marks: OldMarks,
}

impl Translation {
    fn add_line(&mut self, old: &NumberedLine<'_>) {
        let line = self.lines.len();
        self.lines.push(LogLine {
            format: super::format2::FORMAT,
            time: old.number,
            by: old.marker.to_owned(),
            said: "a change from an earlier sitting".to_owned(),
            changes: Vec::new(),
        });
        for change in old.changes {
            self.add_change(line, old.marker, change);
        }
    }

    /// Adds to the line with the index `line` what `change` did.
    fn add_change(&mut self, line: usize, marker: &str, change: &OldChange) {
        match change {
            OldChange::Word(comment) => {
                self.lines[line].changes.push(Change::Word(comment.clone()))
            }
            OldChange::Apply {
                student,
                comment,
                place,
            } => self.apply(line, student, comment, place.clone()),
            OldChange::Remove {
                student,
                comment,
                place,
            } => {
                self.take_off(line, marker, student, |mark| {
                    mark.comment().is_some_and(|given| given.id == *comment)
                        && mark.anchor() == place.as_ref()
                });
            }
            OldChange::Tell {
                student,
                text,
                place,
            } => {
                let remark = Mark::Remark {
                    text: text.clone(),
                    points: 0.0,
                    item: TOTAL.to_owned(),
                    at: place.clone(),
                };
                self.put(line, student, remark);
            }
            OldChange::Points {
                student,
                item,
                points,
            } => {
                self.take_off(line, marker, student, |mark| mark.typed_for(item).is_some());
                let typed = Mark::Points {
                    item: item.clone(),
                    points: *points,
                    includes: Vec::new(),
                };
                self.put(line, student, typed);
            }
            OldChange::Finish { student, item } => {
                self.put(line, student, Mark::Finish { item: item.clone() })
            }
            OldChange::Withdraw { student, item } => self.withdraw(line, marker, student, item),
            OldChange::Overrule {
                student,
                item,
                opinion,
            } => self.overrulings.push(Overruling {
                line,
                by: marker.to_owned(),
                student: student.clone(),
                item: item.clone(),
                opinion: opinion.clone(),
            }),
            OldChange::Waive {
                student,
                finding,
                reason,
            } => self.waive(line, marker, student, finding, reason.clone()),
            OldChange::Undo => {}
        }
    }

    fn apply(&mut self, line: usize, student: &str, comment_id: &str, at: Option<Anchor>) {
        if let Some(comment) = self.comments.get(comment_id).cloned() {
            self.put(line, student, Mark::Comment { comment, at });
        } else {
            let marker = &self.lines[line].by;
            self.unused.insert(format!(
                "{marker} gave {student} a comment that is in no marker's file, so it is unused: \
                 add the file of the marker who wrote it"
            ));
        }
    }

    fn withdraw(&mut self, line: usize, marker: &str, student: &str, item: &str) {
        self.take_off(line, marker, student, |mark| mark.items().contains(&item));
        self.overrulings.retain(|choice| {
            choice.by != marker || choice.student != student || choice.item != item
        });
    }

    fn waive(
        &mut self,
        line: usize,
        marker: &str,
        student: &str,
        finding: &FindingKey,
        reason: Option<String>,
    ) {
        self.take_off(
            line,
            marker,
            student,
            |mark| matches!(mark, Mark::Price(waiver) if waiver.finding == *finding),
        );
        if let Some(reason) = reason {
            let waiver = Waiver {
                finding: finding.clone(),
                reason,
                price: None,
            };
            self.put(line, student, Mark::Price(waiver));
        }
    }

    /// Takes off the marks that lost a conflict.
    fn apply_overrulings(&mut self) {
        let overrulings = std::mem::take(&mut self.overrulings);
        for overruling in &overrulings {
            let Overruling {
                line,
                student,
                item,
                opinion,
                ..
            } = overruling;
            // Two markers who each chose their own points still disagree.
            let is_opposed = overrulings.iter().any(|other| overruling.opposes(other));
            // Points that the loser has typed since are not those that were overruled.
            let is_retyped = self
                .marks_of(&opinion.by, student)
                .iter()
                .filter_map(|given| given.mark.typed_for(item))
                .any(|points| points != opinion.points);
            if !is_opposed && !is_retyped {
                self.take_off(*line, &opinion.by, student, |mark| is_about(mark, item));
            }
        }
    }

    fn marks_of(&mut self, marker: &str, student: &str) -> &mut Vec<GivenMark> {
        let by_student = self.given.entry(marker.to_owned()).or_default();
        by_student.entry(student.to_owned()).or_default()
    }

    /// Has the line with the index `line` give `mark` to `student`.
    fn put(&mut self, line: usize, student: &str, mark: Mark) {
        let line = &mut self.lines[line];
        let id = line.decision(line.changes.len());
        let marker = line.by.clone();
        line.changes.push(Change::Put {
            student: student.to_owned(),
            version: None,
            mark: mark.clone(),
            saw: Vec::new(),
        });
        self.old_marks.ids.insert(id.clone());
        self.marks_of(&marker, student).push(GivenMark { id, mark });
    }

    /// Has the line with the index `line` take off the unwanted marks that `marker` gave `student`.
    fn take_off(
        &mut self,
        line: usize,
        marker: &str,
        student: &str,
        is_unwanted: impl Fn(&Mark) -> bool,
    ) {
        let marks = self.marks_of(marker, student);
        let unwanted: Vec<GivenMark> = marks
            .extract_if(.., |given| is_unwanted(&given.mark))
            .collect();
        for GivenMark { id, .. } in unwanted {
            self.lines[line].changes.push(Change::TakeOff {
                student: student.to_owned(),
                decision: id,
            });
        }
    }
}

/// Whether `mark` is about `item` or, if that is a group, about one of its checks.
fn is_about(mark: &Mark, item: &str) -> bool {
    let mut marked = mark.items().into_iter();
    marked.any(|marked| marked == item || marked.split('/').next() == Some(item))
}
