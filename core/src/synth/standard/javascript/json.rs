//! `JSON`

use crate::synth::machine::{self, Call, Found, Machine, Outcome, Result, TableKind, Value, number_text};
use crate::synth::standard::characters;
use crate::synth::standard::json::{self, Shape, Shaper, Style};
use crate::synth::syntax::Collection;

/// The longest indentation, in characters.
const INDENT: usize = 10;

pub fn member<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    match name {
        "parse" => m.method(name, this, parse),
        "stringify" => m.method(name, this, stringify),
        _ => Ok(None),
    }
}

fn write<'a>(m: &Machine<'a>, value: Value<'a>, indent: &str, shape: Shaper<'_, 'a>) -> Result<'a, Option<&'a str>> {
    let (indent, colon) = if indent.is_empty() { (None, ":") } else { (Some(indent), ": ") };
    json::write(m, value, &Style { indent, comma: ",", colon, is_ascii: false, shape })
}

fn stringify<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let indent = match call.at(2) {
        text @ Value::Text(_) => characters::part(m, m.string(text)?, 0..INDENT)?,
        count @ (Value::Number(_) | Value::Integer(_)) => m.repeated(" ", m.count(count)?.min(INDENT))?,
        _ => "",
    };
    let text = match call.at(1) {
        replacer @ Value::Function(_) => write(m, call.at(0), indent, &|holder, key, value| {
            let arguments = [m.to_text(key)?.into(), own_form(m, key, value)?];
            shape(m, m.call(replacer, Call::new(arguments, Vec::new()).on(holder))?)
        }),
        names @ Value::List(_) => {
            write(m, call.at(0), indent, &|_, key, value| match shape(m, own_form(m, key, value)?)? {
                Shape::Object(_, holder) => {
                    let names = m.items(m.set_of(m.items(names)?)?)?.into_iter();
                    let fields = names.map(|name| m.known_text(name).map(|name| (name, holder.field(name))));
                    Ok(Shape::Object(fields.collect::<Result<_>>()?, holder))
                }
                other => Ok(other),
            })
        }
        _ => write(m, call.at(0), indent, &|_, key, value| shape(m, own_form(m, key, value)?)),
    };
    text.map(Value::from)
}

fn own_form<'a>(m: &Machine<'a>, key: Value<'a>, value: Value<'a>) -> Outcome<'a> {
    Ok(m.try_method(value, "toJSON", [key])?.unwrap_or(value))
}

fn shape<'a>(m: &Machine<'a>, value: Value<'a>) -> Result<'a, Shape<'a>> {
    Ok(match value.primitive() {
        Value::Undefined | Value::Function(_) | Value::Class(_) => Shape::Omitted,
        Value::Null => Shape::Word("null".to_owned()),
        Value::Bool(flag) => Shape::Word(flag.to_string()),
        Value::Number(number) => Shape::Word(if number.is_finite() { number_text(number) } else { "null".to_owned() }),
        Value::Integer(integer) => Shape::Word(number_text(integer as f64)),
        Value::Text(text) => Shape::Text(text),
        Value::Token(token) => Shape::Text(machine::token_text(m, token)?),
        Value::Unknown(unknown) => Shape::Text(m.unknown_text(unknown)?),
        Value::List(list) if list.kind != Collection::Iterator => Shape::List(list),
        Value::Table(table) if matches!(table.kind, TableKind::Map | TableKind::Set) => {
            Shape::Object(Vec::new(), value)
        }
        Value::Table(_) | Value::Object(_) | Value::Module(_) if value.as_node().is_none() => {
            let entries = m.entries(value)?.into_iter();
            Shape::Object(entries.filter_map(|(key, value)| Some((key.as_text()?, value))).collect(), value)
        }
        other => return Err(m.unsupported(format!("{} as JSON", m.kind_of(other)))),
    })
}

fn parse<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let value = json::parse(m, m.to_text(call.at(0))?)?;
    match call.at(1) {
        reviver @ Value::Function(_) => revive(m, reviver, m.record([("", value)]).into(), "".into()),
        _ => Ok(value),
    }
}

fn revive<'a>(m: &Machine<'a>, reviver: Value<'a>, holder: Value<'a>, key: Value<'a>) -> Outcome<'a> {
    let value = m.item(holder, key)?;
    for (inner, _) in if value.address().is_some() { m.entries(value)? } else { Vec::new() } {
        match (m.nested(|| revive(m, reviver, value, inner))?, value) {
            (revived, Value::List(list)) => list.set(m.count(inner)?, revived),
            (Value::Undefined, _) => m.delete_item(value, inner)?,
            (revived, _) => m.set_item(value, inner, revived)?,
        }
    }
    m.call(reviver, Call::new([key, value], Vec::new()).on(holder))
}
