//! One small edit that might fix a bug.

use crate::java::edit::{Edit, edited, line_of};

#[derive(Debug, Clone)]
pub struct Fix {
    pub line: usize,
    /// From 0 to 1. A kind of edit that makes few candidates, and often is the fix, has the most.
    pub likelihood: f64,
    /// The whole source with the edit made.
    pub text: String,
}

/// Gathers the fixes for one source.
pub struct Fixes<'a> {
    pub source: &'a str,
    pub found: Vec<Fix>,
}

impl Fixes<'_> {
    pub fn offer(&mut self, likelihood: f64, edits: &[Edit]) {
        self.found.push(Fix {
            line: line_of(self.source, edits[0].range.start),
            likelihood,
            text: edited(self.source, edits),
        });
    }
}
