//! Makes a source call Steps.java: to bound its steps, and to say which lines it runs.

use crate::judge::java::{Edit, Token, edited, line_of, parameters_end, partner, tokens};
use crate::result::outline::{NodeKind, Outline};

const STEP: &str = "mazegrade.Steps.take()";

fn calls_a_constructor(tokens: &[Token<'_>], index: usize) -> bool {
    let is_call = tokens.get(index + 1).is_some_and(|it| it.text == "(");
    is_call && tokens[index].is_any(&["this", "super"])
}

/// `source` with a step counted at each turn of a loop and each call of a method.
pub fn counting_steps(source: &str) -> String {
    let tokens = tokens(source);
    let mut edits = Vec::new();
    for index in 1..tokens.len().saturating_sub(2) {
        let token = &tokens[index];
        if token.text == "{" {
            let is_method = parameters_end(&tokens, index).is_some();
            if tokens[index - 1].text == "do"
                || (is_method && !calls_a_constructor(&tokens, index + 1))
            {
                edits.push(Edit::insert(token.end(), format!("{STEP};")));
            }
        } else if token.is_any(&["while", "for"])
            && let Some(close) = partner(&tokens, index + 1)
            && let Some(body) = tokens.get(close + 1)
        {
            // A body without braces becomes the `else` of a test that never holds.
            match body.text {
                ";" => {}
                "{" => edits.push(Edit::insert(body.end(), format!("{STEP};"))),
                _ => edits.push(Edit::insert(body.start, format!("if ({STEP}) {{}} else "))),
            }
        }
    }
    edited(source, &edits)
}

/// `source` with each statement reporting `first` plus its line, and the lines that will report.
pub fn reporting_lines(source: &str, outline: &Outline, first: usize) -> (String, Vec<usize>) {
    let (mut edits, mut lines) = (Vec::new(), Vec::new());
    for node in outline.all(NodeKind::Statement) {
        if !calls_a_constructor(&tokens(&source[node.range.clone()]), 0) {
            let line = line_of(source, node.range.start);
            let report = format!("mazegrade.Steps.at({});", first + line);
            edits.push(Edit::insert(node.range.start, report));
            lines.push(line);
        }
    }
    (edited(source, &edits), lines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_loop_and_method_counts_but_a_constructor_may_still_call_another_first() {
        let source = "class A { A() { this(1); } void f() { while (a) b(); for (;;) { } } }";
        assert_eq!(
            counting_steps(source).replace(STEP, "s()"),
            "class A { A() { this(1); } void f() {s(); while (a) if (s()) {} else b(); for (;;) {s(); } } }"
        );
    }
}
