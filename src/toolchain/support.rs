//! Our own Java, which is embedded as source. Each kind of check adds what it needs.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use include_dir::{Dir, include_dir};
use itertools::Itertools;
use regex_lite::Captures;

use crate::course::files::Files;
use crate::course::names::Names;
use crate::course::{PROVIDED, Suite, is_under_hidden, jars};
use crate::files;
use crate::java::class_file::{ClassFile, Sources};
use crate::sandbox::request::Request;
use crate::text::pattern;

static HOST: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/src/sandbox/java");
static PROBES: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/src/toolchain/java");

/// The folder of the support classes that every JVM has on its class path.
pub const DRIVERS: &str = "drivers";
/// The folder of the classes that students are given, and that are loaded with their own.
pub const LIBRARY: &str = "library";
/// The folder of the jars in `tests/` that students are not given.
pub const HIDDEN_TEST_JARS: &str = "hidden-test-jars";

/// The Java that one assignment's submissions are compiled and run with.
pub struct Support {
    /// The classes that call a student's code and report what it does.
    pub drivers: Sources,
    /// The drivers that need the jars in `tests/`.
    pub frameworks: Vec<FrameworkDriver>,
    /// The classes of ours that students are given.
    pub library: Sources,
    pub stand_ins: Vec<StandIn>,
    /// The contents of the course's hidden jars, by the folder that they are sealed in.
    pub sealed: BTreeMap<&'static str, Arc<Files>>,
    /// The paths in `tests/` of the jars in [`HIDDEN_TEST_JARS`].
    pub sealed_test_jars: Vec<String>,
    /// The model solution, or why it does not compile. It is compiled once, before the first
    /// submission that is compared with it.
    pub built_model: OnceLock<Result<ModelBuild, String>>,
}

/// The driver for a test framework, which is compiled against the jars in `tests/`.
pub struct FrameworkDriver {
    pub sources: Sources,
    /// A few tests of our own, which are run to make the framework's archive.
    pub rehearsal: Sources,
    /// The request that runs those, but for its class path.
    pub rehearsal_request: Request,
    /// Words for the jars that it needs, to tell an instructor who has not provided them.
    pub needed_jars: &'static str,
}

/// The compiled model solution.
pub struct ModelBuild {
    /// A copy that counts its steps, with the course's hooks, to answer calls in a JVM of its own.
    pub oracle: Vec<ClassFile>,
    /// The files that the model has on its class path.
    pub resources: Files,
    /// For each class that is compared, the model's classes that together can replace a student's.
    pub stand_ins: BTreeMap<String, Vec<ClassFile>>,
}

/// A class of ours that takes the place of a missing or broken one, so that the rest can be graded.
pub struct StandIn {
    /// The name of the class that it stands in for.
    pub class: String,
    /// The forms that it may take. The one with which the most classes compile is used.
    pub versions: Vec<StandInVersion>,
    /// Whether it is also tried in place of a student's class that compiles.
    pub replaces: bool,
    /// The members that it has and the assignment does not ask for, each as a name followed by a
    /// descriptor.
    pub extras: Vec<&'static str>,
}

/// One form of a stand-in, such as an exception that is checked and not unchecked.
pub struct StandInVersion {
    /// The folder of its classes. Reports call the version by this name too.
    pub folder: String,
    pub sources: Sources,
}

impl Support {
    /// The support that every assignment has, before its checks add their own.
    pub fn new(suite: &Suite) -> Result<Self> {
        let names = &suite.definition.names;
        let mut drivers = java_sources(&HOST);
        drivers.extend(java_sources(&PROBES));
        // Reflection.java has an empty table for the names that this course has changed.
        let pairs = names
            .changed()
            .map(|(role, own)| format!("\"{role}\", \"{}\"", escaped(own)));
        let table = format!("NAMES = {{{}}}", pairs.collect_vec().join(", "));
        for text in drivers.values_mut() {
            *text = text.replace("NAMES = {}", &table);
        }
        let hidden_library = jars::entries_where(suite, PROVIDED, is_under_hidden)?;
        Ok(Self {
            drivers,
            frameworks: Vec::new(),
            library: Sources::new(),
            stand_ins: Vec::new(),
            sealed: BTreeMap::from([(LIBRARY, Arc::new(hidden_library))]),
            sealed_test_jars: Vec::new(),
            built_model: OnceLock::new(),
        })
    }

    /// The compiled model solution, if it has been compiled, and without errors.
    pub fn model(&self) -> Option<&ModelBuild> {
        self.built_model.get()?.as_ref().ok()
    }

    /// Adds the source of the driver class `name`.
    pub fn add_driver(&mut self, name: &str, text: &str) {
        self.drivers.insert(format!("{name}.java"), text.to_owned());
    }

    /// All these sources, in batches that are compiled apart. The classes of each source belong in
    /// the folder that its path starts with.
    pub fn batches(&self) -> Vec<Sources> {
        let mut batches = vec![under(DRIVERS, &self.drivers)];
        batches[0].extend(under(LIBRARY, &self.library));
        // The versions of a stand-in declare the same class, so only one can join the first batch.
        for stand_in in &self.stand_ins {
            let mut versions = stand_in
                .versions
                .iter()
                .map(|version| under(&version.folder, &version.sources));
            batches[0].extend(versions.next().unwrap_or_default());
            batches.extend(versions);
        }
        batches
    }
}

/// `sources`, moved into `folder`.
fn under(folder: &str, sources: &Sources) -> Sources {
    sources
        .iter()
        .map(|(path, text)| (format!("{folder}/{path}"), text.clone()))
        .collect()
}

/// The `.java` files of an embedded folder, by path.
pub fn java_sources(folder: &'static Dir<'static>) -> Sources {
    files::embedded(folder)
        .into_iter()
        .filter(|(name, _)| name.ends_with(".java"))
        .map(|(name, bytes)| (name, String::from_utf8_lossy(bytes).into_owned()))
        .collect()
}

/// Sources of ours that students' code meets, with each of the handout's names replaced by the
/// course's own.
pub fn in_courses_names(names: &Names, sources: Sources) -> Sources {
    sources
        .iter()
        .map(|(path, text)| (rename(names, path), rename(names, text)))
        .collect()
}

fn rename(names: &Names, text: &str) -> String {
    // A method that is called on `lines` or `workings` is not the handout's, whatever its name. It
    // is matched together with its receiver, so that it stays as it is.
    let word = pattern!(r"(?:lines|workings)\.\w+|\w+");
    word.replace_all(text, |found: &Captures<'_>| names.of(&found[0]).to_owned())
        .into_owned()
}

/// `text` as it is written inside the quotes of a Java string or character.
pub fn escaped(text: &str) -> String {
    text.encode_utf16().map(escape_unit).collect()
}

fn escape_unit(unit: u16) -> String {
    match u8::try_from(unit).map(char::from) {
        Ok(special @ ('"' | '\'' | '\\')) => format!("\\{special}"),
        Ok(control) if control.is_ascii_control() => format!("\\{unit:03o}"),
        Ok(plain) if plain.is_ascii() => plain.to_string(),
        _ => format!("\\u{unit:04x}"),
    }
}
