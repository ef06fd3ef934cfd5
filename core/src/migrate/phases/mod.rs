//! The phases of both strategies, each with its roots, commands and expected actions.

mod blue_green;
mod data;
mod in_place;
mod release;

use std::collections::BTreeSet;

pub use blue_green::phases as blue_green;
pub use in_place::phases as in_place;

use super::Survey;
use super::inventory::{Instance, Resource};
use super::matching::Matching;
use super::plan::{Expected, Operation, Phase, Step};
use super::roots::Root;
use super::text::shell;
use super::verdicts::Verdict;
use crate::catalog::Role;
use crate::convert::OutputFile;
use crate::source::{Content, path};

/// Which of blue's resources blue still has after each of its three steps. Each set has all that its members need.
pub struct Fate {
    pub handed_over: BTreeSet<usize>,
    pub without_compute: BTreeSet<usize>,
    pub without_data: BTreeSet<usize>,
}

/// Collects the phases of one strategy, and their files.
struct Writer<'a> {
    survey: &'a Survey<'a>,
    files: &'a mut Vec<OutputFile>,
    /// What each phase's ID starts with.
    prefix: &'static str,
    phases: Vec<Phase>,
    current: Phase,
}

impl Fate {
    pub fn of(Survey { matching, traffic, .. }: &Survey<'_>) -> Self {
        let (blue, verdict) = (matching.blue, |at: usize| matching.of_blue(at).verdict);
        let staying = blue.indices().filter(|at| matches!(verdict(*at), Verdict::Keep | Verdict::Unknown));
        let mut without_data = blue.closure(staying.chain(blue.configuring.iter().copied()));
        // What stays on as blue's own needs its parts to work.
        let is_lacking = |at: &usize, present: &BTreeSet<usize>| {
            let owner = blue.owner(*at).filter(|owner| present.contains(owner) && verdict(*owner) != Verdict::Share);
            owner.is_some()
                && blue[*at].role() == Some(Role::Part)
                && !present.contains(at)
                && !matching.of_blue(*at).is_chosen
        };
        loop {
            let parts = Vec::from_iter(blue.indices().filter(|at| is_lacking(at, &without_data)));
            if parts.is_empty() {
                break;
            }
            without_data.append(&mut blue.closure(parts));
        }
        let is_data = |at: usize| verdict(at).retires_blue() && holds_data(matching, at);
        let is_setting = |at: usize| {
            verdict(at).retires_blue() && blue[at].role() == Some(Role::Part) && blue.owner(at).is_some_and(is_data)
        };
        let without_compute = blue
            .closure(blue.indices().filter(|at| is_data(*at) || is_setting(*at)).chain(without_data.iter().copied()));
        // Blue's outputs last until it is retired, unless they are of a record that green rewrites.
        let rewritten =
            traffic.of_kind(super::traffic::Kind::Record).flat_map(|it| &matching.of_green(it.resource).blue);
        let exported = &blue.exported - &BTreeSet::from_iter(rewritten.copied());
        let own = blue.indices().filter(|at| verdict(*at) != Verdict::Share);
        Self {
            handed_over: blue.closure(own.chain(exported).chain(without_compute.iter().copied())),
            without_compute,
            without_data,
        }
    }

    pub fn retired<'a>(&'a self, matching: &'a Matching<'_>) -> impl Iterator<Item = usize> {
        matching
            .blue
            .indices()
            .filter(|at| matching.of_blue(*at).verdict.retires_blue() && !self.without_data.contains(at))
    }
}

/// Or may hold some.
fn holds_data(matching: &Matching<'_>, blue: usize) -> bool {
    matches!(matching.blue[blue].role(), Some(Role::Data) | None)
        || matching.blue[blue].has("stores")
        || matching.of_blue(blue).verdict == Verdict::Copy
}

impl<'a> Writer<'a> {
    fn new(survey: &'a Survey<'a>, prefix: &'static str, files: &'a mut Vec<OutputFile>) -> Self {
        Self { survey, files, prefix, phases: Vec::new(), current: Phase::default() }
    }

    /// The weight, and whether rollback is free, are as in the phase before.
    fn begin(&mut self, name: &str, title: impl Into<String>, summary: impl Into<String>) {
        self.current = Phase {
            id: format!("{}{:02}-{name}", self.prefix, self.phases.len() + 1),
            title: title.into(),
            summary: summary.into(),
            green_weight: self.phases.last().map_or(0, |last| last.green_weight),
            is_rollback_free: self.phases.last().is_none_or(|last| last.is_rollback_free),
            ..Phase::default()
        };
    }

