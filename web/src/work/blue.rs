//! Chooses what blue is. Blue's configuration is copied, so that editing green does not change it.

use std::rc::Rc;

use twinform_core::api::path;

use super::step::Writes;
use super::{Choices, File, OpenedFiles, Step, Workspace};
use crate::protocol::{BLUE_FOLDER, BlueChoice, MigrationQuery, RESERVED_FOLDER, Slot, is_reserved};

impl Workspace {
    /// Everything that the worker needs to plan a migration, apart from the job.
    pub fn migration_query(&self, stack: Rc<str>) -> MigrationQuery {
        MigrationQuery {
            options: self.choices.migration.clone(),
            attachments: self.attachments(),
            stack,
            variable_file: self.choices.variable_file.clone(),
            workspace: self.choices.workspace.clone(),
        }
    }

    pub fn attachments(&self) -> Vec<(Slot, String)> {
        Slot::ALL.into_iter().filter_map(|slot| Some((slot, self.attached(slot)?.0.clone()))).collect()
    }

    pub fn attached(&self, slot: Slot) -> Option<(&String, &File)> {
        let folder = slot.folder(&self.folder);
        self.tree.iter().find(|(path, _)| path::parent(path) == folder)
    }

    /// The folders of the copies that were made for the source's folder.
    pub fn blue_copies(&self) -> impl Iterator<Item = String> {
        self.choices.migration.copies.iter().map(|root| top_of(root)).filter(|top| self.tree.is_taken(top))
    }

    /// Makes a copy of the source the new blue, with the source's modules, its variable file and this stack.
    pub fn keep_as_blue(&mut self, stack: Option<String>) -> Rc<Step> {
        let (step, top) = self.copy_as_blue(&self.folder.clone());
        let variable_file = self.choices.variable_file.as_ref().map(|file| path::join(&top, file));
        let options = &mut self.choices.migration;
        (options.blue_stack, options.blue_variable_file) = (stack, Some(variable_file.unwrap_or_default()));
        step
    }

    pub fn open_blue(&mut self, opened_files: &OpenedFiles) -> Rc<Step> {
        let folder = opened_files.sole_folder().unwrap_or_default();
        self.set_copy(format!("Opened {folder} as blue."), opened_files.files(), folder).0
    }

    pub fn choose_blue(&mut self, choice: BlueChoice) -> Rc<Step> {
        let is_copied = |path: &str| {
            !is_reserved(path) && self.tree.get(path).is_none() && path != path::join(&self.folder, BLUE_FOLDER)
        };
        match choice {
            BlueChoice::Path(folder) if is_copied(&folder) => self.copy_as_blue(&folder).0,
            choice => {
                let label = format!("Blue is now {}.", choice.display_name(&self.folder));
                self.change_blue(label, Writes::new(), choice, self.choices.clone())
            }
        }
    }

    /// Treats the default blue as if the user had chosen it. If it disappears, the page then asks, and does not
    /// silently use another.
    pub fn pin_blue(&mut self, found: Option<&BlueChoice>) {
        let blue = &mut self.choices.migration.blue;
        *blue = blue.take().or(found.filter(|choice| matches!(choice, BlueChoice::Path(_))).cloned());
    }

    /// Every change of blue goes through here. The user's decisions about the old blue may be wrong for the new one, so
    /// its state or listing
    /// is detached, and the verdicts that destroy something are cleared.
    pub(super) fn change_blue(&mut self, label: String, writes: Writes, new: BlueChoice, earlier: Choices) -> Rc<Step> {
        let (mut sentences, mut removed) = (vec![label], Writes::new());
        let old = self.choices.migration.blue.clone().unwrap_or(BlueChoice::Same);
        let new_path = if let BlueChoice::Path(path) = &new { path.as_str() } else { "" };
        // If the old blue was only a parent folder of the new one, the attachments still apply.
        let is_narrowed = matches!(&old, BlueChoice::Path(old) if path::below(new_path, old).is_some());
        if old != new && old != BlueChoice::Same && !is_narrowed {
            sentences.push(format!("It replaces \"{}\".", old.display_name(&self.folder)));
            for (path, _) in [Slot::State, Slot::Listing].into_iter().filter_map(|slot| self.attached(slot)) {
                if path != new_path && writes.iter().all(|(other, _)| path::parent(other) != path::parent(path)) {
                    sentences.push(format!("{} is no longer attached.", self.name_of(path)));
                    removed.push((path.clone(), None));
                }
            }
        }
        if old != new {
            let verdicts = self.choices.migration.verdicts.extract_if(.., |_, verdict| verdict.retires_blue());
            sentences
                .extend((verdicts.count() > 0).then(|| "The verdicts that destroy something were cleared.".to_owned()));
        }
        self.choices.migration.set_blue(new);
        removed.extend(writes);
        self.change_with_choices(sentences.join(" "), removed, earlier)
    }

    pub(super) fn copy_as_blue(&mut self, folder: &str) -> (Rc<Step>, String) {
        let files = self.tree.own().map(|(path, file)| (path.clone(), file.clone().with_new_id())).collect();
        let name = if folder.is_empty() { "the source" } else { folder };
        self.set_copy(format!("Kept a copy of {name} as blue."), files, folder)
    }

    /// Replaces the earlier copy of blue. Returns the history step and the top folder of the new copy.
    fn set_copy(&mut self, label: String, files: Vec<(String, File)>, folder: &str) -> (Rc<Step>, String) {
        let earlier = Vec::from_iter(self.choices.migration.copies.iter().map(|root| top_of(root)));
        let (mut top, mut number) = (format!("{RESERVED_FOLDER}/{BLUE_FOLDER}-1"), 1_u32);
        while self.tree.is_taken(&top) || earlier.contains(&top) {
            number += 1;
            top = format!("{RESERVED_FOLDER}/{BLUE_FOLDER}-{number}");
        }
        let removed = earlier.iter().flat_map(|top| self.tree.below(top)).map(|(path, _)| (path.clone(), None));
        let added = files.into_iter().map(|(path, file)| (path::join(&top, &path), Some(file)));
        let writes: Writes = removed.chain(added).collect();
        let root = path::join(&top, folder);
        self.choices.migration.copies.push(root.clone());
        (self.change_blue(label, writes, BlueChoice::Path(root), self.choices.clone()), top)
    }
}

fn top_of(path: &str) -> String {
    Vec::from_iter(path::parts(path).take(2)).join("/")
}
