//! Decides which of an upload's sources count, and puts them in the shape that is asked for.

use anyhow::Result;
use itertools::Itertools;

use super::toolchain::GradingContext;
use super::{class_sources, project_sources, provided, versions};
use crate::course::Layout;
use crate::intake::project::{Project, Source};
use crate::java::class_file::Sources;
use crate::result::Verdict;

/// Notes each change in `project`. Gives a review if it is not plain which of several versions counts.
pub fn tidy(context: &GradingContext<'_>, project: &mut Project) -> Result<Option<Verdict>> {
    let (definition, library) = (&context.suite.definition, &context.support.library);
    outline(context, &mut project.sources)?;
    let mut provided = provided::sources(context.suite);
    outline(context, &mut provided)?;
    provided::remove_copies(context.suite, &provided, project)?;
    let copies = class_sources::take_copies(definition, library, project);
    let doubt = versions::choose(definition, project);
    match definition.layout {
        Layout::Classes => class_sources::repair(library, project, &copies),
        Layout::Project => project_sources::repair(project),
    }
    provided::add(provided, project);
    for file in &definition.detect.files {
        project.restore(file);
    }
    outline(context, &mut project.sources)?;
    Ok(doubt)
}

/// Has javac's parser look at each of `sources` that it has not seen as it is.
pub fn outline(context: &GradingContext<'_>, sources: &mut [Source]) -> Result<()> {
    let mut changed = sources
        .iter_mut()
        .filter(|it| it.outlined.as_ref() != Some(&it.text))
        .collect_vec();
    let texts: Sources = changed
        .iter()
        .map(|it| (it.path.clone(), it.text.clone()))
        .collect();
    let mut outlines = context.tools.outline(&texts, context.build_time())?;
    for source in &mut changed {
        source.parsed_as(outlines.remove(&source.path).unwrap_or_default());
    }
    Ok(())
}
