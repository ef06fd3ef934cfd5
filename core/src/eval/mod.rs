//! Terraform's values and expressions. A result is what Terraform would give, or else unknown: never a guess.

mod budget;
mod error;
mod evaluator;
mod files;
mod functions;
mod marks;
mod number;
mod scope;
mod sensitivity;
mod template;
mod types;
mod value;
mod variables;

pub use error::{EvalError, Result, invalid};
pub use evaluator::Evaluator;
pub use files::clean_path;
pub use functions::{ANY_NUMBER, argument_counts, from_json, function_names, ranges_overlap, to_json};
pub use marks::marks_of;
pub use scope::{DynamicIteration, EmptyScope, Iteration, Scope, last_steps};
pub use sensitivity::Sensitivity;
pub use types::Type;
pub use value::{MappingKind, Operator, SequenceKind, Value};
pub use variables::{Assignments, variable_value};
