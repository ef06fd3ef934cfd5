//! Imports saved work of version 1, which was kept in local storage.

use super::{OpenWorkspace, Session};
use crate::work::{Content, Id, Loaded, Packed, Privacy, Workspace};

/// One source of an old entry.
pub struct OldWork {
    /// The ID is a checksum, so that the same work in several entries becomes one workspace.
    pub id: String,
    /// This source was on screen.
    pub is_current: bool,
    workspace: Workspace,
}

impl OldWork {
    pub fn all_of(packed: &Packed) -> Vec<Self> {
        let workspaces =
            packed.sources().map(|source| (std::ptr::eq(source, &packed.source), packed.saved_work(source)));
        let old = workspaces.map(|(is_current, workspace)| {
            let files = workspace
                .tree
                .iter()
                .map(|(path, file)| format!("{path} {}\n", file.content.as_ref().map_or("", Content::checksum)));
            let verdicts = serde_json::to_string(&workspace.choices.migration).unwrap_or_default();
            Self { id: Content::new(String::from_iter(files) + &verdicts).checksum().to_owned(), is_current, workspace }
        });
        old.collect()
    }

    /// The files that are never saved, with their paths.
    pub fn private_files(&self) -> impl Iterator<Item = (&String, &Content)> {
        let private = self.workspace.tree.iter().filter(|(_, file)| file.privacy != Privacy::Public);
        private.filter_map(|(path, file)| Some((path, file.content.as_ref()?)))
    }

    /// Whether this record contains every file of the work that can be saved.
    pub fn is_read_back(&self, Loaded { record, contents }: Loaded) -> bool {
        Workspace::of_record(&record, contents).is_ok_and(|read| {
            let mut files = self.workspace.tree.iter();
            files.all(|(path, file)| {
                read.tree.get(path).is_some_and(|saved| saved.content.as_ref() == file.public_content())
            })
        })
    }
}

impl Session {
    /// Adds the work as a workspace, which is then saved like any other.
    pub fn add_old(&mut self, old: &OldWork, time: f64) -> Id {
        if let Some(open) = self.opened().find(|open| open.id == old.id) {
            return open.handle;
        }
        let open = OpenWorkspace {
            id: old.id.clone(),
            time,
            is_touched: false,
            ..OpenWorkspace::new("", old.workspace.clone())
        };
        self.others.push_mut(open).handle
    }

    /// Gives an open workspace the private files that only the old entry has.
    pub fn complete_from(&mut self, old: &OldWork) {
        for open in self.others.iter_mut().chain([&mut self.current]).filter(|open| open.id == old.id) {
            for workspace in open.saved.iter_mut().chain([&mut open.workspace]) {
                for (path, content) in old.private_files() {
                    if let Some(file) = workspace.tree.get_mut(path) {
                        file.content.get_or_insert_with(|| content.clone());
                    }
                }
            }
        }
    }
}
