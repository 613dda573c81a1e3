//! The HTML pages. Each is one file that needs no network, and templates escape whatever they are
//! given.

use std::collections::BTreeMap;

use anyhow::Result;
use minijinja::value::Serde;
use minijinja::{Environment, context};
use serde::Serialize;

use super::finding::findings;
use super::{Report, Row, group_names, human};
use crate::result::{Outcome, rounded};
use crate::store::file_stem;
use crate::text::printable;

const TEMPLATES: [(&str, &str); 4] = [
    ("base.html", include_str!("templates/base.html")),
    ("class.html", include_str!("templates/class.html")),
    ("student.html", include_str!("templates/student.html")),
    ("evidence.html", include_str!("templates/evidence.html")),
];
const SHOWN_TROUBLES: usize = 15;

/// A tenth of the range of scores.
#[derive(Serialize)]
struct Bin {
    from: usize,
    students: usize,
}

/// The students to whom one diagnosis was given.
#[derive(Serialize)]
struct Cohort<'a> {
    id: &'a str,
    message: &'a str,
    students: Vec<&'a str>,
}

pub struct Pages(Environment<'static>);

impl Pages {
    pub fn new() -> Result<Self> {
        let mut templates = Environment::new();
        for (name, source) in TEMPLATES {
            templates.add_template(name, source)?;
        }
        templates.add_filter("points", |points: f64| rounded(points).to_string());
        templates.add_filter("stem", file_stem);
        Ok(Self(templates))
    }

    fn render(&self, name: &str, context: minijinja::Value) -> Result<String> {
        Ok(printable(&self.0.get_template(name)?.render(context)?))
    }

    /// One submission: all of it for the instructor, or else the version to hand out.
    pub fn student(&self, outcome: &Outcome, instructor: bool) -> Result<String> {
        let shown = if instructor {
            outcome.clone()
        } else {
            outcome.for_student()
        };
        let (groups, findings) = (Serde(shown.groups()), Serde(findings(&shown)));
        self.render(
            "student.html",
            context! { outcome => Serde(&shown), groups, findings, instructor },
        )
    }

    pub fn class(&self, report: &Report<'_>) -> Result<String> {
        let rows = &report.rows;
        let suspects = report
            .troubles
            .iter()
            .filter(|trouble| trouble.suspect)
            .count();
        let shown = report.troubles.len().min(SHOWN_TROUBLES.max(suspects));
        let context = context! {
            headline => human::headline(rows),
            conditions => human::conditions(&report.facts),
            bins => Serde(distribution(rows)),
            cohorts => Serde(cohorts(rows)),
            troubles => Serde(&report.troubles[..shown]),
            group_names => Serde(group_names(rows)),
            unclaimed => Serde(&report.facts.unclaimed),
            rows => Serde(rows),
        };
        self.render("class.html", context)
    }
}

fn distribution(rows: &[Row]) -> Vec<Bin> {
    let tenth = |row: &Row| Some(((10.0 * row.score? / row.max_score) as usize).min(9));
    let bin = |index: usize| Bin {
        from: 10 * index,
        students: rows.iter().filter(|row| tenth(row) == Some(index)).count(),
    };
    (0..10).map(bin).collect()
}

/// The largest first.
fn cohorts(rows: &[Row]) -> Vec<Cohort<'_>> {
    let mut students: BTreeMap<&(String, String), Vec<&str>> = BTreeMap::new();
    for row in rows {
        for diagnosis in &row.diagnoses {
            students.entry(diagnosis).or_default().push(&row.student.id);
        }
    }
    let mut cohorts: Vec<Cohort<'_>> = students
        .into_iter()
        .map(|((id, message), students)| Cohort {
            id,
            message,
            students,
        })
        .collect();
    cohorts.sort_by_key(|cohort| std::cmp::Reverse(cohort.students.len()));
    cohorts
}
