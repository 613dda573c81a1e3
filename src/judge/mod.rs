//! Pure functions from an observation and an expectation to a verdict. Nothing here runs a program.

pub mod classes;
pub mod diagnose;
pub mod diff;
pub mod ending;
pub mod maze;
pub mod route;
