//! Compiles a copy of a submission in which every method reports that it was called.

use std::path::PathBuf;

use anyhow::Result;

use super::toolchain::GradingContext;
use crate::course::assignment::Layout;
use crate::intake::project::Project;
use crate::java::probes::{Instrumenter, Probe};
use crate::kinds::compile::Compiled;
use crate::kinds::structure::stack::TEST;

/// The class path on which the watched copy runs, unless that copy does not compile.
pub fn classpath(
    context: &GradingContext<'_>,
    project: &Project,
    compiled: &Compiled,
) -> Result<Option<Vec<PathBuf>>> {
    let mut sources = compiled.sound(&project.sources);
    if context.suite.assignment.layout == Layout::Classes {
        sources.retain(|source| source.class() != context.names().of(TEST));
    }
    for source in &mut sources {
        source.text = source.probed(&mut Instrumenter::default(), &[Probe::Calls]);
    }
    let build = compiled.build_copy(context, &sources)?;
    if !build.errors.is_empty() {
        return Ok(None);
    }
    Ok(Some(
        [
            vec![build.write_classes(context)?],
            compiled.classpath.clone(),
        ]
        .concat(),
    ))
}
