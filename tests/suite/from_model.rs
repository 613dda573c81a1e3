//! Assignments with no maze: the two examples, and model-written changes to their solutions.

use serde_json::Value;

use crate::rig::*;

/// A class, a text in it, and what replaces the text.
type Change<'a> = (&'a str, &'a str, &'a str);

/// Blesses the example `name` as `course`, and grades a class of its model with each student's edits.
fn graded(rig: &Rig, name: &str, students: &[(&str, &[Change<'_>])]) -> Vec<Value> {
    rig.put(
        "course",
        files_in(&project(&format!("docs/example/{name}"))),
    );
    for (id, edits) in students {
        rig.put(&format!("class/{id}"), files_in(&rig.path("course/model")));
        for (file, from, to) in *edits {
            rig.edit(&format!("class/{id}/{file}.java"), from, to);
        }
    }
    has(rig.run("course --class class", 2).err, "--bless");
    rig.run("course --bless", 0);
    rig.run("course", 0);
    rig.grade("course --class class", 0)
}

fn bill(graded: &[Value], id: &str) -> Vec<String> {
    findings(by_id(graded, id))
        .iter()
        .map(|it| format!("{} {}", it["id"].as_str().unwrap(), it["cost"]))
        .collect()
}

#[test]
fn a_collection_is_compared_with_the_model_and_its_test_is_run_on_mutants() {
    const TREE: &str = "SearchTree";
    let rig = Rig::new();
    let graded = graded(
        &rig,
        "search-tree",
        &[
            (
                "sound",
                &[
                    (
                        TREE,
                        "import java.util.ArrayList;",
                        "package mine; import java.util.ArrayList;",
                    ),
                    (
                        "SearchTreeTest",
                        "import java.util.List;",
                        "package mine; import java.util.List;",
                    ),
                ],
            ),
            ("repeats", &[(TREE, "at.key) > 0", "at.key) >= 0")]),
            (
                "misnamed",
                &[
                    (TREE, "int size()", "int getSize()"),
                    ("SearchTreeTest", "tree.size()", "tree.keys().size()"),
                ],
            ),
            (
                "wraps",
                &[(
                    TREE,
                    "return keys;",
                    "return new ArrayList<>(new java.util.TreeSet<>(keys));",
                )],
            ),
            ("slow", &[(TREE, "return size;", "return keys().size();")]),
            ("idle", &[("SearchTreeTest", "if (holds)", "if (true)")]),
        ],
    );
    assert_eq!(bill(&graded, "sound"), [""; 0]);
    assert_eq!(by_id(&graded, "sound")["score"], 90.0);
    assert_eq!(bill(&graded, "repeats"), ["bug 6.0"]);
    has(
        by_id(&graded, "repeats"),
        "var a = new SearchTree<Integer>();",
    );
    has(
        by_id(&graded, "misnamed"),
        "you wrote `getSize`; the assignment asks for `size`",
    );
    assert!(
        lost(by_id(&graded, "misnamed"))
            .iter()
            .all(|it| !it.starts_with("calls/"))
    );
    assert_eq!(bill(&graded, "wraps"), ["forbidden-class 12.0"]);
    assert_eq!(bill(&graded, "slow"), ["slow-method 4.0"]);
    has(by_id(&graded, "idle"), "SearchTreeTest misses");
    lacks(Value::from(graded).to_string().to_lowercase(), "maze");

    rig.edit(
        "course/model/SearchTree.java",
        "return size;",
        "return (int) (System.nanoTime() % 1000);",
    );
    has(rig.run("course --class class", 2).err, "out of date");
    has(
        rig.run("course --bless", 2).err,
        "SearchTree.size answers differently from run to run",
    );
}

#[test]
fn a_program_is_given_its_cases_on_stdin_and_a_greeting_is_charged_once() {
    const MAIN: &str = "WordCount";
    let rig = Rig::new();
    let graded = graded(
        &rig,
        "word-count",
        &[
            ("sound", &[]),
            (
                "greets",
                &[(
                    MAIN,
                    "int total = 0;",
                    "int total = 0; System.out.println(\"Hello!\");",
                )],
            ),
            ("miscounts", &[(MAIN, "int total = 0;", "int total = 1;")]),
        ],
    );
    assert_eq!(bill(&graded, "sound"), [""; 0]);
    assert_eq!(bill(&graded, "greets"), ["extra-output 1.0"]);
    assert_eq!(bill(&graded, "miscounts"), ["bug 6.0"]);
    rig.remove("course/one-line.in");
    has(
        rig.run("course --bless", 0).out,
        "removed course/one-line.expected",
    );
    rig.edit(
        "course/model/WordCount.java",
        "System.out.println(\"total \" + total);",
        "",
    );
    has(
        rig.run("course --bless", 2).err,
        "the model prints nothing for empty.in",
    );
}

#[test]
fn init_writes_an_assignment_from_a_solution() {
    let rig = Rig::new();
    rig.put(
        "solution",
        files_in(&project("docs/example/search-tree/model")),
    );
    rig.run("init course --from solution", 0);
    let keys: toml::Table = rig.read("course/assignment.toml").parse().unwrap();
    assert_eq!(keys["student_tests"].as_str(), Some("SearchTreeTest"));
    assert!(keys["classes"].get("SearchTree").is_some());
    has(rig.run("course", 1).out, "--bless");
    has(
        rig.run("init course --from solution", 2).err,
        "is not empty",
    );
}
