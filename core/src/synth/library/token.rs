//! Values that only Terraform will know, and the strings, numbers, lists and maps that stand for them.

use std::cell::Cell;
use std::ops::Range;

use super::attribute::Attribute;
use super::{Found, Node, argument, options};
use crate::schema::Type;
use crate::source::Code;
use crate::synth::machine::{Fault, Machine, Native, Outsider, Result, Value};

pub struct Token<'a> {
    pub(super) meaning: Meaning<'a>,
    number: Cell<Option<usize>>,
}

pub(super) enum Meaning<'a> {
    Value(Value<'a>),
    /// `Fn.rawString`
    Raw(&'a str),
    /// With the stack that it belongs to.
    Reference(&'a str, Option<&'a Node<'a>>),
    Access(Value<'a>, Vec<Value<'a>>),
    Conditional([Value<'a>; 3]),
    Operation(&'static str, Value<'a>, Value<'a>),
    Call(&'a str, Vec<Value<'a>>),
    For {
        input: Value<'a>,
        key: Value<'a>,
        value: Value<'a>,
    },
    /// The address of a construct, without braces.
    Dependency(Value<'a>),
    Lazy {
        producer: Value<'a>,
        omits_empty: bool,
    },
    /// An iterator's key or value: its names in a `for` expression, and anywhere else.
    Turn(&'static str, &'static str),
    Dynamic {
        iterator: Value<'a>,
        content: Value<'a>,
        place: DynamicPlace,
    },
    Attribute(Attribute<'a>),
    Outside(&'a Outsider<'a>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DynamicPlace {
    Expression,
    /// Given for a list of blocks.
    Argument,
    /// Moved under `dynamic`.
    Block,
}

pub(super) const TEXT_MARK: &str = "${TfToken[TOKEN.";
pub(super) const LIST_MARK: &str = "#{TfToken[TOKEN.";
const MAP_MARK: &str = "&{TfToken[TOKEN.";
pub(super) const MAP_VALUE: &str = "String Map Token Value";
const NUMBER_MAP_VALUE: i64 = -123_456_789;
/// The top bits of a number that is a token, and of one that is a list's.
const NUMBER_BITS: u64 = 0xfdff;
const NUMBER_LIST_BITS: u64 = 0xfbff;
/// How every number with [`NUMBER_BITS`] begins and ends as text.
const NUMBER_TEXT: [&str; 2] = ["-8.10956", "e+298"];

impl<'a> Meaning<'a> {
    pub fn token(self, m: &Machine<'a>) -> Value<'a> {
        m.store(Token { meaning: self, number: Cell::default() }).into()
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

fn as_token<'a>(m: &Machine<'a>, value: Value<'a>) -> &'a Token<'a> {
    match value {
        Value::Token(token) => token,
        _ => m.store(Token { meaning: Meaning::Value(value), number: Cell::default() }),
    }
}

pub fn token_text<'a>(m: &Machine<'a>, token: &'a Token<'a>) -> Result<'a, &'a str> {
    Ok(token.marked(m, TEXT_MARK))
}

pub(super) fn as_string<'a>(m: &Machine<'a>, value: Value<'a>) -> Value<'a> {
    value.as_text().unwrap_or_else(|| as_token(m, value).marked(m, TEXT_MARK)).into()
}

pub(super) fn as_list<'a>(m: &Machine<'a>, value: Value<'a>) -> Value<'a> {
    typed(m, value, &Type::list(Type::String))
}

/// The value in the encoding of a type. Some types have none, and take the token itself.
pub(super) fn typed<'a>(m: &Machine<'a>, value: Value<'a>, wanted: &Type) -> Value<'a> {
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

/// The type that a name such as `asStringMap` or `getListAttribute` has in its middle.
pub(super) fn named_type(word: &str) -> Option<Type> {
    Some(match word {
        "String" => Type::String,
        "Number" => Type::Number,
        "Boolean" | "Any" | "" => Type::Any,
        "List" => Type::list(Type::String),
        "NumberList" => Type::list(Type::Number),
        "StringMap" | "AnyMap" | "Map" => Type::map(Type::String),
        "NumberMap" => Type::map(Type::Number),
        "BooleanMap" => Type::map(Type::Bool),
        _ => return None,
    })
}

/// Where tokens with this mark are in a text.
pub(super) fn marked_in<'a>(m: &Machine<'a>, text: &str, mark: &str) -> Vec<(Range<usize>, &'a Token<'a>)> {
    let read = |start: usize| {
        let rest = text.get(start + mark.len()..)?;
        let (digits, after) = rest.split_at_checked(rest.find(|letter: char| !letter.is_ascii_digit())?)?;
        let token = *m.library.tokens.borrow().get(digits.parse::<usize>().ok()?)?;
        Some((start..text.len() - after.strip_prefix("]}")?.len(), token))
    };
    starts_of(mark, text).filter_map(read).collect()
}

/// Where number tokens have been written into a text.
pub(super) fn numbers_in<'a>(m: &Machine<'a>, text: &str) -> Vec<(Range<usize>, &'a Token<'a>)> {
    let [opening, ending] = NUMBER_TEXT;
    let read = |start: usize| {
        let after = text.get(start + opening.len()..)?.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let place = start..text.len() - after.strip_prefix(ending)?.len();
        Some((place.clone(), of_number(m, text.get(place)?.parse().ok()?)?))
    };
    starts_of(opening, text).filter_map(read).collect()
}

/// Every string of a stack comes here, and most are too short to repay the setup of a search for the whole mark.
fn starts_of(mark: &str, text: &str) -> impl Iterator<Item = usize> {
    let candidates = text.match_indices(mark.chars().next().unwrap_or_default()).map(|(start, _)| start);
    candidates.filter(move |start| text.get(*start..).is_some_and(|rest| rest.starts_with(mark)))
}

fn of_bits<'a>(m: &Machine<'a>, number: f64, bits: u64) -> Option<&'a Token<'a>> {
    let index = number.to_bits().checked_sub(bits << 48)?;
    m.library.tokens.borrow().get(usize::try_from(index).ok()?).copied()
}

pub(super) fn of_number<'a>(m: &Machine<'a>, number: f64) -> Option<&'a Token<'a>> {
    of_bits(m, number, NUMBER_BITS)
}

/// The token that a text is, with nothing around it.
pub(super) fn of_text<'a>(m: &Machine<'a>, text: &str, mark: &str) -> Option<&'a Token<'a>> {
    let short = text.get(..text.len().min(48)).filter(|start| start.starts_with(mark))?;
    marked_in(m, short, mark).into_iter().find(|(place, _)| place.len() == text.len()).map(|(_, token)| token)
}

/// The token that an item or a key makes of the list or map that holds it.
pub(super) fn of_part<'a>(m: &Machine<'a>, part: Value<'a>) -> Option<&'a Token<'a>> {
    match part {
        Value::Text(text) => of_text(m, text, LIST_MARK).or_else(|| of_text(m, text, MAP_MARK)),
        Value::Number(number) => of_bits(m, number, NUMBER_LIST_BITS),
        _ => None,
    }
}

/// The token that a list or a map stands for.
pub(super) fn of_collection<'a>(m: &Machine<'a>, value: Value<'a>) -> Option<&'a Token<'a>> {
    match value {
        Value::List(list) if list.len() == 1 => of_part(m, list.get(0)?),
        Value::Table(table) if table.len() == 1 => of_part(m, table.entries().first()?.0),
        _ => None,
    }
}

pub fn is_unresolved<'a>(m: &Machine<'a>, value: Value<'a>) -> bool {
    match value {
        Value::Text(text) => !marked_in(m, text, TEXT_MARK).is_empty(),
        Value::Number(number) => of_number(m, number).is_some(),
        _ => matches!(value, Value::Token(_)) || of_collection(m, value).is_some(),
    }
}

pub fn not_known_yet<'a>(m: &Machine<'a>) -> Fault<'a> {
    m.stop(
        Code::TokenInspected,
        "The program looks into a value that only Terraform will know.",
        "Use Fn, Op or an iterator on it.",
    )
}

pub fn warn_if_token(m: &Machine<'_>, number: f64) {
    if of_number(m, number).is_some() {
        m.warn(
            Code::TokenArithmetic,
            "The program computes with a number that only Terraform will know. The library loses that.",
            "Use Op.",
        );
    }
}

/// The static members of `Token` and `Tokenization`.
pub(super) fn token_statics<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    let name = super::name(m, name);
    let run: Native = match name {
        "isUnresolved" => |m, call| {
            let value = argument(m, call, 0, "obj")?;
            Ok((is_unresolved(m, value) && m.outsider_in(value).is_none()).into())
        },
        "isResolvable" => |_, call| Ok(matches!(call.named(0, "obj"), Value::Token(_)).into()),
        "nullValue" => |m, _| Ok(as_token(m, Value::Null).into()),
        _ if name.strip_prefix("as").and_then(named_type).is_some() => |m, call| {
            let wanted = call.name.strip_prefix("as").and_then(named_type).unwrap_or(Type::Any);
            call.keyword("display_hint");
            Ok(typed(m, argument(m, call, 0, "value")?, &wanted))
        },
        _ => return Ok(None),
    };
    m.method(name, this, run)
}

pub(super) fn lazy_statics<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    fn result_type(name: &str) -> Option<Type> {
        named_type(&crate::schema::naming::pascal_case(name.strip_suffix("Value")?))
    }
    let name = super::name(m, name);
    let run: Native = |m, call| {
        let (producer, options) = (call.named(0, "producer"), options(m, call, 1)?);
        let omits_empty = options.field("omitEmpty").is_true() || options.field("omitEmptyArray").is_true();
        Ok(typed(m, Meaning::Lazy { producer, omits_empty }.token(m), &result_type(call.name).unwrap_or(Type::Any)))
    };
    Ok(result_type(name).map(|_| m.native(name, this, run)))
}
