//! Blue's configuration, as it loses its blocks.

use std::collections::BTreeSet;

use super::draft::Draft;
use super::{Root, backend};
use crate::config::Kind;
use crate::migrate::Analysis;
use crate::migrate::pairing::Pairing;
use crate::migrate::stack::Stack;
use crate::migrate::transfer::Transfer;
use crate::migrate::verdicts::Verdict;

pub fn unchanged(analysis: &Analysis<'_>, stack: &Stack) -> Root {
    let mut draft = Draft::new(stack);
    backend::use_blue_state(&mut draft, analysis.blue, analysis.options);
    draft.finish()
}

/// With only the blocks `remaining`, which are frozen if green has them too.
pub fn reduced(analysis: &Analysis<'_>, stack: &Stack, remaining: &BTreeSet<usize>) -> Root {
    let (mut draft, pairing, blue) = (Draft::new(stack), &analysis.pairing, analysis.pairing.blue);
    backend::use_blue_state(&mut draft, analysis.blue, analysis.options);
    let gone = Vec::from_iter((0..blue.blocks.len()).filter(|block| !remaining.contains(block)));
    draft.prune(&gone.iter().map(|block| blue.block(*block).address.as_str()).collect());
    draft.drop_moves();
    for block in remaining.iter().map(|block| blue.block(*block)) {
        if block.instances.iter().any(|at| pairing.of_blue(*at).verdict == Verdict::Share) {
            draft.freeze(&block.address, true);
        }
    }
    draft.transfer(&departure(pairing, gone));
    draft.finish()
}

/// As these blocks go, what is retired is destroyed and all else is forgotten.
pub fn departure(pairing: &Pairing<'_>, blocks: impl IntoIterator<Item = usize>) -> Transfer {
    let (blue, mut transfer) = (pairing.blue, Transfer::default());
    for block in blocks {
        let (retired, staying): (Vec<usize>, Vec<usize>) =
            blue.block(block).instances.iter().partition(|at| pairing.of_blue(**at).verdict.retires_blue());
        retired.iter().for_each(|at| transfer.retire(&blue[*at], None));
        match retired.is_empty() {
            true => transfer.forget_block(&Vec::from_iter(staying.iter().map(|at| &blue[*at])), None),
            false => staying.iter().for_each(|at| transfer.forget(&blue[*at], None)),
        }
    }
    transfer
}

/// For a state without its configuration: green's providers, and nothing else.
pub fn without_configuration(analysis: &Analysis<'_>) -> Root {
    let (mut draft, green) = (Draft::new(analysis.green), analysis.pairing.green);
    backend::use_blue_state(&mut draft, analysis.blue, analysis.options);
    draft.prune(&green.blocks.iter().map(|block| block.address.as_str()).collect());
    draft.drop_moves();
    draft.drop_blocks(|block| block.kind == Kind::Removed);
    draft.finish()
}
