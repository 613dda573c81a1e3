//! The kit's folder of cases, with which students check their own work. It is built from what the
//! visible checks need, and from nothing else.

use anyhow::Result;
use itertools::Itertools;
use mazegrade::{Maze, cs367};

use super::given::provided;
use crate::commands::handout::{NewFiles, case_files};
use crate::course::assignment::Search;
use crate::course::{
    ASSIGNMENT_FILE, Assignment, PROVIDED, RUBRIC_FILE, Suite, TESTS, is_under_hidden,
};
use crate::program::provided::entries_of_jar;
use crate::result::{CheckId, Group};
use crate::text::pattern;

/// Plain `java` runs out of stack near 16,000 calls, and a student may make several a square.
const SAFE_DEPTH: usize = 2000;

pub fn files(suite: &Suite) -> Result<NewFiles> {
    let (mut files, case_ids) = visible_cases(suite)?;
    let mut ids = suite.assignment.checks(&case_ids);
    let (tests, _) = suite.public_tests();
    ids.retain(|id| id.group != Group::JUNIT || tests.iter().any(|it| it.id() == *id));
    let rubric = toml::to_string(&suite.rubric.public(&ids))?;
    files.push((RUBRIC_FILE.to_owned(), rubric.into()));
    if let Some(settings) = suite.files.get(ASSIGNMENT_FILE) {
        files.push((ASSIGNMENT_FILE.to_owned(), settings.clone()));
    }
    for (name, bytes) in provided(suite) {
        files.push((format!("{PROVIDED}/{name}"), bytes.to_vec()));
    }
    for (name, bytes) in test_files(suite)? {
        files.push((format!("{TESTS}/{name}"), bytes));
    }
    Ok(files)
}

/// Their files, and their checks.
fn visible_cases(suite: &Suite) -> Result<(NewFiles, Vec<CheckId>)> {
    let rubric = &suite.rubric;
    let (mut files, mut ids) = (NewFiles::new(), Vec::new());
    for cases in suite.cases.chunk_by(|a, b| a.name == b.name) {
        let is_visible = cases
            .iter()
            .all(|it| !it.generated && !rubric.hides(&it.id()));
        if is_visible && fits_plain_java(&suite.assignment, &cases[0].maze) {
            files.extend(case_files(suite, cases)?);
            ids.extend(cases.iter().map(|case| case.id()));
        }
    }
    for cases in suite.text_cases.chunk_by(|a, b| a.file == b.file) {
        if cases.iter().all(|case| !rubric.hides(&case.id())) {
            files.push((cases[0].file.clone(), cases[0].input.clone().into()));
            for case in cases {
                let expected = case.expected.clone().unwrap_or_default();
                files.push((case.expected_file(), expected.into()));
                ids.push(case.id());
            }
        }
    }
    Ok((files, ids))
}

/// Whether a student's program can take `maze` under plain `java`.
fn fits_plain_java(assignment: &Assignment, maze: &Maze) -> bool {
    let Search::Backtracking(rules) = &assignment.search else {
        return true;
    };
    // The search recurses no deeper than the number of squares that it enters.
    let mut solver = cs367::MazeSolver::new(maze);
    solver.solve_by(rules);
    solver.print_maze().matches(['o', '.']).count() <= SAFE_DEPTH
}

/// The sources of the public tests, and the jars that those use by any number of steps.
fn test_files(suite: &Suite) -> Result<NewFiles> {
    let (_, sources) = suite.public_tests();
    let mut used: String = sources
        .values()
        .map(|text| text.replace('.', "/"))
        .collect();
    let mut files: NewFiles = sources
        .into_iter()
        .map(|(name, text)| (name, text.into()))
        .collect();
    let mut spare = Vec::new();
    for (name, bytes) in suite.files_in(TESTS) {
        if name.ends_with(".jar") && !is_under_hidden(name) && !files.is_empty() {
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
        let is_used = |(.., entries): &(_, _, NewFiles)| {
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
