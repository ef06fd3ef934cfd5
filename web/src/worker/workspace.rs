//! The page's files as the core sees them.

use std::collections::BTreeSet;

use twinform_core::source::{EntryKind, MemoryWorkspace, Workspace};

use crate::protocol::{Job, Manifest, RESERVED_FOLDER};

/// The sources, which come with every job, over the other files, which are too large to copy on every key.
pub struct PageWorkspace<'a> {
    sources: MemoryWorkspace,
    others: &'a MemoryWorkspace,
}

impl<'a> PageWorkspace<'a> {
    pub fn new(job: &Job, others: &'a MemoryWorkspace) -> Self {
        let sources = job.paths().map(|(file, text)| (file, text.as_bytes())).collect();
        Self { sources, others }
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
}

pub fn unbundle<'a>(manifest: &'a Manifest, mut bundle: &'a [u8]) -> impl Iterator<Item = (&'a str, &'a [u8])> {
    manifest.iter().map_while(move |(path, size)| Some((path.as_str(), bundle.split_off(..*size)?)))
}
