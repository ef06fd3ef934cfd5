//! Changes to files and folders by their paths in the workspace, whether or not they have a tab.

use twinform_core::Layout;
use twinform_core::source::path;

use super::{File, Files};
use crate::page::other_files::OtherFiles;

impl Files {
    /// Every file's path.
    pub fn paths(&self) -> impl Iterator<Item = String> {
        self.iter().filter_map(|file| self.path_of(file)).chain(self.others.paths().cloned())
    }

    pub fn path_of(&self, file: &File) -> Option<String> {
        path::resolve(&self.folder, &file.name)
    }

    pub fn check_move(&self, from: &str, to: &str) -> Result<(), &'static str> {
        let clashes = |other: &String| path::below(other, to).is_some() || path::below(to, other).is_some();
        if to.is_empty() || path::resolve("", to).as_deref() != Some(to) {
            Err("Use a path such as modules/network/main.tf.")
        } else if from != to && path::below(to, from).is_some() {
            Err("Use a path outside the old one.")
        } else if from != to && self.paths().any(|other| clashes(&other)) {
            Err("Another file or folder has this name.")
        } else {
            Ok(())
        }
    }

    /// A name for a new file in this folder, as a path from the source's.
    pub(super) fn unused_name_in(&self, folder: &str) -> String {
        let (stem, extension) = self.layout().main_file().split_once('.').unwrap_or_default();
        let numbered = (2..).map(|number: usize| format!("untitled-{number}"));
        let stems = [stem, "untitled"].into_iter().skip(usize::from(folder == &*self.folder)).map(str::to_owned);
        let mut places = stems.chain(numbered).map(|stem| path::join(folder, &format!("{stem}.{extension}")));
        let place = places.find(|place| self.paths().all(|other| other != *place));
        path::relative(&self.folder, &place.unwrap_or_default())
    }

    pub(super) fn add_in(&mut self, folder: &str) {
        let name = self.unused_name_in(folder);
        let (is_visited, file) = (!self.layout().holds(&name), self.new_file(&name, ""));
        self.insert(vec![File { is_visited, ..file }]);
    }

    /// Tabs stay open, with their history.
    pub(super) fn relocate(&mut self, from: &str, to: &str) {
        let moved = |place: &str| path::below(place, from).map_or(place.to_owned(), |rest| path::join(to, rest));
        let (layout, folder) = (self.layout(), moved(&self.folder));
        for file in &mut self.open {
            let place = path::resolve(&self.folder, &file.name).unwrap_or_default();
            file.name = path::relative(&folder, &moved(&place)).into();
            file.is_visited = !layout.holds(&file.name) && (file.is_visited || moved(&place) != place);
        }
        self.folder = folder.into();
        for (place, bytes) in self.others.take_below(from).iter() {
            self.others.insert(moved(place), bytes.clone());
        }
        self.adopt_sources(layout);
    }

    /// Returns what was there, for [`Self::put_back`].
    pub fn delete(&mut self, place: &str) -> OtherFiles {
        let (layout, folder) = (self.layout(), self.folder.clone());
        let is_inside =
            |file: &mut File| path::resolve(&folder, &file.name).is_some_and(|own| path::below(&own, place).is_some());
        for file in self.open.extract_if(.., is_inside).collect::<Vec<_>>() {
            self.put_away(file);
        }
        match self.open.first() {
            Some(first) if self.active().is_none() => self.active = first.id,
            Some(_) => {}
            None => drop(self.insert_new(vec![(layout.main_file().to_owned(), String::new())])),
        }
        self.swapped_from = None;
        self.others.take_below(place)
    }

    /// Returns the tabs that they replace.
    pub(super) fn put_back(&mut self, deleted: &OtherFiles) -> Vec<File> {
        deleted.iter().for_each(|(place, bytes)| self.others.insert(place.clone(), bytes.clone()));
        self.give_tabs(self.layout())
    }

    fn adopt_sources(&mut self, layout: Layout) {
        let active = self.active;
        self.give_tabs(layout);
        self.active = active;
    }
}
