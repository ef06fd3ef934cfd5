//! Which blocks blue still has after each of the three phases of blue-green that remove some.

use std::collections::BTreeSet;

use super::pairing::Pairing;
use super::plan::Verdict;
use super::traffic::{SwitchKind, Traffic};
use crate::catalog::Role;

/// Each set also has all the blocks that its members depend on.
pub struct Retirement {
    pub after_hand_over: BTreeSet<usize>,
    pub after_compute: BTreeSet<usize>,
    pub after_data: BTreeSet<usize>,
}

impl Retirement {
    pub fn of(pairing: &Pairing<'_>, traffic: &Traffic) -> Self {
        let after_data = permanent_blocks(pairing);
        let after_compute = &retired_stores(pairing) | &after_data;
        let after_hand_over = &needed_while_blue_runs(pairing, traffic) | &after_compute;
        Self { after_hand_over, after_compute, after_data }
    }
}

/// Whether an instance of blue may hold data, by its type or because the user asked to copy it.
pub fn holds_data(pairing: &Pairing<'_>, blue: usize) -> bool {
    pairing.blue[blue].may_hold_data() || pairing.of_blue(blue).verdict == Verdict::Copy
}

/// The blocks that blue never loses: those that are kept, and those that its providers read.
fn permanent_blocks(pairing: &Pairing<'_>) -> BTreeSet<usize> {
    let (blue, verdict) = (pairing.blue, |at: usize| pairing.of_blue(at).verdict);
    // A block stays only if all its instances are kept. Otherwise the kept ones are forgotten, and so keep running.
    let is_kept = |at: &usize| matches!(verdict(*at), Verdict::Keep | Verdict::Unknown);
    let kept = (0..blue.blocks.len()).filter(|block| blue.block(*block).instances.iter().all(is_kept));
    let mut blocks = blue.with_dependencies(kept.chain(blue.read_by_providers.iter().copied()));
    // A resource that stays in blue needs its parts, or it would stop working.
    loop {
        let stays = |owner: usize| blocks.contains(&blue[owner].block) && verdict(owner) != Verdict::Share;
        let parts = blocks_where(pairing, |at| {
            let is_part = blue[at].role() == Some(Role::Part) && blue.owner(at).is_some_and(stays);
            is_part && !blocks.contains(&blue[at].block) && !pairing.of_blue(at).is_chosen
        });
        if parts.is_empty() {
            return blocks;
        }
        blocks.append(&mut blue.with_dependencies(parts));
    }
}

/// The retired stores and their settings, which are destroyed last.
fn retired_stores(pairing: &Pairing<'_>) -> BTreeSet<usize> {
    let blue = pairing.blue;
    let is_store = |at: usize| pairing.is_retired(at) && holds_data(pairing, at);
    let is_setting = |at: usize| {
        pairing.is_retired(at) && blue[at].role() == Some(Role::Part) && blue.owner(at).is_some_and(is_store)
    };
    blue.with_dependencies(blocks_where(pairing, |at| is_store(at) || is_setting(at)))
}

/// Blue's unshared blocks, and those that its outputs read. An output of a record that green rewrites does not count.
fn needed_while_blue_runs(pairing: &Pairing<'_>, traffic: &Traffic) -> BTreeSet<usize> {
    let records = traffic.of_kind(SwitchKind::Record).flat_map(|switch| &pairing.green.block(switch.block).instances);
    let rewritten = BTreeSet::from_iter(records.filter_map(|at| Some(pairing.counterpart(*at)?.block)));
    let unshared = blocks_where(pairing, |at| pairing.of_blue(at).verdict != Verdict::Share);
    pairing.blue.with_dependencies(unshared.into_iter().chain(&pairing.blue.read_by_outputs - &rewritten))
}

/// The blocks of the instances of blue for which `is_wanted` is true.
fn blocks_where(pairing: &Pairing<'_>, is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
    pairing.blue.indices().filter(|at| is_wanted(*at)).map(|at| pairing.blue[at].block).collect()
}
