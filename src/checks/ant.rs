//! Tries the three targets of build.xml with real ant, each judged apart and by its effect, not by ant's status.

use std::time::Duration;

use anyhow::{Result, anyhow};

use super::buildfile::{BuildFile, rank};
use super::compile::needs_sources;
use super::main_class::MainClass;
use super::toolchain::GradingContext;
use crate::checks::build::Build;
use crate::checks::results::CheckResults;
use crate::intake::project::{BUILD_FILE, Project, Source};
use crate::judge::ending::abnormal_exit;
use crate::result::observation::{Limits, Observation};
use crate::result::{Evidence, FindingId, Group, Verdict};
use crate::run::command::MAZE_FILE;
use crate::run::jvm::{Jvm, QUICK_START, Request, Setup};
use crate::text::{lines, pattern};

type Files = Vec<(String, Vec<u8>)>;

const CHECKS: [&str; 3] = ["default", "run", "doc"];
const STAND_IN: &str = include_str!("java/StandIn.java");
const LOG_LINES: usize = 20;

/// The project as ant is given it, and what `ant run` should print.
struct Tree {
    files: Files,
    main: String,
    rows: Vec<String>,
}

/// Where `source` goes. An LMS flattens folders, and then build.xml's `src` has to be made again.
fn place(source: &Source, flattened: bool) -> String {
    match flattened || source.path.starts_with("../") {
        true => format!(
            "src/{}.java",
            source
                .qualified()
                .replace(['.', '\\'], "/")
                .trim_start_matches('/')
        ),
        false => source.path.clone(),
    }
}

