//! The HTML pages. Each is one file that needs no network, and templates escape whatever they are
//! given.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;
use minijinja::value::Serde;
use minijinja::{Environment, context};
use serde::Serialize;

use super::answers;
use super::lecture::Example;
use super::listing::{listings, plain_pieces};
use super::rows::outdated_notice;
use super::{Report, Row, group_names, human};
use crate::course::catalogue::title_of;
use crate::result::{FindingId, Grade, RunFacts, Student};
use crate::score::{self, rounded};
use crate::text::{file_stem, pattern, printable};

const TEMPLATES: [(&str, &str); 6] = [
    ("drawing.css", include_str!("templates/drawing.css")),
    ("code.html", include_str!("templates/code.html")),
    ("base.html", include_str!("templates/base.html")),
    ("class.html", include_str!("templates/class.html")),
    ("student.html", include_str!("templates/student.html")),
    ("evidence.html", include_str!("templates/evidence.html")),
];
/// The class page lists this many failed checks, or more if more are suspect.
const SHOWN_FAILED_CHECKS: usize = 15;
/// The histogram of scores has this many bars.
const BINS: usize = 10;

/// One bar of the histogram of scores.
#[derive(Serialize)]
struct Bin {
    /// The lowest percentage that the bar counts.
    from: usize,
    students: usize,
}

/// One answer group, and the students who are in it.
#[derive(Serialize)]
struct Mistake<'a> {
    title: &'a str,
    students: Vec<&'a Student>,
    doubts_the_handout: bool,
    /// An example that could be shown in a lecture.
    example: Option<&'a Example>,
}

/// Whom a student's page is for.
#[derive(Clone, Copy)]
pub enum Reader<'a> {
    Student,
    /// The staff's copy links to the students on each side of it in the class.
    Staff {
        previous: Option<&'a Student>,
        next: Option<&'a Student>,
    },
}

/// The templates, ready to render the pages of one run.
pub struct Pages {
    templates: Environment<'static>,
}

impl Pages {
    /// Loads the templates, and the filters that they use.
    pub fn new(facts: &RunFacts) -> Result<Self> {
        let mut templates = Environment::new();
        for (name, source) in TEMPLATES {
            templates.add_template(name, source)?;
        }
        templates.add_filter("points", |points: f64| rounded(points).to_string());
        templates.add_filter("stem", file_stem);
        templates.add_filter("prose", prose);
        templates.add_filter("advice", |id: String| {
            FindingId::try_from(id).ok().and_then(FindingId::advice)
        });
        templates.add_filter("title", |id: String| title_of(&id));
        templates.add_global("ungraded_advice", human::UNGRADED_ADVICE);
        if let Some(notice) = human::part_notice(facts) {
            templates.add_global("part_notice", notice);
        }
        Ok(Self { templates })
    }

    /// Adds a template, which may extend and import those of the reports.
    pub fn add(&mut self, name: &'static str, source: &'static str) -> Result<()> {
        Ok(self.templates.add_template(name, source)?)
    }

    /// Renders the template `name`.
    pub fn render(&self, name: &str, context: minijinja::Value) -> Result<String> {
        Ok(printable(
            &self.templates.get_template(name)?.render(context)?,
        ))
    }

