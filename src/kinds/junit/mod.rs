//! `junit`: the course's own tests.

pub mod extract;
pub mod hiding;
pub mod listing;
pub mod run;

use anyhow::{Result, bail};
use hiding::Hiding;
use include_dir::{Dir, include_dir};
use itertools::Itertools;
use listing::{Framework, Test};

use super::kind::{Kind, Material};
use crate::course::files::Files;
use crate::course::{Suite, TESTS};
use crate::program::session::Session;
use crate::program::support::{Support, java_sources};
use crate::result::{CheckId, CheckResults};

static JAVA: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/src/kinds/junit/java");

pub struct Junit {
    tests: Vec<Test>,
}

impl Junit {
    pub fn of(suite: &mut Suite) -> Result<Self> {
        let sources = Hiding { suite, tests: &[] }
            .test_sources()
            .into_iter()
            .map(|(name, text)| (name.to_owned(), text))
            .collect_vec();
        for (file, text) in &sources {
            if let Some(obstacle) = listing::obstacle(text) {
                bail!(
                    "{} cannot be graded: {obstacle}",
                    suite.path(TESTS).join(file).display()
                );
            }
        }
        let tests = listing::tests(
            &sources
                .iter()
                .map(|(name, text)| (name.as_str(), text.clone()))
                .collect_vec(),
        );
        if let Some((file, _)) = sources.first().filter(|_| tests.is_empty()) {
            bail!(
                "{} would be ignored: no method in {TESTS}/ is marked @Test",
                suite.path(TESTS).join(file).display()
            );
        }
        suite.rubric.implied.hidden_tests = Hiding {
            suite,
            tests: &tests,
        }
        .tests_in_hiding();
        Ok(Self { tests })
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
        session.rest();
        run::check(
            &self.hiding(session.program.suite()),
            session.program,
            results,
        )
    }

    fn support(&self, support: &mut Support) {
        for (framework, other, jars) in [
            (
                Framework::Junit4,
                "Junit5",
                "JUnit 4: put the jars of junit and of hamcrest there",
            ),
            (
                Framework::Junit5,
                "Junit4",
                "JUnit 5: put the jar of junit-platform-console-standalone there",
            ),
        ] {
            if self.tests.iter().any(|test| test.framework == framework) {
                let mut driver = java_sources(&JAVA);
                driver.retain(|path, _| !path.starts_with(other));
                support.frameworks.push((driver, jars));
            }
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
