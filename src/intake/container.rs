//! Lists what is in a folder or an archive, without following a link or unpacking by name.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;
use zip::ZipArchive;

pub trait Seekable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Seekable for T {}

/// The most that a listing may hold.
#[derive(Debug, Clone, Copy)]
pub struct Bounds {
    pub entries: usize,
    pub megabytes: u64,
}

impl Bounds {
    pub fn check(self, entries: usize, bytes: u64) -> Result<()> {
        ensure!(
            entries <= self.entries,
            "it is past the limit of {} files",
            self.entries
        );
        ensure!(
            bytes <= self.megabytes << 20,
            "it is past the limit of {} MB unpacked",
            self.megabytes
        );
        Ok(())
    }
}

#[derive(Clone)]
pub enum Content {
    Folder,
    /// A link, a device or a pipe.
    Special,
    Unreadable(String),
    OnDisk(PathBuf),
    Zipped(Arc<Mutex<ZipArchive<Box<dyn Seekable>>>>, usize),
    /// A stretch of the temporary file that a tar archive was read into.
    Spooled(Arc<File>, std::ops::Range<u64>),
}

#[derive(Clone)]
pub struct Entry {
    /// Relative, with `/` between its parts, none of which is empty, `.` or `..`.
    pub path: String,
    /// Whether its name pointed out of the archive.
    pub escaped: bool,
    pub content: Content,
}

impl Entry {
    pub fn new(name: &str, content: Content) -> Self {
        let parts = || name.split(['/', '\\']);
        let kept: Vec<&str> = parts()
            .filter(|part| !matches!(*part, "" | "." | ".."))
            .collect();
        Self {
            path: kept.join("/").replace('\0', ""),
            escaped: parts().any(|part| part == ".."),
            content,
        }
    }

    /// The content, or its first `most + 1` bytes if it is longer than `most`.
    pub fn read(&self, most: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match &self.content {
            Content::Folder | Content::Special => {}
            Content::Unreadable(reason) => bail!("{reason}"),
            Content::OnDisk(path) => {
                File::open(path)?.take(most + 1).read_to_end(&mut bytes)?;
            }
            Content::Zipped(archive, index) => {
                let mut archive = archive
                    .lock()
                    .unwrap_or_else(|poisoned| poisoned.into_inner());
                archive
                    .by_index(*index)?
                    .take(most + 1)
                    .read_to_end(&mut bytes)?;
            }
            Content::Spooled(file, range) => {
                bytes.resize((range.end - range.start).min(most + 1) as usize, 0);
                file.read_exact_at(&mut bytes, range.start)?;
            }
        }
        Ok(bytes)
    }
}

/// What operating systems, editors and version control leave behind.
fn is_litter(name: &str) -> bool {
    (name.starts_with('.') && !matches!(name, "." | ".."))
        || matches!(name, "__MACOSX" | "CVS" | "Thumbs.db" | "desktop.ini")
}

/// The name of an archive without its extension, or `None` for any other file.
pub fn archive_stem(name: &str) -> Option<&str> {
    let lower = name.to_ascii_lowercase();
    [".zip", ".tar.gz", ".tgz", ".tar"]
        .iter()
        .find_map(|extension| Some(&name[..lower.strip_suffix(extension)?.len()]))
}

/// Everything under `folder` but litter and `skipped`.
pub fn list_folder(folder: &Path, skipped: &[PathBuf], bounds: Bounds) -> Result<Vec<Entry>> {
    let folder = folder.canonicalize()?;
    let wanted = |entry: &walkdir::DirEntry| {
        !is_litter(&entry.file_name().to_string_lossy())
            && skipped.iter().all(|path| path != entry.path())
    };
    let mut entries = Vec::new();
    for found in WalkDir::new(&folder)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(wanted)
    {
        let (path, content) = match &found {
            Ok(entry) if entry.file_type().is_dir() => (entry.path(), Content::Folder),
            Ok(entry) if entry.file_type().is_file() => {
                (entry.path(), Content::OnDisk(entry.path().to_owned()))
            }
            Ok(entry) => (entry.path(), Content::Special),
            Err(error) => (
                error.path().unwrap_or(&folder),
                Content::Unreadable(error.to_string()),
            ),
        };
        entries.push(Entry::new(
            &path.strip_prefix(&folder)?.to_string_lossy(),
            content,
        ));
        bounds.check(entries.len(), 0)?;
    }
    Ok(entries)
}

