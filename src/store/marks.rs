//! marks.csv: the manual points, overrides and comments that the instructor keeps in a spreadsheet.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::result::{CheckId, Marked, Student};
use crate::table::{self, Table, is_titled, number};
use crate::text::some_of;

const ID: &str = "id";
const NAME: &str = "name";
const OVERRIDE: &str = "override";
const COMMENT: &str = "comment";

#[derive(Default)]
pub struct Marks {
    columns: Vec<String>,
    /// The columns of text that the instructor keeps for themselves.
    unread: BTreeSet<String>,
    /// By id as the file has it: where the row is, and what it says.
    rows: BTreeMap<String, (String, Marked)>,
}

/// An id without the apostrophe that guards it in a spreadsheet, which the spreadsheet may or may not save.
fn unguarded(cell: &str) -> String {
    cell.trim().trim_start_matches('\'').trim().to_owned()
}

/// A student of the class, and the items whose marks their total lacks.
pub struct Marksheet<'a> {
    pub student: &'a Student,
    pub unmarked: &'a [String],
}

/// The file to start from.
pub fn blank(rows: &[Marksheet<'_>]) -> Result<Vec<u8>> {
    let manual: BTreeSet<&str> = rows
        .iter()
        .flat_map(|row| row.unmarked)
        .map(String::as_str)
        .collect();
    let header: Vec<String> = [ID, NAME]
        .into_iter()
        .chain(manual)
        .chain([OVERRIDE, COMMENT])
        .map(str::to_owned)
        .collect();
    let line = |row: &Marksheet<'_>| {
        [
            vec![table::text(&row.student.id), table::text(&row.student.name)],
            vec![String::new(); header.len() - 2],
        ]
        .concat()
    };
    let lines: Vec<Vec<String>> = [header.clone()]
        .into_iter()
        .chain(rows.iter().map(line))
        .collect();
    table::write(
        &lines,
        b',',
        lines.iter().flatten().any(|cell| !cell.is_ascii()),
        false,
    )
}

impl Marks {
    /// Reads the file, in which a column may name any of the checks `ids`, or a group of them.
    pub fn read(path: &Path, ids: &[CheckId]) -> Result<Self> {
        let has_id = |row: &Vec<String>| row.iter().any(|cell| is_titled(cell, ID));
        let table = Table::read(path, "an `id` column", |rows| rows.iter().position(has_id))?;
        let items: Vec<String> = ids
            .iter()
            .flat_map(|id| [id.to_string(), id.group.to_string()])
            .collect();
        let known = || {
            [ID, NAME, OVERRIDE, COMMENT]
                .into_iter()
                .chain(items.iter().map(String::as_str))
        };
        let title = |cell: &String| {
            known()
                .find(|name| is_titled(cell, name))
                .unwrap_or(cell.trim())
                .to_owned()
        };
        let mut marks = Self {
            columns: table.rows[table.header].iter().map(title).collect(),
            ..Self::default()
        };
        let mut seen = BTreeSet::new();
        if let Some(twice) = marks
            .columns
            .iter()
            .find(|&title| !title.is_empty() && !seen.insert(title))
        {
            bail!("{} has two columns called `{twice}`", path.display());
        }
        for row in table.body() {
            let place = format!("{}, line {}", path.display(), table.lines[row]);
            let (mut id, mut marked) = (String::new(), Marked::default());
            for column in
                (0..table.rows[row].len()).filter(|&column| !table.cell(row, column).is_empty())
            {
                let (title, cell) = (
                    marks.columns.get(column).map_or("", String::as_str),
                    table.cell(row, column),
                );
                let points = || {
                    number(cell)
                        .filter(|&points| points >= 0.0)
                        .with_context(|| {
                            format!(
                                "{place}: `{title}` is \"{cell}\", which is not a number of points"
                            )
                        })
                };
                match title {
                    ID => id = unguarded(cell),
                    NAME => {}
                    COMMENT => marked.comment = cell.replace("\r\n", "\n"),
                    OVERRIDE => marked.total = Some(points()?),
                    "" => bail!(
                        "{place}: \"{cell}\" is in a column without a title. A cell with a comma in it needs quotes"
                    ),
                    _ if known().any(|name| name == title) => {
                        marked.points.insert(title.to_owned(), points()?);
                    }
                    // Numbers under a mistyped title are marks that would be lost.
                    _ if number(cell).is_none() => drop(marks.unread.insert(title.to_owned())),
                    _ => bail!(
                        "{place}: the column `{title}` is not a check, a group, `{OVERRIDE}` or `{COMMENT}`"
                    ),
                }
            }
            ensure!(
                !id.is_empty() || marked == Marked::default(),
                "{place}: these marks have no id"
            );
            let blank = marked == Marked::default();
            match marks.rows.get(&id) {
                Some((_, earlier)) if blank || *earlier == marked => {}
                Some((first, earlier)) if *earlier != Marked::default() => {
                    bail!("{place}: {id} already has other marks, in {first}")
                }
                _ => drop(marks.rows.insert(id, (place, marked))),
            }
        }
        Ok(marks)
    }

    /// The key of a student's row. A spreadsheet drops the leading zeros of an id that is all digits.
    fn key_of(&self, id: &str) -> Option<&String> {
        let id = unguarded(&table::text(id));
        let short = id
            .bytes()
            .all(|byte| byte.is_ascii_digit())
            .then(|| id.trim_start_matches('0'));
        [Some(id.as_str()), short]
            .into_iter()
            .flatten()
            .find_map(|key| Some(self.rows.get_key_value(key)?.0))
    }

    /// A student's marks, and where in the file they are.
    pub fn of(&self, student: &Student) -> Option<&(String, Marked)> {
        self.rows.get(self.key_of(&student.id)?)
    }

    /// Where the file and the class do not meet. The file is the instructor's, so it is they who mend it.
    pub fn gaps(&self, rows: &[Marksheet<'_>]) -> Vec<String> {
        let used: BTreeSet<&String> = rows
            .iter()
            .filter_map(|row| self.key_of(&row.student.id))
            .collect();
        let unused = self
            .rows
            .iter()
            .filter(|(id, (_, marked))| !used.contains(id) && *marked != Marked::default());
        let mut gaps: Vec<String> = unused
            .map(|(id, (place, _))| {
                format!("{place}: {id} is not in this class, so these marks are unused")
            })
            .collect();
        gaps.extend(self.unread.iter().map(|title| {
            format!("The column `{title}` of marks.csv is not one of ours, and is not read")
        }));
        let waiting = || rows.iter().filter(|row| !row.unmarked.is_empty());
        let rowless: Vec<&str> = waiting()
            .map(|row| row.student.id.as_str())
            .filter(|id| self.key_of(id).is_none())
            .collect();
        gaps.extend(
            (!rowless.is_empty())
                .then(|| format!("Add a row to marks.csv for {}", rowless.join(", "))),
        );
        let absent = |item: &&String| {
            !self
                .columns
                .iter()
                .any(|title| title == *item || item.starts_with(&format!("{title}/")))
        };
        let absent: Vec<&String> = waiting()
            .flat_map(|row| row.unmarked)
            .filter(absent)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        gaps.extend(
            (!absent.is_empty())
                .then(|| format!("Add a column to marks.csv for {}", some_of(&absent))),
        );
        gaps
    }
}
