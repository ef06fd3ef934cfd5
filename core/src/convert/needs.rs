//! Which files of the workspace a conversion depends on, and which of its results hold private values.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::input::{Input, is_variable_file};
use crate::project::{self, OutputFile, Relocated};
use crate::secrecy::has_withheld;
use crate::source::private::{is_dotenv, is_private};
use crate::source::{Accesses, Content, EntryKind, Workspace, decode, limits, path, private};

/// All paths are workspace paths.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Needs {
    /// The files that are read or copied, including states.
    pub files: BTreeSet<String>,
    /// The files and folders that the input names but that do not exist. A path may contain `..`.
    pub absent: BTreeSet<String>,
    /// The files that a program has loaded as dotenv files, whatever their names are.
    pub dotenv_files: BTreeSet<String>,
}

impl Needs {
    pub(super) fn add_stack(&mut self, relocated: &mut Relocated) {
        let copied = relocated.files.values().chain(relocated.states.values()).filter_map(project::copied_file);
        self.files.extend(copied.cloned().chain(relocated.carried.drain(..)));
        self.absent.append(&mut relocated.absent);
    }

    /// Adds the files that were accessed while the input was read.
    pub fn with_reading(mut self, workspace: &dyn Workspace, input: &Input, accesses: &Accesses) -> Self {
        self.files.extend(accesses.read.iter().cloned());
        self.files.retain(|file| workspace.kind(file) == Some(EntryKind::File));
        let read = accesses.read.iter();
        self.dotenv_files = read.filter(|file| is_loaded_as_dotenv(workspace, input, file)).cloned().collect();
        // A program stops at the first file that it imports or reads and does not find.
        if input.stacks.is_empty() {
            self.absent
                .extend(accesses.absent.iter().filter(|file| path::below(file, &input.folder).is_some()).cloned());
        }
        self
    }
}

fn is_loaded_as_dotenv(workspace: &dyn Workspace, input: &Input, file: &str) -> bool {
    fn lines(text: &str) -> std::str::Lines<'_> {
        text.trim_start_matches('\u{feff}').lines()
    }
    if input.dotenv_texts.is_empty() {
        return false;
    }
    let text = workspace.read(file, limits::CODE_TEXT_BYTES).ok().and_then(|bytes| decode(&bytes));
    text.is_some_and(|text| !text.is_empty() && input.dotenv_texts.iter().any(|loaded| lines(loaded).eq(lines(&text))))
}

/// Gives a test for whether an output file is made from an environment value or a private file. A copied file never is.
pub fn holds_private_values<'a>(
    workspace: &dyn Workspace,
    input: &'a Input,
    accesses: &Accesses,
) -> impl Fn(&OutputFile) -> bool + use<'a> {
    let is_program = input.stacks.iter().any(|stack| stack.is_evaluated());
    let is_private = |file: &String| {
        !is_dotenv(path::file_name(file))
            && is_private(file, &workspace.read(file, private::OPENING_BYTES).unwrap_or_default())
    };
    // The program may have changed such a value in any way, so a search for it could miss it.
    let holds_all = input.has_inlined_values || is_program && accesses.read.iter().any(is_private);
    move |file| match &file.content {
        Content::Copy(_) => false,
        _ if holds_all || is_program && is_variable_file(&file.path) => true,
        Content::Text(text) => has_withheld(text, &input.sources),
        Content::Bytes(bytes) => has_withheld(&String::from_utf8_lossy(bytes), &input.sources),
    }
}
