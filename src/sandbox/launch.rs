//! How a confined JVM is launched: its flags, and what happens when it does not start.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};

use super::class_folder::{ClassFolder, joined};
use super::confine::Sandbox;
use super::jdk::Jdk;
use super::process::{Executable, Process, Reply, STACK_MB, Socket};
use super::request::Request;
use super::scratch::{WorkDir, Workspace};
use crate::result::observation::{Ending, Limit, Limits, Observation};

/// How many times a server is started before grading gives up on it.
const START_ATTEMPTS: usize = 3;
/// The CPU time, and also the wall time, that a server may take to start.
const START_TIME: Duration = Duration::from_secs(30);
/// The bytes that a server may print while it starts.
const START_OUTPUT: usize = 1 << 20;
/// The heap that a JVM starts with, unless its limit is lower.
const INITIAL_HEAP_MB: u64 = 64;

/// What a JVM prints when it fails before it reaches `main`.
const START_FAILURES: &[&str] = &[
    "Error occurred during initialization of VM",
    "insufficient memory for the Java Runtime",
];
/// What a JVM prints when it ends for lack of memory.
const OUT_OF_MEMORY: &[&str] = &[
    "due to java.lang.OutOfMemoryError",
    "\" java.lang.OutOfMemoryError",
];

/// Flags for any JVM: quick to start, and with its own warnings kept out of stdout.
pub const QUICK_START: &[&str] = &[
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:ArchiveRelocationMode=0",
    "-Xlog:disable",
    "-XX:+DisplayVMOutputToStderr",
];

/// Classes come from our own javac, and confinement does not rest on the JVM. Only servers get this
/// flag, because it prints a warning, and what a server prints while it starts is not a program's
/// output.
const UNVERIFIED: &str = "-XX:-BytecodeVerificationRemote";
/// Spares a JVM from writing code for wide vectors and ciphers as it starts, and from starting a
/// second compiler thread. These flags too may print a warning.
const LEAN_START: &[&str] = &[
    "-XX:UseAVX=2",
    "-XX:-UseAES",
    "-XX:-UseSHA",
    "-XX:-UseGHASHIntrinsics",
    "-XX:-UseBASE64Intrinsics",
    "-XX:CICompilerCount=1",
];
/// The flags and the main class of a submission's shared JVM. It lives briefly and may reload its
/// classes for each run, so compiling them at once is wasted. A long loop is still worth it.
pub(super) const HOST: &[&str] = &[
    "-XX:CompileThresholdScaling=2",
    "-XX:Tier3BackEdgeThreshold=1500",
    "-Dsun.reflect.inflationThreshold=100000",
    "mazegrade.Host",
];

/// Lets Records.java make a stream of the socket that it inherits.
pub const OPEN_DESCRIPTORS: &str = "--add-opens=java.base/java.io=ALL-UNNAMED";

/// Classes that a JVM maps into its memory, ready for use, instead of loading them.
#[derive(Clone)]
pub struct ClassArchive {
    pub file: PathBuf,
    /// The jar that it was made from, which must begin the class path.
    pub jar: PathBuf,
}

/// Everything that stays the same from one launch of a JVM to the next.
#[derive(Clone)]
pub struct Setup<'a> {
    pub sandbox: &'a Sandbox,
    pub jdk: &'a Jdk,
    pub workspace: &'a Workspace,
    /// Our own classes, which a JVM loads once however many runs it makes.
    pub classpath: Vec<ClassFolder>,
    /// An archive of some of those classes.
    pub archive: Option<ClassArchive>,
    /// What the JVM may read, beside the system's libraries and its workspace.
    pub readable: Vec<PathBuf>,
    /// More flags for `java`, which follow the usual ones and so override them.
    pub options: Vec<String>,
    /// Environment variables, each as a name and a value.
    pub environment: Vec<(String, String)>,
    /// Whether the JVM may start other programs, as ant must.
    pub children: bool,
}

