//! Finds the conditions, loops and calls that decide whether a failing expression makes Terraform fail.

use super::language::{self, Reading};
use super::{
    Attribute, BinaryOperator, Body, Call, Declaration, Dynamic, Element, Expr, ExprKind, Item, Loop, Part, Step,
};

/// A reason why Terraform may skip an expression, or may ignore its failure.
#[derive(Debug, Clone, Copy)]
pub enum Guard<'a> {
    /// It is in `can`, or in an argument of `try` that is not the last.
    Caught,
    /// It is an address or a type, which is never evaluated.
    Unevaluated,
    /// It is in the last argument of `try`. These are the arguments before it.
    Fallback(&'a [Element]),
    /// Its failure counts only if the condition has this value.
    If(&'a Expr, bool),
    /// Its failure counts unless the condition is known to have this value.
    Unless(&'a Expr, bool),
    Loop(&'a Loop),
    Dynamic(Dynamic<'a>),
}

/// What surrounds an expression.
#[derive(Default)]
pub struct Context<'a> {
    /// The outermost comes first.
    pub guards: Vec<Guard<'a>>,
    /// The names that loops and dynamic blocks bind.
    pub bound: Vec<&'a str>,
}

type Visit<'a, 'v> = &'v mut dyn FnMut(&'a Expr, &Context<'a>);

impl Declaration {
    /// Like [`Self::walk`], but `visit` also gets the guards around each expression.
    pub fn walk_guarded<'a>(&'a self, visit: Visit<'a, '_>) {
        self.body.walk_guarded(self.keyword(), visit);
    }
}

impl Body {
    /// Like [`Declaration::walk_guarded`], for the body of a block with this keyword.
    pub fn walk_guarded<'a>(&'a self, keyword: &'a str, visit: Visit<'a, '_>) {
        Walk { context: Context::default(), visit }.body(self, &mut vec![keyword]);
    }
}

impl Context<'_> {
    pub fn is_in_dynamic(&self) -> bool {
        self.guards.iter().any(|guard| matches!(guard, Guard::Dynamic(_)))
    }

    /// Whether Terraform always ignores a failure here, whatever the values are.
    pub fn ignores_failure(&self) -> bool {
        self.guards.iter().any(|guard| matches!(guard, Guard::Caught | Guard::Unevaluated))
    }
}

struct Walk<'a, 'v> {
    context: Context<'a>,
    visit: Visit<'a, 'v>,
}

impl<'a> Walk<'a, '_> {
    fn under(&mut self, guard: Guard<'a>, inside: impl FnOnce(&mut Self)) {
        let depth = self.context.bound.len();
        match guard {
            Guard::Loop(head) => self.context.bound.extend(head.names()),
            Guard::Dynamic(dynamic) => self.context.bound.push(dynamic.iterator),
            _ => {}
        }
        self.context.guards.push(guard);
        inside(self);
        self.context.guards.pop();
        self.context.bound.truncate(depth);
    }

    fn guarded(&mut self, guard: Guard<'a>, expr: &'a Expr) {
        self.under(guard, |walk| walk.expression(expr));
    }

    fn body(&mut self, body: &'a Body, place: &mut Vec<&'a str>) {
        for item in &body.items {
            let depth = place.len();
            match item {
                Item::Attribute(Attribute { name, value, .. }) => match language::reading(place, name) {
                    Reading::Value | Reading::Literal => self.expression(value),
                    Reading::Dependency => self.guarded(Guard::Unevaluated, value),
                    Reading::Keyword | Reading::Type | Reading::Requirement => {}
                },
                Item::Block(block) if let Some(dynamic) = block.as_dynamic() => {
                    self.expression(&dynamic.for_each.value);
                    place.extend(["dynamic", "content"]);
                    self.under(Guard::Dynamic(dynamic), |walk| {
                        if let Some(labels) = block.body.value("labels") {
                            walk.expression(labels);
                        }
                        walk.body(&dynamic.content.body, place);
                    });
                }
                Item::Block(block) if block.is_dynamic() => {}
                Item::Block(block) => {
                    place.push(&block.keyword);
                    self.body(&block.body, place);
                }
            }
            place.truncate(depth);
        }
    }

    fn expression(&mut self, expr: &'a Expr) {
        (self.visit)(expr, &self.context);
        match &expr.kind {
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Text(_) => {}
            ExprKind::Template(parts) => self.parts(parts),
            ExprKind::Tuple(elements) => elements.iter().for_each(|element| self.expression(&element.value)),
            ExprKind::Object(entries) => {
                entries.iter().flat_map(|entry| [&entry.key, &entry.value]).for_each(|part| self.expression(part));
            }
            ExprKind::Name(_, steps) => self.steps(steps),
            ExprKind::Traversal(source, steps) => {
                self.expression(source);
                self.steps(steps);
            }
            ExprKind::Call(call) => self.call(call),
            ExprKind::Unary(_, operand) => self.expression(operand),
            // Either side can decide the result, and Terraform then drops the other side's failure.
            ExprKind::Binary(left, operator @ (BinaryOperator::And | BinaryOperator::Or), right) => {
                let deciding = *operator == BinaryOperator::Or;
                self.guarded(Guard::Unless(right, deciding), left);
                self.guarded(Guard::If(left, !deciding), right);
            }
            ExprKind::Binary(left, _, right) => [left, right].into_iter().for_each(|side| self.expression(side)),
            ExprKind::Conditional { condition, then, otherwise } => {
                self.expression(condition);
                self.guarded(Guard::If(condition, true), then);
                self.guarded(Guard::If(condition, false), otherwise);
            }
            ExprKind::For(each) => {
                self.expression(&each.head.collection);
                self.under(Guard::Loop(&each.head), |walk| {
                    for result in each.key.iter().chain([&each.value]) {
                        match &each.condition {
                            Some(condition) => walk.guarded(Guard::If(condition, true), result),
                            None => walk.expression(result),
                        }
                    }
                    each.condition.iter().for_each(|condition| walk.expression(condition));
                });
            }
        }
    }

    fn call(&mut self, call: &'a Call) {
        let Some((last, earlier)) = call.arguments.split_last() else { return };
        let (of_earlier, of_last) = match call.built_in_name() {
            "can" => (Some(Guard::Caught), Some(Guard::Caught)),
            "try" => (Some(Guard::Caught), Some(Guard::Fallback(earlier))),
            "convert" if !earlier.is_empty() => (None, Some(Guard::Unevaluated)),
            _ => (None, None),
        };
        for (guard, argument) in earlier.iter().map(|argument| (of_earlier, argument)).chain([(of_last, last)]) {
            match guard {
                Some(guard) => self.guarded(guard, &argument.value),
                None => self.expression(&argument.value),
            }
        }
    }

    fn parts(&mut self, parts: &'a [Part]) {
        for part in parts {
            match part {
                Part::Text(_) => {}
                Part::Value(value) => self.expression(value),
                Part::If { condition, then, otherwise } => {
                    self.expression(condition);
                    self.under(Guard::If(condition, true), |walk| walk.parts(then));
                    self.under(Guard::If(condition, false), |walk| walk.parts(otherwise));
                }
                Part::For { head, body } => {
                    self.expression(&head.collection);
                    self.under(Guard::Loop(head), |walk| walk.parts(body));
                }
            }
        }
    }

    fn steps(&mut self, steps: &'a [Step]) {
        for step in steps {
            match step {
                Step::Attribute(_) => {}
                Step::Index(key) => self.expression(key),
                Step::Splat(each) => self.steps(each),
            }
        }
    }
}
