//! Functions on lists and maps, and the conversions.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use unicode_segmentation::UnicodeSegmentation;

use super::arguments::{Arguments, Function, known};
use crate::eval::SequenceKind::{List, Set, Tuple};
use crate::eval::{EvalError, MappingKind, Result, SequenceKind, Type, Value, invalid};

pub fn function(name: &str) -> Option<Function> {
    Some(match name {
        "alltrue" => |call| has_flag(call, false).map(|found| Value::Bool(!found)),
        "anytrue" => |call| has_flag(call, true).map(Value::Bool),
        "chunklist" => chunks,
        "coalesce" => coalesce,
        "coalescelist" => first_with_items,
        "compact" => |call| {
            let texts = call.only()?.items()?.iter().filter(|item| !item.is_null()).map(Value::to_text);
            Ok(Value::texts(texts.collect::<Result<Vec<_>>>()?.iter().filter(|text| !text.is_empty())))
        },
        "concat" => concatenate,
        "contains" => |call| {
            let [list, wanted] = call.exactly()?;
            let answers: Vec<_> = list.items()?.iter().map(|item| item.equals(wanted)).collect();
            any_true(&answers).map(Value::Bool)
        },
        "distinct" => |call| {
            let (items, mut seen) = (uniform(known(call.only()?)?)?, BTreeSet::new());
            Ok(Value::sequence(List, items.into_iter().filter(|item| seen.insert(item.set_order()))))
        },
        "element" => element,
        "flatten" => |call| {
            let mut flat = Vec::new();
            flatten(call.only()?.items()?, &mut flat).map(|()| Value::sequence(Tuple, flat))
        },
        "index" => position,
        "keys" => |call| Ok(from_mapping(call.only()?, call.only()?.entries()?.keys().cloned().map(Value::Text))),
        "values" => |call| Ok(from_mapping(call.only()?, call.only()?.entries()?.values().cloned())),
        "length" => |call| match call.only()? {
            Value::Text(text) => Ok(Value::integer(text.graphemes(true).count())),
            Value::Sequence(_, items) => Ok(Value::integer(items.content.len())),
            other => Ok(Value::integer(other.entries()?.len())),
        },
        "lookup" => look_up,
        "matchkeys" => match_keys,
        "merge" => merge,
        "one" => |call| match call.only()?.items()? {
            [] => Ok(Value::Null),
            [item] => Ok(item.clone()),
            _ => invalid("there must be at most one element"),
        },
        "reverse" => {
            |call| Ok(Value::sequence(ordered_kind(call.only()?), call.only()?.items()?.iter().rev().cloned()))
        }
        "slice" => |call| {
            let [list, start, end] = call.exactly()?;
            let items = ordered(list)?.get(start.to_count()?..end.to_count()?);
            items.map_or_else(
                || invalid("an index is out of range"),
                |items| Ok(Value::sequence(ordered_kind(list), items.to_vec())),
            )
        },
        "sort" => |call| {
            let mut texts = call.only()?.items()?.iter().map(Value::to_text).collect::<Result<Vec<_>>>()?;
            texts.sort();
            Ok(Value::texts(texts))
        },
        "transpose" => transpose,
        "zipmap" => zip,
        "sensitive" | "nonsensitive" => |call| call.only().cloned(),
        "tobool" => |call| Type::Bool.convert(call.only()?),
        "tonumber" => |call| Type::Number.convert(call.only()?),
        "tostring" => |call| Type::String.convert(call.only()?),
        "tolist" => |call| Type::List(Type::Any.into()).convert(call.only()?),
        "toset" => |call| Type::Set(Type::Any.into()).convert(call.only()?),
        "tomap" => |call| Type::Map(Type::Any.into()).convert(call.only()?),
        _ => return None,
    })
}

/// The items converted to one type, as a parameter of a list type receives them.
pub fn uniform(sequence: &Value) -> Result<Vec<Value>> {
    Type::Any.convert_all(sequence.items()?)
}

fn ordered(sequence: &Value) -> Result<&[Value]> {
    if let Value::Sequence(Set, _) = sequence { sequence.is_not("a list") } else { sequence.items() }
}

fn ordered_kind(sequence: &Value) -> SequenceKind {
    if let Value::Sequence(Tuple, _) = sequence { Tuple } else { List }
}

fn from_mapping(mapping: &Value, items: impl Iterator<Item = Value>) -> Value {
    Value::sequence(if let Value::Mapping(MappingKind::Map, _) = mapping { List } else { Tuple }, items)
}

/// Whether any item of the list is `wanted`. Null counts as false.
fn has_flag(arguments: &Arguments<'_>, wanted: bool) -> Result<bool> {
    let flags = Type::Bool.convert_all(arguments.only()?.items()?)?;
    any_true(&flags.iter().map(|flag| Ok((!flag.is_null() && flag.to_bool()?) == wanted)).collect::<Vec<_>>())
}

/// One answer that is known to be true decides the result, even if others are unknown.
fn any_true(answers: &[Result<bool>]) -> Result<bool> {
    if answers.contains(&Ok(true)) { Ok(true) } else { answers.iter().try_fold(false, |_, answer| answer.clone()) }
}

fn chunks(arguments: &Arguments<'_>) -> Result<Value> {
    let [list, size] = arguments.exactly()?;
    let size = Some(size.to_count()?).filter(|size| *size > 0).unwrap_or(usize::MAX);
    Ok(Value::sequence(List, uniform(list)?.chunks(size).map(|chunk| Value::sequence(List, chunk.to_vec()))))
}

