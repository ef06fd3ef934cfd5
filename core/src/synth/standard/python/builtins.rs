//! The built-in functions that work on collections and text.

use std::cmp::Ordering;

use super::spec;
use crate::synth::machine::{Call, Cursor, Machine, Native, Outcome, Result, Value};
use crate::synth::standard::characters;
use crate::synth::syntax::{Binary, Collection};

pub fn function<'a>(name: &str) -> Option<Native<'a>> {
    Some(match name {
        "len" => |m, call| length(m, call.at(0)).map(Value::from),
        "iter" => iterator as Native,
        "next" => |m, call| {
            let next = m.next(call.at(0))?.or(call.positional.get(1).copied());
            next.ok_or_else(|| m.throw("StopIteration", ""))
        },
        "enumerate" => |m, call| {
            let start = call.named(1, "start").given().map_or(Ok(0), |start| m.integer(start))?;
            let pair = |(step, item)| m.tuple([start.saturating_add(step as i64).into(), item]);
            Ok(m.iterator(m.gather(m.items(call.at(0))?.into_iter().enumerate().map(pair))?))
        },
        "zip" => |m, call| {
            let is_strict = m.truthy(call.keyword("strict").into())?;
            rows(m, &call.positional, is_strict, |row| Ok(m.tuple(row)))
        },
        "map" => |m, call| rows(m, &call.from(1), false, |row| m.apply(call.at(0), row)),
        "filter" => |m, call| {
            let kept = m
                .items(call.at(1))?
                .into_iter()
                .map(|item| Ok(m.truthy(through(m, call.at(0), item)?)?.then_some(item)));
            Ok(m.iterator(kept.filter_map(Result::transpose).collect::<Result<Vec<_>>>()?))
        },
        "reversed" => |m, call| Ok(m.iterator(m.items(call.at(0))?.into_iter().rev())),
        "sorted" => |m, call| Ok(m.list(sorted(m, m.in_any_order(|| m.items(call.at(0)))?, call)?)),
        "min" => |m, call| extreme(m, call, Ordering::Less),
        "max" => |m, call| extreme(m, call, Ordering::Greater),
        "sum" => |m, call| {
            let start = call.named(1, "start").given().unwrap_or(Value::Integer(0));
            m.in_any_order(|| m.items(call.at(0)))?
                .into_iter()
                .try_fold(start, |total, item| m.binary(Binary::Add, total, item))
        },
        "any" => |m, call| Ok(m.in_any_order(|| m.find(call.at(0), |item| m.truthy(item)))?.is_some().into()),
        "all" => |m, call| Ok(m.in_any_order(|| m.find(call.at(0), |item| Ok(!m.truthy(item)?)))?.is_none().into()),
        "repr" => |m, call| m.repr(call.at(0)).map(Value::Text),
        "ascii" => |m, call| match m.repr(call.at(0))? {
            text if text.is_ascii() => Ok(text.into()),
            _ => Err(m.unsupported("ascii() of non-ASCII characters")),
        },
        "format" => |m, call| {
            spec::format(m, call.at(0), call.at(1).given().map_or(Ok(""), |text| m.string(text))?).map(Value::Text)
        },
        "chr" => |m, call| {
            let character = u32::try_from(m.integer(call.at(0))?).ok().and_then(char::from_u32);
            character.map(|character| m.text(character.to_string())).ok_or_else(|| characters::lone_surrogate(m))
        },
        "ord" => |m, call| match m.string(call.at(0))?.parse::<char>() {
            Ok(character) => Ok(i64::from(u32::from(character)).into()),
            Err(_) => Err(m.throw("TypeError", "ord() expected a character")),
        },
        "print" => print as Native,
        _ => return None,
    })
}

fn length<'a>(m: &Machine<'a>, value: Value<'a>) -> Result<'a, usize> {
    if let Some(length) = m.try_method(value, "__len__", [])? {
        return m.count(length);
    }
    match value.primitive() {
        Value::Text(_) => characters::length(m, m.string(value)?),
        Value::Bytes(bytes) => Ok(bytes.len()),
        Value::List(list) if list.kind == Collection::Iterator => Err(m.throw("TypeError", "an iterator has no len()")),
        Value::List(list) => Ok(list.len()),
        Value::Table(table) => Ok(table.len()),
        _ => m.items(value).map(|items| items.len()),
    }
}

