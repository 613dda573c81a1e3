//! Grades a program in any language on the maze cases alone.

use anyhow::Result;

use crate::course::{Assignment, Mode, Suite};
use crate::program::candidate::Candidate;
use crate::program::session::{LimitPolicy, LimitTier};
use crate::result::check_results::CheckResults;
use crate::result::observation::{Ending, Observation};
use crate::result::{Assessment, Selection};
use crate::run::command::{Command, MAZE_FILE};
use crate::run::confine::Sandbox;

struct CommandCandidate<'a> {
    assignment: &'a Assignment,
    line: &'a str,
    command: &'a Command,
    sandbox: &'a Sandbox,
    policy: LimitPolicy,
    denied: bool,
}

impl CommandCandidate<'_> {
    fn word(&self, agenda: Mode) -> &str {
        self.assignment.agenda_word(agenda).unwrap_or_default()
    }
}

impl Candidate for CommandCandidate<'_> {
    fn solve(
        &mut self,
        maze: &str,
        agenda: Mode,
        tier: LimitTier,
        _: &dyn Fn(&Observation) -> bool,
    ) -> Result<Observation> {
        let word = self.word(agenda).to_owned();
        let mut seen = self.policy.run(tier, true, |limits| {
            self.command.run(self.sandbox, maze, &word, limits)
        })?;
        self.denied |= seen.stderr.contains("Permission denied");
        // No two languages report an uncaught error alike, but all complain and fail.
        if let Ending::Exited(status @ 1..) = seen.ending
            && !seen.stderr.trim().is_empty()
        {
            seen.ending = Ending::Crashed(status);
        }
        Ok(seen)
    }

    fn exploring_budget(&self) -> usize {
        40
    }

    fn command(&self, agenda: Mode) -> String {
        self.line
            .replace("{maze}", MAZE_FILE)
            .replace("{agenda}", self.word(agenda))
    }
}

pub fn assess(
    suite: &Suite,
    only: &Selection,
    sandbox: &Sandbox,
    line: &str,
    command: &Command,
) -> Result<Assessment> {
    let mut results = CheckResults::new(suite, &suite.case_ids(), only);
    let mut candidate = CommandCandidate {
        assignment: &suite.assignment,
        line,
        command,
        sandbox,
        policy: LimitPolicy::new(suite.rubric.limits),
        denied: false,
    };
    crate::kinds::mazes::run::check(suite, &mut candidate, &mut results)?;
    if candidate.denied {
        let note = "the command was denied access to a file; --allow-read names what it may read";
        results.notes.push(note.to_owned());
    }
    Ok(results.finish())
}