fn coalesce(arguments: &Arguments<'_>) -> Result<Value> {
    let is_given = |value: &Value| !value.is_null() && !matches!(value, Value::Text(text) if text.is_empty());
    let first = Type::Any.convert_all(arguments.iter())?.into_iter().find(is_given);
    first.map_or_else(|| invalid("every argument is null or empty"), Ok)
}

fn first_with_items(arguments: &Arguments<'_>) -> Result<Value> {
    for list in arguments.iter().filter(|list| !list.is_null()) {
        if !ordered(list)?.is_empty() {
            return Ok(list.clone());
        }
    }
    invalid("every list is empty")
}

fn concatenate(arguments: &Arguments<'_>) -> Result<Value> {
    arguments.first_and_rest()?;
    let items = arguments.iter().map(ordered).collect::<Result<Vec<_>>>()?.concat();
    let are_lists = arguments.iter().all(|list| ordered_kind(list) == List);
    Ok(match are_lists.then(|| Type::Any.convert_all(&items)) {
        Some(Ok(items)) => Value::sequence(List, items),
        _ => Value::sequence(Tuple, items),
    })
}

fn element(arguments: &Arguments<'_>) -> Result<Value> {
    let [list, index] = arguments.exactly()?;
    let items = ordered(list)?;
    let item = index.to_integer()?.checked_rem_euclid(items.len() as i128).and_then(|index| items.get(index as usize));
    item.cloned().map_or_else(|| invalid("the list is empty"), Ok)
}

fn flatten(items: &[Value], flat: &mut Vec<Value>) -> Result<()> {
    for item in items {
        match item {
            Value::Unknown | Value::Pending(_) => return Err(EvalError::Unknown),
            Value::Sequence(_, inner) => flatten(&inner.content, flat)?,
            other => flat.push(other.clone()),
        }
    }
    Ok(())
}

fn position(arguments: &Arguments<'_>) -> Result<Value> {
    let [list, wanted] = arguments.exactly()?;
    for (position, item) in ordered(list)?.iter().enumerate() {
        if item.equals(wanted)? {
            return Ok(Value::integer(position));
        }
    }
    invalid("the item is not in the list")
}

fn look_up(arguments: &Arguments<'_>) -> Result<Value> {
    match &**arguments {
        [map, key] => map.attribute(&key.to_text()?),
        [map, key, default] => match (map.get(&key.to_text()?)?, map) {
            (Some(found), _) => Ok(found),
            (None, Value::Mapping(MappingKind::Map, entries)) if !default.is_collection() => {
                let sample = entries.content.values().find(|value| !value.is_null() && !value.is_collection());
                sample.map_or(Type::Any, Type::of).convert(default)
            }
            (None, _) => Ok(default.clone()),
        },
        _ => invalid("there must be two or three arguments"),
    }
}

fn match_keys(arguments: &Arguments<'_>) -> Result<Value> {
    let [values, keys, wanted] = arguments.exactly()?;
    let (values, keys, wanted) = (uniform(values)?, known(keys)?.items()?, known(wanted)?.items()?);
    if values.len() != keys.len() {
        return invalid("there must be as many keys as values");
    }
    let mut keys: Vec<_> = Type::Any.convert_all(keys.iter().chain(wanted))?.iter().map(Value::set_order).collect();
    let wanted: BTreeSet<_> = keys.drain(values.len()..).collect();
    Ok(Value::sequence(
        List,
        values.into_iter().zip(keys).filter(|(_, key)| wanted.contains(key)).map(|(value, _)| value),
    ))
}

fn merge(arguments: &Arguments<'_>) -> Result<Value> {
    let (mut merged, mut kinds) = (BTreeMap::new(), Vec::new());
    for argument in arguments.iter().filter(|argument| !argument.is_null()) {
        merged.extend(argument.entries()?.clone());
        kinds.push(matches!(argument, Value::Mapping(MappingKind::Map, _)));
    }
    let is_uniform = merged
        .values()
        .map(std::mem::discriminant)
        .collect::<Vec<_>>()
        .windows(2)
        .all(|pair| pair.first() == pair.last());
    let is_map = !kinds.is_empty() && !kinds.contains(&false) && is_uniform;
    Ok(Value::mapping(if is_map { MappingKind::Map } else { MappingKind::Object }, merged))
}

fn transpose(arguments: &Arguments<'_>) -> Result<Value> {
    let mut keys: BTreeMap<Rc<str>, Vec<&str>> = BTreeMap::new();
    for (key, list) in arguments.only()?.entries()? {
        for item in list.items()? {
            keys.entry(item.to_text()?).or_default().push(key);
        }
    }
    Ok(Value::mapping(MappingKind::Map, keys.into_iter().map(|(item, keys)| (item, Value::texts(keys)))))
}

fn zip(arguments: &Arguments<'_>) -> Result<Value> {
    let [keys, values] = arguments.exactly()?;
    let keys = keys.items()?.iter().map(Value::to_text).collect::<Result<Vec<_>>>()?;
    if keys.len() != ordered(values)?.len() {
        return invalid("there must be as many keys as values");
    }
    let kind = if ordered_kind(values) == List { MappingKind::Map } else { MappingKind::Object };
    Ok(Value::mapping(kind, keys.into_iter().zip(values.items()?.iter().cloned())))
}
