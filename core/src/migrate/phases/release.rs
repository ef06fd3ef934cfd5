//! Blue lets go of its resources, in the way of whatever manages it.

use std::collections::BTreeSet;

use super::{Apply, THEN, Writer, arguments, by_hand, command};
use crate::migrate::cloudformation::{self, Template};
use crate::migrate::inventory::Origin;
use crate::migrate::plan::{Expected, Operation, Step};
use crate::migrate::retirement::Retirement;
use crate::migrate::roots;
use crate::migrate::text::{code, listed};
use crate::migrate::verdicts::Verdict;
use crate::source::{Content, counted, path};

impl<'a> Writer<'a> {
    pub(super) fn prepare(&mut self) {
        self.begin("prepare", "Prepare", "Make sure that blue is as Twinform has read it. Nothing changes.");
        let step = match self.analysis.blue {
            Origin::Configuration(stack, _) => {
                let folder = self.place("blue", roots::blue::unchanged(self.analysis, stack));
                self.expect_no_change("See that blue's plan is empty.", &folder)
            }
            Origin::State(_) => {
                let folder = self.place("blue", roots::blue::without_configuration(self.analysis));
                self.check("The state that was given is blue's live one. For a copy of a remote state, write that backend into each `blue` folder.");
                command(
                    "See that this lists blue's resources.",
                    self.in_root(&folder, [format!("{} state list", self.tool(&folder))]),
                )
            }
            Origin::Template(template) => {
                self.stop_for(template.obstacles());
                self.check("The template that was given is the one that runs.");
                let operation = template.confirm(&self.stack_flags());
                self.stack_step(
                    "See that the stack is at rest, and still has the resources of its listing.",
                    "blue",
                    operation,
                )
            }
            Origin::Nothing => by_hand("See that green's zone and records exist in Route 53, and lead to blue."),
        };
        self.current.steps.push(step);
        self.check("Nothing else applies blue from now on: pause its pipelines.");
    }

    pub(super) fn hand_over(&mut self, retirement: &Retirement) {
        let (analysis, blue) = (self.analysis, self.analysis.pairing.blue);
        let shared =
            Vec::from_iter(blue.indices().filter(|at| analysis.pairing.of_blue(*at).verdict == Verdict::Share));
        if shared.is_empty() || matches!(analysis.blue, Origin::Nothing) {
            return;
        }
        let summary = format!(
            "Blue can no longer change or destroy the {} that green shares.",
            counted(shared.len(), "resource")
        );
        self.begin("hand-over", "Hand over", summary);
        let folder = format!("{}/blue", self.current.id);
        match analysis.blue {
            Origin::Template(template) => {
                let (retained, none) = (self.staying_in_stack(), BTreeSet::new());
                let step = self.update_stack(template, "blue", [&retained, &none], "Retain what is shared or kept.");
                self.current.steps.push(step);
                let step = self.update_stack(template, "rollback", [&none, &none], "Go back to the old template.");
                self.current.rollback.push(step);
                return self.end();
            }
            Origin::State(_) => {
                self.place("blue", roots::blue::without_configuration(analysis));
                let objects = shared.iter().flat_map(|at| &blue[*at].objects).map(|it| &it.address);
                self.current.steps.push(self.forget("Forget them.", &folder, objects));
            }
            _ => {
                let text = "Forget them, and freeze those that blue still refers to.";
                self.reduce_blue(&(0..blue.blocks.len()).collect(), &retirement.handed_over, text);
            }
        }
        self.current.steps.insert(0, self.save_state(&folder));
        self.current.rollback.push(self.restore_state("Restore blue's state. Then roll the build back.", &folder));
        self.end();
    }

    /// A stack only retains what is shared at the hand-over, so it still has all of its resources.
    pub(super) fn left_after_hand_over(&self, retirement: &Retirement) -> BTreeSet<usize> {
        match self.analysis.blue {
            Origin::Template(_) => (0..self.analysis.pairing.blue.blocks.len()).collect(),
            _ => retirement.handed_over.clone(),
        }
    }

