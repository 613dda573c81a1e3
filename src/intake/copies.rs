//! Several sources of one class, of which a later replaces a student in an earlier.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::class::{Download, Handin};
use super::project::{file_name, without_copy_suffix};
use super::upload::id_of;
use crate::result::{Evidence, Platform, Replacement};
use crate::text::decode;

/// The class, and by id each replacement that was made in it.
pub fn merge(
    sources: &[PathBuf],
    skipped: &[PathBuf],
    platform: Option<Platform>,
) -> Result<(Download, BTreeMap<String, Replacement>)> {
    let mut class: BTreeMap<String, (String, Handin)> = BTreeMap::new();
    let mut replacements = BTreeMap::new();
    let (mut unclaimed, mut remarks) = (Vec::new(), Vec::new());
    for (index, source) in sources.iter().enumerate() {
        let download = Download::at(source, skipped, platform)?;
        unclaimed.extend(download.unclaimed);
        remarks.extend(download.remarks);
        let counted = name_of(source, sources);
        for mut handin in download.handins {
            let id = handin.student.id.clone();
            if let Some((replaced, earlier)) = class.remove(&id) {
                let replacement = Replacement {
                    counted: counted.clone(),
                    replaced,
                    differences: differences(&earlier, &handin),
                };
                replacements.insert(id.clone(), replacement);
                // A copy that was sent by email is still that student's, handed in at that time.
                if handin.student.platform.is_plain() {
                    handin.student = earlier.student;
                    handin.handed_in = earlier.handed_in;
                    handin.names = earlier.names;
                }
            } else if index > 0 {
                remarks.push(format!("{id} is only in {counted}, and replaces nobody"));
            }
            class.insert(id, (counted.clone(), handin));
        }
    }
    let download = Download {
        handins: class.into_values().map(|(_, handin)| handin).collect(),
        unclaimed,
        remarks,
    };
    Ok((download, replacements))
}

/// What reports call `source`. Students read it, so it has no more folders than tell it apart.
fn name_of(source: &Path, sources: &[PathBuf]) -> String {
    let name = id_of(source);
    if sources.iter().filter(|it| id_of(it) == name).count() == 1 {
        return name;
    }
    let whole: Vec<_> = source.iter().collect();
    let end: PathBuf = whole[whole.len().saturating_sub(2)..].iter().collect();
    end.display().to_string()
}

/// The files that are graded, by name, since two copies seldom have the same folders.
fn texts(handin: &Handin) -> BTreeMap<String, String> {
    let mut texts = BTreeMap::new();
    for (path, bytes) in handin.read().unwrap_or_default().files {
        let name = without_copy_suffix(file_name(&path));
        if [".java", ".xml", ".txt"]
            .iter()
            .any(|it| name.ends_with(it))
        {
            let text: &mut String = texts.entry(name).or_default();
            text.push_str(&decode(&bytes).replace("\r\n", "\n"));
        }
    }
    texts
}

fn differences(earlier: &Handin, later: &Handin) -> Vec<(String, Evidence)> {
    let (mut before, mut after) = (texts(earlier), texts(later));
    for name in after.keys() {
        before.entry(name.clone()).or_default();
    }
    let mut found = Vec::new();
    for (name, old) in before {
        let new = after.remove(&name).unwrap_or_default();
        if old != new {
            found.push((name, Evidence::edit(&old, &new)));
        }
    }
    found
}
