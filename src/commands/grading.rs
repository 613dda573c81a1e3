//! Grades the reference, a submission, a class or a command, and hands the grades to the reports.

use std::num::NonZeroUsize;
use std::path::Path;
use std::slice;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::admission::{admit_class, admit_gradebook, admit_submissions};
use super::assessor::Assessor;
use super::cli::Options;
use super::publish::publish;
use super::{Exit, say, tell};
use crate::checks::toolchain::Toolchain;
use crate::course::{MODEL, Suite};
use crate::intake::class::{Download, Handin};
use crate::intake::project::Project;
use crate::intake::upload::{Upload, id_of};
use crate::judge::mazes::blessed;
use crate::report::gradebook::Gradebook;
use crate::report::spool::Spool;
use crate::report::{self, Report, ReportFormat};
use crate::result::{Assessment, CheckId, Grade, RunFacts, Standing, Student};
use crate::run::command::Command;
use crate::run::confine::Sandbox;
use crate::store::ledger::Ledger;
use crate::store::marks::Marks;
use crate::store::{Folder, Stored};
use crate::text::count;
use crate::{grade, score};

/// One run, with the instructor's files already read, so that a fault in them shows early.
struct GradingRun<'a> {
    suites: &'a [Suite],
    options: &'a Options,
    folder: Option<Folder>,
    marks: Marks,
    ledger: Mutex<Ledger>,
    gradebook: Option<Gradebook>,
    spool: Spool,
    facts: Mutex<RunFacts>,
}

impl<'a> GradingRun<'a> {
    fn open(suites: &'a [Suite], options: &'a Options) -> Result<Self> {
        let mut run = Self {
            suites,
            options,
            folder: None,
            marks: Marks::default(),
            ledger: Mutex::default(),
            gradebook: None,
            spool: Spool::new(),
            facts: Mutex::default(),
        };
        if let Some(path) = &options.gradebook {
            let column = options.gradebook_column.as_deref();
            run.gradebook = Some(Gradebook::read(path, column, score::full_marks(suites))?);
        }
        if let Some(path) = &options.out {
            let folder = Folder::open(path)?;
            if let Some(download) = &options.gradebook {
                admit_gradebook(&folder, download)?;
            }
            let ids: Vec<CheckId> = suites.iter().flat_map(Suite::markable_ids).collect();
            run.marks = folder.marks(&ids)?;
            run.ledger = Mutex::new(Ledger::read(path)?);
            run.folder = Some(folder);
        }
        Ok(run)
    }

    /// Opens a run on the submissions `ids`, which are not a class.
    fn open_for(ids: &[String], suites: &'a [Suite], options: &'a Options) -> Result<Self> {
        let run = Self::open(suites, options)?;
        if let Some(folder) = &run.folder {
            admit_submissions(folder, ids)?;
        }
        Ok(run)
    }

