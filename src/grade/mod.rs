//! Takes one submission through the kinds of check that its assignment lists.

pub mod command;
pub mod reference;

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::Result;

use crate::checks::compile::{self, Compiled, needs_sources};
use crate::checks::main_class::MainClass;
use crate::checks::mazes::{JavaCandidate, MazeRun};
use crate::checks::results::CheckResults;
use crate::checks::session::Session;
use crate::checks::structure::Watched;
use crate::checks::toolchain::{GradingContext, Toolchain};
use crate::checks::{agenda, ant, arguments, files, solver, stack, structure, teststack, watch};
use crate::course::assignment::{BUILT_IN, Layout};
use crate::course::{Assignment, Suite};
use crate::intake::project::{Project, file_name, without_copy_suffix};
use crate::result::{Assessment, Group, Selection, Verdict};

/// The suite of the assignment that `project` looks like, or why there is nothing to grade it by.
pub fn choose_suite<'s>(suites: &'s [Suite], project: &Project) -> Result<&'s Suite, String> {
    project.require_java()?;
    let mut scores = BUILT_IN
        .each_ref()
        .map(|it| (detection_score(it, project), &it.name));
    scores.sort_by_key(|&(score, _)| std::cmp::Reverse(score));
    let [(best, likeliest), (second, _)] = scores;
    if let [only] = suites {
        if best > 0 && second == 0 && *likeliest != only.assignment.name && !only.named_by_user {
            return Err(format!(
                "this looks like {likeliest}, and there are no cases for it; \
                 --assignment overrides that"
            ));
        }
        return Ok(only);
    }
    let suite = suites
        .iter()
        .find(|it| best > second && it.assignment.name == *likeliest);
    suite
        .ok_or_else(|| "cannot tell which assignment this is; name it with --assignment".to_owned())
}

/// How many signs there are that `project` answers `assignment`.
fn detection_score(assignment: &Assignment, project: &Project) -> usize {
    let signs = &assignment.detect;
    // The sources are not parsed yet, so that a submission can be turned away without Java.
    let has_class = |name: &&String| project.sources.iter().any(|it| it.given_class() == **name);
    let has_word = |word: &&String| project.sources.iter().any(|it| it.text.contains(*word));
    let classes = signs.classes.iter().filter(has_class).count();
    let files = signs.files.iter().filter(|it| project.has_file(it)).count();
    classes + files + 2 * signs.words.iter().filter(has_word).count()
}

/// Grades one project. A fault of the grader makes every check an error.
pub fn assess(tools: &Toolchain, suite: &Suite, only: &Selection, project: Project) -> Assessment {
    let sources: Vec<String> = project
        .sources
        .iter()
        .map(|it| it.handed_in_as.clone())
        .collect();
    let mut results = CheckResults::new(suite, &suite.check_ids(), only);
    let attempt = catch_unwind(AssertUnwindSafe(|| {
        tools.prepare(&suite.assignment)?;
        let workspace = &tools.sandbox.workspace()?;
        grade_one_version(
            &GradingContext {
                tools,
                suite,
                workspace,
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
    let doubt = compile::tidy(context, &mut project)?;
    run_checks(context, project, results)?;
    if let Some(review) = doubt {
        results.refer(&review);
    }
    Ok(())
}

fn run_checks(
    context: &GradingContext<'_>,
    mut project: Project,
    results: &mut CheckResults<'_>,
) -> Result<()> {
    let (suite, assignment) = (context.suite, &context.suite.assignment);
    files::check(assignment.layout, &mut project, results);
    results.notes.append(&mut project.notes);
    let compiled = compile::check(context, &project, results)?;

    let style = Verdict::manual("style and comments, by the course's standards");
    results.fill(Group::Style, &style);

    let mut session = context.session(&compiled.classes)?;
    if results.wants(Group::Stack) {
        stack::check(&compiled, &mut session, results)?;
    }
    if results.wants(Group::TestStack) || results.wants(Group::Style) {
        teststack::check(context, &project.sources, &compiled, &mut session, results)?;
    }
    if assignment.layout == Layout::Classes {
        if results.wants(Group::Structure) {
            let mut watched = None;
            if let Some(classpath) = watch::classpath(context, &project, &compiled)? {
                watched =
                    Watched::run(assignment, &mut solver::candidate(&mut session, &classpath))?;
            }
            structure::check(&compiled, watched.as_ref(), results)?;
        }
        if results.wants(Group::Mazes) {
            solver::check(suite, &compiled, &mut session, results)?;
        }
        return Ok(());
    }

    let main = MainClass::find(
        assignment,
        &project,
        &compiled,
        &mut session,
        &mut results.notes,
    )?;
    if results.wants(Group::Structure) || results.wants(Group::Agenda) {
        check_classes(
            context,
            &project,
            &compiled,
            main.as_ref(),
            &mut session,
            results,
        )?;
    }
    if let Some(main) = &main {
        let mut candidate = main.candidate(&compiled, &mut session);
        if results.wants(Group::Arguments) {
            arguments::check(assignment, &mut candidate, results)?;
        }
        if results.wants(Group::Mazes) {
            candidate.session.begin_group();
            MazeRun::of(suite, &mut candidate)?.record(&mut candidate, results)?;
        }
    } else {
        let verdict = needs_sources("a class with a main method that compiles");
        results.fill(Group::Arguments, &verdict);
        results.fill(Group::Mazes, &verdict);
    }
    // Ant needs the memory that the submission's JVM holds.
    drop(session);
    if results.wants(Group::Ant) {
        ant::check(context, &project, &compiled.build, main, results)?;
    }
    Ok(())
}

/// The `structure` and `agenda` groups of a project, which share one watched copy of it.
fn check_classes(
    context: &GradingContext<'_>,
    project: &Project,
    compiled: &Compiled,
    main: Option<&MainClass>,
    session: &mut Session<'_>,
    results: &mut CheckResults<'_>,
) -> Result<()> {
    let assignment = &context.suite.assignment;
    let mut trials = agenda::construct_each(compiled, session)?;
    let mut watched = None;
    if let Some(main) = main
        && let Some(classpath) = watch::classpath(context, project, compiled)?
    {
        let mut candidate = JavaCandidate {
            classpath,
            ..main.candidate(compiled, session)
        };
        watched = Watched::run(assignment, &mut candidate)?;
        agenda::build_by_main(assignment, compiled, &mut candidate, &mut trials)?;
    }
    let serves_the_search = watched
        .as_ref()
        .is_some_and(|it| it.uses_agenda(&compiled.classes));
    agenda::record(compiled, &trials, serves_the_search, results);
    structure::check(compiled, watched.as_ref(), results)
}
