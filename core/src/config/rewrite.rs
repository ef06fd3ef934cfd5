//! Changes expressions in place.

use super::{Body, Call, Expr, ExprKind, Item, Part, Step};

impl Body {
    /// Calls `change` on every expression in the body, inner ones first.
    pub fn rewrite(&mut self, change: &mut impl FnMut(&mut Expr)) {
        for item in &mut self.items {
            match item {
                Item::Attribute(attribute) => attribute.value.rewrite(change),
                Item::Block(block) => block.body.rewrite(change),
            }
        }
    }
}

impl Expr {
    /// Calls `change` on every expression inside this one, and then on this one.
    pub fn rewrite(&mut self, change: &mut impl FnMut(&mut Self)) {
        rewrite(self, change);
    }
}

type Change<'a> = dyn FnMut(&mut Expr) + 'a;

fn rewrite(expr: &mut Expr, change: &mut Change<'_>) {
    match &mut expr.kind {
        ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Text(_) => {}
        ExprKind::Template(parts) => rewrite_parts(parts, change),
        ExprKind::Tuple(elements) | ExprKind::Call(Call { arguments: elements, .. }) => {
            elements.iter_mut().for_each(|element| rewrite(&mut element.value, change));
        }
        ExprKind::Object(entries) => {
            for entry in entries {
                rewrite(&mut entry.key, change);
                rewrite(&mut entry.value, change);
            }
        }
        ExprKind::Name(_, steps) => rewrite_steps(steps, change),
        ExprKind::Traversal(source, steps) => {
            rewrite(source, change);
            rewrite_steps(steps, change);
        }
        ExprKind::Unary(_, operand) => rewrite(operand, change),
        ExprKind::Binary(left, _, right) => [left, right].into_iter().for_each(|side| rewrite(side, change)),
        ExprKind::Conditional { condition, then, otherwise } => {
            [condition, then, otherwise].into_iter().for_each(|part| rewrite(part, change));
        }
        ExprKind::For(each) => {
            rewrite(&mut each.head.collection, change);
            rewrite(&mut each.value, change);
            each.key.iter_mut().chain(&mut each.condition).for_each(|part| rewrite(part, change));
        }
    }
    change(expr);
}

fn rewrite_parts(parts: &mut [Part], change: &mut Change<'_>) {
    for part in parts {
        match part {
            Part::Text(_) => {}
            Part::Value(value) => rewrite(value, change),
            Part::If { condition, then, otherwise } => {
                rewrite(condition, change);
                rewrite_parts(then, change);
                rewrite_parts(otherwise, change);
            }
            Part::For { head, body } => {
                rewrite(&mut head.collection, change);
                rewrite_parts(body, change);
            }
        }
    }
}

fn rewrite_steps(steps: &mut [Step], change: &mut Change<'_>) {
    for step in steps {
        match step {
            Step::Attribute(_) => {}
            Step::Index(key) => rewrite(key, change),
            Step::Splat(each) => rewrite_steps(each, change),
        }
    }
}
