//! Compiles loose classes one by one, with a stand-in for a Stack or an exception that is missing
//! or broken.

use anyhow::Result;

use super::build::{Build, failure};
use super::renaming::in_handouts_names;
use super::support::{DRIVERS, LIBRARY, OUR_STACK};
use super::toolchain::GradingContext;
use super::{added_methods, provided};
use crate::course::PROVIDED;
use crate::course::names::Names;
use crate::intake::project::Source;
use crate::java::class_file::ClassFile;
use crate::java::classes::Class;
use crate::kinds::compile::Compiled;
use crate::kinds::structure::stack::{EXCEPTION, INTERFACE, SOLVER, STACK, TEST};
use crate::result::check_results::CheckResults;
use crate::result::observation::CompileError;
use crate::result::{FindingId, Group, Verdict};

/// The classes that the handout asks for, each in a file of its name.
pub const REQUIRED: [&str; 4] = [STACK, EXCEPTION, TEST, SOLVER];
/// The folders of the two kinds of exception.
pub const EXCEPTIONS: [&str; 2] = ["checked", "unchecked"];

/// The best build with one kind of stand-in exception behind the student's own.
struct StandInBuild {
    exception: &'static str,
    build: Build,
    /// The errors in Stack.java, which `build` leaves out if there are any.
    stack_errors: Vec<CompileError>,
    /// The required classes that compile with our Stack, and not with the student's.
    rescued: Vec<&'static str>,
}

impl StandInBuild {
    fn new(
        context: &GradingContext<'_>,
        sources: &[Source],
        exception: &'static str,
    ) -> Result<Self> {
        let names = context.names();
        let mut class_dirs = [DRIVERS, LIBRARY, exception]
            .map(|class_dir| context.class_dir(class_dir))
            .to_vec();
        let mut whole = Build::of(context, sources, &class_dirs)?;
        if whole.errors.is_empty() {
            return Ok(Self {
                exception,
                build: whole,
                stack_errors: Vec::new(),
                rescued: Vec::new(),
            });
        }
        class_dirs.push(context.class_dir(OUR_STACK));
        let (stack, rest): (Vec<&Source>, Vec<&Source>) = sources
            .iter()
            .partition(|source| source.class() == names.of(STACK));
        let apart = Build::of(context, rest, &class_dirs)?;
        if whole.has(names.of(STACK)) {
            // A Stack that compiles can still break its users, as by throwing java.util's exception.
            // The capacity that ours accepts is not in the handout, so a class that needs it is itself at fault.
            let classes = apart.classes(names)?;
            let sound = |class: &Class| {
                class
                    .uses
                    .iter()
                    .all(|used| used.class != STACK || used.descriptor != "(I)V")
            };
            let rescued: Vec<&str> = REQUIRED
                .into_iter()
                .filter(|class| {
                    !whole.has(names.of(class)) && classes.get(class).is_some_and(sound)
                })
                .collect();
            if !rescued.is_empty() {
                whole.files.extend(
                    apart
                        .files
                        .into_iter()
                        .filter(|file| !whole.has(&file.name))
                        .collect::<Vec<ClassFile>>(),
                );
                whole.errors = apart.errors;
            }
            return Ok(Self {
                exception,
                build: whole,
                stack_errors: Vec::new(),
                rescued,
            });
        }
        let stack_errors = whole
            .errors
            .into_iter()
            .filter(|error| stack.iter().any(|it| it.path == error.file));
        Ok(Self {
            exception,
            build: apart,
            stack_errors: stack_errors.collect(),
            rescued: Vec::new(),
        })
    }

    fn compiled(&self, names: &Names) -> usize {
        REQUIRED
            .iter()
            .filter(|class| self.build.has(names.of(class)))
            .count()
    }

    fn errors(&self) -> impl Iterator<Item = &CompileError> {
        self.stack_errors.iter().chain(&self.build.errors)
    }
}

/// Compiles what will compile, and judges `compile`.
pub fn build(
    context: &GradingContext<'_>,
    sources: &[Source],
    results: &mut CheckResults<'_>,
) -> Result<Compiled> {
    let names = context.names();
    let mut best = StandInBuild::new(context, sources, EXCEPTIONS[0])?;
    if !best.build.has(names.of(EXCEPTION)) && best.errors().next().is_some() {
        let other = StandInBuild::new(context, sources, EXCEPTIONS[1])?;
        if other.compiled(names) > best.compiled(names) {
            best = other;
        }
    }
    record(context, &best, sources, results);

    let own = vec![best.build.write_classes(context)?];
    let library = vec![
        context.class_dir(LIBRARY),
        context.class_dir(best.exception),
    ];
    let mut classes = best.build.classes(names)?;
    let interface = format!("{}.class", names.of(INTERFACE));
    if let Some(bytes) = provided::jar_entries(context.suite, PROVIDED)?.get(&interface) {
        classes
            .0
            .push(in_handouts_names(Class::read(bytes)?, names));
    }
    let plain_stack = vec![context.class_dir(OUR_STACK)];
    let support = [&library[..], &plain_stack].concat();
    let lender = added_methods::stack_with_them(context, &classes, &own[0], &support)?;
    let lends_added_methods = lender.is_some();
    let our_stack = lender.map_or(plain_stack, |folder| vec![folder]);
    Ok(Compiled {
        classes,
        lends_added_methods,
        classpath: [&own[..], &library, &our_stack].concat(),
        with_our_stack: [&our_stack[..], &own, &library].concat(),
        support,
        build: best.build,
    })
}

fn record(
    context: &GradingContext<'_>,
    attempt: &StandInBuild,
    sources: &[Source],
    results: &mut CheckResults<'_>,
) {
    let names = context.names();
    let required = REQUIRED.map(|class| names.of(class));
    let errors_in = |source: &Source| {
        attempt
            .errors()
            .filter(|error| error.file == source.path)
            .collect::<Vec<_>>()
    };
    let extras = sources
        .iter()
        .filter(|source| !required.contains(&source.class()));
    let broken_extras: Vec<&Source> = extras
        .filter(|source| attempt.build.broke(source))
        .collect();
    for class in required {
        let verdict = match sources.iter().find(|source| source.class() == class) {
            _ if attempt.build.has(class) => Verdict::pass(),
            None => Verdict::skipped(Group::FILES.check(class), &format!("{class}.java")),
            Some(source) if errors_in(source).is_empty() => Verdict::fail(
                FindingId::COMPILE_ERROR,
                format!("{class}.java declares no class {class}"),
            ),
            Some(source) => {
                // It may be that all that is wrong is in a class that this one uses.
                let used = broken_extras
                    .iter()
                    .filter(|_| errors_in(source)[0].is_consequence);
                failure(
                    context,
                    used.flat_map(|extra| errors_in(extra))
                        .chain(errors_in(source)),
                    sources,
                )
            }
        };
        results.record(Group::COMPILE.check(class), verdict);
    }
    for extra in broken_extras.into_iter().filter(|it| !it.is_hidden) {
        results.notes.push(format!(
            "left out {}, which does not compile",
            extra.handed_in_as
        ));
    }
    for class in &attempt.rescued {
        results.notes.push(format!(
            "{class} does not compile with this {STACK}, but does with a stand-in, which was used"
        ));
    }
    if !attempt.build.has(names.of(EXCEPTION)) {
        results.notes.push(format!(
            "a stand-in {EXCEPTION}, {}, was used to grade the rest",
            attempt.exception
        ));
    }
    if !attempt.build.has(names.of(STACK)) {
        results
            .notes
            .push(format!("a stand-in {STACK} was used to grade the rest"));
    }
}
