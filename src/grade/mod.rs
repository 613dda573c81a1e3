//! Loops over `run` and `judge`: confirming, standing in and shrinking.

pub mod command;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Result, anyhow};
use include_dir::{Dir, include_dir};

use crate::checks::Assignment;
use crate::checks::results::CheckResults;
use crate::checks::session::Session;
use crate::course::Suite;
use crate::files;
use crate::intake::project::Project;
use crate::intake::upload::Upload;
use crate::judge::classes::Classes;
use crate::result::{Outcome, Status, Student, Verdict};
use crate::run::compiler::{Compilation, Compiled, Compilers, Sources};
use crate::run::confine::Sandbox;
use crate::run::jvm::{Jvm, Setup};
use crate::run::scratch::{Workspace, publish};
use crate::run::tools::{Ant, Jdk};

static HOST: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/src/run/java/mazegrade");
/// The folder of support classes that every JVM of an assignment has on its class path.
pub const DRIVERS: &str = "drivers";
const SUPPORT_CPU: Duration = Duration::from_secs(120);

/// The `.java` files of an embedded folder, by path.
pub fn java_sources(folder: &'static Dir<'static>) -> Sources {
    let java = files::embedded(folder)
        .into_iter()
        .filter(|(name, _)| name.ends_with(".java"));
    java.map(|(name, bytes)| (name, String::from_utf8_lossy(bytes).into_owned()))
        .collect()
}

/// What all the submissions of one run share.
pub struct Grader {
    pub sandbox: Sandbox,
    pub jdk: Jdk,
    /// Only the checks that use ant need it.
    pub ant: Result<Ant>,
    /// What every JVM reads: the JDK and the support classes.
    pub readable: Vec<PathBuf>,
    support: PathBuf,
    compilers: Compilers,
    prepared: BTreeMap<&'static str, OnceLock<Result<(), String>>>,
    publishing: Mutex<()>,
}

impl Grader {
    /// Finds the tools, and shows by trial that student code could read none of `secrets`.
    pub fn new(confined: bool, jobs: usize, secrets: &[PathBuf]) -> Result<Self> {
        let (jdk, ant) = (Jdk::find()?, Ant::find());
        let sandbox = Sandbox::new(confined)?;
        let support = sandbox.scratch.path().join("support");
        publish(&support, Sources::new(), None)?;
        let readable = [jdk.readable(), vec![support.clone()]].concat();
        sandbox.keep_secret(
            secrets,
            &[
                readable.clone(),
                ant.iter().flat_map(Ant::readable).collect(),
            ]
            .concat(),
        )?;
        // A compilation takes about a quarter of the time that grading its classes does.
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let compilers = Compilers::new(jobs.min(cores).div_ceil(4));
        let prepared = crate::checks::ALL
            .iter()
            .map(|it| (it.name(), OnceLock::new()))
            .collect();
        Ok(Self {
            sandbox,
            jdk,
            ant,
            readable,
            support,
            compilers,
            prepared,
            publishing: Mutex::new(()),
        })
    }

    pub fn compile(
        &self,
        sources: &Sources,
        options: Vec<String>,
        cpu: Duration,
    ) -> Result<Compiled> {
        let job = Compilation {
            sandbox: &self.sandbox,
            jdk: &self.jdk,
            readable: &self.readable,
            options,
            sources,
            cpu,
        };
        self.compilers.compile(&job)
    }

    /// Compiles our own Java, in which an error is never a student's.
    pub fn compile_ours(
        &self,
        sources: &Sources,
        options: &[&str],
    ) -> Result<Vec<crate::run::compiler::ClassFile>> {
        let classpath = ["-cp".to_owned(), self.support.display().to_string()];
        let options = classpath
            .into_iter()
            .chain(options.iter().map(|&option| option.to_owned()))
            .collect();
        let compiled = self.compile(sources, options, SUPPORT_CPU)?;
        compiled.map_err(|errors| {
            anyhow!(
                "mazegrade's own Java does not compile with JDK {}: {errors:?}",
                self.jdk.version
            )
        })
    }

    /// The folder of one set of support classes.
    pub fn class_dir(&self, assignment: &dyn Assignment, class_dir: &str) -> PathBuf {
        self.support.join(assignment.name()).join(class_dir)
    }

