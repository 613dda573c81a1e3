//! Compiles the course's tests against one student's classes.

use anyhow::Result;
use itertools::Itertools;

use super::listing::Test;
use super::parsed::source_path;
use crate::course::{MODEL, TESTS};
use crate::intake::project::{Source, file_name};
use crate::java::classes::{Class, Classes, Member};
use crate::java::edit::{Edit, edited, line_range};
use crate::java::outline::{Node, NodeKind};
use crate::java::reach::Reach;
use crate::java::tokens::renamed;
use crate::program::Program;
use crate::program::unwritten::{Unwritten, is_reached};
use crate::result::Visibility;
use crate::result::observation::CompileError;
use crate::sandbox::class_folder::ClassFolder;
use crate::text::pattern;
use crate::toolchain::build::Build;
use crate::toolchain::support::{DRIVERS, HIDDEN_TEST_JARS};
use crate::toolchain::{GradingContext, outline_sources};

/// The message that a method throws in place of code that does not compile. The error's index in
/// [`TestBuild::stubbed_errors`] follows it.
const UNCOMPILED: &str = "it does not compile: error ";
/// How often the tests may be compiled again. javac reports the errors of one phase at a time.
const MOST_ROUNDS: usize = 3;

/// The course's tests, compiled for one submission.
pub struct TestBuild {
    /// The class path on which the tests run.
    pub classpath: Vec<ClassFolder>,
    pub build: Build,
    classes: Classes,
    /// The error of each method whose body was replaced by a `throw`.
    stubbed_errors: Vec<CompileError>,
    /// The student's classes that were renamed, because a test or JUnit has a class of that name.
    pub clashes: Vec<String>,
}

impl TestBuild {
    /// Compiles `sources`, which are the course's tests, parsed. If they are hidden, their classes are
    /// sealed from the student's code.
    pub fn compile(
        program: &Program<'_>,
        mut sources: Vec<Source>,
        visibility: Visibility,
    ) -> Result<Self> {
        let context = &program.context;
        for source in &mut sources {
            source.is_hidden = !visibility.is_visible();
        }
        let clashes = clashes(program, &sources);
        let students_classes = classes_with_renamed(program, &clashes)?;

        let mut compile_path = vec![
            context.class_dir(TESTS),
            context.class_dir(HIDDEN_TEST_JARS),
            context.class_dir(DRIVERS),
            students_classes.clone(),
        ];
        compile_path.extend(program.support());
        let (build, stubbed_errors) = build_with_stubs(context, sources, &compile_path)?;

        let mut classpath = vec![
            build.write_classes(context)?,
            context.class_dir(HIDDEN_TEST_JARS),
            students_classes,
        ];
        classpath.extend(program.support());
        Ok(Self {
            classpath,
            classes: build.classes()?,
            build,
            stubbed_errors,
            clashes,
        })
    }

    /// Whether the source at `file` in `tests/` compiled, if only with some methods stubbed.
    pub fn has_compiled(&self, file: &str) -> bool {
        self.build.has_source(&source_path(file))
    }

    /// The errors that are left in the source at `file` in `tests/`.
    pub fn errors_in(&self, file: &str) -> Vec<&CompileError> {
        let path = source_path(file);
        self.build
            .errors
            .iter()
            .filter(|error| error.file == path)
            .collect()
    }

    /// The compile error that a test met, if the `message` of its failure is a stubbed method's.
    pub fn error_behind(&self, message: &str) -> Option<&CompileError> {
        let (_, rest) = message.split_once(UNCOMPILED)?;
        let digits = rest.split(|next: char| !next.is_ascii_digit()).next()?;
        self.stubbed_errors.get(digits.parse::<usize>().ok()?)
    }

    /// Whether one test could leave something behind that changes what a later one does.
    pub fn may_keep_state(&self, program: &Program<'_>) -> bool {
        let mut all = self.classes.iter().chain(program.classes.iter());
        let has_stand_ins = program.compilation.classes_from_model().next().is_some();
        has_stand_ins || all.any(Class::may_keep_state)
    }

    /// Whether `test` can lead to a call of one of the `unwritten` methods.
    pub fn reaches(&self, program: &Program<'_>, test: &Test, unwritten: &[Unwritten]) -> bool {
        let Some(class) = self
            .classes
            .get(&test.declaring_class)
            .filter(|_| !unwritten.is_empty())
        else {
            return false;
        };
        let all = Classes(
            self.classes
                .iter()
                .chain(program.classes.iter())
                .cloned()
                .collect(),
        );
        class
            .written()
            .filter(|method| method.name == test.method)
            .any(|method| {
                let root = Member {
                    class: class.name.clone(),
                    name: method.name.clone(),
                    descriptor: method.descriptor.clone(),
                };
                is_reached(unwritten, &all, &root)
            })
    }

