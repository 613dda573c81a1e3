//! Tells a student's test that is steady, which is to say sure to do the same again, from one in
//! which chance may play a part. A steady test needs to be run only once on each fault.

use super::credit::TestRun;
use crate::java::classes::{Class, Member};

/// The JDK's classes that draw on no clock, thread, file or hash, but for the [`CHANCY`] members.
const STEADY: [&str; 22] = [
    "java.io.PrintStream",
    "java.lang.AssertionError",
    "java.lang.Boolean",
    "java.lang.Character",
    "java.lang.Double",
    "java.lang.Integer",
    "java.lang.Long",
    "java.lang.Math",
    "java.lang.Object",
    "java.lang.Runnable",
    "java.lang.String",
    "java.lang.StringBuilder",
    "java.lang.Throwable",
    "java.lang.invoke.LambdaMetafactory",
    "java.util.ArrayDeque",
    "java.util.ArrayList",
    "java.util.Arrays",
    "java.util.Deque",
    "java.util.Iterator",
    "java.util.LinkedList",
    "java.util.List",
    "java.util.Objects",
];
/// A member may draw on chance if its name contains one of these words.
const CHANCY: [&str; 4] = ["hash", "parallel", "random", "wait"];

/// Whether the member `used` is known to be steady. `own` are the student's classes.
fn is_steady(used: &Member, own: &[&str]) -> bool {
    let name = used.name.to_lowercase();
    if CHANCY.iter().any(|part| name.contains(part)) {
        return false;
    }
    match used.class.as_str() {
        "java.lang.System" => ["out", "err", "exit"].contains(&used.name.as_str()),
        "java.lang.Class" => used.name.ends_with("Name"),
        class if class.starts_with("java.") => {
            STEADY.contains(&class) || class.ends_with("Exception")
        }
        class => own.contains(&class),
    }
}

/// Whether the `involved` classes use nothing but what is known to be steady, and the student's
/// `own` classes.
pub fn uses_none(involved: &[&Class], own: &[&str]) -> bool {
    involved.iter().all(|class| {
        // What a class inherits is used under its own name.
        let parent = Member {
            class: class.superclass.clone(),
            name: String::new(),
            descriptor: String::new(),
        };
        is_steady(&parent, own) && class.uses.iter().all(|used| is_steady(used, own))
    })
}

/// Whether there are several `runs`, which all took the same branches and printed the same bytes.
pub fn shows_none(runs: &[TestRun]) -> bool {
    let is_as_first = |run: &TestRun| run.branches == runs[0].branches && run.seen == runs[0].seen;
    runs.len() > 1 && runs.iter().all(is_as_first)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::result::observation::{Observation, Record};

    fn is_known(used: &str) -> bool {
        let (class, name) = used.rsplit_once('.').unwrap();
        let member = Member {
            class: class.to_owned(),
            name: name.to_owned(),
            descriptor: String::new(),
        };
        is_steady(&member, &[])
    }

    fn run(stdout: &str, branch: usize) -> TestRun {
        TestRun::read(Observation {
            records: vec![Record {
                fields: ["branch".to_owned(), branch.to_string()].into(),
            }],
            ..Observation::printed(stdout)
        })
    }

    #[test]
    fn only_members_that_are_known_to_be_steady_rule_out_chance() {
        for used in [
            "java.lang.System.out",
            "java.lang.Math.max",
            "java.lang.IllegalStateException.getMessage",
        ] {
            assert!(is_known(used), "{used}");
        }
        for used in [
            "java.lang.System.nanoTime",
            "java.lang.Math.random",
            "java.lang.Object.hashCode",
            "Counter.hashCode",
            "java.util.HashSet.iterator",
            "java.util.Collections.shuffle",
            "java.util.List.parallelStream",
            "java.lang.Thread.start",
            "java.lang.Class.getMethods",
            "ProvidedDice.roll",
        ] {
            assert!(!is_known(used), "{used}");
        }
    }

    #[test]
    fn runs_show_chance_by_their_output_or_by_their_branches() {
        assert!(shows_none(&[run("ok", 0), run("ok", 0)]));
        assert!(!shows_none(&[run("ok", 0)]));
        assert!(!shows_none(&[run("Counter@1f", 0), run("Counter@2e", 0)]));
        assert!(!shows_none(&[run("ok", 0), run("ok", 2)]));
    }
}
