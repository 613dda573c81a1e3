//! `tests`, from the model: runs the student's own test on the model, and on mutants of it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, anyhow};
use itertools::Itertools;

use super::snapshot::{Mutant, Snapshot};
use crate::course::Suite;
use crate::java::class_file::ClassFile;
use crate::java::classes::Class;
use crate::java::edit::{Edit, edited};
use crate::kinds::kind::Kind;
use crate::kinds::tests::branches;
use crate::kinds::tests::credit::{CorrectRuns, TestRun};
use crate::program::limits::LimitTier;
use crate::program::model;
use crate::program::ready::needs;
use crate::program::session::Session;
use crate::program::support::Support;
use crate::program::toolchain::GradingContext;
use crate::result::ending::abnormal_exit;
use crate::result::{
    CheckId, CheckResults, Credit, Evidence, Finding, FindingId, Group, ReviewId, Verdict,
};
use crate::run::jvm::Request;

const TESTS_GROUP: Group = Group::new("tests");
const TESTS_MISS: FindingId = FindingId::new("tests-miss");
/// A test that notices this share of the mutants is thorough, and earns all the points.
const THOROUGH: f64 = 0.85;

pub struct MutantTests {
    test: Option<String>,
    snapshot: Snapshot,
    /// The model's classes, and then each mutant's own. They are compiled once for a whole class.
    compiled: Mutex<Option<Arc<Vec<Vec<ClassFile>>>>>,
}

impl MutantTests {
    pub fn of(suite: &Suite) -> Result<Self> {
        let test = suite
            .definition
            .asked
            .as_ref()
            .and_then(|it| it.student_tests.clone());
        Ok(Self {
            test,
            snapshot: Snapshot::read(suite)?,
            compiled: Mutex::default(),
        })
    }

    fn compiled(&self, context: &GradingContext<'_>) -> Result<Arc<Vec<Vec<ClassFile>>>> {
        let mut compiled = self
            .compiled
            .lock()
            .map_err(|_| anyhow!("the mutants could not be compiled"))?;
        if let Some(known) = &*compiled {
            return Ok(known.clone());
        }
        let all = model::run(context.tools, context.suite, context.support, |model| {
            let program = model.program;
            let tested = self
                .snapshot
                .classes
                .iter()
                .filter_map(|it| program.classes.get(&it.name));
            let used = tested
                .flat_map(|it| program.classes.used_by(it, ""))
                .map(|it| format!("{}.class", it.name.replace('.', "/")))
                .collect_vec();
            let mut all = vec![
                program
                    .build()
                    .files
                    .iter()
                    .filter(|it| used.contains(&it.entry().0))
                    .cloned()
                    .collect_vec(),
            ];
            for mutant in &self.snapshot.mutants {
                let source = program
                    .project
                    .sources
                    .iter()
                    .find(|it| it.path == mutant.file)
                    .context("the model has changed: run --bless")?;
                let edits = mutant
                    .edits
                    .iter()
                    .map(|(range, text)| Edit::replace(range.clone(), text))
                    .collect_vec();
                let texts = [(source.path.clone(), edited(&source.text, &edits))].into();
                all.push(
                    context
                        .tools
                        .compile(&texts, program.copy_options(), context.build_time())?
                        .ok()
                        .context("a mutant of the model does not compile: run --bless")?,
                );
            }
            Ok(all)
        })?;
        Ok(compiled.insert(Arc::new(all)).clone())
    }

