//! Values from outside the program, such as environment variables.
//!
//! The program holds a token for each, which becomes a Terraform variable. If the program inspects a value that the
//! user has not given, the machine records a [`Question`], and continues with a placeholder to find more of them.
//! `given` handles the values that the user has given.

use std::collections::BTreeSet;

use super::assumptions::Question;
use super::construct::{Origin, OutsideValue};
use super::object::Scope;
use super::state::{Machine, OutsideState};
use super::table::Table;
use super::token::{self, new_outside_token};
use super::value::{Outcome, Result, Value};
use crate::source::Span;
use crate::source::limits::CODE_OUTSIDE_VALUES;
use crate::synth::environment::Unsupplied;
use crate::synth::syntax::{Annotation, Binary, Collection, Expr, Kind, Piece, Shape};

/// The variables that the library's command line sets for itself, or that only change how it writes its output.
const LIBRARY_SETTINGS: [&str; 4] =
    ["CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS", "CDKTF_LOG_LEVEL", "CDKTF_OUTDIR", "SYNTH_HCL_OUTPUT"];

pub fn is_library_setting(name: &str) -> bool {
    LIBRARY_SETTINGS.contains(&name)
}

impl OutsideState<'_> {
    pub(super) fn record_unsupplied(&self, name: &str, treatment: Unsupplied) {
        let mut unsupplied = self.unsupplied.borrow_mut();
        if unsupplied.get(name) < Some(&treatment) && unsupplied.len() < CODE_OUTSIDE_VALUES {
            unsupplied.insert(name.to_owned(), treatment);
        }
    }
}

impl<'a> OutsideValue<'a> {
    pub fn new(name: &'a str, origin: Origin<'a>, span: Span) -> Self {
        let (content, default, is_never_empty, is_number, is_trimmed, is_in_json) = Default::default();
        Self { name, origin, content, default, is_never_empty, is_number, is_trimmed, is_in_json, span }
    }

    /// Names the value at the start of a sentence.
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

