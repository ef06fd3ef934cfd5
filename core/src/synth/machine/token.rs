//! Encodes tokens as strings, numbers, lists and maps, as the construct library does, and finds them again.

use std::cell::Cell;
use std::ops::Range;

use super::construct::{OutsideValue, Token, TokenKind};
use super::state::Machine;
use super::value::{Result, Unwind, Value};
use crate::schema::Type;
use crate::source::Code;
use crate::synth::syntax::Shape;

pub const TEXT_MARK: &str = "${TfToken[TOKEN.";

pub const LIST_MARK: &str = "#{TfToken[TOKEN.";

const MAP_MARK: &str = "&{TfToken[TOKEN.";

pub const MAP_VALUE: &str = "String Map Token Value";

const NUMBER_MAP_VALUE: i64 = -123_456_789;

/// The top bits of a number that encodes a token, and of one that encodes a list token.
const NUMBER_BITS: u64 = 0xfdff;

const NUMBER_LIST_BITS: u64 = 0xfbff;

/// How every number with [`NUMBER_BITS`] begins and ends as text.
const NUMBER_TEXT: [&str; 2] = ["-8.10956", "e+298"];

impl<'a> TokenKind<'a> {
    pub fn token(self, m: &Machine<'a>) -> Value<'a> {
        m.store(Token { kind: self, number: Cell::default() }).into()
    }
}

impl<'a> Token<'a> {
    fn number(&'a self, m: &Machine<'a>) -> usize {
        let mut tokens = m.library.tokens.borrow_mut();
        let number = self.number.get().unwrap_or(tokens.len());
        tokens.extend(self.number.replace(Some(number)).is_none().then_some(self));
        number
    }

    fn marked(&'a self, m: &Machine<'a>, mark: &str) -> &'a str {
        m.keep(format!("{mark}{}]}}", self.number(m)))
    }

    fn float(&'a self, m: &Machine<'a>, bits: u64) -> Value<'a> {
        f64::from_bits(bits << 48 | self.number(m) as u64).into()
    }
}

pub fn as_token<'a>(m: &Machine<'a>, value: Value<'a>) -> &'a Token<'a> {
    match value {
        Value::Token(token) => token,
        _ => m.store(Token { kind: TokenKind::Value(value), number: Cell::default() }),
    }
}

pub fn token_text<'a>(m: &Machine<'a>, token: &'a Token<'a>) -> Result<'a, &'a str> {
    Ok(token.marked(m, TEXT_MARK))
}

pub fn as_string<'a>(m: &Machine<'a>, value: Value<'a>) -> Value<'a> {
    value.as_text().unwrap_or_else(|| as_token(m, value).marked(m, TEXT_MARK)).into()
}

pub fn as_list<'a>(m: &Machine<'a>, value: Value<'a>) -> Value<'a> {
    typed(m, value, &Type::list(Type::String))
}

/// Encodes a value as a type. For a type that has no encoding, the result is the token itself.
pub fn typed<'a>(m: &Machine<'a>, value: Value<'a>, wanted: &Type) -> Value<'a> {
    let all = |test: fn(Value<'_>) -> bool| value.as_list().is_some_and(|list| list.to_vec().into_iter().all(test));
    let token = || as_token(m, value);
    match wanted {
        Type::String => as_string(m, value),
        Type::Number if value.as_number().is_some() => value,
        Type::Number => token().float(m, NUMBER_BITS),
        Type::List(element) | Type::Set(element) => match **element {
            Type::Number if all(|item| item.as_number().is_some()) => value,
            Type::Number => m.list([token().float(m, NUMBER_LIST_BITS)]),
            _ if all(|item| item.as_text().is_some()) => value,
            _ => m.list([token().marked(m, LIST_MARK).into()]),
        },
        Type::Map(element) => {
            let filler = match **element {
                Type::Number => NUMBER_MAP_VALUE.into(),
                Type::Bool => true.into(),
                _ => MAP_VALUE.into(),
            };
            m.record([(token().marked(m, MAP_MARK), filler)]).into()
        }
        Type::Bool | Type::Any | Type::Object => token().into(),
    }
}

/// Finds the tokens with this mark in a text.
pub fn marked_tokens_in<'a>(m: &Machine<'a>, text: &str, mark: &str) -> Vec<(Range<usize>, &'a Token<'a>)> {
    let read = |start: usize| {
        let rest = text.get(start + mark.len()..)?;
        let (digits, after) = rest.split_at_checked(rest.find(|character: char| !character.is_ascii_digit())?)?;
        let token = *m.library.tokens.borrow().get(digits.parse::<usize>().ok()?)?;
        Some((start..text.len() - after.strip_prefix("]}")?.len(), token))
    };
    starts_of(mark, text).filter_map(read).collect()
}

/// Finds the number tokens that have been written into a text.
pub fn number_tokens_in<'a>(m: &Machine<'a>, text: &str) -> Vec<(Range<usize>, &'a Token<'a>)> {
    let [opening, ending] = NUMBER_TEXT;
    let read = |start: usize| {
        let after = text.get(start + opening.len()..)?.trim_start_matches(|character: char| character.is_ascii_digit());
        let place = start..text.len() - after.strip_prefix(ending)?.len();
        Some((place.clone(), token_of_number(m, text.get(place)?.parse().ok()?)?))
    };
    starts_of(opening, text).filter_map(read).collect()
}

