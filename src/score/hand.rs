//! Puts everyone's marks for one submission together. Two for one item are a conflict.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::rounded;
use crate::result::marks::{Conflict, HandMarks, Opinion, TOTAL};
use crate::result::{Check, Grade, Marked, Review, ReviewId, Status};

fn is_in(check: &Check, item: &str) -> bool {
    check.id.is(item) || check.id.group.name() == item
}

/// What `item` is out of, unless `grade` does not have it.
fn worth(grade: &Grade, item: &str) -> Option<f64> {
    let checks = grade.checks.iter().filter(|check| is_in(check, item));
    checks.map(|check| check.max_points).sum1().map(rounded)
}

/// One marker's points for each item: what they typed, or else all but what their comments take.
fn points_of(grade: &Grade, hand: &HandMarks) -> BTreeMap<String, f64> {
    let commented = hand.remarks.iter().map(|remark| &remark.item);
    let mut points = BTreeMap::new();
    for item in hand.points.keys().chain(&hand.finished).chain(commented) {
        let Some(most) = worth(grade, item) else {
            continue;
        };
        let remarks = hand.remarks.iter().filter(|remark| remark.item == *item);
        let left = most + remarks.map(|remark| remark.points).sum::<f64>();
        let given = hand.points.get(item).copied().unwrap_or(left);
        points.insert(item.clone(), rounded(given.clamp(0.0, most)));
    }
    points
}

fn group_of(item: &str) -> &str {
    item.split('/').next().unwrap_or_default()
}

/// One person's marks. Where another has marked a group whole, theirs on its checks become the
/// mark for the group that they would add up to, with full marks for any manual check left out.
fn comparable(
    grade: &Grade,
    given: &BTreeMap<String, f64>,
    marked_items: &[&String],
) -> BTreeMap<String, f64> {
    let points_for = |check: &Check| match given.get(&check.id.to_string()) {
        Some(&points) => points,
        None if check.status == Status::Manual => check.max_points,
        None => check.points,
    };
    let mut marks = BTreeMap::new();
    for (item, &points) in given {
        let group = group_of(item);
        if marked_items.iter().any(|it| *it == group) && !given.contains_key(group) {
            let checks = grade.checks.iter().filter(|check| is_in(check, group));
            marks.insert(group.to_owned(), rounded(checks.map(points_for).sum()));
        } else {
            marks.insert(item.clone(), points);
        }
    }
    marks
}

/// `rows` are from marks.csv, each with where it is: the student's own, and then their partners'.
pub fn combine(grade: &Grade, rows: &[(String, Marked)], hands: &[HandMarks]) -> Marked {
    let own_first = || rows.iter().map(|(_, row)| row);
    let mut marked = Marked {
        total: own_first().find_map(|row| row.total),
        adjust: own_first().find_map(|row| row.adjust),
        comment: own_first()
            .map(|row| &row.comment)
            .filter(|it| !it.is_empty())
            .unique()
            .join("\n"),
        ..Marked::default()
    };
    let of_hands = hands
        .iter()
        .map(|hand| points_of(grade, hand))
        .collect_vec();
    let everyones = own_first().map(|row| &row.points).chain(&of_hands);
    let marked_items = everyones.flat_map(BTreeMap::keys).collect_vec();
    let mut opinions: BTreeMap<String, Vec<Opinion>> = BTreeMap::new();
    for (place, row) in rows {
        for (item, points) in comparable(grade, &row.points, &marked_items) {
            let by = place.clone();
            opinions
                .entry(item)
                .or_default()
                .push(Opinion { by, points });
        }
    }
    for (hand, given) in hands.iter().zip(&of_hands) {
        let mut lost = Vec::new();
        for (item, points) in comparable(grade, given, &marked_items) {
            let by = hand.marker.clone();
            let own = (item, Opinion { by, points });
            if hands.iter().any(|other| other.overruled.contains(&own)) {
                lost.push(own.0);
            } else {
                opinions.entry(own.0).or_default().push(own.1);
            }
        }
        let is_lost = |item: &str| lost.iter().any(|it| it == item || it == group_of(item));
        for remark in hand.remarks.iter().filter(|it| !is_lost(&it.item)) {
            if !marked.remarks.contains(remark) {
                marked.remarks.push(remark.clone());
            }
        }
        marked.waivers.extend(hand.waivers.iter().cloned());
        for conflict in &hand.disputed {
            if !marked.conflicts.contains(conflict) {
                marked.conflicts.push(conflict.clone());
            }
        }
    }
    for (item, opinions) in opinions {
        if !opinions.iter().map(|it| it.points).all_equal() {
            marked.conflicts.push(Conflict {
                item,
                opinions,
                comment: None,
            });
        } else if marked.conflicts.iter().all(|it| it.item != item) {
            marked.points.insert(item, opinions[0].points);
        }
    }
    marked
}

/// A conflict keeps a grade out of the gradebook, as any review does.
pub fn review_of(conflict: &Conflict, checks: &[Check]) -> Review {
    let mut opinions = conflict
        .opinions
        .iter()
        .map(|it| format!("{} from {}", it.points, it.by));
    let concerned = checks
        .iter()
        .filter(|it| conflict.item != TOTAL && is_in(it, &conflict.item));
    Review {
        id: ReviewId::ConflictingMarks,
        proposal: None,
        message: format!(
            "{} has {}. Choose one on the marking page, or remove one",
            conflict.item,
            opinions.join(", and ")
        ),
        checks: concerned.map(|check| check.id.clone()).collect(),
    }
}

/// The marks that settle `review` at `percent` of its points: one for a group that it has all of,
/// and otherwise one for each check.
pub fn share_of_review(grade: &Grade, review: &Review, percent: f64) -> Vec<(String, f64)> {
    let mut items = Vec::new();
    for checks in grade.checks.chunk_by(|a, b| a.id.group == b.id.group) {
        let waiting = checks
            .iter()
            .filter(|it| review.checks.contains(&it.id))
            .collect_vec();
        if waiting.len() == checks.len() {
            items.push(checks[0].id.group.to_string());
        } else {
            items.extend(waiting.iter().map(|check| check.id.to_string()));
        }
    }
    let share = |item: String| {
        let points = rounded(worth(grade, &item).unwrap_or(0.0) * percent / 100.0);
        (item, points)
    };
    items.into_iter().map(share).collect()
}
