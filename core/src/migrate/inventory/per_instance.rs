//! A table with one value for each instance of an inventory.

use std::ops::{Index, IndexMut};

/// It is indexed by the positions of the inventory that made it.
pub struct PerInstance<T>(Vec<T>);

impl<T> PerInstance<T> {
    pub(super) fn new(instances: usize, value: impl FnMut(usize) -> T) -> Self {
        Self((0..instances).map(value).collect())
    }
}

impl<T> Index<usize> for PerInstance<T> {
    type Output = T;

    #[expect(clippy::indexing_slicing, reason = "the table has a value for every position of its inventory")]
    fn index(&self, instance: usize) -> &T {
        &self.0[instance]
    }
}

impl<T> IndexMut<usize> for PerInstance<T> {
    #[expect(clippy::indexing_slicing, reason = "the table has a value for every position of its inventory")]
    fn index_mut(&mut self, instance: usize) -> &mut T {
        &mut self.0[instance]
    }
}
