//! Compiles a copy of a TestStack that reports which way it goes at each branch.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

use crate::intake::project::Source;
use crate::java::outline::NodeKind;
use crate::java::probes::{Instrumenter, Probe};
use crate::kinds::compile::Compiled;
use crate::kinds::structure::stack::{EXCEPTION, INTERFACE, SOLVER, STACK, TEST};
use crate::program::toolchain::GradingContext;

/// The class path on which the copy of TestStack, and of the classes that it uses, runs with our
/// Stack.
pub fn classpath(
    context: &GradingContext<'_>,
    sources: &[Source],
    compiled: &Compiled,
) -> Result<Option<Vec<PathBuf>>> {
    let Some(test) = compiled.classes.get(TEST) else {
        return Ok(None);
    };
    let involved = compiled.classes.used_by(test, STACK);
    let sound = compiled.sound(sources);
    let mut followed = BTreeMap::new();
    for file in &compiled.build.files {
        let name = context.names().in_handouts(&file.name);
        let is_involved = involved.iter().any(|class| class.name == name);
        let source = sound.iter().find(|source| source.path == file.source);
        if let Some(source) =
            source.filter(|_| is_involved && name != EXCEPTION && name != INTERFACE)
        {
            followed.insert(&source.path, source);
        }
    }

    let needed = without_unused_solver(context, &sound);
    // A condition that declares a variable, or that is a constant, cannot always be wrapped.
    for probes in [
        &[Probe::Statements, Probe::Conditions][..],
        &[Probe::Statements],
    ] {
        let mut instrumenter = Instrumenter::default();
        let mut copies = needed.clone();
        for copy in copies
            .iter_mut()
            .filter(|it| followed.contains_key(&it.path))
        {
            copy.text = copy.probed(&mut instrumenter, probes);
        }
        let mut build = compiled.build_copy(context, &copies)?;
        if followed.keys().all(|path| build.has_source(path)) {
            build
                .files
                .retain(|file| followed.contains_key(&file.source));
            let mut classpath = compiled.with_our_stack.clone();
            classpath.insert(1, build.write_classes(context)?);
            return Ok(Some(classpath));
        }
    }
    Ok(None)
}

/// `sources` without the solver, if its file declares nothing that another names.
fn without_unused_solver(context: &GradingContext<'_>, sources: &[Source]) -> Vec<Source> {
    let is_solver = |source: &Source| source.class() == context.names().of(SOLVER);
    let (solvers, others): (Vec<Source>, Vec<Source>) =
        sources.iter().cloned().partition(is_solver);
    for node in solvers.iter().flat_map(|solver| &solver.outline.0) {
        let is_a_class = matches!(node.kind, NodeKind::PublicType | NodeKind::TopType);
        let is_named = |other: &Source| {
            other
                .outline
                .all(NodeKind::Name)
                .any(|it| it.name == node.name)
        };
        if is_a_class && others.iter().any(is_named) {
            return sources.to_vec();
        }
    }
    others
}
