//! Undo and redo. Changes can be undone in any order, and no step ever loses text.

use std::rc::Rc;

use twinform_core::api::path;

use super::step::{Before, EarlierChoices, Writes, moved_path};
use super::{Choices, Direction, File, Id, Step, Workspace};
use crate::protocol::{Slot, is_reserved};

impl Workspace {
    /// The newest comes first.
    pub fn steps(&self, direction: Direction) -> impl Iterator<Item = &Rc<Step>> {
        if direction == Direction::Undo { &self.done } else { &self.undone }.iter().rev()
    }

    /// Returns a message for the user, and the ID of the step that reverses this undo or redo if it worked.
    pub fn revert(&mut self, id: Id, direction: Direction) -> Option<(String, Option<Id>)> {
        let is_undoing = direction == Direction::Undo;
        let position = if is_undoing { &self.done } else { &self.undone }.iter().position(|step| step.id == id)?;
        let step = if is_undoing { &self.done } else { &self.undone }.get(position)?.clone();
        let mut report = format!("{}: {}", if is_undoing { "Undone" } else { "Redone" }, step.label);
        let moved = step.moved.clone().map(|(from, to)| (to, from));
        if let Some((from, to)) = &moved {
            if self.check_move(from, to).is_err() || self.tree.below(from).next().is_none() {
                return Some((
                    format!("{from} cannot be moved back, because it no longer exists or {to} is in use."),
                    None,
                ));
            }
            self.relocate(from, to);
        }
        let mut writes = Writes::new();
        for Before { path, file, was_deleted } in step.before.iter().rev().cloned() {
            let is_taken = self.tree.is_taken(&path) && !writes.iter().any(|(other, _)| *other == path);
            let mut free = path.clone();
            if was_deleted && file.is_some() && is_taken && !is_reserved(&path) {
                free = self.free_path(&path, "-restored");
                report += &format!(
                    " A new file has the name {}, so the old one is now {}.",
                    self.name_of(&path),
                    self.name_of(&free)
                );
            }
            writes.push((free, file.map(File::with_new_id)));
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
        let step = Step::new(label, self.write(writes));
        self.done.push_mut(Rc::new(step)).clone()
    }

    /// `earlier` are the choices as they were before this change.
    pub(super) fn change_with_choices(&mut self, label: String, writes: Writes, earlier: Choices) -> Rc<Step> {
        let is_of_blue = earlier.migration != self.choices.migration;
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
        for (path, file) in writes {
            // A slot holds one file.
            let beside = self.tree.below(path::parent(&path)).map(|(other, _)| other);
            let displaced = beside.take_while(|_| file.is_some() && Slot::has(&path));
            let displaced = displaced.filter(|other| path::parent(other) == path::parent(&path) && **other != path);
            for other in Vec::from_iter(displaced.cloned()) {
                before.push(Before { file: self.tree.set(&other, None), path: other, was_deleted: true });
            }
            let was_deleted = file.is_none();
            added.extend((!was_deleted).then(|| path.clone()));
            before.push(Before { file: self.tree.set(&path, file), path, was_deleted });
        }
        self.update_layout_and_tabs();
        added.retain(|path| self.is_source(path) || self.tabs.contains(path));
        added.iter().chain(added.first()).for_each(|path| _ = self.open_tab(path));
        if before.iter().any(|entry| !is_reserved(&entry.path)) {
            self.swapped_from.clear();
        }
        before
    }

    /// Moves a file or a folder, and updates the tabs, the choices and the history.
    pub(super) fn relocate(&mut self, from: &str, to: &str) {
        let moved = |path: &str| moved_path(path, from, to);
        let paths =
            Vec::from_iter(self.tree.iter().map(|(path, _)| path).filter(|path| moved(path) != **path).cloned());
        let files = Vec::from_iter(paths.iter().map(|path| (moved(path), self.tree.set(path, None))));
        for (path, file) in files {
            self.tree.set(&path, file.map(|file| file.moved(&path)));
        }
        self.done.iter_mut().chain(&mut self.undone).for_each(|step| Rc::make_mut(step).follow_move(from, to));
        for (folder, choices) in std::mem::take(&mut self.other_choices) {
            self.other_choices.insert(moved(&folder), choices);
        }
        let choices = self.other_choices.values_mut().map(|(choices, _)| choices).chain([&mut self.choices]);
        let chosen = choices.flat_map(Choices::paths_mut);
        let paths = self.tabs.iter_mut().chain([&mut self.active, &mut self.folder]).chain(chosen);
        paths.for_each(|path| *path = moved(path));
        self.swapped_from.clear();
        self.update_layout_and_tabs();
    }

    /// `suffix` goes before the extension.
    pub(super) fn free_path(&self, path: &str, suffix: &str) -> String {
        let name = path::file_name(path);
        let (stem, extension) =
            name.split_once('.').map_or((name, String::new()), |(stem, rest)| (stem, format!(".{rest}")));
        let candidate = |number: &str| path::join(path::parent(path), &format!("{stem}{suffix}{number}{extension}"));
        let (mut free, mut number) = (candidate(""), 1_u32);
        while self.tree.below(&free).next().is_some() {
            number += 1;
            free = candidate(&format!("-{number}"));
        }
        free
    }
}
