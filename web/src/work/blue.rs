//! Blue's configuration is a copy, so that no edit of green changes it.

use std::rc::Rc;

use twinform_core::api::path;

use super::history::Writes;
use super::{Arrival, Choices, File, Step, Workspace};
use crate::protocol::{BLUE_FOLDER, BlueChoice, Migrating, RESERVED_FOLDER, Slot, is_reserved, shown_name};

impl Workspace {
    /// All that the worker needs to plan a migration, besides the job.
    pub fn migrating(&self, stack: Rc<str>) -> Migrating {
        let attachments = Slot::ALL.into_iter().filter_map(|slot| Some((slot, self.attached(slot)?.0.clone())));
        Migrating {
            proposal: self.choices.proposal.clone(),
            attachments: attachments.collect(),
            stack,
            variable_file: self.choices.variable_file.clone(),
            workspace: self.choices.workspace.clone(),
        }
    }

    pub fn attached(&self, slot: Slot) -> Option<(&String, &File)> {
        let folder = slot.folder(&self.folder);
        self.tree.iter().find(|(place, _)| path::parent(place) == folder)
    }

    /// The folders of the copies that were made for the source's folder.
    pub fn blue_copies(&self) -> impl Iterator<Item = String> {
        self.choices.proposal.copies.iter().map(|root| top_of(root)).filter(|top| self.tree.is_taken(top))
    }

    /// The source as it is now, with its modules, its variable file and this stack.
    pub fn keep_as_blue(&mut self, stack: Option<String>) -> Rc<Step> {
        let (step, top) = self.copy_as_blue(&self.folder.clone());
        let variable_file = self.choices.variable_file.as_ref().map(|file| path::join(&top, file));
        let proposal = &mut self.choices.proposal;
        (proposal.blue_stack, proposal.blue_variable_file) = (stack, Some(variable_file.unwrap_or_default()));
        step
    }

    pub fn open_blue(&mut self, arrival: &Arrival) -> Rc<Step> {
        let folder = arrival.sole_folder().unwrap_or_default();
        self.set_copy(format!("Opened {folder} as blue."), arrival.files(), folder).0
    }

    pub fn choose_blue(&mut self, choice: BlueChoice) -> Rc<Step> {
        let is_copied = |place: &str| {
            !is_reserved(place) && self.tree.get(place).is_none() && place != path::join(&self.folder, BLUE_FOLDER)
        };
        match choice {
            BlueChoice::Path(folder) if is_copied(&folder) => self.copy_as_blue(&folder).0,
            choice => {
                let label = format!("Chose {} as blue.", self.name_of_blue(&choice));
                self.change_blue(label, Writes::new(), choice, self.choices.clone())
            }
        }
    }

    /// A blue that was only found is asked for once it is gone, like one that the user chose.
    pub fn pin_blue(&mut self, found: Option<&BlueChoice>) {
        let blue = &mut self.choices.proposal.blue;
        *blue = blue.take().or(found.filter(|it| matches!(it, BlueChoice::Path(_))).cloned());
    }

    /// Each choice of blue comes here. What was said of the earlier one may not hold for this one: its state or listing
    /// is detached, and the verdicts that destroy are taken back.
    pub(super) fn change_blue(&mut self, label: String, writes: Writes, new: BlueChoice, earlier: Choices) -> Rc<Step> {
        let (mut sentences, mut removed) = (vec![label], Writes::new());
        let old = self.choices.proposal.blue.clone().unwrap_or(BlueChoice::Same);
        let new_path = if let BlueChoice::Path(place) = &new { place.as_str() } else { "" };
        // A folder with no configuration of its own only leads to blue.
        let is_narrowed = matches!(&old, BlueChoice::Path(old) if path::below(new_path, old).is_some());
        if old != new && old != BlueChoice::Same && !is_narrowed {
            sentences.push(format!("It replaces \"{}\".", self.name_of_blue(&old)));
            for (place, _) in [Slot::State, Slot::Listing].into_iter().filter_map(|slot| self.attached(slot)) {
                if place != new_path && writes.iter().all(|(other, _)| path::parent(other) != path::parent(place)) {
                    sentences.push(format!("{} is no longer attached.", self.name_of(place)));
                    removed.push((place.clone(), None));
                }
            }
        }
        if old != new {
            let verdicts = self.choices.proposal.verdicts.extract_if(.., |_, verdict| verdict.retires_blue());
            sentences.extend((verdicts.count() > 0).then(|| "The verdicts that destroy are taken back.".to_owned()));
        }
        self.choices.proposal.set_blue(new);
        removed.extend(writes);
        self.change_with_choices(sentences.join(" "), removed, earlier)
    }

    fn name_of_blue(&self, choice: &BlueChoice) -> String {
        match choice {
            BlueChoice::Same => "this source".to_owned(),
            BlueChoice::Serving => "a DNS name or addresses".to_owned(),
            BlueChoice::Path(place) => shown_name(&self.folder, place),
        }
    }

    pub(super) fn copy_as_blue(&mut self, folder: &str) -> (Rc<Step>, String) {
        let files = self.tree.own().map(|(place, file)| (place.clone(), file.clone().renewed())).collect();
        let name = if folder.is_empty() { "the source" } else { folder };
        self.set_copy(format!("Kept a copy of {name} as blue."), files, folder)
    }

    /// The second result is the folder of the copy. It takes the place of the earlier copy.
    fn set_copy(&mut self, label: String, files: Vec<(String, File)>, folder: &str) -> (Rc<Step>, String) {
        let earlier = Vec::from_iter(self.choices.proposal.copies.iter().map(|root| top_of(root)));
        let mut tops = (1..).map(|number: u32| format!("{RESERVED_FOLDER}/{BLUE_FOLDER}-{number}"));
        let top = tops.find(|top| !self.tree.is_taken(top) && !earlier.contains(top)).unwrap_or_default();
        let removed = earlier.iter().flat_map(|top| self.tree.below(top)).map(|(place, _)| (place.clone(), None));
        let added = files.into_iter().map(|(place, file)| (path::join(&top, &place), Some(file)));
        let writes: Writes = removed.chain(added).collect();
        let root = path::join(&top, folder);
        self.choices.proposal.copies.push(root.clone());
        (self.change_blue(label, writes, BlueChoice::Path(root), self.choices.clone()), top)
    }
}

fn top_of(place: &str) -> String {
    Vec::from_iter(path::parts(place).take(2)).join("/")
}
