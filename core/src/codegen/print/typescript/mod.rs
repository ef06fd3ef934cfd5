//! TypeScript, laid out as Prettier 3 does with its default options.

mod assignment;
mod call;
mod chain;
mod collection;
mod comment;
mod escape;
mod import;
mod key;
mod names;
#[cfg(test)]
mod tests;
mod text;
mod value;

use prettyless::Arena;

use super::document::{Document, Documents};
use super::imports::{Imports, Language};
use super::rows::{Content, Row, comment_rows, rows};
use crate::codegen::program::{Class, File, Package, Statement, StatementKind, Symbol};
use comment::line_comment;

pub use names::is_reserved;

const WIDTH: usize = 80;
const INDENT: usize = 2;

/// The source text of a file.
pub fn print(file: &File) -> String {
    let scope_type = Symbol { package: Package::Constructs, name: "Construct".to_owned() };
    let implied = if file.classes.is_empty() { &[] } else { std::slice::from_ref(&scope_type) };
    let imports = Imports::of(file, &Language { implied, globals: names::GLOBALS, spells_struct_classes: false });

    let mut writer = Writer { file, imports: &imports, source: String::new() };
    writer.section(&comment_rows(&file.header), 0);
    writer.import_section();
    for class in &file.classes {
        writer.class(class, imports.name(&scope_type));
    }
    writer.section(&statement_rows(&file.main), 0);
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

impl Writer<'_> {
    fn import_section(&mut self) {
        let declarations = import::declarations(self.imports, self.file.library);
        if !declarations.is_empty() {
            self.open_section();
            self.source += &declarations;
        }
    }

    fn class(&mut self, class: &Class, scope_type: &str) {
        self.open_section();
        self.source += &format!("export class {} extends {} {{\n", class.name, self.imports.name(&class.base));
        self.source += &format!("  constructor(scope: {scope_type}, id: string) {{\n");
        self.source += "    super(scope, id);\n";
        self.section(&statement_rows(&class.body), 2 * INDENT);
        self.source += "  }\n}\n";
    }

    fn section(&mut self, rows: &[Row<&StatementKind>], indent: usize) {
        if !rows.is_empty() {
            self.open_section();
        }
        let margin = " ".repeat(indent);
        for row in rows {
            if row.after_gap {
                self.source.push('\n');
            }
            match row.content {
                Content::Comment(text) => self.source.extend([&margin, line_comment(text).as_str()]),
                Content::Item { item, beside, .. } => self.statement(item, beside, &margin),
            }
            self.source.push('\n');
        }
    }

    /// Each statement has an arena of its own, so a large file reuses the same little memory.
    fn statement(&mut self, statement: &StatementKind, beside: Option<&str>, margin: &str) {
        let arena = Arena::new();
        let documents = Documents::new(&arena);
        let printer = Printer { file: self.file, imports: self.imports, documents, place: Place::default() };
        let line = documents.text(margin) + printer.statement(statement) + ";" + printer.comment_beside(beside);
        line.indent(margin.len()).render(WIDTH, &mut self.source);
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

fn statement_rows(statements: &[Statement]) -> Vec<Row<'_, &StatementKind>> {
    rows(statements.iter().map(|statement| (&statement.comments, &statement.kind)))
}
