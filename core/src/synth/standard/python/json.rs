//! `json`

use std::cmp::Ordering;

use super::exception;
use crate::synth::machine::{self, Call, Found, Machine, Native, Outcome, Result, TableKind, Value, float_text};
use crate::synth::standard::encoding::{content, text_of};
use crate::synth::standard::json::{self, Shape, Style};
use crate::synth::syntax::Collection;

pub fn module_member<'a>(m: &Machine<'a>, name: &'a str) -> Found<'a> {
    let run: Native = match name {
        "JSONDecodeError" => return Ok(exception::class(m, name).map(Value::from)),
        "loads" => |m, call| parse(m, call.at(0)),
        "load" => |m, call| parse(m, m.call_method(call.at(0), "read", [])?),
        "dumps" => write as Native,
        "dump" => |m, call| m.call_method(call.at(1), "write", [write(m, call)?]).map(|_| Value::Undefined),
        _ => return Ok(None),
    };
    m.method(name, Value::Undefined, run)
}

fn parse<'a>(m: &Machine<'a>, source: Value<'a>) -> Outcome<'a> {
    match source.as_text() {
        Some(text) => json::parse(m, text),
        None => json::parse(m, text_of(m, content(m, source)?, "utf-8-sig")?),
    }
}

fn write<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let option = |name| call.keyword(name).and_then(Value::given);
    let indent = option("indent")
        .map(|indent| indent.as_text().map_or_else(|| m.repeated(" ", m.count(indent)?), Ok))
        .transpose()?;
    let (comma, colon) = match option("separators") {
        Some(pair) => (m.string(m.item(pair, Value::Integer(0))?)?, m.string(m.item(pair, Value::Integer(1))?)?),
        None => (if indent.is_some() { "," } else { ", " }, ": "),
    };
    let is_ascii = option("ensure_ascii").map_or(Ok(true), |flag| m.truthy(flag))?;
    let (sorts, default) = (m.truthy(option("sort_keys").into())?, option("default"));
    let shape = |_, _, value| shape(m, value, sorts, default);
    json::write(m, call.named(0, "obj"), &Style { indent, comma, colon, is_ascii, shape: &shape }).map(Value::from)
}

fn shape<'a>(m: &Machine<'a>, value: Value<'a>, sorts: bool, default: Option<Value<'a>>) -> Result<'a, Shape<'a>> {
    if let Some(word) = word(value) {
        return Ok(Shape::Word(word));
    }
    Ok(match (value.primitive(), default) {
        (Value::Text(text), _) => Shape::Text(text),
        (Value::Unknown(unknown), _) => Shape::Text(m.unknown_text(unknown)?),
        (Value::Token(token), None) => Shape::Text(machine::token_text(m, token)?),
        (Value::List(list), _) if list.kind != Collection::Iterator => Shape::List(list),
        (Value::Table(table), _) if !matches!(table.kind, TableKind::Set | TableKind::Struct) => {
            let mut entries = m.entries(value)?;
            if sorts {
                entries =
                    m.sort(entries, &|(earlier, _), (later, _)| Ok(m.order(later, earlier)? == Some(Ordering::Less)))?;
            }
            let name = |key: Value<'a>| {
                key.as_text()
                    .or_else(|| word(key).map(|word| m.keep(word)))
                    .ok_or_else(|| m.type_error("a string", key))
            };
            Shape::Object(
                entries.into_iter().map(|(key, value)| Ok((name(key)?, value))).collect::<Result<_>>()?,
                value,
            )
        }
        (_, Some(function)) => m.nested(|| shape(m, m.apply(function, [value])?, sorts, default))?,
        _ => return Err(m.type_error("something that JSON can hold", value)),
    })
}

fn word(value: Value<'_>) -> Option<String> {
    Some(match value.primitive() {
        Value::Undefined | Value::Null => "null".to_owned(),
        Value::Bool(flag) => flag.to_string(),
        Value::Integer(integer) => integer.to_string(),
        Value::Number(number) => float_text(number).replace("inf", "Infinity").replace("nan", "NaN"),
        _ => return None,
    })
}
