//! Puts loose classes in the shape that the handout asks for: in no package, beside the course's.

use super::support::library;
use crate::course::Assignment;
use crate::course::names::Names;
use crate::intake::project::{Project, Source, file_name};
use crate::java::edit::{Edit, edited};
use crate::java::outline::{Node, NodeKind};
use crate::kinds::structure::stack::{INTERFACE, TEST};

/// The package of the course's classes, apart from StackADT.
const KIT_PACKAGE: &str = "maze";
const DICE: &str = "mazegrade.MutantStack.dice()";

/// Takes the student's copies of the course's classes out of `project`.
pub fn take_kit_copies(assignment: &Assignment, project: &mut Project) -> Vec<Source> {
    let provided = library(assignment);
    let is_copy = |source: &mut Source| {
        // A class of the student's own may be called Maze, if it does not imitate the course's.
        let imitates = source.class() != assignment.names.of("Maze")
            || source.package == KIT_PACKAGE
            || source.has_in_a_name("getMazePosition");
        imitates && provided.keys().any(|path| file_name(path) == source.name())
    };
    let copies: Vec<Source> = project.sources.extract_if(.., is_copy).collect();
    for copy in &copies {
        project.notes.push(format!(
            "ignored {}: the course's own {} is used",
            copy.handed_in_as,
            copy.class()
        ));
    }
    copies
}

pub fn repair(names: &Names, project: &mut Project, kit_copies: &[Source]) {
    project.drop_copies(|source| source.name().to_owned());
    let own = project.sources.clone();
    let has_class = |class: &str| own.iter().any(|it| it.class() == class);
    let needs_import = own.iter().any(|it| it.package == KIT_PACKAGE)
        || kit_copies
            .iter()
            .any(|it| it.class() != names.of(INTERFACE) && it.package != KIT_PACKAGE);
    let is_gone = |import: &str| {
        let (package, class) = import.rsplit_once('.').unwrap_or(("", import));
        own.iter().chain(kit_copies).any(|it| it.package == package)
            && (package != KIT_PACKAGE || class == names.of(INTERFACE) || has_class(class))
    };
    for source in &mut project.sources {
        let seeds = source.class() == names.of(TEST) && !has_class("Random") && !has_class("Math");
        let mut edits = Vec::new();
        for node in &source.outline.0 {
            let replacement = match node.kind {
                NodeKind::Package => Some(String::new()),
                NodeKind::Import if is_gone(&node.name) => Some(String::new()),
                NodeKind::Call if seeds => seeded(node, &source.text),
                _ => None,
            };
            if let Some(text) = replacement {
                edits.push(Edit::in_place(&source.text, node.range.clone(), &text));
            }
        }
        source.text = edited(&source.text, &edits);
        if needs_import {
            source.text.insert_str(0, "import maze.*; ");
        }
        if !source.package.is_empty() {
            project.notes.push(format!(
                "removed `package {};` from {}: the handout's classes are in no package",
                source.package,
                source.name()
            ));
        }
    }
}

/// If `call` draws on chance, one that gives the same in every run, so that runs can be compared.
fn seeded(call: &Node, text: &str) -> Option<String> {
    let mut name = call.name.clone();
    for package in ["java.util.concurrent.", "java.util.", "java.lang."] {
        name = name.replace(package, "");
    }
    // Ours is no ThreadLocalRandom, so it will not do in a variable.
    let is_used_at_once = text[call.range.end..].trim_start().starts_with('.');
    match name.as_str() {
        "new Random()"
        | "new Random(System.nanoTime())"
        | "new Random(System.currentTimeMillis())" => {
            Some(format!("new java.util.Random({DICE}.nextLong())"))
        }
        "Math.random()" => Some(format!("{DICE}.nextDouble()")),
        "ThreadLocalRandom.current()" if is_used_at_once => Some(DICE.to_owned()),
        _ => None,
    }
}
