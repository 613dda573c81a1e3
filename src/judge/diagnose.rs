//! Names a mistake only when a model of it reproduces everything that the program printed.

use mazegrade::Maze;

use super::maze::Reader;
use crate::course::{Case, Mode};
use crate::result::observation::Observation;

/// One known misreading of a handout.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mistake {
    pub id: &'static str,
    pub message: String,
}

/// A program that makes some mistakes, and is otherwise right.
pub struct MistakeModel {
    pub mistakes: Vec<Mistake>,
    pub program: Box<dyn Misreading>,
}

pub trait Misreading: Send + Sync {
    /// What it prints, in the reference's words, or `None` if it would run out of time.
    fn print(&self, maze: &Maze, agenda: Mode) -> Option<String>;
}

/// The settings of one aspect of a program. The first is right, and each of the rest has its mistake.
pub type Settings<T> = Vec<(T, Option<Mistake>)>;

/// The most mistakes in one theory. With more, a match would say little.
const MAX_MISTAKES: usize = 2;

/// Tries each of `settings` on each of `programs`, by `apply`, as far as the limit on mistakes allows.
pub fn vary<P: Clone, T>(
    programs: Vec<(P, Vec<Mistake>)>,
    settings: &Settings<T>,
    apply: impl Fn(&mut P, &T),
) -> Vec<(P, Vec<Mistake>)> {
    let mut varied = Vec::new();
    for (program, mistakes) in programs {
        for (setting, mistake) in settings
            .iter()
            .filter(|(_, it)| it.is_none() || mistakes.len() < MAX_MISTAKES)
        {
            let mut program = program.clone();
            apply(&mut program, setting);
            varied.push((program, mistakes.iter().chain(mistake).cloned().collect()));
        }
    }
    varied
}

/// The programs that make a mistake, simplest first.
pub fn theories<P: Misreading + 'static>(programs: Vec<(P, Vec<Mistake>)>) -> Vec<MistakeModel> {
    let wrong = programs
        .into_iter()
        .filter(|(_, mistakes)| !mistakes.is_empty());
    let mut theories: Vec<MistakeModel> = wrong
        .map(|(program, mistakes)| MistakeModel {
            mistakes,
            program: Box::new(program),
        })
        .collect();
    theories.sort_by_key(|theory| theory.mistakes.len());
    theories
}

/// Every order of `items`, their own first.
pub fn permutations<T: Copy>(items: &[T]) -> Vec<Vec<T>> {
    if items.is_empty() {
        return vec![Vec::new()];
    }
    let starting_with = |first: usize| {
        let rest = [&items[..first], &items[first + 1..]].concat();
        permutations(&rest)
            .into_iter()
            .map(move |rest| [vec![items[first]], rest].concat())
    };
    (0..items.len()).flat_map(starting_with).collect()
}

/// "north, west, east".
pub fn spell(order: &[mazegrade::Direction]) -> String {
    order
        .iter()
        .map(|direction| format!("{direction:?}").to_lowercase())
        .collect::<Vec<String>>()
        .join(", ")
}

/// A run that ended in good order.
pub struct Completed<'a> {
    pub case: &'a Case,
    pub seen: &'a Observation,
    pub failed: bool,
}

/// The simplest theory that reproduces every run, and its mistakes.
///
/// If equally simple theories fit, they must agree on the kinds of mistake, and the message gives each.
pub fn diagnose<'t>(
    theories: &'t [MistakeModel],
    reader: &dyn Reader,
    plain: &dyn Reader,
    mut runs: Vec<Completed<'_>>,
) -> Option<(&'t MistakeModel, Vec<Mistake>)> {
    // Most theories fall at the first case tried, so that is a small one that failed.
    runs.sort_by_key(|run| (!run.failed, run.case.maze.cells()));
    runs.first().filter(|run| run.failed)?;
    let normalized_outputs: Vec<String> = runs
        .iter()
        .map(|run| reader.normalized_output(&run.case.maze, run.case.agenda, run.seen))
        .collect();
    let fits = |theory: &&MistakeModel| {
        runs.iter()
            .zip(&normalized_outputs)
            .all(|(Completed { case, .. }, normalized_output)| {
                let printed = theory
                    .program
                    .print(&case.maze, case.agenda)
                    .map(Observation::printed);
                printed.is_some_and(|printed| {
                    plain.normalized_output(&case.maze, case.agenda, &printed) == *normalized_output
                })
            })
    };
    let mut tiers = theories.chunk_by(|a, b| a.mistakes.len() == b.mistakes.len());
    let fitting = tiers.find_map(|tier| {
        Some(tier.iter().filter(fits).collect::<Vec<&MistakeModel>>()).filter(|it| !it.is_empty())
    })?;

    let mut mistakes = Vec::new();
    for (index, first) in fitting[0].mistakes.iter().enumerate() {
        let mut messages: Vec<&str> = Vec::new();
        for rival in fitting.iter().map(|theory| &theory.mistakes[index]) {
            if rival.id != first.id {
                return None;
            }
            if !messages.contains(&rival.message.as_str()) {
                messages.push(&rival.message);
            }
        }
        let message = match messages[..] {
            [only] => only.to_owned(),
            _ => format!(
                "The cases cannot tell which of these it is. {}",
                messages[..messages.len().min(3)].join(" Or: ")
            ),
        };
        mistakes.push(Mistake {
            id: first.id,
            message,
        });
    }
    Some((fitting[0], mistakes))
}
