//! Values that the machine cannot compute: those of other packages, the clock, random numbers and other programs.
//!
//! Importing such a package is harmless. The result of a call is an outside value, unless the call could make or change
//! something.

use std::cell::Cell;

use super::construct::{Origin, OutsideValue};
use super::object::{Call, Unknown};
use super::state::Machine;
use super::token;
use super::value::{Outcome, Result, Unwind, Value};
use crate::schema::naming::snake_case;
use crate::source::Code;
use crate::synth::syntax::{Argument, Kind};

impl<'a> Machine<'a> {
    pub fn unknown(&self, path: &str) -> Value<'a> {
        let path = path.split_at(path.floor_char_boundary(200)).0;
        Value::Unknown(self.store(Unknown { path: self.keep(path), text: Cell::default() }))
    }

    pub(super) fn unknown_member(&self, owner: &'a Unknown<'a>, name: &str) -> Value<'a> {
        let key = format!("{:p} {name}", owner);
        self.singleton(&key, || self.unknown(&format!("{}.{name}", owner.path)))
    }

    /// `written` is the syntax of the arguments. The callee may change a collection literal, because the program keeps
    /// no reference to it.
    pub(super) fn call_unknown(
        &self,
        callee: &'a Unknown<'a>,
        call: &Call<'a>,
        written: Option<&[Argument]>,
    ) -> Outcome<'a> {
        let is_in_place = |argument: &Argument| match argument {
            Argument::Plain(value) | Argument::Keyword(_, value) => {
                matches!(value.kind, Kind::Map(_) | Kind::Collection(..))
            }
            _ => false,
        };
        let in_place = written.unwrap_or_default().iter().filter(|argument| is_in_place(argument)).count();
        let values: Vec<Value> =
            call.positional.iter().copied().chain(call.keywords.iter().map(|(_, value)| *value)).collect();
        let collections = values.iter().filter(|value| matches!(value, Value::List(_) | Value::Table(_))).count();
        if collections > in_place || !self.is_data(self.list(values))? {
            return Err(self.cannot_follow(callee));
        }
        if !callee.path.contains('(') {
            self.warn(
                Code::CallNotRun,
                format!("{} is not run. Whatever it writes or builds is missing from the result.", callee.path),
                "Check that the configuration needs nothing else from it.",
            );
        }
        Ok(self.unknown(&format!("{}()", callee.path)))
    }

    fn is_data(&self, value: Value<'a>) -> Result<'a, bool> {
        let all = |values: Vec<Value<'a>>| {
            values.into_iter().try_fold(true, |all, it| Ok(all && self.nested(|| self.is_data(it))?))
        };
        match value {
            Value::List(list) => all(list.to_vec()),
            Value::Table(table) => all(table.entries().into_iter().map(|(_, value)| value).collect()),
            Value::Object(object) => {
                Ok((object.class.syntax.is_none() || object.class.is_standard()) && object.node.get().is_none())
            }
            Value::Function(_) | Value::Class(_) | Value::Token(_) => Ok(false),
            _ => Ok(self.first_outside_in(value).is_some() || !token::is_unresolved(self, value)),
        }
    }

    /// The text that the user supplies for an unknown value, or else a token.
    pub fn unknown_text(&self, unknown: &'a Unknown<'a>) -> Result<'a, &'a str> {
        if let Some(text) = unknown.text.get() {
            return Ok(text);
        }
        if !unknown.path.contains('(') {
            return Err(self.cannot_follow(unknown));
        }
        let words: Vec<String> = unknown
            .path
            .split(|character: char| !character.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(snake_case)
            .collect();
        let stem = self.keep(words.split_at(words.len().saturating_sub(4)).1.join("_"));
        let earlier = self.outside.names.borrow().iter().filter(|name| **name == stem).count();
        self.spend(earlier)?;
        self.outside.names.borrow_mut().push(stem);
        let name = if earlier == 0 { stem } else { self.keep(format!("{stem}_{}", earlier + 1)) };
        let outside = OutsideValue::new(name, Origin::Call(unknown.path), self.span.get());
        let text =
            self.to_text(self.supplied(outside).and_then(Value::given).unwrap_or_else(|| self.outside_token(outside)))?;
        unknown.text.set(Some(text));
        Ok(text)
    }

    pub fn cannot_follow(&self, unknown: &Unknown<'a>) -> Unwind<'a> {
        self.unsupported(format!("{}, which is not part of the files that it was given", unknown.path))
    }
}
