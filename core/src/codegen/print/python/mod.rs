//! Python 3.10, laid out as `ruff format` does with its default options.
//!
//! Brackets that hold one item a line end in a comma, which tells the formatter to keep them so.

mod annotation;
mod brackets;
mod comment;
mod declaration;
mod escape;
mod expression;
mod helpers;
mod import;
mod names;
mod statement;
#[cfg(test)]
mod tests;
mod text;

use prettyless::Arena;

use super::document::{Document, Documents, Outlives};
use super::imports::{Imports, Language};
use super::rows::{comment_rows, statement_rows};
use crate::codegen::program::{File, Symbol, Variable};
use helpers::Needs;
use names::{FieldNames, Namespace};

pub use names::is_reserved;

const WIDTH: usize = 88;
const INDENT: usize = 4;

/// The source text of a file.
pub fn print(file: &File) -> String {
    let needs = Needs::of(file);
    let language = Language { implied: &needs.classes(), globals: names::GLOBALS, spells_struct_classes: true };
    let imports = Imports::of(file, &language);
    let context = Context { file, imports: &imports, fields: FieldNames::of(file, &imports) };

    let mut writer =
        Writer { context: &context, source: String::new(), follows_definition: false, constants: Namespace::default() };
    writer.rows(&comment_rows(&file.header), 0);
    writer.imports(&needs);
    writer.helpers(&needs);
    file.records.iter().for_each(|record| writer.record(record));
    file.classes.iter().for_each(|class| writer.class(class));
    writer.main();
    writer.tests();
    comment::without_encoding_line(writer.source)
}

/// What things are called in a file.
struct Context<'a> {
    file: &'a File,
    imports: &'a Imports<'a>,
    fields: FieldNames<'a>,
}

/// Writes the parts of a file that always take whole lines.
struct Writer<'a> {
    context: &'a Context<'a>,
    source: String,
    follows_definition: bool,
    constants: Namespace,
}

/// Turns one statement into a document.
#[derive(Clone, Copy)]
struct Printer<'a> {
    context: &'a Context<'a>,
    documents: Documents<'a>,
    /// In a replacement field, which stays on one line: the quote that its f-string leaves free.
    field_quote: Option<char>,
}

impl<'w> Writer<'w> {
    fn main(&mut self) {
        let file = self.context.file;
        if file.main.is_empty() {
            return;
        }
        self.open_section();
        if file.tests.is_empty() {
            self.line(0, "if __name__ == \"__main__\":");
        }
        self.rows(&statement_rows(&file.main), if file.tests.is_empty() { INDENT } else { 0 });
    }

    fn line(&mut self, indent: usize, text: &str) {
        self.source += &format!("{:indent$}{text}\n", "");
    }

    /// Each line of code has an arena of its own, so a large file reuses the same little memory.
    fn lay_out(
        &self,
        indent: usize,
        spell: impl for<'a> FnOnce(Printer<'a>, Outlives<'a, 'w>) -> Document<'a>,
    ) -> String {
        let arena = Arena::new();
        let documents = Documents::new(&arena);
        let code = spell(Printer { context: self.context, documents, field_quote: None }, &[]);
        let mut source = String::new();
        (documents.text(" ".repeat(indent)) + code).indent(indent).render(WIDTH, &mut source);
        source
    }

    fn open_section(&mut self) {
        if !self.source.is_empty() {
            self.source += if self.follows_definition { "\n\n" } else { "\n" };
        }
        self.follows_definition = false;
    }

    /// A function or class has two empty lines on each side.
    fn open_definition(&mut self) {
        self.follows_definition = true;
        self.open_section();
        self.follows_definition = true;
    }
}

impl Context<'_> {
    fn class_name(&self, class: &Symbol) -> String {
        names::unlike_keywords(self.imports.name(class).to_owned())
    }

    /// A variable without a name is spelled so that Python refuses it.
    fn variable_name(&self, variable: Variable) -> String {
        self.file.variable_names.get(variable.0).map_or_else(|| "<unnamed>".to_owned(), |name| names::member(name))
    }
}
