//! What each form of the page does.

use std::collections::HashMap;
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};

use super::sitting::Sitting;
use crate::result::marks::{FindingKey, TOTAL};
use crate::result::{Check, Evidence, Grade, Place, Review, ReviewId, Status};
use crate::score;
use crate::store::MARKS;
use crate::store::logbook::{Change, Comment};
use crate::table::number;
use crate::text::fingerprint;

const MOST_CHARACTERS: usize = 2000;

pub struct Form(pub HashMap<String, String>);

impl Form {
    fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or("", |value| value.trim())
    }

    fn text(&self, name: &str) -> Result<String> {
        let text = self.get(name);
        ensure!(!text.is_empty(), "the {name} is missing");
        ensure!(
            text.chars().count() <= MOST_CHARACTERS,
            "the {name} is past the limit of {MOST_CHARACTERS} characters"
        );
        Ok(text.to_owned())
    }

    fn number(&self, name: &str, least: f64, most: f64) -> Result<f64> {
        let given = number(self.get(name)).filter(|it| (least..=most).contains(it));
        given.with_context(|| format!("the {name} must be a number from {least} to {most}"))
    }

    fn one_of<'a, T>(&self, name: &str, items: &'a [T]) -> Result<&'a T> {
        let item = self
            .get(name)
            .parse()
            .ok()
            .and_then(|index: usize| items.get(index));
        item.with_context(|| format!("that {name} is no longer there"))
    }

    fn place(&self, grade: &Grade) -> Result<Option<Place>> {
        let Ok(line @ 1..) = self.get("line").parse::<usize>() else {
            return Ok(None);
        };
        let file = self.0.get("file").cloned().unwrap_or_default();
        let code = grade.code.iter().find(|it| it.file == file);
        ensure!(
            code.is_some_and(|it| line <= it.text.lines().count()),
            "there is no such line"
        );
        Ok(Some(Place { file, line }))
    }
}

/// The page to show next.
pub enum Next {
    Student(usize),
    Reviews,
    Start,
}

/// The rubric's own items for a person to mark.
pub fn manual_items(grade: &Grade) -> impl Iterator<Item = &Check> {
    let is_item =
        |it: &&Check| it.status == Status::Manual && it.cause.is_none() && it.max_points > 0.0;
    grade.checks.iter().filter(is_item)
}

/// Those of them that have no mark, and no conflict over one.
pub fn unfinished_items(grade: &Grade) -> impl Iterator<Item = &Check> {
    manual_items(grade).filter(|item| {
        let mut conflicts = grade.marks.conflicts.iter();
        grade.unmarked.contains(&item.id.to_string())
            && !conflicts.any(|it| item.id.is(&it.item) || item.id.group.name() == it.item)
    })
}

/// What identical reviews have in common.
pub fn review_key(assignment: Option<&str>, review: &Review) -> String {
    fingerprint(&format!("{assignment:?}{}{}", review.id, review.message))
}

/// Does what `form` asks. A refusal is shown on the page that it came from.
pub fn act(session: &mut Sitting, form: &Form) -> Next {
    let index = session.index_of(form.get("student")).ok();
    let here = || index.map_or(Next::Reviews, Next::Student);
    match perform(session, form) {
        Ok((said, next)) => {
            session.notice = Some((said.to_owned(), false));
            next.unwrap_or_else(here)
        }
        Err(error) => {
            session.notice = Some((format!("Not saved: {error:#}"), true));
            here()
        }
    }
}

fn perform(session: &mut Sitting, form: &Form) -> Result<(&'static str, Option<Next>)> {
    match form.get("do") {
        "names" => session.hides_names = !session.hides_names,
        "quit" => session.has_quit = true,
        "undo" => return Ok(("Undone", undo(session)?)),
        "settle" => {
            session.save(settle(session, form)?)?;
            return Ok(("Saved", None));
        }
        action => {
            let index = session.index_of(form.get("student"))?;
            let changes = for_student(session, &session.grade(index)?, action, form)?;
            let said = match changes[..] {
                [] => "",
                [Change::Withdraw { .. }] => "Your mark and comments on that item are taken back",
                _ if is_outranked(session, &changes) => {
                    "Saved, but the points that you typed for that item stand"
                }
                _ => "Saved",
            };
            if !changes.is_empty() {
                session.save(changes)?;
            }
            let next = session
                .next_unmarked(Some(index))
                .map_or(Next::Start, Next::Student);
            return Ok((said, (action == "finish").then_some(next)));
        }
    }
    Ok(("", None))
}

