//! Cases that a program is given as a file, and for which it must print just the expected text.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::cases::{TextCase, TextCases, require_model};
use crate::checks::kind::{Blessed, Kind, Material};
use crate::checks::results::CheckResults;
use crate::checks::runs::{Run, RunInput, WantedPart};
use crate::course::Suite;
use crate::course::files::Files;
use crate::course::provenance::Transcript;
use crate::diff::diff;
use crate::program::candidate::{Candidate, EntryPoint};
use crate::program::ending::abnormal_exit;
use crate::program::session::Session;
use crate::program::session::limits::LimitTier;
use crate::repair::trial::{Nearness, Trial};
use crate::result::observation::Observation;
use crate::result::{CheckId, Evidence, Symptom, Verdict};
use crate::sandbox::request::Request;
use crate::text::lines;

const SHOWN_INPUT_LINES: usize = 20;
const SHOWN_ERROR_LINES: usize = 8;
/// How much work a byte of an input may be, since we cannot tell what it means.
const SIZE_PER_BYTE: usize = 10;

pub struct FileCases {
    pub cases: TextCases,
    pub entry: Arc<dyn EntryPoint>,
}

fn verdict(case: &TextCase, seen: &Observation) -> Verdict {
    let input = Evidence::output("The input", &case.input.text, SHOWN_INPUT_LINES);
    if let Some(ending) = abnormal_exit(seen) {
        return ending.showing(input);
    }
    if lines(case.expected_text()) == lines(&seen.stdout) {
        return Verdict::pass();
    }
    Verdict::fail(Symptom::WRONG_TEXT, "the output is not the expected text")
        .showing(input)
        .showing([diff(case.expected_text(), &seen.stdout)])
        .showing(Evidence::output(
            "On stderr",
            &seen.stderr,
            SHOWN_ERROR_LINES,
        ))
}

impl FileCases {
    /// Records a verdict on each case, for a program in any language.
    pub fn check(&self, candidate: &mut dyn Candidate, results: &mut CheckResults) -> Result<()> {
        // The hidden cases go last, since a visible run after one needs a new JVM.
        for case in self
            .cases
            .iter()
            .sorted_by_key(|case| case.input.visibility)
        {
            let seen = candidate.solve(&case.input, LimitTier::Light, &|seen| {
                verdict(case, seen).passed()
            })?;
            results.record(case.id.clone(), verdict(case, &seen));
        }
        Ok(())
    }
}

impl Kind for FileCases {
    fn checks(&self) -> Vec<CheckId> {
        self.cases.ids()
    }

    fn judge(&self, session: &mut Session<'_>, results: &mut CheckResults) -> Result<()> {
        match self.entry.find(session)? {
            Ok(start) => self.check(&mut start.in_session(session), results)?,
            Err(verdict) => results.record_all(&self.checks(), &verdict),
        }
        Ok(())
    }

    fn trials(&self, session: &mut Session<'_>) -> Result<Vec<Trial<'_>>> {
        let Ok(start) = self.entry.find(session)? else {
            return Ok(Vec::new());
        };
        let mut trials = Vec::new();
        for case in self.cases.iter() {
            let request = Request {
                size: Some(SIZE_PER_BYTE * case.input.text.len()),
                ..start.request(&case.input)
            };
            trials.push(Trial {
                check: Some(case.id.clone()),
                size: case.input.text.len(),
                is_known_to_end: false,
                run: Box::new(move |session, variant| {
                    let seen = session.observe(&request.on(variant), LimitTier::Exploring)?;
                    Ok(match abnormal_exit(&seen) {
                        Some(_) => Nearness::Broken,
                        None if verdict(case, &seen).passed() => Nearness::Right,
                        None => Nearness::Wrong,
                    })
                }),
            });
        }
        Ok(trials)
    }

    fn runs(&self, suite: &Suite) -> Vec<Run> {
        let mut runs = Vec::new();
        for case in self.cases.iter() {
            let same_input = self.cases.iter().filter(|other| other.file == case.file);
            let expected = lines(case.expected_text());
            runs.push(Run {
                reveals: same_input.map(|other| other.id.clone()).collect(),
                main: suite.definition.main.clone().unwrap_or_default(),
                arguments: case.input.arguments(),
                input: Some(RunInput {
                    file: case.input.file.clone(),
                    text: case.input.text.clone(),
                }),
                wanted: vec![expected.into_iter().map(WantedPart::text).collect()],
                ..Run::of(case.id.clone())
            });
        }
        runs
    }

    fn material(&self) -> Option<&dyn Material> {
        Some(self)
    }
}

impl Material for FileCases {
    fn files(&self) -> Vec<String> {
        self.cases.files()
    }

    fn stale_files(&self, _: &Suite) -> Vec<String> {
        self.cases.stale_files()
    }

    fn transcripts(&self) -> Vec<Transcript> {
        self.cases.transcripts()
    }

    fn gives_every_answer_away(&self, suite: &Suite) -> bool {
        suite.rubric.shows_all(&self.checks())
    }

    fn self_check(&self, suite: &Suite) -> Vec<(CheckId, Verdict)> {
        self.cases.self_check(suite)
    }

    fn bless(&self, suite: &Suite, model: Option<&mut Session<'_>>) -> Result<Vec<Blessed>> {
        let model = require_model(suite, model)?;
        let start = self.entry.find_in_model(model)?;
        let delivery = "the file's name as its first argument";
        self.cases.bless(model, delivery, |model, case| {
            Ok(start.run_model(model, &case.file, &case.input)?.stdout)
        })
    }

    fn for_students(&self, suite: &Suite) -> Result<(Files, Vec<CheckId>)> {
        Ok(self.cases.for_students(suite))
    }
}
