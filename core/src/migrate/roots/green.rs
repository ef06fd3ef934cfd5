//! Green's configuration in blue-green, from its first apply to its last.

use std::collections::BTreeSet;

use super::draft::{Draft, Root};
use super::switches::{self, Position, address_of_blue_object};
use super::{adoption, backend, labels, syntax};
use crate::config::Kind;
use crate::migrate::analysis::Analysis;
use crate::migrate::moves::without_keys;
use crate::migrate::plan::{Expected, Operation};
use crate::migrate::replacement::Effects;
use crate::migrate::transfer::{Target, Transfer};

/// How far blue-green has come while both sides run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// The first apply, which also moves and imports the shared resources.
    Build,
    /// The rollback of the build has put the switches back as they were.
    SwitchesRestored,
    Shifting,
    /// Green has all the traffic, and also the resources that take live work.
    Shifted,
}

/// The root that destroys green's own instances, and forgets the shared ones.
pub struct Teardown {
    pub root: Root,
    pub expected: Vec<Expected>,
    /// The shared instances that are still in the state afterwards, because providers read them.
    pub remaining: Vec<String>,
}

/// Moves the shared instances in green's copy of blue's state to the addresses that green uses.
pub fn transfer(analysis: &Analysis<'_>) -> Transfer {
    let (pairing, mut transfer) = (&analysis.pairing, Transfer::default());
    let target = Target { stack: analysis.green, inventory: pairing.green };
    for at in pairing.shared() {
        if let Some(blue) = pairing.counterpart(at).filter(|_| analysis.reuses_state(at)) {
            transfer.take_over(blue, &address_of_blue_object(analysis, at), target);
        }
    }
    transfer
}

/// Green while both sides run. The shared resources are in its state, but it changes only the weights of the switches.
pub fn beside_blue(analysis: &Analysis<'_>, stage: Stage) -> Root {
    let (mut draft, Analysis { pairing, traffic, schedule, .. }) = (common_draft(analysis), analysis);
    for (position, block) in pairing.green.blocks.iter().enumerate() {
        let shared = block.instances.iter().filter(|at| pairing.is_shared(**at)).count();
        if shared > 0 && !traffic.is_automatic_switch(position) {
            draft.freeze(&block.address, shared == block.instances.len());
        }
    }
    if matches!(stage, Stage::Build | Stage::SwitchesRestored) {
        draft.add_transfer(&transfer(analysis));
        for at in pairing.shared().filter(|at| analysis.is_imported(*at)) {
            adoption::import(&mut draft, pairing, at, &address_of_blue_object(analysis, at));
        }
    }
    let delayed = schedule.at_retirement.iter().chain(schedule.at_shift.iter().filter(|_| stage != Stage::Shifted));
    let delayed = BTreeSet::from_iter(delayed.map(|block| pairing.green.block(*block).address.as_str()));
    if !delayed.is_empty() {
        draft.prune(&delayed);
    }
    switches::set(
        &mut draft,
        analysis,
        if stage == Stage::SwitchesRestored { Position::Blue } else { Position::Weighted },
    );
    draft.finish()
}

/// Green's final configuration, for when blue is gone.
pub fn alone(analysis: &Analysis<'_>, effects: &Effects) -> Root {
    let (mut draft, pairing) = (common_draft(analysis), &analysis.pairing);
    adoption::protect(&mut draft, pairing, effects, |at| pairing.is_shared(at));
    switches::set(&mut draft, analysis, Position::Green);
    draft.finish()
}

pub fn teardown(analysis: &Analysis<'_>) -> Teardown {
    let (mut draft, pairing, green) = (common_draft(analysis), &analysis.pairing, analysis.pairing.green);
    let staying = green.with_dependencies(green.read_by_providers.iter().copied());
    let gone = green.blocks.iter().enumerate().filter(|(position, _)| !staying.contains(position));
    draft.prune(&gone.map(|(_, block)| block.address.as_str()).collect());
    draft.modules.drop_moves_and_imports();
    draft.drop_root_blocks(|block| matches!(block.kind, Kind::Removed | Kind::Import));
    staying.iter().for_each(|block| draft.freeze(&green.block(*block).address, true));

    let own_blocks = BTreeSet::from_iter(pairing.own().map(|at| green.block_of(at).address.as_str()));
    let (mut transfer, mut remaining) = (Transfer::default(), Vec::new());
    for at in pairing.shared() {
        // The build may have stopped before it moved anything, so the object may still be at blue's address.
        let unmoved =
            pairing.counterpart(at).filter(|blue| analysis.reuses_state(at) && green.find(&blue.address).is_none());
        if staying.contains(&green[at].block) {
            if let Some(blue) = unmoved {
                transfer.moves.push((blue.address.clone(), green[at].address.clone()));
                transfer.expected.push(Expected::optional(Operation::Move, &green[at].address));
            }
            remaining.push(green[at].address.clone());
            continue;
        }
        let moved = green[at].with_address(address_of_blue_object(analysis, at));
        for instance in [&moved].into_iter().chain(unmoved) {
            match own_blocks.contains(without_keys(&instance.address).as_str()) {
                true => transfer.forget(instance, None),
                false => transfer.forget_block(&[instance], None),
            }
        }
    }
    for instance in pairing.own().map(|at| &green[at]).filter(|instance| analysis.schedule.is_built_first(instance)) {
        transfer.retire(instance, None);
    }
    draft.add_transfer(&transfer);
    let expected = transfer.expected.into_iter().map(Expected::into_optional).collect();
    Teardown { root: draft.finish(), expected, remaining }
}

/// Green with the edits that every stage needs: its own state, its new names, and its new labels.
fn common_draft<'a>(analysis: &Analysis<'a>) -> Draft<'a> {
    let (mut draft, Analysis { pairing, traffic, options, .. }) = (Draft::new(analysis.green), analysis);
    backend::use_green_state(&mut draft, analysis.blue, options);
    adoption::drop_imports_of_blue(&mut draft, pairing);
    for (block, rename) in &analysis.names.renames {
        draft.edit(&pairing.green.block(*block).address, |body| syntax::set(body, rename.argument, &rename.expression));
    }
    labels::relabel(&mut draft, pairing, traffic, &options.suffix);
    draft
}
