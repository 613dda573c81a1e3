//! marks.csv: the manual points, overrides and comments that the instructor keeps in a spreadsheet.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::report::Row;
use crate::result::{Marked, Outcome, group_of, rounded};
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

/// The file to start from.
pub fn blank(rows: &[Row]) -> Result<Vec<u8>> {
    let manual: BTreeSet<&str> = rows
        .iter()
        .flat_map(|row| &row.manual)
        .map(String::as_str)
        .collect();
    let header: Vec<String> = [ID, NAME]
        .into_iter()
        .chain(manual)
        .chain([OVERRIDE, COMMENT])
        .map(str::to_owned)
        .collect();
    let line = |row: &Row| {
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
    pub fn read(path: &Path, ids: &[String]) -> Result<Self> {
        let has_id = |row: &Vec<String>| row.iter().any(|cell| is_titled(cell, ID));
        let table = Table::read(path, "an `id` column", |rows| rows.iter().position(has_id))?;
        let known = || {
            [ID, NAME, OVERRIDE, COMMENT]
                .into_iter()
                .chain(ids.iter().flat_map(|id| [id, group_of(id)]))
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
                        drop(marked.points.insert(title.to_owned(), points()?))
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

    pub fn apply(&self, outcome: &mut Outcome) -> Result<()> {
        let Some((place, marked)) = self.key_of(&outcome.student.id).map(|key| &self.rows[key])
        else {
            return Ok(());
        };
        for (title, &points) in &marked.points {
            let named = outcome
                .checks
                .iter()
                .filter(|check| check.id == *title || check.group() == title);
            let Some(most) = named
                .map(|check| check.max_points)
                .reduce(|a, b| a + b)
                .map(rounded)
            else {
                continue;
            };
            ensure!(
                points <= most,
                "{place}: `{title}` is {points}, but is out of {most}. For a bonus, use `{OVERRIDE}`"
            );
        }
        outcome.mark(marked.clone());
        Ok(())
    }

    /// Where the file and the class do not meet. The file is the instructor's, so it is they who mend it.
    pub fn gaps(&self, rows: &[Row]) -> Vec<String> {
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
        let waiting = || rows.iter().filter(|row| row.awaits_marks);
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
                .any(|title| title == *item || title == group_of(item))
        };
        let absent: Vec<&String> = waiting()
            .flat_map(|row| &row.manual)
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
