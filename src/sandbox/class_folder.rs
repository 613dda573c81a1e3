//! One entry of a class path.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use walkdir::WalkDir;

/// A folder of classes, which may have *sealed* files beside those on disk.
///
/// A sealed file is hidden from students, as the model's classes are. It is never written to disk,
/// where their code could read it. It goes over a socket, to the compiler and to the JVMs that have
/// this folder on their class path.
#[derive(Debug, Clone)]
pub struct ClassFolder {
    pub path: PathBuf,
    /// The contents of the sealed files, by their paths in the folder.
    pub sealed: Arc<BTreeMap<String, Vec<u8>>>,
}

impl ClassFolder {
    /// The folder at `path`, with no sealed files.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            sealed: Arc::default(),
        }
    }

    /// The files that are on disk, by their paths in the folder.
    pub fn read(&self) -> Result<BTreeMap<String, Vec<u8>>> {
        let mut files = BTreeMap::new();
        for entry in WalkDir::new(&self.path).into_iter().flatten() {
            if entry.file_type().is_file() {
                let name = entry.path().strip_prefix(&self.path)?.to_string_lossy();
                files.insert(name.into_owned(), fs::read(entry.path())?);
            }
        }
        Ok(files)
    }

    pub fn has_sealed_files(&self) -> bool {
        !self.sealed.is_empty()
    }

    /// Whether the class with this binary name is among the sealed files.
    pub fn seals(&self, class: &str) -> bool {
        self.sealed
            .contains_key(&format!("{}.class", class.replace('.', "/")))
    }
}

/// A folder never changes once it is made, so its path stands for it.
impl PartialEq for ClassFolder {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

/// `folders` as `java` and `javac` take them after `-cp`.
pub fn joined<'f>(folders: impl IntoIterator<Item = &'f ClassFolder>) -> String {
    let paths = folders
        .into_iter()
        .map(|folder| folder.path.to_string_lossy());
    paths.collect::<Vec<_>>().join(":")
}
