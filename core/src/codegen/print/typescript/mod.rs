//! TypeScript, laid out as Prettier 3 does with its default options.

mod assignment;
mod call;
mod chain;
mod collection;
mod comment;
mod escape;
mod import;
mod names;
mod text;
mod value;

use prettyless::Arena;

use super::document::{Document, Documents};
use super::imports::{Imports, Language};
use super::rows::{Content, Row, comment_rows, rows};
use crate::codegen::program::{Class, File, Package, Property, Statement, StatementKind, Struct, Symbol, Value};
use crate::source::Comments;

pub use names::is_reserved;

const WIDTH: usize = 80;
const INDENT: usize = 2;

pub fn print(file: &File) -> String {
    let construct = Symbol { package: Package::Constructs, name: "Construct".to_owned() };
    let implied = if file.classes.is_empty() { &[] } else { std::slice::from_ref(&construct) };
    let imports = Imports::of(file, &Language { implied, globals: names::GLOBALS, spells_struct_classes: false });
    let recursive = Property { comments: Comments::default(), name: "recursive".to_owned(), value: Value::Bool(true) };
    let copy_options = Value::Struct(Struct { class: None, properties: vec![recursive] });

    let arena = Arena::new();
    let printer = Printer { file, imports: &imports, documents: Documents::new(&arena), place: Place::Anywhere };
    printer.file(&construct, &copy_options).render(WIDTH)
}

#[derive(Clone, Copy)]
struct Printer<'a> {
    file: &'a File,
    imports: &'a Imports<'a>,
    documents: Documents<'a>,
    place: Place,
}

/// Where a value stands, as far as that bears on the choices that Prettier leaves to the author.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Anywhere,
    /// In `${…}` or a key, which read best on one line.
    Inline,
    /// In the last call of a long chain. Prettier lays the chain out anew once an object there spans lines,
    /// so that cannot be left to the width: objects are always expanded.
    ChainEnd,
}

impl<'a> Printer<'a> {
    fn file(self, construct: &'a Symbol, copy_options: &'a Value) -> Document<'a> {
        let header = self.block(comment_rows(&self.file.header));
        let classes = self.file.classes.iter().map(|class| self.class(class, construct, copy_options));
        let main = self.statements(&self.file.main, copy_options);
        let sections = header.into_iter().chain(self.import_declarations()).chain(classes).chain(main);
        let line = self.documents.hard_line();
        self.documents.join(sections.map(|section| section + line), line)
    }

    fn class(self, class: &'a Class, construct: &'a Symbol, copy_options: &'a Value) -> Document<'a> {
        let documents = self.documents;
        let line = documents.hard_line();
        let mut body = line + "super(scope, id);";
        if let Some(statements) = self.statements(&class.body, copy_options) {
            body += line + line + statements;
        }
        let signature = line + "constructor(scope: " + self.imports.name(construct) + ", id: string) {";
        let constructor = signature + body.indent(INDENT) + line + "}";
        let heading = documents.text("export class ") + &*class.name + " extends " + self.imports.name(&class.base);
        heading + " {" + constructor.indent(INDENT) + line + "}"
    }

    fn statements(self, statements: &'a [Statement], copy_options: &'a Value) -> Option<Document<'a>> {
        let spelled = statements.iter().map(|statement| {
            let code = match &statement.kind {
                StatementKind::Let(variable, value) => self.declaration(*variable, value),
                StatementKind::Run(value) => self.expression_statement(value),
                StatementKind::CopyFolder { from, to } => {
                    self.documents.text("cpSync") + self.arguments([from, to, copy_options].into_iter()).document()
                }
            };
            (&statement.comments, code + ";")
        });
        self.block(rows(spelled))
    }

    /// One row to a line. `None` if there are no rows.
    fn block(self, rows: Vec<Row<'a, Document<'a>>>) -> Option<Document<'a>> {
        let line = self.documents.hard_line();
        let spelled = rows.into_iter().map(|row| {
            let code = match row.content {
                Content::Comment(text) => self.comment(text),
                Content::Item { item, beside, .. } => item + self.comment_beside(beside),
            };
            if row.after_gap { line + code } else { code }
        });
        spelled.reduce(|above, below| above + line + below)
    }

    /// Inside `${…}` everything stays on one line, whatever else encloses it.
    fn at(self, place: Place) -> Self {
        if self.place == Place::Inline { self } else { Self { place, ..self } }
    }
}
