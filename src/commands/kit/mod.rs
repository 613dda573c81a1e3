//! `kit`: what students are handed.

mod statement;

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use mazegrade::{Maze, cs367};
use zip::write::{SimpleFileOptions, ZipWriter};

use super::handout::{Files, case_files, create};
use crate::checks::support;
use crate::checks::toolchain::Toolchain;
use crate::course::assignment::{Layout, Search};
use crate::course::{ASSIGNMENT_FILE, Assignment, PROVIDED, RUBRIC_FILE, Suite, TESTS, built_in};
use crate::intake::project::{BUILD_FILE, file_name};
use crate::intake::upload::Upload;
use crate::judge::structure::stack::EXCEPTION;
use crate::result::Group;
use crate::run::compiler::ClassFile;

const JAR: &str = "p3.jar";
const JAR_SOURCES: &str = "p3-sources.zip";
/// Plain `java` runs out of stack near 16,000 calls, and a student may make several a square.
const SAFE_DEPTH: usize = 2000;
const STARTER_BUILD: &str = include_str!("../../../reference/java/cmsc341/build.xml");
const PROJECT_SAMPLE: &str =
    "7 9\n#########\n#o....#.#\n#.###...#\n#.#*#.#.#\n#.#...#.#\n#...#...#\n#########\n";
const SAMPLES: [&str; 2] = [
    "4 4\n0 0\n3 3\n +  \n  + \n+   \n+++ \n",
    "6 9\n5 0\n0 8\n   +   + \n + + + + \n +   +   \n ++++++ +\n    +    \n ++   ++ \n",
];

pub fn write(suites: &[Suite], out: &Path) -> Result<()> {
    let mut kits = Vec::new();
    for suite in suites {
        let folder = out.join(&suite.assignment.name);
        // An older kit could hold a case that has been hidden since.
        ensure!(
            !folder.exists(),
            "{} already exists: remove it, or name another folder with --out",
            folder.display()
        );
        let mut files = starting_files(suite)?;
        if has_our_library(suite) {
            files.extend(library(&suite.assignment)?);
        }
        for (name, bytes) in cases(suite)? {
            files.push((format!("cases/{}/{name}", suite.assignment.name), bytes));
        }
        kits.push((folder, files));
    }
    for (folder, files) in kits {
        create(&folder, files)?;
    }
    Ok(())
}

/// The files of the kits, as a student who has not changed them would hand them back.
pub struct KitFiles(BTreeMap<String, Vec<Vec<u8>>>);

impl KitFiles {
    pub fn of(suites: &[Suite]) -> Result<Self> {
        let mut by_name: BTreeMap<String, Vec<Vec<u8>>> = BTreeMap::new();
        for suite in suites {
            let mut files = starting_files(suite)?;
            for (name, bytes) in suite.files_in(TESTS) {
                files.push((name.to_owned(), bytes.to_vec()));
            }
            for (name, bytes) in files {
                // A project's build may need its other files, and those draw no remark.
                let is_code = name.ends_with(".java") || name.ends_with(".jar");
                if is_code || suite.assignment.layout == Layout::Classes {
                    by_name
                        .entry(file_name(&name).to_owned())
                        .or_default()
                        .push(bytes);
                }
            }
        }
        Ok(Self(by_name))
    }

    /// They are no part of the student's work, and call for no remark.
    pub fn remove_from(&self, upload: &mut Upload) {
        upload.files.retain(|path, bytes| {
            let name = file_name(path);
            // A jar's content is never read, and so is not compared.
            let is_unchanged = |all: &Vec<Vec<u8>>| name.ends_with(".jar") || all.contains(bytes);
            let is_ours = name == JAR || path.contains(&format!("{JAR_SOURCES}/"));
            !is_ours && !self.0.get(name).is_some_and(is_unchanged)
        });
    }
}

