//! Reads what a path holds: a module, a program, or the stacks that the library synthesized.

mod evaluated;
mod form;
mod guess;
mod landmarks;
mod layout;
mod listing;
mod module;
mod names;
mod near_miss;
mod output_folder;
mod reader;
mod stack;
mod synthesized;
mod text;

pub use form::Form;
pub use landmarks::{Landmark, Landmarks};
pub use layout::Layout;
pub(crate) use names::{
    JSON_UNIT_FILE, LOCK_FILE, STACK_FILE, UNIT_FILE, UNIT_STACK_FILE, is_stacks_file, is_terragrunt_file,
    unusual_case, usual_name,
};
pub use names::{holds_module, is_configuration_file, is_hcl_file, is_variable_file, is_variable_file_by_default};
pub use near_miss::is_record;
pub(crate) use near_miss::printed_plan;
pub use stack::{Stack, Synthesis};
pub(crate) use text::{ModuleBudget, read_text};

use crate::config::{self, Config};
use crate::schema::{BUNDLED, Schemas};
use crate::secrecy::withhold_environment;
use crate::source::{Diagnostic, EntryKind, Sources, Workspace, limits, path};
use crate::synth::{Environment, Language, Program, Project, PythonParser, UnsuppliedValues};
use module::Contents;
use output_folder::OutputFolder;
use reader::Reader;

/// What was read. If there are errors, it still holds everything that could be read.
#[derive(Debug, Default, Clone)]
pub struct Input {
    /// The folder that was given, or the folder of the file that was given.
    pub folder: String,
    pub stacks: Vec<Stack>,
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    /// It is empty unless the input is code.
    pub outside_values: UnsuppliedValues,
    /// Whether a value of the environment has decided the structure. That value may then be anywhere in the stacks.
    pub(crate) has_inlined_values: bool,
    /// See [`crate::synth::Evaluation`].
    pub(crate) dotenv_texts: Vec<String>,
    /// Code has no stacks until [`Self::evaluate`] has finished with it.
    pub(crate) program: Option<Program>,
}

/// Reads one file, or the folder of a module, a project or a synth. `form` says what a file is, whatever its name.
pub fn read(workspace: &dyn Workspace, path: &str, form: Option<Form>) -> Input {
    let is_file = workspace.kind(path) == Some(EntryKind::File);
    let mut input = Input { folder: if is_file { path::parent(path) } else { path }.to_owned(), ..Input::default() };
    if let Some(output) = OutputFolder::find(workspace, path) {
        input.add_output_folder(workspace, &output);
    } else if !is_file && let Some(entry) = listing::program_entry(workspace, path) {
        input.add_project(workspace, entry);
    } else {
        input.add_module(workspace, path, form);
    }
    for stack in &input.stacks {
        config::validate(&stack.config, stack.synthesis.is_some(), &mut input.diagnostics);
    }
    input
}

/// The configuration of a module that another one calls, as far as it can be read. It is empty if nothing can be.
pub(crate) fn read_child(workspace: &dyn Workspace, folder: &str) -> Config {
    Input::of_module(workspace, folder).stacks.pop().map(|stack| stack.config).unwrap_or_default()
}

impl Input {
    /// Reads the module in a folder, even if the folder also holds a program or the output of a synth.
    pub(crate) fn of_module(workspace: &dyn Workspace, folder: &str) -> Self {
        let mut input = Self::default();
        input.add_module(workspace, folder, None);
        input
    }

    /// Whether it is code that [`Self::evaluate`] has not finished with.
    pub fn is_pending(&self) -> bool {
        self.program.is_some()
    }

    /// The files of `assets/schemas/` that the stacks or the program need, without their extension.
    pub fn bundled_schemas(&self) -> Vec<&'static str> {
        let requested = self.program.iter().flat_map(|program| program.requested.clone());
        bundled_schemas(self.stacks.iter().map(|stack| &stack.config)).into_iter().chain(requested).collect()
    }

    pub fn needs_python_parser(&self) -> bool {
        self.program.as_ref().is_some_and(|program| program.language() == Language::Python)
    }

    /// Takes one step in evaluating code, and returns whether there was a step to take. Before each call, load
    /// [`Self::bundled_schemas`].
    pub fn evaluate(
        &mut self,
        workspace: &dyn Workspace,
        schemas: &Schemas,
        environment: &Environment,
        python: PythonParser,
    ) -> bool {
        let Some(program) = &mut self.program else { return false };
        if let Some(evaluation) = program.evaluate(workspace, schemas, environment, read_child, python) {
            (self.program, self.sources) = (None, evaluation.sources);
            let supplied = environment.given.values().flatten().map(String::as_str);
            withhold_environment(&mut self.sources, supplied, workspace, &self.folder);
            self.diagnostics.extend(evaluation.diagnostics);
            (self.outside_values, self.has_inlined_values) = (evaluation.outside_values, evaluation.has_inlined_values);
            self.dotenv_texts = evaluation.dotenv_texts;
            for synthesized in evaluation.stacks {
                let stack = evaluated::read(&mut self.reader(workspace), synthesized);
                config::validate(&stack.config, true, &mut self.diagnostics);
                self.stacks.push(stack);
            }
        }
        true
    }

    /// Adds the module in a folder, or one file as a module or a program.
    pub(crate) fn add_module(&mut self, workspace: &dyn Workspace, path: &str, form: Option<Form>) {
        match module::read(&mut self.reader(workspace), path, form) {
            Ok(Contents::Stack(stack)) => self.stacks.push(*stack),
            Ok(Contents::Program(language, text)) => self.add_program(workspace, path, language, text),
            Err(error) => self.diagnostics.push(error),
        }
    }

    fn add_output_folder(&mut self, workspace: &dyn Workspace, output: &OutputFolder) {
        self.diagnostics.extend(output.listing_problems());
        for name in &output.names {
            match output.stack_folder(workspace, name) {
                Ok(folder) => {
                    let count = self.stacks.len();
                    self.add_module(workspace, &folder, None);
                    self.stacks.iter_mut().skip(count).for_each(|stack| stack.name.clone_from(name));
                }
                Err(error) => self.diagnostics.push(error),
            }
        }
    }

    fn add_project(&mut self, workspace: &dyn Workspace, entry: Result<String, Diagnostic>) {
        match entry.and_then(|entry| Ok((read_text(workspace, &entry, limits::CODE_TEXT_BYTES)?, entry))) {
            Ok((text, entry)) => {
                self.add_program(workspace, &entry, Language::of_file(&entry).unwrap_or(Language::TypeScript), text);
            }
            Err(error) => self.diagnostics.push(error),
        }
    }

    fn add_program(&mut self, workspace: &dyn Workspace, entry: &str, language: Language, text: String) {
        match Project::new(workspace, entry, language, &self.folder) {
            Ok(project) => self.program = Some(Program::new(project, text)),
            Err(error) => self.diagnostics.push(error),
        }
    }

    fn reader<'a>(&'a mut self, workspace: &'a dyn Workspace) -> Reader<'a> {
        Reader { workspace, sources: &mut self.sources, diagnostics: &mut self.diagnostics }
    }
}

pub(crate) fn bundled_schemas<'a>(configs: impl Iterator<Item = &'a Config>) -> Vec<&'static str> {
    let requirements: Vec<_> = configs.flat_map(|config| config.requirements().into_values()).collect();
    let is_used = |source: &&str| {
        requirements.iter().any(|requirement| requirement.is_used && requirement.source.as_str() == *source)
    };
    BUNDLED.into_iter().filter(is_used).map(path::file_name).collect()
}
