//! Values from outside the program, such as environment variables.
//!
//! One that the user has not supplied travels as a token, and ends as a Terraform variable. If the program looks into it,
//! the evaluation starts again with it unset, where that is a way to run the program. Otherwise the user is asked for it.

use std::cell::{Cell, RefCell};

use super::scope::Scope;
use super::{Fault, Machine, Need, Outcome, Result, Table, Value};
use crate::config::secrets::names_secret;
use crate::source::{Diagnostic, Span};
use crate::synth::syntax::{Binary, Expr, Kind};
use crate::synth::{OutsideValues, Unsupplied, library};

#[derive(Default)]
pub struct Outside<'a> {
    /// The environment variables that the program has set itself.
    pub assigned: Table<'a>,
    /// Where the program first went through a Python set without sorting it.
    pub unordered: Cell<Option<Span>>,
    /// The last variable that was read and is taken as unset.
    pub last_unset: Cell<Option<&'a str>>,
    pub met: RefCell<OutsideValues>,
    /// The secrets that a `.env` file sets.
    withheld: Table<'a>,
    known: Table<'a>,
    pub(super) names: RefCell<Vec<&'a str>>,
}

#[derive(Clone, Copy)]
pub struct Outsider<'a> {
    /// What the user supplies it as.
    pub name: &'a str,
    /// The call that it is the result of, unless it is an environment variable.
    pub origin: Option<&'a str>,
    pub default: Option<Value<'a>>,
    pub is_number: bool,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Assumption {
    Unset,
    /// The program fails without it.
    Set,
}

/// What a variable is compared with when it is a switch, which is off unless someone sets it.
const SWITCH_WORDS: [&str; 9] = ["", "true", "false", "1", "0", "yes", "no", "on", "off"];

/// A loop can make up names without end, and each is offered to the user.
const MOST_MET: usize = 500;

impl Outside<'_> {
    pub(super) fn meet(&self, name: &str, fate: Unsupplied) {
        let mut met = self.met.borrow_mut();
        if met.get(name) < Some(&fate) && (met.len() < MOST_MET || fate == Unsupplied::Needed) {
            met.insert(name.to_owned(), fate);
        }
    }
}

impl Outsider<'_> {
    pub fn is_secret(&self) -> bool {
        names_secret(self.name)
    }
}

