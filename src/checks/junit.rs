//! The `junit` group: each of the course's own tests, run by real JUnit beside the student's code.

use anyhow::Result;
use itertools::Itertools;

use super::build::Build;
use super::compile::Compiled;
use super::results::CheckResults;
use super::session::{LimitTier, Session};
use super::support::{DRIVERS, LIBRARY};
use super::toolchain::GradingContext;
use crate::course::TESTS;
use crate::course::junit::{Framework, Test};
use crate::intake::project::Source;
use crate::judge::ending::{abnormal_exit, place};
use crate::result::observation::{CompileError, Observation};
use crate::result::{Evidence, Finding, FindingId, Group, ReviewId, Verdict};
use crate::run::jvm::{Jvm, Request};
use crate::text::{clip, without_identity_hashes};

const SHOWN_ERRORS: usize = 4;

pub fn check(
    context: &GradingContext<'_>,
    sources: &[Source],
    compiled: &Compiled,
    results: &mut CheckResults<'_>,
) -> Result<()> {
    let suite = context.suite;
    let mut all = compiled.sound(sources);
    for (file, bytes) in suite.files_in(TESTS) {
        if file.ends_with(".java") {
            all.push(Source::new(&source_path(file), bytes));
        }
    }
    // No stand-in is at hand here, since a test of the student's Stack must not pass on ours.
    let jars = vec![context.class_dir(TESTS)];
    let library = vec![context.class_dir(LIBRARY)];
    let drivers = [context.class_dir(DRIVERS)];
    let build = Build::of(context, &all, &[&drivers[..], &library, &jars].concat())?;
    let classpath = [vec![build.write_classes(context)?], library].concat();

    let mut setup = context.setup();
    setup.classpath.extend(jars);
    let mut session = Session::new(Jvm::new(setup)?, &compiled.classes, suite.rubric.limits);
    let id_of = |test: &Test| Group::Junit.check(test.name());
    let (sound, broken): (Vec<&Test>, Vec<&Test>) = suite
        .tests
        .iter()
        .partition(|test| build.has_source(&source_path(&test.file)));
    for test in sound
        .into_iter()
        .sorted_by_key(|it| suite.rubric.hides(&id_of(it)))
    {
        session.set_hidden(results.hides(&id_of(test)));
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
        let passes = |seen: &Observation| verdict(seen, sources).passed();
        let seen = session.confirm(&request, LimitTier::Heavy, &passes)?;
        results.record(id_of(test), verdict(&seen, sources));
    }
    for tests in broken.chunk_by(|a, b| a.file == b.file) {
        let mut checks = tests.iter().map(|test| id_of(test)).collect_vec();
        checks.sort_by_key(|id| results.hides(id));
        let verdict = does_not_compile(&tests[0].file, &build.errors);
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

/// The path that a test is compiled under, which no file of the student's has.
fn source_path(file: &str) -> String {
    format!("course's {TESTS}/{file}")
}

fn does_not_compile(file: &str, errors: &[CompileError]) -> Verdict {
    let own = errors.iter().filter(|it| it.file == source_path(file));
    let errors: Vec<CompileError> = own.take(SHOWN_ERRORS).cloned().collect();
    let message = format!(
        "the course's {file} does not compile against your classes, so none of its tests ran: \
         look for a class or a member that is missing, or not declared as it was asked for"
    );
    Verdict::fail(FindingId::TestFailed, message).showing([Evidence::Compiler { errors }])
}

/// Reads what Outcome.java prints.
fn verdict(seen: &Observation, sources: &[Source]) -> Verdict {
    if let Some(ending) = abnormal_exit(seen) {
        return ending.because(FindingId::TestFailed);
    }
    match seen.stdout.splitn(3, '\0').collect_vec()[..] {
        ["passed"] => Verdict::pass(),
        ["not run"] => Verdict::review(
            ReviewId::TestNotRun,
            "JUnit skipped this test, or did not find it. Read it, and mark it by hand",
        ),
        ["failed", message, frames] => {
            let message = clip(&without_identity_hashes(message.trim()), 400);
            let mut verdict = Verdict::fail(FindingId::TestFailed, message);
            let mut places = frames.lines().filter_map(place);
            verdict.place = places.find(|at| sources.iter().any(|it| it.name() == at.file));
            verdict.showing(Evidence::output("Trace", frames, 8))
        }
        _ => Verdict::fail(
            FindingId::TestFailed,
            "the program ended during the test; look for System.exit",
        ),
    }
}
