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
    pub fn rewrite(&mut self, change: &mut impl FnMut(&mut Self)) {
        let mut inner: Vec<&mut Self> = Vec::new();
        match &mut self.kind {
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Text(_) => {}
            ExprKind::Template(parts) => in_parts(parts, &mut inner),
            ExprKind::Tuple(elements) | ExprKind::Call(Call { arguments: elements, .. }) => {
                inner.extend(elements.iter_mut().map(|element| &mut element.value));
            }
            ExprKind::Object(entries) => {
                inner.extend(entries.iter_mut().flat_map(|entry| [&mut entry.key, &mut entry.value]))
            }
            ExprKind::Name(_, steps) => in_steps(steps, &mut inner),
            ExprKind::Traversal(source, steps) => {
                inner.push(source);
                in_steps(steps, &mut inner);
            }
            ExprKind::Unary(_, operand) => inner.push(operand),
            ExprKind::Binary(left, _, right) => inner.extend([&mut **left, right]),
            ExprKind::Conditional { condition, then, otherwise } => inner.extend([&mut **condition, then, otherwise]),
            ExprKind::For(each) => {
                inner.extend(
                    [&mut each.head.collection, &mut each.value]
                        .into_iter()
                        .chain(&mut each.key)
                        .chain(&mut each.condition),
                );
            }
        }
        inner.into_iter().for_each(|expr| expr.rewrite(change));
        change(self);
    }
}

fn in_parts<'a>(parts: &'a mut [Part], found: &mut Vec<&'a mut Expr>) {
    for part in parts {
        match part {
            Part::Text(_) => {}
            Part::Value(value) => found.push(value),
            Part::If { condition, then, otherwise } => {
                found.push(condition);
                in_parts(then, found);
                in_parts(otherwise, found);
            }
            Part::For { head, body } => {
                found.push(&mut head.collection);
                in_parts(body, found);
            }
        }
    }
}

fn in_steps<'a>(steps: &'a mut [Step], found: &mut Vec<&'a mut Expr>) {
    for step in steps {
        match step {
            Step::Attribute(_) => {}
            Step::Index(key) => found.push(key),
            Step::Splat(each) => in_steps(each, found),
        }
    }
}
