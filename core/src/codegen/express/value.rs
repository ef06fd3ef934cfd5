//! Literals, collections and templates, and the fallback to HCL.

use std::collections::BTreeMap;

use super::context::{Context, Unfaithful};
use super::hcl::{HclText, tokens_in_interpolation};
use super::scope::Scope;
use super::token::{Token, TokenKind};
use crate::cdk::Library;
use crate::codegen::emitter::Emitter;
use crate::codegen::program::{self, Piece, Text, Value};
use crate::codegen::symbols::Symbols;
use crate::config::{Address, Element, Entry, Expr, ExprKind, Part};
use crate::hcl::write::escape_quoted;
use crate::schema::Type;
use crate::source::Comments;

/// Lowers the expressions of one declaration.
pub struct Expressions<'a> {
    pub symbols: &'a Symbols<'a>,
    /// It gets the iterators and references that the expressions need, and the comments that have no line of their own.
    pub emitter: &'a mut Emitter,
    pub scope: Scope<'a>,
}

impl<'a> Expressions<'a> {
    pub fn new(symbols: &'a Symbols<'a>, emitter: &'a mut Emitter, address: Option<&'a Address>) -> Self {
        Self { symbols, emitter, scope: Scope::new(address) }
    }

    /// Lowers something that has a line of its own. Returns its comments, with those that were deferred inside it.
    pub fn with_comments<T>(&mut self, comments: &Comments, lower: impl FnOnce(&mut Self) -> T) -> (T, Comments) {
        let outer = self.emitter.swap_comments(comments.clone());
        let lowered = lower(self);
        (lowered, self.emitter.swap_comments(outer))
    }

