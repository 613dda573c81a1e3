//! Where a class's download comes from.

use serde::{Deserialize, Serialize};

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    clap::ValueEnum,
    strum::Display,
)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
    // Each folder or archive is a student, named by it.
    #[default]
    #[value(name = "none")]
    Plain,
}

impl Platform {
    pub fn is_plain(&self) -> bool {
        *self == Self::Plain
    }
}
