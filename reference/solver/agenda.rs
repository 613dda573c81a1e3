//! CMSC 341's `Agenda`, and its two implementations.

use std::collections::VecDeque;
use std::fmt;

use crate::Stack;

/// Work that is still to do. The implementation decides what comes next.
pub trait Agenda<T> {
    /// Adds an item.
    fn add(&mut self, item: T);
    /// Takes the next item off, if there is one.
    fn remove(&mut self) -> Option<T>;
}

/// An agenda that gives back its newest item.
pub type StackAgenda<T> = Stack<T>;

/// An agenda that gives back its oldest item.
pub type QueueAgenda<T> = VecDeque<T>;

impl<T> Agenda<T> for StackAgenda<T> {
    fn add(&mut self, item: T) {
        self.push(item);
    }

    fn remove(&mut self) -> Option<T> {
        self.pop().ok()
    }
}

impl<T> Agenda<T> for QueueAgenda<T> {
    fn add(&mut self, item: T) {
        self.push_back(item);
    }

    fn remove(&mut self) -> Option<T> {
        self.pop_front()
    }
}

/// The program's second argument, which chooses the agenda.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum AgendaKind {
    /// Depth first.
    Stack,
    /// Breadth first.
    Queue,
}

impl fmt::Display for AgendaKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Stack => "stack",
            Self::Queue => "queue",
        })
    }
}
