//! What running a program showed. The sandbox makes observations, and the checks judge them.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

const BYTES_PER_MB: u64 = 1 << 20;

/// The output of one run, and how the run ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Observation {
    pub stdout: String,
    pub stderr: String,
    /// What our own Java reported, on a channel that the program's output cannot reach.
    pub records: Vec<Record>,
    /// The text of each file that the run wrote, by its name, if its driver was asked for those.
    pub written: BTreeMap<String, String>,
    pub ending: Ending,
    /// About how long it was asleep, or waiting.
    pub asleep: Duration,
    /// About how much CPU time it used.
    pub busy: Duration,
    /// About how much of that it had used when it sent its last record.
    pub busy_before_last_record: Duration,
}

/// One report from Records.java. The first field is its subject, which says what the rest mean.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Record {
    /// Records that are alike share these, since an endless loop may send a hundred thousand.
    pub fields: Arc<[String]>,
}

impl Record {
    pub fn is_of(&self, subject: &str) -> bool {
        self.fields.first().is_some_and(|first| first == subject)
    }
}

/// How a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// The program exited with this status.
    Exited(i32),
    /// A command that is not Java failed with this status, and complained on stderr.
    Crashed(i32),
    /// The program was killed by this signal, which the grader did not send.
    Signalled(i32),
    /// The grader stopped the program at a limit.
    Stopped(Limit),
}

/// Why a run was ended before the program was done.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    CpuTime(Duration),
    WallTime(Duration),
    /// A program that had already slept to its full limit slept for this shorter one too.
    AsleepAgain(Duration),
    Memory,
    /// The program printed more than this many bytes.
    Output(usize),
    /// The program had more than this many threads.
    Threads(usize),
    /// The program wrote more than this many bytes in its scratch folder.
    Written(u64),
    /// The program used up this budget of steps. A budget is set only after another run has been
    /// seen not to end, and the [`Runaway`] says which limit stopped that run.
    Steps(usize, Runaway),
}

/// The limit at which a program that never ends is stopped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Runaway {
    Time,
    Memory,
    Output,
}

impl Observation {
    /// A run that printed `stdout` and ended normally.
    pub fn printed(stdout: impl Into<String>) -> Self {
        Self {
            stdout: stdout.into(),
            stderr: String::new(),
            records: Vec::new(),
            written: BTreeMap::new(),
            ending: Ending::Exited(0),
            asleep: Duration::ZERO,
            busy: Duration::ZERO,
            busy_before_last_record: Duration::ZERO,
        }
    }

    /// The `N` fields that follow the subject, in each record of `subject`.
    pub fn records_of<const N: usize>(&self, subject: &str) -> impl Iterator<Item = &[String; N]> {
        let records = self
            .records
            .iter()
            .filter(move |record| record.is_of(subject));
        records.filter_map(|record| record.fields[1..].as_array())
    }

    /// The number in each record of `subject` that holds just one.
    pub fn numbers_of(&self, subject: &str) -> impl Iterator<Item = usize> {
        self.records_of(subject)
            .filter_map(|[number]| number.parse().ok())
    }

    /// Whether the run was stopped at its limit of CPU time or of wall-clock time.
    pub fn timed_out(&self) -> bool {
        matches!(
            self.ending,
            Ending::Stopped(Limit::CpuTime(_) | Limit::WallTime(_) | Limit::AsleepAgain(_))
        )
    }

    /// Whether a budget of steps ended a program that had timed out before.
    pub fn ran_out_of_steps(&self) -> bool {
        matches!(self.ending, Ending::Stopped(Limit::Steps(_, Runaway::Time)))
    }

    /// Whether the run was stopped at any limit.
    pub fn stopped(&self) -> bool {
        matches!(self.ending, Ending::Stopped(_))
    }
}

/// What one run may use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    pub cpu: Duration,
    /// The time that it may spend asleep or blocked. Waiting for a free core is not counted.
    pub wall: Duration,
    pub heap_mb: u64,
    pub off_heap_mb: u64,
    /// The bytes that it may print, on stdout and stderr together.
    pub output: usize,
    pub threads: usize,
    /// The bytes that it may write in its scratch folder.
    pub written: u64,
}

impl Limits {
    /// These limits with `cpu` of CPU time, and with the wall-clock limit scaled to match.
    pub fn with_cpu(self, cpu: Duration) -> Self {
        Self {
            cpu,
            wall: self.wall.mul_f64(cpu.div_duration_f64(self.cpu)),
            ..self
        }
    }

    /// These limits, for a JVM that starts another.
    pub fn for_two_jvms(self) -> Self {
        Self {
            off_heap_mb: 2 * self.off_heap_mb,
            threads: 2 * self.threads,
            ..self
        }
    }

    /// The bytes of memory that all the run's processes may use together.
    pub fn memory(&self) -> u64 {
        (self.heap_mb + self.off_heap_mb) * BYTES_PER_MB
    }
}

/// An error from the Java compiler.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CompileError {
    pub file: String,
    /// The line's number, counted from 1, or 0 for an error about the whole file.
    pub line: usize,
    pub message: String,
    /// The text of that line.
    pub source: String,
    /// The key that javac gives the error, such as `cant.resolve.location`.
    #[serde(skip)]
    pub code: String,
    /// Whether the error arose only because another file, which has errors of its own, was left
    /// out.
    #[serde(skip)]
    pub is_consequence: bool,
}