    fn suite_of(&self, assessment: &Assessment) -> Option<&'a Suite> {
        let name = assessment.assignment.as_ref()?;
        self.suites
            .iter()
            .find(|suite| suite.assignment.name == *name)
    }

    fn price(&self, student: Student, assessment: Assessment) -> Grade {
        match self.suite_of(&assessment) {
            Some(suite) => {
                score::price(student, assessment, &suite.rubric, &self.options.selected())
            }
            None => score::ungraded(student, assessment),
        }
    }

    /// Adds the instructor's marks to `grade`, and puts it in its place in the report.
    fn file(&self, place: usize, mut grade: Grade) -> Result<()> {
        if let Some((line, marks)) = self.marks.of(&grade.student) {
            score::mark(&mut grade, marks.clone()).map_err(|error| anyhow!("{line}: {error}"))?;
        }
        if let Some(version) = &grade.version {
            let confirmed = self.marks.confirms(&grade.student, version);
            let mut ledger = self
                .ledger
                .lock()
                .expect("nothing panics with the lock held");
            grade.outdated_marks =
                ledger.enter(&grade.student.id, version, &grade.marks, confirmed);
        }
        self.spool.put(place, &grade)
    }

    /// Prices what a run of student code found, and notes what it was run with.
    fn price_stored(&self, student: Student, mut stored: Stored) -> Grade {
        if !self.options.locate {
            stored.assessment.hints = None;
        }
        let mut facts = self
            .facts
            .lock()
            .expect("nothing panics with the lock held");
        facts.jdk = facts.jdk.take().max(stored.tools.jdk);
        facts.protections = facts.protections.or(stored.protections);
        if let Some(suite) = self
            .suite_of(&stored.assessment)
            .filter(|it| it.rubric.generated.count > 0)
        {
            facts
                .seeds
                .insert(suite.assignment.name.clone(), suite.rubric.generated.seed);
        }
        drop(facts);
        Grade {
            version: stored.version,
            ..self.price(student, stored.assessment)
        }
    }

    fn conclude_with(self, grades: Vec<Grade>) -> Result<Exit> {
        let is_empty = |grade: &Grade| grade.status == Standing::Graded && grade.checks.is_empty();
        ensure!(
            !grades.iter().all(is_empty),
            "--only selects no check that applies here"
        );
        for (place, grade) in grades.into_iter().filter(|it| !is_empty(it)).enumerate() {
            self.file(place, grade)?;
        }
        self.conclude(Vec::new())
    }

    /// Writes the files, then the report on stdout.
    fn conclude(self, unclaimed: Vec<String>) -> Result<Exit> {
        let options = self.options;
        let is_class = options.class.is_some();
        let facts = RunFacts {
            class: is_class,
            only: options.only.clone(),
            unclaimed,
            ..self.facts.into_inner()?
        };
        let source = options.submission.as_deref().or(options.class.as_deref());
        let report = Report::new(facts, &self.spool, is_class, source)?;
        let mut remarks = Vec::new();
        if let Some(folder) = &self.folder {
            let ledger = self.ledger.into_inner()?;
            remarks = publish(folder, &report, &self.marks, ledger, self.gradebook)?;
        }
        report::print(options.format, &report)?;
        for remark in remarks {
            if options.format == ReportFormat::Human {
                say(&remark)?
            } else {
                tell(&remark)
            }
        }
        let exit = |row: &report::Row| match row.score {
            _ if row.grader_failed => Exit::GraderFailed,
            None if is_class => Exit::Failed,
            None => Exit::GraderFailed,
            Some(_) if row.failed > 0 && !is_class => Exit::Failed,
            Some(_) => Exit::Passed,
        };
        Ok(report
            .rows
            .iter()
            .map(exit)
            .max()
            .unwrap_or(Exit::GraderFailed))
    }

    /// Grades `handins` on `jobs` threads.
    fn grade_all(&self, handins: &[Handin], jobs: usize) -> Result<()> {
        let assessor = Assessor::new(self.suites, self.options, self.folder.as_ref(), jobs)?;
        let style = ProgressStyle::with_template("grading {bar:40} {pos}/{len}, {eta} left")?;
        let progress = ProgressBar::new(handins.len() as u64).with_style(style);
        progress.tick();
        let next = AtomicUsize::new(0);
        let grade_one = |place: usize| {
            let handin = &handins[place];
            let stored = assessor.assess(&handin.student.id, handin.read())?;
            self.file(place, self.price_stored(handin.student.clone(), stored))
        };
        let work = || -> Result<()> {
            loop {
                let place = next.fetch_add(1, Ordering::Relaxed);
                if place >= handins.len() {
                    return Ok(());
                }
                // One worker's fault ends the run, so the others take no more.
                grade_one(place).inspect_err(|_| next.store(handins.len(), Ordering::Relaxed))?;
                progress.inc(1);
            }
        };
        let worked: Vec<_> = std::thread::scope(|scope| {
            let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
            workers.into_iter().map(|worker| worker.join()).collect()
        });
        progress.finish_and_clear();
        for outcome in worked {
            outcome.map_err(|_| anyhow!("a bug in mazegrade stopped a worker"))??;
        }
        if assessor.reused() > 0 {
            tell(&format!(
                "reused {} from the last run",
                count(assessor.reused(), "unchanged result")
            ));
        }
        Ok(())
    }
}

