//! Every change to the tree can be undone, in any order, and so can the undoing. No step ever drops a text.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use twinform_core::source::{numbered, path};

use super::{File, Id, Workspace};
use crate::protocol::{Slot, is_reserved};

/// What it takes to undo one change.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    #[serde(skip)]
    pub id: Id,
    /// What happened, as a sentence.
    pub label: String,
    pub(super) before: Vec<Before>,
    /// The old path and the new one.
    moved: Option<(String, String)>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Before {
    place: String,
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
    /// The whole tree has moved into this folder.
    pub(super) fn move_into(&mut self, folder: &str) {
        let places = self.moved.iter_mut().flat_map(|(from, to)| [from, to]);
        for place in places.chain(self.before.iter_mut().map(|it| &mut it.place)) {
            *place = moved_path(place, "", folder);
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
        let inverse = Rc::new(Step { id: Id::default(), label: step.label.clone(), before: self.write(writes), moved });
        let (from, to) =
            if is_undoing { (&mut self.done, &mut self.undone) } else { (&mut self.undone, &mut self.done) };
        from.remove(position);
        Some((report, Some(to.push_mut(inverse).id)))
    }

    pub(super) fn change(&mut self, label: String, writes: Writes) -> Rc<Step> {
        let before = self.write(writes);
        self.done.push_mut(Rc::new(Step { id: Id::default(), label, before, moved: None })).clone()
    }

    pub(super) fn change_path(&mut self, from: &str, to: &str) -> Rc<Step> {
        self.relocate(from, to);
        let (label, moved) = (format!("Moved {from} to {to}."), Some((from.to_owned(), to.to_owned())));
        self.done.push_mut(Rc::new(Step { id: Id::default(), label, before: Vec::new(), moved })).clone()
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
            self.tree.set(&place, file.map(|file| file.at(&place)));
        }
        let choices = &mut self.choices;
        let chosen = choices.variable_file.iter_mut().chain(&mut choices.record).chain(choices.proposal.paths_mut());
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
