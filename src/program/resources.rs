//! The files that a program finds on its class path: those that Maven and Gradle put there, and
//! those beside its sources, which an IDE puts there.

use std::collections::BTreeSet;

use anyhow::Result;

use super::sources::starter;
use crate::course::files::Files;
use crate::course::{STARTER, is_under_hidden};
use crate::intake::project::{Project, Source, folder_of};
use crate::text::pattern;
use crate::toolchain::{GradingContext, outline_sources};

/// The bytes that a file system allows in a name.
const LONGEST_NAME: usize = 255;

/// Whether the Java in `text` may look for a file on its class path.
pub fn are_read_by(text: &str) -> bool {
    pattern!(r"\b(get(System)?Resource|ResourceBundle)").is_match(text)
}

/// Whether `path` is in the folder that Maven and Gradle keep resources in.
pub fn is_in_resource_folder(path: &str) -> bool {
    !names_of(path, &[]).is_empty()
}

/// The resources of `project`, and those of the starter that it lacks.
pub fn of(context: &GradingContext<'_>, project: &Project) -> Result<Files> {
    let suite = context.suite;
    let mut sources = project.sources.iter();
    // Any file may lie beside a source, so those are only for a program that could want one.
    let (own_folders, starters_folders) = if sources.any(|source| are_read_by(&source.text)) {
        let mut starters = starter::sources(suite);
        outline_sources(context, &mut starters)?;
        (source_folders(&project.sources), source_folders(&starters))
    } else {
        Default::default()
    };
    let mut resources = Files::new();
    for (path, bytes) in suite.files_in(STARTER) {
        if !is_under_hidden(path) {
            for name in names_of(&format!("{STARTER}/{path}"), &starters_folders) {
                resources.insert(name, bytes.to_vec());
            }
        }
    }
    for (path, bytes) in &project.files {
        for name in names_of(path, &own_folders) {
            resources.insert(name, bytes.clone());
        }
    }
    // A file cannot have the name of a folder, whether that holds resources or classes.
    let mut taken = BTreeSet::new();
    let packages = own_folders.iter().map(|folder| &folder.on_class_path);
    for path in resources.keys().chain(packages) {
        taken.extend(
            path.match_indices('/')
                .map(|(end, _)| path[..end].to_owned()),
        );
    }
    resources.retain(|name, _| !taken.contains(name));
    Ok(resources)
}

/// A folder of an upload, and the folder of the class path that it stands for. Each is empty, or
/// ends in `/`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SourceFolder {
    path: String,
    on_class_path: String,
}

/// Two folders for each parsed source: its own, which stands for its package, and the root of its
/// tree of packages.
fn source_folders(sources: &[Source]) -> Vec<SourceFolder> {
    let mut folders = Vec::new();
    for source in sources {
        folders.push(SourceFolder {
            path: source.root().to_owned(),
            on_class_path: String::new(),
        });
        if !source.package.is_empty() {
            folders.push(SourceFolder {
                path: folder_of(&source.path).to_owned(),
                on_class_path: format!("{}/", source.package.replace('.', "/")),
            });
        }
    }
    folders.sort();
    folders.dedup();
    folders
}

/// The paths by which a program may ask for the file at `path`. Code is no resource, nor is what
/// would configure the JVM or JUnit.
fn names_of(path: &str, folders: &[SourceFolder]) -> Vec<String> {
    let mut names = Vec::new();
    if let Some(folder) = pattern!("(^|/)src/main/resources/").find(path) {
        names.push(path[folder.end()..].to_owned());
    }
    for folder in folders {
        if let Some(rest) = path.strip_prefix(&folder.path) {
            names.push(format!("{}{rest}", folder.on_class_path));
        }
    }
    let refused = pattern!(r"^META-INF/|^junit-platform\.properties$|\.(class|java)(/|$)");
    names.retain(|name| !refused.is_match(name) && name.split('/').all(is_a_files_name));
    names.dedup();
    names
}

fn is_a_files_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && name.len() <= LONGEST_NAME && !name.contains('\0')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_data_under_the_folder_of_resources_is_a_resource() {
        assert_eq!(names_of("app/src/main/resources/a/b.txt", &[]), ["a/b.txt"]);
        for path in [
            "src/test/resources/b.txt",
            "mysrc/main/resources/b.txt",
            "src/main/resources/META-INF/services/org.junit.platform.engine.TestEngine",
            "src/main/resources/junit-platform.properties",
        ] {
            assert!(!is_in_resource_folder(path), "{path}");
        }
    }

    fn folders_of(path: &str, package: &str) -> Vec<SourceFolder> {
        source_folders(&[Source {
            package: package.to_owned(),
            ..Source::new(path, b"/*\npackage other */")
        }])
    }

    #[test]
    fn no_resource_has_a_name_that_cannot_be_written_in_its_folder() {
        for package in [".tmp.outside", "a..b", &"long".repeat(80)] {
            assert_eq!(names_of("a.txt", &folders_of("A.java", package)), ["a.txt"]);
        }
        assert!(names_of("A.class/a.txt", &folders_of("A.java", "")).is_empty());
    }

    #[test]
    fn a_file_beside_a_source_is_in_its_package() {
        let nested = folders_of("src/shop/Till.java", "shop");
        assert_eq!(names_of("src/shop/a.txt", &nested), ["shop/a.txt"]);
        assert_eq!(names_of("src/a.txt", &nested), ["a.txt"]);
        assert!(names_of("a.txt", &nested).is_empty());
        let flat = folders_of("Till.java", "shop");
        assert_eq!(names_of("a.txt", &flat), ["a.txt", "shop/a.txt"]);
        assert!(names_of("../a.txt", &flat).is_empty());
    }
}
