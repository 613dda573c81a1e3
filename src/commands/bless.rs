//! `--bless`: rewrites the expected files that differ from the verified answer of the reference,
//! or of the course's own model.

use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;

use super::Exit;
use super::cli::Options;
use super::console::{say, warn};
use crate::files;
use crate::kinds::assignment::Assignment;
use crate::kinds::compared::snapshot::SNAPSHOT_FILE;
use crate::kinds::kind::Blessed;
use crate::program::session::Session;
use crate::program::toolchain::Toolchain;
use crate::report::page::Page;
use crate::result::diff::diff;
use crate::text::{count, lines};

/// An expected file, what it holds, and what it should.
struct Expected {
    path: PathBuf,
    old: Option<String>,
    new: String,
}

pub fn bless(assignments: &[Assignment], options: &Options) -> Result<Exit> {
    warn(assignments);
    let (mut all, mut orphans) = (Vec::new(), Vec::new());
    for assignment in assignments {
        let suite = &assignment.suite;
        let bless_all = |mut model: Option<&mut Session<'_>>| -> Result<Vec<Blessed>> {
            assignment
                .materials()
                .map(|it| it.bless(suite, model.as_deref_mut()))
                .flatten_ok()
                .collect()
        };
        let blessed = if suite.has_model() {
            let tools = Toolchain::new(!options.no_sandbox, 1, &options.secrets())?;
            crate::program::model::run(&tools, &assignment.suite, &assignment.support, |model| {
                bless_all(Some(model))
            })?
        } else {
            bless_all(None)?
        };
        if !suite.definition.has_mazes() && options.only.is_empty() {
            let lost = suite.files.keys().filter(|name| {
                name.ends_with(".expected") && blessed.iter().all(|it| it.file != **name)
            });
            orphans.extend(lost.map(|name| suite.path(name)));
        }
        for Blessed { check, file, text } in blessed {
            if options.selected().includes(&check) {
                all.push(Expected {
                    path: suite.path(&file),
                    old: suite.text(&file),
                    new: text,
                });
            }
        }
    }
    let is_same = |file: &Expected| {
        file.old
            .as_ref()
            .is_some_and(|old| lines(old) == lines(&file.new))
    };
    let (unchanged, changes): (Vec<Expected>, Vec<Expected>) = all.into_iter().partition(is_same);
    // Every file is written before anything is shown, so that a closed pipe cannot stop the job.
    for file in &changes {
        files::update(&file.path, &file.new)?;
    }
    let mut page = Page::for_terminal();
    for path in orphans {
        files::remove(&path)?;
        page.line(
            0,
            &format!("removed {}, which has lost its case", path.display()),
        );
    }
    for file in &changes {
        let did = if file.old.is_some() {
            "updated"
        } else {
            "created"
        };
        page.line(0, &format!("{did} {}", file.path.display()));
        if let Some(old) = file
            .old
            .as_ref()
            .filter(|_| !file.path.ends_with(SNAPSHOT_FILE))
        {
            page.evidence(2, &diff(old, &file.new));
        }
    }
    page.print()?;
    say(&format!(
        "{} written, {} unchanged",
        count(changes.len(), "expected file"),
        unchanged.len()
    ))?;
    Ok(Exit::Passed)
}
