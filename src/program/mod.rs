//! Makes one submission ready to be checked: chooses its sources, mends and compiles them, and
//! runs the result in a session. Start reading at [`preparation`].

pub mod candidate;
mod copies;
pub mod ending;
pub mod model;
pub mod preparation;
pub mod prerequisites;
mod ready;
pub mod resources;
pub mod session;
pub mod sources;
pub mod stand_ins;
pub mod unwritten;

pub use ready::Program;
