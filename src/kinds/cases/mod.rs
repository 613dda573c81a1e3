//! The `mazes` group of an opaque assignment: each case is judged on its expected text alone.

use anyhow::Result;
use itertools::Itertools;

use crate::course::{Suite, TextCase};
use crate::program::candidate::Candidate;
use crate::program::session::LimitTier;
use crate::result::check_results::CheckResults;
use crate::result::diff::diff;
use crate::result::ending::abnormal_exit;
use crate::result::observation::Observation;
use crate::result::{Evidence, Symptom, Verdict};
use crate::text::lines;

pub fn check(
    suite: &Suite,
    candidate: &mut dyn Candidate,
    results: &mut CheckResults<'_>,
) -> Result<()> {
    // The hidden cases go last, since a visible run after one needs a new JVM.
    for case in suite
        .text_cases
        .iter()
        .sorted_by_key(|case| suite.rubric.hides(&case.id()))
    {
        candidate.set_hidden(suite.rubric.hides(&case.id()));
        let passes = |seen: &Observation| verdict(case, seen).passed();
        let seen = candidate.solve(&case.input, case.agenda, LimitTier::Light, &passes)?;
        results.record(case.id(), verdict(case, &seen));
    }
    Ok(())
}

fn verdict(case: &TextCase, seen: &Observation) -> Verdict {
    let expected = case.expected.as_deref().unwrap_or_default();
    if let Some(ending) = abnormal_exit(seen) {
        return ending;
    }
    if lines(expected) == lines(&seen.stdout) {
        return Verdict::pass();
    }
    Verdict::fail(Symptom::WRONG_TEXT, "the output is not the expected text")
        .showing(Evidence::output("The input", &case.input, 20))
        .showing([diff(expected, &seen.stdout)])
        .showing(Evidence::output("On stderr", &seen.stderr, 8))
}
