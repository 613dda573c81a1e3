//! The long-lived JVMs that compile and build for every submission. They run no student's code.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;

use super::cache::Cache;
use crate::java::class_file::{ClassFile, Sources};
use crate::result::observation::Limits;
use crate::sandbox::class_folder::ClassFolder;
use crate::sandbox::confine::Sandbox;
use crate::sandbox::jdk::Jdk;
use crate::sandbox::launch::Setup;
use crate::sandbox::process::Process;
use crate::sandbox::scratch::{WorkDir, Workspace};

const MAIN: &str = "CompileServer";
const SOURCES: [&str; 12] = [
    include_str!("java/CompileServer.java"),
    include_str!("java/Outliner.java"),
    include_str!("../repair/java/Suggester.java"),
    include_str!("../repair/java/Suggestions.java"),
    include_str!("../repair/java/ExpressionSuggester.java"),
    include_str!("../repair/java/ConditionSuggester.java"),
    include_str!("../repair/java/StatementSuggester.java"),
    include_str!("../repair/java/GuardFinder.java"),
    include_str!("../repair/java/Scope.java"),
    include_str!("java/JdkNames.java"),
    include_str!("java/SentClasses.java"),
    include_str!("java/JdkFiles.java"),
];
/// The limits of a server for each request. Most requests set a CPU time of their own.
pub const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(60),
    wall: Duration::from_secs(60),
    heap_mb: 256,
    off_heap_mb: 512,
    output: 16 << 20,
    threads: 256,
    written: 16 << 20,
};
/// The flags of a server's JVM. javac allocates a great deal, and keeps little of it. Compiling its
/// methods early, and with little inlining, speeds up its first compilations. Still less inlining
/// would slow the later ones.
const FLAGS: &[&str] = &[
    "-Xms128m",
    "-Xmn64m",
    "-XX:CompileThresholdScaling=0.6",
    "-XX:C1MaxInlineSize=14",
    "-XX:C1MaxInlineLevel=3",
];
/// How many grading jobs share a compiler. A compilation takes about a quarter of the time that
/// grading its classes does.
const JOBS_PER_COMPILER: usize = 4;

/// A running CompileServer.java.
pub struct Server {
    pub process: Process,
    /// The folder in which ant builds one project at a time.
    pub work_dir: WorkDir,
    /// This is held so that its folder lasts as long as the server.
    _workspace: Workspace,
}

/// What a server is started from. It is the same throughout a run.
#[derive(Clone, Copy)]
pub struct ServerKit<'a> {
    pub sandbox: &'a Sandbox,
    pub jdk: &'a Jdk,
    pub cache: &'a Cache,
    /// What a server may read: the JDK, ant, and the folder of our support classes.
    pub readable: &'a [PathBuf],
    /// Ant's jars, and the folder of our classes that run ant.
    pub classpath: &'a [PathBuf],
    /// An archive of classes that lets a server start sooner, if there is one.
    pub class_archive: Option<&'a Path>,
}

/// What a server is wanted for.
pub enum Need {
    Compiler,
    Ant,
}

/// The pool of servers.
pub struct Servers {
    /// Each slot holds a server once one has been started in it, and is locked while it is used.
    slots: Vec<Mutex<Option<Server>>>,
    /// Counts the claims that had to wait, to spread them over the slots.
    turn: AtomicUsize,
}

impl Servers {
    /// Room for a server for each of `jobs`. None starts until it is needed.
    pub fn new(jobs: usize) -> Self {
        Self {
            slots: (0..jobs.max(1)).map(|_| Mutex::new(None)).collect(),
            turn: AtomicUsize::new(0),
        }
    }

    /// Locks a slot: the first free one that has a server or is worth starting one in, or else the
    /// next in turn, once it is free.
    pub fn claim(&self, need: Need) -> MutexGuard<'_, Option<Server>> {
        let worth_starting = match need {
            Need::Compiler => self.slots.len().div_ceil(JOBS_PER_COMPILER),
            Need::Ant => self.slots.len(),
        };
        for (index, slot) in self.slots.iter().enumerate() {
            if let Ok(slot) = slot.try_lock()
                && (slot.is_some() || index < worth_starting)
            {
                return slot;
            }
        }
        let turn = self.turn.fetch_add(1, Ordering::Relaxed) % worth_starting;
        self.slots[turn]
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

/// The server as the one file that `java` can launch: every import, and then every class.
pub fn source() -> Sources {
    let lines = SOURCES.iter().flat_map(|source| source.lines());
    let (imports, classes): (Vec<&str>, Vec<&str>) =
        lines.partition(|line| line.starts_with("import "));
    Sources::from([(
        format!("{MAIN}.java"),
        [imports, classes].concat().join("\n"),
    )])
}

impl ServerKit<'_> {
    /// Whether a server may read the files under `path`.
    pub fn can_read(&self, path: &Path) -> bool {
        self.readable.iter().any(|root| path.starts_with(root))
    }

    /// How a server's JVM is launched in `workspace`.
    pub fn setup<'s>(&'s self, workspace: &'s Workspace) -> Setup<'s> {
        let mut options = Vec::new();
        if let Some(archive) = self.class_archive {
            options.push(format!("-XX:SharedArchiveFile={}", archive.display()));
        }
        Setup {
            sandbox: self.sandbox,
            jdk: self.jdk,
            workspace,
            classpath: self.classpath.iter().map(ClassFolder::at).collect(),
            archive: None,
            readable: self.readable.to_vec(),
            options,
            environment: Vec::new(),
            children: false,
        }
    }

    /// Starts a server, from its cached classes if there are any, and otherwise from its source.
    pub fn start(&self) -> Result<Server> {
        let workspace = self.sandbox.workspace()?;
        let work_dir = workspace.work_dir()?;
        let class_dir;
        let main;
        if let Some(classes) = self.cache.classes(&source(), &[]) {
            class_dir = workspace.class_dir(classes.iter().map(ClassFile::entry))?;
            main = MAIN.to_owned();
        } else {
            class_dir = workspace.class_dir(source())?;
            main = format!("{}/{MAIN}.java", class_dir.path.display());
        }
        let mut setup = self.setup(&workspace);
        setup.classpath.push(class_dir);
        let process = setup.serve(&work_dir, &LIMITS, &[FLAGS, &[&main]].concat())?;
        Ok(Server {
            process,
            work_dir,
            _workspace: workspace,
        })
    }
}
