//! The baseline: the grading script that instructors write for CMSC 341, run on all cores.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use crate::rig::{MAIN, Rig, files_in};

/// The script is slow and keeps nothing from one student for the next, so this many are timed.
const SAMPLE: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// Javac once, and then java once a case.
    Mazes,
    /// Ant's three targets, java for each bad command line, and java once a case.
    WholeRubric,
}

/// The arguments of one run, and what it should print.
struct Case {
    arguments: String,
    expected: Vec<u8>,
}

fn cases(rig: &Rig) -> Vec<Case> {
    let folder = rig.path("cases/cmsc341");
    let mut cases = Vec::new();
    for (name, expected) in files_in(&folder) {
        if let Some(stem) = name.strip_suffix(".expected") {
            let (maze, agenda) = stem.rsplit_once('.').unwrap();
            cases.push(Case {
                arguments: format!("{}/{maze}.maze {agenda}", folder.display()),
                expected,
            });
        }
    }
    cases
}

/// Whether `student` passes every case.
fn grade(rig: &Rig, student: usize, cases: &[Case], scope: Scope) -> bool {
    let folder = rig.path(&format!("class/student{student:04}"));
    let run = |program: &str, arguments: &str| {
        let mut command = rig.program(program, arguments);
        command.current_dir(&folder).output().unwrap()
    };
    let java = |arguments: &str| {
        run(
            "java",
            &format!("-cp bin:bin{student} proj2.Proj2 {arguments}"),
        )
    };
    if scope == Scope::Mazes {
        let compiled = run("javac", &format!("-d bin -sourcepath src {MAIN}"));
        assert!(compiled.status.success());
    } else {
        let good = &cases[0].arguments;
        for target in ["", &format!("'-Dargs={good}' run"), "doc"] {
            assert!(run("ant", target).status.success());
        }
        for bad in ["", "one", &format!("{good} extra"), "no-such-file queue"] {
            let seen = java(bad);
            assert!(!seen.stdout.is_empty() || !seen.stderr.is_empty());
        }
    }
    let mut passes = true;
    for case in cases {
        passes &= java(&case.arguments).stdout == case.expected;
    }
    passes
}

/// Grades the first students in the folder `class` on the cases in `cases`.
pub fn seconds_a_student(rig: &Rig, scope: Scope) -> f64 {
    let cases = cases(rig);
    let (next, passed) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = || {
        while let student @ ..SAMPLE = next.fetch_add(1, Ordering::Relaxed) {
            if grade(rig, student, &cases, scope) {
                passed.fetch_add(1, Ordering::Relaxed);
            }
        }
    };
    let began = Instant::now();
    std::thread::scope(|threads| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            threads.spawn(work);
        }
    });
    assert_eq!(passed.into_inner(), SAMPLE - SAMPLE / 5);
    began.elapsed().as_secs_f64() / SAMPLE as f64
}