    /// From the blocks `before` to those `after`. What holds data or has disks is backed up first.
    pub(super) fn reduce_blue(&mut self, before: &BTreeSet<usize>, after: &BTreeSet<usize>, text: &str) {
        let (analysis, pairing, blue) = (self.analysis, &self.analysis.pairing, self.analysis.pairing.blue);
        let leaving = before.difference(after).flat_map(|block| &blue.block(*block).instances).copied();
        let deleted = BTreeSet::from_iter(leaving.filter(|at| pairing.of_blue(*at).verdict.retires_blue()));
        let backups = self.back_up(&deleted);
        let step = match analysis.blue {
            Origin::Configuration(stack, _) => {
                let expected = roots::blue::departure(pairing, before.difference(after).copied()).expected;
                // Green has changed the switches, and a refresh would miss a record that has become weighted.
                let options = if deleted.is_empty() { " -refresh=false" } else { "" };
                let folder = self.place("blue", roots::blue::reduced(analysis, stack, after));
                self.apply(text, &folder, Apply { run: "blue", options, expected, before: backups, is_check: false })
            }
            Origin::State(_) if deleted.is_empty() => return,
            Origin::State(_) => {
                let folder = self.place("blue", roots::blue::without_configuration(analysis));
                let objects = Vec::from_iter(deleted.iter().flat_map(|at| &blue[*at].objects).map(|it| &it.address));
                let options = &format!(" -destroy{}", arguments(objects.iter().map(|it| format!("-target={it}"))));
                let expected = objects.iter().map(|it| Expected::required(Operation::Delete, it)).collect();
                self.apply(text, &folder, Apply { run: "blue", options, expected, before: backups, is_check: false })
            }
            Origin::Template(template) => {
                // The blocks of a stack are its resources.
                let gone = BTreeSet::from_iter(blue.indices().filter(|at| !after.contains(at)));
                let step = match after.is_empty() {
                    true => self.delete_stack(template, &(before - &deleted), &deleted, text),
                    false => self.update_stack(template, "blue", [&self.staying_in_stack(), &gone], text),
                };
                after_commands(backups, step)
            }
            Origin::Nothing => by_hand("Shut blue's servers down, and delete them once nobody misses them."),
        };
        self.current.steps.push(step);
    }

    fn staying_in_stack(&self) -> BTreeSet<usize> {
        let pairing = &self.analysis.pairing;
        pairing.blue.indices().filter(|at| !pairing.of_blue(*at).verdict.retires_blue()).collect()
    }

    /// Through a change set, which `verify` reads before it is executed.
    pub(super) fn update_stack(
        &mut self,
        template: &Template,
        name: &str,
        [retained, gone]: [&BTreeSet<usize>; 2],
        text: &str,
    ) -> Step {
        let (run, [retained, gone]) =
            (path::join(&self.current.id, name), [retained, gone].map(|it| self.logical_ids(it)));
        let leaves = |id: &&str| {
            let is_retained = retained.contains(id) || template.is_retained(id);
            Expected::optional(if is_retained { Operation::Forget } else { Operation::Delete }, id)
        };
        let operation = template.update(&retained, &gone, &run, &run, &self.stack_flags());
        Step { expected: gone.iter().map(leaves).collect(), run: Some(run), ..self.stack_step(text, name, operation) }
    }

    pub(super) fn delete_stack(
        &mut self,
        template: &Template,
        retained: &BTreeSet<usize>,
        deleted: &BTreeSet<usize>,
        text: &str,
    ) -> Step {
        let (retained, deleted) = (self.logical_ids(retained), self.logical_ids(deleted));
        let (left, destroyed): (Vec<&str>, Vec<&str>) = deleted.iter().partition(|id| template.is_retained(id));
        if !left.is_empty() {
            self.check(format!("The template retains {}, so delete that by hand.", listed(left)));
        }
        let expected = destroyed.into_iter().map(|id| Expected::required(Operation::Delete, id)).collect();
        let operation = template.delete(&retained, &deleted, &self.stack_flags());
        Step { expected, ..self.stack_step(text, "blue", operation) }
    }

    fn logical_ids(&self, instances: &BTreeSet<usize>) -> BTreeSet<&'a str> {
        let blue = self.analysis.pairing.blue;
        instances.iter().map(|at| blue[*at].address.as_str()).collect()
    }

    fn stack_step(&mut self, text: &str, name: &str, operation: cloudformation::Operation) -> Step {
        for (file, text) in operation.files {
            self.write(&path::join(name, &file), Content::Text(text));
        }
        self.current.needs.extend(operation.needs);
        command(text, operation.command)
    }

    /// A stack has no provider, so it is reached with the profile of green's.
    fn stack_flags(&mut self) -> String {
        let place = self.analysis.pairing.green.providers.get("provider.aws");
        place.map_or(Ok(String::new()), |place| place.profile_flag()).unwrap_or_else(|part| {
            self.current
                .needs
                .push(format!("Give the AWS CLI the {} of green's provider, which is not known here.", code(part)));
            String::new()
        })
    }
}

/// The step runs only if these have succeeded.
pub fn after_commands(mut commands: Vec<String>, step: Step) -> Step {
    commands.extend(step.command);
    Step { command: Some(commands.join(THEN)), ..step }
}
