//! Takes in saved work of version 1, which lay in local storage.

use super::{Open, Session};
use crate::work::{Content, Id, Loaded, Packed, Privacy, Workspace};

/// One source of an old entry.
pub struct OldWork {
    /// It is made from the content, so that work which several entries hold becomes one workspace.
    pub id: String,
    /// It was on screen.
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
                .map(|(place, it)| format!("{place} {}\n", it.content.as_ref().map_or("", Content::checksum)));
            let verdicts = serde_json::to_string(&workspace.choices.proposal).unwrap_or_default();
            Self { id: Content::new(String::from_iter(files) + &verdicts).checksum().to_owned(), is_current, workspace }
        });
        old.collect()
    }

    /// The files that the store does not take, by their paths.
    pub fn private_files(&self) -> impl Iterator<Item = (&String, &Content)> {
        let private = self.workspace.tree.iter().filter(|(_, file)| file.privacy != Privacy::Open);
        private.filter_map(|(place, file)| Some((place, file.content.as_ref()?)))
    }

    /// Whether this is the work, with every file that the store takes.
    pub fn is_read_back(&self, Loaded { record, contents }: Loaded) -> bool {
        Workspace::of_record(&record, contents).is_ok_and(|read| {
            let mut files = self.workspace.tree.iter();
            files.all(|(place, file)| read.tree.get(place).is_some_and(|it| it.content.as_ref() == file.open_content()))
        })
    }
}

impl Session {
    /// It is saved like any other workspace.
    pub fn add_old(&mut self, old: &OldWork, time: f64) -> Id {
        if let Some(open) = self.opened().find(|open| open.id == old.id) {
            return open.handle;
        }
        let open = Open { id: old.id.clone(), time, is_touched: false, ..Open::new("", old.workspace.clone()) };
        self.others.push_mut(open).handle
    }

    /// Gives an open workspace the private files that only the old entry has.
    pub fn complete_from(&mut self, old: &OldWork) {
        for open in self.others.iter_mut().chain([&mut self.current]).filter(|open| open.id == old.id) {
            for workspace in open.saved.iter_mut().chain([&mut open.workspace]) {
                for (place, content) in old.private_files() {
                    workspace
                        .tree
                        .get_mut(place)
                        .into_iter()
                        .for_each(|file| _ = file.content.get_or_insert(content.clone()));
                }
            }
        }
    }
}
