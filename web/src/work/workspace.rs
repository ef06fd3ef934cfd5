//! One piece of work: its files, the folder that is converted, the tabs, and what was chosen for it.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use twinform_core::api::files::Layout;
use twinform_core::api::{Environment, Target, limits, path};

use super::examples::Example;
use super::lists::sorted;
use super::{Choices, Content, File, Origin, Pane, Privacy, Step, Tree};
use crate::protocol::{Job, MigrationOptions, Settings, is_reserved};

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Workspace {
    /// Empty unless the user has named it.
    pub name: String,
    pub(super) tree: Tree,
    /// The folder that is converted. It is empty unless the files were opened as a folder.
    pub(super) folder: String,
    /// The layout of `folder`. It is cached, because finding it looks at every file.
    #[serde(skip)]
    pub(super) layout: Option<Layout>,
    /// The paths of the files that have tabs.
    pub(super) tabs: Vec<String>,
    pub(super) active: String,
    pub view: Target,
    pub pane: Pane,
    pub settings: Settings,
    pub choices: Choices,
    /// The choices and the text of Include for the other folders.
    pub(super) other_choices: BTreeMap<String, (Choices, String)>,
    /// This is never saved, because its values are often secrets.
    #[serde(skip)]
    pub environment: Environment,
    /// The selected names that contain an earlier environment value.
    #[serde(skip)]
    pub(super) private_names: Vec<String>,
    /// A swap has generated the whole workspace from private values, so even its paths may contain one.
    #[serde(skip)]
    pub(super) has_private_paths: bool,
    /// The newest step comes last.
    pub(super) done: Vec<Rc<Step>>,
    pub(super) undone: Vec<Rc<Step>>,
    /// The ID and the language of each earlier workspace that only swaps separate from this one, oldest first.
    pub(super) swapped_from: Vec<(String, Target)>,
}

impl Workspace {
    pub fn example(example: &Example) -> Self {
        let file =
            |&(name, text): &(&str, &str)| (name.to_owned(), File::new(name, Content::new(text), Origin::Example));
        let mut workspace = Self::of_files(example.files.iter().map(file).collect(), "");
        workspace.tabs = example.files.iter().map(|(name, _)| (*name).to_owned()).collect();
        workspace.active = workspace.tabs.first().cloned().unwrap_or_default();
        (workspace.pane, workspace.choices.record) = (example.pane, example.record.map(str::to_owned));
        workspace
    }

    pub(super) fn of_files(files: Vec<(String, File)>, folder: &str) -> Self {
        let mut workspace = Self { folder: folder.to_owned(), ..Self::default() };
        files.into_iter().for_each(|(path, file)| drop(workspace.tree.set(&path, Some(file))));
        workspace.open_sources();
        workspace.view = default_view(workspace.form());
        workspace
    }

