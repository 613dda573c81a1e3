//! The mistakes that show in how a program gives its answers, maze after maze, whatever its search
//! does. Each can be undone, so that the search behind it can still be judged.

use std::collections::HashSet;

use mazegrade::search::AgendaRules;
use mazegrade::{AgendaKind, Maze, Position};

use crate::courses::maze::comparing::judge::Run;
use crate::courses::maze::findings::{
    CONSTANT_VERDICT, EXCEPTION_WHEN_UNSOLVABLE, EXPLORED_AS_PATH, MISSING_ECHO, MISSING_VERDICT,
    NEVER_SAYS_NO_PATH, NEVER_SAYS_NOT_SOLVED, NO_SEARCH, PATH_ENDS, PATH_NOT_SHOWN, PATH_REVERSED,
    ROW_COLUMN_SWAPPED, VERDICTS_SWAPPED,
};
use crate::courses::maze::reading::answer::{Answer, Claim, Reading};
use crate::courses::maze::reading::squares::transposed;
use crate::result::{Cause, FindingId, Symptom};

/// A mistake in how a program gives its answers.
#[derive(Debug, Clone, PartialEq)]
pub enum OutputMistake {
    /// Whatever the maze, the program shows no path and says the same.
    NoSearch,
    /// The program says that a solvable maze is solvable, but shows no path.
    PathNotShown,
    /// The program prints each of its two messages when it should print the other.
    VerdictsSwapped,
    /// The program makes this claim about every maze, though it does search.
    ConstantVerdict(Claim),
    /// The program makes this claim, which is no answer, about a maze without a path.
    SilentWhenUnsolvable(Claim),
    /// The program shows its paths, but has no verdict on any maze, or none that can be learned.
    NoVerdict,
    /// On a maze without a path, the program ends badly for this cause.
    DiesWhenUnsolvable(Cause),
    /// The program lists its path from the goal to the start.
    PathReversed,
    /// The program lists each square with its column first.
    RowColumnSwapped,
    /// The program's list lacks an end of the path, or has one twice.
    PathEnds,
    /// The program lists every cell that a search by these rules takes off its agenda.
    ListsExplored(AgendaRules),
}

impl OutputMistake {
    /// The finding that the mistake makes.
    pub fn id(&self) -> FindingId {
        match self {
            Self::NoSearch => NO_SEARCH,
            Self::PathNotShown => PATH_NOT_SHOWN,
            Self::VerdictsSwapped => VERDICTS_SWAPPED,
            Self::ConstantVerdict(_) => CONSTANT_VERDICT,
            Self::DiesWhenUnsolvable(cause) if cause.finding() == FindingId::CRASH => {
                EXCEPTION_WHEN_UNSOLVABLE
            }
            Self::SilentWhenUnsolvable(_) | Self::NoVerdict | Self::DiesWhenUnsolvable(_) => {
                NEVER_SAYS_NO_PATH
            }
            Self::PathReversed => PATH_REVERSED,
            Self::RowColumnSwapped => ROW_COLUMN_SWAPPED,
            Self::PathEnds => PATH_ENDS,
            Self::ListsExplored(_) => EXPLORED_AS_PATH,
        }
    }

