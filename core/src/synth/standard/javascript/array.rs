//! `Array`, and the iterators that are made of one.

use std::cmp::Ordering;

use super::index::index_or_none;
use crate::synth::machine::{Call, Found, List, Machine, Native, Outcome, Result, TableKind, Value};
use crate::synth::standard::define::bound;
use crate::synth::syntax::Collection;

/// Marks an array whose undefined items may be holes.
const HOLES: &str = "<holes>";

pub fn make<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    match call.positional.as_slice() {
        [length @ (Value::Number(_) | Value::Integer(_))] => {
            let number = m.to_number(*length)?;
            if number < 0.0 || number.fract() != 0.0 {
                return Err(m.throw("RangeError", "Invalid array length"));
            }
            let list =
                m.sequence(Collection::List, m.gather(std::iter::repeat_n(Value::Undefined, m.count(*length)?))?);
            list.members.set(Some(m.record([(HOLES, true.into())])));
            Ok(list.into())
        }
        _ => Ok(m.list(call.from(0))),
    }
}

pub fn statics<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    let run: Native = match name {
        "prototype" => return Ok(Some(m.list([]))),
        "isArray" => |m, call| match call.at(0) {
            Value::Unknown(unknown) => Err(m.cannot_follow(unknown)),
            other => Ok(other.as_list().is_some_and(|list| list.kind != Collection::Iterator).into()),
        },
        "of" => |m, call| Ok(m.list(call.from(0))),
        "from" => from as Native,
        _ => return Ok(None),
    };
    m.method(name, this, run)
}

fn from<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let mut items = match call.at(0) {
        Value::Table(table) if table.kind == TableKind::Object && table.get("__iter__").is_none() => {
            let item = |index: usize| if table.len() > 1 { table.field(&index.to_string()) } else { Value::Undefined };
            m.gather((0..m.count(table.field("length"))?).map(item))?
        }
        source => m.items(source)?,
    };
    for (index, item) in items.iter_mut().enumerate().filter(|_| !call.at(1).is_undefined()) {
        *item = m.apply(call.at(1), [*item, index.into()])?;
    }
    Ok(m.list(items))
}

pub fn member<'a>(m: &Machine<'a>, list: &'a List<'a>, name: &'a str) -> Found<'a> {
    let run: Option<Native> = match (name, list.kind) {
        ("next", Collection::Iterator) => Some(|m, call| {
            if !call.positional.is_empty() {
                return Err(m.unsupported("a value that is sent to a generator"));
            }
            let next = m.next(call.this)?;
            Ok(m.record([("value", next.into()), ("done", next.is_none().into())]).into())
        }),
        ("toArray", Collection::Iterator) => Some(|m, call| Ok(m.list(m.items(call.this)?))),
        ("__iter__", _) => Some(|m, call| Ok(m.iterator(m.items(call.this)?))),
        (_, Collection::Iterator) => None,
        ("length", _) => return Ok(Some(list.len().into())),
        _ => reading(name).or_else(|| calling(name)).or_else(|| changing(name)),
    };
    bound(m, list.into(), name, run)
}

fn reading<'a>(name: &str) -> Option<Native<'a>> {
    Some(match name {
        "at" => |m, call| {
            let list = own(m, call)?;
            Ok(m.position(call.at(0), list.len())?.and_then(|position| list.get(position)).into())
        },
        "slice" => |m, call| {
            let list = own(m, call)?;
            let (start, end) = (m.bound(call.at(0), list.len(), 0)?, m.bound(call.at(1), list.len(), list.len())?);
            Ok(m.list(m.gather((start..end).filter_map(|index| list.get(index)))?))
        },
        "concat" => |m, call| flat(m, std::iter::once(call.this).chain(call.from(0)).collect(), 1),
        "flat" => |m, call| flat(m, m.items(call.this)?, call.at(0).given().map_or(Ok(1), |depth| m.count(depth))?),
        "join" => |m, call| {
            let separator = if call.at(0).is_undefined() { "," } else { m.to_text(call.at(0))? };
            m.join(m.items(call.this)?.into_iter().map(|item| item.given().unwrap_or("".into())), separator)
                .map(Value::Text)
        },
        "includes" | "indexOf" | "lastIndexOf" => search as Native,
        "keys" => |m, call| Ok(m.iterator(m.gather((0..own(m, call)?.len()).map(Value::from))?)),
        "values" => |m, call| Ok(m.iterator(m.items(call.this)?)),
        "entries" => |m, call| {
            Ok(m.iterator(
                m.gather(m.items(call.this)?.into_iter().enumerate().map(|(index, it)| m.list([index.into(), it])))?,
            ))
        },
        "toReversed" => |m, call| on_copy(m, call, "reverse"),
        "toSorted" => |m, call| on_copy(m, call, "sort"),
        "toSpliced" => |m, call| on_copy(m, call, "splice"),
        "with" => |m, call| {
            let copy = m.sequence(Collection::List, m.items(call.this)?);
            copy.set(
                m.position(call.at(0), copy.len())?.ok_or_else(|| m.throw("RangeError", "Invalid index"))?,
                call.at(1),
            );
            Ok(copy.into())
        },
        _ => return None,
    })
}

