//! An archive of a test framework's classes, our drivers and the JDK's, which each student's JVM
//! maps instead of loading them. It holds nothing of a student's, and nothing hidden.
//!
//! An archive can change the order of objects in a hash table. So every run of a course has it,
//! even where making it costs more than it saves: a student is graded alone as in a class.

use std::fs::{self, File};
use std::io::{Cursor, Write};
use std::path::Path;
use std::time::UNIX_EPOCH;

use anyhow::Result;
use zip::CompressionMethod;
use zip::write::{SimpleFileOptions, ZipWriter};

use super::support::FrameworkDriver;
use crate::compiler::cache::Cache;
use crate::compiler::requests::CompileOutcome;
use crate::compiler::server::LIMITS;
use crate::course::files::Files;
use crate::java::class_file::{ClassFile, Sources};
use crate::result::observation::{Ending, Limits};
use crate::sandbox::class_folder::ClassFolder;
use crate::sandbox::jvm::Jvm;
use crate::sandbox::launch::{ClassArchive, OPEN_DESCRIPTORS, Setup};
use crate::sandbox::request::Request;
use crate::sandbox::scratch::{from_a_work_dir, open_to_all};
use crate::text::fingerprint;

const REHEARSAL: &str = include_str!("rehearsal/Rehearsal.java");
const MAIN: &str = "Rehearsal";
const CLASS_LIST: &str = "classes.txt";
const ARCHIVE: &str = "classes.jsa";
const MOST_BYTES: u64 = 128 << 20;

/// What an archive is made with.
pub struct Archiver<'a> {
    pub frameworks: &'a [FrameworkDriver],
    /// How a JVM is launched with the frameworks' classes and our drivers.
    pub setup: Setup<'a>,
    /// Compiles sources against the frameworks.
    pub compile: &'a dyn Fn(&Sources) -> Result<CompileOutcome>,
    pub cache: &'a Cache,
}

impl Archiver<'_> {
    /// Puts an archive in `folder`, unless this JVM cannot make one. `entries` are the files of the
    /// frameworks' jars, and the drivers.
    pub fn place(&self, entries: &Files, folder: &Path) -> Result<Option<ClassArchive>> {
        let jar = jar_of_classes(entries)?;
        let name = fingerprint(&jar);
        let jar_path = folder.join(format!("{name}.jar"));
        let archive = ClassArchive {
            jar: from_a_work_dir(self.setup.sandbox.scratch.path(), &jar_path)?,
            file: jar_path.with_extension("jsa"),
        };
        // Another assignment may have the same jars, and be using them.
        if !jar_path.exists() {
            fs::write(&jar_path, jar)?;
            // The JVM refuses an archive unless its jar has the path and the time that it had.
            File::open(&jar_path)?.set_modified(UNIX_EPOCH)?;
            open_to_all(folder)?;

            let made_from = format!("{:?} {:?}", self.rehearsals(), self.setup.jdk.modified());
            if !self.cache.copy_archive(&name, &made_from, &archive.file) {
                fs::write(&archive.file, self.make(&archive.jar)?.unwrap_or_default())?;
                self.cache.keep_archive(&name, &made_from, &archive.file);
            }
            open_to_all(folder)?;
        }
        let is_made = fs::metadata(&archive.file)?.len() > 0;
        Ok(is_made.then_some(archive))
    }

    /// The sources of our own rehearsal, and of each framework's.
    fn rehearsals(&self) -> Sources {
        let mut sources = Sources::from([(format!("{MAIN}.java"), REHEARSAL.to_owned())]);
        for framework in self.frameworks {
            sources.extend(framework.rehearsal.clone());
        }
        sources
    }

    /// Archives the classes that the rehearsals load. Gives `None` if the JVM cannot.
    fn make(&self, jar: &Path) -> Result<Option<Vec<u8>>> {
        let Some(class_list) = self.rehearse()? else {
            return Ok(None);
        };
        let work_dir = self.setup.workspace.work_dir()?;
        work_dir.put([(CLASS_LIST, class_list)])?;
        let dumping = Setup {
            classpath: vec![ClassFolder::at(jar)],
            options: vec![
                "-Xshare:dump".to_owned(),
                format!("-XX:SharedClassListFile={CLASS_LIST}"),
                format!("-XX:SharedArchiveFile={ARCHIVE}"),
            ],
            ..self.setup.clone()
        };
        let limits = Limits {
            written: MOST_BYTES,
            ..LIMITS
        };
        // A JVM that dumps runs nothing.
        let seen = dumping.fresh(&work_dir, &own_rehearsal(), &limits)?;
        if seen.ending != Ending::Exited(0) {
            return Ok(None);
        }
        Ok(fs::read(work_dir.path().join(ARCHIVE)).ok())
    }

    /// Runs the rehearsals as a student's tests are run, and gives the list of the classes that
    /// they load.
    fn rehearse(&self) -> Result<Option<Vec<u8>>> {
        let Ok(classes) = (self.compile)(&self.rehearsals())? else {
            return Ok(None);
        };
        let workspace = self.setup.workspace;
        let folder = workspace.class_dir(classes.iter().map(ClassFile::entry))?;
        let mut jvm = Jvm::new(Setup {
            options: vec![
                format!("-XX:DumpLoadedClassList={CLASS_LIST}"),
                OPEN_DESCRIPTORS.to_owned(),
            ],
            ..self.setup.clone()
        })?;
        let mut requests = vec![own_rehearsal()];
        for framework in self.frameworks {
            requests.push(framework.rehearsal_request.clone());
        }
        for mut request in requests {
            request.classpath = vec![folder.clone()];
            jvm.shared(&request, &LIMITS)?;
        }
        Ok(fs::read(jvm.work_dir().path().join(CLASS_LIST)).ok())
    }
}

/// The request that does a little of what students' programs do.
fn own_rehearsal() -> Request {
    Request {
        main: MAIN.to_owned(),
        ..Request::default()
    }
}

/// A jar of the classes among `entries`, since only those of a jar can be archived.
fn jar_of_classes(entries: &Files) -> Result<Vec<u8>> {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut jar = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in entries {
        if path.ends_with(".class") {
            jar.start_file(path, options)?;
            jar.write_all(bytes)?;
        }
    }
    Ok(jar.finish()?.into_inner())
}
