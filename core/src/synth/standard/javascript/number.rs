//! `Number` and `Math`.

use std::f64::consts;

use crate::synth::machine::{self, Call, Found, Machine, Native, Outcome, Result, Value, number_text};
use crate::synth::standard::characters::{after, between, is_space, leading};
use crate::synth::standard::define::bound;
use crate::synth::syntax::Binary;

const LARGEST_SAFE: f64 = 9_007_199_254_740_991.0;

pub fn make<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let Some(&value) = call.positional.first() else { return Ok(0.0.into()) };
    passed_on(m, value, |_| true)?.map_or_else(|| m.to_number(value).map(Value::from), Ok)
}

/// Passes a token or an outside value on as a number token.
fn passed_on<'a>(m: &Machine<'a>, value: Value<'a>, keeps: fn(&str) -> bool) -> Found<'a> {
    match value {
        Value::Number(_) if machine::is_unresolved(m, value) && m.as_outside(value).is_none() => Ok(Some(value)),
        Value::Unknown(unknown) => Ok(m.outside_number(m.unknown_text(unknown)?.into(), keeps)),
        _ => Ok(m.outside_number(value, keeps)),
    }
}

/// `Number(text)`
pub fn number_in<'a>(m: &Machine<'a>, text: &str) -> Result<'a, f64> {
    m.spend(text.len() / 8)?;
    let text = text.trim_matches(|character| is_space(m, character));
    let radix = match between(text, 0..2) {
        "0x" | "0X" => 16,
        "0o" | "0O" => 8,
        "0b" | "0B" => 2,
        _ if text.is_empty() => return Ok(0.0),
        _ => return Ok(if decimal_start(text) == text { text.parse().unwrap_or(f64::NAN) } else { f64::NAN }),
    };
    let digits = after(text, 2);
    if digits.chars().all(|digit| digit.is_digit(radix)) { whole_number(m, digits, radix) } else { Ok(f64::NAN) }
}

/// The longest prefix of a text that is a decimal number.
fn decimal_start(text: &str) -> &str {
    let signs = |at: usize| usize::from(after(text, at).starts_with(['+', '-']));
    let digits = |at: usize| leading(after(text, at), |digit| digit.is_ascii_digit()).len();
    let mut end = signs(0);
    if after(text, end).starts_with("Infinity") {
        return between(text, 0..end + "Infinity".len());
    }
    end += digits(end);
    if after(text, end).starts_with('.') {
        end += 1 + digits(end + 1);
    }
    let exponent = end + 1 + signs(end + 1);
    if after(text, end).starts_with(['e', 'E']) && digits(exponent) > 0 {
        end = exponent + digits(exponent);
    }
    between(text, 0..end)
}

fn whole_number<'a>(m: &Machine<'a>, digits: &str, radix: u32) -> Result<'a, f64> {
    match u128::from_str_radix(digits, radix) {
        _ if radix == 10 || digits.is_empty() => Ok(digits.parse().unwrap_or(f64::NAN)),
        // In other bases V8 rounds as it goes.
        Ok(whole) if radix.is_power_of_two() || whole as f64 <= LARGEST_SAFE => Ok(whole as f64),
        _ => Err(m.unsupported("a number that is this long")),
    }
}

pub fn global<'a>(name: &str) -> Option<Native<'a>> {
    Some(match name {
        "parseInt" => |m, call| {
            let is_decimal = call.at(1).given().is_none_or(|radix| radix.as_number() == Some(10.0));
            let passed = if is_decimal { passed_on(m, call.at(0), |text| !text.contains('.'))? } else { None };
            passed.map_or_else(|| parse_int(m, call).map(Value::from), Ok)
        },
        "parseFloat" => |m, call| {
            let parsed = || Ok(decimal_start(trimmed(m, call)?).parse().unwrap_or(f64::NAN).into());
            passed_on(m, call.at(0), |_| true)?.map_or_else(parsed, Ok)
        },
        "isNaN" => |m, call| Ok((!is_outside_number(m, call) && m.to_number(call.at(0))?.is_nan()).into()),
        "isFinite" => |m, call| Ok((is_outside_number(m, call) || m.to_number(call.at(0))?.is_finite()).into()),
        _ => return None,
    })
}

/// Terraform checks that such a variable is a number.
fn is_outside_number<'a>(m: &Machine<'a>, call: &Call<'a>) -> bool {
    m.as_outside(call.at(0)).is_some_and(|outside| outside.is_number)
}

fn trimmed<'a>(m: &Machine<'a>, call: &Call<'a>) -> Result<'a, &'a str> {
    Ok(m.revealed_text(call.at(0))?.trim_start_matches(|character| is_space(m, character)))
}

fn parse_int<'a>(m: &Machine<'a>, call: &Call<'a>) -> Result<'a, f64> {
    let text = trimmed(m, call)?;
    let (sign, unsigned) =
        (if text.starts_with('-') { -1.0 } else { 1.0 }, text.strip_prefix(['+', '-']).unwrap_or(text));
    let (radix, digits) = match (m.integer(call.at(1))?, between(unsigned, 0..2)) {
        (0 | 16, "0x" | "0X") => (16, after(unsigned, 2)),
        (0, _) => (10, unsigned),
        (radix @ 2..=36, _) => (radix as u32, unsigned),
        _ => return Ok(f64::NAN),
    };
    Ok(sign * whole_number(m, leading(digits, |digit| digit.is_digit(radix)), radix)?)
}

