//! A view of a workspace that includes files which are not written yet.

use std::collections::{BTreeMap, BTreeSet};

use super::{EntryKind, Workspace, path};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Content {
    Text(String),
    Bytes(Vec<u8>),
    /// The file at this path of the workspace.
    Copy(String),
}

/// A workspace with more files in one folder.
pub struct Overlay<'a> {
    base: &'a dyn Workspace,
    folder: &'a str,
    files: &'a BTreeMap<String, Content>,
}

impl<'a> Overlay<'a> {
    /// The paths in `files` are relative to `folder`.
    pub fn new(base: &'a dyn Workspace, folder: &'a str, files: &'a BTreeMap<String, Content>) -> Self {
        Self { base, folder, files }
    }

    /// The content of an added file, or else a reference to the file in the base workspace.
    pub fn content(&self, path: &str) -> Content {
        self.added(path).cloned().unwrap_or_else(|| Content::Copy(path.to_owned()))
    }

    fn added(&self, path: &str) -> Option<&Content> {
        self.files.get(path::below(path, self.folder)?)
    }

    fn added_names<'s>(&'s self, folder: &'s str) -> impl Iterator<Item = &'s str> {
        let on_the_way = path::below(self.folder, folder).filter(|_| !self.files.is_empty());
        let inside = path::below(folder, self.folder).into_iter().flat_map(|place| {
            let files = self.files.range(place.to_owned()..).take_while(move |(file, _)| file.starts_with(place));
            files.filter_map(move |(file, _)| path::below(file, place))
        });
        on_the_way.into_iter().chain(inside).filter_map(|rest| path::parts(rest).next())
    }
}

impl Workspace for Overlay<'_> {
    fn kind(&self, path: &str) -> Option<EntryKind> {
        let folder = || self.added_names(path).next().map(|_| EntryKind::Folder);
        self.added(path).map(|_| EntryKind::File).or_else(folder).or_else(|| self.base.kind(path))
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        let mut names: BTreeSet<String> = self.added_names(folder).map(str::to_owned).collect();
        match self.base.list(folder) {
            Err(cause) if names.is_empty() => return Err(cause),
            listed => names.extend(listed.into_iter().flatten()),
        }
        Ok(names.into_iter().collect())
    }

    fn read(&self, path: &str, limit: usize) -> Result<Vec<u8>, String> {
        match self.added(path) {
            Some(Content::Text(text)) => Ok(text.as_bytes().to_owned()),
            Some(Content::Bytes(bytes)) => Ok(bytes.clone()),
            Some(Content::Copy(source)) => self.base.read(source, limit),
            None => self.base.read(path, limit),
        }
    }

    fn is_disk(&self) -> bool {
        self.base.is_disk()
    }

    fn follow_links(&self, path: &str) -> String {
        self.base.follow_links(path)
    }
}
