//! TypeScript, laid out as Prettier 3 does with its default options.

mod assignment;
mod call;
mod chain;
mod collection;
mod comment;
mod declaration;
mod escape;
mod import;
mod key;
mod names;
#[cfg(test)]
mod tests;
mod text;
mod value;

use prettyless::Arena;

use super::document::{Document, Documents, Outlives};
use super::imports::{Imports, Language};
use super::rows::{Content, Row, comment_rows, rows, statement_rows};
use crate::codegen::program::{File, StatementKind, Value};
use comment::line_comment;

pub use names::is_reserved;

const WIDTH: usize = 80;
const INDENT: usize = 2;

/// The source text of a file.
pub fn print(file: &File) -> String {
    let language = Language { implied: &[], globals: names::GLOBALS, spells_struct_classes: false };
    let imports = Imports::of(file, &language);

    let mut writer = Writer { file, imports: &imports, source: String::new() };
    writer.section(&comment_rows(&file.header));
    writer.import_section();
    file.records.iter().for_each(|record| writer.record(record));
    file.classes.iter().for_each(|class| writer.class(class));
    writer.section(&statement_rows(&file.main));
    file.tests.iter().for_each(|test| writer.test(test));
    writer.source
}

/// Writes the parts of a file that always take whole lines.
struct Writer<'a> {
    file: &'a File,
    imports: &'a Imports<'a>,
    source: String,
}

/// Turns one statement into a document.
#[derive(Clone, Copy)]
struct Printer<'a> {
    file: &'a File,
    imports: &'a Imports<'a>,
    documents: Documents<'a>,
    place: Place,
}

/// Where a value stands, as far as that bears on the choices that Prettier leaves to the author.
#[derive(Clone, Copy, Default)]
struct Place {
    /// In `${…}` or a key, which read best on one line.
    is_inline: bool,
    /// In the last call of a long chain. Prettier lays the chain out anew once an object there spans lines,
    /// so that cannot be left to the width: objects are always expanded.
    ends_long_chain: bool,
}

impl<'w> Writer<'w> {
    fn import_section(&mut self) {
        let declarations = import::declarations(self.imports, self.file);
        if !declarations.is_empty() {
            self.open_section();
            self.source += &declarations;
        }
    }

    fn section(&mut self, rows: &[Row<'w, &'w StatementKind>]) {
        if !rows.is_empty() {
            self.open_section();
        }
        self.rows(rows, 0);
    }

    fn rows(&mut self, rows: &[Row<'w, &'w StatementKind>], indent: usize) {
        for row in rows {
            if row.after_gap {
                self.source.push('\n');
            }
            match row.content {
                Content::Comment(text) => self.source += &format!("{:indent$}{}\n", "", line_comment(text)),
                Content::Item { item, beside, .. } => {
                    self.line(indent, |printer, _| printer.statement(item) + ";" + printer.comment_beside(beside));
                }
            }
        }
    }

    /// Each line of code has an arena of its own, so a large file reuses the same little memory.
    fn line(&mut self, indent: usize, spell: impl for<'a> FnOnce(Printer<'a>, Outlives<'a, 'w>) -> Document<'a>) {
        let arena = Arena::new();
        let documents = Documents::new(&arena);
        let printer = Printer { file: self.file, imports: self.imports, documents, place: Place::default() };
        (documents.text(" ".repeat(indent)) + spell(printer, &[])).indent(indent).render(WIDTH, &mut self.source);
        self.source.push('\n');
    }

    /// A value on one line if that is short, for a comment to quote.
    fn spelled(&self, value: &'w Value) -> String {
        let mut writer = Writer { source: String::new(), ..*self };
        writer.line(0, |printer, _| printer.inline().value(value));
        writer.source
    }

    fn open_section(&mut self) {
        if !self.source.is_empty() {
            self.source.push('\n');
        }
    }
}

impl<'a> Printer<'a> {
    fn statement(self, statement: &'a StatementKind) -> Document<'a> {
        match statement {
            StatementKind::Let(variable, value) => self.declaration(*variable, value),
            StatementKind::Run(value) => self.expression_statement(value),
            StatementKind::SetField(name, value) => self.field_assignment(name, value),
            StatementKind::Assert(value) => self.expectation(value) + ".toBe(true)",
            StatementKind::AssertHas(value, key) => self.expectation(value) + self.property_matcher(key),
            StatementKind::CopyFolder { from, to } => self.folder_copy(from, to),
        }
    }

    fn inline(self) -> Self {
        Self { place: Place { is_inline: true, ends_long_chain: false }, ..self }
    }

    fn at_end_of_long_chain(self) -> Self {
        Self { place: Place { ends_long_chain: true, ..self.place }, ..self }
    }
}
