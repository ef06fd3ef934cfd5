//! Values from outside the program, such as environment variables.
//!
//! Each travels as a token, and ends as a Terraform variable. If the program looks into one that the user has not given,
//! that is noted as a [`Question`], and the run goes on with a placeholder to find more of them. `given` has the others.

use std::collections::BTreeSet;

use super::assumptions::Question;
use super::construct::{Origin, Outsider};
use super::object::Scope;
use super::state::{Machine, Outside};
use super::table::Table;
use super::token::{self, new_outside_token};
use super::value::{Outcome, Result, Value};
use crate::source::Span;
use crate::source::limits::CODE_OUTSIDE_VALUES;
use crate::synth::environment::Unsupplied;
use crate::synth::syntax::{Annotation, Binary, Collection, Expr, Kind, Piece, Shape};

/// Those that the library's command line sets for itself, or that only change how it writes.
const LIBRARY_SETTINGS: [&str; 4] =
    ["CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS", "CDKTF_LOG_LEVEL", "CDKTF_OUTDIR", "SYNTH_HCL_OUTPUT"];

pub fn is_library_setting(name: &str) -> bool {
    LIBRARY_SETTINGS.contains(&name)
}

impl Outside<'_> {
    pub(super) fn meet(&self, name: &str, fate: Unsupplied) {
        let mut met = self.met.borrow_mut();
        if met.get(name) < Some(&fate) && met.len() < CODE_OUTSIDE_VALUES {
            met.insert(name.to_owned(), fate);
        }
    }
}

impl<'a> Outsider<'a> {
    pub fn new(name: &'a str, origin: Origin<'a>, span: Span) -> Self {
        let (content, default, is_never_empty, is_number, is_trimmed, is_in_json) = Default::default();
        Self { name, origin, content, default, is_never_empty, is_number, is_trimmed, is_in_json, span }
    }

    /// As a sentence starts with it.
    pub fn subject(&self) -> String {
        match self.origin {
            Origin::Environment => format!("The environment variable {}", self.name),
            Origin::Call(call) => format!("The result of {call}"),
            Origin::File => format!("A value from the file {}", self.name),
            Origin::Argument(_) => format!("The argument {}", self.name),
        }
    }

    pub fn annotation(&self) -> Option<&'a Annotation> {
        if let Origin::Argument(annotation) = self.origin { Some(annotation) } else { None }
    }

    /// What a run goes on with, once it is known that the user must be asked.
    fn placeholder(&self, m: &Machine<'a>) -> Value<'a> {
        match (self.default, self.annotation().map(|annotation| &annotation.shape)) {
            (Some(default), _) => default,
            _ if self.is_number => Value::Integer(1),
            (_, Some(Shape::Bool)) => true.into(),
            (_, Some(Shape::List(_))) => m.list([]),
            (_, Some(Shape::Map(_))) => m.record([]).into(),
            _ => self.name.into(),
        }
    }
}

impl<'a> Machine<'a> {
    pub fn environment_variable(&self, name: &'a str) -> Value<'a> {
        let outsider = Outsider::new(name, Origin::Environment, self.span.get());
        match self.outside.assigned.get(name).or_else(|| self.supplied(outsider)) {
            Some(value) => value,
            None if is_library_setting(name) => Value::Undefined,
            None if name == "PWD" => self.working_folder().into(),
            // `os.homedir()` has an answer wherever a program runs.
            None if self.setting.environment.unset_others && name != "HOME" => {
                self.outside.meet(name, Unsupplied::TakenAsUnset);
                Value::Undefined
            }
            None => {
                let mut reads = self.outside.reads.borrow_mut();
                if reads.len() < CODE_OUTSIDE_VALUES && !reads.contains_key(name) {
                    reads.insert(name.to_owned(), outsider.span);
                }
                self.stand_in(outsider)
            }
        }
    }

    /// What the user has said of it, or what this run tries.
    pub fn supplied(&self, outsider: Outsider<'a>) -> Option<Value<'a>> {
        let Some(given) = self.setting.environment.given.get(outsider.name) else {
            return self.setting.assumptions.choices.get(outsider.name).map(|choice| choice.as_deref().into());
        };
        self.outside.meet(outsider.name, Unsupplied::LeftToTerraform);
        Some(given.as_deref().map(|content| self.concealed(outsider, content)).into())
    }

    /// A variable of a `.env` file. Unless it overrides, one that is set stays.
    pub fn load_variable(&self, name: &'a str, value: &'a str, overrides: bool) -> Result<'a, ()> {
        let is_given = || self.setting.environment.given.get(name).is_some_and(Option::is_some);
        if overrides || !self.outside.assigned.get(name).map_or_else(is_given, |it| !it.is_undefined()) {
            self.extend(&self.outside.assigned, [(name.into(), self.as_variable(name, value)?)]);
        }
        Ok(())
    }

    /// `process.env[name] = value`
    pub fn assign_variable(&self, name: &'a str, value: Value<'a>) -> Result<'a, ()> {
        let is_from_file = self.outsider_in(value).is_some_and(|outsider| matches!(outsider.origin, Origin::File));
        let value = value.as_text().filter(|_| is_from_file).map_or(Ok(value), |text| self.as_variable(name, text))?;
        self.extend(&self.outside.assigned, [(self.known_text(name.into())?.into(), value)]);
        Ok(())
    }

