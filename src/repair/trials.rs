//! A group's checks as single runs, on which a changed copy of a program can be tried quickly.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::Result;
use mazegrade::AgendaKind;

use crate::course::{Case, Suite};
use crate::kinds::calls::conformance::{ItemType, Scenario};
use crate::kinds::calls::{conformance, stack};
use crate::kinds::compile::Compiled;
use crate::kinds::mazes::comparing::judge::{MAX_SMALL_CELLS, MazeJudge};
use crate::kinds::mazes::main_class::MainClass;
use crate::kinds::mazes::{agendas, solver};
use crate::program::candidate::{Candidate, JavaCandidate};
use crate::program::session::{LimitTier, Session};
use crate::result::check_results::CheckResults;
use crate::result::ending::abnormal_exit;
use crate::result::observation::Observation;
use crate::result::{CheckId, Group, Selection};

/// One quick run. Those of a group together cover all of it that is quick.
#[derive(Clone, Copy)]
pub enum Trial<'s> {
    Scenario(Scenario),
    Agendas,
    Maze(&'s Case),
    /// The checks on `setMaze` and on bad files.
    SolverMembers,
}

/// The trials of `group`, those of the `failed` checks first, and each kind from the smallest.
pub fn of_group<'s>(suite: &'s Suite, group: Group, failed: &[CheckId]) -> Vec<Trial<'s>> {
    let mut trials: Vec<(bool, usize, Trial<'s>)> = Vec::new();
    let own_checks = suite.assignment.checks(&[]);
    match group {
        Group::STACK => {
            for id in own_checks.iter().filter(|id| id.group == group) {
                if let Ok(scenario) = Scenario::from_str(&id.name) {
                    let size = scenario.steps(ItemType::Integer).len();
                    trials.push((!failed.contains(id), size, Trial::Scenario(scenario)));
                }
            }
        }
        Group::AGENDA => trials.push((false, 0, Trial::Agendas)),
        _ => {
            for case in suite
                .cases
                .iter()
                .filter(|it| it.maze.cells() <= MAX_SMALL_CELLS)
            {
                trials.push((
                    !failed.contains(&case.id()),
                    case.maze.cells(),
                    Trial::Maze(case),
                ));
            }
            if suite.assignment.modes() == [None] && suite.assignment.main.is_none() {
                let passed = own_checks.iter().all(|id| !failed.contains(id));
                trials.push((passed, usize::MAX, Trial::SolverMembers));
            }
        }
    }
    trials.sort_by_key(|&(passed, size, _)| (passed, size));
    trials.into_iter().map(|(.., trial)| trial).collect()
}

/// A copy of a program, ready to be tried.
pub struct Subject<'s, 'a> {
    pub suite: &'s Suite,
    pub compiled: &'s Compiled,
    pub main: Option<&'s MainClass>,
    pub session: &'s mut Session<'a>,
    /// What its runs wrote on stderr, in which a copy may report its lines.
    pub stderr: String,
}

impl<'s, 'a> Subject<'s, 'a> {
    fn candidate(&mut self, classpath: &[PathBuf]) -> JavaCandidate<'_, 'a> {
        let assignment = &self.suite.assignment;
        match self.main {
            Some(main) => main.candidate(assignment, self.compiled, self.session),
            None => solver::candidate(assignment, self.session, classpath),
        }
    }

    fn kept(&mut self, seen: Observation) -> Observation {
        let (seen, reports) = crate::repair::suspicion::take_reports(seen);
        self.stderr += &reports;
        seen
    }

    /// `judge` is this copy's own, which has learnt its words, once it has got that far.
    pub fn passes(&mut self, trial: Trial<'_>, judge: &mut Option<MazeJudge<'s>>) -> Result<bool> {
        let (suite, compiled) = (self.suite, self.compiled);
        match trial {
            Trial::Scenario(scenario) => {
                let steps = scenario.steps(ItemType::Integer);
                let seen = stack::StackDriver {
                    compiled,
                    session: self.session,
                }
                .explore(&steps)?;
                let seen = self.kept(seen);
                let replies: Vec<String> = seen.stdout.lines().map(str::to_owned).collect();
                Ok(conformance::judge(scenario, &steps, &replies).is_none())
            }
            Trial::Agendas => {
                let trials =
                    agendas::construct_each(&suite.assignment.names, compiled, self.session)?;
                let has = |kind: AgendaKind| trials.iter().any(|it| it.kind() == Some(kind));
                Ok(has(AgendaKind::Stack) && has(AgendaKind::Queue))
            }
            Trial::Maze(case) => {
                let file = suite.assignment.maze_file(&case.maze, &case.name);
                let mut candidate = self.candidate(&compiled.classpath);
                let seen = candidate.solve(&file, case.agenda, LimitTier::Exploring, &|_| true)?;
                let seen = self.kept(seen);
                let plain = MazeJudge::new(&suite.assignment, suite.rubric.exact);
                if plain.judge(case, &seen).verdict.passed() {
                    return Ok(true);
                }
                if abnormal_exit(&seen).is_some() || !plain.shows_right_path(case, &seen) {
                    return Ok(false);
                }
                if judge.is_none() {
                    *judge = Some(crate::kinds::mazes::run::learn(
                        suite,
                        &mut self.candidate(&compiled.classpath),
                    )?);
                }
                Ok(judge
                    .as_ref()
                    .is_some_and(|it| it.judge(case, &seen).verdict.passed()))
            }
            Trial::SolverMembers => solver::members_pass(suite, self.session, &compiled.classpath),
        }
    }

    /// Whether it passes all of `group`, exactly as that is graded.
    pub fn passes_group(&mut self, group: Group) -> Result<bool> {
        let (suite, compiled) = (self.suite, self.compiled);
        let only = Selection(vec![group.to_string()]);
        let mut results = CheckResults::new(suite, &suite.check_ids(), &only);
        match (group, self.main) {
            (Group::STACK, _) => stack::check(compiled, self.session, &mut results)?,
            (Group::AGENDA, _) => return self.passes(Trial::Agendas, &mut None),
            (_, None) => solver::check(suite, compiled, self.session, &mut results)?,
            (_, Some(_)) => {
                self.session.begin_group();
                crate::kinds::mazes::run::check(suite, &mut self.candidate(&[]), &mut results)?;
            }
        }
        Ok(results
            .finish()
            .verdicts
            .iter()
            .all(|(_, verdict)| verdict.passed()))
    }
}
