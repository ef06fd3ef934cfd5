//! Evaluates every form of expression.

use std::cell::Cell;
use std::collections::BTreeMap;

use super::budget::{Budget, fits};
use super::error::{EvalError, Result, if_known, invalid};
use super::files::Files;
use super::functions::{self, Arguments};
use super::number;
use super::scope::{Iteration, Scope};
use super::template::Pieces;
use super::types::Type;
use super::value::{MappingKind, SequenceKind, Value};
use crate::config::{BinaryOperator, Call, Expr, ExprKind, ForExpr, Loop, Part, Step, UnaryOperator};
use crate::hcl;
use crate::hcl::write::Layout;
use crate::source::{Code, Diagnostic, Span, Workspace, limits};

/// Evaluates any number of expressions, within one budget.
pub struct Evaluator<'a> {
    workspace: &'a dyn Workspace,
    /// The folder that relative paths start from.
    folder: &'a str,
    budget: Budget,
    /// The number of calls of `templatefile` and `templatestring` that are under way, one inside another.
    open_templates: Cell<usize>,
    untyped_results: Cell<usize>,
    makes_terms: bool,
}

impl<'a> Evaluator<'a> {
    pub fn new(workspace: &'a dyn Workspace, folder: &'a str) -> Self {
        let (budget, open_templates, untyped_results) = Default::default();
        Self { workspace, folder, budget, open_templates, untyped_results, makes_terms: false }
    }

    /// With `makes_terms`, an unknown result becomes a term, so that it can be compared.
    pub fn with_terms(self, makes_terms: bool) -> Self {
        Self { makes_terms, ..self }
    }

    /// An unknown result is [`Value::Unknown`] or a term, and never [`EvalError::Unknown`].
    pub fn evaluate(&self, expr: &Expr, scope: &dyn Scope) -> Result<Value> {
        match self.spend(1).and_then(|()| self.expression(expr, scope)) {
            Err(EvalError::Unknown) => Ok(Value::Unknown),
            result => result,
        }
    }

    /// A failure gives an unknown value. This suits an expression that Terraform may never evaluate, such as a branch
    /// under an unknown condition.
    pub fn evaluate_leniently(&self, expr: &Expr, scope: &dyn Scope) -> Value {
        self.evaluate(expr, scope).unwrap_or_else(|_| match self.makes_terms() {
            true => Value::call("invalid", [Value::text(hcl::write::expression(expr, Layout::Flat).text)]),
            false => Value::Unknown,
        })
    }

    /// Calls one of Terraform's functions.
    pub fn apply(&self, name: &str, values: &[Value]) -> Result<Value> {
        let render = &|template: &Value, variables: &Value| self.render(template, variables);
        functions::apply(name, &Arguments { values, budget: &self.budget, files: self.files(), render })
    }

    /// A hash of the file or folder at this path, if it is in the workspace. Equal content gives equal hashes.
    pub fn file_digest(&self, file: &Value) -> Option<Value> {
        self.files().digest(file)
    }

    /// The number of conditionals so far whose result Terraform may convert to the unknown type of the other branch.
    pub fn untyped_results(&self) -> usize {
        self.untyped_results.get()
    }

    /// Fails once the budget is used up. From then on, every result is unknown.
    pub fn spend(&self, steps: usize) -> Result<()> {
        self.budget.spend(steps)
    }

    /// A warning, if the budget is used up.
    pub fn exhaustion(&self) -> Option<Diagnostic> {
        self.budget.is_exhausted().then(|| {
            let message = format!("Evaluation stopped after {} million steps.", limits::EVALUATION_STEPS / 1_000_000);
            let remedy = "The values that were not evaluated by then are shown as unknown.";
            Diagnostic::warning(Code::EvaluationLimit, None, message, remedy)
        })
    }

    pub(super) fn files(&self) -> Files<'_> {
        Files { workspace: self.workspace, folder: self.folder, budget: &self.budget }
    }

    fn makes_terms(&self) -> bool {
        self.makes_terms && !self.budget.is_exhausted()
    }
}

