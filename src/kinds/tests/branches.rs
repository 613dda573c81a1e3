//! Compiles a copy of a TestStack that reports which way it goes at each branch.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

use crate::intake::project::Source;
use crate::java::outline::{NodeKind, Outline, with_insertions};
use crate::kinds::compile::{Compiled, current_outlines};
use crate::kinds::structure::stack::{EXCEPTION, INTERFACE, SOLVER, STACK, TEST};
use crate::program::toolchain::GradingContext;
use crate::text::pattern;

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
    let outlines = current_outlines(context, followed.values().copied())?;
    let needed = without_unused_solver(context, &sound);
    // A condition that declares a variable, or that is a constant, cannot always be wrapped.
    for wraps_conditions in [true, false] {
        let mut next_branch = 0;
        let mut copies = needed.clone();
        for copy in &mut copies {
            if let Some(outline) = outlines.get(&copy.path) {
                copy.text = probed(&copy.text, outline, wraps_conditions, &mut next_branch);
            }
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

/// `source` with a report at each branch. No line moves.
fn probed(source: &str, outline: &Outline, wraps_conditions: bool, next: &mut usize) -> String {
    let must_come_first = pattern!(r"^(this|super)\s*\(");
    let steers_the_compiler = pattern!(r"^\(?\s*true\s*\)?$|\binstanceof\s+[\w.<>?]+\s+\w");
    let (mut openings, mut closings) = (Vec::new(), Vec::new());
    for node in &outline.0 {
        let (start, end) = (node.range.start, node.range.end);
        let text = &source[start..end];
        let take = format!("mazegrade.Branches.take({next});");
        match node.kind {
            NodeKind::Statement if !must_come_first.is_match(text) => openings.push((start, take)),
            NodeKind::BareStatement => {
                openings.push((start, format!("{{{take}")));
                closings.push((end, "}".to_owned()));
            }
            NodeKind::Catch => openings.push((start + 1, take)),
            NodeKind::Condition | NodeKind::Comparison
                if wraps_conditions && !steers_the_compiler.is_match(text) =>
            {
                // The parentheses of an `if` are part of its condition, and it must keep a pair.
                let call = format!("mazegrade.Branches.test({next},");
                let (opening, closing) = match node.kind {
                    NodeKind::Condition => (format!("({call}"), "))"),
                    _ => (call, ")"),
                };
                openings.push((start, opening));
                closings.push((end, closing.to_owned()));
            }
            _ => continue,
        }
        *next += 2;
    }
    // Where several meet, what is innermost closes first, and then the next opens.
    closings.reverse();
    with_insertions(source, [closings, openings].concat())
}
