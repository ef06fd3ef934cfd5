//! Values from outside the program, as references to Terraform variables. `variables` declares those.

use std::collections::BTreeSet;
use std::ops::Range;

use super::construct::Kind;
use super::resolve::Resolver;
use super::token::{self, Meaning, TEXT_MARK};
use super::variables::Variable;
use super::{Token, element};
use crate::schema::Type;
use crate::source::Code;
use crate::synth::machine::{Machine, Outcome, Outsider, Result, Value};
use crate::synth::syntax::Shape;

/// What a variable cannot be called.
const RESERVED: [&str; 8] =
    ["source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals"];

pub fn outside_token<'a>(m: &Machine<'a>, outsider: &'a Outsider<'a>) -> Value<'a> {
    let wanted = match outsider.annotation().filter(|_| outsider.content.is_none()).map(|it| &it.shape) {
        _ if outsider.is_number => Type::Number,
        Some(Shape::Bool | Shape::List(_) | Shape::Map(_)) => Type::Any,
        _ => Type::String,
    };
    token::typed(m, Meaning::Outside(outsider).token(m), &wanted)
}

fn outsider_of<'a>(token: &'a Token<'a>) -> Option<&'a Outsider<'a>> {
    if let Meaning::Outside(outsider) = token.meaning { Some(outsider) } else { None }
}

pub fn as_outsider<'a>(m: &Machine<'a>, value: Value<'a>) -> Option<&'a Outsider<'a>> {
    outsider_of(match value {
        Value::Text(text) => token::of_text(m, text, TEXT_MARK)?,
        Value::Number(number) => token::of_number(m, number)?,
        Value::Token(token) => token,
        _ => return None,
    })
}

fn tokens_in<'a>(m: &Machine<'a>, text: &str) -> Vec<(Range<usize>, &'a Token<'a>)> {
    let mut tokens = token::marked_in(m, text, TEXT_MARK);
    tokens.extend(token::numbers_in(m, text));
    tokens.sort_by_key(|(place, _)| place.start);
    tokens
}

pub fn token_places(m: &Machine<'_>, text: &str) -> Vec<Range<usize>> {
    tokens_in(m, text).into_iter().map(|(place, _)| place).collect()
}

pub fn outsiders_in<'a>(m: &Machine<'a>, text: &str) -> Vec<(Range<usize>, &'a Outsider<'a>)> {
    tokens_in(m, text).into_iter().filter_map(|(place, token)| Some((place, outsider_of(token)?))).collect()
}

impl<'a> Resolver<'_, 'a> {
    pub(super) fn outsider(self, outsider: &'a Outsider<'a>) -> Outcome<'a> {
        let m = self.m;
        let value = outsider.content.map(|content| self.meaning_of(outsider, content)).transpose()?;
        let variable = self.variable(outsider, value)?;
        let mut reference = format!("var.{}", variable.name);
        for (function, applies) in [
            ("tostring", variable.outsider.is_number && !outsider.is_number),
            ("trimspace", outsider.is_trimmed && !variable.outsider.is_number),
            ("tonumber", outsider.is_number && !variable.outsider.is_number),
        ] {
            reference = if applies { format!("{function}({reference})") } else { reference };
        }
        self.written(m.keep(reference))
    }

    /// The library writes a value as it is, into a template or a quoted string. This is what Terraform reads there.
    fn meaning_of(self, outsider: &Outsider<'a>, content: &'a str) -> Result<'a, &'a str> {
        let m = self.m;
        m.spend(content.len() / 8)?;
        if self.is_bare {
            return Ok(m.keep(unescaped(content).replace("%%{", "%{")));
        }
        if holds_expression(content) {
            return Err(m.stop(
                Code::ExpressionInEnvironmentValue,
                format!("{} holds a Terraform expression, which a variable cannot hold.", outsider.subject()),
                "Write the expression into the program. If it is meant as text, double its $ or %.",
            ));
        }
        Ok(m.keep(content.replace("$${", "${").replace("%%{", "%{")))
    }

    /// Two uses with other defaults or other values are two variables.
    fn variable(self, outsider: &'a Outsider<'a>, value: Option<&'a str>) -> Result<'a, Variable<'a>> {
        let (m, stack) = (self.m, self.stack);
        let default = outsider.default.map(|default| m.javascript_text(default)).transpose()?;
        let key = format!("variable {} {} {default:?} {:?} {value:?}", stack.path, outsider.name, outsider.content);
        let count = m.library.variables.borrow().len();
        let position = m.count(m.singleton(&key, || count.into()))?;
        let known = m.library.variables.borrow().get(position).copied();
        let mut variable = match known {
            Some(variable) => variable,
            None => Variable::new(stack, self.unused_name(outsider)?, outsider, value),
        };
        variable.is_in_expression |= self.is_bare;
        variable.is_in_json |= outsider.is_in_json;
        let mut variables = m.library.variables.borrow_mut();
        match variables.get_mut(position) {
            Some(slot) => *slot = variable,
            None => variables.push(variable),
        }
        Ok(variable)
    }

    fn unused_name(self, outsider: &Outsider<'a>) -> Result<'a, &'a str> {
        let (m, stack) = (self.m, self.stack);
        let mut taken = BTreeSet::from(RESERVED);
        taken.extend(m.library.variables.borrow().iter().filter(|it| it.is_of(stack)).map(|it| it.name));
        for node in stack.elements(m)?.into_iter().filter(|node| node.kind == Kind::Variable) {
            taken.insert(element::logical_id(m, node)?);
        }
        taken
            .extend(stack.overrides.field("variable").fields().iter().flat_map(|it| it.fields()).map(|(name, _)| name));
        m.spend(taken.len() * 4)?;
        let stem = variable_name(outsider.name);
        Ok(m.keep(crate::source::numbered(&stem, "_").find(|name| !taken.contains(name.as_str())).unwrap_or_default()))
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

/// `Fn.rawString` of a text with given values is one given value, with the library's escapes in it.
pub(super) fn raw_text<'a>(resolver: Resolver<'_, 'a>, text: &'a str, escape: fn(&str) -> String) -> Outcome<'a> {
    let m = resolver.m;
    let content = m.known_text(text.into())?;
    match m.outsider_in(text.into()).filter(|outsider| outsider.content.is_some()) {
        Some(source) if !token::is_unresolved(m, content.into()) => {
            // In an expression, Terraform takes all of the escapes out again.
            let escaped = if resolver.is_bare { content.to_owned() } else { escape(content) };
            resolver.resolve(m.stand_in(Outsider { content: Some(m.keep(escaped)), is_number: false, ..*source }))
        }
        _ => resolver.resolve(Meaning::Raw(m.plain_text(text.into())?).token(m)),
    }
}

