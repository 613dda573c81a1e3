//! Runs a candidate on the maze cases, and explains its failures.

use anyhow::Result;
use mazegrade::{Maze, Position};

use super::results::CheckResults;
use super::session::{LimitTier, Session};
use crate::course::{Case, Mode, Suite};
use crate::judge::diagnose::{Completed, MistakeModel, diagnose};
use crate::judge::ending::abnormal_exit;
use crate::judge::maze::{MazeJudge, Reader};
use crate::judge::shrink::shrink;
use crate::result::observation::{Ending, Limit, Observation};
use crate::result::{Diagnosis, Evidence, Verdict};
use crate::run::command::MAZE_FILE;
use crate::run::jvm::Request;

/// A maze with more cells than this may need the full time limit even when the program is right.
const LIGHT_CELLS: usize = 2500;
/// How many different causes get a smallest maze.
const EXPLAINED_CAUSES: usize = 2;
/// Tries for shrinking against a model, which costs no run.
pub const MODEL_BUDGET: usize = 3000;
/// Tries for shrinking a failure that ends at a limit, each of which is slow.
const LIMIT_BUDGET: usize = 9;

/// A program that takes a maze file.
pub trait Candidate {
    /// Runs it. A run that is not `accepted` may be repeated to make sure of it.
    fn solve(
        &mut self,
        maze: &str,
        agenda: Mode,
        tier: LimitTier,
        accepted: &dyn Fn(&Observation) -> bool,
    ) -> Result<Observation>;

    /// How many runs an explanation may spend.
    fn exploring_budget(&self) -> usize;

    /// The command with which a student runs it on [`MAZE_FILE`].
    fn command(&self, agenda: Mode) -> String;
}

/// A Java `main` that takes the maze file, and the agenda if there is one.
pub struct JavaCandidate<'s, 'a> {
    pub session: &'s mut Session<'a>,
    pub main: String,
    pub classpath: Vec<std::path::PathBuf>,
    /// How a student starts it, up to its arguments.
    pub launch: String,
}

fn arguments(agenda: Mode) -> Vec<String> {
    [MAZE_FILE.to_owned()]
        .into_iter()
        .chain(agenda.map(|agenda| agenda.to_string()))
        .collect()
}

impl JavaCandidate<'_, '_> {
    pub fn request(&self, maze: &str, agenda: Mode) -> Request {
        let files = vec![(MAZE_FILE.to_owned(), maze.into())];
        Request {
            main: self.main.clone(),
            arguments: arguments(agenda),
            classpath: self.classpath.clone(),
            files,
        }
    }
}

impl Candidate for JavaCandidate<'_, '_> {
    fn solve(
        &mut self,
        maze: &str,
        agenda: Mode,
        tier: LimitTier,
        accepted: &dyn Fn(&Observation) -> bool,
    ) -> Result<Observation> {
        self.session
            .confirm(&self.request(maze, agenda), tier, accepted)
    }

    fn exploring_budget(&self) -> usize {
        self.session.exploring_budget()
    }

    fn command(&self, agenda: Mode) -> String {
        format!("{} {}", self.launch, arguments(agenda).join(" "))
    }
}

/// What one candidate did on every case of a suite.
pub struct MazeRun<'s> {
    suite: &'s Suite,
    reader: Box<dyn Reader>,
    notes: Vec<String>,
    seen: Vec<Observation>,
    pub verdicts: Vec<Verdict>,
}

impl<'s> MazeRun<'s> {
    pub fn of(suite: &'s Suite, candidate: &mut dyn Candidate) -> Result<Self> {
        let mut notes = Vec::new();
        let reader = suite.assignment.learn(candidate, &mut notes)?;
        let judge = MazeJudge {
            reader: &*reader,
            rubric: &suite.rubric,
        };
        let (mut seen, mut verdicts) = (Vec::new(), Vec::new());
        for case in &suite.cases {
            let expected = case.expected.as_deref().unwrap_or_default();
            let verdict =
                |seen: &Observation| judge.verdict(&case.maze, case.agenda, expected, seen);
            let tier = if case.maze.cells() > LIGHT_CELLS {
                LimitTier::Large(3 * expected.len())
            } else {
                LimitTier::Light
            };
            let file = suite.assignment.maze_file(&case.maze, &case.name);
            let mut observed =
                candidate.solve(&file, case.agenda, tier, &|seen| verdict(seen).passed())?;
            let mut judged = verdict(&observed);
            if matches!(observed.ending, Ending::Stopped(Limit::CpuTime(time)) if time < suite.rubric.limits.of_a_case().cpu)
            {
                judged.message += " (the limit is shortened after three timeouts)";
            }
            verdicts.push(judged);
            if observed.stopped() {
                // It may be megabytes, and nothing more is learned from it.
                observed = Observation {
                    ending: observed.ending,
                    ..Observation::printed("")
                };
            }
            seen.push(observed);
        }
        Ok(Self {
            suite,
            reader,
            notes,
            seen,
            verdicts,
        })
    }

