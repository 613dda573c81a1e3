//! `mazes`: the cases, and all else that needs a maze to be judged.

pub mod agendas;
pub mod arguments;
pub mod blessed;
pub mod command;
pub mod comparing;
pub mod diagnosing;
pub mod findings;
pub mod generate;
pub mod keys;
pub mod main_class;
pub mod reading;
pub mod rules;
pub mod run;
pub mod solver;
#[cfg(test)]
mod tests;
