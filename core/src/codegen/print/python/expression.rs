//! Sends each value to the code for its kind, and lays out chains and operations.

use std::borrow::Cow;

use super::helpers::{AS_DATA, OR_NULL, REFERENCE, TOKEN};
use super::names;
use super::printer::Printer;
use crate::codegen::print::document::Document;
use crate::codegen::program::Value;

/// Code whose layout still depends on whether brackets are around it.
pub enum Expression<'a> {
    Chain(Chain<'a>),
    /// An operator with the space after it, and two or more operands.
    Operation(&'static str, Vec<Expression<'a>>),
}

/// Something that needs no parentheses, and the attributes, calls and subscripts after it.
pub struct Chain<'a> {
    head: Document<'a>,
    links: Vec<(Link, Document<'a>)>,
    pub start: Start,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Atom,
    Brackets,
    LongString,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Link {
    Attribute,
    EmptyCall,
    Call,
    Subscript,
}

impl<'a> Printer<'a> {
    /// A value inside brackets.
    pub(super) fn value(self, value: &'a Value) -> Document<'a> {
        self.enclosed(&self.expression(value))
    }

    pub(super) fn expression(self, value: &'a Value) -> Expression<'a> {
        let name = |name: Cow<'a, str>| Expression::atom(self.documents.text(name));
        let class = |class| name(self.context.class_name(class));
        let apply = |function, argument| self.call_with(function, vec![argument]);
        match value {
            Value::Null => self.call(self.attribute(class(&TOKEN), "nullValue"), &[]),
            Value::Absent => name("None".into()),
            Value::Bool(true) => name("True".into()),
            Value::Bool(false) => name("False".into()),
            Value::Number(digits) => name(match digits.parse::<f64>() {
                // The library gets a double in any case, and an exponent is easier to read than twenty zeros.
                Ok(double) if double.abs() >= 2f64.powi(63) => format!("{double:e}").into(),
                _ => digits.into(),
            }),
            Value::Text(text) => self.text(text),
            Value::List(elements) => Expression::starting(Start::Brackets, self.list(elements)),
            Value::Map(entries) => Expression::starting(Start::Brackets, self.dictionary(entries)),
            Value::Struct(fields) => match &fields.class {
                Some(symbol) => self.struct_call(class(symbol), fields),
                None => Expression::starting(Start::Brackets, self.struct_dictionary(fields)),
            },
            Value::Record(record, entries) => self.record_call(record, entries),
            Value::Data { value, may_be_absent, holds_records } => {
                let helpers = [(*holds_records, AS_DATA), (*may_be_absent, OR_NULL)];
                helpers
                    .into_iter()
                    .filter(|(is_needed, _)| *is_needed)
                    .fold(self.expression(value), |data, (_, helper)| apply(name(helper.into()), self.enclosed(&data)))
            }
            Value::ParseJson(text) => apply(self.attribute(name("json".into()), "loads"), self.value(text)),
            Value::Index(owner, key) => {
                self.link(self.expression(owner), Link::Subscript, self.around("[", self.string(key), "]").group())
            }
            Value::Variable(variable) => name(self.context.variable_name(*variable)),
            Value::This => name("self".into()),
            Value::Class(symbol) => class(symbol),
            Value::Member(owner, member) => self.attribute(self.expression(owner), member),
            Value::Call(receiver, method, arguments) => {
                self.call(self.attribute(self.expression(receiver), method), arguments)
            }
            Value::New(symbol, arguments) => self.construction(class(symbol), arguments),
            Value::Reference(text) => apply(name(REFERENCE.into()), self.enclosed(&self.text(text))),
            Value::RuntimeCast(method, inner) => apply(self.attribute(class(&TOKEN), method), self.value(inner)),
        }
    }

    pub(super) fn attribute(self, owner: Expression<'a>, name: &'a str) -> Expression<'a> {
        self.link(owner, Link::Attribute, self.documents.text(".") + self.documents.text(names::member(name)))
    }

    pub(super) fn link(self, owner: Expression<'a>, link: Link, code: Document<'a>) -> Expression<'a> {
        let mut chain = match owner {
            Expression::Chain(chain) => chain,
            operation @ Expression::Operation(..) => {
                let head = self.around("(", self.enclosed(&operation), ")").group();
                Chain { head, links: Vec::new(), start: Start::Brackets }
            }
        };
        chain.links.push((link, code));
        Expression::Chain(chain)
    }

    /// Inside brackets, lines may also break before operators and between the calls of a long chain.
    pub(super) fn enclosed(self, expression: &Expression<'a>) -> Document<'a> {
        let documents = self.documents;
        match expression {
            Expression::Chain(chain) if chain.is_long() => {
                let break_before = |is_due| if is_due { documents.soft_line() } else { documents.empty() };
                let links =
                    chain.links.iter().zip(chain.breaks()).map(|((_, code), is_due)| break_before(is_due) + *code);
                (chain.head + documents.concat(links)).group()
            }
            Expression::Chain(_) => self.bare(expression),
            Expression::Operation(operator, operands) => documents
                .join(operands.iter().map(|operand| self.enclosed(operand)), documents.line() + *operator)
                .group(),
        }
    }

    /// Breaks only inside its own brackets.
    pub(super) fn bare(self, expression: &Expression<'a>) -> Document<'a> {
        let documents = self.documents;
        match expression {
            Expression::Chain(chain) => chain.head + documents.concat(chain.links.iter().map(|(_, code)| *code)),
            Expression::Operation(operator, operands) => {
                documents.join(operands.iter().map(|operand| self.bare(operand)), documents.text(" ") + *operator)
            }
        }
    }
}

impl<'a> Expression<'a> {
    pub fn atom(code: Document<'a>) -> Self {
        Self::starting(Start::Atom, code)
    }

    pub fn long_string(code: Document<'a>) -> Self {
        Self::starting(Start::LongString, code)
    }

    /// With one operand, the result is that operand. With none, it is `None`.
    pub fn operation(operator: &'static str, mut operands: Vec<Self>) -> Option<Self> {
        if operands.len() > 1 { Some(Self::Operation(operator, operands)) } else { operands.pop() }
    }

    fn starting(start: Start, head: Document<'a>) -> Self {
        Self::Chain(Chain { head, links: Vec::new(), start })
    }
}

impl Chain<'_> {
    /// Whether the formatter gives each call a line once the chain does not fit on one.
    pub fn is_long(&self) -> bool {
        self.breaks().filter(|&is_due| is_due).count() > 1
    }

    pub fn last_link(&self) -> Option<Link> {
        self.links.last().map(|(link, _)| *link)
    }

    /// For each link, whether it is an attribute that follows a closing bracket.
    fn breaks(&self) -> impl Iterator<Item = bool> {
        let links = || self.links.iter().map(|(link, _)| *link);
        let previous = std::iter::once(Link::Attribute).chain(links());
        previous.zip(links()).map(|(previous, link)| link == Link::Attribute && previous != Link::Attribute)
    }
}
