//! Whether the failure of an expression gets past the guards around it, and so stops Terraform.

use super::values::Values;
use crate::config::{Expr, Guard};
use crate::eval::{self, DynamicIteration, EvalError, Evaluator, Iteration, Scope, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Never,
    /// It depends on a value that is not known.
    Perhaps,
    Surely,
}

pub struct Run<'a> {
    pub values: &'a Values<'a>,
    /// Says whether an expression is known to fail, for the cases that evaluation alone cannot show.
    pub fails: &'a dyn Fn(&Expr) -> bool,
    /// How surely the body of a `for` is reached if its collection is not known.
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
        let truth = |expr: &Expr| value(expr).and_then(|value| value.to_bool()).ok();
        let fails = |expr: &Expr| (self.fails)(expr) || matches!(value(expr), Err(EvalError::Invalid(_)));
        match *guard {
            Guard::Fallback(earlier) if earlier.iter().all(|argument| fails(&argument.value)) => {
                self.within(inner, scope)
            }
            Guard::Caught | Guard::Unevaluated | Guard::Fallback(_) => Reach::Never,
            Guard::If(condition, wanted) => match truth(condition) {
                Some(holds) if holds == wanted => self.within(inner, scope),
                Some(_) => Reach::Never,
                // Such a condition either tests for the error with `can`, or is reported itself.
                None if condition.contains(self.fails) => Reach::Never,
                None => self.within(inner, scope).min(Reach::Perhaps),
            },
            Guard::Unless(condition, deciding) if truth(condition) == Some(deciding) => Reach::Never,
            Guard::Unless(..) => self.within(inner, scope),
            Guard::Loop(head) => self.each(value(&head.collection), self.unknown_loop, |key, value| {
                self.within(inner, &Iteration { head, key, value, outer: scope })
            }),
            Guard::Dynamic(dynamic) => self.each(value(&dynamic.for_each.value), Reach::Perhaps, |key, value| {
                self.within(inner, &DynamicIteration::new(dynamic.iterator, key, value, scope))
            }),
        }
    }

    /// The greatest reach of the loop's body over all elements.
    fn each(&self, collection: eval::Result<Value>, unknown: Reach, body: impl Fn(Value, Value) -> Reach) -> Reach {
        let pairs = collection.and_then(|collection| collection.pairs());
        let pairs = pairs.and_then(|pairs| self.evaluator().spend(pairs.len()).map(|()| pairs));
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
