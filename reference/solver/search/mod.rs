//! Both searches, with their rules as parameters.
//!
//! The handouts' own rules are the defaults. Other rules give another course's version of an
//! assignment, or what a program with a known mistake would find.

mod agenda;
mod backtracking;

pub(crate) use agenda::explore;
pub use agenda::{AgendaRules, Exploration, Marking, Parent};
pub use backtracking::{Backtracked, BacktrackingRules, Mark};
