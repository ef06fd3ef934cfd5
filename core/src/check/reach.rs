//! Whether the failure of an expression gets past the guards around it, and so stops Terraform.

use super::values::Values;
use crate::config::{Expr, Guard, Step};
use crate::eval::{self, Evaluator, Fault, MappingKind, Scope, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Never,
    /// It rests on a value that is not known.
    Perhaps,
    Surely,
}

pub struct Run<'a> {
    pub values: &'a Values<'a>,
    /// Whether an expression is known to fail, where evaluation alone cannot tell.
    pub fails: &'a dyn Fn(&Expr) -> bool,
    /// What holds for the body of a `for` over a collection that is not known.
    pub unknown_loop: Reach,
}

impl Run<'_> {
    pub fn reach(&self, guards: &[Guard<'_>]) -> Reach {
        self.within(guards, self.values)
    }

    fn evaluator(&self) -> &Evaluator<'_> {
        self.values.evaluator
    }

    fn within(&self, guards: &[Guard<'_>], scope: &dyn Scope) -> Reach {
        let Some((guard, inner)) = guards.split_first() else { return Reach::Surely };
        if self.evaluator().spend(1).is_err() {
            return Reach::Perhaps;
        }
        let value = |expr: &Expr| self.evaluator().evaluate(expr, scope);
        let truth = |expr: &Expr| value(expr).and_then(|it| it.to_bool()).ok();
        let fails = |expr: &Expr| (self.fails)(expr) || matches!(value(expr), Err(Fault::Invalid(_)));
        match *guard {
            Guard::Fallback(earlier) if earlier.iter().all(|it| fails(&it.value)) => self.within(inner, scope),
            Guard::Caught | Guard::Unevaluated | Guard::Fallback(_) => Reach::Never,
            Guard::If(condition, wanted) => match truth(condition) {
                Some(holds) if holds == wanted => self.within(inner, scope),
                Some(_) => Reach::Never,
                // Such a condition tests for the fault with `can`, or is reported itself.
                None if condition.contains(self.fails) => Reach::Never,
                None => self.within(inner, scope).min(Reach::Perhaps),
            },
            Guard::Unless(condition, deciding) if truth(condition) == Some(deciding) => Reach::Never,
            Guard::Unless(..) => self.within(inner, scope),
            Guard::Loop(head) => self.each(value(&head.collection), self.unknown_loop, |key, value| {
                let key = head.key_name.as_deref().map(|name| (name, key));
                let names = key.into_iter().chain([(head.value_name.as_str(), value)]).collect();
                self.within(inner, &Bound { names, outer: scope })
            }),
            Guard::Dynamic(dynamic) => self.each(value(&dynamic.for_each.value), Reach::Perhaps, |key, value| {
                let iterator = Value::mapping(MappingKind::Object, [("key".into(), key), ("value".into(), value)]);
                self.within(inner, &Bound { names: vec![(dynamic.iterator, iterator)], outer: scope })
            }),
        }
    }

    /// The furthest that any element gets.
    fn each(&self, collection: eval::Result<Value>, unknown: Reach, body: impl Fn(Value, Value) -> Reach) -> Reach {
        let pairs = collection.and_then(|it| it.pairs()).and_then(|it| self.evaluator().spend(it.len()).map(|()| it));
        let Ok(pairs) = pairs else { return body(Value::Unknown, Value::Unknown).min(unknown) };
        let mut furthest = Reach::Never;
        for (key, value) in pairs {
            furthest = furthest.max(body(key, value));
            if furthest == Reach::Surely {
                break;
            }
        }
        furthest
    }
}

/// The names of one pass through a loop or a dynamic block.
struct Bound<'a> {
    names: Vec<(&'a str, Value)>,
    outer: &'a dyn Scope,
}

impl Scope for Bound<'_> {
    fn resolve<'e>(&self, root: &str, steps: &'e [Step]) -> (Value, &'e [Step]) {
        match self.names.iter().find(|(name, _)| *name == root) {
            Some((_, value)) => (value.clone(), steps),
            None => self.outer.resolve(root, steps),
        }
    }

    fn call(&self, name: &str, arguments: &[Value]) -> Option<eval::Result<Value>> {
        self.outer.call(name, arguments)
    }
}
