//! `--locate`: looks for one or two small edits after which a whole group passes.
//!
//! Even a complete fix can blame an innocent line, so it is only ever a hint for the marker.

mod suspicion;
mod trials;

use anyhow::Result;
use itertools::Itertools;
use suspicion::{LINES_PER_SOURCE, Suspicion};
use trials::{Subject, Trial};

use crate::course::assignment::Layout;
use crate::intake::project::{Source, with_needed};
use crate::java::class_file::Sources;
use crate::java::edit::line_of;
use crate::java::fixes;
use crate::java::fixes::Fix;
use crate::java::outline::NodeKind;
use crate::java::probes::{Instrumenter, Probe};
use crate::kinds::compile;
use crate::kinds::compile::Compiled;
use crate::kinds::mazes::main_class::MainClass;
use crate::kinds::mazes::rules::agenda::candidates;
use crate::kinds::structure::stack::{SOLVER, STACK};
use crate::program::build::{Build, class_path};
use crate::program::session::Session;
use crate::program::support::DRIVERS;
use crate::program::toolchain::GradingContext;
use crate::result::check_results::CheckResults;
use crate::result::{Evidence, Group, Hint};

pub const GROUPS: [Group; 3] = [Group::STACK, Group::AGENDA, Group::MAZES];
/// How many candidates are tried for a first edit, and then for a second.
const BUDGETS: [usize; 2] = [400, 200];
/// A program that needs a new JVM for every run gets one candidate in this many.
const SLOW_SHARE: usize = 12;
/// How many candidates that pass every quick trial may go on to the whole group.
const MOST_FINALISTS: usize = 3;
const MOST_SOURCE_BYTES: usize = 60_000;

/// A fix, and the index of the source that it is for.
type Placed = (usize, Fix);

struct Locator<'s, 'a> {
    context: &'s GradingContext<'a>,
    original: &'s Compiled,
    main: Option<&'s MainClass>,
    session: Session<'a>,
    group: Group,
    /// The sources that the group runs, with the fixes so far.
    sources: Vec<Source>,
    trials: Vec<Trial<'s>>,
    finalists: usize,
}

/// Records a hint for each edit of every complete fix that is found.
pub fn check(
    context: &GradingContext<'_>,
    sources: &[Source],
    compiled: &Compiled,
    main: Option<&MainClass>,
    results: &mut CheckResults<'_>,
) -> Result<()> {
    let mut hints = Vec::new();
    let mut all = compiled.sound(sources);
    let size: usize = all.iter().map(|source| source.text.len()).sum();
    for group in GROUPS {
        let failed = results.failed(group);
        let has_no_main = context.suite.assignment.layout == Layout::Project && main.is_none();
        if failed.is_empty() || size > MOST_SOURCE_BYTES || (group == Group::MAZES && has_no_main) {
            continue;
        }
        let mut search = Locator {
            context,
            original: compiled,
            main,
            session: context.session(&compiled.classes)?,
            group,
            sources: run_by(context, group, compiled, &all),
            trials: trials::of_group(context.suite, group, &failed),
            finalists: 0,
        };
        search.session.is_trusting = true;
        let found = search.run()?;
        if !found.is_empty() {
            // The next group is searched with this one fixed, so that one bug gets one hint.
            for source in &mut all {
                if let Some(fixed) = search.sources.iter().find(|it| it.path == source.path) {
                    source.text.clone_from(&fixed.text);
                }
            }
        }
        hints.extend(found);
    }
    results.hints = Some(hints);
    Ok(())
}

/// The sources that `group` is about. A solver is tried on our Stack, as the fairer of the two.
fn run_by(
    context: &GradingContext<'_>,
    group: Group,
    compiled: &Compiled,
    all: &[Source],
) -> Vec<Source> {
    let names = context.names();
    let is_root = |source: &&Source| match (group, context.suite.assignment.layout) {
        (Group::STACK, _) => source.class() == names.of(STACK),
        (Group::AGENDA, _) => {
            let agendas = candidates(&compiled.classes);
            let mut files = compiled
                .build
                .files
                .iter()
                .filter(|it| it.source == source.path);
            files.any(|file| agendas.iter().any(|it| names.in_own(&it.name) == file.name))
        }
        (_, Layout::Classes) => source.class() == names.of(SOLVER) || source.is_provided,
        (_, Layout::Project) => true,
    };
    let mut spare = all.iter().collect_vec();
    if group == Group::MAZES && context.suite.assignment.layout == Layout::Classes {
        spare.retain(|source| source.class() != names.of(STACK));
    }
    with_needed(all.iter().filter(is_root).cloned().collect(), &spare)
}

impl<'s, 'a> Locator<'s, 'a> {
    fn run(&mut self) -> Result<Vec<Hint>> {
        let mut hints = Vec::new();
        for budget in BUDGETS {
            let Some((placed, is_complete)) = self.round(budget)? else {
                break;
            };
            let (index, fix) = placed;
            let source = &mut self.sources[index];
            let how = match (hints.len(), is_complete) {
                (0, true) => "With this edit",
                (0, false) => "With this edit and the next",
                _ => "With this edit and the last",
            };
            hints.push(Hint {
                file: source.handed_in_as.clone(),
                line: fix.line,
                message: format!("{how}, every check in {} passes", self.group),
                evidence: vec![Evidence::edit(&source.text, &fix.text)],
            });
            source.text = fix.text;
            if is_complete {
                return Ok(hints);
            }
        }
        // Part of a fix misleads more often than it helps.
        Ok(Vec::new())
    }

