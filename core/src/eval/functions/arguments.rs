//! What a function is called with.

use std::ops::Deref;
use std::rc::Rc;

use crate::eval::budget::Budget;
use crate::eval::files::Files;
use crate::eval::{EvalError, Result, Value, invalid};

pub type Function = fn(&Arguments<'_>) -> Result<Value>;

pub struct Arguments<'a> {
    pub values: &'a [Value],
    pub budget: &'a Budget,
    pub files: Files<'a>,
    /// Evaluates the text of a template, with an object that holds its variables.
    pub render: &'a dyn Fn(&Value, &Value) -> Result<Value>,
}

impl Arguments<'_> {
    pub fn exactly<const COUNT: usize>(&self) -> Result<&[Value; COUNT]> {
        self.values.try_into().or_else(|_| invalid(format!("the number of arguments must be {COUNT}")))
    }

    pub fn only(&self) -> Result<&Value> {
        self.exactly().map(|[value]| value)
    }

    pub fn texts<const COUNT: usize>(&self) -> Result<[Rc<str>; COUNT]> {
        let texts: Vec<_> = self.exactly::<COUNT>()?.iter().map(Value::to_text).collect::<Result<_>>()?;
        texts.try_into().map_err(|_| EvalError::Unknown)
    }

    pub fn first_and_rest(&self) -> Result<(&Value, &[Value])> {
        self.values.split_first().map_or_else(|| invalid("an argument is required"), Ok)
    }
}

impl Deref for Arguments<'_> {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        self.values
    }
}

/// The value, if no part of it is unknown.
pub fn known(value: &Value) -> Result<&Value> {
    if value.is_known() { Ok(value) } else { Err(EvalError::Unknown) }
}
