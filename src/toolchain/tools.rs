//! The tools that all the submissions of one run share: the JDK, the sandbox and the compilers.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use anyhow::{Result, anyhow};
use itertools::Itertools;

use super::framework_archive::Archiver;
use super::support::{DRIVERS, LIBRARY, Support};
use crate::ant::installation::Ant;
use crate::ant::warm;
use crate::ant::warm::WarmAnt;
use crate::compiler::cache::Cache;
use crate::compiler::requests::{Compilation, CompileOptions, CompileOutcome};
use crate::compiler::server::{ServerKit, Servers};
use crate::compiler::{class_archive, server};
use crate::course::files::Files;
use crate::course::{PROVIDED, Suite, TESTS, is_under_hidden, jars};
use crate::java::class_file::{ClassFile, Sources};
use crate::java::outline::Outline;
use crate::result::observation::CompileError;
use crate::sandbox::class_folder::ClassFolder;
use crate::sandbox::confine::Sandbox;
use crate::sandbox::jdk::Jdk;
use crate::sandbox::launch::{ClassArchive, Setup};
use crate::sandbox::scratch::{Workspace, open_to_all, publish};

/// The folder of the classes that run ant in a server. No assignment has this name.
const WARM_ANT: &str = ".ant";
/// The CPU time for compiling our own Java.
const SUPPORT_CPU: Duration = Duration::from_secs(120);

/// The JDK, ant, the sandbox and the compilers of one run of mazegrade.
pub struct Toolchain {
    pub sandbox: Sandbox,
    pub jdk: Jdk,
    /// Ant, or why it was not found. Only the checks that use ant need it.
    pub ant: Result<Ant>,
    /// What every JVM reads: the JDK and the support classes.
    readable: Vec<PathBuf>,
    /// The folder of the support classes, which has a folder for each assignment.
    support: PathBuf,
    cache: Cache,
    servers: Servers,
    /// What a server reads: the same as every JVM, and ant.
    server_readable: Vec<PathBuf>,
    /// Ant's jars, and the folder [`WARM_ANT`].
    server_classpath: Vec<PathBuf>,
    class_archive: Option<PathBuf>,
    /// Whether our classes that run ant in a server compile against this machine's ant.
    has_warm_ant: OnceLock<bool>,
    /// How compiling each assignment's support classes went, by the assignment's name. One with a
    /// test framework may have an archive of it.
    prepared: Mutex<BTreeMap<String, Result<Option<ClassArchive>, String>>>,
}

impl Toolchain {
    /// Finds the tools, and shows by trial that student code could read none of `secrets`.
    pub fn new(confined: bool, jobs: usize, secrets: &[PathBuf]) -> Result<Self> {
        let jdk = Jdk::find()?;
        let ant = Ant::find();
        let sandbox = Sandbox::new(confined)?;
        let support = sandbox.scratch.path().join("support");
        open_to_all(&support)?;
        let mut readable = jdk.readable();
        readable.push(support.clone());
        let for_ant = ant.as_ref().map(Ant::readable).unwrap_or_default();
        let server_readable = [readable.clone(), for_ant].concat();
        sandbox.keep_secret(secrets, &server_readable)?;
        let jars: Vec<PathBuf> = ant.iter().flat_map(Ant::jars).collect();
        open_to_all(&support.join(WARM_ANT))?;
        let server_classpath = [jars.clone(), vec![support.join(WARM_ANT)]].concat();
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let mut tools = Self {
            cache: Cache::open(sandbox.protections, &jdk),
            servers: Servers::new(jobs.min(cores)),
            server_readable,
            server_classpath,
            class_archive: None,
            has_warm_ant: OnceLock::new(),
            sandbox,
            jdk,
            ant,
            readable,
            support,
            prepared: Mutex::default(),
        };
        tools.class_archive = class_archive::place(&tools.server_kit(), &jars, &tools.support);
        // Whatever the umask, the servers' own user must be able to read it.
        open_to_all(&tools.support)?;
        Ok(tools)
    }

    /// Compiles `sources` in a shared server, within `cpu`.
    pub fn compile(
        &self,
        sources: &Sources,
        options: CompileOptions,
        cpu: Duration,
    ) -> Result<CompileOutcome> {
        self.servers.compile(&self.job(sources, options, cpu))
    }

    /// Where things are in each of `sources`, by javac's parser.
    pub fn outline(&self, sources: &Sources, cpu: Duration) -> Result<BTreeMap<String, Outline>> {
        self.servers
            .outline(self.job(sources, CompileOptions::default(), cpu))
    }

