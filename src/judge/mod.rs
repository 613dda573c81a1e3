//! Pure functions from an observation and an expectation to a verdict. Nothing here runs a program.

pub mod agenda_order;
pub mod classes;
pub mod complaint;
pub mod conformance;
mod constant_pool;
pub mod diff;
pub mod ending;
pub mod fixes;
pub mod java;
pub mod mazes;
pub mod mending;
pub mod renaming;
pub mod stack_faults;
pub mod structure;
pub mod teststack;
pub mod usage;
