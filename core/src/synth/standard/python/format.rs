//! Fills templates: `str.format` and `%`. An outside value among the arguments is passed on.

use super::spec::{self, Spec, take_mark, take_number};
use super::{number, type_test};
use crate::synth::machine::{Machine, Outcome, Result, Unwind, Value};
use crate::synth::standard::characters::{after, between, leading};

/// `template.format(*positional, **named)`
pub fn fill<'a>(m: &Machine<'a>, template: Value<'a>, positional: &[Value<'a>], named: Value<'a>) -> Outcome<'a> {
    Fields { m, positional, named, next: 0 }.fill(m.string(template)?).map(Value::Text)
}

struct Fields<'f, 'a> {
    m: &'f Machine<'a>,
    positional: &'f [Value<'a>],
    named: Value<'a>,
    /// The argument of the next `{}`.
    next: usize,
}

impl<'a> Fields<'_, 'a> {
    fn fill(&mut self, mut rest: &'a str) -> Result<'a, &'a str> {
        let (m, mut text) = (self.m, String::new());
        while let Some(start) = rest.find(['{', '}']) {
            m.append(&mut text, between(rest, 0..start))?;
            rest = after(rest, start);
            let (part, length) = match between(rest, 0..2) {
                "{{" | "}}" => (between(rest, 0..1), 2),
                _ => {
                    let end = closing(rest)
                        .ok_or_else(|| m.throw("ValueError", "a brace in the format string is not paired"))?;
                    m.spend(8 + end / 4)?;
                    (m.nested(|| self.field(between(rest, 1..end)))?, end + 1)
                }
            };
            m.append(&mut text, part)?;
            rest = after(rest, length);
        }
        m.append(&mut text, rest).map(|()| m.keep(text))
    }

    fn field(&mut self, field: &'a str) -> Result<'a, &'a str> {
        let (m, name) = (self.m, leading(field, |character| !".[!:".contains(character)));
        let mut value = match name.parse::<usize>() {
            Ok(position) => self.at(position)?,
            Err(_) if name.is_empty() => self.at(self.next).inspect(|_| self.next += 1)?,
            Err(_) => m.item(self.named, name.into())?,
        };
        let mut rest = after(field, name.len());
        while let Some(mark) = take_mark(&mut rest, ".[!") {
            let word =
                leading(rest, |character| if mark == '[' { character != ']' } else { !".[!:".contains(character) });
            rest = after(rest, word.len() + usize::from(mark == '['));
            value = match mark {
                '.' => m.member(value, word)?,
                '[' => m.item(value, word.parse::<usize>().map_or(word.into(), Value::from))?,
                _ => converted(m, value, word)?,
            };
            m.spend(8)?;
        }
        spec::format(m, value, self.fill(after(rest, 1))?)
    }

    fn at(&self, position: usize) -> Outcome<'a> {
        self.positional
            .get(position)
            .copied()
            .ok_or_else(|| self.m.throw("IndexError", "the format string needs more arguments"))
    }
}

/// The offset of the brace that closes the one that the text starts with.
fn closing(text: &str) -> Option<usize> {
    let mut depth = 0_i64;
    let is_closed = |byte| {
        depth += i64::from(byte == b'{') - i64::from(byte == b'}');
        depth <= 0
    };
    text.bytes().position(is_closed).filter(|end| *end > 0)
}

fn converted<'a>(m: &Machine<'a>, value: Value<'a>, conversion: &str) -> Outcome<'a> {
    match conversion {
        "s" => m.to_text(value).map(Value::Text),
        "r" => m.repr(value).map(Value::Text),
        _ => Err(m.unsupported(format!("the conversion {conversion} in a format"))),
    }
}

/// `template % values`
pub fn percent_format<'a>(m: &Machine<'a>, template: &'a str, values: Value<'a>) -> Outcome<'a> {
    let mut rest = m.string(template.into())?;
    let mut positional =
        if type_test::is_of_type(m, values, "tuple") { m.items(values)? } else { vec![values] }.into_iter();
    let mut text = String::new();
    while let Some((plain, directive)) = rest.split_once('%') {
        m.append(&mut text, plain)?;
        m.spend(8)?;
        rest = directive;
        if take_mark(&mut rest, "%").is_some() {
            text.push('%');
            continue;
        }
        let value = match rest.strip_prefix('(').and_then(|inside| inside.split_once(')')) {
            Some((name, tail)) => m.item(values, name.into()).inspect(|_| rest = tail)?,
            None => positional.next().ok_or_else(|| miscounted(m))?,
        };
        m.append(&mut text, directed(m, &mut rest, value)?)?;
    }
    if positional.next().is_some() && !type_test::is_of_type(m, values, "dict") {
        return Err(miscounted(m));
    }
    m.append(&mut text, rest).map(|()| m.text(text))
}

fn miscounted<'a>(m: &Machine<'a>) -> Unwind<'a> {
    m.throw("TypeError", "the format string and its arguments differ in number")
}

/// Formats a value with the directive that `rest` starts with, and removes that directive from `rest`.
fn directed<'a>(m: &Machine<'a>, rest: &mut &str, value: Value<'a>) -> Result<'a, &'a str> {
    let flags: String = std::iter::from_fn(|| take_mark(rest, "-+ #0")).collect();
    let spec = Spec {
        align: flags.contains('-').then_some('<'),
        sign: "+ ".chars().find(|sign| flags.contains(*sign)),
        shows_base: flags.contains('#'),
        pads_with_zeros: flags.contains('0') && !flags.contains('-'),
        width: take_number(rest).unwrap_or_default(),
        precision: take_mark(rest, ".").map(|_| take_number(rest).unwrap_or_default()),
        kind: take_mark(rest, "deEfFgGiorsxX"),
        ..Spec::default()
    };
    match spec.kind {
        Some(kind @ ('s' | 'r')) => {
            let spec =
                Spec { align: spec.align.or(Some('>')), sign: None, pads_with_zeros: false, kind: Some('s'), ..spec };
            spec.apply(m, converted(m, value, &kind.to_string())?)
        }
        Some('d' | 'i') if spec.precision.is_none() && value.as_text().is_none() => {
            Spec { kind: Some('d'), ..spec }.apply(m, number::truncated(m, value)?)
        }
        Some(kind) if spec.precision.is_none() || "eEfFgG".contains(kind) => spec.apply(m, value),
        _ => Err(m.unsupported("this directive of a format")),
    }
}
