//! `String`

use super::index::index_of;
use super::regexp;
use crate::synth::machine::{Call, Found, Machine, Native, Outcome, Result, Value};
use crate::synth::standard::characters::{self, after, between, is_space};
use crate::synth::standard::define::bound;

/// The order in which ICU sorts the characters that are not letters.
const COLLATION: &str = "\t\n\x0b\x0c\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789";

pub fn make<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    call.positional.first().map_or(Ok(""), |value| m.to_text(*value)).map(Value::Text)
}

pub fn statics<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    let run: Native = match name {
        "prototype" => return Ok(Some("".into())),
        "fromCharCode" => |m, call| {
            let units: Result<Vec<u16>> = call.positional.iter().map(|code| Ok(m.integer(*code)? as u16)).collect();
            String::from_utf16(&units?).map(|text| m.text(text)).map_err(|_| characters::lone_surrogate(m))
        },
        "fromCodePoint" => |m, call| {
            let character = |code: &Value<'a>| {
                u32::try_from(m.integer(*code)?)
                    .ok()
                    .and_then(char::from_u32)
                    .ok_or_else(|| characters::lone_surrogate(m))
            };
            Ok(m.text(call.positional.iter().map(character).collect::<Result<String>>()?))
        },
        _ => return Ok(None),
    };
    m.method(name, this, run)
}

pub fn member<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    if name == "length" {
        return Ok(Some(characters::length(m, m.string(this)?)?.into()));
    }
    bound(m, this, name, taking(name).or_else(|| searching(name)).or_else(|| making(name)))
}

fn taking<'a>(name: &str) -> Option<Native<'a>> {
    Some(match name {
        "at" => |m, call| {
            let (text, length) = measured(m, call)?;
            m.position(call.at(0), length)?
                .map(|index| characters::part(m, text, index..index + 1))
                .transpose()
                .map(Value::from)
        },
        "charAt" => |m, call| characters::part(m, own(m, call)?, one(m, call)?).map(Value::Text),
        "charCodeAt" => |m, call| {
            let unit = own(m, call)?.encode_utf16().nth(one(m, call)?.start);
            Ok(unit.map_or(f64::NAN, f64::from).into())
        },
        "codePointAt" => |m, call| {
            let text = own(m, call)?;
            Ok(after(text, characters::offset(m, text, one(m, call)?.start)?)
                .chars()
                .next()
                .map(|character| f64::from(u32::from(character)))
                .into())
        },
        "slice" => |m, call| {
            let (text, length) = measured(m, call)?;
            characters::part(m, text, m.bound(call.at(0), length, 0)?..m.bound(call.at(1), length, length)?)
                .map(Value::Text)
        },
        "substring" => |m, call| {
            let (first, second) = (m.count(call.at(0))?, count_or_all(m, call.at(1))?);
            characters::part(m, own(m, call)?, first.min(second)..first.max(second)).map(Value::Text)
        },
        "substr" => |m, call| {
            let (text, length) = measured(m, call)?;
            let start = m.bound(call.at(0), length, 0)?;
            characters::part(m, text, start..start.saturating_add(count_or_all(m, call.at(1))?)).map(Value::Text)
        },
        "trim" => |m, call| match m.outside_trimmed(call.this) {
            Some(trimmed) => Ok(trimmed),
            None => Ok(own(m, call)?.trim_matches(|character| is_space(m, character)).into()),
        },
        "trimStart" | "trimLeft" => {
            |m, call| Ok(own(m, call)?.trim_start_matches(|character| is_space(m, character)).into())
        }
        "trimEnd" | "trimRight" => {
            |m, call| Ok(own(m, call)?.trim_end_matches(|character| is_space(m, character)).into())
        }
        "split" => split as Native,
        _ => return None,
    })
}

fn searching<'a>(name: &str) -> Option<Native<'a>> {
    Some(match name {
        "includes" => |m, call| Ok(onward(m, call)?.contains(m.revealed_text(call.at(0))?).into()),
        "startsWith" => |m, call| Ok(onward(m, call)?.starts_with(m.revealed_text(call.at(0))?).into()),
        "endsWith" => |m, call| {
            let head = characters::part(m, own(m, call)?, 0..count_or_all(m, call.at(1))?)?;
            Ok(head.ends_with(m.revealed_text(call.at(0))?).into())
        },
        "indexOf" => |m, call| {
            let (text, tail) = (own(m, call)?, onward(m, call)?);
            index_of(m, text, tail.find(m.revealed_text(call.at(0))?).map(|offset| text.len() - tail.len() + offset))
        },
        "lastIndexOf" => |m, call| {
            let (text, sought) = (own(m, call)?, m.revealed_text(call.at(0))?);
            let end = characters::offset(m, text, count_or_all(m, call.at(1))?)? + sought.len();
            index_of(m, text, between(text, 0..text.floor_char_boundary(end)).rfind(sought))
        },
        "localeCompare" => |m, call| {
            let [own, other] = [call.this, call.at(0)].map(|text| collation_key(m, m.revealed_text(text)?));
            if !call.at(2).is_undefined()
                || call.at(1).given().is_some_and(|locale| !locale.as_text().is_some_and(|text| text.starts_with("en")))
            {
                return Err(m.unsupported("these options of localeCompare"));
            }
            Ok(Value::Integer(own?.cmp(&other?) as i64))
        },
        "match" => regexp::match_text as Native,
        "matchAll" => regexp::match_all as Native,
        "search" => regexp::search as Native,
        _ => return None,
    })
}

