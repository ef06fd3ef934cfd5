//! `int`, `float`, the built-in functions of numbers, and `math`.

use std::f64::consts;

use super::spec::whole;
use crate::synth::machine::{self, Call, Found, Machine, Native, Outcome, Result, Value};
use crate::synth::standard::characters::{after, between, is_space};
use crate::synth::standard::encoding::content;
use crate::synth::standard::json;
use crate::synth::syntax::Binary;

pub fn make_integer<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let base = call.named(1, "base").given().map_or(Ok(10), |base| m.integer(base))?;
    let value = match operand(m, call, "__int__")? {
        value @ Value::Text(_) => value,
        number => return truncated(m, number),
    };
    if let Some(outside) = m.outside_number(value, |text| !text.contains('.')).filter(|_| base == 10) {
        return Ok(outside);
    }
    let text = numeral(m, value)?;
    let (sign, unsigned) = text.split_at_checked(usize::from(text.starts_with(['+', '-']))).unwrap_or_default();
    let (radix, digits) = match (base, between(unsigned, 0..2)) {
        (0 | 16, "0x") => (16, after(unsigned, 2)),
        (0 | 8, "0o") => (8, after(unsigned, 2)),
        (0 | 2, "0b") => (2, after(unsigned, 2)),
        (2..=36, _) => (base as u32, unsigned),
        _ => return Err(m.unsupported("this base of int()")),
    };
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return Err(m.throw("ValueError", format!("invalid literal for int() with base {base}: {}", m.repr(value)?)));
    }
    json::integer(m, &format!("{sign}{digits}"), radix)
}

pub fn make_float<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let value = operand(m, call, "__float__")?;
    match (m.outside_number(value, |text| text.contains('.')), value) {
        (Some(number), _) | (_, number @ Value::Number(_)) => Ok(number),
        (_, Value::Text(_)) => match numeral(m, value)?.parse::<f64>() {
            Ok(number) => Ok(number.into()),
            Err(_) => Err(m.throw("ValueError", format!("could not convert string to float: {}", m.repr(value)?))),
        },
        _ => m.to_number(value).map(Value::from),
    }
}

/// The first argument, as a string or a number.
fn operand<'a>(m: &Machine<'a>, call: &Call<'a>, method: &'a str) -> Outcome<'a> {
    match call.positional.first() {
        None => Ok(Value::Integer(0)),
        Some(Value::Unknown(unknown)) => m.unknown_text(unknown).map(Value::Text),
        Some(&bytes @ Value::Bytes(_)) => m.call_method(bytes, "decode", []),
        Some(&value) => Ok(m.try_method(value, method, [])?.unwrap_or(value.primitive())),
    }
}

/// The text of a number in lower case, without the space around it and the underscores between its digits.
fn numeral<'a>(m: &Machine<'a>, value: Value<'a>) -> Result<'a, String> {
    let text = m.string(value)?.trim_matches(|character| is_space(m, character)).to_ascii_lowercase();
    if text.contains(|character: char| !character.is_ascii() && character.is_numeric()) {
        return Err(m.unsupported("digits beyond ASCII"));
    }
    m.spend(text.len() * 3)?;
    let is_digit = |character: char| character.is_ascii_alphanumeric();
    let is_grouped = text
        .match_indices('_')
        .all(|(at, _)| between(&text, 0..at).ends_with(is_digit) && after(&text, at + 1).starts_with(is_digit));
    Ok(if is_grouped { text.replace('_', "") } else { text })
}

/// `int(number)`. A number that is a token stays as it is.
pub fn truncated<'a>(m: &Machine<'a>, number: Value<'a>) -> Outcome<'a> {
    if machine::is_unresolved(m, number) && number.as_number().is_some() {
        Ok(number)
    } else {
        rounded(m, number, f64::trunc)
    }
}

fn rounded<'a>(m: &Machine<'a>, value: Value<'a>, round: fn(f64) -> f64) -> Outcome<'a> {
    match (value.primitive(), round(m.to_number(value)?)) {
        (integer @ Value::Integer(_), _) => Ok(integer),
        (_, number) if number.abs() < i64::MAX as f64 => Ok(Value::Integer(number as i64)),
        _ => Err(m.unsupported("an integer of over 63 bits")),
    }
}

/// `int.from_bytes`
pub fn from_bytes<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let mut bytes = content(m, call.at(0))?.to_vec();
    if call.named(1, "byteorder").is("little".into()) {
        bytes.reverse();
    }
    let integer = bytes.into_iter().try_fold(0_i64, |high, byte| high.checked_mul(256)?.checked_add(byte.into()));
    integer.map(Value::from).ok_or_else(|| m.unsupported("an integer of over 63 bits"))
}

