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
mod types;
mod view;

pub use builtins::ignores_order;
pub use collection::dictionary;
pub use enumeration::class_item;
pub use exception::error;
pub use format::percent_format;
pub use reflection::{hashed_value, primitive};
pub use spec::format;
pub use types::is_of_type;

use super::{Found, bound, is_among, left_out, own_module};
use crate::source::path;
use crate::synth::machine::{Builtin, Machine, Value};

const GLOBALS_LEFT_OUT: &str =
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
        "open" => m.find_member(own_module(m, "io")?, name)?,
        "exit" | "quit" => m.find_member(own_module(m, "sys")?, "exit")?,
        _ if is_among(name, GLOBALS_LEFT_OUT) => Some(left_out(m, name)),
        _ => types::class(m, name).or_else(|| exception::class(m, name)).map(Value::from),
    })
}

pub fn not_implemented<'a>(m: &Machine<'a>) -> Value<'a> {
    marker(m, "NotImplemented")
}

fn marker<'a>(m: &Machine<'a>, name: &'a str) -> Value<'a> {
    m.singleton(name, || m.object(m.class(name, None, Builtin::default()), []).into())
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
        | ("warnings", "warn" | "filterwarnings" | "simplefilter") => Ok(Some(super::inert(m))),
        _ => Ok(None),
    }
}

/// `sys.path`
pub fn search_path<'a>(m: &Machine<'a>) -> Value<'a> {
    let project = m.setting.project;
    m.singleton("sys.path", || m.texts([path::parent(&project.entry), &project.folder].map(|it| format!("/{it}"))))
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
