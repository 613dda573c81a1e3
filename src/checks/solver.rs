//! The `mazes` group: the cases on the better of two stacks, and what the handout says of `setMaze` and bad files.

use std::path::PathBuf;

use anyhow::Result;
use mazegrade::cs367;

use crate::checks::cs367::{SOLVER, STACK};
use crate::checks::mazes::{JavaCandidate, MazeRun};
use crate::checks::parts::{Parts, needs};
use crate::checks::results::CheckResults;
use crate::checks::session::{LimitTier, Session};
use crate::course::Suite;
use crate::judge::diff::diff;
use crate::judge::ending::abnormal_exit;
use crate::judge::maze::Reader;
use crate::judge::transcript::Transcript;
use crate::result::observation::Observation;
use crate::result::{Diagnosis, Verdict};
use crate::run::jvm::Request;
use crate::text::lines;

pub const CHECKS: [&str; 3] = ["setmaze-resets", "bad-file-constructor", "bad-file-setmaze"];
const DRIVER: &str = "mazegrade.MazeDriver";
/// MazeDriver's line between the first maze and the second.
const BEGIN: &str = "-- after setMaze --";
const NOT_RESET: &str = "state-not-reset";

const SOLVABLE: &str = "2 3\n0 0\n1 2\n  +\n+  \n";
const ANOTHER: &str = "3 2\n2 0\n0 1\n+ \n  \n +\n";
const UNSOLVABLE: &str = "1 4\n0 0\n0 3\n  + \n";
const MALFORMED: &str = "this is not a maze\n";

fn candidate<'s, 'a>(session: &'s mut Session<'a>, classpath: &[PathBuf]) -> JavaCandidate<'s, 'a> {
    let launch = "java -cp .:p3.jar MazeSolverDriver".to_owned();
    JavaCandidate {
        session,
        main: DRIVER.to_owned(),
        classpath: classpath.to_vec(),
        launch,
    }
}

/// The whole group, on one stack.
struct SolverRun<'s> {
    cases: MazeRun<'s>,
    others: [Verdict; 3],
}

impl<'s> SolverRun<'s> {
    fn new(suite: &'s Suite, session: &mut Session<'_>, classpath: &[PathBuf]) -> Result<Self> {
        let cases = MazeRun::of(suite, &mut candidate(session, classpath))?;
        let mut driver = Driver { session, classpath };
        Ok(Self {
            cases,
            others: [
                driver.resets()?,
                driver.bad_file(false)?,
                driver.bad_file(true)?,
            ],
        })
    }

    fn verdicts(&self) -> impl Iterator<Item = &Verdict> {
        self.cases.verdicts.iter().chain(&self.others)
    }
}

pub fn check(
    suite: &Suite,
    parts: &Parts,
    session: &mut Session<'_>,
    results: &mut CheckResults<'_>,
) -> Result<()> {
    if !parts.has(SOLVER) {
        results.fill("mazes/", &needs(SOLVER));
        return Ok(());
    }
    session.begin_group();
    let ids: Vec<String> = suite
        .cases
        .iter()
        .map(|case| case.id())
        .chain(super::ids("mazes", CHECKS))
        .collect();
    let mut classpath = &parts.with_own_stack;
    let mut best = SolverRun::new(suite, session, classpath)?;
    if parts.has(STACK) && !best.verdicts().all(Verdict::passed) {
        let ours = SolverRun::new(suite, session, &parts.with_our_stack)?;
        let worth = |attempt: &SolverRun<'_>| {
            ids.iter()
                .zip(attempt.verdicts())
                .map(|(id, it)| results.worth(id, it))
                .sum::<f64>()
        };
        if worth(&ours) > worth(&best) + 1e-9 {
            results.notes.push(
                "MazeSolver did better on a stand-in Stack than on its own, so that run counts"
                    .to_owned(),
            );
            (best, classpath) = (ours, &parts.with_our_stack);
        }
    }

    let [reset, ..] = &best.others;
    if reset.cause.as_deref() == Some(NOT_RESET) {
        let message = "setMaze leaves part of the last maze's state behind. It must load the new maze, empty the \
                       stack and forget that anything was solved.";
        let checks = vec![ids[suite.cases.len()].clone()];
        results.diagnoses.push(Diagnosis {
            id: NOT_RESET.to_owned(),
            message: message.to_owned(),
            checks,
        });
    }
    ids[suite.cases.len()..]
        .iter()
        .zip(best.others)
        .for_each(|(id, verdict)| results.record(id, verdict));
    best.cases
        .explain(&mut candidate(session, classpath), results)
}

