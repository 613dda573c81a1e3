//! What the two maze formats share: decoding, numbered lines, the header and errors.

use std::borrow::Cow;

use crate::{MAX_CELLS, Maze};

/// Turns a file's bytes into text: UTF-8, or the UTF-16 that a byte-order mark names.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// A maze that was read, and what its author should know about the file.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parsed {
    /// The maze.
    pub maze: Maze,
    /// Departures from the format that had only one reading.
    pub warnings: Vec<String>,
}

/// Why a text is not a maze. It prints as `line:column: cause`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {cause}")]
#[non_exhaustive]
pub struct ParseError {
    /// The line, from 1.
    pub line: usize,
    /// The character within the line, from 1.
    pub column: usize,
    /// What is wrong there.
    pub cause: String,
}

/// Which assignment's format a maze file is in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Three lines of numbers, then a grid of `+` and space.
    Cs367,
    /// One line of numbers, then a grid of `#`, `.`, `o` and `*`.
    Cmsc341,
}

impl Format {
    /// Tells the formats apart by the second line: CS367 has the start's numbers there.
    pub fn detect(text: &str) -> Self {
        let second = lines(text).filter(|line| !line.text.is_empty()).nth(1);
        let numeric = |text: &str| {
            text.contains(|c: char| c.is_ascii_digit()) && !text.contains(['#', '.', '*'])
        };
        match second {
            Some(line) if numeric(line.text) => Self::Cs367,
            _ => Self::Cmsc341,
        }
    }
}

/// One line of a file, without its trailing blanks.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

/// The lines from the first that is not blank. A line ends in LF, CRLF or CR.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    text.lines()
        .flat_map(|line| line.trim_end_matches('\r').split('\r'))
        .zip(1..)
        .map(|(text, number)| Line {
            number,
            text: text.trim_end(),
        })
        .skip_while(|line| line.text.is_empty())
}

impl Line<'_> {
    /// Stands for the line that is missing after line `number`.
    pub fn after(number: usize) -> Self {
        Self {
            number: number + 1,
            text: "",
        }
    }

    pub fn error(self, column: usize, cause: impl Into<String>) -> ParseError {
        ParseError {
            line: self.number,
            column,
            cause: cause.into(),
        }
    }

    /// Reads the line as exactly two whole numbers, which give `what`.
    pub fn two_numbers(self, what: &str) -> Result<(usize, usize), ParseError> {
        let expected = |word: &str| {
            let offset = word.as_ptr() as usize - self.text.as_ptr() as usize;
            let found = match word {
                "" => "nothing more".to_owned(),
                _ => format!("{:?}", word.chars().take(20).collect::<String>()),
            };
            let column = self.text[..offset].chars().count() + 1;
            self.error(
                column,
                format!("expected {what} as two whole numbers, found {found}"),
            )
        };
        let mut words = self.text.split_whitespace();
        let mut number = || {
            let word = words.next().unwrap_or(&self.text[self.text.len()..]);
            let digits = !word.is_empty() && word.bytes().all(|b| b.is_ascii_digit());
            // Too many digits is still a number, and is refused for its size.
            digits
                .then(|| word.parse().unwrap_or(usize::MAX))
                .ok_or_else(|| expected(word))
        };
        let pair = (number()?, number()?);
        words.next().map_or(Ok(pair), |extra| Err(expected(extra)))
    }

    /// Reads the header, and refuses a size past the limit before anything is allocated.
    pub fn size(self) -> Result<(usize, usize), ParseError> {
        let (rows, cols) = self.two_numbers("the height and the width")?;
        if rows == 0 || cols == 0 {
            return Err(self.error(1, "the height and the width must be at least 1"));
        }
        if rows.saturating_mul(cols) > MAX_CELLS {
            return Err(self.error(
                1,
                format!("the maze is past the limit of {MAX_CELLS} cells"),
            ));
        }
        Ok((rows, cols))
    }
}

/// The size in `header`, read width first if the grid `fits` only that way.
pub(crate) fn oriented_size(
    header: Line<'_>,
    fits: impl Fn(usize, usize) -> bool,
) -> Result<(usize, usize, Vec<String>), ParseError> {
    let (first, second) = header.size()?;
    if fits(first, second) || !fits(second, first) {
        return Ok((first, second, Vec::new()));
    }
    let warning = format!(
        "the header gives the width first; read as {second} rows of {first}. Write it as \"{second} {first}\""
    );
    Ok((second, first, vec![warning]))
}

/// Checks that `grid` has `rows` lines, with only blank ones after them, and gives each to `read`.
pub(crate) fn each_row<'a>(
    mut grid: impl Iterator<Item = Line<'a>>,
    mut previous: Line<'a>,
    rows: usize,
    mut read: impl FnMut(usize, Line<'a>) -> Result<(), ParseError>,
) -> Result<(), ParseError> {
    for row in 0..rows {
        previous = grid.next().ok_or_else(|| {
            let cause = format!("the header promises {rows} rows, but the file ends after {row}");
            Line::after(previous.number).error(1, cause)
        })?;
        read(row, previous)?;
    }
    match grid.find(|line| !line.text.is_empty()) {
        Some(extra) => Err(extra.error(
            1,
            format!("the header promises {rows} rows, but there are more"),
        )),
        None => Ok(()),
    }
}

/// Names a character so that an invisible one shows.
pub(crate) fn name_character(c: char) -> String {
    match c {
        ' ' => "a space".to_owned(),
        '\t' => "a tab".to_owned(),
        char::REPLACEMENT_CHARACTER => "a byte that is not UTF-8".to_owned(),
        _ if c.is_ascii_graphic() => format!("'{c}'"),
        _ => format!("the character U+{:04X}", u32::from(c)),
    }
}
