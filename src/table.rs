//! CSV files as spreadsheets save them, and as they are safe to open in one.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::files;
use crate::text::{one_line, pattern};

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Table {
    /// Every row of the file. Those above the header, such as a title, mean nothing.
    pub rows: Vec<Vec<String>>,
    /// The line on which each row starts.
    pub lines: Vec<u64>,
    pub header: usize,
    pub delimiter: u8,
    marked: bool,
    crlf: bool,
}

impl Table {
    /// Reads a file with the delimiter under which `find_header` finds a row. `wanted` describes that row.
    pub fn read(
        path: &Path,
        wanted: &str,
        find_header: impl Fn(&[Vec<String>]) -> Option<usize>,
    ) -> Result<Self> {
        let bytes = files::read(path)?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        ensure!(
            !malformed,
            "{} is not UTF-8 text: save it from the spreadsheet as \"CSV UTF-8\"",
            path.display()
        );
        for delimiter in [b',', b';', b'\t'] {
            let mut reader = csv::ReaderBuilder::new()
                .delimiter(delimiter)
                .has_headers(false)
                .flexible(true)
                .from_reader(text.as_bytes());
            let records = reader
                .records()
                .collect::<Result<Vec<csv::StringRecord>, csv::Error>>()?;
            let rows: Vec<Vec<String>> = records
                .iter()
                .map(|record| record.iter().map(str::to_owned).collect())
                .collect();
            if let Some(header) = find_header(&rows).filter(|&header| rows[header].len() > 1) {
                // The reader's own count is taken before it passes over line ends and blank lines.
                let line = |record: &csv::StringRecord| {
                    let (line, start) = record
                        .position()
                        .map_or((0, 0), |at| (at.line(), at.byte() as usize));
                    line + text.as_bytes()[start..]
                        .iter()
                        .take_while(|byte| b"\r\n".contains(byte))
                        .filter(|&&byte| byte == b'\n')
                        .count() as u64
                };
                let (marked, crlf) = (
                    encoding_rs::Encoding::for_bom(&bytes).is_some(),
                    text.contains("\r\n"),
                );
                return Ok(Self {
                    lines: records.iter().map(line).collect(),
                    rows,
                    header,
                    delimiter,
                    marked,
                    crlf,
                });
            }
        }
        bail!("{} has no header row with {wanted}", path.display())
    }

    /// A cell without the blanks around it. One past the end of its row is empty.
    pub fn cell(&self, row: usize, column: usize) -> &str {
        self.rows[row].get(column).map_or("", |cell| cell.trim())
    }

    pub fn column(&self, title: &str) -> Option<usize> {
        self.rows[self.header]
            .iter()
            .position(|cell| is_titled(cell, title))
    }

    /// The rows below the header that are not empty.
    pub fn body(&self) -> impl Iterator<Item = usize> {
        (self.header + 1..self.rows.len())
            .filter(|&row| self.rows[row].iter().any(|cell| !cell.trim().is_empty()))
    }

    pub fn set(&mut self, row: usize, column: usize, value: String) {
        let cells = &mut self.rows[row];
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = value;
    }

    /// The table in the dialect that it was read in.
    pub fn bytes(&self) -> Result<Vec<u8>> {
        write(&self.rows, self.delimiter, self.marked, self.crlf)
    }
}

pub fn is_titled(cell: &str, title: &str) -> bool {
    cell.trim().eq_ignore_ascii_case(title)
}

/// With `marked`, a byte-order mark tells a spreadsheet that the file is UTF-8.
pub fn write(rows: &[Vec<String>], delimiter: u8, marked: bool, crlf: bool) -> Result<Vec<u8>> {
    let terminator = if crlf {
        csv::Terminator::CRLF
    } else {
        csv::Terminator::Any(b'\n')
    };
    let start = if marked {
        BYTE_ORDER_MARK.into()
    } else {
        Vec::new()
    };
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter)
        .terminator(terminator)
        .flexible(true)
        .from_writer(start);
    rows.iter().try_for_each(|row| writer.write_record(row))?;
    Ok(writer.into_inner()?)
}

/// A number with a decimal point or a decimal comma.
pub fn number(cell: &str) -> Option<f64> {
    pattern!(r"^[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d\d?)?$")
        .is_match(cell)
        .then(|| cell.replace(',', ".").parse().ok())?
}

/// `value` as a cell that no spreadsheet takes for a formula, even one that splits it at a semicolon or a tab.
pub fn text(value: &str) -> String {
    pattern!(r"(^|[;\t])([ \xa0\u2000-\u200d\u202f\u205f\u3000]*[=+\-@])")
        .replace_all(&one_line(value), "$1'$2")
        .into_owned()
}
