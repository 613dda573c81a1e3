//! Chooses which of a submission's sources are the project.

use super::buildfile::BuildFile;
use crate::intake::project::{BUILD_FILE, Project, Source};
use crate::text::some_of;

/// The name of the class that `source` is named for, with its package.
pub fn qualified(source: &Source) -> String {
    [&source.package, source.class()]
        .join(".")
        .trim_start_matches('.')
        .to_owned()
}

pub fn repair(project: &mut Project) {
    let inside = |source: &Source| !source.path.starts_with("../");
    let in_src = |source: &Source| inside(source) && source.in_src();
    let homes: [&dyn Fn(&Source) -> bool; 2] = [&in_src, &inside];
    if let Some(home) = homes
        .into_iter()
        .find(|home| project.sources.iter().any(|it| home(it) && it.has_main()))
    {
        // A source elsewhere is kept if the project names its class and has none of that name.
        let own: Vec<Source> = project
            .sources
            .iter()
            .filter(|source| home(source))
            .cloned()
            .collect();
        let needed = |stray: &Source| {
            own.iter().all(|it| it.class() != stray.class())
                && own.iter().any(|it| it.code.contains(stray.class()))
        };
        let (kept, strays): (Vec<Source>, Vec<Source>) = project
            .sources
            .drain(..)
            .partition(|it| home(it) || needed(it));
        project.sources = kept;
        if !strays.is_empty() {
            let names: Vec<&str> = strays
                .iter()
                .map(|stray| stray.handed_in_as.as_str())
                .collect();
            project.notes.push(format!(
                "ignored sources outside the project's source folder: {}",
                some_of(&names)
            ));
        }
    }
    project.drop_copies(qualified);
    project.restore(BUILD_FILE);
    // javac finds an excluded source all the same, if another needs it.
    let (build, all) = (BuildFile::of(project), project.sources.clone());
    let (excluded, built): (Vec<&Source>, Vec<&Source>) =
        all.iter().partition(|source| build.excludes(source));
    for source in excluded.iter().filter(|source| {
        !built.is_empty() && built.iter().all(|it| !it.code.contains(source.class()))
    }) {
        project.notes.push(format!(
            "ignored {}, which build.xml excludes",
            source.handed_in_as
        ));
        project.sources.retain(|kept| kept.path != source.path);
    }
}
