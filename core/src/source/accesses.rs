//! Records which paths of a workspace a reader has accessed.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::{EntryKind, Workspace};

#[derive(Debug, Default, Clone)]
pub struct Accesses {
    pub read: BTreeSet<String>,
    /// The paths that were looked for and not found.
    pub absent: BTreeSet<String>,
}

impl Accesses {
    pub fn record<T>(workspace: &dyn Workspace, work: impl FnOnce(&dyn Workspace) -> T) -> (T, Self) {
        let recorder = Recorder { workspace, accesses: RefCell::default() };
        (work(&recorder), recorder.accesses.take())
    }
}

struct Recorder<'a> {
    workspace: &'a dyn Workspace,
    accesses: RefCell<Accesses>,
}

impl Workspace for Recorder<'_> {
    fn kind(&self, path: &str) -> Option<EntryKind> {
        let kind = self.workspace.kind(path);
        self.accesses.borrow_mut().absent.extend(kind.is_none().then(|| path.to_owned()));
        kind
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        self.workspace.list(folder)
    }

    fn read(&self, path: &str, limit: usize) -> Result<Vec<u8>, String> {
        let (bytes, mut accesses) = (self.workspace.read(path, limit), self.accesses.borrow_mut());
        if bytes.is_ok() { &mut accesses.read } else { &mut accesses.absent }.insert(path.to_owned());
        bytes
    }

    fn is_disk(&self) -> bool {
        self.workspace.is_disk()
    }

    fn follow_links(&self, path: &str) -> String {
        self.workspace.follow_links(path)
    }
}
