//! What an assignment is, as far as every kind of check agrees: its name, its classes, its names.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::Result;
use itertools::Itertools;
use serde::Deserialize;
use toml::Spanned;

use super::from_model::Asked;
use super::keys::{Fault, Key, Settings, refuse};
use super::names::Names;
use crate::result::Group;
use crate::text::pattern;

const FORMAT: i64 = 1;
const OWN_KEYS: [&str; 7] = [
    "format",
    "based_on",
    "main",
    "names",
    "forbid",
    "student_tests",
    "classes",
];

/// The two courses that mazegrade ships.
pub static BUILT_IN: LazyLock<[Definition; 2]> = LazyLock::new(|| {
    [include_str!("cs367.toml"), include_str!("cmsc341.toml")].map(|text| {
        let shipped: Definition = toml::from_str(text).expect("the shipped assignments are valid");
        Definition {
            based_on: shipped.name.clone(),
            ..shipped
        }
    })
});

static FROM_MODEL: LazyLock<Definition> =
    LazyLock::new(|| toml::from_str(include_str!("from-model.toml")).expect("it is valid"));

#[derive(Debug, Clone, Deserialize)]
pub struct Definition {
    pub name: String,
    /// The shipped assignment that it is, or that it is a version of.
    #[serde(skip)]
    pub based_on: String,
    #[serde(skip)]
    pub settings: Option<Settings>,
    /// What it asks for beside any mazes.
    #[serde(skip)]
    pub asked: Asked,
    /// Whether it departs from the handout, by its name, its settings or a model.
    #[serde(skip)]
    pub is_own: bool,
    pub layout: Layout,
    pub detect: Signs,
    /// Classes of the library whose names a student's own may have, and a word that tells a copy.
    #[serde(default)]
    pub lookalikes: BTreeMap<String, String>,
    /// The class to run, if not the student's own.
    pub main: Option<String>,
    /// In the order of the report.
    pub groups: Vec<Group>,
    /// The points that go unsaid in a rubric of format 1.
    pub format_1_points: toml::Table,
    /// The tables of assignment.toml that its kinds read.
    tables: Vec<String>,
    renamable: Vec<String>,
    #[serde(skip)]
    pub names: Names,
    /// Its kinds of check, each with its settings.
    #[serde(rename = "kind")]
    pub kinds: Vec<toml::Table>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// Classes of fixed names in no package, each compiled and graded apart.
    Classes,
    /// A program with a `main` of the student's, in any packages.
    Project,
}

/// What shows that a submission answers an assignment.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signs {
    pub classes: Vec<String>,
    pub files: Vec<String>,
    /// Words in the code. Each counts twice.
    pub words: Vec<String>,
}

#[derive(Deserialize)]
struct OwnKeys {
    format: Key<i64>,
    based_on: Key<String>,
    main: Key<String>,
    student_tests: Key<String>,
    #[serde(default)]
    forbid: Vec<Spanned<String>>,
    #[serde(default)]
    names: BTreeMap<String, Spanned<String>>,
}

impl Definition {
    /// The assignment called `name` that `settings` describe.
    pub fn read(name: &str, settings: Settings) -> Result<Self> {
        let mut own = settings.read(|keys: OwnKeys| keys.apply(name))?;
        own.asked = settings.read(|keys: Asked| Ok(keys))?;
        if !own.has_mazes() {
            own.require_named_classes();
        }
        settings.read(|keys: BTreeMap<Spanned<String>, toml::Value>| {
            let known = OWN_KEYS
                .into_iter()
                .chain(own.tables.iter().map(String::as_str))
                .collect_vec();
            match keys
                .keys()
                .find(|key| !known.contains(&key.get_ref().as_str()))
            {
                Some(key) => refuse(
                    key,
                    format!(
                        "unknown field `{key}`, expected one of {}{}",
                        known.join(", "),
                        if !own.has_mazes() {
                            ". A maze assignment needs `based_on`"
                        } else {
                            ""
                        }
                    ),
                ),
                None => Ok(()),
            }
        })?;
        Ok(Self {
            is_own: name != own.based_on || changes_a_key(&settings.text),
            settings: Some(settings),
            ..own
        })
    }

    /// The classes that it names must be handed in. Names with packages make it a project.
    fn require_named_classes(&mut self) {
        let asked = &self.asked;
        let named = asked
            .classes
            .keys()
            .chain(&self.main)
            .chain(&asked.student_tests)
            .unique()
            .cloned()
            .collect_vec();
        if named.is_empty() || named.iter().any(|it| it.contains('.')) {
            self.layout = Layout::Project;
        } else {
            self.detect.classes = named;
        }
    }

