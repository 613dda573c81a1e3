//! The kinds that hold a student's classes against the model's: `structure`, `calls` and `tests`.

pub mod calls;
mod example;
mod freezing;
mod growth;
mod java_text;
pub mod members;
pub mod mutants;
mod mutating;
mod script;
pub mod snapshot;
mod subject;
