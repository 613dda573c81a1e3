//! A confined process, seen from mazegrade: its pipes, its control socket and its limits.

use std::collections::{BTreeMap, HashMap};
use std::io::{ErrorKind, Read, Write};
use std::ops::ControlFlow;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::ioctl_fionbio;
use rustix::net::sockopt::{Timeout, set_socket_timeout};

use super::confine::platform;
use super::confine::policy::Policy;
use super::confine::supervisor::{Event, Launch, keep_across_exec};
use super::helper::helper;
use super::meter::{Meter, Metered, TICK};
use super::scratch::bytes_in;
use super::wire;
use super::wire::Message;
use crate::result::observation::{Ending, Limit, Limits, Observation, Record};

/// The stack of every Java thread. The default one ends near 16,000 calls, short of the longest
/// case.
pub const STACK_MB: u64 = 64;
/// The largest reply that a server may send, in bytes.
const MAX_REPLY: usize = 64 << 20;
/// A run's records may come to this many times its limit on output, since each field carries its
/// length.
const RECORDS_PER_OUTPUT: usize = 4;

/// How long a process may take to accept a message.
const SEND_TIMEOUT: Duration = Duration::from_secs(60);
/// How far the kernel's cap on a file's size lies beyond the limit on writing, so that the meter is
/// usually what stops a program, and can say why.
const FILE_SIZE_MARGIN: u64 = 1 << 20;

/// How many times a program may ask for Enter to be pressed. Run.java has the same number.
const ENTER_PRESSES: usize = 4096;

/// A stdin that holds `text`, or else blank lines, for a program that waits for Enter between its
/// steps.
fn stdin_of(text: Option<String>) -> Result<Stdio> {
    let (reader, mut writer) = std::io::pipe()?;
    match text {
        // The text may be more than a pipe holds. The thread ends when the program does.
        Some(text) => drop(std::thread::spawn(move || {
            writer.write_all(text.as_bytes())
        })),
        None => writer.write_all(&[b'\n'; ENTER_PRESSES])?,
    }
    Ok(reader.into())
}

/// The subject of the record with which Host.java ends each run.
pub const ENDED: &str = "ended";
/// The subject of a record that holds a file which the run wrote.
const WRITTEN: &str = "written";
/// The variable that tells Records.java which descriptor its socket is.
const SOCKET_VARIABLE: &str = "MAZEGRADE_SOCKET";

/// How a process is joined to mazegrade, beside its stdout and stderr.
#[derive(Clone, Copy, PartialEq)]
pub enum Socket {
    /// It has no socket.
    None,
    /// It inherits a socket for our Java to report on.
    Inherited,
    /// It is a server of ours, and its stdin is the socket.
    AsStdin,
}

/// A program to start, and the policy that confines it.
pub struct Executable {
    pub path: PathBuf,
    pub arguments: Vec<String>,
    /// Environment variables, each as a name and a value. The program inherits none of ours.
    pub environment: Vec<(String, String)>,
    pub policy: Policy,
    /// Its standard input, unless that is a socket. Without one it is given blank lines.
    pub stdin: Option<String>,
}

/// What came of waiting for a server.
pub enum Reply {
    /// The server sent these bytes, and is still running.
    Received(Vec<u8>),
    /// The server ended or passed a limit instead.
    Missing(Observation),
}

/// One of the process's streams, and what it has sent that is not yet taken.
struct Stream {
    source: std::fs::File,
    bytes: Vec<u8>,
    is_open: bool,
}

impl Stream {
    fn new(source: impl Into<OwnedFd>) -> Result<Self> {
        let source = std::fs::File::from(source.into());
        ioctl_fionbio(&source, true)?;
        Ok(Self {
            source,
            bytes: Vec::new(),
            is_open: true,
        })
    }

    /// Reads what is waiting, until the stream holds one byte more than `most`, which is enough to
    /// show that the limit was passed.
    fn fill(&mut self, most: usize) {
        let room = (most + 1).saturating_sub(self.bytes.len()) as u64;
        match (&self.source).take(room).read_to_end(&mut self.bytes) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            _ => self.is_open = self.bytes.len() > most,
        }
    }

    fn take_text(&mut self) -> String {
        String::from_utf8_lossy(&std::mem::take(&mut self.bytes)).into_owned()
    }
}

/// A running program. Dropping it kills the program and everything that it started.
pub struct Process {
    /// The helper process that is the program's parent.
    supervisor: Child,
    /// The socket on which the supervisor reports. Closing it makes the supervisor kill the
    /// program.
    lifeline: UnixStream,
    /// The program's process id, which is also that of its process group.
    pid: u32,
    work_dir: PathBuf,
    may_have_children: bool,
    stdout: Stream,
    stderr: Stream,
    /// The socket that carries requests to our Java, and its replies and records back.
    control: Stream,
    socket: Socket,
}

