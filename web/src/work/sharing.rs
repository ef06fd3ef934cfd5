//! What goes into a link.

use std::collections::BTreeSet;

use twinform_core::api::files::{is_variable_file, suspect_lines};

use super::lists::sorted;
use super::packed::{Bytes, Source};
use super::{Packed, Pane, Workspace};
use crate::protocol::{is_reserved, shown_name};

/// The files that the view reads, for the user to choose from.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Sharing {
    pub files: Vec<SharedFile>,
    /// The names of the private files, which no link may contain.
    pub withheld: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SharedFile {
    path: String,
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
        let is_in_view = |path: &&String| self.pane == Pane::Graph && self.choices.record.as_ref() == Some(path);
        for (path, file) in self.tree.iter().filter(|(path, _)| needed.contains(*path) || is_in_view(path)) {
            let name = shown_name(&self.folder, path);
            match file.public_content().filter(|_| !self.has_private_paths) {
                Some(content) => {
                    let suspect_lines = content.text().map(|text| suspect_lines(text)).unwrap_or_default();
                    let is_ticked = !is_variable_file(path);
                    sharing.files.push(SharedFile { path: path.clone(), name, is_ticked, suspect_lines });
                }
                None => sharing.withheld.push(name),
            }
        }
        sharing.files = sorted(sharing.files, |one, other| is_reserved(&one.path) <= is_reserved(&other.path));
        sharing
    }

    pub fn link(&self, sharing: &Sharing) -> Packed {
        let (ticked_files, unticked): (Vec<_>, Vec<_>) = sharing.files.iter().partition(|file| file.is_ticked);
        let mut ticked = BTreeSet::new();
        ticked.extend(ticked_files.iter().map(|file| &file.path));
        let bytes = |path: &str| Some(Bytes(self.tree.get(path)?.public_content()?.clone()));
        let tabs = self.tabs.iter().filter(|path| ticked.contains(path));
        let others = ticked.iter().filter(|path| !self.tabs.contains(path));
        let source = Source {
            folder: self.folder.clone(),
            tabs: tabs.clone().filter_map(|path| Some((self.name_of(path), bytes(path)?))).collect(),
            active: self.name_of(tabs.clone().find(|path| **path == self.active).map_or(&self.folder, |active| active)),
            visited: tabs.filter(|path| !self.is_source(path)).map(|path| self.name_of(path)).collect(),
            others: others.filter_map(|path| Some(((*path).clone(), bytes(path)?))).collect(),
            left_out: unticked.iter().map(|file| &file.name).chain(&sharing.withheld).cloned().collect(),
        };
        let mut choices = self.public_choices(&self.choices);
        if self.pane != Pane::Migration {
            (choices.migration, choices.timeline) = Default::default();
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
