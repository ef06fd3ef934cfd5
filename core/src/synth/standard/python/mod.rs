//! Python's built-in names and the members of its types, and its modules, as in release 3.11.

mod builtins;
mod collection;
mod enumeration;
mod exception;
mod format;
mod json;
mod number;
mod reflection;
mod spec;
mod string;
mod type_test;
mod types;
mod view;

pub use collection::dictionary;
pub use enumeration::class_item;
pub use exception::error;
pub use format::percent_format;
pub use reflection::primitive;
pub use spec::format;
pub use type_test::is_of_type;

use super::define::{bound, is_among};
use crate::synth::machine::{self, Found, Machine, Value, marker, search_path, unsupported_builtin};

const UNSUPPORTED_GLOBALS: &str =
    "__import__ aiter anext breakpoint bytearray compile complex dir eval exec globals help id
    input locals memoryview slice";

pub fn global<'a>(m: &Machine<'a>, name: &'a str) -> Found<'a> {
    if let Some(run) =
        builtins::function(name).or_else(|| number::function(name)).or_else(|| reflection::function(name))
    {
        return m.method(name, Value::Undefined, run);
    }
    Ok(match name {
        "NotImplemented" | "Ellipsis" => Some(marker(m, name)),
        "__debug__" => Some(true.into()),
        "open" => m.find_member(m.standard().internal_module(m, "io")?, name)?,
        "exit" | "quit" => m.find_member(m.standard().internal_module(m, "sys")?, "exit")?,
        _ if is_among(name, UNSUPPORTED_GLOBALS) => Some(unsupported_builtin(m, name)),
        _ => types::class(m, name).or_else(|| exception::class(m, name)).map(Value::from),
    })
}

macro_rules! sources {
    ($name:expr, $($module:literal)*) => {
        match $name {
            $($module => Some(include_str!(concat!("modules/", $module, ".py"))),)*
            _ => None,
        }
    };
}

pub fn module<'a>(m: &Machine<'a>, name: &'a str) -> Found<'a> {
    let name = match name {
        "typing_extensions" => "typing",
        "tomli" | "toml" => "tomllib",
        other => other,
    };
    let written = sources!(name,
        "abc" "base64" "collections" "contextlib" "copy" "dataclasses" "datetime" "decouple" "dotenv" "functools" "glob"
        "hashlib" "io" "ipaddress" "itertools" "jsii" "logging" "mimetypes" "operator" "os" "pathlib" "posixpath" "re"
        "shlex" "shutil" "string" "sys" "textwrap" "tomllib" "types" "typing" "urllib" "yaml");
    let is_native = is_among(name, "__future__ enum json math pprint traceback urllib.parse warnings");
    let source = if name == "urllib.parse" { Some(include_str!("modules/urllib_parse.py")) } else { written };
    source.or(is_native.then_some("")).map(|source| m.standard_module(name, source, native_member)).transpose()
}

/// The members of modules that are in Rust.
fn native_member<'a>(m: &Machine<'a>, module: Value<'a>, name: &'a str) -> Found<'a> {
    match (m.kind_of(module), name) {
        ("enum", _) => enumeration::module_member(m, name),
        ("json", _) => json::module_member(m, name),
        ("math", _) => number::math(m, name),
        ("typing", _) => Ok(types::annotation(m, name).map(Value::from)),
        ("sys", "path") => Ok(Some(search_path(m))),
        ("pprint", "pprint" | "pp")
        | ("traceback", "print_exc")
        | ("warnings", "warn" | "filterwarnings" | "simplefilter") => Ok(Some(machine::no_op(m))),
        _ => Ok(None),
    }
}

pub fn member<'a>(m: &Machine<'a>, owner: Value<'a>, name: &'a str) -> Found<'a> {
    if let Some(found) = reflection::member(m, owner, name)? {
        return Ok(Some(found));
    }
    let this = owner.primitive();
    bound(
        m,
        this,
        name,
        match this {
            Value::Text(_) => string::method(name),
            Value::Bytes(_) => string::bytes_method(name),
            Value::Integer(_) | Value::Number(_) => number::method(name),
            Value::List(list) => collection::list_method(list.kind, name),
            Value::Table(table) => collection::table_method(table.kind, name),
            _ => None,
        },
    )
}