impl Process {
    /// Starts `program` confined. An error means that the sandbox failed, never the program.
    pub fn start(program: Executable, limits: &Limits, socket: Socket) -> Result<Self> {
        let (lifeline, their_lifeline) = UnixStream::pair()?;
        let (control, their_control) = UnixStream::pair()?;
        let inherited = (socket == Socket::Inherited).then(|| their_control.as_raw_fd());
        let mut supervisor =
            spawn_supervisor(&their_lifeline, &their_control, socket, program.stdin)?;
        drop(their_lifeline);
        drop(their_control);

        let mut process = Self {
            stdout: Stream::new(supervisor.stdout.take().expect("stdout is piped"))?,
            stderr: Stream::new(supervisor.stderr.take().expect("stderr is piped"))?,
            control: Stream::new(control)?,
            socket,
            supervisor,
            lifeline,
            pid: 0,
            work_dir: program.policy.writable.clone(),
            may_have_children: program.policy.children,
        };
        let mut environment = vec![("LC_ALL".to_owned(), "C.UTF-8".to_owned())];
        environment.extend(program.environment);
        if let Some(descriptor) = inherited {
            environment.push((SOCKET_VARIABLE.to_owned(), descriptor.to_string()));
        }
        let launch = Launch {
            program: program.path,
            arguments: program.arguments,
            environment,
            inherited,
            policy: program.policy,
            file_size: limits.written + FILE_SIZE_MARGIN,
            reserved_memory: memory_cap(limits),
        };
        process.pid = process.launch(&launch)?;
        Ok(process)
    }

    /// Has the supervisor start the program, and returns the program's process id.
    fn launch(&mut self, launch: &Launch) -> Result<u32> {
        let line = format!("{}\n", serde_json::to_string(launch)?);
        self.lifeline.write_all(line.as_bytes())?;
        match self.next_event()? {
            Event::Started(pid) => Ok(pid),
            Event::Failed(reason) => bail!(
                "cannot start {} in the sandbox: {reason}",
                launch.program.display()
            ),
            other => bail!("the sandbox reported {other:?} before the program started"),
        }
    }

