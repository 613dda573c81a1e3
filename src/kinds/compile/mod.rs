//! The `compile` group: tidies a submission's sources, and compiles as much as will compile.

use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;

use super::structure::stack::STACK;
use crate::course::assignment::Layout;
use crate::intake::project::{Project, Source};
use crate::java::class_file::Sources;
use crate::java::classes::Classes;
use crate::program::build::{Build, failure};
use crate::program::support::{DRIVERS, LIBRARY};
use crate::program::toolchain::GradingContext;
use crate::program::{class_sources, parts, project_sources, provided, versions};
use crate::result::check_results::CheckResults;
use crate::result::{Group, Verdict};

/// The check that a whole project compiles.
pub const SOURCES: &str = "sources";

/// A submission that is ready to run.
pub struct Compiled {
    pub build: Build,
    pub classes: Classes,
    /// The student's classes, and behind them any stand-ins.
    pub classpath: Vec<PathBuf>,
    /// The same with our Stack first, in an assignment that has one.
    pub with_our_stack: Vec<PathBuf>,
    /// The folders of the support classes and stand-ins that it was compiled against.
    pub support: Vec<PathBuf>,
    /// Whether our Stack has the methods that the course has added to StackADT.
    pub lends_added_methods: bool,
}

impl Compiled {
    pub fn has(&self, class: &str) -> bool {
        self.classes.get(class).is_some()
    }

    /// Those of `sources` that compiled.
    pub fn sound(&self, sources: &[Source]) -> Vec<Source> {
        let sound = sources.iter().filter(|it| self.build.has_source(&it.path));
        sound.cloned().collect()
    }

    /// Compiles changed copies of the sound sources, as those were compiled.
    pub fn build_copy(&self, context: &GradingContext<'_>, copies: &[Source]) -> Result<Build> {
        let class_dirs = [vec![context.class_dir(DRIVERS)], self.support.clone()].concat();
        let mut build = Build::of(context, copies, &class_dirs)?;
        // A class that compiles only with our Stack did not compile beside the student's.
        if !build.errors.is_empty() && !self.with_our_stack.is_empty() {
            let apart = copies
                .iter()
                .filter(|copy| copy.class() != context.names().of(STACK));
            let apart = Build::of(context, apart, &class_dirs)?;
            let known: Vec<String> = build.files.iter().map(|it| it.name.clone()).collect();
            let rescued = apart.files.into_iter();
            build
                .files
                .extend(rescued.filter(|it| !known.contains(&it.name)));
            build.errors = apart.errors;
        }
        Ok(build)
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
        Group::COMPILE.check(class),
        &format!("a {class}.java that compiles"),
    )
}

/// The verdict on a check that cannot be tried without `what`, which a project should compile to.
pub fn needs_sources(what: &str) -> Verdict {
    Verdict::skipped(Group::COMPILE.check(SOURCES), what)
}

/// Puts the sources in the shape that the assignment asks for, with a note for each change. Gives
/// a review if it is not plain which of several versions counts.
pub fn tidy(context: &GradingContext<'_>, project: &mut Project) -> Result<Option<Verdict>> {
    outline(context, &mut project.sources)?;
    let assignment = &context.suite.assignment;
    let mut provided = provided::sources(context.suite);
    outline(context, &mut provided)?;
    provided::remove_copies(context.suite, &provided, project)?;
    let doubt;
    match assignment.layout {
        Layout::Classes => {
            let kit_copies = class_sources::take_kit_copies(assignment, project);
            doubt = versions::choose(assignment, project);
            class_sources::repair(&assignment.names, project, &kit_copies);
        }
        Layout::Project => {
            doubt = versions::choose(assignment, project);
            project_sources::repair(project);
        }
    }
    provided::add(provided, project);
    outline(context, &mut project.sources)?;
    Ok(doubt)
}

/// Has javac's parser look at each of `sources` that it has not seen as it is.
pub fn outline(context: &GradingContext<'_>, sources: &mut [Source]) -> Result<()> {
    let mut changed = sources
        .iter_mut()
        .filter(|it| it.outlined != it.text)
        .collect_vec();
    let texts: Sources = changed
        .iter()
        .map(|it| (it.path.clone(), it.text.clone()))
        .collect();
    let mut outlines = context.tools.outline(&texts, context.build_time())?;
    for source in &mut changed {
        source.parsed_as(outlines.remove(&source.path).unwrap_or_default());
    }
    Ok(())
}

pub fn check(
    context: &GradingContext<'_>,
    project: &Project,
    results: &mut CheckResults<'_>,
) -> Result<Compiled> {
    if context.suite.assignment.layout == Layout::Classes {
        return parts::build(context, &project.sources, results);
    }
    let support = vec![context.class_dir(LIBRARY)];
    let build = Build::of(context, &project.sources, &support)?;
    results.record(
        Group::COMPILE.check(SOURCES),
        failure(context, &build.errors, &project.sources),
    );
    Ok(Compiled {
        classes: build.classes(context.names())?,
        classpath: [vec![build.write_classes(context)?], support.clone()].concat(),
        with_our_stack: Vec::new(),
        support,
        lends_added_methods: false,
        build,
    })
}
