//! Every form of expression.

use std::collections::BTreeMap;

use super::functions::fits;
use super::{Evaluator, Fault, MappingKind, Result, Scope, SequenceKind, Type, Value, invalid, number};
use crate::config::{BinaryOperator, Call, Expr, ExprKind, ForExpr, Loop, Part, Step, UnaryOperator};

impl Evaluator<'_> {
    pub(super) fn expression(&self, expr: &Expr, scope: &dyn Scope) -> Result<Value> {
        let value = |expr: &Expr| self.evaluate(expr, scope);
        Ok(match &expr.kind {
            ExprKind::Null => Value::Null,
            ExprKind::Bool(flag) => Value::Bool(*flag),
            ExprKind::Number(number) => Value::Number(number::parse(number.as_str())?),
            ExprKind::Text(text) => self.spend(text.len() / 16).map(|()| Value::text(text))?,
            ExprKind::Template(parts) => {
                let mut text = String::new();
                self.template(parts, scope, &mut text)?;
                Value::text(text)
            }
            ExprKind::Tuple(elements) => {
                let items: Result<Vec<_>> = elements.iter().map(|element| value(&element.value)).collect();
                Value::sequence(SequenceKind::Tuple, items?)
            }
            ExprKind::Object(entries) => {
                let entries = entries.iter().map(|entry| Ok((value(&entry.key)?.to_text()?, value(&entry.value)?)));
                Value::mapping(MappingKind::Object, entries.collect::<Result<Vec<_>>>()?)
            }
            ExprKind::Name(root, steps) => {
                let (start, steps) = scope.resolve(root, steps);
                self.traverse(start, steps, scope)?
            }
            ExprKind::Traversal(source, steps) => self.traverse(value(source)?, steps, scope)?,
            ExprKind::Call(call) => self.call(call, scope)?,
            ExprKind::Unary(UnaryOperator::Not, operand) => Value::Bool(!value(operand)?.to_bool()?),
            ExprKind::Unary(UnaryOperator::Negate, operand) => Value::Number(-value(operand)?.to_number()?),
            ExprKind::Binary(left, operator, right) => self.binary(value(left), *operator, value(right))?,
            ExprKind::Conditional { condition, then, otherwise } => {
                let [chosen, other] = if value(condition)?.to_bool()? { [then, otherwise] } else { [otherwise, then] };
                self.with_type_of(value(chosen)?, &value(other).unwrap_or_default())?
            }
            ExprKind::For(each) => self.collect(each, scope)?,
        })
    }

    fn template(&self, parts: &[Part], scope: &dyn Scope, text: &mut String) -> Result<()> {
        for part in parts {
            let length = text.len();
            match part {
                Part::Text(literal) => text.push_str(literal),
                Part::Value(expr) => text.push_str(&self.evaluate(expr, scope)?.to_text()?),
                Part::If { condition, then, otherwise } => {
                    let chosen = if self.evaluate(condition, scope)?.to_bool()? { then } else { otherwise };
                    self.template(chosen, scope, text)?;
                }
                Part::For { head, body } => self.each(head, scope, |scope| self.template(body, scope, text))?,
            }
            self.spend((text.len() - length) / 16)?;
            fits(text.len())?;
        }
        Ok(())
    }

    fn traverse(&self, mut value: Value, steps: &[Step], scope: &dyn Scope) -> Result<Value> {
        for step in steps {
            value = match (step, &value) {
                (_, Value::Unknown) => break,
                (Step::Attribute(name), _) => value.attribute(name)?,
                (Step::Index(key), _) => match value.index(&self.evaluate(key, scope)?) {
                    Err(Fault::Unknown) => Value::Unknown,
                    element => element?,
                },
                (Step::Splat(_), Value::Null) => Value::sequence(SequenceKind::Tuple, []),
                (Step::Splat(each), Value::Sequence(kind, items)) => {
                    self.spend(items.content.len())?;
                    let results = items.content.iter().map(|item| self.traverse(item.clone(), each, scope));
                    let kind = if *kind == SequenceKind::Tuple { *kind } else { SequenceKind::List };
                    Value::sequence(kind, results.collect::<Result<Vec<_>>>()?)
                }
                (Step::Splat(each), _) => Value::sequence(SequenceKind::Tuple, [self.traverse(value, each, scope)?]),
            };
        }
        Ok(value)
    }

    fn binary(&self, left: Result<Value>, operator: BinaryOperator, right: Result<Value>) -> Result<Value> {
        if let BinaryOperator::And | BinaryOperator::Or = operator {
            let deciding = operator == BinaryOperator::Or;
            return match [left, right].map(|side| side?.to_bool()) {
                sides if sides.contains(&Ok(deciding)) => Ok(Value::Bool(deciding)),
                sides if sides.contains(&Err(Fault::Unknown)) => Err(Fault::Unknown),
                [left, right] => left.and(right).map(Value::Bool),
            };
        }
        let (left, right) = (left?, right?);
        self.spend(left.weight().min(right.weight()))?;
        let order = || Ok(left.to_number()?.cmp(&right.to_number()?));
        Ok(Value::Bool(match operator {
            BinaryOperator::Eq => left.equals(&right)?,
            BinaryOperator::NotEq => !left.equals(&right)?,
            BinaryOperator::Less => order()?.is_lt(),
            BinaryOperator::LessEq => order()?.is_le(),
            BinaryOperator::Greater => order()?.is_gt(),
            BinaryOperator::GreaterEq => order()?.is_ge(),
            _ => return number::arithmetic(left.to_number()?, operator, right.to_number()?).map(Value::Number),
        }))
    }

    /// Both results of a conditional decide its type.
    fn with_type_of(&self, chosen: Value, other: &Value) -> Result<Value> {
        if matches!(other, Value::Unknown | Value::Null) {
            return Ok(chosen);
        }
        self.spend(chosen.weight() + other.weight())?;
        match Type::common([&chosen, other]) {
            Ok(common) => common.convert(&chosen),
            // A null or an unknown member lets Terraform find a type in more ways than are followed here.
            Err(_) if chosen.is_collection() && other.is_collection() => Ok(chosen),
            Err(fault) => Err(fault),
        }
    }

    fn collect(&self, each: &ForExpr, scope: &dyn Scope) -> Result<Value> {
        let (mut items, mut groups) = (Vec::new(), BTreeMap::<_, Vec<Value>>::new());
        self.each(&each.head, scope, |scope| {
            if !each.condition.as_ref().map_or(Ok(true), |condition| self.evaluate(condition, scope)?.to_bool())? {
                return Ok(());
            }
            let Some(key) = &each.key else { return self.evaluate(&each.value, scope).map(|value| items.push(value)) };
            let group = groups.entry(self.evaluate(key, scope)?.to_text()?).or_default();
            group.push(self.evaluate(&each.value, scope)?);
            if group.len() > 1 && !each.groups { invalid("two items give the same key") } else { Ok(()) }
        })?;
        let value = |mut group: Vec<Value>| {
            if each.groups { Value::sequence(SequenceKind::Tuple, group) } else { group.pop().unwrap_or_default() }
        };
        Ok(match each.key {
            Some(_) => Value::mapping(MappingKind::Object, groups.into_iter().map(|(key, group)| (key, value(group)))),
            None => Value::sequence(SequenceKind::Tuple, items),
        })
    }

    fn each(&self, head: &Loop, outer: &dyn Scope, mut visit: impl FnMut(&dyn Scope) -> Result<()>) -> Result<()> {
        let pairs = self.evaluate(&head.collection, outer)?.pairs()?;
        self.spend(pairs.len())?;
        pairs.into_iter().try_for_each(|(key, value)| visit(&Iteration { head, key, value, outer }))
    }

    fn call(&self, call: &Call, scope: &dyn Scope) -> Result<Value> {
        let name = call.name.strip_prefix("core::").unwrap_or(&call.name);
        let expressions = call.arguments.iter().map(|argument| &argument.value);
        match name {
            "try" => return self.first_valid(expressions, scope),
            "can" => {
                return match self.first_valid(expressions, scope) {
                    Ok(Value::Unknown) | Err(Fault::Unknown) => Ok(Value::Unknown),
                    result => Ok(Value::Bool(result.is_ok())),
                };
            }
            _ => {}
        }
        let mut arguments = expressions.map(|expr| self.evaluate(expr, scope)).collect::<Result<Vec<_>>>()?;
        if let Some(last) = arguments.pop_if(|_| call.expands) {
            arguments.extend_from_slice(last.items()?);
        }
        scope.call(name, &arguments).unwrap_or_else(|| self.apply(name, &arguments))
    }

    fn first_valid<'e>(&self, expressions: impl Iterator<Item = &'e Expr>, scope: &dyn Scope) -> Result<Value> {
        for expr in expressions {
            match self.evaluate(expr, scope) {
                // What is unknown inside a name's value has been worked out elsewhere, and cannot fail here.
                Ok(value) if value.is_known() || is_plain_name(expr) => return Ok(value),
                Ok(_) | Err(Fault::Unknown) => return Err(Fault::Unknown),
                Err(Fault::Invalid(_)) => {}
            }
        }
        invalid("no argument of try succeeds")
    }
}

fn is_plain_name(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Name(_, steps) if !steps.iter().any(|step| matches!(step, Step::Splat(_))))
}

/// One round of a loop.
struct Iteration<'a> {
    head: &'a Loop,
    key: Value,
    value: Value,
    outer: &'a dyn Scope,
}

impl Scope for Iteration<'_> {
    fn resolve<'e>(&self, root: &str, steps: &'e [Step]) -> (Value, &'e [Step]) {
        if root == self.head.value_name {
            (self.value.clone(), steps)
        } else if Some(root) == self.head.key_name.as_deref() {
            (self.key.clone(), steps)
        } else {
            self.outer.resolve(root, steps)
        }
    }

    fn call(&self, name: &str, arguments: &[Value]) -> Option<Result<Value>> {
        self.outer.call(name, arguments)
    }
}
