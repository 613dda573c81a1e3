//! `junit`: the course's own tests.

pub mod extract;
pub mod listing;
pub mod run;
