//! Decides which platform a download is from, and reads whose each of its top-level names is.

mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod moodle;

use std::collections::BTreeMap;

pub use gradescope::Receipt;

use super::container::Entry;
use crate::result::moment::Moment;
use crate::result::{Platform, Student};

/// What a top-level name of a download says.
#[derive(Debug, Clone, Default)]
pub struct Claim {
    pub student: Student,
    /// The student's own name for the file; empty for a folder of theirs, or a receipt.
    pub file: String,
    /// When it was handed in, by the platform's clock.
    pub handed_in: Option<Moment>,
    /// What tells a student's attempts apart, on a platform that keeps them all.
    pub attempt: String,
    /// Canvas's number for the upload. A later one replaces an earlier of the same name.
    pub upload: u64,
}

impl Claim {
    /// The student's own path for `entry`, which is under the name that this claims.
    pub fn path_of(&self, entry: &Entry) -> String {
        let inside = entry.path.split_once('/').unwrap_or_default().1;
        format!("{}/{inside}", self.file)
            .trim_matches('/')
            .to_owned()
    }

    /// A file of the student that `platform` calls `name`, and numbers `lms_id`.
    fn numbered(platform: Platform, name: &str, lms_id: &str, file: &str) -> Self {
        Self {
            student: Student {
                id: format!("{name}_{lms_id}"),
                lms_id: Some(lms_id.to_owned()),
                platform,
                ..Student::named(name)
            },
            file: file.to_owned(),
            ..Self::default()
        }
    }
}

/// Each top-level name, and its first entry.
pub type Names<'a> = BTreeMap<&'a str, &'a Entry>;

/// Who handed each top-level name in. One of the platform's own files has no claim on it, and a
/// name that the platform did not give is left out.
pub type Claims = BTreeMap<String, Vec<Claim>>;

/// Whether any platform might have given `name`.
pub fn is_platforms(name: &str, is_folder: bool) -> bool {
    moodle::parse(name).is_some()
        || blackboard::parse(name).is_some()
        || brightspace::parse(name).is_some()
        || (!is_folder && (name == gradescope::METADATA || canvas::parse(name).is_some()))
}

pub fn detect(names: &Names<'_>) -> Platform {
    if names.contains_key(gradescope::METADATA) {
        return Platform::Gradescope;
    }
    let count = |parse: fn(&str) -> Option<Claim>| names.keys().filter_map(|it| parse(it)).count();
    let counts = [
        (Platform::Canvas, canvas::evidence(names)),
        (Platform::Brightspace, count(brightspace::parse)),
        (Platform::Blackboard, count(blackboard::parse)),
        (Platform::Moodle, count(moodle::parse)),
    ];
    // The last of equals wins, and Canvas's form is the one that other names fit by chance.
    match counts.into_iter().max_by_key(|&(_, count)| count) {
        Some((platform, 1..)) => platform,
        _ => Platform::Plain,
    }
}

/// Reads `names` as `platform`'s. What the instructor should know is added to `remarks`.
pub fn claims(platform: Platform, names: &Names<'_>, remarks: &mut Vec<String>) -> Claims {
    match platform {
        Platform::Canvas => canvas::claims(names),
        Platform::Moodle => claims_by(names, moodle::parse),
        Platform::Blackboard => blackboard::claims(names),
        Platform::Brightspace => brightspace::claims(names),
        Platform::Gradescope => gradescope::claims(names).unwrap_or_else(|error| {
            remarks.push(format!("{error:#}; so students are named by their folders"));
            Claims::new()
        }),
        Platform::Plain => Claims::new(),
    }
}

fn claims_by(names: &Names<'_>, parse: impl Fn(&str) -> Option<Claim>) -> Claims {
    let mut claims = Claims::new();
    for &name in names.keys() {
        if let Some(claim) = parse(name) {
            claims.insert(name.to_owned(), vec![claim]);
        }
    }
    claims
}
