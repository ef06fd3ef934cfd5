//! The instances of one side. They are read from a configuration, a state, a CloudFormation stack or a DNS name.

mod cloudformation;
mod configuration;
mod dependency;
mod endpoints;
mod instance;
mod links;
mod per_instance;
mod place;
mod state;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub use cloudformation::of_cloudformation;
pub use configuration::of_configuration;
pub use dependency::{Dependency, Reading};
pub use endpoints::of_endpoints;
pub use instance::{Instance, Object};
pub use per_instance::PerInstance;
pub use place::{Distance, Place};
pub use state::State;

use super::values::is_within;
use crate::catalog::Role;
use crate::eval::Value;

/// Instances and blocks are identified by their positions in this inventory.
#[derive(Default)]
pub struct Inventory {
    pub instances: Vec<Instance>,
    /// Each block has at least one instance.
    pub blocks: Vec<Block>,
    /// The blocks, each after all its dependencies.
    order: Vec<usize>,
    /// The blocks that provider configurations read.
    pub read_by_providers: BTreeSet<usize>,
    /// The blocks that the root's outputs read.
    pub read_by_outputs: BTreeSet<usize>,
    /// The type, the place and the arguments of each instance of a data source, by its address.
    pub data_sources: BTreeMap<String, Value>,
    /// The place that each provider configuration works in, by its address.
    pub providers: BTreeMap<Rc<str>, Rc<Place>>,
    positions: BTreeMap<String, usize>,
}

/// A `resource` block, or the call of a remote module.
#[derive(Default)]
pub struct Block {
    pub address: String,
    pub instances: Vec<usize>,
    /// The blocks that it depends on, each with the argument that refers to it. An unknown argument is empty.
    pub dependencies: Vec<(usize, Rc<str>)>,
    /// The paths in its `ignore_changes`. An empty path stands for `all`.
    pub ignored: Vec<String>,
}

impl Inventory {
    /// Returns the position of the block. A block without instances is not added.
    fn add_block(&mut self, mut block: Block, instances: Vec<Instance>) -> Option<usize> {
        let position = self.blocks.len();
        for instance in instances {
            block.instances.push(self.instances.len());
            self.positions.insert(instance.address.clone(), self.instances.len());
            self.instances.push(Instance { block: position, ..instance });
        }
        if block.instances.is_empty() {
            return None;
        }
        self.blocks.push(block);
        Some(position)
    }

    /// Builds a table that has a value for each instance.
    pub fn per_instance<T>(&self, value: impl FnMut(usize) -> T) -> PerInstance<T> {
        PerInstance::new(self.instances.len(), value)
    }

    /// Each block, with its first instance.
    pub fn first_instances(&self) -> impl Iterator<Item = (&Block, &Instance)> {
        self.blocks.iter().filter_map(|block| Some((block, &self[*block.instances.first()?])))
    }

    pub fn indices(&self) -> std::ops::Range<usize> {
        0..self.instances.len()
    }

    pub fn find(&self, address: &str) -> Option<usize> {
        self.positions.get(address).copied()
    }

    #[expect(clippy::indexing_slicing, reason = "only this inventory gives out positions")]
    pub fn block(&self, block: usize) -> &Block {
        &self.blocks[block]
    }

    pub fn block_of(&self, instance: usize) -> &Block {
        self.block(self[instance].block)
    }

    /// The instances, each after all its dependencies. Only the inventory of a configuration has this order.
    pub fn in_order(&self) -> impl Iterator<Item = usize> {
        self.order.iter().flat_map(|block| self.block(*block).instances.iter().copied())
    }

    /// These blocks, and all that they depend on, directly or not.
    pub fn with_dependencies(&self, blocks: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
        let (mut reached, mut pending) = (BTreeSet::new(), Vec::from_iter(blocks));
        while let Some(block) = pending.pop() {
            if reached.insert(block) {
                pending.extend(self.block(block).dependencies.iter().map(|(needed, _)| needed));
            }
        }
        reached
    }

    /// The instance that this one is a part of, or is located in.
    pub fn owner(&self, instance: usize) -> Option<usize> {
        let (part, argument) = (&self[instance], self[instance].setting("owner")?);
        let named = part
            .dependencies
            .iter()
            .filter(|dependency| dependency.argument.is_empty() || is_within(&dependency.argument, argument));
        // If the argument is not known, the dependency with the most similar type name is taken.
        let rank = |dependency: &&Dependency| {
            let likeness = part.type_name.bytes().zip(self[dependency.instance].type_name.bytes());
            (!dependency.argument.is_empty(), dependency.is_read(), likeness.take_while(|(a, b)| a == b).count())
        };
        named.max_by_key(rank).map(|dependency| dependency.instance)
    }

    /// Whether `instance` is a part, and `owner` is its owner.
    pub fn is_part_of(&self, instance: usize, owner: usize) -> bool {
        self[instance].role() == Some(Role::Part) && self.owner(instance) == Some(owner)
    }

    /// For each instance, the instances that read a value from it or belong to it.
    pub fn readers(&self) -> PerInstance<Vec<usize>> {
        let mut readers = self.per_instance(|_| Vec::new());
        for (reader, instance) in self.instances.iter().enumerate() {
            let read =
                BTreeSet::from_iter(instance.inputs().map(|dependency| dependency.instance).chain(self.owner(reader)));
            read.into_iter().for_each(|read| readers[read].push(reader));
        }
        readers
    }
}

impl std::ops::Index<usize> for Inventory {
    type Output = Instance;

    #[expect(clippy::indexing_slicing, reason = "only this inventory gives out positions")]
    fn index(&self, instance: usize) -> &Instance {
        &self.instances[instance]
    }
}
