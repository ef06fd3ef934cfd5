//! The instances of one side, whatever told of them: a configuration, a state, a template or a DNS name.

mod configuration;
mod instance;
mod links;
mod place;
mod serving;
mod state;
mod template;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub use instance::{Instance, Object};
pub use links::{Need, Reading};
pub use place::{Distance, Place};

use super::cloudformation::Template;
use super::stack::Stack;
use super::values::is_within;
use super::{Blue, Options};
use crate::catalog::Role;
use crate::eval::Value;
use crate::graph;
use crate::schema::Schemas;
use crate::source::{Diagnostic, Workspace};
use state::State;

/// The type of an instance that stands for a whole remote module.
const MODULE: &str = "module";

#[derive(Default)]
pub struct Inventory {
    pub instances: Vec<Instance>,
    /// Each has an instance.
    pub blocks: Vec<Block>,
    /// The blocks, each after all that it needs.
    order: Vec<usize>,
    /// The blocks that provider configurations read.
    pub configuring: BTreeSet<usize>,
    /// The blocks that the root's outputs read.
    pub exported: BTreeSet<usize>,
    /// The type, the place and the arguments of each instance of a data source, by its address.
    pub data_sources: BTreeMap<String, Value>,
    /// Where each provider configuration leads, by its address.
    pub providers: BTreeMap<Rc<str>, Rc<Place>>,
    positions: BTreeMap<String, usize>,
}

/// A `resource` block, or the call of a remote module.
#[derive(Default)]
pub struct Block {
    pub address: String,
    pub instances: Vec<usize>,
    /// Other blocks, each with the argument that names it. That is empty where it is not known.
    pub needs: Vec<(usize, Rc<str>)>,
    /// The paths in its `ignore_changes`. An empty one stands for `all`.
    pub ignored: Vec<String>,
}

/// What manages blue.
pub enum Origin {
    /// With the path of its state, if that was given as a state file.
    Configuration(Box<Stack>, Option<String>),
    State(Option<String>),
    Template(Template),
    Nothing,
}

pub fn of_blue(
    workspace: &dyn Workspace,
    blue: Blue<'_>,
    green: &Inventory,
    schemas: &Schemas,
    options: &Options,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Origin, Inventory), Diagnostic> {
    match blue {
        Blue::Configuration(configuration) => {
            let values = options.blue_variable_files.as_ref().unwrap_or(&options.variable_files);
            let stack = Stack::prepare("Blue", workspace, configuration, values, schemas, options, warnings)?;
            let beside = super::roots::local_state(&stack, options).filter(|file| workspace.kind(file).is_some());
            let file = options.blue_state.clone().or(beside);
            let state = file.as_ref().map(|file| State::read(workspace, file)).transpose()?;
            let file = file.filter(|_| state.as_ref().is_some_and(|state| state.is_stored));
            let inventory = Inventory::of_stack(&stack, state, warnings)?;
            Ok((Origin::Configuration(stack.into(), file), inventory))
        }
        Blue::File(file) if graph::is_record_at(workspace, file) => {
            let state = State::read(workspace, file)?;
            Ok((Origin::State(state.is_stored.then(|| file.to_owned())), state.into_inventory(green)?))
        }
        Blue::File(file) => {
            let template = Template::read(workspace, file, options.blue_state.as_deref())?;
            let inventory = template::inventory(&template);
            Ok((Origin::Template(template), inventory))
        }
        Blue::Serving(places) => Ok((Origin::Nothing, serving::inventory(places, green)?)),
    }
}

impl Origin {
    pub fn has_state(&self) -> bool {
        matches!(self, Self::Configuration(..) | Self::State(_))
    }
}

impl Inventory {
    /// Gives the position of the block, if it has an instance.
    fn add_block(&mut self, mut block: Block, instances: Vec<Instance>) -> Option<usize> {
        let position = self.blocks.len();
        for instance in instances {
            block.instances.push(self.instances.len());
            self.positions.insert(instance.address.clone(), self.instances.len());
            self.instances.push(Instance { block: position, ..instance });
        }
        (!block.instances.is_empty()).then(|| self.blocks.push(block)).map(|()| position)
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

    /// The instances, each after all that it needs. Only those of a configuration have an order.
    pub fn in_order(&self) -> impl Iterator<Item = usize> {
        self.order.iter().flat_map(|block| self.block(*block).instances.iter().copied())
    }

    /// These blocks, and all that they need.
    pub fn closure(&self, blocks: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
        let (mut reached, mut pending) = (BTreeSet::new(), Vec::from_iter(blocks));
        while let Some(block) = pending.pop() {
            if reached.insert(block) {
                pending.extend(self.block(block).needs.iter().map(|(needed, _)| needed));
            }
        }
        reached
    }

    /// What it is a part of, or lies in.
    pub fn owner(&self, instance: usize) -> Option<usize> {
        let (part, argument) = (&self[instance], self[instance].setting("owner")?);
        let named = part.needs.iter().filter(|need| need.argument.is_empty() || is_within(&need.argument, argument));
        // Where the argument is not known, the type that is most alike is taken.
        let rank = |need: &&Need| {
            let likeness = part.type_name.bytes().zip(self[need.instance].type_name.bytes());
            (!need.argument.is_empty(), need.is_read(), likeness.take_while(|(a, b)| a == b).count())
        };
        named.max_by_key(rank).map(|need| need.instance)
    }

    /// Whether `instance` is a part, and `owner` is its owner.
    pub fn is_part_of(&self, instance: usize, owner: usize) -> bool {
        self[instance].role() == Some(Role::Part) && self.owner(instance) == Some(owner)
    }

    /// For each instance, those that take a value from it or belong to it.
    pub fn readers(&self) -> Vec<Vec<usize>> {
        let mut readers = vec![Vec::new(); self.instances.len()];
        for (reader, instance) in self.instances.iter().enumerate() {
            let read = BTreeSet::from_iter(instance.inputs().map(|need| need.instance).chain(self.owner(reader)));
            read.into_iter().for_each(|read| readers.get_mut(read).into_iter().for_each(|all| all.push(reader)));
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