    /// The student's classes and the stand-ins that the test class `name` uses. The list is empty
    /// if the test may use any, as it may by reflection.
    pub fn entry_classes(&self, program: &Program<'_>, name: &str) -> Vec<String> {
        let Some(test) = self.classes.get(name) else {
            return Vec::new();
        };
        let involved = self.classes.used_by(test, "");
        if involved.iter().any(|class| class.reach() > Reach::Ordinary) {
            return Vec::new();
        }
        let mentioned = involved.iter().flat_map(|class| &class.mentions);
        let entries = mentioned.filter(|name| {
            self.classes.get(name).is_none()
                && (program.has(name) || program.compilation.uses_model_for(name))
        });
        entries.unique().cloned().collect()
    }
}

/// Builds `sources`, with a stub for each method that does not compile, so that an error costs
/// only the tests that reach it. Also returns the errors that the stubs stand for.
fn build_with_stubs(
    context: &GradingContext<'_>,
    mut sources: Vec<Source>,
    classpath: &[ClassFolder],
) -> Result<(Build, Vec<CompileError>)> {
    let mut build = Build::compile(context, &sources, classpath)?;
    let mut stubbed = Vec::new();
    for _ in 0..MOST_ROUNDS {
        let stubbed_before = stubbed.len();
        for source in &mut sources {
            stub_methods(source, &build.errors, &mut stubbed);
        }
        if stubbed.len() == stubbed_before {
            break;
        }
        outline_sources(context, &mut sources)?;
        build = Build::compile(context, &sources, classpath)?;
    }
    Ok((build, stubbed))
}

/// Makes each method of `source` that holds one of `errors` throw, and adds the error to `stubbed`.
fn stub_methods(source: &mut Source, errors: &[CompileError], stubbed: &mut Vec<CompileError>) {
    let mut edits: Vec<Edit> = Vec::new();
    for error in errors.iter().filter(|error| error.file == source.path) {
        if let Some(method) = outermost_method_on(source, error.line)
            && edits.iter().all(|edit| edit.range != method.range)
        {
            let body = format!("{{ throw new Error(\"{UNCOMPILED}{}\"); }}", stubbed.len());
            edits.push(Edit::in_place(&source.text, method.range.clone(), &body));
            stubbed.push(error.clone());
        }
    }
    source.text = edited(&source.text, &edits);
}

fn outermost_method_on(source: &Source, line: usize) -> Option<&Node> {
    let line = line_range(&source.text, line);
    // An outline lists a node before those inside it.
    source.outline.0.iter().find(|node| {
        matches!(node.kind, NodeKind::InstanceMethod | NodeKind::StaticMethod)
            && node.range.start < line.end
            && line.start < node.range.end
    })
}

/// The student's classes that would be taken for a test's, or for JUnit's.
fn clashes(program: &Program<'_>, tests: &[Source]) -> Vec<String> {
    let mut clashes = Vec::new();
    for class in program
        .classes
        .0
        .iter()
        .filter(|class| !class.name.contains('$'))
    {
        let name = class.simple_name();
        let is_taken = is_junit_name(name, tests) || tests.iter().any(|test| test.declares(name));
        // The tests may bring a copy of one of the model's classes, to replace the student's.
        if is_taken && !is_in_model(program, name) {
            clashes.push(name.to_owned());
        }
    }
    clashes
}

/// Whether `name` is that of an annotation in `tests`, or of a class that tests use to assert.
fn is_junit_name(name: &str, tests: &[Source]) -> bool {
    let annotation = format!("@{name}");
    tests.iter().any(|test| test.text.contains(&annotation))
        || pattern!(r"^(Assert|Assertions|Assume|Assumptions|TestCase)$").is_match(name)
}

pub fn is_in_model(program: &Program<'_>, class: &str) -> bool {
    let source = format!("{class}.java");
    program
        .suite()
        .files_in(MODEL)
        .any(|(path, _)| file_name(path) == source)
}

/// The folder of the student's classes, compiled again if need be with other names for `clashes`.
fn classes_with_renamed(program: &Program<'_>, clashes: &[String]) -> Result<ClassFolder> {
    if clashes.is_empty() {
        return Ok(program.own.clone());
    }
    let names = clashes.iter().map(String::as_str).collect_vec();
    let mut sources = program.sound_sources();
    for source in &mut sources {
        source.path = renamed(&source.path, &names);
        source.text = renamed(&source.text, &names);
    }
    program
        .build_copy(&sources)?
        .write_classes(&program.context)
}
