//! `--locate`: looks for one or two small edits after which a whole group passes.
//!
//! Even a complete fix can blame an innocent line, so it is only ever a hint for the marker.

mod suspicion;

use anyhow::Result;
use itertools::Itertools;
use suspicion::{LINES_PER_SOURCE, Suspicion};

use crate::intake::project::Source;
use crate::java::edit::line_of;
use crate::java::fixes;
use crate::java::fixes::Fix;
use crate::java::outline::NodeKind;
use crate::java::probes::{Instrumenter, Probe};
use crate::kinds::kind::{Kind, Trial};
use crate::program::session::Session;
use crate::program::{Program, sources};
use crate::result::check_results::CheckResults;
use crate::result::{Evidence, Group, Hint, Selection};
use crate::run::jvm::Jvm;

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
    kind: &'s dyn Kind,
    session: &'s mut Session<'a>,
    group: Group,
    /// With the fixes so far.
    sources: Vec<Source>,
    trials: Vec<Trial<'s>>,
    finalists: usize,
}

/// A hint for each edit of every complete fix that is found.
pub fn hints(
    kinds: &[Box<dyn Kind>],
    session: &mut Session<'_>,
    results: &CheckResults,
) -> Result<Vec<Hint>> {
    let (mut hints, mut sources) = (Vec::new(), session.program.sound_sources());
    let size: usize = sources.iter().map(|source| source.text.len()).sum();
    for kind in kinds.iter().filter(|_| size <= MOST_SOURCE_BYTES) {
        let Some(failed) = kind.checks().into_iter().find(|id| results.failed(id)) else {
            continue;
        };
        let mut trials = kind.trials(session)?;
        trials.sort_by_key(|it| (!results.failed(&it.check), it.size));
        let mut search = Locator {
            kind: kind.as_ref(),
            session,
            group: failed.group,
            sources: sources.clone(),
            trials,
            finalists: 0,
        };
        let found = search.run()?;
        if !found.is_empty() {
            // The next kind is searched with this one fixed, so that one bug gets one hint.
            sources = search.sources;
        }
        hints.extend(found);
    }
    session.overlay = None;
    Ok(hints)
}

impl Locator<'_, '_> {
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
        let (program, context) = (self.session.program, self.session.program.context);
        if self.trials.is_empty() {
            return Ok(None);
        }
        sources::outline(&context, &mut self.sources)?;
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
            let mut changed = self.sources.clone();
            changed[index].text.clone_from(&fix.text);
            sources::outline(&context, &mut changed)?;
            self.session.overlay = program.probed_copy(changed.clone(), &[Probe::TrialSteps])?;
            let Some(mended) = self.failures_mended(failing)? else {
                continue;
            };
            if mended == failing && self.finalists < MOST_FINALISTS {
                self.finalists += 1;
                if self.passes_all(&program.with_sources(changed)?)? {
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

    /// Whether `fixed` passes all the checks of the kind, exactly as they are graded.
    fn passes_all(&self, fixed: &Program<'_>) -> Result<bool> {
        let mut results = fixed
            .suite()
            .results(&self.kind.checks(), &Selection::default());
        self.kind.judge(
            &mut Session::new(fixed, Jvm::new(fixed.context.setup())?),
            &mut results,
        )?;
        Ok(results
            .finish()
            .verdicts
            .iter()
            .all(|(_, verdict)| verdict.passed()))
    }

    /// Runs every trial on a copy that reports its lines, and puts those that fail first. Gives
    /// their number too.
    fn watch(&mut self) -> Result<(Suspicion, usize)> {
        let mut suspicion = Suspicion::default();
        let mut copies = self.sources.clone();
        for (index, source) in copies.iter_mut().enumerate() {
            let first = index * LINES_PER_SOURCE;
            for statement in source.outline.all(NodeKind::Statement) {
                suspicion.watch(first + line_of(&source.text, statement.range.start));
            }
            source.text = source.probed(
                &mut Instrumenter::default(),
                &[Probe::Lines(first), Probe::TrialSteps],
            );
        }
        self.session.overlay = self.session.program.probed_copy(copies, &[])?;
        if self.session.overlay.is_none() {
            return Ok((suspicion, 0));
        }
        let (mut failing, mut passing) = (Vec::new(), Vec::new());
        for trial in std::mem::take(&mut self.trials) {
            let passed = (trial.run)(self.session)?;
            suspicion.add(&std::mem::take(&mut self.session.reports), passed);
            if passed { &mut passing } else { &mut failing }.push(trial);
        }
        let failures = failing.len();
        self.trials.extend(failing.into_iter().chain(passing));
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
    fn failures_mended(&mut self, failing: usize) -> Result<Option<usize>> {
        if self.session.overlay.is_none() || !(self.trials[0].run)(self.session)? {
            return Ok(None);
        }
        for place in failing..self.trials.len() {
            if !(self.trials[place].run)(self.session)? {
                // What caught this candidate is likely to catch the next.
                self.trials[failing..=place].rotate_right(1);
                return Ok(None);
            }
        }
        let mut mended = 1;
        for trial in &self.trials[1..failing] {
            mended += usize::from((trial.run)(self.session)?);
        }
        Ok(Some(mended))
    }
}
