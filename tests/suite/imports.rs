//! Imports among the top-level modules of src/ go one way.

use std::collections::{BTreeMap, BTreeSet};

use regex_lite::Regex;

use crate::rig::*;

/// Each module, and the others that it names.
type Graph = BTreeMap<String, BTreeSet<String>>;

/// The first name of each path in `text`, which starts with one path or with a group in braces.
fn first_names(text: &str) -> Vec<&str> {
    let mut starts = vec![0];
    if text.starts_with('{') {
        let mut depth = 0;
        for (at, letter) in text.char_indices() {
            match letter {
                '{' => depth += 1,
                '}' if depth == 1 => break,
                '}' => depth -= 1,
                _ => {}
            }
            if depth == 1 && matches!(letter, '{' | ',') {
                starts.push(at + 1);
            }
        }
    }
    let ends_name = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let name_at = |at: usize| text[at..].trim_start().split(ends_name).next().unwrap();
    starts.into_iter().map(name_at).collect()
}

/// The graph of `files`, which are named from src/.
fn graph_of(files: &[(String, Vec<u8>)]) -> Graph {
    let comment = Regex::new(r"(?m)^\s*//.*$").unwrap();
    let upwards = Regex::new(r"\bcrate::|(?:\bsuper::)+").unwrap();
    let mut graph = Graph::new();
    for (name, bytes) in files {
        let Some(path) = name.strip_suffix(".rs") else {
            continue;
        };
        let path: Vec<&str> = path.trim_end_matches("/mod").split('/').collect();
        let code = comment.replace_all(str::from_utf8(bytes).unwrap(), "");
        let imports = graph.entry(path[0].to_owned()).or_default();
        for prefix in upwards.find_iter(&code) {
            let steps = prefix.as_str().matches("super").count();
            if prefix.as_str() == "crate::" || steps >= path.len() {
                let names = first_names(&code[prefix.end()..]);
                imports.extend(names.into_iter().map(str::to_owned));
            }
        }
    }
    let modules: BTreeSet<String> = graph.keys().cloned().collect();
    for (module, imports) in &mut graph {
        imports.retain(|name| name != module && modules.contains(name));
    }
    graph
}

/// A circle that can be reached by going on from the end of `path`.
fn circle_after(graph: &Graph, path: &[&str]) -> Option<String> {
    let (last, earlier) = path.split_last()?;
    if let Some(first) = earlier.iter().position(|module| module == last) {
        return Some(path[first..].join(" -> "));
    }
    let mut imports = graph[*last].iter();
    imports.find_map(|next| circle_after(graph, &[path, &[next]].concat()))
}

fn circle(graph: &Graph) -> Option<String> {
    graph.keys().find_map(|start| circle_after(graph, &[start]))
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let graph = graph_of(&files_in(&project("src")));
    assert!(graph["settlement"].contains("score"), "{graph:?}");
    assert_eq!(circle(&graph), None);
}

#[test]
fn a_circle_is_found_however_its_imports_are_written() {
    let circle_with = |last: &str| {
        let files = [
            ("a.rs", "use crate::b::Thing; use crate::c;"),
            (
                "b/mod.rs",
                "use crate::{\n    b::{a, x},\n    c::Other,\n};",
            ),
            ("c/inner.rs", last),
        ];
        circle(&graph_of(
            &files.map(|(name, code)| (name.into(), code.into())),
        ))
    };
    for harmless in ["", "// See crate::a.", "use super::a;", "use crate::c::a;"] {
        assert_eq!(circle_with(harmless), None, "{harmless}");
    }
    for closing in [
        "use crate::a;",
        "crate::a::run()",
        "use super::super::{c, a};",
    ] {
        assert_eq!(circle_with(closing).unwrap(), "a -> b -> c -> a");
    }
}
