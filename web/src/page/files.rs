//! The open files: those of one module, in the order of their tabs, and the others around them.
//!
//! There is always at least one tab, and no two share a name.

use std::rc::Rc;

use twinform_core::is_configuration_file;
use twinform_core::source::{decode, limits, path};

use super::other_files::OtherFiles;
use crate::protocol::{Job, Settings};

const FIRST_NAME: &str = "main.tf";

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
    /// The module's path in the workspace. Empty unless it came in a folder.
    folder: Rc<str>,
    others: OtherFiles,
}

#[derive(Debug, Clone, PartialEq)]
pub struct File {
    pub id: FileId,
    pub name: Rc<str>,
    pub text: Rc<str>,
    /// Kept until the first edit, since decoding may drop a byte order mark.
    original: Option<Rc<[u8]>>,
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
    /// By their paths in the module's folder.
    AddOthers(OtherFiles),
    RemoveOther(String),
    RemoveOthers,
    /// The module in this folder gets the tabs, and the present one joins the other files.
    Enter(String),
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
            FileChange::Edit(id, text) => self.update(id, |file| (file.text, file.original) = (text.into(), None)),
            FileChange::Add => removed = self.insert_new(vec![(self.unused_name(), String::new())]),
            FileChange::Rename(id, name) if self.check_name(id, &name).is_ok() => {
                self.update(id, |file| file.name = name.into());
            }
            FileChange::Rename(..) => {}
            FileChange::Close(id) => removed.extend(self.close(id)),
            FileChange::Open(sources) => removed = self.open(sources),
            FileChange::Restore(files) => removed = self.insert(files),
            FileChange::AddOthers(files) => {
                files
                    .iter()
                    .for_each(|(file, bytes)| self.others.insert(path::join(&self.folder, file), bytes.clone()));
            }
            FileChange::RemoveOther(path) => self.others.remove(&path),
            FileChange::RemoveOthers => self.others = OtherFiles::default(),
            FileChange::Enter(folder) => self.enter(&folder),
        }
        removed.retain(|file| !file.text.is_empty());
        removed
    }

    /// What takes the place of these files when a folder is opened: its topmost module, with the rest around it.
    ///
    /// `None` if the folder is to join them instead, as `templates/` does, or `modules/` beside typed files.
    pub fn successor(&self, folder: &str, content: &OtherFiles) -> Option<Self> {
        let topmost = content.modules().into_iter().min_by_key(|module| path::parts(module).count())?;
        if topmost != folder && self.folder.is_empty() && self.has_users_text() {
            return None;
        }
        let mut files = Self { last_id: self.last_id, others: content.clone(), ..Self::default() };
        files.enter(topmost);
        Some(files)
    }

    /// Returns the module that made way, if the user could miss it.
    pub fn switch_to(&mut self, mut module: Self) -> Option<Self> {
        module.last_id.0 = module.last_id.0.max(self.last_id.0);
        let previous = std::mem::replace(self, module);
        (previous.has_users_text() || !previous.others.is_empty()).then_some(previous)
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
        self.iter().find(|file| file.id == self.active)
    }

    pub fn named(&self, name: &str) -> Option<&File> {
        self.iter().find(|file| *file.name == *name)
    }

    pub fn job(&self, settings: &Settings) -> Job {
        let files = self.iter().map(|file| (file.name.clone(), file.text.clone())).collect();
        Job { folder: self.folder.clone(), files, settings: settings.clone() }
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

    fn is_example(&self) -> bool {
        self.iter().map(|file| (&*file.name, &*file.text)).eq(EXAMPLE)
    }

    fn has_users_text(&self) -> bool {
        !self.is_example() && self.iter().any(|file| !file.text.is_empty())
    }

    /// A file that no editor can show stays among the others, where the core finds and reports it.
    fn enter(&mut self, folder: &str) {
        for File { name, text, original, .. } in std::mem::take(&mut self.open) {
            if let Some(bytes) = original.or_else(|| (!text.is_empty()).then(|| text.as_bytes().into())) {
                self.others.insert(path::join(&self.folder, &name), bytes);
            }
        }
        self.folder = folder.into();
        let mut files = Vec::new();
        for (file, bytes) in self.others.clone().iter().filter(|(file, _)| path::parent(file) == folder) {
            let name = path::file_name(file);
            if is_configuration_file(name)
                && bytes.len() <= limits::MODULE_BYTES
                && let Some(text) = decode(bytes)
            {
                self.others.remove(file);
                files.push(File { original: Some(bytes.clone()), ..self.new_file(name, &text) });
            }
        }
        files.sort_by_key(|file| &*file.name != FIRST_NAME);
        if files.is_empty() {
            files.push(self.new_file(&self.unused_name(), ""));
        }
        self.insert(files);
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
            None => drop(self.insert_new(vec![(FIRST_NAME.to_owned(), String::new())])),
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
        File { id: self.last_id, name: name.into(), text: text.into(), original: None }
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

    fn folder(files: &[(&str, &[u8])]) -> OtherFiles {
        let mut others = OtherFiles::default();
        files.iter().for_each(|&(path, bytes)| others.insert(path.to_owned(), bytes.into()));
        others
    }

    #[test]
    fn a_folder_opens_at_its_topmost_module_unless_it_belongs_beside_typed_files() {
        let modules = folder(&[("top/a/deep/main.tf", b""), ("top/b/data.tf", b""), ("top/b/main.tf", b"")]);
        let mut files = Files::example();
        let opened = files.successor("top", &modules).unwrap_or_default();
        assert_eq!((opened.folder(), tabs(&opened).as_str()), ("top/b", "[main.tf] data.tf"));
        assert_eq!(files.successor("top", &folder(&[("top/a.txt", b"")])), None);

        files.apply(FileChange::Edit(files.active, "# mine".into()));
        assert_eq!(files.successor("top", &modules), None);
        assert!(files.successor("top", &folder(&[("top/main.tf", b"")])).is_some());
    }

    #[test]
    fn a_module_that_is_left_keeps_its_edits_and_otherwise_its_bytes() {
        let (marked, binary) = ("\u{feff}# a".as_bytes(), [0xc3, 0x28].as_slice());
        let content = folder(&[("top/a.tf", marked), ("top/b.tf", binary), ("top/main.tf", b""), ("top/x/c.tf", b"")]);
        let mut files = Files::example().successor("top", &content).unwrap_or_default();
        assert_eq!(tabs(&files), "[main.tf] a.tf");
        files.apply(FileChange::Edit(files.active, "# mine".into()));
        files.apply(FileChange::Enter("top/x".into()));
        assert_eq!(tabs(&files), "[c.tf]");
        assert_eq!(files.others, folder(&[("top/a.tf", marked), ("top/b.tf", binary), ("top/main.tf", b"# mine")]));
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
