//! Collects the phases of one strategy, and the files in their folders.

use std::collections::BTreeSet;

use crate::migrate::plan::{Phase, Step};
use crate::migrate::roots::Root;
use crate::project::OutputFile;
use crate::source::{Content, path};

pub struct Sequence {
    /// How the ID of each phase starts.
    prefix: &'static str,
    phases: Vec<Phase>,
    files: Vec<OutputFile>,
    is_stopped: bool,
}

/// A phase that is being written.
pub struct PhaseBuilder {
    phase: Phase,
    files: Vec<OutputFile>,
    is_first: bool,
    /// A phase that could do harm gets no steps and no files, and neither does any later phase.
    is_stopped: bool,
}

impl Sequence {
    pub fn new(prefix: &'static str) -> Self {
        Self { prefix, phases: Vec::new(), files: Vec::new(), is_stopped: false }
    }

    /// Starts the next phase. Green's weight, and whether a rollback is free, carry over from the previous one.
    pub fn begin(&self, name: &str, title: impl Into<String>, summary: impl Into<String>) -> PhaseBuilder {
        let need = "An earlier phase cannot run yet. Solve its problems, and plan the migration again.";
        let phase = Phase {
            id: format!("{}{:02}-{name}", self.prefix, self.phases.len() + 1),
            title: title.into(),
            summary: summary.into(),
            green_weight: self.last().map_or(0, |last| last.green_weight),
            is_rollback_free: self.last().is_none_or(|last| last.is_rollback_free),
            needs: Vec::from_iter(self.is_stopped.then(|| need.to_owned())),
            ..Phase::default()
        };
        PhaseBuilder { phase, files: Vec::new(), is_first: self.phases.is_empty(), is_stopped: self.is_stopped }
    }

    pub fn push(&mut self, PhaseBuilder { mut phase, files, is_stopped, .. }: PhaseBuilder) {
        let mut seen = BTreeSet::new();
        phase.needs.retain(|need| seen.insert(need.clone()));
        phase.missing.sort();
        phase.missing.dedup();
        self.is_stopped |= is_stopped;
        if self.is_stopped {
            phase.steps.clear();
            phase.rollback.clear();
        } else {
            self.files.extend(files);
        }
        let has_only_commands = !phase.steps.is_empty() && phase.steps.iter().all(|step| step.command.is_some());
        phase.is_runnable = has_only_commands && phase.needs.is_empty() && phase.missing.is_empty();
        self.phases.push(phase);
    }

    pub fn last(&self) -> Option<&Phase> {
        self.phases.last()
    }

    pub fn finish(self) -> (Vec<Phase>, Vec<OutputFile>) {
        (self.phases, self.files)
    }
}

impl PhaseBuilder {
    /// The path of a file or folder inside the phase's folder.
    pub fn path(&self, name: &str) -> String {
        path::join(&self.phase.id, name)
    }

    pub fn step(&mut self, step: Step) {
        self.phase.steps.push(step);
    }

    pub fn rollback(&mut self, step: Step) {
        self.phase.rollback.push(step);
    }

    pub fn check(&mut self, text: impl Into<String>) {
        self.phase.checks.push(text.into());
    }

    /// Adds things that the user must do first. The phase keeps its commands.
    pub fn need(&mut self, needs: impl IntoIterator<Item = String>) {
        self.phase.needs.extend(needs);
    }

    /// Stops the phase if there is any obstacle.
    pub fn stop_for(&mut self, obstacles: impl IntoIterator<Item = String>) {
        for obstacle in obstacles {
            self.is_stopped = true;
            self.phase.needs.push(obstacle);
        }
    }

    pub fn set_green_weight(&mut self, weight: u8) {
        self.phase.green_weight = weight;
    }

    /// Records that a rollback from this phase, or from a later one, may lose something.
    pub fn end_free_rollback(&mut self) {
        self.phase.is_rollback_free = false;
    }

    pub fn write_file(&mut self, name: &str, content: Content) {
        self.files.push(OutputFile { path: self.path(name), content });
    }

    /// Writes a root into the phase's folder, and returns the path of that root.
    pub fn write_root(&mut self, name: &str, root: Root) -> String {
        for (file, content) in root.files {
            self.write_file(&path::join(name, &file), content);
        }
        self.phase.missing.extend(root.missing);
        let setup = root.setup.filter(|_| self.is_first);
        self.need(root.needs.into_iter().chain(setup));
        self.stop_for(root.obstacles);
        self.path(name)
    }
}
