//! The operations that a step expects on the running resources.

use crate::migrate::analysis::Analysis;
use crate::migrate::inventory::Instance;
use crate::migrate::plan::{Expected, Operation, Replacement};
use crate::migrate::replacement::Effect;
use crate::migrate::roots::address_of_blue_object;
use crate::migrate::traffic::SwitchKind;

/// The updates that move the traffic of one instance of a switch.
pub struct SwitchUpdate {
    pub kind: SwitchKind,
    /// The update of the record that has blue's target. Only a record has such a second instance.
    pub blue: Expected,
    pub green: Expected,
}

/// What a plan may do to a running instance as it gets green's arguments. `replacement::policy` decides `may_replace`.
pub fn of_update(instance: &Instance, effect: &Effect, is_imported: bool, may_replace: bool) -> Vec<Expected> {
    let optional = |operation| instance.expected(operation).into_optional();
    let (mut expected, changes) = (Vec::new(), !effect.arguments.is_empty());
    if instance.is_module() {
        // It is not known what its inputs change inside it, so nothing in it may be deleted or replaced.
        return if changes { vec![optional(Operation::Update), optional(Operation::Create)] } else { expected };
    }
    if changes || is_imported {
        expected.push(Expected { is_imported, ..optional(Operation::Update).changing(effect.attributes()) });
    }
    if may_replace && effect.replacement > Replacement::No {
        expected.push(optional(Operation::Replace));
    }
    if !instance.is_single() && effect.arguments.contains("count") {
        expected.push(optional(Operation::Create));
        if !instance.is_protected() && !instance.has("disks") {
            expected.push(optional(Operation::Delete));
        }
    }
    expected
}

/// An imported instance that has no counterpart was never compared, so an update may change any of its arguments.
pub fn update_after_import(update: Expected, instance: &Instance) -> Expected {
    Expected { is_imported: true, ..update.into_optional().changing(instance.argument_names()) }
}

pub fn has_replacement(expected: &[Expected]) -> bool {
    expected.iter().any(|expected| expected.operation == Operation::Replace)
}

/// Collects what `select` returns for each instance of each automatic switch.
pub fn of_switches(analysis: &Analysis<'_>, select: impl Fn(SwitchUpdate) -> Vec<Expected>) -> Vec<Expected> {
    let (green, mut expected) = (analysis.pairing.green, Vec::new());
    for (switch, kind) in analysis.traffic.automatic() {
        for at in &green.block(switch.block).instances {
            let update = |address: &str| Expected {
                is_imported: !analysis.reuses_state(*at),
                ..Expected::required(Operation::Update, address).changing(switch.moving_arguments().iter().copied())
            };
            let blue = update(&address_of_blue_object(analysis, *at));
            expected.extend(select(SwitchUpdate { kind, blue, green: update(&green[*at].address) }));
        }
    }
    expected
}
