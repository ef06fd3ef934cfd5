//! What `count`, `each`, and the names that loops and dynamic blocks bind, stand for in code.

use crate::codegen::candidates;
use crate::codegen::program::Variable;
use crate::config::Address;

/// The scope inside one declaration.
pub struct Scope<'a> {
    /// The address of the declaration. Its iterators are named after it.
    address: Option<&'a Address>,
    /// The `TerraformCount` of the declaration.
    pub count: Option<Variable>,
    /// The innermost binding is the last.
    bindings: Vec<(String, Meaning)>,
    /// The number of `for` expressions around the current place, which may be in a collection or in a body.
    /// Inside a `for` expression, the library takes every iterator to mean the loop's own element.
    pub loops: usize,
    /// The number of `for` bodies around the current place.
    pub loop_bodies: usize,
}

#[derive(Debug, Clone, Copy)]
pub enum Meaning {
    /// An iterator of the library, which Terraform always sees under the name `each`.
    Each(Variable),
    /// The iterator of a dynamic block that is written as plain data. It keeps its own name.
    Dynamic,
    /// A variable of the loop that is `depth` bodies deep. The library gives the variables of every loop the same
    /// names, so an inner loop cannot read it.
    Loop { iterator: Variable, is_key: bool, depth: usize },
}

/// The number of bindings at some moment.
pub struct BindingMark(usize);

impl<'a> Scope<'a> {
    pub fn new(address: Option<&'a Address>) -> Self {
        Self { address, count: None, bindings: Vec::new(), loops: 0, loop_bodies: 0 }
    }

    /// The candidates for the declaration's own variable.
    pub fn own_candidates(&self) -> impl Iterator<Item = String> {
        self.address.into_iter().flat_map(candidates::for_address)
    }

    /// The candidates for an iterator: `name` alone, and then `name` after each of the declaration's candidates.
    pub fn iterator_candidates(&self, name: &str) -> Vec<String> {
        std::iter::once(name.to_owned()).chain(self.own_candidates().map(|own| format!("{own}_{name}"))).collect()
    }

    pub fn meaning(&self, name: &str) -> Option<Meaning> {
        self.bindings.iter().rfind(|(bound, _)| bound == name).map(|(_, meaning)| *meaning)
    }

    pub fn bind(&mut self, name: &str, meaning: Meaning) -> BindingMark {
        self.bindings.push((name.to_owned(), meaning));
        BindingMark(self.bindings.len() - 1)
    }

    /// Removes the binding that gave the mark, and all later bindings.
    pub fn unbind(&mut self, mark: BindingMark) {
        self.bindings.truncate(mark.0);
    }
}
