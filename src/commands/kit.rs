//! What CS367 students are handed: p3.jar and its sources, the driver, two mazes and their output.

use std::io::{Cursor, Write};

use anyhow::Result;
use mazegrade::{Maze, cs367};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::checks::Files;
use crate::checks::cs367::{DRIVER_FILE, EXCEPTION, KIT, UNCHECKED, library};
use crate::grade::{Grader, java_sources};
use crate::run::compiler::ClassFile;

/// Plain `java` runs out of stack near 16,000 calls, and a student may make several for each square.
pub const SAFE_DEPTH: usize = 2000;
const SAMPLES: [&str; 2] = [
    "4 4\n0 0\n3 3\n +  \n  + \n+   \n+++ \n",
    "6 9\n5 0\n0 8\n   +   + \n + + + + \n +   +   \n ++++++ +\n    +    \n ++   ++ \n",
];

/// A bound on how deep the search recurses: the number of squares that it enters.
pub fn deepest_call(maze: &Maze) -> usize {
    let mut solver = cs367::MazeSolver::new(maze);
    solver.solve();
    solver.print_maze().matches(['o', '.']).count()
}

fn zipped(files: impl IntoIterator<Item = (String, impl AsRef<[u8]>)>) -> Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(name, SimpleFileOptions::default())?;
        archive.write_all(bytes.as_ref())?;
    }
    Ok(archive.finish()?.into_inner())
}

pub fn files(grader: &Grader) -> Result<Files> {
    // StackADT needs some exception to compile against. The student writes the real one.
    let mut sources = library();
    sources.extend(java_sources(&UNCHECKED));
    let classes = grader.compile_ours(&sources, &["--release", "8"])?;
    let transcript =
        |text: &str| cs367::transcript(&cs367::parse(text).expect("the samples are valid").maze);
    Ok(vec![
        (
            "p3.jar".to_owned(),
            zipped(
                classes
                    .iter()
                    .filter(|class| class.name != EXCEPTION)
                    .map(ClassFile::entry),
            )?,
        ),
        ("p3-sources.zip".to_owned(), zipped(library())?),
        (
            DRIVER_FILE.to_owned(),
            java_sources(&KIT)[DRIVER_FILE].clone().into_bytes(),
        ),
        ("maze1.txt".to_owned(), SAMPLES[0].into()),
        ("maze2.txt".to_owned(), SAMPLES[1].into()),
        (
            "output.txt".to_owned(),
            SAMPLES.map(transcript).concat().into_bytes(),
        ),
    ])
}
