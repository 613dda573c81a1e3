//! A confined process, seen from mazegrade: its pipes, its control socket and its limits.

use std::io::{ErrorKind, Read, Write};
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{FdFlags, fcntl_setfd, ioctl_fionbio};

use super::confine::platform;
use super::confine::policy::Policy;
use super::confine::supervisor::{Event, Launch};
use super::helper::helper;
use super::scratch::bytes_in;
use crate::result::observation::{Ending, Limit, Limits, Observation};

/// How often usage is read.
const TICK: Duration = Duration::from_millis(20);
/// However busy the machine, a run ends after this many times its CPU and wall limits together.
const PATIENCE: u32 = 20;
/// The stack of every Java thread. The default one ends near 16,000 calls, short of the longest
/// case.
pub const STACK_MB: u64 = 64;
const MAX_REPLY: usize = 64 << 20;

/// How many times a program may ask for Enter to be pressed. Host.java has the same number.
const ENTER_PRESSES: usize = 4096;

fn enter_presses() -> Result<Stdio> {
    let (reader, mut writer) = std::io::pipe()?;
    writer.write_all(&[b'\n'; ENTER_PRESSES])?;
    Ok(reader.into())
}

/// What to start.
pub struct Executable {
    pub path: PathBuf,
    pub arguments: Vec<String>,
    pub environment: Vec<(String, String)>,
    pub policy: Policy,
}

/// One of the process's streams, and what it has sent that is not yet taken.
struct Stream {
    source: std::fs::File,
    bytes: Vec<u8>,
    open: bool,
}

impl Stream {
    fn new(source: impl Into<OwnedFd>) -> Result<Self> {
        let source = std::fs::File::from(source.into());
        ioctl_fionbio(&source, true)?;
        Ok(Self {
            source,
            bytes: Vec::new(),
            open: true,
        })
    }

    /// Reads what is waiting, up to just past `most` bytes in all.
    fn fill(&mut self, most: usize) {
        let room = (most + 1).saturating_sub(self.bytes.len()) as u64;
        match (&self.source).take(room).read_to_end(&mut self.bytes) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            _ => self.open = self.bytes.len() > most,
        }
    }

    fn take_text(&mut self) -> String {
        String::from_utf8_lossy(&std::mem::take(&mut self.bytes)).into_owned()
    }
}

/// A running program. Dropping it kills the program and everything that it started.
pub struct Process {
    supervisor: Child,
    lifeline: UnixStream,
    pid: u32,
    work_dir: PathBuf,
    children: bool,
    stdout: Stream,
    stderr: Stream,
    control: Option<Stream>,
}

impl Process {
    /// Starts `program`. Its stdin is a control socket if `controlled`, or else blank lines.
    pub fn start(program: Executable, limits: &Limits, controlled: bool) -> Result<Self> {
        let (lifeline, their_lifeline) = UnixStream::pair()?;
        let (control, their_control) = UnixStream::pair()?;
        let inherited = their_lifeline.as_raw_fd();
        let mut command = helper("supervise")?;
        command
            .arg(inherited.to_string())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command.stdin(if controlled {
            Stdio::from(OwnedFd::from(their_control))
        } else {
            enter_presses()?
        });
        // SAFETY: the descriptor is open until after the spawn, and fcntl is safe between fork and
        // exec.
        unsafe {
            command.pre_exec(move || {
                Ok(fcntl_setfd(
                    BorrowedFd::borrow_raw(inherited),
                    FdFlags::empty(),
                )?)
            })
        };
        let mut supervisor = command.spawn().context("cannot start the sandbox")?;
        drop(command);
        drop(their_lifeline);

        let mut process = Self {
            stdout: Stream::new(supervisor.stdout.take().expect("stdout is piped"))?,
            stderr: Stream::new(supervisor.stderr.take().expect("stderr is piped"))?,
            control: if controlled {
                Some(Stream::new(control)?)
            } else {
                None
            },
            supervisor,
            lifeline,
            pid: 0,
            work_dir: program.policy.writable.clone(),
            children: program.policy.children,
        };
        let launch = Launch {
            program: program.path,
            arguments: program.arguments,
            environment: [
                vec![("LC_ALL".into(), "C.UTF-8".into())],
                program.environment,
            ]
            .concat(),
            policy: program.policy,
            file_size: limits.written + (1 << 20),
            // Thread stacks count against this cap though they are barely touched.
            reserved_memory: 4 * limits.memory()
                + (((2 * limits.threads as u64 + 16) * STACK_MB) << 20),
        };
        process
            .lifeline
            .write_all(format!("{}\n", serde_json::to_string(&launch)?).as_bytes())?;
        match process.event()? {
            Event::Started(pid) => process.pid = pid,
            Event::Failed(reason) => bail!(
                "cannot start {} in the sandbox: {reason}",
                launch.program.display()
            ),
            other => bail!("the sandbox reported {other:?} before the program started"),
        }
        Ok(process)
    }

    fn event(&mut self) -> Result<Event> {
        // A byte at a time, so that the next event stays in the socket for poll to see.
        let mut line = Vec::new();
        let mut byte = [0];
        while byte != *b"\n" {
            self.lifeline
                .read_exact(&mut byte)
                .context("the sandbox ended unexpectedly")?;
            line.push(byte[0]);
        }
        Ok(serde_json::from_slice(&line)?)
    }