    /// A text as the given value of an environment variable.
    pub fn as_variable(&self, name: &'a str, text: &'a str) -> Outcome<'a> {
        let source = Outsider::new(self.known_text(name.into())?, Origin::Environment, self.span.get());
        self.conceal(self.with_given_contents(text)?.into(), &source)
    }

    /// The same outsider gives the same token each time.
    pub fn stand_in(&self, outsider: Outsider<'a>) -> Value<'a> {
        if outsider.content.is_none() {
            self.outside.meet(outsider.name, Unsupplied::LeftToTerraform);
        }
        let flags = [outsider.is_never_empty, outsider.is_number, outsider.is_trimmed, outsider.is_in_json];
        let key = [
            outsider.name.into(),
            outsider.content.into(),
            outsider.default.into(),
            outsider.annotation().is_some().into(),
        ];
        let key = self.sequence(Collection::Tuple, key.into_iter().chain(flags.map(Value::Bool))).into();
        self.outside.tokens.lookup(key).unwrap_or_else(|| {
            let token = new_outside_token(self, self.store(outsider));
            self.extend(&self.outside.tokens, [(key, token)]);
            token
        })
    }

    /// The outsider that this value is, with nothing around it.
    pub fn outsider(&self, value: Value<'a>) -> Option<&'a Outsider<'a>> {
        if self.outside.tokens.is_empty() { None } else { token::as_outsider(self, value) }
    }

    /// Any outsider in a string or a number.
    pub fn outsider_in(&self, value: Value<'a>) -> Option<&'a Outsider<'a>> {
        match value {
            Value::Text(text) => self.outsiders_in(text).first().map(|(_, outsider)| *outsider),
            _ => self.outsider(value),
        }
    }

    pub fn outsiders_in(&self, text: &str) -> Vec<(std::ops::Range<usize>, &'a Outsider<'a>)> {
        if self.outside.tokens.is_empty() {
            return Vec::new();
        }
        self.work.set(self.work.get().saturating_add(text.len() / 16));
        token::outsiders_in(self, text)
    }

    /// `Number(value)`, if the value is an outsider. `keeps` says whether the conversion leaves a given number as it is.
    pub fn outside_number(&self, value: Value<'a>, keeps: fn(&str) -> bool) -> Option<Value<'a>> {
        let outsider = self.outsider(value)?;
        if let Some(content) = outsider.content {
            return keeps(content).then(|| self.concealed_number(*outsider, content)).flatten();
        }
        let default = match outsider.default {
            Some(Value::Text(text)) => Some(text.trim().parse::<f64>().ok()?.into()),
            other => other,
        };
        Some(self.stand_in(Outsider { default, is_never_empty: false, is_number: true, ..*outsider }))
    }

    /// `value.trim()`, if the value is an outsider that is not given.
    pub fn outside_trimmed(&self, value: Value<'a>) -> Option<Value<'a>> {
        let outsider = self.outsider(value).filter(|outsider| outsider.content.is_none() && !outsider.is_number)?;
        Some(self.stand_in(Outsider { is_trimmed: true, is_never_empty: false, ..*outsider }))
    }

    /// `value ?? default`, where the value is an outsider. A default that only names a value becomes the variable's.
    pub(super) fn or_default(
        &self,
        operator: Binary,
        value: Value<'a>,
        default: &'a Expr,
        scope: &'a Scope<'a>,
    ) -> Outcome<'a> {
        let Some(outsider) = self.outsider(value) else { return Ok(value) };
        let is_or = operator == Binary::Or;
        match (outsider.content, outsider.default) {
            (None, None) if only_reads(default) => {
                let default = self.evaluate(default, scope)?;
                let value = self.with_default(value, default)?;
                let defaulted = self.outsider(value).filter(|it| is_or && it.default.is_some_and(is_filled));
                Ok(defaulted.map_or(value, |outsider| self.stand_in(Outsider { is_never_empty: true, ..*outsider })))
            }
            (None, None) => Ok(self.ask_if_set(outsider, value)),
            (None, Some(own)) if is_filled(own) => Ok(value),
            _ if !is_or || self.truthy(value)? => Ok(value),
            _ => self.evaluate(default, scope),
        }
    }

    pub fn with_default(&self, value: Value<'a>, default: Value<'a>) -> Outcome<'a> {
        let Some(outsider) = self.outsider(value) else {
            return Ok(if value.is_undefined() { default } else { value });
        };
        let is_constant = match default {
            Value::Text(_) | Value::Integer(_) | Value::Number(_) => !token::is_unresolved(self, default),
            other => matches!(other, Value::Bool(_)) && outsider.annotation().is_some(),
        };
        let is_settled = outsider.content.is_some() || outsider.default.is_some() || default.is_nullish();
        Ok(match is_constant {
            _ if is_settled || !is_filled(default) && self.setting.assumptions.required.contains(outsider.name) => {
                value
            }
            true => self.stand_in(Outsider { default: Some(default), ..*outsider }),
            false => self.ask_if_set(outsider, value),
        })
    }

    /// The program tests whether it is null or undefined. The run goes on as if it is not, with `answer`.
    pub fn ask_if_set<T>(&self, outsider: &Outsider<'a>, answer: T) -> T {
        let is_mandatory = outsider.annotation().is_some_and(|annotation| !annotation.is_optional);
        if outsider.default.is_none() && !is_mandatory {
            self.ask(outsider, |question| question.absent = None);
        }
        answer
    }

    pub(super) fn is_truthy_outsider(&self, outsider: &Outsider<'a>, value: Value<'a>) -> Result<'a, bool> {
        let is_text = outsider.annotation().is_none_or(|annotation| annotation.shape == Shape::Text);
        if outsider.content.is_some() || outsider.is_number || !is_text {
            return self.truthy(self.known(value)?);
        }
        match outsider.default {
            Some(_) if outsider.is_never_empty => {}
            Some(_) => self.ask(outsider, |_| {}),
            None => self.ask_if_set(outsider, ()),
        }
        Ok(true)
    }

    /// The value, as far as a comparison with `other` needs to know it.
    pub(super) fn compared(&self, value: Value<'a>, other: Value<'a>) -> Outcome<'a> {
        match (self.outsider(value).filter(|outsider| outsider.content.is_none()), other) {
            (Some(outsider), Value::Undefined | Value::Null) => self.ask_if_set(outsider, ()),
            (Some(outsider), Value::Text("")) if !outsider.is_number => self.ask(outsider, |_| {}),
            (Some(outsider), Value::Text(text)) if self.outsider_in(other).is_none() => {
                self.ask(outsider, |question| _ = question.candidates.insert(text.to_owned()));
                return self.known(value);
            }
            _ if other.is_nullish() || other.address().is_some() => {}
            _ => return self.known(value),
        }
        Ok(value)
    }

    /// The content of an outsider that is not given is needed.
    pub(super) fn ask_for(&self, outsider: &Outsider<'a>) -> Value<'a> {
        self.ask(outsider, |question| {
            if !std::mem::replace(&mut question.needs_content, true) {
                question.asked_at = self.span.get();
            }
        });
        outsider.placeholder(self)
    }

    /// A table is searched for a key that is an outsider.
    pub(super) fn offer_keys(&self, key: Value<'a>, table: Option<&Table<'a>>) {
        if let Some((outsider, table)) = self.outsider(key).zip(table) {
            self.ask(outsider, |question| {
                if question.candidates.is_empty() {
                    question.candidates.extend(table.fields().into_iter().take(16).map(|(key, _)| key.to_owned()));
                }
            });
        }
    }

    fn ask(&self, outsider: &Outsider<'a>, add: impl FnOnce(&mut Question)) {
        let mut questions = self.outside.questions.borrow_mut();
        if outsider.content.is_some()
            || questions.len() >= CODE_OUTSIDE_VALUES && !questions.contains_key(outsider.name)
        {
            return;
        }
        add(questions.entry(outsider.name.to_owned()).or_insert_with(|| Question {
            subject: outsider.subject(),
            read_at: outsider.span,
            asked_at: self.span.get(),
            needs_content: !matches!(outsider.origin, Origin::Environment),
            absent: Some(String::new()),
            candidates: BTreeSet::new(),
            can_be_unset: !matches!(outsider.origin, Origin::Call(_)),
            is_optional: outsider.annotation().is_some_and(|annotation| annotation.is_optional),
        }));
    }
}

fn is_filled(default: Value<'_>) -> bool {
    !matches!(default, Value::Text("") | Value::Bool(false)) && default.as_number() != Some(0.0)
}

fn only_reads(expression: &Expr) -> bool {
    match &expression.kind {
        Kind::Text(_) | Kind::Number(_) | Kind::Integer(_) | Kind::Bool(_) => true,
        Kind::Name(_) | Kind::Undefined | Kind::Null => true,
        Kind::Member(inner, _) | Kind::Chain(inner) | Kind::Optional(inner) => only_reads(inner),
        Kind::Index(left, right) | Kind::Binary(Binary::Or | Binary::Coalesce | Binary::Add, left, right) => {
            only_reads(left) && only_reads(right)
        }
        Kind::Template(pieces) => pieces.iter().all(|piece| match piece {
            Piece::Text(_) => true,
            Piece::Value { value, .. } => only_reads(value),
        }),
        _ => false,
    }
}
