//! What the user does to single files.

use std::collections::BTreeSet;
use std::rc::Rc;

use twinform_core::api::files::Layout;
use twinform_core::api::{Target, path};

use super::{Content, File, Id, Origin, Privacy, Step, Workspace};
use crate::protocol::is_reserved;

/// An edit that removes this many characters is a step of the history.
const LARGE_EDIT: usize = 200;

/// A new text from the editor.
pub struct Edit {
    pub file: Id,
    pub text: String,
    /// How many characters were removed or selected, and how many there were.
    pub removed: usize,
    pub length_before: usize,
}

pub enum Edited {
    Typed,
    /// All of the text was replaced, or it is no longer saved. There is a step if the old text was the user's.
    Replaced {
        step: Option<Rc<Step>>,
        is_unrelated: bool,
    },
    /// The text cannot stay among these files, and has a workspace of its own.
    Left(Box<Workspace>),
}

impl Workspace {
    pub fn edit(&mut self, Edit { file: id, text, removed, length_before }: Edit) -> Edited {
        let Some((place, old)) = self.tabs().find(|(_, file)| file.id == id).map(|(at, it)| (at.clone(), it.clone()))
        else {
            return Edited::Typed;
        };
        let old_text = old.text().cloned().unwrap_or_default();
        let is_whole = removed >= length_before;
        let mut file = File { origin: Origin::Made, ..old.clone() }.revised(&place, Some(Content::new(&*text)));
        if is_whole && old.privacy == Privacy::Private {
            file = File { privacy: Privacy::Open, ..file }.at(&place);
        }
        // The step keeps the open text in the store.
        if file.privacy > old.privacy && !is_whole {
            let label = format!("{} now holds a state, a plan or a key, so it is not saved.", self.name_of(&place));
            return Edited::Replaced { step: Some(self.change(label, vec![(place, Some(file))])), is_unrelated: false };
        }

        let is_named_for_form = self.is_source(&place) && Layout::of_file(&place).is_some_and(|it| it != Layout::Units);
        let is_named_for_form = is_named_for_form && (is_whole || file.privacy != Privacy::Private);
        let name = Layout::name_for(&text).filter(|_| is_named_for_form);
        let other_name = name.filter(|name| {
            Target::of_file(name) != Target::of_file(&place) && Layout::name_for(&old_text) != Some(name)
        });
        let is_of_other_layout = other_name.is_some_and(|name| Layout::of_file(name) != self.layout);
        if let Some(name) =
            name.filter(|_| is_of_other_layout || self.is_pasted_over_example(&place, &old_text, &text, is_whole))
        {
            return Edited::Left(self.split_off(&place, name, file).into());
        }

        let new_place = match other_name.and_then(Target::of_file) {
            Some(Target::Json) => Some(format!("{place}.json")),
            Some(_) => place.strip_suffix(".json").map(str::to_owned),
            None => None,
        };
        let label = format!("Replaced {} of {}.", if is_whole { "the text" } else { "a part" }, self.name_of(&place));
        let is_large =
            removed >= LARGE_EDIT || length_before > 1 && (is_whole || removed > 20 && removed * 2 > length_before);
        let step = match new_place.filter(|it| !self.tree.is_taken(it)) {
            Some(new_place) => {
                self.tabs.iter_mut().filter(|tab| **tab == place).for_each(|tab| tab.clone_from(&new_place));
                let file = file.at(&new_place);
                Some(self.change(label, vec![(place, None), (new_place, Some(file))]))
            }
            None if is_large && old.origin != Origin::Example => {
                let file = file.at(&place);
                Some(self.change(label, vec![(place, Some(file))]))
            }
            None => {
                self.tree.set(&place, Some(file.at(&place)));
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

    /// The example's other files would then refer to what is gone.
    fn is_pasted_over_example(&self, place: &str, old: &str, new: &str, is_whole: bool) -> bool {
        let mut others = self.tree.iter().filter(|(other, _)| *other != place).peekable();
        let is_main = self.tabs.first().is_some_and(|first| first == place);
        if !is_main || others.peek().is_none() || others.any(|(_, file)| file.origin != Origin::Example) {
            return false;
        }
        // The old text may have been deleted first, and the new one is then typed or pasted.
        Layout::name_for(old).is_none() && old.lines().count() <= 3 || is_whole && is_unrelated(old, new)
    }

    /// The editor's own history goes with the text that is being typed.
    fn split_off(&mut self, place: &str, name: &str, file: File) -> Self {
        self.tree.get_mut(place).into_iter().for_each(|old| old.id = Id::default());
        let mut workspace = Self::of_files(vec![(name.to_owned(), file.at(name))], "").following(self);
        workspace.settings = self.settings.for_other_files();
        workspace
    }

    /// Takes the editor's document back from a workspace that was split off, if it has this one's text again.
    pub(super) fn rejoin(&mut self, edit: &Edit) -> bool {
        let is_back = self.active().and_then(|(_, it)| it.text()).is_some_and(|it| it.lines().eq(edit.text.lines()));
        if is_back && let Some(file) = self.tree.get_mut(&self.active) {
            file.id = edit.file;
        }
        is_back
    }

    pub fn add_file(&mut self, folder: &str) {
        let main = path::join(folder, self.layout().main_file());
        let extension = self.layout().main_file().split_once('.').unwrap_or_default().1;
        let is_first = !self.tree.is_taken(&main) && (folder != self.folder || self.sources().next().is_none());
        let place =
            if is_first { main } else { self.free_path(&path::join(folder, &format!("untitled.{extension}")), "") };
        let file = File::new(&place, Content::new(""), Origin::Made);
        self.change(format!("Added {}.", self.name_of(&place)), vec![(place.clone(), Some(file))]);
        self.open_tab(&place);
    }

    /// `places` are files and folders.
    pub fn delete(&mut self, places: &[String]) -> Rc<Step> {
        let label =
            format!("Deleted {}.", super::receiving::listed(places.iter().map(|it| self.name_of(it)).collect()));
        let files = places.iter().flat_map(|place| self.tree.below(place));
        self.change(label, files.map(|(place, _)| (place.clone(), None)).collect())
    }

    pub fn check_move(&self, from: &str, to: &str) -> Result<(), &'static str> {
        if from == to {
            Ok(())
        } else if path::resolve("", to).as_deref() != Some(to) || is_reserved(to) || to.is_empty() {
            Err("Use a path such as modules/network/main.tf.")
        } else if path::below(to, from).is_some() {
            Err("Use a path outside the old one.")
        } else if self.tree.is_taken(to) {
            Err("Another file or folder has this name.")
        } else {
            Ok(())
        }
    }

    /// The path for a tab's new name, which starts in the source's folder.
    pub fn check_name(&self, place: &str, name: &str) -> Result<String, &'static str> {
        if self.is_source(place) && !name.contains('.') {
            return Err("Use the name of a source file, such as network.tf or main.ts.");
        }
        let to = path::resolve(&self.folder, name).filter(|to| self.name_of(to) == name);
        let to = to.ok_or("Use a path inside the project.")?;
        self.check_move(place, &to).map(|()| to)
    }

    /// A source that gets the name of another language cannot stay, and the result is its new workspace.
    pub fn move_file(&mut self, from: &str, to: &str) -> Option<Self> {
        self.check_move(from, to).ok().filter(|()| from != to)?;
        let is_of_other_layout = Layout::of_file(to).is_some_and(|layout| layout != self.layout());
        let is_beside = self.is_source(from) && path::parent(to) == self.folder;
        match self.tree.get(from).cloned().filter(|_| is_of_other_layout && is_beside) {
            Some(file) => {
                return Some(self.split_off(from, path::file_name(to), File { origin: Origin::Made, ..file }));
            }
            None => drop(self.change_path(from, to)),
        }
        None
    }
}

/// Whether less than a quarter of the old lines are left.
fn is_unrelated(old: &str, new: &str) -> bool {
    let lines = BTreeSet::from_iter(old.lines().filter(|line| line.trim().len() > 2));
    let kept = new.lines().filter(|line| lines.contains(line)).count();
    kept * 4 < lines.len()
}
