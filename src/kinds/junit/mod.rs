//! `junit`: the course's own tests.

mod building;
mod declarations;
pub mod events;
mod extract;
pub mod hiding;
pub mod listing;
pub mod reach;
mod run;

use anyhow::{Result, bail};
use hiding::Hiding;
use include_dir::{Dir, include_dir};
use listing::{Framework, Test};

use super::kind::{Kind, Material, Trial};
use crate::course::files::Files;
use crate::course::{Suite, TESTS};
use crate::program::session::Session;
use crate::program::support::{Support, java_sources};
use crate::result::{CheckId, CheckResults};

static JAVA: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/src/kinds/junit/java");

pub struct Junit {
    tests: Vec<Test>,
    /// Those whose jars the course has.
    frameworks: Vec<Framework>,
}

impl Junit {
    pub fn of(suite: &mut Suite) -> Result<Self> {
        let (sources, frameworks) = (hiding::sources_of(suite), Framework::at_hand(suite)?);
        let tests = listing::tests(suite, &sources, &frameworks)?;
        if let Some((file, _)) = sources.first().filter(|_| tests.is_empty()) {
            bail!(
                "{} would be ignored: JUnit finds no test in {TESTS}/",
                suite.path(TESTS).join(file).display()
            );
        }
        suite.rubric.implied.hidden_tests = Hiding {
            suite,
            tests: &tests,
        }
        .tests_in_hiding();
        Ok(Self { tests, frameworks })
    }

    pub fn hiding<'s>(&'s self, suite: &'s Suite) -> Hiding<'s> {
        Hiding {
            suite,
            tests: &self.tests,
        }
    }
}

impl Kind for Junit {
    fn checks(&self) -> Vec<CheckId> {
        self.tests.iter().map(Test::id).collect()
    }

    fn judge(&self, session: &mut Session<'_>, results: &mut CheckResults) -> Result<()> {
        match reach::review(session.program) {
            Some(review) => results.record_all(&self.checks(), &review),
            None => run::check(&self.hiding(session.program.suite()), session, results)?,
        }
        Ok(())
    }

    fn trials(&self, session: &mut Session<'_>) -> Result<Vec<Trial<'_>>> {
        run::trials(&self.hiding(session.program.suite()), session.program)
    }

    fn support(&self, support: &mut Support) {
        for framework in &self.frameworks {
            let mut driver = java_sources(&JAVA);
            driver.retain(|path, _| {
                !path.starts_with("Junit") || path.starts_with(&format!("{framework:?}"))
            });
            support.frameworks.push((driver, framework.advice()));
        }
    }

    fn material(&self) -> Option<&dyn Material> {
        Some(self)
    }
}

impl Material for Junit {
    fn for_students(&self, suite: &Suite) -> Result<(Files, Vec<CheckId>)> {
        let hiding = self.hiding(suite);
        let (public, _) = hiding.public_tests();
        let files = hiding::test_files(&hiding)?
            .into_iter()
            .map(|(name, bytes)| (format!("{TESTS}/{name}"), bytes));
        let withheld = self.tests.iter().filter(|it| !public.contains(it));
        Ok((files.collect(), withheld.map(Test::id).collect()))
    }
}
