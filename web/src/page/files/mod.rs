//! The source: the files of one module, program or synthesis in the order of their tabs, and the others around them.
//!
//! There is always at least one tab, and no two share a name.

mod storing;
mod succession;
#[cfg(test)]
mod tests;
mod tree;

use std::collections::BTreeSet;
use std::rc::Rc;

use twinform_core::source::{decode, limits, path};
use twinform_core::{Environment, Layout, Target};

use super::examples;
use super::other_files::OtherFiles;
use crate::protocol::{BLUE_FOLDER, Job, Settings};

#[derive(Debug, Default, Clone, PartialEq)]
pub struct Files {
    open: Vec<File>,
    active: FileId,
    last_id: FileId,
    /// The source's path in the workspace. Empty unless it came in a folder.
    folder: Rc<str>,
    others: OtherFiles,
    environment: Environment,
    /// The source that these files were made from, until they are changed.
    swapped_from: Option<Rc<Files>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct File {
    pub id: FileId,
    /// Its path in the source's folder.
    pub name: Rc<str>,
    pub text: Rc<str>,
    /// Kept until the first edit, since decoding may drop a byte order mark.
    original: Option<Rc<[u8]>>,
    /// It is one of the other files, which has a tab for now.
    is_visited: bool,
}

/// Outlives a rename and is never used again, so an editor can keep a file's history under it.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub struct FileId(pub u32);

pub enum FileChange {
    Select(FileId),
    Edit(FileId, String),
    Add,
    Rename(FileId, String),
    Close(FileId),
    /// Names and their text.
    Open(Vec<(String, String)>),
    Restore(Vec<File>),
    /// By their paths in the source's folder.
    AddOthers(OtherFiles),
    /// The other file at this path from the source's folder gets a tab, until that is closed.
    Visit(String),
    /// These, by their paths in a folder of their own, are a migration's blue. Without any, the source as it is now is.
    SetBlue(Option<OtherFiles>),
    RemoveOther(String),
    /// A new file in the folder of this path in the workspace.
    AddIn(String),
    /// A file or folder, from one path in the workspace to another.
    Move(String, String),
    /// What was deleted.
    PutBack(OtherFiles),
    /// The input in this folder gets the tabs, and the present one joins the other files.
    Enter(String),
    /// Gives an environment variable a value, or says that it is not set.
    Supply(String, Option<String>),
    /// Takes back what was supplied.
    Withdraw(String),
    SetEnvironment(Environment),
}

impl Files {
    pub fn first() -> Self {
        Self::default().example(&examples::FIRST)
    }

    /// Returns the files whose text the change took away, so that they can be offered back.
    pub fn apply(&mut self, change: FileChange) -> Vec<File> {
        if !matches!(
            change,
            FileChange::Select(_)
                | FileChange::Visit(_)
                | FileChange::Enter(_)
                | FileChange::Supply(..)
                | FileChange::Withdraw(_)
                | FileChange::SetEnvironment(_)
        ) {
            self.swapped_from = None;
        }
        let mut removed = Vec::new();
        match change {
            FileChange::Select(id) => self.active = id,
            FileChange::Edit(id, text) => removed = self.edit(id, &text),
            FileChange::Add => removed = self.insert_new(vec![(self.unused_name(), String::new())]),
            FileChange::Rename(id, name) if self.check_name(id, &name).is_ok() => {
                let is_visited =
                    !self.layout().holds(&name) && (name.contains('/') || Layout::of_file(&name).is_none());
                self.update(id, |file| (file.name, file.is_visited) = (name.into(), is_visited));
            }
            FileChange::Rename(..) => {}
            FileChange::Close(id) => removed.extend(self.close(id)),
            FileChange::Open(sources) => removed = self.open(sources),
            FileChange::Restore(files) => removed = self.insert(files),
            FileChange::AddOthers(files) => {
                files
                    .iter()
                    .for_each(|(file, bytes)| self.others.insert(path::join(&self.folder, file), bytes.clone()));
                removed = self.give_tabs(self.layout());
            }
            FileChange::Visit(name) => _ = self.visit(&name),
            FileChange::SetBlue(files) => self.set_blue(files),
            FileChange::RemoveOther(path) => self.others.remove(&path),
            FileChange::AddIn(folder) => self.add_in(&folder),
            FileChange::Move(from, to) if self.check_move(&from, &to).is_ok() => self.relocate(&from, &to),
            FileChange::Move(..) => {}
            FileChange::PutBack(files) => removed = self.put_back(&files),
            FileChange::Enter(folder) => self.enter(&folder),
            FileChange::Supply(name, value) => self.environment.insert(name, value),
            FileChange::Withdraw(name) => drop(self.environment.given.remove(&name)),
            FileChange::SetEnvironment(environment) => self.environment = environment,
        }
        removed.retain(|file| !file.text.is_empty());
        removed
    }

