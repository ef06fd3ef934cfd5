//! Operators, and the conversions to numbers that they make.

use std::cmp::Ordering;

use super::state::{Machine, STEP};
use super::table::TableKind;
use super::token;
use super::value::{Outcome, Result, Value};
use crate::synth::syntax::{Binary, Collection, Shape, Unary};

impl<'a> Machine<'a> {
    pub(super) fn unary(&self, operator: Unary, operand: Value<'a>) -> Outcome<'a> {
        match operator {
            Unary::Not => Ok((!self.truthy(operand)?).into()),
            Unary::Plus if self.is_python() => Ok(operand),
            Unary::Plus => {
                self.outside_number(operand, |_| true).map_or_else(|| self.to_number(operand).map(Value::from), Ok)
            }
            Unary::Negate if operand.as_object().is_some() && self.is_python() => {
                self.call_method(operand, "__neg__", [])
            }
            Unary::Negate => self.binary(Binary::Multiply, operand, Value::Integer(-1)),
            Unary::Invert => self.binary(Binary::BitXor, operand, Value::Integer(-1)),
            Unary::TypeOf => self.type_of(operand).map(Value::from),
        }
    }

    pub(super) fn type_of(&self, value: Value<'a>) -> Result<'a, &'static str> {
        let value = self.as_its_type(value)?;
        Ok(match value {
            Value::Undefined => "undefined",
            Value::Bool(_) => "boolean",
            Value::Number(_) | Value::Integer(_) => "number",
            Value::Text(_) => "string",
            Value::Function(_) | Value::Class(_) => "function",
            Value::Unknown(unknown) => return Err(self.cannot_follow(unknown)),
            _ => "object",
        })
    }

    /// Resolves an outside value only as far as a test of its type needs.
    pub fn as_its_type(&self, value: Value<'a>) -> Outcome<'a> {
        match self.as_outside(value) {
            // A token does not say whether it is an int or a float.
            Some(outside) if outside.is_number && self.is_python() => self.known(value),
            Some(outside) if outside.annotation().is_some_and(|annotation| annotation.shape != Shape::Text) => {
                self.known(value)
            }
            Some(outside) => Ok(self.ask_if_set(outside, value)),
            None => Ok(value),
        }
    }

    pub fn binary(&self, operator: Binary, left: Value<'a>, right: Value<'a>) -> Outcome<'a> {
        self.spend(STEP)?;
        if let Some(result) = self.small_integer_arithmetic(operator, left, right) {
            return self.spend(STEP).map(|()| result);
        }
        let ordered = |test: fn(Ordering) -> bool| Ok(self.order(left, right)?.is_some_and(test));
        let answer = match operator {
            Binary::Same => self.same(left, right),
            Binary::NotSame => self.same(left, right).map(|same| !same),
            Binary::Equal => self.equal(left, right),
            Binary::NotEqual => self.equal(left, right).map(|equal| !equal),
            Binary::Less => ordered(Ordering::is_lt),
            Binary::AtMost => ordered(Ordering::is_le),
            Binary::Greater => ordered(Ordering::is_gt),
            Binary::AtLeast => ordered(Ordering::is_ge),
            Binary::In => self.contains(right, left),
            Binary::NotIn => self.contains(right, left).map(|contains| !contains),
            Binary::InstanceOf => self.is_instance(left, right),
            _ if self.is_python() => return self.python_arithmetic(operator, left, right),
            _ => return self.javascript_arithmetic(operator, left, right),
        };
        answer.map(Value::Bool)
    }

    /// A fast path for the arithmetic of loop counters. A number that stands for a token is far outside this range.
    fn small_integer_arithmetic(&self, operator: Binary, left: Value<'a>, right: Value<'a>) -> Option<Value<'a>> {
        let small = |value| match value {
            Value::Integer(integer) => i32::try_from(integer).ok().map(i64::from),
            Value::Number(number) if !self.is_python() && number > 0.0 => {
                Some(number as i32).filter(|whole| f64::from(*whole) == number).map(i64::from)
            }
            _ => None,
        };
        let (left, right) = (small(left)?, small(right)?);
        let number = |result: i64| if self.is_python() { Value::Integer(result) } else { Value::Number(result as f64) };
        Some(match operator {
            Binary::Add => number(left + right),
            Binary::Subtract => number(left - right),
            Binary::Less => (left < right).into(),
            Binary::AtMost => (left <= right).into(),
            Binary::Greater => (left > right).into(),
            Binary::AtLeast => (left >= right).into(),
            _ => return None,
        })
    }

