//! One student's files, with every archive among them opened.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::container::{Bounds, Content, Entry, archive_stem, list_archive, list_folder, open};

const BOUNDS: Bounds = Bounds {
    entries: 5000,
    megabytes: 64,
};
/// How many archives deep a file may be.
const MAX_NESTING: usize = 3;
const MAX_PATH: usize = 1000;
const MAX_NAME: usize = 240;

#[derive(Debug, Default, Hash)]
pub struct Upload {
    pub files: BTreeMap<String, Vec<u8>>,
    pub folders: BTreeSet<String>,
    pub notes: Vec<String>,
    entries: usize,
    bytes: u64,
}

impl Upload {
    /// Reads a folder, an archive or a single file, leaving out the folders `skipped`.
    pub fn at(path: &Path, skipped: &[PathBuf]) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut upload = Self::default();
        if path.is_dir() {
            upload.add(list_folder(path, skipped, BOUNDS)?, "", 0)?;
        } else if archive_stem(&name).is_some() {
            let entries = open(path).and_then(|source| list_archive(source, BOUNDS));
            upload.add(
                entries.with_context(|| format!("cannot open {name}"))?,
                "",
                1,
            )?;
        } else {
            open(path)?;
            upload.add(
                vec![Entry::new(&name, Content::OnDisk(path.to_owned()))],
                "",
                0,
            )?;
        }
        Ok(upload)
    }

    /// Reads one student's entries of a class's download.
    pub(super) fn of(entries: Vec<Entry>, notes: Vec<String>) -> Result<Self> {
        let mut upload = Self {
            notes,
            ..Self::default()
        };
        upload.add(entries, "", 0)?;
        Ok(upload)
    }

    fn add(&mut self, entries: Vec<Entry>, prefix: &str, nesting: usize) -> Result<()> {
        self.entries += entries.len();
        BOUNDS.check(self.entries, self.bytes)?;
        for entry in entries {
            let path = format!("{prefix}{}", entry.path);
            let sane = path.len() <= MAX_PATH && path.split('/').all(|name| name.len() <= MAX_NAME);
            ensure!(
                sane,
                "a path is past the limit of {MAX_PATH} bytes, or a name past that of {MAX_NAME}"
            );
            match entry.content {
                Content::Folder => {
                    self.folders.insert(path);
                }
                Content::Special => self
                    .notes
                    .push(format!("ignored {path}, which is a link or a special file")),
                _ if entry.escaped && self.files.contains_key(&path) => {
                    self.notes.push(format!(
                        "ignored a second {path}, whose name points out of its archive"
                    ));
                }
                _ => self.add_file(&entry, path, nesting)?,
            }
        }
        Ok(())
    }

    fn add_file(&mut self, entry: &Entry, path: String, nesting: usize) -> Result<()> {
        let bytes = entry
            .read((BOUNDS.megabytes << 20) - self.bytes)
            .with_context(|| format!("cannot read {path}"))?;
        self.bytes += bytes.len() as u64;
        BOUNDS.check(self.entries, self.bytes)?;
        if entry.escaped {
            self.notes.push(format!(
                "kept {path} inside the submission, though its name points out of its archive"
            ));
        }
        if archive_stem(&path).is_none() {
            self.files.insert(path, bytes);
            return Ok(());
        }
        ensure!(
            nesting < MAX_NESTING,
            "it is past the limit of {MAX_NESTING} archives, one inside another"
        );
        let entries = list_archive(Box::new(Cursor::new(bytes)), BOUNDS)
            .with_context(|| format!("cannot open {path}"))?;
        self.add(entries, &format!("{path}/"), nesting + 1)
    }
}

/// The id of the submission at `path`: its folder's name, or its archive's without the extension.
pub fn id_of(path: &Path) -> String {
    let whole = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let name = path
        .file_name()
        .or(whole.file_name())
        .unwrap_or_default()
        .to_string_lossy();
    archive_stem(&name)
        .filter(|_| !path.is_dir())
        .unwrap_or(&name)
        .to_owned()
}
