//! The `compile` group: tidies a submission's sources, and compiles as much as will compile.

use std::path::PathBuf;

use anyhow::Result;

use super::build::{Build, failure};
use super::results::CheckResults;
use super::toolchain::GradingContext;
use super::{class_sources, parts, project_sources};
use crate::course::assignment::Layout;
use crate::intake::project::Project;
use crate::judge::classes::Classes;
use crate::result::{Group, Verdict};

/// The check that a whole project compiles.
const SOURCES: &str = "sources";

/// A submission that is ready to run.
pub struct Compiled {
    pub build: Build,
    pub classes: Classes,
    /// The student's classes, and behind them any stand-ins.
    pub classpath: Vec<PathBuf>,
    /// The same with our Stack first, in an assignment that has one.
    pub with_our_stack: Vec<PathBuf>,
}

impl Compiled {
    pub fn has(&self, class: &str) -> bool {
        self.classes.get(class).is_some()
    }

    /// The verdict on something that was not found, when it may be in a file that did not compile.
    pub fn unless_broken(&self, verdict: Verdict) -> Verdict {
        if verdict.passed() || self.build.errors.is_empty() {
            return verdict;
        }
        needs_sources("sources that compile")
    }
}

/// The verdict on a check that cannot be tried without `class`.
pub fn needs_class(class: &str) -> Verdict {
    Verdict::skipped(
        Group::Compile.check(class),
        &format!("a {class}.java that compiles"),
    )
}

/// The verdict on a check that cannot be tried without `what`, which a project should compile to.
pub fn needs_sources(what: &str) -> Verdict {
    Verdict::skipped(Group::Compile.check(SOURCES), what)
}

/// Puts the sources in the shape that the assignment asks for, with a note for each change.
pub fn tidy(layout: Layout, project: &mut Project) {
    match layout {
        Layout::Classes => class_sources::repair(project),
        Layout::Project => project_sources::repair(project),
    }
}

pub fn check(
    context: &GradingContext<'_>,
    project: &Project,
    results: &mut CheckResults<'_>,
) -> Result<Compiled> {
    if context.suite.assignment.layout == Layout::Classes {
        return parts::build(context, &project.sources, results);
    }
    let build = Build::of(context, &project.sources, &[])?;
    results.record(
        Group::Compile.check(SOURCES),
        failure(&build.errors, &project.sources),
    );
    Ok(Compiled {
        classes: build.classes()?,
        classpath: vec![build.write_classes(context)?],
        with_our_stack: Vec::new(),
        build,
    })
}
