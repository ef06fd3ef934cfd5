//! A stack's root module, and the local modules that it leads to.

mod early;
mod module;
mod reader;

use std::cell::LazyCell;

pub use module::Module;

use crate::config::Body;
use crate::eval::{Assignments, Evaluator};
use crate::input::{Input, Stack, bundled_schemas};
use crate::schema::Schemas;
use crate::secrecy::Secrets;
use crate::source::{Diagnostic, Sources, Workspace, path};
use early::Inputs;

#[derive(Debug, Clone)]
pub struct ModuleTree<'a> {
    pub(crate) stack: &'a Stack,
    /// The root comes first. A folder is here once, however often it is called, unless a source in it reads a variable.
    pub(crate) modules: Vec<Module>,
    /// The files of the input, and those of the other modules.
    pub sources: Sources,
    /// The diagnostics of the other modules. Those of the input are not repeated here.
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> ModuleTree<'a> {
    pub fn read(workspace: &dyn Workspace, input: &Input, stack: &'a Stack) -> Self {
        Self::with_values(workspace, input, stack, &[], &[])
    }

    /// A module's source may read a variable, so the user's variable files and values can decide which modules there are.
    pub fn with_values(
        workspace: &dyn Workspace,
        input: &Input,
        stack: &'a Stack,
        files: &[String],
        values: &[(String, String)],
    ) -> Self {
        let workspace = &stack.workspace(workspace);
        let evaluator = &Evaluator::new(workspace, &stack.folder);
        let assignments = LazyCell::new(|| Assignments::read_quietly(evaluator, files).with_command_line(values));
        let given = |name: &str, variable: &Body| assignments.get(name, variable, evaluator);
        let (modules, read) = reader::read(workspace, evaluator, input.sources.clone(), stack, Inputs::Given(&given));
        Self { stack, modules, sources: read.sources, diagnostics: read.diagnostics }
    }

    /// The folder that the paths in messages start from.
    pub(crate) fn source_folder(&self) -> &str {
        // A program's files are not in the folder of its stack.
        let program = self.sources.files().next().filter(|_| self.stack.is_evaluated());
        program.map_or(&self.stack.folder, |file| path::parent(&file.path))
    }

    /// Whether blocks are missing, because they could not be read.
    pub fn has_syntax_errors(&self) -> bool {
        self.modules.iter().any(|module| !module.config.unreadable.is_empty())
    }

    /// `given` names the root's variables that the user gives a value.
    pub(crate) fn secrets<'s>(&'s self, schemas: &'s Schemas, given: &[&str]) -> Secrets<'s> {
        let modules = Vec::from_iter(self.modules.iter().map(|module| (&module.config, &module.calls)));
        Secrets::new(&modules, &self.sources, schemas, given)
    }

    /// The names of the bundled schemas that any of the modules needs.
    pub fn bundled_schemas(&self) -> Vec<&'static str> {
        bundled_schemas(self.modules.iter().map(|module| &module.config))
    }
}
