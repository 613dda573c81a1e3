//! Fails a run that did not end by itself and in good order, whatever it printed first.

use std::collections::BTreeMap;

use crate::result::observation::{Ending, Limit, Observation};
use crate::result::{Evidence, Verdict};
use crate::text::{clip, pattern};

const SHOWN_FRAMES: usize = 6;
const SHOWN_OUTPUT: usize = 12;

/// The failure of a run that hit a limit, was killed or threw an uncaught exception.
pub fn abnormal_exit(seen: &Observation) -> Option<Verdict> {
    let verdict = match seen.ending {
        Ending::Stopped(limit) => stopped(limit),
        Ending::Signalled(libc::SIGXFSZ) => {
            Verdict::fail("wrote a file larger than the limit").because("written")
        }
        Ending::Signalled(signal) => {
            Verdict::fail(format!("the program was killed by signal {signal}")).because("signal")
        }
        Ending::Crashed(status) => {
            let verdict = Verdict::fail(format!("the program failed with exit status {status}"))
                .because("crash");
            return Some(verdict.showing(Evidence::output(
                "On stderr",
                &seen.stderr,
                SHOWN_OUTPUT,
            )));
        }
        Ending::Exited(_) => return uncaught(&seen.stderr),
    };
    let printed = if seen.stdout.is_empty() {
        &seen.stderr
    } else {
        &seen.stdout
    };
    Some(verdict.showing(Evidence::output(
        "The start of its output",
        printed,
        SHOWN_OUTPUT,
    )))
}

fn stopped(limit: Limit) -> Verdict {
    let (cause, message) = match limit {
        Limit::CpuTime(time) => (
            "timeout",
            format!(
                "timed out after {} s of CPU time; look for a loop that never ends",
                time.as_secs_f64()
            ),
        ),
        Limit::WallTime(time) => (
            "waiting",
            format!(
                "timed out after {} s asleep or waiting; look for a thread that never ends",
                time.as_secs_f64()
            ),
        ),
        Limit::Memory => (
            "memory",
            "ran past the memory limit; look for a collection that grows without end".into(),
        ),
        Limit::Output(bytes) => (
            "output",
            format!("printed more than the output limit of {} KB", bytes >> 10),
        ),
        Limit::Threads(threads) => (
            "threads",
            format!("ran past the limit of {threads} threads"),
        ),
        Limit::Written(bytes) => (
            "written",
            format!("wrote more than the limit of {} MB to files", bytes >> 20),
        ),
    };
    Verdict::fail(message).because(cause)
}

/// Whether a line is a frame of a Java stack trace.
pub fn is_frame(line: &str) -> bool {
    line.starts_with("\tat ") || line.starts_with("\t... ")
}

/// A short form of the trace of an uncaught exception: the student's own frames, repeats folded.
fn uncaught(stderr: &str) -> Option<Verdict> {
    let from = stderr.find("Exception in thread \"")?;
    let mut trace = stderr[from..].lines();
    let thrown = trace
        .next()?
        .split_once("\" ")
        .map_or("an exception", |(_, thrown)| thrown);
    let class = thrown.split(':').next().unwrap_or(thrown);
    let ours = pattern!(r"^(java|javax|jdk|sun|mazegrade)\.");
    let frames: Vec<&str> = trace
        .clone()
        .filter_map(|line| line.strip_prefix("\tat "))
        .filter(|it| !ours.is_match(it))
        .collect();

    let mut lines: Vec<String> = Vec::new();
    let mut message = format!(
        "uncaught {}",
        clip(&crate::text::without_identity_hashes(thrown), 200)
    );
    if class == "java.lang.StackOverflowError" {
        // Where in the cycle the stack ran out is chance, so only the cycle is shown.
        let mut repeats: BTreeMap<&str, usize> = BTreeMap::new();
        frames
            .iter()
            .for_each(|frame| *repeats.entry(frame).or_default() += 1);
        lines.extend(
            repeats
                .iter()
                .filter(|&(_, &times)| times > 2)
                .map(|(frame, _)| format!("at {frame}, repeated")),
        );
        message.push_str(": the recursion never ends");
    } else {
        lines.extend(frames.chunk_by(|a, b| a == b).map(|run| match run.len() {
            1 => format!("at {}", run[0]),
            times => format!("at {}, {times} times", run[0]),
        }));
        message.extend(
            frames
                .first()
                .map(|frame| format!(" at {}", clip(frame, 200))),
        );
    }
    lines.truncate(SHOWN_FRAMES);
    lines.extend(
        trace
            .rfind(|line| line.starts_with("Caused by: "))
            .map(str::to_owned),
    );
    let evidence = Evidence::output("Trace", &lines.join("\n"), SHOWN_FRAMES + 1);
    Some(
        Verdict::fail(message)
            .because(clip(class, 100))
            .showing(evidence),
    )
}
