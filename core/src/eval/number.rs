//! Terraform's numbers are binary floats with 512 bits. Here they are exact fractions, and a result is unknown where
//! that difference could change a count.

use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, CheckedSub, Signed, Zero};

use super::error::{EvalError, Result, invalid};
use crate::config::{self, BinaryOperator};

pub type Number = Ratio<i128>;

/// The limit on a numerator or a denominator. It leaves room to negate, round and print without an overflow.
const LARGEST_PART: u128 = 1 << 120;

pub fn parse(text: &str) -> Result<Number> {
    let Some(number) = config::Number::parse(text).filter(|_| !text.contains(' ')) else {
        // Go reads more forms, such as `.5`, `+1` and `Inf`.
        return if text.parse::<f64>().is_ok() { Err(EvalError::Unknown) } else { invalid("a number is required") };
    };
    let (whole, fraction) = number.as_str().split_once('.').unwrap_or((number.as_str(), ""));
    let numerator: Option<i128> = format!("{whole}{fraction}").parse().ok();
    let denominator = u32::try_from(fraction.len()).ok().and_then(|digits| 10_i128.checked_pow(digits));
    bounded(numerator.zip(denominator).map(|(numerator, denominator)| Ratio::new(numerator, denominator)))
}

/// A double's shortest digits are all that Terraform shows of it, unless it is too large to hold each integer.
pub fn from_double(double: f64) -> Result<Number> {
    if double.abs() < 2_f64.powi(53) { parse(&double.to_string()) } else { Err(EvalError::Unknown) }
}

pub fn to_double(number: Number) -> Result<f64> {
    text(number)?.parse().map_err(|_| EvalError::Unknown)
}

/// The decimal digits of a number. They are unknown if they never end.
pub fn text(number: Number) -> Result<String> {
    let sign = if number.is_negative() { "-" } else { "" };
    let (mut text, mut rest) = (format!("{sign}{}", number.abs().to_integer()), number.abs().fract());
    for place in 0..40 {
        if rest.is_zero() {
            return Ok(text);
        }
        rest *= 10;
        text += &format!("{}{}", if place == 0 { "." } else { "" }, rest.to_integer());
        rest = rest.fract();
    }
    Err(EvalError::Unknown)
}

pub fn arithmetic(left: Number, operator: BinaryOperator, right: Number) -> Result<Number> {
    // Reducing a fraction takes divisions, which whole numbers can do without.
    let whole = |operate: fn(i128, i128) -> Option<i128>| operate(*left.numer(), *right.numer()).map(Number::from);
    let are_whole = left.is_integer() && right.is_integer();
    let result = bounded(match operator {
        BinaryOperator::Plus if are_whole => whole(i128::checked_add),
        BinaryOperator::Minus if are_whole => whole(i128::checked_sub),
        BinaryOperator::Mul if are_whole => whole(i128::checked_mul),
        BinaryOperator::Plus => left.checked_add(&right),
        BinaryOperator::Minus => left.checked_sub(&right),
        BinaryOperator::Mul => left.checked_mul(&right),
        BinaryOperator::Div => left.checked_div(&right),
        BinaryOperator::Mod if right.is_zero() => Some(left),
        BinaryOperator::Mod if are_whole => whole(i128::checked_rem),
        _ => None,
    })?;
    // In Terraform, `15 / 100 * 100` is slightly above 15, and `1 / 100 * 100` is slightly below 1.
    let is_exact = is_binary(left) && is_binary(right) || left.is_zero() || right.is_zero();
    if result.is_integer() && !is_exact { Err(EvalError::Unknown) } else { Ok(result) }
}

/// Whether Terraform can hold the number without rounding.
fn is_binary(number: Number) -> bool {
    number.denom().unsigned_abs().is_power_of_two()
}

pub fn bounded(number: Option<Number>) -> Result<Number> {
    let fits = |part: &i128| part.unsigned_abs() < LARGEST_PART;
    number.filter(|number| fits(number.numer()) && fits(number.denom())).ok_or(EvalError::Unknown)
}
