//! Blue's configuration is a copy, so that no edit of green changes it.

use std::rc::Rc;

use twinform_core::source::path;

use super::history::Writes;
use super::{Arrival, File, Step, Workspace};
use crate::protocol::{BLUE_FOLDER, BlueChoice, Migrating, RESERVED_FOLDER, Slot, is_reserved};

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

    /// The source as it is now, with its modules and its variable file.
    pub fn keep_as_blue(&mut self) -> Rc<Step> {
        let (step, top) = self.copy_as_blue(&self.folder.clone());
        let variable_file = self.choices.variable_file.as_ref().map(|file| path::join(&top, file));
        self.choices.proposal.blue_variable_file = Some(variable_file.unwrap_or_default());
        step
    }

    pub fn open_blue(&mut self, arrival: &Arrival) -> Rc<Step> {
        let folder = arrival.sole_folder().unwrap_or_default();
        self.set_blue(format!("Opened {folder} as blue."), arrival.files(), folder).0
    }

    /// The result has the addresses whose verdicts are taken back: they would destroy what another blue has there.
    pub fn choose_blue(&mut self, choice: BlueChoice) -> Vec<String> {
        let is_copied = |place: &str| {
            !is_reserved(place) && self.tree.get(place).is_none() && place != path::join(&self.folder, BLUE_FOLDER)
        };
        match choice {
            BlueChoice::Path(folder) if is_copied(&folder) => drop(self.copy_as_blue(&folder)),
            choice => self.choices.proposal.set_blue(choice),
        }
        let verdicts = &mut self.choices.proposal.verdicts;
        verdicts.extract_if(.., |_, verdict| verdict.retires_blue()).map(|(address, _)| address).collect()
    }

    fn copy_as_blue(&mut self, folder: &str) -> (Rc<Step>, String) {
        let files = self.tree.own().map(|(place, file)| (place.clone(), file.clone().renewed())).collect();
        let name = if folder.is_empty() { "the source" } else { folder };
        self.set_blue(format!("Kept a copy of {name} as blue."), files, folder)
    }

    /// The second result is the folder of the copy. It takes the place of the earlier copy.
    fn set_blue(&mut self, label: String, files: Vec<(String, File)>, folder: &str) -> (Rc<Step>, String) {
        let earlier = Vec::from_iter(self.choices.proposal.copies.iter().map(|root| top_of(root)));
        let mut tops = (1..).map(|number: u32| format!("{RESERVED_FOLDER}/{BLUE_FOLDER}-{number}"));
        let top = tops.find(|top| !self.tree.is_taken(top) && !earlier.contains(top)).unwrap_or_default();
        let removed = earlier.iter().flat_map(|top| self.tree.below(top)).map(|(place, _)| (place.clone(), None));
        let added = files.into_iter().map(|(place, file)| (path::join(&top, &place), Some(file)));
        let writes: Writes = removed.chain(added).collect();
        let root = path::join(&top, folder);
        self.choices.proposal.copies.push(root.clone());
        self.choices.proposal.set_blue(BlueChoice::Path(root));
        (self.change(label, writes), top)
    }
}

fn top_of(place: &str) -> String {
    Vec::from_iter(path::parts(place).take(2)).join("/")
}
