//! The long-lived Java compilers that all submissions share.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::confine::Sandbox;
use super::jvm::Setup;
use super::outline;
use super::process::Process;
use super::scratch::{WorkDir, Workspace};
use super::tools::Jdk;
use crate::result::observation::{CompileError, Limits};
use crate::result::outline::Outline;

const SERVER: [&str; 3] = [
    include_str!("java/CompileServer.java"),
    include_str!("java/Outliner.java"),
    include_str!("java/JdkNames.java"),
];
/// No annotation processors, since they would run student code; and no invokedynamic, which is slow
/// to start.
const OPTIONS: &[&str] = &[
    "-proc:none",
    "-XDstringConcat=inline",
    "-nowarn",
    "-Xlint:none",
    "-implicit:none",
];
const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(60),
    wall: Duration::from_secs(60),
    heap_mb: 256,
    off_heap_mb: 512,
    output: 16 << 20,
    threads: 256,
    written: 1 << 20,
};

/// Source text by file name.
pub type Sources = BTreeMap<String, String>;

#[derive(Debug, Clone)]
pub struct ClassFile {
    /// The binary name, such as `proj2.Maze$Cell`.
    pub name: String,
    /// The file that it was compiled from.
    pub source: String,
    pub bytes: Vec<u8>,
}

impl ClassFile {
    /// Its place under a folder of classes, and its content.
    pub fn entry(&self) -> (String, &[u8]) {
        (
            format!("{}.class", self.name.replace('.', "/")),
            &self.bytes,
        )
    }
}

/// The classes, or why there are none.
pub type Compiled = Result<Vec<ClassFile>, Vec<CompileError>>;

#[derive(Default)]
struct Reply {
    classes: Vec<ClassFile>,
    errors: Vec<CompileError>,
    outlines: BTreeMap<String, Outline>,
    names: Vec<String>,
}

struct Server {
    process: Process,
    _folders: (WorkDir, Workspace),
}

pub struct Compilers {
    servers: Vec<Mutex<Option<Server>>>,
    turn: AtomicUsize,
}

/// One compilation.
pub struct Compilation<'a> {
    pub sandbox: &'a Sandbox,
    pub jdk: &'a Jdk,
    /// The same for every job: the JDK, and the folder that all class paths lie in.
    pub readable: &'a [PathBuf],
    pub options: Vec<String>,
    pub sources: &'a Sources,
    pub cpu: Duration,
}

impl Compilers {
    /// Room for `count` compilers. None starts until it is needed.
    pub fn new(count: usize) -> Self {
        Self {
            servers: (0..count.max(1)).map(|_| Mutex::new(None)).collect(),
            turn: AtomicUsize::new(0),
        }
    }

    /// A compiler that is idle, or else the next in turn once it is.
    fn claim(&self) -> MutexGuard<'_, Option<Server>> {
        for server in &self.servers {
            if let Ok(slot) = server.try_lock() {
                return slot;
            }
        }
        let turn = self.turn.fetch_add(1, Ordering::Relaxed) % self.servers.len();
        self.servers[turn]
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    pub fn compile(&self, job: &Compilation<'_>) -> Result<Compiled> {
        let Reply {
            classes, errors, ..
        } = self.ask(job)?;
        Ok(if errors.is_empty() {
            Ok(classes)
        } else {
            Err(errors)
        })
    }

    /// Parses the sources without compiling them. One that defeats the parser has no outline.
    pub fn outline(&self, mut job: Compilation<'_>) -> Result<BTreeMap<String, Outline>> {
        job.options.push("--outline".to_owned());
        let mut left = job.sources.clone();
        loop {
            let reply = self.ask(&Compilation {
                options: job.options.clone(),
                sources: &left,
                ..job
            })?;
            match reply.errors.first() {
                Some(error) if reply.outlines.is_empty() && left.remove(&error.file).is_some() => {}
                _ => return Ok(reply.outlines),
            }
        }
    }

    /// The errors of syntax in each source. The sources need have nothing to do with each other.
    pub fn parse(&self, mut job: Compilation<'_>) -> Result<Vec<CompileError>> {
        job.options
            .extend(["--parse", "-Xmaxerrs", "100000"].map(str::to_owned));
        Ok(self.ask(&job)?.errors)
    }

    /// The names in the JDK's package or class `owner`. The job's sources are not read.
    pub fn names_in(&self, owner: &str, mut job: Compilation<'_>) -> Result<Vec<String>> {
        job.options.extend(["--names", owner].map(str::to_owned));
        Ok(self.ask(&job)?.names)
    }

