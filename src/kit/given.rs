//! The code that students are given.

use crate::course::files::Files;
use crate::course::{Layout, MODEL, PROVIDED, STARTER, Suite, is_under_hidden};
use crate::program::resources;
use crate::text::decode;

/// The name and the content of each file in `provided/` that is not hidden.
pub fn provided(suite: &Suite) -> impl Iterator<Item = (&str, &[u8])> {
    suite
        .files_in(PROVIDED)
        .filter(|(name, _)| !is_under_hidden(name))
}

/// The files of `provided/`, and the sources and resources of `starter/`, by their paths in the
/// course's folder.
pub fn course_files(suite: &Suite) -> Files {
    let mut files = Files::new();
    for (name, bytes) in provided(suite) {
        files.insert(format!("{PROVIDED}/{name}"), bytes.to_vec());
    }
    let mut model = suite.files_in(MODEL);
    let reads_resources = model.any(|(_, bytes)| resources::are_read_by(&decode(bytes)));
    for (name, bytes) in suite.files_in(STARTER) {
        let is_run =
            reads_resources || name.ends_with(".java") || resources::is_in_resource_folder(name);
        if is_run && !is_under_hidden(name) {
            files.insert(format!("{STARTER}/{name}"), bytes.to_vec());
        }
    }
    files
}

/// Whether the kit includes our maze classes. It does for a maze assignment that is handed in as
/// classes, unless the course provides a jar of its own.
pub fn has_our_library(suite: &Suite) -> bool {
    suite.definition.has_mazes()
        && suite.definition.layout == Layout::Classes
        && !provided(suite).any(|(name, _)| name.ends_with(".jar"))
}
