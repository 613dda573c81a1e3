//! The `structure` group: applies each of the assignment's rules to the classes.
//!
//! That something exists does not show that it is used, so the rules about use are judged on a
//! watched run. Only a program that cannot solve a corridor is judged by what its code could do.

use anyhow::{Context, Result};
use mazegrade::{AgendaKind, Maze, Position};

use super::usage::SeenCall;
use super::{agenda, usage};
use crate::course::assignment::{Layout, PathForm};
use crate::course::{Assignment, Mode};
use crate::java::classes::Classes;
use crate::kinds::compile::{Compiled, needs_class};
use crate::kinds::mazes::comparing::judge::MazeJudge;
use crate::kinds::mazes::findings::{
    AGENDA_CLASSES, AGENDA_INTERFACE, AGENDA_UNUSED, NO_RECURSION, NO_TO_STRING, PATH_NOT_ON_STACK,
};
use crate::kinds::mazes::generate::framed;
use crate::kinds::structure::stack::STACK;
use crate::kinds::structure::{Scope, rule};
use crate::program::candidate::JavaCandidate;
use crate::program::session::LimitTier;
use crate::result::check_results::CheckResults;
use crate::result::ending::abnormal_exit;
use crate::result::observation::Observation;
use crate::result::{FindingId, Group, Verdict};

/// The length of the corridor that a program is watched on.
const CORRIDOR: usize = 40;

/// The calls that a program made while it solved a corridor.
pub struct Watched {
    solving: Vec<SeenCall>,
    /// Whether that run showed its whole path and ended, and so made every use of the Stack that it
    /// would. A broken Stack cuts it short, and is charged for itself.
    is_whole: bool,
    /// With the other agenda; or, without agendas, in a corridor that ends before the finish.
    second: Vec<SeenCall>,
    stdout: String,
    /// How many rows the maze has, if the assignment asks for it to be drawn.
    rows: Option<usize>,
}

/// A corridor that bends, so that it takes several rows to draw.
fn corridor(walled: bool, blocked: bool) -> Maze {
    let cols = CORRIDOR / 2;
    let is_wall =
        |at: Position| (at.row == 1 && at.col < cols - 1) || (blocked && at == Position::new(2, 1));
    framed(
        3,
        cols,
        Position::new(0, 0),
        Position::new(2, 0),
        walled,
        is_wall,
    )
    .expect("both ends are open")
}

impl Watched {
    /// Runs the watched copy, and gives `None` unless it shows a path.
    pub fn run(
        assignment: &Assignment,
        candidate: &mut JavaCandidate<'_, '_>,
    ) -> Result<Option<Self>> {
        if assignment.opaque {
            return Ok(None);
        }
        candidate.session.begin_group();
        let mut run = |maze: &Maze, agenda: Mode| -> Result<Observation> {
            let request = candidate.request(&assignment.maze_file(maze, ""), agenda);
            let mut seen = candidate.session.observe(&request, LimitTier::Light)?;
            seen.stdout = assignment.names.in_handouts(&seen.stdout);
            seen.stderr = assignment.names.in_handouts(&seen.stderr);
            Ok(seen)
        };
        let (maze, agenda) = (corridor(assignment.walled(), false), assignment.modes()[0]);
        let seen = run(&maze, agenda)?;
        let solving = usage::calls(&seen);
        let has_ended = abnormal_exit(&seen).is_none();
        let stdout = seen.stdout;
        let printed = Observation::printed(&stdout);
        let answer = MazeJudge::new(assignment, false)
            .read(&maze, agenda, &printed)
            .answer;
        if answer.path_length() < CORRIDOR / 2 {
            return Ok(None);
        }
        let shows_path = assignment.path_form == PathForm::Picture
            || answer.path.is_some_and(|it| it.len() >= CORRIDOR / 2);
        let second = match agenda {
            Some(_) => run(&maze, Some(AgendaKind::Queue))?,
            None if assignment.layout == Layout::Project => run(&maze, None)?,
            None => run(&corridor(assignment.walled(), true), None)?,
        };
        Ok(Some(Self {
            solving,
            is_whole: has_ended && shows_path,
            second: usage::calls(&second),
            stdout,
            rows: (assignment.echo || assignment.path_form == PathForm::Picture)
                .then_some(maze.rows()),
        }))
    }

    pub fn uses_agenda(&self, classes: &Classes) -> bool {
        let agendas = agenda::candidates(classes);
        [&self.solving, &self.second]
            .iter()
            .all(|calls| usage::uses_agenda(calls, CORRIDOR, &agendas, classes))
    }

    /// The verdict of the run on the rule behind `finding`, if watching can decide it.
    fn verdict(&self, finding: FindingId, compiled: &Compiled) -> Option<Verdict> {
        let classes = &compiled.classes;
        let problem = match finding {
            NO_RECURSION => {
                let recurses = [&self.solving, &self.second]
                    .iter()
                    .all(|calls| usage::recurses(calls, CORRIDOR));
                let problem = "solve must search by recursion, but its calls get no deeper as the path gets longer";
                (!recurses).then(|| problem.to_owned())
            }
            PATH_NOT_ON_STACK if compiled.has(STACK) && self.is_whole => {
                let problem = usage::stack_problem(&self.solving, CORRIDOR, classes);
                problem.map(|it| {
                    format!("MazeSolver must keep its path on your own Stack class, but {it}")
                })
            }
            // The methods that an agenda inherits from Java's own classes report nothing.
            AGENDA_UNUSED if !agenda::inherits_from_java(classes) => {
                let problem =
                    "the search must take its cells from one of your Agenda classes, and does not";
                (!self.uses_agenda(classes)).then(|| problem.to_owned())
            }
            NO_TO_STRING => {
                let maze = &agenda::maze(classes).ok()?.name;
                let is_printed =
                    usage::prints_to_string(&self.solving, maze, self.rows?, &self.stdout, classes);
                (!is_printed).then(|| {
                    "the maze that is printed must come from Maze's toString, and does not"
                        .to_owned()
                })
            }
            _ => return None,
        };
        Some(Verdict::unless(finding, problem))
    }
}

pub fn check(
    compiled: &Compiled,
    watched: Option<&Watched>,
    results: &mut CheckResults<'_>,
) -> Result<()> {
    let classes = &compiled.classes;
    let mut interface_failed = false;
    for id in results.checks_of(Group::STRUCTURE) {
        let rule = rule(&id.name).with_context(|| format!("{id} is not a known rule"))?;
        let mut verdict = match rule.test {
            Scope::Class(name, test) => match classes.get(name) {
                Some(class) => Verdict::unless(rule.finding, test(class, classes)),
                None => needs_class(name),
            },
            Scope::Program(test) => {
                compiled.unless_broken(Verdict::unless(rule.finding, test(classes)))
            }
        };
        // When both find fault, reading the code gives the more exact message.
        if let Some(seen) = watched.and_then(|watched| watched.verdict(rule.finding, compiled))
            && (seen.passed() || verdict.passed())
        {
            verdict = seen;
        }
        // No class can be a generic Agenda while there is none to implement.
        interface_failed |= verdict.finding() == Some(AGENDA_INTERFACE);
        if interface_failed && verdict.finding() == Some(AGENDA_CLASSES) {
            verdict = verdict.because(AGENDA_INTERFACE);
        }
        results.record(id, verdict);
    }
    Ok(())
}
