//! The workspaces of one browser tab: the one on screen, those that it has had open, and those in the store.

mod old_work;
mod saving;

use std::collections::BTreeSet;

pub use old_work::OldWork;

use super::lists::sorted;
use super::{Edit, Edited, Id, Loaded, StorageError, Summary, Workspace, Write, examples};
use crate::protocol::Project;

pub struct Session {
    current: OpenWorkspace,
    /// The workspaces that were on screen earlier. They stay in memory because the store lacks their private files.
    others: Vec<OpenWorkspace>,
    /// These are removed from the store, but can be restored until the page is closed.
    deleted: Vec<OpenWorkspace>,
    /// The store's last listing, plus the records that were written since.
    listed: Vec<Summary>,
    /// The deletions that have not been written yet.
    removals: Vec<Write>,
    /// A prefix that makes this browser tab's keys unique.
    tab: String,
    /// The workspace that the current one was split off from, and the ID of the file that moved.
    split_from: Option<(Id, Id)>,
}

struct OpenWorkspace {
    handle: Id,
    id: String,
    workspace: Workspace,
    time: f64,
    /// The user has opened or changed it since it was saved.
    is_touched: bool,
    /// The workspace as it was last written or read.
    saved: Option<Workspace>,
    /// The keys of its records, oldest first. The older ones are deleted once the newest is written.
    keys: Vec<String>,
    /// The checksums of the contents that the store is sure to have for it.
    stored: BTreeSet<String>,
    has_failed: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Handle {
    Open(Id),
    /// The key and the ID of a workspace that must first be read from the store.
    Stored(String, String),
}

/// A row of the list of workspaces.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub handle: Handle,
    pub title: String,
    pub preview: String,
    pub time: f64,
    pub is_current: bool,
    pub is_deleted: bool,
}

impl Session {
    pub fn new(tab: String) -> Self {
        let workspace = Workspace::example(&examples::FIRST);
        let current =
            OpenWorkspace { saved: Some(workspace.clone()), is_touched: false, ..OpenWorkspace::new(&tab, workspace) };
        let (others, deleted, listed, removals, split_from) = Default::default();
        Self { current, others, deleted, listed, removals, tab, split_from }
    }

    pub fn workspace(&self) -> &Workspace {
        &self.current.workspace
    }

    pub fn workspace_mut(&mut self) -> &mut Workspace {
        &mut self.current.workspace
    }

    pub fn handle(&self) -> Id {
        self.current.handle
    }

    /// The newest comes first.
    pub fn entries(&self) -> Vec<Entry> {
        let entry = |open: &OpenWorkspace, is_deleted: bool| Entry {
            handle: Handle::Open(open.handle),
            title: open.workspace.title(),
            preview: open.workspace.preview(),
            time: open.time,
            is_current: open.handle == self.current.handle,
            is_deleted,
        };
        let mut entries =
            Vec::from_iter(self.opened().filter(|open| !open.workspace.is_spare()).map(|open| entry(open, false)));
        entries.extend(self.deleted.iter().map(|open| entry(open, true)));
        entries.extend(self.unopened().filter(|summary| !summary.is_spare).cloned().map(|summary| Entry {
            handle: Handle::Stored(summary.key, summary.id),
            title: summary.title,
            preview: summary.preview,
            time: summary.time,
            is_current: false,
            is_deleted: false,
        }));
        sorted(entries, |one, other| (one.is_current, one.time) >= (other.is_current, other.time))
    }

    /// Opens a workspace from the store, without showing it.
    pub fn adopt(&mut self, Loaded { record, contents }: Loaded) -> Result<Id, StorageError> {
        if let Some(open) = self.opened().find(|open| open.keys.contains(&record.summary.key)) {
            return Ok(open.handle);
        }
        let stored = contents.iter().map(|(checksum, _)| checksum.clone()).collect();
        let workspace = Workspace::of_record(&record, contents)?;
        let Summary { key, id, time, .. } = record.summary.clone();
        self.note_listed(record.summary);
        let saved = Some(workspace.clone());
        let open = OpenWorkspace {
            id,
            time,
            is_touched: false,
            saved,
            keys: vec![key],
            stored,
            ..OpenWorkspace::new("", workspace)
        };
        Ok(self.others.push_mut(open).handle)
    }

    /// Shows the workspace that the page starts with. This does not cause a write.
    pub fn resume(&mut self, handle: Id) {
        self.show(handle);
        self.current.is_touched = false;
    }

    /// Shows a workspace, and restores it first if it was deleted.
    pub fn show(&mut self, handle: Id) {
        self.restore(handle);
        if let Some(open) = take(&mut self.others, handle) {
            self.switch_to(OpenWorkspace { is_touched: true, ..open });
        }
    }

