//! Offers the mazes to repair, as quick runs on which it can try its edits.

use std::rc::Rc;

use anyhow::Result;
use mazegrade::{Maze, Position};

use super::cases::{Case, CaseSet};
use super::comparing::judge::{MAX_SMALL_CELLS, MazeJudge};
use super::findings::MAZES;
use super::handout::generate;
use super::handout::spec::MazeSpec;
use super::member_checks;
use super::member_checks::MEMBER_CHECKS;
use crate::courses::stack::stand_ins::OurStack;
use crate::program::candidate::{EntryPoint, Start};
use crate::program::session::Session;
use crate::program::session::limits::LimitTier;
use crate::repair::trial::{Nearness, Trial};
use crate::result::observation::Observation;
use crate::result::{CheckId, Credit, FindingId, Verdict};
use crate::sandbox::request::Variant;

/// How many mazes are kept back from the search for a repair, to see that it does not only fit the
/// graded ones. Each is also tried transposed.
const HELD_OUT_MAZES: usize = 4;
/// A maze is trivial if it has no path, or one of fewer steps than this.
const FEWEST_TELLING_STEPS: u32 = 3;
/// What is added to the size of a trivial maze, so that it is tried later. Too many wrong programs
/// answer it rightly for it to be a good first trial.
const TRIVIAL_MAZE_PENALTY: usize = 100;

/// Finds how the program is started, and makes a trial of each small maze.
pub fn prepare<'k>(set: &'k CaseSet, session: &mut Session<'_>) -> Result<Vec<Trial<'k>>> {
    let spec = &*set.spec;
    let Ok(mut start) = spec.find(session)? else {
        return Ok(Vec::new());
    };
    if spec.backtracks() {
        // Use our Stack, so that a fault in the student's cannot hide a repair of the solver.
        let our_stack = OurStack::build(session.program())?;
        start.classpath.clone_from(&our_stack.classpath);
    }
    let seed = session.program().suite().rubric.generated.seed;
    let graded = set.cases.iter().chain(&set.large_case);
    let graded = graded.map(|case| (Some(case.id()), case.clone()));
    let held_out = held_out_cases(spec, seed)
        .into_iter()
        .map(|case| (None, case));

    let judge = Rc::new(MazeJudge::new(spec, false));
    let mut trials = Vec::new();
    for (check, case) in graded.chain(held_out) {
        if case.maze.cells() <= MAX_SMALL_CELLS {
            trials.push(maze_trial(spec, &start, judge.clone(), check, case));
        }
    }
    if spec.backtracks() && spec.main.is_none() {
        trials.push(member_trial(spec, start));
    }
    Ok(trials)
}

/// Wide mazes and tall ones, from another seed than the graded cases have.
fn held_out_cases(spec: &MazeSpec, seed: u64) -> Vec<Case> {
    let mut cases = Vec::new();
    for (_, maze) in generate::mazes(!seed, spec.walled()).take(HELD_OUT_MAZES) {
        if let Some(transposed) = transposed(&maze) {
            cases.extend(Case::in_each_mode(spec, "", &transposed));
        }
        cases.extend(Case::in_each_mode(spec, "", &maze));
    }
    cases
}

fn transposed(maze: &Maze) -> Option<Maze> {
    Maze::from_fn(
        maze.cols(),
        maze.rows(),
        swap_row_and_column(maze.start()),
        swap_row_and_column(maze.goal()),
        |at| !maze.is_open(swap_row_and_column(at)),
    )
}

fn swap_row_and_column(at: Position) -> Position {
    Position::new(at.col, at.row)
}

fn maze_trial<'k>(
    spec: &MazeSpec,
    start: &Start,
    judge: Rc<MazeJudge<'k>>,
    check: Option<CheckId>,
    case: Case,
) -> Trial<'k> {
    let request = start.request(&case.input(spec));
    let mut size = case.maze.cells();
    if case
        .fewest_steps()
        .is_none_or(|steps| steps < FEWEST_TELLING_STEPS)
    {
        size += TRIVIAL_MAZE_PENALTY;
    }
    Trial {
        check,
        size,
        is_known_to_end: false,
        run: Box::new(move |session: &mut Session<'_>, variant: &Variant| {
            let seen = session.observe(&request.on(variant), LimitTier::Exploring)?;
            Ok(nearness(&judge, &case, &seen))
        }),
    }
}

/// How near a run comes to passing. Its wording is ignored, since a broken program may not have
/// shown us yet which words it uses.
fn nearness(judge: &MazeJudge<'_>, case: &Case, seen: &Observation) -> Nearness {
    let run = judge.judge(case, seen);
    let Ok(reading) = &run.reading else {
        return Nearness::Broken;
    };
    if run.verdict.passed() || judge.shows_right_path(case, seen) {
        return if reading.flaws.iter().all(is_cosmetic) {
            Nearness::Right
        } else {
            Nearness::Close
        };
    }
    match run.verdict.credit {
        Credit::Nothing if run.has_right_verdict() => Nearness::Partial,
        Credit::Nothing => Nearness::Wrong,
        _ => Nearness::Close,
    }
}

fn is_cosmetic(flaw: &Verdict) -> bool {
    flaw.finding().is_some_and(FindingId::is_cosmetic)
}

/// One trial for all three of [`MEMBER_CHECKS`]. It takes many runs, so it is tried last.
fn member_trial(spec: &MazeSpec, start: Start) -> Trial<'_> {
    Trial {
        check: Some(MAZES.check(MEMBER_CHECKS[0])),
        size: MAX_SMALL_CELLS + TRIVIAL_MAZE_PENALTY + 1,
        is_known_to_end: false,
        run: Box::new(move |session: &mut Session<'_>, variant: &Variant| {
            let verdicts = member_checks::run(spec, session, &start, variant)?;
            let passed = verdicts.iter().flatten().filter(|verdict| verdict.passed());
            Ok(match passed.count() {
                0 => Nearness::Broken,
                1 => Nearness::Wrong,
                2 => Nearness::Partial,
                _ => Nearness::Right,
            })
        }),
    }
}