    pub fn hcl(&self) -> HclText<'_> {
        HclText { symbols: self.symbols, scope: &self.scope }
    }

    /// Lowers an expression that stands in JSON to a value of the wanted type.
    pub fn value(&mut self, expr: &Expr, wanted: &Type, context: Context) -> Value {
        let mark = self.emitter.mark_comments();
        self.lower(expr, wanted, context).unwrap_or_else(|Unfaithful| {
            // The HCL text has the comments in their places.
            self.emitter.rewind_comments(mark);
            self.hcl().token(expr).cast(wanted)
        })
    }

    /// Lowers an expression that is not a literal. `wanted` only chooses among getters.
    pub fn token(&mut self, expr: &Expr, wanted: &Type) -> Result<Token, Unfaithful> {
        match &expr.kind {
            ExprKind::Name(root, steps) => self.reference(root, steps, wanted),
            ExprKind::Traversal(source, steps) => {
                if matches!(&source.kind, ExprKind::Unary(..) | ExprKind::Number(_) | ExprKind::Traversal(..)) {
                    return Err(Unfaithful);
                }
                let source = self.operand(source)?;
                self.take_steps(Token::new(source, TokenKind::Literal), steps, false)
            }
            ExprKind::Call(call) => self.call(call),
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand),
            ExprKind::Binary(left, operator, right) => self.binary(left, *operator, right),
            ExprKind::Conditional { condition, then, otherwise } => {
                let arguments = [self.operand(condition)?, self.source(then)?, self.source(otherwise)?];
                Ok(Token::new(Value::library("Fn", "conditional", arguments), TokenKind::AnyResolvable))
            }
            ExprKind::For(each) => self.for_expr(each),
            _ => Err(Unfaithful),
        }
    }

    pub(super) fn lower(&mut self, expr: &Expr, wanted: &Type, context: Context) -> Result<Value, Unfaithful> {
        if let Some(option) = self.option(expr, wanted, context) {
            return Ok(option);
        }
        let (literal, own_type) = match (&expr.kind, wanted) {
            (ExprKind::Null, Type::Any) if context != Context::Source || self.symbols.library == Library::Cdktn => {
                return Ok(Value::Null);
            }
            (ExprKind::Null, _) => return Ok(self.null_token(context).cast(wanted)),
            (ExprKind::Bool(flag), _) => (Value::Bool(*flag), Type::Bool),
            (ExprKind::Number(number), _) if number.fits_double() => (Value::Number(number.to_string()), Type::Number),
            (ExprKind::Text(text), _) => (Value::text(context.escape(text)), Type::String),
            (ExprKind::Template(parts), _) => (Value::Text(self.template(parts, context)?), Type::String),
            (ExprKind::Tuple(elements), Type::Any) => return self.list(elements, wanted, context).map(Value::List),
            (ExprKind::Tuple(elements), Type::List(element) | Type::Set(element)) if !element.holds_objects() => {
                return self.list(elements, element, context).map(Value::List);
            }
            (ExprKind::Tuple(elements), _) => {
                (Value::List(self.list(elements, &Type::Any, context)?), Type::list(Type::Any))
            }
            (ExprKind::Object(entries), Type::Any) => return self.map(entries, wanted, context),
            (ExprKind::Object(entries), Type::Map(element)) if !element.holds_objects() => {
                return self.map(entries, element, context);
            }
            (ExprKind::Object(entries), _) => (self.map(entries, &Type::Any, context)?, Type::map(Type::Any)),
            _ => return self.token(expr, wanted).map(|token| token.cast_in(wanted, context)),
        };
        if *wanted == Type::Any || *wanted == own_type {
            return Ok(literal);
        }
        // After a cast, the library no longer writes the quotes of a string or the elements of a collection as source.
        let survives_cast = matches!(own_type, Type::Bool | Type::Number);
        if !survives_cast && (context == Context::Source || *wanted == Type::String) {
            return Err(Unfaithful);
        }
        Ok(Token::new(literal, TokenKind::Literal).cast(wanted))
    }

    /// Lowers an expression of any type inside the source of another.
    pub(super) fn source(&mut self, expr: &Expr) -> Result<Value, Unfaithful> {
        self.lower(expr, &Type::Any, Context::Source)
    }

    /// A conditional cannot be an operand, because the library puts no parentheses around it.
    pub(super) fn operand(&mut self, expr: &Expr) -> Result<Value, Unfaithful> {
        if matches!(expr.kind, ExprKind::Conditional { .. }) { Err(Unfaithful) } else { self.source(expr) }
    }

    /// Lowers an element of a list or an argument of a function. In source, the library drops a plain null from both.
    pub(super) fn item(&mut self, expr: &Expr, wanted: &Type, context: Context) -> Result<Value, Unfaithful> {
        match (&expr.kind, context) {
            (ExprKind::Null, Context::Source) => Ok(self.null_token(context).cast(wanted)),
            _ => self.nested(expr, wanted, context),
        }
    }

    pub(super) fn list(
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

    /// Lowers a part of a collection. In JSON, that part can stay HCL by itself.
    fn nested(&mut self, expr: &Expr, wanted: &Type, context: Context) -> Result<Value, Unfaithful> {
        if context == Context::Source {
            self.lower(expr, wanted, context)
        } else {
            Ok(self.value(expr, wanted, context))
        }
    }

    /// A token for `null`, for the places where the library drops or refuses a plain null.
    fn null_token(&mut self, context: Context) -> Token {
        // Before cdktn 0.24, the library's own null token silently vanishes from source.
        if context == Context::Source {
            self.reference_to("null")
        } else {
            Token::new(Value::null_token(), TokenKind::Resolvable)
        }
    }

    fn map(&mut self, entries: &[Entry], wanted: &Type, context: Context) -> Result<Value, Unfaithful> {
        // If a key is repeated, Terraform takes its last entry.
        let last_entries: BTreeMap<&str, usize> =
            entries.iter().enumerate().filter_map(|(index, entry)| Some((entry.key.as_text()?, index))).collect();
        // The library loses the key `__proto__`, and takes an object that has `_children` for a construct.
        if context != Context::Literal && ["__proto__", "_children"].iter().any(|key| last_entries.contains_key(key)) {
            return Err(Unfaithful);
        }
        let has_repeats = last_entries.len() < entries.len();
        let mut lowered = Vec::with_capacity(entries.len());
        for (index, entry) in entries.iter().enumerate() {
            if has_repeats && entry.key.as_text().is_some_and(|key| last_entries.get(key) != Some(&index)) {
                self.emitter.defer_comments(&entry.comments);
                continue;
            }
            let key = self.key(&entry.key, context)?;
            let (value, comments) =
                self.with_comments(&entry.comments, |this| this.entry_value(&entry.value, wanted, context));
            lowered.push(program::Entry { comments, key, value: value? });
        }
        Ok(Value::Map(lowered))
    }

    fn key(&mut self, key: &Expr, context: Context) -> Result<Text, Unfaithful> {
        Ok(match (key.as_text(), context) {
            (Some(key), Context::Source) => Text::literal(escape_quoted(key)),
            (Some(key), _) => Text::literal(context.escape(key)),
            (None, Context::Source) => return Err(Unfaithful),
            (None, _) => match self.value(key, &Type::String, context) {
                Value::Text(text) => text,
                token => Text { pieces: vec![Piece::Value(token)], indentable: false },
            },
        })
    }

    /// One entry may stay HCL by itself, so that the whole policy or manifest around it can still be code.
    fn entry_value(&mut self, expr: &Expr, wanted: &Type, context: Context) -> Result<Value, Unfaithful> {
        let mark = self.emitter.mark_comments();
        self.nested(expr, wanted, context).or_else(|Unfaithful| {
            self.emitter.rewind_comments(mark);
            // The library renames the variables of a loop, so HCL text inside the loop cannot read them.
            if self.scope.loops > 0 {
                return Err(Unfaithful);
            }
            Ok(Value::Text(self.hcl().source(expr)).into_any_token())
        })
    }

    fn template(&mut self, parts: &[Part], context: Context) -> Result<Text, Unfaithful> {
        // A lone interpolation would keep its own type, and not become a string.
        let [_, _, ..] = parts else { return Err(Unfaithful) };
        let mut text = Text::default();
        for part in parts {
            match (part, text.pieces.last()) {
                (Part::Text(literal), _) => text.push_literal(&context.escape(literal)),
                (Part::Value(_), Some(Piece::Literal(before))) if before.ends_with('$') => return Err(Unfaithful),
                (Part::Value(value), _) => text.push_value(match self.option(value, &Type::String, context) {
                    Some(option) => option,
                    None => self.token(value, &Type::String)?.cast(&Type::String),
                }),
                (Part::If { .. } | Part::For { .. }, _) => return Err(Unfaithful),
            }
        }
        if context == Context::Json && tokens_in_interpolation(&text).any(|is_inside| is_inside) {
            return Err(Unfaithful);
        }
        Ok(text)
    }
}
