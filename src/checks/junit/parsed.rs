//! Has javac parse the course's tests once, for all the submissions.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;

use crate::course::TESTS;
use crate::intake::project::Source;
use crate::java::class_file::Sources;
use crate::toolchain::{GradingContext, outline_sources};

/// The sets of the course's tests that javac has parsed.
#[derive(Default)]
pub struct ParsedTests(Mutex<BTreeMap<Sources, Vec<Source>>>);

impl ParsedTests {
    /// The sources with these `texts`, which are keyed by path in `tests/`.
    pub fn of(&self, texts: &Sources, context: &GradingContext<'_>) -> Result<Vec<Source>> {
        let mut parsed = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(sources) = parsed.get(texts) {
            return Ok(sources.clone());
        }
        let mut sources = Vec::new();
        for (file, text) in texts {
            sources.push(Source::new(&source_path(file), text.as_bytes()));
        }
        outline_sources(context, &mut sources)?;
        parsed.insert(texts.clone(), sources.clone());
        Ok(sources)
    }
}

/// The path that a test is compiled under, which no file of the student's has.
pub fn source_path(file: &str) -> String {
    format!("course's {TESTS}/{file}")
}
