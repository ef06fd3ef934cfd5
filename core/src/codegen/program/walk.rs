//! Reads a program tree from top to bottom, without recursion.

use std::collections::BTreeSet;

use super::{Class, File, Piece, Statement, StatementKind, Text, Type, Value, Variable};

pub fn statements(file: &File) -> impl Iterator<Item = &Statement> {
    let tests = file.tests.iter().flat_map(|test| &test.body);
    file.classes.iter().flat_map(|class| &class.body).chain(&file.main).chain(tests)
}

/// Every value of the file, defaults included, at any depth.
pub fn values(file: &File) -> impl Iterator<Item = &Value> {
    let defaults =
        file.classes.iter().flat_map(Class::all_parameters).filter_map(|parameter| parameter.default.as_ref());
    within(statements(file).flat_map(operands).chain(defaults))
}

/// Every type that the file states, at any depth.
pub fn types(file: &File) -> impl Iterator<Item = &Type> {
    let of_records = file.records.iter().flat_map(|record| &record.fields).map(|field| &field.value);
    let of_fields = file.classes.iter().flat_map(|class| &class.fields).map(|field| &field.value);
    let of_parameters = file.classes.iter().flat_map(Class::all_parameters).map(|parameter| &parameter.value);
    of_records.chain(of_fields).chain(of_parameters).flat_map(|outer| {
        std::iter::successors(Some(outer), |outer| match outer {
            Type::List(inner) | Type::Map(inner) => Some(inner),
            _ => None,
        })
    })
}

pub fn variables_read(body: &[Statement]) -> BTreeSet<Variable> {
    let variable = |value: &Value| if let Value::Variable(variable) = value { Some(*variable) } else { None };
    within(body.iter().flat_map(operands)).filter_map(variable).collect()
}

/// The values, and all those inside them, in no particular order.
pub fn within<'a>(roots: impl IntoIterator<Item = &'a Value>) -> impl Iterator<Item = &'a Value> {
    let mut roots = roots.into_iter();
    let mut pending = Vec::new();
    std::iter::from_fn(move || {
        let value = pending.pop().or_else(|| roots.next())?;
        push_parts(value, &mut pending);
        Some(value)
    })
}

fn interpolated(text: &Text) -> impl Iterator<Item = &Value> {
    text.pieces.iter().filter_map(|piece| match piece {
        Piece::Value(value) => Some(value),
        Piece::Literal(_) => None,
    })
}

fn operands(statement: &Statement) -> impl Iterator<Item = &Value> {
    let (first, second) = match &statement.kind {
        StatementKind::Let(_, value)
        | StatementKind::Run(value)
        | StatementKind::SetField(_, value)
        | StatementKind::Assert(value)
        | StatementKind::AssertHas(value, _) => (value, None),
        StatementKind::CopyFolder { from, to } => (from, Some(to)),
    };
    std::iter::once(first).chain(second)
}

fn push_parts<'a>(value: &'a Value, pending: &mut Vec<&'a Value>) {
    match value {
        Value::Null
        | Value::Absent
        | Value::Bool(_)
        | Value::Number(_)
        | Value::Variable(_)
        | Value::This
        | Value::Class(_) => {}
        Value::Text(text) | Value::Reference(text) => pending.extend(interpolated(text)),
        Value::List(elements) => pending.extend(elements.iter().map(|element| &element.value)),
        Value::Map(entries) | Value::Record(_, entries) => {
            pending.extend(entries.iter().flat_map(|entry| interpolated(&entry.key).chain([&entry.value])));
        }
        Value::Struct(fields) => pending.extend(fields.properties.iter().map(|property| &property.value)),
        Value::Member(inner, _)
        | Value::Index(inner, _)
        | Value::ParseJson(inner)
        | Value::RuntimeCast(_, inner)
        | Value::Data { value: inner, .. } => pending.push(inner),
        Value::Call(receiver, _, arguments) => pending.extend(arguments.iter().chain([&**receiver])),
        Value::New(_, arguments) => pending.extend(arguments),
    }
}
