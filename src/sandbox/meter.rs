//! Measures what a running process uses, and tells when it has passed a limit.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::confine::platform;
use super::scratch::bytes_in;
use crate::result::observation::{Limit, Limits};

/// How often usage is read.
pub const TICK: Duration = Duration::from_millis(20);
/// The most idle time that one reading may add. A longer gap means that mazegrade itself was held
/// up, which says nothing about the program.
const LONGEST_GAP: Duration = TICK.saturating_mul(4);
/// However busy the machine, a run ends after this many times its CPU and wall limits together.
const PATIENCE: u32 = 20;

/// The process that a [`Meter`] reads.
pub struct Metered {
    pub pid: u32,
    /// The id of its supervisor, if the process may start others. Their usage then counts too.
    pub supervisor: Option<u32>,
    pub work_dir: PathBuf,
}

/// The clocks of one run, or of one request to a server.
pub struct Meter {
    process: Metered,
    /// The CPU time that the process had used before, which does not count.
    cpu_before: Duration,
    began: Instant,
    last_read: Instant,
    /// How long the process has had nothing to run. The limit on wall time counts only this, so
    /// that waiting for a core on a busy machine is never held against a program.
    pub idle: Duration,
    /// The CPU time that it had used at the last reading.
    pub busy: Duration,
    /// What [`Self::busy`] was when the process last sent anything on its socket.
    pub busy_when_heard: Duration,
}

impl Meter {
    /// Starts the clocks.
    pub fn new(process: Metered, cpu_before: Duration) -> Self {
        Self {
            process,
            cpu_before,
            began: Instant::now(),
            last_read: Instant::now(),
            idle: Duration::ZERO,
            busy: Duration::ZERO,
            busy_when_heard: Duration::ZERO,
        }
    }

    /// The limit that the process has passed, if any. Usage is read at most once a tick.
    pub fn passed_limit(&mut self, limits: &Limits) -> Option<Limit> {
        let gap = self.last_read.elapsed();
        if gap < TICK {
            return None;
        }
        self.last_read = Instant::now();
        let usage = platform::usage(self.process.pid, self.process.supervisor);
        if !usage.is_busy {
            self.idle += gap.min(LONGEST_GAP);
        }
        self.busy = usage.cpu.saturating_sub(self.cpu_before);
        if self.busy > limits.cpu {
            Some(Limit::CpuTime(limits.cpu))
        } else if self.idle > limits.wall
            || self.began.elapsed() > (limits.cpu + limits.wall) * PATIENCE
        {
            Some(Limit::WallTime(limits.wall))
        } else if usage.threads > limits.threads {
            Some(Limit::Threads(limits.threads))
        } else if usage.memory > limits.memory() {
            Some(Limit::Memory)
        } else if bytes_in(&self.process.work_dir) + usage.unlinked > limits.written {
            Some(Limit::Written(limits.written))
        } else {
            None
        }
    }
}
