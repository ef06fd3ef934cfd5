//! The core's only view of files. The caller decides what lies behind it.

use std::collections::{BTreeMap, BTreeSet};

use super::path;

/// A tree of files, addressed by [`path`]s.
pub trait Workspace {
    /// The result is `None` if nothing is at the path.
    fn kind(&self, path: &str) -> Option<EntryKind>;

    /// The names in a folder, sorted.
    fn list(&self, folder: &str) -> Result<Vec<String>, String>;

    /// A file's bytes. Reading may stop once there are more than `limit`.
    fn read(&self, path: &str, limit: usize) -> Result<Vec<u8>, String>;

    /// Formats a path for the user.
    fn display_path(&self, path: &str) -> String {
        path.to_owned()
    }

    /// A number that stays the same only for as long as no file changes. With it, a session reads an input only once.
    fn revision(&self) -> Option<u64> {
        None
    }

    /// Whether its paths are absolute paths on the user's own disk.
    fn is_disk(&self) -> bool {
        false
    }

    /// The path with every symbolic link in it followed.
    fn follow_links(&self, path: &str) -> String {
        path.to_owned()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
}

#[derive(Debug, Default, Clone)]
pub struct MemoryWorkspace {
    files: BTreeMap<String, Vec<u8>>,
}

impl MemoryWorkspace {
    fn below<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a str> {
        self.files
            .range(folder.to_owned()..)
            .take_while(move |(file, _)| file.starts_with(folder))
            .filter_map(move |(file, _)| path::below(file, folder))
    }
}

impl<P: Into<String>, B: Into<Vec<u8>>> FromIterator<(P, B)> for MemoryWorkspace {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        Self { files: files.into_iter().map(|(path, bytes)| (path.into(), bytes.into())).collect() }
    }
}

impl Workspace for MemoryWorkspace {
    fn kind(&self, path: &str) -> Option<EntryKind> {
        if self.files.contains_key(path) {
            return Some(EntryKind::File);
        }
        (path.is_empty() || self.below(path).next().is_some()).then_some(EntryKind::Folder)
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        let names: BTreeSet<&str> = self.below(folder).filter_map(|rest| path::parts(rest).next()).collect();
        Ok(names.into_iter().map(str::to_owned).collect())
    }

    fn read(&self, path: &str, _limit: usize) -> Result<Vec<u8>, String> {
        self.files.get(path).cloned().ok_or_else(|| "no such file".to_owned())
    }
}
