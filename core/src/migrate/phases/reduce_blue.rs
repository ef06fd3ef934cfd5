//! The step that removes blocks from blue, in the way that suits whatever manages blue.

use std::collections::BTreeSet;

use super::backup::back_up;
use super::cloudformation::StackSteps;
use super::script::{after_commands, arguments};
use super::sequence::PhaseBuilder;
use super::terraform::{Run, Terraform};
use crate::migrate::analysis::Analysis;
use crate::migrate::origin::Origin;
use crate::migrate::plan::{Expected, Operation, Step};
use crate::migrate::roots;

/// Reduces blue from the blocks `before` to the blocks `after`. The retired instances of the other blocks are
/// destroyed, after a backup if they hold data or have disks.
pub fn reduce_blue(
    phase: &mut PhaseBuilder,
    analysis: &Analysis<'_>,
    before: &BTreeSet<usize>,
    after: &BTreeSet<usize>,
    text: &str,
) {
    let (pairing, blue, terraform) = (&analysis.pairing, analysis.pairing.blue, Terraform::new(analysis.options));
    let leaving = before.difference(after).flat_map(|block| &blue.block(*block).instances).copied();
    let deleted = BTreeSet::from_iter(leaving.filter(|at| pairing.is_retired(*at)));
    let backups = back_up(phase, pairing, &deleted);
    let step = match analysis.blue {
        Origin::Configuration { stack, .. } => {
            let expected = roots::blue::removal(pairing, before.difference(after).copied()).expected;
            // Green has changed the switches, so a refresh would not find a record that has become weighted.
            let options = if deleted.is_empty() { " -refresh=false" } else { "" }.to_owned();
            let folder = phase.write_root("blue", roots::blue::reduced(analysis, stack, after));
            terraform.apply(text, &folder, Run { options, before_apply: backups, ..Run::expecting(expected) })
        }
        Origin::State { .. } if deleted.is_empty() => return,
        Origin::State { .. } => {
            let folder = phase.write_root("blue", roots::blue::without_configuration(analysis));
            let objects =
                Vec::from_iter(deleted.iter().flat_map(|at| &blue[*at].objects).map(|object| &object.address));
            let options = format!(" -destroy{}", arguments(objects.iter().map(|address| format!("-target={address}"))));
            let expected = objects.iter().map(|address| Expected::required(Operation::Delete, address)).collect();
            terraform.apply(text, &folder, Run { options, before_apply: backups, ..Run::expecting(expected) })
        }
        Origin::CloudFormation(stack) => {
            // In a stack, each block is one instance, and the two have the same position.
            let steps = StackSteps::new(&stack.template, pairing);
            let removed = BTreeSet::from_iter(blue.indices().filter(|at| !after.contains(at)));
            let step = match after.is_empty() {
                true => {
                    let text = format!("{text} This deletes the stack. The resources that it retains keep running.");
                    steps.delete(phase, &(before - &deleted), &deleted, &text)
                }
                false => steps.update(phase, "blue", &steps.staying(), &removed, text),
            };
            after_commands(backups, step)
        }
        Origin::Unmanaged => {
            Step::by_hand("Shut down blue's servers. Delete them once you are sure that nothing needs them.")
        }
    };
    phase.step(step);
}