pub fn statics<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    fn is(call: &Call<'_>, test: fn(f64) -> bool) -> bool {
        call.at(0).as_number().is_some_and(test)
    }
    let run: Option<Native> = match name {
        "isNaN" => Some(|_, call| Ok(is(call, f64::is_nan).into())),
        "isFinite" => Some(|_, call| Ok(is(call, f64::is_finite).into())),
        "isInteger" => Some(|_, call| Ok(is(call, |number| number.fract() == 0.0).into())),
        "isSafeInteger" => {
            Some(|_, call| Ok(is(call, |number| number.fract() == 0.0 && number.abs() <= LARGEST_SAFE).into()))
        }
        _ => global(name),
    };
    let constant = match name {
        "EPSILON" => f64::EPSILON,
        "MAX_SAFE_INTEGER" => LARGEST_SAFE,
        "MIN_SAFE_INTEGER" => -LARGEST_SAFE,
        "MAX_VALUE" => f64::MAX,
        "NaN" => f64::NAN,
        "POSITIVE_INFINITY" => f64::INFINITY,
        "NEGATIVE_INFINITY" => f64::NEG_INFINITY,
        _ => return bound(m, this, name, run),
    };
    Ok(Some(constant.into()))
}

pub fn method<'a>(name: &str) -> Option<Native<'a>> {
    Some(match name {
        "toString" => |m, call| match call.at(0).given().map_or(Ok(10), |radix| m.integer(radix))? {
            10 => m.to_text(call.this).map(Value::Text),
            radix @ 2..=36 => in_radix(m, m.to_number(call.this)?, radix as u64),
            _ => Err(m.throw("RangeError", "toString() radix must be between 2 and 36")),
        },
        "toFixed" => |m, call| match (m.to_number(call.this)?, m.integer(call.at(0))?) {
            (number, digits @ 0..=100) if number.abs() < 1e21 => {
                m.spend(100).map(|()| m.text(fixed(number, digits as usize)))
            }
            (number, 0..=100) => Ok(m.text(number_text(number))),
            _ => Err(m.throw("RangeError", "toFixed() digits argument must be between 0 and 100")),
        },
        _ => return None,
    })
}

fn in_radix<'a>(m: &Machine<'a>, number: f64, radix: u64) -> Outcome<'a> {
    if number.fract() != 0.0 || number.abs() > LARGEST_SAFE {
        return Err(m.unsupported("this number in another base"));
    }
    let quotients = std::iter::successors(Some(number.abs() as u64), |rest| (*rest >= radix).then(|| rest / radix));
    let digits: Vec<char> =
        quotients.filter_map(|rest| char::from_digit((rest % radix) as u32, radix as u32)).collect();
    Ok(m.text((number < 0.0).then_some('-').into_iter().chain(digits.into_iter().rev()).collect::<String>()))
}

/// Rust rounds a tie to the even digit, and JavaScript away from zero.
fn fixed(number: f64, digits: usize) -> String {
    let (sign, size) = (if number < 0.0 { "-" } else { "" }, number.abs());
    let is_tie = (size * 2_f64.powi(digits as i32 + 1)) % 2.0 == 1.0;
    if !is_tie || digits == 0 {
        return format!("{sign}{:.digits$}", if digits == 0 { size.round() } else { size });
    }
    // Written out, such a tie ends in 25 or 75.
    let exact = format!("{sign}{size:.*}", digits + 1);
    format!("{}{}", between(&exact, 0..exact.len() - 2), if exact.ends_with("25") { 3 } else { 8 })
}

pub fn math<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    let run: Native = match name {
        "PI" => return Ok(Some(consts::PI.into())),
        "E" => return Ok(Some(consts::E.into())),
        "LN2" => return Ok(Some(consts::LN_2.into())),
        "LN10" => return Ok(Some(consts::LN_10.into())),
        "random" => |m, _| Ok(m.unknown("Math.random()")),
        "pow" => |m, call| m.binary(Binary::Power, call.at(0), call.at(1)),
        "max" => {
            |m, call| extreme(m, call, f64::NEG_INFINITY, |left, right| std::cmp::max_by(left, right, f64::total_cmp))
        }
        "min" => |m, call| extreme(m, call, f64::INFINITY, |left, right| std::cmp::min_by(left, right, f64::total_cmp)),
        "imul" => {
            |m, call| Ok(f64::from((m.integer(call.at(0))? as i32).wrapping_mul(m.integer(call.at(1))? as i32)).into())
        }
        _ if of_one_number(name).is_some() => |m, call| match (call.at(0), of_one_number(call.name)) {
            (Value::Unknown(unknown), _) => Ok(m.unknown(&format!("{}.{}()", unknown.path, call.name))),
            (value, function) => m.to_number(value).map(|number| function.map(|function| function(number)).into()),
        },
        _ => return Ok(None),
    };
    m.method(name, this, run)
}

fn of_one_number(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name {
        "abs" => f64::abs,
        "ceil" => f64::ceil,
        "floor" => f64::floor,
        "trunc" => f64::trunc,
        "round" => |number| if number - number.floor() >= 0.5 { number.ceil() } else { number.floor() },
        "sign" => |number| if number == 0.0 { number } else { number.signum() },
        "sqrt" => f64::sqrt,
        "log" => f64::ln,
        "log2" => f64::log2,
        "log10" => f64::log10,
        _ => return None,
    })
}

fn extreme<'a>(m: &Machine<'a>, call: &Call<'a>, start: f64, choose: fn(f64, f64) -> f64) -> Outcome<'a> {
    let step = |best: f64, value: &Value<'a>| {
        m.to_number(*value).map(|number| if best.is_nan() || number.is_nan() { f64::NAN } else { choose(best, number) })
    };
    call.positional.iter().try_fold(start, step).map(Value::from)
}
