//! `kit`: what students are handed.

pub mod given;
mod self_check;
mod statement;

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use given::{has_our_library, provided};
use zip::write::{SimpleFileOptions, ZipWriter};

use super::console::say;
use super::handout::{NewFiles, create};
use crate::course::assignment::Layout;
use crate::course::{Assignment, Suite, TESTS, built_in};
use crate::intake::project::{BUILD_FILE, file_name};
use crate::intake::upload::Upload;
use crate::java::class_file::ClassFile;
use crate::kinds::structure::stack::EXCEPTION;
use crate::program::support;
use crate::program::toolchain::Toolchain;
use crate::result::Group;

const JAR: &str = "p3.jar";
const JAR_SOURCES: &str = "p3-sources.zip";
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
        for (name, bytes) in self_check::files(suite)? {
            files.push((format!("cases/{}/{name}", suite.assignment.name), bytes));
        }
        kits.push((folder, files));
    }
    for (folder, files) in kits {
        create(&folder, files)?;
    }
    for suite in suites {
        let (public, _) = suite.public_tests();
        for test in suite
            .visible_tests()
            .into_iter()
            .filter(|it| !public.contains(it))
        {
            say(&format!(
                "{} is not in the kit, since it needs hidden code",
                test.id()
            ))?;
        }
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
            for (name, text) in suite.public_tests().1 {
                files.push((name, text.into()));
            }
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

/// What a student starts from, apart from what has to be compiled.
fn starting_files(suite: &Suite) -> Result<NewFiles> {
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
    if assignment.layout == Layout::Project && !suite.rubric.drops_group(Group::ANT) {
        texts.push((BUILD_FILE.to_owned(), STARTER_BUILD.to_owned()));
    }
    let mut files = NewFiles::new();
    for (name, bytes) in provided(suite) {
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
fn library(assignment: &Assignment) -> Result<NewFiles> {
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
