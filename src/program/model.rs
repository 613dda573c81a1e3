//! Compiles and runs the model, which is the instructor's own solution, as if it were a submission.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use super::Program;
use super::preparation::prepare_unmended;
use super::resources;
use super::session::Session;
use crate::course::{HOOKS_FILE, MODEL, PROVIDED, Suite};
use crate::intake::project::{Project, with_needed};
use crate::intake::upload::Upload;
use crate::java::class_file::{ClassFile, Sources};
use crate::java::classes::Class;
use crate::java::probes::{Instrumenter, Probe};
use crate::java::tokens::renamed;
use crate::result::observation::CompileError;
use crate::sandbox::jvm::Jvm;
use crate::text::pattern;
use crate::toolchain::Toolchain;
use crate::toolchain::support::{ModelBuild, Support};

/// The model's files, as if a student had handed them in.
pub fn project(suite: &Suite) -> Project {
    let mut upload = Upload::default();
    for (name, bytes) in suite.files_in(MODEL) {
        upload.files.insert(name.to_owned(), bytes.to_vec());
    }
    Project::new(upload)
}

/// Compiles the model, and hands it to `work`, confined as any submission is.
pub fn run<T>(
    tools: &Toolchain,
    suite: &Suite,
    support: &Support,
    work: impl FnOnce(&mut Session<'_>) -> Result<T>,
) -> Result<T> {
    let workspace = tools.sandbox.workspace()?;
    let context = tools.context(suite, support, &workspace)?;
    let program = prepare_unmended(context, project(suite))?;
    let mut errors = program.compilation.errors();
    if let Some(error) = errors.find(|error| !is_instructors_test(&program, &error.file)) {
        bail!("the model does not compile: {}", describe(&program, error));
    }
    work(&mut Session::new(&program, Jvm::new(context.setup())?))
}

/// Whether the source at `path` is one of the instructor's own JUnit tests. Those may lie among
/// the model's sources, but are no part of it, and so need not compile.
fn is_instructors_test(model: &Program<'_>, path: &str) -> bool {
    let asked = &model.suite().definition.asked;
    model.project.sources.iter().any(|source| {
        source.path == path && source.is_junit_test() && !asked.is_student_test(source.class())
    })
}

/// Describes an error in the model, with the path of the instructor's own file.
fn describe(model: &Program<'_>, error: &CompileError) -> String {
    let mut sources = model.project.sources.iter();
    let name = match sources.find(|source| source.path == error.file) {
        Some(source) => &source.handed_in_as,
        None => &error.file,
    };
    // The name of a provided source already starts with its folder.
    let folder = if name.starts_with(PROVIDED) {
        ""
    } else {
        MODEL
    };
    let file = model.suite().path(folder).join(name);
    let advice = if error.message.contains("package org.junit") {
        ". Put JUnit's jars in tests/"
    } else {
        ""
    };
    format!(
        "{}:{}: {}{advice}",
        file.display(),
        error.line,
        error.message
    )
}

/// Compiles the model for the submissions that follow, if any of their classes is compared with
/// it. The work is done only once, and its result is kept in `support`.
pub fn prepare(tools: &Toolchain, suite: &Suite, support: &Support) -> Result<()> {
    if suite.definition.asked.classes.is_empty() || !suite.has_model() {
        return Ok(());
    }
    let built = support.built_model.get_or_init(|| {
        run(tools, suite, support, |session| build(session.program()))
            .map_err(|error| format!("{error:#}"))
    });
    if let Err(error) = built {
        bail!("{error}");
    }
    Ok(())
}

/// The model's classes, and a stand-in for each class that is compared.
fn build(model: &Program<'_>) -> Result<ModelBuild> {
    let mut stand_ins = BTreeMap::new();
    for name in model.suite().definition.asked.classes.keys() {
        if let Some(class) = model.classes.get(name) {
            stand_ins.insert(class.name.clone(), compile_stand_in(model, class)?);
        }
    }
    Ok(ModelBuild {
        oracle: compile_oracle(model)?,
        resources: resources::of(&model.context, &model.project)?,
        stand_ins,
    })
}

/// Compiles a copy of the model that counts its steps, and then the course's hooks.
fn compile_oracle(model: &Program<'_>) -> Result<Vec<ClassFile>> {
    let mut sources = model.sound_sources();
    let mut instrumenter = Instrumenter::default();
    for source in &mut sources {
        source.text = source.probed(&mut instrumenter, &[Probe::Steps]);
    }
    let counting = model.build_copy(&sources)?;
    let mut files = if counting.errors.is_empty() {
        counting.files
    } else {
        model.build().files.clone()
    };

    let context = &model.context;
    if let Some(text) = context.suite.text(HOOKS_FILE) {
        let texts = Sources::from([(HOOKS_FILE.to_owned(), text)]);
        match context
            .tools
            .compile(&texts, model.copy_options(), context.build_time())?
        {
            Ok(hooks) => files.extend(hooks),
            Err(errors) => {
                let path = context.suite.path(HOOKS_FILE);
                bail!(
                    "{}:{}: {}",
                    path.display(),
                    errors[0].line,
                    errors[0].message
                );
            }
        }
    }
    Ok(files)
}

/// Compiles `class` and all that it needs. Its helpers get other names, since a student may have
/// a `Node` too.
fn compile_stand_in(model: &Program<'_>, class: &Class) -> Result<Vec<ClassFile>> {
    let helpers = model
        .classes
        .iter()
        .filter(|other| !other.name.contains('$') && !must_keep_name(model, class, other))
        .map(Class::simple_name)
        .collect_vec();
    let own = model.source_of_class(&class.name).into_iter().cloned();
    let needed = with_needed(own.collect(), &model.project.sources.iter().collect_vec());
    let mut texts = Sources::new();
    for source in needed.iter().filter(|source| !source.is_provided) {
        let text = source.probed(&mut Instrumenter::default(), &[Probe::Entries]);
        texts.insert(renamed(&source.path, &helpers), renamed(&text, &helpers));
    }
    let context = &model.context;
    let compiled = context
        .tools
        .compile(&texts, model.copy_options(), context.build_time())?;
    compiled
        .ok()
        .with_context(|| format!("the model's {} cannot be made a stand-in", class.name))
}

/// Whether a student's code that uses `class` may name `other` too. That is so of its supertypes,
/// exceptions, provided classes, and the types in its public methods.
fn must_keep_name(model: &Program<'_>, class: &Class, other: &Class) -> bool {
    let descriptor = format!("L{};", other.name.replace('.', "/"));
    let source = model.source_of_class(&other.name);
    model.classes.is_a(&class.name, &other.name)
        || pattern!("Exception$|Error$|Throwable$").is_match(model.classes.base(other))
        || source.is_none_or(|source| source.is_provided)
        || class
            .written()
            .any(|method| method.public && method.descriptor.contains(&descriptor))
}
