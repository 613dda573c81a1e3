//! marks.csv: the instructor's manual points, overrides and comments, kept in a spreadsheet.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::result::{CheckId, Marked, Student, Version};
use crate::table::{self, Table, is_titled, number};
use crate::text::some_of;

const ID: &str = "id";
const NAME: &str = "name";
pub(super) const OVERRIDE: &str = "override";
const COMMENT: &str = "comment";
/// Holds the version of a student's files, to say that the row's marks are meant for it.
const MARKED_VERSION: &str = "marked_version";

#[derive(Default)]
pub struct Marks {
    columns: Vec<String>,
    /// The columns of text that the instructor keeps for themselves.
    unread: BTreeSet<String>,
    /// By id as the file has it: where the row is, and what it says.
    rows: BTreeMap<String, (String, Marked)>,
    labels: Vec<Label>,
}

/// What a row says of whose it is.
#[derive(Default)]
struct Label {
    place: String,
    id: String,
    name: String,
    version: Option<Version>,
}

/// The words of a name, whatever their order, case and punctuation.
fn name_words(name: &str) -> BTreeSet<String> {
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    let words = words.filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// An id without the apostrophe that guards it, which a spreadsheet may or may not save.
fn unguarded(cell: &str) -> String {
    cell.trim().trim_start_matches('\'').trim().to_owned()
}

/// A student of the class, and the items whose marks their total lacks.
pub struct Marksheet<'a> {
    pub student: &'a Student,
    pub unmarked: &'a [String],
}

/// The items that anyone's total lacks.
fn unmarked_items<'a>(rows: &[Marksheet<'a>]) -> BTreeSet<&'a str> {
    let items = rows.iter().flat_map(|row| row.unmarked);
    items.map(String::as_str).collect()
}

