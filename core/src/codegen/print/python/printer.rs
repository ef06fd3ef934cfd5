//! The context of the recursive walk that turns one statement into a document.

use std::borrow::Cow;

use super::names::{self, FieldNames};
use crate::codegen::print::document::Documents;
use crate::codegen::print::imports::Imports;
use crate::codegen::program::{File, Symbol, Variable};

pub const WIDTH: usize = 88;
pub const INDENT: usize = 4;

#[derive(Clone, Copy)]
pub struct Printer<'a> {
    pub context: &'a Context<'a>,
    pub documents: Documents<'a>,
    /// Inside a replacement field, this is the quote that the f-string leaves free. Such a field stays on one line.
    pub field_quote: Option<char>,
}

/// The names of the things in a file.
pub struct Context<'a> {
    pub file: &'a File,
    pub imports: &'a Imports<'a>,
    pub fields: FieldNames<'a>,
}

impl Context<'_> {
    pub fn class_name<'s>(&'s self, class: &'s Symbol) -> Cow<'s, str> {
        names::avoid_keyword(self.imports.name(class))
    }

    pub fn variable_name(&self, variable: Variable) -> Cow<'_, str> {
        names::member(self.file.variable_names.get(variable))
    }
}
