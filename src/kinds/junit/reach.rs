//! Notices student code that could tamper with the tests that judge it.

use crate::program::Program;
use crate::result::{ReviewId, Verdict};
use crate::text::pattern;

/// A review, if one of the student's classes names our drivers; or names JUnit, and is no test.
pub fn review(program: &Program<'_>) -> Option<Verdict> {
    let asked = &program.suite().definition.asked;
    for file in &program.build().files {
        let source = program
            .project
            .sources
            .iter()
            .find(|it| it.path == file.source)?;
        let code = String::from_utf8_lossy(&file.bytes);
        let is_a_test = (source.is_junit_test() || asked.student_tests == Some(source.qualified()))
            && !asked.classes.contains_key(&source.qualified());
        let junit = pattern!(r"(org[./](junit|hamcrest|opentest4j)|junit[./]framework)[./]");
        let reached = if source.is_provided {
            continue;
        } else if pattern!(r"mazegrade[./][A-Z]").is_match(&code) {
            "the grader's own classes"
        } else if junit.is_match(&file.name) || (!is_a_test && junit.is_match(&code)) {
            "JUnit's classes"
        } else {
            continue;
        };
        let message = format!(
            "{} names {reached}, through which it could change a test's result. Read it, and mark these tests by hand",
            source.handed_in_as
        );
        return Some(Verdict::review(ReviewId::ReachesForTheGrader, message));
    }
    None
}
