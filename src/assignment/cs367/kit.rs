//! What CS367 students are handed: p3.jar, the driver, two mazes and their output.

use std::io::{Cursor, Write};

use anyhow::Result;
use mazegrade::{Maze, cs367};
use zip::write::{SimpleFileOptions, ZipWriter};

use super::{DRIVER_FILE, EXCEPTION, KIT, UNCHECKED, library};
use crate::assignment::Files;
use crate::grade::{Grader, java_sources};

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

pub fn files(grader: &Grader) -> Result<Files> {
    // StackADT needs some exception to compile against. The student writes the real one.
    let mut sources = library();
    sources.extend(java_sources(&UNCHECKED));
    let mut jar = ZipWriter::new(Cursor::new(Vec::new()));
    for class in grader.compile_ours(&sources, &["--release", "8"])?.iter().filter(|class| class.name != EXCEPTION) {
        jar.start_file(class.entry().0, SimpleFileOptions::default())?;
        jar.write_all(&class.bytes)?;
    }
    let transcript = |text: &str| cs367::transcript(&cs367::parse(text).expect("the samples are valid").maze);
    Ok(vec![
        ("p3.jar".to_owned(), jar.finish()?.into_inner()),
        (DRIVER_FILE.to_owned(), java_sources(&KIT)[DRIVER_FILE].clone().into_bytes()),
        ("maze1.txt".to_owned(), SAMPLES[0].into()),
        ("maze2.txt".to_owned(), SAMPLES[1].into()),
        ("output.txt".to_owned(), SAMPLES.map(transcript).concat().into_bytes()),
    ])
}