    fn javascript_arithmetic(&self, operator: Binary, left: Value<'a>, right: Value<'a>) -> Outcome<'a> {
        let value_of = |value| Ok(self.try_method(value, "valueOf", [])?.unwrap_or(value));
        let (left, right) = (value_of(left)?, value_of(right)?);
        if let (Binary::Add, Value::Unknown(unknown), other) | (Binary::Add, other, Value::Unknown(unknown)) =
            (operator, left, right)
            && other.as_number().is_some()
        {
            return Err(self.unsupported(format!("a sum with {}", unknown.path)));
        }
        let is_textual = |value: Value| value.address().is_some() || matches!(value, Value::Text(_) | Value::Bytes(_));
        if operator == Binary::Add && (is_textual(left) || is_textual(right)) {
            return self.join([left, right], "").map(Value::Text);
        }
        let (left, right) = (self.to_number(left)?, self.to_number(right)?);
        let bits = |number: f64| number.trunc().rem_euclid(4_294_967_296.0) as u32;
        Ok(Value::Number(match operator {
            Binary::BitAnd => f64::from((bits(left) & bits(right)).cast_signed()),
            Binary::BitOr => f64::from((bits(left) | bits(right)).cast_signed()),
            Binary::BitXor => f64::from((bits(left) ^ bits(right)).cast_signed()),
            Binary::ShiftLeft => f64::from(bits(left).wrapping_shl(bits(right)).cast_signed()),
            Binary::ShiftRight => f64::from(bits(left).cast_signed().wrapping_shr(bits(right))),
            Binary::ShiftRightUnsigned => f64::from(bits(left).wrapping_shr(bits(right))),
            Binary::Remainder => left % right,
            Binary::Power if right.is_nan() || left.abs() == 1.0 && right.is_infinite() => f64::NAN,
            _ => float_arithmetic(operator, left, right),
        }))
    }

    /// The number or string that an operator makes of an object.
    pub(super) fn javascript_primitive(&self, value: Value<'a>) -> Outcome<'a> {
        match self.try_method(value, "valueOf", [])?.unwrap_or(value) {
            other if other.address().is_some() => self.to_text(other).map(Value::Text),
            primitive => Ok(primitive),
        }
    }

    fn python_arithmetic(&self, operator: Binary, left: Value<'a>, right: Value<'a>) -> Outcome<'a> {
        let methods = match operator {
            Binary::Add => ["__add__", "__radd__"],
            Binary::Subtract => ["__sub__", "__rsub__"],
            Binary::Multiply => ["__mul__", "__rmul__"],
            Binary::Divide => ["__truediv__", "__rtruediv__"],
            Binary::FloorDivide => ["__floordiv__", "__rfloordiv__"],
            Binary::Remainder => ["__mod__", "__rmod__"],
            Binary::Power => ["__pow__", "__rpow__"],
            Binary::BitAnd => ["__and__", "__rand__"],
            Binary::BitOr => ["__or__", "__ror__"],
            Binary::BitXor => ["__xor__", "__rxor__"],
            Binary::ShiftLeft => ["__lshift__", "__rlshift__"],
            _ => ["__rshift__", "__rrshift__"],
        };
        if let Some(result) = self.call_operator_method(methods, left, right)? {
            return Ok(result);
        }
        let is_textual = |value| matches!(value, Value::Text(_) | Value::Token(_) | Value::Unknown(_));
        match (operator, left.primitive(), right.primitive()) {
            (Binary::Add, left, right) if is_textual(left) && is_textual(right) => {
                self.join([left, right], "").map(Value::Text)
            }
            (Binary::Add, Value::Bytes(first), Value::Bytes(second)) => {
                self.revealed(left).and(self.revealed(right))?;
                self.fits_in_text(first.len() + second.len()).map(|()| self.bytes(&[first, second].concat()))
            }
            (Binary::Add, Value::List(list), Value::List(other)) if list.kind == other.kind => {
                Ok(self.sequence(list.kind, [self.items(left)?, self.items(right)?].concat()).into())
            }
            (Binary::Multiply, Value::Text(text), count) | (Binary::Multiply, count, Value::Text(text)) => {
                self.repeated(text, self.integer(count)?.max(0).try_into().unwrap_or(usize::MAX)).map(Value::Text)
            }
            (Binary::Multiply, Value::List(list), count) | (Binary::Multiply, count, Value::List(list)) => {
                let count: usize = self.integer(count)?.max(0).try_into().unwrap_or(usize::MAX);
                self.has_room_for(count.saturating_mul(list.len() * size_of::<Value>()))?;
                Ok(self.sequence(list.kind, list.to_vec().repeat(count)).into())
            }
            (Binary::Remainder, Value::Text(template), _) => self.standard().percent_format(self, template, right),
            (Binary::BitAnd, Value::Bool(left), Value::Bool(right)) => Ok((left & right).into()),
            (Binary::BitOr, Value::Bool(left), Value::Bool(right)) => Ok((left | right).into()),
            (Binary::BitXor, Value::Bool(left), Value::Bool(right)) => Ok((left ^ right).into()),
            (Binary::BitOr, Value::Table(table), Value::Table(_)) => {
                Ok(self.table(table.kind, [self.entries(left)?, self.entries(right)?].concat()).into())
            }
            // A union of types.
            (Binary::BitOr, Value::Class(_) | Value::List(_), _) | (Binary::BitOr, _, Value::Class(_)) => {
                Ok(self.tuple([left, right]))
            }
            (Binary::BitAnd | Binary::Subtract | Binary::BitXor, Value::Table(_), Value::Table(_)) => {
                self.set_operation(operator, left, right)
            }
            (_, left, right) => self.python_numbers(operator, left, right),
        }
    }

    pub fn set_operation(&self, operator: Binary, left: Value<'a>, right: Value<'a>) -> Outcome<'a> {
        let keys = |value| self.in_any_order(|| self.items(self.set_of(self.items(value)?)?));
        let (left, right) = (keys(left)?, keys(right)?);
        let [in_left, in_right] =
            [&left, &right].map(|items| self.table(TableKind::Set, items.iter().map(|item| (*item, *item))));
        let stays = |item: &Value<'a>| match (in_left.lookup(*item).is_some(), in_right.lookup(*item).is_some()) {
            (true, true) => matches!(operator, Binary::BitAnd | Binary::BitOr),
            (true, false) => operator != Binary::BitAnd,
            _ => matches!(operator, Binary::BitOr | Binary::BitXor),
        };
        Ok(self.collect(Collection::Set, left.into_iter().chain(right).filter(stays).collect()))
    }

    /// In Python, `+=` and similar operators change a collection in place.
    pub(super) fn in_place(&self, operator: Binary, target: Value<'a>, operand: Value<'a>) -> Outcome<'a> {
        match target {
            Value::List(list) if list.kind == Collection::List && operator == Binary::Add => {
                self.call_method(target, "extend", [operand])?;
            }
            Value::Table(table) => {
                let entries = self.entries(self.binary(operator, target, operand)?)?;
                table.clear();
                self.extend(table, entries);
            }
            _ => return self.binary(operator, target, operand),
        }
        Ok(target)
    }

    fn python_numbers(&self, operator: Binary, left: Value<'a>, right: Value<'a>) -> Outcome<'a> {
        let (left, right) = (self.computed(left)?, self.computed(right)?);
        let (dividend, divisor) = (self.to_number(left)?, self.to_number(right)?);
        if divisor == 0.0 && matches!(operator, Binary::Divide | Binary::FloorDivide | Binary::Remainder)
            || operator == Binary::Power && dividend == 0.0 && divisor < 0.0
        {
            return Err(self.throw("ZeroDivisionError", "division by zero"));
        }
        let is_fraction = operator == Binary::Divide || operator == Binary::Power && divisor < 0.0;
        if is_fraction || matches!(left, Value::Number(_)) || matches!(right, Value::Number(_)) {
            return match float_arithmetic(operator, dividend, divisor) {
                power if operator == Binary::Power && !power.is_finite() => Err(self.unsupported("this power")),
                result => Ok(result.into()),
            };
        }
        let (left, right) = (self.integer(left)?, self.integer(right)?);
        let remainder = left
            .checked_rem(right)
            .map(|rest| if rest != 0 && (rest < 0) != (right < 0) { rest + right } else { rest });
        let exponent = u32::try_from(right).ok();
        let result = match operator {
            Binary::Add => left.checked_add(right),
            Binary::Subtract => left.checked_sub(right),
            Binary::Multiply => left.checked_mul(right),
            Binary::FloorDivide => remainder.and_then(|rest| left.checked_sub(rest)?.checked_div(right)),
            Binary::Remainder => remainder,
            Binary::Power => exponent.and_then(|exponent| left.checked_pow(exponent)),
            Binary::BitAnd => Some(left & right),
            Binary::BitOr => Some(left | right),
            Binary::BitXor => Some(left ^ right),
            Binary::ShiftLeft => exponent.and_then(|exponent| left.checked_mul(2_i64.checked_pow(exponent)?)),
            _ => exponent.map(|exponent| left >> exponent.min(63)),
        };
        result.map(Value::Integer).ok_or_else(|| self.unsupported("an integer of over 63 bits"))
    }

    /// Converts an operand of arithmetic. Python converts only booleans.
    pub fn to_number(&self, value: Value<'a>) -> Result<'a, f64> {
        self.spend(2)?;
        Ok(match self.computed(value.primitive())? {
            Value::Number(number) => {
                token::warn_if_token(self, number);
                number
            }
            Value::Integer(integer) => integer as f64,
            Value::Bool(flag) => f64::from(u8::from(flag)),
            Value::Token(_) => return Err(token::not_known_yet(self)),
            other if self.is_python() => return Err(self.type_error("a number", other)),
            Value::Null => 0.0,
            Value::Undefined | Value::Function(_) | Value::Class(_) => f64::NAN,
            Value::Text(text) => self.standard().number_in(self, text)?,
            Value::Bytes(_) => self.standard().number_in(self, self.to_text(value)?)?,
            other => self.nested(|| self.to_number(self.javascript_primitive(other)?))?,
        })
    }

    pub fn integer(&self, value: Value<'a>) -> Result<'a, i64> {
        match value.primitive() {
            Value::Integer(integer) => Ok(integer),
            other => self.to_number(other).map(|number| number as i64),
        }
    }

    /// A negative number gives zero.
    pub fn count(&self, value: Value<'a>) -> Result<'a, usize> {
        self.integer(value).map(|integer| integer.max(0).try_into().unwrap_or(usize::MAX))
    }
}

fn float_arithmetic(operator: Binary, left: f64, right: f64) -> f64 {
    match operator {
        Binary::Add => left + right,
        Binary::Subtract => left - right,
        Binary::Multiply => left * right,
        Binary::Divide => left / right,
        Binary::FloorDivide => ((left - float_arithmetic(Binary::Remainder, left, right)) / right).round(),
        Binary::Remainder => match left % right {
            rest if rest != 0.0 && (rest < 0.0) != (right < 0.0) => rest + right,
            0.0 => 0.0_f64.copysign(right),
            rest => rest,
        },
        Binary::Power => left.powf(right),
        _ => f64::NAN,
    }
}