    /// Sends lists of strings on the control socket, each list and each string after its length.
    pub fn send(&mut self, lists: &[&[String]]) -> Result<()> {
        let mut message = Vec::new();
        for list in lists {
            message.extend(u32::try_from(list.len())?.to_be_bytes());
            for text in *list {
                message.extend(u32::try_from(text.len())?.to_be_bytes());
                message.extend(text.as_bytes());
            }
        }
        let mut socket = &self
            .control
            .as_ref()
            .context("the process has no control socket")?
            .source;
        ioctl_fionbio(socket, false)?;
        rustix::net::sockopt::set_socket_timeout(
            socket,
            rustix::net::sockopt::Timeout::Send,
            Some(TICK * 3000),
        )?;
        socket.write_all(&message)?;
        Ok(ioctl_fionbio(socket, true)?)
    }

    /// Waits for a reply on the control socket, the program's end or a limit.
    ///
    /// With a reply, the ending is a normal exit and the process is still running.
    pub fn watch(&mut self, limits: &Limits) -> Result<(Observation, Option<Vec<u8>>)> {
        // A process without a control socket is watched once, and is charged from its start.
        let cpu_before = if self.control.is_some() {
            platform::cpu_time(self.pid)
        } else {
            Duration::ZERO
        };
        let mut meter = Meter::new(cpu_before);
        let (ending, reply) = loop {
            let ended = self.wait_for_news()?;
            let reply = self.reply();
            // Read after the reply, since output is written before it.
            self.stdout.fill(limits.output);
            self.stderr.fill(limits.output);
            if self.stdout.bytes.len() + self.stderr.bytes.len() > limits.output {
                break (Ending::Stopped(Limit::Output(limits.output)), None);
            }
            if (ended || reply.is_some()) && bytes_in(&self.work_dir) > limits.written {
                break (Ending::Stopped(Limit::Written(limits.written)), None);
            }
            if reply.is_some() {
                break (Ending::Exited(0), reply);
            }
            if ended {
                match self.event()? {
                    Event::Exited(status) => break (Ending::Exited(status), None),
                    Event::Signalled(signal) => break (Ending::Signalled(signal), None),
                    other => bail!("the sandbox reported {other:?} while the program ran"),
                }
            }
            if let Some(limit) = meter.passed(self, limits) {
                break (Ending::Stopped(limit), None);
            }
        };
        // The folder's name is random, and reports must not be.
        let work_dir = self.work_dir.to_string_lossy();
        let [stdout, stderr] = [self.stdout.take_text(), self.stderr.take_text()]
            .map(|text| text.replace(&*work_dir, "."));
        Ok((
            Observation {
                stdout,
                stderr,
                ending,
            },
            reply,
        ))
    }

    /// Sleeps until there is something to read, or for a tick. Tells whether the program has ended.
    fn wait_for_news(&self) -> Result<bool> {
        let streams = [&self.stdout, &self.stderr]
            .into_iter()
            .chain(&self.control)
            .filter(|stream| stream.open);
        let mut sources = vec![PollFd::new(&self.lifeline, PollFlags::IN)];
        sources.extend(streams.map(|stream| PollFd::new(&stream.source, PollFlags::IN)));
        let tick = Timespec::try_from(TICK)?;
        rustix::io::retry_on_intr(|| poll(&mut sources, Some(&tick)))?;
        Ok(!sources[0].revents().is_empty())
    }

    /// A whole reply, if one has come: its length, then that many bytes.
    fn reply(&mut self) -> Option<Vec<u8>> {
        let control = self.control.as_mut()?;
        control.fill(MAX_REPLY);
        if control.bytes.len() > MAX_REPLY {
            control.open = false;
        }
        let (length, body) = control.bytes.split_first_chunk::<4>()?;
        if body.len() < u32::from_be_bytes(*length) as usize {
            return None;
        }
        Some(std::mem::take(&mut control.bytes).split_off(4))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.lifeline.shutdown(std::net::Shutdown::Both);
        let _ = self.supervisor.wait();
    }
}

/// The clocks of one watch.
struct Meter {
    cpu_before: Duration,
    began: Instant,
    last_read: Instant,
    idle: Duration,
}

impl Meter {
    fn new(cpu_before: Duration) -> Self {
        Self {
            cpu_before,
            began: Instant::now(),
            last_read: Instant::now(),
            idle: Duration::ZERO,
        }
    }

    /// The limit that the process has passed, looking at most once a tick.
    fn passed(&mut self, process: &Process, limits: &Limits) -> Option<Limit> {
        let since = self.last_read.elapsed();
        if since < TICK {
            return None;
        }
        self.last_read = Instant::now();
        let usage = platform::usage(
            process.pid,
            process.children.then(|| process.supervisor.id()),
        );
        if !usage.busy {
            // A long gap means that mazegrade itself was held up, which says nothing about the
            // program.
            self.idle += since.min(TICK * 4);
        }
        if usage.cpu.saturating_sub(self.cpu_before) > limits.cpu {
            Some(Limit::CpuTime(limits.cpu))
        } else if self.idle > limits.wall
            || self.began.elapsed() > (limits.cpu + limits.wall) * PATIENCE
        {
            Some(Limit::WallTime(limits.wall))
        } else if usage.threads > limits.threads {
            Some(Limit::Threads(limits.threads))
        } else if usage.memory > limits.memory() {
            Some(Limit::Memory)
        } else if bytes_in(&process.work_dir) + usage.unlinked > limits.written {
            Some(Limit::Written(limits.written))
        } else {
            None
        }
    }
}
