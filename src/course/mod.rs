//! An assignment as data: what it asks for, its cases, its rubric and the instructor's own code.

pub mod assignment;
mod folder;
mod hidden;
pub mod late;
pub mod names;
pub mod rubric;
mod suite;
pub mod version;

pub use assignment::Assignment;
pub use folder::{assignment_around, built_in, load};
pub use hidden::is_under_hidden;
use include_dir::{Dir, include_dir};
pub use suite::{Case, Mode, Suite, TextCase, embedded_mazes};

pub static EMBEDDED: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/cases");
pub const RUBRIC_FILE: &str = "rubric.toml";
pub const QUESTIONS_FILE: &str = "questions.txt";
pub const ASSIGNMENT_FILE: &str = "assignment.toml";

/// The folders beside an assignment.toml.
pub const HIDDEN: &str = "hidden";
pub const MODEL: &str = "model";
pub const PROVIDED: &str = "provided";
pub const TESTS: &str = "tests";
