//! The risks of the shared resources, which are frozen until blue is retired.

use std::collections::BTreeSet;

use crate::catalog::Role;
use crate::migrate::analysis::Analysis;
use crate::migrate::pairing::Pairing;
use crate::migrate::plan::{Risk, RiskCode};
use crate::migrate::replacement::{Effects, Refusal, policy};
use crate::migrate::text::listed;

/// Both strategies stop with this text, if they would have to import instances that are not known.
pub const UNKNOWN_INSTANCES: &str = "Twinform cannot import it, because it does not know which instances it has. Give \
                                     the values of the variables that its `count` or `for_each` uses.";

/// `effects` are those of the last apply of blue-green.
pub fn find(analysis: &Analysis<'_>, effects: &Effects) -> Vec<Risk> {
    let (Analysis { pairing, traffic, .. }, mut risks) = (analysis, Vec::new());
    let is_anything_built = pairing.own().next().is_some();
    for at in pairing.shared() {
        let (instance, effect) = (&pairing.green[at], &effects[at]);
        if !instance.is_single() && pairing[at].blue().is_some() && !analysis.reuses_state(at) {
            risks.push(Risk::at(&instance.address, RiskCode::CannotImport, UNKNOWN_INSTANCES).stopping_build());
        }
        if !instance.is_single() && effect.arguments.iter().any(|path| instance.is_module() || path == "count") {
            let text = format!(
                "Green changes its {}, and Twinform cannot delay that change until blue is retired. Make the change in \
                 blue first.",
                listed(&effect.arguments)
            );
            risks.push(Risk::at(&instance.address, RiskCode::CannotFreeze, text).stopping_build());
        }
        if let Some(refusal) = policy::after_blue_green(pairing, traffic, at, effect).refusal {
            let code = if refusal == Refusal::DropsReplica {
                RiskCode::ReplicaDropped
            } else {
                RiskCode::ProtectedReplacement
            };
            let text = refusal.explain(pairing.green, at, effect);
            risks.push(Risk::at(&instance.address, code, text).stopping_retirement());
        }
        if traffic.kind_of(instance.block).is_none() {
            risks.extend(of_delayed_change(pairing, at, is_anything_built));
        }
    }
    risks
}

/// A frozen resource gets green's arguments late, and green's own resources may need them sooner.
fn of_delayed_change(pairing: &Pairing<'_>, at: usize, is_anything_built: bool) -> Option<Risk> {
    let (green, address) = (pairing.green, &pairing.green[at].address);
    let inputs = green[at].inputs().map(|input| input.instance);
    let own_inputs = BTreeSet::from_iter(inputs.filter(|other| !pairing.is_shared(*other)));
    let is_duplicated_anchor =
        |other: &usize| green[*other].role() == Some(Role::Anchor) && pairing[*other].blue().is_some();
    let names = listed(own_inputs.iter().map(|other| &green[*other].address));
    if own_inputs.iter().any(is_duplicated_anchor) {
        let text = format!(
            "It is shared, but it uses {names}, which green builds again. It cannot move there. Share all of these \
             resources, or duplicate all of them."
        );
        Some(Risk::at(address, RiskCode::SharedInDuplicate, text).stopping_retirement())
    } else if !own_inputs.is_empty() {
        let text = format!(
            "In blue-green, it starts to use green's {names} only when blue is retired. If green needs that sooner, \
             make the change in blue first."
        );
        Some(Risk::at(address, RiskCode::FrozenReference, text))
    } else {
        let text = "In blue-green, it gets green's arguments only when blue is retired. If green needs them sooner, \
                    make the change in blue first.";
        (is_anything_built && pairing[at].is_changed()).then(|| Risk::at(address, RiskCode::FrozenChange, text))
    }
}
