//! The root module, every local module that it may call, and the values that its variable files give.
//!
//! `modules::ModuleTree` has the modules for one set of values. This tree has those for any values, since all are
//! copied.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::config::{Address, Config, Declaration, Expr};
use crate::source::Span;

/// The index of the root module.
pub const ROOT: usize = 0;

/// A declaration in one of the tree's modules.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub module: usize,
    pub declaration: usize,
}

pub struct Tree<'a> {
    /// The root comes first. A folder is here once, however often it is called.
    pub modules: Vec<Module<'a>>,
    /// The module blocks that may lead to local modules.
    pub calls: BTreeMap<Position, ModuleCall>,
    /// The values in the variable files, by the name of the root's variable.
    pub values: BTreeMap<String, Vec<Expr>>,
    /// For each module, the blocks that lead to it.
    callers: BTreeMap<usize, Vec<Position>>,
}

pub struct Module<'a> {
    pub folder: String,
    pub config: Cow<'a, Config>,
    /// The `source` in the root that first leads here. Messages point at it, because they cannot show another module's
    /// text.
    span: Option<Span>,
    index: BTreeMap<Address, usize>,
}

pub struct ModuleCall {
    pub source: Expr,
    /// A computed source may lead to several modules.
    pub modules: Vec<usize>,
}

impl<'a> Tree<'a> {
    pub fn new(folder: &str, root: &'a Config, values: BTreeMap<String, Vec<Expr>>) -> Self {
        let mut tree = Self { modules: Vec::new(), calls: BTreeMap::new(), values, callers: BTreeMap::new() };
        tree.add_module(folder, Cow::Borrowed(root), None);
        tree
    }

    /// Returns the index of the new module.
    pub fn add_module(&mut self, folder: &str, config: Cow<'a, Config>, span: Option<Span>) -> usize {
        let index = config.index().into_iter().map(|(address, position)| (address.clone(), position)).collect();
        self.modules.push(Module { folder: folder.to_owned(), config, span, index });
        self.modules.len() - 1
    }

    pub fn add_call(&mut self, at: Position, source: &Expr, module: usize) {
        self.callers.entry(module).or_default().push(at);
        self.calls
            .entry(at)
            .or_insert_with(|| ModuleCall { source: source.clone(), modules: Vec::new() })
            .modules
            .push(module);
    }

    pub fn find(&self, module: usize, address: &Address) -> Option<Position> {
        Some(Position { module, declaration: *self.modules.get(module)?.index.get(address)? })
    }

    pub fn declaration(&self, at: Position) -> Option<&Declaration> {
        self.modules.get(at.module)?.config.declarations.get(at.declaration)
    }

    pub fn declarations(&self) -> impl Iterator<Item = (Position, &Declaration)> {
        self.modules.iter().enumerate().flat_map(|(module, Module { config, .. })| {
            let declarations = config.declarations.iter().enumerate();
            declarations.map(move |(index, declaration)| (Position { module, declaration: index }, declaration))
        })
    }

    /// The module blocks that lead to a module.
    pub fn calls_of(&self, module: usize) -> &[Position] {
        self.callers.get(&module).map_or(&[], Vec::as_slice)
    }

    /// The local modules that a declaration may call.
    pub fn called_at(&self, at: Position) -> &[usize] {
        self.calls.get(&at).map_or(&[], |call| &call.modules)
    }

    /// The modules that a module's own blocks lead to.
    pub fn called_by(&self, module: usize) -> impl Iterator<Item = usize> {
        let calls = self.calls.range(Position { module, declaration: 0 }..);
        calls.take_while(move |(at, _)| at.module == module).flat_map(|(_, call)| call.modules.iter().copied())
    }

    pub fn folder(&self, module: usize) -> Option<&str> {
        Some(&self.modules.get(module)?.folder)
    }

    /// The span in the root for a message about this span of a module.
    pub fn span(&self, module: usize, span: Span) -> Span {
        self.modules.get(module).and_then(|module| module.span).unwrap_or(span)
    }
}
