//! `--command`: grades a program in any language, on the maze cases alone.

use std::path::PathBuf;
use std::slice;

use anyhow::{Context, Result, bail};

use super::options::Options;
use super::run::{GradingRun, exit_status};
use crate::assignment::Assignment;
use crate::checks::kind::Kind;
use crate::checks::output::as_file::FileCases;
use crate::checks::results::CheckResults;
use crate::class::store::{Stored, Tools};
use crate::console::Exit;
use crate::courses::maze::Mazes;
use crate::courses::maze::run::MazeRun;
use crate::program::candidate::{Candidate, Input};
use crate::program::session::limits::{LimitPolicy, LimitTier};
use crate::result::observation::{Ending, Observation};
use crate::result::{Assessment, Selection};
use crate::sandbox::command::Command;
use crate::sandbox::confine::Sandbox;

/// The id under which the command is reported.
const ID: &str = "command";
/// How many extra runs may be spent on explaining a failure. Each of them starts a process.
const EXPLORING_BUDGET: usize = 40;

/// Grades the program that `line` starts. It may read the paths in `allow_read` as well.
pub fn grade_command(line: &str, allow_read: &[PathBuf], options: &Options) -> Result<Exit> {
    let assignments = options.load_blessed_assignments()?;
    let command = Command::parse(line, allow_read)?;
    let assignment = choose_assignment(&assignments, &command)?;
    let mut run = GradingRun::open_for(&[ID.to_owned()], slice::from_ref(assignment), options)?;

    let sandbox = Sandbox::new(!options.no_sandbox)?;
    sandbox.keep_secret(&options.secrets(), &command.readable)?;
    let candidate = CommandCandidate {
        line,
        command: &command,
        sandbox: &sandbox,
        policy: LimitPolicy::new(assignment.suite.rubric.limits),
        was_denied_a_file: false,
    };
    let stored = Stored {
        key: String::new(),
        version: None,
        readme: String::new(),
        tools: Tools::default(),
        protections: Some(sandbox.protections),
        assessment: assess(assignment, &options.course.selection(), candidate)?,
    };
    run.add_stored(ID, stored);
    Ok(exit_status(&run.finish(None)?))
}

/// The only assignment, or else the first that agrees with `command` on whether there is an agenda.
fn choose_assignment<'a>(
    assignments: &'a [Assignment],
    command: &Command,
) -> Result<&'a Assignment> {
    if let [only] = assignments {
        return Ok(only);
    }
    assignments
        .iter()
        .find(|assignment| has_agendas(assignment) == command.takes_agenda())
        .context("name the command's assignment with --assignment")
}

fn has_agendas(assignment: &Assignment) -> bool {
    let spec = assignment.mazes.as_ref();
    spec.is_some_and(|spec| spec.agenda_words.is_some())
}

/// Runs the command on the assignment's mazes, or on its cases that are compared as text.
fn assess(
    assignment: &Assignment,
    only: &Selection,
    mut candidate: CommandCandidate<'_>,
) -> Result<Assessment> {
    let suite = &assignment.suite;
    let mazes = assignment.kind::<Mazes>();
    let text_cases = assignment.kind::<FileCases>();
    let ids = match (mazes, text_cases) {
        (Some(Mazes(set)), _) => set.ids(),
        (None, Some(text_cases)) => text_cases.checks(),
        (None, None) => bail!("--command is for an assignment with mazes"),
    };
    let mut results = CheckResults::new(suite, &ids, only);
    if let Some(Mazes(set)) = mazes {
        MazeRun::run_cases(set, None, &suite.rubric, &mut candidate)?
            .record(&mut candidate, &mut results)?;
    }
    if let Some(text_cases) = text_cases {
        text_cases.check(&mut candidate, &mut results)?;
    }
    if candidate.was_denied_a_file {
        let note = "the command was denied access to a file; --allow-read names what it may read";
        results.note(note.to_owned());
    }
    Ok(results.finish())
}

/// The user's command, as a program that the checks can run on a maze.
struct CommandCandidate<'a> {
    /// The command as it was typed, with `{maze}` and `{agenda}` still in it.
    line: &'a str,
    command: &'a Command,
    sandbox: &'a Sandbox,
    policy: LimitPolicy,
    /// Whether any run complained of a permission, which the sandbox may have caused.
    was_denied_a_file: bool,
}

impl Candidate for CommandCandidate<'_> {
    fn solve(
        &mut self,
        input: &Input,
        tier: LimitTier,
        _: &dyn Fn(&Observation) -> bool,
    ) -> Result<Observation> {
        let mut observation = self.policy.run("the command", tier, true, |limits| {
            self.command.run(
                self.sandbox,
                &input.file,
                &input.text,
                &input.words.concat(),
                limits,
            )
        })?;
        self.was_denied_a_file |= observation.stderr.contains("Permission denied");
        // Languages report an uncaught error differently, but all write to stderr and then fail.
        if let Ending::Exited(status @ 1..) = observation.ending
            && !observation.stderr.trim().is_empty()
        {
            observation.ending = Ending::Crashed(status);
        }
        Ok(observation)
    }

    fn exploring_budget(&self) -> usize {
        EXPLORING_BUDGET
    }

    fn command(&self, input: &Input) -> String {
        self.line
            .replace("{maze}", &input.file)
            .replace("{agenda}", &input.words.concat())
    }
}
