//! The serialisable result that every report renders. Its fields are the JSON format.

pub mod observation;

use serde::{Deserialize, Serialize};

use crate::result::observation::CompileError;
use crate::text::{excerpt, without_identity_hashes};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Fail,
    /// Earns nothing, because something that it needed is missing.
    Skipped,
    /// For a person to mark.
    Manual,
    /// The grader's fault.
    Error,
}

impl Status {
    pub fn lost_points(self) -> bool {
        matches!(self, Self::Fail | Self::Skipped)
    }
}

/// What a judge made of one check, before the rubric prices it.
#[derive(Debug, Clone, PartialEq)]
pub struct Verdict {
    pub status: Status,
    pub message: String,
    /// The share of the check's points that is earned.
    pub credit: f64,
    /// Failures in one group with the same cause are reported as one finding.
    pub cause: Option<String>,
    pub evidence: Vec<Evidence>,
}

impl Verdict {
    pub fn new(status: Status, message: impl Into<String>) -> Self {
        let credit = if status == Status::Pass { 1.0 } else { 0.0 };
        Self {
            status,
            message: message.into(),
            credit,
            cause: None,
            evidence: Vec::new(),
        }
    }

    pub fn pass() -> Self {
        Self::new(Status::Pass, "")
    }

    pub fn fail(message: impl Into<String>) -> Self {
        Self::new(Status::Fail, message)
    }

    pub fn skipped(needed: &str) -> Self {
        Self::new(Status::Skipped, format!("needs {needed}")).because(needed)
    }

    /// A pass if there is no `problem`.
    pub fn unless(problem: Option<impl Into<String>>) -> Self {
        problem.map_or_else(Self::pass, Self::fail)
    }

    pub fn because(self, cause: impl Into<String>) -> Self {
        Self {
            cause: Some(cause.into()),
            ..self
        }
    }

    pub fn showing(mut self, evidence: impl IntoIterator<Item = Evidence>) -> Self {
        self.evidence.extend(evidence);
        self
    }

