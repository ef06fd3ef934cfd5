//! Reads the arguments of an instance by their paths, such as `spec.selector`. A path has no indexes.

use std::collections::BTreeMap;

pub use crate::catalog::is_within;
use crate::eval::{MappingKind, Operator, Value};

/// The values that are set at a path, in every item of the lists along it. If the path leads through an unknown value,
/// that value is returned.
pub fn values_at<'a>(value: &'a Value, path: &str) -> Vec<&'a Value> {
    let (name, rest) = path.split_once('.').unwrap_or((path, ""));
    match value {
        _ if is_unset(value) => Vec::new(),
        Value::Sequence(_, items) => items.content.iter().flat_map(|item| values_at(item, path)).collect(),
        Value::Mapping(MappingKind::Object | MappingKind::Map, entries) if !path.is_empty() => {
            entries.content.get(name).map(|inner| values_at(inner, rest)).unwrap_or_default()
        }
        _ => dynamic_content(value).map_or_else(|| vec![value], |content| values_at(content, path)),
    }
}

/// The content of a dynamic block whose collection is not known. It stands for all the blocks that would be generated.
fn dynamic_content(value: &Value) -> Option<&Value> {
    value.term().filter(|term| matches!(&term.operator, Operator::Call(name) if &**name == "dynamic"))?.operands.last()
}

/// Whether the value is null or empty. Providers store an unset argument in any of these forms.
pub fn is_unset(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Text(text) => text.is_empty(),
        Value::Sequence(_, items) => items.content.is_empty(),
        Value::Mapping(_, entries) => entries.content.is_empty(),
        _ => false,
    }
}

/// Calls `visit` with the path and the value of everything inside `value` that is not a list or a map.
pub fn walk(value: &Value, path: &mut String, visit: &mut impl FnMut(&str, &Value)) {
    match value {
        Value::Sequence(_, items) => items.content.iter().for_each(|item| walk(item, path, visit)),
        Value::Mapping(MappingKind::Object | MappingKind::Map, entries) => {
            for (name, inner) in &entries.content {
                let length = path.len();
                path.extend([if length == 0 { "" } else { "." }, name]);
                walk(inner, path, visit);
                path.truncate(length);
            }
        }
        _ => match dynamic_content(value) {
            Some(content) => walk(content, path, visit),
            None => visit(path, value),
        },
    }
}

/// The addresses that a value refers to.
pub fn names_in(value: &Value) -> Vec<&str> {
    match value.identity() {
        Value::Pending(term) => match &term.content.operator {
            Operator::Name(address) => vec![address],
            _ => term.content.operands.iter().flat_map(names_in).collect(),
        },
        Value::Sequence(_, items) => items.content.iter().flat_map(names_in).collect(),
        Value::Mapping(_, entries) => entries.content.values().flat_map(names_in).collect(),
        _ => Vec::new(),
    }
}

/// Whether two paths are equal, or one leads into the other.
pub fn overlap(one: &str, other: &str) -> bool {
    is_within(one, other) || is_within(other, one)
}

/// An object that has these values at these paths.
pub fn nested(values: Vec<(&str, Value)>) -> Value {
    let (mut entries, mut inner) = (Vec::new(), BTreeMap::<&str, Vec<_>>::new());
    for (path, value) in values {
        match path.split_once('.') {
            Some((name, rest)) => inner.entry(name).or_default().push((rest, value)),
            None => entries.push((path.into(), value)),
        }
    }
    let inner = inner.into_iter().map(|(name, values)| (name.into(), nested(values)));
    Value::mapping(MappingKind::Object, entries.into_iter().chain(inner))
}

/// The path with one more step. An empty path is the top level.
pub fn joined(path: &str, name: &str) -> String {
    if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") }
}

pub fn first_step(path: &str) -> &str {
    path.split_once('.').map_or(path, |(first, _)| first)
}
