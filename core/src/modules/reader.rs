//! Follows the sources of module blocks, and reads each local module.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use super::early::{Early, Inputs};
use super::module::Module;
use crate::config::{self, Address, Body, Config, language};
use crate::eval::Evaluator;
use crate::input::{Input, Stack, holds_module};
use crate::source::{Code, Diagnostic, Sources, Workspace, limits, path};

/// Gives the modules, the root first, and an input that has their sources and diagnostics.
pub fn read(
    workspace: &dyn Workspace,
    evaluator: &Evaluator<'_>,
    sources: Sources,
    root: &Stack,
    inputs: Inputs<'_>,
) -> (Vec<Module>, Input) {
    let mut reader = Reader {
        workspace,
        evaluator,
        depth: &Cell::new(0),
        input: Input { sources, ..Input::default() },
        modules: BTreeMap::new(),
        started: 0,
        positions: BTreeMap::new(),
        heights: BTreeMap::new(),
        callers: Vec::new(),
        computed: BTreeSet::new(),
    };
    reader.add(&root.folder, root.config.clone(), inputs);
    (reader.modules.into_values().collect(), reader.input)
}

struct Reader<'a> {
    workspace: &'a dyn Workspace,
    evaluator: &'a Evaluator<'a>,
    depth: &'a Cell<usize>,
    input: Input,
    /// The modules that have been read to the end, by their positions.
    modules: BTreeMap<usize, Module>,
    /// The number of modules that have been given a position.
    started: usize,
    /// The position of the module in each folder.
    positions: BTreeMap<String, usize>,
    /// For each module's position, how deeply the modules below it are nested.
    heights: BTreeMap<usize, usize>,
    /// The folders of the modules that lead to the one being read.
    callers: Vec<String>,
    /// The modules that lead to a source which is not a literal. Such a module is read again for each call.
    computed: BTreeSet<usize>,
}

impl Reader<'_> {
    fn add(&mut self, folder: &str, config: Config, inputs: Inputs<'_>) -> usize {
        let position = self.started;
        self.started += 1;
        self.positions.insert(folder.to_owned(), position);
        self.callers.push(folder.to_owned());
        let mut calls = BTreeMap::new();
        let early = Early { evaluator: self.evaluator, config: &config, inputs, depth: self.depth };
        for block in &config.declarations {
            let (Some(Address::Module(name)), Some(expr)) = (block.address(), block.body.value("source")) else {
                continue;
            };
            if expr.as_text().is_none() {
                self.computed.insert(position);
            }
            let mut called = match early.text(expr) {
                Some(source) if !language::is_local_source(&source) => continue,
                Some(source) => self.call(folder, &source, expr.as_text(), &early, &block.body),
                None => {
                    let message = "This module's source reads a value that is not known.";
                    let remedy = "Give its variables a value. Until then, the module is shown as one node.";
                    Err(Diagnostic::notice(Code::UnknownModuleSource, None, message, remedy))
                }
            };
            match &mut called {
                Ok(called) if self.computed.contains(called) => _ = self.computed.insert(position),
                Ok(_) => {}
                Err(diagnostic) => {
                    diagnostic.span = Some(expr.span);
                    self.input.diagnostics.push(diagnostic.clone());
                }
            }
            calls.insert(name.clone(), called);
        }
        self.callers.pop();
        let heights = calls.values().flatten().filter_map(|called| self.heights.get(called));
        self.heights.insert(position, heights.max().map_or(0, |height| height + 1));
        self.modules.insert(position, Module { folder: Some(folder.to_owned()), config, calls });
        position
    }

    /// `literal` is the source if it is a literal. Any other may come from a variable file, so no message shows it.
    fn call(
        &mut self,
        caller: &str,
        source: &str,
        literal: Option<&str>,
        early: &Early<'_>,
        block: &Body,
    ) -> Result<usize, Diagnostic> {
        let shown = literal.unwrap_or("the folder that this source names");
        let Some(folder) = path::resolve(caller, source).filter(|folder| holds_module(self.workspace, folder)) else {
            let remedy = "Correct the path, or supply the folder. Until then, the module is shown as one node.";
            return Err(Diagnostic::warning(
                Code::MissingModule,
                None,
                format!("There is no module in {shown}."),
                remedy,
            ));
        };
        if self.callers.contains(&folder) {
            let message = format!("The module in {shown} includes itself.");
            let remedy = "Remove this call. A module cannot call itself, or a module that leads to it.";
            return Err(Diagnostic::error(Code::ModuleCycle, None, message, remedy));
        }
        let earlier = self.positions.get(&folder).copied();
        let height = earlier.and_then(|position| self.heights.get(&position));
        if self.callers.len() + height.unwrap_or(&0) >= limits::MODULE_DEPTH {
            let message = format!("With {shown}, modules are nested more than {} deep.", limits::MODULE_DEPTH);
            let remedy = "Look for a module that includes itself through a symbolic link.";
            return Err(Diagnostic::error(Code::TooManyModules, None, message, remedy));
        }
        if let Some(position) = earlier.filter(|position| !self.computed.contains(position)) {
            return Ok(position);
        }
        if self.started >= limits::MODULES {
            let message = format!("This stack has more than {} local modules.", limits::MODULES);
            let remedy = "Look for a symbolic link to a parent folder, or split the stack.";
            return Err(Diagnostic::error(Code::TooManyModules, None, message, remedy));
        }
        let config = self.read_folder(&folder, shown);
        Ok(self.add(&folder, config, Inputs::Passed(early, block)))
    }

    /// A folder that cannot be read is reported, and gives an empty configuration.
    fn read_folder(&mut self, folder: &str, shown: &str) -> Config {
        let earlier = self.input.diagnostics.len();
        self.input.add_module(self.workspace, folder, None);
        for diagnostic in self.input.diagnostics.iter_mut().skip(earlier).filter(|found| found.span.is_none()) {
            diagnostic.message.insert_str(0, &format!("In {shown}: "));
        }
        let config = self.input.stacks.pop().map(|stack| stack.config).unwrap_or_default();
        if !config.declarations.is_empty() {
            config::validate(&config, false, &mut self.input.diagnostics);
        }
        config
    }
}
