//! The phase of the in-place strategy that moves the state to green's backend.

use super::sequence::Sequence;
use super::states;
use super::terraform::{Run, Terraform};
use crate::migrate::analysis::Analysis;
use crate::migrate::plan::Step;
use crate::migrate::replacement::Effects;
use crate::migrate::roots;
use crate::migrate::transfer::Transfer;

/// `old` is the folder of the root that still uses blue's backend.
pub fn add(sequence: &mut Sequence, analysis: &Analysis<'_>, effects: &Effects, old: &str) {
    let summary = "The state moves from blue's backend to green's. No running resource changes.";
    let (mut phase, terraform) =
        (sequence.begin("change-backend", "Change the backend", summary), Terraform::new(analysis.options));
    let new = &phase.write_root("green", roots::in_place::in_own_backend(analysis, effects));

    let copy = states::copy(terraform, old, new, &[], &Transfer::default());
    phase.step(Step::with_command("Copy the state to green's backend.", copy));
    let text =
        format!("Check that green's plan has no changes. From now on, the folder `{new}` is your configuration.");
    phase.step(terraform.apply(text, new, Run::default()));
    let text = "Empty the state in blue's backend, so that each resource has only one owner.";
    phase.step(Step::with_command(text, states::empty(terraform, old, new)));

    let text = "Copy the state back to blue's backend. The command does nothing if that still has its state.";
    phase.rollback(Step::with_command(text, states::copy_if_empty(terraform, new, old)));
    phase.rollback(Step::with_command("Empty the state in green's backend.", states::empty(terraform, new, old)));
    sequence.push(phase);
}
