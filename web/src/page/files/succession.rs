//! The ways in which one source takes the place of another.

use std::rc::Rc;

use twinform_core::source::path;
use twinform_core::{Layout, Target};

use super::{File, FileChange, FileId, Files};
use crate::page::examples::Example;
use crate::page::other_files::OtherFiles;
use crate::protocol::Project;

impl Files {
    /// Returns the source that made way.
    pub fn switch_to(&mut self, mut source: Self) -> Self {
        source.last_id.0 = source.last_id.0.max(self.last_id.0);
        std::mem::replace(self, source)
    }

    /// Neither empty, nor an example, nor what a swap can make again.
    pub fn is_irreplaceable(&self) -> bool {
        self.swapped_from.is_none() && (self.has_users_text() || !self.others.is_empty())
    }

    pub fn example(&self, example: &Example) -> Self {
        self.of_texts(example.files.iter().map(|&(name, text)| (name.to_owned(), text.to_owned())).collect())
    }

    pub fn of_texts(&self, sources: Vec<(String, String)>) -> Self {
        let mut files = self.blank();
        files.insert_new(sources);
        files
    }

    /// The topmost input of an opened folder, with the rest around it.
    ///
    /// `None` if the folder is to join these files instead: `templates/`, or `modules/` or `lib/` beside typed files.
    pub fn successor(&self, folder: &str, content: &OtherFiles) -> Option<Self> {
        let (topmost, layout) = content.inputs().into_iter().min_by_key(|(input, _)| path::parts(input).count())?;
        let has_entry = |file: &String| Layout::marks_project(file) || path::file_name(file) == layout.main_file();
        let is_part = match layout {
            Layout::Module => topmost != folder,
            Layout::Synthesized | Layout::Units => false,
            Layout::TypeScript | Layout::Python => layout == self.layout() && !content.paths().any(has_entry),
        };
        if is_part && self.folder.is_empty() && self.has_users_text() {
            return None;
        }
        let mut files = Self { others: content.clone(), ..self.blank() };
        files.enter(topmost);
        Some(files)
    }

    /// What these files convert to, opened at the stack of this name if each has its folder.
    pub fn swapped(&self, project: Project, stack: &str) -> Self {
        let mut files = Self { swapped_from: Some(Rc::new(self.clone())), ..self.blank() };
        project.files.into_iter().for_each(|(file, bytes)| files.others.insert(file, bytes.as_slice().into()));
        let chosen = project.stacks.iter().find(|(name, _)| name == stack).or(project.stacks.first());
        files.enter(chosen.map_or("", |(_, folder)| folder));
        files
    }

    /// The source in this form that swaps alone have led here from.
    pub fn before_swaps(&self, form: Target) -> Option<&Self> {
        let earlier = std::iter::successors(self.swapped_from.as_deref(), |files| files.swapped_from.as_deref());
        earlier.filter(|files| files.form() == form).last()
    }

    /// A file that this change turns into another language cannot stay among these, and becomes a source of its own.
    pub fn spin_off(&mut self, change: &FileChange) -> Option<Self> {
        let (id, name, text) = match change {
            // Nor can a stack that is pasted over the example's, whose folder would give it a wrong name.
            FileChange::Edit(id, text)
                if self.layout() == Layout::Synthesized && self.is_pasted_over_example(*id, text) =>
            {
                return Some(self.split_off(*id, Layout::name_for(text)?, text.as_str().into()));
            }
            FileChange::Edit(id, text) => (*id, self.get(*id)?.name_after_edit(text)?, text.as_str().into()),
            FileChange::Rename(id, name) if self.check_name(*id, name).is_ok() && !name.contains('/') => {
                (*id, name.as_str(), self.get(*id)?.text.clone())
            }
            _ => return None,
        };
        if Layout::of_file(name).is_none_or(|layout| layout == self.layout()) || *self.get(id)?.name == *name {
            return None;
        }
        Some(self.split_off(id, name, text))
    }

    /// The editor's history goes with the text that is being typed.
    fn split_off(&mut self, id: FileId, name: &str, text: Rc<str>) -> Self {
        let unused = self.new_file("", "").id;
        self.update(id, |file| file.id = unused);
        self.active = unused;
        let mut files = self.blank();
        files.insert(vec![File { id, name: name.into(), text, original: None, is_visited: false }]);
        files
    }

    pub(super) fn blank(&self) -> Self {
        Self { last_id: self.last_id, ..Self::default() }
    }
}