    fn end(&mut self) {
        let mut phase = std::mem::take(&mut self.current);
        let mut seen = BTreeSet::new();
        phase.needs.retain(|need| seen.insert(need.clone()));
        phase.missing = BTreeSet::from_iter(phase.missing).into_iter().collect();
        let has_commands = !phase.steps.is_empty() && phase.steps.iter().all(|step| step.command.is_some());
        phase.is_runnable = has_commands && phase.needs.is_empty() && phase.missing.is_empty();
        self.phases.push(phase);
    }

    fn check(&mut self, text: impl Into<String>) {
        self.current.checks.push(text.into());
    }

    fn write(&mut self, file: &str, content: Content) -> String {
        self.files.push_mut(OutputFile { path: path::join(&self.current.id, file), content }).path.clone()
    }

    /// Writes a root into the phase's folder, and gives the root's.
    fn place(&mut self, name: &str, root: Root) -> String {
        root.files.into_iter().for_each(|(file, content)| drop(self.write(&path::join(name, &file), content)));
        self.current.missing.extend(root.missing);
        self.current.needs.extend(root.needs.into_iter().chain(root.setup.filter(|_| self.phases.is_empty())));
        path::join(&self.current.id, name)
    }

    /// The commands that open a root's state, and then these.
    fn in_root(&self, folder: &str, commands: &[String]) -> String {
        let (tool, workspace) = (self.tool(folder), self.survey.options.workspace.as_deref());
        let opening = [
            Some(format!("{tool} init -input=false")),
            workspace.map(|it| format!("{tool} workspace select -or-create {}", shell(it))),
        ];
        Vec::from_iter(opening.into_iter().flatten().chain(commands.iter().cloned())).join(" &&\n")
    }

    fn tool(&self, folder: &str) -> String {
        format!("{} -chdir={folder}", if self.survey.options.uses_terraform { "terraform" } else { "tofu" })
    }

    /// Plans, and applies the plan only if it is as expected. `options` start with a space.
    fn apply(
        &self,
        text: impl Into<String>,
        folder: &str,
        (run, options): (&str, &str),
        mut expected: Vec<Expected>,
    ) -> Step {
        let (tool, run) = (self.tool(folder), path::join(&self.current.id, run));
        let mut commands = vec![
            format!("{tool} plan -input=false -out=tfplan{options}"),
            format!("{tool} show -json tfplan | twinform migrate verify - --run {run}"),
        ];
        commands.extend((!expected.is_empty()).then(|| format!("{tool} apply tfplan")));
        expected.sort();
        Step { text: text.into(), command: Some(self.in_root(folder, &commands)), run: Some(run), expected }
    }

    fn place_and_apply(&mut self, text: impl Into<String>, name: &str, root: Root, expected: Vec<Expected>) -> Step {
        let folder = self.place(name, root);
        self.apply(text, &folder, (name, ""), expected)
    }
}

fn by_hand(text: impl Into<String>) -> Step {
    Step { text: text.into(), ..Step::default() }
}

fn command(text: impl Into<String>, command: String) -> Step {
    Step { text: text.into(), command: Some(command), ..Step::default() }
}

fn expect(operation: Operation, address: impl Into<String>) -> Expected {
    Expected { operation, address: address.into(), is_optional: false }
}

fn allow(operation: Operation, address: impl Into<String>) -> Expected {
    Expected { operation, address: address.into(), is_optional: true }
}

/// For each instance, or if those are not known, for any.
fn expect_all(operation: Operation, resource: &Resource) -> Vec<Expected> {
    match resource.is_counted {
        true => resource.instances.iter().map(|instance| expect(operation, &instance.address)).collect(),
        false => vec![allow(operation, &resource.address)],
    }
}

/// Imports, moves or leaves the instances that blue has, by `adopt`, and creates the rest.
fn expect_adoption(
    matching: &Matching<'_>,
    green: usize,
    adopt: impl Fn(String, &Instance) -> Option<Expected>,
) -> Vec<Expected> {
    let counterparts = matching.counterparts(green);
    let existing = BTreeSet::from_iter(counterparts.iter().map(|(address, _)| address.clone()));
    let created = expect_all(Operation::Create, &matching.green[green])
        .into_iter()
        .filter(|it| it.is_optional || !existing.contains(&it.address));
    counterparts.into_iter().filter_map(|(address, blue)| adopt(address, blue)).chain(created).collect()
}
