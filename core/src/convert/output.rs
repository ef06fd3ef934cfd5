//! The files that a conversion makes.

use std::collections::BTreeSet;

use super::writing::StackFiles;
use crate::input::{Input, Landmarks};
use crate::project::overwrite::{self, Inputs};
use crate::project::{self, ConfigEdits, OutputFile};
use crate::source::{Diagnostic, Workspace, path};

#[derive(Debug, Default, Clone)]
pub struct Output {
    /// The stacks, in the same order as in the input.
    pub stacks: Vec<OutputStack>,
    /// Everything that belongs in the output folder. Each stack's main file comes before its other files.
    pub files: Vec<OutputFile>,
    /// If the output is not a whole project: the other files, which the round trip needs to read the main file.
    pub(super) omitted: Vec<OutputFile>,
    pub inputs: Inputs,
}

#[derive(Debug, Clone)]
pub struct OutputStack {
    pub name: String,
    /// The folder that holds its files and no others. If there is only one stack, this is the output folder: `""`.
    pub folder: String,
    /// The text of its main file.
    pub main: String,
    /// Where the round trip found each address. The paths are relative to `folder`.
    pub landmarks: Landmarks,
    /// The changes that were made on purpose, which the round trip must expect.
    pub(super) edits: ConfigEdits,
}

impl Output {
    /// The text of the first stack's main file.
    pub fn main(&self) -> &str {
        self.stacks.first().map_or("", |stack| &stack.main)
    }

    /// A stack that has no main file is not added. [`Conversion::new`](super::Conversion::new) then gives no output.
    pub(super) fn add_stack(
        &mut self,
        name: &str,
        folder: &str,
        written: StackFiles,
        edits: ConfigEdits,
        is_whole_project: bool,
    ) {
        let Some((_, main)) = written.texts.first() else { return };
        let (name, main) = (name.to_owned(), main.clone());
        self.stacks.push(OutputStack { name, folder: folder.to_owned(), main, landmarks: Landmarks::new(), edits });

        let mut files =
            written.into_files().map(|(file, content)| OutputFile { path: path::join(folder, &file), content });
        self.files.extend(files.next());
        if is_whole_project { &mut self.files } else { &mut self.omitted }.extend(files);
    }

    /// Adds a `.gitignore` to each folder, and then the record of all files. The result has notices about ignored
    /// files.
    ///
    /// `tool_lines` ignore what the language's tools make. The last two arguments are as in [`project::Relocated`].
    pub(super) fn complete_project(
        &mut self,
        workspace: &dyn Workspace,
        tool_lines: &[&str],
        ignored: &BTreeSet<String>,
        future_states: &[String],
    ) -> Vec<Diagnostic> {
        let (mut added, mut notices) = (Vec::new(), Vec::new());
        for folder in self.stacks.iter().map(|stack| &stack.folder) {
            let states = future_states.iter().filter_map(|state| path::below(state, folder));
            let mut lines = String::from_iter(states.filter_map(project::state_line));
            lines.extend(tool_lines.iter().flat_map(|line| [line, "\n"]));
            let (file, notice) = project::gitignore(workspace, folder, &self.files, &lines, ignored);
            added.push(file);
            notices.extend(notice);
        }
        if self.stacks.len() > 1 {
            added.push(project::gitignore(workspace, "", &[], "", ignored).0);
        }
        self.files.retain(|file| added.iter().all(|own| own.path != file.path));
        self.files.append(&mut added);
        self.files.push(overwrite::record(workspace, &self.files));
        notices
    }
}

/// The folder of each stack, relative to the output folder.
pub fn stack_folders(input: &Input) -> Vec<String> {
    if input.stacks.len() == 1 {
        return vec![String::new()];
    }
    let (mut folders, mut taken) = (Vec::new(), BTreeSet::new());
    for stack in &input.stacks {
        let name = if path::is_name(&stack.name) { &stack.name } else { "stack" };
        let (mut folder, mut number) = (name.to_owned(), 1);
        // Some file systems do not tell upper case from lower case.
        while !taken.insert(folder.to_ascii_lowercase()) {
            number += 1;
            folder = format!("{name}-{number}");
        }
        folders.push(folder);
    }
    folders
}