    /// Renders one submission's page. If the student is its `reader`, `grade` must be their copy.
    pub fn student(&self, grade: &Grade, reader: Reader<'_>) -> Result<String> {
        let lines = |is_in_score: bool| {
            let mut adjustments = grade.adjustments.iter().collect_vec();
            adjustments.retain(|adjustment| score::is_in_score(grade, adjustment) == is_in_score);
            Serde(
                adjustments
                    .into_iter()
                    .map(human::adjustment_line)
                    .collect_vec(),
            )
        };
        let (instructor, neighbours) = match reader {
            Reader::Student => (false, [None, None]),
            Reader::Staff { previous, next } => (true, [previous, next]),
        };
        let compile_notice = human::compile_notice(grade);
        let outdated_marks = outdated_notice(grade);
        self.render(
            "student.html",
            context! {
                grade => Serde(grade), in_score => lines(true), adjustments => lines(false), neighbours => Serde(neighbours), score => score::current_score(grade), outdated_marks,
                instructor,
                compile_notice,
                unfinished_notice => human::unfinished_notice(grade),
                score_line => human::score_line(grade).map(escaped),
                total_line => human::total_line(grade).map(escaped),
                sharing => Serde(human::sharing_notices(grade)),
                code => Serde(listings(grade, plain_pieces)),
            },
        )
    }

    /// Renders the instructor's page for the whole class.
    pub fn class(&self, report: &Report<'_>) -> Result<String> {
        let rows = &report.rows;
        let suspects = report
            .failed_checks
            .iter()
            .filter(|check| check.suspect)
            .count();
        let shown = report
            .failed_checks
            .len()
            .min(SHOWN_FAILED_CHECKS.max(suspects));
        let context = context! {
            headline => super::class_table::headline(rows),
            conditions => human::conditions(&report.facts),
            bins => Serde(distribution(rows)),
            mistakes => Serde(mistakes(report)),
            wordings => Serde(wordings(rows)),
            failed_checks => Serde(&report.failed_checks[..shown]),
            group_names => Serde(group_names(rows)),
            unclaimed => Serde(&report.facts.unclaimed),
            warnings => Serde(&report.warnings),
            rows => Serde(rows),
        };
        self.render("class.html", context)
    }
}

/// `text` as HTML whose source still reads `86 / 90`, which the templates' own escaping would not.
fn escaped(text: String) -> minijinja::Value {
    minijinja::Value::from_safe_string(quick_xml::escape::partial_escape(text).into_owned())
}

/// Counts the students in each bar of the histogram. Full marks go in the last bar.
fn distribution(rows: &[Row]) -> Vec<Bin> {
    let mut bins = (0..BINS)
        .map(|index| Bin {
            from: 100 * index / BINS,
            students: 0,
        })
        .collect_vec();
    for row in rows {
        if let Some(score) = row.score {
            let index = (BINS as f64 * score / row.max_score) as usize;
            bins[index.min(BINS - 1)].students += 1;
        }
    }
    bins
}

/// Each pair of unfamiliar verdict phrases, with the students who print it.
fn wordings(rows: &[Row]) -> Vec<(&[String; 2], Vec<&Student>)> {
    let mut students: BTreeMap<&[String; 2], Vec<&Student>> = BTreeMap::new();
    for row in rows {
        if let Some(words) = &row.verdict_words {
            students.entry(words).or_default().push(&row.student);
        }
    }
    students.into_iter().collect()
}

/// The class's answer groups, but for those that were waived for everyone.
fn mistakes<'r>(report: &'r Report<'_>) -> Vec<Mistake<'r>> {
    let mut mistakes = Vec::new();
    for group in answers::group(report.rows.iter().map(|row| row.answers.as_slice())) {
        let mut answers = group.members.iter().map(|member| member.answer);
        if answers.clone().any(|answer| answer.cost > 0.0) {
            mistakes.push(Mistake {
                title: group.title,
                students: group
                    .students()
                    .into_iter()
                    .map(|index| &report.rows[index].student)
                    .collect(),
                doubts_the_handout: group.doubts_the_handout,
                example: answers.find_map(|answer| report.examples.get(answer.key())),
            });
        }
    }
    mistakes
}

/// `text` as HTML, with what is between backticks as code.
fn prose(text: &str) -> minijinja::Value {
    let escaped = quick_xml::escape::escape(text);
    minijinja::Value::from_safe_string(
        pattern!("`([^`]+)`")
            .replace_all(&escaped, "<code>$1</code>")
            .into_owned(),
    )
}
