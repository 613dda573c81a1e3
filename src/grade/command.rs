//! Grades a program in any language on the maze cases alone.

use anyhow::Result;

use crate::checks::mazes::{Candidate, MazeRun};
use crate::checks::results::CheckResults;
use crate::checks::session::{LimitPolicy, LimitTier};
use crate::course::{Case, Mode, Suite};
use crate::result::observation::{Ending, Observation};
use crate::result::{Outcome, Student};
use crate::run::command::{Command, MAZE_FILE};
use crate::run::confine::Sandbox;

struct CommandCandidate<'a> {
    line: &'a str,
    command: &'a Command,
    sandbox: &'a Sandbox,
    policy: LimitPolicy,
    denied: bool,
}

fn word(agenda: Mode) -> String {
    agenda.map(|agenda| agenda.to_string()).unwrap_or_default()
}

impl Candidate for CommandCandidate<'_> {
    fn solve(
        &mut self,
        maze: &str,
        agenda: Mode,
        tier: LimitTier,
        _: &dyn Fn(&Observation) -> bool,
    ) -> Result<Observation> {
        let mut seen = self.policy.run(tier, true, |limits| {
            self.command.run(self.sandbox, maze, &word(agenda), limits)
        })?;
        self.denied |= seen.stderr.contains("Permission denied");
        // No two languages report an uncaught error alike, but all complain and exit with a failure.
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
            .replace("{agenda}", &word(agenda))
    }
}

pub fn grade(
    suite: &Suite,
    only: &[String],
    sandbox: &Sandbox,
    line: &str,
    command: &Command,
) -> Result<Outcome> {
    let mut results = CheckResults::new(suite, suite.cases.iter().map(Case::id).collect(), only);
    let mut candidate = CommandCandidate {
        line,
        command,
        sandbox,
        policy: LimitPolicy::new(suite.rubric.limits),
        denied: false,
    };
    MazeRun::of(suite, &mut candidate)?.explain(&mut candidate, &mut results)?;
    if candidate.denied {
        results.notes.push(
            "the command was denied access to a file; --allow-read names what it may read"
                .to_owned(),
        );
    }
    Ok(results.finish(Student::named("command")))
}
