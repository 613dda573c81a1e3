//! A project's files as ant is given them.

use mazegrade::AgendaKind;

use super::build::Build;
use super::buildfile::{BuildFile, rank};
use super::main_class::MainClass;
use crate::intake::project::{Project, Source};
use crate::text::lines;

pub type Files = Vec<(String, Vec<u8>)>;

/// A name that no build.xml has written into it.
pub const RUN_MAZE: &str = "Trial_7-b.txt";
const STAND_IN: &str = include_str!("java/StandIn.java");

pub struct Tree {
    pub files: Files,
    pub main: String,
    /// What `ant run` should print of [`RUN_MAZE`], with a queue.
    pub rows: Vec<String>,
}

impl Tree {
    /// `None` if no source has a main method.
    pub fn new(
        maze: &str,
        project: &Project,
        build: &Build,
        main: Option<MainClass>,
        notes: &mut Vec<String>,
    ) -> Option<Self> {
        let script = BuildFile::of(project);
        let folders = script.source_folders();
        let home = folders.first().copied().unwrap_or("src/");
        // An LMS flattens folders, and then the one that build.xml compiles has to be made again.
        let flattened = project.sources.iter().all(|it| !it.path.contains('/'))
            && !folders.is_empty()
            && !folders.contains(&"");
        if flattened {
            notes.push(format!(
                "put the sources under {home} for ant, where build.xml looks for them"
            ));
        }
        let place = |source: &Source| {
            if !flattened && !source.path.starts_with("../") {
                return source.path.clone();
            }
            let path = source.qualified().replace(['.', '\\'], "/");
            format!("{home}{}.java", path.trim_start_matches('/'))
        };

        let mut files = other_files(project);
        // A folder that ant compiles must be there, even if all its sources are left out.
        for folder in folders.iter().filter(|it| !it.is_empty()) {
            if project.sources.iter().any(|it| it.path.starts_with(folder)) {
                files.push(((*folder).to_owned(), Vec::new()));
            }
        }
        files.push((RUN_MAZE.to_owned(), maze.into()));
        if let Some(MainClass {
            name,
            output: Some(output),
        }) = main
        {
            for source in project.sources.iter().filter(|it| !build.broke(it)) {
                files.push((place(source), ascii(&source.text).into_bytes()));
            }
            if !build.errors.is_empty() {
                notes.push("ant was given only the sources that compile".to_owned());
            }
            return Some(Self {
                files,
                main: name,
                rows: rows(&output),
            });
        }

        let declared = script.mains();
        let is_main = |it: &&Source| it.has_main() || declared.contains(&it.qualified());
        let mains = project.sources.iter().filter(is_main);
        let source = mains.min_by_key(|it| rank(&declared, &it.qualified()))?;
        files.push((place(source), stand_in_for(source).into_bytes()));
        notes.push(
            "the program does not run, so build.xml was tried on a stand-in for it".to_owned(),
        );
        Some(Self {
            files,
            main: source.qualified(),
            rows: rows(&format!("{maze}\n# {}", AgendaKind::Queue)),
        })
    }
}

/// The folders, and the files that are not sources.
fn other_files(project: &Project) -> Files {
    let mut files = Files::new();
    for folder in &project.folders {
        files.push((folder.clone(), Vec::new()));
    }
    for (path, bytes) in &project.files {
        // Pages that are there already must not pass for the work of `ant doc`.
        let is_page = path.ends_with(".html") && !path.contains("overview.");
        if !is_page && !path.starts_with("../") {
            files.push((path.clone(), bytes.clone()));
        }
    }
    files
}

fn stand_in_for(source: &Source) -> String {
    let class = STAND_IN.replace("StandIn", source.class());
    if source.package.is_empty() {
        return class;
    }
    format!("package {};\n{class}", source.package)
}

/// The lines of `output` that draw a maze.
fn rows(output: &str) -> Vec<String> {
    let drawn = lines(output).into_iter().filter(|line| line.contains('#'));
    drawn.map(|row| row.trim().to_owned()).collect()
}

/// Java source with other characters as escapes, so that it compiles whichever encoding build.xml
/// names.
fn ascii(source: &str) -> String {
    let unit = |unit: u16| {
        if unit < 128 {
            char::from(unit as u8).to_string()
        } else {
            format!("\\u{unit:04x}")
        }
    };
    if source.is_ascii() {
        source.to_owned()
    } else {
        source.encode_utf16().map(unit).collect()
    }
}
