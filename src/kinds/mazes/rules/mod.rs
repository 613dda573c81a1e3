//! The handouts' rules for the classes that solve a maze.

pub mod agenda;
pub mod usage;
pub mod watched;
