//! What a page sends.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use crate::result::decision::{Anchor, Decision};
use crate::result::{Grade, Place};
use crate::score::rounded;
use crate::table::number;
use crate::text::fingerprint;

const MOST_CHARACTERS: usize = 2000;

pub struct Form(pub BTreeMap<String, String>);

impl Form {
    pub fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or("", |value| value.trim())
    }

    pub fn any_text(&self, name: &str) -> Result<String> {
        let text = self.get(name);
        ensure!(
            text.chars().count() <= MOST_CHARACTERS,
            "the {name} is past the limit of {MOST_CHARACTERS} characters"
        );
        Ok(text.to_owned())
    }

    pub fn text(&self, name: &str) -> Result<String> {
        ensure!(!self.get(name).is_empty(), "the {name} is missing");
        self.any_text(name)
    }

    pub fn number(&self, name: &str, least: f64, most: f64) -> Result<f64> {
        let given = number(self.get(name)).filter(|it| (least..=most).contains(it));
        given.with_context(|| {
            format!(
                "the {} must be a number from {least} to {most}",
                name.replace(':', " for ")
            )
        })
    }

    /// The points of a comment, which are typed as what it takes off.
    pub fn comment_points(&self) -> Result<f64> {
        if self.get("deduction").is_empty() {
            return Ok(0.0);
        }
        Ok(rounded(0.0 - self.number("deduction", -1000.0, 1000.0)?))
    }

    pub fn one_of<'a, T>(&self, name: &str, items: &'a [T]) -> Result<&'a T> {
        let item = self
            .get(name)
            .parse()
            .ok()
            .and_then(|index: usize| items.get(index));
        item.with_context(|| format!("that {name} is no longer there"))
    }

    /// The chosen line, if there is one.
    pub fn anchor(&self, grade: &Grade) -> Result<Option<Anchor>> {
        let Ok(line @ 1..) = self.get("line").parse::<usize>() else {
            return Ok(None);
        };
        let file = self.0.get("file").cloned().unwrap_or_default();
        Ok(Some(
            Anchor::at(&Place { file, line }, &grade.code).context("there is no such line")?,
        ))
    }

    /// Each item whose points were typed, with the name of its field.
    pub fn typed(&self) -> Vec<(&str, &str)> {
        let boxes = self
            .0
            .keys()
            .filter_map(|name| Some((name.strip_prefix("points:")?, name.as_str())));
        boxes
            .chain(
                self.0
                    .contains_key("points")
                    .then(|| (self.get("item"), "points")),
            )
            .collect()
    }

    /// Whether the page showed `decision`.
    pub fn saw(&self, decision: &Decision) -> bool {
        self.0
            .get("seen")
            .is_none_or(|seen| seen.split(' ').any(|it| it == fingerprint(&decision.id.0)))
    }
}
