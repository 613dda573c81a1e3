//! Whether the expected files of a suite are fit to grade by.

use anyhow::{Result, ensure};

use super::comparing::judge::MazeJudge;
use crate::course::{Case, Suite};
use crate::result::observation::Observation;
use crate::text::{lines, some_of};

/// The reference's text must be there word for word. A model's may be in its own words, and need
/// only show the right path.
pub fn is_blessed(suite: &Suite, case: &Case) -> bool {
    let Some(expected) = &case.expected else {
        return false;
    };
    if suite.has_model() {
        let judge = MazeJudge::new(&suite.assignment, false);
        return judge.shows_right_path(case, &Observation::printed(expected));
    }
    lines(expected) == lines(&suite.assignment.expected(&case.maze, case.agenda))
}

/// Refuses to grade by a case whose expected text is missing or wrong.
pub fn require(suite: &Suite) -> Result<()> {
    let mut stale = Vec::new();
    for case in suite.stored().filter(|case| !is_blessed(suite, case)) {
        stale.push(case.expected_file());
    }
    for case in suite
        .text_cases
        .iter()
        .filter(|case| case.expected.is_none())
    {
        stale.push(case.expected_file());
    }
    let paths: Vec<String> = stale
        .iter()
        .map(|file| suite.path(file).display().to_string())
        .collect();
    ensure!(
        paths.is_empty(),
        "expected text is missing or out of date: {}. Run with --bless first",
        some_of(&paths)
    );
    Ok(())
}
