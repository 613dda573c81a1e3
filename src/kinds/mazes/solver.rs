//! The `mazes` group of a MazeSolver: the cases on the better of two stacks, and what the handout
//! says of `setMaze` and of bad files.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::comparing::judge::MazeJudge;
use super::findings::{BAD_FILE_ACCEPTED, STATE_NOT_RESET};
use super::run::MazeRun;
use crate::course::{Assignment, Suite};
use crate::kinds::compile::{Compiled, needs_class};
use crate::kinds::structure::stack::{SOLVER, STACK};
use crate::program::candidate::JavaCandidate;
use crate::program::session::{LimitTier, Session};
use crate::result::check_results::CheckResults;
use crate::result::diff::diff;
use crate::result::ending::abnormal_exit;
use crate::result::observation::Observation;
use crate::result::{CheckId, Credit, Group, Verdict};
use crate::run::jvm::Request;

const DRIVER: &str = "mazegrade.MazeDriver";
/// MazeDriver's line between the first maze and the second.
const BEGIN: &str = "-- after setMaze --";

const SOLVABLE: &str = "2 3\n0 0\n1 2\n  +\n+  \n";
const ANOTHER: &str = "3 2\n2 0\n0 1\n+ \n  \n +\n";
const UNSOLVABLE: &str = "1 4\n0 0\n0 3\n  + \n";
const MALFORMED: &str = "this is not a maze\n";

pub fn candidate<'s, 'a>(
    assignment: &'s Assignment,
    session: &'s mut Session<'a>,
    classpath: &[PathBuf],
) -> JavaCandidate<'s, 'a> {
    let own = assignment.main.as_deref();
    JavaCandidate {
        assignment,
        session,
        main: own.unwrap_or(DRIVER).to_owned(),
        classpath: classpath.to_vec(),
        launch: format!("java -cp .:p3.jar {}", own.unwrap_or("MazeSolverDriver")),
    }
}

/// The whole group, on one stack.
struct SolverRun<'s> {
    cases: MazeRun<'s>,
    others: Vec<(CheckId, Verdict)>,
}

impl<'s> SolverRun<'s> {
    fn new(
        suite: &'s Suite,
        ids: &[CheckId],
        session: &mut Session<'_>,
        classpath: &[PathBuf],
    ) -> Result<Self> {
        session.begin_group();

        let mut driver = Driver {
            suite,
            session,
            classpath,
        };
        let mut others = Vec::new();
        for id in ids {
            let verdict = match id.name.as_str() {
                "setmaze-resets" => driver.resets()?,
                "bad-file-constructor" => Some(driver.bad_file(false)?),
                "bad-file-setmaze" => Some(driver.bad_file(true)?),
                _ => bail!("{id} is not a known check"),
            };
            others.push((id.clone(), verdict));
        }
        let cases = MazeRun::of(suite, &mut candidate(&suite.assignment, session, classpath))?;
        // Whatever keeps setMaze from being tried shows on the cases too, and is charged there.
        let mut verdicts = suite.cases.iter().zip(cases.verdicts());
        let failed = verdicts
            .find(|(_, verdict)| !verdict.passed())
            .map_or(&suite.cases[0], |it| it.0);
        drop(verdicts);
        let untried = Verdict::skipped(
            failed.id(),
            "a printPath that shows whether the maze is solved",
        );
        let others = others
            .into_iter()
            .map(|(id, verdict)| (id, verdict.unwrap_or(untried.clone())));
        Ok(Self {
            cases,
            others: others.collect(),
        })
    }

    fn credits(&self) -> impl Iterator<Item = Credit> {
        let others = self.others.iter().map(|(_, verdict)| verdict);
        self.cases
            .verdicts()
            .chain(others)
            .map(|verdict| verdict.credit)
    }

    /// Whether it does better than `other` on more checks than it does worse.
    fn beats(&self, other: &Self) -> bool {
        let both = || self.credits().zip(other.credits());
        both().filter(|(own, other)| own > other).count()
            > both().filter(|(own, other)| own < other).count()
    }
}

pub fn check(
    suite: &Suite,
    compiled: &Compiled,
    session: &mut Session<'_>,
    results: &mut CheckResults<'_>,
) -> Result<()> {
    if !compiled.has(SOLVER) {
        results.fill(Group::MAZES, &needs_class(SOLVER));
        return Ok(());
    }
    if suite.assignment.opaque {
        session.begin_group();
        let mut candidate = candidate(&suite.assignment, session, &compiled.classpath);
        return crate::kinds::mazes::run::check(suite, &mut candidate, results);
    }
    let ids = results.checks_of(Group::MAZES);
    let mut classpath = &compiled.classpath;
    let mut best = SolverRun::new(suite, &ids, session, classpath)?;
    if compiled.has(STACK) && best.credits().any(|credit| credit < Credit::Full) {
        let ours = SolverRun::new(suite, &ids, session, &compiled.with_our_stack)?;
        if ours.beats(&best) {
            let note =
                "MazeSolver did better on a stand-in Stack than on its own, so that run counts";
            results.notes.push(note.to_owned());
            (best, classpath) = (ours, &compiled.with_our_stack);
        }
    }
    for (id, verdict) in best.others {
        results.record(id, verdict);
    }
    best.cases.record(
        &mut candidate(&suite.assignment, session, classpath),
        results,
    )
}

