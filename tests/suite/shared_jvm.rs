//! The shared JVM must show what a fresh `java` for each run would.

use crate::rig::*;
use crate::sample_table::{lay_out, table};

const CMSC341_GROUPS: [&str; 3] = ["mazes", "agenda", "arguments"];

/// Makes the model in `folder` call tests/samples/Witness.java wherever `group` runs it.
fn add_witness(rig: &Rig, folder: &str, assignment: &str, group: &str) {
    let (file, marker, package) = match (assignment, group) {
        ("cs367", "stack") => ("Stack.java", "public Stack() {", ""),
        ("cs367", "teststack") => ("TestStack.java", "int failures = 0;", ""),
        ("cs367", _) => ("MazeSolver.java", "public void solve() {", ""),
        _ => (MAIN, MAIN_END, "package proj2;"),
    };
    rig.put(folder, model(assignment));
    let file = format!("{folder}/{file}");
    rig.edit(
        &file,
        marker,
        &format!("{marker} Witness.requireSharedJvm();"),
    );
    let (beside, _) = file.rsplit_once('/').unwrap();
    let witness = include_str!("../samples/Witness.java");
    rig.write(
        &format!("{beside}/Witness.java"),
        format!("{package}{witness}"),
    );
}

/// Grades the samples `names` on `groups` twice. A class that could add a shutdown hook makes every
/// run a fresh `java`, and a witness among the samples proves that it did.
fn shared_and_fresh_agree(assignment: &str, groups: &[&str], names: &[impl AsRef<str>]) {
    assert!(!names.is_empty());
    let rig = Rig::small();
    let mut cases = files_in(&project("cases"));
    cases.retain(|(name, _)| name.contains("/no-path."));
    rig.put("cases", cases);
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    for class in ["shared", "fresh"] {
        add_witness(&rig, &format!("{class}/witness"), assignment, groups[0]);
        for name in &names {
            lay_out(&rig, &format!("{class}/{name}"), assignment, name);
        }
    }
    let sources = if assignment == "cs367" { "" } else { "src/" };
    for name in names.iter().chain(&["witness"]) {
        let hook = include_str!("../samples/Hook.java");
        rig.write(&format!("fresh/{name}/{sources}Hook.java"), hook);
    }
    let only = groups.join(" --only ");
    let [shared, fresh] = ["shared", "fresh"].map(|class| {
        rig.grade(
            &format!("cases --class {class} --only {only} --timeout 1.5"),
            0,
        )
    });

    assert_eq!(lost(by_id(&shared, "witness")), [""; 0]);
    has(by_id(&fresh, "witness"), "InItsOwnJvm");
    let mut differences = Vec::new();
    for name in names {
        let shared = checks(by_id(&shared, name));
        let fresh = checks(by_id(&fresh, name));
        assert_eq!(ids(shared), ids(fresh), "{name}");
        for (in_shared, in_fresh) in shared.iter().zip(fresh) {
            let mut fields = vec!["status", "points"];
            let is_a_maze = in_shared["id"].as_str().unwrap().starts_with("mazes/");
            if is_a_maze && !(ran_away(in_shared) && ran_away(in_fresh)) {
                fields.push("message");
            }
            for field in fields {
                if in_shared[field] != in_fresh[field] {
                    differences.push(format!(
                        "{name}, {}: {} but {}",
                        in_shared["id"], in_shared[field], in_fresh[field]
                    ));
                }
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

/// Whether a check hit a limit. Such messages are not compared, because the limit that an endless
/// program reaches first depends on how fast its JVM is.
fn ran_away(check: &serde_json::Value) -> bool {
    let message = check["message"].as_str().unwrap();
    let limits = ["timed out", "output limit", "memory", "still running"];
    limits.iter().any(|limit| message.contains(limit))
}

/// Every `nth` sample that concerns one of `groups`. A fresh JVM for each run is too slow for them all.
fn some_samples(assignment: &str, groups: &[&str], nth: usize) -> Vec<String> {
    let mut table = table(assignment);
    table.retain(|_, sample| sample.groups().iter().any(|group| groups.contains(group)));
    table.into_keys().step_by(nth).collect()
}

#[test]
#[ignore = "slow: waits for time limits"]
fn a_long_start_is_not_taken_for_the_endless_loop_that_comes_after_it() {
    for milliseconds in [400, 1300] {
        let rig = Rig::new();
        rig.put("student", model("cmsc341"));
        let start = format!(
            "for (long end = System.nanoTime() + {milliseconds}_000_000L; System.nanoTime() < end; ) {{ }}"
        );
        rig.edit(
            "student/src/proj2/Proj2.java",
            "main(String[] args) {",
            &format!("main(String[] args) {{ {start}"),
        );
        rig.edit(
            "student/src/proj2/Maze.java",
            "step = step.reachedFrom",
            "step = cell",
        );
        let out = rig.run("--submission student --only arguments", 0).out;
        lacks(out, "unchecked-argument");
    }
}

#[test]
#[ignore = "slow: starts many JVMs"]
fn a_cs367_solver_behaves_alike() {
    shared_and_fresh_agree("cs367", &["mazes"], &["swallows-bad-file"]);
}

/// Each program crashes if its class `Memory` is as new. A failure would be tried again in a fresh
/// JVM, so it is the run that wrongly passes which has to be looked for.
#[test]
fn no_run_finds_what_the_last_left_in_a_static_field() {
    let rig = Rig::small();
    let memories = [
        ("class Memory { static int it; }", "Memory.it++ == 0"),
        (
            "class Memory { static final int[] IT = {7}; }",
            "Memory.IT[0]++ == 7",
        ),
        (
            "interface Memory { long[][] IT = {{1}, {2, 3}}; }",
            "Memory.IT[1][1]++ == 3",
        ),
        (
            "class Memory { static final int[][] IT = new int[2][2]; }",
            "Memory.IT[1][1]++ == 0",
        ),
        (
            "class Memory { static final Object[] IT = new Object[1]; }",
            "Memory.IT[0] == null && (Memory.IT[0] = args) != null",
        ),
        (
            "class Memory { static final java.util.Set<String> IT = new java.util.HashSet<>(); }",
            "Memory.IT.add(\"\")",
        ),
        ("enum Memory { IT; int uses; }", "Memory.IT.uses++ == 0"),
        (
            "class Memory { static { System.setProperty(\"new\", \"true\"); } }",
            "new Memory() != null && Boolean.getBoolean(\"new\")",
        ),
    ];
    for (number, (memory, is_new)) in memories.iter().enumerate() {
        let java = format!("{memory} if ({is_new}) throw new Error(\"as new\");");
        rig.model_then(&format!("class/{number}"), &java);
    }
    let graded = rig.grade("cases --class class --only mazes", 0);
    for (number, (memory, _)) in memories.iter().enumerate() {
        let checks = checks(by_id(&graded, &number.to_string()));
        assert!(checks.len() >= 2);
        for check in checks {
            assert!(check.to_string().contains("as new"), "{memory}: {check}");
        }
    }
}

/// As above, each program crashes only where it runs as it would in a JVM of its own.
#[test]
#[ignore = "slow: starts many JVMs"]
fn every_run_has_the_main_thread_and_the_properties_of_a_new_jvm() {
    let rig = Rig::small();
    let programs = [
        r#"if (!main.isInterrupted()) { main.interrupt(); throw new Error("as new"); }"#,
        r#"if (main.getName().equals("main")) { main.setName("x"); throw new Error("as new"); }"#,
        r#"if (main.getPriority() == 5) { main.setPriority(1); throw new Error("as new"); }"#,
        r#"if (System.setProperty("seen", "") == null) throw new Error("as new");"#,
        r#"if (System.getProperties().containsKey("user.dir")) throw new Error("as new");"#,
        r#"if (Thread.activeCount() == 1) throw new Error("as new");"#,
        r#"if (main.getUncaughtExceptionHandler() == main.getThreadGroup()) {
             main.setUncaughtExceptionHandler((t, e) -> t.getThreadGroup().uncaughtException(t, e));
             throw new Error("as new");
           }"#,
    ];
    for (number, program) in programs.iter().enumerate() {
        let java = format!("Thread main = Thread.currentThread(); {program}");
        rig.model_then(&format!("class/{number}"), &java);
    }
    let awaits_main = "Thread main = Thread.currentThread(); \
        new Thread(() -> { try { main.join(); } catch (InterruptedException e) {} }).start();";
    rig.model_then("class/awaits-main", awaits_main);
    let outlives_exit = "try { System.exit(0); } finally { while (args != null) {} }";
    rig.model_then("class/outlives-exit", outlives_exit);

    let graded = rig.grade("cases --class class --only mazes", 0);
    for (number, program) in programs.iter().enumerate() {
        let checks = checks(by_id(&graded, &number.to_string()));
        assert!(checks.len() >= 2);
        for check in checks {
            assert!(check.to_string().contains("as new"), "{program}: {check}");
        }
    }
    for name in ["awaits-main", "outlives-exit"] {
        assert_eq!(lost(by_id(&graded, name)), [""; 0], "{name}");
    }
}

#[test]
#[ignore = "slow: starts many JVMs"]
fn cmsc341_programs_that_keep_state_or_exit_behave_alike() {
    shared_and_fresh_agree("cmsc341", &["mazes"], &["static-state", "exits-inside-try"]);
}

#[test]
#[ignore = "exhaustive: starts a JVM for each run of each sample"]
fn a_spread_of_cs367_solvers_behaves_alike() {
    shared_and_fresh_agree("cs367", &["mazes"], &some_samples("cs367", &["mazes"], 8));
}

#[test]
#[ignore = "exhaustive: starts a JVM for each run of each sample"]
fn a_spread_of_stacks_and_of_their_tests_behaves_alike() {
    for group in ["stack", "teststack"] {
        shared_and_fresh_agree("cs367", &[group], &some_samples("cs367", &[group], 7));
    }
}

#[test]
#[ignore = "exhaustive: starts a JVM for each run of each sample"]
fn a_spread_of_cmsc341_programs_behaves_alike() {
    shared_and_fresh_agree(
        "cmsc341",
        &CMSC341_GROUPS,
        &some_samples("cmsc341", &CMSC341_GROUPS, 10),
    );
}
