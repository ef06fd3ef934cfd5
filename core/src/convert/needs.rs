//! Which of the workspace's files a conversion depends on, and which of its results hold what must stay private.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::input::{Input, is_variable_file};
use crate::project::{OutputFile, Relocated};
use crate::secrecy::has_withheld;
use crate::source::private::{is_dotenv, is_private};
use crate::source::{Accesses, Content, EntryKind, Workspace, decode, limits, path, private};

/// Paths are those of the workspace.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Needs {
    /// The files that are read or carried, states too.
    pub files: BTreeSet<String>,
    /// The files and folders that are named and not there. A path may have `..` in it.
    pub absent: BTreeSet<String>,
    /// The files that a program has loaded as dotenv files, whatever their names are.
    pub dotenv_files: BTreeSet<String>,
}

impl Needs {
    pub(super) fn add_stack(&mut self, relocated: &mut Relocated) {
        let contents = relocated.files.values().chain(relocated.states.values());
        let copied = contents.filter_map(|it| if let Content::Copy(file) = it { Some(file.clone()) } else { None });
        self.files.extend(copied.chain(relocated.carried.drain(..)));
        self.absent.append(&mut relocated.absent);
    }

    /// `accesses` are those that reading the input has made.
    pub fn with_reading(mut self, workspace: &dyn Workspace, input: &Input, accesses: &Accesses) -> Self {
        self.files.extend(accesses.read.iter().cloned());
        self.files.retain(|file| workspace.kind(file) == Some(EntryKind::File));
        let is_loaded = |file: &&String| {
            let text = workspace.read(file, limits::CODE_TEXT_BYTES).ok().and_then(|bytes| decode(&bytes));
            let lines = |text: &str| Vec::from_iter(text.trim_start_matches('\u{feff}').lines().map(str::to_owned));
            text.is_some_and(|text| !text.is_empty() && input.dotenv_texts.iter().any(|it| lines(it) == lines(&text)))
        };
        let read = accesses.read.iter().take_while(|_| !input.dotenv_texts.is_empty());
        self.dotenv_files = read.filter(is_loaded).cloned().collect();
        // A program looks for what it imports and reads, and stops at the first that is not there.
        if input.stacks.is_empty() {
            self.absent.extend(accesses.absent.iter().filter(|it| path::below(it, &input.folder).is_some()).cloned());
        }
        self
    }
}

/// Tells the files of a result that are made from a value of the environment or from a private file. A copy is never one.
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
    // The program may have changed such a value in any way, so it cannot be searched for.
    let holds_all = input.has_taken_values || is_program && accesses.read.iter().any(is_private);
    move |file| match &file.content {
        Content::Copy(_) => false,
        _ if holds_all || is_program && is_variable_file(&file.path) => true,
        Content::Text(text) => has_withheld(text, &input.sources),
        Content::Bytes(bytes) => has_withheld(&String::from_utf8_lossy(bytes), &input.sources),
    }
}
