//! A Java source as tokens, which it has even when it does not parse.

use std::ops::Range;

use crate::text::pattern;

pub const KEYWORDS: [&str; 47] = [
    "abstract",
    "assert",
    "boolean",
    "break",
    "byte",
    "case",
    "catch",
    "char",
    "class",
    "continue",
    "default",
    "do",
    "double",
    "else",
    "enum",
    "extends",
    "false",
    "final",
    "finally",
    "float",
    "for",
    "if",
    "implements",
    "import",
    "instanceof",
    "int",
    "interface",
    "long",
    "new",
    "null",
    "package",
    "private",
    "protected",
    "public",
    "return",
    "short",
    "static",
    "super",
    "switch",
    "synchronized",
    "this",
    "throw",
    "throws",
    "true",
    "try",
    "void",
    "while",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Token<'a> {
    pub text: &'a str,
    /// The byte at which it starts.
    pub start: usize,
    /// From 1.
    pub line: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }

    pub fn is_comment(&self) -> bool {
        self.text.starts_with("//") || self.text.starts_with("/*")
    }

    /// Whether it is a name or a keyword.
    pub fn is_word(&self) -> bool {
        self.text
            .starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '$')
    }

    pub fn is_name(&self) -> bool {
        self.is_word() && !KEYWORDS.contains(&self.text)
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.contains(&self.text)
    }
}

/// Every token and comment. A character that Java has no use for is a token by itself.
pub fn tokens_and_comments(source: &str) -> Vec<Token<'_>> {
    let token = pattern!(concat!(
        r#"^(?://[^\n]*|/\*(?s:.*?)(?:\*/|$)|"""(?s:.*?)"""|"(?:\\.|[^"\\\n])*"|'(?:\\.\w*|[^'\\\n])'"#,
        r"|\d[\w.]*|->|::|\+\+|--|&&|\|\||[-+*/%&|^=!<>]=)"
    ));
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let mut found = Vec::new();
    let (mut start, mut line) = (0, 1);
    while let Some(first) = source[start..].chars().next() {
        let rest = &source[start..];
        let length = if first.is_ascii_whitespace() || "(){}[];,.".contains(first) {
            1
        } else if is_in_word(first) && !first.is_ascii_digit() {
            rest.find(|c| !is_in_word(c)).unwrap_or(rest.len())
        } else {
            token.find(rest).map_or(first.len_utf8(), |it| it.len())
        };
        let text = &rest[..length];
        if !first.is_ascii_whitespace() {
            found.push(Token { text, start, line });
        }
        line += text.matches('\n').count();
        start += length;
    }
    found
}

pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let mut all = tokens_and_comments(source);
    all.retain(|token| !token.is_comment());
    all
}

/// The index of the bracket that pairs with the one at `index`.
pub fn partner(tokens: &[Token<'_>], index: usize) -> Option<usize> {
    let own = tokens[index].text;
    let at = "()[]{}".find(own)?;
    let other = &"()[]{}"[at ^ 1..=at ^ 1];
    let (mut depth, mut cursor) = (0, index);
    loop {
        let text = tokens.get(cursor)?.text;
        depth += i32::from(text == own) - i32::from(text == other);
        if depth == 0 {
            return Some(cursor);
        }
        cursor = if at % 2 == 0 {
            cursor + 1
        } else {
            cursor.checked_sub(1)?
        };
    }
}

/// If the brace at `index` opens the body of a method or a constructor, the index of the
/// parenthesis that ends its parameters.
pub fn parameters_end(tokens: &[Token<'_>], index: usize) -> Option<usize> {
    let is_in_throws = |it: &Token<'_>| it.is_name() || it.is_any(&["throws", ",", "."]);
    let close = tokens[..index].iter().rposition(|it| !is_in_throws(it))?;
    let is_followed_well = close + 1 == index || tokens[close + 1].text == "throws";
    if tokens[close].text != ")" || !is_followed_well {
        return None;
    }
    let name = partner(tokens, close)?.checked_sub(1)?;
    let before = &tokens[name.checked_sub(1)?];
    (tokens[name].is_name() && !before.is_any(&["new", ".", "record", ","])).then_some(close)
}

/// `source` with a mark after each of `names`, so that those classes clash with no others.
pub fn renamed(source: &str, names: &[&str]) -> String {
    let mut text = source.to_owned();
    for token in tokens(source).iter().rev().filter(|it| it.is_any(names)) {
        text.insert(token.end(), '_');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_and_comments_are_whole_and_a_stray_character_stands_alone() {
        let found = tokens("größe += \"a;}\" /* { */ + '\\'' # // x\n“ 1.5f");
        let texts: Vec<&str> = found.iter().map(|token| token.text).collect();
        assert_eq!(
            texts,
            ["größe", "+=", "\"a;}\"", "+", "'\\''", "#", "“", "1.5f"]
        );
        assert_eq!(found[7].line, 2);
    }

    #[test]
    fn only_a_method_or_a_constructor_has_parameters_before_its_brace() {
        let found = tokens("class A { A() { if (x) { new B() { void f() throws a.E { } }; } } }");
        let braces = (0..found.len()).filter(|&it| found[it].text == "{");
        let bodies: Vec<bool> = braces
            .map(|it| parameters_end(&found, it).is_some())
            .collect();
        assert_eq!(bodies, [false, true, false, false, true]);
    }
}
