//! Passes values between the program and the library. The real library always runs in JavaScript, also for a Python
//! program.

use crate::source::Code;
use crate::synth::machine::{Call, Machine, Outcome, Result, Table, TableKind, Value, typescript_name};
use crate::synth::syntax::Collection;

/// An argument by its position, or by its keyword in Python.
pub fn argument<'a>(m: &Machine<'a>, call: &Call<'a>, position: usize, keyword: &str) -> Outcome<'a> {
    received(m, call.named(position, keyword))
}

/// An argument that becomes part of a name, so that it must be known.
pub fn name_argument<'a>(m: &Machine<'a>, call: &Call<'a>, position: usize, keyword: &str) -> Result<'a, &'a str> {
    m.inlined_text(argument(m, call, position, keyword)?)
}

/// The struct that a call ends with, which Python passes as keywords. The result is a new table that the caller may
/// change.
pub fn options<'a>(m: &Machine<'a>, call: &Call<'a>, position: usize) -> Result<'a, &'a Table<'a>> {
    let given = received(m, call.at(position))?;
    if let Value::Unknown(unknown) = given {
        return Err(m.cannot_follow(unknown));
    }
    let options = new_struct(m);
    options.is_literal.set(m.is_python() || given.as_table().is_some_and(|table| table.is_literal.get()));
    for (key, value) in fields(m, given)?.into_iter().chain(call.other_keywords()) {
        m.extend(options, [(typescript_name(m, key).into(), received(m, value)?)]);
    }
    Ok(options)
}

/// A new struct. Its keys are TypeScript's names in either language.
pub fn new_struct<'a>(m: &Machine<'a>) -> &'a Table<'a> {
    m.table(if m.is_python() { TableKind::Struct } else { TableKind::Object }, [])
}

/// A value as it passes between the program and the library. For Python, that is a copy.
pub fn received<'a>(m: &Machine<'a>, value: Value<'a>) -> Outcome<'a> {
    if !m.is_python() {
        return Ok(value);
    }
    m.nested(|| match value.primitive() {
        Value::List(list) if list.kind != Collection::Iterator => mapped(m, list.into(), &|item| received(m, item)),
        Value::Table(table) if table.kind != TableKind::Set => {
            let copy = m.table(if table.kind == TableKind::Struct { table.kind } else { TableKind::Dict }, []);
            copy.is_literal.set(table.kind == TableKind::Struct);
            for (key, item) in m.entries(table.into())? {
                m.extend(copy, [(m.to_text(key.primitive())?.into(), received(m, item)?)]);
            }
            Ok(copy.into())
        }
        Value::List(_) | Value::Table(_) => {
            Err(m.refuse(Code::InvalidConstructValue, "The library takes a list here, not a set or an iterator."))
        }
        other => Ok(other),
    })
}

/// The entries of a table, or the public fields of an object.
pub fn fields<'a>(m: &Machine<'a>, value: Value<'a>) -> Result<'a, Vec<(&'a str, Value<'a>)>> {
    let mut fields = match value {
        Value::Table(table) if matches!(table.kind, TableKind::Map | TableKind::Set) => Vec::new(),
        Value::Module(_) => m.entries(value)?.into_iter().filter_map(|(key, it)| Some((key.as_text()?, it))).collect(),
        _ => value.fields().map(Table::fields).unwrap_or_default(),
    };
    fields.retain(|(key, _)| value.as_object().is_none() || !key.starts_with(['#', '<']));
    m.spend(fields.len()).map(|()| fields)
}

/// A field of a struct, which in Python may be a dictionary with either spelling.
pub fn property<'a>(m: &Machine<'a>, owner: Value<'a>, wanted: &str) -> Outcome<'a> {
    Ok(fields(m, owner)?.into_iter().find(|(key, _)| typescript_name(m, key) == wanted).map(|(_, value)| value).into())
}

/// A plain JavaScript object.
pub fn object<'a>(m: &Machine<'a>, fields: impl IntoIterator<Item = (&'a str, Value<'a>)>) -> Value<'a> {
    m.table(TableKind::Object, fields.into_iter().map(|(key, value)| (key.into(), value))).into()
}

/// Maps a list's items. Anything else stays as it is.
pub fn mapped<'a>(m: &Machine<'a>, list: Value<'a>, map: &dyn Fn(Value<'a>) -> Outcome<'a>) -> Outcome<'a> {
    let Some(items) = list.as_list() else { return Ok(list) };
    m.spend(items.len())?;
    Ok(m.list(items.to_vec().into_iter().map(map).collect::<Result<Vec<_>>>()?))
}

/// JavaScript's truthiness, which the library uses whatever the program's language.
pub fn is_truthy(value: Value<'_>) -> bool {
    !matches!(value, Value::Undefined | Value::Null | Value::Bool(false) | Value::Text(""))
        && value.as_number() != Some(0.0)
}

/// Nests a value in one object for each key.
pub fn under<'a>(m: &Machine<'a>, keys: &[&'a str], value: impl Into<Value<'a>>) -> Value<'a> {
    keys.iter().rev().fold(value.into(), |inner, key| object(m, [(*key, inner)]))
}