/// The methods that take a function.
fn calling<'a>(name: &str) -> Option<Native<'a>> {
    Some(match name {
        "forEach" => |m, call| answers(m, call).map(|_| Value::Undefined),
        "map" => |m, call| Ok(m.list(answers(m, call)?.into_iter().map(|[_, answer]| answer))),
        "flatMap" => |m, call| flat(m, answers(m, call)?.into_iter().map(|[_, answer]| answer).collect(), 1),
        "filter" => |m, call| {
            let kept = answers(m, call)?.into_iter().map(|[item, answer]| Ok(m.truthy(answer)?.then_some(item)));
            Ok(m.list(kept.filter_map(Result::transpose).collect::<Result<Vec<_>>>()?))
        },
        "find" | "findLast" => |m, call| Ok(first(m, call, true)?.map(|(_, item)| item).into()),
        "findIndex" | "findLastIndex" => |m, call| Ok(index_or_none(first(m, call, true)?.map(|(index, _)| index))),
        "some" => |m, call| Ok(first(m, call, true)?.is_some().into()),
        "every" => |m, call| Ok(first(m, call, false)?.is_none().into()),
        "reduce" | "reduceRight" => |m, call| {
            let mut items = walk(m, call)?;
            let start = call.positional.get(1).copied().or_else(|| items.next().map(|(_, item)| item));
            let start = start.ok_or_else(|| m.throw("TypeError", "Reduce of empty array with no initial value"))?;
            items.try_fold(start, |total, (index, item)| m.apply(call.at(0), [total, item, index.into(), call.this]))
        },
        _ => return None,
    })
}

fn changing<'a>(name: &str) -> Option<Native<'a>> {
    Some(match name {
        "push" => |m, call| m.push_all(own(m, call)?, call.from(0)).and_then(|()| Ok(own(m, call)?.len().into())),
        "unshift" => |m, call| m.splice(own(m, call)?, 0, 0, call.from(0)).and_then(|_| Ok(own(m, call)?.len().into())),
        "pop" => |m, call| own(m, call).map(|list| list.remove(list.len().saturating_sub(1)).into()),
        "shift" => |m, call| own(m, call).map(|list| list.remove(0).into()),
        "splice" => |m, call| {
            let list = own(m, call)?;
            let count = if call.positional.len() == 1 { usize::MAX } else { m.count(call.at(1))? };
            Ok(m.list(m.splice(list, m.bound(call.at(0), list.len(), 0)?, count, call.from(2))?))
        },
        "fill" => |m, call| {
            let list = own(m, call)?;
            m.spend(list.len())?;
            let (start, end) = (m.bound(call.at(1), list.len(), 0)?, m.bound(call.at(2), list.len(), list.len())?);
            (start..end).for_each(|index| list.set(index, call.at(0)));
            if start == 0 && end == list.len() {
                list.members.get().and_then(|members| members.remove(HOLES));
            }
            Ok(call.this)
        },
        "reverse" => |m, call| {
            own(m, call)?.replace(m.items(call.this)?.into_iter().rev().collect());
            Ok(call.this)
        },
        "sort" => sort as Native,
        _ => return None,
    })
}

