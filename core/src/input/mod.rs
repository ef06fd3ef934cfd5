//! Reads what a path holds: a module, a program, or the stacks that the library synthesized.

mod guess;
mod landmarks;
mod layout;
mod module;
mod near_miss;
mod program;
mod synthesized;
mod text;

use std::collections::BTreeMap;

pub use landmarks::{Landmark, Landmarks};
pub(crate) use layout::{JSON_UNIT_FILE, UNIT_FILE, UNIT_STACK_FILE, is_stacks_file, is_terragrunt_file};
pub use layout::{Layout, is_hcl_file, is_variable_file, is_variable_file_by_default};
pub(crate) use module::{LOCK_FILE, unusual_case, usual_name};
pub use module::{holds_module, is_configuration_file};
pub use near_miss::is_record;
pub(crate) use near_miss::printed_plan;
pub(crate) use synthesized::STACK_FILE;
pub(crate) use text::{Room, read_text};

use crate::config::{self, Config};
use crate::schema::BUNDLED;
use crate::source::{Content, Diagnostic, EntryKind, OptionValue, Overlay, Sources, Workspace, path};
use crate::synth::{OutsideValues, Program};

/// What was read. With errors among its diagnostics, it holds what could be read all the same.
#[derive(Debug, Default, Clone)]
pub struct Input {
    /// The folder that was given, or that of the file.
    pub folder: String,
    pub stacks: Vec<Stack>,
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    /// Empty unless it is code.
    pub outside_values: OutsideValues,
    /// A value of the environment has decided the structure, so it may be anywhere in the stacks.
    pub(crate) has_taken_values: bool,
    /// As in [`crate::synth::Evaluation`].
    pub(crate) dotenv_texts: Vec<String>,
    /// Code has no stacks until [`Self::evaluate`] is done with it.
    pub(crate) program: Option<Program>,
}

/// One root module, with a state of its own.
#[derive(Debug, Clone)]
pub struct Stack {
    /// For a module, its folder's.
    pub name: String,
    /// Where Terraform runs, and so where relative paths start. For code, it need not exist yet.
    pub folder: String,
    pub config: Config,
    pub synthesis: Option<Synthesis>,
}

/// What the library writes into a stack's folder.
#[derive(Debug, Clone)]
pub struct Synthesis {
    /// The text of `cdk.tf.json`. `None` if the library has written HCL.
    pub json: Option<String>,
    /// The other files, such as assets and local modules, by their paths in the folder.
    pub files: BTreeMap<String, Content>,
    /// Twinform has worked it out from code.
    pub is_evaluated: bool,
    /// The same stack with the given environment values written out, as the library has it. It is only compared with.
    pub(crate) with_values: Option<Box<Stack>>,
}

/// The syntax of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename_all = "lowercase"))]
pub enum Form {
    Hcl,
    Json,
    TypeScript,
    Python,
}

/// Reads one file, or the folder of a module, a project or a synth. `form` says what a file is, whatever its name.
pub fn read(workspace: &dyn Workspace, path: &str, form: Option<Form>) -> Input {
    let is_file = workspace.kind(path) == Some(EntryKind::File);
    let mut input = Input { folder: if is_file { path::parent(path) } else { path }.to_owned(), ..Input::default() };
    if !input.add_output_folder(workspace, path) && (is_file || !input.add_project(workspace, path)) {
        input.add_module(workspace, path, form);
    }
    for stack in &input.stacks {
        config::validate(&stack.config, stack.synthesis.is_some(), &mut input.diagnostics);
    }
    input
}

/// The configuration of a module that another one calls, as far as it can be read.
pub(crate) fn read_child(workspace: &dyn Workspace, folder: &str) -> Config {
    Input::of_module(workspace, folder).stacks.pop().map(|stack| stack.config).unwrap_or_default()
}

impl Input {
    /// Whatever else lies in its folder.
    pub(crate) fn of_module(workspace: &dyn Workspace, folder: &str) -> Self {
        let mut input = Self::default();
        input.add_module(workspace, folder, None);
        input
    }

    /// Whether it is code that [`Self::evaluate`] is not done with.
    pub fn is_pending(&self) -> bool {
        self.program.is_some()
    }

    /// The files of `assets/schemas/` that the stacks or the program need, without their extension.
    pub fn bundled_schemas(&self) -> Vec<&'static str> {
        let requested = self.program.iter().flat_map(|program| program.requested.clone());
        bundled_schemas(self.stacks.iter().map(|stack| &stack.config)).into_iter().chain(requested).collect()
    }
}

pub(crate) fn bundled_schemas<'a>(configs: impl Iterator<Item = &'a Config>) -> Vec<&'static str> {
    let requirements: Vec<_> = configs.flat_map(|config| config.requirements().into_values()).collect();
    let is_used = |source: &&str| {
        requirements.iter().any(|requirement| requirement.is_used && requirement.source.as_str() == *source)
    };
    BUNDLED.into_iter().filter(is_used).map(path::file_name).collect()
}

impl Stack {
    /// Whether Twinform has worked it out from code.
    pub(crate) fn is_evaluated(&self) -> bool {
        self.synthesis.as_ref().is_some_and(|synthesis| synthesis.is_evaluated)
    }

    /// The text of its `cdk.tf.json`, if the library has written one.
    pub(crate) fn synthesized_json(&self) -> Option<&str> {
        self.synthesis.as_ref()?.json.as_deref()
    }

    /// The workspace as Terraform would find it: with the synthesized files in the stack's folder.
    pub(crate) fn workspace<'a>(&'a self, base: &'a dyn Workspace) -> Overlay<'a> {
        static NONE: BTreeMap<String, Content> = BTreeMap::new();
        Overlay::new(base, &self.folder, self.synthesis.as_ref().map_or(&NONE, |synthesis| &synthesis.files))
    }
}

impl OptionValue for Form {
    const ALL: &[Self] = &[Self::Hcl, Self::Json, Self::TypeScript, Self::Python];

    fn name(self) -> &'static str {
        match self {
            Self::Hcl => "hcl",
            Self::Json => "json",
            Self::TypeScript => "typescript",
            Self::Python => "python",
        }
    }
}
