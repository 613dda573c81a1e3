//! The commands that an instructor or a student runs for one course, or for one submission.

use std::time::Instant;

use crate::rig::{Rig, files_in, project};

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
            format!("{name} --submission {handin} --format gradescope"),
        ] {
            println!("{arguments}: {}", crate::measure(rig, &arguments));
        }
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
