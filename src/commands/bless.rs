//! `--bless`: rewrites the expected files that differ from the verified answer of the reference,
//! or of the course's own model.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use mazegrade::Maze;

use super::Exit;
use super::cli::Options;
use super::console::{say, warn};
use crate::course::{ASSIGNMENT_FILE, Case, MODEL, Mode, Suite, embedded_mazes};
use crate::kinds::mazes::comparing::judge::{MAX_SMALL_CELLS, MazeJudge};
use crate::kinds::mazes::diagnosing::shrink::shrink;
use crate::kinds::mazes::keys;
use crate::program::candidate::Candidate;
use crate::program::session::LimitTier;
use crate::program::toolchain::Toolchain;
use crate::report::page::Page;
use crate::result::diff::diff;
use crate::result::ending::abnormal_exit;
use crate::result::observation::Observation;
use crate::result::{CheckId, Evidence};
use crate::text::{count, lines};
use crate::{files, grade};

/// An expected file, what it holds, and what it should.
struct Expected {
    id: CheckId,
    path: PathBuf,
    old: Option<String>,
    new: String,
}

impl Expected {
    fn of(suite: &Suite, case: &Case, new: String) -> Self {
        Self {
            id: case.id(),
            path: suite.path(&case.expected_file()),
            old: case.expected.clone(),
            new,
        }
    }
}

/// The reference's answer for the maze `name`, once a check that does not share its search agrees.
pub fn verified(suite: &Suite, name: &str, maze: &Maze, agenda: Mode) -> Result<String> {
    let answer = suite.assignment.expected(maze, agenda);
    match MazeJudge::new(&suite.assignment, false).verify(maze, agenda, &answer) {
        Ok(()) => Ok(answer),
        Err(fault) => Err(anyhow!(
            "the reference's answer for {name} is wrong, which is a bug in mazegrade: {fault}"
        )),
    }
}

pub fn bless(suites: &[Suite], options: &Options) -> Result<Exit> {
    warn(suites);
    let mut all = Vec::new();
    for suite in suites {
        if suite.has_model() {
            let tools = Toolchain::new(!options.no_sandbox, 1, &options.secrets())?;
            all.extend(grade::model::run(&tools, suite, |model| {
                from_model(suite, model)
            })?);
        } else if suite.assignment.opaque {
            bail!(
                "an opaque assignment takes its expected text from a solution in {}",
                suite.path(MODEL).display()
            );
        } else {
            for case in suite.stored() {
                all.push(Expected::of(
                    suite,
                    case,
                    verified(suite, &case.name, &case.maze, case.agenda)?,
                ));
            }
        }
    }
    all.retain(|file| options.selected().includes(&file.id));
    let is_same = |file: &Expected| {
        file.old
            .as_ref()
            .is_some_and(|old| lines(old) == lines(&file.new))
    };
    let (unchanged, changes): (Vec<Expected>, Vec<Expected>) = all.into_iter().partition(is_same);

    // Every file is written before anything is shown, so that a closed pipe cannot stop the job.
    for file in &changes {
        files::update(&file.path, &file.new)?;
    }
    let mut page = Page::for_terminal();
    for file in &changes {
        let did = if file.old.is_some() {
            "updated"
        } else {
            "created"
        };
        page.line(0, &format!("{did} {}", file.path.display()));
        if let Some(old) = &file.old {
            page.evidence(2, &diff(old, &file.new));
        }
    }
    page.print()?;
    say(&format!(
        "{} written, {} unchanged",
        count(changes.len(), "expected file"),
        unchanged.len()
    ))?;
    Ok(Exit::Passed)
}

/// What the model prints for `input`, which it must finish in good order.
fn run(model: &mut dyn Candidate, what: &str, input: &str, agenda: Mode) -> Result<Observation> {
    let seen = model.solve(input, agenda, LimitTier::Large(4 * input.len()), &|_| true)?;
    match abnormal_exit(&seen) {
        Some(ending) => bail!("the model fails on {what}: {}", ending.message),
        None => Ok(seen),
    }
}

