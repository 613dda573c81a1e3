//! Grades a submission, a class or a command, and hands the outcomes to the reports.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::{Exit, say, tell};
use crate::commands::cli::Options;
use crate::course::Suite;
use crate::grade::{self, Grader};
use crate::intake::class::Download;
use crate::intake::upload::{Upload, id_of};
use crate::report::gradebook::Gradebook;
use crate::report::spool::Spool;
use crate::report::{self, Report, ReportFormat};
use crate::result::{Outcome, RunFacts, Standing, Student};
use crate::run::command::Command;
use crate::run::confine::Sandbox;
use crate::store::marks::Marks;
use crate::store::{Folder, digest};
use crate::text::count;

/// One run, with the instructor's files already read, so that a fault in them shows before the work is done.
pub struct GradingRun<'a> {
    suites: &'a [Suite],
    options: &'a Options,
    folder: Option<Folder>,
    marks: Marks,
    gradebook: Option<Gradebook>,
    reused: AtomicUsize,
}

/// A grader, and a digest of everything beside the submission that a result depends on.
struct Bench {
    grader: Grader,
    conditions: String,
}

impl<'a> GradingRun<'a> {
    pub fn open(suites: &'a [Suite], options: &'a Options) -> Result<Self> {
        let gradebook = options
            .gradebook
            .as_deref()
            .map(|path| Gradebook::read(path, options.gradebook_column.as_deref()));
        let gradebook = gradebook.transpose()?;
        let folder = options.out.as_deref().map(Folder::open).transpose()?;
        let ids: Vec<String> = suites.iter().flat_map(Suite::check_ids).collect();
        let marks = folder
            .as_ref()
            .map(|folder| folder.marks(&ids))
            .transpose()?
            .unwrap_or_default();
        Ok(Self {
            suites,
            options,
            folder,
            marks,
            gradebook,
            reused: AtomicUsize::new(0),
        })
    }

    /// What student code must not be able to read, and what is no part of a submission that it lies in.
    fn secrets(&self) -> Vec<PathBuf> {
        let named = [
            &self.options.selection.cases,
            &self.options.class,
            &self.options.out,
        ];
        named
            .into_iter()
            .flatten()
            .filter_map(|path| path.canonicalize().ok())
            .collect()
    }

    fn bench(&self, jobs: usize) -> Result<Bench> {
        let grader = Grader::new(!self.options.no_sandbox, jobs, &self.secrets())?;
        let suite = |suite: &'a Suite| {
            (
                suite.assignment.name(),
                &suite.files,
                format!("{:?}", suite.rubric),
                suite.named_by_user,
            )
        };
        let suites: Vec<_> = self.suites.iter().map(suite).collect();
        let tools = (
            &grader.jdk.home,
            &grader.jdk.version,
            grader.ant.as_ref().ok().map(|ant| &ant.home),
        );
        let protections = grader.sandbox.protections.to_string();
        let conditions = digest(&(
            env!("MAZEGRADE_BUILD"),
            suites,
            &self.options.only,
            tools,
            protections,
        ));
        Ok(Bench { grader, conditions })
    }

    fn facts(&self, sandbox: &Sandbox) -> RunFacts {
        let seeded = self
            .suites
            .iter()
            .filter(|suite| suite.rubric.generated.count > 0);
        let seeds = seeded
            .map(|suite| {
                (
                    suite.assignment.name().to_owned(),
                    suite.rubric.generated.seed,
                )
            })
            .collect();
        RunFacts {
            protections: Some(sandbox.protections),
            seeds,
            ..RunFacts::default()
        }
    }

    /// The stored result if nothing that it depends on has changed, and otherwise a new one.
    fn outcome(&self, bench: &Bench, student: Student, upload: Result<Upload>) -> Result<Outcome> {
        let upload = match upload {
            Ok(upload) => upload,
            Err(reason) => return Ok(Outcome::ungraded(student, format!("{reason:#}"))),
        };
        let key = digest(&(&bench.conditions, &upload));
        if let Some(stored) = self
            .folder
            .as_ref()
            .and_then(|folder| folder.recall(&student.id, &key))
        {
            self.reused.fetch_add(1, Ordering::Relaxed);
            return Ok(Outcome { student, ..stored });
        }
        let outcome = bench
            .grader
            .grade(self.suites, &self.options.only, student, upload);
        if let Some(folder) = self.folder.as_ref().filter(|_| !outcome.grader_failed()) {
            folder.keep(&key, &outcome)?;
        }
        Ok(outcome)
    }

    /// Adds the instructor's marks to `outcome`, and puts it in its place in the report.
    fn file(&self, spool: &Spool, place: usize, mut outcome: Outcome) -> Result<()> {
        self.marks.apply(&mut outcome)?;
        spool.put(place, &outcome)
    }

    pub fn conclude_with(self, outcomes: Vec<Outcome>, facts: RunFacts) -> Result<Exit> {
        let empty =
            |outcome: &Outcome| outcome.status == Standing::Graded && outcome.checks.is_empty();
        ensure!(
            !outcomes.iter().all(empty),
            "--only selects no check that applies here"
        );
        let spool = Spool::new();
        outcomes
            .into_iter()
            .enumerate()
            .try_for_each(|(place, outcome)| self.file(&spool, place, outcome))?;
        self.conclude(&spool, facts)
    }

    /// Writes the files, then the report on stdout.
    fn conclude(self, spool: &Spool, facts: RunFacts) -> Result<Exit> {
        let (options, class) = (self.options, self.options.class.is_some());
        let report = Report::new(
            facts,
            spool,
            class,
            options.submission.as_deref().or(options.class.as_deref()),
        )?;
        let mut remarks = Vec::new();
        if let Some(folder) = &self.folder {
            remarks = folder.publish(&report, &self.marks, self.gradebook)?;
        }
        report::print(options.format, &report)?;
        for remark in remarks {
            if options.format == ReportFormat::Human {
                say(&remark)?
            } else {
                tell(&remark)
            }
        }
        let exit = |row: &report::Row| match (row.grader_failed, row.score.is_some(), class) {
            (true, _, _) | (_, false, false) => Exit::GraderFailed,
            (_, false, true) => Exit::Failed,
            (_, true, false) if row.failed > 0 => Exit::Failed,
            _ => Exit::Passed,
        };
        Ok(report
            .rows
            .iter()
            .map(exit)
            .max()
            .unwrap_or(Exit::GraderFailed))
    }
}

