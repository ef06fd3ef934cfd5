//! The built-in types as classes, and those of `typing`.

use super::type_test::name_of_type;
use super::{collection, number, string, view};
use crate::synth::machine::{Builtin, Call, Class, Found, Machine, Native, Outcome, Result, TableKind, Value};
use crate::synth::standard::define::{is_among, made_by, partial_class};
use crate::synth::standard::encoding::{bytes_of, content, encoding_named, text_of};
use crate::synth::syntax::Collection;

/// These names are used only in annotations. Each is an empty class, which can be called, subscripted and extended.
const ANNOTATIONS: &str = "Annotated Any AnyStr Awaitable BinaryIO Callable ClassVar Collection Concatenate Container
    Coroutine DefaultDict Deque Dict Final FrozenSet Generator Generic IO Iterable Iterator List Literal LiteralString
    Mapping MutableMapping MutableSequence Never NoReturn NotRequired Optional ParamSpec PathLike Protocol Required Self Sequence
    Set Sized TextIO Tuple Type TypeAlias TypeGuard TypeVar Union Unpack";

pub fn class<'a>(m: &Machine<'a>, name: &'a str) -> Option<&'a Class<'a>> {
    let make: Native = match name {
        "object" => return Some(m.class(name, None, Builtin { statics: Some(statics), ..Builtin::default() })),
        "range" => return Some(view::range_class(m)),
        "bool" => |m, call| m.truthy(call.at(0)).map(Value::Bool),
        "int" => number::make_integer as Native,
        "float" => number::make_float as Native,
        "str" => make_text as Native,
        "bytes" => make_bytes as Native,
        "list" => |m, call| Ok(m.list(given_items(m, call)?)),
        "tuple" => |m, call| Ok(m.tuple(given_items(m, call)?)),
        "dict" => collection::dictionary as Native,
        "set" => |m, call| m.set_of(m.in_any_order(|| given_items(m, call))?),
        "frozenset" => |m, call| {
            let (items, frozen) =
                (m.in_any_order(|| given_items(m, call))?, call.this.as_class().map(|class| m.object(class, [])));
            let set = m.set_of(items)?;
            Ok(frozen.inspect(|frozen| frozen.primitive.set(Some(set))).into())
        },
        "type" => |m, call| match call.positional.as_slice() {
            [value] => type_of(m, *value),
            _ => Err(m.unsupported("a class that type() makes")),
        },
        _ => return None,
    };
    Some(m.class(name, None, Builtin { statics: Some(statics), ..made_by(make) }))
}

pub fn annotation<'a>(m: &Machine<'a>, name: &str) -> Option<&'a Class<'a>> {
    if name == "TypedDict" {
        let make: Native = |m, call| match call.this {
            Value::Class(class) if class.syntax.is_none() && call.at(0).as_text().is_some() => {
                call.other_keywords();
                Ok(call.this)
            }
            _ => collection::dictionary(m, call),
        };
        return Some(m.class("typing.TypedDict", None, Builtin { derived: Some(|_, _| Ok(())), ..made_by(make) }));
    }
    is_among(name, ANNOTATIONS).then(|| m.class(m.keep(format!("typing.{name}")), None, Builtin::default()))
}

pub fn type_of<'a>(m: &Machine<'a>, value: Value<'a>) -> Outcome<'a> {
    let value = m.as_its_type(value)?;
    Ok(match (value, name_of_type(value)) {
        (Value::Object(object), _) => object.class.into(),
        (_, Some(name)) => class(m, name).unwrap_or_else(|| partial_class(m, name, Builtin::default())).into(),
        _ => return Err(m.unsupported(format!("the type of {}", m.kind_of(value)))),
    })
}

fn statics<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    let run: Native = match (m.kind_of(this), name) {
        ("object", "__setattr__") => {
            |m, call| m.set_field(call.at(0), m.string(call.at(1))?, call.at(2)).map(|()| Value::Undefined)
        }
        ("dict", "fromkeys") => |m, call| {
            let table = m.record([]).into();
            m.items(call.at(0))?.into_iter().try_for_each(|key| m.set_item(table, key, call.at(1))).map(|()| table)
        },
        ("bytes", "fromhex") => |m, call| bytes_of(m, m.string(call.at(0))?, "hex").map(Value::Bytes),
        ("int", "from_bytes") => number::from_bytes as Native,
        ("str", "maketrans") => string::translation as Native,
        ("str", _) if string::method(name).is_some() => on_first_argument as Native,
        ("dict", _) if collection::table_method(TableKind::Dict, name).is_some() => on_first_argument as Native,
        ("set", _) if collection::table_method(TableKind::Set, name).is_some() => on_first_argument as Native,
        ("list", _) if collection::list_method(Collection::List, name).is_some() => on_first_argument as Native,
        _ => return Ok(None),
    };
    m.method(name, this, run)
}

/// `str.lower(text)`
fn on_first_argument<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    m.call(m.member(call.at(0).primitive(), call.name)?, Call::new(call.from(1), call.other_keywords()))
}

fn given_items<'a>(m: &Machine<'a>, call: &Call<'a>) -> Result<'a, Vec<Value<'a>>> {
    call.positional.first().map_or(Ok(Vec::new()), |collection| m.items(*collection))
}

fn make_text<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    match (call.positional.first(), call.named(1, "encoding").given()) {
        (None, _) => Ok(""),
        (Some(bytes @ Value::Bytes(_)), Some(encoding)) => text_of(m, content(m, *bytes)?, m.string(encoding)?),
        (Some(value), _) => m.to_text(*value),
    }
    .map(Value::Text)
}

fn make_bytes<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    match call.at(0) {
        Value::Integer(_) => Err(m.unsupported("bytes() of a length")),
        text @ Value::Text(_) => {
            bytes_of(m, m.string(text)?, encoding_named(m, call.named(1, "encoding"))?).map(Value::Bytes)
        }
        _ => {
            let byte = |item| {
                u8::try_from(m.integer(item)?).map_err(|_| m.throw("ValueError", "bytes must be in range(0, 256)"))
            };
            Ok(m.bytes(&given_items(m, call)?.into_iter().map(byte).collect::<Result<Vec<_>>>()?))
        }
    }
}
