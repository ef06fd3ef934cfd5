//! The values that the user or a `.env` file gives. They may be secrets, so the program holds tokens in their place.
//!
//! There are three ways to get the content:
//! - [`Machine::known`] is for a test, whose result holds nothing of the content.
//! - [`Machine::revealed`] is for a computation. The result of the expression or built-in function is concealed again.
//! - [`Machine::inlined`] is for a value that decides the structure. The next run writes it into the result.

use super::assumptions::GivenValue;
use super::construct::{Origin, OutsideValue};
use super::object::{Call, Native};
use super::state::Machine;
use super::table::Table;
use super::text::number_text;
use super::token;
use super::value::{Outcome, Result, Value};
use crate::secrecy::{is_literal_secret, names_secret};
use crate::source::{Code, Diagnostic};

const CODE_FUNCTIONS: [&str; 3] = ["charCodeAt", "codePointAt", "ord"];

impl OutsideValue<'_> {
    /// Whether the value's Terraform variable should be marked as sensitive.
    pub fn may_be_secret(&self) -> bool {
        names_secret(self.name) || self.is_surely_secret()
    }

    /// Such a value is never written into the result.
    fn is_surely_secret(&self) -> bool {
        self.content.is_some_and(|content| {
            let mut authorities = content.split("://").skip(1).filter_map(|rest| rest.split_once('@'));
            authorities.any(|(login, _)| login.contains(':'))
                || content.to_lowercase().contains("password=")
                || is_literal_secret(self.name, content)
        })
    }

    fn given(&self) -> Option<GivenValue> {
        Some(GivenValue { name: self.name.to_owned(), content: self.content?.to_owned(), is_number: self.is_number })
    }
}

impl<'a> Machine<'a> {
    /// Replaces each outside value with its content.
    pub fn known(&self, value: Value<'a>) -> Outcome<'a> {
        self.substituted(value, |_| Ok(()))
    }

    pub fn revealed(&self, value: Value<'a>) -> Outcome<'a> {
        let open = |outside| self.outside.given.revealed.set(Some(outside));
        match (value, self.source_of_bytes(value)) {
            (Value::Bytes(bytes), Some(source)) => {
                open(source);
                self.spend(bytes.len() / 16).map(|()| self.bytes(bytes))
            }
            _ => self.substituted(value, |outside| {
                open(outside);
                Ok(())
            }),
        }
    }

    /// Replaces each outside value with its content, and marks the given ones to be inlined in the next run.
    pub fn inlined(&self, value: Value<'a>) -> Outcome<'a> {
        self.substituted(value, |outside| self.inline(outside))
    }

    pub fn known_text(&self, value: Value<'a>) -> Result<'a, &'a str> {
        self.text_by(value, Self::known)
    }

    pub fn revealed_text(&self, value: Value<'a>) -> Result<'a, &'a str> {
        self.text_by(value, Self::revealed)
    }

    pub fn inlined_text(&self, value: Value<'a>) -> Result<'a, &'a str> {
        self.text_by(value, Self::inlined)
    }

    /// The revealed content of a value that must be a string.
    pub fn string(&self, value: Value<'a>) -> Result<'a, &'a str> {
        self.revealed(value.primitive())?.as_text().ok_or_else(|| self.type_error("a string", value))
    }

    fn text_by(&self, value: Value<'a>, read: fn(&Self, Value<'a>) -> Outcome<'a>) -> Result<'a, &'a str> {
        let text = value.as_text().map_or_else(|| self.to_text(value), Ok)?;
        self.to_text(read(self, text.into())?)
    }

    /// `each` is called for each outside value that is given.
    fn substituted(&self, value: Value<'a>, each: impl Fn(&'a OutsideValue<'a>) -> Result<'a, ()>) -> Outcome<'a> {
        let value = if let Value::Unknown(unknown) = value { self.unknown_text(unknown)?.into() } else { value };
        if self.outside.given.keeps_tokens.get() {
            return Ok(value);
        }
        let content = |outside: &'a OutsideValue<'a>| match outside.content {
            Some(content) => each(outside).map(|()| self.content_value(outside, content)),
            None => Ok(self.ask_for(outside)),
        };
        match value {
            Value::Text(text) => {
                self.rewritten(text, |outside| self.to_text(content(outside)?).map(Some)).map(Value::Text)
            }
            _ => self.as_outside(value).map_or(Ok(value), content),
        }
    }

    fn content_value(&self, outside: &OutsideValue<'a>, content: &'a str) -> Value<'a> {
        match (content.parse::<i64>(), content.parse::<f64>()) {
            (Ok(integer), _) if outside.is_number => integer.into(),
            (_, Ok(number)) if outside.is_number => number.into(),
            _ => content.into(),
        }
    }