impl Setup<'_> {
    /// The same for a JVM that may start the JDK's tools, each with the heap that `limits` allow.
    pub fn with_children(mut self, limits: &Limits) -> Self {
        let options = format!("{} -Xmx{}m", QUICK_START.join(" "), limits.heap_mb);
        let path = format!("{}/bin:/usr/bin:/bin", self.jdk.home.display());
        self.environment = vec![
            ("JAVA_TOOL_OPTIONS".to_owned(), options),
            ("PATH".to_owned(), path),
        ];
        self.archive = None;
        self.children = true;
        self
    }

    /// The confined `java` command. `tail` is what follows the class path on its command line.
    fn executable(
        &self,
        work_dir: &WorkDir,
        limits: &Limits,
        classpath: &[ClassFolder],
        tail: &[String],
    ) -> Executable {
        let mut arguments = self.flags(work_dir, limits);
        let mut folders = Vec::new();
        if let Some(archive) = &self.archive {
            arguments.push(format!("-XX:SharedArchiveFile={}", archive.file.display()));
            folders.push(ClassFolder::at(&archive.jar));
        }
        arguments.push("-cp".to_owned());
        arguments.push(joined(
            folders.iter().chain(&self.classpath).chain(classpath),
        ));
        arguments.extend_from_slice(tail);
        let policy = self.sandbox.policy(
            self.workspace,
            work_dir.path(),
            &self.readable,
            self.children,
        );
        Executable {
            path: self.jdk.home.join("bin/java"),
            arguments,
            environment: self.environment.clone(),
            policy,
            stdin: None,
        }
    }

    /// The flags that come before the class path.
    fn flags(&self, work_dir: &WorkDir, limits: &Limits) -> Vec<String> {
        let mut flags: Vec<String> = QUICK_START.iter().map(|&flag| flag.to_owned()).collect();
        flags.extend([
            format!("-Xmx{}m", limits.heap_mb),
            format!("-Xms{}m", limits.heap_mb.min(INITIAL_HEAP_MB)),
            format!("-Xss{STACK_MB}m"),
            // With these pages, an overflow has the JVM inspect every frame, which takes hundreds
            // of megabytes.
            "-XX:StackReservedPages=0".to_owned(),
            format!("-XX:MaxDirectMemorySize={}m", limits.off_heap_mb / 3),
            format!("-Djava.io.tmpdir={}", work_dir.path().display()),
            format!("-Duser.home={}", work_dir.path().display()),
        ]);
        flags.extend_from_slice(&self.options);
        flags.extend([
            "-XX:+ExitOnOutOfMemoryError".to_owned(),
            "-Dfile.encoding=UTF-8".to_owned(),
            "-Djava.awt.headless=true".to_owned(),
            // With no country, Java has no sign for money.
            "-Duser.language=en".to_owned(),
            "-Duser.country=US".to_owned(),
        ]);
        flags
    }

    /// Starts a server of ours, and does not wait for it. `launch` is the server's own flags and
    /// then its main class.
    pub(super) fn spawn(
        &self,
        work_dir: &WorkDir,
        limits: &Limits,
        launch: &[&str],
    ) -> Result<Process> {
        let words = [UNVERIFIED].iter().chain(LEAN_START).chain(launch);
        let tail: Vec<String> = words.map(|&word| word.to_owned()).collect();
        let executable = self.executable(work_dir, limits, &[], &tail);
        Process::start(executable, limits, Socket::AsStdin)
    }

    /// Starts a server of ours, and waits until it says that it is ready. If it never does, that is
    /// an error, since no student is to blame.
    pub fn serve(&self, work_dir: &WorkDir, limits: &Limits, launch: &[&str]) -> Result<Process> {
        let mut last_failure = Observation::printed("");
        for _ in 0..START_ATTEMPTS {
            let mut server = self.spawn(work_dir, limits, launch)?;
            match server.await_reply(&while_starting(limits))? {
                Reply::Received(_) => return Ok(server),
                Reply::Missing(observation) => last_failure = observation,
            }
        }
        let output = format!("{}{}", last_failure.stdout, last_failure.stderr);
        bail!(
            "the JVM in {} does not start ({:?}): {}",
            self.jdk.home.display(),
            last_failure.ending,
            output.trim()
        )
    }

    /// Runs `request` in a `java` of its own, in `work_dir` as it is.
    pub fn fresh(
        &self,
        work_dir: &WorkDir,
        request: &Request,
        limits: &Limits,
    ) -> Result<Observation> {
        let observation = self.run_once(work_dir, request, limits)?;
        let may_not_have_started = observation.ending == Ending::Signalled(libc::SIGKILL)
            || printed_any(&observation, START_FAILURES);
        if !may_not_have_started {
            return Ok(observation);
        }
        // Once a JVM is known to start here, what the program does on a second try is its own
        // doing.
        self.serve(&self.workspace.work_dir()?, limits, HOST)?;
        self.run_once(work_dir, request, limits)
    }

    fn run_once(
        &self,
        work_dir: &WorkDir,
        request: &Request,
        limits: &Limits,
    ) -> Result<Observation> {
        // Ant and the programs that it starts hold no Java of ours, so they need no socket.
        let mut socket = Socket::None;
        let mut tail = Vec::new();
        if !self.children {
            socket = Socket::Inherited;
            tail.push(OPEN_DESCRIPTORS.to_owned());
        }
        let needs_launcher = request.has_sealed_classes() || request.arguments_are_secret;
        let mut classpath = &request.classpath[..];
        if needs_launcher {
            tail.push("mazegrade.Launcher".to_owned());
            classpath = &[];
        } else {
            for property in &request.properties {
                tail.push(format!("-D{property}"));
            }
            tail.push(request.main.clone());
            tail.extend_from_slice(&request.arguments);
        }
        let executable = Executable {
            stdin: request.stdin.clone(),
            ..self.executable(work_dir, limits, classpath, &tail)
        };
        let mut process = Process::start(executable, limits, socket)?;
        if needs_launcher {
            process.send(&request.message(&[]))?;
        }
        Ok(name_memory_limit(process.watch(limits)?))
    }
}

/// `limits`, with the time and the output that a server is allowed until it is ready.
pub(super) fn while_starting(limits: &Limits) -> Limits {
    Limits {
        cpu: START_TIME,
        wall: START_TIME,
        output: START_OUTPUT,
        ..*limits
    }
}

/// Turns an exit for lack of memory into a stop at the memory limit. The JVM enforces that limit
/// itself, and says so only in text.
pub(super) fn name_memory_limit(mut observation: Observation) -> Observation {
    let has_failed = matches!(observation.ending, Ending::Exited(1..));
    if has_failed && printed_any(&observation, OUT_OF_MEMORY) {
        observation.ending = Ending::Stopped(Limit::Memory);
    }
    observation
}

fn printed_any(observation: &Observation, texts: &[&str]) -> bool {
    texts
        .iter()
        .any(|text| observation.stdout.contains(text) || observation.stderr.contains(text))
}
