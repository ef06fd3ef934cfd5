//! What the user does to single files.

use std::collections::BTreeSet;
use std::rc::Rc;

use twinform_core::api::files::Layout;
use twinform_core::api::{Target, path};

use super::{Content, File, Id, Origin, Privacy, Step, Workspace, listed};
use crate::protocol::is_reserved;

/// An edit that removes this many characters is a step of the history.
const LARGE_EDIT: usize = 200;

/// A new text from the editor.
pub struct Edit {
    pub file: Id,
    pub text: String,
    /// The number of characters that the edit removed or replaced.
    pub removed: usize,
    /// The number of characters before the edit.
    pub length_before: usize,
}

pub enum Edited {
    Typed,
    /// The whole text was replaced, or the file has become private. There is a history step if the user wrote the old
    /// text.
    Replaced {
        step: Option<Rc<Step>>,
        is_unrelated: bool,
    },
    /// The text does not fit with the other files, so it has moved to this new workspace.
    SplitOff(Box<Workspace>),
}

impl Workspace {
    pub fn edit(&mut self, Edit { file: id, text, removed, length_before }: Edit) -> Edited {
        let Some((path, old)) =
            self.tabs().find(|(_, file)| file.id == id).map(|(path, file)| (path.clone(), file.clone()))
        else {
            return Edited::Typed;
        };
        let old_text = old.text().cloned().unwrap_or_default();
        let is_whole = removed >= length_before;
        let mut file = File { origin: Origin::Made, ..old.clone() }.revised(&path, Some(Content::new(&*text)));
        if is_whole && old.privacy == Privacy::Private {
            file = File { privacy: Privacy::Public, ..file }.classified(&path);
        }
        // The history step keeps the last text that was not private in the store.
        if file.privacy > old.privacy && !is_whole {
            let label = format!("{} now holds a state, a plan or a key, so it is not saved.", self.name_of(&path));
            return Edited::Replaced { step: Some(self.change(label, vec![(path, Some(file))])), is_unrelated: false };
        }

        let is_named_for_form =
            self.is_source(&path) && Layout::of_file(&path).is_some_and(|layout| layout != Layout::Units);
        let is_named_for_form = is_named_for_form && (is_whole || file.privacy != Privacy::Private);
        let name = Layout::name_for(&text).filter(|_| is_named_for_form);
        let other_name = name.filter(|name| {
            Target::of_file(name) != Target::of_file(&path) && Layout::name_for(&old_text) != Some(name)
        });
        let is_of_other_layout = other_name.is_some_and(|name| Layout::of_file(name) != self.layout);
        if let Some(name) =
            name.filter(|_| is_of_other_layout || self.is_pasted_over_example(&path, &old_text, &text, is_whole))
        {
            return Edited::SplitOff(self.split_off(&path, name, file).into());
        }

        let new_path = match other_name.and_then(Target::of_file) {
            Some(Target::Json) => Some(format!("{path}.json")),
            Some(_) => path.strip_suffix(".json").map(str::to_owned),
            None => None,
        };
        let label = format!("Replaced {} of {}.", if is_whole { "the text" } else { "a part" }, self.name_of(&path));
        let is_large =
            removed >= LARGE_EDIT || length_before > 1 && (is_whole || removed > 20 && removed * 2 > length_before);
        let step = match new_path.filter(|new_path| !self.tree.is_taken(new_path)) {
            Some(new_path) => {
                self.tabs.iter_mut().filter(|tab| **tab == path).for_each(|tab| tab.clone_from(&new_path));
                let file = file.classified(&new_path);
                Some(self.change(label, vec![(path, None), (new_path, Some(file))]))
            }
            None if is_large && old.origin != Origin::Example => Some(self.change(label, vec![(path, Some(file))])),
            None => {
                self.tree.set(&path, Some(file));
                self.swapped_from.clear();
                None
            }
        };
        if is_whole && length_before > 1 {
            Edited::Replaced { step, is_unrelated: is_unrelated(&old_text, &text) }
        } else {
            Edited::Typed
        }
    }

