//! The files that Maven and Gradle put on a program's class path.

use crate::course::files::Files;
use crate::course::{STARTER, Suite, is_under_hidden};
use crate::intake::project::Project;
use crate::text::pattern;

/// The path by which a program asks for the file at `path`, if that file is a resource. Compiled
/// code is not, nor is what would configure the JVM or JUnit.
pub fn name_of(path: &str) -> Option<&str> {
    let folder = pattern!("(^|/)src/main/resources/").find(path)?;
    let name = &path[folder.end()..];
    let is_refused = pattern!(r"^META-INF/|^junit-platform\.properties$|\.class$").is_match(name);
    (!is_refused).then_some(name)
}

/// The resources of `project`, and those of the starter that it lacks.
pub fn of(suite: &Suite, project: &Project) -> Files {
    let starters = suite
        .files_in(STARTER)
        .filter(|(path, _)| !is_under_hidden(path));
    let own = project
        .files
        .iter()
        .map(|(path, bytes)| (path.as_str(), bytes.as_slice()));
    let mut resources = Files::new();
    for (path, bytes) in starters.chain(own) {
        if let Some(name) = name_of(path) {
            resources.insert(name.to_owned(), bytes.to_vec());
        }
    }
    resources
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_data_under_the_folder_of_resources_is_a_resource() {
        assert_eq!(name_of("app/src/main/resources/a/b.txt"), Some("a/b.txt"));
        for path in [
            "src/test/resources/b.txt",
            "mysrc/main/resources/b.txt",
            "src/main/resources/META-INF/services/org.junit.platform.engine.TestEngine",
            "src/main/resources/junit-platform.properties",
        ] {
            assert_eq!(name_of(path), None, "{path}");
        }
    }
}