/// Whether students need our maze classes, which a jar of the course's own replaces.
fn has_our_library(suite: &Suite) -> bool {
    let mut provided = suite.files_in(PROVIDED);
    suite.assignment.layout == Layout::Classes && !provided.any(|it| it.0.ends_with(".jar"))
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

/// The folder of cases with which students check their own work: all that is not hidden.
fn cases(suite: &Suite) -> Result<Files> {
    let rubric = &suite.rubric;
    let is_hidden_test = |file: &str| {
        let mut tests = suite.tests.iter().filter(|test| test.file == file);
        tests.any(|test| rubric.hides(&Group::Junit.check(test.name())))
    };
    let tests = suite.files_in(TESTS).filter(|it| !is_hidden_test(it.0));
    let tests: Vec<(&str, &[u8])> = tests.collect();
    let has_tests = suite.tests.iter().any(|it| !is_hidden_test(&it.file));

    let mut public = rubric.public();
    public.points.retain(|key, _| !key.starts_with("junit/"));
    let mut files = Files::new();
    if has_tests {
        for (name, bytes) in tests {
            files.push((format!("{TESTS}/{name}"), bytes.to_vec()));
        }
    } else {
        public.points.remove(Group::Junit.name());
    }
    files.push((RUBRIC_FILE.to_owned(), toml::to_string(&public)?.into()));
    for (name, bytes) in &suite.files {
        if name == ASSIGNMENT_FILE || name.starts_with(&format!("{PROVIDED}/")) {
            files.push((name.clone(), bytes.clone()));
        }
    }
    for cases in suite.cases.chunk_by(|a, b| a.name == b.name) {
        let is_visible = cases
            .iter()
            .all(|it| !it.generated && !rubric.hides(&it.id()));
        if is_visible && fits_plain_java(&suite.assignment, &cases[0].maze) {
            files.extend(case_files(suite, cases)?);
        }
    }
    for cases in suite.text_cases.chunk_by(|a, b| a.file == b.file) {
        if cases.iter().all(|case| !rubric.hides(&case.id())) {
            files.push((cases[0].file.clone(), cases[0].input.clone().into()));
            for case in cases {
                let expected = case.expected.clone().unwrap_or_default();
                files.push((case.expected_file(), expected.into()));
            }
        }
    }
    Ok(files)
}

/// What a student starts from, apart from what has to be compiled.
fn starting_files(suite: &Suite) -> Result<Files> {
    let assignment = &suite.assignment;
    let mut texts = statement::pages(suite)?;
    let handouts = built_in(&assignment.based_on)?;
    let samples = match assignment.layout {
        _ if assignment.opaque => Vec::new(),
        Layout::Classes => vec![
            handouts.parse(SAMPLES[0])?.maze,
            handouts.parse(SAMPLES[1])?.maze,
        ],
        Layout::Project => {
            let [_, unsolvable] = assignment.probes();
            vec![handouts.parse(PROJECT_SAMPLE)?.maze, unsolvable]
        }
    };
    for (number, maze) in (1..).zip(&samples) {
        texts.push((format!("maze{number}.txt"), assignment.maze_file(maze, "")));
    }
    if assignment.layout == Layout::Classes && assignment.main.is_none() {
        texts.extend(support::students_driver(assignment));
        if !samples.is_empty() {
            let output = samples.iter().map(|maze| assignment.expected(maze, None));
            texts.push(("output.txt".to_owned(), output.collect()));
        }
    }
    if assignment.layout == Layout::Project && !suite.rubric.drops_group(Group::Ant) {
        texts.push((BUILD_FILE.to_owned(), STARTER_BUILD.to_owned()));
    }
    let mut files = Files::new();
    for (name, bytes) in suite.files_in(PROVIDED) {
        texts.retain(|(ours, _)| ours != name);
        files.push((name.to_owned(), bytes.to_vec()));
    }
    files.extend(texts.into_iter().map(|(name, text)| (name, text.into())));
    Ok(files)
}

fn zipped(files: impl IntoIterator<Item = (String, impl AsRef<[u8]>)>) -> Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(name, SimpleFileOptions::default())?;
        archive.write_all(bytes.as_ref())?;
    }
    Ok(archive.finish()?.into_inner())
}

/// p3.jar and its sources.
fn library(assignment: &Assignment) -> Result<Files> {
    // StackADT needs some exception to compile against. The student writes the real one.
    let mut sources = support::library(assignment);
    sources.extend(support::unchecked_exception(assignment));
    let tools = Toolchain::new(false, 1, &[])?;
    let mut classes = tools.compile_ours(&sources, &["--release", "8"])?;
    classes.retain(|class| class.name != assignment.names.of(EXCEPTION));
    Ok(vec![
        (
            JAR.to_owned(),
            zipped(classes.iter().map(ClassFile::entry))?,
        ),
        (
            JAR_SOURCES.to_owned(),
            zipped(support::library(assignment))?,
        ),
    ])
}
