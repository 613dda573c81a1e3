//! `--audit`: finds the modelled mistakes that no case would expose, and a maze for each.

use anyhow::Result;
use mazegrade::Maze;

use super::Exit;
use crate::checks::mazes::{MODEL_BUDGET, exposes};
use crate::course::generate::scattered;
use crate::course::{Case, Mode, Suite};
use crate::judge::diagnose::MistakeModel;
use crate::judge::shrink::shrink;
use crate::report::page::{Page, Tone};
use crate::text::count;

/// How many small mazes are tried for one that exposes a mistake.
const SEARCHED: usize = 20_000;

pub fn audit(suites: &[Suite]) -> Result<Exit> {
    super::warn(suites);
    let (mut page, mut exit) = (Page::for_terminal(), Exit::Passed);
    for suite in suites {
        let (name, modes) = (suite.assignment.name(), suite.assignment.modes());
        let mut cases: Vec<&Case> = suite.cases.iter().collect();
        cases.sort_by_key(|case| case.maze.cells());
        // Variants of one mistake share its message, and are listed once.
        let (mut modelled, mut missed): (Vec<String>, Vec<String>) = (Vec::new(), Vec::new());
        for theory in suite
            .assignment
            .theories()
            .iter()
            .filter(|theory| theory.mistakes.len() == 1)
        {
            let mistake = &theory.mistakes[0];
            // A program can have its order wrong for one agenda alone.
            for modes in modes.chunks(if mistake.id == "search-order" {
                1
            } else {
                modes.len()
            }) {
                let with = if let [Some(agenda)] = modes {
                    format!(" with a {agenda}")
                } else {
                    String::new()
                };
                let title = format!("{}{with}: {}", mistake.id, mistake.message);
                let exposed = || {
                    cases.iter().any(|it| {
                        modes.contains(&it.agenda) && exposes(suite, theory, &it.maze, it.agenda)
                    })
                };
                if !missed.contains(&title) && !exposed() {
                    page.toned(0, Tone::Bad, &format!("{name}: no case exposes {title}"));
                    if let Some(maze) = offer(suite, theory, modes)? {
                        page.line(
                            2,
                            &format!(
                                "This maze would. Save it as {}, and run --bless:",
                                suite.path("NAME.maze").display()
                            ),
                        );
                        suite
                            .assignment
                            .maze_file(&maze, "")
                            .lines()
                            .for_each(|row| page.line(0, row));
                    }
                    page.line(0, "");
                    missed.push(title.clone());
                }
                modelled.extend((!modelled.contains(&title)).then_some(title));
            }
        }
        let exposed = modelled.len() - missed.len();
        page.line(
            0,
            &format!(
                "{name}: the cases expose {exposed} of {}",
                count(modelled.len(), "modelled mistake")
            ),
        );
        exit = exit.max(if missed.is_empty() {
            Exit::Passed
        } else {
            Exit::Failed
        });
    }
    page.print()?;
    Ok(exit)
}

fn offer(suite: &Suite, theory: &MistakeModel, modes: &[Mode]) -> Result<Option<Maze>> {
    let walled = suite.assignment.walled();
    let shows = |maze: &Maze| {
        modes
            .iter()
            .any(|&agenda| exposes(suite, theory, maze, agenda))
    };
    let found = scattered(2, 6, walled).take(SEARCHED).find(shows);
    found
        .map(|maze| shrink(&maze, walled, MODEL_BUDGET, |maze| Ok(shows(maze))))
        .transpose()
}
