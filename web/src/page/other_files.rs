//! The files without a tab: local modules, templates and whatever else a project may need, byte for byte.

use std::collections::BTreeMap;
use std::rc::Rc;

use twinform_core::Layout;
use twinform_core::source::path;

use crate::protocol::Manifest;

/// By their paths in the workspace. Cheap to clone and to compare with a clone.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct OtherFiles(Rc<BTreeMap<String, Rc<[u8]>>>);

impl OtherFiles {
    pub fn insert(&mut self, path: String, bytes: Rc<[u8]>) {
        Rc::make_mut(&mut self.0).insert(path, bytes);
    }

    pub fn remove(&mut self, path: &str) {
        Rc::make_mut(&mut self.0).remove(path);
    }

    /// Takes out a file, or all that lie in a folder.
    pub fn take_below(&mut self, place: &str) -> Self {
        let taken = Rc::make_mut(&mut self.0).extract_if(.., |file, _| path::below(file, place).is_some());
        Self(Rc::new(taken.collect()))
    }

    pub fn contains(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    pub fn get(&self, path: &str) -> Option<&[u8]> {
        self.0.get(path).map(|bytes| &**bytes)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &Rc<[u8]>)> {
        self.0.iter()
    }

    pub fn paths(&self) -> impl ExactSizeIterator<Item = &String> {
        self.0.keys()
    }

    /// The folders that can be converted.
    pub fn inputs(&self) -> BTreeMap<&str, Layout> {
        Layout::find(self.iter().map(|(file, bytes)| (file.as_str(), &**bytes)))
    }

    /// All the bytes in one run, and what divides them again.
    pub fn bundle(&self) -> (Manifest, Vec<u8>) {
        let manifest = self.iter().map(|(path, bytes)| (path.clone(), bytes.len())).collect();
        (manifest, self.0.values().map(|bytes| &**bytes).collect::<Vec<_>>().concat())
    }
}
