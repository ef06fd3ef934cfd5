//! Functions on numbers.

use num_traits::Signed;

use super::arguments::{Arguments, Function};
use crate::config::BinaryOperator;
use crate::eval::number::{self, Number};
use crate::eval::{EvalError, Result, SequenceKind, Value, invalid};

/// Terraform's own limit.
const LONGEST_RANGE: usize = 1024;

pub fn function(name: &str) -> Option<Function> {
    Some(match name {
        "abs" => |call| Ok(Value::Number(call.only()?.to_number()?.abs())),
        "ceil" => |call| Ok(Value::Number(call.only()?.to_number()?.ceil())),
        "floor" => |call| Ok(Value::Number(call.only()?.to_number()?.floor())),
        "signum" => |call| Ok(Value::Number(call.only()?.to_integer()?.signum().into())),
        "max" => |call| reduce(call, |left, right| Ok(left.max(right))),
        "min" => |call| reduce(call, |left, right| Ok(left.min(right))),
        "sum" => {
            |call| reduce(call.only()?.items()?, |left, right| number::arithmetic(left, BinaryOperator::Plus, right))
        }
        "log" => |call| with_doubles(call, |number, base| number.ln() / base.ln()),
        "pow" => |call| with_doubles(call, f64::powf),
        "parseint" => parse_integer,
        "range" => range,
        _ => return None,
    })
}

fn reduce(values: &[Value], combine: fn(Number, Number) -> Result<Number>) -> Result<Value> {
    let Some((first, rest)) = values.split_first() else { return invalid("a number is required") };
    rest.iter().try_fold(first.to_number()?, |result, value| combine(result, value.to_number()?)).map(Value::Number)
}

fn with_doubles(arguments: &Arguments<'_>, combine: fn(f64, f64) -> f64) -> Result<Value> {
    let [left, right] = arguments.exactly()?.each_ref().map(|value| number::to_double(value.to_number()?));
    number::from_double(combine(left?, right?)).map(Value::Number)
}

fn parse_integer(arguments: &Arguments<'_>) -> Result<Value> {
    let [digits, base] = arguments.exactly()?;
    let Value::Text(digits) = digits else { return digits.is_not("a string") };
    let base = match base.to_count()? {
        base @ 2..=36 => base as u32,
        37..=62 => return Err(EvalError::Unknown),
        _ => return invalid("the base must be from 2 to 62"),
    };
    let unsigned = digits.strip_prefix(['-', '+']).unwrap_or(digits);
    if unsigned.is_empty() || !unsigned.chars().all(|digit| digit.is_digit(base)) {
        return invalid(format!("this is not an integer in base {base}"));
    }
    number::bounded(i128::from_str_radix(digits, base).ok().map(Number::from)).map(Value::Number)
}

fn range(arguments: &Arguments<'_>) -> Result<Value> {
    let towards = |start: Number, end: Number| (start, end, Number::from(if end < start { -1 } else { 1 }));
    let (mut next, end, step) = match *arguments.iter().map(Value::to_number).collect::<Result<Vec<_>>>()? {
        [end] => towards(0.into(), end),
        [start, end] => towards(start, end),
        [start, end, step] => (start, end, step),
        _ => return invalid("there must be one, two or three arguments"),
    };
    let is_past = |number: Number, end: Number| if step.is_negative() { number < end } else { number > end };
    if is_past(next, end) {
        return invalid("the step leads away from the end");
    }
    let mut numbers = Vec::new();
    while is_past(end, next) {
        if numbers.len() == LONGEST_RANGE {
            return invalid(format!("there are more than {LONGEST_RANGE} values"));
        }
        numbers.push(Value::Number(next));
        next = number::arithmetic(next, BinaryOperator::Plus, step)?;
    }
    Ok(Value::sequence(SequenceKind::List, numbers))
}
