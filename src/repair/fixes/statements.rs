//! Fixes of whole statements: deleting, swapping or moving one, or changing what kind it is.

use std::ops::Range;

use itertools::Itertools;

use super::fix::Fixes;
use crate::java::edit::Edit;
use crate::java::outline::{Node, NodeKind, Outline};
use crate::java::tokens::{Token, partner};
use crate::text::pattern;

/// How many statements away one may be moved.
const FARTHEST_MOVE: usize = 5;
/// A statement of more lines than this is only swapped with the next, and moved nowhere else.
const MOST_MOVED_LINES: usize = 4;

/// Offers every fix that deletes, moves or regroups statements, or changes a keyword.
pub fn offer(fixes: &mut Fixes<'_>, tokens: &[Token<'_>], outline: &Outline) {
    let statements = outline.all(NodeKind::Statement).collect_vec();
    for (index, statement) in statements.iter().enumerate() {
        delete(fixes, statement);
        if let Some(next) = next_sibling(&statements[index..], tokens) {
            swap_values(fixes, statement, next);
            swap_order(fixes, statement, next);
        }
        let first = index.saturating_sub(FARTHEST_MOVE);
        let end = statements.len().min(index + FARTHEST_MOVE + 1);
        move_among(fixes, statement, &statements[first..end]);
    }
    for body in outline.all(NodeKind::BareStatement) {
        add_braces(fixes, body, &statements);
    }
    keywords(fixes, tokens);
}

fn delete(fixes: &mut Fixes<'_>, statement: &Node) {
    if !statement.is_declaration() {
        let has_block = fixes.source[statement.range.clone()].contains('{');
        let likelihood = if has_block { 0.12 } else { 0.3 };
        fixes.delete(likelihood, statement.range.clone());
    }
}

/// Offers `a = y; b = x;` for `a = x; b = y;`.
fn swap_values(fixes: &mut Fixes<'_>, statement: &Node, next: &Node) {
    if let Some(first) = assigned_value(fixes.source, statement)
        && let Some(second) = assigned_value(fixes.source, next)
    {
        fixes.swap(0.6, first, second);
    }
}

/// Offers to run two neighbouring statements in the other order. A declaration cannot be put behind
/// a switch, so it stays where it is and the other statement moves round it.
fn swap_order(fixes: &mut Fixes<'_>, statement: &Node, next: &Node) {
    if !statement.is_declaration() {
        let text = &fixes.source[statement.range.clone()];
        move_to(
            fixes,
            0.55,
            statement,
            Edit::insert(next.range.end, format!(" {text}")),
        );
    } else if !next.is_declaration() {
        let text = &fixes.source[next.range.clone()];
        move_to(
            fixes,
            0.55,
            next,
            Edit::insert(statement.range.start, format!("{text} ")),
        );
    }
}

/// Offers to move a short statement to just before, or just after, each of `neighbours`.
fn move_among(fixes: &mut Fixes<'_>, statement: &Node, neighbours: &[&Node]) {
    let Range { start, end } = statement.range;
    let text = &fixes.source[start..end];
    if statement.is_declaration() || text.lines().count() > MOST_MOVED_LINES {
        return;
    }
    for neighbour in neighbours {
        for target in [neighbour.range.start, neighbour.range.end] {
            if (start..=end).contains(&target) {
                continue;
            }
            // A statement that is just on the wrong side of a brace is a common bug.
            let passed_over = &fixes.source[target.min(end)..target.max(start)];
            let crosses_only_a_brace = passed_over.trim().len() == 1;
            let likelihood = if crosses_only_a_brace { 0.5 } else { 0.14 };
            move_to(
                fixes,
                likelihood,
                statement,
                Edit::insert(target, format!(" {text} ")),
            );
        }
    }
}

/// Offers to delete `statement`, and to make the `insertion` that puts it elsewhere.
fn move_to(fixes: &mut Fixes<'_>, likelihood: f64, statement: &Node, insertion: Edit) {
    fixes.offer(
        likelihood,
        &[Edit::delete(statement.range.clone()), insertion],
    );
}

