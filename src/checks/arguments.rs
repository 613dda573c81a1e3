//! Checks that bad arguments get a message and no stack trace. Either stream and any exit status will do.

use std::collections::BTreeSet;

use anyhow::Result;
use mazegrade::AgendaKind;

use crate::checks::mazes::JavaCandidate;
use crate::checks::results::CheckResults;
use crate::checks::session::LimitTier;
use crate::course::Assignment;
use crate::judge::ending::{abnormal_exit, is_frame};
use crate::result::observation::Observation;
use crate::result::{Evidence, FindingId, Group, Verdict};
use crate::run::command::MAZE_FILE;
use crate::run::jvm::Request;
use crate::text::lines;

/// Each check, and the command lines that it tries.
pub const CHECKS: [(&str, &[&[&str]]); 3] = [
    ("too-few", &[&[], &[MAZE_FILE]]),
    ("too-many", &[&[MAZE_FILE, "stack", "extra"]]),
    ("unreadable-file", &[&["no-such-file.txt", "stack"]]),
];

/// The lines of both streams that have words in them.
fn sentences(seen: &Observation) -> impl Iterator<Item = &str> {
    let worded = |line: &&str| {
        line.chars()
            .filter(|&c| c.is_alphabetic() && c != 'o')
            .count()
            > 1
            && *line != "null"
    };
    lines(&seen.stdout)
        .into_iter()
        .chain(lines(&seen.stderr))
        .filter(worded)
}

pub fn check(
    assignment: &Assignment,
    candidate: &mut JavaCandidate<'_, '_>,
    results: &mut CheckResults<'_>,
) -> Result<()> {
    candidate.session.begin_group();
    // What the program prints on a good run, such as a title or a verdict, is no message about a bad one.
    let mut usual = BTreeSet::new();
    let probes = assignment
        .probes()
        .map(|maze| assignment.maze_file(&maze, ""));
    for probe in &probes {
        let seen = candidate.session.observe(
            &candidate.request(probe, Some(AgendaKind::Stack)),
            LimitTier::Light,
        )?;
        usual.extend(
            sentences(&seen)
                .filter(|_| seen.stdout.contains('#'))
                .map(str::to_owned),
        );
    }
    let judge = |seen: &Observation| {
        let traced = seen.stdout.lines().chain(seen.stderr.lines()).any(is_frame);
        let silent = sentences(seen).all(|line| usual.contains(line));
        abnormal_exit(seen).unwrap_or_else(|| match (traced, silent) {
            (true, _) => Verdict::fail(
                FindingId::UncheckedArgument,
                "the program prints a stack trace, not just a message",
            ),
            (_, true) => Verdict::fail(
                FindingId::UncheckedArgument,
                "the program does not say what is wrong",
            )
            .showing(Evidence::output("Its output", &seen.stdout, 6)),
            _ => Verdict::pass(),
        })
    };
    for (name, command_lines) in CHECKS {
        let mut verdict = Verdict::pass();
        for &words in command_lines {
            let arguments = words.iter().map(|&word| word.to_owned()).collect();
            let request = Request {
                arguments,
                ..candidate.request(&probes[0], None)
            };
            verdict = judge(
                &candidate
                    .session
                    .confirm(&request, LimitTier::Light, &|seen| judge(seen).passed())?,
            );
            if !verdict.passed() {
                let given = if words.is_empty() {
                    "no arguments".to_owned()
                } else {
                    format!("`{}`", words.join(" "))
                };
                verdict = verdict
                    .after(&format!("given {given}: "))
                    .because(FindingId::UncheckedArgument);
                break;
            }
        }
        results.record(Group::Arguments.check(name), verdict);
    }
    Ok(())
}
