//! Green's configuration, applied to the resources that run today.

use std::collections::BTreeSet;

use super::draft::{Draft, Root};
use super::{adoption, backend};
use crate::config::Kind;
use crate::migrate::analysis::Analysis;
use crate::migrate::expressions::source;
use crate::migrate::pairing::Pairing;
use crate::migrate::plan::Verdict;
use crate::migrate::replacement::Effects;
use crate::migrate::transfer::{Target, Transfer};
use crate::migrate::values::overlap;

/// The instances of blue that the in-place strategy destroys.
pub fn retired(pairing: &Pairing<'_>) -> BTreeSet<usize> {
    let predecessors = BTreeSet::from_iter(pairing.pairs.iter().filter_map(|pair| pair.predecessor));
    pairing
        .blue
        .indices()
        .filter(|at| pairing.of_blue(*at).verdict == Verdict::Retire && !predecessors.contains(at))
        .collect()
}

/// Each object in blue's state is taken over by green, destroyed, or forgotten.
pub fn transfer(analysis: &Analysis<'_>) -> Transfer {
    let (pairing, blue, mut transfer) = (&analysis.pairing, analysis.pairing.blue, Transfer::default());
    let (target, retired) = (Target { stack: analysis.green, inventory: pairing.green }, retired(pairing));
    for block in blue.blocks.iter().filter(|_| analysis.blue.has_state()) {
        let mut forgotten = Vec::new();
        for at in block.instances.iter().copied() {
            match pairing.of_blue(at).green().filter(|green| analysis.reuses_state(*green)) {
                Some(green) => transfer.take_over(&blue[at], &pairing.green[green].address, target),
                None if retired.contains(&at) => transfer.retire(&blue[at], Some(target)),
                None => forgotten.push(&blue[at]),
            }
        }
        match forgotten.len() == block.instances.len() {
            true => transfer.forget_block(&forgotten, Some(target)),
            false => forgotten.into_iter().for_each(|instance| transfer.forget(instance, Some(target))),
        }
    }
    transfer
}

/// The root uses blue's state if there is one. Otherwise it imports the resources into a state of its own.
pub fn root(analysis: &Analysis<'_>, effects: &Effects, transfer: &Transfer) -> Root {
    let (mut draft, pairing) = (Draft::new(analysis.green), &analysis.pairing);
    backend::use_blue_state(&mut draft, analysis.blue, analysis.options);
    adoption::drop_imports_of_blue(&mut draft, pairing);
    adoption::protect(&mut draft, &analysis.pairing, effects, |_| true);
    for at in pairing.green.indices().filter(|at| analysis.is_imported(*at)) {
        adoption::import(&mut draft, pairing, at, &pairing.green[at].address);
    }
    // Green's own `removed` block might destroy a resource that must keep running.
    let is_forgotten = |from: String| transfer.forgotten.iter().any(|block| overlap(block, &from));
    draft.drop_root_blocks(|block| {
        block.kind == Kind::Removed && block.body.value("from").map(source).is_some_and(is_forgotten)
    });
    draft.add_transfer(transfer);
    draft.finish()
}

/// The same configuration, with the backend that green declares.
pub fn in_own_backend(analysis: &Analysis<'_>, effects: &Effects) -> Root {
    let mut draft = Draft::new(analysis.green);
    backend::use_green_state(&mut draft, analysis.blue, analysis.options);
    adoption::drop_imports_of_blue(&mut draft, &analysis.pairing);
    adoption::protect(&mut draft, &analysis.pairing, effects, |_| true);
    draft.finish()
}
