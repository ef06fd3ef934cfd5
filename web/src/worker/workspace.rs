//! The page's files as the core sees them.

use std::collections::BTreeSet;
use std::rc::Rc;

use twinform_core::api::{EntryKind, MemoryWorkspace, Workspace, path};

use crate::protocol::{Job, RESERVED_FOLDER};

/// The sources come with every job, and take precedence over the other files, which are too large to copy on every key
/// press.
pub struct PageWorkspace<'a> {
    sources: MemoryWorkspace,
    others: &'a MemoryWorkspace,
    folder: Rc<str>,
    revision: u64,
}

impl<'a> PageWorkspace<'a> {
    pub fn new(job: &Job, others: &'a MemoryWorkspace, revision: u64) -> Self {
        let sources = job.paths().map(|(file, text)| (file, text.as_bytes())).collect();
        Self { sources, others, folder: job.folder.clone(), revision }
    }
}

impl Workspace for PageWorkspace<'_> {
    fn kind(&self, path: &str) -> Option<EntryKind> {
        self.sources.kind(path).or_else(|| self.others.kind(path))
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        let names: BTreeSet<String> = self.sources.list(folder)?.into_iter().chain(self.others.list(folder)?).collect();
        Ok(names.into_iter().filter(|name| !folder.is_empty() || name != RESERVED_FOLDER).collect())
    }

    fn read(&self, path: &str, limit: usize) -> Result<Vec<u8>, String> {
        self.sources.read(path, limit).or_else(|_| self.others.read(path, limit))
    }

    /// The page knows a file by its path from the source's folder.
    fn display_path(&self, path: &str) -> String {
        path::relative(&self.folder, path)
    }

    fn revision(&self) -> Option<u64> {
        Some(self.revision)
    }
}
