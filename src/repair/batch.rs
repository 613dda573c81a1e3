//! Compiles many candidate fixes at once, as one copy of the program with each fix behind a switch.
//! A fix's number, which turns its switch on, is its index in the batch.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::Result;
use itertools::Itertools;

use super::candidates::Candidate;
use super::switches::{Origin, can_switch, origins, switched};
use crate::intake::project::Source;
use crate::java::class_file::Sources;
use crate::java::edit::edited;
use crate::java::probes::{Instrumenter, Probe};
use crate::program::Program;
use crate::result::observation::CompileError;
use crate::sandbox::class_folder::ClassFolder;
use crate::text::pattern;
use crate::toolchain::outline_sources;

/// The most attempts at the shared copy. Each finds the errors of only one of javac's phases, and
/// the last must find none.
const MOST_SHARED_COMPILES: usize = 7;
/// How many fixes of a batch may have a compilation of their own.
const MOST_LONE_COMPILES: usize = 14;

/// Some candidate fixes, compiled together as far as they can be.
pub struct Batch<'b> {
    program: &'b Program<'b>,
    sources: &'b [Source],
    candidates: &'b [Candidate],
    /// The copy with the switches, unless no attempt at it compiled.
    shared_folder: Option<ClassFolder>,
    /// The numbers of the fixes that are in the shared copy.
    shared: BTreeSet<usize>,
    /// The numbers of the fixes that cannot share, but may compile by themselves. A fix that is in
    /// neither set has an error of its own.
    lone: BTreeSet<usize>,
    lone_compiles_left: usize,
}

/// A method in which the student's own code no longer compiles, because of some switch.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct BrokenMethod {
    /// The index of its source.
    source: usize,
    /// The byte at which its body starts, or 0 for code that is in no method.
    body: usize,
    fault: Fault,
}

/// What a switch has done to the code around it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    /// A variable may be unset, or is set twice.
    Flow,
    /// A variable that a lambda uses is changed.
    Capture,
    Other,
}

impl Fault {
    fn of(error: &CompileError) -> Self {
        if error.code.contains("effectively.final") {
            Self::Capture
        } else if error.code.starts_with("var.") {
            Self::Flow
        } else {
            Self::Other
        }
    }
}

impl<'b> Batch<'b> {
    /// Compiles the shared copy, taking fixes out of it until it has no errors.
    pub fn compile(
        program: &'b Program<'b>,
        sources: &'b [Source],
        candidates: &'b [Candidate],
    ) -> Result<Self> {
        let (shared, lone) = (0..candidates.len()).partition(|&number| {
            let candidate = &candidates[number];
            let source = &sources[candidate.source];
            can_switch(&source.text, &source.outline, &candidate.fix)
        });
        let mut batch = Self {
            program,
            sources,
            candidates,
            shared_folder: None,
            shared,
            lone,
            lone_compiles_left: MOST_LONE_COMPILES,
        };
        for _ in 0..MOST_SHARED_COMPILES {
            let texts = batch.switched_texts();
            match program.compile_copy(&texts)? {
                Ok(folder) => {
                    batch.shared_folder = Some(folder);
                    return Ok(batch);
                }
                Err(errors) => batch.remove_culprits(&texts, &errors),
            }
        }
        batch.shared.clear();
        batch.lone = (0..candidates.len()).collect();
        Ok(batch)
    }

    /// Each fix with its number, in the order to try them. Fixes that only delete come last, since
    /// they may delete something that is required. Apart from that, compiled fixes come first.
    pub fn in_trial_order(&self) -> Vec<(usize, &'b Candidate)> {
        let mut numbered = self.candidates.iter().enumerate().collect_vec();
        numbered.sort_by_key(|(number, candidate)| {
            (candidate.fix.only_deletes(), !self.shared.contains(number))
        });
        numbered
    }

    /// The classes to run for the fix `number`. There are none if it does not compile, or if it
    /// needs a compilation of its own and the batch has none left.
    pub fn folder_for(&mut self, number: usize) -> Result<Option<ClassFolder>> {
        if self.shared.contains(&number) {
            return Ok(self.shared_folder.clone());
        }
        if !self.lone.contains(&number) || self.lone_compiles_left == 0 {
            return Ok(None);
        }
        self.lone_compiles_left -= 1;
        self.compile_alone(&self.candidates[number])
    }

    fn compile_alone(&self, candidate: &Candidate) -> Result<Option<ClassFolder>> {
        let mut sources = self.sources.to_vec();
        let changed = &mut sources[candidate.source];
        changed.text = edited(&changed.text, &candidate.fix.edits);
        outline_sources(&self.program.context, &mut sources)?;
        let mut texts = Sources::new();
        for source in &sources {
            let text = source.probed(&mut Instrumenter::default(), &[Probe::Steps]);
            texts.insert(source.path.clone(), text);
        }
        Ok(self.program.compile_copy(&texts)?.ok())
    }

    /// The numbers of the shared fixes to the source at `index`.
    fn shared_in(&self, index: usize) -> impl Iterator<Item = usize> {
        let numbers = self.shared.iter().copied();
        numbers.filter(move |&number| self.candidates[number].source == index)
    }

    /// The text of each source, with its shared fixes behind switches.
    fn switched_texts(&self) -> Sources {
        let mut texts = Sources::new();
        for (index, source) in self.sources.iter().enumerate() {
            let fixes = self
                .shared_in(index)
                .map(|number| (number, &self.candidates[number].fix))
                .collect_vec();
            let text = switched(&source.text, &source.outline, &fixes);
            texts.insert(source.path.clone(), text);
        }
        texts
    }

