//! The `agenda` group: one agenda must be a stack and one a queue, whatever their methods are.

pub mod order;

use anyhow::Result;
use mazegrade::{AgendaKind, Position};
use order::{Exercise, script, verdict};

use super::generate::framed;
use super::rules::agenda::{agenda, candidates};
use crate::course::Assignment;
use crate::course::names::Names;
use crate::kinds::compile::Compiled;
use crate::program::candidate::JavaCandidate;
use crate::program::session::{LimitTier, Session};
use crate::result::Group;
use crate::result::check_results::CheckResults;
use crate::run::jvm::Request;

const DRIVER: &str = "mazegrade.AgendaDriver";
const KINDS: [AgendaKind; 2] = [AgendaKind::Stack, AgendaKind::Queue];
const MAX_CLASSES: usize = 8;
/// The side of a maze with more cells than the script adds, for an agenda sized by its maze.
const ROOM: usize = 20;

/// Tries each class that may be an agenda, built by its simplest constructor.
pub fn construct_each(
    names: &Names,
    compiled: &Compiled,
    session: &mut Session<'_>,
) -> Result<Vec<Exercise>> {
    session.begin_group();
    let classes = &compiled.classes;
    let mut trials = Vec::new();
    for class in candidates(classes).into_iter().take(MAX_CLASSES) {
        let request = Request {
            main: DRIVER.to_owned(),
            arguments: vec![
                script(),
                names.in_own(&methods_of(compiled, &class.name)),
                names.in_own(&class.name),
            ],
            classpath: compiled.classpath.clone(),
            ..Request::default()
        };
        let is_sound = |seen: &_| Exercise::of(class, seen).kind().is_some();
        trials.push(Exercise::of(
            class,
            &session.confirm(&request, LimitTier::Light, &is_sound)?,
        ));
    }
    Ok(trials)
}

/// The type whose methods `class` is tried by. One that fails to implement the interface has lost
/// its points for that, and is tried by its own.
fn methods_of(compiled: &Compiled, class: &str) -> String {
    let interface = agenda(&compiled.classes).filter(|it| compiled.classes.is_a(class, &it.name));
    interface.map_or(class, |it| &it.name).to_owned()
}

/// Tries each class that is not yet seen to be sound again, as the student's own `main` builds it.
pub fn build_by_main(
    assignment: &Assignment,
    compiled: &Compiled,
    watched: &mut JavaCandidate<'_, '_>,
    trials: &mut [Exercise],
) -> Result<()> {
    let names = &assignment.names;
    let room = framed(
        ROOM,
        ROOM,
        Position::new(0, 0),
        Position::new(ROOM - 1, ROOM - 1),
        true,
        |_| false,
    );
    let file = assignment.maze_file(&room.expect("both ends are open"), "");
    for (trial, class) in trials.iter_mut().zip(candidates(&compiled.classes)) {
        for kind in KINDS {
            if trial.kind().is_some() {
                break;
            }
            let mut request = watched.request(&file, Some(kind));
            let lead = [
                script(),
                names.in_own(&methods_of(compiled, &class.name)),
                names.in_own(&class.name),
                request.main,
            ];
            request.arguments.splice(..0, lead);
            request.main = DRIVER.to_owned();
            let built = Exercise::of(class, &watched.session.observe(&request, LimitTier::Light)?);
            if built.was_operated() {
                *trial = built;
            }
        }
    }
    Ok(())
}

/// `serves_the_search` says whether a watched run solved a maze with these agendas.
pub fn record(
    compiled: &Compiled,
    trials: &[Exercise],
    serves_the_search: bool,
    results: &mut CheckResults<'_>,
) {
    for kind in KINDS {
        let verdict = compiled.unless_broken(verdict(kind, trials, serves_the_search));
        results.record(Group::AGENDA.check(kind.to_string()), verdict);
    }
}
