//! A stack's root module, and the local modules that it leads to.

mod early;

use std::cell::{Cell, LazyCell};
use std::collections::{BTreeMap, BTreeSet};

use crate::config::{self, Address, Body, Config, language};
use crate::eval::{Assignments, Evaluator};
use crate::input::{Input, Stack, bundled_schemas, holds_module};
use crate::schema::Schemas;
use crate::secrecy::Secrets;
use crate::source::{Code, Diagnostic, Sources, Workspace, limits, path};
use early::{Early, Inputs};

#[derive(Debug, Clone)]
pub struct ModuleTree<'a> {
    pub(crate) stack: &'a Stack,
    /// The root comes first. A folder is here once, however often it is called, unless a source in it reads a variable.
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
    pub calls: BTreeMap<String, Result<usize, Diagnostic>>,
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
        let (evaluator, depth) = (&Evaluator::new(workspace, &stack.folder), &Cell::new(0));
        let assignments = LazyCell::new(|| {
            let mut read = Assignments::read(evaluator, files, &mut Sources::default(), &mut Vec::new());
            values.iter().for_each(|(name, text)| read.assign(name, text));
            read
        });
        let mut reader = Reader {
            workspace,
            evaluator,
            depth,
            input: Input { sources: input.sources.clone(), ..Input::default() },
            modules: Vec::new(),
            positions: BTreeMap::new(),
            heights: BTreeMap::new(),
            callers: Vec::new(),
            computed: BTreeSet::new(),
        };
        reader.add(
            &stack.folder,
            stack.config.clone(),
            Inputs::Given(&|name, it| assignments.get(name, it, evaluator)),
        );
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
    evaluator: &'a Evaluator<'a>,
    depth: &'a Cell<usize>,
    input: Input,
    modules: Vec<Module>,
    positions: BTreeMap<String, usize>,
    /// By a module's position: how deep the modules below it are nested.
    heights: BTreeMap<usize, usize>,
    /// The folders that lead to the one being read.
    callers: Vec<String>,
    /// The modules that lead to a source which is not written out.
    computed: BTreeSet<usize>,
}

impl Reader<'_> {
    fn add(&mut self, folder: &str, config: Config, inputs: Inputs<'_>) -> usize {
        let position = self.modules.len();
        self.modules.push(Module::default());
        self.positions.insert(folder.to_owned(), position);
        self.callers.push(folder.to_owned());
        let mut calls = BTreeMap::new();
        let early = Early { evaluator: self.evaluator, config: &config, inputs, depth: self.depth };
        for declaration in &config.declarations {
            if let Some(Address::Module(name)) = declaration.address()
                && let Some(expr) = declaration.body.value("source")
            {
                self.computed.extend(expr.as_text().is_none().then_some(position));
                let called = match early.text(expr) {
                    Some(source) if !language::is_local_source(&source) => continue,
                    Some(source) => self.call(folder, &source, expr.as_text(), &early, &declaration.body),
                    None => {
                        let message = "This module's source reads a value that is not known.";
                        Err(Diagnostic::notice(
                            Code::UnknownModuleSource,
                            None,
                            message,
                            "Give its variables a value. Until then it is one node.",
                        ))
                    }
                };
                self.computed.extend(called.as_ref().is_ok_and(|it| self.computed.contains(it)).then_some(position));
                let called = called.map_err(|mut diagnostic| {
                    diagnostic.span = Some(expr.span);
                    self.input.diagnostics.push_mut(diagnostic).clone()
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

    /// `written` is the source if it is written out. Otherwise it may come from a variable file, and no message shows it.
    fn call(
        &mut self,
        caller: &str,
        path: &str,
        written: Option<&str>,
        early: &Early<'_>,
        block: &Body,
    ) -> Result<usize, Diagnostic> {
        let source = written.unwrap_or("the folder that this source names");
        let Some(folder) = path::resolve(caller, path).filter(|folder| holds_module(self.workspace, folder)) else {
            let remedy = "Correct the path, or supply the folder. Until then it is one node.";
            return Err(Diagnostic::warning(
                Code::MissingModule,
                None,
                format!("There is no module in {source}."),
                remedy,
            ));
        };
        if self.callers.contains(&folder) {
            let message = format!("The module in {source} includes itself.");
            return Err(Diagnostic::error(Code::ModuleCycle, None, message, "No module can call its caller."));
        }
        let below = self.positions.get(&folder).and_then(|position| self.heights.get(position));
        if self.callers.len() + below.copied().unwrap_or_default() >= limits::MODULE_DEPTH {
            let message = format!("With {source}, modules are nested more than {} deep.", limits::MODULE_DEPTH);
            return Err(Diagnostic::error(
                Code::TooManyModules,
                None,
                message,
                "Look for a module that includes itself through a link.",
            ));
        }
        if let Some(position) = self.positions.get(&folder).filter(|it| !self.computed.contains(it)) {
            return Ok(*position);
        }
        if self.modules.len() >= limits::MODULES {
            let message = format!("This stack has more than {} local modules.", limits::MODULES);
            return Err(Diagnostic::error(
                Code::TooManyModules,
                None,
                message,
                "Look for a link to a folder above, or split the stack.",
            ));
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
        Ok(self.add(&folder, config, Inputs::Passed(early, block)))
    }
}