    /// Takes the fixes that are the likeliest causes of `errors` out of the shared copy.
    fn remove_culprits(&mut self, texts: &Sources, errors: &[CompileError]) {
        let shared_before = self.shared.len();
        let broken_methods = self.remove_fixes_with_errors(texts, errors);
        // An error in the student's own code may only have followed from one in those fixes.
        if self.shared.len() < shared_before {
            return;
        }
        for method in &broken_methods {
            self.make_lone(self.suspects_in(method));
        }
        if self.shared.len() == shared_before {
            // The broken code is in no method with a fix, so any fix that sets a field may be why.
            let numbers = self.shared.iter().copied();
            let risky = numbers.filter(|&number| self.may_leave_unset(number));
            self.make_lone(risky.collect());
        }
    }

    /// Drops each fix that has an error in its own code, and returns the methods with other errors.
    fn remove_fixes_with_errors(
        &mut self,
        texts: &Sources,
        errors: &[CompileError],
    ) -> BTreeSet<BrokenMethod> {
        let mut broken_methods = BTreeSet::new();
        for (index, source) in self.sources.iter().enumerate() {
            let origins = origins(&texts[&source.path]);
            let errors = errors
                .iter()
                .filter(|error| error.file == source.path)
                .collect_vec();
            for error in &errors {
                match origins.get(error.line) {
                    Some(Origin::Fix(number)) if !is_inherited(error, &errors, &origins) => {
                        self.shared.remove(number);
                    }
                    Some(&Origin::Method(body)) => {
                        broken_methods.insert(BrokenMethod {
                            source: index,
                            body,
                            fault: Fault::of(error),
                        });
                    }
                    _ => {}
                }
            }
        }
        broken_methods
    }

    /// The shared fixes in `method` that are likeliest to have broken it, or all of them if none is.
    fn suspects_in(&self, method: &BrokenMethod) -> Vec<usize> {
        let bytes = method.bytes(&self.sources[method.source]);
        let inside = self
            .shared_in(method.source)
            .filter(|&number| bytes.contains(&self.candidates[number].fix.place()))
            .collect_vec();
        let mut likeliest = inside.clone();
        likeliest.retain(|&number| match method.fault {
            Fault::Flow => false,
            Fault::Capture => self.adds_a_change(number),
            Fault::Other => self.may_change_a_type(number),
        });
        if !likeliest.is_empty() {
            return likeliest;
        }
        let mut risky = inside.clone();
        risky.retain(|&number| self.may_leave_unset(number));
        if risky.is_empty() { inside } else { risky }
    }

    /// Whether the fix `number` has more assignments than the code that it replaces.
    fn adds_a_change(&self, number: usize) -> bool {
        let candidate = &self.candidates[number];
        let text = &self.sources[candidate.source].text;
        let changes = |code: &str| {
            pattern!(r"\+\+|--|\w\s*[-+*/]?=[^=]")
                .find_iter(code)
                .count()
        };
        let mut edits = candidate.fix.edits.iter();
        edits.any(|edit| changes(&edit.text) > changes(&text[edit.range.clone()]))
    }

    /// Whether the fix `number` is to the value of a `var`, which takes its type from its switch.
    fn may_change_a_type(&self, number: usize) -> bool {
        let candidate = &self.candidates[number];
        let before = &self.sources[candidate.source].text[..candidate.fix.place()];
        let statement = before.rsplit([';', '{', '}']).next().unwrap_or_default();
        pattern!(r"\bvar\s+\w+\s*[=:]").is_match(statement)
    }

    /// Whether the switch of the fix `number` might make javac find a variable unset in the
    /// student's own code.
    fn may_leave_unset(&self, number: usize) -> bool {
        let candidate = &self.candidates[number];
        let text = &self.sources[candidate.source].text;
        candidate.fix.edits.iter().any(|edit| {
            let replaced = &text[edit.range.clone()];
            let following = &text[edit.range.end..];
            pattern!(r"[^=!<>]=[^=]|\b(return|throw|break|continue|true)\b").is_match(replaced)
                || pattern!(r"^\s*=[^=]").is_match(following)
                || edit.text.contains(" = ")
        })
    }

    fn make_lone(&mut self, numbers: Vec<usize>) {
        for number in numbers {
            self.shared.remove(&number);
            self.lone.insert(number);
        }
    }
}

impl BrokenMethod {
    /// The bytes of the method's body. For code that is in no method, they are the whole source.
    fn bytes(&self, source: &Source) -> Range<usize> {
        let mut nodes = source.outline.iter();
        match nodes.find(|node| node.range.start == self.body) {
            Some(body) if self.body > 0 => body.range.clone(),
            _ => 0..usize::MAX,
        }
    }
}

/// Whether `error` is about a variable, and the student's own code has it too. If one switch has
/// left a variable unset, or changed one that a lambda uses, every fix that reads the variable has
/// that error, and is not to blame.
fn is_inherited(error: &CompileError, errors: &[&CompileError], origins: &[Origin]) -> bool {
    Fault::of(error) != Fault::Other
        && errors.iter().any(|other| {
            other.message == error.message
                && matches!(origins.get(other.line), Some(Origin::Method(_)))
        })
}
