//! Every form of expression.

use std::collections::BTreeMap;

use super::term::Iteration;
use super::{Evaluator, Fault, MappingKind, Result, Scope, SequenceKind, Type, Value, invalid, number};
use crate::config::{BinaryOperator, Call, Expr, ExprKind, ForExpr, Loop, Step, UnaryOperator};

impl Evaluator<'_> {
    pub(super) fn expression(&self, expr: &Expr, scope: &dyn Scope) -> Result<Value> {
        let value = |expr: &Expr| self.evaluate(expr, scope);
        Ok(match &expr.kind {
            ExprKind::Null => Value::Null,
            ExprKind::Bool(flag) => Value::Bool(*flag),
            ExprKind::Number(number) => Value::Number(number::parse(number.as_str())?),
            ExprKind::Text(text) => self.spend(text.len() / 16).map(|()| Value::text(text))?,
            ExprKind::Template(parts) => self.template(parts, scope)?,
            ExprKind::Tuple(elements) => {
                let items: Result<Vec<_>> = elements.iter().map(|element| value(&element.value)).collect();
                Value::sequence(SequenceKind::Tuple, items?)
            }
            ExprKind::Object(entries) => {
                let pairs = entries.iter().map(|entry| Ok([value(&entry.key)?, value(&entry.value)?]));
                let pairs = pairs.collect::<Result<Vec<_>>>()?;
                let entries = pairs.iter().map(|[key, value]| Ok((key.to_text()?, value.clone())));
                let object = entries.collect::<Result<Vec<_>>>().map(|it| Value::mapping(MappingKind::Object, it));
                self.or_term(object, "object", || pairs.concat())?
            }
            ExprKind::Name(root, steps) => {
                let (start, steps) = scope.resolve(root, steps);
                self.traverse(start, steps, scope)?
            }
            ExprKind::Traversal(source, steps) => self.traverse(value(source)?, steps, scope)?,
            ExprKind::Call(call) => self.call(call, scope)?,
            ExprKind::Unary(operator, operand) => {
                let operand = value(operand)?;
                let (name, result) = match operator {
                    UnaryOperator::Not => ("!", operand.to_bool().map(|flag| Value::Bool(!flag))),
                    UnaryOperator::Negate => ("-", operand.to_number().map(|number| Value::Number(-number))),
                };
                self.or_term(result, name, || vec![operand])?
            }
            ExprKind::Binary(left, operator, right) => {
                let (left, right) = (value(left), value(right));
                let result = self.binary(left.clone(), *operator, right.clone());
                self.or_term(result, operator.as_str(), || [left, right].map(|it| it.unwrap_or(Value::Null)).into())?
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                let condition = value(condition)?;
                let Some(holds) = condition.to_bool().map(Some).or_else(Fault::none_if_unknown)? else {
                    let branches = || [then, otherwise].map(|branch| self.evaluate_leniently(branch, scope));
                    return self.or_term(Err(Fault::Unknown), "if", || [&[condition], &branches()[..]].concat());
                };
                let [chosen, other] = if holds { [then, otherwise] } else { [otherwise, then] };
                self.with_type_of(value(chosen)?, &value(other).unwrap_or_default())?
            }
            ExprKind::For(each) => {
                let collection = value(&each.head.collection)?;
                let result = self.collect(each, &collection, scope);
                self.or_term(result, "for", || self.loop_operands(each, &collection, scope))?
            }
        })
    }

    fn traverse(&self, mut value: Value, steps: &[Step], scope: &dyn Scope) -> Result<Value> {
        for step in steps {
            value = match (step, &value) {
                (_, Value::Unknown) => break,
                (_, Value::Pending(_)) if !self.makes_terms() => return Ok(Value::Unknown),
                (Step::Attribute(name), Value::Pending(_)) => value.step(Value::text(name)),
                (Step::Attribute(name), _) => {
                    value.get(name)?.map_or_else(|| invalid(format!("there is no element \"{name}\"")), Ok)?
                }
                (Step::Index(key), _) => {
                    let key = self.evaluate(key, scope)?;
                    value.index(&key).map(Some).or_else(Fault::none_if_unknown)?.unwrap_or_else(|| value.step(key))
                }
                (Step::Splat(each), Value::Pending(_)) => {
                    Value::call("splat", [self.traverse(Value::call("each", [value]), each, scope)?])
                }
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
        let untyped = |chosen: Value| {
            self.untyped_results.update(|count| count + usize::from(chosen.is_collection()));
            Ok(chosen)
        };
        if other.is_unknown() || other.is_null() || chosen.identity().is_unknown() {
            return untyped(chosen);
        }
        self.spend(chosen.weight() + other.weight())?;
        match Type::common([&chosen, other]) {
            Ok(common) if chosen.is_known() && other.is_known() => common.convert(&chosen),
            Ok(common) => untyped(common.convert(&chosen)?),
            // A null or an unknown member lets Terraform find a type in more ways than are followed here.
            Err(_) if chosen.is_collection() && other.is_collection() => untyped(chosen),
            Err(fault) => Err(fault),
        }
    }

    fn collect(&self, each: &ForExpr, collection: &Value, scope: &dyn Scope) -> Result<Value> {
        let (mut items, mut groups) = (Vec::new(), BTreeMap::<_, Vec<Value>>::new());
        self.each(&each.head, collection, scope, |scope| {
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

    pub(super) fn each(
        &self,
        head: &Loop,
        collection: &Value,
        outer: &dyn Scope,
        mut visit: impl FnMut(&dyn Scope) -> Result<()>,
    ) -> Result<()> {
        let pairs = collection.pairs()?;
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
                    Ok(value) if value.is_unknown() => self.or_term(Err(Fault::Unknown), name, || vec![value]),
                    Err(Fault::Unknown) => Ok(Value::Unknown),
                    result => Ok(Value::Bool(result.is_ok())),
                };
            }
            _ => {}
        }
        let mut arguments = expressions.map(|expr| self.evaluate(expr, scope)).collect::<Result<Vec<_>>>()?;
        if let Some(last) = arguments.pop_if(|_| call.expands) {
            if last.is_unknown() {
                return self.or_term(Err(Fault::Unknown), &format!("{name}..."), || [arguments, vec![last]].concat());
            }
            arguments.extend_from_slice(last.items()?);
        }
        let result = scope.call(name, &arguments).unwrap_or_else(|| self.apply(name, &arguments));
        let result = result.map(|result| self.name_items(result, || Value::call(name, arguments.clone())));
        self.or_term(result, name, || {
            let content = arguments.first().filter(|_| name.starts_with("file")).and_then(|it| self.file_digest(it));
            content.map_or(arguments, |content| vec![content])
        })
    }

    fn first_valid<'e>(&self, mut expressions: impl Iterator<Item = &'e Expr>, scope: &dyn Scope) -> Result<Value> {
        while let Some(expr) = expressions.next() {
            match self.evaluate(expr, scope) {
                // What is unknown inside a name's value has been worked out elsewhere, and cannot fail here.
                Ok(value) if value.is_known() || is_plain_name(expr) => return Ok(value),
                Ok(value) => {
                    let others = expressions.map(|other| self.evaluate_leniently(other, scope));
                    return self.or_term(Err(Fault::Unknown), "try", || [value].into_iter().chain(others).collect());
                }
                Err(Fault::Unknown) => return Err(Fault::Unknown),
                Err(Fault::Invalid(_)) => {}
            }
        }
        invalid("no argument of try succeeds")
    }
}

fn is_plain_name(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Name(_, steps) if !steps.iter().any(|step| matches!(step, Step::Splat(_))))
}
