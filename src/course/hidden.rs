//! The one rule for what students never see: whatever is under a folder named `hidden` or in
//! `model/`, and whatever the rubric hides.

use std::collections::BTreeMap;

use super::{HIDDEN, MODEL, Suite, TESTS};
use crate::kinds::junit::extract::{Extract, TestSources};
use crate::kinds::junit::listing::Test;
use crate::result::{CheckId, Group};

/// Whether one of the folders in `path` is named `hidden`, in any case.
pub fn is_under_hidden(path: &str) -> bool {
    let mut folders = path.rsplit('/').skip(1);
    folders.any(|folder| folder.eq_ignore_ascii_case(HIDDEN))
}

fn without_blanks(bytes: &[u8]) -> impl Iterator<Item = &u8> {
    bytes.iter().filter(|byte| !byte.is_ascii_whitespace())
}

impl Suite {
    /// Whether the file at `name` in `tests/` is hidden. A copy of part of the model is.
    pub fn hides_test_file(&self, name: &str) -> bool {
        let own = self.files.get(&format!("{TESTS}/{name}"));
        let is_copied = |(_, bytes): (&str, &[u8])| {
            name.ends_with(".java")
                && own.is_some_and(|it| without_blanks(it).eq(without_blanks(bytes)))
        };
        is_under_hidden(name) || self.files_in(MODEL).any(is_copied)
    }

    /// The checks of the tests that are hidden by where they are written, whatever they are called.
    pub fn tests_in_hiding(&self) -> Vec<CheckId> {
        let is_named = |test: &&Test| self.rubric.hidden.iter().any(|it| test.id().is(it));
        let named: Vec<String> = self
            .tests
            .iter()
            .filter(is_named)
            .map(Test::original_name)
            .collect();
        let mut ids = Vec::new();
        for test in &self.tests {
            // A method that is hidden in one subclass would be given away by another.
            if named.contains(&test.original_name())
                || self.hides_test_file(&test.file)
                || self.hides_test_file(&test.declared_in.0)
                || self.rubric.hides(&Group::JUNIT.check(test.original_name()))
            {
                ids.push(test.id());
            }
        }
        ids
    }

    pub fn visible_tests(&self) -> Vec<&Test> {
        let tests = self.tests.iter();
        tests.filter(|it| !self.rubric.hides(&it.id())).collect()
    }

    /// The path in `tests/` and the text of each source there.
    pub fn test_sources(&self) -> Vec<(&str, String)> {
        let sources = self.files_in(TESTS).filter(|it| it.0.ends_with(".java"));
        let decoded = |(name, bytes)| (name, mazegrade::decode(bytes).into_owned());
        sources.map(decoded).collect()
    }

    /// What the visible tests need, which may include a hidden helper.
    pub fn visible_test_sources(&self) -> BTreeMap<String, String> {
        let (texts, visible) = (self.test_sources(), self.visible_tests());
        if visible.len() == self.tests.len() {
            return texts
                .into_iter()
                .map(|(name, text)| (name.to_owned(), text))
                .collect();
        }
        TestSources::new(&texts).needed_by(&visible, true).sources
    }

    /// The visible tests that need nothing hidden, and their sources. Students may have these.
    pub fn public_tests(&self) -> (Vec<&Test>, BTreeMap<String, String>) {
        let (texts, visible) = (self.test_sources(), self.visible_tests());
        let sources = TestSources::new(&texts);
        let is_public = |extract: Extract| {
            let is_visible = |(file, method): &(String, String)| {
                visible
                    .iter()
                    .any(|it| it.declared_in.0 == *file && it.method == *method)
            };
            extract.methods.iter().all(is_visible)
                && (visible.len() == self.tests.len() || !extract.may_hold_more)
                && !extract.sources.keys().any(|it| self.hides_test_file(it))
        };
        let whole = sources.needed_by(&visible, false);
        let whole_files = whole.sources.clone();
        if is_public(whole) {
            return (visible, whole_files);
        }
        let mut public = visible.clone();
        public.retain(|test| is_public(sources.needed_by(&[test], true)));
        let trimmed = sources.needed_by(&public, true).sources;
        (public, trimmed)
    }
}
