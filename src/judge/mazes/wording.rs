//! Reads a verdict in a program's own words. The handout fixes none.

use std::collections::BTreeSet;

use super::answer::Claim;
use crate::text::{clip, pattern};

/// A line without what changes from maze to maze: its numbers, and any punctuation between them.
fn gist(line: &str) -> String {
    let lower = line.to_lowercase();
    let words: Vec<&str> = lower
        .split(|c: char| !c.is_alphabetic() && c != '\'')
        .filter(|word| !word.is_empty())
        .collect();
    // A verdict with no letters, such as 1 or :-), is kept whole. A header or a list of cells is not one.
    let terse = lower.trim().chars().count() <= 3 && !lower.trim().contains(' ');
    if words.is_empty() && terse {
        lower.trim().to_owned()
    } else {
        words.join(" ")
    }
}

fn gists(prose: &[String]) -> BTreeSet<String> {
    prose
        .iter()
        .map(|line| gist(line))
        .filter(|gist| !gist.is_empty())
        .collect()
}

/// What English would make of the lines: a path, no path, or nothing that we know.
fn plain_meaning(gists: &BTreeSet<String>) -> Option<bool> {
    let denial = pattern!(
        r"\b(no|not|none|never|cannot|unable|unsolvable|insolvable|unsolveable|unsolved|unreachable|impossible|false|fail(ed|ure)?|cant|isnt|doesnt|couldnt)\b|n't\b"
    );
    let success = pattern!(
        r"\b(solve?able|solved|solution|found|exists?|success\w*|reach(ed|able)|possible|yes|true|(a|the) (path|route|way))\b"
    );
    match () {
        () if gists.iter().any(|gist| denial.is_match(gist)) => Some(false),
        () => gists
            .iter()
            .any(|gist| success.is_match(gist))
            .then_some(true),
    }
}

/// Whether a denial is about the path, and not about something else, as in "no steps between".
fn denies_a_path(gists: &BTreeSet<String>) -> bool {
    let denial = pattern!(
        r"(\b(no|not|never|cannot|unable|fail\w*|cant|isnt|doesnt|couldnt)|n't)( \w+){0,3} (path|solution|solve\w*|solvable|way|route|reach\w*|found|exist\w*|possible)\b|\b(unsolv|insolv|unreach|imposs)|\b(no|false|none)$"
    );
    gists.iter().any(|gist| denial.is_match(gist))
}

fn words(gists: &BTreeSet<String>) -> BTreeSet<String> {
    gists
        .iter()
        .flat_map(|gist| gist.split(' '))
        .map(str::to_owned)
        .collect()
}

/// What a program prints for one verdict and not for the other. With nothing learned, plain English is assumed.
#[derive(Debug, Clone, Default)]
pub struct Wording {
    solvable: BTreeSet<String>,
    unsolvable: BTreeSet<String>,
    /// Printed either way, like a title, and so no verdict.
    constant: BTreeSet<String>,
}

impl Wording {
    pub fn learn(solvable: &[String], unsolvable: &[String]) -> Self {
        let (yes, no) = (gists(solvable), gists(unsolvable));
        let learned = Self {
            solvable: &yes - &no,
            unsolvable: &no - &yes,
            constant: &yes & &no,
        };
        let meanings = (
            plain_meaning(&learned.solvable),
            plain_meaning(&learned.unsolvable),
        );
        // Words that are the same for both, or plainly the wrong way round, are taken at face value.
        if yes == no || meanings == (Some(false), Some(true)) {
            Self::default()
        } else {
            learned
        }
    }

    pub fn claim(&self, prose: &[String]) -> Claim {
        self.verdict(prose).map_or(Claim::Nothing, Claim::truth)
    }

    /// Whether `prose` says that there is a path, or `None` if it does not say.
    pub fn verdict(&self, prose: &[String]) -> Option<bool> {
        let said = &gists(prose) - &self.constant;
        let decide = |said: &BTreeSet<String>, yes: &BTreeSet<String>, no: &BTreeSet<String>| {
            let [yes, no] = [yes, no].map(|own| !own.is_empty() && own.is_subset(said));
            (yes != no).then_some(yes)
        };
        let (yes, no) = (words(&self.solvable), words(&self.unsolvable));
        let hint = |own: &BTreeSet<String>| !own.is_disjoint(&words(&said));
        let (hints_yes, hints_no) = (hint(&(&yes - &no)), hint(&(&no - &yes)));
        decide(&said, &self.solvable, &self.unsolvable)
            // A line may vary in more than its numbers, as when it spells out the moves.
            .or((hints_yes != hints_no)
                .then_some(hints_yes)
                .filter(|&says| {
                    if says {
                        !denies_a_path(&said)
                    } else {
                        plain_meaning(&said) != Some(true)
                    }
                }))
            .or_else(|| plain_meaning(&said))
            .or((hints_yes != hints_no).then_some(hints_yes))
            // A program may always head its answer with "Solution:", and add a denial when there is none.
            .or_else(|| {
                plain_meaning(&self.constant).filter(|&says| says && self.solvable.is_empty())
            })
    }

    /// Says so if the words are consistent, but not ones that we know.
    pub fn note(&self) -> Option<String> {
        let known = plain_meaning(&self.solvable) == Some(true)
            && plain_meaning(&self.unsolvable) == Some(false);
        let [yes, no] = [&self.solvable, &self.unsolvable]
            .map(|lines| lines.first().map(|line| clip(line, 60)));
        let (yes, no) = yes.zip(no).filter(|_| !known)?;
        Some(format!(
            "the verdict is in unfamiliar wording: took \"{yes}\" to mean a path, and \"{no}\" to mean none"
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn prose(text: &str) -> Vec<String> {
        text.lines().map(str::to_owned).collect()
    }

    #[test]
    fn verdicts_are_read_as_their_program_means_them() {
        // What it printed on the two probes, what it prints later, and how that reads.
        let table = [
            (
                "A path was found!",
                "Sorry, there is no path",
                "Sorry, there is no path",
                Some(false),
            ),
            (
                "Solved in 6 steps",
                "Gave up after 5 steps",
                "Solved in 112 steps",
                Some(true),
            ),
            ("Weg gefunden", "Kein Weg", "Weg gefunden", Some(true)),
            (
                "Solved! 6 steps.",
                "Search exhausted.",
                "Solved! No steps between.",
                Some(true),
            ),
            (
                "Maze is solvable",
                "Stuck",
                "Maze is not really solvable",
                Some(false),
            ),
            ("1", "0", "0", Some(false)),
            (
                "Moves: east south west",
                "Stuck",
                "Moves: north",
                Some(true),
            ),
            (
                "No problem, found it",
                "No path",
                "No problem, found it",
                Some(true),
            ),
            (
                "Do not copy\nSolvable",
                "Do not copy\nUnsolvable",
                "Do not copy\nSolvable",
                Some(true),
            ),
            (
                "Solvable",
                "dead end\nUnsolvable",
                "dead end\nSolvable",
                Some(true),
            ),
            (
                "Maze is NOT solvable",
                "Maze is solvable",
                "Maze is NOT solvable",
                Some(false),
            ),
            (
                "Maze is solvable",
                "Maze is solvable",
                "Maze is solvable",
                Some(true),
            ),
            ("Done", "Done", "Done", None),
            ("", "No path", "", None),
        ];
        for (solvable, unsolvable, later, meaning) in table {
            assert_eq!(
                Wording::learn(&prose(solvable), &prose(unsolvable)).verdict(&prose(later)),
                meaning,
                "{later}"
            );
        }
    }
}
