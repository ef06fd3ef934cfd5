//! Green takes over the resources that run today, and changes them where they are.

use std::collections::BTreeSet;

use super::release::after_commands;
use super::{Apply, Writer, announce, by_hand, command, sentences};
use crate::migrate::Analysis;
use crate::migrate::cloudformation::Template;
use crate::migrate::effects::{Effect, Replacement};
use crate::migrate::inventory::{Distance, Origin};
use crate::migrate::plan::{Expected, Operation, Phase, Risk};
use crate::migrate::risks::replacement_question;
use crate::migrate::roots::{self, adoption};
use crate::migrate::text::{code, listed};
use crate::migrate::transfer::Transfer;
use crate::migrate::verdicts::Verdict;
use crate::project::OutputFile;

pub fn phases(analysis: &Analysis<'_>, effects: &[Effect], risks: &[Risk], files: &mut Vec<OutputFile>) -> Vec<Phase> {
    let mut writer = Writer::new(analysis, "in-place-", files);
    writer.prepare();
    writer.end();
    writer.adopt(effects, risks);
    match analysis.blue {
        Origin::Template(template) => writer.release(template),
        blue if roots::has_backend_of_its_own(analysis.green, blue) => writer.change_backend(effects),
        _ => {}
    }
    writer.phases
}

