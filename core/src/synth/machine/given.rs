//! The values that the user or a `.env` file gives. They may be secrets, so the program holds tokens in their place.
//!
//! There are three ways to get at the content:
//! - [`Machine::known`], for a test. Nothing of the content is in its result.
//! - [`Machine::opened`], to compute with it. What the expression or the built-in function then gives is concealed again.
//! - [`Machine::plain`], where it decides the structure. It is taken: the next run has it written out.

use super::assumptions::GivenValue;
use super::construct::{Origin, Outsider};
use super::object::{Call, Native};
use super::state::Machine;
use super::table::Table;
use super::text::number_text;
use super::token;
use super::value::{Outcome, Result, Value};
use crate::secrecy::{is_literal_secret, names_secret};
use crate::source::{Code, Diagnostic};

const CODE_FUNCTIONS: [&str; 3] = ["charCodeAt", "codePointAt", "ord"];

impl Outsider<'_> {
    /// For marking a variable as sensitive.
    pub fn may_be_secret(&self) -> bool {
        names_secret(self.name) || self.is_surely_secret()
    }

    /// Such a value is never written out.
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
    /// The value with the content of each outsider in it.
    pub fn known(&self, value: Value<'a>) -> Outcome<'a> {
        self.substituted(value, |_| Ok(()))
    }

    pub fn opened(&self, value: Value<'a>) -> Outcome<'a> {
        let open = |outsider| self.outside.given.opened.set(Some(outsider));
        match (value, self.source_of_bytes(value)) {
            (Value::Bytes(bytes), Some(source)) => {
                open(source);
                self.spend(bytes.len() / 16).map(|()| self.bytes(bytes))
            }
            _ => self.substituted(value, |outsider| {
                open(outsider);
                Ok(())
            }),
        }
    }

    /// The value, where it decides the structure.
    pub fn plain(&self, value: Value<'a>) -> Outcome<'a> {
        self.substituted(value, |outsider| self.take(outsider))
    }

    pub fn known_text(&self, value: Value<'a>) -> Result<'a, &'a str> {
        self.text_by(value, Self::known)
    }

    pub fn opened_text(&self, value: Value<'a>) -> Result<'a, &'a str> {
        self.text_by(value, Self::opened)
    }

    pub fn plain_text(&self, value: Value<'a>) -> Result<'a, &'a str> {
        self.text_by(value, Self::plain)
    }

    /// The opened content of what must be a string already.
    pub fn string(&self, value: Value<'a>) -> Result<'a, &'a str> {
        self.opened(value.primitive())?.as_text().ok_or_else(|| self.mistyped("a string", value))
    }

    fn text_by(&self, value: Value<'a>, read: fn(&Self, Value<'a>) -> Outcome<'a>) -> Result<'a, &'a str> {
        let text = value.as_text().map_or_else(|| self.to_text(value), Ok)?;
        self.to_text(read(self, text.into())?)
    }

    /// `each` is called with the outsiders that are given.
    fn substituted(&self, value: Value<'a>, each: impl Fn(&'a Outsider<'a>) -> Result<'a, ()>) -> Outcome<'a> {
        let value = if let Value::Unknown(unknown) = value { self.unknown_text(unknown)?.into() } else { value };
        if self.outside.given.is_blind.get() {
            return Ok(value);
        }
        let content = |outsider: &'a Outsider<'a>| match outsider.content {
            Some(content) => each(outsider).map(|()| self.content_value(outsider, content)),
            None => Ok(self.ask_for(outsider)),
        };
        match value {
            Value::Text(text) => {
                self.rewritten(text, |outsider| self.to_text(content(outsider)?).map(Some)).map(Value::Text)
            }
            _ => self.outsider(value).map_or(Ok(value), content),
        }
    }

    fn content_value(&self, outsider: &Outsider<'a>, content: &'a str) -> Value<'a> {
        match (content.parse::<i64>(), content.parse::<f64>()) {
            (Ok(integer), _) if outsider.is_number => integer.into(),
            (_, Ok(number)) if outsider.is_number => number.into(),
            _ => content.into(),
        }
    }

    /// The text with something else for each outsider that `other` has something for.
    pub fn rewritten(
        &self,
        text: &'a str,
        other: impl Fn(&'a Outsider<'a>) -> Result<'a, Option<&'a str>>,
    ) -> Result<'a, &'a str> {
        let (mut parts, mut done) = (Vec::new(), 0);
        for (place, outsider) in self.outsiders_in(text) {
            if let Some(other) = other(outsider)? {
                parts.extend([text.get(done..place.start).unwrap_or_default(), other]);
                done = place.end;
            }
        }
        if parts.is_empty() {
            return Ok(text);
        }
        parts.extend(text.get(done..));
        self.join(parts.into_iter().map(Value::Text), "")
    }

    /// Those that are not given stay tokens.
    pub fn with_given_contents(&self, text: &'a str) -> Result<'a, &'a str> {
        self.rewritten(text, |outsider| Ok(outsider.content))
    }

    fn take(&self, outsider: &Outsider<'a>) -> Result<'a, ()> {
        if outsider.is_surely_secret() {
            return Err(self.stop(
                Code::SecretInResult,
                format!("{} looks like a secret, and here it would be written into the result.", outsider.subject()),
                "Terraform allows no variable here. Take it out of this place, or write it into the program if it is no secret.",
            ));
        }
        self.outside.given.taken.borrow_mut().extend(outsider.given());
        Ok(())
    }

    /// The program has the same text itself, or needs it in a path, so there is nothing to hide.
    pub fn take_unless_secret(&self, value: Value<'a>) {
        // Single characters could be put together again.
        let is_word = |outsider: &&Outsider| outsider.content.is_some_and(|content| content.chars().nth(1).is_some());
        if let Some(outsider) = self.outsider(value).filter(is_word).filter(|outsider| !outsider.is_surely_secret()) {
            self.outside.given.taken.borrow_mut().extend(outsider.given());
        }
    }

    /// The operand of arithmetic. A given number that is computed with is taken, as a number only.
    pub(super) fn computed(&self, value: Value<'a>) -> Outcome<'a> {
        self.substituted(value, |outsider| match outsider.content.map(|content| content.trim().parse::<f64>()) {
            Some(Ok(_)) => self.take(&Outsider { is_number: true, ..*outsider }),
            _ => Ok(()),
        })
    }

    pub(super) fn note_doubtful(&self, value: Value<'a>) {
        if !self.outside.given.contents.borrow().is_empty() {
            let outsider = self.outsider_in(value).filter(|outsider| !outsider.is_surely_secret());
            self.outside.given.doubtful.borrow_mut().extend(outsider.and_then(Outsider::given));
        }
    }

    /// The token for a content, unless that is taken.
    pub fn concealed(&self, source: Outsider<'a>, content: &'a str) -> Value<'a> {
        self.token_for(Outsider { content: Some(content), is_number: false, ..source }).unwrap_or(content.into())
    }

    /// `None` if it is taken, or if a number would be written in another way.
    pub(super) fn concealed_number(&self, source: Outsider<'a>, content: &'a str) -> Option<Value<'a>> {
        content
            .parse::<f64>()
            .ok()
            .filter(|number| number_text(*number) == content && !content.contains(['e', 'I', 'N']))?;
        let token = self.token_for(Outsider { content: Some(content), is_number: true, ..source })?;
        self.note_doubtful(token);
        Some(token)
    }

    fn token_for(&self, outsider: Outsider<'a>) -> Option<Value<'a>> {
        let (assumptions, content) = (self.setting.assumptions, outsider.content?);
        self.work.set(self.work.get().saturating_add(16 + content.len() / 8));
        if content.is_empty() || assumptions.takes_all || assumptions.taken.contains(&outsider.given()?) {
            return None;
        }
        self.outside.given.contents.borrow_mut().entry(content).or_insert(outsider.name);
        Some(self.stand_in(outsider))
    }

    /// Runs an expression or a built-in function, and conceals its result if it has opened something.
    #[inline]
    pub fn concealing(&self, work: impl FnOnce() -> Outcome<'a>) -> Outcome<'a> {
        match self.watching(work) {
            (Ok(result), Some(source)) => self.conceal(result, source),
            (result, _) => result,
        }
    }

    #[inline]
    fn watching(&self, work: impl FnOnce() -> Outcome<'a>) -> (Outcome<'a>, Option<&'a Outsider<'a>>) {
        let outer = self.outside.given.opened.take();
        let result = work();
        (result, self.outside.given.opened.replace(outer))
    }

    pub(super) fn run_concealing(&self, run: Native<'a>, call: &Call<'a>) -> Outcome<'a> {
        let (result, source) = match self.watching(|| run(self, call)) {
            (Ok(result), Some(source)) => (result, source),
            (result, _) => return result,
        };
        if CODE_FUNCTIONS.contains(&call.name) {
            self.note_character_codes(source);
        }
        self.with_same_tokens(run, call, result)?.map_or_else(|| self.conceal(result, source), Ok)
    }

    /// What a method of strings makes of the tokens themselves, if that says the same as its result.
    fn with_same_tokens(&self, run: Native<'a>, call: &Call<'a>, result: Value<'a>) -> Result<'a, Option<Value<'a>>> {
        let parts = |value: Value<'a>| match value {
            Value::List(list) if list.members.get().is_none() => list.to_vec(),
            _ => vec![value],
        };
        let is_pure = matches!(call.this, Value::Text(_))
            && call.positional.iter().all(|it| !matches!(it, Value::Function(_) | Value::List(_)))
            && parts(result).iter().all(|part| matches!(part, Value::Text(_)));
        if !is_pure {
            return Ok(None);
        }
        self.outside.given.is_blind.set(true);
        let blind = run(self, call);
        self.outside.given.is_blind.set(false);
        let Ok(blind) = blind else { return Ok(None) };
        let contents = parts(blind).into_iter().map(|part| self.known(part)).collect::<Result<Vec<_>>>()?;
        let wanted = parts(result);
        let is_same = contents.len() == wanted.len() && contents.iter().zip(wanted).all(|(it, other)| it.is(other));
        Ok(is_same.then_some(blind))
    }

    /// A built-in function that has opened something calls one of the program's.
    pub(super) fn conceal_arguments(&self, call: &mut Call<'a>) -> Result<'a, ()> {
        let Some(source) = self.outside.given.opened.get() else { return Ok(()) };
        call.positional.iter_mut().try_for_each(|value| self.conceal(*value, source).map(|hidden| *value = hidden))
    }

    /// Each text in the value becomes a token. Lists and tables are changed in place, since they have just been made.
    pub fn conceal(&self, value: Value<'a>, source: &Outsider<'a>) -> Outcome<'a> {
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
                    let before = text.get(done..place.start).unwrap_or_default();
                    done = place.end;
                    parts.extend([self.concealed(*source, before), text.get(place).into()]);
                }
                self.join(parts, "").map(Value::Text)
            }
            Value::Bytes(bytes) if !bytes.is_empty() && !self.setting.assumptions.takes_all => {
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

    /// What a file that is made to hold secrets has in it.
    pub fn conceal_file(&self, file: &str, value: Value<'a>) -> Outcome<'a> {
        let name = self.keep(crate::source::path::file_name(file));
        self.conceal(value, &Outsider::new(name, Origin::File, self.span.get()))
    }

    /// Whether a text or bytes hold something that is given.
    pub fn is_concealed(&self, value: Value<'a>) -> bool {
        self.source_of_bytes(value).or_else(|| self.outsider_in(value)).is_some()
    }

    fn source_of_bytes(&self, value: Value<'a>) -> Option<&'a Outsider<'a>> {
        let Value::Bytes(bytes) = value else { return None };
        let (address, concealed) = (bytes.as_ptr().addr(), self.outside.given.bytes.borrow());
        let (start, (length, source)) = concealed.range(..=address).next_back()?;
        (address < start + length).then_some(source)
    }

    /// The program takes single bytes of these.
    pub(super) fn note_single_bytes(&self, bytes: Value<'a>) {
        self.source_of_bytes(bytes).inspect(|source| self.note_character_codes(source));
    }

    fn note_character_codes(&self, source: &Outsider<'a>) {
        self.outside.given.character_codes.borrow_mut().get_or_insert_with(|| {
            let message =
                format!("{} is turned into numbers here, which no Terraform variable can hold.", source.subject());
            Diagnostic::error(
                Code::EnvironmentValueTransformed,
                self.span.get(),
                message,
                "Pass it on as text, or write it into the program if it is no secret.",
            )
        });
    }
}