/// The argument of a function that reads a file. Given values in a path of the project are taken, to find the file.
pub(super) fn file_path<'a>(m: &Machine<'a>, path: Value<'a>) -> Outcome<'a> {
    let Value::Text(text) = path else { return Ok(path) };
    let whole = m.with_given_contents(text)?;
    let is_in_project = match m.setting.project.folder.as_str() {
        "" => m.entry_kind(whole.trim_start_matches('/')).is_some(),
        folder => crate::source::path::below(whole.trim_start_matches('/'), folder).is_some(),
    };
    if is_in_project || !whole.starts_with(['/', '~']) {
        for (place, _) in m.outsiders_in(text) {
            m.take_unless_secret(text.get(place).into());
        }
    }
    Ok(path)
}

fn unescaped(quoted: &str) -> String {
    let (mut text, mut characters) = (String::new(), quoted.chars());
    while let Some(character) = characters.next() {
        match (character, characters.clone().next()) {
            ('\\', Some(mark @ ('n' | 'r' | 't' | '"' | '\\'))) => {
                characters.next();
                text.push(
                    [('n', '\n'), ('r', '\r'), ('t', '\t')].iter().find(|it| it.0 == mark).map_or(mark, |it| it.1),
                );
            }
            _ => text.push(character),
        }
    }
    text
}

/// Terraform refuses any other `${` or `%{`, so such a value was meant as text.
fn holds_expression(text: &str) -> bool {
    let openings = ["${", "%{"].into_iter().flat_map(|mark| text.match_indices(mark));
    let mut unescaped =
        openings.filter(|(at, mark)| !text.get(..*at).unwrap_or_default().ends_with(mark.trim_end_matches('{')));
    unescaped.any(|(at, mark)| {
        let rest = text.get(at + mark.len()..text.floor_char_boundary(at + 2_000)).unwrap_or_default();
        let inside = rest.split_once('}').map_or("", |(inside, _)| inside).trim_matches([' ', '~']);
        match mark {
            "%{" => inside.starts_with("if ") || inside.starts_with("for "),
            _ => {
                inside.contains(['.', '(', '"']) || inside.parse::<f64>().is_ok() || matches!(inside, "true" | "false")
            }
        }
    })
}

/// One that Terraform reads by itself keeps its name, so that it still does.
fn variable_name(outside: &str) -> String {
    let name =
        outside.strip_prefix("TF_VAR_").map_or_else(|| outside.trim_start_matches('.').to_lowercase(), str::to_owned);
    let name = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    if name.starts_with(|first: char| !first.is_ascii_digit()) { name } else { format!("_{name}") }
}
