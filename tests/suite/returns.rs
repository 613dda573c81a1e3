//! What goes out again: sources for a similarity checker, and return.zip.

use std::io::{Cursor, Read};

use crate::graded_class::{Work::*, *};
use crate::rig::*;

/// Each file of a zip as text, with those of the zips inside it.
fn unzip(bytes: Vec<u8>) -> Vec<(String, String)> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut files = Vec::new();
    for index in 0..archive.len() {
        let mut file = archive.by_index(index).unwrap();
        let name = file.enclosed_name().unwrap().display().to_string();
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).unwrap();
        if name.ends_with(".zip") {
            for (inner, text) in unzip(bytes) {
                files.push((format!("{name}/{inner}"), text));
            }
        } else {
            files.push((name, String::from_utf8(bytes).unwrap()));
        }
    }
    files
}

#[test]
fn feedback_is_named_for_each_platform_with_nothing_hidden_in_it() {
    for (path, id, folder) in [
        ("s001/p3.zip", "s001", "s001"),
        ("a_LATE_41_7_p3.zip", "a_41", "a_LATE_41_7_p3.zip"),
        (
            "a_41_assignsubmission_file_/p3.zip",
            "a_41",
            "a_41_assignsubmission_file",
        ),
        ("41-5 - a - Oct 5, 2026 914 PM/p3.zip", "a_41", "41-5 - a"),
    ] {
        let rig = course();
        hand_in(&rig, &format!("class/{path}"), id, Flawed);
        regrade(&rig, "", 0);
        let files = unzip(std::fs::read(rig.path("results/return.zip")).unwrap());
        let names: Vec<String> = files.iter().map(|it| it.0.clone()).collect();
        assert_eq!(
            names,
            ["html", "txt"].map(|it| format!("{folder}/feedback.{it}"))
        );
        let report = rig.read(&format!("results/report/{id}.html"));
        for (_, text) in files {
            has(&text, "72 / 76");
            for secret in ["stack-exposed-field", "must be private"] {
                has(&report, secret);
                lacks(&text, secret);
            }
        }
    }
}

#[test]
fn sources_are_a_folder_a_student_as_they_wrote_them() {
    let rig = class_of(&[Sound, Flawed]);
    let sources = model("cs367");
    assert_eq!(files_in(&rig.path("results/sources/s001")), sources);
    has(
        rig.read("results/sources/s002/Stack.java"),
        "return count\n",
    );
    has(rig.read("results/report/s002.html"), "public int count;");

    rig.remove("class/s002");
    regrade(&rig, "", 0);
    assert!(!rig.path("results/sources/s002").exists());
}
