//! What the languages and their usual packages give a program. A result is exactly that of Node or CPython, or an
//! error.
//!
//! The built-in types are in Rust. Most modules are written in the language that they serve, on top of `primitives`,
//! and the machine evaluates them like any other code, within the same limits.

mod characters;
mod define;
mod dotenv;
mod encoding;
mod environment;
mod glob;
mod javascript;
mod json;
mod primitives;
mod python;
mod regex;
mod toml;
mod yaml;

use super::machine::{Class, Found, Machine, Outcome, Result, StandardLibrary, Value};
use define::PARTIAL;

/// The standard libraries of both languages. The program's language decides which one answers.
pub struct Standard;

impl StandardLibrary for Standard {
    fn global<'a>(&self, m: &Machine<'a>, name: &'a str) -> Found<'a> {
        if m.is_python() { python::global(m, name) } else { javascript::global(m, name) }
    }

    fn module<'a>(&self, m: &Machine<'a>, name: &'a str) -> Found<'a> {
        if m.is_python() { python::module(m, name) } else { javascript::module(m, name) }
    }

    fn internal_module<'a>(&self, m: &Machine<'a>, name: &'a str) -> Outcome<'a> {
        match name {
            "twinform" => Ok(m.built_in_module(name, primitives::member)),
            _ => self.module(m, name)?.ok_or_else(|| m.unsupported(name)),
        }
    }

    fn member<'a>(&self, m: &Machine<'a>, owner: Value<'a>, name: &'a str) -> Found<'a> {
        let found = if m.is_python() { python::member(m, owner, name)? } else { javascript::member(m, owner, name)? };
        match owner {
            Value::Object(object) if found.is_none() && object.class.is_a(PARTIAL) => {
                Err(m.unsupported(format!("{name} of {}", object.class.name)))
            }
            _ => Ok(found),
        }
    }

    fn error<'a>(&self, m: &Machine<'a>, class: &'static str, message: Value<'a>) -> Value<'a> {
        if m.is_python() { python::error(m, class, message) } else { javascript::error(m, class, message) }
    }

    fn is_of_type<'a>(&self, m: &Machine<'a>, value: Value<'a>, name: &str) -> bool {
        if m.is_python() { python::is_of_type(m, value, name) } else { javascript::is_of_type(value, name) }
    }

    fn parse_json<'a>(&self, m: &Machine<'a>, text: &str) -> Outcome<'a> {
        json::parse(m, text)
    }

    fn format<'a>(&self, m: &Machine<'a>, value: Value<'a>, spec: &'a str) -> Result<'a, &'a str> {
        python::format(m, value, spec)
    }

    fn percent_format<'a>(&self, m: &Machine<'a>, template: &'a str, values: Value<'a>) -> Outcome<'a> {
        python::percent_format(m, template, values)
    }

    fn class_item<'a>(&self, m: &Machine<'a>, class: &'a Class<'a>, key: Value<'a>) -> Outcome<'a> {
        python::class_item(m, class, key)
    }

    fn number_in<'a>(&self, m: &Machine<'a>, text: &str) -> Result<'a, f64> {
        javascript::number_in(m, text)
    }

    fn promise<'a>(&self, m: &Machine<'a>, result: Outcome<'a>) -> Outcome<'a> {
        javascript::promise(m, result)
    }

    fn awaited<'a>(&self, m: &Machine<'a>, value: Value<'a>) -> Outcome<'a> {
        javascript::awaited(m, value)
    }

    fn finish<'a>(&self, m: &Machine<'a>) -> Result<'a, ()> {
        javascript::finish(m)
    }
}
