//! `manual`: an item that is always a person's to mark.

use anyhow::Result;
use serde::Deserialize;

use super::kind::Kind;
use crate::program::session::Session;
use crate::result::{CheckId, CheckResults, Evidence, Verdict};
use crate::text::decode;

const SHOWN_LINES: usize = 300;
const SHOWN_WIDTH: usize = 100;

#[derive(Deserialize)]
pub struct Manual {
    check: CheckId,
    about: String,
    /// The file of answers that the marker reads, if there is one.
    shows: Option<String>,
}

impl Kind for Manual {
    fn checks(&self) -> Vec<CheckId> {
        vec![self.check.clone()]
    }

    fn judge(&self, session: &mut Session<'_>, results: &mut CheckResults) -> Result<()> {
        let mut verdict = Verdict::manual(&self.about);
        if let Some(role) = &self.shows {
            let file = session.program.names().of(role);
            // Answers are often typed a paragraph to a line.
            let text = session
                .program
                .project
                .files
                .get(file)
                .map(|it| textwrap::fill(&decode(it), SHOWN_WIDTH));
            verdict = match text.and_then(|text| Evidence::output(file, &text, SHOWN_LINES)) {
                Some(answers) => verdict.showing([answers]),
                None => Verdict::manual(format!("no answers were handed in as {file}")),
            };
        }
        results.record(self.check.clone(), verdict);
        Ok(())
    }
}
