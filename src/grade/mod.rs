//! Takes one submission through the kinds of check that its assignment lists.

mod choice;
pub mod model;
pub mod reference;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use anyhow::Result;
pub use choice::choose_suite;

use crate::course::Suite;
use crate::course::assignment::Layout;
use crate::intake::project::{Project, file_name, without_copy_suffix};
use crate::kinds::calls::stack;
use crate::kinds::compile::{Compiled, needs_sources};
use crate::kinds::mazes::main_class::MainClass;
use crate::kinds::mazes::rules::watched::Watched;
use crate::kinds::mazes::{agendas, arguments, solver};
use crate::kinds::tests::{branches, teststack};
use crate::kinds::{compile, files};
use crate::program::candidate::JavaCandidate;
use crate::program::endless::Endless;
use crate::program::session::Session;
use crate::program::toolchain::{GradingContext, Toolchain};
use crate::program::{mend, provided, watch};
use crate::repair;
use crate::result::check_results::CheckResults;
use crate::result::{Assessment, Group, Listing, Selection, Verdict};
use crate::run::jvm::Jvm;

/// Main classes that load the slowest parts of the JDK that their drivers use.
const STACK_WARM_UP: &str = "mazegrade.StackDriver$WarmUp";
const WATCH_WARM_UP: &str = "mazegrade.Watch$WarmUp";

