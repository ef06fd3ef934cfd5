//! Numbers keep every digit, as Terraform's do.

use std::fmt;

use crate::source::limits;

/// A decimal number, spelled as Terraform converts it to a string: without an exponent or needless zeros.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Number(String);

impl Number {
    pub fn parse(text: &str) -> Option<Self> {
        if is_plain_integer(text) {
            return Some(Self(text.to_owned()));
        }
        let (sign, unsigned) = text.strip_prefix('-').map_or(("", text), |rest| ("-", rest.trim_start()));
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let exponent = exponent.parse().ok().filter(|power| (-limits::EXPONENT..=limits::EXPONENT).contains(power))?;
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        if whole.is_empty() || !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) {
            return None;
        }

        let zeros = "0".repeat(usize::try_from(i64::abs(exponent)).ok()?);
        let digits = format!("{zeros}{whole}{fraction}{zeros}");
        let point = (zeros.len() + whole.len()).checked_add_signed(isize::try_from(exponent).ok()?)?;
        let (whole, fraction) = digits.split_at_checked(point)?;
        Some(Self(match (whole.trim_start_matches('0'), fraction.trim_end_matches('0')) {
            ("", "") => "0".to_owned(),
            ("", fraction) => format!("{sign}0.{fraction}"),
            (whole, "") => format!("{sign}{whole}"),
            (whole, fraction) => format!("{sign}{whole}.{fraction}"),
        }))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether JavaScript reads it and writes it out again unchanged, and the library cannot mistake it for a number
    /// token.
    pub fn fits_double(&self) -> bool {
        is_plain_integer(&self.0) && self.0.len() <= f64::DIGITS as usize
            || self.0.parse::<f64>().is_ok_and(|double| double.to_string() == self.0 && double > -1e280)
    }
}

/// Whether the text has only digits, and no leading zero. Most numbers do.
fn is_plain_integer(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0'] | [b'1'..=b'9', ..]) && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl From<i128> for Number {
    fn from(integer: i128) -> Self {
        Self(integer.to_string())
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::Number;

    #[test]
    fn numbers_are_written_out_in_full() {
        let cases =
            [("007", "7"), ("1.50", "1.5"), ("1e3", "1000"), ("25E-3", "0.025"), ("- 1.0", "-1"), ("-0.0", "0")];
        for (text, expected) in cases {
            assert_eq!(Number::parse(text).unwrap().as_str(), expected);
        }
        for text in ["", "1.2.3", "0x10", "1e", "1e99999", ".5"] {
            assert_eq!(Number::parse(text), None, "{text}");
        }
    }

    #[test]
    fn a_double_does_not_hold_every_integer() {
        assert!(Number::parse("0.1").unwrap().fits_double());
        assert!(Number::parse("9007199254740992").unwrap().fits_double());
        assert!(!Number::parse("9007199254740993").unwrap().fits_double());
    }
}
