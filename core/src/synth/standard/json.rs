//! Reads JSON, and writes it in the layout that both languages share.

use std::fmt::Write;

use super::characters::{self, after, between, leading};
use crate::synth::machine::{List, Machine, Outcome, OutsideValue, Result, Unwind, Value};

/// `JSON.parse` or `json.loads`. An outside value that lies within a string of the text is passed on.
pub fn parse<'a>(m: &Machine<'a>, text: &str) -> Outcome<'a> {
    let outside_values = m.outside_values_in(text);
    if outside_values.is_empty() {
        return read(m, text);
    }
    let has_escapes =
        outside_values.iter().any(|(_, outside)| outside.content.is_some_and(|content| content.contains(is_escaped)));
    match read(m, text) {
        Ok(value) if !has_escapes => Ok(value),
        _ => m.concealing(|| read(m, m.revealed_text(m.text(text))?)),
    }
}

fn is_escaped(character: char) -> bool {
    matches!(character, '"' | '\\' | ..' ')
}

fn read<'a>(m: &Machine<'a>, text: &str) -> Outcome<'a> {
    let mut reader = Reader { m, whole: text, rest: text };
    let value = reader.value()?;
    reader.skip_spaces();
    if reader.rest.is_empty() { Ok(value) } else { Err(reader.invalid()) }
}

struct Reader<'r, 'a> {
    m: &'r Machine<'a>,
    whole: &'r str,
    rest: &'r str,
}

impl<'a> Reader<'_, 'a> {
    fn value(&mut self) -> Outcome<'a> {
        let m = self.m;
        m.nested(|| {
            if self.takes("{") {
                let table = m.record([]);
                self.each("}", |this| {
                    let key = this.string()?;
                    if !this.takes(":") {
                        return Err(this.invalid());
                    }
                    this.value().map(|value| m.extend(table, [(key, value)]))
                })?;
                Ok(table.into())
            } else if self.takes("[") {
                let mut items = Vec::new();
                self.each("]", |this| this.value().map(|item| items.push(item)))?;
                Ok(m.list(items))
            } else if self.rest.starts_with('"') {
                self.string()
            } else {
                self.word()
            }
        })
    }

    fn each(&mut self, end: &str, mut read: impl FnMut(&mut Self) -> Result<'a, ()>) -> Result<'a, ()> {
        let mut is_first = true;
        while !self.takes(end) {
            if !std::mem::take(&mut is_first) && !self.takes(",") {
                return Err(self.invalid());
            }
            read(self)?;
        }
        Ok(())
    }

    fn string(&mut self) -> Outcome<'a> {
        self.skip_spaces();
        let mut strings = serde_json::Deserializer::from_str(self.rest).into_iter::<String>();
        match strings.next() {
            Some(Ok(text)) => {
                self.rest = after(self.rest, strings.byte_offset());
                let m = self.m;
                let decoded =
                    |it: &OutsideValue<'a>| m.outside_token(OutsideValue { is_in_json: false, ..*it }).as_text();
                m.rewritten(m.keep(text), |outside| Ok(decoded(outside))).map(Value::Text)
            }
            Some(Err(error)) if ["surrogate", "hex escape"].iter().any(|words| error.to_string().contains(words)) => {
                Err(characters::lone_surrogate(self.m))
            }
            _ => Err(self.invalid()),
        }
    }

    fn word(&mut self) -> Outcome<'a> {
        let (m, word) =
            (self.m, leading(self.rest, |character| character.is_ascii_alphanumeric() || "+-.".contains(character)));
        let is_number = serde_json::from_str::<serde::de::IgnoredAny>(word).is_ok();
        let value = match word {
            "true" | "false" => (word == "true").into(),
            "null" => null(m),
            _ if is_number && !word.contains(['.', 'e', 'E']) => integer(m, word, 10)?,
            _ if is_number || m.is_python() && matches!(word, "NaN" | "Infinity" | "-Infinity") => {
                Value::Number(word.parse().map_err(|_| self.invalid())?)
            }
            _ => return Err(self.invalid()),
        };
        self.rest = after(self.rest, word.len());
        Ok(value)
    }

    fn takes(&mut self, mark: &str) -> bool {
        self.skip_spaces();
        self.rest.strip_prefix(mark).inspect(|rest| self.rest = rest).is_some()
    }

    fn skip_spaces(&mut self) {
        self.rest = self.rest.trim_start_matches([' ', '\t', '\n', '\r']);
    }

    fn invalid(&self) -> Unwind<'a> {
        let line = between(self.whole, 0..self.whole.len() - self.rest.len()).matches('\n').count() + 1;
        let class = if self.m.is_python() { "JSONDecodeError" } else { "SyntaxError" };
        self.m.throw(class, format!("line {line} of the JSON text is not valid"))
    }
}

/// The null of a data file.
pub fn null<'a>(m: &Machine<'a>) -> Value<'a> {
    if m.is_python() { Value::Undefined } else { Value::Null }
}

/// A whole number of a data file, whose digits are known to be valid.
pub fn integer<'a>(m: &Machine<'a>, digits: &str, radix: u32) -> Outcome<'a> {
    match (digits.parse::<f64>(), i64::from_str_radix(digits, radix)) {
        (Ok(number), _) if radix == 10 && !m.is_python() => Ok(number.into()),
        (_, Ok(integer)) => Ok(integer.into()),
        _ => Err(m.unsupported("an integer of over 63 bits")),
    }
}

