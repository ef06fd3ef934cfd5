//! The phase that builds green beside blue, and its rollback.

use std::collections::BTreeSet;

use super::expectations::{self, SwitchUpdate};
use super::script::{after_commands, arguments, require};
use super::sequence::{PhaseBuilder, Sequence};
use super::shift::{SERVED_MARKER, has_own_stores, write_weighted_root};
use super::states;
use super::terraform::{Run, Terraform};
use crate::migrate::analysis::Analysis;
use crate::migrate::plan::{Expected, Operation, Step};
use crate::migrate::roots::green::{Stage, Teardown};
use crate::migrate::roots::{self, address_of_blue_object};
use crate::migrate::traffic::SwitchKind;
use crate::migrate::transfer::Transfer;
use crate::source::counted;

/// `blue_folder` is the root that leads to blue's state.
pub fn add(sequence: &mut Sequence, analysis: &Analysis<'_>, blue_folder: &str, obstacles: Vec<String>) {
    let (pairing, terraform) = (&analysis.pairing, Terraform::new(analysis.options));
    let own = pairing.own().map(|at| &pairing.green[at]);
    let built = Vec::from_iter(own.filter(|instance| analysis.schedule.is_built_first(instance)));
    let summary = format!(
        "Green creates {} of its own, and shares {} with blue. The shared resources are frozen, so green cannot change \
         their settings. Green gets no traffic yet.",
        counted(built.len(), "resource"),
        pairing.shared().count()
    );
    let mut phase = sequence.begin("build-green", "Build green", summary);
    phase.stop_for(obstacles);

    let transfer = roots::green::transfer(analysis);
    let mut expected = transfer.expected.clone();
    expected.extend(built.iter().map(|instance| instance.expected(Operation::Create)));
    expected.extend(imports(analysis));
    expected.extend(expectations::of_switches(analysis, |SwitchUpdate { kind, blue, green }| match kind {
        SwitchKind::Record => vec![blue, Expected::required(Operation::Create, &green.address)],
        SwitchKind::Listener => vec![green],
        SwitchKind::Selector => vec![green.into_optional()],
    }));
    let root = roots::green::beside_blue(analysis, Stage::Build);
    let folder = write_weighted_root(&mut phase, &analysis.traffic, "green", root, 0);
    if let Some(left_out) = left_out_of_copy(analysis) {
        let text = "Copy the shared resources from blue's state into green's state. Blue's state does not change.";
        phase.step(Step::with_command(text, states::copy(terraform, blue_folder, &folder, &left_out, &transfer)));
    }
    phase.step(terraform.apply("Apply green.", &folder, Run::expecting(expected)));
    phase.check("Green is healthy, and answers requests that you send to it directly.");

    // The build may have stopped halfway, so its rollback requires no operation.
    if analysis.traffic.has_automatic_switch() {
        restore_switches(&mut phase, analysis, transfer);
    }
    destroy_green(&mut phase, analysis);
    sequence.push(phase);
}

/// The addresses in blue's state that green must not get. `None` if green takes nothing from that state.
fn left_out_of_copy<'a>(analysis: &Analysis<'a>) -> Option<Vec<&'a str>> {
    let (pairing, blue) = (&analysis.pairing, analysis.pairing.blue);
    let is_copied = |at: &usize| {
        pairing.of_blue(*at).green().is_some_and(|green| pairing.is_shared(green) && analysis.reuses_state(green))
    };
    let (copied, left_out): (Vec<_>, Vec<_>) = blue.indices().partition(is_copied);
    (!copied.is_empty()).then(|| left_out.into_iter().flat_map(|at| blue[at].state_addresses()).collect())
}

/// The imports of the shared instances that are not in the copy of blue's state.
fn imports(analysis: &Analysis<'_>) -> Vec<Expected> {
    let import = |at: usize| {
        let import = analysis.pairing.green[at].expected_at(Operation::Import, &address_of_blue_object(analysis, at));
        if analysis.is_imported(at) { import } else { import.into_optional() }
    };
    analysis.pairing.shared().filter(|at| !analysis.reuses_state(*at)).map(import).collect()
}

/// The plan targets only the switches, so that it does not create what the build had not yet created. Terraform then
/// requires both ends of each move as targets too, and plans everything that the targets depend on.
fn restore_switches(phase: &mut PhaseBuilder, analysis: &Analysis<'_>, transfer: Transfer) {
    let (pairing, green) = (&analysis.pairing, analysis.pairing.green);
    let mut expected = expectations::of_switches(analysis, |SwitchUpdate { kind, blue, green }| match kind {
        SwitchKind::Record => vec![blue, Expected::required(Operation::Delete, &green.address)],
        _ => vec![green],
    });
    expected.extend(transfer.expected);
    let targets = expected.iter().map(|expected| &expected.address).chain(&transfer.origins);
    let options = arguments(BTreeSet::from_iter(targets.map(|address| format!("-target={address}"))));

    let is_switch = |at: &usize| analysis.traffic.is_automatic_switch(green[*at].block);
    let is_moved = |at: &usize| pairing.counterpart(*at).is_some_and(|blue| transfer.origins.contains(&blue.address));
    let dependencies = pairing.shared().filter(is_switch).flat_map(|at| &green[at].dependencies);
    let needed = dependencies.map(|dependency| dependency.instance).filter(|at| pairing.is_shared(*at));
    let moved = pairing.shared().filter(|at| is_moved(at) && !is_switch(at));
    let planned = green.with_dependencies(needed.chain(moved).map(|at| green[at].block));
    let own = pairing.own().filter(|at| planned.contains(&green[*at].block));
    expected.extend(own.map(|at| green[at].expected(Operation::Create)));
    expected.extend(imports(analysis));

    let folder = phase.write_root("rollback-switches", roots::green::beside_blue(analysis, Stage::SwitchesRestored));
    let run = Run { options, ..Run::expecting(expected.into_iter().map(Expected::into_optional).collect()) };
    let text = "Put the traffic switches back as they were before the migration.";
    phase.rollback(Terraform::new(analysis.options).apply(text, &folder, run));
}

fn destroy_green(phase: &mut PhaseBuilder, analysis: &Analysis<'_>) {
    let (Teardown { root, expected, remaining }, terraform) =
        (roots::green::teardown(analysis), Terraform::new(analysis.options));
    let folder = phase.write_root("rollback-green", root);
    let text = "Destroy green's own resources. Green forgets the shared resources, which keep running.";
    let guard = has_own_stores(&analysis.pairing).then(|| {
        let message = format!(
            "Green has served, so its own stores may hold new data. Back them up, and then delete {SERVED_MARKER}."
        );
        require(&format!("test ! -e {SERVED_MARKER}"), &message)
    });
    phase.rollback(after_commands(guard, terraform.apply(text, &folder, Run::expecting(expected))));
    if !remaining.is_empty() {
        let text = "Make green forget the shared resources that its providers read. They keep running.";
        phase.rollback(Step::with_command(text, states::forget(terraform, &folder, remaining)));
    }
}