/// The walk over an expression.
impl Evaluator<'_> {
    fn expression(&self, expr: &Expr, scope: &dyn Scope) -> Result<Value> {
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
                let object = entries.collect::<Result<Vec<_>>>().map(|all| Value::mapping(MappingKind::Object, all));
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
                self.or_term(result, operator.as_str(), || {
                    [left, right].map(|side| side.unwrap_or(Value::Null)).into()
                })?
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                let condition = value(condition)?;
                let Some(holds) = if_known(condition.to_bool())? else {
                    let branches = || [then, otherwise].map(|branch| self.evaluate_leniently(branch, scope));
                    return self.or_term(Err(EvalError::Unknown), "if", || [&[condition], &branches()[..]].concat());
                };
                let [chosen, other] = if holds { [then, otherwise] } else { [otherwise, then] };
                self.with_type_of(value(chosen)?, &value(other).unwrap_or(Value::Unknown))?
            }
            ExprKind::For(each) => {
                let collection = value(&each.head.collection)?;
                let result = self.for_expression(each, &collection, scope);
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
                    if_known(value.index(&key))?.unwrap_or_else(|| value.step(key))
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
                sides if sides.contains(&Err(EvalError::Unknown)) => Err(EvalError::Unknown),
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

    /// Converts the chosen branch of a conditional to a type that the other branch fits too.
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
            // With a null or an unknown member, Terraform has more ways to find a common type than are implemented
            // here.
            Err(_) if chosen.is_collection() && other.is_collection() => untyped(chosen),
            Err(error) => Err(error),
        }
    }

    fn for_expression(&self, each: &ForExpr, collection: &Value, scope: &dyn Scope) -> Result<Value> {
        let (mut items, mut groups) = (Vec::new(), BTreeMap::<_, Vec<Value>>::new());
        self.iterate(&each.head, collection, scope, |scope| {
            if !each.condition.as_ref().map_or(Ok(true), |condition| self.evaluate(condition, scope)?.to_bool())? {
                return Ok(());
            }
            let Some(key) = &each.key else { return self.evaluate(&each.value, scope).map(|value| items.push(value)) };
            let group = groups.entry(self.evaluate(key, scope)?.to_text()?).or_default();
            group.push(self.evaluate(&each.value, scope)?);
            if group.len() > 1 && !each.groups { invalid("two items give the same key") } else { Ok(()) }
        })?;
        let value = |group: Vec<Value>| match group.as_slice() {
            [only] if !each.groups => only.clone(),
            _ => Value::sequence(SequenceKind::Tuple, group),
        };
        Ok(match each.key {
            Some(_) => Value::mapping(MappingKind::Object, groups.into_iter().map(|(key, group)| (key, value(group)))),
            None => Value::sequence(SequenceKind::Tuple, items),
        })
    }

    fn iterate(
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
                    Ok(value) if value.is_unknown() => self.or_term(Err(EvalError::Unknown), name, || vec![value]),
                    Err(EvalError::Unknown) => Ok(Value::Unknown),
                    result => Ok(Value::Bool(result.is_ok())),
                };
            }
            _ => {}
        }
        let mut arguments = expressions.map(|expr| self.evaluate(expr, scope)).collect::<Result<Vec<_>>>()?;
        if let Some(last) = arguments.pop_if(|_| call.expands) {
            if last.is_unknown() {
                return self
                    .or_term(Err(EvalError::Unknown), &format!("{name}..."), || [arguments, vec![last]].concat());
            }
            arguments.extend_from_slice(last.items()?);
        }
        let result = scope.call(name, &arguments).unwrap_or_else(|| self.apply(name, &arguments));
        let result = result.map(|result| self.name_items(result, || Value::call(name, arguments.clone())));
        self.or_term(result, name, || {
            let content =
                arguments.first().filter(|_| name.starts_with("file")).and_then(|file| self.file_digest(file));
            content.map_or(arguments, |content| vec![content])
        })
    }

    fn first_valid<'e>(&self, mut expressions: impl Iterator<Item = &'e Expr>, scope: &dyn Scope) -> Result<Value> {
        while let Some(expr) = expressions.next() {
            match self.evaluate(expr, scope) {
                // The value of a plain name has been evaluated elsewhere, so its unknown parts cannot fail here.
                Ok(value) if value.is_known() || is_plain_name(expr) => return Ok(value),
                Ok(value) => {
                    let others = expressions.map(|other| self.evaluate_leniently(other, scope));
                    return self
                        .or_term(Err(EvalError::Unknown), "try", || [value].into_iter().chain(others).collect());
                }
                Err(EvalError::Unknown) => return Err(EvalError::Unknown),
                Err(EvalError::Invalid(_)) => {}
            }
        }
        invalid("no argument of try succeeds")
    }
}

