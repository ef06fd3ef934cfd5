//! Green's configuration, applied to the very resources that run today.

use std::collections::BTreeSet;

use super::draft::Draft;
use super::{Root, adoption, backend};
use crate::config::Kind;
use crate::migrate::Analysis;
use crate::migrate::effects::Effect;
use crate::migrate::pairing::Pairing;
use crate::migrate::stack::source;
use crate::migrate::transfer::{Target, Transfer};
use crate::migrate::values::overlap;
use crate::migrate::verdicts::Verdict;

/// What only blue has, and is to go.
pub fn retired(pairing: &Pairing<'_>) -> BTreeSet<usize> {
    let predecessors = BTreeSet::from_iter(pairing.pairs.iter().filter_map(|pair| pair.predecessor));
    pairing
        .blue
        .indices()
        .filter(|at| pairing.of_blue(*at).verdict == Verdict::Retire && !predecessors.contains(at))
        .collect()
}

/// Each object of blue's state goes on as green's, is destroyed, or is left running.
pub fn transfer(analysis: &Analysis<'_>) -> Transfer {
    let (pairing, blue, mut transfer) = (&analysis.pairing, analysis.pairing.blue, Transfer::default());
    let (target, retired) = (Target { stack: analysis.green, inventory: pairing.green }, retired(pairing));
    for block in blue.blocks.iter().filter(|_| analysis.blue.has_state()) {
        let mut forgotten = Vec::new();
        for at in block.instances.iter().copied() {
            match pairing.of_blue(at).green.filter(|green| adoption::is_carried(analysis, *green)) {
                Some(green) => transfer.carry(&blue[at], &pairing.green[green].address, target),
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

/// It goes on in blue's state if there is one, and otherwise imports into its own.
pub fn root(analysis: &Analysis<'_>, effects: &[Effect], transfer: &Transfer) -> Root {
    let (mut draft, pairing) = (Draft::new(analysis.green), &analysis.pairing);
    backend::use_blue_state(&mut draft, analysis.blue, analysis.options);
    adoption::drop_imports_of_blue(&mut draft, pairing);
    adoption::guard(&mut draft, analysis, effects, |_| true);
    for at in pairing.green.indices().filter(|at| adoption::is_imported(analysis, *at)) {
        adoption::import(&mut draft, pairing, at, &pairing.green[at].address);
    }
    // Green's own `removed` block may destroy what is to be left running.
    let is_forgotten = |from: String| transfer.forgotten.iter().any(|block| overlap(block, &from));
    draft.drop_blocks(|block| {
        block.kind == Kind::Removed && block.body.value("from").map(source).is_some_and(is_forgotten)
    });
    draft.transfer(transfer);
    draft.finish()
}

/// The same configuration, with the backend that green declares.
pub fn in_own_backend(analysis: &Analysis<'_>, effects: &[Effect]) -> Root {
    let mut draft = Draft::new(analysis.green);
    backend::use_green_state(&mut draft, analysis.blue, analysis.options);
    adoption::drop_imports_of_blue(&mut draft, &analysis.pairing);
    adoption::guard(&mut draft, analysis, effects, |_| true);
    draft.finish()
}
