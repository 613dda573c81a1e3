//! Runs Java `main` methods for one submission: in its shared JVM, or in a fresh `java`.

use std::mem::swap;

use anyhow::Result;

use super::class_folder::ClassFolder;
use super::launch::{HOST, Setup, name_memory_limit, while_starting};
use super::process::{ENDED, Process, Reply};
use super::request::Request;
use super::scratch::WorkDir;
use crate::result::Visibility;
use crate::result::observation::{Ending, Limits, Observation};

/// A submission's shared JVM, the *host*, which runs one `main` method after another. It is started
/// when first needed, and again after any abnormal exit.
pub struct Jvm<'a> {
    /// How this submission's JVMs are launched.
    pub setup: Setup<'a>,
    // The host is declared first so that it is killed before its folder is removed.
    host: Option<Process>,
    /// A host that has been started, and has not yet said that it is ready.
    starting: Option<Process>,
    /// The folders whose sealed files the host has been sent.
    sent: Vec<ClassFolder>,
    /// Whether anything hidden may be left in the host or in a folder.
    exposure: Visibility,
    work_dir: WorkDir,
}

impl<'a> Jvm<'a> {
    /// Makes the working folder. No JVM starts until one is needed.
    pub fn new(setup: Setup<'a>) -> Result<Self> {
        Ok(Self {
            work_dir: setup.workspace.work_dir()?,
            host: None,
            starting: None,
            sent: Vec::new(),
            exposure: Visibility::Visible,
            setup,
        })
    }

    /// The folder in which the shared JVM works.
    pub fn work_dir(&self) -> &WorkDir {
        &self.work_dir
    }

    /// Lets the shared JVM start while other work is done.
    pub fn start(&mut self, limits: &Limits) -> Result<()> {
        self.starting = Some(self.setup.spawn(&self.work_dir, limits, HOST)?);
        Ok(())
    }

    /// Whether a host is waiting for the next run.
    pub fn is_running(&self) -> bool {
        self.host.is_some()
    }

    /// Exchanges shared JVMs, and their folders, with `other`, which is for the same submission.
    pub fn swap(&mut self, other: &mut Jvm<'_>) {
        swap(&mut self.host, &mut other.host);
        swap(&mut self.starting, &mut other.starting);
        swap(&mut self.sent, &mut other.sent);
        swap(&mut self.exposure, &mut other.exposure);
        swap(&mut self.work_dir, &mut other.work_dir);
    }

    /// Ends the shared JVM and removes every file of earlier runs, so that the next run learns
    /// nothing from them.
    pub fn forget(&mut self) -> Result<()> {
        self.host = None;
        self.starting = None;
        self.work_dir = self.setup.workspace.work_dir()?;
        self.remove_strays();
        self.exposure = Visibility::Visible;
        Ok(())
    }

    fn remove_strays(&self) {
        if !self.setup.sandbox.protections.landlock {
            self.setup.workspace.remove_strays();
        }
    }

    /// Gets ready for a run. A run whose output a student may see never follows a hidden run in the
    /// same JVM or folder, since it could print what that one left behind.
    pub fn prepare_for(&mut self, visibility: Visibility) -> Result<()> {
        if self.exposure > visibility {
            self.forget()?;
        }
        self.exposure = visibility;
        Ok(())
    }

    /// Empties the working folder, and puts `files` in it.
    pub fn lay_out(&mut self, files: &[(String, Vec<u8>)]) -> Result<()> {
        if self.work_dir.clear().is_err() {
            self.host = None;
            self.starting = None;
            self.work_dir = self.setup.workspace.work_dir()?;
        }
        self.work_dir
            .put(files.iter().map(|(name, bytes)| (name, bytes)))
    }

    /// Runs `request` in the shared JVM, in the working folder as it is.
    pub fn shared(&mut self, request: &Request, limits: &Limits) -> Result<Observation> {
        let mut host = self.deliver(request, limits)?;
        for folder in &request.classpath {
            if folder.has_sealed_files() && !self.sent.contains(folder) {
                self.sent.push(folder.clone());
            }
        }
        let mut observation = host.watch(limits)?;
        // The host's last record gives the exit status, and says if it is fit for another run.
        let last = observation.records.pop_if(|record| record.is_of(ENDED));
        if let Some(record) = last
            && let [_, status, fitness] = &record.fields[..]
            && !observation.stopped()
        {
            observation.ending = Ending::Exited(status.parse()?);
            if fitness == "fit" {
                self.host = Some(host);
            }
        }
        Ok(name_memory_limit(observation))
    }

    /// Sends `request` to the running host, or to a new one if that fails, and returns that host.
    fn deliver(&mut self, request: &Request, limits: &Limits) -> Result<Process> {
        if let Some(mut host) = self.starting.take()
            && let Reply::Received(_) = host.await_reply(&while_starting(limits))?
        {
            self.host = Some(host);
        }
        if let Some(mut host) = self.host.take()
            && host.send(&request.message(&self.sent)).is_ok()
        {
            return Ok(host);
        }
        let mut host = self.setup.serve(&self.work_dir, limits, HOST)?;
        self.sent.clear();
        host.send(&request.message(&self.sent))?;
        Ok(host)
    }

    /// Runs `request` in a `java` of its own, with a new working folder.
    pub fn fresh(&mut self, request: &Request, limits: &Limits) -> Result<Observation> {
        let work_dir = self.setup.workspace.work_dir()?;
        work_dir.put(request.files.iter().map(|(name, bytes)| (name, bytes)))?;
        self.setup.fresh(&work_dir, request, limits)
    }
}

impl Drop for Jvm<'_> {
    fn drop(&mut self) {
        self.host = None;
        self.remove_strays();
    }
}