/// Templates and terms.
impl Evaluator<'_> {
    /// The result if it is known, and otherwise a term that calls `name`.
    fn or_term(&self, result: Result<Value>, name: &str, operands: impl FnOnce() -> Vec<Value>) -> Result<Value> {
        match result {
            Ok(Value::Unknown) | Err(EvalError::Unknown) if self.makes_terms() => Ok(Value::call(name, operands())),
            result => result,
        }
    }

    /// The operands of the term for a loop: its collection, and its parts in one iteration that stands for all.
    fn loop_operands(&self, each: &ForExpr, collection: &Value, scope: &dyn Scope) -> Vec<Value> {
        let iteration = Iteration::any(&each.head, collection, scope);
        let parts = [each.key.as_ref(), Some(&each.value), each.condition.as_ref()];
        let parts = parts.map(|part| part.map_or(Value::Null, |part| self.evaluate_leniently(part, &iteration)));
        [collection.clone(), Value::Bool(each.groups)].into_iter().chain(parts).collect()
    }

    /// The text of a template, or its pieces if one of them is not known.
    fn template(&self, parts: &[Part], scope: &dyn Scope) -> Result<Value> {
        let mut pieces = Pieces::default();
        self.add_parts(parts, scope, &mut pieces)?;
        Ok(pieces.finish())
    }

    fn add_parts(&self, parts: &[Part], scope: &dyn Scope, pieces: &mut Pieces) -> Result<()> {
        let branch = |parts: &[Part], scope: &dyn Scope| self.template(parts, scope).unwrap_or(Value::Unknown);
        for part in parts {
            let length = pieces.text.len();
            let unknown = match part {
                Part::Text(literal) => {
                    pieces.text.push_str(literal);
                    Ok(None)
                }
                Part::Value(expr) => pieces.add(self.evaluate(expr, scope)?),
                Part::If { condition, then, otherwise } => {
                    let condition = self.evaluate(condition, scope)?;
                    match condition.to_bool() {
                        Err(EvalError::Unknown) if self.makes_terms() => {
                            Ok(Some(Value::call("if", [condition, branch(then, scope), branch(otherwise, scope)])))
                        }
                        holds => self.add_parts(if holds? { then } else { otherwise }, scope, pieces).map(|()| None),
                    }
                }
                Part::For { head, body } => {
                    let collection = self.evaluate(&head.collection, scope)?;
                    if collection.is_unknown() && self.makes_terms() {
                        let iteration = branch(body, &Iteration::any(head, &collection, scope));
                        Ok(Some(Value::call("for", [collection, iteration])))
                    } else {
                        self.iterate(head, &collection, scope, |scope| self.add_parts(body, scope, pieces))
                            .map(|()| None)
                    }
                }
            }?;
            self.spend(pieces.text.len().saturating_sub(length) / 16)?;
            fits(pieces.text.len())?;
            match unknown {
                Some(_) if !self.makes_terms() => return Err(EvalError::Unknown),
                Some(unknown) => pieces.add_unknown(unknown),
                None => {}
            }
        }
        Ok(())
    }

    /// Replaces each unknown item of a function's result with a term for that item of the call.
    fn name_items(&self, result: Value, call: impl Fn() -> Value) -> Value {
        match &result {
            Value::Sequence(SequenceKind::List, items) if self.makes_terms() && !result.is_known() => {
                let item = |(index, item): (usize, &Value)| match item {
                    Value::Unknown => call().step(Value::integer(index)),
                    item => item.clone(),
                };
                Value::sequence(SequenceKind::List, items.content.iter().enumerate().map(item))
            }
            _ => result,
        }
    }

    /// Evaluates the text of a template, for `templatefile` and `templatestring`.
    fn render(&self, template: &Value, variables: &Value) -> Result<Value> {
        let text = template.to_text()?;
        variables.entries()?;
        self.spend(text.len())?;
        let template =
            hcl::read_template(&text, Span::default()).or_else(|_| invalid("the template has a syntax error"))?;
        let open = self.open_templates.get();
        if open == limits::OPEN_TEMPLATES {
            return Err(EvalError::Unknown);
        }
        self.open_templates.set(open + 1);
        let result = self.evaluate(&template, &TemplateScope(variables));
        self.open_templates.set(open);
        result
    }
}

/// The names in a template are the attributes of one object.
struct TemplateScope<'a>(&'a Value);

impl Scope for TemplateScope<'_> {
    fn resolve<'e>(&self, root: &str, steps: &'e [Step]) -> (Value, &'e [Step]) {
        (self.0.attribute(root).unwrap_or(Value::Unknown), steps)
    }
}

fn is_plain_name(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Name(_, steps) if !steps.iter().any(|step| matches!(step, Step::Splat(_))))
}
