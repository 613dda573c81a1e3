//! Makes a source call Steps.java: to bound its steps, and to say which lines it runs.

use super::outline::{NodeKind, Outline};
use super::tokens::{Edit, Token, edited, line_of, parameters_end, partner, tokens};

/// What a step is counted against.
#[derive(Clone, Copy)]
pub enum Counter {
    /// The fixed allowance of a candidate fix.
    Trial,
    /// The budget that each run is given.
    Budget,
}

fn calls_a_constructor(tokens: &[Token<'_>], index: usize) -> bool {
    let is_call = tokens.get(index + 1).is_some_and(|it| it.text == "(");
    is_call && tokens[index].is_any(&["this", "super"])
}

/// Whether the loop's keyword at `index` may be the `while` that ends a `do`.
fn may_end_a_do(tokens: &[Token<'_>], index: usize) -> bool {
    tokens[index].text == "while" && tokens[..index].iter().any(|it| it.text == "do")
}

/// `source` with a step counted at each turn of a loop and each call of a method.
pub fn counting_steps(source: &str, counter: Counter) -> String {
    let step = match counter {
        Counter::Trial => "mazegrade.Steps.take()",
        Counter::Budget => "mazegrade.Steps.spend()",
    };
    let tokens = tokens(source);
    let mut edits = Vec::new();
    for index in 1..tokens.len().saturating_sub(2) {
        let token = &tokens[index];
        if token.text == "{" {
            let is_method = parameters_end(&tokens, index).is_some();
            if tokens[index - 1].text == "do"
                || (is_method && !calls_a_constructor(&tokens, index + 1))
            {
                edits.push(Edit::insert(token.end(), format!("{step};")));
            }
        } else if token.is_any(&["while", "for"])
            && let Some(close) = partner(&tokens, index + 1)
            && let Some(body) = tokens.get(close + 1)
        {
            // A body without braces becomes the `else` of a test that never holds.
            match body.text {
                ";" if may_end_a_do(&tokens, index) => {}
                "{" => edits.push(Edit::insert(body.end(), format!("{step};"))),
                _ => edits.push(Edit::insert(body.start, format!("if ({step}) {{}} else "))),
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
            counting_steps(source, Counter::Trial).replace("mazegrade.Steps.take()", "s()"),
            "class A { A() { this(1); } void f() {s(); while (a) if (s()) {} else b(); for (;;) {s(); } } }"
        );
    }
}
