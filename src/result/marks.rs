//! What people add to a grade: points, comments, waivers and adjustments.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{CheckId, FindingId, Place};

/// The item of a comment whose points go straight on the total.
pub const TOTAL: &str = "total";

/// The adjustment that such comments make.
pub const COMMENTS: &str = "comments";
/// The adjustment that a person's price for a finding makes.
pub const PRICED: &str = "priced";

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
    /// What a person has decided of a finding. Two who disagree have decided nothing.
    pub fn waiver_of(&self, finding: &FindingKey) -> Option<&Waiver> {
        let mut waivers = self.waivers.iter().filter(|it| it.finding.covers(finding));
        let first = waivers.next()?;
        waivers.all(|it| it.price == first.price).then_some(first)
    }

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
    /// How many findings with that message come before it. Without this, it is all of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub twin: Option<usize>,
}

impl FindingKey {
    pub fn covers(&self, other: &Self) -> bool {
        self.id == other.id
            && self.digest == other.digest
            && self.twin.is_none_or(|it| Some(it) == other.twin)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Waiver {
    pub finding: FindingKey,
    pub reason: String,
    /// What the finding costs instead, if that is not nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub price: Option<f64>,
}

impl fmt::Display for Waiver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.price {
            Some(price) => write!(f, "{} is priced at {price}", self.finding.id)?,
            None => write!(f, "{} is waived", self.finding.id)?,
        }
        if self.reason.is_empty() {
            Ok(())
        } else {
            write!(f, ": {}", self.reason)
        }
    }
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
}
