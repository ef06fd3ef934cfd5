//! Writes one value by a format specification, such as `>08.2f`.

use crate::synth::machine::{Machine, Result, Value, float_text};
use crate::synth::standard::characters::{self, after, between, leading};

/// No double has more digits after its point.
const MOST_DIGITS: usize = 1_100;

#[derive(Default, Clone, Copy)]
pub struct Spec {
    pub fill: Option<char>,
    pub align: Option<char>,
    pub sign: Option<char>,
    /// `#`
    pub shows_base: bool,
    pub pads_with_zeros: bool,
    pub width: usize,
    pub grouping: Option<char>,
    pub precision: Option<usize>,
    pub kind: Option<char>,
}

/// `format(value, spec)`
pub fn format<'a>(m: &Machine<'a>, value: Value<'a>, spec: &'a str) -> Result<'a, &'a str> {
    if let Some(text) = m.try_method(value, "__format__", [spec.into()])? {
        return m.nested(|| m.to_text(text));
    }
    if spec.is_empty() {
        return m.to_text(value);
    }
    Spec::parse(m.string(spec.into())?).ok_or_else(|| m.unsupported(format!("the format {spec}")))?.apply(m, value)
}

impl Spec {
    fn parse(text: &str) -> Option<Self> {
        let mut rest = text;
        let fill = text.chars().next().filter(|_| text.chars().nth(1).is_some_and(|align| "<>^=".contains(align)));
        rest = after(rest, fill.map_or(0, char::len_utf8));
        let spec = Self {
            fill,
            align: take_mark(&mut rest, "<>^="),
            sign: take_mark(&mut rest, "+- "),
            shows_base: take_mark(&mut rest, "#").is_some(),
            pads_with_zeros: take_mark(&mut rest, "0").is_some(),
            width: take_number(&mut rest).unwrap_or_default(),
            grouping: take_mark(&mut rest, ",_"),
            precision: take_mark(&mut rest, ".").and_then(|_| take_number(&mut rest)),
            kind: take_mark(&mut rest, "bdeEfFgGosxX%"),
        };
        rest.is_empty().then_some(spec)
    }

