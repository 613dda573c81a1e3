//! Colours Java for the marking page.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::LazyLock;

use syntect::easy::ScopeRangeIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use crate::report::listing::{Pieces, plain_pieces};

/// A larger source, or one with a longer line, would hold the page up, and is left plain.
const MOST_BYTES: usize = 100_000;
const LONGEST_LINE: usize = 1000;
const MOST_KEPT: usize = 100;
/// The class of the page's stylesheet for each of the grammar's scopes.
const CLASSES: [(&str, &str); 7] = [
    ("comment", "said"),
    ("string", "literal"),
    ("constant", "literal"),
    ("keyword.control", "word"),
    ("keyword.other", "word"),
    ("storage.modifier", "word"),
    ("storage.type", "word"),
];

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(SyntaxSet::load_defaults_nonewlines);

/// The files that were coloured lately, since every key draws its student's page again.
#[derive(Default)]
pub struct Colours(RefCell<HashMap<String, Vec<Pieces>>>);

impl Colours {
    pub fn pieces(&self, text: &str) -> Vec<Pieces> {
        let mut kept = self.0.borrow_mut();
        if kept.len() > MOST_KEPT {
            kept.clear();
        }
        kept.entry(text.to_owned())
            .or_insert_with(|| pieces(text))
            .clone()
    }
}

fn pieces(text: &str) -> Vec<Pieces> {
    let is_small = text.len() <= MOST_BYTES && text.lines().all(|line| line.len() <= LONGEST_LINE);
    let coloured = if is_small { coloured(text) } else { None };
    coloured.unwrap_or_else(|| plain_pieces(text))
}

fn coloured(text: &str) -> Option<Vec<Pieces>> {
    let mut parser = ParseState::new(SYNTAXES.find_syntax_by_extension("java")?);
    let classes = CLASSES.map(|(scope, class)| (Scope::new(scope).unwrap_or_default(), class));
    let (mut scopes, mut lines) = (ScopeStack::new(), Vec::new());
    for line in text.lines() {
        let operations = parser.parse_line(line, &SYNTAXES).ok()?;
        let mut pieces = Pieces::new();
        for (range, operation) in ScopeRangeIterator::new(&operations, line) {
            scopes.apply(operation).ok()?;
            let holds = |(scope, _): &&(Scope, &str)| {
                scopes.scopes.iter().any(|it| scope.is_prefix_of(*it))
            };
            let class = classes.iter().find(holds).map_or("", |it| it.1);
            match pieces.last_mut() {
                Some((last, piece)) if *last == class => *piece += &line[range],
                _ if range.is_empty() => {}
                _ => pieces.push((class, line[range].to_owned())),
            }
        }
        lines.push(pieces);
    }
    Some(lines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_is_coloured_on_each_of_its_lines_and_no_text_is_lost() {
        let source = "class A {\n/* a\n b */ int c = 1;\n}";
        let lines = pieces(source);
        assert_eq!(lines[2][0], ("said", " b */".to_owned()));
        let texts = lines
            .iter()
            .map(|line| line.iter().map(|it| it.1.as_str()).collect::<String>());
        assert_eq!(texts.collect::<Vec<String>>().join("\n"), source);
    }
}
