//! Fixes within an expression: another operator, number or name, or operands in another order.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::fix::Fixes;
use crate::java::edit::Edit;
use crate::java::outline::{NodeKind, Outline};
use crate::java::tokens::{Token, parameters_end, partner, tokens};

/// Any of one set may have been written for another.
const OPERATORS: [&[&str]; 6] = [
    &["&&", "||"],
    &["+", "-"],
    &["++", "--"],
    &["+=", "-="],
    &["true", "false"],
    &["break", "continue"],
];
const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];
const METHODS: [&[&str]; 8] = [
    &["addFirst", "addLast", "add", "push"],
    &["removeFirst", "removeLast", "getFirst", "getLast"],
    &["pollFirst", "pollLast", "peekFirst", "peekLast"],
    &["pop", "peek", "poll"],
    &["remove", "get"],
    &["getRow", "getColumn"],
    &["markVisited", "markOnPath"],
    &[
        "isClear",
        "isVisited",
        "isWall",
        "isStart",
        "isFinish",
        "isOnPath",
    ],
];
const PRIMITIVES: [&str; 5] = ["int", "boolean", "char", "long", "double"];

/// A variable, with the tokens of its source among which it can be used.
struct Variable {
    name: String,
    kind: String,
    scope: Range<usize>,
}

/// What a program declares, as far as its tokens tell. javac rules out what does not fit.
pub struct Declared {
    variables: Vec<Variable>,
    /// By type, the fields of every class, which may follow a dot.
    fields: BTreeMap<String, BTreeSet<String>>,
    /// By the types of the result and the parameters.
    methods: BTreeMap<String, BTreeSet<String>>,
}

