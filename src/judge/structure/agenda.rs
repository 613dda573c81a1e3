//! The rules for an Agenda, its two implementations, and the Maze.

use crate::judge::classes::{Class, Classes};

pub fn implementations<'c>(classes: &'c Classes, agenda: &Class) -> Vec<&'c Class> {
    classes
        .0
        .iter()
        .filter(|class| {
            class.concrete && class.name != agenda.name && classes.is_a(&class.name, &agenda.name)
        })
        .collect()
}

/// The type that plays the part of Agenda: by its name, or else by having two implementations.
pub fn agenda(classes: &Classes) -> Option<&Class> {
    let named = |class: &Class| class.simple_name().to_lowercase().contains("agenda");
    let candidates = classes.0.iter().filter(|class| {
        class.simple_name() == "Agenda"
            || (!class.concrete && (named(class) || implementations(classes, class).len() >= 2))
    });
    candidates.min_by_key(|class| {
        (
            implementations(classes, class).len() < 2,
            !class.interface,
            !named(class),
            &class.name,
        )
    })
}

pub(super) fn agenda_interface(classes: &Classes) -> Option<String> {
    match agenda(classes) {
        None => Some("there is no Agenda interface".to_owned()),
        Some(agenda) if !agenda.interface => {
            Some(format!("{} must be an interface", agenda.simple_name()))
        }
        Some(agenda) if !holds_any_type(agenda) => Some(format!(
            "{0} must be generic, for any type: {0}<T>",
            agenda.simple_name()
        )),
        Some(_) => None,
    }
}

/// Generic, and without a bound such as `T extends MazeCell`.
fn holds_any_type(class: &Class) -> bool {
    crate::text::pattern!(r"^<[^:]+:Ljava/lang/Object;[^:]").is_match(&class.signature)
}

pub(super) fn agenda_classes(classes: &Classes) -> Option<String> {
    let found = agenda(classes)
        .map(|agenda| implementations(classes, agenda))
        .unwrap_or_default();
    let plain: Vec<&str> = found
        .iter()
        .filter(|class| !holds_any_type(class))
        .map(|class| class.simple_name())
        .collect();
    match found.len() {
        0 | 1 => Some(format!(
            "two classes must implement Agenda, but {} does",
            ["none", "only one"][found.len()]
        )),
        all if all - plain.len() < 2 => Some(format!(
            "both agendas must be generic, for any type: {}",
            plain.join(", ")
        )),
        _ => None,
    }
}

fn maze(classes: &Classes) -> Result<&Class, String> {
    classes
        .0
        .iter()
        .find(|class| class.simple_name() == "Maze")
        .ok_or_else(|| "there is no Maze class".to_owned())
}

pub(super) fn maze_cells(classes: &Classes) -> Option<String> {
    let is_grid =
        |descriptor: &str| crate::text::pattern!(r"^\[\[L(.*[/$])?MazeCell;$").is_match(descriptor);
    let has_grid = |maze: &Class| {
        classes
            .lineage(maze)
            .flat_map(|class| &class.fields)
            .any(|field| is_grid(&field.descriptor))
    };
    maze(classes).map_or_else(Some, |maze| {
        (!has_grid(maze))
            .then(|| "Maze must hold a 2D array of a class called MazeCell, and has no MazeCell[][] field".to_owned())
    })
}

pub(super) fn maze_to_string(classes: &Classes) -> Option<String> {
    let prints = |maze: &Class| {
        classes
            .lineage(maze)
            .flat_map(Class::written)
            .any(|it| it.name == "toString" && it.descriptor.starts_with("()"))
    };
    maze(classes).map_or_else(Some, |maze| {
        (!prints(maze)).then(|| "Maze must have a toString method of its own".to_owned())
    })
}
