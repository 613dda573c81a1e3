//! An assignment as data: what it asks for, its cases and its rubric.

pub mod assignment;
pub mod generate;
pub mod rubric;
mod suite;

use include_dir::{Dir, include_dir};

pub use assignment::Assignment;
pub use suite::{Case, Mode, Suite, embedded_mazes, load};

pub static EMBEDDED: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/cases");
pub const RUBRIC_FILE: &str = "rubric.toml";
