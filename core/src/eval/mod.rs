//! Terraform's values and expressions. A result is what Terraform would give, or else unknown: never a guess.

mod expression;
mod functions;
mod number;
mod sensitivity;
mod term;
mod types;
mod value;
mod variables;

use std::cell::Cell;

pub use functions::{ANY_NUMBER, argument_counts, clean_path, from_json, function_names, ranges_overlap, to_json};
pub use sensitivity::Sensitivity;
pub use term::{Operator, Term};
pub use types::Type;
pub use value::{MappingKind, SequenceKind, Value};
pub use variables::{Assignments, variable_value};

use crate::config::{Expr, Step};
use crate::source::{Code, Diagnostic, Workspace, limits};

/// Evaluates any number of expressions, within one budget.
pub struct Evaluator<'a> {
    workspace: &'a dyn Workspace,
    /// Where relative paths start.
    folder: &'a str,
    spent: Cell<usize>,
    open_templates: Cell<usize>,
    untyped_results: Cell<usize>,
    makes_terms: bool,
}

/// What names mean.
pub trait Scope {
    /// The value of a name, and the steps that are still to be taken from it.
    fn resolve<'e>(&self, root: &str, steps: &'e [Step]) -> (Value, &'e [Step]);

    /// As [`Self::resolve`], for the marks of the value.
    fn sensitivity<'e>(&self, _root: &str, _steps: &'e [Step]) -> (Sensitivity, &'e [Step]) {
        (Sensitivity::None, &[])
    }

    /// A function that Terraform does not have.
    fn call(&self, _name: &str, _arguments: &[Value]) -> Option<Result<Value>> {
        None
    }
}

/// Why there is no value.
#[derive(Debug, Clone, PartialEq)]
pub enum Fault {
    /// It rests on something that is not known here.
    Unknown,
    /// Terraform fails too, for this reason.
    Invalid(String),
}

pub type Result<T> = std::result::Result<T, Fault>;

/// The scope of an expression that may refer to nothing.
pub struct Nothing;

impl<'a> Evaluator<'a> {
    pub fn new(workspace: &'a dyn Workspace, folder: &'a str) -> Self {
        let (spent, open_templates, untyped_results) = Default::default();
        Self { workspace, folder, spent, open_templates, untyped_results, makes_terms: false }
    }

    /// What is not known then becomes a [`Term`], so that it can be compared.
    pub fn with_terms(self, makes_terms: bool) -> Self {
        Self { makes_terms, ..self }
    }

    pub fn makes_terms(&self) -> bool {
        self.makes_terms && !self.is_exhausted()
    }

    /// Never [`Fault::Unknown`]: that is a value here.
    pub fn evaluate(&self, expr: &Expr, scope: &dyn Scope) -> Result<Value> {
        match self.spend(1).and_then(|()| self.expression(expr, scope)) {
            Err(Fault::Unknown) => Ok(Value::Unknown),
            result => result,
        }
    }

    /// How many conditionals gave a collection that Terraform may convert to the unknown type of their other result.
    pub fn untyped_results(&self) -> usize {
        self.untyped_results.get()
    }

    /// From then on, every result is unknown.
    pub fn is_exhausted(&self) -> bool {
        self.spent.get() > limits::EVALUATION_STEPS
    }

    pub fn exhaustion(&self) -> Option<Diagnostic> {
        let message = format!("Evaluation stopped after {} million steps.", limits::EVALUATION_STEPS / 1_000_000);
        self.is_exhausted()
            .then(|| Diagnostic::warning(Code::EvaluationLimit, None, message, "What came after is shown as unknown."))
    }

    pub fn spend(&self, steps: usize) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(steps));
        if self.is_exhausted() { Err(Fault::Unknown) } else { Ok(()) }
    }
}

impl Fault {
    fn none_if_unknown<T>(self) -> Result<Option<T>> {
        if self == Self::Unknown { Ok(None) } else { Err(self) }
    }
}

impl Scope for Nothing {
    fn resolve<'e>(&self, _root: &str, _steps: &'e [Step]) -> (Value, &'e [Step]) {
        (Value::Unknown, &[])
    }
}

pub fn invalid<T>(reason: impl Into<String>) -> Result<T> {
    Err(Fault::Invalid(reason.into()))
}