pub fn function<'a>(name: &str) -> Option<Native<'a>> {
    Some(match name {
        "abs" => |m, call| {
            let sign = if m.to_number(call.at(0))?.is_sign_negative() { -1 } else { 1 };
            m.binary(Binary::Multiply, call.at(0), Value::Integer(sign))
        },
        "divmod" => |m, call| {
            let [quotient, rest] =
                [Binary::FloorDivide, Binary::Remainder].map(|operator| m.binary(operator, call.at(0), call.at(1)));
            Ok(m.tuple([quotient?, rest?]))
        },
        "pow" => |m, call| {
            let power = m.binary(Binary::Power, call.at(0), call.at(1))?;
            call.at(2).given().map_or(Ok(power), |modulus| m.binary(Binary::Remainder, power, modulus))
        },
        "round" => round as Native,
        "bin" | "oct" | "hex" => |m, call| {
            let integer = m.integer(call.at(0))?;
            let (prefix, digits) =
                whole(integer.unsigned_abs(), call.name.chars().find(|character| "box".contains(*character)));
            Ok(m.text(format!("{}{prefix}{digits}", if integer < 0 { "-" } else { "" })))
        },
        _ => return None,
    })
}

fn round<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let Some(digits) = call.named(1, "ndigits").given() else { return rounded(m, call.at(0), f64::round_ties_even) };
    match (call.at(0), m.to_number(call.at(0))?, m.integer(digits)?) {
        (Value::Integer(_), _, 0..) => Ok(call.at(0)),
        (_, number, digits @ 0..=30) => {
            m.spend(64).map(|()| format!("{number:.*}", digits as usize).parse::<f64>().ok().into())
        }
        (whole, number, digits @ -15..0) if number.fract() == 0.0 && number.abs() < 1e15 => {
            let unit = 10_i64.pow(digits.unsigned_abs() as u32) as f64;
            let nearest = (number / unit).round_ties_even() * unit;
            Ok(if let Value::Integer(_) = whole { Value::Integer(nearest as i64) } else { nearest.into() })
        }
        _ => Err(m.unsupported("rounding to so many digits")),
    }
}

pub fn method<'a>(name: &str) -> Option<Native<'a>> {
    Some(match name {
        "bit_length" => {
            |m, call| Ok(i64::from(u64::BITS - m.integer(call.this)?.unsigned_abs().leading_zeros()).into())
        }
        "bit_count" => |m, call| Ok(i64::from(m.integer(call.this)?.unsigned_abs().count_ones()).into()),
        "is_integer" => |m, call| Ok((m.to_number(call.this)?.fract() == 0.0).into()),
        _ => return None,
    })
}

pub fn math<'a>(m: &Machine<'a>, name: &'a str) -> Found<'a> {
    let run: Native = match name {
        "pi" => return Ok(Some(consts::PI.into())),
        "e" => return Ok(Some(consts::E.into())),
        "inf" => return Ok(Some(f64::INFINITY.into())),
        "nan" => return Ok(Some(f64::NAN.into())),
        "ceil" => |m, call| rounded(m, call.at(0), f64::ceil),
        "floor" => |m, call| rounded(m, call.at(0), f64::floor),
        "trunc" => |m, call| rounded(m, call.at(0), f64::trunc),
        "fabs" => |m, call| Ok(m.to_number(call.at(0))?.abs().into()),
        "isnan" => |m, call| Ok(m.to_number(call.at(0))?.is_nan().into()),
        "isinf" => |m, call| Ok(m.to_number(call.at(0))?.is_infinite().into()),
        "isfinite" => |m, call| Ok(m.to_number(call.at(0))?.is_finite().into()),
        "pow" => |m, call| m.binary(Binary::Power, m.to_number(call.at(0))?.into(), call.at(1)),
        "sqrt" => |m, call| in_domain(m, m.to_number(call.at(0))?.sqrt()),
        "log2" => |m, call| in_domain(m, m.to_number(call.at(0))?.log2()),
        "log10" => |m, call| in_domain(m, m.to_number(call.at(0))?.log10()),
        "log" => |m, call| {
            let divisor = call.at(1).given().map_or(Ok(1.0), |base| m.to_number(base).map(f64::ln))?;
            in_domain(m, m.to_number(call.at(0))?.ln() / divisor)
        },
        "prod" => |m, call| {
            m.items(call.at(0))?.into_iter().try_fold(Value::Integer(1), |all, it| m.binary(Binary::Multiply, all, it))
        },
        "gcd" => |m, call| {
            let step = |divisor, number: &Value<'a>| Ok(common_divisor(divisor, m.integer(*number)?.unsigned_abs()));
            json::integer(m, &call.positional.iter().try_fold(0, step)?.to_string(), 10)
        },
        _ => return Ok(None),
    };
    m.method(name, Value::Undefined, run)
}

fn in_domain<'a>(m: &Machine<'a>, result: f64) -> Outcome<'a> {
    if result.is_finite() { Ok(result.into()) } else { Err(m.throw("ValueError", "math domain error")) }
}

fn common_divisor(left: u64, right: u64) -> u64 {
    if right == 0 { left } else { common_divisor(right, left % right) }
}
