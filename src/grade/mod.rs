//! Takes one submission through the kinds of check that its assignment lists.

mod choice;
pub mod model;

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::Result;
pub use choice::choose_assignment;
use itertools::Itertools;

use crate::intake::project::{Project, file_name, without_copy_suffix};
use crate::kinds::assignment::Assignment;
use crate::kinds::compile::doubt_of_mends;
use crate::program::Program;
use crate::program::session::Session;
use crate::program::toolchain::Toolchain;
use crate::result::{Assessment, CheckId, CheckResults, Finding, Group, Selection};
use crate::run::jvm::Jvm;

/// Grades one project. A fault of the grader makes every check an error.
pub fn assess(
    tools: &Toolchain,
    assignment: &Assignment,
    only: &Selection,
    locates: bool,
    project: Project,
) -> Assessment {
    let suite = &assignment.suite;
    let sources = project
        .sources
        .iter()
        .map(|it| it.handed_in_as.clone())
        .collect_vec();
    let mut results = suite.results(&suite.check_ids(), only);
    let attempt = catch_unwind(AssertUnwindSafe(|| {
        grade(tools, assignment, locates, project, &mut results)
    }));
    match attempt {
        Ok(Ok(())) => {}
        Ok(Err(error)) => results.abandon(&format!("{error:#}")),
        Err(_) => results.abandon("a bug in mazegrade stopped it"),
    }
    let mut assessment = results.finish();
    // A stack trace names a file without its folder, and as Java needs it to be called.
    for place in assessment
        .findings
        .iter_mut()
        .filter_map(|it| it.place.as_mut())
    {
        let is_it = |path: &&String| without_copy_suffix(file_name(path)) == place.file;
        if let Some(path) = sources
            .iter()
            .find(is_it)
            .filter(|_| !sources.contains(&place.file))
        {
            place.file.clone_from(path);
        }
    }
    Assessment {
        sources,
        ..assessment
    }
}

fn grade(
    tools: &Toolchain,
    assignment: &Assignment,
    locates: bool,
    project: Project,
    results: &mut CheckResults,
) -> Result<()> {
    let workspace = tools.sandbox.workspace()?;
    let context = tools.context(&assignment.suite, &assignment.support, &workspace)?;
    // Other checks are skipped for the sake of these two, which run no code and are always judged.
    let is_basic = |id: &CheckId| [Group::FILES, Group::COMPILE].contains(&id.group);
    let mut jvm = Jvm::new(context.setup())?;
    if assignment
        .suite
        .ids
        .iter()
        .any(|id| results.wants(id.group) && !is_basic(id))
    {
        jvm.start(&assignment.suite.rubric.limits.of_a_case())?;
    }
    let program = Program::of(context, project)?;
    results.assessment.notes.clone_from(&program.project.notes);
    results
        .assessment
        .code
        .clone_from(&program.history.listings);
    results.assessment.tried_mending = program.history.tried_mending;
    let mut session = Session::new(&program, jvm);
    for kind in &assignment.kinds {
        if kind
            .checks()
            .iter()
            .any(|id| results.wants(id.group) || is_basic(id))
        {
            session.begin_group();
            kind.judge(&mut session, results)?;
            results.assessment.notes.append(&mut session.notes);
        }
    }
    if locates {
        results.assessment.hints = Some(crate::repair::hints(
            &assignment.kinds,
            &mut session,
            results,
        )?);
    }
    for review in doubt_of_mends(&program)
        .iter()
        .chain(&program.history.doubt)
    {
        results.refer(review);
    }
    Ok(())
}

/// What can be checked of an assignment with no JDK: its expected files, and the Rust reference.
pub fn self_check(assignment: &Assignment, only: &Selection) -> Assessment {
    let verdicts = assignment
        .materials()
        .flat_map(|it| it.self_check(&assignment.suite))
        .collect_vec();
    let ids = verdicts.iter().map(|(id, _)| id.clone()).collect_vec();
    let mut results = assignment.suite.results(&ids, only);
    for (id, verdict) in verdicts {
        // Each stale file is a finding of its own, so that each is named.
        if !verdict.passed() {
            results.add_finding(Finding::of(&id, &verdict));
        }
        results.record(id, verdict);
    }
    results.finish()
}
