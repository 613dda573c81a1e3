//! What a course calls the handout's classes, methods and files.
//!
//! The checks know the handout's names only. A student's classes are read under those, and what the
//! checks say is put in the course's names at the end.

use std::collections::BTreeMap;

use regex_lite::Captures;

use crate::text::pattern;

/// Ends the name of a student's own member that has a name which this course gave up.
const DISPLACED: char = '_';

/// By the handout's name, for those that a course has changed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Names(BTreeMap<String, String>);

impl Names {
    pub fn rename(&mut self, handouts: &str, own: &str) {
        if handouts != own {
            self.0.insert(handouts.to_owned(), own.to_owned());
        }
    }

    /// This course's name for what the handout calls `name`.
    pub fn of<'a>(&'a self, name: &'a str) -> &'a str {
        self.0.get(name).map_or(name, String::as_str)
    }

    /// Each name of the handout's that is changed, and this course's.
    pub fn changed(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(old, own)| (old.as_str(), own.as_str()))
    }

    /// `text`, with every word that is a name of the handout's put in this course's.
    pub fn in_own(&self, text: &str) -> String {
        self.replace_words(text, |word| match word.strip_suffix(DISPLACED) {
            Some(displaced) if self.0.contains_key(displaced) => displaced.to_owned(),
            _ => self.of(word).to_owned(),
        })
    }

    /// The reverse of [`Self::in_own`].
    pub fn in_handouts(&self, text: &str) -> String {
        self.replace_words(text, |word| {
            match self.changed().find(|&(_, own)| own == word) {
                Some((handouts, _)) => handouts.to_owned(),
                None if self.0.contains_key(word) => format!("{word}{DISPLACED}"),
                None => word.to_owned(),
            }
        })
    }

    /// A class of Java's own, such as `java.util.Stack`, keeps its name.
    fn replace_words(&self, text: &str, change: impl Fn(&str) -> String) -> String {
        if self.0.is_empty() {
            return text.to_owned();
        }
        let word = pattern!(r"(javax?[./][\w./]+)|\w+");
        let replace = |found: &Captures<'_>| match found.get(1) {
            Some(javas) => javas.as_str().to_owned(),
            None => change(&found[0]),
        };
        word.replace_all(text, replace).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_go_both_ways_and_a_name_that_was_given_up_is_kept_apart() {
        let mut names = Names::default();
        names.rename("solve", "explore");
        names.rename("Stack", "Pile");
        let own = "Pile$Node java.util.Stack explore solve explored";
        let handouts = "Stack$Node java.util.Stack solve solve_ explored";
        assert_eq!(names.in_handouts(own), handouts);
        assert_eq!(names.in_own(handouts), own);
    }
}
