//! The results folder remembers its last run, and no forgotten option or stopped run changes a grade.

use crate::graded_class::{Work::*, *};
use crate::marking_server::Server;
use crate::rig::*;

#[track_caller]
fn run(rig: &Rig, arguments: &str, code: i32) -> String {
    let ran = expect(&mut rig.without_jdk(arguments), code);
    ran.out + &ran.err
}

/// A Canvas class of three, of whom the first has a corrected copy.
fn corrected() -> Rig {
    let rig = course();
    for number in 1..=3 {
        hand_in(
            &rig,
            &format!("class/s_10{number}_{number}_p3.zip"),
            &format!("s_10{number}"),
            Flawed,
        );
    }
    regrade(&rig, "", 0);
    hand_in(&rig, "corrected/s_101/p3.zip", "s_101", Sound);
    run(&rig, "regrade results --class corrected", 0);
    assert_eq!(totals(&rig), ["90", "72", "72"]);
    rig
}

#[test]
fn whatever_a_later_command_leaves_out_is_as_it_was() {
    let rig = corrected();
    rig.put("again", files_in(&rig.path("class")));
    for command in [
        "regrade results",
        GRADE,
        "--class class --out results",
        "--class corrected --out results",
        "cases --class again --out results",
        "regrade results --class class",
    ] {
        has(run(&rig, command, 0), "No grade moved");
    }
    for name in ["cases", "class", "again", "corrected", "results"] {
        rig.put(&format!("moved/{name}"), files_in(&rig.path(name)));
        rig.remove(name);
    }
    has(run(&rig, "regrade moved/results", 0), "No grade moved");
}

#[test]
fn a_corrected_copy_goes_only_when_it_is_forgotten() {
    let rig = corrected();
    has(
        run(&rig, "regrade results --forget s_101", 2),
        "is still in corrected",
    );
    rig.remove("corrected");
    has(run(&rig, GRADE, 2), "--class corrected, which is gone");
    hand_in(&rig, "corrected/s_102/p3.zip", "s_102", Sound);
    has(
        run(&rig, GRADE, 2),
        "would drop the corrected copy of s_101",
    );
    hand_in(&rig, "class/s_101_1_p3.zip", "s_101", Flawed);
    run(&rig, "regrade results --forget s_101", 0);
    assert_eq!(totals(&rig), ["72", "90", "72"]);
    hand_in(&rig, "class/s_102_2_p3.zip", "s_102", Flawed);
    run(&rig, "regrade results --forget corrected", 0);
    assert_eq!(totals(&rig), ["72"; 3]);
    has(
        run(&rig, "regrade results --forget it", 2),
        "is nothing that results remembers",
    );
}

#[test]
fn an_upload_that_comes_after_a_corrected_copy_is_pointed_out() {
    let rig = corrected();
    rig.write("class/s_101_9_notes.txt", "One more thing.");
    for _ in 0..2 {
        has(
            regrade(&rig, "", 0),
            "Check s_101: they have handed in again",
        );
    }
}

#[test]
fn a_few_students_do_not_replace_a_class() {
    let rig = corrected();
    hand_in(&rig, "late/s_104_4_p3.zip", "s_104", Sound);
    has(
        run(&rig, "cases --class late --out results", 2),
        "most of the class",
    );
    run(&rig, "regrade results --class late", 0);
    assert_eq!(totals(&rig), ["90", "72", "72", "90"]);
}

#[test]
fn a_folder_that_has_no_record_of_its_run_keeps_its_corrected_copies_too() {
    let rig = corrected();
    rig.remove("results/.run.json");
    has(run(&rig, "regrade results", 2), "remembers no run");
    has(
        run(&rig, GRADE, 2),
        "would drop the corrected copy of s_101",
    );
    has(regrade(&rig, "--class corrected", 0), "No grade moved");
}

#[test]
fn a_stored_record_and_ledger_of_format_1_open_whole() {
    let rig = corrected();
    rig.put("results", files_in(&project("tests/samples/run-format-1")));
    rig.write("results/marks.csv", "id,override\ns_102,50\n");
    let said = run(&rig, "regrade results", 0);
    has(&said, "as in the last run: --class corrected");
    has(
        &said,
        "Check s_102: the files have been replaced since you marked override",
    );
    assert_eq!(totals(&rig), ["90", "50", "72"]);
}

#[test]
fn neither_a_part_nor_a_stopped_run_replaces_whole_results() {
    let rig = class_of(&[Flawed]);
    let before = files_in(&rig.path("results"));
    has(
        rig.run(&format!("{GRADE} --only compile"), 0).out,
        "are left as they were",
    );
    assert_eq!(files_in(&rig.path("results")), before);

    for id in ["s001", "s002", "s003", "s004"] {
        rig.write(&format!("class/{id}/p3.zip"), zip(model("cs367")));
    }
    let mut running = rig.command(&format!("{GRADE} --jobs 1")).spawn().unwrap();
    eventually(|| rig.path("results/.mazegrade/pending/s001.json").exists());
    running.kill().unwrap();
    running.wait().unwrap();
    Server::start(&rig, "results --as ta1").quit();
    assert_eq!(totals(&rig), ["72"]);
}

#[test]
fn naming_an_earlier_copy_again_does_not_put_it_before_a_later_one() {
    let rig = corrected();
    rig.put("second/s_101", model("cs367"));
    rig.edit(
        "second/s_101/Stack.java",
        "private int count",
        "public int count",
    );
    rig.run("regrade results --class second", 0);
    has(regrade(&rig, "--class corrected", 0), "No grade moved");
    assert_eq!(totals(&rig), ["88", "72", "72"]);
}

#[test]
fn a_corrected_copy_of_one_file_is_not_graded_as_if_the_rest_were_missing() {
    let rig = Rig::small();
    for id in ["a", "b"] {
        rig.put(&format!("class/{id}"), model("cs367"));
    }
    rig.write("corrected/a/Stack.java", rig.read("class/a/Stack.java"));
    let graded = rig.grade("cases --class class --class corrected --only files", 1);
    has(&graded[0]["reason"], "lacks EmptyStackException.java");
}