    /// Compiles an assignment's support classes, the first time that they are needed.
    pub fn prepare(&self, assignment: &dyn Assignment) -> Result<()> {
        let compile = || -> Result<()> {
            let mut batches = assignment.support();
            batches[0].extend(java_sources(&HOST));
            for sources in batches {
                let classes = self.compile_ours(&sources, &[])?;
                // A class's folder is the first part of its source's path; that of a packaged class is DRIVERS.
                let placed = classes.iter().map(|class| {
                    let class_dir = if class.name.contains('.') {
                        DRIVERS
                    } else {
                        class.source.split('/').next().unwrap_or("")
                    };
                    (
                        format!("{}/{class_dir}/{}", assignment.name(), class.entry().0),
                        &class.bytes,
                    )
                });
                let _alone = self.publishing.lock();
                publish(&self.support, placed, None)?;
            }
            Ok(())
        };
        let outcome = self.prepared[assignment.name()]
            .get_or_init(|| compile().map_err(|error| format!("{error:#}")));
        outcome.clone().map_err(|error| anyhow!(error))
    }

    /// Grades one upload. A fault of the grader leaves it ungraded, with every check an error.
    pub fn grade(
        &self,
        suites: &[Suite],
        only: &[String],
        student: Student,
        upload: Upload,
    ) -> Outcome {
        let project = Project::new(upload);
        let suite = match project
            .require_java()
            .and_then(|()| choose(suites, &project))
        {
            Ok(suite) => suite,
            Err(reason) => {
                return Outcome {
                    notes: project.notes,
                    ..Outcome::ungraded(student, reason)
                };
            }
        };
        let sources = project
            .sources
            .iter()
            .map(|source| source.handed_in_as.clone())
            .collect();
        let mut results = CheckResults::new(suite, suite.check_ids(), only);
        let attempt = std::panic::AssertUnwindSafe(|| {
            self.prepare(suite.assignment)?;
            let workspace = self.sandbox.workspace()?;
            suite.assignment.grade(
                &GradingContext {
                    grader: self,
                    suite,
                    workspace: &workspace,
                },
                project,
                &mut results,
            )
        });
        let attempt = std::panic::catch_unwind(attempt)
            .unwrap_or_else(|_| Err(anyhow!("a bug in mazegrade stopped it")));
        if let Err(error) = attempt {
            results.fill(
                "",
                &Verdict::new(Status::Error, format!("{error:#}")).because("grader"),
            );
        }
        Outcome {
            sources,
            ..results.finish(student)
        }
    }
}

/// The suite of the assignment that `project` looks like, or the only suite there is.
fn choose<'s>(suites: &'s [Suite], project: &Project) -> Result<&'s Suite, String> {
    let mut signs = crate::checks::ALL
        .map(|assignment| (assignment.detection_score(project), assignment.name()));
    signs.sort_by_key(|&(signs, _)| std::cmp::Reverse(signs));
    let likeliest = (signs[0].0 > signs[1].0).then_some(signs[0].1);
    match (suites, likeliest) {
        ([only], Some(name))
            if name != only.assignment.name() && signs[1].0 == 0 && !only.named_by_user =>
        {
            Err(format!(
                "this looks like {name}, and there are no cases for it; --assignment overrides that"
            ))
        }
        ([only], _) => Ok(only),
        _ => (suites
            .iter()
            .find(|suite| Some(suite.assignment.name()) == likeliest))
        .ok_or_else(|| {
            "cannot tell which assignment this is; name it with --assignment".to_owned()
        }),
    }
}

/// What an assignment grades one submission with.
#[derive(Clone, Copy)]
pub struct GradingContext<'a> {
    pub grader: &'a Grader,
    pub suite: &'a Suite,
    pub workspace: &'a Workspace,
}

impl<'a> GradingContext<'a> {
    pub fn class_dir(&self, class_dir: &str) -> PathBuf {
        self.grader.class_dir(self.suite.assignment, class_dir)
    }

    pub fn setup(&self) -> Setup<'a> {
        Setup {
            sandbox: &self.grader.sandbox,
            jdk: &self.grader.jdk,
            workspace: self.workspace,
            classpath: vec![self.class_dir(DRIVERS)],
            readable: self.grader.readable.clone(),
            options: Vec::new(),
            environment: Vec::new(),
            children: false,
        }
    }

    /// The JVM in which the student's `classes` run.
    pub fn session(&self, classes: &Classes) -> Result<Session<'a>> {
        Ok(Session::new(
            Jvm::new(self.setup())?,
            classes,
            self.suite.rubric.limits,
        ))
    }
}