/// Grades one project. A fault of the grader makes every check an error.
pub fn assess(
    tools: &Toolchain,
    suite: &Suite,
    only: &Selection,
    locates: bool,
    project: Project,
) -> Assessment {
    let sources: Vec<String> = project
        .sources
        .iter()
        .map(|it| it.handed_in_as.clone())
        .collect();
    let mut results = CheckResults::new(suite, &suite.check_ids(), only);
    let attempt = catch_unwind(AssertUnwindSafe(|| {
        tools.prepare(suite)?;
        let workspace = &tools.sandbox.workspace()?;
        grade_one_version(
            &GradingContext {
                tools,
                suite,
                workspace,
                locates,
            },
            project,
            &mut results,
        )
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

fn grade_one_version(
    context: &GradingContext<'_>,
    mut project: Project,
    results: &mut CheckResults<'_>,
) -> Result<()> {
    let assignment = &context.suite.assignment;
    let will_run = results.wants(Group::MAZES);
    let mut warm_ups = Vec::new();
    if results.wants(Group::STACK) && assignment.layout == Layout::Classes {
        warm_ups.push(STACK_WARM_UP);
    }
    if results.wants(Group::STRUCTURE) {
        warm_ups.push(WATCH_WARM_UP);
    }
    let mut jvm = Jvm::new(context.setup())?;
    let limits = context.suite.rubric.limits.of_a_case();
    let ((compiled, doubts), ()) = together(
        || {
            let doubt_of_version = take_in(context, &mut project, results)?;
            let (compiled, doubt_of_mends) = compile_or_mend(context, &mut project, results)?;
            Ok((compiled, [doubt_of_mends, doubt_of_version]))
        },
        || {
            if will_run {
                jvm.start(&warm_ups, &limits)
            } else {
                Ok(())
            }
        },
    )?;
    let mut session = Session::new(jvm, &compiled.classes, context.suite.rubric.limits);
    session.endless = Some(Endless::new(*context, &project.sources, &compiled));
    let style = Verdict::manual("style and comments, by the course's standards");
    results.fill(Group::STYLE, &style);
    match assignment.layout {
        Layout::Classes => check_loose_classes(context, &project, &compiled, session, results)?,
        Layout::Project => check_program(context, &project, &compiled, session, results)?,
    }
    if results.wants(Group::JUNIT) {
        crate::kinds::junit::run::check(context, &project.sources, &compiled, results)?;
    }
    for review in doubts.iter().flatten() {
        results.refer(review);
    }
    Ok(())
}

/// Tidies the sources, lists them, and checks the files. Gives a review if it is not plain which of
/// several versions counts.
fn take_in(
    context: &GradingContext<'_>,
    project: &mut Project,
    results: &mut CheckResults<'_>,
) -> Result<Option<Verdict>> {
    let handed_in = project.sources.clone();
    let doubt = compile::tidy(context, project)?;
    for source in project.sources.iter().filter(|source| !source.is_provided) {
        let original = handed_in
            .iter()
            .find(|it| it.handed_in_as == source.handed_in_as);
        results.code.push(Listing {
            file: source.handed_in_as.clone(),
            path: format!("{}.java", source.qualified().replace('.', "/")),
            text: original.unwrap_or(source).text.clone(),
        });
    }
    files::check(&context.suite.assignment, project, results);
    results.notes.append(&mut project.notes);
    Ok(doubt)
}

/// Does `first` on this thread, and `second` on another.
fn together<A, B: Send>(
    first: impl FnOnce() -> Result<A>,
    second: impl FnOnce() -> Result<B> + Send,
) -> Result<(A, B)> {
    std::thread::scope(|threads| {
        let other = threads.spawn(second);
        let first = first();
        let second = other.join().unwrap_or_else(|panic| resume_unwind(panic));
        Ok((first?, second?))
    })
}

/// Compiles `project`, as it is or mended. Gives a review too, if the mends are a guess.
fn compile_or_mend(
    context: &GradingContext<'_>,
    project: &mut Project,
    results: &mut CheckResults<'_>,
) -> Result<(Compiled, Option<Verdict>)> {
    let notes = results.notes.len();
    let compiled = compile::check(context, project, results)?;
    if compiled.sound(&project.sources).len() == project.sources.len() {
        return Ok((compiled, None));
    }
    let mends = context.suite.rubric.mend;
    results.tried_mending = Some(mends);
    let mended = if mends {
        mend::mend(context, project)?
    } else {
        None
    };
    let Some(mended) = mended else {
        return Ok((compiled, None));
    };
    results.notes.truncate(notes);
    let mut compiled = compile::check(context, project, results)?;
    mended.excuse_added_throws(context, &mut compiled);
    Ok((compiled, mended.record(context, project, results)))
}

fn check_loose_classes(
    context: &GradingContext<'_>,
    project: &Project,
    compiled: &Compiled,
    mut session: Session<'_>,
    results: &mut CheckResults<'_>,
) -> Result<()> {
    let (suite, assignment) = (context.suite, &context.suite.assignment);
    let tries_teststack = results.wants(Group::TESTSTACK) || results.wants(Group::STYLE);
    let watches = results.wants(Group::STRUCTURE);
    // While one group runs, the copy that the next needs is compiled.
    let ((), probed_copy) = together(
        || stack::check(compiled, &mut session, results),
        || {
            if !tries_teststack {
                return Ok(None);
            }
            branches::classpath(context, &project.sources, compiled)
        },
    )?;
    let ((), watched_copy) = together(
        || {
            if !tries_teststack {
                return Ok(());
            }
            teststack::check(compiled, probed_copy, &mut session, results)
        },
        || {
            if !watches {
                return Ok(None);
            }
            watch::classpath(context, project, compiled)
        },
    )?;
    if watches {
        let mut watched = None;
        if let Some(classpath) = watched_copy {
            let mut candidate = solver::candidate(assignment, &mut session, &classpath);
            watched = Watched::run(assignment, &mut candidate)?;
        }
        crate::kinds::mazes::rules::watched::check(compiled, watched.as_ref(), results)?;
    }
    if let Some(verdict) = provided::broken_driver(assignment, project, &compiled.build) {
        results.fill(Group::MAZES, &verdict);
    } else if results.wants(Group::MAZES) {
        solver::check(suite, compiled, &mut session, results)?;
    }
    drop(session);
    if context.locates {
        repair::check(context, &project.sources, compiled, None, results)?;
    }
    Ok(())
}

fn check_program(
    context: &GradingContext<'_>,
    project: &Project,
    compiled: &Compiled,
    mut session: Session<'_>,
    results: &mut CheckResults<'_>,
) -> Result<()> {
    let (suite, assignment) = (context.suite, &context.suite.assignment);
    let main = MainClass::find(
        assignment,
        project,
        compiled,
        &mut session,
        &mut results.notes,
    )?;
    if results.wants(Group::STRUCTURE) || results.wants(Group::AGENDA) {
        check_agendas(
            context,
            project,
            compiled,
            main.as_ref(),
            &mut session,
            results,
        )?;
    }
    if let Some(main) = &main {
        let mut candidate = main.candidate(assignment, compiled, &mut session);
        if results.wants(Group::ARGUMENTS) {
            arguments::check(assignment, &mut candidate, results)?;
        }
        if results.wants(Group::MAZES) {
            candidate.session.begin_group();
            crate::kinds::mazes::run::check(suite, &mut candidate, results)?;
        }
    } else {
        let verdict = needs_sources("a class with a main method that compiles");
        results.fill(Group::ARGUMENTS, &verdict);
        results.fill(Group::MAZES, &verdict);
    }
    if results.wants(Group::ANT) {
        crate::kinds::ant::launcher::check(
            context,
            project,
            compiled,
            main.as_ref(),
            session,
            results,
        )?;
    } else {
        drop(session);
    }
    if context.locates {
        repair::check(context, &project.sources, compiled, main.as_ref(), results)?;
    }
    Ok(())
}

/// The `structure` and `agenda` groups of a project, which share one watched copy of it.
fn check_agendas(
    context: &GradingContext<'_>,
    project: &Project,
    compiled: &Compiled,
    main: Option<&MainClass>,
    session: &mut Session<'_>,
    results: &mut CheckResults<'_>,
) -> Result<()> {
    let assignment = &context.suite.assignment;
    let mut trials = agendas::construct_each(&assignment.names, compiled, session)?;
    let mut watched = None;
    if let Some(main) = main
        && let Some(classpath) = watch::classpath(context, project, compiled)?
    {
        let mut candidate = JavaCandidate {
            classpath,
            ..main.candidate(assignment, compiled, session)
        };
        watched = Watched::run(assignment, &mut candidate)?;
        agendas::build_by_main(assignment, compiled, &mut candidate, &mut trials)?;
    }
    let serves_the_search = watched
        .as_ref()
        .is_some_and(|it| it.uses_agenda(&compiled.classes));
    agendas::record(compiled, &trials, serves_the_search, results);
    crate::kinds::mazes::rules::watched::check(compiled, watched.as_ref(), results)
}
