//! Tells which assignment a submission answers.

use crate::course::assignment::BUILT_IN;
use crate::course::{Assignment, Suite};
use crate::intake::project::Project;

/// The suite of the assignment that `project` looks like, or why there is nothing to grade it by.
pub fn choose_suite<'s>(suites: &'s [Suite], project: &Project) -> Result<&'s Suite, String> {
    project.require_java()?;
    let score = |assignment: &Assignment| detection_score(assignment, project);
    if let [only] = suites {
        let is_in_doubt = !only.named_by_user && !only.assignment.is_own;
        if is_in_doubt
            && score(&only.assignment) == 0
            && let Some(other) = BUILT_IN.iter().find(|it| score(it) > 0)
        {
            return Err(format!(
                "this looks like {}, and there are no cases for it; --assignment overrides that",
                other.name
            ));
        }
        return Ok(only);
    }
    let best = suites.iter().map(|it| score(&it.assignment)).max();
    let mut likeliest = suites
        .iter()
        .filter(|it| Some(score(&it.assignment)) == best);
    match (likeliest.next(), likeliest.next()) {
        (Some(suite), None) => Ok(suite),
        _ => Err("cannot tell which assignment this is; name it with --assignment".to_owned()),
    }
}

/// How many signs there are that `project` answers `assignment`.
fn detection_score(assignment: &Assignment, project: &Project) -> usize {
    let signs = &assignment.detect;
    // The sources are not parsed yet, so that a submission can be turned away without Java.
    let has_class = |name: &&String| project.sources.iter().any(|it| it.given_class() == **name);
    let has_word = |word: &&String| project.sources.iter().any(|it| it.text.contains(*word));
    let classes = signs.classes.iter().filter(has_class).count();
    let files = signs.files.iter().filter(|it| project.has_file(it)).count();
    classes + files + 2 * signs.words.iter().filter(has_word).count()
}
