//! Lists what a class of the model offers, less what assignment.toml leaves to the student.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::library::Library;
use super::types::{MethodType, TypeParameter, type_parameters};
use crate::checks::calls::members::{has_static_state, members_of};
use crate::checks::calls::model_class::{EQUALS, HASH_CODE, Member, ModelClass, Signature};
use crate::course::from_model::{ClassKeys, table_heading};
use crate::java::bodies::bodies_in;
use crate::java::classes::{Class, Method};

const UNCOMPARED: [&str; 3] = ["main", "clone", "finalize"];

/// A class with no calls yet, and the types from which its calls are made up.
pub struct Interface {
    pub class: ModelClass,
    pub type_parameters: Vec<TypeParameter>,
    /// The types of each member of `class`.
    pub types: Vec<MethodType>,
}

impl Interface {
    pub fn read(library: &Library<'_>, name: &str, keys: &ClassKeys) -> Result<Self> {
        let program = library.program;
        let heading = table_heading(name);
        let own = program.classes.get(name);
        let own =
            own.with_context(|| format!("the model has no class {name}, which {heading} names"))?;
        let methods = compared_methods(library, own, keys)?;
        let can_be_made = own.concrete && methods.iter().any(|method| method.name == "<init>");
        ensure!(
            can_be_made || (!methods.is_empty() && methods.iter().all(|method| method.is_static)),
            "no {name} can be made, since it is abstract or has no public constructor that is \
             compared. Remove {heading}"
        );

        let source = program
            .source_of_class(name)
            .map_or("", |source| &source.text);
        let bodies = bodies_in(source, own.simple_name());
        let mut members = Vec::new();
        for method in &methods {
            let mut overloads = bodies.iter().filter(|body| body.method == method.name);
            members.push(Member {
                is_trivial: overloads.any(|body| body.is_stub),
                ..Member::new(Signature::of(method))
            });
        }
        let types = methods.into_iter().map(MethodType::of).collect_vec();
        let type_parameters = type_parameters(&own.signature);
        let class = ModelClass {
            name: name.to_owned(),
            type_parameters: type_parameters.len(),
            members,
            any_order: keys.any_order.clone(),
            views: library.views(own, &types),
            has_static_state: has_static_state(program, own),
            ungraded: keys
                .skip
                .iter()
                .map(|key| format!("`{key}`, which is skipped"))
                .collect(),
            ..ModelClass::default()
        };
        Ok(Self {
            class,
            type_parameters,
            types,
        })
    }
}

/// Whether a key of `skip` or `any_order` names `method`, or just that overload.
fn names(key: &str, method: &Method) -> bool {
    let signature = Signature::of(method);
    key == signature.name || key.replace(' ', "") == signature.key().replace(' ', "")
}

fn compared_methods<'p>(
    library: &Library<'p>,
    own: &'p Class,
    keys: &ClassKeys,
) -> Result<Vec<&'p Method>> {
    let mut methods = members_of(&library.program.classes, own);
    methods.retain(|method| method.public && !UNCOMPARED.contains(&method.name.as_str()));
    for key in keys.skip.iter().chain(&keys.any_order) {
        ensure!(
            methods.iter().any(|method| names(key, method)),
            "{} names `{key}`, which is no public method of the model's",
            table_heading(&own.name)
        );
    }
    methods.retain(|method| !keys.skip.iter().any(|key| names(key, method)));
    if methods.iter().all(|method| method.name != EQUALS) {
        methods.retain(|method| method.name != HASH_CODE);
    }
    // A class of static methods has a constructor only because Java gives it one.
    let takes_itself = |method: &&Method| {
        method
            .descriptor
            .contains(&format!("L{};", own.name.replace('.', "/")))
    };
    let is_a_library = methods
        .iter()
        .all(|method| method.is_static || method.name == "<init>")
        && methods.iter().any(|method| method.is_static)
        && !methods.iter().any(takes_itself);
    methods.retain(|method| method.is_static || !is_a_library);

    let distinct = methods
        .into_iter()
        .unique_by(|method| Signature::of(method).key().replace("Comparable", "Object"));
    let distinct = distinct.collect_vec();
    // A generic interface names each method again, with Object for the type that the class chose.
    let is_repeat = |method: &Method| {
        let is_inherited = own
            .written()
            .all(|written| Signature::of(written) != Signature::of(method));
        let twins = distinct.iter().filter(|other| {
            other.name == method.name && other.parameters().len() == method.parameters().len()
        });
        is_inherited && twins.count() > 1
    };
    Ok(distinct
        .iter()
        .copied()
        .filter(|method| !is_repeat(method))
        .collect())
}