    /// Copies the preferences of the previous workspace. None of them changes an address.
    pub fn with_preferences_of(mut self, previous: &Self) -> Self {
        (self.settings.library, self.settings.bindings) = (previous.settings.library, previous.settings.bindings);
        self.view = if self.form() == previous.form() { previous.view } else { self.view };
        self.pane = if self.pane == Pane::Conversion { previous.pane } else { self.pane };
        self
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    pub fn folder(&self) -> &str {
        &self.folder
    }

    pub fn layout(&self) -> Layout {
        self.layout.unwrap_or(Layout::Module)
    }

    pub fn form(&self) -> Target {
        let forms = self.sources().filter_map(|(path, _)| Target::of_file(path));
        forms.max_by_key(|form| *form == Target::Hcl).unwrap_or(Target::Hcl)
    }

    pub fn title(&self) -> String {
        let sources = self.sources_in_order();
        let first = sources.first().map_or("No files", |path| path::file_name(path));
        match sources.len() {
            _ if !self.name.is_empty() => self.name.clone(),
            _ if !self.folder.is_empty() => self.folder.clone(),
            count @ 2.. => format!("{first} and {} more", count - 1),
            _ => first.to_owned(),
        }
    }

    /// The first lines of the main file.
    pub(super) fn preview(&self) -> String {
        let contents = self.sources_in_order().into_iter().filter_map(|path| self.tree.get(&path)?.public_content());
        let lines = contents.filter_map(Content::text).flat_map(|text| text.lines()).map(str::trim);
        let shown = lines.filter(|line| !line.is_empty()).flat_map(|line| line.chars().chain([' ']));
        shown.take(200).collect()
    }

    /// Whether the workspace has none of the user's work, so that it can be deleted.
    pub fn is_spare(&self) -> bool {
        let is_users = |file: &File| {
            file.origin != Origin::Example && file.content.as_ref().is_none_or(|content| !content.bytes().is_empty())
        };
        self.name.is_empty()
            && self.done.len() + self.undone.len() == 0
            && self.choices.migration == MigrationOptions::default()
            && self.environment == Environment::default()
            && !self.tree.iter().any(|(_, file)| is_users(file))
    }

    /// Whether the user has made changes that cannot be saved.
    pub(super) fn has_unstored_edits(&self) -> bool {
        let is_edited =
            |file: &File| file.origin == Origin::Made && file.content.is_some() || file.last_public.is_some();
        self.tree.iter().any(|(_, file)| is_edited(file) && file.privacy != Privacy::Public)
            || self.choices.migration.verdicts.keys().any(|address| self.is_private_name(address))
    }

    /// The files that were in use, but whose content was not saved.
    pub fn missing(&self) -> Vec<String> {
        let is_missing = |file: &File| file.content.is_none() && (file.is_needed || file.origin == Origin::Made);
        self.tree.iter().filter(|(_, file)| is_missing(file)).map(|(path, _)| path.clone()).collect()
    }

    /// Formats a workspace path for the user.
    pub fn name_of(&self, path: &str) -> String {
        if is_reserved(path) { path::file_name(path).to_owned() } else { path::relative(&self.folder, path) }
    }

    pub fn is_source(&self, path: &str) -> bool {
        let is_compiled = || Layout::compiled_from(path).is_some_and(|source| self.tree.get(&source).is_some());
        let is_held = path::below(path, &self.folder).is_some_and(|name| self.layout().holds(name));
        is_held && !is_reserved(path) && !is_compiled()
    }

    /// The source files that the editor can show. The core finds and reports the others.
    pub(super) fn sources(&self) -> impl Iterator<Item = (&String, &File)> {
        self.tree.below(&self.folder).filter(|(path, file)| self.is_source(path) && is_editable(file))
    }

    fn sources_in_order(&self) -> Vec<String> {
        let main = path::join(&self.folder, self.layout().main_file());
        let rank = |path: &String| (*path != main, Layout::of_file(path).is_none(), path::parts(path).count());
        let ranked = sorted(self.sources().map(|(path, _)| (rank(path), path)), |one, other| one.0 <= other.0);
        ranked.into_iter().map(|(_, path)| path.clone()).collect()
    }

    /// Returns the job, which has the files that a key press may change, and all other files.
    pub fn job(&self) -> (Job, Vec<(String, Option<Content>)>) {
        let (mut files, mut others) = (Vec::new(), Vec::new());
        for (path, file) in self.tree.iter() {
            let may_change = self.is_source(path) || file.origin == Origin::Made && !is_reserved(path);
            match Some(file).filter(|file| may_change && is_editable(file)).and_then(File::text) {
                Some(text) => files.push((self.name_of(path).into(), text.clone())),
                None => others.push((path.clone(), file.content.clone())),
            }
        }
        let (environment, settings) = (self.environment.clone(), self.settings.clone());
        (Job { folder: self.folder.as_str().into(), files, environment, settings }, others)
    }

    /// Marks the files that a conversion has read, so that they are saved from now on. Files in `private` are never
    /// saved.
    pub fn mark_needed(&mut self, needed: &mut dyn Iterator<Item = &String>, private: &[String]) {
        for path in needed {
            let privacy = if private.contains(path) { Privacy::Private } else { Privacy::Public };
            if self.tree.get(path).is_some_and(|file| !file.is_needed || file.privacy < privacy)
                && let Some(file) = self.tree.get_mut(path)
            {
                (file.is_needed, file.privacy) = (true, file.privacy.max(privacy));
            }
        }
    }

    pub fn tabs(&self) -> impl Iterator<Item = (&String, &File)> {
        self.tabs.iter().filter_map(|path| Some((path, self.tree.get(path)?)))
    }

    pub fn active(&self) -> Option<(&String, &File)> {
        self.tabs().find(|(path, _)| **path == self.active)
    }

    /// Returns whether the file can be shown.
    pub fn open_tab(&mut self, path: &str) -> bool {
        let can_be_shown = self.tree.get(path).is_some_and(is_editable) && !is_reserved(path);
        if can_be_shown {
            self.active = path.to_owned();
            self.tabs.extend((!self.tabs.contains(&self.active)).then(|| path.to_owned()));
        }
        can_be_shown
    }

    pub fn close_tab(&mut self, path: &str) {
        let Some(position) = self.tabs.iter().position(|tab| tab == path) else { return };
        self.tabs.remove(position);
        if self.active == path {
            self.active = self.tabs.get(position).or(self.tabs.last()).cloned().unwrap_or_default();
        }
    }

    /// Selects another folder to convert, and restores its choices.
    pub fn select_folder(&mut self, folder: &str) {
        let (choices, include) = self.other_choices.remove(folder).unwrap_or_default();
        let left =
            (std::mem::replace(&mut self.choices, choices), std::mem::replace(&mut self.settings.include, include));
        self.other_choices.insert(std::mem::replace(&mut self.folder, folder.to_owned()), left);
        self.open_sources();
    }

    pub(super) fn open_sources(&mut self) {
        self.update_layout_and_tabs();
        self.tabs = self.sources_in_order();
        self.active = self.tabs.first().cloned().unwrap_or_default();
    }

    /// Updates the layout and the tabs after paths have changed.
    pub(super) fn update_layout_and_tabs(&mut self) {
        let beside = self.tree.below(&self.folder).filter(|(path, _)| path::parent(path) == self.folder);
        let by_names = beside.filter_map(|(path, _)| Layout::of_file(path)).min();
        self.layout = self.tree.inputs().get(&*self.folder).copied().or(by_names).or(self.layout);
        for path in self.tabs.clone() {
            if !self.tree.get(&path).is_some_and(is_editable) {
                self.close_tab(&path);
            }
        }
    }
}

/// The view that is most likely wanted for a source in this language.
pub(super) fn default_view(form: Target) -> Target {
    if form == Target::Hcl { Target::default() } else { Target::Hcl }
}

fn is_editable(file: &File) -> bool {
    file.content
        .as_ref()
        .is_some_and(|content| content.bytes().len() <= limits::MODULE_BYTES && content.text().is_some())
}
