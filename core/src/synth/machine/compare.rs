//! Truth, equality and order.

use std::cmp::Ordering;

use super::builtin;
use super::state::{Machine, STEP};
use super::table::TableKind;
use super::value::{Result, Value};
use crate::synth::syntax::Collection;

impl<'a> Machine<'a> {
    #[inline]
    pub fn truthy(&self, value: Value<'a>) -> Result<'a, bool> {
        if let Value::Bool(flag) = value { Ok(flag) } else { self.truth_of(value) }
    }

    fn truth_of(&self, value: Value<'a>) -> Result<'a, bool> {
        if let Some(outside) = self.as_outside(value) {
            return self.is_truthy_outside(outside, value);
        }
        if self.is_python()
            && let Some(answer) = self
                .try_method(value, "__bool__", [])?
                .map_or_else(|| self.try_method(value, "__len__", []), |found| Ok(Some(found)))?
        {
            return self.nested(|| self.truthy(answer));
        }
        Ok(match value.primitive() {
            Value::Undefined | Value::Null => false,
            Value::Bool(value) => value,
            Value::Number(number) => number != 0.0 && (self.is_python() || !number.is_nan()),
            Value::Integer(integer) => integer != 0,
            Value::Text(text) => !text.is_empty(),
            Value::Unknown(_) => self.truthy(self.known(value)?)?,
            Value::Bytes(bytes) if self.is_python() => !bytes.is_empty(),
            Value::List(list) if self.is_python() => list.kind == Collection::Iterator || !list.is_empty(),
            Value::Table(table) if self.is_python() => table.kind == TableKind::Struct || !table.is_empty(),
            _ => true,
        })
    }

    /// `===` or `is`
    pub fn same(&self, left: Value<'a>, right: Value<'a>) -> Result<'a, bool> {
        let length =
            |value| if let Value::Bytes(bytes) = value { bytes.len() } else { value.as_text().map_or(0, str::len) };
        self.spend(STEP + length(left).min(length(right)) / 32)?;
        if left.is(right) {
            return Ok(true);
        }
        let [left_content, right_content] = [self.compared(left, right)?, self.compared(right, left)?];
        let is_same = left_content.is(right_content);
        if is_same && (left.is(left_content) || right.is(right_content)) {
            [left, right].into_iter().for_each(|value| self.inline_unless_secret(value));
        }
        Ok(is_same)
    }

    /// `==`
    pub fn equal(&self, left: Value<'a>, right: Value<'a>) -> Result<'a, bool> {
        if !self.is_python() {
            let is_scalar = |value: Value| value.address().is_none() && !value.is_nullish();
            if is_scalar(left) && right.address().is_some() || left.address().is_some() && is_scalar(right) {
                return self.nested(|| self.equal(self.javascript_primitive(left)?, self.javascript_primitive(right)?));
            }
            return Ok(self.same(left, right)?
                || left.is_nullish() && right.is_nullish()
                || is_scalar(left)
                    && is_scalar(right)
                    && left.as_text().zip(right.as_text()).is_none()
                    && self.to_number(left)? == self.to_number(right)?);
        }
        if let Some(answer) = self.call_operator_method(["__eq__"; 2], left, right)? {
            return self.truthy(answer);
        }
        match (left.primitive(), right.primitive()) {
            (Value::List(left), Value::List(right)) => {
                let mut pairs = self.items(left.into())?.into_iter().zip(right.to_vec());
                let is_alike = left.kind == right.kind && left.len() == right.len();
                self.nested(|| pairs.try_fold(is_alike, |equal, (left, right)| Ok(equal && self.equal(left, right)?)))
            }
            (Value::Table(left), Value::Table(right)) => self.nested(|| {
                let is_alike =
                    left.len() == right.len() && (left.kind == TableKind::Set) == (right.kind == TableKind::Set);
                self.entries(left.into())?.into_iter().try_fold(is_alike, |equal, (key, value)| {
                    right.lookup(key).filter(|_| equal).map_or(Ok(false), |other| self.equal(value, other))
                })
            }),
            (Value::Bool(flag), number @ (Value::Integer(_) | Value::Number(_)))
            | (number @ (Value::Integer(_) | Value::Number(_)), Value::Bool(flag)) => {
                self.same(number, i64::from(flag).into())
            }
            (left, right) => self.same(left, right),
        }
    }

