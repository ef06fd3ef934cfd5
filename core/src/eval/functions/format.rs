//! `format` and `formatlist`.

use std::sync::LazyLock;

use num_traits::{CheckedMul, Signed};
use regex_lite::{Captures, Regex};
use unicode_segmentation::UnicodeSegmentation;

use super::arguments::Arguments;
use super::encoding::to_json;
use crate::eval::budget::fits;
use crate::eval::number::{self, Number};
use crate::eval::{EvalError, Result, SequenceKind, Value, invalid};

/// The groups are the flags, the width, the precision, the argument's position and the verb's letter.
static VERB: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"%([-+ #0]*)([1-9]\d*)?(?:\.(\d*))?(?:\[([1-9]\d*)\])?([A-Za-z%]?)").ok());

struct Verb<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    letter: &'a str,
}

pub fn one(pattern: &str, values: &[Value]) -> Result<Value> {
    let (mut text, mut copied, mut position, mut used) = (String::new(), 0, 0, 0);
    for captures in VERB.as_ref().ok_or(EvalError::Unknown)?.captures_iter(pattern) {
        let range = captures.get(0).ok_or(EvalError::Unknown)?.range();
        text += pattern.get(copied..range.start).ok_or(EvalError::Unknown)?;
        copied = range.end;
        let verb = Verb::new(&captures)?;
        if verb.letter == "%" {
            text.push('%');
            continue;
        }
        position = count(&captures, 4)?.unwrap_or(position + 1);
        used = used.max(position);
        text +=
            &values.get(position - 1).map_or_else(|| invalid("an argument is missing"), |value| verb.write(value))?;
        fits(text.len())?;
    }
    if used < values.len() {
        return invalid("there are too many arguments");
    }
    Ok(Value::text(text + pattern.get(copied..).ok_or(EvalError::Unknown)?))
}

pub fn list(arguments: &Arguments<'_>) -> Result<Value> {
    let (pattern, values) = arguments.first_and_rest()?;
    if values.iter().any(Value::is_unknown) {
        return Err(EvalError::Unknown);
    }
    let mut lengths = values.iter().filter_map(|value| value.items().ok()).map(<[_]>::len);
    let length = lengths.next().unwrap_or(1);
    if lengths.any(|other| other != length) {
        return invalid("the lists must have the same length");
    }
    let row = |index: usize| {
        let item = |value: &Value| value.items().ok().and_then(|items| items.get(index)).unwrap_or(value).clone();
        match one(&pattern.to_text()?, &values.iter().map(item).collect::<Vec<_>>()) {
            Err(EvalError::Unknown) => Ok(Value::Unknown),
            text => text.and_then(|text| arguments.budget.spend(8 + text.weight()).map(|()| text)),
        }
    };
    Ok(Value::sequence(SequenceKind::List, (0..length).map(row).collect::<Result<Vec<_>>>()?))
}

fn count(captures: &Captures<'_>, group: usize) -> Result<Option<usize>> {
    let Some(digits) = captures.get(group) else { return Ok(None) };
    let count = format!("0{}", digits.as_str()).parse().map_err(|_| EvalError::Unknown)?;
    fits(count).map(|()| Some(count))
}

impl<'a> Verb<'a> {
    fn new(captures: &Captures<'a>) -> Result<Self> {
        let text = |group| captures.get(group).map_or("", |found| found.as_str());
        let (width, precision) = (count(captures, 2)?.unwrap_or(0), count(captures, 3)?);
        Ok(Self { flags: text(1), width, precision, letter: text(5) })
    }

    fn write(&self, value: &Value) -> Result<String> {
        let text = match (self.letter, value) {
            ("v", _) if self.flags.contains('#') => to_json(value)?,
            ("v", Value::Text(text)) => text.to_string(),
            // Outside this range, Go writes an exponent.
            ("v", Value::Number(number)) if number.abs() >= 1_000_000.into() => return Err(EvalError::Unknown),
            ("v", Value::Number(number)) if !number.is_integer() && number.abs() < Number::new(1, 10_000) => {
                return Err(EvalError::Unknown);
            }
            ("v", _) => to_json(value)?,
            ("t", _) => return Ok(value.to_bool()?.to_string()),
            ("s" | "q", _) => {
                let most = self.precision.filter(|most| *most > 0).unwrap_or(usize::MAX);
                let text: String = value.to_text()?.graphemes(true).take(most).collect();
                if self.letter == "q" { to_json(&Value::text(text))? } else { text }
            }
            ("b" | "d" | "o" | "x" | "X", _) => return self.integer(value.to_integer()?),
            ("f", _) => return self.decimal(value.to_number()?),
            ("e" | "E" | "g" | "G", _) => return Err(EvalError::Unknown),
            _ => return invalid("the format has an unknown verb"),
        };
        let fill = if self.flags.contains('0') { "0" } else { " " };
        let padding = fill.repeat(self.width.saturating_sub(text.graphemes(true).count()));
        Ok(if self.flags.contains('-') { text + &padding } else { padding + &text })
    }

    fn integer(&self, integer: i128) -> Result<String> {
        if self.flags.contains('#') || self.precision.is_some() {
            return Err(EvalError::Unknown);
        }
        let size = integer.unsigned_abs();
        let digits = match self.letter {
            "b" => format!("{size:b}"),
            "o" => format!("{size:o}"),
            "x" => format!("{size:x}"),
            "X" => format!("{size:X}"),
            _ => size.to_string(),
        };
        Ok(self.signed(integer < 0, &digits))
    }

    fn decimal(&self, number: Number) -> Result<String> {
        let places = self.precision.unwrap_or(6);
        let scale = number::parse(&format!("1e{}", places.min(99)))?;
        let scaled = number::bounded(number.abs().checked_mul(&scale))?;
        // In Terraform, the last of 512 bits decides which way a half is rounded.
        if scaled.fract() == Number::new(1, 2) {
            return Err(EvalError::Unknown);
        }
        let mut digits = format!("{:0width$}", scaled.round().to_integer(), width = places + 1);
        if places > 0 {
            digits.insert(digits.len() - places, '.');
        }
        Ok(self.signed(number.is_negative(), &digits))
    }

    fn signed(&self, is_negative: bool, digits: &str) -> String {
        let flagged = ["+", " "].into_iter().find(|flag| self.flags.contains(flag));
        let sign = if is_negative { "-" } else { flagged.unwrap_or("") };
        let padding = |fill: &str| fill.repeat(self.width.saturating_sub(sign.len() + digits.len()));
        match (self.flags.contains('-'), self.flags.contains('0')) {
            (true, _) => format!("{sign}{digits}{}", padding(" ")),
            (false, true) => format!("{sign}{}{digits}", padding("0")),
            (false, false) => format!("{}{sign}{digits}", padding(" ")),
        }
    }
}
