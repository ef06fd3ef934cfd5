//! The phase in which blue gives up the shared resources.

use std::collections::BTreeSet;

use super::cloudformation::StackSteps;
use super::reduce_blue::reduce_blue;
use super::sequence::Sequence;
use super::states;
use super::terraform::Terraform;
use crate::migrate::analysis::Analysis;
use crate::migrate::origin::Origin;
use crate::migrate::plan::{Step, Verdict};
use crate::migrate::retirement::Retirement;
use crate::migrate::roots;
use crate::source::counted;

/// There is no such phase if nothing is shared, or if nothing manages blue.
pub fn add(sequence: &mut Sequence, analysis: &Analysis<'_>, retirement: &Retirement) {
    let (pairing, blue, terraform) = (&analysis.pairing, analysis.pairing.blue, Terraform::new(analysis.options));
    let shared = Vec::from_iter(blue.indices().filter(|at| pairing.of_blue(*at).verdict == Verdict::Share));
    if shared.is_empty() {
        return;
    }
    let summary = format!(
        "Green becomes the owner of the {}, so that retiring blue cannot destroy what green needs. No running resource \
         changes.",
        counted(shared.len(), "shared resource")
    );
    let mut phase = sequence.begin("hand-over", "Hand over", summary);
    let folder = phase.path("blue");
    if analysis.blue.has_state() {
        phase.step(states::save(terraform, &folder));
        let text = "Restore blue's saved state. Then run the rollback of Build green.";
        phase.rollback(Step::with_command(text, states::restore(terraform, &folder)));
    }
    match analysis.blue {
        Origin::Configuration { .. } => {
            let text = "Make blue forget the shared resources. Any that blue still refers to are frozen instead, and \
                        are forgotten later.";
            reduce_blue(&mut phase, analysis, &(0..blue.blocks.len()).collect(), &retirement.after_hand_over, text);
        }
        Origin::State { .. } => {
            phase.write_root("blue", roots::blue::without_configuration(analysis));
            let objects = shared.iter().flat_map(|at| &blue[*at].objects).map(|object| &object.address);
            let text = "Make blue forget the shared resources.";
            phase.step(Step::with_command(text, states::forget(terraform, &folder, objects)));
        }
        Origin::CloudFormation(stack) => {
            let (steps, none) = (StackSteps::new(&stack.template, pairing), BTreeSet::new());
            let text = "Set the deletion policy of the shared and kept resources to `Retain`.";
            let retain = steps.update(&mut phase, "blue", &steps.staying(), &none, text);
            phase.step(retain);
            let restore = steps.update(&mut phase, "rollback", &none, &none, "Deploy the original template again.");
            phase.rollback(restore);
        }
        Origin::Unmanaged => return,
    }
    sequence.push(phase);
}
