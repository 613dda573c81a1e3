//! The commands that write folders of cases for the instructor: `init` and `generate`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::bless::verified;
use super::console::say;
use crate::course::{ASSIGNMENT_FILE, Case, HIDDEN, RUBRIC_FILE, Suite};
use crate::kinds::mazes::generate;
use crate::text::{count, pattern, some_of};
use crate::{course, files};

/// Files by relative path.
pub type NewFiles = Vec<(String, Vec<u8>)>;

const SETTINGS: [(&str, &str); 2] = [
    ("cs367", include_str!("init/cs367.toml")),
    ("cmsc341", include_str!("init/cmsc341.toml")),
];

/// Writes each file that is not there yet, and says what it did.
pub fn create(folder: &Path, wanted: NewFiles) -> Result<()> {
    let (mut written, mut kept) = (0, Vec::new());
    for (name, bytes) in wanted {
        if files::create(&folder.join(&name), bytes)? {
            written += 1;
        } else {
            kept.push(name);
        }
    }
    let kept = if kept.is_empty() {
        String::new()
    } else {
        format!("; kept what was there: {}", some_of(&kept))
    };
    say(&format!(
        "wrote {} in {}{kept}",
        count(written, "file"),
        folder.display()
    ))
}

pub fn init(folder: &Path, only: Option<&str>) -> Result<()> {
    // 53 bits, so that any reader of JSON keeps the seed whole.
    let seed = getrandom::u64().context("cannot get a random seed")? >> 11;
    let mut wanted = NewFiles::new();
    for (name, bytes) in files::embedded(&course::EMBEDDED) {
        if only.is_some_and(|only| !name.starts_with(&format!("{only}/"))) {
            continue;
        }
        let mut text = mazegrade::decode(bytes).into_owned();
        if name.ends_with(RUBRIC_FILE) {
            text = pattern!(r"(?m)^seed = .*$")
                .replace(&text, format!("seed = {seed}"))
                .into_owned();
        }
        wanted.push((name, text.into_bytes()));
    }
    for (name, settings) in SETTINGS {
        if only.is_some_and(|only| only != name) {
            continue;
        }
        wanted.push((
            format!("{name}/{ASSIGNMENT_FILE}"),
            settings.as_bytes().to_vec(),
        ));
        let hidden = folder.join(name).join(HIDDEN);
        fs::create_dir_all(&hidden).with_context(|| format!("cannot make {}", hidden.display()))?;
    }
    create(folder, wanted)
}

/// The maze file and the expected files of `cases`, which are one maze with each agenda.
pub fn case_files(suite: &Suite, cases: &[Case]) -> Result<NewFiles> {
    let Case { name, maze, .. } = &cases[0];
    let mut files = vec![(
        format!("{name}.maze"),
        suite.assignment.maze_file(maze, name).into_bytes(),
    )];
    for case in cases {
        files.push((
            case.expected_file(),
            verified(suite, name, maze, case.agenda)?.into_bytes(),
        ));
    }
    Ok(files)
}

pub fn generate(
    suites: &[Suite],
    out: &Path,
    seed: Option<u64>,
    number: Option<u64>,
) -> Result<()> {
    for suite in suites {
        let (assignment, settings) = (&suite.assignment, suite.rubric.generated);
        let (seed, number) = (
            seed.unwrap_or(settings.seed),
            number.map_or(settings.count, |number| number as usize),
        );
        ensure!(
            !assignment.opaque,
            "{} is opaque, so no maze can be generated for it",
            assignment.name
        );
        ensure!(
            number > 0,
            "the {} rubric generates no mazes: say how many with --count",
            assignment.name
        );
        let mut files = NewFiles::new();
        for (name, maze) in generate::mazes(seed, assignment.walled()).take(number) {
            // The name must not give a private seed away, yet must differ from one seed to the next.
            let name = format!(
                "seeded-{name}-{}",
                crate::text::fingerprint(&assignment.maze_file(&maze, ""))
            );
            let case = |&agenda| Case {
                name: name.clone(),
                maze: maze.clone(),
                agenda,
                expected: None,
                generated: false,
            };
            files.extend(case_files(
                suite,
                &assignment.modes().iter().map(case).collect::<Vec<Case>>(),
            )?);
        }
        create(&out.join(&assignment.name), files)?;
    }
    Ok(())
}