    /// What the test earns on each mutant; or else the verdict on all of them.
    fn credits(
        &self,
        session: &mut Session<'_>,
        name: &str,
    ) -> Result<Result<Vec<Credit>, Verdict>> {
        let program = session.program;
        let by_hand = |why: &str| {
            Verdict::review(
                ReviewId::TestNotRun,
                format!("{name} {why}. Read it, and mark how thoroughly it tests"),
            )
        };
        let Some(test) = program.classes.get(name) else {
            let is_junit = program
                .project
                .sources
                .iter()
                .any(|it| it.qualified() == name && it.is_junit_test())
                || program.project.notes.iter().any(|it| {
                    it.contains(&format!(
                        "{}.java, which is a JUnit",
                        name.rsplit('.').next().unwrap_or(name)
                    ))
                });
            return Ok(Err(if is_junit {
                by_hand("is a JUnit test, and only a main is run")
            } else {
                needs(program, name)
            }));
        };
        let is_tested = |class: &&Class| {
            self.snapshot
                .classes
                .iter()
                .any(|it| class.name.split('$').next() == Some(&it.name))
        };
        let involved = program
            .classes
            .used_by(test, &self.snapshot.classes[0].name)
            .into_iter()
            .filter(|it| !is_tested(it))
            .collect_vec();
        let (Some(_), Some(own)) = (test.main(), branches::copy(program, &involved, &[])?) else {
            return Ok(Err(by_hand("has no main that could be followed")));
        };
        let compiled = self.compiled(&program.context)?;
        let folder = |files: &[ClassFile]| {
            program
                .context
                .workspace
                .class_dir(files.iter().map(ClassFile::entry))
        };
        let model = folder(&compiled[0])?;
        let mut run = |mutant: Option<PathBuf>, tier: LimitTier| -> Result<TestRun> {
            let classpath = mutant
                .into_iter()
                .chain([model.clone(), own.clone()])
                .chain(program.classpath())
                .collect();
            Ok(TestRun::read(session.observe(
                &Request {
                    main: "mazegrade.OwnTestDriver".to_owned(),
                    arguments: vec![name.to_owned()],
                    classpath,
                    ..Request::default()
                },
                tier,
            )?))
        };
        let mut correct = vec![run(None, LimitTier::Heavy)?];
        if let Some(complaint) = abnormal_exit(&correct[0].seen)
            .map(|it| format!("ends badly ({})", it.message))
            .or(correct[0].complaint())
        {
            return Ok(Err(by_hand(&format!("{complaint} on a correct class"))));
        }
        let faulty: Vec<Vec<TestRun>> = compiled[1..]
            .iter()
            .map(|files| Ok(vec![run(Some(folder(files)?), LimitTier::Light)?]))
            .collect::<Result<_>>()?;
        for _ in 0..3 {
            correct.push(run(None, LimitTier::Heavy)?);
        }
        Ok(Ok(CorrectRuns::of(&correct).credits(&faulty)))
    }
}

impl Kind for MutantTests {
    fn checks(&self) -> Vec<CheckId> {
        let count = if self.test.is_some() {
            self.snapshot.mutants.len().max(1)
        } else {
            0
        };
        (1..=count)
            .map(|number| TESTS_GROUP.check(format!("fault-{number:02}")))
            .collect()
    }

    fn support(&self, support: &mut Support) {
        support.add_driver("OwnTestDriver", include_str!("../tests/OwnTestDriver.java"));
    }

    fn rests_on_behaviour(&self) -> bool {
        false
    }

    fn judge(&self, session: &mut Session<'_>, results: &mut CheckResults) -> Result<()> {
        let (Some(name), checks) = (&self.test, self.checks()) else {
            return Ok(());
        };
        let credits = match self.credits(session, name)? {
            Ok(credits) => credits,
            Err(verdict) => {
                results.record_all(&checks, &verdict);
                return Ok(());
            }
        };
        results.record_all(&checks, &Verdict::pass());
        let mut missed = itertools::izip!(checks, &self.snapshot.mutants, credits)
            .filter(|it| it.2 < Credit::Full)
            .collect_vec();
        let (all, count) = (self.snapshot.mutants.len(), missed.len());
        if (all - count) as f64 >= THOROUGH * all as f64 {
            return Ok(());
        }
        missed.sort_by_key(|it| it.1.situation.len());
        let advice =
            |mutant: &Mutant| format!("check what {} gives {}", mutant.method, mutant.situation);
        let verdict = Verdict::fail(
            TESTS_MISS,
            format!("{name} misses {count} of {all} faulty versions"),
        );
        let shown = Evidence::output(
            "It should",
            &missed.iter().map(|it| advice(it.1)).unique().join("\n"),
            8,
        );
        let checks = missed.iter().map(|it| it.0.clone()).collect_vec();
        results.add_finding(Finding {
            checks,
            ..Finding::of(&missed[0].0, &verdict.showing(shown))
        });
        for (id, mutant, credit) in missed {
            results.record(
                id,
                Verdict::fail(TESTS_MISS, advice(mutant)).earning(credit),
            );
        }
        Ok(())
    }
}
