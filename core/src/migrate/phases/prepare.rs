//! The first phase of both strategies. It checks that blue is what Twinform has read.

use super::cloudformation::StackSteps;
use super::sequence::Sequence;
use super::terraform::Terraform;
use crate::migrate::analysis::Analysis;
use crate::migrate::origin::Origin;
use crate::migrate::plan::{Risk, Step, Strategy};
use crate::migrate::text::listed;
use crate::migrate::traffic::SwitchKind;
use crate::migrate::{cloudformation, roots};

/// Returns the folder of blue's root, which exists if blue has a state.
pub fn add(sequence: &mut Sequence, analysis: &Analysis<'_>, strategy: Strategy) -> String {
    let summary = "This phase checks that the running infrastructure is what Twinform has read. It changes nothing.";
    let (mut phase, terraform) = (sequence.begin("prepare", "Prepare", summary), Terraform::new(analysis.options));
    let step = match analysis.blue {
        Origin::Configuration { stack, .. } => {
            let folder = phase.write_root("blue", roots::blue::unchanged(analysis, stack));
            terraform.expect_no_change("Check that blue's plan has no changes.", &folder)
        }
        Origin::State { .. } => {
            let folder = phase.write_root("blue", roots::blue::without_configuration(analysis));
            phase.check(
                "The state file that you gave is blue's live state. If it is only a copy of a remote state, write that \
                 backend into each `blue` folder.",
            );
            let list = terraform.after_init(&folder, [format!("{} state list", terraform.at(&folder))]);
            Step::with_command("Check that this command lists blue's resources.", list)
        }
        Origin::CloudFormation(stack) => {
            phase.stop_for(cloudformation::listing_risks(&stack.template).iter().map(Risk::sentence));
            phase.check("The template that you gave is the one that is deployed.");
            let text = "Check that no operation is running on the stack, and that it still has the listed resources.";
            StackSteps::new(&stack.template, &analysis.pairing).confirm(&mut phase, text)
        }
        Origin::Unmanaged => Step::by_hand(
            "Check that the zone and the records in green's configuration exist in Route 53, and point to blue.",
        ),
    };
    phase.step(step);
    phase.check("Blue's pipelines are paused. Nothing but this runbook may change blue from now on.");

    let records = analysis.traffic.of_kind(SwitchKind::Record);
    let records = listed(records.map(|switch| &analysis.pairing.green.block(switch.block).address));
    if strategy == Strategy::BlueGreen && !records.is_empty() {
        phase.check(format!("The TTL of {records} is low. A rollback takes that long to reach every client."));
    }
    let folder = phase.path("blue");
    sequence.push(phase);
    folder
}
