//! The keys that hold a student's classes against the model's, and the rubric that follows from them.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Deserialize;
use toml::{Table, Value};

const AUTOMATIC_POINTS: i64 = 90;
const STYLE_POINTS: i64 = 10;
/// What each group that is added to a maze assignment is worth.
const ADDED_POINTS: i64 = 10;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Asked {
    /// Classes, or whole packages, that the student's own classes may not use.
    pub forbid: Vec<String>,
    pub student_tests: Option<String>,
    /// Those that are compared with the model's.
    pub classes: BTreeMap<String, ClassKeys>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ClassKeys {
    pub skip: Vec<String>,
    pub any_order: Vec<String>,
}

impl Asked {
    /// Gives `table`, the rubric of a maze assignment, the groups that a course has added.
    pub fn add_to(&self, table: &mut Table, has_tests: bool) {
        let groups = [
            ("junit", has_tests),
            ("calls", !self.classes.is_empty()),
            ("tests", self.student_tests.is_some()),
        ];
        if let Value::Table(points) = &mut table["points"] {
            points.extend(
                groups
                    .iter()
                    .filter(|it| it.1)
                    .map(|it| (it.0.to_owned(), ADDED_POINTS.into())),
            );
        }
        if let Value::Table(costs) = &mut table["costs"]
            && (!self.classes.is_empty() || !self.forbid.is_empty())
        {
            costs.extend(costs_of_classes());
        }
    }

    /// Makes `table`, a shipped rubric, that of this assignment: the groups that are there share the points.
    pub fn fit(&self, table: &mut Table, has_main: bool, has_tests: bool, has_classes: bool) {
        let compares = !self.classes.is_empty();
        let weights = [
            ("files", 2, has_classes),
            ("compile", 4, true),
            ("structure", 12, compares || !self.forbid.is_empty()),
            ("tests", 16, self.student_tests.is_some()),
            ("junit", 40, has_tests),
            ("cases", 40, has_main),
            ("calls", 56, compares),
        ];
        let weights = weights.iter().filter(|it| it.2).collect_vec();
        let (mut weight_left, mut points_left): (i64, i64) =
            (weights.iter().map(|it| it.1).sum(), AUTOMATIC_POINTS);
        let mut points = Table::from_iter([("style".to_owned(), STYLE_POINTS.into())]);
        for &&(group, weight, _) in &weights {
            let share = (points_left * weight + weight_left / 2) / weight_left;
            points.insert(group.to_owned(), share.into());
            (weight_left, points_left) = (weight_left - weight, points_left - share);
        }
        table["points"] = points.into();
        table["hidden"] = Value::Array(Vec::new());
        let mut costs = toml::toml! {
            bug = 6
            compile-slip = 2
            extra-output = 1
            reworded-message = 2
        };
        costs.extend(costs_of_classes());
        table["costs"] = costs.into();
    }
}

fn costs_of_classes() -> Table {
    toml::toml! {
        misnamed-member = 2
        forbidden-class = 12
        slow-method = 4
    }
}
