//! One module for each kind of check. Each runs what it must, asks `judge`, and records verdicts.

pub mod agenda;
pub mod ant;
mod ant_tree;
pub mod arguments;
mod branches;
mod build;
mod buildfile;
mod class_sources;
pub mod compile;
pub mod files;
pub mod main_class;
pub mod mazes;
mod other_jdk;
mod parts;
mod project_sources;
pub mod results;
pub mod session;
pub mod solver;
pub mod stack;
pub mod structure;
pub mod support;
pub mod teststack;
pub mod toolchain;
mod version_names;
mod versions;
pub mod watch;
mod xml;