impl Writer<'_> {
    fn adopt(&mut self, effects: &[Effect], risks: &[Risk]) {
        let (analysis, has_state) = (self.analysis, self.analysis.blue.has_state());
        let how = if has_state { "goes on in blue's state" } else { "imports what runs today" };
        self.begin("adopt", "Adopt", format!("Green {how}, and applies its settings to it at once."));
        self.stop_for(sentences(risks, |risk| risk.blocks_in_place));
        let transfer = roots::in_place::transfer(analysis);
        let (mut expected, mut destroyed) = (transfer.expected.clone(), BTreeSet::new());
        for (at, effect) in effects.iter().enumerate() {
            let own = self.on_instance(at, effect);
            destroyed
                .extend(analysis.pairing[at].blue.filter(|_| own.iter().any(|it| it.operation == Operation::Replace)));
            expected.extend(own);
        }
        if has_state {
            destroyed.extend(roots::in_place::retired(&analysis.pairing));
            self.stop_for_providers();
        }
        let changes_state_only = expected.iter().all(|it| match it.operation {
            Operation::Update => it.attributes.as_ref().is_some_and(Vec::is_empty),
            operation => matches!(operation, Operation::Move | Operation::Forget | Operation::Import),
        });
        (self.current.green_weight, self.current.is_rollback_free) = (100, changes_state_only && has_state);

        let folder = self.place("green", roots::in_place::root(analysis, effects, &transfer));
        if has_state {
            self.current.steps.push(self.save_state(&folder));
            self.current.steps.extend(self.move_in_state(&folder, &transfer));
        }
        let before = self.back_up(&destroyed);
        let backup = if before.is_empty() { "" } else { " What it destroys or replaces is backed up first." };
        let end = if roots::has_backend_of_its_own(analysis.green, analysis.blue) {
            ""
        } else {
            " This folder is your configuration from now on."
        };
        let apply = Apply { run: "green", expected, before, ..Apply::default() };
        self.current.steps.push(self.apply(format!("Apply green.{backup}{end}"), &folder, apply));
        self.check("If `verify` names a change that was not announced, make green's arguments match what runs.");
        if !changes_state_only && !transfer.state_moves().is_empty() {
            self.current.rollback.push(self.restore_state_by_hand("If green has not been applied, undo the moves"));
        }
        self.current.rollback.push(match has_state {
            true if changes_state_only => {
                self.restore_state("Restore blue's state. Nothing that runs has changed.", &self.blue_folder())
            }
            true => by_hand(
                "Plan a migration with the two sides swapped. What was deleted is created anew, without its data.",
            ),
            false => by_hand("Delete green's state, and undo the updates that its plan listed."),
        });
        self.end();
    }

    /// What the plan may do to an instance of green, besides moving it.
    fn on_instance(&mut self, at: usize, effect: &Effect) -> Vec<Expected> {
        let (analysis, pairing) = (self.analysis, &self.analysis.pairing);
        let (instance, pair, is_imported) = (&pairing.green[at], &pairing[at], adoption::is_imported(analysis, at));
        let expect = |operation| Expected::of(operation, &instance.address, instance);
        if pair.blue.is_none() {
            let all = || instance.argument_names();
            return match pair.verdict {
                _ if is_imported => vec![
                    expect(Operation::Import),
                    Expected { is_imported, ..expect(Operation::Update).perhaps().changing(all()) },
                ],
                Verdict::Share => vec![
                    expect(Operation::Import).perhaps(),
                    Expected { is_imported: true, ..expect(Operation::Update).perhaps().changing(all()) },
                ],
                _ => vec![expect(Operation::Create)],
            };
        }
        let obstacle = match effect.replacement {
            _ if is_imported && !instance.is_single() => Some(
                "Its instances are not known, so they cannot be imported. Give the values of the variables.".to_owned(),
            ),
            Replacement::Likely if is_imported => Some(format!(
                "Green changes its {}, so it would be replaced as it is imported. Make green match what runs, or choose blue-green.",
                listed(&effect.forcing)
            )),
            _ => replacement_question(pairing, at, effect, instance.has("switch")),
        };
        self.stop_for(obstacle.map(|text| format!("{}: {text}", code(&instance.address))));
        let is_switched = instance.has("switch") && !instance.may_hold_data() && !effect.causes.is_empty();
        let may_replace = !is_imported
            && (!instance.is_protected() || is_switched || pair.is_chosen && pair.verdict == Verdict::Duplicate);
        let import = is_imported.then(|| expect(Operation::Import));
        import.into_iter().chain(announce(instance, effect, is_imported, may_replace)).collect()
    }

    /// Terraform needs the provider configuration that made an object, even to forget it, and it must lead to the same place.
    fn stop_for_providers(&mut self) {
        let (pairing, blue) = (&self.analysis.pairing, self.analysis.pairing.blue);
        let is_lost = |at: &usize| {
            let Some((address, old)) =
                blue[*at].place.provider.as_ref().and_then(|it| blue.providers.get_key_value(it))
            else {
                return false;
            };
            let is_default = address.split('.').count() == 2;
            pairing.green.providers.get(address).map_or(!is_default, |new| {
                new.distance(old) != Distance::Same && pairing.of_blue(*at).verdict == Verdict::Retire
            })
        };
        let lost = Vec::from_iter(
            blue.indices()
                .filter(|at| pairing.of_blue(*at).green.is_none())
                .filter(is_lost)
                .map(|at| &blue[at].address),
        );
        self.stop_for((!lost.is_empty()).then(|| {
            format!("Green has no provider configuration that leads to {}. Keep blue's in green for now, or choose blue-green.", listed(lost))
        }));
    }

    fn change_backend(&mut self, effects: &[Effect]) {
        let from = self.phases.last().map(|adopt| format!("{}/green", adopt.id)).unwrap_or_default();
        self.begin(
            "change-backend",
            "Change the backend",
            "The state moves from blue's backend to green's. Nothing that runs changes.",
        );
        let folder = self.place("green", roots::in_place::in_own_backend(self.analysis, effects));
        self.current.steps.push(command("Copy the state.", self.copy_state(&from, &folder, &[], &Transfer::default())));
        let text = "See that green's plan is empty. This folder is your configuration from now on.";
        self.current.steps.push(self.apply(text, &folder, Apply { run: "green", ..Apply::default() }));
        let text = "Empty the old state, so that each resource has one owner.";
        self.current.steps.push(command(text, self.empty_state(&from, &folder)));
        self.current.rollback.extend([
            command("Copy the state back, if the old one has been emptied.", self.refill_state(&folder, &from)),
            command("Empty green's state.", self.empty_state(&folder, &from)),
        ]);
        self.end();
    }

    fn release(&mut self, template: &Template) {
        let retired = roots::in_place::retired(&self.analysis.pairing);
        self.begin(
            "release",
            "Release the stack",
            "The stack is deleted, and leaves behind all that green has or that is kept.",
        );
        let retained = &BTreeSet::from_iter(self.analysis.pairing.blue.indices()) - &retired;
        // Even if the template that was read retains them: the one that runs may be another.
        let step = self.update_stack(
            template,
            "blue",
            [&retained, &BTreeSet::new()],
            "Make the stack retain all that green has or that is kept.",
        );
        self.current.steps.push(step);
        let backups = self.back_up(&retired);
        let step = self.delete_stack(template, &retained, &retired, "Delete the stack, if it does retain them.");
        self.current.steps.push(after_commands(backups, step));
        self.check("Green's plan is empty.");
        self.current.rollback.push(by_hand("Import the resources into a new stack."));
        self.end();
    }
}
