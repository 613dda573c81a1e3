//! The baseline: the grading script that instructors write for CMSC 341, run on all cores.

use std::path::Path;
use std::process::Output;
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
            .and_then(|stem| stem.rsplit_once('.'))
        {
            cases.push(format!("{}/{maze}.maze {agenda}", folder.display()));
        }
    }
    cases
}

pub fn run_in(rig: &Rig, folder: &Path, program: &str, arguments: &str) -> Output {
    rig.program(program, arguments)
        .current_dir(folder)
        .output()
        .unwrap()
}

/// Runs ant's three targets, java for each bad command line, and java once a case.
fn grade(rig: &Rig, styles: &Styles, student: usize, cases: &[String]) {
    let folder = rig.path(&format!("sound/student{student:04}"));
    let style = styles.of(student);
    let good = &cases[0];
    for target in ["", &format!("'-Dargs={good}' run"), "doc"] {
        assert!(run_in(rig, &folder, "ant", target).status.success());
    }
    let bad = ["", "one", &format!("{good} extra"), "no-such-file queue"].map(str::to_owned);
    for arguments in bad.iter().chain(cases) {
        let seen = run_in(
            rig,
            &folder,
            "java",
            &format!("-cp {} {} {arguments}", style.classes, style.main),
        );
        assert!(!seen.stdout.is_empty() || bad.contains(arguments));
    }
}

/// The seconds that `grade` takes for each student of a `sample`, on all cores.
pub fn seconds_each(sample: usize, grade: impl Fn(usize) + Sync) -> f64 {
    let next = AtomicUsize::new(0);
    let began = Instant::now();
    std::thread::scope(|threads| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            threads.spawn(|| {
                while let student = next.fetch_add(1, Ordering::Relaxed)
                    && student < sample
                {
                    grade(student);
                }
            });
        }
    });
    began.elapsed().as_secs_f64() / sample as f64
}

/// The seconds that the script takes for each student. It is given only correct work, since a
/// program that never ends would hold it up.
pub fn seconds_a_student(rig: &Rig, styles: &Styles) -> f64 {
    styles.write_class(rig, "sound", SAMPLE, false);
    let cases = cases();
    seconds_each(SAMPLE, |student| grade(rig, styles, student, &cases))
}
