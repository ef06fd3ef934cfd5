//! `Object`, and the members that every value has.

use crate::synth::machine::{Call, ENVIRONMENT, Found, Machine, Native, Outcome, Result, Table, TableKind, Value};
use crate::synth::standard::define::bound;

/// A symbol is a key with this prefix, which hides it from the keys of an instance.
const SYMBOL: &str = "<symbol";

pub fn make<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    Ok(call.at(0).given().unwrap_or_else(|| m.record([]).into()))
}

pub fn statics<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    let run: Native = match name {
        "prototype" => return Ok(Some(m.record([]).into())),
        "keys" => |m, call| Ok(m.list(entries(m, call)?.map(|(key, _)| key))),
        "values" => |m, call| Ok(m.list(entries(m, call)?.map(|(_, value)| value))),
        "entries" => |m, call| Ok(m.list(m.gather(entries(m, call)?.map(|(key, value)| m.list([key, value])))?)),
        "assign" => |m, call| {
            for source in call.from(1) {
                m.entries(source)?.into_iter().try_for_each(|(key, value)| m.set_item(call.at(0), key, value))?;
            }
            call.at(0).as_table().inspect(|table| table.is_literal.set(false));
            Ok(call.at(0))
        },
        "fromEntries" => |m, call| {
            let table = m.record([]).into();
            pairs(m, call.at(0))?.into_iter().try_for_each(|(key, value)| m.set_item(table, key, value)).map(|()| table)
        },
        "groupBy" => group_by as Native,
        // These need no effect, because the real program would fail if it changed a frozen object.
        "freeze" | "seal" | "preventExtensions" => |_, call| Ok(call.at(0)),
        "hasOwn" => |m, call| has_own(m, call.at(0), call.at(1)),
        "is" => |m, call| match (call.at(0).as_number(), call.at(1).as_number()) {
            (Some(left), Some(right)) => {
                Ok((left.to_bits() == right.to_bits() || left.is_nan() && right.is_nan()).into())
            }
            _ => m.same(call.at(0), call.at(1)).map(Value::Bool),
        },
        "defineProperty" => {
            |m, call| match (call.at(0), m.known_text(call.at(1))?, call.at(2).field("value").given()) {
                (owner @ Value::Object(_), name, Some(value)) if name.starts_with(SYMBOL) => {
                    m.set_field(owner, name, value).map(|()| owner)
                }
                _ => Err(m.unsupported("this use of defineProperty")),
            }
        }
        "create" => |m, call| match call.positional.as_slice() {
            [Value::Null] => Ok(m.record([]).into()),
            _ => Err(m.unsupported("an object with a prototype")),
        },
        _ => return Ok(None),
    };
    m.method(name, this, run)
}

pub fn member<'a>(m: &Machine<'a>, owner: Value<'a>, name: &'a str) -> Found<'a> {
    let run: Option<Native> = match (name, owner) {
        (_, Value::Module(_)) => None,
        ("constructor", Value::List(_)) => return m.standard().global(m, "Array"),
        ("constructor", Value::Text(_)) => return m.standard().global(m, "String"),
        ("constructor", Value::Table(table)) if table.kind == TableKind::Object => {
            return m.standard().global(m, "Object");
        }
        ("constructor" | "__proto__", _) => return Err(m.unsupported(format!("{name} of {}", m.kind_of(owner)))),
        ("hasOwnProperty", _) => Some(|m, call| has_own(m, call.this, call.at(0))),
        ("toString", _) => Some(|m, call| m.javascript_text(call.this).map(Value::Text)),
        ("valueOf", _) => Some(|_, call| Ok(call.this)),
        _ => None,
    };
    bound(m, owner, name, run)
}

pub fn symbol<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    match name {
        // The machine calls this method to iterate over a value.
        "iterator" => Ok(Some("__iter__".into())),
        "for" => m.method(name, this, |m, call| Ok(m.text(format!("{SYMBOL} {}>", m.known_text(call.at(0))?)))),
        _ => Ok(None),
    }
}

/// The first two items of each item.
pub fn pairs<'a>(m: &Machine<'a>, source: Value<'a>) -> Result<'a, Vec<(Value<'a>, Value<'a>)>> {
    let pair = |item| Ok((m.item(item, Value::Integer(0))?, m.item(item, Value::Integer(1))?));
    m.items(source)?.into_iter().map(pair).collect()
}

pub fn structured_clone<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    copy(m, call.at(0), &Table::default())
}

fn copy<'a>(m: &Machine<'a>, value: Value<'a>, copies: &Table<'a>) -> Outcome<'a> {
    if value.address().is_none() {
        return Ok(value);
    }
    let inner = |part| m.nested(|| copy(m, part, copies));
    match (copies.lookup(value), value) {
        (Some(known), _) => Ok(known),
        (_, Value::List(list)) => {
            let copied = m.sequence(list.kind, []);
            m.extend(copies, [(value, copied.into())]);
            m.push_all(copied, list.to_vec().into_iter().map(inner).collect::<Result<_>>()?).map(|()| copied.into())
        }
        (_, Value::Table(table)) => {
            let copied = m.table(table.kind, []);
            m.extend(copies, [(value, copied.into())]);
            for (key, value) in table.entries() {
                m.extend(copied, [(inner(key)?, inner(value)?)]);
            }
            Ok(copied.into())
        }
        _ => Err(m.unsupported(format!("a clone of {}", m.kind_of(value)))),
    }
}

fn entries<'a>(m: &Machine<'a>, call: &Call<'a>) -> Result<'a, std::vec::IntoIter<(Value<'a>, Value<'a>)>> {
    match call.at(0) {
        nothing @ (Value::Undefined | Value::Null) => Err(m.type_error("an object", nothing)),
        construct if construct.as_node().is_some() => Err(m.unsupported("the keys of a construct")),
        object => m.entries(object).map(Vec::into_iter),
    }
}

fn has_own<'a>(m: &Machine<'a>, owner: Value<'a>, key: Value<'a>) -> Outcome<'a> {
    let name = m.known_text(key)?;
    match owner {
        Value::Object(object) if object.class.is_a(ENVIRONMENT) => m.contains(owner, key),
        Value::Object(object) => {
            Ok(object.fields.get(name).is_some() || m.constructs().has_private_field(m, owner, name)?)
        }
        Value::Table(table) => Ok(table.kind == TableKind::Object && table.get(name).is_some()),
        _ => Ok(m.entries(owner)?.into_iter().any(|(key, _)| key.is(name.into()))),
    }
    .map(Value::Bool)
}

fn group_by<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let groups = m.record([]);
    for (index, item) in m.items(call.at(0))?.into_iter().enumerate() {
        let name = m.inlined_text(m.apply(call.at(1), [item, index.into()])?)?;
        match groups.field(name) {
            Value::List(group) => m.push_all(group, vec![item])?,
            _ => m.extend(groups, [(name.into(), m.list([item]))]),
        }
    }
    Ok(groups.into())
}
