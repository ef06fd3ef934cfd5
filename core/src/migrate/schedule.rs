//! Finds the blocks of green that the build leaves out, because creating them would change something live.

use std::collections::{BTreeMap, BTreeSet};

use super::exposure::{changes_shared, takes_work};
use super::inventory::Instance;
use super::pairing::Pairing;
use super::plan::Verdict;
use crate::catalog::Role;

#[derive(Default)]
pub struct Schedule {
    /// The blocks that take traffic or work. They are created with the last shift.
    pub at_shift: BTreeSet<usize>,
    /// The blocks that are settings of a shared resource, or that green can run without. They are created when blue is
    /// retired, so no rollback deletes them.
    pub at_retirement: BTreeSet<usize>,
    pub conflicts: Vec<Conflict>,
}

/// An instance that must be created late, although another one needs it during the build.
pub struct Conflict {
    pub delayed: usize,
    /// This instance depends on the delayed one, or is in the same block.
    pub dependent: usize,
}

impl Schedule {
    pub fn of(pairing: &Pairing<'_>) -> Self {
        let (green, mut schedule) = (pairing.green, Self::default());
        let mut dependents = BTreeMap::<usize, Vec<usize>>::new();
        for (position, block) in green.blocks.iter().enumerate() {
            block.dependencies.iter().for_each(|(needed, _)| dependents.entry(*needed).or_default().push(position));
        }
        let (mut seen, needed_for_build) = (BTreeSet::new(), needed_for_build(pairing));
        for at in pairing.own() {
            let waits_for_shift = takes_work(pairing, at);
            let must_wait = waits_for_shift || changes_shared(pairing, at) || !needed_for_build.contains(&at);
            if !must_wait || !seen.insert(green[at].block) {
                continue;
            }
            match schedule.delayed_with(green[at].block, pairing, &dependents) {
                Ok(mut blocks) if waits_for_shift => schedule.at_shift.append(&mut blocks),
                Ok(mut blocks) => schedule.at_retirement.append(&mut blocks),
                Err(dependent) => schedule.conflicts.push(Conflict { delayed: at, dependent }),
            }
        }
        schedule.at_shift = &schedule.at_shift - &schedule.at_retirement;
        schedule
    }

    pub fn is_built_first(&self, instance: &Instance) -> bool {
        !self.at_shift.contains(&instance.block) && !self.at_retirement.contains(&instance.block)
    }

    /// The block and all that depend on it. The error is an instance among them that cannot wait.
    fn delayed_with(
        &self,
        block: usize,
        pairing: &Pairing<'_>,
        dependents: &BTreeMap<usize, Vec<usize>>,
    ) -> Result<BTreeSet<usize>, usize> {
        let (green, mut delayed, mut pending) = (pairing.green, BTreeSet::new(), vec![block]);
        let cannot_wait =
            |at: &usize| pairing.is_shared(*at) || green[*at].role() == Some(Role::Compute) && !green[*at].has("works");
        while let Some(block) = pending.pop() {
            if self.at_retirement.contains(&block) || !delayed.insert(block) {
                continue;
            }
            if let Some(dependent) = green.block(block).instances.iter().copied().find(cannot_wait) {
                return Err(dependent);
            }
            pending.extend(dependents.get(&block).into_iter().flatten());
        }
        Ok(delayed)
    }
}

/// A new resource, such as a network ACL or a script, may affect live resources in ways that no table records. So the
/// build creates it only if it is compute, holds data, has the user's verdict, or is used by such a resource.
fn needed_for_build(pairing: &Pairing<'_>) -> BTreeSet<usize> {
    let (green, readers, mut needed) = (pairing.green, pairing.green.readers(), BTreeSet::new());
    let is_needed_itself = |at: &usize| {
        pairing[*at].verdict != Verdict::New
            || pairing[*at].is_chosen
            || matches!(green[*at].role(), Some(Role::Compute | Role::Data) | None)
    };
    let is_attachment = |at: &&usize| green[**at].role() == Some(Role::Part) || green[**at].has("switch");
    let mut pending = Vec::from_iter(green.indices().filter(is_needed_itself));
    while let Some(at) = pending.pop() {
        if needed.insert(at) {
            pending.extend(green[at].inputs().map(|dependency| dependency.instance));
            if !pairing.is_shared(at) {
                pending.extend(readers[at].iter().filter(is_attachment));
            }
        }
    }
    needed
}
