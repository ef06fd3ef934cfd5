//! Changes the values of a program tree in place.

use super::{Piece, StatementKind, Text, Value};

impl StatementKind {
    /// Calls `visit` on every value in the statement. It visits the parts of a value before the value itself.
    pub fn visit(&mut self, visit: &mut impl FnMut(&mut Value)) {
        match self {
            Self::Let(_, value)
            | Self::Run(value)
            | Self::SetField(_, value)
            | Self::Assert(value)
            | Self::AssertHas(value, _) => visit_value(value, visit),
            Self::CopyFolder { from, to } => [from, to].into_iter().for_each(|value| visit_value(value, visit)),
        }
    }
}

fn visit_value(value: &mut Value, visit: &mut impl FnMut(&mut Value)) {
    match value {
        Value::Null
        | Value::Absent
        | Value::Bool(_)
        | Value::Number(_)
        | Value::Variable(_)
        | Value::This
        | Value::Class(_) => {}
        Value::Text(text) | Value::Reference(text) => visit_text(text, visit),
        Value::List(elements) => elements.iter_mut().for_each(|element| visit_value(&mut element.value, visit)),
        Value::Map(entries) | Value::Record(_, entries) => {
            for entry in entries {
                visit_text(&mut entry.key, visit);
                visit_value(&mut entry.value, visit);
            }
        }
        Value::Struct(inner) => {
            inner.properties.iter_mut().for_each(|property| visit_value(&mut property.value, visit))
        }
        Value::Member(inner, _)
        | Value::Index(inner, _)
        | Value::ParseJson(inner)
        | Value::Data { value: inner, .. }
        | Value::RuntimeCast(_, inner) => visit_value(inner, visit),
        Value::Call(receiver, _, arguments) => {
            arguments.iter_mut().chain([&mut **receiver]).for_each(|inner| visit_value(inner, visit));
        }
        Value::New(_, arguments) => arguments.iter_mut().for_each(|inner| visit_value(inner, visit)),
    }
    visit(value);
}

fn visit_text(text: &mut Text, visit: &mut impl FnMut(&mut Value)) {
    for piece in &mut text.pieces {
        if let Piece::Value(value) = piece {
            visit_value(value, visit);
        }
    }
}
