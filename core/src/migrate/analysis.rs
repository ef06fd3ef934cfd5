//! The decisions that are made before any phase is written. The risks, the roots and the phases only read them.

use super::backend;
use super::names::{self, Names};
use super::options::Options;
use super::origin::Origin;
use super::pairing::Pairing;
use super::schedule::Schedule;
use super::stack::Stack;
use super::traffic::{self, Traffic};

pub struct Analysis<'a> {
    pub pairing: Pairing<'a>,
    pub blue: &'a Origin,
    pub green: &'a Stack,
    pub names: Names,
    pub traffic: Traffic,
    pub schedule: Schedule,
    pub options: &'a Options,
}

impl<'a> Analysis<'a> {
    /// Every pair must have its final verdict.
    pub fn new(pairing: Pairing<'a>, blue: &'a Origin, green: &'a Stack, options: &'a Options) -> Self {
        let names = names::choose(&pairing, green, &options.suffix);
        let (traffic, schedule) = (traffic::find(&pairing, green), Schedule::of(&pairing));
        Self { pairing, blue, green, names, traffic, schedule, options }
    }

    /// Whether an instance of green can take its object from blue's state.
    pub fn reuses_state(&self, green: usize) -> bool {
        self.blue.has_state() && self.pairing.can_reuse_state(&self.pairing[green])
    }

    /// Whether an instance of green exists already, but no state has it under green's type.
    pub fn is_imported(&self, green: usize) -> bool {
        let pair = &self.pairing[green];
        pair.blue().or(pair.predecessor).is_some() && !self.reuses_state(green)
    }

    /// Whether green declares a remote backend that is known to differ from the backend of blue's configuration.
    pub fn has_separate_backend(&self) -> bool {
        matches!(self.blue, Origin::Configuration { stack, .. } if backend::is_separate(self.green, stack))
    }
}
