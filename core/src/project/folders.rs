//! The folders of a stack, before and after a conversion.

use crate::input::Stack;
use crate::source::{Workspace, path};
use crate::synth::SETTINGS_FILE;

/// The folder of a generated project that each synth copies into the stack's folder.
pub const FILES_FOLDER: &str = "files";

/// What a stack is written as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OutputKind {
    Hcl,
    Json,
    Code,
}

impl OutputKind {
    /// The folder that Terraform will run in, relative to the stack's output folder.
    pub(super) fn working_folder(self) -> &'static str {
        if self == Self::Code { "cdktf.out/stacks/main" } else { "" }
    }

    /// Whether the output is the library's own JSON text, which is not written again from the configuration.
    pub(super) fn is_verbatim(self, stack: &Stack) -> bool {
        self == Self::Json && stack.synthesized_json().is_some()
    }
}

/// The folder in which the user keeps a stack's files. For a synthesized stack, this is the folder of its project.
pub fn source_folder<'a>(workspace: &dyn Workspace, stack: &'a Stack) -> &'a str {
    if stack.synthesis.is_none() {
        return &stack.folder;
    }
    // The stack is at most three levels below its project, in `cdktf.out/stacks/NAME`.
    let candidates = || path::ancestors(&stack.folder).take(4);
    let has_settings = |folder: &&str| workspace.kind(&path::join(folder, SETTINGS_FILE)).is_some();
    let is_in_stacks = path::file_name(path::parent(&stack.folder)) == "stacks";
    candidates().find(has_settings).or(candidates().nth(3).filter(|_| is_in_stacks)).unwrap_or(&stack.folder)
}

/// The names in a folder. A folder that is missing has none, which is normal for a stack that was never synthesized.
pub fn names_in(workspace: &dyn Workspace, folder: &str) -> Vec<String> {
    workspace.list(folder).unwrap_or_default()
}
