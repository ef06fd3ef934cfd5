//! Values that only an apply can know, as expressions over what they are made of. Equal terms give equal values.

use std::rc::Rc;

use super::{Evaluator, Fault, MappingKind, Result, Scope, SequenceKind, Value};
use crate::config::{Expr, ForExpr, Loop, Part, Step};
use crate::hcl::write::{self, Layout};

/// The key under which an open mapping holds the term that names it. No attribute has this name.
const IDENTITY: &str = "";

#[derive(Debug)]
pub struct Term {
    pub operator: Operator,
    pub operands: Vec<Value>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Operator {
    /// The address of an instance, or of a variable that has no value.
    Name(Rc<str>),
    /// The operands are a collection and a key.
    Step,
    /// The operands are joined as text.
    Template,
    /// A function, an operator of the language, or a loop.
    Call(Rc<str>),
}

impl Value {
    pub fn named(address: &str) -> Self {
        Self::pending(Operator::Name(address.into()), Vec::new())
    }

    pub fn call(name: &str, operands: impl IntoIterator<Item = Self>) -> Self {
        Self::pending(Operator::Call(name.into()), operands.into_iter().collect())
    }

    /// An instance, of which only these attributes are known.
    pub fn instance(address: &str, known: impl IntoIterator<Item = (Rc<str>, Self)>) -> Self {
        Self::mapping(MappingKind::Open, known.into_iter().chain([(IDENTITY.into(), Self::named(address))]))
    }

    /// An instance as a whole is its name. Any other value is itself.
    pub fn identity(&self) -> &Self {
        match self {
            Self::Mapping(MappingKind::Open, known) => known.content.get(IDENTITY).unwrap_or(self),
            _ => self,
        }
    }

    pub fn term(&self) -> Option<&Term> {
        if let Self::Pending(term) = self.identity() { Some(&term.content) } else { None }
    }

    /// What is at a key of a value that is not known.
    pub(super) fn step(&self, key: Self) -> Self {
        match self.identity() {
            Self::Unknown | Self::Mapping(MappingKind::Open, _) => Self::Unknown,
            whole => Self::pending(Operator::Step, vec![whole.clone(), key]),
        }
    }
}

impl Evaluator<'_> {
    /// The result, or a call of `name` if it is not known.
    pub(super) fn or_term(
        &self,
        result: Result<Value>,
        name: &str,
        operands: impl FnOnce() -> Vec<Value>,
    ) -> Result<Value> {
        match result {
            Ok(Value::Unknown) | Err(Fault::Unknown) if self.makes_terms() => Ok(Value::call(name, operands())),
            result => result,
        }
    }

    /// For an expression that Terraform may never evaluate, such as a branch under an unknown condition.
    pub fn evaluate_leniently(&self, expr: &Expr, scope: &dyn Scope) -> Value {
        self.evaluate(expr, scope).unwrap_or_else(|_| match self.makes_terms() {
            true => Value::call("invalid", [Value::text(write::expression(expr, Layout::Flat).text)]),
            false => Value::Unknown,
        })
    }

    /// A loop whose rounds are not known is its collection, and its parts in one round that stands for all.
    pub(super) fn loop_operands(&self, each: &ForExpr, collection: &Value, scope: &dyn Scope) -> Vec<Value> {
        let round = Iteration::any(&each.head, collection, scope);
        let parts = [each.key.as_ref(), Some(&each.value), each.condition.as_ref()];
        let parts = parts.map(|part| part.map_or(Value::Null, |part| self.evaluate_leniently(part, &round)));
        [collection.clone(), Value::Bool(each.groups)].into_iter().chain(parts).collect()
    }

    /// The text of a template, or its pieces if one of them is not known.
    pub(super) fn template(&self, parts: &[Part], scope: &dyn Scope) -> Result<Value> {
        let mut pieces = Pieces::default();
        self.add_parts(parts, scope, &mut pieces)?;
        Ok(pieces.finish())
    }

    fn add_parts(&self, parts: &[Part], scope: &dyn Scope, pieces: &mut Pieces) -> Result<()> {
        let branch = |parts: &[Part], scope: &dyn Scope| self.template(parts, scope).unwrap_or_default();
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
                        Err(Fault::Unknown) if self.makes_terms() => {
                            Ok(Some(Value::call("if", [condition, branch(then, scope), branch(otherwise, scope)])))
                        }
                        holds => self.add_parts(if holds? { then } else { otherwise }, scope, pieces).map(|()| None),
                    }
                }
                Part::For { head, body } => {
                    let collection = self.evaluate(&head.collection, scope)?;
                    if collection.is_unknown() && self.makes_terms() {
                        let round = branch(body, &Iteration::any(head, &collection, scope));
                        Ok(Some(Value::call("for", [collection, round])))
                    } else {
                        self.each(head, &collection, scope, |scope| self.add_parts(body, scope, pieces)).map(|()| None)
                    }
                }
            }?;
            self.spend(pieces.text.len().saturating_sub(length) / 16)?;
            super::functions::fits(pieces.text.len())?;
            match unknown {
                Some(_) if !self.makes_terms() => return Err(Fault::Unknown),
                Some(unknown) => pieces.add_unknown(unknown),
                None => {}
            }
        }
        Ok(())
    }

    /// Where a function leaves single items unknown, each is that item of the call.
    pub(super) fn name_items(&self, result: Value, call: impl Fn() -> Value) -> Value {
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
}

/// A template so far: all up to its last unknown piece, and the text after that.
#[derive(Default)]
struct Pieces {
    earlier: Vec<Value>,
    text: String,
}

impl Pieces {
    /// Gives the value back if it is not known.
    fn add(&mut self, value: Value) -> Result<Option<Value>> {
        match value.to_text() {
            Err(Fault::Unknown) => return Ok(Some(value)),
            text => self.text.push_str(&text?),
        }
        Ok(None)
    }

    /// A template inside a template adds its pieces, so that a local value makes no difference.
    fn add_unknown(&mut self, value: Value) {
        match value.term().filter(|term| term.operator == Operator::Template) {
            Some(inner) => {
                for piece in &inner.operands {
                    self.add(piece.clone()).into_iter().flatten().for_each(|piece| self.add_unknown(piece));
                }
            }
            None => {
                self.end_text();
                self.earlier.push(value);
            }
        }
    }

    fn end_text(&mut self) {
        if !self.text.is_empty() {
            self.earlier.push(Value::text(std::mem::take(&mut self.text)));
        }
    }

    fn finish(mut self) -> Value {
        if self.earlier.is_empty() {
            return Value::text(self.text);
        }
        self.end_text();
        Value::pending(Operator::Template, self.earlier)
    }
}

/// One round of a loop.
pub(super) struct Iteration<'a> {
    pub head: &'a Loop,
    pub key: Value,
    pub value: Value,
    pub outer: &'a dyn Scope,
}

impl<'a> Iteration<'a> {
    /// The name tells the rounds of two nested loops over one collection apart.
    fn any(head: &'a Loop, collection: &Value, outer: &'a dyn Scope) -> Self {
        let [key, value] =
            ["key", "each"].map(|it| Value::call(it, [collection.clone(), Value::text(&head.value_name)]));
        Self { head, key, value, outer }
    }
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
