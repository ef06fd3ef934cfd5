//! Builds green beside blue, moves the traffic, and retires blue.

use std::collections::BTreeSet;

use super::release::after_commands;
use super::{Apply, Writer, announce, arguments, by_hand, command, require, sentences};
use crate::catalog::Role;
use crate::migrate::Analysis;
use crate::migrate::effects::Effect;
use crate::migrate::plan::{Expected, Operation, Phase, Risk};
use crate::migrate::retirement::Retirement;
use crate::migrate::roots::green::Stage;
use crate::migrate::roots::{self, Root, WEIGHT, adoption, blue_address};
use crate::migrate::text::{code, listed};
use crate::migrate::traffic::{Kind, RECORD_TARGET};
use crate::migrate::verdicts::Verdict;
use crate::project::OutputFile;
use crate::source::{Content, counted};

const USUAL_STEPS: [u8; 3] = [10, 50, 100];

/// A shift leaves this file, so that no rollback destroys a store that green may have written to.
const SERVED: &str = "backups/green-has-served";

/// `effects` are those at the end, when what is shared gets green's arguments.
pub fn phases(
    analysis: &Analysis<'_>,
    retirement: &Retirement,
    effects: &[Effect],
    risks: &[Risk],
    files: &mut Vec<OutputFile>,
) -> Vec<Phase> {
    let mut writer = Writer::new(analysis, "", files);
    writer.prepare();
    let records = Vec::from_iter(
        analysis.traffic.of_kind(Kind::Record).map(|it| &analysis.pairing.green.block(it.block).address),
    );
    if !records.is_empty() {
        writer.check(format!("The TTL of {} is low. A rollback takes that long to reach everyone.", listed(records)));
    }
    writer.end();
    writer.build(sentences(risks, |risk| risk.blocks_build));
    writer.hand_over(retirement);
    if analysis.pairing.own().next().is_some() {
        let has_copies = writer.copy_data();
        writer.shift_all(has_copies);
    }
    writer.retire_compute(retirement, effects, sentences(risks, |risk| risk.blocks_retirement));
    writer.retire_data(retirement);
    writer.phases
}

