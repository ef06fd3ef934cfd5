//! The methods of lists, tuples, dictionaries and sets.

use super::{builtins, type_test, view};
use crate::synth::machine::{Call, List, Machine, Native, Outcome, Result, Table, TableKind, Value};
use crate::synth::syntax::{Binary, Collection};

/// `dict(...)`
pub fn dictionary<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let table = m.record([]);
    match call.positional.first() {
        None => {}
        Some(&source) if type_test::is_of_type(m, source, "dict") => m.extend(table, m.entries(source)?),
        Some(&pairs) => {
            for pair in m.items(pairs)? {
                let [key, value] = m.items(pair)?.try_into().map_err(|_| m.throw("ValueError", "expected pairs"))?;
                m.extend(table, [(m.key(key)?, value)]);
            }
        }
    }
    m.extend(table, call.other_keywords().into_iter().map(|(name, value)| (name.into(), value)));
    Ok(table.into())
}

pub fn list_method<'a>(kind: Collection, name: &str) -> Option<Native<'a>> {
    Some(match (name, kind) {
        ("__next__", Collection::Iterator) => |m, call| m.next(call.this)?.ok_or_else(|| m.throw("StopIteration", "")),
        (_, Collection::Iterator) => return None,
        ("index", _) => |m, call| position(m, call).map(Value::from),
        ("count", _) => |m, call| {
            let count = |count, item| Ok(count + usize::from(m.equal(item, call.at(0))?));
            m.items(call.this)?.into_iter().try_fold(0, count).map(Value::from)
        },
        (_, Collection::Tuple) => return None,
        ("copy", _) => |m, call| Ok(m.list(m.items(call.this)?)),
        ("append", _) => |m, call| nothing(m.push_all(list(m, call)?, vec![call.at(0)])),
        ("extend", _) => |m, call| nothing(m.push_all(list(m, call)?, m.items(call.at(0))?)),
        ("insert", _) => |m, call| {
            let list = list(m, call)?;
            nothing(m.splice(list, m.bound(call.at(0), list.len(), 0)?, 0, vec![call.at(1)]))
        },
        ("remove", _) => |m, call| nothing(m.splice(list(m, call)?, position(m, call)?, 1, Vec::new())),
        ("pop", _) => |m, call| {
            let list = list(m, call)?;
            let position = m.position(call.at(0).given().unwrap_or(Value::Integer(-1)), list.len())?;
            m.spend(position.map_or(0, |position| position.min(list.len() - position) / 4))?;
            position
                .and_then(|position| list.remove(position))
                .ok_or_else(|| m.throw("IndexError", "pop index out of range"))
        },
        ("clear", _) => |m, call| nothing(list(m, call).map(|list| list.replace(Vec::new()))),
        ("reverse", _) => {
            |m, call| nothing(Ok(list(m, call)?.replace(m.items(call.this)?.into_iter().rev().collect())))
        }
        ("sort", _) => |m, call| nothing(Ok(list(m, call)?.replace(builtins::sorted(m, m.items(call.this)?, call)?))),
        _ => return None,
    })
}

pub fn table_method<'a>(kind: TableKind, name: &str) -> Option<Native<'a>> {
    match name {
        "clear" => Some(|m, call| nothing(table(m, call).map(Table::clear))),
        "copy" => Some(|m, call| {
            let original = table(m, call)?;
            let copy = m.table(original.kind, m.entries(call.this)?);
            copy.factory.set(original.factory.get());
            Ok(copy.into())
        }),
        _ if kind == TableKind::Set => set_method(name),
        _ => dictionary_method(name),
    }
}

