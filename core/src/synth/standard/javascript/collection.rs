//! `Map` and `Set`.

use super::object;
use crate::synth::machine::{Call, Found, Machine, Native, Outcome, Result, Table, TableKind, Value};
use crate::synth::syntax::Binary;

pub fn make_map<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let pairs = call.at(0).given().map_or(Ok(Vec::new()), |source| object::pairs(m, source))?;
    Ok(m.table(TableKind::Map, pairs).into())
}

pub fn make_set<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    m.set_of(call.at(0).given().map_or(Ok(Vec::new()), |source| m.items(source))?)
}

/// A set has each item as the key and as the value.
pub fn member<'a>(m: &Machine<'a>, table: &'a Table<'a>, name: &'a str) -> Found<'a> {
    let run: Native = match (name, table.kind) {
        ("size", _) => return Ok(Some(table.len().into())),
        ("has", _) => |m, call| Ok(m.entry(own(m, call)?, call.at(0))?.is_some().into()),
        ("delete", _) => |m, call| Ok(m.remove(own(m, call)?, call.at(0))?.is_some().into()),
        ("clear", _) => |m, call| own(m, call).map(Table::clear).map(|()| Value::Undefined),
        ("keys", _) => |m, call| Ok(m.iterator(entries(m, call)?.map(|(key, _)| key))),
        ("values", _) => |m, call| Ok(m.iterator(entries(m, call)?.map(|(_, value)| value))),
        ("entries", _) => |m, call| Ok(m.iterator(entries(m, call)?.map(|(key, value)| m.list([key, value])))),
        ("forEach", _) => |m, call| {
            let (mut cursor, is_set) = (m.cursor(call.this)?, own(m, call)?.kind == TableKind::Set);
            while let Some(item) = m.advance(&mut cursor)? {
                let [key, value] =
                    [0, 1].map(|at| item.as_list().filter(|_| !is_set).and_then(|pair| pair.get(at)).unwrap_or(item));
                m.apply(call.at(0), [value, key, call.this])?;
            }
            Ok(Value::Undefined)
        },
        ("get", TableKind::Map) => |m, call| m.entry(own(m, call)?, call.at(0)).map(Value::from),
        ("set", TableKind::Map) => |m, call| put(m, call, call.at(1)),
        ("add", TableKind::Set) => |m, call| put(m, call, call.at(0)),
        ("union", TableKind::Set) => |m, call| m.set_operation(Binary::BitOr, call.this, call.at(0)),
        ("difference", TableKind::Set) => |m, call| m.set_operation(Binary::Subtract, call.this, call.at(0)),
        ("intersection", TableKind::Set) => |m, call| {
            // The smaller set decides the order.
            let is_larger =
                call.at(0).as_table().is_some_and(|other| other.len() < call.this.fields().map_or(0, Table::len));
            let (first, second) = if is_larger { (call.at(0), call.this) } else { (call.this, call.at(0)) };
            m.set_operation(Binary::BitAnd, first, second)
        },
        _ => return Ok(None),
    };
    m.method(name, table.into(), run)
}

fn own<'a>(m: &Machine<'a>, call: &Call<'a>) -> Result<'a, &'a Table<'a>> {
    call.this.as_table().ok_or_else(|| m.type_error("a map or a set", call.this))
}

fn entries<'a>(m: &Machine<'a>, call: &Call<'a>) -> Result<'a, std::vec::IntoIter<(Value<'a>, Value<'a>)>> {
    let table = own(m, call)?;
    m.spend(table.len() * 2).map(|()| table.entries().into_iter())
}

fn put<'a>(m: &Machine<'a>, call: &Call<'a>, value: Value<'a>) -> Outcome<'a> {
    m.extend(own(m, call)?, [(call.at(0), value)]);
    Ok(call.this)
}
