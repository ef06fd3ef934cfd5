//! Brings the objects of blue's state to the addresses that green wants them at, or out of green's way.

use std::collections::BTreeSet;

use super::inventory::{Instance, Inventory};
use super::moves::without_keys;
use super::plan::{Expected, Operation};
use super::stack::Stack;
use super::text::{quoted, slug};

/// The names of blocks that exist only in a state, for a moment.
const FORGOTTEN: &str = "twinform_forgotten";
const RETIRED: &str = "twinform_retired";
const MOVING: &str = "twinform_moving";

#[derive(Default, Clone)]
pub struct Transfer {
    /// For `state mv`, because Terraform refuses a `moved` block from an address that is still declared.
    renames: Vec<Rename>,
    /// For `moved` blocks: from, and to.
    pub moves: Vec<(String, String)>,
    /// The addresses in blue's state of what goes on at another through `moved` blocks, the target's own included.
    pub origins: BTreeSet<String>,
    /// For `removed` blocks.
    pub forgotten: BTreeSet<String>,
    pub expected: Vec<Expected>,
}

#[derive(Clone)]
struct Rename {
    from: String,
    through: Option<String>,
    to: String,
}

/// A configuration that is applied to the state.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub stack: &'a Stack,
    pub inventory: &'a Inventory,
}

impl Target<'_> {
    /// Terraform takes `a` and `a[0]` for one instance.
    fn has_instance(&self, address: &str) -> bool {
        [address, address.trim_end_matches("[0]"), &format!("{address}[0]")]
            .iter()
            .any(|it| self.inventory.find(it).is_some())
    }
}

impl Transfer {
    /// The instance goes on at the address `to`.
    pub fn carry(&mut self, instance: &Instance, to: &str, target: Target<'_>) {
        // Terraform refuses two moves from one address, so this one goes on where green's own end.
        let from = target.stack.moves.follow(&instance.address);
        let is_whole_block = !from.ends_with(']')
            && !to.ends_with(']')
            && target.stack.declaration(&without_keys(&from)).is_some()
            && without_keys(&from) != without_keys(to);
        if from != to && (target.inventory.find(&from).is_some() || is_whole_block) {
            let through = Some(temporary(instance, MOVING));
            return self.renames.push(Rename { from: instance.address.clone(), through, to: to.to_owned() });
        }
        self.moves.extend((from != to).then(|| (from, to.to_owned())));
        if instance.address != to {
            self.origins.insert(instance.address.clone());
            self.expected.push(Expected::of(Operation::Move, to, instance));
        }
    }

    /// The instance is destroyed. Without a target, its block is gone.
    pub fn retire(&mut self, instance: &Instance, target: Option<Target<'_>>) {
        let mut address = self.follow(instance, target);
        if target.is_some_and(|target| target.has_instance(&address)) {
            address = temporary(instance, RETIRED);
            self.renames.push(Rename { from: instance.address.clone(), through: None, to: address.clone() });
        }
        self.expected.push(Expected::of(Operation::Delete, &address, instance));
    }

    /// All the instances of a block leave the state, and go on running. Without a target, the block is gone.
    pub fn forget_block(&mut self, instances: &[&Instance], target: Option<Target<'_>>) {
        let block = |it: &Instance| {
            target.map_or_else(|| without_keys(&it.address), |to| to.stack.moves.follow_block(&it.address))
        };
        if target.is_some_and(|target| instances.iter().any(|it| target.stack.declaration(&block(it)).is_some())) {
            return instances.iter().for_each(|instance| self.forget(instance, target));
        }
        for instance in instances {
            let address = self.follow(instance, target);
            self.expected.push(Expected::of(Operation::Forget, &address, instance));
            self.forgotten.insert(block(instance));
        }
    }

    /// A `removed` block takes no key, so the instance is first moved into a block of its own.
    pub fn forget(&mut self, instance: &Instance, target: Option<Target<'_>>) {
        for member in instance.members() {
            let from =
                target.map_or_else(|| member.address.clone(), |target| target.stack.moves.follow(&member.address));
            let to = temporary(&member, FORGOTTEN);
            self.forgotten.insert(without_keys(&to));
            self.expected.push(Expected::of(Operation::Forget, &to, &member));
            if target.is_some_and(|target| target.inventory.find(&from).is_some()) || !member.is_single() {
                self.renames.push(Rename { from: member.address.clone(), through: None, to });
            } else {
                self.expected.push(Expected::of(Operation::Move, &to, &member));
                self.moves.push((from, to));
            }
        }
    }

    /// Where the target's own `moved` blocks lead it.
    fn follow(&mut self, instance: &Instance, target: Option<Target<'_>>) -> String {
        let address =
            target.map_or_else(|| instance.address.clone(), |target| target.stack.moves.follow(&instance.address));
        self.expected.extend((address != instance.address).then(|| Expected::optional(Operation::Move, &address)));
        address
    }

    /// The arguments of each `state mv`. All leave their addresses before any arrives, so that two can change places.
    pub fn state_moves(&self) -> Vec<[&str; 2]> {
        let leaving = self.renames.iter().map(|it| [it.from.as_str(), it.through.as_ref().unwrap_or(&it.to)]);
        leaving.chain(self.renames.iter().filter_map(|it| Some([it.through.as_deref()?, it.to.as_str()]))).collect()
    }
}

/// An address that says where the instance came from.
fn temporary(instance: &Instance, name: &str) -> String {
    let origin = instance.address.replace('"', "'");
    match instance.is_single() {
        true => format!("{}.{name}[{}]", instance.type_name, quoted(&origin)),
        false => format!("{}.{name}_{}", instance.type_name, slug(&origin).replace('-', "_")),
    }
}
