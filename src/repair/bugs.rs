//! A repair: some edits to a program, and what they show of its bugs.

use anyhow::Result;
use itertools::Itertools;

use super::fixes::Fix;
use super::scorecard::{Failure, Scorecard};
use super::trial::Checks;
use crate::intake::project::Source;
use crate::java::edit::{Edit, edited, line_of};
use crate::java::tokens::tokens;
use crate::program::session::Session;
use crate::result::{CheckId, Evidence, Group, Hint, Place, Status};
use crate::text::count;

/// One edit of a repair.
#[derive(Clone)]
pub struct RepairedPlace {
    pub place: Place,
    /// The edit, as a marker is shown it.
    pub edit: Evidence,
}

/// Some edits to a program, and how it does with them.
#[derive(Clone)]
pub struct Repair {
    /// The sources, with the edits made.
    pub sources: Vec<Source>,
    /// The edits, in the order in which they were found.
    pub places: Vec<RepairedPlace>,
    pub scorecard: Scorecard,
}

/// What a repair says of the program that it was made to.
pub struct Explanation {
    pub places: Vec<RepairedPlace>,
    /// The checks that it set out to explain.
    pub symptoms: Vec<CheckId>,
    /// The checks that its bugs answer for.
    pub checks: Vec<CheckId>,
    /// Ends the sentence that begins "one change near line 7".
    pub effect: String,
}

impl Repair {
    /// Adds `fix` to `source` and judges the result in full, unless it does not compile.
    pub fn with_fix(
        &self,
        session: &mut Session<'_>,
        source: &Source,
        fix: &Fix,
        checks: &dyn Checks,
    ) -> Result<Option<Self>> {
        let program = session.program();
        let text = apply_keeping_lines(&source.text, fix);
        let mut sources = self.sources.clone();
        for copy in sources.iter_mut().filter(|copy| copy.path == source.path) {
            copy.text.clone_from(&text);
        }
        let changed = program.with_sources(sources)?;
        if changed.sound_sources().len() < program.sound_sources().len() {
            return Ok(None);
        }
        let mut places = self.places.clone();
        places.push(RepairedPlace {
            place: Place {
                file: source.handed_in_as.clone(),
                line: reported_line(&source.text, fix),
            },
            edit: Evidence::edit(&source.text, &text),
        });
        let scorecard = session.with_copy(&changed, |copy| checks.judge(copy))?;
        Ok(Some(Self {
            scorecard,
            sources: changed.project.sources,
            places,
        }))
    }

    /// A hint for each edit of a repair that makes `group` pass.
    pub fn hints(&self, group: Group) -> Vec<Hint> {
        let others = if self.places.len() > 1 {
            " and the others"
        } else {
            ""
        };
        self.places
            .iter()
            .map(|repaired| Hint {
                file: repaired.place.file.clone(),
                line: repaired.place.line,
                message: format!("With this edit{others}, every check in {group} passes"),
                evidence: vec![repaired.edit.clone()],
            })
            .collect()
    }

    /// What this repair says of a program that did as `before`. `is_symptom` picks the failures that
    /// it was meant to remove.
    pub fn explain(
        &self,
        before: &Scorecard,
        is_symptom: &dyn Fn(&Failure) -> bool,
    ) -> Explanation {
        let checks_with_symptoms = |scorecard: &Scorecard| {
            let symptoms = scorecard
                .failures
                .iter()
                .filter(|failure| is_symptom(failure));
            symptoms
                .flat_map(|failure| failure.checks.clone())
                .collect_vec()
        };
        let symptoms = checks_with_symptoms(before);
        let left = checks_with_symptoms(&self.scorecard);
        let mut checks = Vec::new();
        let mut passing = 0;
        for (before, after) in before.checks.iter().zip(&self.scorecard.checks) {
            let passes = before.status.is_failure() && after.status == Status::Pass;
            if passes || (symptoms.contains(&before.id) && !left.contains(&before.id)) {
                checks.push(before.id.clone());
                passing += usize::from(passes);
            }
        }
        let edits = self.places.len();
        let effect = if edits > 1 {
            format!("is one of {edits} that together repair this failure")
        } else if passing < checks.len() {
            "removes this failure".to_owned()
        } else if left.is_empty() {
            format!("makes the {} pass", count(passing, "failed check"))
        } else {
            format!("makes {passing} of the failed checks pass")
        };
        Explanation {
            places: self.places.clone(),
            symptoms,
            checks,
            effect,
        }
    }
}

/// The line that the student is told of.
fn reported_line(source: &str, fix: &Fix) -> usize {
    let (before, after) = source.split_at(fix.place());
    // Code that is added at the end of a block belongs with the statement before the brace.
    if after.starts_with('}') {
        line_of(source, before.trim_end().len())
    } else {
        line_of(source, before.len())
    }
}

/// Applies `fix` so that every line keeps its number, and later reports still match the original.
fn apply_keeping_lines(source: &str, fix: &Fix) -> String {
    let edits = fix
        .edits
        .iter()
        .map(|edit| Edit::in_place(source, edit.range.clone(), &on_one_line(&edit.text)))
        .collect_vec();
    edited(source, &edits)
}

/// `code` with a space for each gap between tokens that spans lines, along with any comment in it.
fn on_one_line(code: &str) -> String {
    let mut joined = code.to_owned();
    for (token, next) in tokens(code).iter().tuple_windows() {
        if token.line != next.line {
            joined = joined.replacen(&code[token.end()..next.start], " ", 1);
        }
    }
    joined
}
