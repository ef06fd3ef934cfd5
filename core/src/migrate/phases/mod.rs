//! The phases of both strategies, each with its roots, commands and expected actions.

mod backup;
mod blue_green;
mod data;
mod in_place;
mod release;
mod states;

use std::collections::BTreeSet;

pub use blue_green::phases as blue_green;
pub use in_place::phases as in_place;

use super::Analysis;
use super::effects::{Effect, Replacement};
use super::inventory::Instance;
use super::plan::{Expected, Operation, Phase, Risk, Step};
use super::roots::Root;
use super::text::shell;
use crate::project::OutputFile;
use crate::source::{Content, path};

/// Each command of a step runs only if the one before it has succeeded.
const THEN: &str = " &&\n";

/// Collects the phases of one strategy, and their files.
struct Writer<'a> {
    analysis: &'a Analysis<'a>,
    files: &'a mut Vec<OutputFile>,
    /// What each phase's ID starts with.
    prefix: &'static str,
    phases: Vec<Phase>,
    current: Phase,
    /// A phase that would do harm has no commands, and nor has any phase after it.
    is_stopped: bool,
}

/// One plan and apply.
#[derive(Default)]
struct Apply<'a> {
    /// The name of the run inside its phase.
    run: &'a str,
    /// For `plan`. Each starts with a space.
    options: &'a str,
    expected: Vec<Expected>,
    /// Commands that must succeed after the plan has been verified, or nothing is applied.
    before: Vec<String>,
    /// The plan is only looked at. Any other is applied even if it is empty, which brings the outputs up to date.
    is_check: bool,
}

impl<'a> Writer<'a> {
    fn new(analysis: &'a Analysis<'a>, prefix: &'static str, files: &'a mut Vec<OutputFile>) -> Self {
        Self { analysis, files, prefix, phases: Vec::new(), current: Phase::default(), is_stopped: false }
    }

    /// The weight, and whether rollback is free, are as in the phase before.
    fn begin(&mut self, name: &str, title: impl Into<String>, summary: impl Into<String>) {
        self.current = Phase {
            id: format!("{}{:02}-{name}", self.prefix, self.phases.len() + 1),
            title: title.into(),
            summary: summary.into(),
            green_weight: self.phases.last().map_or(0, |last| last.green_weight),
            is_rollback_free: self.phases.last().is_none_or(|last| last.is_rollback_free),
            needs: Vec::from_iter(self.is_stopped.then(|| "Settle what stops the phases before this one.".to_owned())),
            ..Phase::default()
        };
    }

    /// Stops the phase if there are any.
    fn stop_for(&mut self, obstacles: impl IntoIterator<Item = String>) {
        let obstacles = Vec::from_iter(obstacles);
        self.is_stopped |= !obstacles.is_empty();
        self.current.needs.extend(obstacles);
    }

    fn end(&mut self) {
        let (mut phase, mut seen) = (std::mem::take(&mut self.current), BTreeSet::new());
        phase.needs.retain(|need| seen.insert(need.clone()));
        phase.missing = BTreeSet::from_iter(phase.missing).into_iter().collect();
        if self.is_stopped {
            (phase.steps, phase.rollback) = Default::default();
            self.files.retain(|file| path::below(&file.path, &phase.id).is_none());
        }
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
        self.stop_for(root.obstacles);
        path::join(&self.current.id, name)
    }

    /// The commands that open a root's state.
    fn open(&self, folder: &str) -> Vec<String> {
        let (tool, workspace) = (self.tool(folder), self.analysis.options.workspace.as_deref());
        let select = workspace.map(|it| format!("{tool} workspace select -or-create {}", shell(it)));
        [format!("{tool} init -input=false")].into_iter().chain(select).collect()
    }

    /// The commands that open a root's state, and then these.
    fn in_root(&self, folder: &str, commands: impl IntoIterator<Item = String>) -> String {
        Vec::from_iter(self.open(folder).into_iter().chain(commands)).join(THEN)
    }

    fn tool(&self, folder: &str) -> String {
        format!("{} -chdir={folder}", if self.analysis.options.uses_terraform { "terraform" } else { "tofu" })
    }

    /// Plans, and applies the plan only if it is as expected.
    fn apply(
        &self,
        text: impl Into<String>,
        folder: &str,
        Apply { run, options, mut expected, before, is_check }: Apply<'_>,
    ) -> Step {
        let (tool, run) = (self.tool(folder), path::join(&self.current.id, run));
        let verified = [
            format!("{tool} plan -input=false -out=tfplan{options}"),
            format!("{tool} show -json tfplan | twinform migrate verify - --run {run}"),
        ];
        let apply = (!is_check).then(|| format!("{tool} apply tfplan"));
        // A saved plan has a copy of the state, and one that was refused or lacks its backups must not be applied later.
        let commands = self.in_root(folder, verified.into_iter().chain(before).chain(apply));
        let command = removing_afterwards(&format!("{folder}/tfplan"), &commands);
        expected.sort();
        expected.dedup();
        Step { text: text.into(), command: Some(command), run: Some(run), expected }
    }

    /// Plans, and fails unless the plan is empty.
    fn expect_no_change(&self, text: &str, folder: &str) -> Step {
        self.apply(text, folder, Apply { run: path::file_name(folder), is_check: true, ..Apply::default() })
    }
}

fn by_hand(text: impl Into<String>) -> Step {
    Step { text: text.into(), ..Step::default() }
}

fn command(text: impl Into<String>, command: String) -> Step {
    Step { text: text.into(), command: Some(command), ..Step::default() }
}

/// A command that fails with a message unless `test` succeeds.
fn require(test: &str, message: &str) -> String {
    format!("{{ {test} || {{ echo {} >&2; false; }}; }}", shell(message))
}

/// The file or folder is removed even if a command fails.
fn removing_afterwards(path: &str, commands: &str) -> String {
    format!("(\ntrap 'rm -rf {path}' EXIT\n{commands}\n)")
}

/// Each on a line of its own, as the arguments of a command.
fn arguments<T: AsRef<str>>(words: impl IntoIterator<Item = T>) -> String {
    words.into_iter().map(|word| format!(" \\\n  {}", shell(word.as_ref()))).collect()
}

fn sentences(risks: &[Risk], blocks: fn(&Risk) -> bool) -> Vec<String> {
    risks.iter().filter(|risk| blocks(risk)).map(Risk::sentence).collect()
}

/// What a plan may do to an instance that runs, as it gets green's arguments.
fn announce(instance: &Instance, effect: &Effect, is_imported: bool, may_replace: bool) -> Vec<Expected> {
    let perhaps = |operation| Expected::of(operation, &instance.address, instance).perhaps();
    let (mut expected, changes) = (Vec::new(), !effect.arguments.is_empty());
    if instance.is_module() {
        // What its inputs change inside is not known, so nothing in it may be deleted or replaced.
        return Vec::from_iter([Operation::Update, Operation::Create].map(perhaps).into_iter().filter(|_| changes));
    }
    if changes || is_imported {
        expected.push(Expected { is_imported, ..perhaps(Operation::Update).changing(effect.attributes()) });
    }
    expected.extend((may_replace && effect.replacement > Replacement::No).then(|| perhaps(Operation::Replace)));
    if !instance.is_single() && effect.arguments.contains("count") {
        expected.push(perhaps(Operation::Create));
        expected.extend((!instance.is_protected() && !instance.has("disks")).then(|| perhaps(Operation::Delete)));
    }
    expected
}
