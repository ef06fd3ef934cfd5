//! Moves the objects in blue's state to the addresses that green uses for them, or out of green's way.

use std::collections::BTreeSet;

use super::inventory::{Instance, Inventory};
use super::moves::without_keys;
use super::plan::{Expected, Operation};
use super::stack::Stack;
use super::text::{quoted, slug};

/// The names of temporary blocks, which exist only in a state.
const FORGOTTEN: &str = "twinform_forgotten";
const RETIRED: &str = "twinform_retired";
const MOVING: &str = "twinform_moving";

#[derive(Default, Clone)]
pub struct Transfer {
    /// The moves that need `state mv`, because Terraform refuses a `moved` block from an address that is still
    /// declared.
    renames: Vec<Rename>,
    /// The `from` and `to` of each `moved` block.
    pub moves: Vec<(String, String)>,
    /// The addresses in blue's state that `moved` blocks move, including the target's own `moved` blocks.
    pub origins: BTreeSet<String>,
    /// The `from` of each `removed` block.
    pub forgotten: BTreeSet<String>,
    pub expected: Vec<Expected>,
}

#[derive(Clone)]
struct Rename {
    from: String,
    through: Option<String>,
    to: String,
}

/// The configuration that will be applied to the state.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub stack: &'a Stack,
    pub inventory: &'a Inventory,
}

impl Target<'_> {
    /// Terraform treats `a` and `a[0]` as the same instance.
    fn has_instance(&self, address: &str) -> bool {
        [address, address.trim_end_matches("[0]"), &format!("{address}[0]")]
            .iter()
            .any(|spelling| self.inventory.find(spelling).is_some())
    }
}

impl Transfer {
    /// The target takes the instance over, at the address `to`.
    pub fn take_over(&mut self, instance: &Instance, to: &str, target: Target<'_>) {
        // Terraform refuses two moves from one address, so this move starts where green's own moves end.
        let from = target.stack.calls.moves.follow(&instance.address);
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
            self.expected.push(instance.expected_at(Operation::Move, to));
        }
    }

    /// The instance is destroyed. `target` is `None` if the next configuration simply lacks its block.
    pub fn retire(&mut self, instance: &Instance, target: Option<Target<'_>>) {
        let mut address = self.follow(instance, target);
        if target.is_some_and(|target| target.has_instance(&address)) {
            address = temporary(instance, RETIRED);
            self.renames.push(Rename { from: instance.address.clone(), through: None, to: address.clone() });
        }
        self.expected.push(instance.expected_at(Operation::Delete, &address));
    }

    /// All the instances of a block leave the state, and keep running. `target` is as in [`Self::retire`].
    pub fn forget_block(&mut self, instances: &[&Instance], target: Option<Target<'_>>) {
        let block = |instance: &Instance| without_keys(&moved_address(instance, target));
        let is_declared =
            |instance: &&Instance| target.is_some_and(|target| target.stack.declaration(&block(instance)).is_some());
        if instances.iter().any(is_declared) {
            return instances.iter().for_each(|instance| self.forget(instance, target));
        }
        for instance in instances {
            let address = self.follow(instance, target);
            self.expected.push(instance.expected_at(Operation::Forget, &address));
            self.forgotten.insert(block(instance));
        }
    }

    /// One instance leaves the state, and keeps running. A `removed` block cannot name an instance key, so the instance
    /// is first moved into a block of its own.
    pub fn forget(&mut self, instance: &Instance, target: Option<Target<'_>>) {
        for member in instance.members().iter() {
            let (from, to) = (moved_address(member, target), temporary(member, FORGOTTEN));
            self.forgotten.insert(without_keys(&to));
            self.expected.push(member.expected_at(Operation::Forget, &to));
            if target.is_some_and(|target| target.inventory.find(&from).is_some()) || !member.is_single() {
                self.renames.push(Rename { from: member.address.clone(), through: None, to });
            } else {
                self.expected.push(member.expected_at(Operation::Move, &to));
                self.moves.push((from, to));
            }
        }
    }

    /// Returns the address that the target's own `moved` blocks give the instance, and expects that move.
    fn follow(&mut self, instance: &Instance, target: Option<Target<'_>>) -> String {
        let address = moved_address(instance, target);
        self.expected.extend((address != instance.address).then(|| Expected::optional(Operation::Move, &address)));
        address
    }

    /// The arguments of each `state mv`. Every object leaves its address before any arrives, so that two can swap.
    pub fn state_moves(&self) -> Vec<[&str; 2]> {
        let leaving =
            self.renames.iter().map(|Rename { from, through, to }| [from.as_str(), through.as_ref().unwrap_or(to)]);
        let arriving =
            self.renames.iter().filter_map(|Rename { through, to, .. }| Some([through.as_deref()?, to.as_str()]));
        leaving.chain(arriving).collect()
    }
}

fn moved_address(instance: &Instance, target: Option<Target<'_>>) -> String {
    match target {
        Some(target) => target.stack.calls.moves.follow(&instance.address),
        None => instance.address.clone(),
    }
}

/// A temporary address that shows where the instance came from.
fn temporary(instance: &Instance, name: &str) -> String {
    let origin = instance.address.replace('"', "'");
    match instance.is_single() {
        true => format!("{}.{name}[{}]", instance.type_name, quoted(&origin)),
        false => format!("{}.{name}_{}", instance.type_name, slug(&origin).replace('-', "_")),
    }
}
