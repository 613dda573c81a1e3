//! `--audit`: finds the modelled mistakes that no case would expose, and a maze for each.

use anyhow::Result;
use itertools::Itertools;
use mazegrade::Maze;

use super::Exit;
use super::console::warn;
use crate::course::{Mode, Suite};
use crate::kinds::mazes::diagnosing::exposure::{Modelled, modelled};
use crate::kinds::mazes::diagnosing::shrink::{MODEL_BUDGET, shrink};
use crate::kinds::mazes::findings::SEARCH_ORDER;
use crate::kinds::mazes::generate::scattered;
use crate::report::page::{Page, Tone};
use crate::text::count;

/// How many small mazes are tried for one that exposes a mistake.
const SEARCHED: usize = 20_000;

pub fn audit(suites: &[Suite]) -> Result<Exit> {
    warn(suites);
    let mut page = Page::for_terminal();
    let mut exit = Exit::Passed;
    for suite in suites {
        if !audit_suite(suite, &mut page)? {
            exit = Exit::Failed;
        }
    }
    page.print()?;
    Ok(exit)
}

/// Tells whether the cases expose every modelled mistake.
fn audit_suite(suite: &Suite, page: &mut Page) -> Result<bool> {
    let (name, all_modes) = (&suite.assignment.name, suite.assignment.modes());
    if suite.assignment.opaque {
        page.line(
            0,
            &format!("{name}: its cases are opaque, so no mistake is modelled"),
        );
        return Ok(true);
    }
    let cases = suite
        .cases
        .iter()
        .sorted_by_key(|case| case.maze.cells())
        .collect_vec();
    // Variants of one mistake share its message, and are listed once.
    let mut titles: Vec<String> = Vec::new();
    let mut missed: Vec<String> = Vec::new();
    for mistake in modelled(&suite.assignment) {
        // A program can have its order wrong for one agenda alone.
        let together = if mistake.id() == SEARCH_ORDER {
            1
        } else {
            all_modes.len()
        };
        for modes in all_modes.chunks(together) {
            let with = if let [Some(agenda)] = modes {
                format!(" with a {agenda}")
            } else {
                String::new()
            };
            let title = format!("{}{with}: {}", mistake.id(), mistake.message());
            titles.push(title.clone());
            let mut in_modes = cases.iter().filter(|case| modes.contains(&case.agenda));
            if missed.contains(&title)
                || in_modes.any(|case| mistake.fails(&case.maze, case.agenda))
            {
                continue;
            }
            page.toned(0, Tone::Bad, &format!("{name}: no case exposes {title}"));
            if let Some(maze) = offer(suite, &mistake, modes)? {
                let path = suite.path("NAME.maze");
                page.line(
                    2,
                    &format!(
                        "This maze would. Save it as {}, and run --bless:",
                        path.display()
                    ),
                );
                for row in suite.assignment.maze_file(&maze, "").lines() {
                    page.line(0, row);
                }
            }
            page.line(0, "");
            missed.push(title);
        }
    }
    let all = titles.iter().unique().count();
    let exposed = all - missed.len();
    page.line(
        0,
        &format!(
            "{name}: the cases expose {exposed} of {}",
            count(all, "modelled mistake")
        ),
    );
    Ok(missed.is_empty())
}

fn offer(suite: &Suite, mistake: &Modelled<'_>, modes: &[Mode]) -> Result<Option<Maze>> {
    let walled = suite.assignment.walled();
    let shows = |maze: &Maze| modes.iter().any(|&agenda| mistake.fails(maze, agenda));
    match scattered(2, 6, walled).take(SEARCHED).find(shows) {
        Some(maze) => Ok(Some(shrink(&maze, walled, MODEL_BUDGET, |maze| {
            Ok(shows(maze))
        })?)),
        None => Ok(None),
    }
}
