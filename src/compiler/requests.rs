//! Compiles and parses Java in the long-lived servers that all submissions share.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::answer::Answer;
use super::server::{LIMITS, Need, ServerKit, Servers};
use crate::java::class_file::{ClassFile, Sources};
use crate::java::outline::Outline;
use crate::result::observation::{CompileError, Limits};
use crate::sandbox::class_folder::{ClassFolder, joined};
use crate::sandbox::process::Reply;
use crate::sandbox::wire::Message;

/// The options of every compilation. They allow no annotation processors, which would run student
/// code, and no invokedynamic, which is slow to start. Variables keep their names, which an
/// exception's message may then give.
const OPTIONS: &[&str] = &[
    "-proc:none",
    "-g",
    "-XDstringConcat=inline",
    "-nowarn",
    "-Xlint:none",
    "-implicit:none",
    "-Xmaxerrs",
    "2000",
];

/// The sources are blamed for a server's death only if a new server dies on them too.
const ATTEMPTS: usize = 2;

/// The classes, or why there are none.
pub type CompileOutcome = Result<Vec<ClassFile>, Vec<CompileError>>;

/// What javac is told, beside the sources.
#[derive(Clone, Default)]
pub struct CompileOptions {
    pub classpath: Vec<ClassFolder>,
    pub flags: Vec<String>,
}

impl CompileOptions {
    /// Options with this class path and no flags.
    pub fn against(classpath: Vec<ClassFolder>) -> Self {
        Self {
            classpath,
            flags: Vec::new(),
        }
    }

    /// These options with one more flag.
    pub fn with(mut self, flag: &str) -> Self {
        self.flags.push(flag.to_owned());
        self
    }
}

/// One request to the compiler.
pub struct Compilation<'a> {
    /// What to start a server from, if none is running.
    pub kit: ServerKit<'a>,
    pub options: CompileOptions,
    pub sources: &'a Sources,
    /// The CPU time after which the compiler is stopped.
    pub cpu: Duration,
}

impl Compilation<'_> {
    /// The request as CompileServer.java reads it: javac's options, then each file's name and text.
    fn message(&self) -> Result<Message> {
        let mut options: Vec<String> = OPTIONS.iter().map(|&option| option.to_owned()).collect();
        if !self.options.classpath.is_empty() {
            options.extend(["-cp".to_owned(), joined(&self.options.classpath)]);
        }
        options.extend_from_slice(&self.options.flags);
        let mut files = Vec::new();
        for (name, text) in self.sources {
            files.extend([name.clone(), text.clone()]);
        }
        for (path, bytes) in self.classes_out_of_reach()? {
            // The server reads text, so each byte goes as one character.
            files.extend([path, bytes.into_iter().map(char::from).collect()]);
        }
        Ok(Message::default().with(&options).with(&files))
    }

    /// The classes on the class path that the compiler cannot read for itself, by their paths. They
    /// are the sealed classes, and the classes in a submission's folders.
    fn classes_out_of_reach(&self) -> Result<BTreeMap<String, Vec<u8>>> {
        let mut classes = BTreeMap::new();
        // The first folder that has a class wins, so it is put in last.
        for folder in self.options.classpath.iter().rev() {
            classes.extend(folder.sealed.as_ref().clone());
            if !self.kit.can_read(&folder.path) {
                classes.extend(folder.read()?);
            }
        }
        classes.retain(|name, _| name.ends_with(".class"));
        Ok(classes)
    }
}

impl Servers {
    /// Compiles the sources. Errors in them are an outcome, and only a fault of ours is an `Err`.
    pub fn compile(&self, job: &Compilation<'_>) -> Result<CompileOutcome> {
        let answer = self.ask(job)?;
        if answer.errors.is_empty() {
            Ok(Ok(answer.classes))
        } else {
            Ok(Err(answer.errors))
        }
    }

    /// Parses the sources without compiling them. A source that defeats the parser has no outline,
    /// and the others are tried again without it.
    pub fn outline(&self, mut job: Compilation<'_>) -> Result<BTreeMap<String, Outline>> {
        job.options.flags.push("--outline".to_owned());
        let mut remaining = job.sources.clone();
        loop {
            let answer = self.ask(&Compilation {
                options: job.options.clone(),
                sources: &remaining,
                ..job
            })?;
            if answer.outlines.is_empty()
                && let Some(error) = answer.errors.first()
                && remaining.contains_key(&error.file)
            {
                remaining.remove(&error.file);
            } else {
                return Ok(answer.outlines);
            }
        }
    }

    /// The small edits that each source's types allow, as an outline. There are none if the
    /// compiler gives up.
    pub fn suggest(&self, mut job: Compilation<'_>) -> Result<BTreeMap<String, Outline>> {
        job.options.flags.push("--suggest".to_owned());
        Ok(self.ask(&job)?.outlines)
    }

    /// The errors of syntax in each source. The sources need have nothing to do with each other.
    pub fn parse(&self, mut job: Compilation<'_>) -> Result<Vec<CompileError>> {
        job.options.flags.push("--parse".to_owned());
        Ok(self.ask(&job)?.errors)
    }

    /// The names in the JDK's package or class `owner`. The job's sources are not read.
    pub fn names_in(&self, owner: &str, mut job: Compilation<'_>) -> Result<Vec<String>> {
        job.options.flags.push("--names".to_owned());
        job.options.flags.push(owner.to_owned());
        Ok(self.ask(&job)?.names)
    }

    /// Sends `job` to a server, which is started if need be, and replaced if it fails.
    fn ask(&self, job: &Compilation<'_>) -> Result<Answer> {
        if job.sources.is_empty() {
            return Ok(Answer::default());
        }
        let mut slot = self.claim(Need::Compiler);
        let message = job.message()?;
        let limits = Limits {
            cpu: job.cpu,
            ..LIMITS
        };
        let mut progress = String::new();
        for _ in 0..ATTEMPTS {
            let mut server = match slot.take() {
                Some(server) => server,
                None => job.kit.start()?,
            };
            if server.process.send(&message).is_err() {
                continue;
            }
            match server.process.await_reply(&limits)? {
                Reply::Received(bytes) => {
                    *slot = Some(server);
                    return Answer::read(&bytes, job.sources)
                        .context("the compiler's reply is malformed");
                }
                Reply::Missing(observation) => progress = observation.stdout,
            }
        }
        blame_last_source(job, &progress)
    }
}

/// The answer for a job on which the compiler died. `progress` is what the server printed, which is
/// the name of each file as it began on it.
fn blame_last_source(job: &Compilation<'_>, progress: &str) -> Result<Answer> {
    let Some(file) = progress
        .lines()
        .rfind(|&file| job.sources.contains_key(file))
    else {
        bail!(
            "the compiler in {} fails before it reads any source",
            job.kit.jdk.home.display()
        );
    };
    let message = "the compiler gave up on this file: it is too large or too deeply nested";
    let error = CompileError {
        file: file.to_owned(),
        line: 0,
        message: message.to_owned(),
        ..CompileError::default()
    };
    Ok(Answer {
        errors: vec![error],
        ..Answer::default()
    })
}