    pub fn layout(&self) -> Layout {
        self.iter()
            .filter(|file| !file.is_visited)
            .filter_map(|file| Layout::of_file(&file.name))
            .min()
            .unwrap_or(Layout::Module)
    }

    pub fn form(&self) -> Target {
        self.open.first().and_then(|file| Target::of_file(&file.name)).unwrap_or(Target::Hcl)
    }

    pub fn title(&self) -> String {
        let first = path::join(path::file_name(&self.folder), self.open.first().map_or("", |file| &file.name));
        if self.open.len() > 1 { format!("{first} and {} more", self.open.len() - 1) } else { first }
    }

    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    pub fn folder(&self) -> &str {
        &self.folder
    }

    pub fn others(&self) -> &OtherFiles {
        &self.others
    }

    pub fn iter(&self) -> impl Iterator<Item = &File> {
        self.open.iter()
    }

    pub fn active(&self) -> Option<&File> {
        self.get(self.active)
    }

    pub fn named(&self, name: &str) -> Option<&File> {
        self.iter().find(|file| *file.name == *name)
    }

    pub fn job(&self, settings: &Settings) -> Job {
        let files = self.iter().map(|file| (file.name.clone(), file.text.clone())).collect();
        Job { folder: self.folder.clone(), files, environment: self.environment.clone(), settings: settings.clone() }
    }

    pub fn check_name(&self, id: FileId, name: &str) -> Result<(), &'static str> {
        let is_source = self.get(id).is_some_and(|file| !file.is_visited);
        if is_source && Layout::of_file(name).is_none() && !self.layout().holds(name) && !name.contains('.') {
            return Err("Use the name of a source file, such as network.tf or main.ts.");
        }
        let places = self.get(id).and_then(|file| self.path_of(file)).zip(path::resolve(&self.folder, name));
        let places = places.filter(|(_, to)| path::relative(&self.folder, to) == name);
        places.ok_or("Use a path inside the project.").and_then(|(from, to)| self.check_move(&from, &to))
    }

    fn get(&self, id: FileId) -> Option<&File> {
        self.iter().find(|file| file.id == id)
    }

    fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.iter().map(|file| (&*file.name, &*file.text))
    }

    fn is_example(&self) -> bool {
        examples::ALL.iter().any(|example| self.texts().eq(example.files.iter().copied()))
    }

    fn has_users_text(&self) -> bool {
        !self.is_example() && self.iter().any(|file| !file.text.is_empty())
    }

    fn edit(&mut self, id: FileId, text: &str) -> Vec<File> {
        let closed = if self.is_pasted_over_example(id, text) { self.open.split_off(1) } else { Vec::new() };
        let syntax = self.get(id).and_then(|file| file.name_after_edit(text)).and_then(Target::of_file);
        self.update(id, |file| (file.text, file.original) = (text.into(), None));
        let name = self.get(id).and_then(|file| match syntax? {
            Target::Json => Some(format!("{}.json", file.name)),
            _ => file.name.strip_suffix(".json").map(str::to_owned),
        });
        name.map(|name| self.apply(FileChange::Rename(id, name)));
        closed
    }

    /// The example's other files would then refer to what is gone.
    fn is_pasted_over_example(&self, id: FileId, text: &str) -> bool {
        let is_rest = |example: &examples::Example| self.texts().skip(1).eq(example.files.iter().copied().skip(1));
        let Some(main) = self.open.first().filter(|main| main.id == id) else { return false };
        if !examples::ALL.iter().any(is_rest) || Layout::name_for(text).is_none() {
            return false;
        }
        let old: BTreeSet<&str> = main.text.lines().collect();
        Layout::name_for(&main.text).is_none() || old.intersection(&text.lines().collect()).count() * 2 < old.len()
    }

    fn enter(&mut self, folder: &str) {
        std::mem::take(&mut self.open).into_iter().for_each(|file| self.put_away(file));
        self.folder = folder.into();
        let layout = self.others.inputs().get(folder).copied().unwrap_or(Layout::Module);
        self.give_tabs(layout);
        if self.open.is_empty() {
            self.insert_new(vec![(self.unused_name(), String::new())]);
        }
    }

    /// An earlier blue stays, so that nothing is lost.
    fn set_blue(&mut self, opened: Option<OtherFiles>) {
        let files: Vec<(String, Rc<[u8]>)> = match opened {
            Some(opened) => opened
                .iter()
                .filter_map(|(file, bytes)| Some((file.split_once('/')?.1.to_owned(), bytes.clone())))
                .collect(),
            None => {
                let others = self
                    .others
                    .iter()
                    .filter_map(|(file, bytes)| Some((path::below(file, &self.folder)?.to_owned(), bytes.clone())));
                others.chain(self.texts().map(|(name, text)| (name.to_owned(), text.as_bytes().into()))).collect()
            }
        };
        let folder = path::join(&self.folder, &self.unused_blue_folder());
        for (file, bytes) in files.into_iter().filter(|(file, _)| !file.starts_with(BLUE_FOLDER) || !file.contains('/'))
        {
            self.others.insert(path::join(&folder, &file), bytes);
        }
    }

    /// From the source's folder.
    pub fn unused_blue_folder(&self) -> String {
        let files = || {
            self.others
                .paths()
                .filter_map(|file| path::below(file, &self.folder))
                .chain(self.texts().map(|(name, _)| name))
        };
        let mut names =
            std::iter::once(BLUE_FOLDER.to_owned()).chain((2..).map(|number: u32| format!("{BLUE_FOLDER}-{number}")));
        names.find(|name| files().all(|file| path::below(file, name).is_none())).unwrap_or_default()
    }

    fn visit(&mut self, name: &str) -> Option<()> {
        let place = path::resolve(&self.folder, name).filter(|_| self.named(name).is_none())?;
        let bytes: Rc<[u8]> = self.others.get(&place)?.into();
        let file = self.new_file(name, &decode(&bytes)?);
        self.others.remove(&place);
        self.insert(vec![File { original: Some(bytes), is_visited: true, ..file }]);
        Some(())
    }

    fn put_away(&mut self, File { name, text, original, .. }: File) {
        let bytes = original.or_else(|| (!text.is_empty()).then(|| text.as_bytes().into()));
        if let Some((place, bytes)) = path::resolve(&self.folder, &name).zip(bytes) {
            self.others.insert(place, bytes);
        }
    }

    /// A file that no editor can show stays among the others, where the core finds and reports it.
    fn give_tabs(&mut self, layout: Layout) -> Vec<File> {
        let mut files = Vec::new();
        let others = self.others.clone();
        for (file, bytes) in others.iter() {
            if let Some(name) = path::below(file, &self.folder).filter(|name| layout.holds(name))
                && !Layout::compiled_from(file).is_some_and(|source| others.contains(&source))
                && bytes.len() <= limits::MODULE_BYTES
                && let Some(text) = decode(bytes)
            {
                self.others.remove(file);
                files.push(File { original: Some(bytes.clone()), ..self.new_file(name, &text) });
            }
        }
        files.sort_by_key(|file| (&*file.name != layout.main_file(), path::parts(&file.name).count()));
        self.insert(files)
    }

    fn update(&mut self, id: FileId, change: impl FnOnce(&mut File)) {
        self.open.iter_mut().find(|file| file.id == id).map(change);
    }

    fn close(&mut self, id: FileId) -> Option<File> {
        let index = self.iter().position(|file| file.id == id)?;
        let layout = Some(self.layout()).filter(|layout| layout.is_code()).unwrap_or(Layout::Module);
        let closed = self.open.remove(index);
        match self.open.get(index).or(self.open.last()) {
            Some(neighbour) if self.active == id => self.active = neighbour.id,
            Some(_) => {}
            None => drop(self.insert_new(vec![(layout.main_file().to_owned(), String::new())])),
        }
        if closed.is_visited {
            self.put_away(closed);
            return None;
        }
        Some(closed)
    }

    /// The untouched example makes way, or its blocks would mix with the user's.
    fn open(&mut self, sources: Vec<(String, String)>) -> Vec<File> {
        if !sources.is_empty() && self.is_example() {
            self.open.clear();
        }
        self.insert_new(sources)
    }

    fn insert_new(&mut self, sources: Vec<(String, String)>) -> Vec<File> {
        let files = sources.iter().map(|(name, text)| self.new_file(name, text)).collect();
        self.insert(files)
    }

    fn new_file(&mut self, name: &str, text: &str) -> File {
        self.last_id.0 += 1;
        File { id: self.last_id, name: name.into(), text: text.into(), original: None, is_visited: false }
    }

    /// Selects the first of the files, and returns those that they replace.
    fn insert(&mut self, files: Vec<File>) -> Vec<File> {
        let first_name = files.first().map(|file| file.name.clone());
        let mut replaced = Vec::new();
        for file in files {
            match self.open.iter_mut().find(|other| other.name == file.name) {
                Some(other) => replaced.push(std::mem::replace(other, file)),
                None => self.open.push(file),
            }
        }
        if let Some(first) = first_name.and_then(|name| self.named(&name)) {
            self.active = first.id;
        }
        replaced
    }

    fn unused_name(&self) -> String {
        self.unused_name_in(&self.folder)
    }
}

impl File {
    /// The name that suits this text, if the edit is what gives it another syntax than the file's.
    fn name_after_edit(&self, text: &str) -> Option<&'static str> {
        let is_source = !self.is_visited && Layout::of_file(&self.name).is_some_and(|it| it != Layout::Units);
        let name = Layout::name_for(text).filter(|_| is_source)?;
        (Target::of_file(name) != Target::of_file(&self.name) && Layout::name_for(&self.text) != Some(name))
            .then_some(name)
    }
}