/// Every string of a stack is searched, and most are too short to repay the setup of a search for the whole mark.
fn starts_of(mark: &str, text: &str) -> impl Iterator<Item = usize> {
    let (mark, places) = (mark.as_bytes(), text.as_bytes().windows(mark.len()).enumerate());
    places.filter(move |(_, place)| place.first() == mark.first() && *place == mark).map(|(start, _)| start)
}

fn token_of_bits<'a>(m: &Machine<'a>, number: f64, bits: u64) -> Option<&'a Token<'a>> {
    let index = number.to_bits().checked_sub(bits << 48)?;
    m.library.tokens.borrow().get(usize::try_from(index).ok()?).copied()
}

pub fn token_of_number<'a>(m: &Machine<'a>, number: f64) -> Option<&'a Token<'a>> {
    token_of_bits(m, number, NUMBER_BITS)
}

/// The token that a text encodes, if there is no other text around it.
pub fn token_of_text<'a>(m: &Machine<'a>, text: &str, mark: &str) -> Option<&'a Token<'a>> {
    let short = text.get(..text.len().min(48)).filter(|start| start.starts_with(mark))?;
    marked_tokens_in(m, short, mark).into_iter().find(|(place, _)| place.len() == text.len()).map(|(_, token)| token)
}

/// The list or map token that this item or key encodes.
pub fn token_of_part<'a>(m: &Machine<'a>, part: Value<'a>) -> Option<&'a Token<'a>> {
    match part {
        Value::Text(text) => token_of_text(m, text, LIST_MARK).or_else(|| token_of_text(m, text, MAP_MARK)),
        Value::Number(number) => token_of_bits(m, number, NUMBER_LIST_BITS),
        _ => None,
    }
}

/// The token that a list or a map stands for.
pub fn token_of_collection<'a>(m: &Machine<'a>, value: Value<'a>) -> Option<&'a Token<'a>> {
    match value {
        Value::List(list) if list.len() == 1 => token_of_part(m, list.get(0)?),
        Value::Table(table) => token_of_part(m, table.only_key()?),
        _ => None,
    }
}

pub fn is_unresolved<'a>(m: &Machine<'a>, value: Value<'a>) -> bool {
    match value {
        Value::Text(text) => !marked_tokens_in(m, text, TEXT_MARK).is_empty(),
        Value::Number(number) => token_of_number(m, number).is_some(),
        _ => matches!(value, Value::Token(_)) || token_of_collection(m, value).is_some(),
    }
}

pub fn not_known_yet<'a>(m: &Machine<'a>) -> Unwind<'a> {
    m.stop(
        Code::TokenInspected,
        "The program inspects a value that only Terraform will know.",
        "Use Fn, Op or an iterator on it.",
    )
}

pub fn warn_if_token(m: &Machine<'_>, number: f64) {
    if token_of_number(m, number).is_some() {
        m.warn(
            Code::TokenArithmetic,
            "The program computes with a number that only Terraform will know. The library loses that computation.",
            "Use Op for the arithmetic.",
        );
    }
}

pub fn new_outside_token<'a>(m: &Machine<'a>, outside: &'a OutsideValue<'a>) -> Value<'a> {
    let wanted = match outside.annotation().filter(|_| outside.content.is_none()).map(|annotation| &annotation.shape) {
        _ if outside.is_number => Type::Number,
        Some(Shape::Bool | Shape::List(_) | Shape::Map(_)) => Type::Any,
        _ => Type::String,
    };
    typed(m, TokenKind::Outside(outside).token(m), &wanted)
}

pub fn outside_of_token<'a>(token: &'a Token<'a>) -> Option<&'a OutsideValue<'a>> {
    if let TokenKind::Outside(outside) = token.kind { Some(outside) } else { None }
}

pub fn outside_value_of<'a>(m: &Machine<'a>, value: Value<'a>) -> Option<&'a OutsideValue<'a>> {
    outside_of_token(match value {
        Value::Text(text) => token_of_text(m, text, TEXT_MARK)?,
        Value::Number(number) => token_of_number(m, number)?,
        Value::Token(token) => token,
        _ => return None,
    })
}

fn tokens_in<'a>(m: &Machine<'a>, text: &str) -> Vec<(Range<usize>, &'a Token<'a>)> {
    let mut tokens = marked_tokens_in(m, text, TEXT_MARK);
    tokens.extend(number_tokens_in(m, text));
    tokens.sort_by_key(|(place, _)| place.start);
    tokens
}

pub fn token_places(m: &Machine<'_>, text: &str) -> Vec<Range<usize>> {
    tokens_in(m, text).into_iter().map(|(place, _)| place).collect()
}

pub fn outside_values_in<'a>(m: &Machine<'a>, text: &str) -> Vec<(Range<usize>, &'a OutsideValue<'a>)> {
    tokens_in(m, text).into_iter().filter_map(|(place, token)| Some((place, outside_of_token(token)?))).collect()
}
