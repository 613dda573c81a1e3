//! The engine of `calls`: it makes sequences of calls on a class, and finds the shortest that it gets wrong.

pub mod replay;
