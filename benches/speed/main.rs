//! The figures in docs/performance.md. `cargo bench` runs every part, and `cargo bench -- class scale` those named.

#[path = "../shared/busy.rs"]
mod busy;
mod commands;
#[allow(dead_code)]
#[path = "../../tests/suite/graded_class.rs"]
mod graded_class;
mod junit;
mod marking;
#[allow(dead_code)]
#[path = "../../tests/suite/marking_server.rs"]
mod marking_server;
mod mixed;
#[allow(dead_code)]
#[path = "../../tests/suite/rig.rs"]
mod rig;
#[allow(dead_code)]
#[path = "../../tests/suite/sample_table.rs"]
mod sample_table;
mod script;

use std::process::{Command, Stdio};
use std::time::Instant;

use busy::busy_time;
use mixed::Styles;
use rig::{Rig, files_in, model, project, submissions};

const STUDENTS: usize = 300;
/// Each maze is run with both agendas, which makes 40 cases.
const MAZES: usize = 20;

struct Cost {
    seconds: f64,
    /// The peak resident memory of mazegrade itself, without the JVMs.
    megabytes: f64,
}

impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.3} s, {:.0} MB", self.seconds, self.megabytes)
    }
}

/// Runs mazegrade with its stdout in the file `stdout`.
fn measure(rig: &Rig, arguments: &str) -> Cost {
    measure_command(rig, rig.command(arguments))
}

fn measure_command(rig: &Rig, mut command: Command) -> Cost {
    let stdout = std::fs::File::create(rig.path("stdout")).unwrap();
    let began = Instant::now();
    let mut child = command
        .stdout(stdout)
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut kilobytes = 0.0;
    while child.try_wait().unwrap().is_none() {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let peak = status.lines().find_map(|line| {
            line.strip_prefix("VmHWM:")?
                .trim_end_matches("kB")
                .trim()
                .parse()
                .ok()
        });
        kilobytes = peak.unwrap_or(kilobytes);
        std::thread::sleep((began.elapsed() / 100).min(std::time::Duration::from_millis(200)));
    }
    assert!(child.wait().unwrap().code() < Some(2), "{command:?} failed");
    Cost {
        seconds: began.elapsed().as_secs_f64(),
        megabytes: kilobytes / 1024.0,
    }
}

fn median(rig: &Rig, arguments: &str) -> Cost {
    middle((0..5).map(|_| measure(rig, arguments)).collect())
}

fn middle(mut costs: Vec<Cost>) -> Cost {
    costs.sort_by(|left, right| left.seconds.total_cmp(&right.seconds));
    costs.swap_remove(costs.len() / 2)
}

/// Writes distinct submissions in the folder `name`. Every fifth searches in the wrong order, and
/// every second has a build file of its own.
fn write_class(rig: &Rig, name: &str, assignment: &str, students: usize) {
    for student in 0..students {
        let folder = format!("{name}/student{student:04}");
        rig.put(&folder, model(assignment));
        let (file, right, wrong) = match assignment {
            "cs367" => (
                "MazeSolver.java",
                "goSouth(to) || goEast(to)",
                "goEast(to) || goSouth(to)",
            ),
            _ => ("src/proj2/Maze.java", "{1, 0}, {0, 1}", "{0, 1}, {1, 0}"),
        };
        let file = format!("{folder}/{file}");
        rig.edit(
            &file,
            "public void",
            &format!("int own{student}_LINE; public void"),
        );
        let numbered: Vec<String> = rig
            .read(&file)
            .lines()
            .zip(0..)
            .map(|(line, number)| line.replace("_LINE", &format!("_{number}")))
            .collect();
        rig.write(&file, numbered.join("\n"));
        if student % 5 == 4 {
            rig.edit(&file, right, wrong);
        }
        if assignment == "cmsc341" && student % 2 == 1 {
            let build_file = format!("{folder}/build.xml");
            rig.edit(&build_file, "\"bin\"", &format!("\"bin{student}\""));
        }
    }
}

/// Asserts that the last report graded everyone, and gave full marks to four in five.
fn check_report(rig: &Rig, students: usize) {
    let graded = submissions(&rig.read("stdout"));
    assert_eq!(
        graded
            .iter()
            .filter(|submission| submission["score"] == submission["max_score"])
            .count(),
        students - students / 5
    );
}

/// Writes and blesses forty cases in `cases`.
fn forty_cases(rig: &Rig) {
    let shipped = files_in(&project("cases/cmsc341"));
    rig.put(
        "cases/cmsc341",
        shipped
            .into_iter()
            .filter(|(name, _)| name.ends_with(".maze"))
            .take(MAZES),
    );
    rig.run("cases --bless", 0);
}

/// The walls of a square maze with one corridor that winds through every other row, which is the
/// longest path there can be.
fn is_wall(side: usize, row: usize, col: usize) -> bool {
    let is_border = row.min(col) == 0 || row.max(col) == side - 1;
    let gap = if row.is_multiple_of(4) { 1 } else { side - 2 };
    let is_open = row % 2 == 1 || col == gap;
    is_border || !is_open
}

fn solve(rig: &Rig) {
    println!(
        "mazegrade cases/: {}",
        median(rig, &project("cases").display().to_string())
    );
    for side in [1000, 3162] {
        let ends = [
            mazegrade::Position::new(1, 1),
            mazegrade::Position::new(side - 3, side / 2),
        ];
        let maze = mazegrade::Maze::from_fn(side, side, ends[0], ends[1], |at| {
            is_wall(side, at.row, at.col)
        })
        .unwrap();
        rig.write("cs367.maze", mazegrade::cs367::file_text(&maze));
        rig.write("cmsc341.maze", mazegrade::cmsc341::render(&maze, &[]));
        for arguments in [
            "cs367.maze",
            "cmsc341.maze --agenda stack",
            "cmsc341.maze --agenda queue",
        ] {
            println!(
                "{side} x {side}, solve {arguments}: {}",
                median(rig, &format!("solve {arguments}"))
            );
        }
    }
}

