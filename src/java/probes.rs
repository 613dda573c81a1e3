//! The one instrumenter. It makes a copy of a source report what it does, and moves no line.

use super::edit::Edit;
use super::outline::{Node, NodeKind, Outline};
use super::tokens::{Token, tokens};
use crate::text::pattern;

#[derive(Clone, Copy, PartialEq)]
pub enum Probe {
    /// Each method tells Watch.java that it was called.
    Calls,
    /// Each call of a method, and each turn of a loop, is a step for Steps.java to count.
    Steps,
    /// `System.arraycopy`, and Java's two lists, tell Steps.java how many items they pass over.
    Copies,
    /// Each method tells StandIns.java that it was called.
    Entries,
    /// Each statement tells Steps.java its first byte, plus this number.
    Reached(usize),
    /// Each statement and `catch` tells Branches.java that it was reached.
    Statements,
    /// Each condition tells Branches.java which way it went.
    Conditions,
}

/// Numbers the branches through all the sources that it is given.
#[derive(Default)]
pub struct Instrumenter {
    next_branch: usize,
}

/// What goes before a node, or just inside its opening brace, and what goes after it.
enum Wrapping {
    Inside(String),
    Around(String, &'static str),
}

impl Instrumenter {
    pub fn edits(&mut self, source: &str, outline: &Outline, probes: &[Probe]) -> Vec<Edit> {
        let (mut openings, mut closings) = (Vec::new(), Vec::new());
        for node in &outline.0 {
            for &probe in probes {
                match self.wrapping(source, node, probe) {
                    Some(Wrapping::Inside(text)) => {
                        openings.push(Edit::insert(node.range.start + 1, text))
                    }
                    Some(Wrapping::Around(opening, closing)) => {
                        openings.push(Edit::insert(node.range.start, opening));
                        closings.push(Edit::insert(node.range.end, closing));
                    }
                    None => {}
                }
            }
        }
        if probes.contains(&Probe::Copies) {
            openings.extend(weighing(source));
        }
        // Where several meet, what is innermost closes first, and then the next opens.
        closings.reverse();
        [closings, openings].concat()
    }

    fn wrapping(&mut self, source: &str, node: &Node, probe: Probe) -> Option<Wrapping> {
        use NodeKind::{
            BareStatement, Catch, Comparison, Condition, Constructor, InstanceMethod, LoopBody,
            Statement, StaticMethod,
        };
        let text = &source[node.range.clone()];
        let call = match (probe, node.kind) {
            (Probe::Calls, InstanceMethod) => {
                format!("mazegrade.Watch.enter(this, \"{}\");", node.name)
            }
            (Probe::Calls, StaticMethod) => {
                format!("mazegrade.Watch.enter(null, \"{}\");", node.name)
            }
            (Probe::Steps, InstanceMethod | StaticMethod | Constructor | LoopBody) => {
                format!("mazegrade.Steps.take({});", self.branch())
            }
            (Probe::Entries, InstanceMethod | StaticMethod | Constructor) => {
                "mazegrade.StandIns.enter();".to_owned()
            }
            (Probe::Reached(first), Statement | BareStatement) => {
                format!("mazegrade.Steps.at({});", first + node.range.start)
            }
            (Probe::Statements, Statement | BareStatement | Catch) => {
                format!("mazegrade.Branches.take({});", self.branch())
            }
            (Probe::Conditions, Condition | Comparison) if !steers_the_compiler(text) => {
                // The parentheses of an `if` are part of its condition, and it must keep a pair.
                let test = format!("mazegrade.Branches.test({},", self.branch());
                return Some(match node.kind {
                    Condition => Wrapping::Around(format!("({test}"), "))"),
                    _ => Wrapping::Around(test, ")"),
                });
            }
            _ => return None,
        };
        match node.kind {
            Statement if calls_a_constructor(&tokens(text)) => None,
            Constructor if calls_a_constructor(&tokens(text)[1..]) => None,
            Statement => Some(Wrapping::Around(call, "")),
            _ if text.starts_with('{') => Some(Wrapping::Inside(call)),
            _ => Some(Wrapping::Around(format!("{{{call}"), "}")),
        }
    }

    /// A number for a statement; or for a false condition, with the next for a true one.
    fn branch(&mut self) -> usize {
        self.next_branch += 2;
        self.next_branch - 2
    }
}

fn weighing(source: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    for four in tokens(source).windows(4) {
        let ours = match [0, 1, 2, 3].map(|it| four[it].text) {
            [before, "System", ".", "arraycopy"] if before != "." => "mazegrade.Steps",
            ["new", "ArrayList", "<" | "(", _] => "mazegrade.WeighedList",
            ["new", "LinkedList", "<" | "(", _] => "mazegrade.WeighedLinkedList",
            _ => continue,
        };
        edits.push(Edit::replace(four[1].range(), ours));
    }
    edits
}

/// Nothing may come before such a call.
pub fn calls_a_constructor(tokens: &[Token<'_>]) -> bool {
    matches!(tokens, [name, open, ..] if name.is_any(&["this", "super"]) && open.text == "(")
}

/// Whether a condition is a constant, or declares a variable.
fn steers_the_compiler(condition: &str) -> bool {
    pattern!(r"^\(?\s*true\s*\)?$|\binstanceof\s+[\w.<>?]+\s+\w").is_match(condition)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_body_gets_braces_and_a_constructor_may_still_call_another_first() {
        let source = "class A { A() { this(1); } void f() { while (a) b(); } }";
        let node = |kind, text: &str| {
            let start = source.find(text).unwrap();
            Node {
                kind,
                name: String::new(),
                range: start..start + text.len(),
            }
        };
        let outline = Outline(vec![
            node(NodeKind::Constructor, "{ this(1); }"),
            node(NodeKind::InstanceMethod, "{ while (a) b(); }"),
            node(NodeKind::LoopBody, "b();"),
        ]);
        let edits = Instrumenter::default().edits(source, &outline, &[Probe::Steps]);
        assert_eq!(
            crate::java::edit::edited(source, &edits).replace("mazegrade.Steps.take", "s"),
            "class A { A() { this(1); } void f() {s(2); while (a) {s(4);b();} } }"
        );
    }
}
