//! The handouts' rules about the shape of the classes, read from their compiled form.

pub mod stack;

use super::mazes::rules::agenda;
use crate::java::classes::{Class, Classes};
use crate::result::FindingId;

/// Gives the problem with the classes, if they have one.
#[derive(Clone, Copy)]
pub enum Scope {
    /// Of the class with this name, which the assignment asks for.
    Class(&'static str, fn(&Class, &Classes) -> Option<String>),
    Program(fn(&Classes) -> Option<String>),
}

#[derive(Clone, Copy)]
pub struct Rule {
    pub finding: FindingId,
    pub test: Scope,
}

/// The rule that the check `structure/NAME` is about.
pub fn rule(name: &str) -> Option<Rule> {
    use FindingId as Id;
    use Scope::{Class, Program};
    use stack::{EXCEPTION, SOLVER, STACK, TEST};
    let (finding, test) = match name {
        "stack-generic" => (Id::StackNotGeneric, Class(STACK, stack::generic)),
        "stack-implements-adt" => (Id::StackNotAdt, Class(STACK, stack::implements_adt)),
        "stack-constructor" => (Id::StackConstructor, Class(STACK, stack::constructor)),
        "stack-private-fields" => (Id::StackExposedField, Class(STACK, stack::private_fields)),
        "stack-nothing-else-public" => (
            Id::StackExtraMember,
            Class(STACK, stack::nothing_else_public),
        ),
        "stack-own-implementation" => (Id::JavaStack, Class(STACK, stack::own_implementation)),
        "exception-checked" => (Id::ExceptionUnchecked, Class(EXCEPTION, stack::checked)),
        "teststack-only-main" => (Id::TeststackExtraMember, Class(TEST, stack::only_main)),
        "solver-members" => (Id::SolverSignature, Class(SOLVER, stack::solver_members)),
        "solver-uses-stack" => (Id::PathNotOnStack, Class(SOLVER, stack::uses_stack)),
        "solver-recursive" => (Id::NoRecursion, Class(SOLVER, stack::recursive)),
        "agenda-interface" => (Id::AgendaInterface, Program(agenda::agenda_interface)),
        "agenda-classes" => (Id::AgendaClasses, Program(agenda::agenda_classes)),
        "maze-cells" => (Id::NoCellArray, Program(agenda::maze_cells)),
        "maze-tostring" => (Id::NoToString, Program(agenda::maze_to_string)),
        "uses-agenda" => (Id::AgendaUnused, Program(agenda::uses_agenda)),
        _ => return None,
    };
    Some(Rule { finding, test })
}
