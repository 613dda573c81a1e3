//! Fixes of whole statements: deleting, swapping, moving or copying one, and adding a guard.

use std::ops::Range;

use super::expressions::Declared;
use super::fix::Fixes;
use crate::java::edit::{Edit, edited, line_of, line_range};
use crate::java::outline::{NodeKind, Outline};
use crate::java::tokens::Token;

/// How many statements away one may be moved.
const REACH: usize = 4;

pub fn offer(fixes: &mut Fixes<'_>, tokens: &[Token<'_>], outline: &Outline, known: &Declared) {
    let source = fixes.source;
    let statements: Vec<&Range<usize>> = outline
        .all(NodeKind::Statement)
        .map(|it| &it.range)
        .collect();
    for (place, &range) in statements.iter().enumerate() {
        let text = &source[range.clone()];
        let is_plain = !text.contains('{');
        fixes.offer(
            if is_plain { 0.4 } else { 0.2 },
            &[Edit::delete(range.clone())],
        );
        let follows = |next: &&&Range<usize>| {
            next.start >= range.end
                && !tokens
                    .iter()
                    .any(|it| (range.end..next.start).contains(&it.start))
        };
        if let Some(&next) = statements[place + 1..].iter().find(follows) {
            let swap = [
                Edit::replace(range.clone(), &source[next.clone()]),
                Edit::replace(next.clone(), text),
            ];
            fixes.offer(0.6, &swap);
        }
        if is_plain && !text.starts_with("return") && !text.starts_with("throw") {
            let near =
                &statements[place.saturating_sub(REACH)..statements.len().min(place + REACH + 1)];
            moves(fixes, range, near);
            copies(fixes, tokens, range, known);
        }
    }
    for import in outline
        .all(NodeKind::Import)
        .filter(|it| !it.name.ends_with('*'))
    {
        let is_ours_too = import.name.ends_with("Stack") || import.name.ends_with("StackException");
        fixes.offer(
            if is_ours_too { 1.0 } else { 0.1 },
            &[Edit::delete(import.range.clone())],
        );
    }
    for method in outline.all(NodeKind::InstanceMethod) {
        let guard = match method.name.as_str() {
            "pop" | "peek" => " if (isEmpty()) throw new EmptyStackException();",
            _ => continue,
        };
        fixes.offer(0.7, &[Edit::insert(method.range.start + 1, guard)]);
    }
}

/// The blanks before the line on which `beside` starts.
fn indent_of<'a>(source: &'a str, beside: &Range<usize>) -> &'a str {
    let line = &source[line_range(source, line_of(source, beside.start))];
    &line[..line.len() - line.trim_start().len()]
}

fn moves(fixes: &mut Fixes<'_>, range: &Range<usize>, near: &[&Range<usize>]) {
    let text = &fixes.source[range.clone()];
    for &other in near.iter().filter(|&&other| other != range) {
        let indent = indent_of(fixes.source, other);
        let before = Edit::insert(other.start, format!("{text}\n{indent}"));
        let after = Edit::insert(other.end, format!("\n{indent}{text}"));
        for edit in [before, after] {
            fixes.offer(0.15, &[Edit::delete(range.clone()), edit]);
        }
    }
}

/// A statement that was needed twice, such as once for the row and once for the column.
fn copies(fixes: &mut Fixes<'_>, tokens: &[Token<'_>], range: &Range<usize>, known: &Declared) {
    let (text, indent) = (&fixes.source[range.clone()], indent_of(fixes.source, range));
    for index in (0..tokens.len()).filter(|&it| range.contains(&tokens[it].start)) {
        let name = tokens[index].start - range.start..tokens[index].end() - range.start;
        for other in known.alternatives(tokens, index) {
            let copy = edited(text, &[Edit::replace(name.clone(), other)]);
            fixes.offer(0.1, &[Edit::insert(range.end, format!("\n{indent}{copy}"))]);
        }
    }
}
