//! The results folder: what grading found for each student, and the instructor's marks.

pub mod earlier;
pub mod ledger;
pub mod marks;

use std::fs::{self, DirBuilder};
use std::hash::{Hash, Hasher};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::files;
use crate::result::{Assessment, CheckId, Protections, Version};
use crate::text::file_stem;
use earlier::EarlierResults;
use marks::Marks;

pub const MARKS: &str = "marks.csv";
pub const RESULTS: &str = "results.json";
pub const GRADEBOOK: &str = "gradebook.csv";

/// The SHA-256 of whatever can be hashed, in hexadecimal. It is stable within one build.
pub fn digest(value: &impl Hash) -> String {
    struct Sink(Sha256);
    impl Hasher for Sink {
        fn write(&mut self, bytes: &[u8]) {
            self.0.update(bytes);
        }

        fn finish(&self) -> u64 {
            unreachable!("the whole digest is taken instead")
        }
    }
    let mut sink = Sink(Sha256::new());
    value.hash(&mut sink);
    hexadecimal(&sink.0.finalize())
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The tools that a machine has.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tools {
    /// The JDK's version.
    pub jdk: Option<String>,
    /// Ant's home.
    pub ant: Option<PathBuf>,
}

impl Tools {
    /// Whether these are known to be other tools than `earlier`. One that is missing is not: it
    /// could give no other result.
    pub fn replace(&self, earlier: &Self) -> bool {
        fn differ<T: PartialEq>(now: &Option<T>, then: &Option<T>) -> bool {
            now.is_some() && then.is_some() && now != then
        }
        differ(&self.jdk, &earlier.jdk) || differ(&self.ant, &earlier.ant)
    }
}

/// One student's unpriced findings, and what they were found with.
#[derive(Serialize, Deserialize)]
pub struct Stored {
    /// The digest of the submission, the cases and the settings that a run depends on.
    pub key: String,
    /// `None` if nothing was handed in, as for a command.
    pub version: Option<Version>,
    pub tools: Tools,
    /// `None` if no code ran.
    pub protections: Option<Protections>,
    pub assessment: Assessment,
}

pub struct Folder {
    path: PathBuf,
    earlier: Option<EarlierResults>,
}

impl Folder {
    /// A new folder is its owner's alone, since it will hold grades and hidden checks.
    pub fn open(path: &Path) -> Result<Self> {
        let made = DirBuilder::new().recursive(true).mode(0o700).create(path);
        made.with_context(|| format!("cannot make the folder {}", path.display()))?;
        Ok(Self {
            path: path.to_owned(),
            earlier: EarlierResults::read(&path.join(RESULTS)),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The last run's results, if there are any that can be read.
    pub fn earlier(&self) -> Option<&EarlierResults> {
        self.earlier.as_ref()
    }

    fn file_of(&self, id: &str) -> PathBuf {
        self.path
            .join(".mazegrade")
            .join(format!("{}.json", file_stem(id)))
    }

    pub fn recall(&self, id: &str, key: &str) -> Option<Stored> {
        let stored: Stored = serde_json::from_slice(&fs::read(self.file_of(id)).ok()?).ok()?;
        (stored.key == key).then_some(stored)
    }

    pub fn keep(&self, id: &str, stored: &Stored) -> Result<()> {
        files::update(&self.file_of(id), serde_json::to_vec(stored)?)
    }

    /// The instructor's marks, on checks among `ids`.
    pub fn marks(&self, ids: &[CheckId]) -> Result<Marks> {
        let path = self.path.join(MARKS);
        if path.exists() {
            Marks::read(&path, ids)
        } else {
            Ok(Marks::default())
        }
    }
}
