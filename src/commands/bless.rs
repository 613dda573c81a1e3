//! `--bless`: rewrites the expected files that differ from the reference's verified answer.

use anyhow::{Result, anyhow};
use mazegrade::Maze;

use super::{Exit, say};
use crate::course::{Mode, Suite};
use crate::files;
use crate::judge::diff::diff;
use crate::judge::mazes::MazeJudge;
use crate::report::page::Page;
use crate::result::Selection;
use crate::text::count;

/// The reference's answer for the maze called `name`, once a check that does not share its search agrees.
pub fn verified(suite: &Suite, name: &str, maze: &Maze, agenda: Mode) -> Result<String> {
    let answer = suite.assignment.expected(maze, agenda);
    match MazeJudge::new(&suite.assignment, false).verify(maze, agenda, &answer) {
        Ok(()) => Ok(answer),
        Err(fault) => Err(anyhow!(
            "the reference's answer for {name} is wrong, which is a bug in mazegrade: {fault}"
        )),
    }
}

pub fn bless(suites: &[Suite], only: &Selection) -> Result<Exit> {
    super::warn(suites);
    let (mut changes, mut unchanged) = (Vec::new(), 0);
    for suite in suites {
        for case in suite.stored().filter(|case| only.includes(&case.id())) {
            if suite.is_blessed(case) {
                unchanged += 1;
            } else {
                changes.push((
                    suite.path(&case.expected_file()),
                    &case.expected,
                    verified(suite, &case.name, &case.maze, case.agenda)?,
                ));
            }
        }
    }
    // Every file is written before anything is shown, so that a closed pipe cannot leave the job half done.
    changes
        .iter()
        .try_for_each(|(path, _, answer)| files::update(path, answer))?;
    let mut page = Page::for_terminal();
    for (path, old, answer) in &changes {
        page.line(
            0,
            &format!(
                "{} {}",
                if old.is_some() { "updated" } else { "created" },
                path.display()
            ),
        );
        if let Some(old) = old {
            page.evidence(2, &diff(old, answer));
        }
    }
    page.print()?;
    say(&format!(
        "{} written, {unchanged} unchanged",
        count(changes.len(), "expected file")
    ))?;
    Ok(Exit::Passed)
}
