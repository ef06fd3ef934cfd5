//! Expressions, sorted by kind.

use super::chain::Parent;
use super::{Document, INDENT, Printer};
use crate::codegen::program::{Value, Variable};

impl<'a> Printer<'a> {
    pub(super) fn value(self, value: &'a Value) -> Document<'a> {
        self.value_in(value, Parent::Other)
    }

    pub(super) fn expression_statement(self, value: &'a Value) -> Document<'a> {
        self.value_in(value, Parent::Statement)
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
            Value::Struct(fields) => self.structure(fields, false),
            Value::Variable(variable) => documents.text(self.variable_name(*variable)),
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

    /// A variable without a name is spelled so that the compiler refuses it.
    pub(super) fn variable_name(self, variable: Variable) -> &'a str {
        self.file.variable_names.get(variable.0).map_or("<unnamed>", String::as_str)
    }

    /// The name of a value that is spelled as one identifier.
    pub(super) fn identifier(self, value: &'a Value) -> Option<&'a str> {
        match uncast(value) {
            Value::Absent => Some("undefined"),
            Value::Variable(variable) => Some(self.variable_name(*variable)),
            Value::Class(class) => Some(self.imports.name(class)),
            _ => None,
        }
    }
}

/// The value as TypeScript spells it, which is what layout goes by.
pub fn uncast(mut value: &Value) -> &Value {
    while let Value::RuntimeCast(_, inner) | Value::Data { value: inner, may_be_absent: false, .. } = value {
        value = inner;
    }
    value
}

/// How many members a value has, if it is spelled as an object literal.
pub fn object_size(value: &Value) -> Option<usize> {
    match uncast(value) {
        Value::Map(entries) | Value::Record(_, entries) => Some(entries.len()),
        Value::Struct(fields) => Some(fields.properties.len()),
        _ => None,
    }
}

/// How many elements a value has, if it is spelled as an array literal.
pub fn array_size(value: &Value) -> Option<usize> {
    match uncast(value) {
        Value::List(elements) => Some(elements.len()),
        _ => None,
    }
}
