//! The baseline: the grading script that instructors write for CMSC 341, run on all cores.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use crate::mixed::Styles;
use crate::rig::{Rig, files_in, project};

/// The script is slow and keeps nothing from one student for the next, so this many are timed.
const SAMPLE: usize = 8;

/// The arguments of each shipped case.
fn cases() -> Vec<String> {
    let folder = project("cases/cmsc341");
    let mut cases = Vec::new();
    for (name, _) in files_in(&folder) {
        if let Some((maze, agenda)) = name
            .strip_suffix(".expected")
            .and_then(|it| it.rsplit_once('.'))
        {
            cases.push(format!("{}/{maze}.maze {agenda}", folder.display()));
        }
    }
    cases
}

/// Runs ant's three targets, java for each bad command line, and java once a case.
fn grade(rig: &Rig, styles: &Styles, student: usize, cases: &[String]) {
    let (folder, style) = (
        rig.path(&format!("sound/student{student:04}")),
        styles.of(student),
    );
    let run = |program: &str, arguments: &str| {
        rig.program(program, arguments)
            .current_dir(&folder)
            .output()
            .unwrap()
    };
    let good = &cases[0];
    for target in ["", &format!("'-Dargs={good}' run"), "doc"] {
        assert!(run("ant", target).status.success());
    }
    let bad = ["", "one", &format!("{good} extra"), "no-such-file queue"].map(str::to_owned);
    for arguments in bad.iter().chain(cases) {
        let seen = run(
            "java",
            &format!("-cp {} {} {arguments}", style.classes, style.main),
        );
        assert!(!seen.stdout.is_empty() || bad.contains(arguments));
    }
}

/// It is given only correct work, since a program that never ends would hold it up.
pub fn seconds_a_student(rig: &Rig, styles: &Styles) -> f64 {
    styles.enrol(rig, "sound", SAMPLE, false);
    let (cases, next) = (cases(), AtomicUsize::new(0));
    let work = || {
        while let student @ ..SAMPLE = next.fetch_add(1, Ordering::Relaxed) {
            grade(rig, styles, student, &cases);
        }
    };
    let began = Instant::now();
    std::thread::scope(|threads| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            threads.spawn(work);
        }
    });
    began.elapsed().as_secs_f64() / SAMPLE as f64
}