    /// Calls the left operand's operator method, or else the right operand's reflected method.
    pub(super) fn call_operator_method(
        &self,
        [method, mirrored]: [&'a str; 2],
        left: Value<'a>,
        right: Value<'a>,
    ) -> Result<'a, Option<Value<'a>>> {
        let ask = |this, name, other| {
            Ok(self.try_method(this, name, [other])?.filter(|result| !result.is(builtin::not_implemented(self))))
        };
        ask(left, method, right)?.map_or_else(|| ask(right, mirrored, left), |answer| Ok(Some(answer)))
    }

    /// Returns `None` if neither value comes first and they are not equal.
    pub fn order(&self, left: Value<'a>, right: Value<'a>) -> Result<'a, Option<Ordering>> {
        self.spend(STEP)?;
        if let Some(is_less) = self.call_operator_method(["__lt__", "__gt__"], left, right)? {
            let otherwise = if self.equal(left, right)? { Ordering::Equal } else { Ordering::Greater };
            return Ok(Some(if self.truthy(is_less)? { Ordering::Less } else { otherwise }));
        }
        match (self.known(left.primitive())?, self.known(right.primitive())?) {
            (Value::Text(left), Value::Text(right)) => {
                self.spend(left.len().min(right.len()) / 2)?;
                Ok(Some(if self.is_python() { left.cmp(right) } else { left.encode_utf16().cmp(right.encode_utf16()) }))
            }
            (Value::Integer(left), Value::Integer(right)) => Ok(Some(left.cmp(&right))),
            (Value::Table(left), Value::Table(right)) if self.is_python() && left.kind == TableKind::Set => {
                let shared =
                    self.entries(left.into())?.into_iter().filter(|(key, _)| right.lookup(*key).is_some()).count();
                Ok((shared == left.len().min(right.len())).then(|| left.len().cmp(&right.len())))
            }
            (left, right) if !self.is_python() && left.address().or(right.address()).is_some() => {
                let [left, right] = [left, right].map(|operand| self.javascript_primitive(operand));
                self.nested(|| self.order(left?, right?))
            }
            (Value::List(left), Value::List(right)) if self.is_python() => {
                for (left, right) in self.items(left.into())?.into_iter().zip(right.to_vec()) {
                    if !self.equal(left, right)? {
                        return self.nested(|| self.order(left, right));
                    }
                }
                Ok(Some(left.len().cmp(&right.len())))
            }
            (left, right) => Ok(self.to_number(left)?.partial_cmp(&self.to_number(right)?)),
        }
    }

    /// A stable merge sort. The standard sort cannot stop at an error, and may panic if the comparison is not a total
    /// order.
    pub fn sort<T: Copy>(
        &self,
        mut items: Vec<T>,
        comes_after: &dyn Fn(T, T) -> Result<'a, bool>,
    ) -> Result<'a, Vec<T>> {
        if items.len() < 2 {
            return Ok(items);
        }
        self.spend(items.len() * STEP)?;
        let second_half = self.sort(items.split_off(items.len() / 2), comes_after)?;
        let (mut second, mut merged) = (second_half.into_iter().peekable(), Vec::new());
        for item in self.sort(items, comes_after)? {
            while let Some(&other) = second.peek()
                && comes_after(item, other)?
            {
                merged.extend(second.next());
            }
            merged.push(item);
        }
        merged.extend(second);
        Ok(merged)
    }

    /// `item in collection`
    pub fn contains(&self, collection: Value<'a>, item: Value<'a>) -> Result<'a, bool> {
        if let Some(answer) = self.try_method(collection, "__contains__", [item])? {
            return self.truthy(answer);
        }
        match collection.primitive() {
            Value::List(list) if !self.is_python() && item.as_number().is_some() => {
                Ok((0.0..list.len() as f64).contains(&self.to_number(item)?))
            }
            Value::Token(token) if !self.is_python() => {
                self.constructs().token_has(self, token, self.known_text(item)?)
            }
            _ if !self.is_python() => {
                self.add_candidate_keys(item, collection.as_table());
                Ok(self.find_member(collection, self.known_text(item)?)?.is_some())
            }
            Value::Table(table) => Ok(self.entry(table, item)?.is_some()),
            Value::Text(text) => {
                self.spend(text.len() / 16)?;
                Ok(self.known_text(collection)?.contains(self.string(self.known(item)?)?))
            }
            Value::Bytes(_) => Ok(!self.call_method(collection, "find", [item])?.is(Value::Integer(-1))),
            _ => Ok(self.in_any_order(|| self.find(collection, |other| self.equal(item, other)))?.is_some()),
        }
    }
}
