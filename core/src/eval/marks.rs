//! Finds the sensitive marks of an expression, by Terraform's rules.

use std::rc::Rc;

use super::error::Result;
use super::evaluator::Evaluator;
use super::scope::{Iteration, Scope};
use super::sensitivity::Sensitivity;
use super::value::Value;
use crate::config::{Call, Expr, ExprKind, ForExpr, Part, Step};

/// These functions leave a mark on the element that has it. Any other function marks all of its result.
const KEEPING_MARKS: [&str; 17] = [
    "chunklist",
    "coalescelist",
    "convert",
    "element",
    "ephemeralasnull",
    "join",
    "keys",
    "length",
    "reverse",
    "setproduct",
    "slice",
    "templatefile",
    "templatestring",
    "tobool",
    "tonumber",
    "tostring",
    "zipmap",
];

pub fn marks_of(evaluator: &Evaluator<'_>, expr: &Expr, scope: &dyn Scope) -> Sensitivity {
    let is_source = |inner: &Expr| match &inner.kind {
        ExprKind::Name(root, steps) => !matches!(scope.sensitivity(root, steps).0, Sensitivity::None),
        ExprKind::Call(call) => call.name.trim_start_matches("core::") == "sensitive",
        _ => false,
    };
    // Few expressions have a source of marks, and the others need not be evaluated again.
    if expr.contains(is_source) { Marker { evaluator }.marks(expr, scope) } else { Sensitivity::None }
}

struct Marker<'a> {
    evaluator: &'a Evaluator<'a>,
}

