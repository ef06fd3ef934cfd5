//! The main phase of the in-place strategy. Green takes over the running resources, and changes them.

use std::collections::BTreeSet;

use super::backup::back_up;
use super::sequence::{PhaseBuilder, Sequence};
use super::terraform::{Run, Terraform};
use super::{expectations, states};
use crate::migrate::analysis::Analysis;
use crate::migrate::inventory::Distance;
use crate::migrate::pairing::Pairing;
use crate::migrate::plan::{Expected, Operation, Step, Verdict};
use crate::migrate::replacement::{Effect, Effects, policy};
use crate::migrate::risks::UNKNOWN_INSTANCES;
use crate::migrate::roots;
use crate::migrate::text::{code, listed};

/// `blue_folder` is the root that leads to blue's state. Returns the folder of green's root.
pub fn add(
    sequence: &mut Sequence,
    analysis: &Analysis<'_>,
    effects: &Effects,
    blue_folder: &str,
    obstacles: Vec<String>,
) -> String {
    let (pairing, has_state, terraform) =
        (&analysis.pairing, analysis.blue.has_state(), Terraform::new(analysis.options));
    let how = if has_state { "takes over blue's state" } else { "imports the running resources" };
    let mut phase = sequence.begin(
        "adopt",
        "Adopt",
        format!("Green {how}, and applies all its changes to the live resources at once."),
    );
    phase.stop_for(obstacles);
    phase.set_green_weight(100);

    let transfer = roots::in_place::transfer(analysis);
    let (mut expected, mut destroyed) = (transfer.expected.clone(), BTreeSet::new());
    for at in pairing.green.indices() {
        let operations = expected_of_instance(&mut phase, analysis, at, &effects[at]);
        destroyed.extend(pairing[at].blue().filter(|_| expectations::has_replacement(&operations)));
        expected.extend(operations);
    }
    if has_state {
        destroyed.extend(roots::in_place::retired(pairing));
        phase.stop_for(missing_providers(pairing));
    }
    let can_restore_state = has_state && expected.iter().all(changes_only_state);
    if !can_restore_state {
        phase.end_free_rollback();
    }

    let folder = phase.write_root("green", roots::in_place::root(analysis, effects, &transfer));
    let state_moves = states::move_objects(terraform, &folder, &transfer);
    if state_moves.is_some() && !can_restore_state {
        phase.rollback(Step::by_hand(format!(
            "If green has not been applied yet, undo the moves. In blue's folder, run `state push -force` with {}, and \
             then delete that file.",
            code(states::SAVED)
        )));
    }
    if has_state {
        phase.step(states::save(terraform, &folder));
        state_moves.into_iter().for_each(|step| phase.step(step));
    }
    let run = Run { before_apply: back_up(&mut phase, pairing, &destroyed), ..Run::expecting(expected) };
    let mut text = "Apply green.".to_owned();
    if !run.before_apply.is_empty() {
        text += " The command destroys or replaces nothing until every backup is complete.";
    }
    if !analysis.has_separate_backend() {
        text += &format!(" From now on, the folder `{folder}` is your configuration.");
    }
    phase.step(terraform.apply(text, &folder, run));
    phase
        .check("If `verify` reports a change that is not expected, make green's arguments match the running resource.");
    phase.rollback(if can_restore_state {
        Step::with_command(
            "Restore blue's saved state. No running resource has changed.",
            states::restore(terraform, blue_folder),
        )
    } else if has_state {
        Step::by_hand(
            "Plan a new migration from green back to blue. It creates the deleted resources again, without their data.",
        )
    } else {
        Step::by_hand("Delete green's state, and undo each change that its plan listed.")
    });
    sequence.push(phase);
    folder
}

fn changes_only_state(expected: &Expected) -> bool {
    match expected.operation {
        Operation::Update => expected.attributes.as_ref().is_some_and(Vec::is_empty),
        operation => matches!(operation, Operation::Move | Operation::Forget | Operation::Import),
    }
}

/// What the plan may do to an instance of green, besides moving it. It stops the phase if that would not be safe.
fn expected_of_instance(
    phase: &mut PhaseBuilder,
    analysis: &Analysis<'_>,
    at: usize,
    effect: &Effect,
) -> Vec<Expected> {
    let (pairing, is_imported) = (&analysis.pairing, analysis.is_imported(at));
    let (instance, pair) = (&pairing.green[at], &pairing[at]);
    let import = instance.expected(Operation::Import);
    if pair.blue().is_none() {
        let update = || expectations::update_after_import(instance.expected(Operation::Update), instance);
        return match pair.verdict {
            _ if is_imported => vec![import, update()],
            // Green's own `import` block may have been applied already.
            Verdict::Share => vec![import.into_optional(), update()],
            _ => vec![instance.expected(Operation::Create)],
        };
    }
    let permission = policy::in_place(pairing, at, effect, is_imported);
    let obstacle = match is_imported && !instance.is_single() {
        true => Some(UNKNOWN_INSTANCES.to_owned()),
        false => permission.refusal.map(|refusal| refusal.explain(pairing.green, at, effect)),
    };
    phase.stop_for(obstacle.map(|text| format!("{}: {text}", code(&instance.address))));
    let updates = expectations::of_update(instance, effect, is_imported, permission.may_replace);
    is_imported.then_some(import).into_iter().chain(updates).collect()
}

/// Terraform needs the provider configuration that created an object, even to forget it. To destroy the object, that
/// configuration must also work in the same place.
fn missing_providers(pairing: &Pairing<'_>) -> Option<String> {
    let blue = pairing.blue;
    let lacks_provider = |at: &usize| {
        let provider = blue[*at].place.provider.as_ref().and_then(|address| blue.providers.get_key_value(address));
        provider.is_some_and(|(address, old)| match pairing.green.providers.get(address) {
            Some(new) => new.distance(old) != Distance::Same && pairing.of_blue(*at).verdict == Verdict::Retire,
            // The default configuration, such as `provider.aws`, exists even without a block.
            None => address.split('.').count() != 2,
        })
    };
    let only_in_blue = blue.indices().filter(|at| pairing.of_blue(*at).green().is_none());
    let names = listed(only_in_blue.filter(lacks_provider).map(|at| &blue[at].address));
    (!names.is_empty()).then(|| {
        format!(
            "Green has no provider configuration that can reach {names}. Keep blue's `provider` block in green for \
             now, or use blue-green."
        )
    })
}