    /// What the student is told.
    pub fn message(&self) -> &'static str {
        match self {
            Self::NoSearch => {
                "No maze is ever solved: the program gives the same answer to each, and never \
                 shows a path."
            }
            Self::PathNotShown => "The program finds that there is a path, but never shows it.",
            Self::VerdictsSwapped => {
                "The two messages are the wrong way round: each is printed when the other should \
                 be."
            }
            Self::ConstantVerdict(Claim::Path) => {
                "Every maze that was tried is said to have a path, even those that have none."
            }
            Self::ConstantVerdict(_) => {
                "The program searches, but then gives the same verdict on every maze that was tried."
            }
            Self::SilentWhenUnsolvable(_)
            | Self::DiesWhenUnsolvable(Cause::Symptom(Symptom::NO_OUTPUT)) => {
                "On the mazes that have no path, the program does not say so."
            }
            Self::NoVerdict => {
                "The program's words do not tell a maze that has a path from one that has none."
            }
            Self::DiesWhenUnsolvable(_) => {
                "On a maze without a path, the program does not finish. When there is nowhere \
                 left to go, stop the search and say that there is no path."
            }
            Self::PathEnds => {
                "The listed path lacks its start or its goal, or has one of them twice. List each \
                 square of it once."
            }
            Self::ListsExplored(_) => {
                "Every cell that the search visits is listed. List only those on the way from the \
                 start to the goal."
            }
            Self::PathReversed => {
                "The path is printed from the finish to the start. The handout asks for start to \
                 finish."
            }
            Self::RowColumnSwapped => {
                "Each square is printed as (column,row). The handout's example is (row,column)."
            }
        }
    }

    /// Makes `reading` what it would be without this mistake, and tells whether `run` shows the
    /// mistake. A change to an answer that was already right does not count.
    pub fn undo(&self, run: &Run<'_>, reading: &mut Reading) -> bool {
        let before = reading.clone();
        self.correct_answer(run, &mut reading.answer);
        self.remove_implied_flaws(reading);
        before.flaws != reading.flaws || (before.answer != reading.answer && !run.is_answered)
    }

    fn correct_answer(&self, run: &Run<'_>, answer: &mut Answer) {
        let right = run.right_answer();
        match self {
            Self::NoSearch => *answer = right.clone(),
            Self::PathNotShown if run.is_solvable() => {
                if answer.claim == Claim::Nothing {
                    answer.claim = Claim::Path;
                }
                if !answer.marks_a_path() {
                    answer.marks.clone_from(&right.marks);
                }
            }
            Self::VerdictsSwapped => answer.claim = swapped_claim(answer),
            Self::ConstantVerdict(claim) if answer.claim == *claim => {
                answer.claim = right.claim;
                if right.path.is_none() {
                    answer.path = None;
                }
            }
            Self::SilentWhenUnsolvable(claim) if answer.claim == *claim && !run.is_solvable() => {
                answer.claim = Claim::NoPath;
            }
            Self::NoVerdict if answer.claim == Claim::Nothing && !run.is_solvable() => {
                answer.claim = Claim::NoPath;
            }
            Self::PathEnds => restore_ends(run, answer),
            Self::ListsExplored(rules) if lists_explored_cells(rules, run, answer) => {
                answer.claim = right.claim;
                answer.path.clone_from(&right.path);
            }
            Self::PathReversed => {
                if let Some(path) = &mut answer.path {
                    path.reverse();
                }
            }
            Self::RowColumnSwapped => {
                for at in answer.path.iter_mut().flatten() {
                    *at = transposed(*at);
                }
            }
            _ => {}
        }
    }

    /// Removes the flaws that only follow from this mistake, so that it is not charged twice.
    fn remove_implied_flaws(&self, reading: &mut Reading) {
        match self {
            Self::VerdictsSwapped => reading.remove_flaw(NEVER_SAYS_NOT_SOLVED),
            Self::NoVerdict => reading.remove_flaw(MISSING_VERDICT),
            // With nothing to mark, the echo of a program that shows no path is taken for the
            // solved picture.
            Self::NoSearch | Self::PathNotShown if reading.picture.is_some() => {
                reading.remove_flaw(MISSING_ECHO);
                reading.remove_flaw(MISSING_VERDICT);
            }
            _ => {}
        }
    }
}

/// What a program means by `answer`, if its two messages are the wrong way round.
fn swapped_claim(answer: &Answer) -> Claim {
    match answer.claim {
        Claim::NoPath => Claim::Path,
        Claim::Path if answer.path.is_some() => Claim::Path,
        Claim::Path | Claim::NotSolved => Claim::NoPath,
        other => other,
    }
}

/// Gives the listed path its start and its goal, once each.
fn restore_ends(run: &Run<'_>, answer: &mut Answer) {
    match (&mut answer.path, &run.right_answer().path) {
        (Some(path), Some(_)) => {
            path.insert(0, run.case.maze.start());
            path.push(run.case.maze.goal());
            path.dedup();
        }
        // Without its ends, so short a path cannot be told from none.
        (None, Some(short)) if short.len() <= 3 => {
            answer.claim = Claim::Path;
            answer.path = Some(short.clone());
        }
        _ => {}
    }
}

/// Whether `answer` lists the cells that a search by `rules` takes off its agenda, and those are
/// not just its path.
fn lists_explored_cells(rules: &AgendaRules, run: &Run<'_>, answer: &Answer) -> bool {
    let maze = &run.case.maze;
    let agenda = run.case.agenda.unwrap_or(AgendaKind::Queue);
    let (Some(listed), Some(found)) = (&answer.path, rules.search(maze, agenda)) else {
        return false;
    };
    let listed = without_ends(maze, listed.iter().copied());
    let path = without_ends(maze, found.path.iter().flatten().copied());
    let explored = maze.positions().filter(|&at| found.removed[maze.index(at)]);
    listed != path && listed == without_ends(maze, explored)
}

fn without_ends(maze: &Maze, cells: impl Iterator<Item = Position>) -> HashSet<Position> {
    cells
        .filter(|&at| at != maze.start() && at != maze.goal())
        .collect()
}
