//! The built-in values that the machine itself makes or recognizes.

use super::object::{Builtin, Function, FunctionBody};
use super::state::Machine;
use super::value::Value;
use crate::source::path;

/// The name of their class. No binding can have it.
pub const ENVIRONMENT: &str = "the environment";

/// A hash holds what it is the hash of, since that of a string differs in each run.
pub const HASHED: &str = "<hashed>";

const LEFT_OUT: &str = "something built in";

/// A function that accepts anything and does nothing.
pub fn inert<'a>(m: &Machine<'a>) -> Value<'a> {
    m.native("inert", Value::Undefined, |_, call| {
        call.other_keywords();
        Ok(Value::Undefined)
    })
}

/// Stands for something real that is not followed. Any use of it is an error, but an import is no use.
pub fn left_out<'a>(m: &Machine<'a>, name: &str) -> Value<'a> {
    m.host(LEFT_OUT, |m, this, _| Err(m.mistyped("", this)), [("<name>", m.text(name))])
}

pub fn left_out_name(value: Value<'_>) -> Option<&str> {
    value.as_object().filter(|object| object.class.name == LEFT_OUT).and(value.field("<name>").as_text())
}

pub fn not_implemented<'a>(m: &Machine<'a>) -> Value<'a> {
    marker(m, "NotImplemented")
}

pub fn marker<'a>(m: &Machine<'a>, name: &'a str) -> Value<'a> {
    m.singleton(name, || m.object(m.class(name, None, Builtin::default()), []).into())
}

/// `sys.path`
pub fn search_path<'a>(m: &Machine<'a>) -> Value<'a> {
    let project = m.setting.project;
    m.singleton("sys.path", || m.texts([path::parent(&project.entry), &project.folder].map(|it| format!("/{it}"))))
}

pub fn hashed_value(hash: Value<'_>) -> Value<'_> {
    hash.fields().and_then(|fields| fields.get(HASHED)).unwrap_or(hash)
}

/// Whether a function makes the same of a collection in any order.
pub fn ignores_order(function: Value<'_>) -> bool {
    match function {
        Value::Function(Function { name, code: FunctionBody::Native(_), .. }) => {
            matches!(*name, "all" | "any" | "max" | "min" | "sorted" | "sum")
        }
        Value::Class(class) => class.is_a("set") || class.is_a("frozenset"),
        _ => false,
    }
}
