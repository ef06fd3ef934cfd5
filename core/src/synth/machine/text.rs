//! Values as text, the way that each language writes them.

use std::ops::Range;

use super::state::Machine;
use super::table::TableKind;
use super::token;
use super::value::{Result, Value};
use crate::source::limits;
use crate::synth::syntax::Collection;

/// Writing a number takes about as long as this much other work.
const DIGITS_WORK: usize = 12;

impl<'a> Machine<'a> {
    /// `String(value)` or `str(value)`.
    pub fn to_text(&self, value: Value<'a>) -> Result<'a, &'a str> {
        if let Some(text) = self.try_method(value, if self.is_python() { "__str__" } else { "toString" }, [])? {
            return self.nested(|| self.to_text(text));
        }
        match value {
            Value::Text(text) => Ok(text),
            Value::Token(token) => token::token_text(self, token),
            Value::Unknown(unknown) => self.unknown_text(unknown),
            _ if self.is_python() => self.repr(value),
            _ => self.javascript_text(value),
        }
    }

    /// JavaScript's `String(value)`. The construct library uses this for a Python program too.
    pub fn javascript_text(&self, value: Value<'a>) -> Result<'a, &'a str> {
        Ok(match value {
            Value::Undefined => "undefined",
            Value::Null => "null",
            Value::Bool(flag) => {
                if flag {
                    "true"
                } else {
                    "false"
                }
            }
            Value::Number(number) => self.spend(DIGITS_WORK).map(|()| self.keep(number_text(number)))?,
            Value::Integer(integer) => self.javascript_text(Value::Number(integer as f64))?,
            Value::Bytes(_) => self.of_content(value, |revealed| match revealed {
                Value::Bytes(bytes) => Ok(self.keep(String::from_utf8_lossy(bytes))),
                _ => Err(self.internal("bytes have changed their type")),
            })?,
            Value::List(list) if list.kind != Collection::Iterator => {
                let text = |item: Value<'a>| {
                    if item.is_nullish() { Ok("") } else { self.nested(|| self.javascript_text(item)) }
                };
                let texts: Result<Vec<_>> = self.items(value)?.into_iter().map(text).collect();
                self.join(texts?.into_iter().map(Value::Text), ",")?
            }
            Value::Text(_) | Value::Token(_) | Value::Unknown(_) => self.to_text(value)?,
            Value::Object(_) if value.as_node().is_some() => self.nested(|| self.to_text(value))?,
            Value::Table(table) if table.kind == TableKind::Map => "[object Map]",
            Value::Table(table) if table.kind == TableKind::Set => "[object Set]",
            Value::Object(object) if object.class.is_standard() => {
                return Err(self.unsupported(format!("{} as text", object.class.name)));
            }
            Value::Table(_) | Value::Object(_) => "[object Object]",
            other => return Err(self.unsupported(format!("{} as text", self.kind_of(other)))),
        })
    }

    /// Python's `repr`.
    pub fn repr(&self, value: Value<'a>) -> Result<'a, &'a str> {
        if let Some(text) = self.try_method(value, "__repr__", [])? {
            return self.nested(|| self.to_text(text));
        }
        let inner = |item| self.nested(|| self.repr(item));
        let enclosed = |open: &str, parts: Result<'a, Vec<&'a str>>, close: &str| {
            Ok(self.keep(format!("{open}{}{close}", self.join(parts?.into_iter().map(Value::Text), ", ")?)))
        };
        let items = || self.items(value)?.into_iter().map(inner).collect();
        match value.primitive() {
            Value::Undefined | Value::Null => Ok("None"),
            Value::Bool(flag) => Ok(if flag { "True" } else { "False" }),
            Value::Integer(integer) => Ok(self.keep(integer.to_string())),
            Value::Number(number) => self.spend(2 * DIGITS_WORK).map(|()| self.keep(float_text(number))),
            written @ (Value::Text(_) | Value::Bytes(_)) => self.of_content(written, |revealed| match revealed {
                Value::Bytes(bytes) => {
                    let characters: String = bytes.iter().copied().map(char::from).collect();
                    self.join(
                        ["b".into(), self.quoted(&characters, |character| matches!(character, ' '..='~'))?.into()],
                        "",
                    )
                }
                _ => self.quoted(self.to_text(revealed)?, is_printable),
            }),
            Value::List(list) if list.kind == Collection::Tuple => {
                enclosed("(", items(), if list.len() == 1 { ",)" } else { ")" })
            }
            Value::List(list) if list.kind == Collection::List => enclosed("[", items(), "]"),
            Value::Table(_) if value.as_object().is_some() => {
                Err(self.unsupported(format!("{} as text", self.kind_of(value))))
            }
            Value::Table(table) if table.kind == TableKind::Set && table.is_empty() => Ok("set()"),
            Value::Table(table) if table.kind == TableKind::Set => enclosed("{", items(), "}"),
            Value::Table(table) if table.kind == TableKind::Dict && table.factory.get().is_none() => {
                let entry = |(key, value)| self.join([inner(key)?.into(), inner(value)?.into()], ": ");
                enclosed("{", self.entries(value)?.into_iter().map(entry).collect(), "}")
            }
            Value::Token(_) | Value::Unknown(_) => self.to_text(value),
            // Python would write an address in memory.
            other => Err(self.unsupported(format!("{} as text", self.kind_of(other)))),
        }
    }

    /// Computes a text from the content of a string or of bytes, and conceals it if that content is concealed.
    fn of_content(
        &self,
        value: Value<'a>,
        write: impl FnOnce(Value<'a>) -> Result<'a, &'a str>,
    ) -> Result<'a, &'a str> {
        self.to_text(self.concealing(|| write(self.revealed(value)?).map(Value::Text))?)
    }

    fn quoted(&self, text: &str, is_printable: fn(char) -> bool) -> Result<'a, &'a str> {
        self.spend(text.len() * if text.is_ascii() { 1 } else { 6 })?;
        let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
        let mut quoted = String::from(quote);
        for character in text.chars() {
            match (character, u32::from(character)) {
                ('\\' | '\n' | '\r' | '\t', _) => quoted.extend(character.escape_default()),
                _ if character == quote => quoted.extend(['\\', quote]),
                _ if is_printable(character) => quoted.push(character),
                (_, code @ ..0x100) => self.append(&mut quoted, &format!("\\x{code:02x}"))?,
                (_, code @ ..0x10000) => self.append(&mut quoted, &format!("\\u{code:04x}"))?,
                (_, code) => self.append(&mut quoted, &format!("\\U{code:08x}"))?,
            }
        }
        quoted.push(quote);
        Ok(self.keep(quoted))
    }

    pub fn join(&self, values: impl IntoIterator<Item = Value<'a>>, separator: &str) -> Result<'a, &'a str> {
        let (mut start, mut rest) = ("", String::new());
        for (position, value) in values.into_iter().enumerate() {
            self.append(&mut rest, if position == 0 { "" } else { separator })?;
            self.add_part(&mut start, &mut rest, value.as_text().map_or_else(|| self.to_text(value), Ok)?)?;
        }
        self.concatenated(start, &rest)
    }

    /// The first part that is not empty is not copied, since it may be a long string that is appended to.
    pub(super) fn add_part(&self, start: &mut &'a str, rest: &mut String, part: &'a str) -> Result<'a, ()> {
        if start.is_empty() && rest.is_empty() {
            *start = part;
            return self.spend(2);
        }
        self.append(rest, part)
    }

    pub fn append(&self, text: &mut String, more: &str) -> Result<'a, ()> {
        self.fits_in_text(text.len() + more.len())?;
        text.push_str(more);
        self.spend(2 + more.len() / 64)
    }

    /// The part of a text between offsets that were found in that text. A wrong offset must not drop a part silently.
    pub fn substring<'t>(&self, text: &'t str, offsets: Range<usize>) -> Result<'a, &'t str> {
        text.get(offsets).ok_or_else(|| self.internal("an offset is outside its text"))
    }

    pub fn repeated(&self, text: &str, count: usize) -> Result<'a, &'a str> {
        self.fits_in_text(text.len().saturating_mul(count)).map(|()| self.keep(text.repeat(count)))
    }

    pub fn fits_in_text(&self, bytes: usize) -> Result<'a, ()> {
        if bytes > limits::CODE_TEXT_BYTES {
            return Err(self.past_limit("makes a string of more than", limits::CODE_TEXT_BYTES >> 20, "MiB"));
        }
        Ok(())
    }
}

pub fn number_text(number: f64) -> String {
    ryu_js::Buffer::new().format(number).to_owned()
}

/// Writes a float as Python does.
pub fn float_text(number: f64) -> String {
    let scientific = format!("{number:e}");
    match scientific.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) if !(-4..16).contains(&exponent) => format!("{digits}e{exponent:+03}"),
        Some(_) if number.fract() == 0.0 => format!("{number:.1}"),
        _ => number.to_string().to_lowercase(),
    }
}

/// Rust's `escape_debug` has the same rule as Python, except for the first character of a string.
pub fn is_printable(character: char) -> bool {
    if character.is_ascii() {
        !character.is_ascii_control()
    } else {
        format!("a{character}").escape_debug().count() == 2
    }
}
