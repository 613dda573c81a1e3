//! Which of the course's tests students may see, and the files that those need.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;

use super::extract::{Extract, TestSources};
use super::listing::Test;
use crate::course::jars::entries_of_jar;
use crate::course::{MODEL, Suite, TESTS, is_under_hidden};
use crate::result::{CheckId, Group};
use crate::text::pattern;

fn without_blanks(bytes: &[u8]) -> impl Iterator<Item = &u8> {
    bytes.iter().filter(|byte| !byte.is_ascii_whitespace())
}

/// The path in `tests/` and the text of each source there.
pub fn sources_of(suite: &Suite) -> Vec<(&str, String)> {
    let sources = suite.files_in(TESTS).filter(|it| it.0.ends_with(".java"));
    sources
        .map(|(name, bytes)| (name, mazegrade::decode(bytes).into_owned()))
        .collect()
}

pub struct Hiding<'s> {
    pub suite: &'s Suite,
    pub tests: &'s [Test],
}

impl Hiding<'_> {
    /// Whether the file at `name` in `tests/` is hidden. A copy of part of the model is.
    pub fn hides_test_file(&self, name: &str) -> bool {
        let own = self.suite.files.get(&format!("{TESTS}/{name}"));
        let is_copied = |(_, bytes): (&str, &[u8])| {
            name.ends_with(".java")
                && own.is_some_and(|it| without_blanks(it).eq(without_blanks(bytes)))
        };
        is_under_hidden(name) || self.suite.files_in(MODEL).any(is_copied)
    }

    /// The checks of the tests that are hidden by where they are written, whatever they are called.
    pub fn tests_in_hiding(&self) -> Vec<CheckId> {
        let is_named = |test: &&Test| self.suite.rubric.hidden.iter().any(|it| test.id().is(it));
        let named: Vec<String> = self
            .tests
            .iter()
            .filter(is_named)
            .map(Test::original_name)
            .collect();
        let mut ids = Vec::new();
        for test in self.tests {
            // A method that is hidden in one subclass would be given away by another.
            if named.contains(&test.original_name())
                || self.hides_test_file(&test.file)
                || self.hides_test_file(&test.declared_in.0)
                || self
                    .suite
                    .rubric
                    .hides(&Group::JUNIT.check(test.original_name()))
            {
                ids.push(test.id());
            }
        }
        ids
    }

    pub fn visible_tests(&self) -> Vec<&Test> {
        let tests = self.tests.iter();
        tests
            .filter(|it| !self.suite.rubric.hides(&it.id()))
            .collect()
    }

    pub fn test_sources(&self) -> Vec<(&str, String)> {
        sources_of(self.suite)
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
        TestSources::new(&texts, self.tests)
            .needed_by(&visible, true)
            .sources
    }

    /// The visible tests that need nothing hidden, and their sources. Students may have these.
    pub fn public_tests(&self) -> (Vec<&Test>, BTreeMap<String, String>) {
        let (texts, visible) = (self.test_sources(), self.visible_tests());
        let sources = TestSources::new(&texts, self.tests);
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

/// The sources of the public tests, and the jars that those use by any number of steps.
pub fn test_files(hiding: &Hiding<'_>) -> Result<Vec<(String, Vec<u8>)>> {
    let suite = hiding.suite;
    let (_, sources) = hiding.public_tests();
    let mut used: String = sources
        .values()
        .map(|text| text.replace('.', "/"))
        .collect();
    let mut files: Vec<(String, Vec<u8>)> = sources
        .into_iter()
        .map(|(name, text)| (name, text.into()))
        .collect();
    // Students who write tests of their own need JUnit for those.
    let is_for_students = suite.definition.asked.student_tests.is_some();
    if is_for_students {
        used += " org/junit";
    }
    let mut spare = Vec::new();
    for (name, bytes) in suite.files_in(TESTS) {
        if name.ends_with(".jar")
            && !is_under_hidden(name)
            && (is_for_students || !files.is_empty())
        {
            spare.push((
                name,
                bytes,
                entries_of_jar(&suite.path(TESTS).join(name), bytes)?,
            ));
        }
    }
    // A library is known by the start of its packages, as `org/junit`, and a loose class by its name.
    let library = pattern!(r"^(\w+/\w+)/|^([\w/]+)\.class$");
    loop {
        let is_used = |(.., entries): &(_, _, Vec<(String, Vec<u8>)>)| {
            let found = entries
                .iter()
                .filter_map(|(path, _)| library.captures(path));
            let names = found.filter_map(|it| Some(it.get(1).or(it.get(2))?.as_str()));
            names.unique().any(|name| used.contains(name))
        };
        let Some(place) = spare.iter().position(is_used) else {
            return Ok(files);
        };
        let (name, bytes, entries) = spare.remove(place);
        files.push((name.to_owned(), bytes.to_vec()));
        for (_, content) in entries {
            used += &String::from_utf8_lossy(&content);
        }
    }
}
