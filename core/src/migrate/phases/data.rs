//! Copies, saves and retires data.

use super::{Fate, Writer, by_hand, command, holds_data};
use crate::catalog;
use crate::migrate::inventory::Instance;
use crate::migrate::text::{code, shell};
use crate::migrate::verdicts::Verdict;

impl Writer<'_> {
    /// Whether there is any to copy.
    pub(super) fn copy_data(&mut self) -> bool {
        let (survey, matching) = (self.survey, &self.survey.matching);
        let copied =
            Vec::from_iter(matching.green.indices().filter(|at| matching.of_green(*at).verdict == Verdict::Copy));
        if copied.is_empty() {
            return false;
        }
        self.begin(
            "copy-data",
            "Copy data",
            "Green's stores get blue's data. Writes stop from here until all traffic has moved.",
        );
        self.current.steps.push(by_hand("Stop all writes to blue's stores."));
        for at in copied {
            let (resource, rename) = (&matching.green[at], survey.renames.iter().find(|rename| rename.resource == at));
            let procedure = catalog::procedure(&resource.type_name);
            let each = |(position, green): (usize, &Instance)| {
                let name =
                    rename.map_or_else(|| green.name(), |rename| rename.new_names.get(position).cloned().flatten())?;
                Some(filled(procedure.copy.as_ref()?, &matching.twin(at, position)?.name()?, &name))
            };
            let commands: Option<Vec<String>> = resource.instances.iter().enumerate().map(each).collect();
            let text = format!("Copy {}. {}", code(&resource.address), procedure.advice).trim_end().to_owned();
            self.current.steps.push(commands.map_or_else(|| by_hand(&text), |all| command(&text, all.join(" &&\n"))));
        }
        self.check("Green has as much data as blue.");
        self.current.rollback.push(by_hand("Let blue write again."));
        self.end();
        true
    }

    pub(super) fn retire_data(&mut self, fate: &Fate, blockers: &[String]) {
        if fate.without_compute == fate.without_data {
            return;
        }
        self.begin(
            "retire-data",
            "Retire data",
            "The data stores that you have chosen to retire are saved, and then destroyed.",
        );
        self.current.needs = blockers.to_vec();
        if blockers.is_empty() {
            let matching = &self.survey.matching;
            let retired = fate.without_compute.difference(&fate.without_data).copied();
            self.back_up(retired.filter(|at| matching.of_blue(*at).verdict.retires_blue()));
            self.reduce_blue(
                &fate.without_compute,
                &fate.without_data,
                "Destroy them, once each backup has been restored somewhere.",
            );
        }
        self.check("A bucket must be emptied, and deletion protection switched off, or the apply stops half-way.");
        self.current.rollback.push(by_hand("Restore the backups."));
        self.end();
    }

    /// A step for each of these resources of blue that holds data.
    pub(super) fn back_up(&mut self, resources: impl Iterator<Item = usize>) {
        let matching = &self.survey.matching;
        for resource in resources.filter(|at| holds_data(matching, *at)).map(|at| &matching.blue[at]) {
            let (procedure, text) =
                (catalog::procedure(&resource.type_name), format!("Back up {}.", code(&resource.address)));
            let each = |it: &Instance| Some(filled(procedure.backup.as_ref()?, &it.name()?, ""));
            let commands: Option<Vec<String>> = resource.instances.iter().map(each).collect();
            self.current.steps.push(commands.map_or_else(|| by_hand(&text), |all| command(&text, all.join(" &&\n"))));
        }
    }
}

/// Each word is filled once, so no name is taken for a placeholder.
fn filled(template: &str, blue: &str, green: &str) -> String {
    let word =
        |word: &str| match [("{blue}", blue), ("{green}", green)].into_iter().find(|(mark, _)| word.contains(mark)) {
            Some((mark, name)) => shell(&word.replace(mark, name)),
            None => word.to_owned(),
        };
    Vec::from_iter(template.split(' ').map(word)).join(" ")
}
