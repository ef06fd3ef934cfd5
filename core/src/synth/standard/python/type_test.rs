//! Tests whether a value is of a built-in type, as `isinstance` does.

use crate::synth::machine::{Function, FunctionBody, Machine, TableKind, Value};
use crate::synth::standard::define::is_among;
use crate::synth::syntax::Collection;

pub fn is_of_type<'a>(m: &Machine<'a>, value: Value<'a>, name: &str) -> bool {
    let own = name_of_type(value.primitive()).unwrap_or_default();
    let class = value.as_object().map(|object| object.class);
    let has = |method| class.is_some() && m.find_member(value, method).is_ok_and(|found| found.is_some());
    let is_iterator = value.as_list().is_some_and(|list| list.kind == Collection::Iterator);
    let is_collection = is_among(own, "str bytes list tuple set dict");
    match name.strip_prefix("typing.").unwrap_or(name) {
        "object" => true,
        "int" => own == "int" || own == "bool",
        "set" => own == "set" && class.is_none(),
        "Dict" | "Mapping" | "MutableMapping" => own == "dict",
        "List" | "MutableSequence" => own == "list",
        "Set" => own == "set",
        "Tuple" => own == "tuple",
        "Sequence" => is_among(own, "str bytes list tuple") || class.is_some_and(|class| class.is_a("range")),
        "Collection" | "Sized" => is_collection || has("__len__"),
        "Container" => is_collection || has("__contains__"),
        "Iterable" => is_collection || is_iterator || has("__iter__"),
        "Iterator" | "Generator" => is_iterator || has("__next__"),
        "PathLike" => has("__fspath__"),
        "Callable" => matches!(value, Value::Function(_) | Value::Class(_)) || has("__call__"),
        _ => name == own,
    }
}

pub fn name_of_type(value: Value<'_>) -> Option<&'static str> {
    Some(match value {
        Value::Undefined | Value::Null => "NoneType",
        Value::Bool(_) => "bool",
        Value::Integer(_) => "int",
        Value::Number(_) => "float",
        Value::Text(_) => "str",
        Value::Bytes(_) => "bytes",
        Value::List(list) if list.kind == Collection::List => "list",
        Value::List(list) if list.kind == Collection::Tuple => "tuple",
        Value::Table(table) if table.kind == TableKind::Set => "set",
        Value::Table(table) if table.kind != TableKind::Struct => "dict",
        Value::Class(_) => "type",
        Value::Function(Function { code: FunctionBody::Written(_), .. }) => "function",
        _ => return None,
    })
}
