//! Which blocks blue's configuration still has after each of the three steps in which blue-green takes them away.

use std::collections::BTreeSet;

use super::Analysis;
use super::pairing::Pairing;
use super::traffic::Kind;
use super::verdicts::Verdict;
use crate::catalog::Role;

/// Each set has all that its members need.
pub struct Retirement {
    pub handed_over: BTreeSet<usize>,
    pub without_compute: BTreeSet<usize>,
    pub without_data: BTreeSet<usize>,
}

impl Retirement {
    pub fn of(Analysis { pairing, traffic, .. }: &Analysis<'_>) -> Self {
        let (blue, verdict) = (pairing.blue, |at: usize| pairing.of_blue(at).verdict);
        let blocks = |is_wanted: &dyn Fn(usize) -> bool| {
            Vec::from_iter(blue.indices().filter(|at| is_wanted(*at)).map(|at| blue[at].block))
        };
        // What is kept in a block that must go is forgotten, and so left running.
        let is_kept = |at: &usize| matches!(verdict(*at), Verdict::Keep | Verdict::Unknown);
        let kept = (0..blue.blocks.len()).filter(|block| blue.block(*block).instances.iter().all(is_kept));
        let mut without_data = blue.closure(kept.chain(blue.configuring.iter().copied()));
        // What stays on as blue's own needs its parts to work.
        loop {
            let parts = blocks(&|at| {
                let stays =
                    |owner: usize| without_data.contains(&blue[owner].block) && verdict(owner) != Verdict::Share;
                let is_part = blue[at].role() == Some(Role::Part) && blue.owner(at).is_some_and(stays);
                is_part && !without_data.contains(&blue[at].block) && !pairing.of_blue(at).is_chosen
            });
            if parts.is_empty() {
                break;
            }
            without_data.append(&mut blue.closure(parts));
        }
        let is_data = |at: usize| verdict(at).retires_blue() && holds_data(pairing, at);
        let is_setting = |at: usize| {
            verdict(at).retires_blue() && blue[at].role() == Some(Role::Part) && blue.owner(at).is_some_and(is_data)
        };
        let without_compute = &blue.closure(blocks(&|at| is_data(at) || is_setting(at))) | &without_data;
        // Blue's outputs last until it is retired, unless they are of a record that green rewrites.
        let rewritten = traffic.of_kind(Kind::Record).flat_map(|switch| &pairing.green.block(switch.block).instances);
        let exported = &blue.exported - &rewritten.filter_map(|at| Some(pairing.twin(*at)?.block)).collect();
        let own = blocks(&|at| verdict(at) != Verdict::Share);
        let handed_over = &blue.closure(own.into_iter().chain(exported)) | &without_compute;
        Self { handed_over, without_compute, without_data }
    }
}

/// Or may hold some.
pub fn holds_data(pairing: &Pairing<'_>, blue: usize) -> bool {
    pairing.blue[blue].may_hold_data() || pairing.of_blue(blue).verdict == Verdict::Copy
}
