//! The tables of sample submissions in tests/samples: each must fail exactly the checks that it lists.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::rig::*;

/// The model solution, overlaid with the files in tests/samples/ASSIGNMENT/NAME if there are any, and then changed.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Sample {
    /// Another sample, whose files are laid over the model instead.
    base: Option<String>,
    remove: Vec<String>,
    /// A file, a text in it, and what replaces the text.
    edits: Vec<(String, String, String)>,
    /// By group, the names of the checks that lose points; or `all`, or `all but` and the names of the rest.
    fails: BTreeMap<String, String>,
    diagnoses: Vec<String>,
    /// Texts that its report must hold.
    says: Vec<String>,
    score: Option<f64>,
    max_score: Option<f64>,
}

fn table(assignment: &str) -> BTreeMap<String, Sample> {
    toml::from_str(
        &std::fs::read_to_string(project(&format!("tests/samples/{assignment}.toml"))).unwrap(),
    )
    .unwrap()
}

/// Writes the sample called `name` into `folder`.
pub fn lay_out(rig: &Rig, folder: &str, assignment: &str, name: &str) {
    let sample = &table(assignment)[name];
    rig.put(folder, model(assignment));
    let overlay = project(&format!(
        "tests/samples/{assignment}/{}",
        sample.base.as_deref().unwrap_or(name)
    ));
    if overlay.exists() {
        rig.put(folder, files_in(&overlay));
    }
    sample
        .remove
        .iter()
        .for_each(|file| rig.remove(&format!("{folder}/{file}")));
    sample
        .edits
        .iter()
        .for_each(|(file, from, to)| rig.edit(&format!("{folder}/{file}"), from, to));
}

/// The checks that lost points, in the form of [`Sample::fails`].
fn failures(submission: &Value) -> BTreeMap<String, String> {
    let lost = lost(submission);
    let all = ids(checks(submission));
    let group = |ids: &[&str]| {
        let names = |failed: bool| -> Vec<&str> {
            ids.iter()
                .filter(|id| lost.contains(id) == failed)
                .map(|id| id.split_once('/').unwrap().1)
                .collect()
        };
        let (failed, passed) = (names(true), names(false));
        let text = match () {
            () if passed.is_empty() => "all".to_owned(),
            () if failed.len() > passed.len() + 2 => format!("all but {}", passed.join(" ")),
            () => failed.join(" "),
        };
        (!failed.is_empty()).then(|| (ids[0].split('/').next().unwrap().to_owned(), text))
    };
    all.chunk_by(|a, b| a.split('/').next() == b.split('/').next())
        .filter_map(group)
        .collect()
}

fn strings(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text}\n"),
        Value::Array(items) => items.iter().map(strings).collect(),
        Value::Object(fields) => fields.values().map(strings).collect(),
        _ => String::new(),
    }
}

/// The most cells a side, inside any walls, of the small maze that explains a diagnosis.
fn smallest_side(submission: &Value) -> Option<usize> {
    let evidence = checks(submission)
        .iter()
        .filter_map(|check| check["evidence"].as_array())
        .flatten();
    let maze = evidence
        .into_iter()
        .find(|evidence| evidence["kind"] == "smallest")?["maze"]
        .as_str()?;
    let side = maze
        .split_whitespace()
        .take(2)
        .map(|number| number.parse::<usize>().unwrap())
        .max()?;
    Some(side - if maze.contains('#') { 2 } else { 0 })
}

