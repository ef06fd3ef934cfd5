//! Variables.

use super::heap::ENTRY_BYTES;
use super::{Machine, Outcome, Result, Table, Value};
use crate::source::Code;
use crate::synth::syntax::Level;
use crate::synth::{library, standard};

/// Variables of the evaluator's own, which no program can spell.
pub const HOME_CLASS: &str = "<class>";
pub const MODULE: &str = "<module>";
pub const THIS: &str = "this";
pub const YIELDED: &str = "<yielded>";

pub struct Scope<'a> {
    pub kind: ScopeKind,
    pub parent: Option<&'a Scope<'a>>,
    pub variables: Table<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    Block,
    /// A Python class's. Its functions cannot see it.
    ClassBody,
    Function,
    Module,
}

impl<'a> Scope<'a> {
    pub fn find(&'a self, name: &str) -> Option<Value<'a>> {
        self.outwards().find_map(|scope| scope.variables.get(name))
    }

    /// Whether this is in the standard libraries' own code.
    pub fn is_standard(&'a self) -> bool {
        matches!(self.find(MODULE), Some(Value::Module(module)) if module.is_built_in())
    }

    /// What a function that is made here closes over.
    pub fn for_closure(&'a self) -> &'a Self {
        self.outwards().find(|scope| scope.kind != ScopeKind::ClassBody).unwrap_or(self)
    }

    fn outwards(&'a self) -> impl Iterator<Item = &'a Self> {
        std::iter::successors(Some(self), |scope| scope.parent)
    }
}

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
                format!("Import or define it. Or else: {}", super::JSON_ROUTE),
            )
        })
    }

    pub(super) fn find_variable(&self, scope: &'a Scope<'a>, name: &'a str) -> Result<'a, Option<Value<'a>>> {
        match scope.find(name) {
            Some(Value::Link(link)) => self.follow(link).map(Some),
            Some(value) => Ok(Some(value)),
            None => match standard::global(self, name)? {
                Some(value) => Ok(Some(value)),
                None => match self.starred(scope, name)? {
                    Some(value) => Ok(Some(value)),
                    None => library::implied(self, name),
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
            Value::List(list) if list.get(0).and_then(Value::as_table).is_some_and(|it| it.is_literal.get()) => {
                list.to_vec().into_iter().filter_map(Value::as_table).for_each(|table| table.is_literal.set(false));
            }
            _ => {}
        }
    }
}