impl Marker<'_> {
    fn marks(&self, expr: &Expr, scope: &dyn Scope) -> Sensitivity {
        let marks = |expr: &Expr| self.marks(expr, scope);
        match &expr.kind {
            _ if self.evaluator.spend(1).is_err() => Sensitivity::None,
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Text(_) => Sensitivity::None,
            ExprKind::Template(parts) => Sensitivity::whole_if(parts.iter().any(|part| match part {
                Part::Value(value) | Part::If { condition: value, .. } => marks(value).is_whole(),
                Part::For { head, .. } => marks(&head.collection).is_whole(),
                Part::Text(_) => false,
            })),
            ExprKind::Tuple(elements) => Sensitivity::of_items(elements.iter().map(|element| marks(&element.value))),
            ExprKind::Object(entries) if entries.iter().any(|entry| marks(&entry.key).is_whole()) => Sensitivity::Whole,
            ExprKind::Object(entries) => Sensitivity::of_members(
                entries.iter().filter_map(|entry| Some((self.key(&entry.key, scope)?, marks(&entry.value)))),
            ),
            ExprKind::Name(root, steps) => {
                let (start, steps) = scope.sensitivity(root, steps);
                self.marks_after(start, steps, scope)
            }
            ExprKind::Traversal(source, steps) => self.marks_after(marks(source), steps, scope),
            ExprKind::Call(call) => self.marks_of_call(call, scope),
            ExprKind::Unary(_, operand) => Sensitivity::whole_if(marks(operand).is_whole()),
            ExprKind::Binary(left, _, right) => {
                Sensitivity::whole_if(marks(left).is_whole() || marks(right).is_whole())
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                let holds = self.evaluator.evaluate(condition, scope).and_then(|value| value.to_bool());
                match ([condition, then, otherwise].map(|part| marks(part)), holds) {
                    (all, _) if all.iter().any(Sensitivity::is_whole) => Sensitivity::Whole,
                    ([_, chosen, _], Ok(true)) | ([_, _, chosen], Ok(false)) => chosen,
                    _ => Sensitivity::None,
                }
            }
            ExprKind::For(each) => self.marks_of_loop(each, scope).unwrap_or(Sensitivity::None),
        }
    }

    fn marks_after(&self, start: Sensitivity, steps: &[Step], scope: &dyn Scope) -> Sensitivity {
        steps.iter().fold(start, |marks, step| match (step, &marks) {
            (_, Sensitivity::Whole | Sensitivity::None) => marks,
            (Step::Attribute(name), _) => marks.member(name),
            (Step::Index(key), _) => self.key(key, scope).map_or(Sensitivity::None, |key| marks.member(&key)),
            (Step::Splat(each), Sensitivity::Members(items, _)) if self.evaluator.spend(items.len()).is_ok() => {
                let items = items.iter().filter(|(key, _)| key.parse::<usize>().is_ok());
                Sensitivity::of_members(
                    items.map(|(key, item)| (key.clone(), self.marks_after(item.clone(), each, scope))),
                )
            }
            (Step::Splat(_), _) => Sensitivity::None,
        })
    }

    fn marks_of_call(&self, call: &Call, scope: &dyn Scope) -> Sensitivity {
        let expressions = Vec::from_iter(call.arguments.iter().map(|argument| &argument.value));
        let arguments = Vec::from_iter(expressions.iter().map(|expr| self.marks(expr, scope)));
        let has_mark = arguments.iter().any(Sensitivity::has_mark);
        let somewhere_if = |is_marked| if is_marked { Sensitivity::Somewhere } else { Sensitivity::None };
        match (call.name.trim_start_matches("core::"), arguments.as_slice()) {
            ("sensitive", _) => Sensitivity::Whole,
            ("can" | "issensitive", _) | ("nonsensitive", [Sensitivity::Whole]) => Sensitivity::None,
            ("nonsensitive" | "tolist" | "tomap", [only]) => only.clone(),
            ("try", _) => {
                let results = expressions
                    .iter()
                    .map(|expr| self.evaluator.evaluate(expr, scope))
                    .zip(&expressions)
                    .zip(&arguments);
                // An expression that is unknown here may still fail in Terraform, unless it is a whole variable or
                // local value.
                let is_sure = |value: &Value, expr: &Expr| {
                    value.is_known() || matches!(&expr.kind, ExprKind::Name(_, steps) if steps.len() == 1)
                };
                let mut valid = results.filter_map(|((value, expr), marks)| Some((is_sure(&value.ok()?, expr), marks)));
                valid.next().filter(|(is_sure, _)| *is_sure).map_or(Sensitivity::None, |(_, marks)| marks.clone())
            }
            ("lookup", [_, Sensitivity::Whole, ..]) | ("lookup", [Sensitivity::Whole, ..]) => Sensitivity::Whole,
            ("lookup", [map, ..]) => expressions
                .get(1)
                .and_then(|key| self.key(key, scope))
                .map_or(Sensitivity::None, |key| map.member(&key)),
            ("coalescelist", [first, ..]) => Sensitivity::whole_if(first.is_whole()),
            (name, _) if KEEPING_MARKS.contains(&name) || matches!(name, "merge" | "concat" | "flatten" | "values") => {
                match arguments.iter().any(Sensitivity::is_whole) {
                    true => Sensitivity::Whole,
                    false if name == "join" => Sensitivity::whole_if(has_mark),
                    false => somewhere_if(has_mark && matches!(name, "concat" | "flatten" | "values" | "reverse")),
                }
            }
            _ => Sensitivity::whole_if(has_mark),
        }
    }

    fn marks_of_loop(&self, each: &ForExpr, outer: &dyn Scope) -> Result<Sensitivity> {
        let collection = self.marks(&each.head.collection, outer);
        if collection.is_whole() {
            return Ok(Sensitivity::Whole);
        }
        let (pairs, mut members) = (self.evaluator.evaluate(&each.head.collection, outer)?.pairs()?, Vec::new());
        self.evaluator.spend(pairs.len())?;
        for (key, value) in pairs {
            let marks = key.to_text().map_or(Sensitivity::None, |key| collection.member(&key));
            let scope = &MarkedIteration { iteration: Iteration { head: &each.head, key, value, outer }, marks };
            match &each.condition {
                Some(condition) if self.marks(condition, scope).is_whole() => return Ok(Sensitivity::Whole),
                Some(condition) if !self.evaluator.evaluate(condition, scope)?.to_bool()? => continue,
                _ => {}
            }
            let key = match &each.key {
                Some(key) if self.marks(key, scope).is_whole() => return Ok(Sensitivity::Whole),
                Some(key) => self.evaluator.evaluate(key, scope)?.to_text()?,
                None => members.len().to_string().into(),
            };
            members.push((key, if each.groups { Sensitivity::None } else { self.marks(&each.value, scope) }));
        }
        Ok(Sensitivity::of_members(members))
    }

    fn key(&self, expr: &Expr, scope: &dyn Scope) -> Option<Rc<str>> {
        self.evaluator.evaluate(expr, scope).ok()?.to_text().ok()
    }
}

/// One iteration of a loop, with the marks of its value.
struct MarkedIteration<'a> {
    iteration: Iteration<'a>,
    marks: Sensitivity,
}

impl Scope for MarkedIteration<'_> {
    fn resolve<'e>(&self, root: &str, steps: &'e [Step]) -> (Value, &'e [Step]) {
        self.iteration.resolve(root, steps)
    }

    fn sensitivity<'e>(&self, root: &str, steps: &'e [Step]) -> (Sensitivity, &'e [Step]) {
        let Iteration { head, outer, .. } = self.iteration;
        match root {
            _ if root == head.value_name => (self.marks.clone(), steps),
            _ if Some(root) == head.key_name.as_deref() => (Sensitivity::None, steps),
            _ => outer.sensitivity(root, steps),
        }
    }
}
