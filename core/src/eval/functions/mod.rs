//! Terraform's pure functions. Any other gives an unknown value.

mod arguments;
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

pub use arguments::Arguments;
pub use encoding::{from_json, to_json};
pub use network::ranges_overlap;
pub use signatures::{ANY_NUMBER, argument_counts, function_names};

use super::error::{EvalError, Result, invalid};
use super::value::Value;

/// The cost of these functions does not grow with the size of a collection.
const CONSTANT_TIME: [&str; 5] = ["element", "length", "lookup", "nonsensitive", "sensitive"];

pub fn apply(name: &str, arguments: &Arguments<'_>) -> Result<Value> {
    let tables = [
        collection::function,
        text::function,
        numeric::function,
        sets::function,
        encoding::function,
        network::function,
        files::function,
    ];
    let function = tables.iter().find_map(|table| table(name)).ok_or(EvalError::Unknown)?;
    let cost = |value: &Value| if CONSTANT_TIME.contains(&name) && value.is_collection() { 1 } else { value.weight() };
    arguments.budget.spend(arguments.iter().map(cost).fold(0, usize::saturating_add))?;
    match function(arguments) {
        Ok(result) => arguments.budget.spend(cost(&result)).map(|()| result),
        Err(EvalError::Invalid(reason)) => invalid(format!("in {name}, {reason}")),
        Err(EvalError::Unknown) => Err(EvalError::Unknown),
    }
}
