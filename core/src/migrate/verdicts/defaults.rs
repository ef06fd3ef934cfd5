//! The first verdict of each pair, from that pair alone. A resource is left alone unless acting is needed and safe.

use crate::catalog::Role;
use crate::migrate::pairing::{Members, Pair, Pairing};
use crate::migrate::plan::Verdict;
use crate::migrate::stack::Stack;

/// With `is_copy`, compute is built again even if it is the same on both sides.
pub fn assign(pairing: &mut Pairing<'_>, green: &Stack, is_copy: bool) {
    for position in 0..pairing.pairs.len() {
        let (verdict, reason) = match pairing[position].members {
            Members::Green(at) => of_green_only(pairing, at, green),
            Members::Blue(at) => of_blue_only(pairing, at, green),
            Members::Both { .. } => of_both(pairing, &pairing[position], is_copy),
        };
        pairing[position].set_verdict(verdict, reason);
    }
}

fn of_green_only(pairing: &Pairing<'_>, at: usize, green: &Stack) -> (Verdict, &'static str) {
    if pairing[at].predecessor.is_some() {
        (Verdict::Share, "It exists already. Blue has it under another type, or inside another resource.")
    } else if green.calls.imports(&pairing.green.block_of(at).address) {
        (Verdict::Share, "Green has an `import` block for it.")
    } else {
        (Verdict::New, "Only green has it.")
    }
}

fn of_blue_only(pairing: &Pairing<'_>, at: usize, green: &Stack) -> (Verdict, &'static str) {
    let instance = &pairing.blue[at];
    if green.calls.forgets(&pairing.blue.block_of(at).address) {
        return (Verdict::Keep, "Green has a `removed` block that leaves it running.");
    }
    match instance.role() {
        None => (Verdict::Unknown, "Only blue has it, and Twinform does not know its type."),
        _ if instance.may_hold_data() => (Verdict::Keep, "Only blue has it, but it holds data."),
        _ if instance.prevents_destroy => (Verdict::Keep, "Only blue has it, but it has `prevent_destroy`."),
        Some(Role::Anchor) => (Verdict::Keep, "Only blue has it, but other systems may depend on it."),
        Some(Role::Part) if pairing.blue.owner(at).is_none() => {
            (Verdict::Keep, "Only blue has it, but it is a part of a resource that blue does not manage.")
        }
        Some(_) => (Verdict::Retire, "Only blue has it, and nothing that stays needs it."),
    }
}

fn of_both(pairing: &Pairing<'_>, pair: &Pair, is_copy: bool) -> (Verdict, &'static str) {
    let (instance, prevents_destroy) = (pairing.instance(pair), pairing.prevents_destroy(pair));
    let is_compute = instance.role() == Some(Role::Compute);
    if pair.is_changed() && prevents_destroy {
        (Verdict::Share, "It changes, but it has `prevent_destroy`, so no second one is built.")
    } else if is_compute && pair.is_changed() {
        (Verdict::Duplicate, "It is compute that changes, so green builds a new one beside blue's.")
    } else if is_compute && is_copy && !prevents_destroy {
        (Verdict::Duplicate, "Green is a copy of blue, so it builds its own compute.")
    } else if pair.differences.is_empty() {
        (Verdict::Share, "It is the same in blue and green.")
    } else if !pair.differences.iter().any(|difference| difference.is_certain) {
        (Verdict::Share, "Twinform found no difference, but could not compare every argument.")
    } else if instance.may_hold_data() && instance.role().is_some() {
        (Verdict::Share, "It changes, but it holds data, so no second one is built.")
    } else {
        (Verdict::Share, "The change is applied to the running resource.")
    }
}