    /// Names the mistake if a known one fits, finds small mazes that show it, and records every verdict.
    pub fn explain(
        mut self,
        candidate: &mut dyn Candidate,
        results: &mut CheckResults<'_>,
    ) -> Result<()> {
        let cases = &self.suite.cases;
        let completed: Vec<usize> = (0..cases.len())
            .filter(|&index| abnormal_exit(&self.seen[index]).is_none())
            .collect();
        let failed = |index: &usize| !self.verdicts[*index].passed();
        let explained: Vec<usize> = completed.iter().copied().filter(failed).collect();
        let runs = completed.iter().map(|&it| Completed {
            case: &cases[it],
            seen: &self.seen[it],
            failed: failed(&it),
        });
        let assignment = self.suite.assignment;
        let diagnosed = (!explained.is_empty())
            .then(|| {
                diagnose(
                    assignment.theories(),
                    &*self.reader,
                    &*assignment.plain_reader(),
                    runs.collect(),
                )
            })
            .flatten();
        if let Some((_, mistakes)) = &diagnosed {
            explained
                .iter()
                .for_each(|&index| self.verdicts[index].cause = Some(mistakes[0].id.to_owned()));
            results
                .diagnoses
                .extend(mistakes.iter().map(|mistake| Diagnosis {
                    id: mistake.id.to_owned(),
                    message: mistake.message.clone(),
                    checks: explained.iter().map(|&index| cases[index].id()).collect(),
                }));
        }

        // A small maze is evidence of the check that it came from, so a visible check is the better source.
        // After that, two paths that part show more than two pictures that differ in a mark.
        let mut failures: Vec<usize> = (0..cases.len())
            .filter(|&index| !self.verdicts[index].passed())
            .collect();
        failures.sort_by_key(|&index| {
            (
                self.suite.rubric.hides(&cases[index].id()),
                !draws_paths(&self.verdicts[index]),
                cases[index].maze.cells(),
            )
        });
        let mut causes: Vec<Option<String>> = Vec::new();
        for index in failures {
            if causes.len() < EXPLAINED_CAUSES && !causes.contains(&self.verdicts[index].cause) {
                causes.push(self.verdicts[index].cause.clone());
                let theory = diagnosed
                    .as_ref()
                    .filter(|_| explained.contains(&index))
                    .map(|&(theory, _)| theory);
                let smallest = self.smallest(index, theory, candidate)?;
                self.verdicts[index].evidence.extend(smallest);
            }
        }
        results.notes.append(&mut self.notes);
        cases
            .iter()
            .zip(self.verdicts)
            .for_each(|(case, verdict)| results.record(case.id(), verdict));
        Ok(())
    }

    /// A small maze on which the candidate fails as it does on case `index`.
    fn smallest(
        &self,
        index: usize,
        theory: Option<&MistakeModel>,
        candidate: &mut dyn Candidate,
    ) -> Result<Option<Evidence>> {
        let (
            Case {
                maze, agenda, name, ..
            },
            assignment,
        ) = (&self.suite.cases[index], self.suite.assignment);
        let (agenda, walled, cause) = (*agenda, assignment.walled(), &self.verdicts[index].cause);
        let budget = if self.seen[index].stopped() {
            LIMIT_BUDGET
        } else {
            candidate.exploring_budget()
        };
        let command = candidate.command(agenda);
        let judge = MazeJudge {
            reader: &*self.reader,
            rubric: &self.suite.rubric,
        };
        let mut limits_hit = 0;
        let mut failure = |maze: &Maze| -> Result<Option<Verdict>> {
            if limits_hit > LIMIT_BUDGET {
                return Ok(None);
            }
            let seen = candidate.solve(
                &assignment.maze_file(maze, name),
                agenda,
                LimitTier::Exploring,
                &|_| true,
            )?;
            limits_hit += usize::from(seen.stopped());
            let verdict = judge.verdict(maze, agenda, &assignment.expected(maze, agenda), &seen);
            Ok(
                (!verdict.passed() && (theory.is_some() || verdict.cause == *cause))
                    .then_some(verdict),
            )
        };
        let small = match theory {
            Some(theory) => shrink(maze, walled, MODEL_BUDGET, |maze| {
                let printed = theory.program.print(maze, agenda).map(Observation::printed);
                let flaw = printed
                    .and_then(|printed| assignment.plain_reader().flaw(maze, agenda, &printed));
                Ok(flaw.is_some_and(|flaw| {
                    flaw.paths.is_some() || !draws_paths(&self.verdicts[index])
                }))
            })?,
            None => shrink(maze, walled, budget, |maze| Ok(failure(maze)?.is_some()))?,
        };
        if small.cells() > LIGHT_CELLS {
            return Ok(None);
        }
        let floored = with_floor(&small)
            .map(|maze| anyhow::Ok(failure(&maze)?.map(|verdict| (maze, verdict))));
        let shown = match floored.transpose()?.flatten() {
            None => failure(&small)?.map(|verdict| (small, verdict)),
            found => found,
        };
        Ok(shown.map(
            |(
                small,
                Verdict {
                    message, evidence, ..
                },
            )| Evidence::Smallest {
                maze: assignment.maze_file(&small, name),
                command,
                message,
                evidence,
            },
        ))
    }
}

fn draws_paths(verdict: &Verdict) -> bool {
    verdict
        .evidence
        .iter()
        .any(|evidence| matches!(evidence, Evidence::Paths { .. }))
}

/// `maze` above a row of walls, if its last row is blank and so would be lost when a student copies it.
fn with_floor(maze: &Maze) -> Option<Maze> {
    let blank = (0..maze.cols()).all(|col| maze.is_open(Position::new(maze.rows() - 1, col)));
    Maze::from_fn(
        maze.rows() + 1,
        maze.cols(),
        maze.start(),
        maze.goal(),
        |at| !maze.is_open(at),
    )
    .filter(|_| blank)
}

/// Whether a program that makes the mistakes of `theory` would fail on `maze`.
pub fn exposes(suite: &Suite, theory: &MistakeModel, maze: &Maze, agenda: Mode) -> bool {
    let printed = theory.program.print(maze, agenda).map(Observation::printed);
    printed.is_none_or(|printed| {
        suite
            .assignment
            .plain_reader()
            .flaw(maze, agenda, &printed)
            .is_some()
    })
}