/// The reference as one submission to each assignment, and then each course's own model.
pub fn reference(suites: &[Suite], options: &Options) -> Result<Exit> {
    let id_of = |role: &str, suite: &Suite| format!("{role}-{}", suite.assignment.name);
    let modelled = || suites.iter().filter(|suite| suite.has_model());
    let mut ids: Vec<String> = suites.iter().map(|it| id_of("reference", it)).collect();
    ids.extend(modelled().map(|suite| id_of(MODEL, suite)));
    let run = GradingRun::open_for(&ids, suites, options)?;
    let only = options.selected();
    let mut grades = Vec::new();
    for suite in suites {
        // No student is being graded, so nothing is hidden.
        let mut rubric = suite.rubric.unhidden();
        rubric.manual.clear();
        let price = |role: &str, assessment: Assessment| {
            score::price(
                Student::named(&id_of(role, suite)),
                assessment,
                &rubric,
                &only,
            )
        };
        grades.push(price("reference", grade::reference::assess(suite, &only)));
        // Until the cases are blessed, that is all there is to say.
        if suite.has_model() && blessed::require(suite).is_ok() {
            let tools = Toolchain::new(!options.no_sandbox, 1, &options.secrets())?;
            let project = Project::new(grade::model::upload(suite));
            grades.push(price(
                MODEL,
                grade::assess(&tools, suite, &only, false, project),
            ));
        }
    }
    let is_in_doubt = grades.iter().any(|grade| !grade.review.is_empty());
    let exit = run.conclude_with(grades)?;
    Ok(if is_in_doubt {
        exit.max(Exit::Failed)
    } else {
        exit
    })
}

pub fn submission(suites: &[Suite], path: &Path, options: &Options) -> Result<Exit> {
    path.metadata()
        .with_context(|| format!("cannot read the submission {}", path.display()))?;
    let student = Student::named(&id_of(path));
    let run = GradingRun::open_for(slice::from_ref(&student.id), suites, options)?;
    let upload = Upload::at(path, &options.secrets());
    let stored =
        Assessor::new(suites, options, run.folder.as_ref(), 1)?.assess(&student.id, upload)?;
    let grade = run.price_stored(student, stored);
    run.conclude_with(vec![grade])
}

pub fn class(suites: &[Suite], path: &Path, options: &Options) -> Result<Exit> {
    ensure!(
        options.format != ReportFormat::Gradescope,
        "--format gradescope reports one submission, not a class"
    );
    let run = GradingRun::open(suites, options)?;
    let download = Download::at(path, &options.secrets(), options.lms)?;
    for remark in &download.remarks {
        tell(remark);
    }
    let handins = download.handins;
    if let Some(folder) = &run.folder {
        admit_class(folder, suites, &handins)?;
    }
    let students: Vec<&Student> = handins.iter().map(|handin| &handin.student).collect();
    run.marks.check_names(&students)?;
    let jobs = options.jobs.or(std::thread::available_parallelism().ok());
    run.grade_all(
        &handins,
        jobs.map_or(1, NonZeroUsize::get).min(handins.len()),
    )?;
    run.conclude(download.unclaimed)
}

pub fn command(suites: &[Suite], line: &str, options: &Options) -> Result<Exit> {
    let command = Command::parse(line, &options.allow_read)?;
    let fits = |suite: &&Suite| {
        suites.len() == 1 || suite.assignment.modes()[0].is_some() == command.takes_agenda()
    };
    let suite = suites
        .iter()
        .find(fits)
        .context("name the command's assignment with --assignment")?;
    let student = Student::named("command");
    let ids = slice::from_ref(&student.id);
    let run = GradingRun::open_for(ids, slice::from_ref(suite), options)?;
    let sandbox = Sandbox::new(!options.no_sandbox)?;
    sandbox.keep_secret(&options.secrets(), &command.readable)?;
    let stored = Stored {
        key: String::new(),
        version: None,
        tools: Default::default(),
        protections: Some(sandbox.protections),
        assessment: grade::command::assess(suite, &options.selected(), &sandbox, line, &command)?,
    };
    let grade = run.price_stored(student, stored);
    run.conclude_with(vec![grade])
}
