//! The mazes as quick runs. A solver is tried on our Stack, as the fairer of the two.

use anyhow::Result;

use super::case::CaseSet;
use super::comparing::judge::{MAX_SMALL_CELLS, MazeJudge};
use super::examiner::Examiner;
use super::solver::{MEMBER_CHECKS, member_verdicts};
use crate::kinds::calls::stand_ins::OurStack;
use crate::kinds::kind::Trial;
use crate::program::candidate::EntryPoint;
use crate::program::limits::LimitTier;
use crate::program::session::Session;
use crate::result::ending::abnormal_exit;
use crate::result::{Group, Verdict};

pub fn of<'k>(set: &'k CaseSet, session: &mut Session<'_>) -> Result<Vec<Trial<'k>>> {
    let (spec, Ok(mut start)) = (&*set.spec, set.spec.find(session)?) else {
        return Ok(Vec::new());
    };
    if spec.backtracks() {
        start
            .classpath
            .clone_from(&OurStack::of(session.program)?.classpath);
    }
    let mut trials = Vec::new();
    for case in set
        .cases
        .iter()
        .filter(|it| it.maze.cells() <= MAX_SMALL_CELLS)
    {
        let start = start.clone();
        let run = move |session: &mut Session<'_>| {
            let rubric = &session.program.suite().rubric;
            let seen = session.observe(
                &start.request(&spec.input(&case.maze, &case.name, case.agenda)),
                LimitTier::Exploring,
            )?;
            let plain = MazeJudge::new(spec, rubric.exact);
            if plain.judge(case, &seen).verdict.passed() {
                return Ok(true);
            }
            if abnormal_exit(&seen).is_some() || !plain.shows_right_path(case, &seen) {
                return Ok(false);
            }
            let examiner = Examiner::of(spec, rubric, &mut start.in_session(session))?;
            Ok(examiner.judge.judge(case, &seen).verdict.passed())
        };
        trials.push(Trial {
            check: case.id(),
            size: case.maze.cells(),
            run: Box::new(run),
        });
    }
    if spec.backtracks() && spec.main.is_none() {
        let run = move |session: &mut Session<'_>| {
            let verdicts = member_verdicts(spec, session, &start)?;
            Ok(verdicts
                .iter()
                .all(|it| it.as_ref().is_some_and(Verdict::passed)))
        };
        trials.push(Trial {
            check: Group::MAZES.check(MEMBER_CHECKS[0]),
            size: usize::MAX,
            run: Box::new(run),
        });
    }
    Ok(trials)
}
