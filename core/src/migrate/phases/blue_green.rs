//! Builds green beside blue, moves the traffic, and retires blue.

use super::{Fate, Writer, allow, by_hand, expect, expect_adoption, expect_all};
use crate::catalog::Role;
use crate::convert::OutputFile;
use crate::migrate::Survey;
use crate::migrate::plan::{Expected, Operation, Phase, Risk};
use crate::migrate::roots::{self, Position, Root, WEIGHT, import_address};
use crate::migrate::text::{code, listed};
use crate::migrate::traffic::{Kind, Switch};
use crate::migrate::verdicts::Verdict;
use crate::source::Content;
use crate::source::counted;

const USUAL_STEPS: [u8; 3] = [10, 50, 100];

pub fn phases(survey: &Survey<'_>, fate: &Fate, risks: &[Risk], files: &mut Vec<OutputFile>) -> Vec<Phase> {
    let blockers = |blocks: fn(&Risk) -> bool| -> Vec<String> {
        risks.iter().filter(|risk| blocks(risk)).map(Risk::sentence).collect()
    };
    let mut writer = Writer::new(survey, "", files);
    writer.prepare();
    writer.build(blockers(|risk| risk.blocks_build));
    writer.hand_over(fate);
    let has_copies = writer.copy_data();

    let mut steps = match survey.options.steps.as_slice() {
        // With two copies of the data, no share of the traffic may write to the other one.
        [] if has_copies || !survey.traffic.has_weights() => Vec::new(),
        [] => USUAL_STEPS.into(),
        chosen => chosen.into(),
    };
    steps.extend((steps.last() != Some(&100)).then_some(100));
    let running = roots::green::beside_blue(survey, false, Position::Weighted);
    steps.into_iter().for_each(|weight| writer.shift(weight, &running, has_copies));
    writer.soak(&running);

    let blockers = blockers(|risk| risk.blocks_retirement);
    writer.retire_compute(fate, &blockers);
    writer.retire_data(fate, &blockers);
    writer.phases
}

impl<'a> Writer<'a> {
    fn prepare(&mut self) {
        self.begin("prepare", "Prepare", "Make sure that blue is as Twinform has read it. Nothing changes.");
        self.confirm_blue();
        self.check("Nothing else applies blue from now on: pause its pipelines.");
        let records = self.addresses(Kind::Record);
        if !records.is_empty() {
            self.check(format!("The TTL of {} is low. A rollback takes that long to reach everyone.", listed(records)));
        }
        self.end();
    }

    fn build(&mut self, blockers: Vec<String>) {
        let (survey, matching) = (self.survey, &self.survey.matching);
        let (own, shared) = (counted(matching.own().count(), "resource"), matching.shared().count());
        self.begin(
            "build-green",
            "Build green",
            format!("Green creates {own} and imports {shared}, which it may not change. No switch gives it traffic."),
        );
        self.current.needs = blockers;
        let mut expected =
            Vec::from_iter(matching.own().flat_map(|at| expect_all(Operation::Create, &matching.green[at])));
        for at in matching.shared() {
            expected.extend(expect_adoption(matching, at, |address, _| {
                Some(expect(Operation::Import, import_address(survey, at, address)))
            }));
        }
        expected.extend(self.on_switches(|kind, blue, green| match kind {
            Kind::Record => vec![expect(Operation::Update, blue), expect(Operation::Create, green)],
            Kind::Listener => vec![expect(Operation::Update, green)],
            Kind::Selector => vec![allow(Operation::Update, green)],
        }));
        let folder = self.place_weighted(roots::green::beside_blue(survey, true, Position::Weighted), 0);
        self.current.steps.push(self.apply("Apply green.", &folder, ("green", ""), expected));
        self.check("Green is healthy, and answers when it is asked directly.");

        if self.survey.traffic.written().next().is_some() {
            let expected = self.on_switches(|kind, blue, green| match kind {
                Kind::Record => vec![expect(Operation::Update, blue), expect(Operation::Delete, green)],
                _ => vec![allow(Operation::Update, green)],
            });
            let root = roots::green::beside_blue(survey, false, Position::Blue);
            let step = self.place_and_apply("Put the switches back as they were.", "rollback-switches", root, expected);
            self.current.rollback.push(step);
        }
        // The build may have stopped half-way.
        let undo = |at: usize| match matching.green[at].address.clone() {
            address if matching.is_shared(at) => allow(Operation::Forget, import_address(survey, at, address)),
            address => allow(Operation::Delete, address),
        };
        let text = "Destroy green's own resources, and forget the shared ones.";
        let step = self.place_and_apply(
            text,
            "rollback-green",
            roots::green::undone(survey),
            matching.green.indices().map(undo).collect(),
        );
        self.current.rollback.push(step);
        self.end();
    }

