//! The context of the recursive walk that turns one statement into a document.

use crate::codegen::print::document::{Document, Documents};
use crate::codegen::print::imports::Imports;
use crate::codegen::program::VariableNames;

pub const WIDTH: usize = 80;
pub const INDENT: usize = 2;

#[derive(Clone, Copy)]
pub struct Printer<'a> {
    pub variables: &'a VariableNames,
    pub imports: &'a Imports<'a>,
    pub documents: Documents<'a>,
    pub place: Place,
}

/// The facts about a value's position that affect the choices which Prettier leaves to the author.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// The value is in `${…}` or in a key, which read best on one line.
    pub is_inline: bool,
    /// The value is in the last call of a long chain. Prettier lays the chain out again once an object there spans
    /// lines. So the width cannot decide, and objects are always expanded.
    pub ends_long_chain: bool,
}

impl<'a> Printer<'a> {
    pub fn inline(self) -> Self {
        Self { place: Place { is_inline: true, ends_long_chain: false }, ..self }
    }

    pub fn at_end_of_long_chain(self) -> Self {
        Self { place: Place { ends_long_chain: true, ..self.place }, ..self }
    }

    pub fn bracketed(self, open: &'a str, inside: Document<'a>, close: &'a str) -> Document<'a> {
        self.documents.bracketed(open, inside, close, INDENT)
    }
}
