//! Finds the assignments in a folder of cases, and reads the files of each.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use itertools::Itertools;
use walkdir::WalkDir;

use super::assignment::BUILT_IN;
use super::{
    ASSIGNMENT_FILE, Assignment, EMBEDDED, MODEL, PROVIDED, RUBRIC_FILE, Suite, TESTS, version,
};
use crate::files;

/// Files by their path in an assignment's folder.
pub type Files = BTreeMap<String, Vec<u8>>;

const LAYOUT: &str = "cs367/NAME.maze or cmsc341/NAME.maze, or in a folder with an assignment.toml";

/// The suites in `folder`, or the embedded ones; only that of `wanted`, if it is given.
pub fn load(folder: Option<&Path>, wanted: Option<&str>) -> Result<Vec<Suite>> {
    let homes = match folder {
        Some(folder) => homes(folder)?,
        None => BUILT_IN
            .iter()
            .map(|it| (it.name.clone(), PathBuf::from(&it.name)))
            .collect(),
    };
    let mut suites = Vec::new();
    for (name, home) in homes
        .iter()
        .filter(|(name, _)| wanted.is_none_or(|it| it == name))
    {
        let (assignment, files) = if folder.is_some() {
            let assignment = assignment_in(name, home)?;
            let files = read_files(&assignment, home)?;
            (assignment, files)
        } else {
            (built_in(name)?.clone(), embedded_files(name))
        };
        let mut suite = Suite::new(assignment, home.clone(), files)?;
        suite.named_by_user = wanted.is_some();
        if !suite.case_ids().is_empty() {
            suites.push(suite);
        }
    }
    if suites.is_empty() {
        let place = folder.unwrap_or(Path::new("the embedded cases")).display();
        match wanted {
            Some(name) if !homes.is_empty() => {
                let known = homes.iter().map(|(name, _)| name).join(", ");
                bail!("no case for {name} found in {place}, which has {known}")
            }
            _ => bail!("no case found in {place}: a case is {LAYOUT}"),
        }
    }
    if let Some(folder) = folder.filter(|it| homes.iter().all(|(_, home)| home != it)) {
        let strays = strays(folder, &suites[0].assignment);
        suites[0].warnings.extend(strays);
    }
    Ok(suites)
}

/// A warning for each file that lies beside the assignments' folders.
fn strays(folder: &Path, any: &Assignment) -> Vec<String> {
    let mut warnings = Vec::new();
    for entry in walk(folder).flatten().filter(|it| it.depth() == 1) {
        let name = entry.file_name().to_string_lossy();
        if entry.file_type().is_file() && role(any, &name) != Role::Reading {
            let path = entry.path().display();
            warnings.push(format!(
                "{path} is ignored: it is in no assignment's folder"
            ));
        }
    }
    warnings
}

pub fn built_in(name: &str) -> Result<&'static Assignment> {
    let found = BUILT_IN.iter().find(|it| it.name == name);
    found.ok_or_else(|| {
        anyhow!("there is no assignment called {name}: the shipped ones are cs367 and cmsc341")
    })
}

fn name_of(folder: &Path) -> Result<String> {
    Ok(folder
        .canonicalize()?
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned())
}

/// The name and the folder of each assignment. `folder` may be one assignment's own.
fn homes(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    ensure!(
        folder.is_dir(),
        "{} is not a folder of cases",
        folder.display()
    );
    let own_name = name_of(folder)?;
    let is_built_in = built_in(&own_name).is_ok() && !folder.join(&own_name).is_dir();
    if is_built_in || settings_in(folder, ASSIGNMENT_FILE).is_some() {
        return Ok(vec![(own_name, folder.to_owned())]);
    }
    let mut homes = Vec::new();
    for assignment in BUILT_IN.iter() {
        if folder.join(&assignment.name).is_dir() {
            homes.push((assignment.name.clone(), folder.join(&assignment.name)));
        }
    }
    let paths = walk(folder)
        .flatten()
        .map(walkdir::DirEntry::into_path)
        .collect_vec();
    for home in paths
        .iter()
        .filter(|path| settings_in(path, ASSIGNMENT_FILE).is_some())
    {
        let name = home
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        match homes
            .iter()
            .find(|(known, other)| *known == name || home.starts_with(other))
        {
            Some((_, other)) if other == home => {}
            Some((_, other)) => bail!(
                "{} clashes with the assignment in {}",
                home.join(ASSIGNMENT_FILE).display(),
                other.display()
            ),
            None => homes.push((name, home.clone())),
        }
    }
    if let Some(rubric) = settings_in(folder, RUBRIC_FILE).filter(|_| !homes.is_empty()) {
        bail!(
            "{} would be ignored: a rubric belongs in its assignment's folder, such as {}",
            rubric.display(),
            homes[0].1.display()
        );
    }
    // A maze outside the assignments' folders would otherwise be passed over in silence.
    for path in paths
        .iter()
        .filter(|path| path.extension().is_some_and(|it| it == "maze"))
    {
        let is_placed = homes.iter().any(|(_, home)| path.starts_with(home));
        ensure!(
            is_placed,
            "{} is in no assignment's folder: a case is {LAYOUT}",
            path.display()
        );
    }
    Ok(homes)
}

