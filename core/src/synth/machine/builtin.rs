//! The built-in values that the machine itself makes or recognizes.

use super::object::{Builtin, Function, FunctionBody};
use super::state::Machine;
use super::value::Value;
use crate::schema::naming::camel_case;
use crate::source::path;

/// The name of the class of `process.env` and `os.environ`. No binding can have this name.
pub const ENVIRONMENT: &str = "the environment";

/// The result of `hash()` keeps its argument under this key, because the real hash of a string differs in each run.
pub const HASHED: &str = "<hashed>";

const UNSUPPORTED: &str = "something built in";

/// A function that accepts anything and does nothing.
pub fn no_op<'a>(m: &Machine<'a>) -> Value<'a> {
    m.native("inert", Value::Undefined, |_, call| {
        call.other_keywords();
        Ok(Value::Undefined)
    })
}

/// Stands for a built-in that the machine does not support. Using it is an error, but importing it is not.
pub fn unsupported_builtin<'a>(m: &Machine<'a>, name: &str) -> Value<'a> {
    m.builtin_object(UNSUPPORTED, |m, this, _| Err(m.type_error("", this)), [("<name>", m.text(name))])
}

pub fn unsupported_builtin_name(value: Value<'_>) -> Option<&str> {
    value.as_object().filter(|object| object.class.name == UNSUPPORTED).and(value.field("<name>").as_text())
}

pub fn not_implemented<'a>(m: &Machine<'a>) -> Value<'a> {
    marker(m, "NotImplemented")
}

pub fn marker<'a>(m: &Machine<'a>, name: &'a str) -> Value<'a> {
    m.singleton(name, || m.object(m.class(name, None, Builtin::default()), []).into())
}

/// `sys.path`
pub fn search_path<'a>(m: &Machine<'a>) -> Value<'a> {
    let project = m.context.project;
    m.singleton("sys.path", || {
        m.texts([path::parent(&project.entry), &project.folder].map(|folder| format!("/{folder}")))
    })
}

pub fn hashed_value(hash: Value<'_>) -> Value<'_> {
    hash.fields().and_then(|fields| fields.get(HASHED)).unwrap_or(hash)
}

/// Whether a function's result is the same for any order of its collection.
pub fn ignores_order(function: Value<'_>) -> bool {
    match function {
        Value::Function(Function { name, code: FunctionBody::Native(_), .. }) => {
            matches!(*name, "all" | "any" | "max" | "min" | "sorted" | "sum")
        }
        Value::Class(class) => class.is_a("set") || class.is_a("frozenset"),
        _ => false,
    }
}

/// TypeScript's name for a member or an argument.
pub fn typescript_name<'a>(m: &Machine<'a>, spelled: &'a str) -> &'a str {
    // Python has the library's protected members with a leading underscore, and none of its private ones.
    let is_protected = matches!(spelled, "_allocate_logical_id" | "_raw_overrides" | "_synthesize_attributes");
    let is_translated = m.is_python() && (is_protected || !spelled.starts_with('_') && spelled.contains('_'));
    if is_translated && !spelled.starts_with(char::is_uppercase) { m.keep(camel_case(spelled)) } else { spelled }
}
