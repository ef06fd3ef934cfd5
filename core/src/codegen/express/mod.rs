//! Expressions as code.
//!
//! The library turns a value into JSON, or into HCL source once it is inside a function, operator or loop. It gets
//! some things wrong on the second way. Whatever would meet one is [`Unfaithful`], and the nearest value around it
//! that is plain JSON is then left as HCL.

mod call;
mod loops;
mod reference;
mod text;
mod token;

use std::collections::BTreeMap;

pub use token::{Kind, Token};

use super::generator::Generator;
use super::program::{self, Text, Value};
use crate::cdk::Library;
use crate::config::{Element, Entry, Expr, ExprKind};
use crate::hcl::write::escape_quoted;
use crate::schema::Type;

/// The library has no form of this expression that synthesizes the same thing.
pub struct Unfaithful;

/// What the library makes of a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Context {
    /// JSON that Terraform evaluates.
    Json,
    /// JSON that Terraform takes as it is.
    Literal,
    /// Part of an expression's source.
    Source,
}

impl Generator<'_> {
    /// An expression in a place that is JSON, as a value of the wanted type.
    pub(super) fn value(&mut self, expr: &Expr, wanted: &Type, context: Context) -> Value {
        let comments = self.floating.clone();
        self.lower(expr, wanted, context).unwrap_or_else(|Unfaithful| {
            // The HCL has them in place.
            self.floating = comments;
            Token::new(Value::Text(self.raw(expr)), Kind::String).cast(wanted)
        })
    }

    fn inner(&mut self, expr: &Expr, wanted: &Type, context: Context) -> Result<Value, Unfaithful> {
        if context == Context::Source {
            self.lower(expr, wanted, context)
        } else {
            Ok(self.value(expr, wanted, context))
        }
    }

    fn lower(&mut self, expr: &Expr, wanted: &Type, context: Context) -> Result<Value, Unfaithful> {
        if let Some(option) = self.as_option(expr, wanted).filter(|_| context == Context::Json) {
            return Ok(option);
        }
        let (literal, own) = match (&expr.kind, wanted) {
            (ExprKind::Null, Type::Any) if context != Context::Source || self.library == Library::Cdktn => {
                return Ok(Value::Null);
            }
            (ExprKind::Null, _) => return Ok(self.null(context).cast(wanted)),
            (ExprKind::Bool(flag), _) => (Value::Bool(*flag), Type::Bool),
            (ExprKind::Number(number), _) if number.fits_double() => (Value::Number(number.to_string()), Type::Number),
            (ExprKind::Text(text), _) => (Value::text(&text::escape(text, context)), Type::String),
            (ExprKind::Template(parts), _) => (Value::Text(self.template(parts, context)?), Type::String),
            (ExprKind::Tuple(elements), Type::List(element) | Type::Set(element)) if !element.holds_objects() => {
                return self.list(elements, element, context).map(Value::List);
            }
            (ExprKind::Object(entries), Type::Map(element)) if !element.holds_objects() => {
                return self.map(entries, element, context);
            }
            (ExprKind::Tuple(elements), _) => {
                (Value::List(self.list(elements, &Type::Any, context)?), Type::list(Type::Any))
            }
            (ExprKind::Object(entries), _) => (self.map(entries, &Type::Any, context)?, Type::map(Type::Any)),
            _ => return self.token(expr, wanted).map(|token| token.cast_in(wanted, context)),
        };
        if *wanted == Type::Any || *wanted == own {
            return Ok(literal);
        }
        // A cast hides a string's quotes and a collection's elements from the code that writes source.
        let is_plain = matches!(own, Type::Bool | Type::Number);
        if !is_plain && (context == Context::Source || *wanted == Type::String) {
            return Err(Unfaithful);
        }
        Ok(Token::new(literal, Kind::Literal).cast(wanted))
    }

    /// `null` where the library drops or refuses a plain one.
    fn null(&mut self, context: Context) -> Token {
        // Before cdktn 0.24 the library's own null token vanishes from source, silently.
        if context == Context::Source {
            self.reference_to("null")
        } else {
            Token::new(Value::null_token(), Kind::Resolvable)
        }
    }

    /// An element of a list or an argument of a function. In source, the library drops a plain null from both.
    fn item(&mut self, expr: &Expr, wanted: &Type, context: Context) -> Result<Value, Unfaithful> {
        match (&expr.kind, context) {
            (ExprKind::Null, Context::Source) => Ok(self.null(context).cast(wanted)),
            _ => self.inner(expr, wanted, context),
        }
    }

    fn list(
        &mut self,
        elements: &[Element],
        wanted: &Type,
        context: Context,
    ) -> Result<Vec<program::Element>, Unfaithful> {
        let mut lowered = Vec::with_capacity(elements.len());
        for element in elements {
            let (value, comments) =
                self.with_comments(&element.comments, |this| this.item(&element.value, wanted, context));
            lowered.push(program::Element { comments, value: value? });
        }
        Ok(lowered)
    }

    fn map(&mut self, entries: &[Entry], wanted: &Type, context: Context) -> Result<Value, Unfaithful> {
        let last: BTreeMap<&str, usize> =
            entries.iter().enumerate().filter_map(|(index, entry)| Some((entry.key.as_text()?, index))).collect();
        // The library loses the first of these keys, and takes an object with the second for a construct.
        let is_special = |key| last.contains_key(key);
        if context != Context::Literal && (is_special("__proto__") || is_special("_children")) {
            return Err(Unfaithful);
        }
        let mut lowered = Vec::with_capacity(entries.len());
        for (index, entry) in entries.iter().enumerate() {
            let key = match (entry.key.as_text(), context) {
                (Some(key), _) if last.get(key) != Some(&index) => {
                    self.floating.absorb(&entry.comments);
                    continue;
                }
                (Some(key), Context::Source) => Text::literal(&escape_quoted(key)),
                (Some(key), _) => Text::literal(&text::escape(key, context)),
                (None, Context::Source) => return Err(Unfaithful),
                (None, _) => match self.value(&entry.key, &Type::String, context) {
                    Value::Text(text) => text,
                    token => Text { pieces: vec![program::Piece::Value(token)], indentable: false },
                },
            };
            let (value, comments) =
                self.with_comments(&entry.comments, |this| this.entry_value(&entry.value, wanted, context));
            lowered.push(program::Entry { comments, key, value: value? });
        }
        Ok(Value::Map(lowered))
    }

    /// One entry may stay HCL by itself, so that it does not take a whole policy or manifest with it.
    fn entry_value(&mut self, expr: &Expr, wanted: &Type, context: Context) -> Result<Value, Unfaithful> {
        let comments = self.floating.clone();
        self.inner(expr, wanted, context).or_else(|Unfaithful| {
            self.floating = comments;
            // The library has renamed the variables of the loops around it.
            if self.scope.loops > 0 {
                Err(Unfaithful)
            } else {
                Ok(Value::library("Token", "asAny", [Value::Text(self.raw_source(expr))]))
            }
        })
    }

    /// An expression that is not a literal. `wanted` only picks among getters.
    pub(super) fn token(&mut self, expr: &Expr, wanted: &Type) -> Result<Token, Unfaithful> {
        match &expr.kind {
            ExprKind::Name(root, steps) => self.reference(root, steps, wanted),
            ExprKind::Traversal(source, steps) => {
                if matches!(&source.kind, ExprKind::Unary(..) | ExprKind::Number(_) | ExprKind::Traversal(..)) {
                    return Err(Unfaithful);
                }
                let source = self.operand(source)?;
                self.take_steps(Token::new(source, Kind::Literal), steps, false)
            }
            ExprKind::Call(call) => self.call(call),
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand),
            ExprKind::Binary(left, operator, right) => self.binary(left, *operator, right),
            ExprKind::Conditional { condition, then, otherwise } => {
                let arguments = [self.operand(condition)?, self.source(then)?, self.source(otherwise)?];
                Ok(Token::new(Value::library("Fn", "conditional", arguments), Kind::AnyResolvable))
            }
            ExprKind::For(each) => self.for_expr(each),
            _ => Err(Unfaithful),
        }
    }

    fn source(&mut self, expr: &Expr) -> Result<Value, Unfaithful> {
        self.lower(expr, &Type::Any, Context::Source)
    }

    /// The library puts no parentheses around a conditional.
    fn operand(&mut self, expr: &Expr) -> Result<Value, Unfaithful> {
        if matches!(expr.kind, ExprKind::Conditional { .. }) { Err(Unfaithful) } else { self.source(expr) }
    }
}
