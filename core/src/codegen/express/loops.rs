//! Iterators, and the `for` expressions that they can write.

use super::{Context, Kind, Token, Unfaithful};
use crate::codegen::generator::Generator;
use crate::codegen::names::Role;
use crate::codegen::program::{StatementKind, Value, Variable};
use crate::codegen::scope::Meaning;
use crate::config::{Element, Expr, ExprKind, ForExpr, Step};
use crate::hcl::write::{Layout, expression};
use crate::schema::Type;
use crate::source::Comments;

impl Generator<'_> {
    /// Declares the iterator for a `for_each` argument.
    pub(in crate::codegen) fn for_each_iterator(&mut self, collection: &Expr, names: Vec<String>) -> Variable {
        let comments = self.floating.clone();
        let iterator = set_source(collection).and_then(|list| self.iterator_over_set(list).ok()).unwrap_or_else(|| {
            self.floating = comments;
            let map = match &collection.kind {
                ExprKind::Tuple(_) if may_hold_exponent(collection) => {
                    Token::new(Value::Text(self.raw(collection)), Kind::String).cast(&Type::map(Type::Any))
                }
                ExprKind::Tuple(_) => {
                    Value::RuntimeCast("asAnyMap", Box::new(self.value(collection, &Type::Any, Context::Json)))
                }
                ExprKind::Object(_) => self.value(collection, &Type::map(Type::Any), Context::Json),
                _ => match self.token(collection, &Type::Any) {
                    Ok(token) => as_map(token),
                    Err(Unfaithful) => self.value(collection, &Type::map(Type::Any), Context::Json),
                },
            };
            Value::library("TerraformIterator", "fromMap", [map])
        });
        self.declare_iterator(iterator, names)
    }

    fn iterator_over_set(&mut self, list: &Element) -> Result<Value, Unfaithful> {
        self.floating.absorb(&list.comments);
        Ok(Value::library(
            "TerraformIterator",
            "fromList",
            [self.lower(&list.value, &Type::list(Type::String), Context::Source)?],
        ))
    }

    fn declare_iterator(&mut self, iterator: Value, names: Vec<String>) -> Variable {
        let variable = self.names.add(Role::Iterator, names);
        self.push(StatementKind::Let(variable, iterator), Comments::default());
        variable
    }

    pub(super) fn for_expr(&mut self, each: &ForExpr) -> Result<Token, Unfaithful> {
        if each.condition.is_some() || each.groups {
            return Err(Unfaithful);
        }
        self.scope.loops += 1;
        let lowered = self.loop_iterator(each).and_then(|iterator| {
            self.scope.loop_bodies += 1;
            let meaning = |is_key| Meaning::Loop { iterator, is_key, depth: self.scope.loop_bodies };
            let (key, value) = (meaning(true), meaning(false));
            let mark = self.scope.bind(&each.head.value_name, value);
            each.head.key_name.iter().for_each(|name| _ = self.scope.bind(name, key));
            let lowered = self.loop_body(Value::Variable(iterator), each);
            self.scope.unbind(mark);
            self.scope.loop_bodies -= 1;
            lowered
        });
        self.scope.loops -= 1;
        Ok(Token::new(lowered?, Kind::Resolvable))
    }

    fn loop_iterator(&mut self, each: &ForExpr) -> Result<Variable, Unfaithful> {
        let collection = &each.head.collection;
        let iterator = match set_source(collection) {
            Some(list) => self.iterator_over_set(list)?,
            None => Value::library("TerraformIterator", "fromMap", [as_map(self.token(collection, &Type::Any)?)]),
        };
        let name = &each.head.value_name;
        Ok(self.declare_iterator(iterator, self.scope.names_for(if name.len() > 2 { name } else { "item" })))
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
        Ok(if matches!(token.kind, Kind::Resolvable | Kind::AnyResolvable) {
            token.value
        } else {
            token.cast(&Type::String)
        })
    }
}

/// `fromList` adds `toset()`, so it fits only where the author wrote that. `fromMap` takes anything, and adds nothing.
fn set_source(collection: &Expr) -> Option<&Element> {
    let ExprKind::Call(call) = &collection.kind else { return None };
    let ([list], "toset", false) = (call.arguments.as_slice(), call.name.as_str(), call.expands) else { return None };
    Some(list)
}

/// `fromMap` is typed to take any object, and a list is one.
fn as_map(token: Token) -> Value {
    match token.kind {
        Kind::StringList | Kind::NumberList => Value::RuntimeCast("asAnyMap", Box::new(token.value)),
        _ => token.cast(&Type::map(Type::Any)),
    }
}

/// `fromMap` searches its argument for number tokens, and throws on a list in which anything looks like one.
fn may_hold_exponent(list: &Expr) -> bool {
    let is_numeric = |byte: &u8| byte.is_ascii_digit() || b"-+.|".contains(byte);
    let source = expression(list, Layout::Flat).text;
    source.as_bytes().windows(3).any(|window| matches!(window, [before, b'e', after] if is_numeric(before) && (is_numeric(after) || b"eE".contains(after))))
}
