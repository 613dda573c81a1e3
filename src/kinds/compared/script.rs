//! Makes up sequences of calls from the types of their parameters, and writes them as Java.

use itertools::Itertools;

use super::snapshot::{ModelClass, NEW, Signature, is_any_item};
use crate::dice::Dice;

/// How many sequences there are of each length. The longest can grow, wrap, drain and shrink an array.
const LENGTHS: [(usize, usize); 4] = [(40, 5), (50, 14), (30, 50), (16, 220)];
const SEED: u64 = 367;
/// "Aa" and "BB" have one hash.
const WORDS: [&str; 10] = ["a", "b", "c", "Aa", "BB", "d", "e", "pear", "Pear", ""];

pub fn name_in(call: &str) -> &str {
    call.split('\t').nth(1).unwrap_or_default()
}

/// A value of the type `name`, from among about `spread`, unless no such value can be made.
pub fn value(name: &str, class: &str, spread: usize, dice: &mut Dice) -> Option<String> {
    let pick = dice.below(spread) as i64;
    let is_edge = dice.below(12) == 0;
    Some(match name {
        "int" if is_edge => format!("i{}", [-1, -1, 0, 16, 32, -17][dice.below(6)]),
        "int" => format!("i{pick}"),
        "long" => format!("l{}", pick - 1),
        "double" => format!("d{}", (pick - 2) as f64 / 2.0),
        "boolean" => format!("b{}", pick % 2 == 0),
        "char" => format!("c{}", char::from(b'a' + (pick % 26) as u8)),
        "String" => WORDS
            .get(pick as usize)
            .map_or(format!("Sw{pick}"), |it| format!("S{it}")),
        // Java shares no Integer this large, so equal ones are not the same one. Multiples of 1,024 collide.
        "Object" | "Comparable" | "Integer" if is_edge => format!("K{}", (pick % 5 - 2) * 1024),
        "Object" | "Comparable" | "Integer" => format!("K{}", 200 + pick),
        "Comparator" => ["Cup", "Cdown"][dice.below(2)].to_owned(),
        _ if Some(name) == class.rsplit('.').next() => format!("O{}", dice.below(2)),
        _ => {
            let item = name.strip_suffix("[]").or(matches!(
                name,
                "List" | "ArrayList" | "Collection" | "Iterable"
            )
            .then_some("Object"))?;
            value(item, "", spread, dice).filter(|it| !it.starts_with(['A', 'L']))?;
            let items = (0..dice.below(8))
                .filter_map(|_| value(item, "", spread, dice))
                .join(",");
            format!("{}{items}", if name.ends_with("[]") { 'A' } else { 'L' })
        }
    })
}

pub fn call(
    class: &str,
    object: usize,
    member: &Signature,
    spread: usize,
    dice: &mut Dice,
) -> String {
    let arguments = member
        .parameters
        .iter()
        .filter_map(|it| value(it, class, spread, dice));
    [object.to_string(), member.name.clone()]
        .into_iter()
        .chain(arguments)
        .join("\t")
}

pub fn sequences(class: &ModelClass) -> Vec<Vec<String>> {
    let dice = &mut Dice::new(SEED);
    let (makers, methods): (Vec<&Signature>, Vec<&Signature>) =
        class.members.iter().partition(|it| it.name == NEW);
    let needs_two = class
        .members
        .iter()
        .flat_map(|it| &it.parameters)
        .any(|it| class.name.rsplit('.').next() == Some(it));
    let mut all = Vec::new();
    for length in LENGTHS
        .into_iter()
        .flat_map(|(times, length)| std::iter::repeat_n(length, times))
    {
        let (objects, spread) = (
            if needs_two || dice.below(4) == 0 {
                2
            } else {
                1
            },
            [3, 6, 6, 12, length + 4][dice.below(5)],
        );
        let mut calls = Vec::new();
        for object in (0..objects).filter(|_| !makers.is_empty()) {
            calls.push(call(
                &class.name,
                object,
                makers[dice.below(makers.len())],
                spread + 4,
                dice,
            ));
        }
        // Some methods sit each sequence out, so that one which empties the object does not keep it small.
        let used = methods.iter().filter(|_| dice.below(3) > 0).collect_vec();
        let mut favourite = 0;
        for step in (0..length).filter(|_| !used.is_empty()) {
            if step % (length / 4 + 1) == 0 {
                let changes = |place: &usize| {
                    used[*place].result == "void" || !used[*place].parameters.is_empty()
                };
                favourite = (0..3)
                    .map(|_| dice.below(used.len()))
                    .find_or_last(|it| step > 0 || changes(it))
                    .unwrap_or(0);
            }
            let method = if dice.below(5) < 3 {
                favourite
            } else {
                dice.below(used.len())
            };
            calls.push(call(
                &class.name,
                dice.below(objects),
                used[method],
                spread,
                dice,
            ));
        }
        all.push(calls);
    }
    all
}

fn literal(word: &str, declared: &str) -> String {
    let (kind, text) = word.split_at(1);
    let items = || {
        text.split(',')
            .filter(|it| !it.is_empty())
            .map(|it| literal(it, ""))
            .join(", ")
    };
    match kind {
        "l" => format!("{text}L"),
        "c" => format!("'{text}'"),
        "S" => format!("\"{text}\""),
        "O" => if text == "0" { "a" } else { "b" }.to_owned(),
        "C" => format!(
            "java.util.Comparator.{}Order()",
            if text == "up" { "natural" } else { "reverse" }
        ),
        "A" if is_any_item(declared.trim_end_matches("[]")) => {
            format!("new Integer[] {{{}}}", items())
        }
        "A" => format!("new {declared} {{{}}}", items()),
        "L" => format!("new java.util.ArrayList<>(java.util.List.of({}))", items()),
        // A list may have both remove(int) and remove(T).
        "K" if !declared.is_empty() => format!("Integer.valueOf({text})"),
        _ => text.to_owned(),
    }
}

/// One call as a statement.
pub fn as_java(class: &ModelClass, call: &str) -> String {
    let words = call.split('\t').collect_vec();
    let overloads = class
        .members
        .iter()
        .filter(|it| it.name == words[1] && it.parameters.len() == words.len() - 2)
        .collect_vec();
    let declared = |place: usize, word: &str| match overloads
        .iter()
        .map(|it| it.parameters[place].as_str())
        .find(|it| it.ends_with("[]") == word.starts_with('A'))
    {
        Some(name) if word.starts_with('A') || overloads.len() > 1 => name,
        _ => "",
    };
    let arguments = words[2..]
        .iter()
        .enumerate()
        .map(|(place, word)| literal(word, declared(place, word)))
        .join(", ");
    let (name, object) = (&class.name, if words[0] == "0" { "a" } else { "b" });
    match words[1] {
        NEW if class.type_parameters > 0 => format!(
            "var {object} = new {name}<{}>({arguments});",
            vec!["Integer"; class.type_parameters].join(", ")
        ),
        NEW => format!("var {object} = new {name}({arguments});"),
        method if overloads.iter().all(|it| it.is_static) => {
            format!("{name}.{method}({arguments});")
        }
        method => format!("{object}.{method}({arguments});"),
    }
}