/// Whether the checks beside the cases pass.
pub fn members_pass(
    suite: &Suite,
    session: &mut Session<'_>,
    classpath: &[PathBuf],
) -> Result<bool> {
    let mut driver = Driver {
        suite,
        session,
        classpath,
    };
    Ok(driver.resets()?.is_some_and(|it| it.passed())
        && driver.bad_file(false)?.passed()
        && driver.bad_file(true)?.passed())
}

struct Driver<'d, 'a> {
    suite: &'d Suite,
    session: &'d mut Session<'a>,
    classpath: &'d [PathBuf],
}

impl Driver<'_, '_> {
    /// Runs the driver with `mode`, if there is one, and a file for each of `mazes` that is `Some`.
    fn judge(
        &mut self,
        mode: Option<&str>,
        mazes: &[Option<&str>],
        judge: &dyn Fn(&Observation) -> Verdict,
    ) -> Result<(Verdict, Observation)> {
        let mut request = Request {
            main: DRIVER.to_owned(),
            arguments: mode.into_iter().map(str::to_owned).collect(),
            classpath: self.classpath.to_vec(),
            ..Request::default()
        };
        for (number, maze) in (1..).zip(mazes) {
            let name = format!("maze{number}.txt");
            request.arguments.push(name.clone());
            // Our mazes are written in the handout's symbols.
            match maze.map(mazegrade::cs367::parse) {
                Some(Ok(parsed)) => {
                    let file = self.suite.assignment.maze_file(&parsed.maze, "");
                    request.files.push((name, file.into()));
                }
                Some(Err(_)) => request.files.push((name, MALFORMED.into())),
                None => {}
            }
        }
        request.size = request.files.iter().map(|(_, bytes)| bytes.len()).max();
        let verdict = |seen: &Observation| abnormal_exit(seen).unwrap_or_else(|| judge(seen));
        let seen = self
            .session
            .confirm(&request, LimitTier::Light, &|seen| verdict(seen).passed())?;
        Ok((verdict(&seen), seen))
    }

    /// A solver that was given a maze by `setMaze` must answer as it does when constructed with it.
    /// It is held to its own output, so that a mistake in the search does not cost this check too.
    /// Gives `None` if that output shows too little.
    fn resets(&mut self) -> Result<Option<Verdict>> {
        let assignment = &self.suite.assignment;
        let reader = MazeJudge::new(assignment, false);
        let mut found = None;
        for (earlier, later) in [
            (SOLVABLE, ANOTHER),
            (SOLVABLE, UNSOLVABLE),
            (UNSOLVABLE, ANOTHER),
        ] {
            let maze = mazegrade::cs367::parse(later)?.maze;
            let (ran, own) = self.judge(None, &[Some(later)], &|_| Verdict::pass())?;
            let (ran_earlier, _) = self.judge(None, &[Some(earlier)], &|_| Verdict::pass())?;
            let read = |text: &str| {
                let reading = reader.read(&maze, None, &Observation::printed(text));
                (reading.claim_before, reading.answer, reading.flaws.len())
            };
            let wanted = read(&own.stdout);
            if !ran.passed() || !ran_earlier.passed() || wanted.0 == wanted.1.claim {
                continue;
            }
            let right = read(&assignment.expected(&maze, None));
            let (verdict, _) = self.judge(Some("reset"), &[Some(earlier), Some(later)], &|seen| {
                let after = seen.stdout.split_once(BEGIN).unwrap_or_default().1;
                let (before, answer, flaws) = read(after);
                let is_as = |it: &(_, _, usize)| it.0 == before && it.1 == answer && it.2 >= flaws;
                if is_as(&wanted) || is_as(&right) {
                    return Verdict::pass();
                }
                let message = "setMaze leaves part of the last maze's state behind. It must load \
                               the new maze, empty the stack and forget that anything was solved.";
                Verdict::fail(STATE_NOT_RESET, message).showing([diff(&own.stdout, after)])
            })?;
            if !verdict.passed() {
                return Ok(Some(verdict));
            }
            found = Some(verdict);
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
            let (verdict, _) = self.judge(Some(mode), &mazes, &|seen| {
                if seen.stdout.trim() == "threw InvalidMazeFileException" {
                    return Verdict::pass();
                }
                let did = if seen.stdout.is_empty() {
                    "ended the program"
                } else {
                    "threw nothing"
                };
                Verdict::fail(BAD_FILE_ACCEPTED, format!("it {did}"))
            })?;
            if !verdict.passed() {
                let lead = format!(
                    "given a file that {what}, {member} must throw InvalidMazeFileException, but: "
                );
                return Ok(verdict.after(&lead).because(BAD_FILE_ACCEPTED));
            }
        }
        Ok(Verdict::pass())
    }
}
