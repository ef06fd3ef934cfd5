//! The page's files that do not come with every job.

use std::cell::{Cell, RefCell};

use twinform_core::api::MemoryWorkspace;
use twinform_core::api::files::is_archive_with_secrets;

use super::workspace::PageWorkspace;
use crate::protocol::{Job, Manifest};

#[derive(Default)]
pub struct Files {
    others: MemoryWorkspace,
    /// The paths of the files that the browser's storage has not kept.
    pub missing: Vec<String>,
    pub private_archives: Vec<String>,
    /// This number grows with every change of a file, so that the core can cache what it has read.
    revision: Cell<u64>,
    last_job: RefCell<Job>,
}

impl Files {
    pub fn set_others(&mut self, manifest: &Manifest, bundle: &[u8]) {
        self.others = unbundle(manifest, bundle).collect();
        self.revision.update(|revision| revision + 1);
    }

    pub fn note_private_archives(&mut self, others: &[(&str, &[u8])]) {
        let archives = others.iter().filter(|(_, bytes)| is_archive_with_secrets(bytes));
        self.private_archives = archives.map(|(file, _)| (*file).to_owned()).collect();
    }

    /// All files, with the sources of this job.
    pub fn workspace(&self, job: &Job) -> PageWorkspace<'_> {
        let last = self.last_job.replace(job.clone());
        if last.folder != job.folder || last.files != job.files {
            self.revision.update(|revision| revision + 1);
        }
        PageWorkspace::new(job, &self.others, self.revision.get())
    }
}

pub fn unbundle<'a>(manifest: &'a Manifest, mut bundle: &'a [u8]) -> impl Iterator<Item = (&'a str, &'a [u8])> {
    manifest.iter().map_while(move |(path, size)| Some((path.as_str(), bundle.split_off(..*size)?)))
}