pub fn submission(suites: &[Suite], path: &Path, options: &Options) -> Result<Exit> {
    path.metadata()
        .with_context(|| format!("cannot read the submission {}", path.display()))?;
    let job = GradingRun::open(suites, options)?;
    let bench = job.bench(1)?;
    let outcome = job.outcome(
        &bench,
        Student::named(&id_of(path)),
        Upload::at(path, &job.secrets()),
    )?;
    let facts = RunFacts {
        jdk: Some(bench.grader.jdk.version.clone()),
        ..job.facts(&bench.grader.sandbox)
    };
    job.conclude_with(vec![outcome], facts)
}

pub fn class(suites: &[Suite], path: &Path, options: &Options) -> Result<Exit> {
    ensure!(
        options.format != ReportFormat::Gradescope,
        "--format gradescope reports one submission, not a class"
    );
    let job = GradingRun::open(suites, options)?;
    let Download { handins, unclaimed } = Download::at(path, &job.secrets())?;
    let jobs = options
        .jobs
        .or(std::thread::available_parallelism().ok())
        .map_or(1, NonZeroUsize::get)
        .min(handins.len());
    let bench = job.bench(jobs)?;

    let style = ProgressStyle::with_template("grading {bar:40} {pos}/{len}, {eta} left")?;
    let progress = ProgressBar::new(handins.len() as u64).with_style(style);
    progress.tick();
    let (spool, next) = (Spool::new(), AtomicUsize::new(0));
    let work = || -> Result<()> {
        loop {
            let place = next.fetch_add(1, Ordering::Relaxed);
            let Some(handin) = handins.get(place) else {
                return Ok(());
            };
            let outcome = job.outcome(&bench, handin.student.clone(), handin.read());
            // One worker's fault ends the run, so the others take no more.
            outcome
                .and_then(|outcome| job.file(&spool, place, outcome))
                .inspect_err(|_| next.store(handins.len(), Ordering::Relaxed))?;
            progress.inc(1);
        }
    };
    let worked = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| {
            worker
                .join()
                .unwrap_or_else(|_| bail!("a bug in mazegrade stopped a worker"))
        })
    });
    progress.finish_and_clear();
    worked?;
    if let reused @ 1.. = job.reused.load(Ordering::Relaxed) {
        tell(&format!(
            "reused {} from the last run",
            count(reused, "unchanged result")
        ));
    }
    let facts = RunFacts {
        jdk: Some(bench.grader.jdk.version.clone()),
        unclaimed,
        ..job.facts(&bench.grader.sandbox)
    };
    job.conclude(&spool, facts)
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
    let job = GradingRun::open(std::slice::from_ref(suite), options)?;
    let sandbox = Sandbox::new(!options.no_sandbox)?;
    sandbox.keep_secret(&job.secrets(), &command.readable)?;
    let outcome = grade::command::grade(suite, &options.only, &sandbox, line, &command)?;
    let facts = job.facts(&sandbox);
    job.conclude_with(vec![outcome], facts)
}