    fn next_event(&mut self) -> Result<Event> {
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

    /// Writes `message` to the control socket, and blocks until all of it is written.
    pub fn send(&mut self, message: &Message) -> Result<()> {
        let mut socket = &self.control.source;
        ioctl_fionbio(socket, false)?;
        set_socket_timeout(socket, Timeout::Send, Some(SEND_TIMEOUT))?;
        socket.write_all(message.bytes())?;
        Ok(ioctl_fionbio(socket, true)?)
    }

    /// Waits until a server replies, ends or passes a limit.
    pub fn await_reply(&mut self, limits: &Limits) -> Result<Reply> {
        let mut reply = None;
        let ending = self.wait(&mut self.start_meter(), limits, MAX_REPLY, |piece| {
            reply = Some(piece.to_vec());
            ControlFlow::Break(())
        })?;
        let is_alive = ending == Ending::Exited(0);
        // This also empties the streams, so that the next request is not charged for their bytes.
        let observation = self.take_observation(Vec::new(), ending);
        Ok(match reply {
            Some(bytes) if is_alive => Reply::Received(bytes),
            _ => Reply::Missing(observation),
        })
    }

    /// Waits for the program's end, a limit, or the record [`ENDED`], which is then the last.
    pub fn watch(&mut self, limits: &Limits) -> Result<Observation> {
        let mut records = Vec::new();
        let mut known: HashMap<Vec<u8>, Record> = HashMap::new();
        let work_dir = self.work_dir.display().to_string();
        let mut meter = self.start_meter();
        let ending = self.wait(
            &mut meter,
            limits,
            RECORDS_PER_OUTPUT * limits.output,
            |piece| {
                let record = known
                    .entry(piece.to_vec())
                    .or_insert_with(|| read_record(piece, &work_dir));
                records.push(record.clone());
                match records.last() {
                    Some(record) if record.is_of(ENDED) => ControlFlow::Break(()),
                    _ => ControlFlow::Continue(()),
                }
            },
        )?;
        Ok(Observation {
            asleep: meter.idle,
            busy: meter.busy,
            busy_before_last_record: meter.busy_when_heard,
            ..self.take_observation(records, ending)
        })
    }

    /// Hands each piece from the socket to `take`, until `take` breaks, the program ends or it
    /// passes a limit. The pieces may come to `most_bytes`. A break counts as an exit with status
    /// 0.
    fn wait(
        &mut self,
        meter: &mut Meter,
        limits: &Limits,
        most_bytes: usize,
        mut take: impl FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<Ending> {
        self.control.bytes.clear();
        let mut bytes_left = most_bytes;
        loop {
            let has_ended = self.wait_for_news()?;
            self.control.fill(bytes_left);
            let has_sent_too_much = self.control.bytes.len() > bytes_left;
            let mut has_answered = false;
            let mut untaken = &self.control.bytes[..];
            while !has_answered && let Some((piece, rest)) = wire::split_piece(untaken) {
                has_answered = take(piece).is_break();
                untaken = rest;
                meter.busy_when_heard = meter.busy;
            }
            let taken = self.control.bytes.len() - untaken.len();
            self.control.bytes.drain(..taken);
            bytes_left = bytes_left.saturating_sub(taken);
            // Read after the socket, since output is written before the answer.
            self.stdout.fill(limits.output);
            self.stderr.fill(limits.output);
            if self.stdout.bytes.len() + self.stderr.bytes.len() > limits.output
                || has_sent_too_much
            {
                return Ok(Ending::Stopped(Limit::Output(limits.output)));
            }
            if (has_ended || has_answered) && bytes_in(&self.work_dir) > limits.written {
                return Ok(Ending::Stopped(Limit::Written(limits.written)));
            }
            if has_answered {
                return Ok(Ending::Exited(0));
            }
            if has_ended {
                return match self.next_event()? {
                    Event::Exited(status) => Ok(Ending::Exited(status)),
                    Event::Signalled(signal) => Ok(Ending::Signalled(signal)),
                    other => bail!("the sandbox reported {other:?} while the program ran"),
                };
            }
            if let Some(limit) = meter.passed_limit(limits) {
                return Ok(Ending::Stopped(limit));
            }
        }
    }

    fn start_meter(&self) -> Meter {
        // Only a server is watched more than once. Any other process is charged from its start.
        let cpu_before = if self.socket == Socket::AsStdin {
            platform::cpu_time(self.pid)
        } else {
            Duration::ZERO
        };
        let process = Metered {
            pid: self.pid,
            supervisor: self.may_have_children.then(|| self.supervisor.id()),
            work_dir: self.work_dir.clone(),
        };
        Meter::new(process, cpu_before)
    }

    /// Takes all that the program has printed so far.
    fn take_observation(&mut self, mut records: Vec<Record>, ending: Ending) -> Observation {
        // The folder's name is random, and reports must not be.
        let work_dir = self.work_dir.to_string_lossy();
        let mut written = BTreeMap::new();
        for record in records.extract_if(.., |record| record.is_of(WRITTEN)) {
            if let [_, name, text] = &record.fields[..] {
                written.insert(name.clone(), text.clone());
            }
        }
        Observation {
            written,
            stdout: self.stdout.take_text().replace(&*work_dir, "."),
            stderr: self.stderr.take_text().replace(&*work_dir, "."),
            records,
            ending,
            asleep: Duration::ZERO,
            busy: Duration::ZERO,
            busy_before_last_record: Duration::ZERO,
        }
    }

    /// Sleeps until there is something to read, or for a tick. Tells whether the program has ended.
    fn wait_for_news(&self) -> Result<bool> {
        let streams = [&self.stdout, &self.stderr, &self.control]
            .into_iter()
            .filter(|stream| stream.is_open);
        let mut sources = vec![PollFd::new(&self.lifeline, PollFlags::IN)];
        sources.extend(streams.map(|stream| PollFd::new(&stream.source, PollFlags::IN)));
        let tick = Timespec::try_from(TICK)?;
        rustix::io::retry_on_intr(|| poll(&mut sources, Some(&tick)))?;
        Ok(!sources[0].revents().is_empty())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.lifeline.shutdown(std::net::Shutdown::Both);
        let _ = self.supervisor.wait();
    }
}

/// The record in `piece`, with a dot wherever it names the folder `work_dir`.
fn read_record(piece: &[u8], work_dir: &str) -> Record {
    let fields = wire::record(piece).fields;
    Record {
        fields: fields
            .iter()
            .map(|field| field.replace(work_dir, "."))
            .collect(),
    }
}

/// Starts the helper that will start the program. `lifeline` and `control` are the helper's ends of
/// the two sockets.
fn spawn_supervisor(
    lifeline: &UnixStream,
    control: &UnixStream,
    socket: Socket,
    stdin: Option<String>,
) -> Result<Child> {
    let mut command = helper("supervise")?;
    command
        .arg(lifeline.as_raw_fd().to_string())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    if socket == Socket::AsStdin {
        command.stdin(OwnedFd::from(control.try_clone()?));
    } else {
        command.stdin(stdin_of(stdin)?);
    }
    let mut kept = Vec::new();
    if socket == Socket::Inherited {
        kept.push(control.as_raw_fd());
    }
    kept.push(lifeline.as_raw_fd());
    for descriptor in kept {
        // SAFETY: the descriptor is open until after the spawn, and fcntl is safe between fork and
        // exec.
        unsafe { command.pre_exec(move || Ok(keep_across_exec(descriptor)?)) };
    }
    command.spawn().context("cannot start the sandbox")
}

/// The kernel's cap on writable memory, in bytes. It lies well beyond the limit that the meter
/// watches, because thread stacks count against it though they are barely touched.
fn memory_cap(limits: &Limits) -> u64 {
    let stacks = 2 * limits.threads as u64 + 16;
    4 * limits.memory() + ((stacks * STACK_MB) << 20)
}
