//! `provided/`: the course's own sources and jars, which replace ours and the student's copies.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result};

use super::build::{Build, as_shown};
use crate::course::{Assignment, PROVIDED, Suite, is_under_hidden};
use crate::intake::project::{Project, Source, file_name};
use crate::result::{Evidence, Symptom, Verdict};

/// The contents of the jars in one of the course's folders, by their paths in them. They are used
/// unpacked, since a manifest may name other jars, which the sandbox would not let Java read.
pub fn jar_entries(suite: &Suite, folder: &str) -> Result<BTreeMap<String, Vec<u8>>> {
    let mut entries: BTreeMap<String, Vec<u8>> = BTreeMap::new();
    for (name, bytes) in suite.files_in(folder).filter(|it| it.0.ends_with(".jar")) {
        for (path, mut content) in entries_of_jar(&suite.path(folder).join(name), bytes)? {
            if path.starts_with("META-INF/services/") {
                content.push(b'\n');
                entries.entry(path).or_default().extend(content);
            } else if !path.starts_with("META-INF/") && !is_for_javac_alone(&path) {
                entries.insert(path, content);
            }
        }
    }
    Ok(entries)
}

/// The files in the jar that was read from `path`.
pub fn entries_of_jar(path: &Path, bytes: &[u8]) -> Result<Vec<(String, Vec<u8>)>> {
    let unreadable = || format!("{} is not a jar", path.display());
    let mut jar = zip::ZipArchive::new(Cursor::new(bytes)).with_context(unreadable)?;
    let mut entries = Vec::new();
    for index in 0..jar.len() {
        let mut entry = jar.by_index(index).with_context(unreadable)?;
        if let Some(name) = entry.enclosed_name().filter(|_| entry.is_file()) {
            let mut content = Vec::new();
            entry.read_to_end(&mut content).with_context(unreadable)?;
            entries.push((name.to_string_lossy().into_owned(), content));
        }
    }
    Ok(entries)
}

/// javac would prefer a source to the class beside it.
fn is_for_javac_alone(path: &str) -> bool {
    path.ends_with(".java") || path == "module-info.class"
}

/// The provided sources, not yet parsed.
pub fn sources(suite: &Suite) -> Vec<Source> {
    let mut sources = Vec::new();
    for (name, bytes) in suite.files_in(PROVIDED) {
        if name.ends_with(".java") {
            sources.push(Source {
                is_provided: true,
                is_hidden: is_under_hidden(name),
                ..Source::new(&format!("{PROVIDED}/{name}"), bytes)
            });
        }
    }
    sources
}

/// Takes the student's copies of what is provided out of `project`, with a note for each that
/// they have changed.
pub fn remove_copies(suite: &Suite, provided: &[Source], project: &mut Project) -> Result<()> {
    let in_jars = jar_entries(suite, PROVIDED)?;
    for source in std::mem::take(&mut project.sources) {
        let original = provided.iter().find(|it| it.class() == source.class());
        let class_file = format!("{}.class", source.class());
        if original.is_none() && in_jars.keys().all(|it| file_name(it) != class_file) {
            project.sources.push(source);
        } else if original.is_none_or(|it| it.text != source.text) {
            project.notes.push(format!(
                "ignored {}: the course's own {} is used",
                source.handed_in_as,
                source.class()
            ));
        }
    }
    Ok(())
}

/// Puts the provided sources among the student's, where a build of theirs would find them.
pub fn add(provided: Vec<Source>, project: &mut Project) {
    let own = project.sources.iter().find(|source| source.in_src());
    let root = own.or(project.sources.first()).map_or("", Source::root);
    let root = root.to_owned();
    for mut source in provided {
        source.path = format!("{root}{}.java", source.qualified().replace('.', "/"));
        project.sources.push(source);
    }
}

/// The verdict on the mazes, if the course's driver does not compile against the student's classes.
pub fn broken_driver(assignment: &Assignment, project: &Project, build: &Build) -> Option<Verdict> {
    let main = assignment.main.as_ref()?;
    let driver = project.sources.iter().find(|it| it.qualified() == *main)?;
    if build.errors.is_empty() || build.errors.iter().any(|error| error.file != driver.path) {
        return None;
    }
    let mut errors = as_shown(&build.errors, &project.sources);
    errors.truncate(4);
    let message = format!(
        "the course's {} does not compile against your classes: look for a class or a member \
         that is missing, or not declared as it was asked for",
        driver.name()
    );
    Some(Verdict::fail(Symptom::NO_ANSWER, message).showing([Evidence::Compiler { errors }]))
}