/// Offers `if (a) { b(); c(); }` for `if (a) b(); c();`, where `body` is `b();`.
fn add_braces(fixes: &mut Fixes<'_>, body: &Node, statements: &[&Node]) {
    let source = fixes.source;
    let next = statements.iter().find(|next| {
        next.range.start >= body.range.end
            && source[body.range.end..next.range.start].trim().is_empty()
    });
    if let Some(next) = next.filter(|next| !next.is_declaration()) {
        let block = format!(
            "{{ {} {} }}",
            &source[body.range.clone()],
            &source[next.range.clone()]
        );
        let edits = [
            Edit::replace(body.range.clone(), block),
            Edit::delete(next.range.clone()),
        ];
        fixes.offer(0.6, &edits);
    }
}

/// The right-hand side of `statement`, if it is a simple assignment such as `cells[i].next = x;`.
fn assigned_value(source: &str, statement: &Node) -> Option<Range<usize>> {
    let value = pattern!(r"^[\w\s.\[\]<>]+=\s*([^=;{][^;{]*);$")
        .captures(&source[statement.range.clone()])?
        .get(1)?;
    Some(statement.range.start + value.start()..statement.range.start + value.end())
}

/// The statement that follows the first of `statements` in its block.
pub fn next_sibling<'n>(statements: &[&'n Node], tokens: &[Token<'_>]) -> Option<&'n Node> {
    let end = statements[0].range.end;
    let next_token = tokens.get(tokens.partition_point(|token| token.start < end))?;
    statements
        .iter()
        .find(|statement| statement.range.start == next_token.start)
        .copied()
}

/// Offers to add, remove or change a keyword, and to remove the `;` of `if (a); {`.
fn keywords(fixes: &mut Fixes<'_>, tokens: &[Token<'_>]) {
    for index in 1..tokens.len().saturating_sub(1) {
        let before = &tokens[index - 1];
        let token = &tokens[index];
        let after = &tokens[index + 1];
        match token.text {
            "else" if after.text == "if" => fixes.replace(0.3, token.range(), " "),
            "if" if before.text == "}" => fixes.insert(0.1, token.start, "else "),
            "if" if changes_what_it_tests(tokens, index) => {
                fixes.replace(0.7, token.range(), "while")
            }
            "if" if before.text != "else" => fixes.replace(0.08, token.range(), "while"),
            "while" => fixes.replace(0.1, token.range(), "if"),
            "static" if is_on_a_variable_field(tokens, index) => {
                fixes.replace(0.6, token.range(), " ")
            }
            ";" if before.text == ")" && after.text == "{" => fixes.delete(1.0, token.range()),
            "case" | "default"
                if before.text == ";" && tokens[index.saturating_sub(2)].text != "break" =>
            {
                fixes.insert(0.8, before.end(), " break;")
            }
            _ => {}
        }
    }
}

/// Whether the `if` at `index` has no `else`, and its block assigns a name in its condition, as a
/// loop's would.
fn changes_what_it_tests(tokens: &[Token<'_>], index: usize) -> bool {
    let Some(close) = partner(tokens, index + 1) else {
        return false;
    };
    if tokens.get(close + 1).is_none_or(|next| next.text != "{") {
        return false;
    }
    let Some(end) = partner(tokens, close + 1) else {
        return false;
    };
    let has_else = tokens.get(end + 1).is_some_and(|next| next.text == "else");
    let condition = &tokens[index..close];
    let mut pairs = tokens[close..end].iter().tuple_windows();
    !has_else
        && pairs.any(|(name, operator)| {
            operator.is_any(&["=", "+=", "-=", "/=", "++", "--"])
                && name.is_name()
                && condition.iter().any(|tested| tested.text == name.text)
        })
}

/// Whether the `static` at `index` is that of a field that is not final.
fn is_on_a_variable_field(tokens: &[Token<'_>], index: usize) -> bool {
    let mut rest = tokens[index..].iter();
    let decisive = rest.find(|token| token.is_any(&["=", ";", "(", "{", "final"]));
    tokens[index - 1].text != "import" && decisive.is_some_and(|token| token.is_any(&["=", ";"]))
}
