//! Gives our Stack the methods that a course has added to its StackADT.

use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;

use super::support;
use super::support::{DRIVERS, escaped};
use super::toolchain::GradingContext;
use crate::course::names::Names;
use crate::java::class_file::ClassFile;
use crate::java::classes::{Classes, Method};
use crate::kinds::structure::stack::{STACK, added_methods, types_in};

/// The folder of a Stack of ours that borrows each added method from the student's, whose classes
/// are in `own`. There is none if nothing was added, or if a method takes a class of the student's.
pub fn stack_with_them(
    context: &GradingContext<'_>,
    classes: &Classes,
    own: &Path,
    support: &[PathBuf],
) -> Result<Option<PathBuf>> {
    let added = added_methods(classes);
    if added.is_empty() {
        return Ok(None);
    }
    let assignment = &context.suite.assignment;
    let mut methods = added
        .iter()
        .map(|it| declaration(it, own, &assignment.names));
    let methods = methods.join("\n");
    let mut sources = support::our_stack(assignment);
    for text in sources.values_mut() {
        let end = text.rfind('}').unwrap_or_default();
        text.insert_str(end, &methods);
    }
    // Only the erased types are known, which is all that the JVM links by. So this is compiled
    // against our own StackADT, which has no opinion on them.
    sources.extend(support::library(assignment));
    let folders = [&[context.class_dir(DRIVERS)], support].concat();
    let classpath = folders.iter().map(|it| it.display()).join(":");
    let options = vec!["-cp".to_owned(), classpath];
    let Ok(files) = context
        .tools
        .compile(&sources, options, context.build_time())?
    else {
        return Ok(None);
    };
    let stack = files
        .iter()
        .filter(|it| it.name == assignment.names.of(STACK));
    Ok(Some(
        context.workspace.class_dir(stack.map(ClassFile::entry))?,
    ))
}

fn declaration(method: &Method, own: &Path, names: &Names) -> String {
    let types = types_in(&method.descriptor);
    let mut types = types.iter().map(|it| names.in_own(it)).collect_vec();
    let result = types.pop().unwrap_or_default();
    let parameters = (0..).zip(&types).map(|(at, kind)| format!("{kind} a{at}"));
    let arguments = (0..types.len()).map(|at| format!("a{at}")).join(", ");
    let lead = match result.as_str() {
        "void" => String::new(),
        kind => format!("return ({kind}) "),
    };
    format!(
        "public {result} {name}({}) {{ {lead}workings.borrow(\"{}\", \"{name}\", new Object[] {{{arguments}}}); }}",
        parameters.collect_vec().join(", "),
        escaped(&own.to_string_lossy()),
        name = names.in_own(&method.name),
    )
}