    pub fn apply<'a>(mut self, m: &Machine<'a>, value: Value<'a>) -> Result<'a, &'a str> {
        let is_bare = self.width == 0 && self.precision.is_none() && self.sign.is_none() && self.grouping.is_none();
        let is_outside_number = m.as_outside(value).is_some_and(|outside| outside.is_number);
        if is_bare
            && (self.kind == Some('s') && value.as_text().is_some() || self.kind == Some('d') && is_outside_number)
        {
            return m.to_text(value.primitive());
        }
        let (is_negative, prefix, digits) = match (m.revealed(value.primitive())?, self.kind) {
            (Value::Text(text), None | Some('s')) => {
                let text = characters::part(m, text, 0..self.precision.unwrap_or(usize::MAX))?;
                return Self { align: self.align.or(Some('<')), ..self }.pad(m, "", text);
            }
            (Value::Integer(_) | Value::Bool(_), None | Some('b' | 'd' | 'o' | 'x' | 'X')) => {
                let integer = m.integer(m.known(value)?)?;
                let (prefix, digits) = whole(integer.unsigned_abs(), self.kind);
                (integer < 0, if self.shows_base { prefix } else { "" }, digits)
            }
            (Value::Integer(_) | Value::Number(_), None | Some('e' | 'f' | 'g' | 'E' | 'F' | 'G' | '%')) => {
                let number = m.to_number(m.known(value)?)?;
                if !number.is_finite() || self.shows_base || self.precision > Some(MOST_DIGITS) {
                    return Err(m.unsupported("this format of a number"));
                }
                m.spend(64 + self.precision.unwrap_or_default() * 4)?;
                (number.is_sign_negative(), "", self.fraction(number.abs()))
            }
            (other, _) => return Err(m.throw("ValueError", format!("{} cannot have this format", m.kind_of(other)))),
        };
        self.align = self.align.or(Some(if self.pads_with_zeros { '=' } else { '>' }));
        if self.grouping.is_some() && self.align == Some('=') {
            return Err(m.unsupported("padding inside a number with separators"));
        }
        let sign = if is_negative { Some('-') } else { self.sign.filter(|sign| *sign != '-') };
        let (start, digits) = (String::from_iter(sign) + prefix, self.grouped(&digits));
        match self.kind {
            Some('E' | 'G' | 'X') => self.pad(m, &start.to_uppercase(), &digits.to_uppercase()),
            _ => self.pad(m, &start, &digits),
        }
    }

    fn fraction(self, size: f64) -> String {
        let precision = self.precision.unwrap_or(6);
        match self.kind.map(|kind| kind.to_ascii_lowercase()) {
            None if self.precision.is_none() => float_text(size),
            Some('f') => format!("{size:.precision$}"),
            Some('%') => format!("{:.precision$}%", size * 100.0),
            Some('e') => {
                let (digits, exponent) = scientific(size, precision);
                format!("{digits}e{exponent:+03}")
            }
            kind => general(size, precision.max(1), kind.is_none()),
        }
    }

    fn grouped(self, digits: &str) -> String {
        let Some(mark) = self.grouping else { return digits.to_owned() };
        let is_decimal = !matches!(self.kind, Some('b' | 'o' | 'x' | 'X'));
        let (whole, size) = if is_decimal { (leading(digits, |digit| digit.is_ascii_digit()), 3) } else { (digits, 4) };
        let marked = whole
            .char_indices()
            .flat_map(|(at, digit)| [(at > 0 && (whole.len() - at) % size == 0).then_some(mark), Some(digit)]);
        marked.flatten().chain(after(digits, whole.len()).chars()).collect()
    }

    fn pad<'a>(self, m: &Machine<'a>, start: &str, body: &str) -> Result<'a, &'a str> {
        let lacking = self.width.saturating_sub(start.len() + characters::length(m, body)?);
        let (before, inside) = match self.align {
            Some('<') => (0, 0),
            Some('^') => (lacking / 2, 0),
            Some('=') => (0, lacking),
            _ => (lacking, 0),
        };
        let fill = self.fill.unwrap_or(if self.pads_with_zeros { '0' } else { ' ' }).to_string();
        let [before, inside, behind] =
            [before, inside, lacking - before - inside].map(|count| m.repeated(&fill, count));
        Ok(m.keep([before?, start, inside?, body, behind?].concat()))
    }
}

/// The prefix of the base, and the digits.
pub fn whole(size: u64, kind: Option<char>) -> (&'static str, String) {
    match kind {
        Some('b') => ("0b", format!("{size:b}")),
        Some('o') => ("0o", format!("{size:o}")),
        Some('x' | 'X') => ("0x", format!("{size:x}")),
        _ => ("", size.to_string()),
    }
}

fn scientific(size: f64, precision: usize) -> (String, i64) {
    let text = format!("{size:.precision$e}");
    let (digits, exponent) = text.split_once('e').unwrap_or_default();
    (digits.to_owned(), exponent.parse().unwrap_or_default())
}

/// The format `g`. The format without a type is the same, but keeps a digit after the point.
fn general(size: f64, precision: usize, keeps_point: bool) -> String {
    let trimmed = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }.to_owned()
    };
    let (digits, exponent) = scientific(size, precision - 1);
    if !(-4..precision as i64 - i64::from(keeps_point)).contains(&exponent) {
        return format!("{}e{exponent:+03}", trimmed(&digits));
    }
    let text = trimmed(&format!("{size:.*}", (precision as i64 - 1 - exponent) as usize));
    if keeps_point && !text.contains('.') { text + ".0" } else { text }
}

pub fn take_mark(rest: &mut &str, marks: &str) -> Option<char> {
    rest.chars().next().filter(|mark| marks.contains(*mark)).inspect(|_| *rest = after(rest, 1))
}

pub fn take_number(rest: &mut &str) -> Option<usize> {
    let length = leading(rest, |digit| digit.is_ascii_digit()).len();
    between(rest, 0..length).parse().ok().inspect(|_| *rest = after(rest, length))
}
