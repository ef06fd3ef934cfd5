//! The page's files as the core sees them.

use std::collections::BTreeSet;

use twinform_core::source::{EntryKind, MemoryWorkspace, Workspace, path};

use crate::protocol::{Job, Manifest};

/// The tabs, which come with every job, over the other files, which are too large to copy on every key.
pub struct PageWorkspace<'a> {
    tabs: MemoryWorkspace,
    others: &'a MemoryWorkspace,
}

impl<'a> PageWorkspace<'a> {
    pub fn new(job: &Job, others: &'a MemoryWorkspace) -> Self {
        let tabs = job.files.iter().map(|(name, text)| (path::join(&job.folder, name), text.as_bytes())).collect();
        Self { tabs, others }
    }
}

impl Workspace for PageWorkspace<'_> {
    fn kind(&self, path: &str) -> Option<EntryKind> {
        self.tabs.kind(path).or_else(|| self.others.kind(path))
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        let names: BTreeSet<String> = self.tabs.list(folder)?.into_iter().chain(self.others.list(folder)?).collect();
        Ok(names.into_iter().collect())
    }

    fn read(&self, path: &str, limit: usize) -> Result<Vec<u8>, String> {
        self.tabs.read(path, limit).or_else(|_| self.others.read(path, limit))
    }
}

pub fn unbundle(manifest: Manifest, mut bundle: &[u8]) -> MemoryWorkspace {
    manifest.into_iter().map_while(|(path, size)| Some((path, bundle.split_off(..size)?))).collect()
}
