//! What `count`, `each`, and the names that loops and dynamic blocks bind, stand for in code.

use super::program::Variable;

#[derive(Default)]
pub struct Scope {
    /// Names for the block being declared, best first, from which those of its iterators are made.
    pub owner: Vec<String>,
    /// The `TerraformCount` of the block being declared.
    pub count: Option<Variable>,
    /// Innermost last.
    names: Vec<(String, Meaning)>,
    /// `for` expressions entered, their collections included. In there, an iterator means the loop's own element.
    pub loops: usize,
    /// Bodies of `for` expressions entered.
    pub loop_bodies: usize,
}

#[derive(Debug, Clone, Copy)]
pub enum Meaning {
    /// An iterator of the library, which Terraform always sees under the name `each`.
    Each(Variable),
    /// The iterator of a dynamic block that is written out, under its own name.
    Dynamic,
    /// The library names every loop's variables alike, so only those of the loop at `depth` bodies can be read there.
    Loop { iterator: Variable, is_key: bool, depth: usize },
}

impl Scope {
    /// Names for an iterator: its own, and then that after each of the owner's.
    pub fn names_for(&self, name: &str) -> Vec<String> {
        std::iter::once(name.to_owned()).chain(self.owner.iter().map(|owner| format!("{owner}_{name}"))).collect()
    }

    pub fn meaning(&self, name: &str) -> Option<Meaning> {
        self.names.iter().rfind(|(bound, _)| bound == name).map(|(_, meaning)| *meaning)
    }

    /// Returns a mark for [`Self::unbind`].
    pub fn bind(&mut self, name: &str, meaning: Meaning) -> usize {
        self.names.push((name.to_owned(), meaning));
        self.names.len() - 1
    }

    pub fn unbind(&mut self, mark: usize) {
        self.names.truncate(mark);
    }
}
