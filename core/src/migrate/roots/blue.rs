//! Blue's configuration, which loses its blocks phase by phase.

use std::collections::BTreeSet;

use super::backend;
use super::draft::{Draft, Root};
use crate::config::Kind;
use crate::migrate::analysis::Analysis;
use crate::migrate::pairing::Pairing;
use crate::migrate::plan::Verdict;
use crate::migrate::stack::Stack;
use crate::migrate::transfer::Transfer;

pub fn unchanged(analysis: &Analysis<'_>, stack: &Stack) -> Root {
    let mut draft = Draft::new(stack);
    backend::use_blue_state(&mut draft, analysis.blue, analysis.options);
    draft.finish()
}

/// Blue with only the blocks in `remaining`. Those that green shares are frozen.
pub fn reduced(analysis: &Analysis<'_>, stack: &Stack, remaining: &BTreeSet<usize>) -> Root {
    let (mut draft, pairing, blue) = (Draft::new(stack), &analysis.pairing, analysis.pairing.blue);
    backend::use_blue_state(&mut draft, analysis.blue, analysis.options);
    let gone = Vec::from_iter((0..blue.blocks.len()).filter(|block| !remaining.contains(block)));
    draft.prune(&gone.iter().map(|block| blue.block(*block).address.as_str()).collect());
    draft.modules.drop_moves_and_imports();
    for block in remaining.iter().map(|block| blue.block(*block)) {
        if block.instances.iter().any(|at| pairing.of_blue(*at).verdict == Verdict::Share) {
            draft.freeze(&block.address, true);
        }
    }
    draft.add_transfer(&removal(pairing, gone));
    draft.finish()
}

/// What happens when these blocks are removed: the retired instances are destroyed, and the others are forgotten.
pub fn removal(pairing: &Pairing<'_>, blocks: impl IntoIterator<Item = usize>) -> Transfer {
    let (blue, mut transfer) = (pairing.blue, Transfer::default());
    for block in blocks {
        let (retired, staying): (Vec<usize>, Vec<usize>) =
            blue.block(block).instances.iter().partition(|at| pairing.is_retired(**at));
        retired.iter().for_each(|at| transfer.retire(&blue[*at], None));
        match retired.is_empty() {
            true => transfer.forget_block(&Vec::from_iter(staying.iter().map(|at| &blue[*at])), None),
            false => staying.iter().for_each(|at| transfer.forget(&blue[*at], None)),
        }
    }
    transfer
}

/// The root for a blue that is only a state. It has green's providers, and no resources.
pub fn without_configuration(analysis: &Analysis<'_>) -> Root {
    let (mut draft, green) = (Draft::new(analysis.green), analysis.pairing.green);
    backend::use_blue_state(&mut draft, analysis.blue, analysis.options);
    draft.prune(&green.blocks.iter().map(|block| block.address.as_str()).collect());
    draft.modules.drop_moves_and_imports();
    draft.drop_root_blocks(|block| block.kind == Kind::Removed);
    draft.finish()
}
