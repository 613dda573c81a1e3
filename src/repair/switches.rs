//! Puts many fixes in one copy of a source, each behind a switch, so that they share a compilation.
//!
//! Each fix has a number, and a run turns one on by setting `Steps.edit`. With fix 7, the condition
//! `a < b` becomes `(Steps.edit == 7 ? (a <= b) : (a < b))`.
//!
//! Comments in the copy let javac's errors be traced: the lines of fix 7 stand between `/*<7*/` and
//! `/*>*/`, and `/*@120*/` opens the method whose body starts at byte 120 of the original.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;

use super::fixes::Fix;
use crate::java::edit::{Edit, edited};
use crate::java::outline::{NodeKind, Outline};
use crate::java::probes::{Instrumenter, Probe};
use crate::java::tokens::{partner, tokens};
use crate::text::pattern;

/// The Java field that holds the number of the fix that is turned on.
const EDIT: &str = "mazegrade.Steps.edit";
/// A Java condition that counts a step, and is true.
const TURN: &str = "mazegrade.Steps.turn()";
/// A switch repeats its whole statement for each fix, so one of more bytes than this gets none.
const LONGEST_SWITCHED_STATEMENT: usize = 1500;

/// The piece of a source that a switch replaces, to make one edit of a fix.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum SwitchSite {
    /// The place between two statements, where a fix inserts another.
    Gap {
        at: usize,
    },
    Statement {
        start: usize,
        end: usize,
    },
    Expression {
        start: usize,
        end: usize,
    },
}

impl SwitchSite {
    /// The smallest site around `edit`, if the edit can be put behind a switch.
    fn find(source: &str, outline: &Outline, edit: &Edit) -> Option<Self> {
        use NodeKind::{BareStatement, Condition, Statement, Value};
        if edit.range.is_empty() && edit.text.trim_end().ends_with([';', '}']) {
            return Some(Self::Gap {
                at: edit.range.start,
            });
        }
        let node = outline.iter().rfind(|node| {
            matches!(node.kind, Statement | BareStatement | Condition | Value)
                && node.encloses(&edit.range)
        })?;
        let Range { start, end } = node.range;
        if matches!(node.kind, Condition | Value) {
            return Some(Self::Expression { start, end });
        }
        let text = &source[start..end];
        // Inside an `if`, a declaration would go out of scope and a constructor call is illegal.
        if node.is_declaration() || text.starts_with("this(") || text.starts_with("super(") {
            return None;
        }
        // An edit at its edge, such as an `else` before it, may join a statement to its neighbour.
        let may_join = edit.range.end == start || edit.range.end == end;
        let holds_others = pattern!(r"^(if|for|while|do)\b|\{").is_match(text);
        let is_too_long = text.len() > LONGEST_SWITCHED_STATEMENT;
        if node.range != edit.range && holds_others && (may_join || is_too_long) {
            return None;
        }
        Some(Self::Statement { start, end })
    }

    fn range(&self) -> Range<usize> {
        match *self {
            Self::Gap { at } => at..at,
            Self::Statement { start, end } | Self::Expression { start, end } => start..end,
        }
    }

    /// The Java that runs this site with `edits` made, if fix `number` is on. Otherwise it goes on
    /// to whatever is written after it.
    fn branch(&self, source: &str, number: usize, edits: &[&Edit]) -> String {
        let Range { start, end } = self.range();
        let edits = edits.iter().map(|edit| {
            Edit::replace(edit.range.start - start..edit.range.end - start, &edit.text)
        });
        let text = with_loops_counted(&edited(&source[start..end], &edits.collect_vec()));
        let code = match self {
            Self::Gap { .. } => format!("if ({EDIT} == {number}) {{ {text} }}"),
            Self::Statement { .. } => format!("if ({EDIT} == {number}) {{ {text} }} else"),
            Self::Expression { .. } => format!("{EDIT} == {number} ? ({text}) :"),
        };
        format!("\n/*<{number}*/ {code}\n/*>*/")
    }
}

