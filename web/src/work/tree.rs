//! Files by their paths.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use twinform_core::api::files::Layout;
use twinform_core::api::path;

use super::File;
use crate::protocol::is_reserved;

/// Cheap to clone, and to compare with a clone.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tree(Rc<BTreeMap<String, File>>);

impl Tree {
    pub fn get(&self, place: &str) -> Option<&File> {
        self.0.get(place)
    }

    pub(super) fn get_mut(&mut self, place: &str) -> Option<&mut File> {
        Rc::make_mut(&mut self.0).get_mut(place)
    }

    /// Returns what was there.
    pub(super) fn set(&mut self, place: &str, file: Option<File>) -> Option<File> {
        let files = Rc::make_mut(&mut self.0);
        match file {
            Some(file) => files.insert(place.to_owned(), file),
            None => files.remove(place),
        }
    }

    pub(super) fn files_mut(&mut self) -> impl Iterator<Item = &mut File> {
        Rc::make_mut(&mut self.0).values_mut()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &File)> {
        self.0.iter()
    }

    /// Without the attachments and the copies of blue.
    pub fn own(&self) -> impl Iterator<Item = (&String, &File)> {
        self.iter().filter(|(place, _)| !is_reserved(place))
    }

    /// The file at this path, or all in this folder.
    pub fn below<'a>(&'a self, place: &'a str) -> impl Iterator<Item = (&'a String, &'a File)> {
        let starting = self.0.range(place.to_owned()..).take_while(move |(file, _)| file.starts_with(place));
        starting.filter(move |(file, _)| path::below(file, place).is_some())
    }

    /// Whether a new file cannot have this path.
    pub fn is_taken(&self, place: &str) -> bool {
        self.below(place).next().is_some() || path::ancestors(place).any(|folder| self.0.contains_key(folder))
    }

    /// The folders that can be converted.
    pub fn inputs(&self) -> BTreeMap<&str, Layout> {
        let files = self.own().filter_map(|(place, file)| Some((place.as_str(), file.content.as_ref()?.bytes())));
        Layout::find(Vec::from_iter(files).into_iter())
    }
}
