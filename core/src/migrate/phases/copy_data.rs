//! The phase that copies blue's data into green's stores.

use super::procedure::fill;
use super::sequence::Sequence;
use crate::catalog;
use crate::migrate::names::Names;
use crate::migrate::pairing::Pairing;
use crate::migrate::plan::{Step, Verdict};
use crate::migrate::text::code;

/// Returns whether any resource has the verdict `copy`. Otherwise there is no such phase.
pub fn add(sequence: &mut Sequence, pairing: &Pairing<'_>, names: &Names) -> bool {
    let copied = Vec::from_iter(pairing.green.indices().filter(|at| pairing[*at].verdict == Verdict::Copy));
    if copied.is_empty() {
        return false;
    }
    let summary = "Blue's data is copied into green's stores. Nothing may write to them from now until green has all \
                   the traffic.";
    let mut phase = sequence.begin("copy-data", "Copy data", summary);
    phase.step(Step::by_hand("Stop all writes to the stores that are copied below."));
    copied.into_iter().for_each(|at| phase.step(copy(pairing, names, at)));
    phase.check("Each copied store has as much data in green as in blue.");
    phase.rollback(Step::by_hand("Allow writes to blue's stores again."));
    sequence.push(phase);
    true
}

/// The step has a command only if the table has one, and all its values are known.
fn copy(pairing: &Pairing<'_>, names: &Names, at: usize) -> Step {
    let instance = &pairing.green[at];
    let text = format!("Copy the data of {} from blue to green.", code(&instance.address));
    let Some(procedure) = catalog::procedure(&instance.type_name) else { return Step::by_hand(text) };
    let name = match names.renames.get(&instance.block) {
        Some(rename) => rename.new_names.get(&at).cloned(),
        None => instance.name(),
    };
    let known = procedure.copy.as_deref().zip(pairing.counterpart(at));
    let command = known.and_then(|(template, blue)| fill(template, blue, name.as_deref()).ok());
    Step { command, ..Step::by_hand(format!("{text} {}", procedure.advice).trim_end()) }
}
