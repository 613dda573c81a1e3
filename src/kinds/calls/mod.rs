//! `calls`: sequences of calls on one class, against the replies that it should give.

pub mod conformance;
pub mod findings;
pub mod stack;
pub mod stack_faults;
