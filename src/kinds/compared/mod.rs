//! The kinds that hold a student's classes against the model's: `structure`, `calls` and `tests`.

pub mod calls;
mod freezing;
mod growth;
pub mod members;
pub mod mutants;
pub mod script;
pub mod snapshot;
