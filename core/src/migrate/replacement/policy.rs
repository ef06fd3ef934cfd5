//! Decides whether a change may replace a running resource. No other file makes this decision.
//!
//! A replacement deletes the resource, so a protected one is replaced only if the user's verdict says so. The exception
//! is a switch that holds no data, which loses nothing when it gets another target.

use super::effect::{Effect, drops_replica};
use super::refusal::Refusal;
use crate::migrate::pairing::{Pair, Pairing};
use crate::migrate::plan::{Replacement, Verdict};
use crate::migrate::traffic::Traffic;

/// A replacement can be neither allowed nor refused. Then the phase runs, and `verify` stops it if Terraform plans one.
pub struct Permission {
    /// `verify` accepts a replacement of the instance.
    pub may_replace: bool,
    /// Why the phase must stop until the user decides.
    pub refusal: Option<Refusal>,
}

/// The permission for an instance of green that has a counterpart in blue, in the in-place strategy.
pub fn in_place(pairing: &Pairing<'_>, at: usize, effect: &Effect, is_imported: bool) -> Permission {
    let (instance, pair) = (&pairing.green[at], &pairing[at]);
    let is_allowed = is_exempt_from_protection(pairing, at, effect, instance.has("switch"));
    let refusal = if is_imported && effect.replacement == Replacement::Likely {
        Some(Refusal::Imported)
    } else if pair.verdict == Verdict::Keep && !instance.is_protected() && effect.replacement > Replacement::No {
        Some(Refusal::Kept)
    } else {
        protect(pairing, at, effect).filter(|_| !is_allowed)
    };
    Permission { may_replace: !is_imported && (!instance.is_protected() || is_allowed), refusal }
}

/// The permission for an instance of green in the last apply of blue-green.
pub fn after_blue_green(pairing: &Pairing<'_>, traffic: &Traffic, at: usize, effect: &Effect) -> Permission {
    if !pairing.is_shared(at) {
        // Green has built this instance from its final arguments, so a replacement would be a surprise.
        return Permission { may_replace: false, refusal: None };
    }
    let instance = &pairing.green[at];
    let switch = traffic.kind_of(instance.block);
    let may_replace = match switch {
        // Twinform has already pointed this switch at green.
        Some(Ok(_)) => false,
        Some(Err(_)) => !instance.may_hold_data(),
        None => !instance.is_protected(),
    };
    let is_allowed = is_exempt_from_protection(pairing, at, effect, switch.is_some());
    Permission { may_replace, refusal: protect(pairing, at, effect).filter(|_| !is_allowed) }
}

/// Whether the user chose the verdict that allows the replacement of a protected resource.
pub fn is_chosen_for_replacement(pair: &Pair) -> bool {
    pair.is_chosen && pair.verdict == Verdict::Duplicate
}

/// Whether the user chose `share` for a protected resource that would be replaced. It then stays as it is.
pub(super) fn ignores_forcing_changes(pairing: &Pairing<'_>, at: usize, effect: &Effect) -> bool {
    let is_chosen_to_stay = pairing[at].is_chosen && pairing[at].verdict == Verdict::Share;
    is_chosen_to_stay && effect.replacement == Replacement::Likely && pairing.green[at].is_protected()
}

/// The replacement that the dependents of an instance must allow for. They can ignore an uncertain replacement of a
/// protected resource, because `verify` would refuse that plan.
pub(super) fn replacement_seen_by_dependents(pairing: &Pairing<'_>, at: usize, effect: &Effect) -> Replacement {
    let is_protected = pairing.green[at].is_protected() && pairing[at].verdict != Verdict::Duplicate;
    if is_protected && effect.replacement < Replacement::Likely { Replacement::No } else { effect.replacement }
}

fn is_exempt_from_protection(pairing: &Pairing<'_>, at: usize, effect: &Effect, is_switch: bool) -> bool {
    let follows_new_target = is_switch && !pairing.green[at].may_hold_data() && !effect.causes.is_empty();
    is_chosen_for_replacement(&pairing[at]) || follows_new_target
}

/// The refusal for a protected resource that would be replaced.
fn protect(pairing: &Pairing<'_>, at: usize, effect: &Effect) -> Option<Refusal> {
    let instance = &pairing.green[at];
    if effect.replacement != Replacement::Likely || !instance.is_protected() {
        return None;
    }
    let is_dropped_replica =
        |path: &String| pairing.counterpart(at).is_some_and(|blue| drops_replica(blue, instance, path));
    Some(if effect.forcing.iter().all(is_dropped_replica) { Refusal::DropsReplica } else { Refusal::Protected })
}
