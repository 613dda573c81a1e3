//! What a course calls the handout's classes, methods and files. The handout's names are roles:
//! a rule asks what plays each, and says so in its sentences.

use std::collections::BTreeMap;

use regex_lite::Captures;

use crate::text::pattern;

/// By role, for those that a course has changed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Names(BTreeMap<String, String>);

impl Names {
    pub fn rename(&mut self, role: &str, own: &str) {
        if role != own {
            self.0.insert(role.to_owned(), own.to_owned());
        }
    }

    /// This course's name for `role`.
    pub fn of<'a>(&'a self, role: &'a str) -> &'a str {
        self.0.get(role).map_or(role, String::as_str)
    }

    /// Each role that is changed, and this course's name for it.
    pub fn changed(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(role, own)| (role.as_str(), own.as_str()))
    }

    /// One of our own sentences, with a name for each `$role` in it.
    pub fn say(&self, sentence: &'static str) -> String {
        let name = |found: &Captures<'_>| self.of(&found[1]).to_owned();
        pattern!(r"\$(\w+)")
            .replace_all(sentence, name)
            .into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_role_takes_the_courses_name() {
        let mut names = Names::default();
        names.rename("size", "count");
        assert_eq!(
            names.say("$Stack's $size has no fixed size"),
            "Stack's count has no fixed size"
        );
    }
}
