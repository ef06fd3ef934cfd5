//! Values from outside the program, as Terraform variables.

use super::construct::Kind;
use super::resolve::Resolver;
use super::token::{self, Meaning, TEXT_MARK};
use super::{Node, Token, element, object};
use crate::schema::Type;
use crate::source::Diagnostic;
use crate::synth::machine::{Machine, Outcome, Outsider, Result, Value};

/// What a variable cannot be called.
const RESERVED: [&str; 8] =
    ["source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals"];

pub fn outside_token<'a>(m: &Machine<'a>, outsider: &'a Outsider<'a>) -> Value<'a> {
    token::typed(m, Meaning::Outside(outsider).token(m), if outsider.is_number { &Type::Number } else { &Type::String })
}

fn outsider_of<'a>(token: &'a Token<'a>) -> Option<&'a Outsider<'a>> {
    if let Meaning::Outside(outsider) = token.meaning { Some(outsider) } else { None }
}

pub fn as_outsider<'a>(m: &Machine<'a>, value: Value<'a>) -> Option<&'a Outsider<'a>> {
    outsider_of(match value {
        Value::Text(text) => token::of_text(m, text, TEXT_MARK)?,
        Value::Number(number) => token::of_number(m, number)?,
        _ => return None,
    })
}

pub fn outsider_in<'a>(m: &Machine<'a>, value: Value<'a>) -> Option<&'a Outsider<'a>> {
    let Value::Text(text) = value else { return as_outsider(m, value) };
    let mut tokens = token::marked_in(m, text, TEXT_MARK).into_iter().chain(token::numbers_in(m, text));
    tokens.find_map(|(_, token)| outsider_of(token))
}

impl<'a> Resolver<'_, 'a> {
    pub(super) fn outsider(self, outsider: &'a Outsider<'a>) -> Outcome<'a> {
        let m = self.m;
        if self.is_constant {
            return m.plain(outside_token(m, outsider));
        }
        m.library.has_met_secret.set(m.library.has_met_secret.get() || outsider.is_secret());
        let (name, is_number) = self.variable(outsider)?;
        self.written(m.keep(match (is_number, outsider.is_number) {
            (true, false) => format!("tostring(var.{name})"),
            (false, true) => format!("tonumber(var.{name})"),
            _ => format!("var.{name}"),
        }))
    }

    /// Its name, and whether it is a number. Two uses with other defaults are two variables.
    fn variable(self, outsider: &'a Outsider<'a>) -> Result<'a, (&'a str, bool)> {
        let (m, stack) = (self.m, self.stack);
        let default = outsider.default.map(|default| m.javascript_text(default)).transpose()?;
        let key = format!("variable {} {} {default:?}", stack.path, outsider.name);
        let stem = variable_name(outsider.name);
        let mut is_new = false;
        let entry = m.singleton(&key, || {
            is_new = true;
            object(m, [("isNumber", outsider.is_number.into())])
        });
        if let Some(entry) = entry.as_table().filter(|_| is_new) {
            let mut taken = stack
                .variables
                .fields()
                .into_iter()
                .map(|(name, _)| name)
                .chain(RESERVED)
                .collect::<std::collections::BTreeSet<_>>();
            for node in stack.elements(m)?.into_iter().filter(|node| node.kind == Kind::Variable) {
                taken.insert(element::logical_id(m, node)?);
            }
            m.spend(taken.len())?;
            let name =
                crate::source::numbered(&stem, "_").find(|name| !taken.contains(name.as_str())).unwrap_or_default();
            entry.set("name", m.text(&name));
            declare(m, stack, m.keep(name), outsider);
        }
        Ok((entry.field("name").as_text().unwrap_or_default(), entry.field("isNumber").is_true()))
    }

    /// In an expression's string, the library writes a number token without its braces. The program had a plain number.
    pub(super) fn outside_numbers_as_text(self, text: &'a str) -> Result<'a, &'a str> {
        let mut rewritten = text.to_owned();
        for (place, token) in
            token::numbers_in(self.m, text).into_iter().rev().filter(|(_, it)| outsider_of(it).is_some())
        {
            self.m.spend(text.len() / 64)?;
            rewritten.replace_range(place, token::token_text(self.m, token)?);
        }
        Ok(if rewritten == text { text } else { self.m.keep(rewritten) })
    }
}

/// One that Terraform reads by itself keeps its name, so that it still does.
fn variable_name(outside: &str) -> String {
    let name = outside.strip_prefix("TF_VAR_").map_or_else(|| outside.to_lowercase(), str::to_owned);
    let name = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    if name.starts_with(|first: char| !first.is_ascii_digit()) { name } else { format!("_{name}") }
}

fn declare<'a>(m: &Machine<'a>, stack: &'a Node<'a>, name: &'a str, outsider: &Outsider<'a>) {
    let source = match outsider.origin {
        Some(origin) => format!("The result of {origin}"),
        None => format!("The environment variable {}", outsider.name),
    };
    let message = format!("{source} is now the Terraform variable {name}.");
    let remedy = format!("Set TF_VAR_{name} for Terraform, or supply the value now (--env {}=VALUE).", outsider.name);
    m.say(Diagnostic::notice(outsider.span, message, remedy));
    let default = outsider.default.map(|default| match default {
        Value::Text(text) if outsider.is_number => text.parse::<f64>().map_or(default, Value::from),
        _ => default,
    });
    let body = [
        ("description", m.text(source.replace("${", "$ {"))),
        ("type", if outsider.is_number { "number" } else { "string" }.into()),
        ("default", default.into()),
        ("sensitive", outsider.is_secret().then_some(true).into()),
    ];
    stack.variables.set(name, object(m, body));
}

/// An argument where Terraform allows no variable. Without a value for an outsider in it, it is left out.
pub(super) fn without_outsider<'a>(m: &Machine<'a>, value: Value<'a>, place: &str, remedy: &str) -> Outcome<'a> {
    let value = if let Value::Unknown(unknown) = value { m.unknown_text(unknown)?.into() } else { value };
    let Some(outsider) = m.outsider_in(value).filter(|outsider| outsider.default.is_none()) else {
        return m.plain(value);
    };
    let name = outsider.name;
    m.warn(
        format!("{place} is left out: it comes from {name}, and Terraform allows no variable there."),
        format!("Supply the value (--env {name}=VALUE), or {remedy}."),
    );
    Ok(Value::Undefined)
}
