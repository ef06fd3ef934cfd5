//! The phases that move the traffic to green, and the phase in which green then runs alone.

use super::expectations::{self, SwitchUpdate};
use super::sequence::{PhaseBuilder, Sequence};
use super::terraform::{Run, Terraform};
use crate::catalog::Role;
use crate::migrate::analysis::Analysis;
use crate::migrate::pairing::Pairing;
use crate::migrate::plan::{Expected, Operation, Step};
use crate::migrate::roots::green::Stage;
use crate::migrate::roots::{self, Root};
use crate::migrate::text::{code, listed};
use crate::migrate::traffic::{SwitchKind, Traffic, WEIGHT};
use crate::source::{Content, counted};

const DEFAULT_WEIGHTS: [u8; 3] = [10, 50, 100];

/// The first shift creates this file, so that no rollback destroys a store that green may have written to.
pub const SERVED_MARKER: &str = "backups/green-has-served";

/// What all the shifts of one migration have in common.
struct Shifts<'a> {
    analysis: &'a Analysis<'a>,
    root: Root,
    /// The root that also has the resources which take live work, if there are any. The last shift applies it.
    root_with_workers: Option<Root>,
    /// Data has been copied from blue to green.
    has_copies: bool,
}

pub fn add_shifts_and_soak(sequence: &mut Sequence, analysis: &Analysis<'_>, has_copies: bool) {
    let mut weights = match analysis.options.steps.as_slice() {
        // With two copies of the data, blue and green must never both get traffic.
        _ if has_copies => Vec::new(),
        [] if !analysis.traffic.has_weights() => Vec::new(),
        [] => DEFAULT_WEIGHTS.into(),
        chosen => chosen.into(),
    };
    if weights.last() != Some(&100) {
        weights.push(100);
    }
    let root = roots::green::beside_blue(analysis, Stage::Shifting);
    let has_workers = !analysis.schedule.at_shift.is_empty();
    let root_with_workers = has_workers.then(|| roots::green::beside_blue(analysis, Stage::Shifted));
    let shifts = Shifts { analysis, root, root_with_workers, has_copies };
    weights.into_iter().for_each(|weight| shifts.add(sequence, weight));
    add_soak(sequence, analysis, shifts.root_with_workers.unwrap_or(shifts.root));
}

