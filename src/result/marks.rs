//! What people add to a grade: points, comments, waivers and adjustments.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{CheckId, FindingId, Place};

/// The item of a comment whose points go straight on the total.
pub const TOTAL: &str = "total";

/// All the marks for one student, from marks.csv and from the markers.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Marked {
    /// Points by check or by group.
    pub points: BTreeMap<String, f64>,
    /// Replaces the total.
    #[serde(rename = "override")]
    pub total: Option<f64>,
    pub comment: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjust: Option<Adjust>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late: Option<LatePenalty>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<Remark>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waivers: Vec<Waiver>,
    /// The items that have two marks, and so count as having none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conflicts: Vec<Conflict>,
}

impl Marked {
    /// Whether a mark sets the points of the check `id`, or of its group.
    pub fn covers(&self, id: &CheckId) -> bool {
        let mut items = self.points.keys();
        items.any(|item| id.is(item) || item == id.group.name())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Adjust {
    Points(f64),
    /// Of the total that was earned.
    Percent(f64),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LatePenalty {
    /// Of the total that was earned.
    pub percent: f64,
    /// The days that were begun after the deadline.
    pub days: u64,
}

/// A marker's comment, as one student has it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    /// The reusable comment that it is, if it is one.
    pub comment: Option<String>,
    pub text: String,
    /// Negative for a deduction.
    pub points: f64,
    /// A manual check, or [`TOTAL`].
    pub item: String,
    pub place: Option<Place>,
}

/// What tells a finding from a student's others, in this run and the next.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FindingKey {
    pub id: FindingId,
    /// The start of a digest of its message.
    pub digest: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Waiver {
    pub finding: FindingKey,
    pub reason: String,
}

/// Somebody's points for an item.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Opinion {
    /// A marker, or marks.csv.
    pub by: String,
    pub points: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Conflict {
    pub item: String,
    pub opinions: Vec<Opinion>,
    /// The reusable comment, if it is its wording that two markers disagree on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
}

/// What one marker has done for one student.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct HandMarks {
    pub marker: String,
    /// Points that were typed in, by check or by group.
    pub points: BTreeMap<String, f64>,
    pub remarks: Vec<Remark>,
    /// The manual checks that they have finished, which are worth all but what the remarks take.
    pub finished: Vec<String>,
    pub waivers: Vec<Waiver>,
    /// The marks of others that they have decided against, by item.
    pub overruled: Vec<(String, Opinion)>,
    /// Where two markers have changed one of its comments at once: the item, and the points.
    pub disputed: Vec<Conflict>,
}