fn mazes_only(rig: &Rig, students: usize) -> Cost {
    forty_cases(rig);
    write_class(rig, "class", "cmsc341", students);
    let cost = measure(
        rig,
        "cases --class class --only mazes --out results --format json",
    );
    check_report(rig, students);
    println!("{students} submissions, 40 cases: {cost}");
    cost
}

fn scale(rig: &Rig) {
    let small = mazes_only(&Rig::new(), STUDENTS).seconds;
    let large = mazes_only(rig, 10 * STUDENTS).seconds;
    println!(
        "ten times the class takes {:.1} times as long",
        large / small
    );
}

/// Grades the folder `class`, in which all without a bug must get full marks.
fn grade_mixed(rig: &Rig, course: &str) -> Cost {
    let arguments = format!("{course} --class class --out results --format json");
    println!(
        "one submission: {}",
        median(rig, &format!("{course} --submission class/student0000"))
    );
    let cost = measure(rig, &arguments);
    for (student, graded) in submissions(&rig.read("stdout")).iter().enumerate() {
        assert!(
            mixed::has_a_bug(student) || graded["score"] == 90.0,
            "{graded}"
        );
    }
    println!("{STUDENTS} submissions, whole rubric: {cost}");
    println!("unchanged regrade: {}", median(rig, &arguments));
    cost
}

fn class(rig: &Rig) {
    let styles = Styles::read("benches/speed/styles");
    styles.write_class(rig, "class", STUDENTS, true);
    let ours = grade_mixed(rig, "");
    let theirs = script::seconds_a_student(rig, &styles) * STUDENTS as f64;
    println!(
        "the script: {theirs:.0} s, which is {:.1} times as long",
        theirs / ours.seconds
    );
}

fn trees(rig: &Rig) {
    mixed::SEARCH_TREE.write_class(rig, STUDENTS);
    grade_mixed(rig, "course");
    time_the_correct(rig, "course");
}

/// Takes the faulty submissions out of the folder `class`, and grades the rest.
fn time_the_correct(rig: &Rig, course: &str) {
    for student in (0..STUDENTS).filter(|&student| mixed::has_a_bug(student)) {
        rig.remove(&format!("class/student{student:04}"));
    }
    let before = busy_time();
    let correct = rig.grade(&format!("{course} --class class"), 0).len();
    let seconds = (busy_time() - before).as_secs_f64() / correct as f64;
    println!("a correct submission: {seconds:.2} CPU seconds");
}

fn junit_tests(rig: &Rig) {
    junit::write_class(rig, STUDENTS);
    let ours = grade_mixed(rig, "tested");
    let theirs = junit::script_seconds(rig) * STUDENTS as f64;
    println!(
        "javac and JUnitCore: {theirs:.0} s, which is {:.1} times as long",
        theirs / ours.seconds
    );
    time_the_correct(rig, "tested");
}

fn console(rig: &Rig) {
    mixed::CHECKOUT.write_class(rig, STUDENTS);
    grade_mixed(rig, "course");
}

fn runaways(rig: &Rig) {
    for (assignment, name) in [
        ("cs367", "solve-loops"),
        ("cs367", "path-printed-for-ever"),
        ("cs367", "pop-loops"),
        ("cmsc341", "loops-always"),
        ("cmsc341", "prints-always"),
        ("cmsc341", "allocates-always"),
    ] {
        sample_table::lay_out(rig, name, assignment, name);
        let before = busy_time();
        rig.run(&format!("--submission {name}"), 1);
        let seconds = (busy_time() - before).as_secs_f64();
        println!("{assignment}, {name}: {seconds:.1} CPU seconds");
    }
}

/// The results are those of a real run on the full rubric. Each timed run has a cost of its own,
/// so that each moves totals and rewrites feedback.
fn reprice(rig: &Rig) {
    const GRADE: &str = "cases --class class --out results --format json";
    const RUBRIC: &str = "cases/cs367/rubric.toml";
    rig.put("cases/cs367", files_in(&project("cases/cs367")));
    write_class(rig, "class", "cs367", STUDENTS);
    measure(rig, GRADE);
    check_report(rig, STUDENTS);

    let mut rubric: toml::Table = rig.read(RUBRIC).parse().unwrap();
    let mut costs = Vec::new();
    for price in [6.0, 7.0, 8.0, 9.0, 10.0] {
        rubric["costs"]["search-order"] = price.into();
        rig.write(RUBRIC, rubric.to_string());
        costs.push(measure_command(rig, rig.without_jdk(GRADE)));
        check_report(rig, STUDENTS);
        let graded = submissions(&rig.read("stdout"));
        let repriced = graded
            .iter()
            .filter(|submission| submission["score"] == 90.0 - price);
        assert_eq!(repriced.count(), STUDENTS / 5);
    }
    println!(
        "{STUDENTS} submissions, repriced without a JDK: {}",
        middle(costs)
    );
}

fn main() {
    let named: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    let wanted = |part: &str| named.is_empty() || named.iter().any(|name| name == part);
    for (part, run) in [
        ("solve", solve as fn(&Rig)),
        ("class", class),
        ("trees", trees),
        ("junit", junit_tests),
        ("console", console),
        ("commands", commands::time_each),
        ("runaways", runaways),
        ("reprice", reprice),
        ("scale", scale),
        ("marking", |_| marking::pages()),
    ] {
        if wanted(part) {
            run(&Rig::new());
        }
    }
}
