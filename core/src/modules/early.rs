//! Evaluates the variables and local values that a module's `source` reads.
//!
//! This cannot use `instances`, which needs the finished module tree, and these values decide what is in that tree.
//! Terraform has the same early step. It sees no resources, no outputs, no `count` and no `each`, and it evaluates only
//! the names that a source reads. The rules for a variable's value are shared, in [`variable_value`].

use std::cell::Cell;

use crate::config::{Address, Body, Config, Expr, Reference, Step};
use crate::eval::{Evaluator, Scope, Value, last_steps, variable_value};
use crate::source::limits;

pub struct Early<'a> {
    pub evaluator: &'a Evaluator<'a>,
    pub config: &'a Config,
    pub inputs: Inputs<'a>,
    /// The number of evaluations that are under way, one inside another, in all modules.
    pub depth: &'a Cell<usize>,
}

#[derive(Clone, Copy)]
pub enum Inputs<'a> {
    /// The value that the user gives a variable of the root, by its name and its declaration.
    Given(&'a dyn Fn(&str, &Body) -> Option<Value>),
    /// The calling module, and its module block.
    Passed(&'a Early<'a>, &'a Body),
}

impl Early<'_> {
    pub fn text(&self, expr: &Expr) -> Option<String> {
        let evaluated = || Some(self.value(expr).to_text().ok()?.to_string());
        expr.as_text().map(str::to_owned).or_else(evaluated)
    }

    fn value(&self, expr: &Expr) -> Value {
        let depth = self.depth.replace(self.depth.get() + 1);
        let value = (depth < limits::UNIT_VALUE_DEPTH).then(|| self.evaluator.evaluate(expr, self).ok());
        self.depth.set(depth);
        value.flatten().unwrap_or(Value::Unknown)
    }

    fn declared(&self, address: &Address) -> Option<Value> {
        self.evaluator.spend(self.config.declarations.len() / 16).ok()?;
        let body = &self.config.declarations.iter().find(|block| block.address() == Some(address))?.body;
        let given = match (address, self.inputs) {
            (Address::Local(_), _) => return Some(self.value(body.value("value")?)),
            (Address::Variable(name), Inputs::Given(given)) => given(name, body),
            (Address::Variable(name), Inputs::Passed(caller, call)) => call.value(name).map(|expr| caller.value(expr)),
            _ => return None,
        };
        variable_value(body, given, self.evaluator).ok()
    }
}

impl Scope for Early<'_> {
    fn resolve<'e>(&self, root: &str, steps: &'e [Step]) -> (Value, &'e [Step]) {
        match Reference::of(root, steps) {
            Reference::Declared(address, rest) if let Some(value) = self.declared(&address) => {
                (value, last_steps(steps, rest.len()))
            }
            _ => (Value::Unknown, &[]),
        }
    }
}
