//! The open files, in the order of their tabs. There is always at least one, and no two share a name.

use std::rc::Rc;

use twinform_core::is_configuration_file;

use crate::protocol::Job;

const EXAMPLE: [(&str, &str); 3] = [
    ("main.tf", include_str!("../../../assets/examples/web-server/main.tf")),
    ("variables.tf", include_str!("../../../assets/examples/web-server/variables.tf")),
    ("outputs.tf", include_str!("../../../assets/examples/web-server/outputs.tf")),
];

#[derive(Debug, Default, Clone, PartialEq)]
pub struct Files {
    open: Vec<File>,
    active: FileId,
    last_id: FileId,
}

#[derive(Debug, Clone, PartialEq)]
pub struct File {
    pub id: FileId,
    pub name: Rc<str>,
    pub text: Rc<str>,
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
}

impl Files {
    pub fn example() -> Self {
        let mut files = Self::default();
        files.insert_new(EXAMPLE.map(|(name, text)| (name.to_owned(), text.to_owned())).into());
        files
    }

    /// Returns the files whose text the change took away, so that they can be offered back.
    pub fn apply(&mut self, change: FileChange) -> Vec<File> {
        let mut removed = Vec::new();
        match change {
            FileChange::Select(id) => self.active = id,
            FileChange::Edit(id, text) => self.update(id, |file| file.text = text.into()),
            FileChange::Add => removed = self.insert_new(vec![(self.unused_name(), String::new())]),
            FileChange::Rename(id, name) if self.check_name(id, &name).is_ok() => {
                self.update(id, |file| file.name = name.into());
            }
            FileChange::Rename(..) => {}
            FileChange::Close(id) => removed.extend(self.close(id)),
            FileChange::Open(sources) => removed = self.open(sources),
            FileChange::Restore(files) => removed = self.insert(files),
        }
        removed.retain(|file| !file.text.is_empty());
        removed
    }

    pub fn iter(&self) -> impl Iterator<Item = &File> {
        self.open.iter()
    }

    pub fn active(&self) -> Option<&File> {
        self.iter().find(|file| file.id == self.active)
    }

    pub fn named(&self, name: &str) -> Option<&File> {
        self.iter().find(|file| *file.name == *name)
    }

    pub fn job(&self) -> Job {
        Job { files: self.iter().map(|file| (file.name.clone(), file.text.clone())).collect() }
    }

    pub fn check_name(&self, id: FileId, name: &str) -> Result<(), &'static str> {
        if name.contains(['/', '\\']) {
            Err("Use a name without a folder.")
        } else if !is_configuration_file(name) {
            Err("Use the name of a configuration file, such as network.tf.")
        } else if self.named(name).is_some_and(|other| other.id != id) {
            Err("Another file has this name.")
        } else {
            Ok(())
        }
    }

    fn update(&mut self, id: FileId, change: impl FnOnce(&mut File)) {
        self.open.iter_mut().find(|file| file.id == id).map(change);
    }

    fn close(&mut self, id: FileId) -> Option<File> {
        let index = self.iter().position(|file| file.id == id)?;
        let closed = self.open.remove(index);
        match self.open.get(index).or(self.open.last()) {
            Some(neighbour) if self.active == id => self.active = neighbour.id,
            Some(_) => {}
            None => drop(self.insert_new(vec![("main.tf".to_owned(), String::new())])),
        }
        Some(closed)
    }

    /// The untouched example makes way, or its blocks would mix with the user's.
    fn open(&mut self, sources: Vec<(String, String)>) -> Vec<File> {
        if !sources.is_empty() && self.iter().map(|file| (&*file.name, &*file.text)).eq(EXAMPLE) {
            self.open.clear();
        }
        self.insert_new(sources)
    }

    fn insert_new(&mut self, sources: Vec<(String, String)>) -> Vec<File> {
        let files = sources.into_iter().map(|(name, text)| {
            self.last_id.0 += 1;
            File { id: self.last_id, name: name.into(), text: text.into() }
        });
        let files = files.collect();
        self.insert(files)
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
        let numbered = (2..).map(|number: usize| format!("untitled-{number}.tf"));
        let mut names = std::iter::once("untitled.tf".to_owned()).chain(numbered);
        names.find(|name| self.named(name).is_none()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The tabs as text, with the active one in brackets.
    fn tabs(files: &Files) -> String {
        let tab =
            |file: &File| if file.id == files.active { format!("[{}]", file.name) } else { file.name.to_string() };
        files.iter().map(tab).collect::<Vec<_>>().join(" ")
    }

    fn open(files: &mut Files, sources: &[(&str, &str)]) -> Vec<File> {
        files.apply(FileChange::Open(sources.iter().map(|&(name, text)| (name.into(), text.into())).collect()))
    }

    #[test]
    fn opened_files_take_the_place_of_the_untouched_example() {
        let mut files = Files::example();
        assert_eq!(open(&mut files, &[]), []);
        assert_eq!(tabs(&files), "[main.tf] variables.tf outputs.tf");
        assert_eq!(open(&mut files, &[("a.tf", "# a"), ("b.tf", "# b")]), []);
        assert_eq!(tabs(&files), "[a.tf] b.tf");
    }

    #[test]
    fn opened_files_join_edited_ones_and_what_they_replace_can_be_restored() {
        let mut files = Files::example();
        files.apply(FileChange::Edit(files.active, "# mine".into()));
        let replaced = open(&mut files, &[("a.tf", "# a"), ("main.tf", "# theirs")]);
        assert_eq!(tabs(&files), "main.tf variables.tf outputs.tf [a.tf]");
        files.apply(FileChange::Restore(replaced));
        assert_eq!(files.active().map(|file| (&*file.name, &*file.text)), Some(("main.tf", "# mine")));
    }

    #[test]
    fn of_two_opened_files_with_one_name_the_survivor_is_selected() {
        let mut files = Files::example();
        assert_eq!(open(&mut files, &[("a.tf", "# one"), ("a.tf", "# two")]).len(), 1);
        assert_eq!(tabs(&files), "[a.tf]");
    }

    #[test]
    fn closing_selects_a_neighbour_and_leaves_an_empty_file_at_the_end() {
        let mut files = Files::example();
        for expected in ["[variables.tf] outputs.tf", "[outputs.tf]", "[main.tf]"] {
            assert_eq!(files.apply(FileChange::Close(files.active)).len(), 1);
            assert_eq!(tabs(&files), expected);
        }
        assert_eq!(files.active().map(|file| &*file.text), Some(""));
    }

    #[test]
    fn added_files_get_names_of_their_own() {
        let mut files = Files::example();
        files.apply(FileChange::Add);
        files.apply(FileChange::Add);
        assert_eq!(tabs(&files), "main.tf variables.tf outputs.tf untitled.tf [untitled-2.tf]");
    }

    #[test]
    fn a_rename_needs_a_free_name_that_the_core_reads() {
        let mut files = Files::example();
        for name in ["", "notes.txt", "modules/a.tf", "outputs.tf"] {
            files.apply(FileChange::Rename(files.active, name.into()));
            assert_eq!(tabs(&files), "[main.tf] variables.tf outputs.tf");
        }
        files.apply(FileChange::Rename(files.active, "network.tofu".into()));
        assert_eq!(tabs(&files), "[network.tofu] variables.tf outputs.tf");
    }
}