impl Writer<'_> {
    fn build(&mut self, obstacles: Vec<String>) {
        let (analysis, pairing, green) = (self.analysis, &self.analysis.pairing, self.analysis.pairing.green);
        let built = Vec::from_iter(pairing.own().filter(|at| analysis.schedule.is_built_first(&green[*at])));
        let (own, shared) = (counted(built.len(), "resource"), pairing.shared().count());
        let summary =
            format!("Green creates {own} and shares {shared}, which it may not change. No switch gives it traffic.");
        self.begin("build-green", "Build green", summary);
        self.stop_for(obstacles);

        let transfer = roots::green::transfer(analysis);
        let mut expected = transfer.expected.clone();
        expected.extend(built.iter().map(|at| Expected::of(Operation::Create, &green[*at].address, &green[*at])));
        expected.extend(self.imports());
        expected.extend(self.on_switches(|kind, blue, green| match kind {
            Kind::Record => vec![blue, Expected::required(Operation::Create, &green.address)],
            Kind::Listener => vec![green],
            Kind::Selector => vec![green.perhaps()],
        }));
        let folder = self.place_weighted("green", roots::green::beside_blue(analysis, Stage::Build), 0);
        let is_carried = |at: &usize| {
            pairing.of_blue(*at).green.is_some_and(|it| pairing.is_shared(it) && adoption::is_carried(analysis, it))
        };
        if pairing.blue.indices().any(|at| is_carried(&at)) {
            let left_out =
                pairing.blue.indices().filter(|at| !is_carried(at)).flat_map(|at| pairing.blue[at].state_addresses());
            let copy = self.copy_state(&self.blue_folder(), &folder, &Vec::from_iter(left_out), &transfer);
            self.current.steps.push(command("Give green a copy of blue's state, with only what is shared.", copy));
        }
        self.current.steps.push(self.apply(
            "Apply green.",
            &folder,
            Apply { run: "green", expected, ..Apply::default() },
        ));
        self.check("Green is healthy, and answers when it is asked directly.");
        self.undo_build();
        self.end();
    }

    /// The build may have stopped half-way, so nothing here is required.
    fn undo_build(&mut self) {
        let analysis = self.analysis;
        if analysis.traffic.written().next().is_some() {
            self.undo_switches();
        }
        let (root, expected, left) = roots::green::undone(analysis);
        let folder = self.place("rollback-green", root);
        let apply = Apply { run: "rollback-green", expected, ..Apply::default() };
        let step = self.apply("Destroy green's own resources, and forget the shared ones.", &folder, apply);
        let message =
            format!("Green has served, so its own stores may hold new data. Back them up, and then delete {SERVED}.");
        let guard = self.has_own_stores().then(|| require(&format!("test ! -e {SERVED}"), &message));
        self.current.rollback.push(after_commands(guard.into_iter().collect(), step));
        if !left.is_empty() {
            self.current.rollback.push(self.forget("Forget those that green's providers read.", &folder, left));
        }
    }

    /// Only the switches are planned, so that what the build has not yet created is not created now. Terraform then
    /// asks for both ends of each move as well, and plans all that those depend on.
    fn undo_switches(&mut self) {
        let (analysis, pairing, green) = (self.analysis, &self.analysis.pairing, self.analysis.pairing.green);
        let mut expected = self.on_switches(|kind, blue, green| match kind {
            Kind::Record => vec![blue, Expected::required(Operation::Delete, &green.address)],
            _ => vec![green],
        });
        let transfer = roots::green::transfer(analysis);
        expected.extend(transfer.expected);
        let ends = expected.iter().map(|it| &it.address).chain(&transfer.origins);
        let options = &arguments(BTreeSet::from_iter(ends.map(|address| format!("-target={address}"))));

        let is_switch = |at: usize| analysis.traffic.kind_of(green[at].block).is_some_and(|kind| kind.is_ok());
        let has_moved = |at: usize| pairing.twin(at).is_some_and(|twin| transfer.origins.contains(&twin.address));
        let of_switches = pairing.shared().filter(|at| is_switch(*at)).flat_map(|at| &green[at].needs);
        let needed = of_switches.map(|need| need.instance).filter(|at| pairing.is_shared(*at));
        let planned = needed.chain(pairing.shared().filter(|at| has_moved(*at) && !is_switch(*at)));
        let planned = green.closure(planned.map(|at| green[at].block));
        let own = pairing.own().filter(|at| planned.contains(&green[*at].block));
        expected.extend(own.map(|at| Expected::of(Operation::Create, &green[at].address, &green[at])));
        expected.extend(self.imports());

        let folder = self.place("rollback-switches", roots::green::beside_blue(analysis, Stage::Undone));
        let expected = expected.into_iter().map(Expected::perhaps).collect();
        let apply = Apply { run: "rollback-switches", options, expected, ..Apply::default() };
        self.current.rollback.push(self.apply("Put the switches back as they were.", &folder, apply));
    }

    /// Of what is shared, and not in the copy of blue's state.
    fn imports(&self) -> Vec<Expected> {
        let (analysis, pairing) = (self.analysis, &self.analysis.pairing);
        let import = |at: usize| {
            let import = Expected::of(Operation::Import, &blue_address(analysis, at), &pairing.green[at]);
            if adoption::is_imported(analysis, at) { import } else { import.perhaps() }
        };
        pairing.shared().filter(|at| !adoption::is_carried(analysis, *at)).map(import).collect()
    }

    fn shift_all(&mut self, has_copies: bool) {
        let analysis = self.analysis;
        let mut steps = match analysis.options.steps.as_slice() {
            // With two copies of the data, no share of the traffic may write to the other one.
            _ if has_copies => Vec::new(),
            [] if !analysis.traffic.has_weights() => Vec::new(),
            [] => USUAL_STEPS.into(),
            chosen => chosen.into(),
        };
        steps.extend((steps.last() != Some(&100)).then_some(100));
        let shifting = roots::green::beside_blue(analysis, Stage::Shifting);
        let shifted =
            (!analysis.schedule.at_shift.is_empty()).then(|| roots::green::beside_blue(analysis, Stage::Shifted));
        for weight in steps {
            self.shift(weight, &shifting, shifted.as_ref().filter(|_| weight == 100), has_copies);
        }
        self.soak(shifted.unwrap_or(shifting));
    }

    /// `shifted` also has what takes live work, if this step creates that.
    fn shift(&mut self, weight: u8, shifting: &Root, shifted: Option<&Root>, has_copies: bool) {
        let Analysis { pairing, traffic, schedule, .. } = self.analysis;
        let mut summary = format!("Green gets {weight}% of the traffic.");
        if has_copies && self.analysis.options.steps.iter().any(|step| *step < 100) {
            summary +=
                " Your smaller steps are left out, because blue and green would write to separate copies of the data.";
        }
        self.begin(&format!("shift-{weight}"), format!("Shift {weight}%"), summary);
        self.current.green_weight = weight;
        self.current.is_rollback_free &= !has_copies && !self.has_own_stores();
        if self.has_own_stores() && self.phases.last().is_some_and(|last| last.green_weight == 0) {
            let text = "Note that green's own stores may hold new data from now on.";
            self.current.steps.push(command(text, format!("mkdir -p backups && touch {SERVED}")));
        }
        if traffic.written().next().is_some() || shifted.is_some() {
            let switched = self.on_switches(|kind, blue, green| match kind {
                Kind::Record => vec![blue, green],
                Kind::Listener => vec![green],
                Kind::Selector => Vec::from_iter((weight == 100).then(|| green.perhaps())),
            });
            let held = || {
                schedule
                    .at_shift
                    .iter()
                    .filter(|_| shifted.is_some())
                    .flat_map(|it| &pairing.green.block(*it).instances)
                    .map(|at| &pairing.green[*at])
            };
            let with_held = |operation| {
                switched.iter().cloned().chain(held().map(move |it| Expected::of(operation, &it.address, it)))
            };
            let mut folder = self.place_weighted("green", shifted.unwrap_or(shifting).clone(), weight);
            let text = match shifted {
                Some(_) => format!("Give green all the traffic, and create {}.", listed(held().map(|it| &it.address))),
                None => format!("Set `{WEIGHT}` to {weight}."),
            };
            let apply = Apply { run: "green", expected: with_held(Operation::Create).collect(), ..Apply::default() };
            self.current.steps.push(self.apply(text, &folder, apply));
            let mut options = format!(" -var={WEIGHT}=0");
            if shifted.is_some() {
                (folder, options) = (self.place_weighted("rollback", shifting.clone(), 0), String::new());
            }
            let expected = with_held(Operation::Delete).map(Expected::perhaps).collect();
            let apply = Apply { run: "rollback", options: &options, expected, ..Apply::default() };
            self.current.rollback.push(self.apply("Give blue all the traffic.", &folder, apply));
        }
        for switch in traffic.switches.iter().filter(|switch| switch.kind.is_err() && weight == 100) {
            let place = format!("{} of {}", code(switch.argument), code(&pairing.green.block(switch.block).address));
            self.current
                .steps
                .push(by_hand(format!("Note the {place}, and point it at green. Neither side will change it back.")));
            self.current.rollback.push(by_hand(format!("Restore the {place}.")));
        }
        if traffic.switches.is_empty() {
            self.current.steps.push(by_hand("Point the clients at green."));
            self.current.rollback.push(by_hand("Point the clients at blue."));
        }
        if has_copies {
            self.current.rollback.push(by_hand("Copy back what green has written since, or lose it."));
        }
        self.check("Green's errors and latency are no worse than blue's.");
        if traffic.of_kind(Kind::Listener).next().is_some() {
            self.check("Sticky sessions outlast a change of weight, so blue's share falls late.");
        }
        self.end();
    }

    fn soak(&mut self, running: Root) {
        let days = counted(self.analysis.options.days as usize, "day");
        self.begin("soak", "Soak", format!("Green serves alone for {days}, and blue stands by."));
        let folder = self.place_weighted("green", running, 100);
        self.current.steps.push(self.expect_no_change("See that nothing has drifted.", &folder));
        self.current.rollback = self.phases.last().map(|shift| shift.rollback.clone()).unwrap_or_default();
        self.check("Blue gets no requests, its queues are empty, and green has run every scheduled job.");
        self.end();
    }

    fn retire_compute(&mut self, retirement: &Retirement, effects: &[Effect], obstacles: Vec<String>) {
        let (analysis, pairing, blue) = (self.analysis, &self.analysis.pairing, self.analysis.pairing.blue);
        let summary = "Green takes its final form, and blue's own resources are destroyed. No data store is.";
        self.begin("retire-compute", "Retire compute", summary);
        self.stop_for(obstacles);
        (self.current.green_weight, self.current.is_rollback_free) = (100, false);
        self.current.rollback.push(by_hand("Blue must be built again: plan a migration back to its configuration."));

        let mut expected = self.on_switches(|kind, blue, green| match kind {
            Kind::Record => vec![Expected::required(Operation::Delete, &blue.address), green.perhaps()],
            _ => vec![green.perhaps()],
        });
        let mut replaced = BTreeSet::new();
        for (at, effect) in effects.iter().enumerate() {
            let (instance, is_shared) = (&pairing.green[at], pairing.is_shared(at));
            let is_imported = is_shared && !adoption::is_carried(analysis, at);
            let switch = analysis.traffic.kind_of(instance.block);
            let is_switched = switch.is_some_and(|kind| kind.is_err()) && !instance.may_hold_data();
            let may_replace = is_shared && (is_switched || !instance.is_protected() && switch.is_none());
            let own = match pairing[at].blue {
                _ if analysis.schedule.at_retirement.contains(&instance.block) => {
                    vec![Expected::of(Operation::Create, &instance.address, instance)]
                }
                None if is_imported => vec![Expected {
                    is_imported,
                    ..Expected::optional(Operation::Update, &instance.address).changing(instance.argument_names())
                }],
                _ => announce(instance, effect, is_imported, may_replace),
            };
            replaced.extend(pairing[at].blue.filter(|_| own.iter().any(|it| it.operation == Operation::Replace)));
            expected.extend(own);
        }
        let (folder, before) = (self.place("green", roots::green::alone(analysis, effects)), self.back_up(&replaced));
        let text = "Take blue out of the switches, and let green's settings apply to what is shared. This folder is your configuration from now on.";
        self.current.steps.push(self.apply(
            text,
            &folder,
            Apply { run: "green", expected, before, ..Apply::default() },
        ));
        self.reduce_blue(
            &self.left_after_hand_over(retirement),
            &retirement.without_compute,
            "Destroy blue's compute. Each machine's disks are saved in a snapshot first.",
        );

        self.check("Nothing reads blue's outputs any more.");
        let is_lingering = |at: &usize| {
            retirement.without_data.contains(&blue[*at].block)
                && !matches!(pairing.of_blue(*at).verdict, Verdict::Keep | Verdict::Unknown)
        };
        let lingering = Vec::from_iter(blue.indices().filter(is_lingering).map(|at| &blue[at].address));
        if !lingering.is_empty() {
            self.check(format!(
                "Blue still has {}, since its providers or kept resources need that. Never destroy blue as a whole.",
                listed(lingering)
            ));
        }
        self.end();
    }

    fn has_own_stores(&self) -> bool {
        let pairing = &self.analysis.pairing;
        pairing.own().any(|at| pairing.green[at].may_hold_data() && pairing.green[at].role() != Some(Role::Part))
    }

    fn place_weighted(&mut self, name: &str, root: Root, weight: u8) -> String {
        if self.analysis.traffic.written().next().is_some() {
            self.write(&format!("{name}/weight.tf"), Content::Text(roots::weight_file(weight)));
        }
        self.place(name, root)
    }

    /// `each` is given the update of blue's record beside an instance, and then that of the instance.
    fn on_switches(&self, each: impl Fn(Kind, Expected, Expected) -> Vec<Expected>) -> Vec<Expected> {
        let (analysis, green, mut expected) = (self.analysis, self.analysis.pairing.green, Vec::new());
        for (switch, kind) in analysis.traffic.written() {
            let attributes = if kind == Kind::Record { &RECORD_TARGET[..] } else { &[switch.argument] };
            for at in &green.block(switch.block).instances {
                let is_imported = !adoption::is_carried(analysis, *at);
                let update = |address: &str| Expected {
                    is_imported,
                    ..Expected::required(Operation::Update, address).changing(attributes.iter().copied())
                };
                expected.extend(each(kind, update(&blue_address(analysis, *at)), update(&green[*at].address)));
            }
        }
        expected
    }
}
