//! Every change to the tree can be undone, in any order, and so can the undoing. No step ever drops a text.

use std::mem::swap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use twinform_core::api::{numbered, path};

use super::{Choices, File, Id, Workspace};
use crate::protocol::{Slot, is_reserved};

/// What it takes to undo one change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    #[serde(skip)]
    pub id: Id,
    /// What happened, as a sentence.
    pub label: String,
    pub(super) before: Vec<Before>,
    /// The old path and the new one.
    moved: Option<(String, String)>,
    /// If the change has also chosen another blue, or the phase that a plan is checked for.
    #[serde(default)]
    pub(super) choices: Option<Box<EarlierChoices>>,
}

/// Those of one folder. An undo brings back only the parts that the change was about.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct EarlierChoices {
    folder: String,
    pub choices: Choices,
    is_of_blue: bool,
    is_of_check: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Before {
    pub place: String,
    pub file: Option<File>,
    /// The change left nothing there, so a file that is there now is a new one.
    was_deleted: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Direction {
    Undo,
    Redo,
}

/// Paths, each with its new file or with `None` to delete it.
pub(super) type Writes = Vec<(String, Option<File>)>;

impl Step {
    fn new(label: String, before: Vec<Before>) -> Self {
        Self { id: Id::default(), label, before, moved: None, choices: None }
    }

    /// A file's earlier texts go where it goes. A deleted file stays, since a new one of its name is another.
    fn follow_move(&mut self, from: &str, to: &str) {
        for before in self.before.iter_mut().filter(|it| !it.was_deleted || it.place != from) {
            let place = moved_path(&before.place, from, to);
            if place != before.place {
                (before.file, before.place) = (before.file.take().map(|file| file.moved(&place)), place);
            }
        }
        let ends =
            self.moved.iter_mut().flat_map(|(from, to)| [from, to]).filter(|place| *place != from && *place != to);
        let folders = self.choices.iter_mut().map(|it| &mut it.folder);
        ends.chain(folders).for_each(|place| *place = moved_path(place, from, to));
    }
}

impl EarlierChoices {
    fn swap_with(&mut self, present: &mut Choices) {
        let Choices { proposal, timeline, .. } = &mut self.choices;
        if self.is_of_blue {
            swap(&mut proposal.blue, &mut present.proposal.blue);
            swap(&mut proposal.blue_stack, &mut present.proposal.blue_stack);
            swap(&mut proposal.blue_variable_file, &mut present.proposal.blue_variable_file);
            swap(&mut proposal.verdicts, &mut present.proposal.verdicts);
        }
        if self.is_of_check {
            swap(&mut timeline.checked_phase, &mut present.timeline.checked_phase);
            swap(&mut timeline.checked_run, &mut present.timeline.checked_run);
        }
    }
}

impl Workspace {
    /// The newest comes first.
    pub fn steps(&self, direction: Direction) -> impl Iterator<Item = &Rc<Step>> {
        if direction == Direction::Undo { &self.done } else { &self.undone }.iter().rev()
    }

    /// The result says what happened, and has the step that takes it back.
    pub fn revert(&mut self, id: Id, direction: Direction) -> Option<(String, Option<Id>)> {
        let is_undoing = direction == Direction::Undo;
        let position = if is_undoing { &self.done } else { &self.undone }.iter().position(|step| step.id == id)?;
        let step = if is_undoing { &self.done } else { &self.undone }.get(position)?.clone();
        let mut report = format!("{}: {}", if is_undoing { "Undone" } else { "Done again" }, step.label);
        let moved = step.moved.clone().map(|(from, to)| (to, from));
        if let Some((from, to)) = &moved {
            if self.check_move(from, to).is_err() || self.tree.below(from).next().is_none() {
                return Some((format!("{from} cannot be moved back, since it is gone or {to} is taken."), None));
            }
            self.relocate(from, to);
        }
        let mut writes = Writes::new();
        for Before { place, file, was_deleted } in step.before.iter().rev().cloned() {
            let is_taken = self.tree.is_taken(&place) && !writes.iter().any(|(other, _)| *other == place);
            let mut free = place.clone();
            if was_deleted && file.is_some() && is_taken && !is_reserved(&place) {
                free = self.free_path(&place, "-restored");
                report += &format!(
                    " A new file has the name {}, so the old one is {}.",
                    self.name_of(&place),
                    self.name_of(&free)
                );
            }
            writes.push((free, file.map(File::renewed)));
        }
        let mut choices = step.choices.clone();
        if let Some(earlier) = &mut choices {
            let other = self.other_choices.get_mut(&earlier.folder).filter(|_| earlier.folder != self.folder);
            earlier.swap_with(other.map_or(&mut self.choices, |(choices, _)| choices));
        }
        let inverse = Rc::new(Step { moved, choices, ..Step::new(step.label.clone(), self.write(writes)) });
        let (from, to) =
            if is_undoing { (&mut self.done, &mut self.undone) } else { (&mut self.undone, &mut self.done) };
        from.remove(position);
        Some((report, Some(to.push_mut(inverse).id)))
    }

    pub(super) fn change(&mut self, label: String, writes: Writes) -> Rc<Step> {
        self.change_with_choices(label, writes, self.choices.clone())
    }

    /// `earlier` are the choices as they were before this change.
    pub(super) fn change_with_choices(&mut self, label: String, writes: Writes, earlier: Choices) -> Rc<Step> {
        let is_of_blue = earlier.proposal != self.choices.proposal;
        let is_of_check = earlier.timeline != self.choices.timeline;
        let choices = (is_of_blue || is_of_check)
            .then(|| EarlierChoices { folder: self.folder.clone(), choices: earlier, is_of_blue, is_of_check }.into());
        let step = Step { choices, ..Step::new(label, self.write(writes)) };
        self.done.push_mut(Rc::new(step)).clone()
    }

    pub(super) fn change_path(&mut self, from: &str, to: &str) -> Rc<Step> {
        self.relocate(from, to);
        let (label, moved) = (format!("Moved {from} to {to}."), Some((from.to_owned(), to.to_owned())));
        self.done.push_mut(Rc::new(Step { moved, ..Step::new(label, Vec::new()) })).clone()
    }

    fn write(&mut self, writes: Writes) -> Vec<Before> {
        let (mut before, mut added) = (Vec::new(), Vec::new());
        for (place, file) in writes {
            // A slot holds one file.
            let beside = self.tree.below(path::parent(&place)).map(|(other, _)| other);
            let displaced = beside.take_while(|_| file.is_some() && Slot::has(&place));
            let displaced = displaced.filter(|other| path::parent(other) == path::parent(&place) && **other != place);
            for other in Vec::from_iter(displaced.cloned()) {
                before.push(Before { file: self.tree.set(&other, None), place: other, was_deleted: true });
            }
            let was_deleted = file.is_none();
            added.extend((!was_deleted).then(|| place.clone()));
            before.push(Before { file: self.tree.set(&place, file), place, was_deleted });
        }
        self.settle();
        added.retain(|place| self.is_source(place) || self.tabs.contains(place));
        added.iter().chain(added.first()).for_each(|place| _ = self.open_tab(place));
        if before.iter().any(|it| !is_reserved(&it.place)) {
            self.swapped_from.clear();
        }
        before
    }

    /// Tabs stay open, and choices follow their files.
    pub(super) fn relocate(&mut self, from: &str, to: &str) {
        let moved = |place: &str| moved_path(place, from, to);
        let places = Vec::from_iter(self.tree.iter().map(|(place, _)| place).filter(|it| moved(it) != **it).cloned());
        let files = Vec::from_iter(places.iter().map(|place| (moved(place), self.tree.set(place, None))));
        for (place, file) in files {
            self.tree.set(&place, file.map(|file| file.moved(&place)));
        }
        self.done.iter_mut().chain(&mut self.undone).for_each(|step| Rc::make_mut(step).follow_move(from, to));
        for (folder, choices) in std::mem::take(&mut self.other_choices) {
            self.other_choices.insert(moved(&folder), choices);
        }
        let choices = self.other_choices.values_mut().map(|(choices, _)| choices).chain([&mut self.choices]);
        let chosen = choices.flat_map(Choices::paths_mut);
        let paths = self.tabs.iter_mut().chain([&mut self.active, &mut self.folder]).chain(chosen);
        paths.for_each(|place| *place = moved(place));
        self.swapped_from.clear();
        self.settle();
    }

    /// `suffix` goes before the extension.
    pub(super) fn free_path(&self, place: &str, suffix: &str) -> String {
        let name = path::file_name(place);
        let (stem, extension) = name.split_at_checked(name.find('.').unwrap_or(name.len())).unwrap_or_default();
        let stem = format!("{stem}{suffix}");
        let mut places =
            numbered(&stem, "-").map(|stem| path::join(path::parent(place), &format!("{stem}{extension}")));
        places.find(|place| self.tree.below(place).next().is_none()).unwrap_or_default()
    }
}

/// A folder's attachments follow it, and the copies of blue stay as they are.
fn moved_path(place: &str, from: &str, to: &str) -> String {
    match path::below(place, from) {
        Some(rest) if !is_reserved(place) => path::join(to, rest),
        _ => Slot::moved(place, from, to).unwrap_or_else(|| place.to_owned()),
    }
}
