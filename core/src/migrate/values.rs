//! Reads the arguments of an instance by their paths, such as `spec.selector`. A path has no indexes.

pub use crate::catalog::is_within;
use crate::eval::{MappingKind, Operator, Value};

/// What is set at a path, in any item of the lists on the way. A value on the way that is not known is given itself.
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

/// The one block that stands for all those of a dynamic block whose collection is not known.
fn dynamic_content(value: &Value) -> Option<&Value> {
    value.term().filter(|term| matches!(&term.operator, Operator::Call(name) if &**name == "dynamic"))?.operands.last()
}

/// Providers store an argument that is not set in any of these ways.
pub fn is_unset(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Text(text) => text.is_empty(),
        Value::Sequence(_, items) => items.content.is_empty(),
        Value::Mapping(_, entries) => entries.content.is_empty(),
        _ => false,
    }
}

/// Calls `visit` with each value inside that is no list or map, and its path.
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

/// Whether one of them leads into the other.
pub fn overlap(one: &str, other: &str) -> bool {
    is_within(one, other) || is_within(other, one)
}

pub fn first_step(path: &str) -> &str {
    path.split('.').next().unwrap_or_default()
}
