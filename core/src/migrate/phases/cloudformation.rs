//! The steps that check, update and delete blue's CloudFormation stack.

use std::collections::BTreeSet;

use super::sequence::PhaseBuilder;
use crate::migrate::cloudformation::{StackCommand, Template, commands};
use crate::migrate::pairing::Pairing;
use crate::migrate::plan::{Expected, Operation, Step};
use crate::migrate::text::{code, listed};
use crate::source::{Content, path};

/// Each method adds the files and the needs of a step to a phase, and returns the step. Sets hold instances of blue.
pub struct StackSteps<'a> {
    template: &'a Template,
    pairing: &'a Pairing<'a>,
}

impl<'a> StackSteps<'a> {
    pub fn new(template: &'a Template, pairing: &'a Pairing<'a>) -> Self {
        Self { template, pairing }
    }

    /// The instances that blue-green does not destroy.
    pub fn staying(&self) -> BTreeSet<usize> {
        self.pairing.blue.indices().filter(|at| !self.pairing.is_retired(*at)).collect()
    }

    pub fn confirm(&self, phase: &mut PhaseBuilder, text: &str) -> Step {
        let command = commands::confirm(self.template, &self.flags(phase));
        into_step(phase, "blue", command, text)
    }

    /// Updates the stack through a change set, which `verify` checks as the run `name` of this phase.
    pub fn update(
        &self,
        phase: &mut PhaseBuilder,
        name: &str,
        retained: &BTreeSet<usize>,
        removed: &BTreeSet<usize>,
        text: &str,
    ) -> Step {
        let (run, retained, removed) = (phase.path(name), self.logical_ids(retained), self.logical_ids(removed));
        let removal = |id: &&str| {
            let is_retained = retained.contains(id) || self.template.is_retained(id);
            Expected::optional(if is_retained { Operation::Forget } else { Operation::Delete }, id)
        };
        let command = commands::update(self.template, &retained, &removed, &run, &run, &self.flags(phase));
        Step {
            expected: removed.iter().map(removal).collect(),
            run: Some(run),
            ..into_step(phase, name, command, text)
        }
    }

    pub fn delete(
        &self,
        phase: &mut PhaseBuilder,
        retained: &BTreeSet<usize>,
        deleted: &BTreeSet<usize>,
        text: &str,
    ) -> Step {
        let (retained, deleted) = (self.logical_ids(retained), self.logical_ids(deleted));
        let (surviving, destroyed): (Vec<&str>, Vec<&str>) =
            deleted.iter().partition(|id| self.template.is_retained(id));
        if !surviving.is_empty() {
            let names = listed(surviving);
            phase.check(format!(
                "You have deleted {names} by hand. The stack does not, because of its `DeletionPolicy`."
            ));
        }
        let expected = destroyed.into_iter().map(|id| Expected::required(Operation::Delete, id)).collect();
        let command = commands::delete(self.template, &retained, &deleted, &self.flags(phase));
        Step { expected, ..into_step(phase, "blue", command, text) }
    }

    fn logical_ids(&self, instances: &BTreeSet<usize>) -> BTreeSet<&'a str> {
        instances.iter().map(|at| self.pairing.blue[*at].address.as_str()).collect()
    }

    /// A stack has no provider, so the AWS CLI uses the profile of green's provider.
    fn flags(&self, phase: &mut PhaseBuilder) -> String {
        let Some(place) = self.pairing.green.providers.get("provider.aws") else { return String::new() };
        place.profile_flag().unwrap_or_else(|part| {
            phase.need([format!(
                "Make the AWS CLI use the same {} as green's provider. Twinform does not know its value.",
                code(part)
            )]);
            String::new()
        })
    }
}

fn into_step(phase: &mut PhaseBuilder, folder: &str, command: StackCommand, text: &str) -> Step {
    for (file, content) in command.files {
        phase.write_file(&path::join(folder, &file), Content::Text(content));
    }
    phase.need(command.needs);
    Step::with_command(text, command.script)
}
