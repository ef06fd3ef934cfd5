//! Sends each statement and value to the code for its kind.

use super::chain::Parent;
use super::printer::{INDENT, Printer};
use super::syntax::uncast;
use crate::codegen::print::document::Document;
use crate::codegen::print::shape::expands_struct;
use crate::codegen::program::{StatementKind, Value};

impl<'a> Printer<'a> {
    pub(super) fn value(self, value: &'a Value) -> Document<'a> {
        self.value_in(value, Parent::Other)
    }

    pub(super) fn statement(self, statement: &'a StatementKind) -> Document<'a> {
        match statement {
            StatementKind::Let(variable, value) => self.declaration(*variable, value),
            StatementKind::Run(value) => self.value_in(value, Parent::Statement),
            StatementKind::SetField(name, value) => self.field_assignment(name, value),
            StatementKind::Assert(value) => self.expectation(value) + ".toBe(true)",
            StatementKind::AssertHas(value, key) => self.expectation(value) + self.property_matcher(key),
            StatementKind::CopyFolder { from, to } => self.folder_copy(from, to),
        }
    }

    pub(super) fn value_in(self, value: &'a Value, parent: Parent) -> Document<'a> {
        let documents = self.documents;
        match value {
            Value::Null => documents.text("null"),
            Value::Absent => documents.text("undefined"),
            Value::Bool(true) => documents.text("true"),
            Value::Bool(false) => documents.text("false"),
            Value::Number(digits) => documents.text(digits),
            Value::Text(text) => self.text(text),
            Value::List(elements) => self.array(elements),
            Value::Map(entries) | Value::Record(_, entries) => self.map(entries),
            Value::Struct(fields) => self.structure(fields, expands_struct(fields)),
            Value::Variable(variable) => documents.text(self.variables.get(*variable)),
            Value::This => documents.text("this"),
            Value::Class(class) => documents.text(self.imports.name(class)),
            Value::Member(..) | Value::Call(..) | Value::Index(..) | Value::ParseJson(_) => self.chain(value, parent),
            Value::New(class, arguments) => self.construction(class, arguments),
            Value::Reference(text) => self.reference(text),
            Value::RuntimeCast(_, inner) | Value::Data { value: inner, may_be_absent: false, .. } => {
                self.value_in(inner, parent)
            }
            Value::Data { value: inner, .. } => {
                let indent = if parent == Parent::Other { INDENT } else { 0 };
                (self.value(inner) + " ??" + (documents.line() + "null").indent(indent)).group()
            }
        }
    }

    /// The name of a value that is spelled as one identifier.
    pub(super) fn identifier(self, value: &'a Value) -> Option<&'a str> {
        match uncast(value) {
            Value::Absent => Some("undefined"),
            Value::Variable(variable) => Some(self.variables.get(*variable)),
            Value::Class(class) => Some(self.imports.name(class)),
            _ => None,
        }
    }
}
