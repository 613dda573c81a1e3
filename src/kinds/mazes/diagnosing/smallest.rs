//! Finds a maze that shows a finding and is small enough to trace by hand.

use anyhow::Result;
use mazegrade::{Maze, Position};

use super::diagnosis::Diagnosis;
use super::shrink::{MODEL_BUDGET, shrink};
use crate::kinds::mazes::case::Case;
use crate::kinds::mazes::comparing::judge::{MAX_SMALL_CELLS, Run};
use crate::kinds::mazes::examiner::Examiner;
use crate::program::candidate::Candidate;
use crate::result::{Cause, Evidence, Verdict};

/// Tries for shrinking a failure that ends at a limit, each of which is slow.
pub const LIMIT_BUDGET: usize = 9;

/// A small maze on which the candidate fails for `cause`, as it does in `failed`.
pub fn find(
    examiner: &Examiner<'_>,
    diagnosis: &Diagnosis<'_>,
    failed: &Run<'_>,
    cause: &Cause,
    candidate: &mut dyn Candidate,
) -> Result<Option<Evidence>> {
    let spec = examiner.spec;
    let Case {
        maze, agenda, name, ..
    } = failed.case;
    let budget = if failed.stopped {
        LIMIT_BUDGET
    } else {
        candidate.exploring_budget()
    };

    let mut limits_hit = 0;
    let mut try_on = |maze: &Maze| -> Result<Option<Evidence>> {
        if limits_hit > LIMIT_BUDGET {
            return Ok(None);
        }
        let case = Case::made_up(spec, name, maze, *agenda);
        let run = examiner.explore(&case, candidate)?;
        limits_hit += usize::from(run.stopped);
        if !diagnosis.account(&run).shows(cause) {
            return Ok(None);
        }
        Ok(Some(Evidence::Smallest {
            file: spec.input(maze, name, *agenda).file,
            maze: spec.maze_file(maze, name),
            command: candidate.command(&spec.input(maze, name, *agenda)),
            message: run.verdict.message,
            evidence: run.verdict.evidence,
        }))
    };

    let walled = spec.walled();
    let small = match diagnosis
        .model
        .as_ref()
        .filter(|model| model.makes(cause.finding()))
    {
        // Asking the model costs no run.
        Some(model) => shrink(maze, walled, MODEL_BUDGET, |maze| {
            Ok(model.shows(cause.finding(), maze, *agenda, draws_paths(&failed.verdict)))
        })?,
        None => shrink(maze, walled, budget, |maze| Ok(try_on(maze)?.is_some()))?,
    };
    if small.cells() > MAX_SMALL_CELLS {
        return Ok(None);
    }
    if let Some(floored) = with_floor(&small)
        && let Some(evidence) = try_on(&floored)?
    {
        return Ok(Some(evidence));
    }
    try_on(&small)
}

/// `maze` above a row of walls, if its last row is blank and so would be lost when it is copied.
fn with_floor(maze: &Maze) -> Option<Maze> {
    let last_row = (0..maze.cols()).map(|col| Position::new(maze.rows() - 1, col));
    if !last_row.into_iter().all(|at| maze.is_open(at)) {
        return None;
    }
    Maze::from_fn(
        maze.rows() + 1,
        maze.cols(),
        maze.start(),
        maze.goal(),
        |at| !maze.is_open(at),
    )
}

pub fn draws_paths(verdict: &Verdict) -> bool {
    verdict
        .evidence
        .iter()
        .any(|it| matches!(it, Evidence::Paths { .. }))
}
