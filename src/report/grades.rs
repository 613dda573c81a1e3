//! grades.csv: a row for each student, and a column for each group.

use anyhow::Result;

use crate::report::{Row, group_names};
use crate::result::rounded;
use crate::table::{self, text};

pub fn table(rows: &[Row]) -> Result<Vec<u8>> {
    let groups = group_names(rows);
    let leading = [
        "id",
        "name",
        "assignment",
        "status",
        "late",
        "score",
        "max_score",
        "total",
        "max_total",
    ];
    let header = [&leading[..], &groups, &["diagnoses", "reason"]].concat();
    let line = |row: &Row| {
        let number = |points: Option<f64>| {
            points
                .map(|points| rounded(points).to_string())
                .unwrap_or_default()
        };
        let if_graded = |points: f64| row.score.map(|_| points);
        let mut cells = vec![
            text(&row.student.id),
            text(&row.student.name),
            row.assignment.clone().unwrap_or_default(),
        ];
        cells.push(
            if row.score.is_some() {
                "graded"
            } else {
                "ungraded"
            }
            .to_owned(),
        );
        cells.push(if row.student.late { "late" } else { "" }.to_owned());
        cells.extend(
            [
                row.score,
                if_graded(row.max_score),
                row.total,
                if_graded(row.max_total),
            ]
            .map(number),
        );
        for &name in &groups {
            let group = row
                .groups
                .iter()
                .find(|group| group.name == name && (group.unmarked == 0 || group.points > 0.0));
            cells.push(number(group.and_then(|group| if_graded(group.points))));
        }
        cells.push(
            row.diagnoses
                .iter()
                .map(|(id, _)| id.as_str())
                .collect::<Vec<&str>>()
                .join(" "),
        );
        cells.push(text(row.reason.as_deref().unwrap_or_default()));
        cells
    };
    let lines: Vec<Vec<String>> = [header.into_iter().map(str::to_owned).collect()]
        .into_iter()
        .chain(rows.iter().map(line))
        .collect();
    table::write(&lines, b',', false, false)
}
