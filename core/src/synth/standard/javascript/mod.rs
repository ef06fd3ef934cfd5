//! JavaScript's globals and the members of its types, and the modules of Node and npm.

mod array;
mod buffer;
mod collection;
mod error;
mod function;
mod index;
mod json;
mod number;
mod object;
mod promise;
mod regexp;
mod string;

pub use error::error;
pub use number::number_in;
pub use promise::{awaited, finish, promise};

use super::define::{bound, is_among, made_by};
use crate::synth::machine::{
    Builtin, Call, Found, Lookup, Machine, Native, Outcome, TableKind, Value, no_op, unsupported_builtin,
};
use promise::promises;

const UNSUPPORTED_GLOBALS: &str =
    "AbortController ArrayBuffer BigInt Function Intl Proxy Reflect TextDecoder TextEncoder
    URLSearchParams Uint8Array WeakRef arguments clearInterval clearTimeout crypto decodeURI escape eval fetch global
    globalThis performance setImmediate setInterval setTimeout unescape";

pub fn global<'a>(m: &Machine<'a>, name: &'a str) -> Found<'a> {
    let class = |make: Native<'a>, statics: Lookup<'a>| {
        m.class(name, None, Builtin { statics: Some(statics), ..made_by(make) }).into()
    };
    Ok(Some(match name {
        "Array" => class(array::make, array::statics),
        "Boolean" => class(|m, call| m.truthy(call.at(0)).map(Value::Bool), |_, _, _| Ok(None)),
        "Buffer" => class(buffer::from, buffer::statics),
        "Date" => class(now, |m, this, name| bound(m, this, name, (name == "now").then_some(now))),
        "Map" | "WeakMap" => class(collection::make_map, |_, _, _| Ok(None)),
        "Number" => class(number::make, number::statics),
        "Object" => class(object::make, object::statics),
        "Set" | "WeakSet" => class(collection::make_set, |_, _, _| Ok(None)),
        "String" => class(string::make, string::statics),
        "RegExp" => regexp::class(m).into(),
        "JSON" => m.built_in_module(name, json::member),
        "Math" => m.built_in_module(name, number::math),
        "console" => m.built_in_module(name, |m, _, _| Ok(Some(no_op(m)))),
        "Symbol" => m.built_in_module(name, object::symbol),
        "NaN" => f64::NAN.into(),
        "Infinity" => f64::INFINITY.into(),
        "structuredClone" => m.native(name, Value::Undefined, object::structured_clone),
        "process" => return module(m, name),
        "Promise" | "queueMicrotask" => m.member(promises(m)?, name)?,
        "URL" | "atob" | "btoa" | "decodeURIComponent" | "encodeURI" | "encodeURIComponent" => {
            m.member(m.standard().internal_module(m, "url")?, name)?
        }
        _ if error::is_class(name) => error::class(m, name).into(),
        _ => match number::global(name) {
            Some(run) => m.native(name, Value::Undefined, run),
            None => return Ok(is_among(name, UNSUPPORTED_GLOBALS).then(|| unsupported_builtin(m, name))),
        },
    }))
}

fn now<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    match call.positional.as_slice() {
        [] | [Value::Unknown(_)] => Ok(m.unknown(if call.name == "now" { "Date.now()" } else { "Date()" })),
        _ => Err(m.unsupported("a given date")),
    }
}

pub fn module<'a>(m: &Machine<'a>, name: &'a str) -> Found<'a> {
    let name = name.strip_prefix("node:").unwrap_or(name);
    let (name, source) = match name {
        "assert" => (name, include_str!("modules/assert.ts")),
        "buffer" => return Ok(Some(m.record([("Buffer", global(m, "Buffer")?.into())]).into())),
        "crypto" => (name, include_str!("modules/crypto.ts")),
        "dotenv" => (name, include_str!("modules/dotenv.ts")),
        "dotenv/config" => (name, "import { config } from 'dotenv'; config();"),
        "fs" => (name, include_str!("modules/fs.ts")),
        "fs/promises" => return m.member(m.standard().internal_module(m, "fs")?, "promises").map(Some),
        "glob" => (name, include_str!("modules/glob.ts")),
        "js-yaml" => (name, include_str!("modules/js-yaml.ts")),
        "mime-types" => (name, include_str!("modules/mime-types.ts")),
        "os" => (name, include_str!("modules/os.ts")),
        "path" | "path/posix" => ("path", include_str!("modules/path.ts")),
        "process" => (name, include_str!("modules/process.ts")),
        "smol-toml" | "toml" | "@iarna/toml" => (name, "export { parseToml as parse } from 'twinform';"),
        "url" => (name, include_str!("modules/url.ts")),
        "yaml" => (name, include_str!("modules/yaml.ts")),
        _ => return Ok(None),
    };
    m.standard_module(name, source, |_, _, _| Ok(None)).map(Some)
}

pub fn member<'a>(m: &Machine<'a>, owner: Value<'a>, name: &'a str) -> Found<'a> {
    let found = match owner {
        Value::Undefined | Value::Null => return Ok(None),
        Value::Text(_) => string::member(m, owner, name)?,
        Value::Number(_) | Value::Integer(_) => bound(m, owner, name, number::method(name))?,
        Value::Bytes(bytes) => buffer::member(m, bytes, name)?,
        Value::List(list) => array::member(m, list, name)?,
        Value::Table(table) if matches!(table.kind, TableKind::Map | TableKind::Set) => {
            collection::member(m, table, name)?
        }
        Value::Function(function) => function::member(m, function, name)?,
        Value::Class(class) if name == "name" => Some(class.name.into()),
        Value::Class(class) if name == "prototype" || class.builtin.make.is_some() && !name.starts_with("__") => {
            return Err(m.unsupported(format!("{name} of {}", class.name)));
        }
        _ => None,
    };
    found.map_or_else(|| object::member(m, owner, name), |found| Ok(Some(found)))
}

pub fn is_of_type(value: Value<'_>, name: &str) -> bool {
    match (name, value) {
        ("Array", Value::List(_)) | ("Buffer", Value::Bytes(_)) => true,
        ("Map", Value::Table(table)) => table.kind == TableKind::Map,
        ("Set", Value::Table(table)) => table.kind == TableKind::Set,
        _ => name == "Object" && value.address().is_some(),
    }
}