/// `code`, with a step counted in the condition of each loop. A fix's code has no outline to place
/// probes by, and without them nothing would stop its loops.
fn with_loops_counted(code: &str) -> String {
    let tokens = tokens(code);
    let mut edits = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if !token.is_any(&["while", "for"]) || index + 1 == tokens.len() {
            continue;
        }
        let Some(close) = partner(&tokens, index + 1) else {
            continue;
        };
        let opener = if token.text == "for" { ";" } else { "(" };
        // A for-each loop has no condition. It ends, or else it calls a method that counts.
        if let Some(before) = (index + 1..close).find(|&at| tokens[at].text == opener) {
            let is_empty = tokens[before + 1].text == ";";
            let and = if is_empty { "" } else { " && " };
            edits.push(Edit::insert(tokens[before].end(), format!("{TURN}{and}")));
        }
    }
    edited(code, &edits)
}

/// Whether `fix` can be put behind a switch.
pub fn can_switch(source: &str, outline: &Outline, fix: &Fix) -> bool {
    let mut edits = fix.edits.iter();
    edits.all(|edit| SwitchSite::find(source, outline, edit).is_some())
}

/// `source` with its steps counted, and each of `fixes` behind the switch of its number.
pub fn switched(source: &str, outline: &Outline, fixes: &[(usize, &Fix)]) -> String {
    let mut insertions = Insertions::default();
    insertions.add_switches(source, outline, fixes);
    insertions.add_step_counting(source, outline);
    insertions.add_method_frames(source, outline);
    // Insertions at one byte are made in this order, so that their brackets nest.
    let edits = [
        insertions.switch_closings,
        insertions.probe_closings,
        insertions.preambles,
        insertions.gaps,
        insertions.switch_openings,
        insertions.method_closings,
        default_values(outline),
        opened_fields(source, outline),
    ];
    edited(source, &edits.concat())
}

/// The text to add to a source, grouped by what must come first where two pieces meet.
#[derive(Default)]
struct Insertions {
    switch_closings: Vec<Edit>,
    probe_closings: Vec<Edit>,
    /// What goes at the start of the body of a method or a loop.
    preambles: Vec<Edit>,
    gaps: Vec<Edit>,
    switch_openings: Vec<Edit>,
    method_closings: Vec<Edit>,
}

impl Insertions {
    fn add_switches(&mut self, source: &str, outline: &Outline, fixes: &[(usize, &Fix)]) {
        let mut sites: BTreeMap<SwitchSite, BTreeMap<usize, Vec<&Edit>>> = BTreeMap::new();
        for &(number, fix) in fixes {
            for edit in &fix.edits {
                if let Some(site) = SwitchSite::find(source, outline, edit) {
                    let edits_by_fix = sites.entry(site).or_default();
                    edits_by_fix.entry(number).or_default().push(edit);
                }
            }
        }
        for (site, edits_by_fix) in sites {
            let branches: String = edits_by_fix
                .iter()
                .map(|(&number, edits)| site.branch(source, number, edits))
                .collect();
            match site {
                SwitchSite::Gap { at } => self.gaps.push(Edit::insert(at, branches)),
                SwitchSite::Statement { start, end } => {
                    self.switch_openings
                        .push(Edit::insert(start, format!("{{{branches}")));
                    self.switch_closings.push(Edit::insert(end, "}"));
                }
                SwitchSite::Expression { start, end } => {
                    self.switch_openings
                        .push(Edit::insert(start, format!("({branches}(")));
                    self.switch_closings.push(Edit::insert(end, "))"));
                }
            }
        }
    }

    fn add_step_counting(&mut self, source: &str, outline: &Outline) {
        for edit in Instrumenter::default().edits(source, outline, &[Probe::Steps]) {
            if edit.text == "}" {
                self.probe_closings.push(edit);
            } else {
                self.preambles.push(edit);
            }
        }
    }

    /// Marks the start of each method, and ends each one that returns a value with a `throw`. A
    /// switch may take away its last `return`, which must not keep the other fixes from compiling.
    fn add_method_frames(&mut self, source: &str, outline: &Outline) {
        use NodeKind::{Constructor, InstanceMethod, StaticMethod};
        let returns_a_value = pattern!(r"(?m)^[^/*\x22\n]*\breturn\s*[^;\s]");
        for body in outline.iter() {
            if !matches!(body.kind, InstanceMethod | StaticMethod | Constructor) {
                continue;
            }
            let Range { start, end } = body.range;
            self.preambles
                .push(Edit::insert(start + 1, format!("/*@{start}*/")));
            if body.kind != Constructor && returns_a_value.is_match(&source[start..end]) {
                // Without the `if`, javac would reject the `throw` as unreachable.
                self.preambles.push(Edit::insert(start + 1, "if (true) {"));
                self.method_closings
                    .push(Edit::insert(end - 1, "} throw new Error();"));
            }
        }
    }
}

