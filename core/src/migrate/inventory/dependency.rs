//! How one instance depends on another.

use std::rc::Rc;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Dependency {
    pub instance: usize,
    /// The path of the argument that refers to the other instance. It is empty if that is not known.
    pub argument: Rc<str>,
    pub reading: Reading,
}

/// What an argument reads from the other instance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    /// The reference only orders the two. The argument gets neither the name nor a value that an apply decides.
    Order,
    Name,
    /// An attribute that only a replacement changes.
    Stable,
    /// An attribute that an update may change, or any value that passes through a data source.
    Computed,
}

impl Dependency {
    pub fn is_read(&self) -> bool {
        self.reading != Reading::Order
    }
}
