//! What a part of a configuration means. Two parts mean the same exactly if their values are equal.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use crate::config::Expr;
use crate::source::Span;

#[derive(Debug, Clone)]
pub struct Value<'a> {
    pub meaning: Meaning<'a>,
    pub origin: Origin<'a>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning<'a> {
    Null,
    Bool(bool),
    Number(String),
    Text(String),
    List(Vec<Value<'a>>),
    /// Sorted.
    Set(Vec<Value<'a>>),
    /// An object or a block, sorted by key. Most are small, and a map would take a kilobyte for each.
    Members(Vec<(Value<'a>, Value<'a>)>),
    /// A loop variable or iterator, by how many others were bound before it.
    Bound(usize),
    Name(String),
    Call(&'a str, Vec<Value<'a>>),
    /// Anything else that Terraform computes.
    Operation(&'static str, Vec<Value<'a>>),
}

pub type Members<'a> = BTreeMap<Value<'a>, Value<'a>>;

/// Where a value is written. It plays no part in equality.
#[derive(Debug, Clone, Copy)]
pub enum Origin<'a> {
    Expr(&'a Expr),
    Block(&'a str, Span),
    Implied,
}

impl Origin<'_> {
    pub fn span(self) -> Option<Span> {
        match self {
            Self::Expr(expr) => Some(expr.span),
            Self::Block(_, span) => Some(span),
            Self::Implied => None,
        }
    }
}

impl<'a> Meaning<'a> {
    pub fn set(mut elements: Vec<Value<'a>>) -> Self {
        elements.sort();
        Self::Set(elements)
    }

    /// The last value for a key holds.
    pub fn members(members: impl IntoIterator<Item = (Value<'a>, Value<'a>)>) -> Self {
        let mut members = Vec::from_iter(members);
        members.reverse();
        members.sort_by(|(left, _), (right, _)| left.cmp(right));
        members.dedup_by(|(left, _), (right, _)| left == right);
        members.shrink_to_fit();
        Self::Members(members)
    }

    pub fn at(self, origin: Origin<'a>) -> Value<'a> {
        Value { meaning: self, origin }
    }

    pub fn implied(self) -> Value<'a> {
        self.at(Origin::Implied)
    }
}

impl Value<'_> {
    pub fn text(text: impl Into<String>) -> Self {
        Meaning::Text(text.into()).implied()
    }

    pub fn as_text(&self) -> Option<&str> {
        match &self.meaning {
            Meaning::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The string that Terraform converts a number or a boolean to. Anything else stays as it is.
    pub fn stringified(self) -> Self {
        match self.meaning {
            Meaning::Number(digits) => Meaning::Text(digits).at(self.origin),
            Meaning::Bool(flag) => Meaning::Text(flag.to_string()).at(self.origin),
            _ => self,
        }
    }
}

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.meaning == other.meaning
    }
}

impl Eq for Value<'_> {}

impl PartialOrd for Value<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Value<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.meaning.cmp(&other.meaning)
    }
}