struct Driver<'d, 'a> {
    session: &'d mut Session<'a>,
    classpath: &'d [PathBuf],
}

impl Driver<'_, '_> {
    /// Runs the driver with `mode`, if it is not empty, and a file for each of `mazes` that is `Some`.
    fn judge(
        &mut self,
        mode: &str,
        mazes: &[Option<&str>],
        judge: &dyn Fn(&Observation) -> Verdict,
    ) -> Result<(Verdict, Observation)> {
        let names: Vec<String> = (1..=mazes.len())
            .map(|number| format!("maze{number}.txt"))
            .collect();
        let request = Request {
            main: DRIVER.to_owned(),
            arguments: [mode.to_owned()]
                .into_iter()
                .filter(|mode| !mode.is_empty())
                .chain(names.clone())
                .collect(),
            classpath: self.classpath.to_vec(),
            files: names
                .into_iter()
                .zip(mazes)
                .filter_map(|(name, &text)| Some((name, text?.into())))
                .collect(),
        };
        let verdict = |seen: &Observation| abnormal_exit(seen).unwrap_or_else(|| judge(seen));
        let seen = self
            .session
            .confirm(&request, LimitTier::Light, &|seen| verdict(seen).passed())?;
        Ok((verdict(&seen), seen))
    }

    /// A solver that was given a maze by `setMaze` must print what it does when constructed with it.
    /// It is held to its own output, so that a mistake in the search does not cost this check too.
    fn resets(&mut self) -> Result<Verdict> {
        let mut found = Verdict::skipped("a printPath that shows whether the maze is solved");
        for (earlier, later) in [
            (SOLVABLE, ANOTHER),
            (SOLVABLE, UNSOLVABLE),
            (UNSOLVABLE, ANOTHER),
        ] {
            let maze = cs367::parse(later).expect("the maze is valid").maze;
            let (ran, own) = self.judge("", &[Some(later)], &|_| Verdict::pass())?;
            let said: Vec<&str> = lines(&own.stdout)
                .into_iter()
                .filter(|line| !line.starts_with('|'))
                .collect();
            if !ran.passed() {
                return Ok(ran);
            } else if said.windows(2).all(|pair| pair[0] == pair[1]) {
                continue;
            }
            let normalized_output =
                |text: &str| Transcript.normalized_output(&maze, None, &Observation::printed(text));
            let (verdict, _) = self.judge("reset", &[Some(earlier), Some(later)], &|seen| {
                let after = seen.stdout.split_once(BEGIN).map_or("", |(_, after)| after);
                let right = normalized_output(after) == normalized_output(&own.stdout)
                    || Transcript.flaw(&maze, None, &Observation::printed(after)).is_none();
                let message = "after solve and then setMaze, the solver prints something other than a new solver does";
                if right {
                    Verdict::pass()
                } else {
                    Verdict::fail(message).because(NOT_RESET).showing([diff(&own.stdout, after)])
                }
            })?;
            if !verdict.passed() {
                return Ok(verdict);
            }
            found = verdict;
        }
        Ok(found)
    }

    fn bad_file(&mut self, by_set_maze: bool) -> Result<Verdict> {
        let (mode, member) = if by_set_maze {
            ("setMaze", "setMaze")
        } else {
            ("constructor", "the constructor")
        };
        for (bad, what) in [(Some(MALFORMED), "is not a maze"), (None, "does not exist")] {
            let mazes = if by_set_maze {
                vec![Some(SOLVABLE), bad]
            } else {
                vec![bad]
            };
            let (verdict, _) = self.judge(mode, &mazes, &|seen| {
                let did = if seen.stdout.is_empty() { "ended the program" } else { "threw nothing" };
                let problem =
                    format!("given a file that {what}, {member} must throw InvalidMazeFileException, but {did}");
                Verdict::unless((seen.stdout.trim() != "threw InvalidMazeFileException").then_some(problem))
            })?;
            if !verdict.passed() {
                return Ok(verdict);
            }
        }
        Ok(Verdict::pass())
    }
}
