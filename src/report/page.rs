//! Lines of text for a terminal or a log. Whatever goes in stays text, and reads the same without
//! colour.

use std::io::Write;

use anyhow::Result;
use colored::Colorize;

use crate::result::{DiffLine, Evidence, Side};
use crate::text::loggable;

const LEFT_TO_RIGHT: char = '\u{200e}';

#[derive(Clone, Copy)]
pub enum Tone {
    Plain,
    Strong,
    Good,
    Bad,
    Faint,
    /// The characters in which two lines differ.
    Marked,
}

#[derive(Default)]
pub struct Page {
    pub text: String,
    colour: bool,
}

impl Page {
    /// A page in colour, if stdout is a terminal and NO_COLOR is not set.
    pub fn for_terminal() -> Self {
        Self {
            text: String::new(),
            colour: colored::control::SHOULD_COLORIZE.should_colorize(),
        }
    }

    pub fn print(&self) -> Result<()> {
        Ok(std::io::stdout().write_all(self.text.as_bytes())?)
    }

    fn paint(&self, tone: Tone, text: &str) -> String {
        if !self.colour {
            return text.to_owned();
        }
        match tone {
            Tone::Plain => text.to_owned(),
            Tone::Strong => text.bold().to_string(),
            Tone::Good => text.green().to_string(),
            Tone::Bad => text.red().to_string(),
            Tone::Faint => text.dimmed().to_string(),
            Tone::Marked => text.bold().reversed().to_string(),
        }
    }

    pub fn toned(&mut self, indent: usize, tone: Tone, text: &str) {
        let line = self.paint(tone, &loggable(text));
        self.text += &format!("{:indent$}{line}\n", "");
    }

    pub fn line(&mut self, indent: usize, text: &str) {
        self.toned(indent, Tone::Plain, text);
    }

    /// A line that begins with a name. One that is written from right to left must not take the rest with it.
    pub fn named(&mut self, tone: Tone, name: &str, rest: &str) {
        if !name.contains(|c| matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fefc}')) {
            return self.toned(0, tone, &format!("{name}{rest}"));
        }
        let line = format!(
            "{LEFT_TO_RIGHT}{}{LEFT_TO_RIGHT}{}",
            loggable(name),
            loggable(rest)
        );
        self.text += &(self.paint(tone, &line) + "\n");
    }

    fn quote(&mut self, indent: usize, text: &str) {
        for line in text.lines() {
            self.line(indent, &format!("> {line}"));
        }
    }

    pub fn evidence(&mut self, indent: usize, evidence: &Evidence) {
        match evidence {
            Evidence::Text { title, text } => {
                self.line(indent, &format!("{title}:"));
                self.quote(indent + 2, text);
            }
            Evidence::Diff { lines } => {
                self.toned(indent, Tone::Faint, "- expected, + actual:");
                for line in lines {
                    self.diff_line(indent + 2, line);
                }
            }
            Evidence::Edit { diff } => {
                for line in diff.lines().filter(|line| !line.starts_with("@@")) {
                    let tone = if line.starts_with('+') {
                        Tone::Good
                    } else {
                        Tone::Bad
                    };
                    self.toned(indent + 2, tone, line);
                }
            }
            Evidence::Compiler { errors } => {
                for error in errors {
                    let mut message = error.message.lines();
                    let first = message.next().unwrap_or_default();
                    self.line(indent, &format!("{}:{}: {first}", error.file, error.line));
                    for line in message {
                        self.line(indent + 2, line.trim());
                    }
                    self.quote(indent + 2, &error.source);
                }
            }
            Evidence::Paths {
                expected,
                actual,
                fork,
            } => self.paths(indent, expected, actual, *fork),
            Evidence::Smallest {
                file,
                maze,
                command,
                message,
                evidence,
                ..
            } => {
                self.line(
                    indent,
                    &format!("The smallest maze found that shows it, as {file}:"),
                );
                self.quote(indent + 2, maze);
                self.line(indent, &format!("Run: {command}"));
                if !message.is_empty() {
                    self.line(indent, &format!("There, {message}"));
                }
                for part in evidence {
                    self.evidence(indent, part);
                }
            }
        }
    }

    fn diff_line(&mut self, indent: usize, line: &DiffLine) {
        let whole = line.pieces.concat();
        let (sign, tone) = match line.side {
            Side::Fold => return self.toned(indent, Tone::Faint, &format!("  ({whole})")),
            Side::Both => return self.line(indent, &format!("  {whole}")),
            Side::Expected => ("- ", Tone::Good),
            Side::Actual => ("+ ", Tone::Bad),
        };
        // Every second piece is one in which the lines differ.
        let pieces = line.pieces.iter().zip([false, true].into_iter().cycle());
        if self.colour && loggable(&whole) == whole {
            let mut painted = self.paint(tone, sign);
            for (piece, differs) in pieces {
                painted += &self.paint(if differs { Tone::Marked } else { tone }, piece);
            }
            self.text += &format!("{:indent$}{painted}\n", "");
            return;
        }
        self.line(indent, &format!("{sign}{whole}"));
        let mut carets = String::new();
        for (piece, differs) in pieces {
            let under = if differs { "^" } else { " " };
            carets += &under.repeat(piece.chars().count());
        }
        if line.side == Side::Actual && carets.contains('^') {
            self.line(indent + sign.len(), carets.trim_end());
        }
    }

    /// Both paths side by side, with an arrow at the fork's column and at its row.
    fn paths(
        &mut self,
        indent: usize,
        expected: &[String],
        actual: &[String],
        fork: Option<(usize, usize)>,
    ) {
        let width = expected
            .first()
            .map_or(0, String::len)
            .max("expected".len())
            + 4;
        self.line(indent, &format!("{:width$}actual", "expected"));
        if let Some((_, col)) = fork {
            let arrow = format!("{:col$}v", "");
            self.line(indent, &format!("{arrow:width$}{arrow}"));
        }
        for (row, (expected, actual)) in expected.iter().zip(actual).enumerate() {
            // The two handouts give `+` and `o` opposite meanings, so neither is used.
            let [expected, actual] = [expected, actual]
                .map(|row| row.replace('o', "S").replace('*', "G").replace('+', "@"));
            let mut line = format!("{expected:width$}{actual}");
            if let Some((fork_row, col)) = fork
                && fork_row == row
            {
                line += &format!("  < the first fork, at ({row},{col})");
            }
            self.line(indent, &line);
        }
        let crosses = if actual.iter().any(|row| row.contains('X')) {
            ", X path through a wall"
        } else {
            ""
        };
        self.toned(
            indent,
            Tone::Faint,
            &format!("(S start, G goal, @ path, # wall{crosses})"),
        );
    }
}