impl Shifts<'_> {
    fn add(&self, sequence: &mut Sequence, weight: u8) {
        let Analysis { pairing, traffic, options, .. } = self.analysis;
        let mut summary = format!("Green gets {weight}% of the traffic.");
        if self.has_copies && options.steps.iter().any(|step| *step < 100) {
            summary += " The smaller steps that you asked for are left out, because blue and green would write to \
                        separate copies of the data.";
        }
        let mut phase = sequence.begin(&format!("shift-{weight}"), format!("Shift {weight}%"), summary);
        phase.set_green_weight(weight);
        if self.has_copies || has_own_stores(pairing) {
            phase.end_free_rollback();
        }
        if has_own_stores(pairing) && sequence.last().is_some_and(|last| last.green_weight == 0) {
            let text = "Record that green's own stores may get new data from now on. The rollback of Build green then \
                        refuses to destroy them.";
            phase.step(Step::with_command(text, format!("mkdir -p backups && touch {SERVED_MARKER}")));
        }
        self.apply_weight(&mut phase, weight);
        self.move_by_hand(&mut phase, weight);
        if self.has_copies {
            phase.rollback(Step::by_hand(
                "Copy the data that green has written back to blue. Otherwise that data is lost.",
            ));
        }
        phase.check("Green's error rate and latency are no worse than blue's.");
        if traffic.of_kind(SwitchKind::Listener).next().is_some() {
            phase.check(
                "If you use sticky sessions, blue keeps its existing sessions, so its traffic may fall only slowly.",
            );
        }
        sequence.push(phase);
    }

    /// Adds the apply that sets the weight, and its rollback, if there is anything to apply.
    fn apply_weight(&self, phase: &mut PhaseBuilder, weight: u8) {
        let Analysis { pairing, traffic, schedule, options, .. } = self.analysis;
        let root_with_workers = self.root_with_workers.as_ref().filter(|_| weight == 100);
        if !traffic.has_automatic_switch() && root_with_workers.is_none() {
            return;
        }
        let switched = expectations::of_switches(self.analysis, |SwitchUpdate { kind, blue, green }| match kind {
            SwitchKind::Record => vec![blue, green],
            SwitchKind::Listener => vec![green],
            SwitchKind::Selector => Vec::from_iter((weight == 100).then(|| green.into_optional())),
        });
        let blocks = schedule.at_shift.iter().filter(|_| root_with_workers.is_some());
        let workers = Vec::from_iter(
            blocks.flat_map(|block| &pairing.green.block(*block).instances).map(|at| &pairing.green[*at]),
        );
        let expected =
            |operation| switched.iter().cloned().chain(workers.iter().map(move |worker| worker.expected(operation)));

        let terraform = Terraform::new(options);
        let folder =
            write_weighted_root(phase, traffic, "green", root_with_workers.unwrap_or(&self.root).clone(), weight);
        let text = match root_with_workers {
            Some(_) => format!(
                "Send all the traffic to green, and create {}.",
                listed(workers.iter().map(|worker| &worker.address))
            ),
            None => format!("Apply green with `{WEIGHT}` set to {weight}."),
        };
        phase.step(terraform.apply(text, &folder, Run::expecting(expected(Operation::Create).collect())));

        let (folder, options) = match root_with_workers {
            Some(_) => (write_weighted_root(phase, traffic, "rollback", self.root.clone(), 0), String::new()),
            None => (folder, format!(" -var={WEIGHT}=0")),
        };
        let expected = expected(Operation::Delete).map(Expected::into_optional).collect();
        let run = Run { name: Some(phase.path("rollback")), options, ..Run::expecting(expected) };
        phase.rollback(terraform.apply("Send all the traffic back to blue.", &folder, run));
    }

    fn move_by_hand(&self, phase: &mut PhaseBuilder, weight: u8) {
        let Analysis { pairing, traffic, .. } = self.analysis;
        for switch in traffic.switches.iter().filter(|switch| switch.kind.is_err() && weight == 100) {
            let setting = format!("{} of {}", code(switch.argument), code(&pairing.green.block(switch.block).address));
            phase.step(Step::by_hand(format!(
                "Write down the current {setting}, and then point it at green. Neither blue nor green will change it \
                 back."
            )));
            phase.rollback(Step::by_hand(format!("Set the {setting} back to the value that you wrote down.")));
        }
        if traffic.switches.is_empty() {
            phase.step(Step::by_hand("Point the clients at green."));
            phase.rollback(Step::by_hand("Point the clients back at blue."));
        }
    }
}

fn add_soak(sequence: &mut Sequence, analysis: &Analysis<'_>, root: Root) {
    let days = counted(analysis.options.days as usize, "day");
    let summary = format!(
        "Wait for {days} while green serves all the traffic. Blue keeps running, so you can still go back to it."
    );
    let mut phase = sequence.begin("soak", "Soak", summary);
    let folder = write_weighted_root(&mut phase, &analysis.traffic, "green", root, 100);
    phase.step(Terraform::new(analysis.options).expect_no_change("Check that green's plan has no changes.", &folder));
    // This phase changes nothing, so its rollback is that of the last shift.
    sequence.last().iter().flat_map(|shift| &shift.rollback).for_each(|step| phase.rollback(step.clone()));
    phase.check("Blue gets no requests, its queues are empty, and green has run every scheduled job.");
    sequence.push(phase);
}

pub fn has_own_stores(pairing: &Pairing<'_>) -> bool {
    pairing.own().any(|at| pairing.green[at].may_hold_data() && pairing.green[at].role() != Some(Role::Part))
}

/// Writes a root of green, with the weight variable if a switch reads it. Returns the root's folder.
pub fn write_weighted_root(phase: &mut PhaseBuilder, traffic: &Traffic, name: &str, root: Root, weight: u8) -> String {
    if traffic.has_automatic_switch() {
        phase.write_file(&format!("{name}/weight.tf"), Content::Text(roots::weight_file(weight)));
    }
    phase.write_root(name, root)
}
