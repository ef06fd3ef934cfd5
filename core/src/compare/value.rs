//! What a part of a configuration means. Two parts mean the same exactly if their values are equal.

use std::borrow::Cow;
use std::cmp::Ordering;

use crate::config::Expr;
use crate::hcl::write::{Layout, escape_quoted, expression};
use crate::source::Span;

#[derive(Debug, Clone)]
pub struct Value<'a> {
    pub meaning: Meaning<'a>,
    pub origin: Origin<'a>,
}

/// Text is borrowed from the configuration wherever possible.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning<'a> {
    Null,
    Bool(bool),
    Number(Cow<'a, str>),
    Text(Cow<'a, str>),
    List(Vec<Value<'a>>),
    /// The elements are sorted.
    Set(Vec<Value<'a>>),
    /// An object or a block.
    Members(Members<'a>),
    /// A loop variable or iterator, identified by how many others were bound before it.
    Bound(usize),
    Name(Cow<'a, str>),
    Call(&'a str, Vec<Value<'a>>),
    /// Anything else that Terraform computes.
    Operation(&'static str, Vec<Value<'a>>),
}

/// Keys and values, sorted by key. Most lists are short, and a `BTreeMap` would take more than a kilobyte for each.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Members<'a>(Vec<(Value<'a>, Value<'a>)>);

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

    pub fn members(members: impl Into<Vec<(Value<'a>, Value<'a>)>>) -> Self {
        Self::Members(Members::new(members.into()))
    }

    pub fn at(self, origin: Origin<'a>) -> Value<'a> {
        Value { meaning: self, origin }
    }

    pub fn implied(self) -> Value<'a> {
        self.at(Origin::Implied)
    }
}

impl<'a> Members<'a> {
    /// If a key is repeated, its last value counts.
    pub fn new(mut members: Vec<(Value<'a>, Value<'a>)>) -> Self {
        if !members.is_sorted_by(|(left, _), (right, _)| left < right) {
            members.reverse();
            members.sort_by(|(left, _), (right, _)| left.cmp(right));
            members.dedup_by(|(left, _), (right, _)| left == right);
        }
        Self(members)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn keys(&self) -> impl Iterator<Item = &Value<'a>> {
        self.0.iter().map(|(key, _)| key)
    }

    pub fn get(&self, key: &Value<'a>) -> Option<&Value<'a>> {
        self.0.get(self.position(key)?).map(|(_, value)| value)
    }

    pub fn get_mut(&mut self, name: &'static str) -> Option<&mut Value<'a>> {
        let position = self.position(&Value::text(name))?;
        self.0.get_mut(position).map(|(_, value)| value)
    }

    pub fn remove(&mut self, name: &'static str) -> Option<Value<'a>> {
        Some(self.0.remove(self.position(&Value::text(name))?).1)
    }

    pub fn remove_nulls(&mut self) {
        self.0.retain(|(_, value)| !matches!(value.meaning, Meaning::Null));
    }

    /// Each value with the text of its key. A computed key is written as HCL.
    pub fn into_named(self) -> impl Iterator<Item = (String, Value<'a>)> {
        self.0.into_iter().map(|(key, value)| (key.as_text().map_or_else(|| key.to_hcl(), str::to_owned), value))
    }

    fn position(&self, key: &Value<'a>) -> Option<usize> {
        self.0.binary_search_by(|(other, _)| other.cmp(key)).ok()
    }
}

impl<'a> Value<'a> {
    pub fn text(text: impl Into<Cow<'a, str>>) -> Self {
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
            Meaning::Bool(flag) => Meaning::Text(if flag { "true" } else { "false" }.into()).at(self.origin),
            _ => self,
        }
    }

    /// The value as one line of HCL, for the user. The content of a block is left out.
    pub fn to_hcl(&self) -> String {
        match (self.origin, &self.meaning) {
            (Origin::Expr(expr), _) => expression(expr, Layout::Flat).text,
            (Origin::Block(keyword, _), _) => format!("{keyword} {{ ... }}"),
            (Origin::Implied, Meaning::Text(text)) => format!("\"{}\"", escape_quoted(text)),
            (Origin::Implied, Meaning::Name(word) | Meaning::Number(word)) => word.to_string(),
            (Origin::Implied, Meaning::Bool(flag)) => flag.to_string(),
            (Origin::Implied, Meaning::Null) => "null".to_owned(),
            (Origin::Implied, _) => "...".to_owned(),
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