/// How a language writes one value as JSON, without its parts.
pub enum Shape<'a> {
    Omitted,
    Word(String),
    Text(&'a str),
    List(&'a List<'a>),
    /// The fields, and the value that has them.
    Object(Vec<(&'a str, Value<'a>)>, Value<'a>),
}

/// The arguments are the collection that holds a value, the value's key in it, and the value.
pub type Shaper<'s, 'a> = &'s dyn Fn(Value<'a>, Value<'a>, Value<'a>) -> Result<'a, Shape<'a>>;

pub struct Style<'s, 'a> {
    /// `None` puts everything on one line.
    pub indent: Option<&'s str>,
    pub comma: &'s str,
    pub colon: &'s str,
    pub is_ascii: bool,
    pub shape: Shaper<'s, 'a>,
}

/// `None` if the value is one that is omitted.
pub fn write<'a>(m: &Machine<'a>, value: Value<'a>, style: &Style<'_, 'a>) -> Result<'a, Option<&'a str>> {
    let shape = (style.shape)(m.record([("", value)]).into(), "".into(), value)?;
    if matches!(shape, Shape::Omitted) {
        return Ok(None);
    }
    let mut writer = Writer { m, style, text: String::new(), open: Vec::new() };
    writer.write(shape)?;
    Ok(Some(m.keep(writer.text)))
}

struct Writer<'w, 'a> {
    m: &'w Machine<'a>,
    style: &'w Style<'w, 'a>,
    text: String,
    open: Vec<Value<'a>>,
}

impl<'a> Writer<'_, 'a> {
    fn write(&mut self, shape: Shape<'a>) -> Result<'a, ()> {
        self.m.nested(|| match shape {
            Shape::Omitted => self.put("null"),
            Shape::Word(word) => self.m.spend(8).and_then(|()| self.put(&word)),
            Shape::Text(text) => self.quote(text),
            Shape::List(list) => {
                let items = self.m.items(list.into())?.into_iter().enumerate();
                self.enclose(["[", "]"], list.into(), items.map(|(index, item)| (index.into(), item)))
            }
            Shape::Object(fields, holder) => {
                self.enclose(["{", "}"], holder, fields.into_iter().map(|(name, value)| (name.into(), value)))
            }
        })
    }

    fn enclose(
        &mut self,
        [start, end]: [&str; 2],
        holder: Value<'a>,
        parts: impl Iterator<Item = (Value<'a>, Value<'a>)>,
    ) -> Result<'a, ()> {
        self.m.spend(self.open.len() / 4)?;
        if self.open.iter().any(|open| open.is(holder)) {
            return Err(self
                .m
                .throw(if self.m.is_python() { "ValueError" } else { "TypeError" }, "the value holds itself"));
        }
        self.open.push(holder);
        self.put(start)?;
        let mut is_empty = true;
        for (key, value) in parts {
            let shape = (self.style.shape)(holder, key, value)?;
            if matches!((key, &shape), (Value::Text(_), Shape::Omitted)) {
                continue;
            }
            self.put(if std::mem::take(&mut is_empty) { "" } else { self.style.comma })?;
            self.break_line()?;
            if let Value::Text(name) = key {
                self.quote(name)?;
                self.put(self.style.colon)?;
            }
            self.write(shape)?;
        }
        self.open.pop();
        if !is_empty {
            self.break_line()?;
        }
        self.put(end)
    }

    fn break_line(&mut self) -> Result<'a, ()> {
        let Some(indent) = self.style.indent else { return Ok(()) };
        self.put("\n")?;
        (0..self.open.len()).try_for_each(|_| self.put(indent))
    }

    /// An outside value in the text is escaped separately.
    fn quote(&mut self, text: &'a str) -> Result<'a, ()> {
        let m = self.m;
        let text = m.rewritten(text, |outside| match outside.content {
            _ if outside.is_number => Ok(None),
            Some(content) => {
                let escaped = m.keep(self.escaped(content)?);
                Ok(Some(escaped)
                    .filter(|escaped| *escaped != content)
                    .and_then(|escaped| m.outside_token(OutsideValue { content: Some(escaped), ..*outside }).as_text()))
            }
            None => Ok(m.outside_token(OutsideValue { is_in_json: true, ..*outside }).as_text()),
        })?;
        let escaped = self.escaped(text)?;
        ["\"", &escaped, "\""].into_iter().try_for_each(|part| self.put(part))
    }

    fn escaped(&self, text: &str) -> Result<'a, String> {
        self.m.spend(text.len() / 4)?;
        let quoted = serde_json::Value::from(text).to_string();
        let body = between(&quoted, 1..quoted.len() - 1);
        if !self.style.is_ascii || body.bytes().all(|byte| byte <= b'~') {
            return Ok(body.to_owned());
        }
        self.m.spend(body.len())?;
        let mut ascii = String::new();
        for unit in body.encode_utf16() {
            match u8::try_from(unit) {
                Ok(byte @ ..=b'~') => ascii.push(byte.into()),
                _ => drop(write!(ascii, "\\u{unit:04x}")),
            }
        }
        Ok(ascii)
    }

    fn put(&mut self, more: &str) -> Result<'a, ()> {
        self.m.append(&mut self.text, more)
    }
}
