//! Mends the slips that keep a submission from compiling, on a copy, and charges for each.

mod search;

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;
use search::{Attempt, Mend, Mender};

use super::build::class_path;
use super::parts::{EXCEPTIONS, REQUIRED};
use super::support::{DRIVERS, LIBRARY, OUR_STACK};
use super::toolchain::GradingContext;
use super::{other_jdk, support};
use crate::course::assignment::Layout;
use crate::intake::project::{Project, Source, with_needed};
use crate::java::class_file::Sources;
use crate::java::mending::{Slip, Vocabulary};
use crate::java::tokens::tokens;
use crate::kinds::compile;
use crate::kinds::compile::{Compiled, SOURCES};
use crate::kinds::structure::stack::SOLVER;
use crate::result::check_results::CheckResults;
use crate::result::{CheckId, Evidence, Finding, FindingId, Group, Place, ReviewId, Verdict};

const MOST_MENDS: usize = 3;
/// Where a class that is not imported is looked for.
const PACKAGES: [&str; 10] = [
    "java.lang",
    "java.util",
    "java.io",
    "java.nio.file",
    "java.nio.charset",
    "java.util.function",
    "java.util.stream",
    "java.util.regex",
    "java.util.concurrent",
    "java.text",
];

/// What was mended in a submission.
pub struct Mended {
    mends: Vec<Mend>,
    /// Another way, which is as good and behaves differently.
    rival: Option<Vec<Mend>>,
}

/// Changes the sources of `project`, if a few mends make them compile.
pub fn mend(context: &GradingContext<'_>, project: &mut Project) -> Result<Option<Mended>> {
    let is_loose = context.suite.assignment.layout == Layout::Classes;
    let mut folders = vec![LIBRARY];
    let mut sources = project.sources.clone();
    if is_loose {
        folders.extend([DRIVERS, EXCEPTIONS[0], OUR_STACK]);
        sources.retain(|source| is_required(context, source) || source.is_provided);
        sources = with_needed(sources, &project.sources.iter().collect_vec());
    }
    let folders = folders.iter().map(|it| context.class_dir(it)).collect_vec();
    let fixed = sources.iter().filter(|source| source.is_provided);
    let mut mender = Mender {
        context,
        options: class_path(context, &folders),
        vocabulary: vocabulary(context, &sources)?,
        fixed: fixed.map(|source| source.path.clone()).collect(),
        compiles: 0,
        stuck_on: None,
    };
    let mut texts: Sources = sources.into_iter().map(|it| (it.path, it.text)).collect();
    loop {
        let start = mender.attempt(texts.clone(), Vec::new())?;
        let first = start.errors().get(..1).unwrap_or_default();
        if other_jdk::in_sources(first, context.tools.jdk.major).is_some() {
            return Ok(None);
        }
        mender.stuck_on = None;
        let ways = mender.search(&start, MOST_MENDS)?;
        if let Some((best, others)) = ways.split_first() {
            adopt(context, best, project)?;
            let rival = others.iter().find(|it| it.bytecode() != best.bytecode());
            return Ok(Some(Mended {
                mends: best.mends.clone(),
                rival: rival.map(|it| it.mends.clone()),
            }));
        }
        // Loose classes are graded apart, so one that is past mending need not hold the rest back.
        match mender
            .stuck_on
            .take()
            .filter(|_| is_loose && !mender.is_spent())
        {
            Some(path) => texts.remove(&path),
            None => return Ok(None),
        };
    }
}

fn is_required(context: &GradingContext<'_>, source: &Source) -> bool {
    let mut required = REQUIRED.iter();
    required.any(|class| context.names().of(class) == source.class())
}

fn vocabulary(context: &GradingContext<'_>, sources: &[Source]) -> Result<Vocabulary> {
    let mut known = Vocabulary::default();
    for package in PACKAGES {
        known
            .packages
            .push((package.to_owned(), context.tools.jdk_names(package)?));
    }
    let mut texts = sources.iter().map(|it| it.text.clone()).collect_vec();
    let mut own: BTreeMap<String, Vec<String>> = BTreeMap::new();
    if context.suite.assignment.layout == Layout::Classes {
        for (path, text) in support::library(&context.suite.assignment) {
            if let Some((package, file)) = path.split_once('/') {
                let class = file.trim_end_matches(".java").to_owned();
                own.entry(package.to_owned()).or_default().push(class);
            }
            texts.push(text);
        }
    } else {
        for source in sources.iter().filter(|it| !it.package.is_empty()) {
            own.entry(source.package.clone())
                .or_default()
                .push(source.class().to_owned());
        }
    }
    known.packages.extend(own);
    for token in texts.iter().flat_map(|text| tokens(text)) {
        if token.is_name() {
            *known.written.entry(token.text.to_owned()).or_default() += 1;
        }
    }
    Ok(known)
}

