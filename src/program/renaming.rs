//! Puts a compiled class under the handout's names, which are those that the rules know.

use regex_lite::Captures;

use crate::course::names::Names;
use crate::java::classes::{Class, Member};
use crate::text::pattern;

pub fn in_handouts_names(mut class: Class, names: &Names) -> Class {
    if names.changed().next().is_none() {
        return class;
    }
    let rename = |name: &mut String| *name = names.in_handouts(name);
    rename(&mut class.name);
    rename(&mut class.superclass);
    class.interfaces.iter_mut().for_each(rename);
    class.mentions = class
        .mentions
        .iter()
        .map(|it| names.in_handouts(it))
        .collect();
    class.uses = class.uses.iter().map(|it| member(it, names)).collect();
    for field in &mut class.fields {
        field.descriptor = descriptor(&field.descriptor, names);
    }
    for method in &mut class.methods {
        rename(&mut method.name);
        method.throws.iter_mut().for_each(rename);
        method.descriptor = descriptor(&method.descriptor, names);
        for call in &mut method.calls {
            *call = member(call, names);
        }
    }
    class
}

fn member(member: &Member, names: &Names) -> Member {
    if member.class.starts_with("java.") {
        return member.clone();
    }
    Member {
        class: names.in_handouts(&member.class),
        name: names.in_handouts(&member.name),
        descriptor: descriptor(&member.descriptor, names),
    }
}

fn descriptor(text: &str, names: &Names) -> String {
    let rename = |found: &Captures<'_>| format!("L{};", names.in_handouts(&found[1]));
    pattern!(r"L([^;]+);")
        .replace_all(text, rename)
        .into_owned()
}