    pub fn has_mazes(&self) -> bool {
        !self.based_on.is_empty()
    }

    pub fn has_settings(&self) -> bool {
        self.settings.is_some()
    }
}

/// Whether `text` says more than which handout it is about.
fn changes_a_key(text: &str) -> bool {
    let keys: toml::Table = text.parse().unwrap_or_default();
    keys.iter().any(|(key, value)| {
        !matches!(key.as_str(), "format" | "based_on")
            && value.as_table().is_none_or(|it| !it.is_empty())
    })
}

impl OwnKeys {
    fn apply(&self, name: &str) -> Result<Definition, Fault> {
        if let Some(format) = self.format.as_ref().filter(|it| *it.get_ref() != FORMAT) {
            refuse(
                format,
                format!(
                    "this is assignment format {format}, and this mazegrade reads format {FORMAT}"
                ),
            )?;
        }
        let based_on = self.based_on.as_ref().map_or(name, |it| it.get_ref());
        let without_maze = self.based_on.is_none().then(|| &*FROM_MODEL);
        let Some(base) = BUILT_IN
            .iter()
            .find(|it| it.name == based_on)
            .or(without_maze)
        else {
            let span = self.based_on.as_ref().map_or(0..0, Spanned::span);
            return Err(Fault(
                span,
                "`based_on` must be \"cs367\" or \"cmsc341\"".to_owned(),
            ));
        };
        let mut own = Definition {
            name: name.to_owned(),
            ..base.clone()
        };
        self.check_classes()?;
        own.main = self.main.clone().map(Spanned::into_inner).or(own.main);
        self.apply_names(&mut own)?;
        let Signs {
            classes,
            files,
            words,
        } = &mut own.detect;
        for sign in classes.iter_mut().chain(files).chain(words) {
            *sign = own.names.of(sign).to_owned();
        }
        Ok(own)
    }

    /// A name that no class could have would be missing from every submission, or would forbid nothing.
    fn check_classes(&self) -> Result<(), Fault> {
        let is_a_name = |text: &str| text.split('.').all(is_identifier) && !text.ends_with(".java");
        for (key, name) in [("main", &self.main), ("student_tests", &self.student_tests)] {
            if let Some(name) = name.as_ref().filter(|it| !is_a_name(it.get_ref())) {
                refuse(
                    name,
                    format!(
                        "`{key}` must be the name of a class, such as \"Driver\" or \"maze.Driver\""
                    ),
                )?;
            }
        }
        for name in &self.forbid {
            let text = name.get_ref().trim_end_matches(".*");
            if !is_a_name(text) || (!text.contains('.') && text.starts_with(char::is_uppercase)) {
                refuse(
                    name,
                    "`forbid` takes a package, or a class with its package, such as \"java.util.TreeSet\"",
                )?;
            }
        }
        Ok(())
    }

    fn apply_names(&self, own: &mut Definition) -> Result<(), Fault> {
        for (handouts, name) in &self.names {
            let text = name.get_ref();
            // A class may be named by its file.
            let (handouts, text) = (
                handouts.trim_end_matches(".java"),
                text.trim_end_matches(".java"),
            );
            if !own.renamable.iter().any(|known| known == handouts) {
                refuse(
                    name,
                    format!(
                        "`{handouts}` in [names] is none of the handout's: {}",
                        own.renamable.join(", ")
                    ),
                )?;
            }
            let is_file = handouts.contains('.');
            if (is_file && !pattern!(r"^[\w -]+\.\w+$").is_match(text))
                || (!is_file && !is_identifier(text))
            {
                refuse(
                    name,
                    format!("\"{text}\" cannot be the name of `{handouts}`"),
                )?;
            }
            own.names.rename(handouts, text);
        }
        let mut all = own.renamable.iter().map(|name| own.names.of(name));
        if let Some(twice) = all.by_ref().duplicates().next()
            && let Some(name) = self
                .names
                .values()
                .find(|name| name.get_ref().starts_with(twice))
        {
            refuse(name, format!("two things would be called `{twice}`"))?;
        }
        Ok(())
    }
}

fn is_identifier(text: &str) -> bool {
    let starts_well = text.starts_with(|c: char| c.is_alphabetic() || c == '_');
    starts_well && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}
