//! What a module's source may read: variables and local values that are known before anything else is.

use std::cell::Cell;

use crate::config::{Address, Body, Config, Expr, Reference, Step};
use crate::eval::{Evaluator, Scope, Value, variable_value};
use crate::source::limits;

pub struct Early<'a> {
    pub evaluator: &'a Evaluator<'a>,
    pub config: &'a Config,
    pub inputs: Inputs<'a>,
    /// Names that are being worked out, in all modules.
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
        let worked_out = || Some(self.value(expr).to_text().ok()?.to_string());
        expr.as_text().map(str::to_owned).or_else(worked_out)
    }

    fn value(&self, expr: &Expr) -> Value {
        let depth = self.depth.replace(self.depth.get() + 1);
        let value = (depth < limits::UNIT_VALUE_DEPTH).then(|| self.evaluator.evaluate(expr, self).ok());
        self.depth.set(depth);
        value.flatten().unwrap_or_default()
    }

    fn declared(&self, address: &Address) -> Option<Value> {
        self.evaluator.spend(self.config.declarations.len() / 16).ok()?;
        let body = &self.config.declarations.iter().find(|it| it.address() == Some(address))?.body;
        let given = match (address, self.inputs) {
            (Address::Local(_), _) => return Some(self.value(body.value("value")?)),
            (Address::Variable(name), Inputs::Given(given)) => given(name, body),
            (Address::Variable(name), Inputs::Passed(caller, call)) => call.value(name).map(|it| caller.value(it)),
            _ => return None,
        };
        variable_value(body, given, self.evaluator).ok()
    }
}

impl Scope for Early<'_> {
    fn resolve<'e>(&self, root: &str, steps: &'e [Step]) -> (Value, &'e [Step]) {
        match Reference::of(root, steps) {
            Reference::Declared(address, _) if let Some(value) = self.declared(&address) => {
                (value, steps.get(1..).unwrap_or_default())
            }
            _ => (Value::Unknown, &[]),
        }
    }
}