impl Tree {
    /// `None` if no source has a main method.
    fn new(
        probe: &str,
        project: &Project,
        build: &Build,
        main: Option<MainClass>,
        notes: &mut Vec<String>,
    ) -> Option<Self> {
        let script = mazegrade::decode(&project.files[BUILD_FILE]);
        let flattened = project
            .sources
            .iter()
            .all(|source| !source.path.contains('/'))
            && pattern!(r#"["'/]src["'/]"#)
                .is_match(&pattern!(r#"name\s*=\s*["']src["']"#).replace_all(&script, ""));
        notes.extend(flattened.then(|| {
            "put the sources under src/ for ant, where build.xml looks for them".to_owned()
        }));
        // Pages that are there already must not pass for the work of `ant doc`.
        let kept = |path: &str| {
            !path.starts_with("../") && (!path.ends_with(".html") || path.contains("overview."))
        };
        let mut files: Files = project
            .folders
            .iter()
            .map(|folder| (folder.clone(), Vec::new()))
            .collect();
        files.extend(
            project
                .files
                .iter()
                .filter(|(path, _)| kept(path))
                .map(|(path, bytes)| (path.clone(), bytes.clone())),
        );
        files.push((MAZE_FILE.to_owned(), probe.into()));

        let (main, output) = if let Some(MainClass {
            name: main,
            output: Some(output),
        }) = main
        {
            let sound = project.sources.iter().filter(|source| !build.broke(source));
            files.extend(
                sound.map(|source| (place(source, flattened), ascii(&source.text).into_bytes())),
            );
            notes.extend(
                (!build.errors.is_empty())
                    .then(|| "ant was given only the sources that compile".to_owned()),
            );
            (main, output)
        } else {
            let declared = BuildFile::of(project).mains();
            let mains = project.sources.iter().filter(|source| source.has_main());
            let source = mains.min_by_key(|source| rank(&declared, &source.qualified()))?;
            let package = if source.package.is_empty() {
                String::new()
            } else {
                format!("package {};\n", source.package)
            };
            files.push((
                place(source, flattened),
                (package + &STAND_IN.replace("StandIn", source.class())).into_bytes(),
            ));
            notes.push(
                "the program does not run, so build.xml was tried on a stand-in for it".to_owned(),
            );
            (source.qualified(), probe.to_owned())
        };
        let rows = lines(&output)
            .into_iter()
            .filter(|line| line.contains('#'))
            .map(|row| row.trim().to_owned());
        Some(Self {
            files,
            main,
            rows: rows.collect(),
        })
    }
}

/// Java source with other characters as escapes, so that it compiles whichever encoding build.xml names.
fn ascii(source: &str) -> String {
    let unit = |unit: u16| {
        if unit < 128 {
            char::from(unit as u8).to_string()
        } else {
            format!("\\u{unit:04x}")
        }
    };
    if source.is_ascii() {
        source.to_owned()
    } else {
        source.encode_utf16().map(unit).collect()
    }
}

/// One way to start ant: its library in a JVM that the targets share, or its own launcher each time.
struct AntRunner<'a> {
    jvm: Jvm<'a>,
    limits: Limits,
    by_launcher: bool,
    stopped: bool,
}

impl AntRunner<'_> {
    fn run(&mut self, arguments: &[&str]) -> Result<Observation> {
        let mut arguments: Vec<String> = arguments
            .iter()
            .map(|&argument| argument.to_owned())
            .collect();
        // One target that never ends is charged in full. The others get what any sound target needs.
        let limits = if self.stopped {
            self.limits.with_cpu(self.limits.cpu / 3)
        } else {
            self.limits
        };
        let seen = if self.by_launcher {
            arguments.insert(0, "-nouserlib".to_owned());
            let request = Request {
                main: "org.apache.tools.ant.launch.Launcher".to_owned(),
                arguments,
                ..Request::default()
            };
            self.jvm
                .setup
                .fresh(self.jvm.work_dir(), &request, &limits)?
        } else {
            self.jvm.shared(
                &Request {
                    main: "mazegrade.AntDriver".to_owned(),
                    arguments,
                    ..Request::default()
                },
                &limits,
            )?
        };
        self.stopped |= seen.timed_out();
        Ok(seen)
    }

    fn made(&self, ending: &str) -> bool {
        self.jvm
            .work_dir()
            .files()
            .iter()
            .any(|path| path.ends_with(ending) && !path.contains("overview."))
    }

    /// Tries each target that has not yet passed, and the default one first if `run` needs it.
    fn try_targets(
        &mut self,
        tree: &Tree,
        build: &Build,
        verdicts: &mut [Verdict; 3],
    ) -> Result<()> {
        self.jvm.lay_out(&tree.files)?;
        let class_file = format!("{}.class", tree.main.replace('.', "/"));
        if !verdicts[0].passed() || !verdicts[1].passed() {
            let seen = self.run(&[])?;
            verdicts[0] = judge(
                &seen,
                self.made(&class_file),
                "`ant` does not compile the program",
            );
        }
        if !verdicts[1].passed() {
            if !verdicts[0].passed() {
                // So that `run` does not pay for the default target: give it classes, by any means there are.
                let classes = build
                    .files
                    .iter()
                    .map(|class| (format!("bin/{}", class.entry().0), class.bytes.clone()));
                self.jvm
                    .lay_out(&tree.files.iter().cloned().chain(classes).collect::<Files>())?;
                self.run(&["compile"])?;
            }
            let maze = self.jvm.work_dir().path().join(MAZE_FILE);
            let seen = self.run(&[&format!("-Dargs={} queue", maze.display()), "run"])?;
            let mut printed = seen.stdout.lines();
            let solved = tree
                .rows
                .iter()
                .all(|row| printed.any(|line| line.contains(row)));
            verdicts[1] = judge(
                &seen,
                solved,
                "`ant -Dargs=\"MAZE queue\" run` does not run the program on those arguments",
            );
            let wanted = Evidence::output(
                "The mazes that it should have printed",
                &tree.rows.join("\n"),
                LOG_LINES,
            );
            verdicts[1].evidence.extend(wanted.filter(|_| !solved));
        }
        if !verdicts[2].passed() {
            let seen = self.run(&["doc"])?;
            verdicts[2] = judge(&seen, self.made(".html"), "`ant doc` makes no javadoc");
        }
        Ok(())
    }
}

fn judge(seen: &Observation, worked: bool, problem: &str) -> Verdict {
    if let Some(limit) = abnormal_exit(seen).filter(|_| seen.stopped()) {
        return Verdict::fail(
            FindingId::AntTarget,
            format!("{problem}: it {}", limit.message),
        );
    }
    let noise =
        pattern!(r"^Total time|^Buildfile:|Picked up JAVA_TOOL_OPTIONS|^\s*(\[\w+\])?\s+at ");
    let log: Vec<&str> = seen
        .stdout
        .lines()
        .chain(seen.stderr.lines())
        .filter(|line| !noise.is_match(line))
        .collect();
    if worked {
        Verdict::pass()
    } else {
        Verdict::fail(FindingId::AntTarget, problem).showing(Evidence::output(
            "What ant printed",
            &log.join("\n"),
            LOG_LINES,
        ))
    }
}

pub fn check(
    context: &GradingContext<'_>,
    project: &Project,
    build: &Build,
    main: Option<MainClass>,
    results: &mut CheckResults<'_>,
) -> Result<()> {
    if !project.files.contains_key(BUILD_FILE) {
        results.fill(
            Group::Ant,
            &Verdict::skipped(Group::Files.check(BUILD_FILE), BUILD_FILE),
        );
        return Ok(());
    }
    let installed = match &context.tools.ant {
        Ok(ant) => ant,
        Err(reason) => {
            results.fill(Group::Ant, &Verdict::error(reason.to_string()));
            return Ok(());
        }
    };
    let assignment = &context.suite.assignment;
    let probe = assignment.maze_file(&assignment.probes()[0], "");
    let Some(tree) = Tree::new(&probe, project, build, main, &mut results.notes) else {
        results.fill(Group::Ant, &needs_sources("a class with a main method"));
        return Ok(());
    };

    let settings = context.suite.rubric.limits;
    let case = settings.of_a_case();
    let cpu = Duration::from_secs_f64(settings.build_seconds);
    // Ant and the JVM that it starts each need what one program does, and the project's own files are in its folder too.
    let written = case.written
        + tree
            .files
            .iter()
            .map(|(_, bytes)| bytes.len() as u64 + 4096)
            .sum::<u64>();
    let limits = Limits {
        cpu,
        off_heap_mb: 2 * case.off_heap_mb,
        threads: 2 * case.threads,
        written,
        ..case
    };
    let plain = context.setup();
    let for_children = format!("{} -Xmx{}m", QUICK_START.join(" "), case.heap_mb);
    let setup = Setup {
        classpath: [plain.classpath.clone(), installed.jars()].concat(),
        readable: [plain.readable.clone(), installed.readable()].concat(),
        options: vec![format!("-Dant.home={}", installed.home.display())],
        environment: vec![
            ("JAVA_TOOL_OPTIONS".to_owned(), for_children),
            (
                "PATH".to_owned(),
                format!("{}/bin:/usr/bin:/bin", context.tools.jdk.home.display()),
            ),
        ],
        children: true,
        ..plain
    };
    let mut verdicts = [(); 3].map(|()| Verdict::fail(FindingId::AntTarget, ""));
    let mut ant = AntRunner {
        jvm: Jvm::new(setup.clone())?,
        limits,
        by_launcher: false,
        stopped: false,
    };
    ant.try_targets(&tree, build, &mut verdicts)?;
    if !verdicts.iter().all(Verdict::passed) {
        ant = AntRunner {
            jvm: Jvm::new(setup)?,
            by_launcher: true,
            ..ant
        };
        let version = ant.run(&["-version"])?;
        if !version.stdout.contains("Apache Ant") {
            return Err(anyhow!(
                "the ant in {} does not start: {}",
                installed.home.display(),
                version.stderr.trim()
            ));
        }
        ant.try_targets(&tree, build, &mut verdicts)?;
    }
    for (name, verdict) in CHECKS.into_iter().zip(verdicts) {
        results.record(Group::Ant.check(name), verdict);
    }
    Ok(())
}
