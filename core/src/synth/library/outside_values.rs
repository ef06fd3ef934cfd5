//! Resolves outside values to references to Terraform variables. `variables` declares those.

use std::collections::BTreeSet;

use super::address;
use super::resolve::Resolver;
use crate::source::Code;
use crate::synth::machine::{
    NodeKind, Outcome, OutsideValue, Result, TokenKind, Variable, is_unresolved, number_tokens_in, outside_of_token,
    token_text,
};

/// The names that Terraform does not allow for a variable.
const RESERVED: [&str; 8] =
    ["source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals"];

impl<'a> Resolver<'_, 'a> {
    pub(super) fn outside_reference(self, outside: &'a OutsideValue<'a>) -> Outcome<'a> {
        let m = self.m;
        let value = outside.content.map(|content| self.as_terraform_reads(outside, content)).transpose()?;
        let variable = self.variable(outside, value)?;
        let mut reference = format!("var.{}", variable.name);
        for (function, applies) in [
            ("tostring", variable.outside.is_number && !outside.is_number),
            ("trimspace", outside.is_trimmed && !variable.outside.is_number),
            ("tonumber", outside.is_number && !variable.outside.is_number),
        ] {
            reference = if applies { format!("{function}({reference})") } else { reference };
        }
        self.written(m.keep(reference))
    }

    /// The library writes a value unescaped into a template or a quoted string. This returns the text that Terraform
    /// reads there.
    fn as_terraform_reads(self, outside: &OutsideValue<'a>, content: &'a str) -> Result<'a, &'a str> {
        let m = self.m;
        m.spend(content.len() / 8)?;
        if self.is_in_expression {
            return Ok(m.keep(unescaped(content).replace("%%{", "%{")));
        }
        if holds_expression(content) {
            return Err(m.stop(
                Code::ExpressionInEnvironmentValue,
                format!("{} holds a Terraform expression, which a variable cannot hold.", outside.subject()),
                "Write the expression into the program. If it is meant as text, double its $ or %.",
            ));
        }
        Ok(m.keep(content.replace("$${", "${").replace("%%{", "%{")))
    }

    /// Two uses that differ in their default or their value become two variables.
    fn variable(self, outside: &'a OutsideValue<'a>, value: Option<&'a str>) -> Result<'a, Variable<'a>> {
        let (m, stack) = (self.m, self.stack);
        let default = outside.default.map(|default| m.javascript_text(default)).transpose()?;
        let key = format!("variable {} {} {default:?} {:?} {value:?}", stack.path, outside.name, outside.content);
        let count = m.library.variables.borrow().len();
        let position = m.count(m.singleton(&key, || count.into()))?;
        let known = m.library.variables.borrow().get(position).copied();
        let mut variable = match known {
            Some(variable) => variable,
            None => Variable::new(stack, self.unused_name(outside)?, outside, value),
        };
        variable.is_in_expression |= self.is_in_expression;
        variable.is_in_json |= outside.is_in_json;
        let mut variables = m.library.variables.borrow_mut();
        match variables.get_mut(position) {
            Some(slot) => *slot = variable,
            None => variables.push(variable),
        }
        Ok(variable)
    }

    fn unused_name(self, outside: &OutsideValue<'a>) -> Result<'a, &'a str> {
        let (m, stack) = (self.m, self.stack);
        let mut taken = BTreeSet::from(RESERVED);
        taken.extend(
            m.library.variables.borrow().iter().filter(|variable| variable.is_of(stack)).map(|variable| variable.name),
        );
        for node in stack.elements(m)?.into_iter().filter(|node| node.kind == NodeKind::Variable) {
            taken.insert(address::logical_id(m, node)?);
        }
        taken.extend(
            stack.overrides.field("variable").fields().iter().flat_map(|table| table.fields()).map(|(name, _)| name),
        );
        m.spend(taken.len() * 4)?;
        let stem = variable_name(outside.name);
        let name = crate::source::numbered(&stem, "_").find(|name| !taken.contains(name.as_str()));
        name.map(|name| m.keep(name)).ok_or_else(|| m.internal("no name is free"))
    }

    /// In a string inside an expression, the library writes a number token without `${}`. The real program had a plain
    /// number there, so this uses a string token instead.
    pub(super) fn outside_numbers_as_text(self, text: &'a str) -> Result<'a, &'a str> {
        let mut rewritten = text.to_owned();
        for (place, token) in
            number_tokens_in(self.m, text).into_iter().rev().filter(|(_, it)| outside_of_token(it).is_some())
        {
            self.m.spend(text.len() / 64)?;
            rewritten.replace_range(place, token_text(self.m, token)?);
        }
        Ok(if rewritten == text { text } else { self.m.keep(rewritten) })
    }
}

/// `Fn.rawString` of a text with given values becomes one given value, which has the library's escapes.
pub fn raw_text<'a>(resolver: Resolver<'_, 'a>, text: &'a str, escape: fn(&str) -> String) -> Outcome<'a> {
    let m = resolver.m;
    let content = m.known_text(text.into())?;
    match m.first_outside_in(text.into()).filter(|outside| outside.content.is_some()) {
        Some(source) if !is_unresolved(m, content.into()) => {
            // In an expression, Terraform takes all of the escapes out again.
            let escaped = if resolver.is_in_expression { content.to_owned() } else { escape(content) };
            resolver.resolve(m.outside_token(OutsideValue {
                content: Some(m.keep(escaped)),
                is_number: false,
                ..*source
            }))
        }
        _ => resolver.resolve(TokenKind::Raw(m.inlined_text(text.into())?).token(m)),
    }
}

fn unescaped(quoted: &str) -> String {
    let (mut text, mut characters) = (String::new(), quoted.chars());
    while let Some(character) = characters.next() {
        match (character, characters.clone().next()) {
            ('\\', Some(mark @ ('n' | 'r' | 't' | '"' | '\\'))) => {
                characters.next();
                text.push(match mark {
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    other => other,
                });
            }
            _ => text.push(character),
        }
    }
    text
}

/// Whether a text has an interpolation or a directive. Terraform would refuse any other `${` or `%{`, so such a value
/// was meant as text.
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

/// A `TF_VAR_` variable keeps its name, so that Terraform still reads it.
fn variable_name(outside: &str) -> String {
    let name =
        outside.strip_prefix("TF_VAR_").map_or_else(|| outside.trim_start_matches('.').to_lowercase(), str::to_owned);
    let name = name.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
    if name.starts_with(|first: char| !first.is_ascii_digit()) { name } else { format!("_{name}") }
}
