//! The reference solver for two maze assignments: UW-Madison's CS367 program 3
//! ([`cs367`]) and UMBC's CMSC 341 project 2 ([`cmsc341`]).
//!
//! Nothing here recurses, prints or starts a process.
//!
//! ```
//! use mazegrade::{AgendaKind, cmsc341};
//!
//! let maze = cmsc341::parse("3 5\n#####\n#o.*#\n#####\n")?.maze;
//! assert!(cmsc341::transcript(&maze, AgendaKind::Queue).contains("#o+*#"));
//! # Ok::<(), mazegrade::ParseError>(())
//! ```

mod agenda;
pub mod cmsc341;
pub mod cs367;
mod dialect;
mod maze;
mod parse;
pub mod search;
mod stack;

pub use agenda::{Agenda, AgendaKind, QueueAgenda, StackAgenda};
pub use dialect::Dialect;
pub use maze::{Direction, MAX_CELLS, Maze, Position};
pub use parse::{Format, ParseError, Parsed, decode};
pub use stack::{EmptyStack, Stack};
