//! `init --from`: starts an assignment that has no maze, from the instructor's model solution.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::console::say;
use crate::course::files::walk;
use crate::course::from_model::table_heading;
use crate::course::{ASSIGNMENT_FILE, MODEL, STARTER};
use crate::files;
use crate::program::resources;
use crate::program::sources::starter::is_same_code;
use crate::text::{decode, pattern};

/// What a build tool or an IDE makes, and so is no part of a starter.
const MADE_FOLDERS: [&str; 4] = ["build", "target", "out", "bin"];

/// Copies the Java files and resources in `solution` to `folder` as its model, and drafts an
/// assignment.toml. With a `starter`, that is copied too, and only the classes that differ from it
/// are asked for.
pub fn write(folder: &Path, solution: &Path, starter: Option<&Path>) -> Result<()> {
    ensure!(
        !folder.exists() || folder.read_dir()?.next().is_none(),
        "{} is not empty",
        folder.display()
    );
    let mut sources = read_java_files(solution)?;
    ensure!(
        !sources.is_empty(),
        "{} is not a folder that holds .java files",
        solution.display()
    );
    let given = starter
        .map(read_java_files)
        .transpose()?
        .unwrap_or_default();
    let is_given = |source: &JavaFile| {
        given.iter().any(|original| {
            original.class_name() == source.class_name()
                && is_same_code(&original.text, &source.text)
        })
    };
    if let Some(starter) = starter {
        ensure!(
            !given.is_empty(),
            "{} is not a folder that holds .java files",
            starter.display()
        );
        ensure!(
            !sources.iter().all(is_given),
            "{} has the whole solution in it",
            starter.display()
        );
        copy_files(starter, &folder.join(STARTER), |_| true)?;
    }
    for source in &sources {
        files::update(&folder.join(MODEL).join(&source.path), &source.text)?;
    }
    let reads_resources = sources
        .iter()
        .any(|source| resources::are_read_by(&source.text));
    copy_files(solution, &folder.join(MODEL), |path| {
        let is_code = path
            .extension()
            .is_some_and(|end| end == "java" || end == "jar");
        resources::is_in_resource_folder(&path.to_string_lossy()) || (reads_resources && !is_code)
    })?;
    sources.retain(|source| !is_given(source) || matches!(source.guess_purpose(), Purpose::Main));
    let settings_path = folder.join(ASSIGNMENT_FILE);
    files::update(&settings_path, draft_settings(&sources))?;
    say(&format!(
        "Read {}, and then run: mazegrade {} --bless",
        settings_path.display(),
        folder.display()
    ))
}

/// Copies the files of `tree` that are wanted, and that no tool has made.
fn copy_files(tree: &Path, copy: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<()> {
    for entry in walk(tree) {
        let entry = entry?;
        let path = entry.path().strip_prefix(tree)?;
        let is_made = MADE_FOLDERS.iter().any(|folder| path.starts_with(folder))
            || path.extension() == Some("class".as_ref());
        if entry.file_type().is_file() && !is_made && is_wanted(path) {
            files::create(&copy.join(path), &files::read(entry.path())?)?;
        }
    }
    Ok(())
}

/// One source file of the solution.
struct JavaFile {
    /// Its path from the solution's folder.
    path: PathBuf,
    text: String,
}

/// What a file seems to be for. This is only a guess, which the instructor is asked to read.
enum Purpose {
    /// A test, of which students are to write their own.
    StudentTests,
    /// A program that reads standard input.
    Main,
    /// A public class, whose methods can be compared with the student's.
    ComparedClass,
    Other,
}

impl JavaFile {
    fn class_name(&self) -> String {
        let stem = self.path.file_stem().unwrap_or_default();
        stem.to_string_lossy().into_owned()
    }

    /// The name of its class, with the package if it has one.
    fn qualified_name(&self) -> String {
        match pattern!(r"(?m)^\s*package\s+([\w.]+)").captures(&self.text) {
            Some(package) => format!("{}.{}", &package[1], self.class_name()),
            None => self.class_name(),
        }
    }

    fn guess_purpose(&self) -> Purpose {
        let class = self.class_name();
        let has_main = pattern!(r"\bvoid\s+main\s*\(").is_match(&self.text);
        let is_public = pattern!(r"(?m)^public\s+(final\s+)?class\b").is_match(&self.text);
        let is_named_as_a_test = class.contains("Test");
        let is_a_helper = class.ends_with("Exception") || class.ends_with("Node");
        if is_named_as_a_test && (has_main || self.text.contains("org.junit")) {
            Purpose::StudentTests
        } else if has_main
            && (!is_public || pattern!(r"System\.in\b|\breadln\b").is_match(&self.text))
        {
            Purpose::Main
        } else if is_public && !is_a_helper && !is_named_as_a_test {
            Purpose::ComparedClass
        } else {
            Purpose::Other
        }
    }
}

fn read_java_files(solution: &Path) -> Result<Vec<JavaFile>> {
    let mut sources = Vec::new();
    for entry in walk(solution) {
        let path = entry?.into_path();
        if path.extension() == Some("java".as_ref()) {
            sources.push(JavaFile {
                path: path.strip_prefix(solution)?.to_owned(),
                text: decode(&files::read(&path)?),
            });
        }
    }
    Ok(sources)
}

/// The text of assignment.toml. If several files could be the program or the test, the last wins.
fn draft_settings(sources: &[JavaFile]) -> String {
    let mut main = String::new();
    let mut student_tests = String::new();
    let mut class_tables = String::new();
    for source in sources {
        let name = source.qualified_name();
        match source.guess_purpose() {
            Purpose::StudentTests => {
                student_tests = format!(
                    "student_tests = \"{name}\" # their own test, which is run on faulty versions \
                     of your classes\n"
                );
            }
            Purpose::Main => {
                main = format!(
                    "# main = \"{name}\" # is run on each NAME.in: write some, and take the # off \
                     this line\n"
                );
            }
            Purpose::ComparedClass => class_tables += &class_table(&name),
            Purpose::Other => {}
        }
    }
    format!(
        "format = 1\n\
         forbid = [] # classes that they may not use, such as \"java.util.TreeSet\"\n\
         {main}{student_tests}{class_tables}"
    )
}

fn class_table(class: &str) -> String {
    // TOML would take the dots of a bare key for nested tables.
    let heading = table_heading(class);
    format!(
        "\n{heading} # is compared with yours\n\
         skip = []      # methods that are left to the student; \"new(Map)\" is one overload\n\
         any_order = [] # methods whose results may come in any order\n"
    )
}