/// The file to start from.
pub fn blank(rows: &[Marksheet<'_>]) -> Result<Vec<u8>> {
    let mut header = vec![ID, NAME];
    header.extend(unmarked_items(rows));
    header.extend([OVERRIDE, COMMENT]);
    let mut lines: Vec<Vec<String>> = vec![header.iter().map(|&it| it.to_owned()).collect()];
    for row in rows {
        let mut line = vec![table::text(&row.student.id), table::text(&row.student.name)];
        line.resize(header.len(), String::new());
        lines.push(line);
    }
    let needs_byte_order_mark = lines.iter().flatten().any(|cell| !cell.is_ascii());
    table::write(&lines, b',', needs_byte_order_mark, false)
}

fn points(place: &str, title: &str, cell: &str) -> Result<f64> {
    match number(cell) {
        Some(points) if points >= 0.0 => Ok(points),
        _ => bail!("{place}: `{title}` is \"{cell}\", which is not a number of points"),
    }
}

impl Marks {
    /// Reads the file, in which a column may name any of the checks `ids`, or a group of them.
    pub fn read(path: &Path, ids: &[CheckId]) -> Result<Self> {
        let has_id = |row: &Vec<String>| row.iter().any(|cell| is_titled(cell, ID));
        let table = Table::read(path, "an `id` column", |rows| rows.iter().position(has_id))?;
        let mut known = Vec::from([ID, NAME, OVERRIDE, COMMENT, MARKED_VERSION].map(str::to_owned));
        for id in ids {
            known.extend([id.to_string(), id.group.to_string()]);
        }

        let mut marks = Self::default();
        for cell in &table.rows[table.header] {
            let ours = known.iter().find(|name| is_titled(cell, name));
            let title = ours.map_or(cell.trim(), String::as_str).to_owned();
            if !title.is_empty() && marks.columns.contains(&title) {
                bail!("{} has two columns called `{title}`", path.display());
            }
            marks.columns.push(title);
        }
        for row in table.body() {
            let place = format!("{}, line {}", path.display(), table.lines[row]);
            let (label, marked) = marks.read_row(&table.rows[row], &known, &place)?;
            marks.add(label.id.clone(), place, marked)?;
            marks.labels.push(label);
        }
        Ok(marks)
    }

    /// Whose a row is, and its marks. Only the columns with `known` titles are read.
    fn read_row(
        &mut self,
        cells: &[String],
        known: &[String],
        place: &str,
    ) -> Result<(Label, Marked)> {
        let mut label = Label {
            place: place.to_owned(),
            ..Label::default()
        };
        let mut marked = Marked::default();
        for (column, cell) in cells.iter().enumerate() {
            let cell = cell.trim();
            if cell.is_empty() {
                continue;
            }
            let title = self.columns.get(column).map_or("", String::as_str);
            match title {
                ID => label.id = unguarded(cell),
                NAME => label.name = unguarded(cell),
                MARKED_VERSION => label.version = Some(Version(cell.to_lowercase())),
                COMMENT => marked.comment = cell.replace("\r\n", "\n"),
                OVERRIDE => marked.total = Some(points(place, title, cell)?),
                "" => bail!(
                    "{place}: \"{cell}\" is in a column without a title. \
                     A cell with a comma in it needs quotes"
                ),
                _ if known.iter().any(|name| name == title) => {
                    let points = points(place, title, cell)?;
                    marked.points.insert(title.to_owned(), points);
                }
                // Numbers under a mistyped title are marks that would be lost.
                _ if number(cell).is_some() => bail!(
                    "{place}: the column `{title}` is not a check, a group, \
                     `{OVERRIDE}` or `{COMMENT}`"
                ),
                _ => {
                    self.unread.insert(title.to_owned());
                }
            }
        }
        Ok((label, marked))
    }

    /// A student may have several rows, if no two of them give different marks.
    fn add(&mut self, id: String, place: String, marked: Marked) -> Result<()> {
        let is_blank = marked == Marked::default();
        ensure!(
            is_blank || !id.is_empty(),
            "{place}: these marks have no id"
        );
        if let Some((first, earlier)) = self.rows.get(&id) {
            if is_blank || *earlier == marked {
                return Ok(());
            }
            if *earlier != Marked::default() {
                bail!("{place}: {id} already has other marks, in {first}");
            }
        }
        self.rows.insert(id, (place, marked));
        Ok(())
    }

    /// The key of a student's row.
    fn key_of(&self, id: &str) -> Option<&String> {
        let id = unguarded(&table::text(id));
        let mut key = id.as_str();
        // A spreadsheet drops the leading zeros of an id that is all digits.
        if !self.rows.contains_key(key) && key.bytes().all(|byte| byte.is_ascii_digit()) {
            key = key.trim_start_matches('0');
        }
        Some(self.rows.get_key_value(key)?.0)
    }

    /// A student's marks, and where in the file they are.
    pub fn of(&self, student: &Student) -> Option<&(String, Marked)> {
        self.rows.get(self.key_of(&student.id)?)
    }

    /// Whether the student's row says that its marks are meant for `version` of their files.
    pub fn confirms(&self, student: &Student, version: &Version) -> bool {
        let key = self.key_of(&student.id);
        let mut labels = self.labels.iter();
        labels.any(|it| Some(&it.id) == key && it.version.as_ref() == Some(version))
    }

    /// Refuses a row with one student's id and another's name, as when a column is sorted alone.
    pub fn check_names(&self, class: &[&Student]) -> Result<()> {
        let mut by_key = BTreeMap::new();
        let mut by_name = BTreeMap::new();
        for &student in class {
            by_name.insert(name_words(&student.name), student);
            if let Some(key) = self.key_of(&student.id) {
                by_key.insert(key, student);
            }
        }
        for Label {
            place, id, name, ..
        } in &self.labels
        {
            let words = name_words(name);
            if let (Some(owner), Some(named)) = (by_key.get(id), by_name.get(&words))
                && !words.is_empty()
                && words != name_words(&owner.name)
            {
                bail!(
                    "{place}: the id is {id}, but \"{name}\" is the name of {}. \
                     Check whose marks these are, and correct the id or the name",
                    named.id
                );
            }
        }
        Ok(())
    }

    /// Whether there is a column for `item`, or for its group.
    fn has_column_for(&self, item: &str) -> bool {
        let mut titles = self.columns.iter();
        titles.any(|title| title == item || item.starts_with(&format!("{title}/")))
    }

    /// Where the file and the class do not meet. It is the instructor's file, so they mend it.
    pub fn gaps(&self, rows: &[Marksheet<'_>]) -> Vec<String> {
        let mut used = BTreeSet::new();
        let mut rowless = Vec::new();
        for row in rows {
            if let Some(key) = self.key_of(&row.student.id) {
                used.insert(key);
            } else if !row.unmarked.is_empty() {
                rowless.push(row.student.id.as_str());
            }
        }

        let mut gaps = Vec::new();
        for (id, (place, marked)) in &self.rows {
            if !used.contains(id) && *marked != Marked::default() {
                gaps.push(format!(
                    "{place}: {id} is not in this class, so these marks are unused"
                ));
            }
        }
        for title in &self.unread {
            gaps.push(format!(
                "The column `{title}` of marks.csv is not one of ours, and is not read"
            ));
        }
        if !rowless.is_empty() {
            gaps.push(format!("Add a row to marks.csv for {}", rowless.join(", ")));
        }
        let mut absent = Vec::from_iter(unmarked_items(rows));
        absent.retain(|item| !self.has_column_for(item));
        if !absent.is_empty() {
            gaps.push(format!(
                "Add a column to marks.csv for {}",
                some_of(&absent)
            ));
        }
        gaps
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::result::Group;

    fn read(text: impl AsRef<[u8]>) -> Result<Marks> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, text)?;
        let ids = [Group::Style.check("code"), Group::Mazes.check("handout")];
        Marks::read(file.path(), &ids)
    }

    fn marks_of(marks: &Marks, id: &str) -> Option<Marked> {
        Some(marks.of(&Student::named(id))?.1.clone())
    }

    #[test]
    fn marks_are_read_however_a_spreadsheet_saved_them() {
        let expected = Marked {
            points: [("style/code".to_owned(), 4.5), ("mazes".to_owned(), 0.0)].into(),
            total: Some(80.0),
            comment: "Tidy,\nclear".to_owned(),
        };
        for text in [
            "id,name,style/code,mazes,override,comment\nann,Ann,4.5,0,80,\"Tidy,\nclear\"\n",
            "\u{feff}sep=;\r\n;;\r\nID;Style/Code;MAZES;override;comment\r\n;;\r\n\
             ann ;4,5;0;80,0;\"Tidy,\r\nclear\"\r\n",
            "comment\toverride\tmazes\tstyle/code\tid\n\"Tidy,\nclear\"\t8E+01\t0\t4.50\tann",
        ] {
            let marks = read(text).unwrap();
            assert_eq!(marks_of(&marks, "ann").as_ref(), Some(&expected), "{text}");
            assert_eq!(marks_of(&marks, "bob"), None);
        }
    }

    #[test]
    fn an_id_is_found_without_its_guard_or_its_leading_zeros() {
        let marks = read("id,override\n'=a,1\n=b,2\n42,3\n007,4\n7,5\nx,6\n").unwrap();
        let total = |id| marks_of(&marks, id)?.total;
        let ids = ["=a", "=b", "0042", "007", "7"];
        assert_eq!(ids.map(total), [1.0, 2.0, 3.0, 4.0, 5.0].map(Some));
        assert_eq!(total("0x"), None);
    }

    #[test]
    fn a_blank_or_repeated_row_takes_nothing_away() {
        let marks = read("id,override\nann,\nann,5\nann,\nann,5\n").unwrap();
        let (place, marked) = marks.of(&Student::named("ann")).unwrap();
        assert!(place.ends_with(", line 3"), "{place}");
        assert_eq!(marked.total, Some(5.0));
    }

    #[test]
    fn a_mark_that_could_be_lost_or_misread_is_refused() {
        for (text, message) in [
            ("id,style\n\nann,ten\n", "line 3: `style` is \"ten\""),
            ("id,override\nann,-1\n", "not a number of points"),
            ("id,overide\nann,50\n", "the column `overide`"),
            ("id,style\nann,7,5\n", "in a column without a title"),
            ("id,style\nann,1\nann,2\n", "line 3: ann already has other"),
            ("id,style\n,1\n", "line 2: these marks have no id"),
            ("id,style,Style\n", "two columns called `style`"),
            ("student,style\n", "no header row"),
        ] {
            let error = read(text).err().expect(text).to_string();
            assert!(error.contains(message), "{error}");
        }
    }

    #[test]
    fn only_the_name_of_another_student_is_refused() {
        let class =
            [("1", "Ann Lee"), ("2", "Bob Roy"), ("3", "Bob Roy")].map(|(id, name)| Student {
                name: name.to_owned(),
                ..Student::named(id)
            });
        let check = |rows| read(format!("id,name,style\n{rows}"))?.check_names(&class.each_ref());
        check("1,Annie,5\n2,Bob Roy,5\n3,,5\n4,Ann Lee,5\n").unwrap();
        let error = check("2,\"LEE, Ann\",5\n").unwrap_err().to_string();
        let expected = "line 2: the id is 2, but \"LEE, Ann\" is the name of 1";
        assert!(error.contains(expected), "{error}");
    }

    #[test]
    fn the_blank_file_is_safe_to_open_and_reads_back_without_gaps() {
        let students = ["=ann", "bö"].map(Student::named);
        let unmarked = &["style/code".to_owned()];
        let rows = students
            .each_ref()
            .map(|student| Marksheet { student, unmarked });
        let text = String::from_utf8(blank(&rows).unwrap()).unwrap();
        let expected = "\u{feff}id,name,style/code,override,comment\n'=ann,'=ann,,,\nbö,bö,,,\n";
        assert_eq!(text, expected);
        let marks = read(text).unwrap();
        assert_eq!(marks_of(&marks, "=ann"), Some(Marked::default()));
        assert_eq!(marks.gaps(&rows), [""; 0]);
    }

    #[test]
    fn each_gap_between_the_file_and_the_class_is_named() {
        let marks = read("id,style,mine\nann,5,ask\nanne,5,\ngone,,\n").unwrap();
        let [ann, bob, done] = ["ann", "bob", "done"].map(Student::named);
        let waiting = ["style/code", "mazes/handout"].map(str::to_owned);
        let rows = [(&ann, &waiting[..]), (&bob, &waiting), (&done, &[])];
        let gaps = marks.gaps(&rows.map(|(student, unmarked)| Marksheet { student, unmarked }));
        let unused = "line 3: anne is not in this class, so these marks are unused";
        assert!(gaps[0].ends_with(unused), "{gaps:?}");
        assert_eq!(
            gaps[1..],
            [
                "The column `mine` of marks.csv is not one of ours, and is not read",
                "Add a row to marks.csv for bob",
                "Add a column to marks.csv for mazes/handout",
            ]
        );
    }
}
