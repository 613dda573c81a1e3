//! Refuses a run that would spoil its results folder, before anything is written there.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::grade::choose_assignment;
use crate::intake::copies::Counted;
use crate::intake::project::Project;
use crate::kinds::assignment::Assignment;
use crate::store::{Folder, GRADEBOOK};

/// About this many submissions are opened to tell which assignment a class answers.
const SAMPLE: usize = 40;

/// For a run on the submissions `ids`, which are not a class.
pub fn admit_submissions(folder: &Folder, ids: &[String]) -> Result<()> {
    ensure!(
        !folder.earlier().is_some_and(|it| it.are_of_a_class(ids)),
        "{} holds the results of a class, which this run would replace. Give another --out. \
         To regrade one student, put their files in the class and run --class again",
        folder.path().display()
    );
    Ok(())
}

pub fn admit_class(
    folder: &Folder,
    assignments: &[Assignment],
    students: &[Counted],
) -> Result<()> {
    let earlier = folder.earlier().filter(|it| it.are_of_a_class(&[]));
    let Some(assignment) = earlier.and_then(|it| it.assignment()) else {
        return Ok(());
    };
    let (mut with_java, mut alike) = (0, 0);
    for student in students.iter().step_by(1 + students.len() / SAMPLE) {
        let Ok(project) = student.handin.read().map(Project::new) else {
            continue;
        };
        if project.require_java().is_ok() {
            with_java += 1;
        }
        if choose_assignment(assignments, &project)
            .is_ok_and(|it| it.suite.definition.name == assignment)
        {
            alike += 1;
        }
    }
    // A class may mix assignments, and a stray submission must not decide either way.
    ensure!(
        3 * alike >= with_java,
        "{} holds a class's results and marks for {assignment}, and this class would not be \
         graded as {assignment}. Give each assignment an --out of its own",
        folder.path().display()
    );
    Ok(())
}

/// The filled copy must not replace the download, by whatever path that is named.
pub fn admit_gradebook(folder: &Folder, download: &Path) -> Result<()> {
    let identity = |path: &Path| fs::metadata(path).ok().map(|it| (it.dev(), it.ino()));
    let copy = identity(&folder.path().join(GRADEBOOK));
    ensure!(
        copy.is_none() || copy != identity(download),
        "--gradebook {} is where the filled copy is written. \
         Keep your download under another name, and give that",
        download.display()
    );
    Ok(())
}