fn each_sample_fails_exactly_its_checks(assignment: &str) {
    let (rig, table) = (Rig::new(), table(assignment));
    table
        .keys()
        .for_each(|name| lay_out(&rig, &format!("class/{name}"), assignment, name));
    let graded = rig.grade("--class class", 0);
    let mut wrong = Vec::new();
    for (name, sample) in &table {
        let submission = by_id(&graded, name);
        let words = |fails: &BTreeMap<String, String>| {
            format!(
                "{:?}",
                fails
                    .iter()
                    .map(|(group, names)| (group, names.split_whitespace().collect::<Vec<_>>()))
                    .collect::<Vec<_>>()
            )
        };
        let (failures, diagnoses) = (
            failures(submission),
            ids(submission["diagnoses"].as_array().unwrap()),
        );
        let mut require = |holds: bool, problem: String| {
            wrong.extend((!holds).then(|| format!("{name}: {problem}")))
        };
        require(
            words(&failures) == words(&sample.fails),
            format!("fails {failures:?}"),
        );
        require(
            diagnoses == sample.diagnoses,
            format!("diagnosed {diagnoses:?}"),
        );
        require(
            submission["max_score"] == sample.max_score.unwrap_or(90.0),
            format!("is out of {}", submission["max_score"]),
        );
        require(
            (submission["score"] == submission["max_score"]) == failures.is_empty()
                && sample
                    .score
                    .is_none_or(|score| submission["score"] == score),
            format!("scores {}", submission["score"]),
        );
        sample.says.iter().for_each(|text| {
            require(
                strings(submission).contains(text),
                format!("does not say {text:?}"),
            )
        });
        if diagnoses.iter().any(|&id| id != "state-not-reset") {
            require(
                smallest_side(submission).is_some_and(|side| side <= 5),
                "has no small maze".to_owned(),
            );
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_cs367_sample_fails_exactly_its_checks() {
    each_sample_fails_exactly_its_checks("cs367");
}

#[test]
fn each_cmsc341_sample_fails_exactly_its_checks() {
    each_sample_fails_exactly_its_checks("cmsc341");
}

/// Grades the samples that `chosen` picks twice. A class that could add a shutdown hook makes every run a fresh `java`.
fn shared_and_fresh_agree(assignment: &str, only: &str, chosen: impl Fn(&str, &Sample) -> bool) {
    let rig = Rig::small();
    rig.put(
        "cases",
        files_in(&project("cases"))
            .into_iter()
            .filter(|(name, _)| name.contains("/no-path.")),
    );
    for (name, _) in table(assignment)
        .iter()
        .filter(|(name, sample)| chosen(name, sample))
    {
        lay_out(&rig, &format!("shared/{name}"), assignment, name);
        lay_out(&rig, &format!("fresh/{name}"), assignment, name);
        let folder = if assignment == "cs367" { "" } else { "src/" };
        rig.write(
            &format!("fresh/{name}/{folder}Hook.java"),
            include_str!("../samples/Hook.java"),
        );
    }
    let [shared, fresh] = ["shared", "fresh"]
        .map(|class| rig.grade(&format!("cases --class {class} {only} --timeout 1.5"), 0));
    assert!(!shared.is_empty());
    for (shared, fresh) in shared.iter().zip(&fresh) {
        for (a, b) in checks(shared).iter().zip(checks(fresh)) {
            assert_eq!(
                (&a["status"], &a["points"]),
                (&b["status"], &b["points"]),
                "{}: {a} but {b}",
                shared["id"]
            );
            if a["id"].as_str().unwrap().starts_with("mazes/") {
                assert_eq!(a["message"], b["message"], "{}", shared["id"]);
            }
        }
    }
}

#[test]
fn the_shared_jvm_shows_what_a_fresh_java_would_on_cs367_mazes() {
    shared_and_fresh_agree("cs367", "--only mazes", |_, _| true);
}

#[test]
fn the_shared_jvm_shows_what_a_fresh_java_would_on_stacks_and_their_tests() {
    shared_and_fresh_agree("cs367", "--only stack", |_, sample| {
        sample.fails.contains_key("stack")
    });
    shared_and_fresh_agree("cs367", "--only teststack", |name, _| {
        name.contains("teststack")
    });
}

#[test]
fn the_shared_jvm_shows_what_a_fresh_java_would_on_cmsc341() {
    shared_and_fresh_agree(
        "cmsc341",
        "--only mazes --only agenda --only arguments",
        |_, _| true,
    );
}