/// Gives a value to each local variable that is declared without one. A switch may take away its
/// assignment, which must not keep the other fixes from compiling.
fn default_values(outline: &Outline) -> Vec<Edit> {
    let mut edits = Vec::new();
    for node in outline.iter() {
        let value = match node.kind {
            NodeKind::UnsetBoolean => " = false",
            NodeKind::UnsetNumber => " = 0",
            NodeKind::UnsetReference => " = null",
            _ => continue,
        };
        edits.push(Edit::insert(node.range.end - 1, value));
    }
    edits
}

/// Takes `final` from each field that a constructor sets. A switch may set it twice or not at all,
/// which must not keep the other fixes from compiling.
fn opened_fields(source: &str, outline: &Outline) -> Vec<Edit> {
    let mut edits = Vec::new();
    for modifiers in outline.all(NodeKind::UnsetFinalField) {
        let start = modifiers.range.start;
        for token in tokens(&source[modifiers.range.clone()]) {
            if token.text == "final" {
                edits.push(Edit::replace(start + token.start..start + token.end(), ""));
            }
        }
    }
    edits
}

/// What a line of a switched copy is part of.
#[derive(Clone, Copy)]
pub enum Origin {
    /// The code of the fix with this number.
    Fix(usize),
    /// The student's own code, in the method whose body starts at this byte.
    Method(usize),
}

/// The origin of each line of a switched copy, indexed by line number. Index 0 is only padding.
pub fn origins(switched: &str) -> Vec<Origin> {
    let mut origins = vec![Origin::Method(0)];
    let mut method = 0;
    let mut fix = None;
    for line in switched.lines() {
        if let Some(rest) = line.strip_prefix("/*<") {
            fix = marker_number(rest);
        } else if line.starts_with("/*>*/") {
            fix = None;
        }
        if let Some((_, rest)) = line.rsplit_once("/*@") {
            method = marker_number(rest).unwrap_or(method);
        }
        origins.push(fix.map_or(Origin::Method(method), Origin::Fix));
    }
    origins
}

/// The number in a marker comment, given the text from that number on.
fn marker_number(rest: &str) -> Option<usize> {
    rest.split('*').next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::java::outline::Node;

    #[test]
    fn each_loop_of_a_fix_counts_its_turns() {
        let code = r#"for (;;) for (int i = f(); i < n; i++) for (A a : b) do g("while ("); while (a || b);"#;
        assert_eq!(
            with_loops_counted(code).replace(TURN, "T"),
            r#"for (;T;) for (int i = f();T &&  i < n; i++) for (A a : b) do g("while ("); while (T && a || b);"#
        );
    }

    #[test]
    fn a_variable_that_is_declared_without_a_value_gets_one() {
        let source = "int a, b; boolean found; Map<A, B> map;";
        let outline = Outline(vec![
            Node::find(NodeKind::UnsetNumber, "int a,", source),
            Node::find(NodeKind::UnsetNumber, "int a, b;", source),
            Node::find(NodeKind::UnsetBoolean, "boolean found;", source),
            Node::find(NodeKind::UnsetReference, "Map<A, B> map;", source),
        ]);
        assert_eq!(
            edited(source, &default_values(&outline)),
            "int a = 0, b = 0; boolean found = false; Map<A, B> map = null;"
        );
    }

    #[test]
    fn a_field_that_a_constructor_sets_is_not_final() {
        let source = "final int n = 1; @A(\"final\") private final int m;";
        let modifiers = "@A(\"final\") private final";
        let outline = Outline(vec![Node::find(
            NodeKind::UnsetFinalField,
            modifiers,
            source,
        )]);
        assert_eq!(
            edited(source, &opened_fields(source, &outline)),
            "final int n = 1; @A(\"final\") private  int m;"
        );
    }
}