impl<'a> Machine<'a> {
    pub fn environment_variable(&self, name: &'a str) -> Value<'a> {
        let outsider = Outsider { name, origin: None, default: None, is_number: false, span: self.span.get() };
        match (self.outside.assigned.get(name), self.setting.environment.given.get(name)) {
            (Some(value), _) => value,
            (None, Some(supplied)) => {
                self.outside.meet(name, Unsupplied::LeftToTerraform);
                supplied.as_deref().into()
            }
            // The library's own settings.
            _ if name.starts_with("CDKTF_") || name == "SYNTH_HCL_OUTPUT" => Value::Undefined,
            _ if name == "PWD" => self.working_folder().into(),
            _ if self.setting.environment.unset_others && self.outside.withheld.get(name).is_none() => {
                self.outside.meet(name, Unsupplied::TakenAsUnset);
                Value::Undefined
            }
            _ if self.setting.assumptions.get(name) == Some(&Assumption::Unset) => {
                self.outside.last_unset.set(Some(name));
                self.outside.meet(name, Unsupplied::TakenAsUnset);
                self.warn(
                    format!(
                        "What this program makes depends on the environment variable {name}. It is taken as not set."
                    ),
                    format!(
                        "Supply the value that you deploy with (--env {name}=VALUE), or confirm it (--unset {name})."
                    ),
                );
                Value::Undefined
            }
            _ => self.stand_in(outsider),
        }
    }

    /// Takes the values of a `.env` file, except secrets, which stay variables.
    pub fn load_environment(&self, variables: Vec<(&'a str, &'a str)>) {
        for (name, value) in variables {
            if !self.setting.environment.given.contains_key(name) && self.outside.assigned.get(name).is_none() {
                let is_withheld = names_secret(name) && !value.is_empty();
                self.extend(
                    if is_withheld { &self.outside.withheld } else { &self.outside.assigned },
                    [(name.into(), value.into())],
                );
            }
        }
    }

    /// The same outsider gives the same token each time.
    pub(super) fn stand_in(&self, outsider: Outsider<'a>) -> Value<'a> {
        self.outside.meet(outsider.name, Unsupplied::LeftToTerraform);
        let key = [outsider.name.into(), outsider.default.unwrap_or(Value::Null), outsider.is_number.into()];
        let key = self.sequence(crate::synth::syntax::Collection::Tuple, key).into();
        self.outside.known.lookup(key).unwrap_or_else(|| {
            let token = library::outside_token(self, self.store(outsider));
            self.outside.known.insert(key, token);
            token
        })
    }

    /// The outsider that this value is, with nothing around it.
    pub fn outsider(&self, value: Value<'a>) -> Option<&'a Outsider<'a>> {
        if self.outside.known.is_empty() { None } else { library::as_outsider(self, value) }
    }

    /// Any outsider in a string or a number.
    pub fn outsider_in(&self, value: Value<'a>) -> Option<&'a Outsider<'a>> {
        if self.outside.known.is_empty() {
            return None;
        }
        self.work.set(self.work.get().saturating_add(value.as_text().map_or(0, |text| text.len() / 16)));
        library::outsider_in(self, value)
    }

    /// `Number(value)`, if the value is an outsider.
    pub fn outside_number(&self, value: Value<'a>) -> Option<Value<'a>> {
        let outsider = self.outsider(value)?;
        let default = match outsider.default {
            Some(Value::Text(text)) => Some(text.trim().parse::<f64>().ok()?.into()),
            other => other,
        };
        Some(self.stand_in(Outsider { default, is_number: true, ..*outsider }))
    }

    /// `value ?? default`, where the value is an outsider. A default that only names a value becomes the variable's.
    pub(super) fn or_default(&self, value: Value<'a>, default: &'a Expr, scope: &'a Scope<'a>) -> Outcome<'a> {
        match self.outsider(value) {
            Some(outsider) if outsider.default.is_none() && only_reads(default) => {
                self.with_default(value, self.evaluate(default, scope)?)
            }
            _ => self.truthy(value).map(|_| value),
        }
    }

    pub fn with_default(&self, value: Value<'a>, default: Value<'a>) -> Outcome<'a> {
        let is_constant = matches!(default, Value::Text(_) | Value::Integer(_) | Value::Number(_))
            && !library::is_unresolved(self, default);
        match self.outsider(value) {
            None if value.is_undefined() => Ok(default),
            Some(outsider) if is_constant && self.outsider_in(default).is_none() => {
                Ok(self.stand_in(Outsider { default: Some(default), ..*outsider }))
            }
            Some(outsider) if !default.is_nullish() => self.ask_if_set(outsider).map(|()| value),
            _ => Ok(value),
        }
    }

    /// Goes on only if it can be taken as set.
    pub fn ask_if_set(&self, outsider: &Outsider<'a>) -> Result<'a, ()> {
        match outsider.origin {
            _ if outsider.default.is_some_and(|default| !default.is("".into())) => Ok(()),
            Some(_) => Err(self.ask_for(outsider)),
            _ if self.is_taken_as_set(outsider) => Ok(()),
            _ => Err(Fault::Restart(Box::new(Need::Unset(outsider.name.to_owned())))),
        }
    }

    /// The value, where its content matters.
    pub fn plain(&self, value: Value<'a>) -> Outcome<'a> {
        let value = if let Value::Unknown(unknown) = value { self.unknown_text(unknown)?.into() } else { value };
        match self.outsider_in(value) {
            Some(outsider) if outsider.default.is_some() => Err(self.go_without(outsider)),
            Some(outsider) => Err(self.ask_for(outsider)),
            None => Ok(value),
        }
    }

    pub fn plain_text(&self, value: Value<'a>) -> Result<'a, &'a str> {
        let text = value.as_text().map_or_else(|| self.to_text(value), Ok)?;
        self.plain(text.into()).map(|_| text)
    }

    /// The content of what must be a string already.
    pub fn string(&self, value: Value<'a>) -> Result<'a, &'a str> {
        self.plain(value)?.as_text().ok_or_else(|| self.mistyped("a string", value))
    }

    /// The value, as far as a comparison with `other` needs to know it.
    pub(super) fn compared(&self, value: Value<'a>, other: Value<'a>) -> Outcome<'a> {
        let is_switch = other.as_text().is_some_and(|word| SWITCH_WORDS.iter().any(|it| it.eq_ignore_ascii_case(word)));
        match self.outsider(value) {
            Some(outsider) if other.is_nullish() => self.ask_if_set(outsider).map(|()| value),
            Some(outsider) if other.is("".into()) && self.is_taken_as_set(outsider) => Ok(value),
            Some(outsider) if is_switch => Err(self.go_without(outsider)),
            _ if other.is_nullish() || other.address().is_some() => Ok(value),
            _ => self.plain(value),
        }
    }

    fn is_taken_as_set(&self, outsider: &Outsider<'a>) -> bool {
        self.setting.assumptions.get(outsider.name) == Some(&Assumption::Set)
            || self.outside.withheld.get(outsider.name).is_some()
    }

    fn go_without(&self, outsider: &Outsider<'a>) -> Fault<'a> {
        if outsider.origin.is_some() || self.is_taken_as_set(outsider) {
            return self.ask_for(outsider);
        }
        Fault::Restart(Box::new(Need::Unset(outsider.name.to_owned())))
    }

    fn ask_for(&self, outsider: &Outsider<'a>) -> Fault<'a> {
        let name = outsider.name;
        self.outside.meet(name, Unsupplied::Needed);
        let (what, alternative) = match outsider.origin {
            Some(origin) => (format!("the result of {origin}"), format!(". Or else: {}", super::JSON_ROUTE)),
            None => {
                (format!("the environment variable {name}"), format!(", or say that it is not set (--unset {name})."))
            }
        };
        let message = format!("The program needs {what} here, so it cannot be a Terraform variable.");
        Fault::Stop(Box::new(Diagnostic::error(
            self.span.get(),
            message,
            format!("Supply it (--env {name}=VALUE){alternative}"),
        )))
    }
}

fn only_reads(expression: &Expr) -> bool {
    match &expression.kind {
        Kind::Text(_) | Kind::Number(_) | Kind::Integer(_) | Kind::Name(_) | Kind::Undefined | Kind::Null => true,
        Kind::Member(inner, _) | Kind::Chain(inner) | Kind::Optional(inner) => only_reads(inner),
        Kind::Index(left, right) | Kind::Binary(Binary::Or | Binary::Coalesce | Binary::Add, left, right) => {
            only_reads(left) && only_reads(right)
        }
        Kind::Template(pieces) => pieces.iter().all(|piece| match piece {
            crate::synth::syntax::Piece::Text(_) => true,
            crate::synth::syntax::Piece::Value { value, .. } => only_reads(value),
        }),
        _ => false,
    }
}
