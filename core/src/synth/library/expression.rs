//! The text of calls, operations and other expressions, and of the values in them.

use super::interop::{fields, is_truthy};
use super::resolve::Resolver;
use super::{address, merge, outside_values};
use crate::source::Code;
use crate::synth::machine::{Outcome, Result, TEXT_MARK, TokenKind, Value, is_unresolved, marked_tokens_in};

type Text<'a> = Result<'a, &'a str>;

impl<'a> Resolver<'_, 'a> {
    pub(super) fn expression(mut self, kind: &TokenKind<'a>) -> Outcome<'a> {
        let m = self.m;
        self.is_in_for |= matches!(kind, TokenKind::For { .. });
        let mut inner = self;
        inner.is_in_expression = true;
        inner.is_in_call |= matches!(kind, TokenKind::Call(..));
        let text = match kind {
            TokenKind::Raw(text) if m.first_outside_in((*text).into()).is_some() => {
                return outside_values::raw_text(self, text, raw);
            }
            TokenKind::Raw(text) => {
                let quote = if self.is_in_expression { "\"" } else { "" };
                return self.resolve(m.text(format!("{quote}{}{quote}", raw(text))));
            }
            TokenKind::Call(name, arguments) => format!("{name}({})", inner.all(arguments, Self::operand)?),
            TokenKind::Conditional([test, then, otherwise]) => {
                format!("{} ? {} : {}", inner.operand(*test)?, inner.operand(*then)?, inner.operand(*otherwise)?)
            }
            TokenKind::Operation(operator @ ("!" | "-"), only, Value::Undefined) => {
                format!("{operator}{}", inner.operand(*only)?)
            }
            TokenKind::Operation(operator, left, right) => {
                format!("({} {operator} {})", inner.operand(*left)?, inner.operand(*right)?)
            }
            TokenKind::Access(target, steps) => {
                let start = match target.as_node() {
                    Some(_) => m.to_text(address::address_of(m, *target)?)?,
                    None => inner.operand(*target)?,
                };
                format!(
                    "{start}{}",
                    m.join(steps.iter().map(|step| inner.step(*step)).collect::<Result<Vec<_>>>()?, "")?
                )
            }
            &TokenKind::For { input, key, value } => {
                let (input, value) = (inner.operand(input)?, inner.unquoted(value)?);
                if is_truthy(key) {
                    format!("{{ for key, val in {input}: {} => {value} }}", inner.unquoted(key)?)
                } else {
                    format!("[ for key, val in {input}: {value}]")
                }
            }
            _ => return Err(m.unsupported("this expression")),
        };
        self.written(m.keep(text))
    }

    fn step(self, step: Value<'a>) -> Outcome<'a> {
        let is_name = |text: &str| {
            text.starts_with(|first: char| !first.is_ascii_digit())
                && text.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
        };
        let is_plain = step.as_text().map_or(step.as_number().is_some() && !is_unresolved(self.m, step), is_name);
        Ok(self.m.text(match step {
            Value::Text("*") => "[*]".to_owned(),
            _ if is_plain => format!(".{}", self.m.javascript_text(step)?),
            _ => format!("[{}]", self.operand(step)?),
        }))
    }

    fn all(self, values: &[Value<'a>], write: impl Fn(Self, Value<'a>) -> Text<'a>) -> Text<'a> {
        let texts: Result<Vec<_>> = values.iter().map(|value| write(self, *value).map(Value::Text)).collect();
        self.m.join(texts?, ", ")
    }

    /// A value in an expression, with a string in quotes.
    fn operand(self, value: Value<'a>) -> Text<'a> {
        let m = self.m;
        m.nested(|| {
            let text = match value.primitive() {
                Value::Text(text) => self.outside_numbers_as_text(text)?,
                Value::Unknown(unknown) => m.unknown_text(unknown)?,
                _ => return self.unquoted(value),
            };
            let tokens = marked_tokens_in(m, text, TEXT_MARK);
            let body = match tokens.as_slice() {
                [] => escaped(m.javascript_text(self.resolve(text.into())?)?),
                [(place, _)] if place.len() == text.len() => return self.resolved(self.resolve(text.into())?),
                _ => {
                    let (mut body, mut done) = (String::new(), 0);
                    for (place, _) in &tokens {
                        let (before, token) =
                            (m.substring(text, done..place.start)?, m.substring(text, place.clone())?);
                        body += &format!("{}${{{token}}}", escaped(before));
                        done = place.end;
                    }
                    body + &escaped(m.substring(text, done..text.len())?)
                }
            };
            let has_quotes = body.len() > 1 && body.starts_with('"') && body.ends_with('"');
            Ok(m.keep(if has_quotes { body } else { format!("\"{body}\"") }))
        })
    }

    /// A value in an expression, where a string is taken as an expression itself.
    fn unquoted(self, value: Value<'a>) -> Text<'a> {
        let m = self.m;
        let is_written_out = !is_unresolved(m, value);
        match value {
            Value::List(list) if is_written_out => {
                // The library counts the defined items, and then takes that many from the start.
                let mut items = list.to_vec();
                items.truncate(items.iter().filter(|item| !item.is_undefined()).count());
                Ok(m.keep(format!("[{}]", self.all(&items, Self::operand)?)))
            }
            _ if is_written_out && merge::is_plain_table(value) => self.entries(value, |key| format!("\"{key}\"")),
            _ => self.resolved(self.resolve(if value.as_text().is_some() { m.inlined(value)? } else { value })?),
        }
    }

    fn resolved(self, value: Value<'a>) -> Text<'a> {
        match value {
            Value::Undefined => Ok("null"),
            Value::List(list) => Ok(self.m.keep(format!("[{}]", self.all(&list.to_vec(), Self::operand)?))),
            Value::Table(_) => self.entries(value, |key| {
                serde_json::Value::from(key).to_string().replace("${", "$${").replace("%{", "%%{")
            }),
            _ => self.m.javascript_text(value),
        }
    }

    fn entries(self, table: Value<'a>, quote: fn(&str) -> String) -> Text<'a> {
        let m = self.m;
        let mut entries = Vec::new();
        for (key, value) in fields(m, table)?.into_iter().filter(|(_, value)| !value.is_undefined()) {
            let resolved = m.javascript_text(self.resolve(m.inlined(key.into())?)?)?;
            if resolved != key {
                let message = format!("The library writes the key {resolved} as text here, and loses its value.");
                m.warn(Code::LibraryQuirkKept, message, "The result does the same, so that it matches your state.");
            }
            let value = if resolved == key { self.operand(value)? } else { "null" };
            entries.push(m.text(format!("{} = {value}", quote(resolved))));
        }
        Ok(m.keep(format!("{{{}}}", m.join(entries, ", ")?)))
    }
}

fn raw(text: &str) -> String {
    escaped(text).replace('"', "\\\"")
}

fn escaped(text: &str) -> String {
    text.replace('\n', "\\n").replace("${", "$${")
}