fn from_model(suite: &Suite, model: &mut dyn Candidate) -> Result<Vec<Expected>> {
    let mut all = Vec::new();
    for case in &suite.text_cases {
        let [new, again] = [(); 2].map(|()| run(model, &case.file, &case.input, case.agenda));
        let new = new?.stdout;
        if new != again?.stdout {
            bail!(
                "the model prints another text each time it is run on {}, so no student could match it",
                case.file
            );
        }
        all.push(Expected {
            id: case.id(),
            path: suite.path(&case.expected_file()),
            old: case.expected.clone(),
            new,
        });
    }
    if suite.assignment.opaque {
        return Ok(all);
    }

    // The shipped mazes show any disagreement that the course's own would miss, and a student meet.
    let assignment = &suite.assignment;
    let mut cases = suite.cases.clone();
    for maze in embedded_mazes(assignment)
        .iter()
        .filter(|maze| maze.cells() <= MAX_SMALL_CELLS)
    {
        cases.extend(
            assignment
                .modes()
                .iter()
                .map(|&it| Case::made_up(assignment, "a shipped maze", maze, it)),
        );
    }
    let mut runs = Vec::new();
    for case in cases {
        let seen = run(
            model,
            &case.name,
            &assignment.maze_file(&case.maze, &case.name),
            case.agenda,
        )?;
        runs.push((case, seen));
    }
    let judge = MazeJudge::new(assignment, false);
    let wrong = runs
        .iter()
        .filter(|(case, seen)| !judge.shows_right_path(case, seen));
    if let Some((case, _)) = wrong.min_by_key(|(case, _)| case.maze.cells()) {
        bail!("{}", disagreement(suite, model, case, &runs)?.trim_end());
    }
    for (case, seen) in runs.into_iter().filter(|(case, _)| !case.generated) {
        let checked = judge.verify(&case.maze, case.agenda, &seen.stdout);
        checked
            .map_err(|fault| anyhow!("the model's answer for {} is wrong: {fault}", case.name))?;
        all.push(Expected::of(suite, &case, seen.stdout));
    }
    Ok(all)
}

/// Shows the smallest maze on which the model and assignment.toml part, and the keys that would fit.
fn disagreement(
    suite: &Suite,
    model: &mut dyn Candidate,
    case: &Case,
    runs: &[(Case, Observation)],
) -> Result<String> {
    let assignment = &suite.assignment;
    let judge = MazeJudge::new(assignment, false);
    let (budget, command) = (model.exploring_budget(), model.command(case.agenda));
    let mut try_on = |maze: &Maze| {
        model.solve(
            &assignment.maze_file(maze, ""),
            case.agenda,
            LimitTier::Exploring,
            &|_| true,
        )
    };
    let small = shrink(&case.maze, assignment.walled(), budget, |maze| {
        Ok(!judge.shows_right_path(
            &Case::made_up(assignment, "", maze, case.agenda),
            &try_on(maze)?,
        ))
    })?;
    let verdict = judge
        .judge(
            &Case::made_up(assignment, "", &small, case.agenda),
            &try_on(&small)?,
        )
        .verdict;

    let mut page = Page::default();
    let settings = suite.path(ASSIGNMENT_FILE);
    page.line(
        0,
        &format!(
            "the model disagrees with {}, so nothing is blessed",
            settings.display()
        ),
    );
    let maze = assignment.maze_file(&small, "");
    page.evidence(
        2,
        &Evidence::Smallest {
            maze,
            command,
            message: verdict.message,
            evidence: verdict.evidence,
        },
    );
    let fitting = keys::that_would_fit(assignment, runs);
    for (index, keys) in fitting.iter().enumerate() {
        page.line(
            0,
            if index == 0 {
                "The model would fit with this in [search]:"
            } else {
                "or with:"
            },
        );
        for key in keys.lines() {
            page.line(2, key);
        }
    }
    if fitting.is_empty() {
        page.line(0, "No keys of [search] fit it. Look at [maze], [output] and [words], or at the model itself.");
    }
    Ok(page.text)
}
