//! Green's configuration in blue-green, from its first apply to its last.

use std::collections::BTreeSet;

use super::draft::Draft;
use super::switches::{self, Position};
use super::{Root, adoption, backend, syntax};
use crate::config::Kind;
use crate::migrate::Analysis;
use crate::migrate::effects::Effect;
use crate::migrate::moves::without_keys;
use crate::migrate::plan::{Expected, Operation};
use crate::migrate::transfer::{Target, Transfer};

/// How far blue-green has come while both sides run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// The first apply, which moves and imports what is shared.
    Build,
    /// The switches are as they were before the build.
    Undone,
    Shifting,
    /// Green has all the traffic, and also what takes live work.
    Shifted,
}

/// How green's copy of blue's state comes to have the shared instances where green wants them.
pub fn transfer(analysis: &Analysis<'_>) -> Transfer {
    let (pairing, mut transfer) = (&analysis.pairing, Transfer::default());
    let target = Target { stack: analysis.green, inventory: pairing.green };
    for at in pairing.shared().filter(|at| adoption::is_carried(analysis, *at)) {
        pairing
            .twin(at)
            .into_iter()
            .for_each(|twin| transfer.carry(twin, &switches::blue_address(analysis, at), target));
    }
    transfer
}

/// While both run. Green has what is shared in its state, and changes nothing of it but the weights of the switches.
pub fn beside_blue(analysis: &Analysis<'_>, stage: Stage) -> Root {
    let (mut draft, Analysis { pairing, traffic, schedule, .. }) = (start(analysis), analysis);
    for (position, block) in pairing.green.blocks.iter().enumerate() {
        let shared = block.instances.iter().filter(|at| pairing.is_shared(**at)).count();
        if shared > 0 && traffic.kind_of(position).is_none_or(|kind| kind.is_err()) {
            draft.freeze(&block.address, shared == block.instances.len());
        }
    }
    if matches!(stage, Stage::Build | Stage::Undone) {
        draft.transfer(&transfer(analysis));
        for at in pairing.shared().filter(|at| adoption::is_imported(analysis, *at)) {
            adoption::import(&mut draft, pairing, at, &switches::blue_address(analysis, at));
        }
    }
    let held = schedule.at_retirement.iter().chain(schedule.at_shift.iter().filter(|_| stage != Stage::Shifted));
    let held = BTreeSet::from_iter(held.map(|block| pairing.green.block(*block).address.as_str()));
    if !held.is_empty() {
        draft.prune(&held);
    }
    switches::set(&mut draft, analysis, if stage == Stage::Undone { Position::Blue } else { Position::Weighted });
    draft.finish()
}

/// What stays when blue is gone.
pub fn alone(analysis: &Analysis<'_>, effects: &[Effect]) -> Root {
    let (mut draft, pairing) = (start(analysis), &analysis.pairing);
    adoption::guard(&mut draft, analysis, effects, |at| pairing.is_shared(at));
    switches::set(&mut draft, analysis, Position::Green);
    draft.finish()
}

/// Destroys green's own instances, and forgets the shared ones. With it comes what its plan may do, and the shared
/// instances that stay in the state because providers read them.
pub fn undone(analysis: &Analysis<'_>) -> (Root, Vec<Expected>, Vec<String>) {
    let (mut draft, pairing, green) = (start(analysis), &analysis.pairing, analysis.pairing.green);
    let staying = green.closure(green.configuring.iter().copied());
    let gone = green.blocks.iter().enumerate().filter(|(position, _)| !staying.contains(position));
    draft.prune(&gone.map(|(_, block)| block.address.as_str()).collect());
    draft.drop_moves();
    draft.drop_blocks(|block| matches!(block.kind, Kind::Removed | Kind::Import));
    staying.iter().for_each(|block| draft.freeze(&green.block(*block).address, true));

    let own_blocks = BTreeSet::from_iter(pairing.own().map(|at| green.block_of(at).address.as_str()));
    let (mut transfer, mut left) = (Transfer::default(), Vec::new());
    for at in pairing.shared() {
        // The build may have stopped before it moved anything.
        let unmoved =
            pairing.twin(at).filter(|twin| adoption::is_carried(analysis, at) && green.find(&twin.address).is_none());
        if staying.contains(&green[at].block) {
            transfer.moves.extend(unmoved.map(|twin| (twin.address.clone(), green[at].address.clone())));
            transfer.expected.extend(unmoved.map(|_| Expected::optional(Operation::Move, &green[at].address)));
            left.push(green[at].address.clone());
            continue;
        }
        let moved = green[at].at(switches::blue_address(analysis, at));
        for instance in [&moved].into_iter().chain(unmoved) {
            match own_blocks.contains(without_keys(&instance.address).as_str()) {
                true => transfer.forget(instance, None),
                false => transfer.forget_block(&[instance], None),
            }
        }
    }
    pairing
        .own()
        .filter(|at| analysis.schedule.is_built_first(&green[*at]))
        .for_each(|at| transfer.retire(&green[at], None));
    draft.transfer(&transfer);
    (draft.finish(), transfer.expected.into_iter().map(Expected::perhaps).collect(), left)
}

fn start<'a>(analysis: &Analysis<'a>) -> Draft<'a> {
    let (mut draft, green) = (Draft::new(analysis.green), analysis.pairing.green);
    backend::use_green_state(&mut draft, analysis.blue, analysis.options);
    adoption::drop_imports_of_blue(&mut draft, &analysis.pairing);
    for (block, rename) in &analysis.names.renames {
        let body = draft.body(&green.block(*block).address);
        body.into_iter().for_each(|body| syntax::set(body, rename.argument, &rename.expression));
    }
    switches::relabel(&mut draft, analysis);
    draft
}
