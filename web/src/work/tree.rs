//! Files by their paths.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use twinform_core::api::files::Layout;
use twinform_core::api::path;

use super::File;
use crate::protocol::is_reserved;

/// A tree is cheap to clone, and cheap to compare with its clone.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tree(Rc<BTreeMap<String, File>>);

impl Tree {
    pub fn get(&self, path: &str) -> Option<&File> {
        self.0.get(path)
    }

    pub(super) fn get_mut(&mut self, path: &str) -> Option<&mut File> {
        Rc::make_mut(&mut self.0).get_mut(path)
    }

    /// Sets or deletes a file, and returns the previous one.
    pub(super) fn set(&mut self, path: &str, file: Option<File>) -> Option<File> {
        let files = Rc::make_mut(&mut self.0);
        match file {
            Some(file) => files.insert(path.to_owned(), file),
            None => files.remove(path),
        }
    }

    pub(super) fn files_mut(&mut self) -> impl Iterator<Item = &mut File> {
        Rc::make_mut(&mut self.0).values_mut()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &File)> {
        self.0.iter()
    }

    /// The user's own files, without the attachments and the copies of blue.
    pub fn own(&self) -> impl Iterator<Item = (&String, &File)> {
        self.iter().filter(|(path, _)| !is_reserved(path))
    }

    /// The file at this path, or all files in this folder.
    pub fn below<'a>(&'a self, path: &'a str) -> impl Iterator<Item = (&'a String, &'a File)> {
        let starting = self.0.range(path.to_owned()..).take_while(move |(file, _)| file.starts_with(path));
        starting.filter(move |(file, _)| path::below(file, path).is_some())
    }

    /// Whether a new file cannot have this path.
    pub fn is_taken(&self, path: &str) -> bool {
        self.below(path).next().is_some() || path::ancestors(path).any(|folder| self.0.contains_key(folder))
    }

    /// The folders that can be converted.
    pub fn inputs(&self) -> BTreeMap<&str, Layout> {
        let files = self.own().filter_map(|(path, file)| Some((path.as_str(), file.content.as_ref()?.bytes())));
        Layout::find(Vec::from_iter(files).into_iter())
    }
}
