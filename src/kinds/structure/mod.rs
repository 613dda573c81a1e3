//! The handouts' rules about the shape of the classes, read from their compiled form.

pub mod findings;
pub mod stack;

use findings::{
    EXCEPTION_UNCHECKED, JAVA_STACK, STACK_CONSTRUCTOR, STACK_EXPOSED_FIELD, STACK_EXTRA_MEMBER,
    STACK_NOT_ADT, STACK_NOT_GENERIC, TESTSTACK_EXTRA_MEMBER,
};

use super::mazes::findings::{
    AGENDA_CLASSES, AGENDA_INTERFACE, AGENDA_UNUSED, NO_CELL_ARRAY, NO_RECURSION, NO_TO_STRING,
    PATH_NOT_ON_STACK, SOLVER_SIGNATURE,
};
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
    use Scope::{Class, Program};
    use stack::{EXCEPTION, SOLVER, STACK, TEST};
    let (finding, test) = match name {
        "stack-generic" => (STACK_NOT_GENERIC, Class(STACK, stack::generic)),
        "stack-implements-adt" => (STACK_NOT_ADT, Class(STACK, stack::implements_adt)),
        "stack-constructor" => (STACK_CONSTRUCTOR, Class(STACK, stack::constructor)),
        "stack-private-fields" => (STACK_EXPOSED_FIELD, Class(STACK, stack::private_fields)),
        "stack-nothing-else-public" => {
            (STACK_EXTRA_MEMBER, Class(STACK, stack::nothing_else_public))
        }
        "stack-own-implementation" => (JAVA_STACK, Class(STACK, stack::own_implementation)),
        "exception-checked" => (EXCEPTION_UNCHECKED, Class(EXCEPTION, stack::checked)),
        "teststack-only-main" => (TESTSTACK_EXTRA_MEMBER, Class(TEST, stack::only_main)),
        "solver-members" => (SOLVER_SIGNATURE, Class(SOLVER, stack::solver_members)),
        "solver-uses-stack" => (PATH_NOT_ON_STACK, Class(SOLVER, stack::uses_stack)),
        "solver-recursive" => (NO_RECURSION, Class(SOLVER, stack::recursive)),
        "agenda-interface" => (AGENDA_INTERFACE, Program(agenda::agenda_interface)),
        "agenda-classes" => (AGENDA_CLASSES, Program(agenda::agenda_classes)),
        "maze-cells" => (NO_CELL_ARRAY, Program(agenda::maze_cells)),
        "maze-tostring" => (NO_TO_STRING, Program(agenda::maze_to_string)),
        "uses-agenda" => (AGENDA_UNUSED, Program(agenda::uses_agenda)),
        _ => return None,
    };
    Some(Rule { finding, test })
}
