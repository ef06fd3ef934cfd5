//! One piece of work: its files, the folder that is converted, the tabs, and what was chosen for it.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use twinform_core::api::files::Layout;
use twinform_core::api::{Environment, Target, limits, path};

use super::examples::Example;
use super::{Choices, Content, File, Origin, Pane, Privacy, Step, Tree};
use crate::protocol::{Job, Proposal, Settings, is_reserved};

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Workspace {
    /// Empty unless the user has named it.
    pub name: String,
    pub(super) tree: Tree,
    /// The one that is converted. Empty unless the files came in a folder.
    pub(super) folder: String,
    /// That of the folder. It takes a look at every file, so it is not found anew on every key.
    #[serde(skip)]
    pub(super) layout: Option<Layout>,
    /// Paths of the tree.
    pub(super) tabs: Vec<String>,
    pub(super) active: String,
    pub view: Target,
    pub pane: Pane,
    pub settings: Settings,
    pub choices: Choices,
    /// The choices and the text of Include for the other folders.
    pub(super) other_choices: BTreeMap<String, (Choices, String)>,
    /// Its values are often secrets.
    #[serde(skip)]
    pub environment: Environment,
    /// The chosen names that hold a value which the environment had earlier.
    #[serde(skip)]
    pub(super) private_names: Vec<String>,
    /// A swap has made all of it from private values, so even its paths may hold one.
    #[serde(skip)]
    pub(super) has_private_paths: bool,
    /// The newest step comes last.
    pub(super) done: Vec<Rc<Step>>,
    pub(super) undone: Vec<Rc<Step>>,
    /// The ID and the form of each workspace that swaps alone have led here from, the first one first.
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
        files.into_iter().for_each(|(place, file)| drop(workspace.tree.set(&place, Some(file))));
        workspace.open_sources();
        workspace.view = if workspace.form() == Target::Hcl { Target::TypeScript } else { Target::Hcl };
        workspace
    }

    /// Takes over the preferences of the workspace that was open. None of them changes an address.
    pub fn following(mut self, previous: &Self) -> Self {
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
        let forms = self.sources().filter_map(|(place, _)| Target::of_file(place));
        forms.max_by_key(|form| *form == Target::Hcl).unwrap_or(Target::Hcl)
    }

    pub fn title(&self) -> String {
        let sources = self.sources_in_order();
        let first = sources.first().map_or("No files", |place| path::file_name(place));
        match sources.len() {
            _ if !self.name.is_empty() => self.name.clone(),
            _ if !self.folder.is_empty() => self.folder.clone(),
            count @ 2.. => format!("{first} and {} more", count - 1),
            _ => first.to_owned(),
        }
    }

    /// The first lines of the main file.
    pub(super) fn preview(&self) -> String {
        let contents = self.sources_in_order().into_iter().filter_map(|place| self.tree.get(&place)?.open_content());
        let lines = contents.filter_map(Content::text).flat_map(|text| text.lines()).map(str::trim);
        let shown = lines.filter(|line| !line.is_empty()).flat_map(|line| line.chars().chain([' ']));
        shown.take(200).collect()
    }

    /// Nothing would be lost with it.
    pub fn is_spare(&self) -> bool {
        let is_users = |file: &File| {
            file.origin != Origin::Example && file.content.as_ref().is_none_or(|it| !it.bytes().is_empty())
        };
        self.name.is_empty()
            && self.done.len() + self.undone.len() == 0
            && self.choices.proposal == Proposal::default()
            && self.environment == Environment::default()
            && !self.tree.iter().any(|(_, file)| is_users(file))
    }

    /// Whether the user has edited a file that only this page has.
    pub(super) fn has_unstored_edits(&self) -> bool {
        let is_edited = |file: &File| file.origin == Origin::Made && file.content.is_some() || file.last_open.is_some();
        self.tree.iter().any(|(_, file)| is_edited(file) && file.privacy != Privacy::Open)
            || self.choices.proposal.verdicts.keys().any(|address| self.is_private_name(address))
    }

    /// The files that were in use and that storage has not kept.
    pub fn missing(&self) -> Vec<String> {
        let is_missing = |file: &File| file.content.is_none() && (file.is_needed || file.origin == Origin::Made);
        self.tree.iter().filter(|(_, file)| is_missing(file)).map(|(place, _)| place.clone()).collect()
    }

    /// A path of the tree, as the user knows it.
    pub fn name_of(&self, place: &str) -> String {
        if is_reserved(place) { path::file_name(place).to_owned() } else { path::relative(&self.folder, place) }
    }

    pub fn is_source(&self, place: &str) -> bool {
        let is_compiled = || Layout::compiled_from(place).is_some_and(|source| self.tree.get(&source).is_some());
        let is_held = path::below(place, &self.folder).is_some_and(|name| self.layout().holds(name));
        is_held && !is_reserved(place) && !is_compiled()
    }

    /// A file that no editor can show is left to the core, which finds and reports it.
    pub(super) fn sources(&self) -> impl Iterator<Item = (&String, &File)> {
        self.tree.below(&self.folder).filter(|(place, file)| self.is_source(place) && is_editable(file))
    }

    fn sources_in_order(&self) -> Vec<String> {
        let mut sources = Vec::from_iter(self.sources().map(|(place, _)| place.clone()));
        let main = path::join(&self.folder, self.layout().main_file());
        sources.sort_by_key(|place| (*place != main, Layout::of_file(place).is_none(), path::parts(place).count()));
        sources
    }

    /// The files that may change on the next key go with every job. The second result has all others.
    pub fn job(&self) -> (Job, Vec<(String, Option<Content>)>) {
        let (mut files, mut others) = (Vec::new(), Vec::new());
        for (place, file) in self.tree.iter() {
            let may_change = self.is_source(place) || file.origin == Origin::Made && !is_reserved(place);
            match Some(file).filter(|file| may_change && is_editable(file)).and_then(File::text) {
                Some(text) => files.push((self.name_of(place).into(), text.clone())),
                None => others.push((place.clone(), file.content.clone())),
            }
        }
        let (environment, settings) = (self.environment.clone(), self.settings.clone());
        (Job { folder: self.folder.as_str().into(), files, environment, settings }, others)
    }

    /// A conversion has read these files, so they are stored from now on. `private` are never stored.
    pub fn mark<'a>(&mut self, needed: impl Iterator<Item = &'a String>, private: &[String]) {
        for place in needed {
            let privacy = if private.contains(place) { Privacy::Private } else { Privacy::Open };
            if self.tree.get(place).is_some_and(|file| !file.is_needed || file.privacy < privacy)
                && let Some(file) = self.tree.get_mut(place)
            {
                (file.is_needed, file.privacy) = (true, file.privacy.max(privacy));
            }
        }
    }

    pub fn tabs(&self) -> impl Iterator<Item = (&String, &File)> {
        self.tabs.iter().filter_map(|place| Some((place, self.tree.get(place)?)))
    }

    pub fn active(&self) -> Option<(&String, &File)> {
        self.tabs().find(|(place, _)| **place == self.active)
    }

    /// Returns whether the file can be shown.
    pub fn open_tab(&mut self, place: &str) -> bool {
        let can_be_shown = self.tree.get(place).is_some_and(is_editable) && !is_reserved(place);
        if can_be_shown {
            self.active = place.to_owned();
            self.tabs.extend((!self.tabs.contains(&self.active)).then(|| place.to_owned()));
        }
        can_be_shown
    }

    pub fn close_tab(&mut self, place: &str) {
        let Some(position) = self.tabs.iter().position(|tab| tab == place) else { return };
        self.tabs.remove(position);
        if self.active == place {
            self.active = self.tabs.get(position).or(self.tabs.last()).cloned().unwrap_or_default();
        }
    }

    /// Converts another folder, with the choices that it had.
    pub fn enter(&mut self, folder: &str) {
        let (choices, include) = self.other_choices.remove(folder).unwrap_or_default();
        let left =
            (std::mem::replace(&mut self.choices, choices), std::mem::replace(&mut self.settings.include, include));
        self.other_choices.insert(std::mem::replace(&mut self.folder, folder.to_owned()), left);
        self.open_sources();
    }

    pub(super) fn open_sources(&mut self) {
        self.settle();
        self.tabs = self.sources_in_order();
        self.active = self.tabs.first().cloned().unwrap_or_default();
    }

    /// Follows a change of the tree's paths.
    pub(super) fn settle(&mut self) {
        let beside = self.tree.below(&self.folder).filter(|(place, _)| path::parent(place) == self.folder);
        let by_names = beside.filter_map(|(place, _)| Layout::of_file(place)).min();
        self.layout = self.tree.inputs().get(&*self.folder).copied().or(by_names).or(self.layout);
        for place in self.tabs.clone() {
            if !self.tree.get(&place).is_some_and(is_editable) {
                self.close_tab(&place);
            }
        }
    }
}

fn is_editable(file: &File) -> bool {
    file.content.as_ref().is_some_and(|it| it.bytes().len() <= limits::MODULE_BYTES && it.text().is_some())
}