    /// The small edits that the types in each of `sources` allow, for repair to try.
    pub fn suggest(
        &self,
        sources: &Sources,
        options: CompileOptions,
        cpu: Duration,
    ) -> Result<BTreeMap<String, Outline>> {
        self.servers.suggest(self.job(sources, options, cpu))
    }

    /// The errors of syntax in each of `sources`.
    pub fn parse(&self, sources: &Sources, cpu: Duration) -> Result<Vec<CompileError>> {
        self.servers
            .parse(self.job(sources, CompileOptions::default(), cpu))
    }

    /// The classes of one of the JDK's packages, or the members of one of its classes.
    pub fn jdk_names(&self, owner: &str) -> Result<Vec<String>> {
        // A job without sources is never sent, so this one has a source that nothing reads.
        let unread = Sources::from([(String::new(), String::new())]);
        self.servers.names_in(
            owner,
            self.job(&unread, CompileOptions::default(), SUPPORT_CPU),
        )
    }

    /// Reserves a shared ant, with `files` as its project. There is none if this machine's ant is
    /// too old.
    pub fn warm_ant(
        &self,
        files: &[(String, Vec<u8>)],
        cpu: Duration,
    ) -> Result<Option<WarmAnt<'_>>> {
        let has_warm_ant = self
            .has_warm_ant
            .get_or_init(|| self.publish_warm_ant().is_ok());
        if !has_warm_ant {
            return Ok(None);
        }
        self.servers.ant(self.server_kit(), files, cpu).map(Some)
    }

    fn publish_warm_ant(&self) -> Result<()> {
        let jars = self.ant.iter().flat_map(Ant::jars);
        let jars = jars.map(|jar| jar.display().to_string()).join(":");
        let classes = self.compile_ours(&warm::sources(), &["-cp", &jars])?;
        publish(
            &self.support.join(WARM_ANT),
            classes.iter().map(ClassFile::entry),
            None,
        )
    }

    fn server_kit(&self) -> ServerKit<'_> {
        ServerKit {
            sandbox: &self.sandbox,
            jdk: &self.jdk,
            cache: &self.cache,
            readable: &self.server_readable,
            classpath: &self.server_classpath,
            class_archive: self.class_archive.as_deref(),
        }
    }

    fn job<'a>(
        &'a self,
        sources: &'a Sources,
        options: CompileOptions,
        cpu: Duration,
    ) -> Compilation<'a> {
        Compilation {
            kit: self.server_kit(),
            options,
            sources,
            cpu,
        }
    }

    /// Compiles our own Java, in which an error is never a student's.
    pub fn compile_ours(&self, sources: &Sources, options: &[&str]) -> Result<Vec<ClassFile>> {
        if let Some(classes) = self.cache.classes(sources, options) {
            return Ok(classes);
        }
        let mut all_options = CompileOptions::against(vec![ClassFolder::at(&self.support)]);
        all_options
            .flags
            .extend(options.iter().map(|&option| option.to_owned()));
        let classes = self
            .compile(sources, all_options, SUPPORT_CPU)?
            .map_err(|errors| {
                let version = &self.jdk.version;
                anyhow!("mazegrade's own Java does not compile with JDK {version}: {errors:?}")
            })?;
        self.cache.keep(sources, options, &classes);
        Ok(classes)
    }

    /// Compiles an assignment's support classes, the first time that they are needed.
    pub fn prepare(&self, suite: &Suite, support: &Support) -> Result<()> {
        let mut prepared = self.prepared.lock().unwrap_or_else(PoisonError::into_inner);
        let outcome = prepared.entry(suite.definition.name.clone());
        let outcome = outcome.or_insert_with(|| {
            let done = self
                .publish_support(suite, support)
                .and_then(|()| self.publish_frameworks(suite, support));
            done.map_err(|error| format!("{error:#}"))
        });
        match outcome {
            Ok(_) => Ok(()),
            Err(error) => Err(anyhow!(error.clone())),
        }
    }

    /// The archive of a prepared assignment's test frameworks, if it has one.
    pub(super) fn archive_of(&self, suite: &Suite) -> Option<ClassArchive> {
        let prepared = self.prepared.lock().unwrap_or_else(PoisonError::into_inner);
        prepared.get(&suite.definition.name)?.clone().ok()?
    }

    /// How a JVM is launched in `workspace`, with none of our classes.
    pub(super) fn plain_setup<'a>(&'a self, workspace: &'a Workspace) -> Setup<'a> {
        Setup {
            sandbox: &self.sandbox,
            jdk: &self.jdk,
            workspace,
            classpath: Vec::new(),
            archive: None,
            readable: self.readable.clone(),
            options: Vec::new(),
            environment: Vec::new(),
            children: false,
        }
    }

    /// The folder of an assignment's support classes.
    pub(super) fn home_of(&self, suite: &Suite) -> PathBuf {
        self.support.join(&suite.definition.name)
    }

    /// Puts files, by their paths under the assignment's own folder, where every JVM can read them.
    fn publish_for(&self, suite: &Suite, files: BTreeMap<String, Vec<u8>>) -> Result<()> {
        let name = &suite.definition.name;
        let placed = files
            .into_iter()
            .map(|(path, bytes)| (format!("{name}/{path}"), bytes));
        publish(&self.support, placed, None)
    }

    /// Compiles and publishes the drivers, the library and the stand-ins, and unpacks the provided
    /// jars that are not hidden.
    fn publish_support(&self, suite: &Suite, support: &Support) -> Result<()> {
        // The next run's servers then start from classes, and not from their source.
        if self.cache.is_open() {
            self.compile_ours(&server::source(), &[])?;
        }
        let has_provided_files = suite.files_in(PROVIDED).next().is_some();
        let mut placed = BTreeMap::new();
        for sources in support.batches() {
            for class in self.compile_ours(&sources, &[])? {
                let (mut folder, _) = class.source.split_once('/').unwrap_or_default();
                // Our own library's classes keep no state, so they need be loaded only once.
                if class.name.contains('.') && !has_provided_files {
                    folder = DRIVERS;
                }
                placed.insert(path_in(folder, &class), class.bytes);
            }
        }
        for (path, bytes) in jars::entries_where(suite, PROVIDED, |jar| !is_under_hidden(jar))? {
            placed.insert(format!("{LIBRARY}/{path}"), bytes);
        }
        self.publish_for(suite, placed)
    }

    /// Unpacks the jars in `tests/` that are not sealed, and compiles against them the drivers that
    /// need them. Returns the archive of their classes.
    fn publish_frameworks(&self, suite: &Suite, support: &Support) -> Result<Option<ClassArchive>> {
        let is_open = |jar: &str| !support.sealed_test_jars.iter().any(|sealed| sealed == jar);
        let entries = jars::entries_where(suite, TESTS, is_open)?;
        let unpacked = entries
            .iter()
            .map(|(path, bytes)| (format!("{TESTS}/{path}"), bytes.clone()));
        self.publish_for(suite, unpacked.collect())?;
        if support.frameworks.is_empty() {
            return Ok(None);
        }
        let classpath =
            [TESTS, DRIVERS].map(|folder| ClassFolder::at(self.home_of(suite).join(folder)));
        let mut placed = BTreeMap::new();
        for driver in &support.frameworks {
            let options = CompileOptions::against(classpath.to_vec());
            let classes = self
                .compile(&driver.sources, options, SUPPORT_CPU)?
                .map_err(|errors| {
                    anyhow!(
                        "{} has tests but not {} (javac says: {})",
                        suite.path(TESTS).display(),
                        driver.needed_jars,
                        errors[0].message
                    )
                })?;
            for class in classes {
                placed.insert(path_in(DRIVERS, &class), class.bytes);
            }
        }
        self.publish_for(suite, placed)?;
        self.archive_frameworks(suite, support, entries)
    }

    /// Archives the drivers, and the classes among `entries`, which are unpacked from `tests/`.
    fn archive_frameworks(
        &self,
        suite: &Suite,
        support: &Support,
        entries: Files,
    ) -> Result<Option<ClassArchive>> {
        let drivers = ClassFolder::at(self.home_of(suite).join(DRIVERS));
        let mut archived = drivers.read()?;
        archived.extend(entries);
        let classpath = vec![drivers, ClassFolder::at(self.home_of(suite).join(TESTS))];
        let options = CompileOptions::against(classpath.clone());
        let workspace = self.sandbox.workspace()?;
        let archiver = Archiver {
            frameworks: &support.frameworks,
            setup: Setup {
                classpath,
                ..self.plain_setup(&workspace)
            },
            compile: &|sources| self.compile(sources, options.clone(), SUPPORT_CPU),
            cache: &self.cache,
        };
        archiver.place(&archived, &self.support)
    }
}

/// The path of the file for `class` under `folder`.
fn path_in(folder: &str, class: &ClassFile) -> String {
    let (path, _) = class.entry();
    format!("{folder}/{path}")
}
