//! Our own Java, which is embedded as source: drivers, stand-ins and the students' kit.

use include_dir::{Dir, include_dir};
use itertools::Itertools;
use regex_lite::Captures;

use crate::course::Assignment;
use crate::course::assignment::Layout;
use crate::files;
use crate::java::class_file::Sources;
use crate::kinds::junit::listing::Framework;
use crate::text::pattern;

static HOST: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/src/run/java/mazegrade");
static CLASSES: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/src/kinds/calls/java");
static PROBES: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/src/program/java");
static JUNIT: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/src/kinds/junit/java");
static KIT: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/reference/java/cs367-kit");

/// The folder of the support classes that every JVM has on its class path.
pub const DRIVERS: &str = "drivers";
/// The folder of the classes that students are given, and that are loaded with their own.
pub const LIBRARY: &str = "library";
/// The folder of our Stack.
pub const OUR_STACK: &str = "stack";
const DRIVER_FILE: &str = "MazeSolverDriver.java";

/// The `.java` files of an embedded folder, by path.
fn java_sources(folder: &'static Dir<'static>) -> Sources {
    let mut sources = Sources::new();
    for (name, bytes) in files::embedded(folder) {
        if name.ends_with(".java") {
            sources.insert(name, String::from_utf8_lossy(bytes).into_owned());
        }
    }
    sources
}

/// `text` inside the quotes of a Java string or character.
pub fn escaped(text: &str) -> String {
    let unit = |unit: u16| match u8::try_from(unit).map(char::from) {
        Ok(c @ ('"' | '\'' | '\\')) => format!("\\{c}"),
        Ok(c) if c.is_ascii_control() => format!("\\{unit:03o}"),
        Ok(c) if c.is_ascii() => c.to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    text.encode_utf16().map(unit).collect()
}

/// Sources that students' code meets, in the names and the symbols of `assignment`.
fn for_course(assignment: &Assignment, sources: Sources) -> Sources {
    let (names, dialect) = (&assignment.names, &assignment.dialect);
    // What is called on a list or on our stack's workings is no member that a course can rename.
    let word = pattern!(r"(?:lines|workings)\.\w+|\w+");
    let rename = |found: &Captures<'_>| names.of(&found[0]).to_owned();
    let constant = pattern!(r#"\b(WALL|CLEAR|DEAD_END|ON_PATH|SEPARATOR) = (?:'.'|"")"#);
    let fill = |found: &Captures<'_>| {
        let symbol = match &found[1] {
            "WALL" => dialect.wall,
            "CLEAR" => dialect.open,
            "DEAD_END" => dialect.dead_end,
            "ON_PATH" => dialect.path,
            _ => return format!("SEPARATOR = \"{}\"", escaped(&dialect.separator)),
        };
        format!("{} = '{}'", &found[1], escaped(&symbol.to_string()))
    };
    let mut changed = Sources::new();
    for (path, text) in sources {
        let text = word.replace_all(&text, rename);
        let text = constant.replace_all(&text, fill).into_owned();
        changed.insert(names.in_own(&path), text);
    }
    changed
}

/// The sources of p3.jar.
pub fn library(assignment: &Assignment) -> Sources {
    let mut sources = java_sources(&KIT);
    sources.remove(DRIVER_FILE);
    for_course(assignment, sources)
}

/// The name and the text of the driver that students try their solver with.
pub fn students_driver(assignment: &Assignment) -> Sources {
    let mut sources = java_sources(&KIT);
    sources.retain(|path, _| path == DRIVER_FILE);
    for_course(assignment, sources)
}

/// An exception for StackADT to be compiled against, which asks nothing of its callers.
pub fn unchecked_exception(assignment: &Assignment) -> Sources {
    let mut sources = java_sources(&CLASSES);
    sources.retain(|path, _| path.starts_with("unchecked"));
    for_course(assignment, sources)
}

/// The path and the text of our Stack.
pub fn our_stack(assignment: &Assignment) -> Sources {
    let mut sources = java_sources(&CLASSES);
    sources.retain(|path, _| path.starts_with(OUR_STACK));
    for_course(assignment, sources)
}

/// What runs one test of `framework`.
pub fn junit_driver(framework: Framework) -> Sources {
    let other = match framework {
        Framework::Junit4 => "Junit5",
        Framework::Junit5 => "Junit4",
    };
    let mut sources = java_sources(&JUNIT);
    sources.retain(|path, _| !path.starts_with(other));
    sources
}

fn inside(folder: &str, sources: Sources) -> Sources {
    let moved = |(path, text): (String, String)| (format!("{folder}/{path}"), text);
    sources.into_iter().map(moved).collect()
}

/// What grading `assignment` needs, in batches that are compiled apart. The classes of each source
/// belong in the folder that its path starts with.
pub fn batches(assignment: &Assignment) -> Vec<Sources> {
    let mut host = java_sources(&HOST);
    host.extend(java_sources(&PROBES));
    let pairs = assignment.names.changed();
    let pairs = pairs.map(|(old, own)| format!("\"{old}\", \"{}\"", escaped(own)));
    let names = format!("NAMES = {{{}}}", pairs.collect_vec().join(", "));
    for text in host.values_mut() {
        *text = text.replace("NAMES = {}", &names);
    }
    let mut first = inside(DRIVERS, host);
    if assignment.layout == Layout::Project {
        let drivers = [
            (
                "AgendaDriver.java",
                include_str!("../kinds/mazes/agendas/AgendaDriver.java"),
            ),
            (
                "AntDriver.java",
                include_str!("../kinds/ant/AntDriver.java"),
            ),
        ];
        first.extend(drivers.map(|(name, text)| (format!("{DRIVERS}/{name}"), text.to_owned())));
        return vec![first];
    }
    let drivers = [
        (
            "MazeDriver.java",
            include_str!("../kinds/mazes/MazeDriver.java"),
        ),
        (
            "TestStackDriver.java",
            include_str!("../kinds/tests/TestStackDriver.java"),
        ),
    ];
    first.extend(drivers.map(|(name, text)| (format!("{DRIVERS}/{name}"), text.to_owned())));
    let sources = java_sources(&CLASSES)
        .into_iter()
        .filter(|it| !it.0.starts_with("unchecked"));
    let (drivers, stand_ins): (Sources, Sources) =
        sources.partition(|(path, _)| path.starts_with(DRIVERS));
    first.extend(drivers);
    first.extend(for_course(assignment, stand_ins));
    first.extend(inside(LIBRARY, library(assignment)));
    vec![first, unchecked_exception(assignment)]
}
