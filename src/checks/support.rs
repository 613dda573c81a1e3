//! Our own Java, which is embedded as source: drivers, stand-ins and the students' kit.

use include_dir::{Dir, include_dir};

use crate::course::assignment::Layout;
use crate::files;
use crate::run::compiler::Sources;

static HOST: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/src/run/java/mazegrade");
static CLASSES: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/src/checks/java/cs367");
static PROJECT: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/src/checks/java/cmsc341");
pub static UNCHECKED: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/src/checks/java/unchecked");
pub static KIT: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/reference/java/cs367-kit");

/// The folder of the support classes that every JVM has on its class path.
pub const DRIVERS: &str = "drivers";
/// The folder of StackADT.
pub const ADT: &str = "adt";
pub const DRIVER_FILE: &str = "MazeSolverDriver.java";

/// The `.java` files of an embedded folder, by path.
pub fn java_sources(folder: &'static Dir<'static>) -> Sources {
    let mut sources = Sources::new();
    for (name, bytes) in files::embedded(folder) {
        if name.ends_with(".java") {
            sources.insert(name, String::from_utf8_lossy(bytes).into_owned());
        }
    }
    sources
}

/// The sources of p3.jar.
pub fn library() -> Sources {
    let mut sources = java_sources(&KIT);
    sources.remove(DRIVER_FILE);
    sources
}

fn inside(folder: &str, sources: Sources) -> Sources {
    let moved = |(path, text): (String, String)| (format!("{folder}/{path}"), text);
    sources.into_iter().map(moved).collect()
}

/// What grading a submission of `layout` needs, in batches that are compiled apart.
pub fn batches(layout: Layout) -> Vec<Sources> {
    let mut first = java_sources(&HOST);
    first.insert(
        "Watch.java".to_owned(),
        include_str!("java/Watch.java").to_owned(),
    );
    match layout {
        Layout::Classes => {
            first.extend(java_sources(&CLASSES));
            first.extend(inside(ADT, library()));
            vec![first, java_sources(&UNCHECKED)]
        }
        Layout::Project => {
            first.extend(inside(DRIVERS, java_sources(&PROJECT)));
            vec![first]
        }
    }
}
