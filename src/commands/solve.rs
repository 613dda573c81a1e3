//! `solve`: the reference at work on one maze.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use mazegrade::Format;

use crate::course::assignment::BUILT_IN;
use crate::files;

pub fn solve(path: &Path, agenda: Option<&str>, named: Option<&str>) -> Result<()> {
    let bytes = files::read(path)?;
    let text = mazegrade::decode(&bytes);
    let format = Format::detect(&text);
    let assignment = BUILT_IN
        .iter()
        .find(|it| named.map_or(it.format() == format, |name| name == it.name));
    let assignment = assignment.context("no assignment has this maze's format")?;
    let parsed = assignment
        .parse(&text)
        .map_err(|error| anyhow!("{}:{error}", path.display()))?;
    for warning in &parsed.warnings {
        super::tell(&format!("warning: {}: {warning}", path.display()));
    }

    let mut modes = assignment.modes().iter().copied();
    let mode = modes
        .find(|mode| agenda.is_none() || mode.map(|kind| kind.to_string()).as_deref() == agenda);
    let mode = mode.with_context(|| {
        format!(
            "{} is a {} maze, which takes no --agenda",
            path.display(),
            assignment.name
        )
    })?;
    Ok(std::io::stdout().write_all(assignment.expected(&parsed.maze, mode).as_bytes())?)
}
