//! Iterators, and the `for` expressions that they can write.

use super::context::{Context, Unfaithful};
use super::scope::Meaning;
use super::token::{Token, TokenKind};
use super::value::Expressions;
use crate::codegen::names::Role;
use crate::codegen::program::{Value, Variable};
use crate::config::{Element, Expr, ExprKind, ForExpr, Step};
use crate::hcl::write::{Layout, expression};
use crate::schema::Type;

impl Expressions<'_> {
    /// Declares the iterator for a `for_each` argument.
    pub fn declare_iterator(&mut self, collection: &Expr, candidates: Vec<String>) -> Variable {
        let mark = self.emitter.mark_comments();
        let iterator = match toset_argument(collection).map(|list| self.list_iterator(list)) {
            Some(Ok(iterator)) => iterator,
            Some(Err(Unfaithful)) | None => {
                self.emitter.rewind_comments(mark);
                map_iterator(self.collection_as_map(collection))
            }
        };
        self.emitter.declare(Role::Iterator, candidates, iterator)
    }

    fn collection_as_map(&mut self, collection: &Expr) -> Value {
        let map_type = Type::map(Type::Any);
        match &collection.kind {
            ExprKind::Tuple(_) if may_hold_exponent(collection) => self.hcl().token(collection).cast(&map_type),
            ExprKind::Tuple(_) => {
                Value::RuntimeCast("asAnyMap", Box::new(self.value(collection, &Type::Any, Context::Json)))
            }
            ExprKind::Object(_) => self.value(collection, &map_type, Context::Json),
            _ => match self.token(collection, &Type::Any) {
                Ok(token) => as_map(token),
                Err(Unfaithful) => self.value(collection, &map_type, Context::Json),
            },
        }
    }

    fn list_iterator(&mut self, list: &Element) -> Result<Value, Unfaithful> {
        self.emitter.defer_comments(&list.comments);
        let list = self.lower(&list.value, &Type::list(Type::String), Context::Source)?;
        Ok(Value::library("TerraformIterator", "fromList", [list]))
    }

    pub(super) fn for_expr(&mut self, each: &ForExpr) -> Result<Token, Unfaithful> {
        if each.condition.is_some() || each.groups {
            return Err(Unfaithful);
        }
        self.scope.loops += 1;
        let lowered = self.loop_iterator(each).and_then(|iterator| self.scoped_loop_body(iterator, each));
        self.scope.loops -= 1;
        Ok(Token::new(lowered?, TokenKind::Resolvable))
    }

    fn loop_iterator(&mut self, each: &ForExpr) -> Result<Variable, Unfaithful> {
        let collection = &each.head.collection;
        let iterator = match toset_argument(collection) {
            Some(list) => self.list_iterator(list)?,
            None => map_iterator(as_map(self.token(collection, &Type::Any)?)),
        };
        let name = &each.head.value_name;
        let candidates = self.scope.iterator_candidates(if name.len() > 2 { name } else { "item" });
        Ok(self.emitter.declare(Role::Iterator, candidates, iterator))
    }

    /// Lowers the body with the loop's variables in scope.
    fn scoped_loop_body(&mut self, iterator: Variable, each: &ForExpr) -> Result<Value, Unfaithful> {
        self.scope.loop_bodies += 1;
        let depth = self.scope.loop_bodies;
        let mark = self.scope.bind(&each.head.value_name, Meaning::Loop { iterator, is_key: false, depth });
        if let Some(name) = &each.head.key_name {
            self.scope.bind(name, Meaning::Loop { iterator, is_key: true, depth });
        }
        let lowered = self.loop_body(Value::Variable(iterator), each);
        self.scope.unbind(mark);
        self.scope.loop_bodies -= 1;
        lowered
    }

    fn loop_body(&mut self, iterator: Value, each: &ForExpr) -> Result<Value, Unfaithful> {
        Ok(match (&each.key, &each.value.kind) {
            (Some(key), _) => {
                iterator.call("forExpressionForMap", [self.loop_result(key)?, self.loop_result(&each.value)?])
            }
            (None, ExprKind::Name(name, steps)) if steps.is_empty() && Some(name) == each.head.key_name.as_ref() => {
                iterator.call("keys", [])
            }
            (None, ExprKind::Name(name, steps)) if *name == each.head.value_name && steps.is_empty() => {
                iterator.call("values", [])
            }
            (None, ExprKind::Name(name, steps))
                if *name == each.head.value_name
                    && let [Step::Attribute(attribute)] = steps.as_slice() =>
            {
                iterator.call("pluckProperty", [Value::text(attribute)])
            }
            (None, _) => iterator.call("forExpressionForList", [self.loop_result(&each.value)?]),
        })
    }

    /// The library writes a loop's result without quotes or brackets of its own, so it has to be a token.
    fn loop_result(&mut self, expr: &Expr) -> Result<Value, Unfaithful> {
        let token = self.token(expr, &Type::Any)?;
        Ok(if matches!(token.kind, TokenKind::Resolvable | TokenKind::AnyResolvable) {
            token.value
        } else {
            token.cast(&Type::String)
        })
    }
}

/// `fromMap` takes any collection, and adds nothing around it.
fn map_iterator(map: Value) -> Value {
    Value::library("TerraformIterator", "fromMap", [map])
}

/// The argument of `toset(…)`. `fromList` adds that call, so it fits only where the author wrote the call.
fn toset_argument(collection: &Expr) -> Option<&Element> {
    let ExprKind::Call(call) = &collection.kind else { return None };
    let ([list], "toset", false) = (call.arguments.as_slice(), call.name.as_str(), call.expands) else { return None };
    Some(list)
}

/// `fromMap` is typed to take any object, and a list counts as an object.
fn as_map(token: Token) -> Value {
    match token.kind {
        TokenKind::StringList | TokenKind::NumberList => Value::RuntimeCast("asAnyMap", Box::new(token.value)),
        _ => token.cast(&Type::map(Type::Any)),
    }
}

/// `fromMap` searches its argument for number tokens, and throws on a list in which anything looks like one.
fn may_hold_exponent(list: &Expr) -> bool {
    let is_numeric = |byte: &u8| byte.is_ascii_digit() || b"-+.|".contains(byte);
    let source = expression(list, Layout::Flat).text;
    source.as_bytes().windows(3).any(|window| match window {
        [before, b'e', after] => is_numeric(before) && (is_numeric(after) || b"eE".contains(after)),
        _ => false,
    })
}
