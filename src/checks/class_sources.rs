//! Puts loose classes in the shape that the handout asks for: in no package, beside the course's.

use super::support::library;
use crate::intake::project::{Project, Source, file_name};
use crate::judge::structure::stack::TEST;
use crate::text::pattern;

pub fn repair(project: &mut Project) {
    let provided: Vec<String> = library()
        .keys()
        .map(|path| file_name(path).to_owned())
        .collect();
    // A class of the student's own may be called Maze, as long as the course's is not what it imitates.
    let (copies, own) = std::mem::take(&mut project.sources)
        .into_iter()
        .partition::<Vec<_>, _>(|source| {
            let imitates = source.class() != "Maze"
                || source.package == "maze"
                || source.code.contains("getMazePosition");
            imitates && provided.iter().any(|name| name == source.name())
        });
    project.sources = own;
    for copy in &copies {
        project.notes.push(format!(
            "ignored {}: the course's own {} is used",
            copy.handed_in_as,
            copy.class()
        ));
    }
    project.drop_copies(|source| source.name().to_owned());

    let packages: Vec<String> = project
        .sources
        .iter()
        .map(|it| it.package.clone())
        .filter(|it| !it.is_empty())
        .collect();
    let classes: Vec<String> = project
        .sources
        .iter()
        .map(|source| source.class().to_owned())
        .collect();
    let needs_import = packages.iter().any(|package| package == "maze")
        || copies
            .iter()
            .any(|copy| copy.class() != "StackADT" && copy.package != "maze");
    let gone = |import: &str| {
        let (package, class) = import.rsplit_once('.').unwrap_or(("", import));
        let moved = packages
            .iter()
            .chain(copies.iter().map(|copy| &copy.package))
            .any(|known| known == package);
        moved
            && (package != "maze" || class == "StackADT" || classes.iter().any(|own| own == class))
    };
    for source in &mut project.sources {
        // Statements are blanked and not removed, so that errors keep their line numbers.
        for found in pattern!(r"\b(package|import)\s+([^\s;]+)\s*;").captures_iter(&source.code) {
            let range = found.get(0).expect("group 0 is the whole match").range();
            if &found[1] == "package" || gone(&found[2]) {
                let blank: String = source.text[range.clone()]
                    .bytes()
                    .map(|b| if b == b'\n' { '\n' } else { ' ' })
                    .collect();
                source.text.replace_range(range, &blank);
            }
        }
        if source.class() == TEST
            && !classes
                .iter()
                .any(|class| class == "Random" || class == "Math")
        {
            source.text = seeded(source);
        }
        if needs_import {
            source.text.insert_str(0, "import maze.*; ");
        }
        if !source.package.is_empty() {
            let note = format!(
                "removed `package {};` from {}: the handout's classes are in no package",
                source.package,
                source.name()
            );
            project.notes.push(note);
        }
    }
}

/// The source with its random numbers made the same in every run, so that what it prints of them can be compared.
fn seeded(source: &Source) -> String {
    let chance = pattern!(
        r"\bnew\s+(?:java\.util\.)?Random\s*\(\s*(?:System\.(?:nanoTime|currentTimeMillis)\(\))?\s*\)|\b(?:java\.lang\.)?Math\.random\(\)|\b(?:java\.util\.concurrent\.)?ThreadLocalRandom\.current\(\)\."
    );
    let (mut text, mut copied) = (String::new(), 0);
    for found in chance.find_iter(&source.code) {
        let call = match found.as_str() {
            call if call.ends_with('.') => "mazegrade.MutantStack.dice().",
            call if call.starts_with("new") => {
                "new java.util.Random(mazegrade.MutantStack.dice().nextLong())"
            }
            _ => "mazegrade.MutantStack.dice().nextDouble()",
        };
        text.extend([
            &source.text[copied..found.start()],
            call,
            &"\n".repeat(found.as_str().matches('\n').count()),
        ]);
        copied = found.end();
    }
    text + &source.text[copied..]
}