fn adopt(context: &GradingContext<'_>, mended: &Attempt, project: &mut Project) -> Result<()> {
    for source in &mut project.sources {
        if let Some(text) = mended.sources.get(&source.path) {
            source.text.clone_from(text);
        }
    }
    compile::outline(context, &mut project.sources)
}

impl Mended {
    /// Fails the `compile` check of each mended file, with a finding for each mend. Gives a review
    /// if the mends are a guess.
    pub fn record(
        &self,
        context: &GradingContext<'_>,
        project: &Project,
        results: &mut CheckResults<'_>,
    ) -> Option<Verdict> {
        for mend in &self.mends {
            let place = place_of(mend, project);
            let verdict = Verdict {
                place: Some(place.clone()),
                ..Verdict::fail(FindingId::COMPILE_SLIP, describe(mend, project))
            };
            let verdict = verdict.showing(diffs(mend));
            let id = check_of(context, project, &mend.changes[0].path);
            results.add_finding(Finding::of(&id, &verdict));
            results.record(id, verdict);
        }
        let rival = self.rival.as_ref()?;
        let all = |mends: &[Mend]| mends.iter().map(|it| describe(it, project)).join("; ");
        let message = format!(
            "it does not compile, and can be mended in two ways that behave differently. Either {}; \
             or {}. It was tried with the first. Decide which was meant, and mark it by hand, or \
             grade a corrected copy",
            all(&self.mends),
            all(rival)
        );
        let both = self.mends.iter().chain(rival).flat_map(diffs);
        Some(Verdict::review(ReviewId::AmbiguousMend, message).showing(both))
    }

    /// A `throws` that we added is charged as a slip, and not again as a wrong signature.
    pub fn excuse_added_throws(&self, context: &GradingContext<'_>, compiled: &mut Compiled) {
        let solvers = compiled.classes.0.iter_mut().filter(|it| it.name == SOLVER);
        for method in solvers.flat_map(|solver| &mut solver.methods) {
            for mend in &self.mends {
                if let Slip::Throws(exception) = &mend.kind {
                    let added = context.names().in_handouts(exception);
                    let is_asked_for = added.ends_with("InvalidMazeFileException");
                    method
                        .throws
                        .retain(|thrown| is_asked_for || *thrown != added);
                }
            }
        }
    }
}

fn place_of(mend: &Mend, project: &Project) -> Place {
    let path = &mend.changes[0].path;
    let source = project.sources.iter().find(|it| it.path == *path);
    Place {
        file: source.map_or(path, |it| &it.handed_in_as).clone(),
        line: mend.line,
    }
}

fn describe(mend: &Mend, project: &Project) -> String {
    let Place { file, line } = place_of(mend, project);
    format!("{file}, line {line}: {}", mend.message)
}

fn diffs(mend: &Mend) -> Vec<Evidence> {
    let changes = mend.changes.iter();
    changes
        .map(|it| Evidence::edit(&it.before, &it.after))
        .collect()
}

/// The `compile` check that the file at `path` belongs to: its own, or that of a class that uses it.
fn check_of(context: &GradingContext<'_>, project: &Project, path: &str) -> CheckId {
    if context.suite.assignment.layout == Layout::Project {
        return Group::COMPILE.check(SOURCES);
    }
    let all = project.sources.iter().collect_vec();
    let required = all.iter().filter(|source| is_required(context, source));
    let needs_it = |source: &&&Source| {
        let needed = with_needed(vec![(**source).clone()], &all);
        needed.iter().any(|it| it.path == path)
    };
    let owner = required.filter(needs_it).min_by_key(|it| it.path != path);
    Group::COMPILE.check(owner.map_or(context.names().of(SOLVER), |it| it.class()))
}