fn dictionary_method<'a>(name: &str) -> Option<Native<'a>> {
    Some(match name {
        "keys" | "values" | "items" => view::view as Native,
        "get" => |m, call| Ok(m.entry(table(m, call)?, call.at(0))?.unwrap_or(call.at(1))),
        "__getitem__" => |m, call| m.item(call.this, call.at(0)),
        "setdefault" => |m, call| match m.entry(table(m, call)?, call.at(0))? {
            Some(value) => Ok(value),
            None => m.set_item(call.this, call.at(0), call.at(1)).map(|()| call.at(1)),
        },
        "update" => |m, call| {
            let (table, more) = (table(m, call)?, m.entries(dictionary(m, call)?)?);
            m.extend(table, more);
            Ok(Value::Undefined)
        },
        "pop" => |m, call| {
            let value = m.remove(table(m, call)?, call.at(0))?.or(call.positional.get(1).copied());
            value.ok_or_else(|| m.missing_key(call.at(0)))
        },
        "popitem" => |m, call| {
            let (key, value) =
                m.entries(call.this)?.pop().ok_or_else(|| m.missing_key("popitem(): dictionary is empty".into()))?;
            m.remove(table(m, call)?, key).map(|_| m.tuple([key, value]))
        },
        _ => return None,
    })
}

fn set_method<'a>(name: &str) -> Option<Native<'a>> {
    Some(match name {
        "add" => |m, call| nothing(m.set_item(call.this, call.at(0), call.at(0))),
        "discard" => |m, call| nothing(m.remove(table(m, call)?, call.at(0))),
        "remove" => |m, call| nothing(m.remove(table(m, call)?, call.at(0))?.ok_or_else(|| m.missing_key(call.at(0)))),
        "pop" => |m, call| {
            let first =
                m.items(call.this)?.first().copied().ok_or_else(|| m.missing_key("pop from an empty set".into()))?;
            m.remove(table(m, call)?, first).map(|_| first)
        },
        "union" | "intersection" | "difference" | "symmetric_difference" => combined as Native,
        "update" | "intersection_update" | "difference_update" | "symmetric_difference_update" => |m, call| {
            let (table, entries) = (table(m, call)?, m.entries(combined(m, call)?)?);
            table.clear();
            m.extend(table, entries);
            Ok(Value::Undefined)
        },
        "issubset" => |m, call| is_empty(m, Binary::Subtract, call.this, call.at(0)),
        "issuperset" => |m, call| is_empty(m, Binary::Subtract, call.at(0), call.this),
        "isdisjoint" => |m, call| is_empty(m, Binary::BitAnd, call.this, call.at(0)),
        _ => return None,
    })
}

/// Combines sets with the operation that the method's name says.
fn combined<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let operator = match call.name.trim_end_matches("_update") {
        "intersection" => Binary::BitAnd,
        "difference" => Binary::Subtract,
        "symmetric_difference" => Binary::BitXor,
        _ => Binary::BitOr,
    };
    let copy = m.table(TableKind::Set, m.entries(call.this)?).into();
    call.positional.iter().try_fold(copy, |set, other| m.set_operation(operator, set, *other))
}

fn is_empty<'a>(m: &Machine<'a>, operator: Binary, left: Value<'a>, right: Value<'a>) -> Outcome<'a> {
    Ok((!m.truthy(m.set_operation(operator, left, right)?)?).into())
}

fn position<'a>(m: &Machine<'a>, call: &Call<'a>) -> Result<'a, usize> {
    let list = list(m, call)?;
    for position in m.bound(call.at(1), list.len(), 0)?..m.bound(call.at(2), list.len(), list.len())? {
        if m.equal(list.get(position).into(), call.at(0))? {
            return Ok(position);
        }
    }
    Err(m.throw("ValueError", "the item is not in the list"))
}

fn list<'a>(m: &Machine<'a>, call: &Call<'a>) -> Result<'a, &'a List<'a>> {
    call.this.as_list().ok_or_else(|| m.type_error("a list", call.this))
}

fn table<'a>(m: &Machine<'a>, call: &Call<'a>) -> Result<'a, &'a Table<'a>> {
    call.this.as_table().ok_or_else(|| m.type_error("a dictionary or a set", call.this))
}

fn nothing<T>(result: Result<'_, T>) -> Outcome<'_> {
    result.map(|_| Value::Undefined)
}
