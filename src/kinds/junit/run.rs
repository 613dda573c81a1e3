//! The `junit` group: each of the course's own tests, run by real JUnit beside the student's code.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;

use super::hiding::Hiding;
use super::listing::{Framework, Test};
use crate::course::TESTS;
use crate::intake::project::{Source, file_name};
use crate::program::Program;
use crate::program::build::Build;
use crate::program::limits::LimitTier;
use crate::program::session::Session;
use crate::program::support::{DRIVERS, LIBRARY};
use crate::result::check_results::CheckResults;
use crate::result::ending::{abnormal_exit, place};
use crate::result::observation::{CompileError, Observation};
use crate::result::{Evidence, Finding, FindingId, ReviewId, Verdict};
use crate::run::jvm::{Jvm, Request};
use crate::text::{clip, without_identity_hashes};

const SHOWN_ERRORS: usize = 4;

/// The visible tests are compiled and run before the hidden ones are anywhere in reach, so that
/// nothing which is said of a visible test can come from a hidden one.
pub fn check(hiding: &Hiding<'_>, program: &Program<'_>, results: &mut CheckResults) -> Result<()> {
    let (hidden, visible): (Vec<&Test>, Vec<&Test>) =
        hiding.tests.iter().partition(|it| results.hides(&it.id()));
    let whole = hiding
        .test_sources()
        .into_iter()
        .map(|(name, text)| (name.to_owned(), text))
        .collect();
    let batches = [
        Batch {
            tests: visible,
            sources: hiding.visible_test_sources(),
            quotable: Some(hiding.public_tests().1),
        },
        Batch {
            tests: hidden,
            sources: whole,
            quotable: None,
        },
    ];
    for batch in batches.iter().filter(|it| !it.tests.is_empty()) {
        batch.check(hiding, program, results)?;
    }
    Ok(())
}

/// Tests that are compiled together.
struct Batch<'s> {
    tests: Vec<&'s Test>,
    /// By their paths in `tests/`.
    sources: BTreeMap<String, String>,
    /// All of those that a report may quote, if students read it.
    quotable: Option<BTreeMap<String, String>>,
}

impl Batch<'_> {
    fn check(
        &self,
        hiding: &Hiding<'_>,
        program: &Program<'_>,
        results: &mut CheckResults,
    ) -> Result<()> {
        let (context, sources) = (&program.context, &program.project.sources);
        let mut all = program.sound_sources();
        let is_the_courses = |own: &Source| {
            self.sources.keys().any(|it| {
                it.trim_end_matches(".java")
                    .replace('/', ".")
                    .ends_with(&own.qualified())
                    && file_name(it) == own.name()
            })
        };
        for own in all
            .extract_if(.., |it| is_the_courses(it))
            .filter(|_| self.quotable.is_some())
        {
            results.note(format!(
                "the course's own {} was used in place of yours for its tests",
                own.name()
            ));
        }
        for (file, text) in &self.sources {
            all.push(Source::new(&source_path(file), text.as_bytes()));
        }
        // No stand-in is at hand here, since a test of the student's Stack must not pass on ours.
        let jars = vec![context.class_dir(TESTS)];
        let library = vec![context.class_dir(LIBRARY)];
        let drivers = [context.class_dir(DRIVERS)];
        let build = Build::of(context, &all, &[&drivers[..], &library, &jars].concat())?;
        let classpath = [vec![build.write_classes(context)?], library].concat();

        let mut setup = context.setup();
        setup.classpath.extend(jars);
        let mut session = Session::new(program, Jvm::new(setup)?);
        let (sound, broken): (Vec<&Test>, Vec<&Test>) = self
            .tests
            .iter()
            .partition(|test| build.has_source(&source_path(&test.file)));
        let mut unnamed: Vec<&str> = Vec::new();
        if self.quotable.is_some() {
            let files = self.sources.keys().filter(|it| hiding.hides_test_file(it));
            unnamed.extend(files.map(|it| file_name(it)));
        }
        for test in sound {
            let driver = match test.framework {
                Framework::Junit4 => "mazegrade.Junit4Driver",
                Framework::Junit5 => "mazegrade.Junit5Driver",
            };
            let request = Request {
                main: driver.to_owned(),
                arguments: vec![test.class.clone(), test.method.clone()],
                classpath: classpath.clone(),
                ..Request::default()
            };
            // One test's timeout must not shorten the time of the next.
            let passes = |seen: &Observation| verdict(seen, sources, &unnamed).passed();
            let seen = session.confirm(&request, LimitTier::Heavy, &passes)?;
            results.record(test.id(), verdict(&seen, sources, &unnamed));
        }
        for tests in broken.chunk_by(|a, b| a.file == b.file) {
            let checks = tests.iter().map(|test| test.id()).collect_vec();
            let verdict = self.does_not_compile(&tests[0].file, &build.errors);
            results.add_finding(Finding {
                checks: checks.clone(),
                ..Finding::of(&checks[0], &verdict)
            });
            for id in checks {
                results.record(id, verdict.clone());
            }
        }
        Ok(())
    }

    fn does_not_compile(&self, file: &str, errors: &[CompileError]) -> Verdict {
        let may_quote = |error: &&CompileError| match &self.quotable {
            Some(public) => public
                .get(file)
                .is_some_and(|text| text.contains(&error.source)),
            None => true,
        };
        let own = errors.iter().filter(|it| it.file == source_path(file));
        let errors: Vec<CompileError> = own.filter(may_quote).take(SHOWN_ERRORS).cloned().collect();
        let message = format!(
            "the course's {file} does not compile against your classes, so none of its tests ran: \
             look for a class or a member that is missing, or not declared as it was asked for"
        );
        Verdict::fail(TEST_FAILED, message).showing([Evidence::Compiler { errors }])
    }
}

/// The path that a test is compiled under, which no file of the student's has.
fn source_path(file: &str) -> String {
    format!("course's {TESTS}/{file}")
}

/// Reads what Outcome.java prints. The trace leaves out the files `unnamed`.
fn verdict(seen: &Observation, sources: &[Source], unnamed: &[&str]) -> Verdict {
    if let Some(ending) = abnormal_exit(seen) {
        return ending.blamed_on(TEST_FAILED);
    }
    match seen.stdout.splitn(3, '\0').collect_vec()[..] {
        ["passed"] => Verdict::pass(),
        ["not run"] => Verdict::review(
            ReviewId::TestNotRun,
            "JUnit skipped this test, or did not find it. Read it, and mark it by hand",
        ),
        ["failed", message, frames] => {
            let message = clip(&without_identity_hashes(message.trim()), 400);
            let mut verdict = Verdict::fail(TEST_FAILED, message);
            let mut places = frames.lines().filter_map(place);
            verdict.place = places.find(|at| sources.iter().any(|it| it.name() == at.file));
            let is_shown =
                |frame: &&str| place(frame).is_none_or(|at| !unnamed.contains(&&*at.file));
            let frames = frames.lines().filter(is_shown).join("\n");
            verdict.showing(Evidence::output("Trace", &frames, 8))
        }
        _ => Verdict::fail(
            TEST_FAILED,
            "the program ended during the test; look for System.exit",
        ),
    }
}

const TEST_FAILED: FindingId = FindingId::new("test-failed");