fn own<'a>(m: &Machine<'a>, call: &Call<'a>) -> Result<'a, &'a List<'a>> {
    call.this.as_list().ok_or_else(|| m.type_error("an array", call.this))
}

/// Each index and its item, backwards if the method's name says so. Each item is read only when it is reached.
fn walk<'a>(m: &Machine<'a>, call: &Call<'a>) -> Result<'a, impl Iterator<Item = (usize, Value<'a>)> + use<'a>> {
    let (list, is_backward) = (own(m, call)?, ["Last", "last", "Right"].iter().any(|word| call.name.contains(word)));
    let length = list.len();
    let indices = (0..length).map(move |step| if is_backward { length - 1 - step } else { step });
    Ok(indices.filter_map(|index| Some((index, list.get(index)?))))
}

fn call_back<'a>(m: &Machine<'a>, call: &Call<'a>, index: usize, item: Value<'a>) -> Outcome<'a> {
    if item.is_undefined() && own(m, call)?.members.get().is_some_and(|members| members.get(HOLES).is_some()) {
        return Err(m.unsupported("the holes of an array"));
    }
    m.call(call.at(0), Call::new([item, index.into(), call.this], Vec::new()).on(call.at(1)))
}

/// Each item, and what the function gives for it.
fn answers<'a>(m: &Machine<'a>, call: &Call<'a>) -> Result<'a, Vec<[Value<'a>; 2]>> {
    walk(m, call)?.map(|(index, item)| Ok([item, call_back(m, call, index, item)?])).collect()
}

fn first<'a>(m: &Machine<'a>, call: &Call<'a>, wanted: bool) -> Result<'a, Option<(usize, Value<'a>)>> {
    for (index, item) in walk(m, call)? {
        if m.truthy(call_back(m, call, index, item)?)? == wanted {
            return Ok(Some((index, item)));
        }
    }
    Ok(None)
}

fn search<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let (length, is_test) = (own(m, call)?.len(), call.name == "includes");
    let indices = match call.name {
        "lastIndexOf" => 0..=m.bound(call.at(1), length, length)?,
        _ => m.bound(call.at(1), length, 0)?..=length,
    };
    let is_nan = |value: Value| value.as_number().is_some_and(f64::is_nan);
    for (index, item) in walk(m, call)? {
        if (m.same(item, call.at(0))? || is_test && is_nan(item) && is_nan(call.at(0))) && indices.contains(&index) {
            return Ok(if is_test { true.into() } else { index.into() });
        }
    }
    Ok(if is_test { false.into() } else { index_or_none(None) })
}

fn flat<'a>(m: &Machine<'a>, items: Vec<Value<'a>>, depth: usize) -> Outcome<'a> {
    let list = m.sequence(Collection::List, []);
    flatten(m, items, depth, list).map(|()| list.into())
}

fn flatten<'a>(m: &Machine<'a>, items: Vec<Value<'a>>, depth: usize, into: &List<'a>) -> Result<'a, ()> {
    if depth == 0 {
        return m.push_all(into, items);
    }
    items.into_iter().try_for_each(|item| match item {
        Value::List(list) if list.kind != Collection::Iterator => {
            m.nested(|| flatten(m, m.items(item)?, depth - 1, into))
        }
        _ => m.push_all(into, vec![item]),
    })
}

fn on_copy<'a>(m: &Machine<'a>, call: &Call<'a>, method: &'a str) -> Outcome<'a> {
    let copy = m.list(m.items(call.this)?);
    m.call_method(copy, method, call.from(0)).map(|_| copy)
}

fn sort<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let (missing, items): (Vec<_>, Vec<_>) = m.items(call.this)?.into_iter().partition(|item| item.is_undefined());
    // V8 asks about the later item first, which matters to a function that never says "equal".
    let sorted = m.sort(items, &|earlier, later| match call.at(0) {
        Value::Undefined => Ok(m.order(m.to_text(later)?.into(), m.to_text(earlier)?.into())? == Some(Ordering::Less)),
        compare => Ok(m.to_number(m.apply(compare, [later, earlier])?)? < 0.0),
    })?;
    own(m, call)?.replace([sorted, missing].concat());
    Ok(call.this)
}
