//! Runs a candidate on one maze, and judges what it prints.

use std::cell::RefCell;

use anyhow::Result;
use mazegrade::Maze;

use super::case::Case;
use super::comparing::judge::{MAX_SMALL_CELLS, MazeJudge, Run};
use super::spec::MazeSpec;
use crate::course::rubric::Rubric;
use crate::program::candidate::Candidate;
use crate::program::limits::LimitTier;
use crate::result::ending::abnormal_exit;
use crate::result::observation::{Ending, Limit};

pub struct Examiner<'s> {
    pub spec: &'s MazeSpec,
    rubric: &'s Rubric,
    pub judge: MazeJudge<'s>,
}

impl<'s> Examiner<'s> {
    /// Learns the candidate's own words, from a maze with a path and one without.
    pub fn of(
        spec: &'s MazeSpec,
        rubric: &'s Rubric,
        candidate: &mut dyn Candidate,
    ) -> Result<Self> {
        let mut judge = MazeJudge::new(spec, rubric.exact);
        let [solvable, unsolvable] = spec.probes();
        for &agenda in spec.modes() {
            let mut run = |maze: &Maze| {
                candidate.solve(&spec.input(maze, "", agenda), LimitTier::Light, &|seen| {
                    abnormal_exit(seen).is_none()
                })
            };
            judge.learn(agenda, &[run(&solvable)?, run(&unsolvable)?]);
        }
        Ok(Self {
            spec,
            rubric,
            judge,
        })
    }

    pub fn hides(&self, case: &Case) -> bool {
        self.rubric.hides(&case.id())
    }

    pub fn run<'c>(&self, case: &'c Case, candidate: &mut dyn Candidate) -> Result<Run<'c>> {
        let mut tier = LimitTier::Light;
        if case.maze.cells() > MAX_SMALL_CELLS {
            tier = LimitTier::Large(3 * case.expected.as_deref().unwrap_or_default().len());
        }
        let input = self.spec.input(&case.maze, &case.name, case.agenda);
        let passed = RefCell::new(None);
        candidate.set_hidden(self.hides(case));
        let seen = candidate.solve(&input, tier, &|seen| {
            let run = Some(self.judge.judge(case, seen)).filter(|run| run.verdict.passed());
            passed.replace(run);
            passed.borrow().is_some()
        })?;
        let mut run = passed
            .take()
            .unwrap_or_else(|| self.judge.judge(case, &seen));
        let full_time = self.rubric.limits.of_a_case().cpu;
        if matches!(seen.ending, Ending::Stopped(Limit::CpuTime(time)) if time < full_time) {
            run.verdict.message += " (the limit is shortened after earlier timeouts)";
        }
        Ok(run)
    }

    /// Runs it on one more maze, which only refines an explanation.
    pub fn explore<'c>(&self, case: &'c Case, candidate: &mut dyn Candidate) -> Result<Run<'c>> {
        let input = self.spec.input(&case.maze, &case.name, case.agenda);
        candidate.set_hidden(self.hides(case));
        let seen = candidate.solve(&input, LimitTier::Exploring, &|_| true)?;
        Ok(self.judge.judge(case, &seen))
    }
}
