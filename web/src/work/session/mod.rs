//! The workspaces of one browser tab: the one on screen, those that it has had open, and those in the store.

mod old_work;
mod saving;

use std::collections::BTreeSet;

pub use old_work::OldWork;

use super::{Edit, Edited, Fault, Id, Loaded, Summary, Workspace, Write, examples};
use crate::protocol::Project;

pub struct Session {
    current: Open,
    /// They stay here with their private files, which the store lacks.
    others: Vec<Open>,
    /// They are gone from the store, and can be brought back until the page is closed.
    deleted: Vec<Open>,
    /// What the store held when it was last asked, and what was written since.
    listed: Vec<Summary>,
    /// Removals that are yet to be made.
    removals: Vec<Write>,
    /// Makes this tab's keys differ from all others.
    tab: String,
    /// The workspace that the one on screen was split off from, and the editor's document that went along.
    split_from: Option<(Id, Id)>,
}

struct Open {
    handle: Id,
    id: String,
    workspace: Workspace,
    time: f64,
    /// The user has opened or changed it since it was saved.
    is_touched: bool,
    /// As it was last written or read.
    saved: Option<Workspace>,
    /// The keys of its records, the newest last. The older ones go once that is written.
    keys: Vec<String>,
    /// The checksums of the contents that the store is sure to have for it.
    stored: BTreeSet<String>,
    has_failed: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Handle {
    Open(Id),
    /// It must be read first. This has its key and its ID.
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
        let current = Open { saved: Some(workspace.clone()), is_touched: false, ..Open::new(&tab, workspace) };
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
        let entry = |open: &Open, is_deleted: bool| Entry {
            handle: Handle::Open(open.handle),
            title: open.workspace.title(),
            preview: open.workspace.preview(),
            time: open.time,
            is_current: open.handle == self.current.handle,
            is_deleted,
        };
        let mut entries =
            Vec::from_iter(self.opened().filter(|it| !it.workspace.is_spare()).map(|it| entry(it, false)));
        entries.extend(self.deleted.iter().map(|it| entry(it, true)));
        entries.extend(self.unopened().filter(|it| !it.is_spare).cloned().map(|it| Entry {
            handle: Handle::Stored(it.key, it.id),
            title: it.title,
            preview: it.preview,
            time: it.time,
            is_current: false,
            is_deleted: false,
        }));
        entries.sort_by(|one, other| (other.is_current.cmp(&one.is_current)).then(other.time.total_cmp(&one.time)));
        entries
    }

    /// Takes in a workspace of the store, without showing it.
    pub fn adopt(&mut self, Loaded { record, contents }: Loaded) -> Result<Id, Fault> {
        if let Some(open) = self.opened().find(|open| open.keys.contains(&record.summary.key)) {
            return Ok(open.handle);
        }
        let stored = contents.iter().map(|(checksum, _)| checksum.clone()).collect();
        let workspace = Workspace::of_record(&record, contents)?;
        let Summary { key, id, time, .. } = record.summary.clone();
        self.note_listed(record.summary);
        let saved = Some(workspace.clone());
        let open = Open { id, time, is_touched: false, saved, keys: vec![key], stored, ..Open::new("", workspace) };
        Ok(self.others.push_mut(open).handle)
    }

    /// Shows the workspace that the page starts with. That is no reason to write.
    pub fn resume(&mut self, handle: Id) {
        self.show(handle);
        self.current.is_touched = false;
    }

    /// A deleted one is brought back.
    pub fn show(&mut self, handle: Id) {
        self.restore(handle);
        if let Some(open) = take(&mut self.others, handle) {
            self.switch_to(Open { is_touched: true, ..open });
        }
    }

    pub fn add(&mut self, workspace: Workspace) {
        self.switch_to(Open::new(&self.tab, workspace));
    }

    fn switch_to(&mut self, open: Open) {
        self.split_from = None;
        self.others.push(std::mem::replace(&mut self.current, open));
    }

    /// Undoing a paste that has left its workspace leads back there.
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
            Edited::Left(workspace) => {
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

    fn discard(&mut self, handle: Id) -> Option<Open> {
        let mut open = take(&mut self.others, handle)?;
        self.listed.retain(|summary| !open.keys.contains(&summary.key));
        self.removals.push(Write { removed: std::mem::take(&mut open.keys), ..Write::default() });
        Some(Open { saved: None, stored: BTreeSet::new(), has_failed: false, ..open })
    }

    pub fn swap(&mut self, project: Project, stack: &str) {
        // It must be in the store to be swapped back to, even if it is only an example.
        self.current.is_touched = true;
        self.add(self.current.workspace.swapped(&self.current.id, project, stack));
    }

    /// The workspace in the form of the view that swaps alone have led here from.
    pub fn before_swaps(&self) -> Option<Handle> {
        let workspace = self.workspace();
        let (id, _) = workspace.swapped_from.iter().find(|(_, form)| *form == workspace.view)?;
        let open = self.others.iter().rfind(|open| open.id == *id).map(|open| Handle::Open(open.handle));
        open.or_else(|| self.newest(Some(id)).map(|it| Handle::Stored(it.key.clone(), it.id.clone())))
    }

    /// What the swap made goes, unless the user has added to it.
    pub fn swap_back(&mut self, handle: Id) {
        let (left, made) = (self.handle(), self.workspace().clone());
        self.show(handle);
        let own = self.workspace_mut();
        own.view = made.form();
        let is_bare = made.name.is_empty() && made.done.len() + made.undone.len() == 0 && !made.swapped_from.is_empty();
        if is_bare && made.choices.proposal == own.choices.proposal {
            self.discard(left);
        }
    }

    /// Whether closing the page now would lose text.
    pub fn has_unstored_text(&self) -> bool {
        self.opened().any(|it| it.workspace.has_unstored_edits() || it.has_failed && !it.workspace.is_spare())
    }

    fn opened(&self) -> impl Iterator<Item = &Open> {
        self.others.iter().chain([&self.current])
    }

    fn unopened(&self) -> impl Iterator<Item = &Summary> {
        self.listed.iter().filter(|summary| self.opened().all(|open| !open.keys.contains(&summary.key)))
    }
}

impl Open {
    fn new(tab: &str, workspace: Workspace) -> Self {
        let (handle, time, saved, keys, stored, has_failed): (Id, _, _, _, _, _) = Default::default();
        let id = format!("{tab}-{}", handle.0);
        Self { handle, id, workspace, time, is_touched: true, saved, keys, stored, has_failed }
    }
}

fn take(all: &mut Vec<Open>, handle: Id) -> Option<Open> {
    all.iter().position(|open| open.handle == handle).map(|position| all.remove(position))
}
