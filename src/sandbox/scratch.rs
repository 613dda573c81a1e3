//! Scratch folders: one for the whole run, and inside it a workspace for each submission.

use std::collections::BTreeMap;
use std::fs;
use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::path::{Component, Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::class_folder::ClassFolder;
use super::helper::helper;
use crate::java::class_file::ClassFile;

/// The folders in which any user may write.
const OPEN_TO_ALL: [&str; 4] = ["/tmp", "/var/tmp", "/dev/shm", "/run/lock"];
/// How many times the sweeper tries to remove the scratch folder, and how long it waits between.
const SWEEP_ATTEMPTS: usize = 20;
const SWEEP_PAUSE: Duration = Duration::from_millis(50);
/// The least that a file or a folder takes on disk.
pub const BLOCK_BYTES: u64 = 4096;

/// The folder of one run of mazegrade. A helper process, the sweeper, removes it when mazegrade
/// ends, even by `kill -9`.
pub struct Scratch {
    path: PathBuf,
    sweeper: Child,
}

impl Scratch {
    /// Makes the folder, which others may pass through but not list, and starts its sweeper.
    pub fn new() -> Result<Self> {
        let folder = tempfile::Builder::new()
            .prefix("mazegrade-")
            .tempdir_in(temporary_folder()?)
            .context("cannot make a scratch folder")?;
        let path = folder.keep();
        set_mode(&path, 0o711)?;
        let sweeper = helper("sweep")?
            .arg(&path)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .spawn()?;
        Ok(Self { path, sweeper })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A workspace that `user`, if there is one, can read, and no other student's user can.
    pub fn workspace(&self, user: Option<u32>) -> Result<Workspace> {
        let folder = TempDir::new_in(&self.path).context("cannot make a scratch folder")?;
        chown(folder.path(), None, user)?;
        set_mode(folder.path(), 0o750)?;
        Ok(Workspace {
            folder,
            user,
            neighbour: OnceLock::new(),
        })
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Waiting closes the sweeper's stdin, which is its signal.
        let _ = self.sweeper.wait();
    }
}

/// TMPDIR, unless its name would be split or misread in a class path or in ant's arguments.
fn temporary_folder() -> Result<PathBuf> {
    let wanted = std::env::temp_dir();
    for folder in [&wanted, Path::new("/tmp")] {
        let folder = folder
            .canonicalize()
            .context("cannot make a scratch folder")?;
        if has_plain_name(&folder) {
            return Ok(folder);
        }
    }
    bail!(
        "Java cannot work in {}: set TMPDIR to a folder with a plain name",
        wanted.display()
    )
}

fn has_plain_name(folder: &Path) -> bool {
    let name = folder.to_string_lossy();
    name.chars()
        .all(|character| character.is_ascii_alphanumeric() || "/._-+".contains(character))
}

/// The sweeper's `main`: waits for the end of stdin, then removes `folder`.
pub fn sweep(folder: &Path) {
    let _ = std::io::stdin().read_to_end(&mut Vec::new());
    // After an interrupt, programs that are being killed may write for a moment longer.
    for _ in 0..SWEEP_ATTEMPTS {
        if fs::remove_dir_all(folder).is_ok() || !folder.exists() {
            return;
        }
        std::thread::sleep(SWEEP_PAUSE);
    }
}

/// One submission's folder. Its code can read all of it, and write only in a [`WorkDir`].
pub struct Workspace {
    folder: TempDir,
    /// The user that the submission's code runs as, if that is not mazegrade's own.
    pub user: Option<u32>,
    neighbour: OnceLock<Box<Workspace>>,
}

impl Workspace {
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// A second workspace that lasts as long as this one, for code that this one's must not read.
    /// `make` makes it the first time.
    pub fn neighbour(&self, make: impl FnOnce() -> Result<Self>) -> Result<&Self> {
        if let Some(neighbour) = self.neighbour.get() {
            return Ok(neighbour);
        }
        let made = Box::new(make()?);
        Ok(self.neighbour.get_or_init(|| made))
    }

    /// Writes `files` into a new read-only folder.
    pub fn class_dir(
        &self,
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
    ) -> Result<ClassFolder> {
        let path = TempDir::new_in(self.path())?.keep();
        publish(&path, files, None)?;
        Ok(ClassFolder::at(path))
    }

    /// Writes `classes` into a new read-only folder. Hidden classes are sealed instead: they stay
    /// in memory, as [`ClassFolder`] explains.
    pub fn sealed_class_dir<'c>(
        &self,
        classes: impl IntoIterator<Item = &'c ClassFile>,
        is_hidden: impl Fn(&ClassFile) -> bool,
    ) -> Result<ClassFolder> {
        let mut open = Vec::new();
        let mut sealed = BTreeMap::new();
        for class in classes {
            let (path, bytes) = class.entry();
            if is_hidden(class) {
                sealed.insert(path, bytes.to_vec());
            } else {
                open.push((path, bytes));
            }
        }
        Ok(ClassFolder {
            sealed: Arc::new(sealed),
            ..self.class_dir(open)?
        })
    }

    /// Removes whatever this workspace's user owns in the folders that are open to all. Without
    /// Landlock a program can write there, and a later run could read what a hidden run left.
    pub fn remove_strays(&self) {
        let entries = OPEN_TO_ALL.iter().flat_map(fs::read_dir).flatten();
        for entry in entries.flatten() {
            if entry
                .metadata()
                .is_ok_and(|metadata| Some(metadata.uid()) == self.user)
            {
                let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
            }
        }
    }

    /// A new, empty folder for a program to work in.
    pub fn work_dir(&self) -> Result<WorkDir> {
        let folder = TempDir::new_in(self.path())?;
        chown(folder.path(), self.user, self.user)?;
        Ok(WorkDir {
            folder,
            user: self.user,
        })
    }
}

/// A program's working folder, which is removed when this is dropped.
pub struct WorkDir {
    folder: TempDir,
    user: Option<u32>,
}

impl WorkDir {
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Adds files to an empty folder. A name that ends in `/` is a folder.
    pub fn put(
        &self,
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
    ) -> Result<()> {
        publish(self.path(), files, self.user)
    }

    /// Removes everything in the folder.
    pub fn clear(&self) -> std::io::Result<()> {
        for entry in fs::read_dir(self.path())? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                fs::remove_dir_all(entry.path())?;
            } else {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }

    /// The relative paths of the files here.
    pub fn files(&self) -> Vec<String> {
        let mut files = Vec::new();
        for entry in WalkDir::new(self.path()).into_iter().flatten() {
            if entry.file_type().is_file()
                && let Ok(relative) = entry.path().strip_prefix(self.path())
                && let Some(name) = relative.to_str()
            {
                files.push(name.to_owned());
            }
        }
        files
    }
}

/// The way to `path`, which is in the `scratch` folder, from any [`WorkDir`]. Unlike `path` itself, it is the same in every run.
pub fn from_a_work_dir(scratch: &Path, path: &Path) -> Result<PathBuf> {
    Ok(Path::new("../..").join(path.strip_prefix(scratch)?))
}

/// The bytes under `folder`. Each entry counts as at least a block, so that empty files add up too.
pub fn bytes_in(folder: &Path) -> u64 {
    let entries = WalkDir::new(folder).min_depth(1).into_iter().flatten();
    entries
        .filter_map(|entry| entry.metadata().ok())
        .map(|metadata| metadata.len().max(BLOCK_BYTES))
        .sum()
}

/// Writes `files` under `folder`, readable by all whatever the umask is, and owned by `owner` if
/// there is one.
pub fn publish(
    folder: &Path,
    files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
    owner: Option<u32>,
) -> Result<()> {
    fs::create_dir_all(folder)?;
    for (name, bytes) in files {
        let name = name.as_ref();
        write_entry(folder, name, bytes.as_ref())
            .with_context(|| format!("cannot write {} in the scratch folder", name.display()))?;
    }
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        let is_folder = entry.file_type().is_dir();
        set_mode(entry.path(), if is_folder { 0o755 } else { 0o644 })?;
        chown(entry.path(), owner, owner)?;
    }
    Ok(())
}

/// Makes `folder` if need be, and lets every user read all that is in it.
pub fn open_to_all(folder: &Path) -> Result<()> {
    publish(folder, BTreeMap::<String, String>::new(), None)
}

/// Writes one file under `folder`, or makes a folder if `name` ends in `/`.
fn write_entry(folder: &Path, name: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let leads_down = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if !name.components().all(leads_down) {
        return Err(std::io::Error::other("it would be outside its folder"));
    }
    let path = folder.join(name);
    if name.to_string_lossy().ends_with('/') {
        return fs::create_dir_all(&path);
    }
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    File::create(&path)?.write_all(bytes)
}

fn set_mode(path: &Path, mode: u32) -> std::io::Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(mode))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_written_outside_the_folder() {
        let outer = TempDir::new().unwrap();
        let folder = outer.path().join("inner");
        let outside = outer.path().join("escaped");
        for name in [outside.as_path(), Path::new("a/../../escaped")] {
            assert!(publish(&folder, [(name, "")], None).is_err());
            assert!(!outside.exists());
        }
    }
}
