//! The `[late]` table of a rubric, and the times that it is held against.

use std::str::FromStr;

use anyhow::{Result, ensure};
use jiff::SignedDuration;
use serde::{Deserialize, Deserializer, Serialize};

use crate::result::moment::Moment;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LatePolicy {
    #[serde(deserialize_with = "bare_or_quoted")]
    pub due: Moment,
    /// Work that is no later than this costs nothing.
    #[serde(default)]
    pub grace_minutes: u64,
    pub percent_a_day: f64,
    #[serde(default = "everything")]
    pub max_percent: f64,
}

fn everything() -> f64 {
    100.0
}

fn bare_or_quoted<'de, D: Deserializer<'de>>(given: D) -> Result<Moment, D::Error> {
    let text = match toml::Value::deserialize(given)? {
        toml::Value::String(text) => text,
        other => other.to_string(),
    };
    Moment::from_str(&text).map_err(serde::de::Error::custom)
}

impl LatePolicy {
    pub fn check_ranges(&self) -> Result<()> {
        for (key, percent) in [
            ("percent_a_day", self.percent_a_day),
            ("max_percent", self.max_percent),
        ] {
            ensure!(
                (0.0..=100.0).contains(&percent),
                "late.{key} is {percent}, but must be from 0 to 100"
            );
        }
        ensure!(
            self.grace_minutes <= 1_000_000,
            "late.grace_minutes is past the limit of 1000000"
        );
        Ok(())
    }

    /// How long after the deadline `moment` is.
    pub fn after_due(&self, moment: Moment) -> SignedDuration {
        moment.since(self.due)
    }
}