    fn shift(&mut self, weight: u8, running: &Root, has_copies: bool) {
        let (survey, switches) = (self.survey, &self.survey.traffic.switches);
        self.begin(
            &format!("shift-{weight}"),
            format!("Shift {weight}%"),
            format!("Green gets {weight}% of the traffic."),
        );
        self.current.green_weight = weight;
        self.current.is_rollback_free &= !has_copies;
        if self.survey.traffic.written().next().is_some() {
            let expected = self.on_switches(|kind, blue, green| match kind {
                Kind::Record => vec![expect(Operation::Update, blue), expect(Operation::Update, green)],
                Kind::Listener => vec![expect(Operation::Update, green)],
                Kind::Selector => Vec::from_iter((weight == 100).then(|| allow(Operation::Update, green))),
            });
            let folder = self.place_weighted(running.clone(), weight);
            self.current.steps.push(self.apply(
                format!("Set `{WEIGHT}` to {weight}."),
                &folder,
                ("green", ""),
                expected.clone(),
            ));
            let back = ("rollback", &*format!(" -var={WEIGHT}=0"));
            self.current.rollback.push(self.apply("Give blue all the traffic.", &folder, back, expected));
        }
        for switch in switches.iter().filter(|switch| switch.kind.is_err() && weight == 100) {
            let place =
                format!("{} of {}", code(&switch.argument), code(&survey.matching.green[switch.resource].address));
            self.current
                .steps
                .push(by_hand(format!("Note the {place}, and point it at green. Neither side will change it back.")));
            self.current.rollback.push(by_hand(format!("Restore the {place}.")));
        }
        if switches.is_empty() {
            self.current.steps.push(by_hand("Point the clients at green."));
            self.current.rollback.push(by_hand("Point the clients at blue."));
        }
        if has_copies {
            self.current.rollback.push(by_hand("Copy back what green has written since, or lose it."));
        }
        self.check("Green's errors and latency are no worse than blue's.");
        if !self.addresses(Kind::Listener).is_empty() {
            self.check("Sticky sessions outlast a change of weight, so blue's share falls late.");
        }
        self.end();
    }

    fn soak(&mut self, running: &Root) {
        let days = counted(self.survey.options.days as usize, "day");
        self.begin("soak", "Soak", format!("Green serves alone for {days}, and blue stands by."));
        let folder = self.place_weighted(running.clone(), 100);
        self.current.steps.push(self.apply("See that nothing has drifted.", &folder, ("green", ""), Vec::new()));
        self.current.rollback = self.phases.last().map(|shift| shift.rollback.clone()).unwrap_or_default();
        self.check("Blue gets no requests, its queues are empty, and green has run every scheduled job.");
        self.end();
    }

    fn retire_compute(&mut self, fate: &Fate, blockers: &[String]) {
        let (survey, matching) = (self.survey, &self.survey.matching);
        self.begin(
            "retire-compute",
            "Retire compute",
            "Green takes its final form, and blue's own resources are destroyed. No data store is.",
        );
        self.current.is_rollback_free = false;
        self.current.rollback.push(by_hand("Blue must be built again: plan a migration back to its configuration."));
        // A phase that is blocked has no files and no commands.
        self.current.needs = blockers.to_vec();
        if blockers.is_empty() {
            let mut expected =
                Vec::from_iter(matching.shared().map(|at| allow(Operation::Update, &matching.green[at].address)));
            // What reads a shared resource follows it, as it is thawed.
            let follows = |at: &usize| matching.green[*at].inputs().any(|need| matching.is_shared(need.resource));
            expected
                .extend(matching.own().filter(follows).map(|at| allow(Operation::Update, &matching.green[at].address)));
            let attachments =
                survey.traffic.switches.iter().filter(|it| it.kind.is_err()).map(|it| &matching.green[it.resource]);
            expected.extend(
                attachments.filter(|it| it.role() == Some(Role::Part)).map(|it| allow(Operation::Replace, &it.address)),
            );
            expected.extend(self.on_switches(|kind, blue, _| {
                Vec::from_iter((kind == Kind::Record).then(|| expect(Operation::Delete, blue)))
            }));
            let text = "Take blue out of the switches, and let green's settings apply to what is shared. This folder is your configuration from now on.";
            let step = self.place_and_apply(text, "green", roots::green::alone(survey), expected);
            self.current.steps.push(step);
            self.reduce_blue(&fate.handed_over, &fate.without_compute, "Destroy blue's compute.");
        }
        self.check("Nothing reads blue's outputs any more.");
        let lingering = fate
            .without_data
            .iter()
            .filter(|at| !matches!(matching.of_blue(**at).verdict, Verdict::Keep | Verdict::Unknown));
        let lingering = Vec::from_iter(lingering.map(|at| &matching.blue[*at].address));
        if !lingering.is_empty() {
            self.check(format!(
                "Blue still has {}, since its providers or kept resources need that. Never destroy blue as a whole.",
                listed(lingering)
            ));
        }
        self.end();
    }

    fn place_weighted(&mut self, root: Root, weight: u8) -> String {
        if self.survey.traffic.written().next().is_some() {
            self.write("green/weight.tf", Content::Text(roots::weight_file(weight)));
        }
        self.place("green", root)
    }

    fn addresses(&self, kind: Kind) -> Vec<&'a String> {
        self.survey.traffic.of_kind(kind).map(|switch| &self.survey.matching.green[switch.resource].address).collect()
    }

    /// `each` is given the address of an instance, after that of blue's record beside it.
    fn on_switches(&self, each: impl Fn(Kind, String, String) -> Vec<Expected>) -> Vec<Expected> {
        let of_switch = |(switch, kind): (&Switch, Kind)| -> Vec<Expected> {
            let addresses = self.survey.matching.green[switch.resource].instances.iter().map(|it| it.address.clone());
            addresses.flat_map(|it| each(kind, import_address(self.survey, switch.resource, it.clone()), it)).collect()
        };
        self.survey.traffic.written().flat_map(of_switch).collect()
    }
}
