//! Reads a list of squares, such as `(0,0)(1,0)`, in whatever brackets and spacing it has.

use mazegrade::Position;

/// The squares on one line.
#[derive(Debug, Default)]
pub struct Squares {
    pub squares: Vec<Position>,
    /// Whether words stand between two of them, as in a debug line and never in a path.
    pub has_words_between: bool,
}

impl Squares {
    pub fn read(line: &str) -> Self {
        // Each number, with the text between it and the one before.
        let mut numbers: Vec<(&str, usize)> = Vec::new();
        let mut rest = line;
        while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
            let length = rest[start..].bytes().take_while(u8::is_ascii_digit).count();
            let number = rest[start..start + length].parse().unwrap_or(usize::MAX);
            numbers.push((&rest[..start], number));
            rest = &rest[start + length..];
        }

        let mut found = Self::default();
        let mut next = 0;
        while let [(before, row), (between, col), ..] = numbers[next..] {
            let in_brackets = before.trim_end().ends_with(['(', '[', '{', '<']);
            let is_pair = match between.trim() {
                "," => true,
                "" | ";" | ":" | "-" | "][" => in_brackets,
                _ => false,
            };
            if is_pair {
                let words = before.contains(char::is_alphabetic);
                found.has_words_between |= words && !found.squares.is_empty();
                found.squares.push(Position::new(row, col));
            }
            next += if is_pair { 2 } else { 1 };
        }
        found
    }
}

/// The numbers of those of `lines` that list a path, given what was `read` from each.
pub fn path_lines(lines: &[&str], read: &[Squares]) -> Vec<usize> {
    let lists = |index: &usize| !read[*index].squares.is_empty() && !read[*index].has_words_between;
    let mut chosen: Vec<usize> = (0..lines.len()).filter(lists).collect();
    // One square among words is a debug line, unless that is how the whole path is printed.
    let is_surely_path = |index: &usize| {
        read[*index].squares.len() > 1 || !lines[*index].contains(char::is_alphabetic)
    };
    if chosen.iter().any(is_surely_path) {
        chosen.retain(is_surely_path);
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_are_read_in_any_brackets_and_prose_is_told_apart() {
        let path = [Position::new(0, 1), Position::new(12, 1)];
        for line in [
            "(0,1)(12,1)",
            "Path 2: [0, 1] -> [12, 1]",
            "0,1 12,1",
            "<0 1>, <12 1>",
        ] {
            let read = Squares::read(line);
            assert_eq!(
                (&read.squares[..], read.has_words_between),
                (&path[..], false),
                "{line}"
            );
        }
        assert!(Squares::read("from (0,1) to (12,1)").has_words_between);
        assert!(Squares::read("size 3 of 10").squares.is_empty());
    }
}
