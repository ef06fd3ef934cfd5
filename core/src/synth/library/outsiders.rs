//! Values from outside the program, as references to Terraform variables. `variables` declares those.

use std::collections::BTreeSet;

use super::address;
use super::resolve::Resolver;
use crate::source::Code;
use crate::synth::machine::{
    self, Meaning, NodeKind, Outcome, Outsider, Result, Variable, number_tokens_in, outsider_of,
};

/// What a variable cannot be called.
const RESERVED: [&str; 8] =
    ["source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals"];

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
        for node in stack.elements(m)?.into_iter().filter(|node| node.kind == NodeKind::Variable) {
            taken.insert(address::logical_id(m, node)?);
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
            number_tokens_in(self.m, text).into_iter().rev().filter(|(_, it)| outsider_of(it).is_some())
        {
            self.m.spend(text.len() / 64)?;
            rewritten.replace_range(place, machine::token_text(self.m, token)?);
        }
        Ok(if rewritten == text { text } else { self.m.keep(rewritten) })
    }
}

/// `Fn.rawString` of a text with given values is one given value, with the library's escapes in it.
pub fn raw_text<'a>(resolver: Resolver<'_, 'a>, text: &'a str, escape: fn(&str) -> String) -> Outcome<'a> {
    let m = resolver.m;
    let content = m.known_text(text.into())?;
    match m.outsider_in(text.into()).filter(|outsider| outsider.content.is_some()) {
        Some(source) if !machine::is_unresolved(m, content.into()) => {
            // In an expression, Terraform takes all of the escapes out again.
            let escaped = if resolver.is_bare { content.to_owned() } else { escape(content) };
            resolver.resolve(m.stand_in(Outsider { content: Some(m.keep(escaped)), is_number: false, ..*source }))
        }
        _ => resolver.resolve(Meaning::Raw(m.plain_text(text.into())?).token(m)),
    }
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