fn iterator<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    if call.positional.len() > 1 {
        return Err(m.unsupported("iter() with a sentinel"));
    }
    Ok(match m.cursor(call.at(0))? {
        Cursor::Iterator(iterator) => iterator,
        Cursor::List(..) | Cursor::Table(..) => m.iterator(m.items(call.at(0))?),
        Cursor::Items(items) => m.iterator(items),
    })
}

/// Takes one item of each collection at a time, until one of them ends.
fn rows<'a>(
    m: &Machine<'a>,
    collections: &[Value<'a>],
    is_strict: bool,
    make: impl Fn(Vec<Value<'a>>) -> Outcome<'a>,
) -> Outcome<'a> {
    let mut cursors: Vec<Cursor> = collections.iter().map(|collection| m.cursor(*collection)).collect::<Result<_>>()?;
    let mut rows = Vec::new();
    loop {
        let row = cursors.iter_mut().map_while(|cursor| m.advance(cursor).transpose()).collect::<Result<Vec<_>>>()?;
        if row.len() == cursors.len() && !row.is_empty() {
            rows.push(make(row)?);
            continue;
        }
        for cursor in cursors.iter_mut().filter(|_| is_strict) {
            if !row.is_empty() || m.advance(cursor)?.is_some() {
                return Err(m.throw("ValueError", "the arguments of zip() differ in length"));
            }
        }
        return Ok(m.iterator(rows));
    }
}

/// Applies an optional function to an item.
fn through<'a>(m: &Machine<'a>, function: Value<'a>, item: Value<'a>) -> Outcome<'a> {
    function.given().map_or(Ok(item), |function| m.apply(function, [item]))
}

/// Sorts by the `key` and `reverse` arguments of a call.
pub fn sorted<'a>(m: &Machine<'a>, items: Vec<Value<'a>>, call: &Call<'a>) -> Result<'a, Vec<Value<'a>>> {
    let (key, is_reversed) = (call.keyword("key").into(), m.truthy(call.keyword("reverse").into())?);
    let keyed = items.into_iter().map(|item| Ok((through(m, key, item)?, item))).collect::<Result<_>>()?;
    let sorted = m.sort(keyed, &|(earlier, _), (later, _)| {
        let (low, high) = if is_reversed { (earlier, later) } else { (later, earlier) };
        Ok(m.order(low, high)? == Some(Ordering::Less))
    })?;
    Ok(sorted.into_iter().map(|(_, item)| item).collect())
}

fn extreme<'a>(m: &Machine<'a>, call: &Call<'a>, wanted: Ordering) -> Outcome<'a> {
    let items = if call.positional.len() == 1 { m.in_any_order(|| m.items(call.at(0)))? } else { call.from(0) };
    let (key, default, mut best) = (call.keyword("key").into(), call.keyword("default"), None);
    for item in items {
        let rank = through(m, key, item)?;
        if best.map_or(Ok(true), |(best_rank, _)| Ok(m.order(rank, best_rank)? == Some(wanted)))? {
            best = Some((rank, item));
        }
    }
    best.map(|(_, item)| item)
        .or(default)
        .ok_or_else(|| m.throw("ValueError", format!("{}() arg is an empty sequence", call.name)))
}

/// Only output to a file matters. The standard streams are modelled as classes, so they are not taken for files.
fn print<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    if let Some(file @ Value::Object(_)) = call.keyword("file") {
        let text =
            |name, default| call.keyword(name).and_then(Value::given).map_or(Ok(default), |value| m.to_text(value));
        let words: Result<Vec<_>> = call.positional.iter().map(|value| m.to_text(*value).map(Value::Text)).collect();
        let line = m.join([m.join(words?, text("sep", " ")?)?.into(), text("end", "\n")?.into()], "")?;
        m.call_method(file, "write", [line.into()])?;
    }
    call.other_keywords();
    Ok(Value::Undefined)
}
