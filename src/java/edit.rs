//! The one way in which a source is changed.

use std::ops::Range;

/// The bytes of line number `line`, without its end.
pub fn line_range(source: &str, line: usize) -> Range<usize> {
    let before = source.split_inclusive('\n').take(line.saturating_sub(1));
    let start: usize = before.map(str::len).sum();
    start..start + source[start..].find('\n').unwrap_or(source.len() - start)
}

pub fn line_of(source: &str, byte: usize) -> usize {
    1 + source[..byte].matches('\n').count()
}

/// Puts `text` in place of some bytes of a source.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn replace(range: Range<usize>, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { range, text }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }

    /// A replacement that keeps every line's number, for the sake of errors and traces.
    pub fn in_place(source: &str, range: Range<usize>, text: &str) -> Self {
        let line_ends = "\n".repeat(source[range.clone()].matches('\n').count());
        Self::replace(range, text.to_owned() + &line_ends)
    }

    pub fn delete(range: Range<usize>) -> Self {
        Self::replace(range, "")
    }
}

/// `source` with `edits`, which do not overlap. Those at one place keep their order.
pub fn edited(source: &str, edits: &[Edit]) -> String {
    let mut edits: Vec<&Edit> = edits.iter().collect();
    edits.sort_by_key(|edit| edit.range.start);
    let (mut text, mut copied) = (String::new(), 0);
    for edit in edits {
        text += &source[copied..edit.range.start.max(copied)];
        text += &edit.text;
        copied = edit.range.end.max(copied);
    }
    text + &source[copied..]
}
