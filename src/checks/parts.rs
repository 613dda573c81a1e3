//! Compiles a CS367 submission part by part, with a stand-in for a Stack or an exception that is missing or broken.

use std::path::PathBuf;

use anyhow::Result;

use crate::checks::build::{Build, failure};
use crate::checks::cs367::{EXCEPTION, REQUIRED, STACK};
use crate::checks::results::CheckResults;
use crate::grade::{DRIVERS, GradingContext};
use crate::intake::project::Source;
use crate::judge::classes::{Class, Classes};
use crate::result::Verdict;
use crate::result::observation::CompileError;
use crate::run::compiler::ClassFile;

/// The folders of support classes: StackADT, our Stack, and the two kinds of exception.
pub const ADT: &str = "adt";
const OUR_STACK: &str = "stack";
const EXCEPTIONS: [&str; 2] = ["checked", "unchecked"];

pub struct Parts {
    pub classes: Classes,
    /// The class path on which the student's Stack comes first, if there is one.
    pub with_own_stack: Vec<PathBuf>,
    pub with_our_stack: Vec<PathBuf>,
}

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
        let mut class_dirs = [DRIVERS, ADT, exception]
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
        let (stack, rest): (Vec<&Source>, Vec<&Source>) =
            sources.iter().partition(|source| source.class() == STACK);
        let apart = Build::of(context, rest, &class_dirs)?;
        if whole.has(STACK) {
            // A Stack that compiles can still break its users, as by throwing java.util's exception.
            // The capacity that ours accepts is not in the handout, so a class that needs it is itself at fault.
            let classes = apart.classes()?;
            let sound = |class: &Class| {
                class
                    .uses
                    .iter()
                    .all(|used| used.class != STACK || used.descriptor != "(I)V")
            };
            let rescued: Vec<&str> = REQUIRED
                .into_iter()
                .filter(|class| !whole.has(class) && classes.get(class).is_some_and(sound))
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

    fn compiled(&self) -> usize {
        REQUIRED
            .iter()
            .filter(|class| self.build.has(class))
            .count()
    }

    fn errors(&self) -> impl Iterator<Item = &CompileError> {
        self.stack_errors.iter().chain(&self.build.errors)
    }
}

impl Parts {
    /// Compiles what will compile, and judges `compile`.
    pub fn build(
        context: &GradingContext<'_>,
        sources: &[Source],
        results: &mut CheckResults<'_>,
    ) -> Result<Self> {
        let mut best = StandInBuild::new(context, sources, EXCEPTIONS[0])?;
        if !best.build.has(EXCEPTION) && best.errors().next().is_some() {
            let other = StandInBuild::new(context, sources, EXCEPTIONS[1])?;
            best = if other.compiled() > best.compiled() {
                other
            } else {
                best
            };
        }
        record(&best, sources, results);

        let mut classpath = vec![
            best.build.write_classes(context)?,
            context.class_dir(ADT),
            context.class_dir(best.exception),
        ];
        let with_our_stack = [vec![context.class_dir(OUR_STACK)], classpath.clone()].concat();
        classpath.push(context.class_dir(OUR_STACK));
        Ok(Self {
            classes: best.build.classes()?,
            with_own_stack: classpath,
            with_our_stack,
        })
    }

    pub fn has(&self, class: &str) -> bool {
        self.classes.get(class).is_some()
    }
}

/// The verdict on a check that cannot be tried without `class`.
pub fn needs(class: &str) -> Verdict {
    Verdict::skipped(&format!("a {class}.java that compiles"))
}

fn record(attempt: &StandInBuild, sources: &[Source], results: &mut CheckResults<'_>) {
    let errors_in = |source: &Source| {
        attempt
            .errors()
            .filter(|error| error.file == source.path)
            .collect::<Vec<_>>()
    };
    let extras = sources
        .iter()
        .filter(|source| !REQUIRED.contains(&source.class()));
    let broken_extras: Vec<&Source> = extras
        .filter(|source| attempt.build.broke(source))
        .collect();
    for class in REQUIRED {
        let verdict = match sources.iter().find(|source| source.class() == class) {
            _ if attempt.build.has(class) => Verdict::pass(),
            None => Verdict::skipped(&format!("{class}.java")),
            Some(source) if errors_in(source).is_empty() => {
                Verdict::fail(format!("{class}.java declares no class {class}"))
            }
            Some(source) => {
                // An error in a class that this one uses is the likelier cause, so it comes first.
                let used = broken_extras
                    .iter()
                    .filter(|extra| source.code.contains(extra.class()));
                failure(
                    used.flat_map(|extra| errors_in(extra))
                        .chain(errors_in(source)),
                    sources,
                )
            }
        };
        results.record(format!("compile/{class}"), verdict);
    }
    results.notes.extend(
        broken_extras
            .iter()
            .map(|it| format!("left out {}, which does not compile", it.handed_in_as)),
    );
    results.notes.extend(attempt.rescued.iter().map(|class| {
        format!(
            "{class} does not compile with this {STACK}, but does with a stand-in, which was used"
        )
    }));
    if !attempt.build.has(EXCEPTION) {
        results.notes.push(format!(
            "a stand-in {EXCEPTION}, {}, was used to grade the rest",
            attempt.exception
        ));
    }
    if !attempt.build.has(STACK) {
        results
            .notes
            .push(format!("a stand-in {STACK} was used to grade the rest"));
    }
}
