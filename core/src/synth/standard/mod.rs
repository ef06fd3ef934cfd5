//! What the languages and their usual packages give a program. So far, only what the machine itself needs.

use super::machine::{Builtin, Class, Machine, Outcome, Result, Value};
use crate::source::path;

/// The class of `process.env` and `os.environ`.
pub const ENVIRONMENT: &str = "Environment";

pub fn global<'a>(_: &Machine<'a>, _: &'a str) -> Option<Value<'a>> {
    None
}

pub fn module<'a>(_: &Machine<'a>, _: &'a str) -> Result<'a, Option<Value<'a>>> {
    Ok(None)
}

pub fn member<'a>(_: &Machine<'a>, _: Value<'a>, _: &'a str) -> Result<'a, Option<Value<'a>>> {
    Ok(None)
}

pub fn error<'a>(m: &Machine<'a>, class: &'static str, message: Value<'a>) -> Value<'a> {
    m.object(m.class(class, None, Builtin::default()), [("message", message)]).into()
}

/// A function that accepts anything and does nothing.
pub fn inert<'a>(m: &Machine<'a>) -> Value<'a> {
    m.native("inert", Value::Undefined, |_, call| {
        call.other_keywords();
        Ok(Value::Undefined)
    })
}

pub fn format<'a>(m: &Machine<'a>, _: Value<'a>, _: &str) -> Result<'a, &'a str> {
    Err(m.unsupported("a format"))
}

pub fn percent_format<'a>(m: &Machine<'a>, _: &'a str, _: Value<'a>) -> Outcome<'a> {
    Err(m.unsupported("a format"))
}

pub fn awaited<'a>(m: &Machine<'a>, _: Value<'a>) -> Outcome<'a> {
    Err(m.unsupported("a promise"))
}

pub fn promise<'a>(m: &Machine<'a>, _: Outcome<'a>) -> Outcome<'a> {
    Err(m.unsupported("a promise"))
}

pub fn is_of_type<'a>(_: &Machine<'a>, _: Value<'a>, _: &str) -> bool {
    false
}

pub fn class_item<'a>(_: &Machine<'a>, class: &'a Class<'a>, _: Value<'a>) -> Outcome<'a> {
    Ok(class.into())
}

pub fn parse_json<'a>(m: &Machine<'a>, _: &str) -> Outcome<'a> {
    Err(m.unsupported("JSON"))
}

pub fn json_text<'a>(m: &Machine<'a>, _: Value<'a>, _: &str) -> Result<'a, Option<&'a str>> {
    Err(m.unsupported("JSON"))
}

pub fn search_path<'a>(m: &Machine<'a>) -> Value<'a> {
    let project = m.setting.project;
    m.singleton("sys.path", || m.texts([path::parent(&project.entry), &project.folder].map(|it| format!("/{it}"))))
}
