//! The two phases that destroy blue: first its compute, and then its data.

use std::collections::BTreeSet;

use super::backup::back_up;
use super::expectations::{self, SwitchUpdate};
use super::reduce_blue::reduce_blue;
use super::sequence::{PhaseBuilder, Sequence};
use super::terraform::{Run, Terraform};
use crate::migrate::analysis::Analysis;
use crate::migrate::origin::Origin;
use crate::migrate::plan::{Expected, Operation, Step, Verdict};
use crate::migrate::replacement::{Effect, Effects, policy};
use crate::migrate::retirement::Retirement;
use crate::migrate::roots;
use crate::migrate::text::listed;
use crate::migrate::traffic::SwitchKind;

pub fn add_compute(
    sequence: &mut Sequence,
    analysis: &Analysis<'_>,
    retirement: &Retirement,
    effects: &Effects,
    obstacles: Vec<String>,
) {
    let (pairing, blue) = (&analysis.pairing, analysis.pairing.blue);
    let summary = "Green gets its final configuration, and blue's retired resources are destroyed. This phase destroys \
                   no data store.";
    let mut phase = sequence.begin("retire-compute", "Retire compute", summary);
    phase.stop_for(obstacles);
    phase.set_green_weight(100);
    phase.end_free_rollback();
    phase.rollback(Step::by_hand(
        "No command can undo this phase. To go back, plan a new migration to blue's old configuration.",
    ));
    apply_final_green(&mut phase, analysis, effects);

    let before = match analysis.blue {
        // The hand-over only changes a stack's deletion policies, so the stack still has all its resources.
        Origin::CloudFormation(_) => &(0..blue.blocks.len()).collect(),
        _ => &retirement.after_hand_over,
    };
    let text = "Destroy blue's retired resources, except for data stores. A machine is destroyed only after its disks \
                are backed up.";
    reduce_blue(&mut phase, analysis, before, &retirement.after_compute, text);

    phase.check("Nothing reads blue's outputs any more.");
    let is_left_over = |at: &usize| {
        retirement.after_data.contains(&blue[*at].block)
            && !matches!(pairing.of_blue(*at).verdict, Verdict::Keep | Verdict::Unknown)
    };
    let left_over = listed(blue.indices().filter(is_left_over).map(|at| &blue[at].address));
    if !left_over.is_empty() {
        phase.check(format!(
            "Never destroy blue as a whole. It still has {left_over}, which its providers or its kept resources need."
        ));
    }
    sequence.push(phase);
}

fn apply_final_green(phase: &mut PhaseBuilder, analysis: &Analysis<'_>, effects: &Effects) {
    let (pairing, mut replaced) = (&analysis.pairing, BTreeSet::new());
    let mut expected = expectations::of_switches(analysis, |SwitchUpdate { kind, blue, green }| match kind {
        SwitchKind::Record => vec![Expected::required(Operation::Delete, &blue.address), green.into_optional()],
        _ => vec![green.into_optional()],
    });
    for at in pairing.green.indices() {
        let operations = expected_of_instance(analysis, at, &effects[at]);
        replaced.extend(pairing[at].blue().filter(|_| expectations::has_replacement(&operations)));
        expected.extend(operations);
    }
    let folder = phase.write_root("green", roots::green::alone(analysis, effects));
    let run = Run { before_apply: back_up(phase, pairing, &replaced), ..Run::expecting(expected) };
    let text = format!(
        "Apply green's final configuration. This takes blue out of any traffic switches, and applies green's settings \
         to the shared resources. From now on, the folder `{folder}` is your configuration."
    );
    phase.step(Terraform::new(analysis.options).apply(text, &folder, run));
}

fn expected_of_instance(analysis: &Analysis<'_>, at: usize, effect: &Effect) -> Vec<Expected> {
    let (pairing, instance) = (&analysis.pairing, &analysis.pairing.green[at]);
    let is_imported = pairing.is_shared(at) && !analysis.reuses_state(at);
    if analysis.schedule.at_retirement.contains(&instance.block) {
        vec![instance.expected(Operation::Create)]
    } else if is_imported && pairing[at].blue().is_none() {
        vec![expectations::update_after_import(Expected::optional(Operation::Update, &instance.address), instance)]
    } else {
        let permission = policy::after_blue_green(pairing, &analysis.traffic, at, effect);
        expectations::of_update(instance, effect, is_imported, permission.may_replace)
    }
}

/// There is no such phase if no store is retired.
pub fn add_data(sequence: &mut Sequence, analysis: &Analysis<'_>, retirement: &Retirement) {
    if retirement.after_compute == retirement.after_data {
        return;
    }
    let summary = "Blue's data stores that you chose to retire, duplicate or copy are backed up, and then destroyed.";
    let mut phase = sequence.begin("retire-data", "Retire data", summary);
    let text =
        "Back up the stores, and then destroy them. The command destroys nothing until every backup is complete.";
    reduce_blue(&mut phase, analysis, &retirement.after_compute, &retirement.after_data, text);
    phase.check(
        "The command stops halfway if a bucket is not empty, or if a store has deletion protection. Make sure that the \
         backup is complete before you empty the bucket or turn the protection off.",
    );
    phase.rollback(Step::by_hand("Create the stores again, and restore their data from the backups."));
    sequence.push(phase);
}