    /// If an example's main file is replaced, its other files would refer to declarations that are gone.
    fn is_pasted_over_example(&self, path: &str, old: &str, new: &str, is_whole: bool) -> bool {
        let mut others = self.tree.iter().filter(|(other, _)| *other != path).peekable();
        let is_main = self.tabs.first().is_some_and(|first| first == path);
        if !is_main || others.peek().is_none() || others.any(|(_, file)| file.origin != Origin::Example) {
            return false;
        }
        // The old text may have been deleted first, and the new one is then typed or pasted.
        Layout::name_for(old).is_none() && old.lines().count() <= 3 || is_whole && is_unrelated(old, new)
    }

    /// Moves the file to a new workspace. The file keeps its ID, so the editor's undo history goes with it.
    fn split_off(&mut self, path: &str, name: &str, file: File) -> Self {
        self.tree.get_mut(path).into_iter().for_each(|old| old.id = Id::default());
        let mut workspace =
            Self::of_files(vec![(name.to_owned(), file.classified(name))], "").with_preferences_of(self);
        workspace.settings = self.settings.for_other_files();
        workspace
    }

    /// Undoes a [`Self::split_off`] if the edit has restored this workspace's text. Returns whether it has.
    pub(super) fn rejoin(&mut self, edit: &Edit) -> bool {
        let is_back =
            self.active().and_then(|(_, file)| file.text()).is_some_and(|text| text.lines().eq(edit.text.lines()));
        if is_back && let Some(file) = self.tree.get_mut(&self.active) {
            file.id = edit.file;
        }
        is_back
    }

    pub fn add_file(&mut self, folder: &str) {
        let main = path::join(folder, self.layout().main_file());
        let extension = self.layout().main_file().trim_start_matches(|character| character != '.');
        let is_first = !self.tree.is_taken(&main) && (folder != self.folder || self.sources().next().is_none());
        let path =
            if is_first { main } else { self.free_path(&path::join(folder, &format!("untitled{extension}")), "") };
        let file = File::new(&path, Content::new(""), Origin::Made);
        self.change(format!("Added {}.", self.name_of(&path)), vec![(path.clone(), Some(file))]);
        self.open_tab(&path);
    }

    /// `paths` are files and folders.
    pub fn delete(&mut self, paths: &[String]) -> Rc<Step> {
        let label = format!("Deleted {}.", listed(paths.iter().map(|path| self.name_of(path)).collect()));
        let files = paths.iter().flat_map(|path| self.tree.below(path));
        self.change(label, files.map(|(path, _)| (path.clone(), None)).collect())
    }

    pub fn check_move(&self, from: &str, to: &str) -> Result<(), &'static str> {
        if from == to {
            Ok(())
        } else if path::resolve("", to).as_deref() != Some(to) || is_reserved(to) || to.is_empty() {
            Err("Use a path such as modules/network/main.tf.")
        } else if path::below(to, from).is_some() {
            Err("A folder cannot be moved into itself.")
        } else if self.tree.is_taken(to) {
            Err("Another file or folder has this name.")
        } else {
            Ok(())
        }
    }

    /// Returns the workspace path for a tab's new name, which is relative to the source's folder.
    pub fn check_name(&self, path: &str, name: &str) -> Result<String, &'static str> {
        if self.is_source(path) && !name.contains('.') {
            return Err("Use the name of a source file, such as network.tf or main.ts.");
        }
        let to = path::resolve(&self.folder, name).filter(|to| self.name_of(to) == name);
        let to = to.ok_or("Use a path inside the project.")?;
        self.check_move(path, &to).map(|()| to)
    }

    /// If a source file is renamed to another language, it moves to a new workspace, which is returned.
    pub fn move_file(&mut self, from: &str, to: &str) -> Option<Self> {
        self.check_move(from, to).ok().filter(|()| from != to)?;
        let is_of_other_layout = Layout::of_file(to).is_some_and(|layout| layout != self.layout());
        let is_beside = self.is_source(from) && path::parent(to) == self.folder;
        if let Some(file) = self.tree.get(from).cloned().filter(|_| is_of_other_layout && is_beside) {
            return Some(self.split_off(from, path::file_name(to), File { origin: Origin::Made, ..file }));
        }
        self.change_path(from, to);
        None
    }
}

/// Whether less than a quarter of the old lines are left.
fn is_unrelated(old: &str, new: &str) -> bool {
    let mut lines = BTreeSet::new();
    lines.extend(old.lines().filter(|line| line.trim().len() > 2));
    let kept = new.lines().filter(|line| lines.contains(line)).count();
    kept * 4 < lines.len()
}