/// Everything in a zip, tar or tar.gz archive but litter. Its first bytes say which it is, whatever
/// its name.
pub fn list_archive(mut source: Box<dyn Seekable>, bounds: Bounds) -> Result<Vec<Entry>> {
    let mut magic = [0; 2];
    source.read_exact(&mut magic).context("the file is empty")?;
    source.rewind()?;
    let mut entries = match &magic {
        b"PK" => list_zip(source, bounds)?,
        [0x1f, 0x8b] => list_tar(flate2::read::MultiGzDecoder::new(source), bounds)?,
        _ => list_tar(source, bounds)
            .ok()
            .filter(|it| !it.is_empty())
            .context("it is not a zip or a tar archive")?,
    };
    entries.retain(|entry| !entry.path.is_empty() && !entry.path.split('/').any(is_litter));
    entries.sort_by(|a, b| (&a.path, a.escaped).cmp(&(&b.path, b.escaped)));
    Ok(entries)
}

pub fn open(path: &Path) -> Result<Box<dyn Seekable>> {
    ensure!(
        path.metadata()?.is_file(),
        "it is neither a file nor a folder"
    );
    Ok(Box::new(BufReader::new(File::open(path)?)))
}

fn list_zip(source: Box<dyn Seekable>, bounds: Bounds) -> Result<Vec<Entry>> {
    let archive = Arc::new(Mutex::new(ZipArchive::new(source)?));
    let listing = archive.lock().expect("no other thread has it yet");
    bounds.check(listing.len(), 0)?;
    let metadata = listing.metadata();
    let entry = |index: usize| -> Result<Entry> {
        let about = metadata.entry(index)?;
        // Many tools write UTF-8 names without saying so, which the zip crate takes for code page
        // 437.
        let name = match std::str::from_utf8(about.name_raw()) {
            Ok(name) => name.into(),
            Err(_) => about.name()?,
        };
        let content = if name.ends_with(['/', '\\']) {
            Content::Folder
        } else if about.is_symlink() {
            Content::Special
        } else {
            Content::Zipped(Arc::clone(&archive), index)
        };
        Ok(Entry::new(&name, content))
    };
    (0..listing.len()).map(entry).collect()
}

fn list_tar(source: impl Read, bounds: Bounds) -> Result<Vec<Entry>> {
    let spool = Arc::new(tempfile::tempfile()?);
    // The bound on the stream covers what is read without being a file, such as an endless long
    // name.
    let mut archive =
        tar::Archive::new(source.take((bounds.megabytes << 20) + 2048 * bounds.entries as u64));
    let (mut entries, mut end) = (Vec::new(), 0_u64);
    for item in archive.entries()? {
        let mut item = item?;
        bounds.check(entries.len() + 1, end.saturating_add(item.size()))?;
        let kind = item.header().entry_type();
        let content = if kind.is_file() {
            let start = end;
            end += io::copy(&mut item, &mut &*spool)?;
            ensure!(end - start == item.size(), "the archive is cut short");
            Content::Spooled(Arc::clone(&spool), start..end)
        } else if kind.is_dir() {
            Content::Folder
        } else if kind.is_pax_global_extensions() {
            continue;
        } else {
            Content::Special
        };
        entries.push(Entry::new(
            &String::from_utf8_lossy(&item.path_bytes()),
            content,
        ));
    }
    (&*spool).flush()?;
    Ok(entries)
}
