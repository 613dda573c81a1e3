//! The instructor's own solution: as a submission, and as the source of the expected text.

use anyhow::{Context, Result, bail};

use crate::course::assignment::Layout;
use crate::course::{MODEL, PROVIDED, Suite};
use crate::intake::project::Project;
use crate::intake::upload::Upload;
use crate::kinds::compile;
use crate::kinds::mazes::main_class::MainClass;
use crate::kinds::mazes::solver;
use crate::program::candidate::Candidate;
use crate::program::toolchain::{GradingContext, Toolchain};
use crate::result::Selection;
use crate::result::check_results::CheckResults;

pub fn upload(suite: &Suite) -> Upload {
    let mut upload = Upload::default();
    for (name, bytes) in suite.files_in(MODEL) {
        upload.files.insert(name.to_owned(), bytes.to_vec());
    }
    upload
}

/// Compiles the model, and hands it to `work`, confined as any submission is.
pub fn run<T>(
    tools: &Toolchain,
    suite: &Suite,
    work: impl FnOnce(&mut dyn Candidate) -> Result<T>,
) -> Result<T> {
    tools.prepare(suite)?;
    let workspace = &tools.sandbox.workspace()?;
    let context = GradingContext {
        tools,
        suite,
        workspace,
        locates: false,
    };
    let mut results = CheckResults::new(suite, &suite.check_ids(), &Selection::default());
    let mut project = Project::new(upload(suite));
    compile::tidy(&context, &mut project)?;
    let compiled = compile::check(&context, &project, &mut results)?;
    if let Some(error) = compiled.build.errors.first() {
        let source = project.sources.iter().find(|it| it.path == error.file);
        let name = source.map_or(&error.file, |it| &it.handed_in_as);
        let file = suite
            .path(if name.starts_with(PROVIDED) {
                ""
            } else {
                MODEL
            })
            .join(name);
        bail!(
            "the model does not compile: {}:{}: {}",
            file.display(),
            error.line,
            error.message
        );
    }
    let assignment = &suite.assignment;
    let mut session = context.session(&compiled.classes)?;
    if assignment.layout == Layout::Classes {
        return work(&mut solver::candidate(
            assignment,
            &mut session,
            &compiled.classpath,
        ));
    }
    let main = MainClass::find(
        assignment,
        &project,
        &compiled,
        &mut session,
        &mut Vec::new(),
    )?;
    let main = main.context("the model has no main method: name a driver with `main`")?;
    work(&mut main.candidate(assignment, &compiled, &mut session))
}
