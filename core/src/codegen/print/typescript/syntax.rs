//! The kind of syntax that a value has in TypeScript.

use crate::codegen::program::Value;

/// The value without the wrappers that TypeScript does not write. Layout depends only on this.
pub fn uncast(mut value: &Value) -> &Value {
    while let Value::RuntimeCast(_, inner) | Value::Data { value: inner, may_be_absent: false, .. } = value {
        value = inner;
    }
    value
}

/// How many members a value has, if it is spelled as an object literal.
pub fn object_size(value: &Value) -> Option<usize> {
    match uncast(value) {
        Value::Map(entries) | Value::Record(_, entries) => Some(entries.len()),
        Value::Struct(fields) => Some(fields.properties.len()),
        _ => None,
    }
}

/// How many elements a value has, if it is spelled as an array literal.
pub fn array_size(value: &Value) -> Option<usize> {
    match uncast(value) {
        Value::List(elements) => Some(elements.len()),
        _ => None,
    }
}
