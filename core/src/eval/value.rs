//! Values, any part of which may be unknown.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::rc::Rc;

use unicode_normalization::UnicodeNormalization;

use super::error::{EvalError, Result, invalid};
use super::number::{self, Number};
use crate::source::limits;

/// The key under which an open mapping holds the term that names it. No attribute has this name.
const IDENTITY: &str = "";

#[derive(Debug, Default, Clone)]
pub enum Value {
    #[default]
    Unknown,
    /// An unknown value whose origin is known.
    Pending(Rc<Measured<Term>>),
    Null,
    Bool(bool),
    Number(Number),
    Text(Rc<str>),
    Sequence(SequenceKind, Rc<Measured<Vec<Value>>>),
    Mapping(MappingKind, Rc<Measured<Entries>>),
}

pub type Entries = BTreeMap<Rc<str>, Value>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SequenceKind {
    Tuple,
    List,
    Set,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MappingKind {
    Object,
    Map,
    /// An object with more attributes than these, such as a resource. The others are unknown.
    Open,
}

/// A value that only an apply can know, as an expression over what it is made of. Equal terms give equal values.
#[derive(Debug)]
pub struct Term {
    pub operator: Operator,
    pub operands: Vec<Value>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Operator {
    /// The address of an instance, or of a variable that has no value.
    Name(Rc<str>),
    /// The operands are a collection and a key.
    Step,
    /// The operands are joined as text.
    Template,
    /// A function, an operator of the language, or a loop.
    Call(Rc<str>),
}

/// Values share their parts, so a walk over one may cost far more than its memory suggests. This records the cost.
#[derive(Debug)]
pub struct Measured<T> {
    pub content: T,
    weight: usize,
    depth: usize,
    is_known: bool,
}

impl Value {
    /// Terraform keeps all text in normal form C.
    pub fn text(text: impl AsRef<str>) -> Self {
        match text.as_ref() {
            text if text.is_ascii() => Self::Text(text.into()),
            text => Self::Text(text.nfc().collect::<String>().into()),
        }
    }

    pub fn integer(integer: usize) -> Self {
        Self::Number(Number::from(integer as i128))
    }

    /// The items of a list or set must be of one type already.
    pub fn sequence(kind: SequenceKind, items: impl IntoIterator<Item = Self>) -> Self {
        let mut items: Vec<Self> = items.into_iter().collect();
        if kind == SequenceKind::Set && items.len() > 1 {
            // Two unknown members may turn out to be one.
            if !items.iter().all(Self::is_known) {
                return Self::call("toset", [Self::unordered(items)]);
            }
            items.sort_by_cached_key(Self::set_order);
            items.dedup_by(|left, right| left.set_order() == right.set_order());
        }
        Self::of_items(kind, items)
    }

    /// A set that may hold unknown members, and so is neither sorted nor free of repeats. It is only for comparing.
    pub fn unordered(items: Vec<Self>) -> Self {
        Self::of_items(SequenceKind::Set, items)
    }

    fn of_items(kind: SequenceKind, items: Vec<Self>) -> Self {
        Measured::of(items, |items| items.iter().collect(), 0, true)
            .map_or(Self::Unknown, |measured| Self::Sequence(kind, measured))
    }

    pub(super) fn pending(operator: Operator, operands: Vec<Self>) -> Self {
        let term = Term { operator, operands };
        Measured::of(term, |term| term.operands.iter().collect(), 0, false).map_or(Self::Unknown, Self::Pending)
    }

    pub fn mapping(kind: MappingKind, entries: impl IntoIterator<Item = (Rc<str>, Self)>) -> Self {
        let entries = Entries::from_iter(entries);
        let keys = entries.keys().map(|key| key.len() / 16).sum();
        let measured = Measured::of(entries, |entries| entries.values().collect(), keys, kind != MappingKind::Open);
        measured.map_or(Self::Unknown, |measured| Self::Mapping(kind, measured))
    }

    pub fn texts(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::sequence(SequenceKind::List, texts.into_iter().map(Self::text))
    }

    /// Whether no part of it is unknown.
    pub fn is_known(&self) -> bool {
        match self {
            Self::Unknown | Self::Pending(_) => false,
            Self::Sequence(_, measured) => measured.is_known,
            Self::Mapping(_, measured) => measured.is_known,
            _ => true,
        }
    }

    /// Whether the whole of it is unknown.
    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown | Self::Pending(_))
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn is_collection(&self) -> bool {
        matches!(self, Self::Sequence(..) | Self::Mapping(..))
    }

    /// Whether `test` holds for any string in the value or its terms. It gets the string's path, starting with `path`,
    /// and the string.
    pub fn any_text(&self, path: &str, test: &dyn Fn(&str, &str) -> bool) -> bool {
        match self.identity() {
            Self::Text(text) => test(path, text),
            Self::Sequence(_, items) => items.content.iter().any(|item| item.any_text(path, test)),
            Self::Mapping(_, entries) => entries.content.iter().any(|(key, value)| {
                value.any_text(&if path.is_empty() { key.to_string() } else { format!("{path}.{key}") }, test)
            }),
            Self::Pending(term) => match term.content.operands.as_slice() {
                [whole, _] if term.content.operator == Operator::Step => whole.any_text(path, test),
                operands => operands.iter().any(|operand| operand.any_text(path, test)),
            },
            _ => false,
        }
    }

    /// The approximate number of steps that a walk over the value takes.
    pub fn weight(&self) -> usize {
        match self {
            Self::Text(text) => 1 + text.len() / 16,
            Self::Sequence(_, measured) => measured.weight,
            Self::Mapping(_, measured) => measured.weight,
            Self::Pending(measured) => measured.weight,
            _ => 1,
        }
    }

    fn depth(&self) -> usize {
        match self {
            Self::Sequence(_, measured) => measured.depth,
            Self::Mapping(_, measured) => measured.depth,
            Self::Pending(measured) => measured.depth,
            _ => 0,
        }
    }

    /// The key that sets are sorted by. Collections are sorted by the text that Terraform hashes.
    pub fn set_order(&self) -> (bool, Option<Number>, String) {
        match self {
            Self::Number(number) => (false, Some(*number), String::new()),
            Self::Text(text) => (false, None, text.to_string()),
            other => (other.is_null(), None, other.hashed_text()),
        }
    }

    fn hashed_text(&self) -> String {
        let member = |value: &Self| value.hashed_text() + ";";
        match self {
            Self::Unknown | Self::Pending(_) => "?".to_owned(),
            Self::Null => "~".to_owned(),
            Self::Bool(flag) => if *flag { "T" } else { "F" }.to_owned(),
            Self::Number(number) => number::text(*number).unwrap_or_else(|_| number.to_string()),
            Self::Text(text) => format!("{text:?}"),
            Self::Sequence(_, items) => format!("[{}]", items.content.iter().map(member).collect::<String>()),
            Self::Mapping(_, entries) => {
                let members = entries.content.iter().map(|(key, value)| format!("{key:?}:{}", member(value)));
                format!("{{{}}}", members.collect::<String>())
            }
        }
    }
}

/// Terms.
impl Value {
    pub fn named(address: &str) -> Self {
        Self::pending(Operator::Name(address.into()), Vec::new())
    }

    pub fn call(name: &str, operands: impl IntoIterator<Item = Self>) -> Self {
        Self::pending(Operator::Call(name.into()), operands.into_iter().collect())
    }

    /// An instance of a resource, of which only these attributes are known.
    pub fn instance(address: &str, known: impl IntoIterator<Item = (Rc<str>, Self)>) -> Self {
        Self::mapping(MappingKind::Open, known.into_iter().chain([(IDENTITY.into(), Self::named(address))]))
    }

    /// For an instance, the term that names it. For any other value, the value itself.
    pub fn identity(&self) -> &Self {
        match self {
            Self::Mapping(MappingKind::Open, known) => known.content.get(IDENTITY).unwrap_or(self),
            _ => self,
        }
    }

    pub fn term(&self) -> Option<&Term> {
        if let Self::Pending(term) = self.identity() { Some(&term.content) } else { None }
    }

    /// The term for the element at a key of a value that is not known.
    pub(super) fn step(&self, key: Self) -> Self {
        match self.identity() {
            Self::Unknown | Self::Mapping(MappingKind::Open, _) => Self::Unknown,
            whole => Self::pending(Operator::Step, vec![whole.clone(), key]),
        }
    }
}

/// The conversions that Terraform makes where it expects a type.
impl Value {
    pub fn to_text(&self) -> Result<Rc<str>> {
        match self {
            Self::Text(text) => Ok(text.clone()),
            Self::Number(number) => number::text(*number).map(Rc::from),
            Self::Bool(flag) => Ok(flag.to_string().into()),
            other => other.is_not("a string"),
        }
    }

    pub fn to_number(&self) -> Result<Number> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Text(text) => number::parse(text),
            other => other.is_not("a number"),
        }
    }

    pub fn to_integer(&self) -> Result<i128> {
        let number = self.to_number()?;
        if number.is_integer() { Ok(number.to_integer()) } else { invalid("a whole number is required") }
    }

    pub fn to_count(&self) -> Result<usize> {
        match self.to_integer()? {
            ..0 => invalid("the number must not be negative"),
            count => Ok(usize::try_from(count).unwrap_or(usize::MAX)),
        }
    }

    pub fn to_bool(&self) -> Result<bool> {
        match self {
            Self::Bool(flag) => Ok(*flag),
            Self::Text(text) if matches!(&**text, "true" | "1") => Ok(true),
            Self::Text(text) if matches!(&**text, "false" | "0") => Ok(false),
            other => other.is_not("a bool"),
        }
    }

    /// The items of a list, a tuple or a set.
    pub fn items(&self) -> Result<&[Self]> {
        match self {
            Self::Sequence(_, items) => Ok(&items.content),
            other => other.is_not("a list"),
        }
    }

    pub fn entries(&self) -> Result<&Entries> {
        match self {
            Self::Mapping(MappingKind::Open, _) => Err(EvalError::Unknown),
            Self::Mapping(_, entries) => Ok(&entries.content),
            other => other.is_not("a map"),
        }
    }

    /// The keys and values that a `for` goes through.
    pub fn pairs(&self) -> Result<Vec<(Self, Self)>> {
        Ok(match self {
            Self::Sequence(SequenceKind::Set, items) => {
                items.content.iter().map(|item| (item.clone(), item.clone())).collect()
            }
            Self::Sequence(_, items) => (0..).map(Self::integer).zip(items.content.iter().cloned()).collect(),
            other => other.entries()?.iter().map(|(key, value)| (Self::Text(key.clone()), value.clone())).collect(),
        })
    }

    /// The element at a key, or `None` if there is none.
    pub fn get(&self, key: &str) -> Result<Option<Self>> {
        match self {
            Self::Mapping(MappingKind::Open, known) => {
                Ok(Some(known.content.get(key).cloned().unwrap_or_else(|| self.step(Self::text(key)))))
            }
            other => Ok(other.entries()?.get(key).cloned()),
        }
    }

    /// The name may be a secret, so an error leaves it out.
    pub fn attribute(&self, name: &str) -> Result<Self> {
        self.get(name)?.map_or_else(|| invalid("there is no element with this key"), Ok)
    }

    pub fn index(&self, key: &Self) -> Result<Self> {
        match self {
            Self::Sequence(SequenceKind::Set, _) => invalid("a set has no index"),
            Self::Sequence(_, items) => {
                items.content.get(key.to_count()?).cloned().map_or_else(|| invalid("the index is past the end"), Ok)
            }
            other => other.attribute(&key.to_text()?),
        }
    }

    /// Values of different types are never equal: not even a list and a tuple.
    pub fn equals(&self, other: &Self) -> Result<bool> {
        match (self, other) {
            _ if self.is_unknown() || other.is_unknown() => Err(EvalError::Unknown),
            (Self::Null, Self::Null) => Ok(true),
            (Self::Bool(left), Self::Bool(right)) => Ok(left == right),
            (Self::Number(left), Self::Number(right)) => Ok(left.cmp(right) == Ordering::Equal),
            (Self::Text(left), Self::Text(right)) => Ok(left == right),
            (Self::Sequence(..), Self::Sequence(..)) | (Self::Mapping(..), Self::Mapping(..))
                if !self.is_known() || !other.is_known() =>
            {
                Err(EvalError::Unknown)
            }
            (Self::Sequence(kind, left), Self::Sequence(other_kind, right)) => Ok(kind == other_kind
                && left.content.len() == right.content.len()
                && all_equal(left.content.iter(), right.content.iter())),
            (Self::Mapping(kind, left), Self::Mapping(other_kind, right)) => Ok(kind == other_kind
                && left.content.keys().eq(right.content.keys())
                && all_equal(left.content.values(), right.content.values())),
            _ => Ok(false),
        }
    }

    /// The error for a value of the wrong type.
    pub fn is_not<T>(&self, wanted: &str) -> Result<T> {
        let actual = match self {
            Self::Unknown | Self::Pending(_) => return Err(EvalError::Unknown),
            Self::Null => "null",
            Self::Bool(_) => "a bool",
            Self::Number(_) => "a number",
            Self::Text(_) => "a string",
            Self::Sequence(SequenceKind::Set, _) => "a set",
            Self::Sequence(..) => "a list",
            Self::Mapping(..) => "a map",
        };
        invalid(format!("{wanted} is required, and this is {actual}"))
    }
}

fn all_equal<'a>(left: impl Iterator<Item = &'a Value>, right: impl Iterator<Item = &'a Value>) -> bool {
    left.zip(right).all(|(left, right)| left.equals(right) == Ok(true))
}

impl<T> Measured<T> {
    /// Returns `None` if the value would be too large or too deep.
    fn of(content: T, members: fn(&T) -> Vec<&Value>, key_weight: usize, is_closed: bool) -> Option<Rc<Self>> {
        let members = members(&content);
        let weight = members.iter().map(|member| member.weight()).fold(1 + key_weight, usize::saturating_add);
        let depth = 1 + members.iter().map(|member| member.depth()).max().unwrap_or(0);
        let is_known = is_closed && members.iter().all(|member| member.is_known());
        (weight <= limits::VALUE_WEIGHT && depth <= limits::NESTING)
            .then(|| Rc::new(Self { content, weight, depth, is_known }))
    }
}
