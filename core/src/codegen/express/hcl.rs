//! Expressions that stay HCL, in a string.

use super::scope::{Meaning, Scope};
use super::token::{Token, TokenKind};
use crate::codegen::program::{Piece, Text, Value};
use crate::codegen::symbols::Symbols;
use crate::config::{Address, Expr, ExprKind, Reference, Step};
use crate::hcl::write::{Layout, Written, expression, json_template};

/// Writes HCL text, in which each name is replaced with what it is called in the stack.
#[derive(Clone, Copy)]
pub struct HclText<'a> {
    pub symbols: &'a Symbols<'a>,
    pub scope: &'a Scope<'a>,
}

/// How a reference to a construct is written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum References {
    AsTokens,
    AsText,
}

impl HclText<'_> {
    /// An expression in a JSON string. Its references are interpolated as tokens, if the library writes those correctly.
    pub(super) fn token(self, expr: &Expr) -> Token {
        let is_template = matches!(expr.kind, ExprKind::Text(_) | ExprKind::Template(_));
        let written = json_template(expr, Layout::Spread);
        let text = (!is_template)
            .then(|| self.replace_names(&written, References::AsTokens))
            .filter(|text| tokens_in_interpolation(text).all(|is_inside| is_inside))
            .unwrap_or_else(|| self.replace_names(&written, References::AsText));
        Token::new(Value::Text(Text { indentable: !is_template, ..text }), TokenKind::String)
    }

    /// An expression that the library pastes into the source of another.
    pub(super) fn source(self, expr: &Expr) -> Text {
        Text { indentable: true, ..self.replace_names(&expression(expr, Layout::Spread), References::AsTokens) }
    }

    /// An expression in a JSON string that has no token in it.
    pub fn without_tokens(self, expr: &Expr) -> Text {
        self.replace_names(&json_template(expr, Layout::Flat), References::AsText)
    }

    /// An address as a plain string.
    pub fn address(self, expr: &Expr) -> Text {
        self.replace_names(&expression(expr, Layout::Flat), References::AsText)
    }

    fn replace_names(self, written: &Written<'_>, references: References) -> Text {
        let mut text = Text::default();
        let mut rest = written.text.as_str();
        for (offset, name) in &written.names {
            let ExprKind::Name(root, steps) = &name.kind else { continue };
            let Some(Replacement { length, prefix, value }) = self.replacement(root, steps, references) else {
                continue;
            };
            let copied = written.text.len() - rest.len();
            if let Some((before, from_name)) = offset.checked_sub(copied).and_then(|gap| rest.split_at_checked(gap))
                && let Some(after) = from_name.get(length..)
            {
                text.push_literal(before);
                text.push_literal(&prefix);
                if let Some(value) = value {
                    text.push_value(value);
                }
                rest = after;
            }
        }
        text.push_literal(rest);
        text
    }

    /// `None` if the name stays as it is.
    fn replacement(self, root: &str, steps: &[Step], references: References) -> Option<Replacement> {
        match self.scope.meaning(root) {
            Some(Meaning::Each(_)) => Some(Replacement { length: root.len(), prefix: "each".to_owned(), value: None }),
            None if references == References::AsTokens || self.symbols.is_in_class() => {
                let Reference::Declared(address, _) = Reference::of(root, steps) else { return None };
                let construct = Value::Variable(self.symbols.construct(&address)?.variable);
                let mut spelled = address.to_string();
                let length = spelled.len() + if root == "resource" { "resource.".len() } else { 0 };
                let (prefix, getter) = match (references, &address) {
                    (References::AsTokens, _) => (String::new(), "fqn"),
                    // In a reusable class, a variable is a local value.
                    (References::AsText, Address::Variable(_)) => ("local.".to_owned(), "friendlyUniqueId"),
                    (References::AsText, _) => {
                        spelled.truncate(spelled.len() - address.name().len());
                        (spelled, "friendlyUniqueId")
                    }
                };
                Some(Replacement { length, prefix, value: Some(construct.member(getter)) })
            }
            _ => None,
        }
    }
}

/// What is written in place of the first `length` bytes of a reference.
struct Replacement {
    length: usize,
    prefix: String,
    value: Option<Value>,
}

/// For each token, whether the library takes it to be inside `${ }`, and so writes no `${ }` around it.
/// The library does not count brackets.
pub fn tokens_in_interpolation(text: &Text) -> impl Iterator<Item = bool> {
    let mut is_inside = false;
    text.pieces.iter().filter_map(move |piece| match piece {
        Piece::Value(_) => Some(is_inside),
        Piece::Literal(literal) => {
            let (opened, closed) = (literal.rfind("${"), literal.rfind('}'));
            is_inside = if opened == closed { is_inside } else { opened > closed };
            None
        }
    })
}