    /// The value that a run continues with after it has recorded a question.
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
        let outside = OutsideValue::new(name, Origin::Environment, self.span.get());
        match self.outside.assigned.get(name).or_else(|| self.supplied(outside)) {
            Some(value) => value,
            None if is_library_setting(name) => Value::Undefined,
            None if name == "PWD" => self.working_folder().into(),
            // `os.homedir()` has an answer wherever a program runs.
            None if self.context.environment.unset_others && name != "HOME" => {
                self.outside.record_unsupplied(name, Unsupplied::TakenAsUnset);
                Value::Undefined
            }
            None => {
                let mut reads = self.outside.reads.borrow_mut();
                if reads.len() < CODE_OUTSIDE_VALUES && !reads.contains_key(name) {
                    reads.insert(name.to_owned(), outside.span);
                }
                self.outside_token(outside)
            }
        }
    }

    /// The value that the user has given, or else the one that this run tries.
    pub fn supplied(&self, outside: OutsideValue<'a>) -> Option<Value<'a>> {
        let Some(given) = self.context.environment.given.get(outside.name) else {
            return self.context.assumptions.choices.get(outside.name).map(|choice| choice.as_deref().into());
        };
        self.outside.record_unsupplied(outside.name, Unsupplied::LeftToTerraform);
        Some(given.as_deref().map(|content| self.concealed(outside, content)).into())
    }

    /// Sets a variable from a `.env` file. A variable that is already set keeps its value, unless `overrides` is true.
    pub fn load_variable(&self, name: &'a str, value: &'a str, overrides: bool) -> Result<'a, ()> {
        let is_given = || self.context.environment.given.get(name).is_some_and(Option::is_some);
        if overrides || !self.outside.assigned.get(name).map_or_else(is_given, |assigned| !assigned.is_undefined()) {
            self.extend(&self.outside.assigned, [(name.into(), self.as_variable(name, value)?)]);
        }
        Ok(())
    }

    /// `process.env[name] = value`
    pub fn assign_variable(&self, name: &'a str, value: Value<'a>) -> Result<'a, ()> {
        let is_from_file = self.first_outside_in(value).is_some_and(|outside| matches!(outside.origin, Origin::File));
        let value = value.as_text().filter(|_| is_from_file).map_or(Ok(value), |text| self.as_variable(name, text))?;
        self.extend(&self.outside.assigned, [(self.known_text(name.into())?.into(), value)]);
        Ok(())
    }

    /// Conceals a text as the given value of an environment variable.
    pub fn as_variable(&self, name: &'a str, text: &'a str) -> Outcome<'a> {
        let source = OutsideValue::new(self.known_text(name.into())?, Origin::Environment, self.span.get());
        self.conceal(self.with_given_contents(text)?.into(), &source)
    }

    /// The token for an outside value. The same value gives the same token each time.
    pub fn outside_token(&self, outside: OutsideValue<'a>) -> Value<'a> {
        if outside.content.is_none() {
            self.outside.record_unsupplied(outside.name, Unsupplied::LeftToTerraform);
        }
        let flags = [outside.is_never_empty, outside.is_number, outside.is_trimmed, outside.is_in_json];
        let key = [
            outside.name.into(),
            outside.content.into(),
            outside.default.into(),
            outside.annotation().is_some().into(),
        ];
        let key = self.sequence(Collection::Tuple, key.into_iter().chain(flags.map(Value::Bool))).into();
        self.outside.tokens.lookup(key).unwrap_or_else(|| {
            let token = new_outside_token(self, self.store(outside));
            self.extend(&self.outside.tokens, [(key, token)]);
            token
        })
    }

    /// The outside value that this value stands for, if it is a token with no text around it.
    pub fn as_outside(&self, value: Value<'a>) -> Option<&'a OutsideValue<'a>> {
        if self.outside.tokens.is_empty() { None } else { token::outside_value_of(self, value) }
    }

    /// The first outside value in a string, or the one that a number stands for.
    pub fn first_outside_in(&self, value: Value<'a>) -> Option<&'a OutsideValue<'a>> {
        match value {
            Value::Text(text) => self.outside_values_in(text).first().map(|(_, outside)| *outside),
            _ => self.as_outside(value),
        }
    }

    pub fn outside_values_in(&self, text: &str) -> Vec<(std::ops::Range<usize>, &'a OutsideValue<'a>)> {
        if self.outside.tokens.is_empty() {
            return Vec::new();
        }
        self.work.set(self.work.get().saturating_add(text.len() / 16));
        token::outside_values_in(self, text)
    }

    /// `Number(value)` for an outside value. `keeps` says whether the conversion leaves a given number unchanged.
    pub fn outside_number(&self, value: Value<'a>, keeps: fn(&str) -> bool) -> Option<Value<'a>> {
        let outside = self.as_outside(value)?;
        if let Some(content) = outside.content {
            return keeps(content).then(|| self.concealed_number(*outside, content)).flatten();
        }
        let default = match outside.default {
            Some(Value::Text(text)) => Some(text.trim().parse::<f64>().ok()?.into()),
            other => other,
        };
        Some(self.outside_token(OutsideValue { default, is_never_empty: false, is_number: true, ..*outside }))
    }

    /// `value.trim()` for an outside value that is not given.
    pub fn outside_trimmed(&self, value: Value<'a>) -> Option<Value<'a>> {
        let outside = self.as_outside(value).filter(|outside| outside.content.is_none() && !outside.is_number)?;
        Some(self.outside_token(OutsideValue { is_trimmed: true, is_never_empty: false, ..*outside }))
    }

    /// `value ?? default` for an outside value. A default without side effects becomes the Terraform variable's
    /// default.
    pub(super) fn or_default(
        &self,
        operator: Binary,
        value: Value<'a>,
        default: &'a Expr,
        scope: &'a Scope<'a>,
    ) -> Outcome<'a> {
        let Some(outside) = self.as_outside(value) else { return Ok(value) };
        let is_or = operator == Binary::Or;
        match (outside.content, outside.default) {
            (None, None) if has_no_side_effects(default) => {
                let default = self.evaluate(default, scope)?;
                let value = self.with_default(value, default)?;
                let defaulted =
                    self.as_outside(value).filter(|outside| is_or && outside.default.is_some_and(is_truthy_default));
                Ok(defaulted
                    .map_or(value, |outside| self.outside_token(OutsideValue { is_never_empty: true, ..*outside })))
            }
            (None, None) => Ok(self.ask_if_set(outside, value)),
            (None, Some(own)) if is_truthy_default(own) => Ok(value),
            _ if !is_or || self.truthy(value)? => Ok(value),
            _ => self.evaluate(default, scope),
        }
    }

    pub fn with_default(&self, value: Value<'a>, default: Value<'a>) -> Outcome<'a> {
        let Some(outside) = self.as_outside(value) else {
            return Ok(if value.is_undefined() { default } else { value });
        };
        let is_constant = match default {
            Value::Text(_) | Value::Integer(_) | Value::Number(_) => !token::is_unresolved(self, default),
            other => matches!(other, Value::Bool(_)) && outside.annotation().is_some(),
        };
        let is_settled = outside.content.is_some() || outside.default.is_some() || default.is_nullish();
        Ok(match is_constant {
            _ if is_settled
                || !is_truthy_default(default) && self.context.assumptions.required.contains(outside.name) =>
            {
                value
            }
            true => self.outside_token(OutsideValue { default: Some(default), ..*outside }),
            false => self.ask_if_set(outside, value),
        })
    }

    /// Records that the program tests whether the value is set. The run continues as if it is, and this returns
    /// `answer`.
    pub fn ask_if_set<T>(&self, outside: &OutsideValue<'a>, answer: T) -> T {
        let is_mandatory = outside.annotation().is_some_and(|annotation| !annotation.is_optional);
        if outside.default.is_none() && !is_mandatory {
            self.ask(outside, |question| question.absent = None);
        }
        answer
    }

    pub(super) fn is_truthy_outside(&self, outside: &OutsideValue<'a>, value: Value<'a>) -> Result<'a, bool> {
        let is_text = outside.annotation().is_none_or(|annotation| annotation.shape == Shape::Text);
        if outside.content.is_some() || outside.is_number || !is_text {
            return self.truthy(self.known(value)?);
        }
        match outside.default {
            Some(_) if outside.is_never_empty => {}
            Some(_) => self.ask(outside, |_| {}),
            None => self.ask_if_set(outside, ()),
        }
        Ok(true)
    }

    /// Resolves an outside value only as far as a comparison with `other` needs.
    pub(super) fn compared(&self, value: Value<'a>, other: Value<'a>) -> Outcome<'a> {
        match (self.as_outside(value).filter(|outside| outside.content.is_none()), other) {
            (Some(outside), Value::Undefined | Value::Null) => self.ask_if_set(outside, ()),
            (Some(outside), Value::Text("")) if !outside.is_number => self.ask(outside, |_| {}),
            (Some(outside), Value::Text(text)) if self.first_outside_in(other).is_none() => {
                self.ask(outside, |question| _ = question.candidates.insert(text.to_owned()));
                return self.known(value);
            }
            _ if other.is_nullish() || other.address().is_some() => {}
            _ => return self.known(value),
        }
        Ok(value)
    }

    /// Records that the program needs the content of a value that is not given, and returns a placeholder.
    pub(super) fn ask_for(&self, outside: &OutsideValue<'a>) -> Value<'a> {
        self.ask(outside, |question| {
            if !std::mem::replace(&mut question.needs_content, true) {
                question.asked_at = self.span.get();
            }
        });
        outside.placeholder(self)
    }

    /// If an outside value is looked up in a table, records the table's keys as candidates for that value.
    pub(super) fn add_candidate_keys(&self, key: Value<'a>, table: Option<&Table<'a>>) {
        if let Some((outside, table)) = self.as_outside(key).zip(table) {
            self.ask(outside, |question| {
                if question.candidates.is_empty() {
                    question.candidates.extend(table.fields().into_iter().take(16).map(|(key, _)| key.to_owned()));
                }
            });
        }
    }

    fn ask(&self, outside: &OutsideValue<'a>, add: impl FnOnce(&mut Question)) {
        let mut questions = self.outside.questions.borrow_mut();
        if outside.content.is_some() || questions.len() >= CODE_OUTSIDE_VALUES && !questions.contains_key(outside.name)
        {
            return;
        }
        add(questions.entry(outside.name.to_owned()).or_insert_with(|| Question {
            subject: outside.subject(),
            read_at: outside.span,
            asked_at: self.span.get(),
            needs_content: !matches!(outside.origin, Origin::Environment),
            absent: Some(String::new()),
            candidates: BTreeSet::new(),
            can_be_unset: !matches!(outside.origin, Origin::Call(_)),
            is_optional: outside.annotation().is_some_and(|annotation| annotation.is_optional),
        }));
    }
}

fn is_truthy_default(default: Value<'_>) -> bool {
    !matches!(default, Value::Text("") | Value::Bool(false)) && default.as_number() != Some(0.0)
}

fn has_no_side_effects(expression: &Expr) -> bool {
    match &expression.kind {
        Kind::Text(_) | Kind::Number(_) | Kind::Integer(_) | Kind::Bool(_) => true,
        Kind::Name(_) | Kind::Undefined | Kind::Null => true,
        Kind::Member(inner, _) | Kind::Chain(inner) | Kind::Optional(inner) => has_no_side_effects(inner),
        Kind::Index(left, right) | Kind::Binary(Binary::Or | Binary::Coalesce | Binary::Add, left, right) => {
            has_no_side_effects(left) && has_no_side_effects(right)
        }
        Kind::Template(pieces) => pieces.iter().all(|piece| match piece {
            Piece::Text(_) => true,
            Piece::Value { value, .. } => has_no_side_effects(value),
        }),
        _ => false,
    }
}
