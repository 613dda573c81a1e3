//! The `agenda` group: one agenda must be a stack and one a queue, whatever their methods are.
//!
//! `usage` finds the methods, `driving` calls them, and `order` judges what came back.

mod driving;
pub mod order;
mod usage;

use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use driving::{Origin, exercise};
use itertools::Itertools;
use mazegrade::{AgendaKind, Position};
use order::{CAPACITY, Exercise, verdict};

use super::findings::MISSING_AGENDA;
use super::handout::generate::framed;
use super::handout::spec::MazeSpec;
use super::rules::agenda::candidates;
use super::rules::watched::{Watched, watched_start};
use crate::checks::calls::interpreter;
use crate::checks::kind::Kind;
use crate::checks::results::CheckResults;
use crate::intake::project::file_name;
use crate::java::classes::Class;
use crate::program::Program;
use crate::program::prerequisites::needs_gap;
use crate::program::session::Session;
use crate::repair::trial::{Nearness, Trial};
use crate::result::{CheckId, Finding, Group, Status, Verdict};
use crate::sandbox::request::Variant;
use crate::toolchain::support::Support;

const KINDS: [AgendaKind; 2] = [AgendaKind::Stack, AgendaKind::Queue];
const MAX_CLASSES: usize = 8;
/// The side of a maze with more cells than are added, for an agenda sized by its maze.
const ROOM: usize = 20;

const AGENDA: Group = Group::new("agenda");

pub struct Agendas(pub Arc<MazeSpec>);

fn tried_classes<'p>(program: &'p Program<'_>) -> impl Iterator<Item = &'p Class> {
    candidates(&program.classes, program.names())
        .into_iter()
        .take(MAX_CLASSES)
}

/// Tries each class that may be an agenda, built by its simplest constructor.
fn construct_each(session: &mut Session<'_>) -> Result<Vec<Exercise>> {
    tried_classes(session.program())
        .map(|class| exercise(session, class, Origin::Constructor(&Variant::Original)))
        .collect()
}

/// The verdict on each of [`KINDS`].
struct Verdicts([Verdict; 2]);

/// An agenda that is broken or missing, beside one that is sound.
pub struct BrokenAgenda {
    pub kind: AgendaKind,
    /// What is wrong with it.
    pub finding: Finding,
}

impl Agendas {
    /// Tries the agendas, once for each program.
    fn verdicts(&self, session: &mut Session<'_>) -> Result<Rc<Verdicts>> {
        session.remembered(|session| {
            let program = session.program();
            let mut exercises = construct_each(session)?;
            let watched = Watched::watch(&self.0, session)?;
            self.build_by_main(session, &mut exercises)?;
            let serves_the_search = watched
                .as_ref()
                .as_ref()
                .is_some_and(|watched| watched.solves_twice && watched.uses_agenda(program));
            Ok(Verdicts(KINDS.map(|kind| {
                let verdict = verdict(kind, &exercises, serves_the_search);
                let mut removals = program.removals().iter();
                let has_a_gap = removals.any(|removal| {
                    exercises.iter().any(|tried| {
                        tried.kind().is_none()
                            && file_name(&removal.path) == format!("{}.java", tried.class)
                    })
                });
                // What seems to be missing may only be what does not compile.
                let is_unseen =
                    verdict.finding() == Some(MISSING_AGENDA) && !program.removals().is_empty();
                if (has_a_gap && !verdict.passed()) || is_unseen {
                    return needs_gap(program, None);
                }
                program.unless_broken(verdict)
            })))
        })
    }

    /// The agenda that fails, if the course checks agendas and the other one passes.
    pub fn lone_failure(&self, session: &mut Session<'_>) -> Result<Option<BrokenAgenda>> {
        let checks = self.checks();
        if !session.program().suite().check_ids().contains(&checks[0]) {
            return Ok(None);
        }
        let Verdicts(verdicts) = &*self.verdicts(session)?;
        let failed = verdicts
            .iter()
            .position(|verdict| verdict.status == Status::Fail);
        let failed = failed.filter(|_| verdicts.iter().any(Verdict::passed));
        Ok(failed.map(|index| BrokenAgenda {
            kind: KINDS[index],
            finding: Finding::of(&checks[index], &verdicts[index]),
        }))
    }

    /// Tries each class that is not yet seen to be sound again, as the student's own `main` builds it.
    fn build_by_main(&self, session: &mut Session<'_>, exercises: &mut [Exercise]) -> Result<()> {
        let program = session.program();
        let Some(start) = watched_start(&self.0, session)? else {
            return Ok(());
        };
        let room = framed(
            ROOM,
            ROOM,
            Position::new(0, 0),
            Position::new(ROOM - 1, ROOM - 1),
            true,
            |_| false,
        )
        .expect("both ends are open");
        for (tried, class) in exercises.iter_mut().zip(tried_classes(program)) {
            for kind in KINDS {
                if tried.kind().is_some() {
                    break;
                }
                let request = start.request(&self.0.input(&room, "", Some(kind)));
                let built = exercise(session, class, Origin::Main(&request))?;
                if built.was_operated() {
                    *tried = built;
                }
            }
        }
        Ok(())
    }
}

impl Kind for Agendas {
    fn checks(&self) -> Vec<CheckId> {
        AGENDA.checks(&KINDS.map(|kind| kind.to_string()))
    }

    fn judge(&self, session: &mut Session<'_>, results: &mut CheckResults) -> Result<()> {
        let Verdicts(verdicts) = &*self.verdicts(session)?;
        for (id, verdict) in self.checks().into_iter().zip(verdicts) {
            results.record(id, verdict.clone());
        }
        Ok(())
    }

    fn support(&self, support: &mut Support) {
        interpreter::add_driver(support);
        support.add_driver("AgendaParts", include_str!("AgendaParts.java"));
    }

    fn trials(&self, session: &mut Session<'_>) -> Result<Vec<Trial<'_>>> {
        let exercises = construct_each(session)?;
        let mut trials = Vec::new();
        for (check, kind) in self.checks().into_iter().zip(KINDS) {
            // The one class that is of the other kind must stay so, and need not be tried for this.
            let of_other_kind = exercises
                .iter()
                .positions(|exercise| exercise.kind().is_some_and(|other| other != kind));
            let skipped = of_other_kind.exactly_one().ok();
            trials.push(Trial {
                check: Some(check),
                size: CAPACITY,
                is_known_to_end: false,
                run: Box::new(move |session, variant| look_for(kind, skipped, session, variant)),
            });
        }
        Ok(trials)
    }
}

/// Whether `variant` has an agenda of `kind`. The class at the index `skipped` is not tried.
fn look_for(
    kind: AgendaKind,
    skipped: Option<usize>,
    session: &mut Session<'_>,
    variant: &Variant,
) -> Result<Nearness> {
    for (index, class) in tried_classes(session.program()).enumerate() {
        if Some(index) != skipped
            && exercise(session, class, Origin::Constructor(variant))?.kind() == Some(kind)
        {
            return Ok(Nearness::Right);
        }
    }
    Ok(Nearness::Wrong)
}
