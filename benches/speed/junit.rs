//! A class that is graded by JUnit tests alone, beside a script that runs javac and JUnitCore.

use crate::mixed;
use crate::rig::Rig;
use crate::script::{run_in, seconds_each};

/// Debian's jars.
const JARS: [&str; 2] = ["/usr/share/java/junit4.jar", "/usr/share/java/hamcrest.jar"];

/// Makes the course of the search tree one with only JUnit tests, and writes its class.
pub fn write_class(rig: &Rig, students: usize) {
    mixed::SEARCH_TREE.write_class(rig, students);
    rig.write("tested/assignment.toml", "");
    rig.write(
        "tested/model/SearchTree.java",
        rig.read("course/model/SearchTree.java"),
    );
    rig.write("tested/tests/TreeTest.java", include_str!("TreeTest.java"));
    for jar in JARS {
        let (_, name) = jar.rsplit_once('/').unwrap();
        rig.write(&format!("tested/tests/{name}"), std::fs::read(jar).unwrap());
    }
    rig.run("tested --bless", 0);
}

/// The seconds that the script takes for each student.
pub fn script_seconds(rig: &Rig) -> f64 {
    let classpath = format!("-cp .:{}", JARS.join(":"));
    let test = rig.path("tested/tests/TreeTest.java");
    seconds_each(|student| {
        let folder = rig.path(&format!("class/student{student:04}"));
        let compile = format!("{classpath} -d . SearchTree.java {}", test.display());
        assert!(run_in(rig, &folder, "javac", &compile).status.success());
        let ran = run_in(
            rig,
            &folder,
            "java",
            &format!("{classpath} org.junit.runner.JUnitCore TreeTest"),
        );
        assert!(ran.status.success() || mixed::has_a_bug(student));
    })
}
