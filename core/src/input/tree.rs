//! A stack's root module, and the local modules that it leads to.

use std::collections::BTreeMap;

use super::{Input, Stack, bundled_schemas, holds_module};
use crate::config::{self, Address, Config, language};
use crate::schema::Schemas;
use crate::secrecy::Secrets;
use crate::source::{Diagnostic, Sources, Workspace, limits, path};

#[derive(Debug, Clone)]
pub struct ModuleTree<'a> {
    pub(crate) stack: &'a Stack,
    /// The root comes first. A folder is here once, however often it is called.
    pub(crate) modules: Vec<Module>,
    /// The input's, and those of the other modules.
    pub sources: Sources,
    /// Only what the other modules add to the input's.
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, Default, Clone)]
pub struct Module {
    /// `None` if it is known only from a plan, which leaves out local values and dynamic blocks.
    pub folder: Option<String>,
    pub config: Config,
    /// By the name of the module block, where the module is in the tree, or why it is not. One to download is absent.
    pub calls: BTreeMap<String, Result<usize, String>>,
}

impl<'a> ModuleTree<'a> {
    pub fn read(workspace: &dyn Workspace, input: &Input, stack: &'a Stack) -> Self {
        let mut reader = Reader {
            workspace: &stack.workspace(workspace),
            input: Input { sources: input.sources.clone(), ..Input::default() },
            modules: Vec::new(),
            positions: BTreeMap::new(),
            heights: BTreeMap::new(),
            callers: Vec::new(),
        };
        reader.add(&stack.folder, stack.config.clone());
        Self { stack, modules: reader.modules, sources: reader.input.sources, diagnostics: reader.input.diagnostics }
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

    /// As [`Input::bundled_schemas`].
    pub fn bundled_schemas(&self) -> Vec<&'static str> {
        bundled_schemas(self.modules.iter().map(|module| &module.config))
    }
}

struct Reader<'a> {
    workspace: &'a dyn Workspace,
    input: Input,
    modules: Vec<Module>,
    positions: BTreeMap<String, usize>,
    /// By a module's position: how deep the modules below it are nested.
    heights: BTreeMap<usize, usize>,
    /// The folders that lead to the one being read.
    callers: Vec<String>,
}

impl Reader<'_> {
    fn add(&mut self, folder: &str, config: Config) -> usize {
        let position = self.modules.len();
        self.modules.push(Module::default());
        self.positions.insert(folder.to_owned(), position);
        self.callers.push(folder.to_owned());
        let mut calls = BTreeMap::new();
        for declaration in &config.declarations {
            if let Some(Address::Module(name)) = declaration.address()
                && let Some(expr) = declaration.body.value("source")
                && let Some(source) = expr.as_text().filter(|source| language::is_local_source(source))
            {
                let called = self.call(folder, source).map_err(|mut diagnostic| {
                    diagnostic.span = Some(expr.span);
                    self.input.diagnostics.push_mut(diagnostic).message.clone()
                });
                calls.insert(name.clone(), called);
            }
        }
        self.callers.pop();
        let heights = calls.values().flatten().filter_map(|called| self.heights.get(called));
        self.heights.insert(position, heights.max().map_or(0, |height| height + 1));
        if let Some(module) = self.modules.get_mut(position) {
            *module = Module { folder: Some(folder.to_owned()), config, calls };
        }
        position
    }

    fn call(&mut self, caller: &str, source: &str) -> Result<usize, Diagnostic> {
        let Some(folder) = path::resolve(caller, source).filter(|folder| holds_module(self.workspace, folder)) else {
            let remedy = "Correct the path, or supply the folder. Until then it is one node.";
            return Err(Diagnostic::warning(None, format!("There is no module in {source}."), remedy));
        };
        if self.callers.contains(&folder) {
            let message = format!("The module in {source} includes itself.");
            return Err(Diagnostic::error(None, message, "No module can call its caller."));
        }
        let below = self.positions.get(&folder).and_then(|position| self.heights.get(position));
        if self.callers.len() + below.copied().unwrap_or_default() >= limits::MODULE_DEPTH {
            let message = format!("With {source}, modules are nested more than {} deep.", limits::MODULE_DEPTH);
            return Err(Diagnostic::error(None, message, "Look for a module that includes itself through a link."));
        }
        if let Some(position) = self.positions.get(&folder) {
            return Ok(*position);
        }
        if self.modules.len() >= limits::MODULES {
            let message = format!("This stack has more than {} local modules.", limits::MODULES);
            return Err(Diagnostic::error(None, message, "Look for a link to a folder above, or split the stack."));
        }
        let known = self.input.diagnostics.len();
        self.input.add_module(self.workspace, &folder, None);
        for about_files in self.input.diagnostics.iter_mut().skip(known).filter(|it| it.span.is_none()) {
            about_files.message.insert_str(0, &format!("In {source}: "));
        }
        let config = self.input.stacks.pop().map(|stack| stack.config).unwrap_or_default();
        if !config.declarations.is_empty() {
            config::validate(&config, false, &mut self.input.diagnostics);
        }
        Ok(self.add(&folder, config))
    }
}