    pub fn passed(&self) -> bool {
        self.status == Status::Pass
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Evidence {
    Text {
        title: String,
        text: String,
    },
    Diff {
        lines: Vec<DiffLine>,
    },
    Compiler {
        errors: Vec<CompileError>,
    },
    /// The maze twice, in rows of `#`, `.`, `o`, `*` and `+`, and the last cell that the paths share.
    Paths {
        expected: Vec<String>,
        actual: Vec<String>,
        fork: Option<(usize, usize)>,
    },
    /// A small maze on which the program makes the same mistake.
    Smallest {
        maze: String,
        command: String,
        message: String,
        evidence: Vec<Evidence>,
    },
}

impl Evidence {
    /// The first `lines` lines of something that a program printed, unless it printed nothing.
    pub fn output(title: &str, text: &str, lines: usize) -> Option<Self> {
        let text = without_identity_hashes(&excerpt(text, lines));
        (!text.is_empty()).then(|| Self::Text {
            title: title.to_owned(),
            text,
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Both,
    Expected,
    Actual,
    /// Stands for lines that are left out.
    Fold,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DiffLine {
    pub side: Side,
    /// The line in pieces. Every second piece, from the second, is where the sides differ.
    pub pieces: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub id: String,
    pub status: Status,
    pub message: String,
    pub points: f64,
    pub max_points: f64,
    pub hidden: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<Evidence>,
}

impl Check {
    pub fn group(&self) -> &str {
        group_of(&self.id)
    }
}

pub fn group_of(id: &str) -> &str {
    id.split_once('/').map_or(id, |(group, _)| group)
}

/// A known mistake that reproduces a submission's output.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    pub id: String,
    pub message: String,
    /// The failed checks that it explains.
    pub checks: Vec<String>,
}

/// Who handed a submission in.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Student {
    pub id: String,
    pub name: String,
    /// The id that the LMS's gradebook knows them by.
    pub lms_id: Option<String>,
    pub late: bool,
}

impl Student {
    pub fn named(name: &str) -> Self {
        Self {
            id: name.to_owned(),
            name: name.to_owned(),
            ..Self::default()
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Graded,
    Ungraded,
}

/// What the instructor's marks add to a result.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Marked {
    /// Points by check or by group.
    pub points: std::collections::BTreeMap<String, f64>,
    /// Replaces the total.
    #[serde(rename = "override")]
    pub total: Option<f64>,
    pub comment: String,
}

/// The result of one submission.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    #[serde(flatten)]
    pub student: Student,
    pub assignment: Option<String>,
    pub status: Standing,
    /// Why it is ungraded.
    pub reason: Option<String>,
    /// The automatic points.
    pub score: Option<f64>,
    pub max_score: f64,
    /// The score with the instructor's marks.
    pub total: Option<f64>,
    pub max_total: f64,
    pub marks: Marked,
    pub checks: Vec<Check>,
    pub diagnoses: Vec<Diagnosis>,
    pub notes: Vec<String>,
    /// The Java files, by the paths that they were handed in under.
    pub sources: Vec<String>,
}

/// One group's share of an [`Outcome`].
#[derive(Debug, Clone, Serialize)]
pub struct GroupTotal {
    pub name: String,
    pub points: f64,
    pub max_points: f64,
    pub passed: usize,
    pub automatic: usize,
    /// Manual checks that have no mark yet.
    pub unmarked: usize,
    /// Whether the instructor has set the points of any of its automatic checks.
    pub adjusted: bool,
}

/// Points as they are reported: to two decimal places.
pub fn rounded(points: f64) -> f64 {
    // Adding zero turns the -0.0 of an empty sum into 0.
    (points * 100.0).round() / 100.0 + 0.0
}

impl Outcome {
    /// Totals `checks`. An error among them leaves the submission ungraded.
    pub fn new(student: Student, assignment: Option<&str>, checks: Vec<Check>) -> Self {
        let automatic = || checks.iter().filter(|check| check.status != Status::Manual);
        let reason = checks
            .iter()
            .find(|check| check.status == Status::Error)
            .map(|check| check.message.clone());
        let score = reason
            .is_none()
            .then(|| rounded(automatic().map(|check| check.points).sum()));
        Self {
            student,
            assignment: assignment.map(str::to_owned),
            status: if reason.is_none() {
                Standing::Graded
            } else {
                Standing::Ungraded
            },
            reason,
            score,
            max_score: rounded(automatic().map(|check| check.max_points).sum()),
            total: score,
            max_total: rounded(checks.iter().map(|check| check.max_points).sum()),
            marks: Marked::default(),
            checks,
            diagnoses: Vec::new(),
            notes: Vec::new(),
            sources: Vec::new(),
        }
    }

    pub fn ungraded(student: Student, reason: String) -> Self {
        let empty = Self::new(student, None, Vec::new());
        Self {
            status: Standing::Ungraded,
            reason: Some(reason),
            score: None,
            total: None,
            ..empty
        }
    }

    pub fn grader_failed(&self) -> bool {
        self.checks
            .iter()
            .any(|check| check.status == Status::Error)
    }

    /// Adds the instructor's marks to the total.
    pub fn mark(&mut self, marks: Marked) {
        self.marks = marks;
        let sum = self
            .score
            .map(|_| rounded(self.groups().iter().map(|group| group.points).sum()));
        self.total = self.marks.total.or(sum);
    }

    /// Whether the instructor has set the points of `check`, or of its group.
    pub fn is_marked(&self, check: &Check) -> bool {
        [&check.id, check.group()]
            .iter()
            .any(|&name| self.marks.points.contains_key(name))
    }

    /// The groups in order, with the instructor's marks.
    pub fn groups(&self) -> Vec<GroupTotal> {
        let mark = |id: &str| self.marks.points.get(id).copied();
        let total = |checks: &[Check]| {
            let name = checks[0].group();
            let count =
                |test: &dyn Fn(&Check) -> bool| checks.iter().filter(|&check| test(check)).count();
            GroupTotal {
                name: name.to_owned(),
                points: mark(name).unwrap_or(
                    checks
                        .iter()
                        .map(|check| mark(&check.id).unwrap_or(check.points))
                        .sum(),
                ),
                max_points: checks.iter().map(|check| check.max_points).sum(),
                passed: count(&|check| check.status == Status::Pass),
                automatic: count(&|check| check.status != Status::Manual),
                adjusted: count(&|check| check.status != Status::Manual && self.is_marked(check))
                    > 0,
                unmarked: count(&|check| {
                    check.status == Status::Manual
                        && check.max_points > 0.0
                        && !self.is_marked(check)
                }),
            }
        };
        self.checks
            .chunk_by(|a, b| a.group() == b.group())
            .map(total)
            .collect()
    }

    /// What the student may see: a hidden check keeps its points, and loses everything that explains them.
    pub fn for_student(&self) -> Self {
        let mut shown = self.clone();
        for check in shown.checks.iter_mut().filter(|check| check.hidden) {
            check.message = "the details of this check are hidden".to_owned();
            check.cause = Some("hidden".to_owned());
            check.evidence.clear();
        }
        for diagnosis in &mut shown.diagnoses {
            diagnosis.checks.retain(|id| {
                self.checks
                    .iter()
                    .any(|check| check.id == *id && !check.hidden)
            });
        }
        shown
            .diagnoses
            .retain(|diagnosis| !diagnosis.checks.is_empty());
        shown
    }
}

/// What holds for a whole run. With `submissions`, it is the JSON report.
#[derive(Debug, Clone, Default, Serialize)]
pub struct RunFacts {
    pub jdk: Option<String>,
    /// `None` if no student code ran.
    pub protections: Option<crate::run::confine::Protections>,
    /// The seed of the generated mazes, by assignment.
    pub seeds: std::collections::BTreeMap<String, u64>,
    /// Files in a class's download that belong to nobody.
    pub unclaimed: Vec<String>,
}
