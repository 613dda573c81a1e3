//! Pure functions from an observation and an expectation to a verdict. Nothing here runs a program.

pub mod agenda_mistakes;
pub mod agenda_rules;
pub mod backtracking_mistakes;
pub mod classes;
pub mod conformance;
pub mod diagnose;
pub mod diff;
pub mod ending;
pub mod maze;
pub mod noise;
pub mod pictures;
pub mod route;
pub mod shrink;
pub mod stack_rules;
pub mod transcript;
pub mod wording;
