//! Terraform's pure functions. Any other gives an unknown value.

mod collection;
mod encoding;
mod files;
mod format;
mod network;
mod numeric;
mod sets;
mod signatures;
mod text;
mod yaml;

use std::ops::Deref;
use std::rc::Rc;

pub use encoding::{from_json, to_json};
pub use files::clean_path;
pub use network::ranges_overlap;
pub use signatures::{ANY_NUMBER, argument_counts, function_names};

use super::{Evaluator, Fault, Result, Value, invalid};
use crate::source::limits;

type Function = fn(&Arguments<'_>) -> Result<Value>;

/// Their cost does not grow with the size of a collection.
const LOOK_UPS: [&str; 5] = ["element", "length", "lookup", "nonsensitive", "sensitive"];

struct Arguments<'a> {
    values: &'a [Value],
    evaluator: &'a Evaluator<'a>,
}

impl Evaluator<'_> {
    pub fn apply(&self, name: &str, values: &[Value]) -> Result<Value> {
        let tables = [
            collection::function,
            text::function,
            numeric::function,
            sets::function,
            encoding::function,
            network::function,
            files::function,
        ];
        let function = tables.iter().find_map(|table| table(name)).ok_or(Fault::Unknown)?;
        let cost = |value: &Value| if LOOK_UPS.contains(&name) && value.is_collection() { 1 } else { value.weight() };
        self.spend(values.iter().map(cost).fold(0, usize::saturating_add))?;
        match function(&Arguments { values, evaluator: self }) {
            Ok(result) => self.spend(cost(&result)).map(|()| result),
            Err(Fault::Invalid(reason)) => invalid(format!("in {name}, {reason}")),
            Err(Fault::Unknown) => Err(Fault::Unknown),
        }
    }
}

impl Arguments<'_> {
    fn exactly<const COUNT: usize>(&self) -> Result<&[Value; COUNT]> {
        self.values.try_into().or_else(|_| invalid(format!("the number of arguments must be {COUNT}")))
    }

    fn only(&self) -> Result<&Value> {
        self.exactly().map(|[value]| value)
    }

    fn texts<const COUNT: usize>(&self) -> Result<[Rc<str>; COUNT]> {
        let texts: Vec<_> = self.exactly::<COUNT>()?.iter().map(Value::to_text).collect::<Result<_>>()?;
        texts.try_into().map_err(|_| Fault::Unknown)
    }

    fn first_and_rest(&self) -> Result<(&Value, &[Value])> {
        self.values.split_first().map_or_else(|| invalid("an argument is required"), Ok)
    }
}

impl Deref for Arguments<'_> {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        self.values
    }
}

/// Call it before a string of this length is made.
pub fn fits(bytes: usize) -> Result<()> {
    if bytes / 16 <= limits::VALUE_WEIGHT { Ok(()) } else { Err(Fault::Unknown) }
}

fn known(value: &Value) -> Result<&Value> {
    if value.is_known() { Ok(value) } else { Err(Fault::Unknown) }
}
