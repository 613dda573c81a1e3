//! rubric.toml: points, partial credit, hidden checks, limits and generated mazes.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::{EMBEDDED, RUBRIC_FILE, generate};
use crate::result::group_of;
use crate::result::observation::Limits;

const FORMAT: u32 = 1;
pub const MAX_GENERATED: usize = 1000;
pub const SECONDS: RangeInclusive<f64> = 0.05..=3600.0;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rubric {
    pub format: u32,
    /// Whether maze output must match the expected text word for word.
    pub exact: bool,
    /// Prefixes of the checks whose evidence students do not see.
    pub hidden: Vec<String>,
    /// By group, and by check or case within a group.
    pub points: BTreeMap<String, f64>,
    pub partial: Partial,
    pub generated: Generated,
    pub limits: LimitSettings,
}

/// The share of a maze case's points that a near miss earns.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Partial {
    pub valid_path: f64,
    pub presentation: f64,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Generated {
    pub count: usize,
    pub seed: u64,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LimitSettings {
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    pub short_cpu_seconds: f64,
    pub build_seconds: f64,
    pub heap_mb: u64,
    pub off_heap_mb: u64,
    pub output_kb: usize,
    pub threads: usize,
    pub written_mb: u64,
}

impl LimitSettings {
    pub fn of_a_case(&self) -> Limits {
        Limits {
            cpu: Duration::from_secs_f64(self.cpu_seconds),
            wall: Duration::from_secs_f64(self.wall_seconds),
            heap_mb: self.heap_mb,
            off_heap_mb: self.off_heap_mb,
            output: self.output_kb << 10,
            threads: self.threads,
            written: self.written_mb << 20,
        }
    }

    /// `--timeout`: sets a case's CPU time, and keeps the wall-clock backstop in proportion.
    pub fn set_timeout(&mut self, seconds: f64) {
        self.wall_seconds *= seconds / self.cpu_seconds;
        self.cpu_seconds = seconds;
    }
}

/// Whether a key of `[points]` names the check `id`: itself, or the case that it runs with one agenda.
fn names(key: &str, id: &str) -> bool {
    id.strip_prefix(key)
        .is_some_and(|rest| matches!(rest, "" | ".stack" | ".queue"))
}

impl Rubric {
    /// The embedded rubric of `assignment` without its generated mazes, overlaid with `text`.
    pub fn read(assignment: &str, text: Option<&str>) -> Result<Self> {
        let embedded = EMBEDDED
            .get_file(format!("{assignment}/{RUBRIC_FILE}"))
            .and_then(|file| file.contents_utf8());
        let mut table: Table = embedded.context("no embedded rubric")?.parse()?;
        table["generated"]["count"] = Value::Integer(0);
        let given: Table = text.unwrap_or_default().parse()?;
        let format = given
            .get("format")
            .and_then(Value::as_integer)
            .unwrap_or(FORMAT.into());
        ensure!(
            format == i64::from(FORMAT),
            "this is rubric format {format}, and this mazegrade reads format {FORMAT}"
        );
        for (key, value) in given {
            match (table.get_mut(&key), value) {
                (Some(Value::Table(defaults)), Value::Table(section)) => defaults.extend(section),
                (_, value) => drop(table.insert(key, value)),
            }
        }
        let rubric: Self = table.try_into()?;
        rubric.check_ranges()?;
        Ok(rubric)
    }

    fn check_ranges(&self) -> Result<()> {
        let limits = self.limits;
        let ranges = [
            ("partial.valid_path", self.partial.valid_path, 0.0..=1.0),
            ("partial.presentation", self.partial.presentation, 0.0..=1.0),
            (
                "generated.count",
                self.generated.count as f64,
                0.0..=MAX_GENERATED as f64,
            ),
            ("limits.cpu_seconds", limits.cpu_seconds, SECONDS),
            ("limits.wall_seconds", limits.wall_seconds, SECONDS),
            (
                "limits.short_cpu_seconds",
                limits.short_cpu_seconds,
                SECONDS,
            ),
            (
                "limits.build_seconds",
                limits.build_seconds,
                1.0..=*SECONDS.end(),
            ),
            ("limits.heap_mb", limits.heap_mb as f64, 16.0..=65536.0),
            (
                "limits.off_heap_mb",
                limits.off_heap_mb as f64,
                128.0..=65536.0,
            ),
            (
                "limits.output_kb",
                limits.output_kb as f64,
                1.0..=1_048_576.0,
            ),
            ("limits.threads", limits.threads as f64, 24.0..=4096.0),
            ("limits.written_mb", limits.written_mb as f64, 1.0..=65536.0),
        ];
        for (key, value, range) in ranges {
            ensure!(
                range.contains(&value),
                "{key} is {value}, but must be from {} to {}",
                range.start(),
                range.end()
            );
        }
        Ok(())
    }

    /// Checks that every name is that of a group or of one of the checks `ids`, and that the points add up.
    pub fn validate(&self, ids: &[String]) -> Result<()> {
        for (key, points) in &self.points {
            let known = ids.iter().any(|id| group_of(id) == key || names(key, id));
            ensure!(
                known,
                "unknown key `{key}` in [points]: it is neither a group nor a check"
            );
            ensure!(
                (0.0..=1e6).contains(points),
                "`{key}` has {points} points, but must have from 0 to 1000000"
            );
        }
        let generated = format!("mazes/{}", generate::PREFIX);
        for prefix in self.hidden.iter().filter(|&prefix| *prefix != generated) {
            ensure!(
                ids.iter().any(|id| id.starts_with(prefix)),
                "`{prefix}` in hidden is the start of no check's id"
            );
        }
        for group in ids.chunk_by(|a, b| group_of(a) == group_of(b)) {
            let name = group_of(&group[0]);
            let (total, named) = (
                self.points[name],
                group
                    .iter()
                    .filter_map(|id| self.fixed(id, ids))
                    .sum::<f64>(),
            );
            let all_named = group.iter().all(|id| self.fixed(id, ids).is_some());
            let adds_up = named <= total + 1e-6 && (!all_named || named >= total - 1e-6);
            ensure!(
                adds_up,
                "the checks named in `{name}` have {named} points, but the group has {total}"
            );
        }
        Ok(())
    }

    /// The points that the rubric gives `id` by name.
    fn fixed(&self, id: &str, ids: &[String]) -> Option<f64> {
        let (key, points) = self.points.iter().rfind(|(key, _)| names(key, id))?;
        Some(points / ids.iter().filter(|other| names(key, other)).count() as f64)
    }

    /// The points of each check: what the rubric names, and otherwise an equal share of what its group has left.
    pub fn prices(&self, ids: &[String]) -> Vec<f64> {
        let mut prices = Vec::new();
        for group in ids.chunk_by(|a, b| group_of(a) == group_of(b)) {
            let fixed: Vec<Option<f64>> = group.iter().map(|id| self.fixed(id, ids)).collect();
            let left =
                (self.points[group_of(&group[0])] - fixed.iter().flatten().sum::<f64>()).max(0.0);
            let share = left / fixed.iter().filter(|price| price.is_none()).count().max(1) as f64;
            prices.extend(fixed.iter().map(|price| price.unwrap_or(share)));
        }
        prices
    }

    pub fn hides(&self, id: &str) -> bool {
        self.hidden.iter().any(|prefix| id.starts_with(prefix))
    }

    /// This rubric with nothing hidden, no seed and no case named: one that students may have.
    pub fn public(&self) -> Self {
        let mut public = Self {
            hidden: Vec::new(),
            generated: Generated { count: 0, seed: 0 },
            ..self.clone()
        };
        public.points.retain(|key, _| !key.starts_with("mazes/"));
        public
    }
}