    pub fn add(&mut self, workspace: Workspace) {
        self.switch_to(OpenWorkspace::new(&self.tab, workspace));
    }

    fn switch_to(&mut self, open: OpenWorkspace) {
        self.split_from = None;
        self.others.push(std::mem::replace(&mut self.current, open));
    }

    /// If a paste has created a new workspace, undoing the paste returns to the old one.
    pub fn edit(&mut self, edit: Edit) -> Option<Edited> {
        if let Some((handle, _)) = self.split_from.filter(|(_, file)| *file == edit.file)
            && self.others.iter_mut().any(|open| open.handle == handle && open.workspace.rejoin(&edit))
        {
            self.current.workspace.tree.files_mut().for_each(|file| file.id = Id::default());
            self.show(handle);
            return None;
        }
        let (handle, file) = (self.handle(), edit.file);
        match self.current.workspace.edit(edit) {
            Edited::SplitOff(workspace) => {
                self.add(*workspace);
                self.split_from = Some((handle, file));
                None
            }
            edited => Some(edited),
        }
    }

    pub fn rename(&mut self, handle: Id, name: &str) {
        let all = self.others.iter_mut().chain([&mut self.current]);
        all.filter(|open| open.handle == handle).for_each(|open| open.workspace.name = name.trim().to_owned());
    }

    pub fn delete(&mut self, handle: Id) {
        if handle == self.handle() {
            self.add(Workspace::example(&examples::FIRST));
        }
        let open = self.discard(handle);
        self.deleted.extend(open);
    }

    pub fn restore(&mut self, handle: Id) {
        self.others.extend(take(&mut self.deleted, handle));
    }

    fn discard(&mut self, handle: Id) -> Option<OpenWorkspace> {
        let mut open = take(&mut self.others, handle)?;
        self.listed.retain(|summary| !open.keys.contains(&summary.key));
        self.removals.push(Write { removed: std::mem::take(&mut open.keys), ..Write::default() });
        Some(OpenWorkspace { saved: None, stored: BTreeSet::new(), has_failed: false, ..open })
    }

    pub fn swap(&mut self, project: Project, stack: &str) {
        // The workspace must be saved so that a swap can return to it, even if it is only an example.
        self.current.is_touched = true;
        self.add(self.current.workspace.swapped(&self.current.id, project, stack));
    }

    /// The workspace that a swap should return to: its source has the language of the current view, and only swaps have
    /// happened since.
    pub fn before_swaps(&self) -> Option<Handle> {
        let workspace = self.workspace();
        let (id, _) = workspace.swapped_from.iter().find(|(_, form)| *form == workspace.view)?;
        let open = self.others.iter().rfind(|open| open.id == *id).map(|open| Handle::Open(open.handle));
        open.or_else(|| self.newest(Some(id)).map(|summary| Handle::Stored(summary.key.clone(), summary.id.clone())))
    }

    /// Returns to an earlier workspace. The one that the swap created is deleted, unless the user has added to it.
    pub fn swap_back(&mut self, handle: Id) {
        let (left, made) = (self.handle(), self.workspace().clone());
        self.show(handle);
        let own = self.workspace_mut();
        own.view = made.form();
        let is_bare = made.name.is_empty() && made.done.len() + made.undone.len() == 0 && !made.swapped_from.is_empty();
        if is_bare && made.choices.migration == own.choices.migration {
            self.discard(left);
        }
    }

    /// Whether closing the page now would lose text.
    pub fn has_unstored_text(&self) -> bool {
        self.opened().any(|open| open.workspace.has_unstored_edits() || open.has_failed && !open.workspace.is_spare())
    }

    fn opened(&self) -> impl Iterator<Item = &OpenWorkspace> {
        self.others.iter().chain([&self.current])
    }

    fn unopened(&self) -> impl Iterator<Item = &Summary> {
        self.listed.iter().filter(|summary| self.opened().all(|open| !open.keys.contains(&summary.key)))
    }
}

impl OpenWorkspace {
    fn new(tab: &str, workspace: Workspace) -> Self {
        let (handle, time, saved, keys, stored, has_failed): (Id, _, _, _, _, _) = Default::default();
        let id = format!("{tab}-{}", handle.0);
        Self { handle, id, workspace, time, is_touched: true, saved, keys, stored, has_failed }
    }
}

fn take(all: &mut Vec<OpenWorkspace>, handle: Id) -> Option<OpenWorkspace> {
    all.iter().position(|open| open.handle == handle).map(|position| all.remove(position))
}
