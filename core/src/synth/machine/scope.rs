//! Variables.

use super::object::{Scope, ScopeKind};
use super::state::{ENTRY_BYTES, Machine};
use super::table::Table;
use super::value::{Outcome, Result, Value};
use crate::source::Code;
use crate::synth::remedy::JSON_ROUTE;
use crate::synth::syntax::Level;

impl<'a> Machine<'a> {
    pub(super) fn scope(&self, kind: ScopeKind, parent: Option<&'a Scope<'a>>) -> &'a Scope<'a> {
        self.store(Scope { kind, parent, variables: Table::default() })
    }

    pub(super) fn block(&self, parent: &'a Scope<'a>) -> &'a Scope<'a> {
        self.scope(ScopeKind::Block, Some(parent))
    }

    pub(super) fn variable(&self, scope: &'a Scope<'a>, name: &'a str) -> Outcome<'a> {
        self.find_variable(scope, name)?.ok_or_else(|| {
            self.stop(
                Code::UndefinedName,
                format!("\"{name}\" is not defined."),
                format!("Import or define it. Or else: {}", JSON_ROUTE),
            )
        })
    }

    pub(super) fn find_variable(&self, scope: &'a Scope<'a>, name: &'a str) -> Result<'a, Option<Value<'a>>> {
        match scope.find(name) {
            Some(Value::Link(link)) => self.follow(link).map(Some),
            Some(value) => Ok(Some(value)),
            None => match self.standard().global(self, name)? {
                Some(value) => Ok(Some(value)),
                None => match self.starred(scope, name)? {
                    Some(value) => Ok(Some(value)),
                    None => self.constructs().implied_name(self, name),
                },
            },
        }
    }

    pub(super) fn define(&self, scope: &'a Scope<'a>, name: &'a str, level: Level, value: Value<'a>) {
        let is_home = |scope: &&Scope| match level {
            Level::Innermost => true,
            Level::Function => scope.kind != ScopeKind::Block,
            Level::Module => scope.kind == ScopeKind::Module,
            Level::Existing => scope.kind == ScopeKind::Module || scope.variables.get(name).is_some(),
        };
        let variables = &scope.outwards().find(is_home).unwrap_or(scope).variables;
        if !variables.replace(name, value) {
            variables.set(name, value);
            self.heap.count(2 * ENTRY_BYTES);
        }
        match value {
            Value::Table(table) => table.is_literal.set(false),
            Value::List(list) if list.get(0).and_then(Value::as_table).is_some_and(|table| table.is_literal.get()) => {
                list.to_vec().into_iter().filter_map(Value::as_table).for_each(|table| table.is_literal.set(false));
            }
            _ => {}
        }
    }
}
