//! A class that is graded by JUnit tests alone, beside a script that runs javac and JUnitCore.

use crate::mixed::{self, Styles};
use crate::rig::{Rig, files_in, project};
use crate::script::{run_in, seconds_each};

/// Debian's jars.
const JARS: [&str; 2] = ["/usr/share/java/junit4.jar", "/usr/share/java/hamcrest.jar"];
/// The script is timed on this many students, who have each bug once.
const SAMPLE: usize = 60;

/// Writes the course `tested`, and its class.
pub fn write_class(rig: &Rig, students: usize) {
    rig.put(
        "tested",
        files_in(&project("benches/speed/election/course")),
    );
    rig.write("tested/assignment.toml", "");
    for jar in JARS {
        let (_, name) = jar.rsplit_once('/').unwrap();
        rig.write(&format!("tested/tests/{name}"), std::fs::read(jar).unwrap());
    }
    rig.run("tested --bless", 0);
    Styles::read("benches/speed/election/styles").write_class(rig, "class", students, true);
}

/// The seconds that the script takes for each student.
pub fn script_seconds(rig: &Rig) -> f64 {
    let classpath = format!("-cp .:{}", JARS.join(":"));
    let test = rig.path("tested/tests/ElectionTest.java");
    seconds_each(SAMPLE, |student| {
        let folder = rig.path(&format!("class/student{student:04}"));
        let compile = format!("{classpath} -d . {}", test.display());
        assert!(run_in(rig, &folder, "javac", &compile).status.success());
        let ran = run_in(
            rig,
            &folder,
            "java",
            &format!("{classpath} org.junit.runner.JUnitCore ElectionTest"),
        );
        assert_eq!(ran.status.success(), !mixed::has_a_bug(student));
    })
}
