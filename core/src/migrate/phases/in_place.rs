//! Green takes over the resources that run today, and changes them where they are.

use std::collections::BTreeSet;

use super::{Writer, allow, by_hand, expect, expect_adoption, expect_all, holds_data};
use crate::convert::OutputFile;
use crate::migrate::inventory::Origin;
use crate::migrate::inventory::cloudformation::Template;
use crate::migrate::plan::{Expected, Operation, Phase};
use crate::migrate::text::{code, listed};
use crate::migrate::verdicts::Verdict;
use crate::migrate::{Survey, roots};

pub fn phases(survey: &Survey<'_>, files: &mut Vec<OutputFile>) -> Vec<Phase> {
    let mut writer = Writer::new(survey, "in-place-", files);
    writer.begin("prepare", "Prepare", "Make sure that blue is as Twinform has read it. Nothing changes.");
    writer.confirm_blue();
    if survey.blue.has_state() {
        writer.current.steps.push(writer.save_state(&format!("{}/blue", writer.current.id)));
    }
    writer.end();
    writer.adopt();
    if let Origin::Template(template) = survey.blue {
        writer.release(template);
    }
    writer.phases
}

impl Writer<'_> {
    /// What only blue has, and is to go.
    fn retired(&self) -> Vec<usize> {
        let matching = &self.survey.matching;
        matching.blue.indices().filter(|at| matching.of_blue(*at).verdict == Verdict::Retire).collect()
    }

    fn adopt(&mut self) {
        let (matching, has_state) = (&self.survey.matching, self.survey.blue.has_state());
        let how = if has_state { "goes on in blue's state" } else { "imports what runs today" };
        self.begin("adopt", "Adopt", format!("Green {how}, and applies its settings to it at once."));
        (self.current.green_weight, self.current.is_rollback_free) = (100, false);
        let mut expected = Vec::new();
        for at in matching.green.indices() {
            let (resource, entry) = (&matching.green[at], matching.of_green(at));
            expected.extend(expect_adoption(matching, at, |address, blue| {
                match roots::in_place::is_moved(self.survey, resource, blue) {
                    true => (address != blue.address).then(|| expect(Operation::Move, address)),
                    false => Some(expect(Operation::Import, address)),
                }
            }));
            expected.extend(entry.blue.first().map(|_| allow(Operation::Update, &resource.address)));
            let twins = || entry.blue.iter().map(|twin| &matching.blue[*twin]);
            let stays_put = has_state
                && twins().all(|twin| twin.address == resource.address && (twin.is_counted || !resource.is_counted));
            if !stays_put && twins().any(|twin| !twin.is_counted || !resource.is_counted) {
                let need = format!(
                    "The instances of {} are not known. Give blue's state, or the variables.",
                    code(&resource.address)
                );
                self.current.needs.push(need);
            }
        }
        if has_state {
            self.back_up(self.retired().into_iter());
            expected.extend(self.departures());
        }
        let step = self.place_and_apply(
            "Apply green. This folder is your configuration from now on.",
            "green",
            roots::in_place::root(self.survey),
            expected,
        );
        self.current.steps.push(step);
        self.check(
            "If the plan would replace something, make green's arguments match what runs, or choose blue-green.",
        );
        self.current.rollback.push(by_hand(match has_state {
            true => {
                "Apply blue's configuration again, with each `moved` block reversed. What was deleted is created anew."
            }
            false => "Delete green's state, and undo the updates that its plan listed.",
        }));
        self.end();
    }

    /// What leaves blue's state.
    fn departures(&mut self) -> Vec<Expected> {
        let (matching, mut expected) = (&self.survey.matching, Vec::new());
        for (at, resource) in matching.blue.resources.iter().enumerate() {
            let entry = matching.of_blue(at);
            let left = Vec::from_iter(matching.left_over(at).into_iter().map(|instance| &instance.address));
            if roots::in_place::is_forgotten(matching, at) {
                expected.extend(expect_all(Operation::Forget, resource));
            } else if entry.green.is_empty() {
                expected.extend(expect_all(Operation::Delete, resource));
            } else if entry.verdict.retires_blue() && !holds_data(matching, at) && resource.is_counted {
                expected.extend(left.into_iter().map(|address| expect(Operation::Delete, address)));
            } else if !left.is_empty() && resource.is_counted {
                let need = format!(
                    "Green lacks {}, which would be destroyed. Add that, or take it out of the state.",
                    listed(left)
                );
                self.current.needs.push(need);
            }
        }
        let mut moved = Vec::new();
        for leaving in &mut expected {
            let address = self.survey.green.moves.follow(&leaving.address);
            moved.extend((address != leaving.address).then(|| allow(Operation::Move, &address)));
            leaving.address = address;
        }
        [expected, moved].concat()
    }

    fn release(&mut self, template: &Template) {
        let (blue, retired) = (self.survey.matching.blue, self.retired());
        self.begin(
            "release",
            "Release the stack",
            "The stack is deleted, and leaves behind all that green has or that is kept.",
        );
        self.back_up(retired.iter().copied());
        let retained = &BTreeSet::from_iter(blue.indices()) - &BTreeSet::from_iter(retired);
        // Even if the template that was read retains them: the one that runs may be another.
        let step = self.update_stack(template, "blue", &retained, &BTreeSet::new(), "Retain them.");
        self.current.steps.push(step);
        let step = self.delete_stack(template, "Delete the stack, if it does retain them.");
        let step = self.if_retained(template, &retained, step);
        self.current.steps.push(step);
        self.check("Green's plan is empty.");
        self.current.rollback.push(by_hand("Import the resources into a new stack."));
        self.end();
    }
}
