//! Recommends blue-green or in place, and gives the reasons.

use super::pairing::Pairing;
use super::plan::{Change, ChangeKind, Risk, Strategy, Verdict};
use super::text::listed;
use super::traffic::Traffic;
use crate::catalog::Role;
use crate::source::counted;

/// `is_copy` says that green is blue's own configuration.
pub fn recommend(
    pairing: &Pairing<'_>,
    traffic: &Traffic,
    changes: &[Change],
    risks: &[Risk],
    is_copy: bool,
) -> (Strategy, Vec<String>) {
    match reason_for_in_place(pairing, traffic, changes, risks) {
        Some(reason) => (Strategy::InPlace, vec![reason]),
        None => (Strategy::BlueGreen, reasons_for_blue_green(pairing, traffic, changes, is_copy)),
    }
}

fn reason_for_in_place(pairing: &Pairing<'_>, traffic: &Traffic, changes: &[Change], risks: &[Risk]) -> Option<String> {
    let blocked = Vec::from_iter(risks.iter().filter(|risk| risk.blocks_build).flat_map(|risk| &risk.address));
    Some(if !pairing.ambiguities.is_empty() {
        "Twinform cannot tell yet which resources are the same in blue and green. Answer the questions among the \
         risks, and plan again."
            .to_owned()
    } else if pairing.own().next().is_none() && changes.iter().all(|change| change.kind == ChangeKind::Moved) {
        only_addresses_change(pairing, changes.len())
    } else if !pairing.own().any(|at| pairing.green[at].role() == Some(Role::Compute)) {
        "No compute resource changes, so green has nothing to run beside blue.".to_owned()
    } else if traffic.switches.is_empty() {
        "No shared listener, record or service can send traffic to green, so blue-green would not make a rollback \
         easier."
            .to_owned()
    } else if !blocked.is_empty() {
        format!("Green cannot be built safely beside blue, because of {}. The risks explain why.", listed(blocked))
    } else {
        return None;
    })
}

fn only_addresses_change(pairing: &Pairing<'_>, moved: usize) -> String {
    let is_certain = pairing.pairs.iter().all(|pair| pair.differences.is_empty() && pair.predecessor.is_none());
    let opening = match is_certain {
        true => "No running resource changes.",
        false => "Twinform found no change to a running resource, but it could not compare every argument.",
    };
    match moved {
        0 => opening.to_owned(),
        count => format!("{opening} Green only changes the address of {}.", counted(count, "resource")),
    }
}

fn reasons_for_blue_green(pairing: &Pairing<'_>, traffic: &Traffic, changes: &[Change], is_copy: bool) -> Vec<String> {
    let (green, mut reasons) = (pairing.green, Vec::new());
    let is_own = |change: &&Change| green.find(&change.address).is_some_and(|at| !pairing.is_shared(at));
    let changed = changes.iter().filter(is_own).filter(|change| change.kind != ChangeKind::Moved);
    let changed = Vec::from_iter(changed.map(|change| &change.address));
    if !changed.is_empty() {
        reasons.push(format!("Green changes {}. You can test that before green gets any traffic.", listed(changed)));
    }
    if is_copy {
        reasons.push("Green is a copy of blue, so only blue-green builds any new resource.".to_owned());
    }
    reasons.push(match traffic.has_weights() {
        true => "The traffic moves to green in steps, and you can move it back by changing one variable.".to_owned(),
        false => "All traffic moves to green at once. Blue keeps running, so you can move it back.".to_owned(),
    });
    let built = counted(pairing.own().count(), "resource");
    let retired = pairing.blue.indices().filter(|at| pairing.is_retired(*at)).count();
    reasons.push(format!("Blue-green creates {built} in green, and destroys {retired} in blue at the end."));
    let copied = green.indices().filter(|at| pairing[*at].verdict == Verdict::Copy);
    let copied = Vec::from_iter(copied.map(|at| &green[at].address));
    if !copied.is_empty() {
        let names = listed(copied);
        reasons.push(format!("You must stop all writes to copy {names}. The in-place strategy does not need that."));
    }
    reasons
}