    fn ask(&self, job: &Compilation<'_>) -> Result<Reply> {
        if job.sources.is_empty() {
            return Ok(Reply::default());
        }
        let mut slot = self.claim();
        let options: Vec<String> = OPTIONS
            .iter()
            .map(|&option| option.to_owned())
            .chain(job.options.clone())
            .collect();
        let files: Vec<String> = job
            .sources
            .iter()
            .flat_map(|(name, text)| [name.clone(), text.clone()])
            .collect();

        // The sources are blamed only if a new compiler fails on them too.
        let mut progress = String::new();
        for _ in 0..2 {
            let mut server = match slot.take() {
                Some(server) => server,
                None => start(job)?,
            };
            if server.process.send(&[&options, &files]).is_err() {
                continue;
            }
            let (seen, reply) = server.process.watch(&Limits {
                cpu: job.cpu,
                ..LIMITS
            })?;
            if let Some(reply) = reply {
                *slot = Some(server);
                return read_reply(&reply, job.sources)
                    .context("the compiler's reply is malformed");
            }
            progress = seen.stdout;
        }
        let Some(file) = progress
            .lines()
            .rfind(|&file| job.sources.contains_key(file))
        else {
            bail!(
                "the compiler in {} fails before it reads any source",
                job.jdk.home.display()
            );
        };
        let message =
            "the compiler gave up on this file: it is too large or too deeply nested".to_owned();
        let errors = vec![CompileError {
            file: file.to_owned(),
            line: 0,
            message,
            ..CompileError::default()
        }];
        Ok(Reply {
            errors,
            ..Reply::default()
        })
    }
}

/// The server as the one file that `java` can launch: every import, and then every class.
fn server_source() -> String {
    let lines = SERVER.iter().flat_map(|source| source.lines());
    let (imports, classes): (Vec<&str>, Vec<&str>) =
        lines.partition(|it| it.starts_with("import "));
    [imports, classes].concat().join("\n")
}

fn start(job: &Compilation<'_>) -> Result<Server> {
    let workspace = job.sandbox.workspace()?;
    let work_dir = workspace.work_dir()?;
    let class_dir = workspace.class_dir([("CompileServer.java", server_source())])?;
    let setup = Setup {
        sandbox: job.sandbox,
        jdk: job.jdk,
        workspace: &workspace,
        classpath: vec![work_dir.path().to_owned()],
        readable: job.readable.to_vec(),
        options: Vec::new(),
        environment: Vec::new(),
        children: false,
    };
    let process = setup.serve(
        &work_dir,
        &LIMITS,
        &[
            "-Xms128m",
            "-Xmn64m",
            &class_dir.join("CompileServer.java").to_string_lossy(),
        ],
    )?;
    Ok(Server {
        process,
        _folders: (work_dir, workspace),
    })
}

fn read_reply(mut reply: &[u8], sources: &Sources) -> Option<Reply> {
    let mut fields: Vec<&[u8]> = Vec::new();
    while let Some((length, rest)) = reply.split_first_chunk::<4>() {
        let field;
        (field, reply) = rest.split_at_checked(u32::from_be_bytes(*length) as usize)?;
        fields.push(field);
    }
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let Reply {
        mut classes,
        mut errors,
        mut outlines,
        mut names,
    } = Reply::default();
    for &[kind, file, key, value] in fields.as_chunks::<4>().0 {
        if kind == b"outline" {
            outlines.insert(
                text(file),
                outline::read(&text(value), sources.get(&text(file))?),
            );
            continue;
        }
        if kind == b"names" {
            names.extend(text(value).lines().map(str::to_owned));
            continue;
        }
        if kind == b"class" {
            classes.push(ClassFile {
                name: text(key),
                source: text(file),
                bytes: value.to_vec(),
            });
            continue;
        }
        let key = text(key);
        let (line, code) = key.split_once(' ')?;
        let (file, line) = (text(file), line.parse::<usize>().ok()?);
        let source = sources
            .get(&file)
            .and_then(|source| source.lines().nth(line.checked_sub(1)?));
        let source = source
            .unwrap_or_default()
            .trim()
            .chars()
            .take(200)
            .collect();
        errors.push(CompileError {
            file,
            line,
            message: text(value).chars().take(600).collect(),
            source,
            code: code.trim_start_matches("compiler.err.").to_owned(),
            is_consequence: false,
        });
    }
    Some(Reply {
        classes,
        errors,
        outlines,
        names,
    })
}