    /// Replaces each outside value in a text with the result of `other`. If that is `None`, the token stays.
    pub fn rewritten(
        &self,
        text: &'a str,
        other: impl Fn(&'a OutsideValue<'a>) -> Result<'a, Option<&'a str>>,
    ) -> Result<'a, &'a str> {
        let (mut parts, mut done) = (Vec::new(), 0);
        for (place, outside) in self.outside_values_in(text) {
            if let Some(other) = other(outside)? {
                parts.extend([self.substring(text, done..place.start)?, other]);
                done = place.end;
            }
        }
        if parts.is_empty() {
            return Ok(text);
        }
        parts.push(self.substring(text, done..text.len())?);
        self.join(parts.into_iter().map(Value::Text), "")
    }

    /// Replaces each given value with its content. The other outside values stay tokens.
    pub fn with_given_contents(&self, text: &'a str) -> Result<'a, &'a str> {
        self.rewritten(text, |outside| Ok(outside.content))
    }

    fn inline(&self, outside: &OutsideValue<'a>) -> Result<'a, ()> {
        if outside.is_surely_secret() {
            return Err(self.stop(
                Code::SecretInResult,
                format!("{} looks like a secret, and here it would be written into the result.", outside.subject()),
                "Terraform allows no variable here. Do not use the value here, or write it into the program if it is not a secret.",
            ));
        }
        self.outside.given.inlined.borrow_mut().extend(outside.given());
        Ok(())
    }

    /// Inlines a value that needs no hiding, because the program's code has the same text or needs it in a path.
    pub fn inline_unless_secret(&self, value: Value<'a>) {
        // A single character is not inlined, because a secret could be rebuilt from its characters.
        let is_word = |outside: &&OutsideValue| outside.content.is_some_and(|content| content.chars().nth(1).is_some());
        if let Some(outside) = self.as_outside(value).filter(is_word).filter(|outside| !outside.is_surely_secret()) {
            self.outside.given.inlined.borrow_mut().extend(outside.given());
        }
    }

    /// Resolves an operand of arithmetic. A given number is inlined, but only where it is used as a number.
    pub(super) fn computed(&self, value: Value<'a>) -> Outcome<'a> {
        self.substituted(value, |outside| match outside.content.map(|content| content.trim().parse::<f64>()) {
            Some(Ok(_)) => self.inline(&OutsideValue { is_number: true, ..*outside }),
            _ => Ok(()),
        })
    }

    pub(super) fn note_inline_candidate(&self, value: Value<'a>) {
        if !self.outside.given.contents.borrow().is_empty() {
            let outside = self.first_outside_in(value).filter(|outside| !outside.is_surely_secret());
            self.outside.given.inline_candidates.borrow_mut().extend(outside.and_then(OutsideValue::given));
        }
    }

    /// The token for a given text, or the text itself if it is inlined.
    pub fn concealed(&self, source: OutsideValue<'a>, content: &'a str) -> Value<'a> {
        self.token_for(OutsideValue { content: Some(content), is_number: false, ..source }).unwrap_or(content.into())
    }

    /// Returns `None` if the value is inlined, or if the number would be written differently from `content`.
    pub(super) fn concealed_number(&self, source: OutsideValue<'a>, content: &'a str) -> Option<Value<'a>> {
        content
            .parse::<f64>()
            .ok()
            .filter(|number| number_text(*number) == content && !content.contains(['e', 'I', 'N']))?;
        let token = self.token_for(OutsideValue { content: Some(content), is_number: true, ..source })?;
        self.note_inline_candidate(token);
        Some(token)
    }

    fn token_for(&self, outside: OutsideValue<'a>) -> Option<Value<'a>> {
        let (assumptions, content) = (self.context.assumptions, outside.content?);
        self.work.set(self.work.get().saturating_add(16 + content.len() / 8));
        if content.is_empty() || assumptions.inlines_all || assumptions.inlined.contains(&outside.given()?) {
            return None;
        }
        self.outside.given.contents.borrow_mut().entry(content).or_insert(outside.name);
        Some(self.outside_token(outside))
    }

    /// Runs an expression or a built-in function, and conceals its result if it has revealed a value.
    #[inline]
    pub fn concealing(&self, work: impl FnOnce() -> Outcome<'a>) -> Outcome<'a> {
        match self.tracking_reveals(work) {
            (Ok(result), Some(source)) => self.conceal(result, source),
            (result, _) => result,
        }
    }

    #[inline]
    fn tracking_reveals(&self, work: impl FnOnce() -> Outcome<'a>) -> (Outcome<'a>, Option<&'a OutsideValue<'a>>) {
        let outer = self.outside.given.revealed.take();
        let result = work();
        (result, self.outside.given.revealed.replace(outer))
    }

    pub(super) fn run_concealing(&self, run: Native<'a>, call: &Call<'a>) -> Outcome<'a> {
        let (result, source) = match self.tracking_reveals(|| run(self, call)) {
            (Ok(result), Some(source)) => (result, source),
            (result, _) => return result,
        };
        if CODE_FUNCTIONS.contains(&call.name) {
            self.note_character_codes(source);
        }
        self.with_same_tokens(run, call, result)?.map_or_else(|| self.conceal(result, source), Ok)
    }

    /// Runs a string method again on the tokens themselves, and returns that result if it means the same as `result`.
    fn with_same_tokens(&self, run: Native<'a>, call: &Call<'a>, result: Value<'a>) -> Result<'a, Option<Value<'a>>> {
        let parts = |value: Value<'a>| match value {
            Value::List(list) if list.members.get().is_none() => list.to_vec(),
            _ => vec![value],
        };
        let is_pure = matches!(call.this, Value::Text(_))
            && call.positional.iter().all(|argument| !matches!(argument, Value::Function(_) | Value::List(_)))
            && parts(result).iter().all(|part| matches!(part, Value::Text(_)));
        if !is_pure {
            return Ok(None);
        }
        self.outside.given.keeps_tokens.set(true);
        let on_tokens = run(self, call);
        self.outside.given.keeps_tokens.set(false);
        let Ok(on_tokens) = on_tokens else { return Ok(None) };
        let contents = parts(on_tokens).into_iter().map(|part| self.known(part)).collect::<Result<Vec<_>>>()?;
        let wanted = parts(result);
        let is_same = contents.len() == wanted.len() && contents.iter().zip(wanted).all(|(it, other)| it.is(other));
        Ok(is_same.then_some(on_tokens))
    }