/// Whether `changes` apply a comment whose points cannot count, since this marker typed the mark.
fn is_outranked(session: &Sitting, changes: &[Change]) -> bool {
    let (student, applied) = match changes {
        [Change::Word(new), Change::Apply { student, .. }] => (student, Some(new)),
        [
            Change::Apply {
                student,
                comment: id,
                ..
            },
        ] => (student, comment(session, id).ok()),
        _ => return false,
    };
    let Some(applied) = applied.filter(|it| it.points != 0.0) else {
        return false;
    };
    let hands = session.class.staff.logbook.marks_for(&[student]);
    let own = hands.iter().find(|it| it.marker == session.marker);
    own.is_some_and(|it| it.points.contains_key(&applied.item))
}

/// Takes back the last change, and goes to where it was made.
fn undo(session: &mut Sitting) -> Result<Option<Next>> {
    let latest = session.class.staff.logbook.latest(&session.marker);
    let id = latest
        .context("there is nothing to undo")?
        .iter()
        .find_map(Change::student);
    let mut tasks = session.tasks.iter();
    let index =
        tasks.position(|task| Some(session.class.entries[task.place].student.id.as_str()) == id);
    session.save(vec![Change::Undo])?;
    Ok(index.map(Next::Student))
}

/// Settles a review for one student, or else for all who have the same.
fn settle(session: &Sitting, form: &Form) -> Result<Vec<Change>> {
    let percent = form.number("percentage", 0.0, 100.0)?;
    let only = session.index_of(form.get("student")).ok();
    ensure!(
        only.is_some() || form.get("student").is_empty(),
        "that submission is no longer there"
    );
    let mut changes = Vec::new();
    for (index, task) in session.tasks.iter().enumerate() {
        let is_it = |it: &&Review| {
            it.id != ReviewId::ConflictingMarks
                && review_key(task.assignment.as_deref(), it) == form.get("review")
        };
        let Some(review) = task
            .reviews
            .iter()
            .find(is_it)
            .filter(|_| only.is_none_or(|it| it == index))
        else {
            continue;
        };
        let grade = session.grade(index)?;
        let student = || grade.student.id.clone();
        for (item, points) in score::share_of_review(&grade, review, percent) {
            changes.push(Change::Points {
                student: student(),
                item,
                points,
            });
        }
        if !form.get("reason").is_empty() {
            changes.push(Change::Tell {
                student: student(),
                text: form.text("reason")?,
                place: None,
            });
        }
    }
    ensure!(!changes.is_empty(), "that review has been settled already");
    Ok(changes)
}

fn for_student(session: &Sitting, grade: &Grade, action: &str, form: &Form) -> Result<Vec<Change>> {
    let student = grade.student.id.clone();
    let item = form.get("item").to_owned();
    Ok(match action {
        "apply" => vec![toggle(session, grade, form)?],
        "word" => word(session, grade, form)?,
        "points" if form.get("points").is_empty() => vec![Change::Withdraw { student, item }],
        "points" => {
            let mut checks = grade.checks.iter();
            let check = checks
                .find(|it| it.id.is(&item))
                .context("there is no such item")?;
            let points = form.number("points", 0.0, score::rounded(check.max_points))?;
            vec![Change::Points {
                student,
                item,
                points,
            }]
        }
        "finish" => {
            let finish = |item: &Check| Change::Finish {
                student: student.clone(),
                item: item.id.to_string(),
            };
            unfinished_items(grade).map(finish).collect()
        }
        "waive" | "restore" => {
            let mut keys = grade.findings.iter().map(FindingKey::of);
            let finding = keys.find(|key| key.digest == form.get("finding"));
            let finding = finding.context("that finding is no longer there")?;
            let reason = if action == "waive" {
                Some(form.text("reason")?)
            } else {
                None
            };
            vec![Change::Waive {
                student,
                finding,
                reason,
            }]
        }
        "pass-on" => {
            let hint = form.one_of("hint", &grade.hints)?;
            let mut text = format!("{}:", hint.message);
            for evidence in &hint.evidence {
                if let Evidence::Edit { diff } = evidence {
                    let changed = diff.lines().filter(|line| !line.starts_with("@@"));
                    text.extend(changed.map(|line| format!("\n{line}")));
                }
            }
            let place = Some(Place {
                file: hint.file.clone(),
                line: hint.line,
            });
            vec![Change::Tell {
                student,
                text,
                place,
            }]
        }
        "choose" => choose(grade, form)?,
        _ => bail!("there is no such action"),
    })
}

