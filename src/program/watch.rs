//! Compiles a copy of a submission in which every method reports that it was called.

use std::path::PathBuf;

use anyhow::Result;

use super::toolchain::GradingContext;
use crate::course::assignment::Layout;
use crate::intake::project::Project;
use crate::java::outline::{NodeKind, with_insertions};
use crate::kinds::compile::{Compiled, current_outlines};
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
    let outlines = current_outlines(context, &sources)?;
    for source in &mut sources {
        let mut insertions = Vec::new();
        for node in outlines.get(&source.path).iter().flat_map(|it| &it.0) {
            let receiver = match node.kind {
                NodeKind::InstanceMethod => "this",
                NodeKind::StaticMethod => "null",
                _ => continue,
            };
            let report = format!("mazegrade.Watch.enter({receiver}, \"{}\");", node.name);
            insertions.push((node.range.start + 1, report));
        }
        source.text = with_insertions(&source.text, insertions);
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
