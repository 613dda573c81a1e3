//! `junit`: the course's own tests, which real JUnit finds and runs. Each test is a check.

mod batch;
mod building;
mod declarations;
pub mod events;
mod extract;
pub mod framework;
pub mod hiding;
mod judging;
mod libraries;
mod listing;
mod parsed;
mod trials;
mod verdicts;

use std::sync::Arc;

use anyhow::Result;
use framework::Framework;
use hiding::Hiding;
use include_dir::{Dir, include_dir};
use listing::{Listing, Test};

use super::kind::{Kind, Material};
use super::results::CheckResults;
use super::runs::Run;
use crate::course::files::Files;
use crate::course::{Suite, TESTS, jars};
use crate::java::class_file::Sources;
use crate::program::session::Session;
use crate::repair::trial::Trial;
use crate::result::{CheckId, Group};
use crate::toolchain::support::{FrameworkDriver, HIDDEN_TEST_JARS, Support, java_sources};

static DRIVERS: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/src/checks/junit/java");
static REHEARSALS: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/src/checks/junit/rehearsal");
/// The groups whose checks say nothing of what a program does.
const STATIC_GROUPS: [Group; 4] = [Group::FILES, Group::COMPILE, Group::STRUCTURE, Group::STYLE];

/// The `junit` group of an assignment.
pub struct Junit {
    listing: Listing,
    /// The frameworks whose jars the course has.
    frameworks: Vec<Framework>,
    /// The jars in `tests/` that neither JUnit nor the kit needs.
    hidden_jars: Vec<String>,
    /// The files in those jars.
    hidden_jar_entries: Arc<Files>,
}

impl Junit {
    /// Finds the tests in `tests/`, and tells the rubric which are hidden by where they are
    /// written.
    pub fn discover(suite: &mut Suite) -> Result<Self> {
        let frameworks = Framework::available(suite)?;
        let listing = Listing::find(suite, &frameworks)?;
        suite.rubric.implied.hidden_tests = Hiding {
            suite,
            listing: &listing,
        }
        .implicitly_hidden();
        let hidden_jars = Hiding {
            suite,
            listing: &listing,
        }
        .hidden_jars()?;
        let entries = jars::entries_where(suite, TESTS, |jar| {
            hidden_jars.iter().any(|hidden| hidden == jar)
        })?;
        Ok(Self {
            listing,
            frameworks,
            hidden_jars,
            hidden_jar_entries: Arc::new(entries),
        })
    }

    /// A view of these tests that tells which of them students may see.
    pub fn hiding<'s>(&'s self, suite: &'s Suite) -> Hiding<'s> {
        Hiding {
            suite,
            listing: &self.listing,
        }
    }
}

/// The Java in `folder` that is for `framework`. The other's would not compile with its jars.
fn sources_for(framework: Framework, folder: &'static Dir<'static>) -> Sources {
    let own_prefix = format!("{framework:?}");
    let mut sources = java_sources(folder);
    sources.retain(|path, _| !path.starts_with("Junit") || path.starts_with(&own_prefix));
    sources
}

/// The kit's run of `tests`, which are all of one class.
fn run_for_kit(tests: &[&Test]) -> Run {
    let Test {
        framework, class, ..
    } = tests[0];
    let methods: Vec<String> = tests.iter().map(|test| test.key()).collect();
    let request = events::request(*framework, class, &methods, &[], Vec::new());
    Run {
        title: format!("{}/{class}", Group::JUNIT),
        main: request.main,
        arguments: request.arguments,
        never: r"(?dm)^fail\t(.*)".to_owned(),
        ..Run::default()
    }
}

impl Kind for Junit {
    fn checks(&self) -> Vec<CheckId> {
        self.listing.tests.iter().map(Test::id).collect()
    }

    fn judge(&self, session: &mut Session<'_>, results: &mut CheckResults) -> Result<()> {
        judging::judge(&self.hiding(session.program().suite()), session, results)
    }

    fn trials(&self, session: &mut Session<'_>) -> Result<Vec<Trial<'_>>> {
        trials::trials(&self.hiding(session.program().suite()), session.program())
    }

    fn support(&self, support: &mut Support) {
        for &framework in &self.frameworks {
            let rehearsal = format!("{framework:?}Rehearsal");
            support.frameworks.push(FrameworkDriver {
                sources: sources_for(framework, &DRIVERS),
                rehearsal: sources_for(framework, &REHEARSALS),
                rehearsal_request: events::request(framework, &rehearsal, &[], &[], Vec::new()),
                needed_jars: framework.advice(),
            });
        }
        support.sealed_test_jars.clone_from(&self.hidden_jars);
        support
            .sealed
            .insert(HIDDEN_TEST_JARS, self.hidden_jar_entries.clone());
    }

    fn runs(&self, suite: &Suite) -> Vec<Run> {
        let mut public = self.hiding(suite).public_tests().tests;
        public.retain(|test| !suite.rubric.drops(&test.id()));
        let classes = public.chunk_by(|test, next| test.runs_with(next));
        classes.map(run_for_kit).collect()
    }

    fn material(&self) -> Option<&dyn Material> {
        Some(self)
    }
}

impl Material for Junit {
    /// Visible tests give everything away only if nothing else checks what the program does.
    fn gives_every_answer_away(&self, suite: &Suite) -> bool {
        let mut groups = suite.ids.iter().map(|id| id.group);
        groups.all(|group| group == Group::JUNIT || STATIC_GROUPS.contains(&group))
            && suite.rubric.shows_all(&self.checks())
    }

    fn for_students(&self, suite: &Suite) -> Result<(Files, Vec<CheckId>)> {
        let hiding = self.hiding(suite);
        let public = hiding.public_tests().tests;
        let withheld = self
            .listing
            .tests
            .iter()
            .filter(|test| !public.contains(test));
        Ok((hiding.public_files()?, withheld.map(Test::id).collect()))
    }
}
