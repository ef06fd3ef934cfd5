//! The state of building one constructor's body. `declare` and `express` do the work.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::names::Names;
use super::program::{Element, StatementKind, Value, Variable};
use super::prune::prune;
use super::reusable::Interface;
use super::scope::Scope;
use crate::cdk::{self, Library, Providers};
use crate::config::{Address, Config};
use crate::source::{Comments, FileId};

pub struct Generator<'a> {
    pub config: &'a Config,
    pub providers: &'a Providers<'a>,
    pub library: Library,
    pub index: BTreeMap<&'a Address, usize>,
    /// The construct ID of each declaration, by position.
    pub ids: Vec<String>,
    pub names: &'a mut Names,
    /// Present in a reusable class, where addresses are not known until it is used.
    pub interface: Option<Interface>,
    pub statements: Vec<Draft>,
    /// The file of the declaration at hand.
    pub origin: Option<FileId>,
    /// What has been declared so far.
    pub constructs: BTreeMap<&'a Address, Variable>,
    /// By `aws` or `aws.west`.
    pub provider_constructs: BTreeMap<String, Variable>,
    /// The variables that hold a [`Value::Reference`], by what it names.
    pub references: BTreeMap<String, Variable>,
    /// Whether the `moved` blocks, and the `import` blocks, become calls on their resources.
    pub fits_constructs: BTreeMap<&'static str, bool>,
    pub scope: Scope,
    /// For the construct being declared.
    pub overrides: Vec<Override>,
    /// Blocks that the stack takes as one list each, by the path to override.
    pub stack_lists: IndexMap<String, Vec<Element>>,
    /// Comments of things that have no line in the code. The next thing that has one takes them.
    pub floating: Comments,
}

/// A statement, and the file that it comes from if there is just one.
#[derive(Clone)]
pub struct Draft {
    pub origin: Option<FileId>,
    pub comments: Comments,
    pub kind: StatementKind,
}

pub struct Override {
    pub path: String,
    pub value: Value,
    pub comments: Comments,
}

impl<'a> Generator<'a> {
    pub fn new(config: &'a Config, providers: &'a Providers<'a>, library: Library, names: &'a mut Names) -> Self {
        Self {
            config,
            providers,
            library,
            index: config.index(),
            ids: cdk::construct_ids(config),
            names,
            interface: None,
            statements: Vec::new(),
            origin: None,
            constructs: BTreeMap::new(),
            provider_constructs: BTreeMap::new(),
            references: BTreeMap::new(),
            fits_constructs: BTreeMap::new(),
            scope: Scope::default(),
            overrides: Vec::new(),
            stack_lists: IndexMap::new(),
            floating: Comments::default(),
        }
    }

    /// The statements, with only the variables that they need.
    pub fn finish(mut self) -> Vec<Draft> {
        self.declare_rest();
        prune(self.statements, self.names)
    }

    pub fn push(&mut self, kind: StatementKind, comments: Comments) {
        self.statements.push(Draft { origin: self.origin, comments, kind });
    }

    /// Lowers something that has a line of its own, and gives it the comments that came loose inside it.
    pub fn with_comments<T>(&mut self, comments: &Comments, lower: impl FnOnce(&mut Self) -> T) -> (T, Comments) {
        let outer = std::mem::replace(&mut self.floating, comments.clone());
        let lowered = lower(self);
        (lowered, std::mem::replace(&mut self.floating, outer))
    }
}