/// The assignment whose folder is `home`.
fn assignment_in(name: &str, home: &Path) -> Result<Assignment> {
    let Some(path) = settings_in(home, ASSIGNMENT_FILE) else {
        return Ok(built_in(name)?.clone());
    };
    let text = mazegrade::decode(&files::read(&path)?).into_owned();
    version::read(name, &text).map_err(|error| anyhow!("{}:{error}", path.display()))
}

/// The course's own assignment in whose folder `path` is, if there is one.
pub fn assignment_around(path: &Path) -> Result<Option<Assignment>> {
    for home in path.canonicalize()?.ancestors() {
        if settings_in(home, ASSIGNMENT_FILE).is_some() {
            return Ok(Some(assignment_in(&name_of(home)?, home)?));
        }
    }
    Ok(None)
}

/// The paths under `folder` that are not hidden.
fn walk(folder: &Path) -> impl Iterator<Item = Result<walkdir::DirEntry, walkdir::Error>> + use<> {
    let walk = WalkDir::new(folder)
        .follow_links(true)
        .min_depth(1)
        .sort_by_file_name();
    walk.into_iter()
        .filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
}

/// The file of settings that `name` is meant to be, whatever case or ending an editor gave it.
fn settings_name(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase();
    let name = name.strip_suffix(".txt").unwrap_or(&name);
    [RUBRIC_FILE, ASSIGNMENT_FILE]
        .into_iter()
        .find(|it| *it == name)
}

/// The path of the settings `name` in `folder`, if they are there.
fn settings_in(folder: &Path, name: &str) -> Option<PathBuf> {
    let entries = std::fs::read_dir(folder).ok()?.flatten();
    let mut meant =
        entries.filter(|it| settings_name(&it.file_name().to_string_lossy()) == Some(name));
    Some(meant.next()?.path())
}

/// What a file in an assignment's folder is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Settings,
    Case,
    Expected,
    /// Part of the model solution, the provided code or the tests.
    Code,
    /// For people, such as the handout.
    Reading,
    Unknown,
}

pub fn role(assignment: &Assignment, name: &str) -> Role {
    let top = name.split_once('/').map(|(top, _)| top);
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    match (top, extension) {
        (None, _) if settings_name(name).is_some() => Role::Settings,
        (Some(MODEL), _) | (Some(PROVIDED | TESTS), "java" | "jar") if assignment.has_settings => {
            Role::Code
        }
        (_, "md" | "pdf" | "html" | "docx") => Role::Reading,
        _ if name.to_lowercase().contains("readme") => Role::Reading,
        (Some(PROVIDED | TESTS), _) if assignment.has_settings => Role::Unknown,
        (_, "expected") => Role::Expected,
        (_, "java" | "jar" | "class" | "toml") => Role::Unknown,
        (_, "maze") => Role::Case,
        _ if assignment.opaque => Role::Case,
        _ => Role::Unknown,
    }
}

/// Every file that grading uses. One that it would ignore is named, with no content.
fn read_files(assignment: &Assignment, home: &Path) -> Result<Files> {
    let mut found = Files::new();
    for entry in walk(home) {
        let entry = entry?;
        let name = entry
            .path()
            .strip_prefix(home)?
            .to_string_lossy()
            .into_owned();
        match role(assignment, &name) {
            _ if entry.file_type().is_dir() => {}
            Role::Reading => {}
            Role::Unknown => {
                found.insert(name, Vec::new());
            }
            Role::Settings => {
                let proper = settings_name(&name).unwrap_or_default();
                let earlier = found.insert(proper.to_owned(), files::read(entry.path())?);
                ensure!(
                    earlier.is_none(),
                    "{} is a second {proper} in its folder: remove one",
                    entry.path().display()
                );
            }
            _ => {
                found.insert(name, files::read(entry.path())?);
            }
        }
    }
    Ok(found)
}

pub fn embedded_files(assignment: &str) -> Files {
    let mut found = Files::new();
    for (path, bytes) in files::embedded(&EMBEDDED) {
        if let Some(name) = path.strip_prefix(&format!("{assignment}/")) {
            found.insert(name.to_owned(), bytes.to_vec());
        }
    }
    found
}
