//! The small edits that might fix a bug, each with how often that kind of edit is the fix.

mod expressions;
mod statements;

use itertools::Itertools;

use super::outline::Outline;
use super::tokens::{Edit, edited, line_of, tokens};

#[derive(Debug, Clone)]
pub struct Fix {
    pub line: usize,
    /// From 0 to 1. A kind of edit that makes few candidates, and often is the fix, has the most.
    pub likelihood: f64,
    /// The whole source with the edit made.
    pub text: String,
}

/// Gathers the fixes for one source.
struct Fixes<'a> {
    source: &'a str,
    found: Vec<Fix>,
}

impl Fixes<'_> {
    fn offer(&mut self, likelihood: f64, edits: &[Edit]) {
        self.found.push(Fix {
            line: line_of(self.source, edits[0].range.start),
            likelihood,
            text: edited(self.source, edits),
        });
    }
}

/// Every fix for `source`, the likeliest first. `others` are the rest of the program.
pub fn for_source(source: &str, outline: &Outline, others: &[&str]) -> Vec<Fix> {
    let own = tokens(source);
    let mut fixes = Fixes {
        source,
        found: Vec::new(),
    };
    let known = expressions::Declared::in_program(&own, others);
    expressions::offer(&mut fixes, &own, outline, &known);
    statements::offer(&mut fixes, &own, outline, &known);
    let mut found = fixes.found;
    found.retain(|fix| fix.text != source);
    found.sort_by(|a, b| b.likelihood.total_cmp(&a.likelihood));
    found
        .into_iter()
        .unique_by(|fix| fix.text.clone())
        .collect()
}