    /// A complete fix; or else the edit that passes the most trials that failed, and spoils none.
    fn round(&mut self, budget: usize) -> Result<Option<(Placed, bool)>> {
        compile::outline(self.context, &mut self.sources)?;
        let (suspicion, failing) = self.watch()?;
        if failing == 0 {
            return Ok(None);
        }
        let budget = if self.session.is_always_fresh() {
            budget / SLOW_SHARE
        } else {
            budget
        };
        let mut best: Option<(usize, Placed)> = None;
        for (index, fix) in self.candidates(&suspicion).into_iter().take(budget) {
            let mut texts = self.texts();
            texts[index].clone_from(&fix.text);
            let mut changed = self.sources.clone();
            changed[index].text.clone_from(&fix.text);
            compile::outline(self.context, &mut changed)?;
            let counted = changed
                .iter()
                .map(|it| it.probed(&mut Instrumenter::default(), &[Probe::TrialSteps]))
                .collect_vec();
            let Some(copy) = self.build(&counted)? else {
                continue;
            };
            let Some(mended) = self.failures_mended(&copy, failing)? else {
                continue;
            };
            if mended == failing && self.finalists < MOST_FINALISTS {
                self.finalists += 1;
                let group = self.group;
                if let Some(plain) = self.build(&texts)?
                    && self.subject(&plain).passes_group(group)?
                {
                    return Ok(Some(((index, fix), true)));
                }
            } else if best.as_ref().is_none_or(|(most, _)| mended > *most) {
                best = Some((mended, (index, fix)));
            }
        }
        Ok(best.map(|(_, placed)| (placed, false)))
    }

    fn texts(&self) -> Vec<String> {
        self.sources.iter().map(|it| it.text.clone()).collect()
    }

    fn subject<'c>(&'c mut self, compiled: &'c Compiled) -> Subject<'c, 'a> {
        Subject {
            suite: self.context.suite,
            compiled,
            main: self.main,
            session: &mut self.session,
            stderr: String::new(),
        }
    }

    /// Runs every trial on a copy that reports its lines, and puts those that fail first. Gives
    /// their number too.
    fn watch(&mut self) -> Result<(Suspicion, usize)> {
        let mut suspicion = Suspicion::default();
        let mut texts = Vec::new();
        for (index, source) in self.sources.iter().enumerate() {
            let first = index * LINES_PER_SOURCE;
            for statement in source.outline.all(NodeKind::Statement) {
                suspicion.watch(first + line_of(&source.text, statement.range.start));
            }
            texts.push(source.probed(
                &mut Instrumenter::default(),
                &[Probe::Lines(first), Probe::TrialSteps],
            ));
        }
        let Some(copy) = self.build(&texts)? else {
            return Ok((suspicion, 0));
        };
        let (mut failing, mut passing) = (Vec::new(), Vec::new());
        let trials = std::mem::take(&mut self.trials);
        let (mut subject, mut judge) = (self.subject(&copy), None);
        for trial in trials {
            let passed = subject.passes(trial, &mut judge)?;
            suspicion.add(&std::mem::take(&mut subject.stderr), passed);
            if passed { &mut passing } else { &mut failing }.push(trial);
        }
        let failures = failing.len();
        self.trials = [failing, passing].concat();
        Ok((suspicion, failures))
    }

    /// Every fix on a line that a failure runs, the most promising first.
    fn candidates(&self, suspicion: &Suspicion) -> Vec<Placed> {
        let texts = self.texts();
        let others = texts.iter().map(String::as_str).collect_vec();
        let mut scored = Vec::new();
        for (index, source) in self
            .sources
            .iter()
            .enumerate()
            .filter(|it| !it.1.is_provided)
        {
            for fix in fixes::for_source(&source.text, &source.outline, &others) {
                let score = fix.likelihood * suspicion.of(index * LINES_PER_SOURCE + fix.line);
                if score > 0.0 {
                    scored.push((score, (index, fix)));
                }
            }
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().map(|(_, placed)| placed).collect()
    }

    /// How many of the first `failing` trials `copy` passes, if that includes the very first and it
    /// fails none of the rest.
    fn failures_mended(&mut self, copy: &Compiled, failing: usize) -> Result<Option<usize>> {
        let trials = self.trials.clone();
        let (mut subject, mut judge) = (self.subject(copy), None);
        if !subject.passes(trials[0], &mut judge)? {
            return Ok(None);
        }
        for (place, &trial) in trials.iter().enumerate().skip(failing) {
            if !subject.passes(trial, &mut judge)? {
                // What caught this candidate is likely to catch the next.
                self.trials[failing..=place].rotate_right(1);
                return Ok(None);
            }
        }
        let mut mended = 1;
        for &trial in &trials[1..failing] {
            mended += usize::from(subject.passes(trial, &mut judge)?);
        }
        Ok(Some(mended))
    }

    /// The program with `texts` in place of those of its sources, if that compiles.
    fn build(&self, texts: &[String]) -> Result<Option<Compiled>> {
        let (context, original) = (self.context, self.original);
        let paths = self.sources.iter().map(|source| source.path.clone());
        let sources: Sources = paths.zip(texts.iter().cloned()).collect();
        let class_dirs = [vec![context.class_dir(DRIVERS)], original.support.clone()].concat();
        let options = class_path(context, &class_dirs);
        let Ok(files) = context
            .tools
            .compile(&sources, options, context.build_time())?
        else {
            return Ok(None);
        };
        let build = Build {
            files,
            errors: Vec::new(),
        };
        let is_solver = self.group == Group::MAZES && !original.with_our_stack.is_empty();
        let rest = if is_solver {
            &original.with_our_stack
        } else {
            &original.classpath
        };
        let classpath = [vec![build.write_classes(context)?], rest.clone()].concat();
        Ok(Some(Compiled {
            classes: original.classes.clone(),
            with_our_stack: classpath.clone(),
            classpath,
            support: Vec::new(),
            lends_added_methods: false,
            build,
        }))
    }
}