/// The type before the name at `index`, if that is where the name is declared.
fn declared_type(tokens: &[Token<'_>], index: usize) -> Option<String> {
    let mut start = index.checked_sub(1)?;
    while tokens[start].text == "]" && start >= 2 && tokens[start - 1].text == "[" {
        start -= 2;
    }
    if tokens[start].text == ">" {
        let is_inside = |it: &Token<'_>| it.is_name() || it.is_any(&["<", ">", ",", "?", "[", "]"]);
        let outside = tokens[..start].iter().rposition(|it| !is_inside(it))?;
        start = (outside..start)
            .find(|&it| tokens[it].text == "<")?
            .checked_sub(1)?;
    }
    let is_type = tokens[start].is_name()
        || tokens[start].is_any(&PRIMITIVES)
        || tokens[start].text == "void";
    (is_type && tokens[index].is_name())
        .then(|| tokens[start..index].iter().map(|it| it.text).collect())
}

impl Declared {
    pub fn in_program(own: &[Token<'_>], others: &[&str]) -> Self {
        let mut known = Self {
            variables: Vec::new(),
            fields: BTreeMap::new(),
            methods: BTreeMap::new(),
        };
        for other in others {
            known.read(&tokens(other));
        }
        known.variables.clear();
        known.read(own);
        known
    }

    fn read(&mut self, tokens: &[Token<'_>]) {
        let bodies = (0..tokens.len()).filter(|&it| tokens[it].text == "{");
        let methods: Vec<Range<usize>> = bodies
            .filter_map(|it| {
                Some(partner(tokens, parameters_end(tokens, it)?)?..partner(tokens, it)?)
            })
            .collect();
        for index in 0..tokens.len().saturating_sub(1) {
            let Some(kind) = declared_type(tokens, index) else {
                continue;
            };
            let name = tokens[index].text.to_owned();
            if tokens[index + 1].text == "(" {
                let end = partner(tokens, index + 1).unwrap_or(index + 1);
                let types: String = (index + 2..end)
                    .filter_map(|it| declared_type(tokens, it))
                    .collect();
                self.methods
                    .entry(format!("{kind}({types})"))
                    .or_default()
                    .insert(name);
            } else if tokens[index + 1].is_any(&["=", ";", ",", ")", ":"]) {
                let method = methods.iter().rfind(|method| method.contains(&index));
                if method.is_none() {
                    self.fields
                        .entry(kind.clone())
                        .or_default()
                        .insert(name.clone());
                }
                let scope = method.map_or(0..tokens.len(), |method| index..method.end);
                self.variables.push(Variable { name, kind, scope });
            }
        }
    }

    fn variable(&self, tokens: &[Token<'_>], index: usize) -> Option<&Variable> {
        let is_it = |it: &&Variable| it.name == tokens[index].text && it.scope.contains(&index);
        self.variables
            .iter()
            .filter(is_it)
            .max_by_key(|it| it.scope.start)
    }

    /// The other names that could stand where the name at `index` is used.
    pub fn alternatives(&self, tokens: &[Token<'_>], index: usize) -> BTreeSet<&str> {
        let name = tokens[index].text;
        let mut found = BTreeSet::new();
        if index == 0 || !tokens[index].is_name() || declared_type(tokens, index).is_some() {
            return found;
        }
        let is_call = tokens.get(index + 1).is_some_and(|next| next.text == "(");
        if is_call {
            let familiar = METHODS.iter().filter(|set| set.contains(&name));
            found.extend(familiar.flat_map(|set| set.iter()));
        }
        if is_call || tokens[index - 1].text == "." {
            let sets = if is_call { &self.methods } else { &self.fields };
            let alike = sets.values().filter(|set| set.contains(name));
            found.extend(alike.flatten().map(String::as_str));
        } else if let Some(own) = self.variable(tokens, index) {
            let alike = self
                .variables
                .iter()
                .filter(|it| it.kind == own.kind && it.scope.contains(&index));
            found.extend(alike.map(|it| it.name.as_str()));
        }
        found.remove(name);
        found
    }

    fn is_whole_number(&self, tokens: &[Token<'_>], index: usize) -> bool {
        let name = tokens[index].text;
        let is_field = self.fields.get("int").is_some_and(|it| it.contains(name));
        let is_variable = self
            .variable(tokens, index)
            .is_some_and(|it| it.kind == "int");
        declared_type(tokens, index).is_none()
            && (is_field || is_variable || matches!(name, "length" | "ROWS" | "COLS"))
    }
}

pub fn offer(fixes: &mut Fixes<'_>, tokens: &[Token<'_>], outline: &Outline, known: &Declared) {
    for index in 1..tokens.len().saturating_sub(1) {
        operators(fixes, tokens, index);
        numbers(fixes, tokens, index, known);
        operands(fixes, tokens, index);
        let others = known.alternatives(tokens, index);
        for other in &others {
            let likelihood = if others.len() > 2 { 0.35 } else { 0.5 };
            fixes.offer(likelihood, &[Edit::replace(tokens[index].range(), *other)]);
        }
    }
    for node in outline.all(NodeKind::Comparison) {
        comparison(fixes, tokens, &node.range);
    }
    for node in outline.all(NodeKind::Condition) {
        let text = &fixes.source[node.range.clone()];
        let is_bracketed = text.starts_with('(') && text.ends_with(')');
        let negated = if is_bracketed {
            format!("(!{text})")
        } else {
            format!("!({text})")
        };
        fixes.offer(0.55, &[Edit::replace(node.range.clone(), negated)]);
    }
}

fn operators(fixes: &mut Fixes<'_>, tokens: &[Token<'_>], index: usize) {
    let (before, token, after) = (&tokens[index - 1], &tokens[index], &tokens[index + 1]);
    let joins_text = before.text.starts_with('"') || after.text.starts_with('"');
    for set in OPERATORS
        .iter()
        .filter(|set| token.is_any(set) && !joins_text)
    {
        for other in set.iter() {
            fixes.offer(0.9, &[Edit::replace(token.range(), *other)]);
        }
    }
    if token.text == "!" {
        fixes.offer(0.9, &[Edit::delete(token.range())]);
    }
    if token.is_any(&["&&", "||"]) && after.is_word() {
        fixes.offer(0.5, &[Edit::insert(after.start, "!")]);
    }
    let is_asked = starts_a_question(tokens, index + 1);
    if token.is_any(&["(", "return"]) && is_asked {
        fixes.offer(0.5, &[Edit::insert(after.start, "!")]);
    }
    if token.is_any(&["++", "--"]) {
        let (name, step) = if after.is_name() {
            (after, token)
        } else {
            (before, token)
        };
        let moved = if after.is_name() {
            [name.text, step.text]
        } else {
            [step.text, name.text]
        };
        let range = name.start.min(step.start)..name.end().max(step.end());
        fixes.offer(0.6, &[Edit::replace(range, moved.concat())]);
    }
}

/// Whether a name, or a call such as `stack.isEmpty()`, starts at `index` and is followed by `&&`
/// or `||`, or else is a call of some `is` method.
fn starts_a_question(tokens: &[Token<'_>], index: usize) -> bool {
    let is_part = |it: &&Token<'_>| it.is_name() || it.text == ".";
    let end = index + tokens[index..].iter().take_while(is_part).count();
    let is_joined = tokens.get(end).is_some_and(|it| it.is_any(&["&&", "||"]));
    end > index && (is_joined || tokens[end - 1].text.starts_with("is"))
}

fn numbers(fixes: &mut Fixes<'_>, tokens: &[Token<'_>], index: usize, known: &Declared) {
    let (before, token, after) = (&tokens[index - 1], &tokens[index], &tokens[index + 1]);
    if let Ok(number) = token.text.parse::<i32>() {
        if number == 1 && before.is_any(&["+", "-"]) && index > 1 {
            let is_binary = tokens[index - 2].is_name() || tokens[index - 2].is_any(&[")", "]"]);
            let start = if is_binary {
                tokens[index - 2].end()
            } else {
                before.start
            };
            let edit = Edit::replace(start..token.end(), if is_binary { "" } else { "1" });
            fixes.offer(0.9, &[edit]);
        }
        for other in [number - 1, number.saturating_add(1)] {
            fixes.offer(0.75, &[Edit::replace(token.range(), other.to_string())]);
        }
        if number == 1 && before.is_any(&["{", ","]) {
            fixes.offer(0.75, &[Edit::insert(token.start, "-")]);
        }
        return;
    }
    let is_count = token.text == ")"
        && index > 1
        && before.text == "("
        && tokens[index - 2].is_any(&["size", "length", "getRow", "getColumn"]);
    let is_last = after.is_any(&["]", ")", ";", ","]) && !before.is_any(&["++", "--"]);
    if is_last && (is_count || known.is_whole_number(tokens, index)) {
        for change in [" - 1", " + 1"] {
            fixes.offer(0.45, &[Edit::insert(token.end(), change)]);
        }
    }
}

fn comparison(fixes: &mut Fixes<'_>, tokens: &[Token<'_>], range: &Range<usize>) {
    let mut depth = 0;
    for token in tokens.iter().filter(|token| range.contains(&token.start)) {
        depth += i32::from(token.is_any(&["(", "["])) - i32::from(token.is_any(&[")", "]"]));
        if depth > 0 || !token.is_any(&COMPARISONS) {
            continue;
        }
        let is_equality = token.is_any(&COMPARISONS[..2]);
        let left = fixes.source[range.start..token.start].trim();
        let right = fixes.source[token.end()..range.end].trim();
        for (place, other) in COMPARISONS.into_iter().enumerate() {
            if is_equality == (place < 2) {
                fixes.offer(1.0, &[Edit::replace(token.range(), other)]);
            } else if right != "null" {
                fixes.offer(0.3, &[Edit::replace(token.range(), other)]);
            }
        }
        if is_equality
            && right != "null"
            && !right.starts_with(|c: char| c.is_ascii_digit() || c == '\'')
        {
            let not = if token.text == "!=" { "!" } else { "" };
            let likelihood = if right.starts_with('"') { 1.0 } else { 0.3 };
            fixes.offer(
                likelihood,
                &[Edit::replace(
                    range.clone(),
                    format!("{not}{left}.equals({right})"),
                )],
            );
        }
    }
}

/// Swaps what stands on the two sides of a comma, an `&&`, an `||`, a `-` or a `][`.
fn operands(fixes: &mut Fixes<'_>, tokens: &[Token<'_>], index: usize) {
    let (last, mut first) = (index - 1, index + 1);
    if tokens[index].text == "]" && tokens[first].text == "[" {
        first += 1;
    } else if !tokens[index].is_any(&[",", "&&", "||", "-"]) {
        return;
    }
    let (Some(start), Some(end)) = (
        operand_end(tokens, last, false),
        operand_end(tokens, first, true),
    ) else {
        return;
    };
    if declared_type(tokens, last).is_some() {
        return;
    }
    let left = tokens[start].start..tokens[last].end();
    let right = tokens[first].start..tokens[end].end();
    let [left_text, right_text] = [&left, &right].map(|it| &fixes.source[it.clone()]);
    fixes.offer(
        0.6,
        &[
            Edit::replace(left.clone(), right_text),
            Edit::replace(right.clone(), left_text),
        ],
    );
}

/// The index of the far token of the operand that has its near one at `index`.
fn operand_end(tokens: &[Token<'_>], mut index: usize, is_forward: bool) -> Option<usize> {
    let [opening, closing] = [["(", "[", "{"], [")", "]", "}"]];
    let (enters, leaves) = if is_forward {
        (opening, closing)
    } else {
        (closing, opening)
    };
    let mut end = None;
    loop {
        let token = tokens.get(index)?;
        if token.is_any(&leaves) || token.is_any(&[",", "&&", "||", ";", "=", "?", ":", "return"]) {
            return end;
        }
        if token.is_any(&enters) {
            index = partner(tokens, index)?;
        }
        end = Some(index);
        index = if is_forward {
            index + 1
        } else {
            index.checked_sub(1)?
        };
    }
}
