//! Mending and locating from the command line. The slips themselves are in the sample tables.

use crate::rig::*;
use crate::sample_table::lay_out;

#[test]
fn a_slip_is_mended_on_a_copy_unless_the_rubric_forbids_it() {
    let rig = Rig::new();
    rig.put("cases/cs367", files_in(&project("cases/cs367")));
    lay_out(&rig, "class/s1", "cs367", "slip-semicolon");
    let handed_in = files_in(&rig.path("class"));
    let grade = "cases --class class --only compile --only mazes --out results";
    let mended = &rig.grade(grade, 0)[0];
    assert_eq!(lost(mended), ["compile/MazeSolver"]);
    assert_eq!(findings(mended)[0]["file"], "MazeSolver.java");
    assert_eq!(findings(mended)[0]["line"], 34);
    assert!(files_in(&rig.path("class")) == handed_in);

    rig.edit("cases/cs367/rubric.toml", "mend = true", "mend = false");
    let unmended = &rig.grade(grade, 0)[0];
    assert!(!ids(findings(unmended)).contains(&"compile-slip"));
    assert!(lost(unmended).contains(&"mazes/handout"));
    has(check(unmended, "compile/MazeSolver"), "';' expected");
}

#[test]
fn two_mends_that_behave_differently_go_to_a_person() {
    let rig = Rig::small();
    rig.write("cases/cs367/rubric.toml", "format = 2");
    rig.put("handin", model("cs367"));
    rig.edit(
        "handin/Stack.java",
        "return count == 0;",
        "return 2 * count + 1) == 2;",
    );
    let graded = &rig.grade("cases --submission handin --only compile", 0)[0];
    assert_eq!(
        ids(graded["review"].as_array().unwrap()),
        ["ambiguous-mend"]
    );
}

#[test]
fn a_located_line_moves_no_points_is_stored_and_reaches_no_student() {
    let rig = Rig::new();
    rig.put("cases/cs367", files_in(&project("cases/cs367")));
    rig.put("class/s1", model("cs367"));
    rig.edit(
        "class/s1/MazeSolver.java",
        "goSouth(to) || goEast(to) || goWest(to)",
        "goSouth(to) || goWest(to) || goEast(to)",
    );
    let grade = "cases --class class --only mazes --out results --format json";
    let plain = &submissions(&rig.run(grade, 0).out)[0];
    assert_eq!(plain["hints"], serde_json::json!([]));

    let locate = format!("{grade} --locate");
    let report = rig.run(&locate, 0).out;
    let located = &submissions(&report)[0];
    assert_eq!(located["score"], plain["score"]);
    assert_eq!(located["hints"][0]["file"], "MazeSolver.java");
    assert_eq!(located["hints"][0]["line"], 91);
    assert_eq!(expect(&mut rig.without_jdk(&locate), 0).out, report);

    let hint = "every check in mazes passes";
    has(rig.read("results/report/s1.html"), hint);
    let feedback = files_in(&rig.path("results/feedback"));
    assert!(!feedback.is_empty());
    for (_, bytes) in feedback {
        lacks(String::from_utf8_lossy(&bytes), hint);
    }
}
