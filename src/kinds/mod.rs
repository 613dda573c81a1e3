//! The kinds of check. Each folder holds one: its settings, its drivers, its judge and its findings.

pub mod ant;
pub mod assignment;
pub mod calls;
pub mod cases;
pub mod compared;
pub mod compile;
pub mod files;
pub mod junit;
pub mod kind;
pub mod manual;
pub mod mazes;
pub mod replayed;
pub mod stack;
pub mod structure;
pub mod tests;
