//! What students are handed, apart from the cases.

use std::io::{Cursor, Write};

use anyhow::Result;
use mazegrade::{Maze, cs367};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::checks::support::{DRIVER_FILE, KIT, UNCHECKED, java_sources, library};
use crate::checks::toolchain::Toolchain;
use crate::course::Assignment;
use crate::course::assignment::Layout;
use crate::judge::structure::stack::EXCEPTION;
use crate::run::compiler::ClassFile;

/// Files by relative path.
pub type Files = Vec<(String, Vec<u8>)>;

/// Plain `java` runs out of stack near 16,000 calls, and a student may make several a square.
const SAFE_DEPTH: usize = 2000;
const STARTER_BUILD: &str = include_str!("../../reference/java/cmsc341/build.xml");
const PROJECT_SAMPLE: &str =
    "7 9\n#########\n#o....#.#\n#.###...#\n#.#*#.#.#\n#.#...#.#\n#...#...#\n#########\n";
const SAMPLES: [&str; 2] = [
    "4 4\n0 0\n3 3\n +  \n  + \n+   \n+++ \n",
    "6 9\n5 0\n0 8\n   +   + \n + + + + \n +   +   \n ++++++ +\n    +    \n ++   ++ \n",
];

/// Whether a student's program can take `maze` under plain `java`.
pub fn fits_plain_java(assignment: &Assignment, maze: &Maze) -> bool {
    if assignment.layout == Layout::Project {
        return true;
    }
    // The search recurses no deeper than the number of squares that it enters.
    let mut solver = cs367::MazeSolver::new(maze);
    solver.solve();
    solver.print_maze().matches(['o', '.']).count() <= SAFE_DEPTH
}

pub fn files(assignment: &Assignment) -> Result<Files> {
    if assignment.layout == Layout::Classes {
        return library_and_driver(&Toolchain::new(false, 1, &[])?);
    }
    let [_, unsolvable] = assignment.probes();
    Ok(vec![
        ("build.xml".to_owned(), STARTER_BUILD.into()),
        ("maze1.txt".to_owned(), PROJECT_SAMPLE.into()),
        (
            "maze2.txt".to_owned(),
            assignment.maze_file(&unsolvable, "").into(),
        ),
    ])
}

fn zipped(files: impl IntoIterator<Item = (String, impl AsRef<[u8]>)>) -> Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(name, SimpleFileOptions::default())?;
        archive.write_all(bytes.as_ref())?;
    }
    Ok(archive.finish()?.into_inner())
}

/// p3.jar and its sources, the driver, two mazes and their output.
fn library_and_driver(tools: &Toolchain) -> Result<Files> {
    // StackADT needs some exception to compile against. The student writes the real one.
    let mut sources = library();
    sources.extend(java_sources(&UNCHECKED));
    let classes = tools.compile_ours(&sources, &["--release", "8"])?;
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
