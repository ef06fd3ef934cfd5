//! The phase of the in-place strategy that deletes blue's CloudFormation stack.

use std::collections::BTreeSet;

use super::backup::back_up;
use super::cloudformation::StackSteps;
use super::script::after_commands;
use super::sequence::Sequence;
use crate::migrate::cloudformation::Template;
use crate::migrate::pairing::Pairing;
use crate::migrate::plan::Step;
use crate::migrate::roots;

pub fn add(sequence: &mut Sequence, pairing: &Pairing<'_>, template: &Template) {
    let summary = "The CloudFormation stack is deleted, together with its retired resources. The resources that green \
                   has adopted, and the kept ones, keep running.";
    let (mut phase, steps) =
        (sequence.begin("release", "Release the stack", summary), StackSteps::new(template, pairing));
    let retired = roots::in_place::retired(pairing);
    let retained = &BTreeSet::from_iter(pairing.blue.indices()) - &retired;

    // This runs even if the given template retains them already, because the deployed one may differ.
    let text = "Set the deletion policy of the adopted and kept resources to `Retain`.";
    let retain = steps.update(&mut phase, "blue", &retained, &BTreeSet::new(), text);
    phase.step(retain);
    let backups = back_up(&mut phase, pairing, &retired);
    let text = "Delete the stack. The command first checks that the deployed template retains those resources.";
    let delete = steps.delete(&mut phase, &retained, &retired, text);
    phase.step(after_commands(backups, delete));

    phase.check("Green's plan has no changes.");
    phase.rollback(Step::by_hand("Import the resources into a new CloudFormation stack."));
    sequence.push(phase);
}