    /// Conceals the arguments of a callback, if the built-in function that calls it has revealed a value.
    pub(super) fn conceal_arguments(&self, call: &mut Call<'a>) -> Result<'a, ()> {
        let Some(source) = self.outside.given.revealed.get() else { return Ok(()) };
        call.positional.iter_mut().try_for_each(|value| self.conceal(*value, source).map(|hidden| *value = hidden))
    }

    /// Each text in the value becomes a token. Lists and tables are changed in place, since they have just been made.
    pub fn conceal(&self, value: Value<'a>, source: &OutsideValue<'a>) -> Outcome<'a> {
        let in_table = |table: &Table<'a>, has_data: bool| {
            table.entries().into_iter().try_for_each(|(key, item)| {
                let number = match item {
                    Value::Integer(_) if has_data => self.concealed_number(*source, self.javascript_text(item)?),
                    Value::Number(_) if has_data && !self.is_python() => {
                        self.concealed_number(*source, self.javascript_text(item)?)
                    }
                    _ => None,
                };
                number.map_or_else(|| self.conceal(item, source), Ok).map(|item| table.insert(key, item))
            })
        };
        self.nested(|| match value {
            Value::Text(text) => {
                let (mut parts, mut done) = (Vec::new(), 0);
                for place in token::token_places(self, text).into_iter().chain(std::iter::once(text.len()..text.len()))
                {
                    let before = self.substring(text, done..place.start)?;
                    done = place.end;
                    parts.extend([self.concealed(*source, before), self.substring(text, place)?.into()]);
                }
                self.join(parts, "").map(Value::Text)
            }
            Value::Bytes(bytes) if !bytes.is_empty() && !self.context.assumptions.inlines_all => {
                let copy = self.bytes(bytes);
                if let Value::Bytes(bytes) = copy {
                    let source = self.store(*source);
                    self.outside.given.bytes.borrow_mut().insert(bytes.as_ptr().addr(), (bytes.len(), source));
                }
                Ok(copy)
            }
            Value::List(list) => {
                list.replace(list.to_vec().into_iter().map(|item| self.conceal(item, source)).collect::<Result<_>>()?);
                list.members.get().map_or(Ok(()), |members| in_table(members, false)).map(|()| value)
            }
            Value::Table(table) => in_table(table, true).map(|()| value),
            _ => Ok(value),
        })
    }

    /// Conceals the content of a private file.
    pub fn conceal_file(&self, file: &str, value: Value<'a>) -> Outcome<'a> {
        let name = self.keep(crate::source::path::file_name(file));
        self.conceal(value, &OutsideValue::new(name, Origin::File, self.span.get()))
    }

    /// Whether a text or bytes hold something that is given.
    pub fn is_concealed(&self, value: Value<'a>) -> bool {
        self.source_of_bytes(value).or_else(|| self.first_outside_in(value)).is_some()
    }

    fn source_of_bytes(&self, value: Value<'a>) -> Option<&'a OutsideValue<'a>> {
        let Value::Bytes(bytes) = value else { return None };
        let (address, concealed) = (bytes.as_ptr().addr(), self.outside.given.bytes.borrow());
        let (start, (length, source)) = concealed.range(..=address).next_back()?;
        (address < start + length).then_some(source)
    }

    /// Records that the program reads single bytes of this value.
    pub(super) fn note_single_bytes(&self, bytes: Value<'a>) {
        self.source_of_bytes(bytes).inspect(|source| self.note_character_codes(source));
    }

    fn note_character_codes(&self, source: &OutsideValue<'a>) {
        self.outside.given.character_codes.borrow_mut().get_or_insert_with(|| {
            let message =
                format!("{} is turned into numbers here, which no Terraform variable can hold.", source.subject());
            Diagnostic::error(
                Code::EnvironmentValueTransformed,
                self.span.get(),
                message,
                "Pass it on as text, or write it into the program if it is not a secret.",
            )
        });
    }
}
