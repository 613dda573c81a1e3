//! The commands that an instructor or a student runs for one course, or for one submission.

use std::fs::File;
use std::time::Instant;

use crate::rig::{Rig, files_in, lacks, project};

/// A course of ours, and a correct submission to it.
const COURSES: [(&str, &str); 4] = [
    ("cases/cs367", "reference/java/cs367"),
    ("cases/cmsc341", "reference/java/cmsc341"),
    ("docs/example/search-tree", "docs/example/search-tree/model"),
    ("docs/example/checkout", "docs/example/checkout/model"),
];

pub fn time_each(rig: &Rig) {
    for (path, solution) in COURSES {
        let (_, name) = path.rsplit_once('/').unwrap();
        rig.put(name, files_in(&project(path)));
        let handin = format!("handins/{name}");
        rig.put(&handin, files_in(&project(solution)));
        for arguments in [
            format!("{name} --bless"),
            format!("kit {name} --out kit"),
            format!("gradescope {name} --out {name}.zip"),
        ] {
            println!("{arguments}: {}", crate::measure(rig, &arguments));
        }
        time_autograder(rig, name, solution);
        let check = format!("kit/{name}/Check.java {handin}");
        let began = Instant::now();
        assert!(
            rig.program("java", &check)
                .output()
                .unwrap()
                .status
                .success()
        );
        println!("java {check}: {:.1} s", began.elapsed().as_secs_f64());
    }
}

/// Runs the script that Gradescope would on `solution`. Its containers start with an empty cache.
fn time_autograder(rig: &Rig, name: &str, solution: &str) {
    let root = format!("autograders/{name}");
    let archive = File::open(rig.path(&format!("{name}.zip"))).unwrap();
    let mut archive = zip::ZipArchive::new(archive).unwrap();
    archive
        .extract(rig.path(&format!("{root}/source")))
        .unwrap();
    rig.put(&format!("{root}/submission"), files_in(&project(solution)));
    let mut script = rig.program("bash", &format!("{root}/source/run_autograder"));
    script
        .env("AUTOGRADER", rig.path(&root))
        .env("XDG_CACHE_HOME", rig.path(&format!("{root}/cache")));
    let seconds = crate::measure_command(rig, script).seconds;
    lacks(
        rig.read(&format!("{root}/results/results.json")),
        "not graded",
    );
    println!("run_autograder for {name}: {seconds:.2} s");
}
