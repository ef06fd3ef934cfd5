//! What the languages and their usual packages give a program. A result is exactly that of Node or CPython, or an error.
//!
//! The built-in types are in Rust. Most modules are written in the language that they serve, on top of `primitives`,
//! and the machine evaluates them like any other code, within the same limits.

mod dotenv;
mod encoding;
mod environment;
mod glob;
mod javascript;
mod json;
mod letters;
mod primitives;
mod python;
mod regex;
mod toml;
mod yaml;

pub use environment::ENVIRONMENT;
pub use javascript::{awaited, finish, number_in, promise};
pub use json::parse as parse_json;
pub use python::{class_item, format, hashed_value, ignores_order, not_implemented, percent_format, search_path};

use super::machine::{Builtin, Class, Lookup, Machine, Native, Outcome, Result, Value};

/// What a look for a member or a name gives.
type Found<'a> = Result<'a, Option<Value<'a>>>;

/// The base of the classes that have only some of the real one's members.
const PARTIAL: &str = "a built-in object";

const LEFT_OUT: &str = "something built in";

pub fn global<'a>(m: &Machine<'a>, name: &'a str) -> Found<'a> {
    if m.is_python() { python::global(m, name) } else { javascript::global(m, name) }
}

pub fn module<'a>(m: &Machine<'a>, name: &'a str) -> Found<'a> {
    if m.is_python() { python::module(m, name) } else { javascript::module(m, name) }
}

/// An import in the code of the modules here. No file of the program can take its place.
pub fn own_module<'a>(m: &Machine<'a>, name: &'a str) -> Outcome<'a> {
    match name {
        "twinform" => Ok(m.built_in_module(name, primitives::member)),
        _ => module(m, name)?.ok_or_else(|| m.unsupported(name)),
    }
}

/// A member that a value has because of its type.
pub fn member<'a>(m: &Machine<'a>, owner: Value<'a>, name: &'a str) -> Found<'a> {
    let found = if m.is_python() { python::member(m, owner, name)? } else { javascript::member(m, owner, name)? };
    match owner {
        Value::Object(object) if found.is_none() && object.class.is_a(PARTIAL) => {
            Err(m.unsupported(format!("{name} of {}", object.class.name)))
        }
        _ => Ok(found),
    }
}

pub fn error<'a>(m: &Machine<'a>, class: &'static str, message: Value<'a>) -> Value<'a> {
    if m.is_python() { python::error(m, class, message) } else { javascript::error(m, class, message) }
}

/// Whether a value is of the built-in type of this name.
pub fn is_of_type<'a>(m: &Machine<'a>, value: Value<'a>, name: &str) -> bool {
    if m.is_python() { python::is_of_type(m, value, name) } else { javascript::is_of_type(value, name) }
}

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

/// A class for which a member that `builtin` lacks is an error, and not undefined.
fn partial_class<'a>(m: &Machine<'a>, name: &'a str, builtin: Builtin<'a>) -> &'a Class<'a> {
    m.class(name, Some(m.class(PARTIAL, None, Builtin::default())), builtin)
}

fn with_members(member: Lookup<'_>) -> Builtin<'_> {
    Builtin { member: Some(member), ..Builtin::default() }
}

fn made_by(make: Native<'_>) -> Builtin<'_> {
    Builtin { make: Some(make), ..Builtin::default() }
}

/// The function that one of the tables of natives has under a name.
fn bound<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str, run: Option<Native<'a>>) -> Found<'a> {
    Ok(run.map(|run| m.native(name, this, run)))
}

/// Whether a list of words, with white space between them, has this one.
fn is_among(word: &str, words: &str) -> bool {
    words.split_ascii_whitespace().any(|other| other == word)
}
