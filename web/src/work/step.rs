//! One step of a workspace's history.

use std::mem::swap;

use serde::{Deserialize, Serialize};
use twinform_core::api::path;

use super::{Choices, File, Id};
use crate::protocol::{Slot, is_reserved};

/// The data that is needed to undo one change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    #[serde(skip)]
    pub id: Id,
    /// What happened, as a sentence.
    pub label: String,
    pub(super) before: Vec<Before>,
    /// The old path and the new one.
    pub(super) moved: Option<(String, String)>,
    /// Present if the change also selected another blue, or another phase to check a plan against.
    #[serde(default)]
    pub(super) choices: Option<Box<EarlierChoices>>,
}

/// One folder's choices before a change. An undo restores only the parts that the change affected.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct EarlierChoices {
    pub(super) folder: String,
    pub choices: Choices,
    pub(super) is_of_blue: bool,
    pub(super) is_of_check: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Before {
    /// Saved work has this field under its older name.
    #[serde(rename = "place")]
    pub path: String,
    pub file: Option<File>,
    /// The change deleted the file, so a file that has this path now is a different one.
    pub(super) was_deleted: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Direction {
    Undo,
    Redo,
}

/// Paths, each with its new file or with `None` to delete it.
pub(super) type Writes = Vec<(String, Option<File>)>;

impl Step {
    pub(super) fn new(label: String, before: Vec<Before>) -> Self {
        Self { id: Id::default(), label, before, moved: None, choices: None }
    }

    /// Moves a file's earlier texts along with the file. A deleted file is not moved, because a new file with its name
    /// is a different one.
    pub(super) fn follow_move(&mut self, from: &str, to: &str) {
        for before in self.before.iter_mut().filter(|before| !before.was_deleted || before.path != from) {
            let path = moved_path(&before.path, from, to);
            if path != before.path {
                (before.file, before.path) = (before.file.take().map(|file| file.moved(&path)), path);
            }
        }
        let ends = self.moved.iter_mut().flat_map(|(from, to)| [from, to]).filter(|path| *path != from && *path != to);
        let folders = self.choices.iter_mut().map(|earlier| &mut earlier.folder);
        ends.chain(folders).for_each(|path| *path = moved_path(path, from, to));
    }
}

impl EarlierChoices {
    pub(super) fn swap_with(&mut self, present: &mut Choices) {
        let Choices { migration, timeline, .. } = &mut self.choices;
        if self.is_of_blue {
            swap(&mut migration.blue, &mut present.migration.blue);
            swap(&mut migration.blue_stack, &mut present.migration.blue_stack);
            swap(&mut migration.blue_variable_file, &mut present.migration.blue_variable_file);
            swap(&mut migration.verdicts, &mut present.migration.verdicts);
        }
        if self.is_of_check {
            swap(&mut timeline.checked_phase, &mut present.timeline.checked_phase);
            swap(&mut timeline.checked_run, &mut present.timeline.checked_run);
        }
    }
}

/// The new path after a move. A folder's attachments move with it, but the copies of blue do not.
pub(super) fn moved_path(path: &str, from: &str, to: &str) -> String {
    match path::below(path, from) {
        Some(rest) if !is_reserved(path) => path::join(to, rest),
        _ => Slot::moved(path, from, to).unwrap_or_else(|| path.to_owned()),
    }
}