fn comment<'s>(session: &'s Sitting, id: &str) -> Result<&'s Comment> {
    let comments = session.class.staff.logbook.comments();
    Ok(comments.get(id).context("there is no such comment")?[0].1)
}

/// Applies a comment; or takes it off, if this marker has applied it there.
fn toggle(session: &Sitting, grade: &Grade, form: &Form) -> Result<Change> {
    let comment = comment(session, form.get("comment"))?.id.clone();
    let (student, place) = (grade.student.id.clone(), form.place(grade)?);
    let hands = session.class.staff.logbook.marks_for(&[&student]);
    let mut own = hands
        .iter()
        .filter(|it| it.marker == session.marker)
        .flat_map(|it| &it.remarks);
    if own.any(|it| it.comment.as_ref() == Some(&comment) && it.place == place) {
        return Ok(Change::Remove {
            student,
            comment,
            place,
        });
    }
    Ok(Change::Apply {
        student,
        comment,
        place,
    })
}

/// Changes a comment for everyone; or makes one, and applies it here.
fn word(session: &Sitting, grade: &Grade, form: &Form) -> Result<Vec<Change>> {
    let text = form.text("text")?;
    let deduction = if form.get("deduction").is_empty() {
        0.0
    } else {
        form.number("deduction", -1000.0, 1000.0)?
    };
    let points = score::rounded(-deduction);
    if !form.get("comment").is_empty() {
        let old = comment(session, form.get("comment"))?.clone();
        let revision = old.revision + 1;
        return Ok(vec![Change::Word(Comment {
            revision,
            text,
            points,
            ..old
        })]);
    }
    let item = form.get("item").to_owned();
    ensure!(
        item == TOTAL || manual_items(grade).any(|it| it.id.is(&item)),
        "there is no such item"
    );
    let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH)?;
    let id = format!("{:017}-{}", now.as_micros(), session.marker);
    let (student, place) = (grade.student.id.clone(), form.place(grade)?);
    Ok(vec![
        Change::Word(Comment {
            id: id.clone(),
            revision: 1,
            text,
            points,
            item,
        }),
        Change::Apply {
            student,
            comment: id,
            place,
        },
    ])
}

/// Decides a conflict for one of its marks.
fn choose(grade: &Grade, form: &Form) -> Result<Vec<Change>> {
    let mut conflicts = grade.marks.conflicts.iter();
    let conflict = conflicts
        .find(|it| it.item == form.get("item"))
        .context("that is no longer a conflict")?;
    ensure!(
        conflict.comment.is_none(),
        "two markers changed that comment: edit it, and save the right wording"
    );
    let chosen = form.one_of("mark", &conflict.opinions)?;
    let mut changes = Vec::new();
    for opinion in conflict
        .opinions
        .iter()
        .filter(|it| it.points != chosen.points)
    {
        ensure!(
            opinion.by != MARKS,
            "{MARKS} is the instructor's, and only they can remove that mark"
        );
        let (student, item) = (grade.student.id.clone(), conflict.item.clone());
        changes.push(Change::Overrule {
            student,
            item,
            opinion: opinion.clone(),
        });
    }
    Ok(changes)
}
