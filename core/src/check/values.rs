//! The values that decide whether Terraform reaches a failing expression: in `terraform validate`, and in a plan.
//!
//! The variables and the keys of instances come from `instances`. The local values are evaluated again here, because
//! the question is a different one. `terraform validate` evaluates a module once, with every variable unknown, and
//! the expander never does that. And a finding is about a module's text, so its values must hold for all calls of
//! that module, whereas the expander has other values in each call. Resources and files stay unknown here.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use crate::config::{Address, Config, Declaration, Expr, Reference, Step, needs_first};
use crate::eval::{self, EvalError, Evaluator, Scope, Value, argument_counts, last_steps};
use crate::instances::ExpandedDeclarations;

/// Few modules have an error that needs their values, so the values are evaluated on first use.
pub struct ModuleValues<'a> {
    pub config: &'a Config,
    pub expanded: &'a ExpandedDeclarations,
    evaluator: &'a Evaluator<'a>,
    written: OnceCell<Values<'a>>,
    given: OnceCell<Values<'a>>,
}

pub struct Values<'a> {
    pub evaluator: &'a Evaluator<'a>,
    known: BTreeMap<&'a Address, Value>,
}

impl<'a> ModuleValues<'a> {
    pub fn new(config: &'a Config, expanded: &'a ExpandedDeclarations, evaluator: &'a Evaluator<'a>) -> Self {
        Self { config, expanded, evaluator, written: OnceCell::new(), given: OnceCell::new() }
    }

    /// The values as `terraform validate` sees them: every variable and instance is unknown.
    pub fn written(&self) -> &Values<'a> {
        self.written.get_or_init(|| Values::of(self.config, self.evaluator, None))
    }

    /// The values as a plan sees them, with the variables and the instances of the expansion.
    pub fn given(&self) -> &Values<'a> {
        self.given.get_or_init(|| Values::of(self.config, self.evaluator, Some(self.expanded)))
    }
}

impl<'a> Values<'a> {
    fn of(config: &'a Config, evaluator: &'a Evaluator<'a>, expanded: Option<&ExpandedDeclarations>) -> Self {
        let mut values = Self { evaluator, known: BTreeMap::new() };
        for declaration in &config.declarations {
            values.known.extend(declaration.address().zip(expanded.and_then(|expanded| expanded.value(declaration))));
        }
        for (address, expr) in locals_in_order(config) {
            let value = values.get(expr);
            values.known.insert(address, value);
        }
        values
    }

    /// The value of an expression. It is unknown if the expression fails.
    pub fn get(&self, expr: &Expr) -> Value {
        self.evaluator.evaluate(expr, self).unwrap_or(Value::Unknown)
    }
}

/// The local values, each after those that it reads.
pub fn locals_in_order(config: &Config) -> Vec<(&Address, &Expr)> {
    let is_local = |declaration: &&Declaration| matches!(declaration.address(), Some(Address::Local(_)));
    let locals = Vec::from_iter(config.declarations.iter().filter(is_local));
    let positions: BTreeMap<_, usize> = locals.iter().map(|local| local.address()).zip(0..).collect();
    let needs = |local: &&Declaration| {
        local.dependencies().iter().filter_map(|address| positions.get(&Some(address)).copied()).collect()
    };
    let order = needs_first(locals.iter().map(needs).collect(), 0..locals.len());
    order
        .into_iter()
        .filter_map(|at| locals.get(at))
        .filter_map(|local| local.address().zip(local.body.value("value")))
        .collect()
}

impl Scope for Values<'_> {
    fn resolve<'e>(&self, root: &str, steps: &'e [Step]) -> (Value, &'e [Step]) {
        match Reference::of(root, steps) {
            Reference::Declared(address, rest) if let Some(value) = self.known.get(&address) => {
                (value.clone(), last_steps(steps, rest.len()))
            }
            _ => (Value::Unknown, &[]),
        }
    }

    fn call(&self, name: &str, arguments: &[Value]) -> Option<eval::Result<Value>> {
        match argument_counts(name) {
            None if name.starts_with("provider::") => None,
            Some(counts) if counts.contains(&arguments.len()) => {
                // This evaluator has no files, so it must not conclude that a file is missing.
                name.trim_start_matches("template").starts_with("file").then_some(Err(EvalError::Unknown))
            }
            _ => Some(eval::invalid("there is no such function")),
        }
    }
}
