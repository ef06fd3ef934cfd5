//! What goes into a link.

use std::collections::BTreeSet;

use twinform_core::api::files::{is_variable_file, suspect_lines};

use super::packed::{Bytes, Source};
use super::{Packed, Pane, Workspace};
use crate::protocol::{is_reserved, shown_name};

/// The files that the view reads, for the user to choose from.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Sharing {
    pub files: Vec<SharedFile>,
    /// The names of those that no link may hold.
    pub withheld: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SharedFile {
    place: String,
    pub name: String,
    pub is_ticked: bool,
    /// The lines that may hold a secret.
    pub suspect_lines: Vec<usize>,
}

impl Sharing {
    pub fn needs_consent(&self) -> bool {
        !matches!(self.files.as_slice(), [only] if only.is_ticked && only.suspect_lines.is_empty())
    }
}

impl Workspace {
    pub fn sharing(&self, needed: &BTreeSet<String>) -> Sharing {
        let mut sharing = Sharing::default();
        let is_in_view = |place: &&String| self.pane == Pane::Graph && self.choices.record.as_ref() == Some(place);
        for (place, file) in self.tree.iter().filter(|(place, _)| needed.contains(*place) || is_in_view(place)) {
            let name = shown_name(&self.folder, place);
            match file.open_content().filter(|_| !self.has_private_paths) {
                Some(content) => {
                    let suspect_lines = content.text().map(|text| suspect_lines(text)).unwrap_or_default();
                    let is_ticked = !is_variable_file(place);
                    sharing.files.push(SharedFile { place: place.clone(), name, is_ticked, suspect_lines });
                }
                None => sharing.withheld.push(name),
            }
        }
        sharing.files.sort_by_key(|file| is_reserved(&file.place));
        sharing
    }

    pub fn link(&self, sharing: &Sharing) -> Packed {
        let (ticked, unticked): (Vec<_>, Vec<_>) = sharing.files.iter().partition(|file| file.is_ticked);
        let ticked = BTreeSet::from_iter(ticked.iter().map(|file| &file.place));
        let bytes = |place: &str| Some(Bytes(self.tree.get(place)?.open_content()?.clone()));
        let tabs = self.tabs.iter().filter(|place| ticked.contains(place));
        let others = ticked.iter().filter(|place| !self.tabs.contains(place));
        let source = Source {
            folder: self.folder.clone(),
            tabs: tabs.clone().filter_map(|place| Some((self.name_of(place), bytes(place)?))).collect(),
            active: self.name_of(tabs.clone().find(|place| **place == self.active).map_or(&self.folder, |it| it)),
            visited: tabs.filter(|place| !self.is_source(place)).map(|place| self.name_of(place)).collect(),
            others: others.filter_map(|place| Some(((*place).clone(), bytes(place)?))).collect(),
            left_out: unticked.iter().map(|file| &file.name).chain(&sharing.withheld).cloned().collect(),
        };
        let mut choices = self.open_choices(&self.choices);
        if self.pane != Pane::Migration {
            (choices.proposal, choices.timeline) = Default::default();
        }
        choices.variable_file.take_if(|file| !ticked.contains(file));
        choices.record.take_if(|file| !ticked.contains(file));
        Packed {
            source,
            earlier: Vec::new(),
            view: self.view,
            pane: self.pane,
            settings: self.settings.clone(),
            choices,
        }
    }
}
