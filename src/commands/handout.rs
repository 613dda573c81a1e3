//! The commands that write folders of cases: `init` for the instructor, `kit` for students, and `generate`.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::bless::verified;
use super::kit::{self, Files};
use super::say;
use crate::course::{self, Case, RUBRIC_FILE, Suite, generate};
use crate::files;
use crate::text::{count, pattern, some_of};

/// Writes each file that is not there yet, and says what it did.
fn create(folder: &Path, wanted: Files) -> Result<()> {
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

pub fn init(folder: &Path) -> Result<()> {
    // 53 bits, so that any reader of JSON keeps the seed whole.
    let seed = getrandom::u64().context("cannot get a random seed")? >> 11;
    let mut wanted = Files::new();
    for (name, bytes) in files::embedded(&course::EMBEDDED) {
        let mut text = mazegrade::decode(bytes).into_owned();
        if name.ends_with(RUBRIC_FILE) {
            text = pattern!(r"(?m)^seed = .*$")
                .replace(&text, format!("seed = {seed}"))
                .into_owned();
        }
        wanted.push((name, text.into_bytes()));
    }
    create(folder, wanted)
}

/// The maze file and the expected files of `cases`, which are one maze with each agenda.
fn case_files(suite: &Suite, cases: &[Case]) -> Result<Files> {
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

pub fn kit(suites: &[Suite], out: &Path) -> Result<()> {
    let mut kits = Vec::new();
    for suite in suites {
        let (name, folder) = (&suite.assignment.name, out.join(&suite.assignment.name));
        // An older kit could hold a case that has been hidden since.
        ensure!(
            !folder.exists(),
            "{} already exists: remove it, or name another folder with --out",
            folder.display()
        );
        let mut own = vec![(
            RUBRIC_FILE.to_owned(),
            toml::to_string(&suite.rubric.public())?.into_bytes(),
        )];
        for cases in suite.cases.chunk_by(|a, b| a.name == b.name) {
            let visible = cases
                .iter()
                .all(|case| !case.generated && !suite.rubric.hides(&case.id()));
            if visible && kit::fits_plain_java(&suite.assignment, &cases[0].maze) {
                own.extend(case_files(suite, cases)?);
            }
        }
        let mut files = kit::files(&suite.assignment)?;
        files.extend(
            own.into_iter()
                .map(|(file, bytes)| (format!("cases/{name}/{file}"), bytes)),
        );
        kits.push((folder, files));
    }
    kits.into_iter()
        .try_for_each(|(folder, files)| create(&folder, files))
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
            number > 0,
            "the {} rubric generates no mazes: say how many with --count",
            assignment.name
        );
        let mut files = Files::new();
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
