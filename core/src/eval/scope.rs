//! What names mean.

use super::error::Result;
use super::sensitivity::Sensitivity;
use super::value::{MappingKind, Value};
use crate::config::{Loop, Step};

pub trait Scope {
    /// The value of a name, and the steps that are still to be taken from it.
    fn resolve<'e>(&self, root: &str, steps: &'e [Step]) -> (Value, &'e [Step]);

    /// The sensitive marks of a name, and the steps that are still to be taken from it.
    fn sensitivity<'e>(&self, _root: &str, _steps: &'e [Step]) -> (Sensitivity, &'e [Step]) {
        (Sensitivity::None, &[])
    }

    /// Calls a function that this scope adds or overrides. `None` leaves the call to Terraform's own functions.
    fn call(&self, _name: &str, _arguments: &[Value]) -> Option<Result<Value>> {
        None
    }
}

/// The last `count` of the steps.
pub fn last_steps(steps: &[Step], count: usize) -> &[Step] {
    steps.split_at(steps.len().saturating_sub(count)).1
}

/// The scope of an expression that may refer to nothing.
pub struct EmptyScope;

impl Scope for EmptyScope {
    fn resolve<'e>(&self, _root: &str, _steps: &'e [Step]) -> (Value, &'e [Step]) {
        (Value::Unknown, &[])
    }
}

/// The scope of one iteration of a `for`.
pub struct Iteration<'a> {
    pub head: &'a Loop,
    pub key: Value,
    pub value: Value,
    pub outer: &'a dyn Scope,
}

impl<'a> Iteration<'a> {
    /// One iteration that stands for all, over a collection that is not known.
    pub(super) fn any(head: &'a Loop, collection: &Value, outer: &'a dyn Scope) -> Self {
        // The variable's name tells two nested loops over the same collection apart.
        let term = |part| Value::call(part, [collection.clone(), Value::text(&head.value_name)]);
        Self { head, key: term("key"), value: term("each"), outer }
    }
}

impl Scope for Iteration<'_> {
    fn resolve<'e>(&self, root: &str, steps: &'e [Step]) -> (Value, &'e [Step]) {
        if root == self.head.value_name {
            (self.value.clone(), steps)
        } else if Some(root) == self.head.key_name.as_deref() {
            (self.key.clone(), steps)
        } else {
            self.outer.resolve(root, steps)
        }
    }

    fn call(&self, name: &str, arguments: &[Value]) -> Option<Result<Value>> {
        self.outer.call(name, arguments)
    }
}

/// The scope of one iteration of a `dynamic` block.
pub struct DynamicIteration<'a> {
    iterator: &'a str,
    item: Value,
    outer: &'a dyn Scope,
}

impl<'a> DynamicIteration<'a> {
    pub fn new(iterator: &'a str, key: Value, value: Value, outer: &'a dyn Scope) -> Self {
        let item = Value::mapping(MappingKind::Object, [("key".into(), key), ("value".into(), value)]);
        Self { iterator, item, outer }
    }
}

impl Scope for DynamicIteration<'_> {
    fn resolve<'e>(&self, root: &str, steps: &'e [Step]) -> (Value, &'e [Step]) {
        if root == self.iterator { (self.item.clone(), steps) } else { self.outer.resolve(root, steps) }
    }

    fn call(&self, name: &str, arguments: &[Value]) -> Option<Result<Value>> {
        self.outer.call(name, arguments)
    }
}
