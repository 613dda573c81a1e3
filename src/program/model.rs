//! //! The instructor's own solution: as a submission, and as the source of what is expected.

use anyhow::{Result, bail};

use super::Program;
use super::session::Session;
use super::support::Support;
use super::toolchain::Toolchain;
use crate::course::{MODEL, PROVIDED, Suite};
use crate::intake::project::Project;
use crate::intake::upload::Upload;
use crate::run::jvm::Jvm;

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
    let program = Program::unmended(context, project(suite))?;
    if let Some(error) = program.parts.errors().next() {
        let source = program
            .project
            .sources
            .iter()
            .find(|it| it.path == error.file);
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
    work(&mut Session::new(&program, Jvm::new(context.setup())?))
}