fn making<'a>(name: &str) -> Option<Native<'a>> {
    Some(match name {
        "toLowerCase" | "toLocaleLowerCase" => |m, call| characters::recased(m, own(m, call)?, str::to_lowercase),
        "toUpperCase" | "toLocaleUpperCase" => |m, call| characters::recased(m, own(m, call)?, str::to_uppercase),
        "normalize" => |m, call| match own(m, call)?.is_ascii() {
            true => Ok(call.this),
            false => Err(m.unsupported("normalize beyond ASCII")),
        },
        "concat" => |m, call| m.join(std::iter::once(call.this).chain(call.from(0)), "").map(Value::Text),
        "repeat" => |m, call| match m.integer(call.at(0))? {
            ..0 => Err(m.throw("RangeError", "Invalid count value")),
            _ => m.repeated(m.to_text(call.this)?, m.count(call.at(0))?).map(Value::Text),
        },
        "padStart" => |m, call| m.join([padding(m, call)?, call.this], "").map(Value::Text),
        "padEnd" => |m, call| m.join([call.this, padding(m, call)?], "").map(Value::Text),
        "replace" | "replaceAll" => regexp::replace as Native,
        _ => return None,
    })
}

fn own<'a>(m: &Machine<'a>, call: &Call<'a>) -> Result<'a, &'a str> {
    m.string(call.this)
}

fn measured<'a>(m: &Machine<'a>, call: &Call<'a>) -> Result<'a, (&'a str, usize)> {
    let text = own(m, call)?;
    Ok((text, characters::length(m, text)?))
}

/// The text from the index in the second argument.
fn onward<'a>(m: &Machine<'a>, call: &Call<'a>) -> Result<'a, &'a str> {
    characters::part(m, own(m, call)?, m.count(call.at(1))?..usize::MAX)
}

/// The range of the one character that the first argument selects. A negative index is past the end.
fn one<'a>(m: &Machine<'a>, call: &Call<'a>) -> Result<'a, std::ops::Range<usize>> {
    let index = usize::try_from(m.integer(call.at(0))?).unwrap_or(usize::MAX);
    Ok(index..index.saturating_add(1))
}

fn count_or_all<'a>(m: &Machine<'a>, count: Value<'a>) -> Result<'a, usize> {
    if count.is_undefined() { Ok(usize::MAX) } else { m.count(count) }
}

fn padding<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let lacking = m.count(call.at(0))?.saturating_sub(measured(m, call)?.1);
    let filler = if call.at(1).is_undefined() { " " } else { m.revealed_text(call.at(1))? };
    let copies = lacking.div_ceil(characters::length(m, filler)?.max(1));
    characters::part(m, m.repeated(filler, copies)?, 0..lacking).map(Value::Text)
}

fn split<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let text = own(m, call)?;
    let mut parts = match call.at(0) {
        Value::Undefined => vec![call.this],
        pattern if regexp::is_regexp(pattern) => regexp::split(m, text, pattern)?,
        separator => match m.revealed_text(separator)? {
            "" if text.chars().any(|character| character.len_utf16() > 1) => return Err(characters::lone_surrogate(m)),
            "" => m.items(call.this)?,
            separator => m.gather(text.split(separator).map(Value::Text))?,
        },
    };
    if !call.at(1).is_undefined() {
        parts.truncate(m.integer(call.at(1))? as u32 as usize);
    }
    Ok(m.list(parts))
}

/// Texts are compared by their characters first, and by case only if those are equal.
fn collation_key<'a>(m: &Machine<'a>, text: &str) -> Result<'a, (Vec<usize>, Vec<bool>)> {
    m.spend(text.len())?;
    let key = |character: char| match COLLATION.find(character) {
        Some(rank) => Ok((rank, false)),
        None if character.is_ascii_alphabetic() => {
            Ok((character.to_ascii_lowercase() as usize, character.is_ascii_uppercase()))
        }
        None => Err(m.unsupported("localeCompare beyond ASCII")),
    };
    text.chars().map(key).collect()
}
