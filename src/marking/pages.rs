//! The two pages: one student, and the reviews. Templates escape whatever they are given.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;
use minijinja::value::Serde;
use minijinja::{Value, context};
use serde_json::json;

use super::actions::{manual_items, review_key, unfinished_items};
use super::sitting::Sitting;
use crate::report::html::Pages;
use crate::report::human;
use crate::report::listing::listings;
use crate::report::rows::outdated_notice;
use crate::result::marks::{FindingKey, TOTAL};
use crate::result::{Grade, Review, ReviewId};
use crate::score;

const TEMPLATES: [(&str, &str); 4] = [
    ("frame.html", include_str!("templates/frame.html")),
    ("mark.html", include_str!("templates/mark.html")),
    ("reviews.html", include_str!("templates/reviews.html")),
    ("marking.css", include_str!("templates/marking.css")),
];

fn render(session: &mut Sitting, template: &str, own: serde_json::Value) -> Result<String> {
    let mut pages = Pages::new(&session.class.roll.facts)?;
    for (name, source) in TEMPLATES {
        pages.add(name, source)?;
    }
    let tasks = &session.tasks;
    let frame = json!({
        "marker": session.marker,
        "marked": tasks.iter().filter(|task| task.is_graded && task.is_marked).count(),
        "all": tasks.iter().filter(|task| task.is_graded).count(),
        "reviews": tasks.iter().map(|task| task.reviews.len()).sum::<usize>(),
        "hides_names": session.hides_names,
        "has_quit": session.has_quit,
        "reports": session.reports(),
        "notice": session.notice.take(),
    });
    let (frame, page) = (Value::from(Serde(frame)), Value::from(Serde(own)));
    pages.render(template, context! { frame, page })
}

fn title(session: &Sitting, index: usize) -> String {
    if session.hides_names {
        return format!("Student {}", index + 1);
    }
    session
        .class
        .team_ids(session.tasks[index].place)
        .join(" and ")
}

/// Takes out of every text the folders that files were handed in under, which may name their owner.
fn hide_folders(value: &mut serde_json::Value, grade: &Grade) {
    match value {
        serde_json::Value::String(text) => {
            for code in grade.code.iter().filter(|it| it.file.contains('/')) {
                *text = text.replace(&code.file, &code.path);
            }
        }
        serde_json::Value::Array(items) => {
            for item in items {
                hide_folders(item, grade);
            }
        }
        serde_json::Value::Object(fields) => {
            // A listing's own is not shown, and forms send it back.
            let is_listing = fields.contains_key("lines");
            for (name, field) in fields {
                if !(is_listing && name == "file") {
                    hide_folders(field, grade);
                }
            }
        }
        _ => {}
    }
}

/// The reusable comments that apply to `grade`, in the order of their keys.
fn comments(session: &Sitting, grade: &Grade) -> Vec<serde_json::Value> {
    let mut listed = Vec::new();
    for wordings in session.class.staff.logbook.comments().into_values() {
        let comment = wordings[0].1;
        if comment.item == TOTAL || manual_items(grade).any(|it| it.id.is(&comment.item)) {
            let applied = grade
                .marks
                .remarks
                .iter()
                .filter(|it| it.comment.as_ref() == Some(&comment.id));
            listed.push(json!({"comment": comment, "times": applied.count()}));
        }
    }
    listed
}

fn review(grade: &Grade, review: &Review) -> serde_json::Value {
    let checks = review
        .checks
        .iter()
        .filter_map(|id| grade.check(id))
        .collect_vec();
    json!({
        "review": review,
        "key": review_key(grade.assignment.as_deref(), review),
        "points": checks.iter().map(|check| check.max_points).sum::<f64>(),
        "evidence": checks.first().map(|check| &check.evidence),
        "is_conflict": review.id == ReviewId::ConflictingMarks,
    })
}

/// The total that Enter would leave, so that a deduction is seen to lower it.
fn total_once_finished(grade: &Grade) -> Result<Option<f64>> {
    let mut marks = grade.marks.clone();
    for item in unfinished_items(grade) {
        let most = score::rounded(item.max_points);
        marks.points.insert(item.id.to_string(), most);
    }
    let mut finished = grade.clone();
    score::mark(&mut finished, marks)?;
    Ok(finished.total)
}

pub fn student(session: &mut Sitting, index: usize) -> Result<String> {
    let mut grade = session.grade(index)?;
    session
        .class
        .date_marks(session.tasks[index].place, &mut grade);
    let findings = grade.findings.iter().map(|finding| {
        let key = FindingKey::of(finding);
        let waiver = grade.marks.waivers.iter().find(|it| it.finding == key);
        json!({"finding": finding, "key": key.digest, "waiver": waiver})
    });
    let key_at = |index: Option<usize>| Some(&session.tasks.get(index?)?.key);
    let mut page = json!({
        "title": title(session, index),
        "key": session.tasks[index].key,
        "previous": key_at(index.checked_sub(1)),
        "following": key_at(Some(index + 1)),
        "unmarked": key_at(session.next_unmarked(Some(index))),
        "total": total_once_finished(&grade)?,
        "max_total": grade.max_total,
        "is_finished": unfinished_items(&grade).next().is_none(),
        "reason": grade.reason,
        "outdated": outdated_notice(&grade),
        // A note may name a folder, and so its owner.
        "notes": if session.hides_names { &[] } else { &grade.notes[..] },
        "items": manual_items(&grade).collect_vec(),
        "marks": grade.marks,
        "adjustments": grade.adjustments.iter().filter(|it| it.reason.is_some() || it.item == "override").map(human::adjustment_line).collect_vec(),
        "reviews": grade.review.iter().map(|it| review(&grade, it)).collect_vec(),
        "comments": comments(session, &grade),
        "findings": findings.collect_vec(),
        "hints": grade.hints,
        "code": listings(&grade, |text| session.colours.pieces(text)),
    });
    if session.hides_names {
        hide_folders(&mut page, &grade);
    }
    render(session, "mark.html", page)
}

pub fn reviews(session: &mut Sitting) -> Result<String> {
    let mut alike: BTreeMap<String, Vec<(usize, &Review)>> = BTreeMap::new();
    for (index, task) in session.tasks.iter().enumerate() {
        for review in &task.reviews {
            let key = review_key(task.assignment.as_deref(), review);
            alike.entry(key).or_default().push((index, review));
        }
    }
    let mut groups = Vec::new();
    for members in alike
        .values()
        .sorted_by_key(|members| (std::cmp::Reverse(members.len()), members[0].0))
    {
        let (first, shared) = members[0];
        let grade = session.grade(first)?;
        let mut group = review(&grade, shared);
        if session.hides_names {
            hide_folders(&mut group, &grade);
        }
        let link = |&(index, _): &(usize, &Review)| {
            json!([session.tasks[index].key, title(session, index)])
        };
        group["students"] = members.iter().map(link).collect();
        groups.push(group);
    }
    let unmarked = session
        .next_unmarked(None)
        .map(|index| &session.tasks[index].key);
    let page = json!({
        "title": "Reviews",
        "groups": groups,
        // A warning may name a student.
        "warnings": if session.hides_names { Vec::new() } else { session.warnings() },
        "unmarked": unmarked,
        "following": session.tasks.first().map(|task| &task.key),
    });
    render(session, "reviews.html", page)
}
