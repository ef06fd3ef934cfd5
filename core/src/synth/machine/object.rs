//! The values that have members or code: functions, classes, objects and modules, and the scopes that they close over.

use std::cell::{Cell, RefCell};

use super::construct::{Binding, Node};
use super::state::Machine;
use super::table::Table;
use super::value::{List, Outcome, Result, Value};
use crate::synth::syntax;

pub type Native<'a> = fn(&Machine<'a>, &Call<'a>) -> Outcome<'a>;

#[derive(Clone, Copy)]
pub struct Function<'a> {
    pub name: &'a str,
    pub code: FunctionBody<'a>,
    /// The value that the function is bound to.
    pub this: Option<Value<'a>>,
}

#[derive(Clone, Copy)]
pub enum FunctionBody<'a> {
    Written(Closure<'a>),
    Native(Native<'a>),
}

#[derive(Clone, Copy)]
pub struct Closure<'a> {
    pub syntax: &'a syntax::Function,
    pub(super) scope: &'a Scope<'a>,
    /// Python evaluates the defaults once, where the function is defined.
    pub(super) defaults: Option<&'a List<'a>>,
    pub members: &'a Table<'a>,
}

#[derive(Default, Clone)]
pub struct Call<'a> {
    /// The name of the function.
    pub name: &'a str,
    pub this: Value<'a>,
    pub positional: Vec<Value<'a>>,
    pub keywords: Vec<(&'a str, Value<'a>)>,
    /// The positions of the keywords that have been read. If a native function leaves one unread, it does not support
    /// that keyword.
    pub(super) read: RefCell<Vec<usize>>,
    pub(super) yields_to: Option<usize>,
}

impl<'a> Call<'a> {
    pub fn new(positional: impl IntoIterator<Item = Value<'a>>, keywords: Vec<(&'a str, Value<'a>)>) -> Self {
        Self { positional: positional.into_iter().collect(), keywords, ..Self::default() }
    }

    pub fn on(self, this: Value<'a>) -> Self {
        Self { this, ..self }
    }

    pub fn at(&self, position: usize) -> Value<'a> {
        self.positional.get(position).copied().into()
    }

    pub fn from(&self, position: usize) -> Vec<Value<'a>> {
        self.positional.iter().skip(position).copied().collect()
    }

    pub fn keyword(&self, name: &str) -> Option<Value<'a>> {
        let (position, (_, value)) = self.keywords.iter().enumerate().find(|(_, (keyword, _))| *keyword == name)?;
        self.read.borrow_mut().push(position);
        Some(*value)
    }

    pub fn named(&self, position: usize, name: &str) -> Value<'a> {
        self.positional.get(position).copied().or_else(|| self.keyword(name)).into()
    }

    /// The keywords that have not been read.
    pub fn other_keywords(&self) -> Vec<(&'a str, Value<'a>)> {
        let mut read = self.read.replace((0..self.keywords.len()).collect());
        read.sort_unstable();
        self.keywords.iter().enumerate().filter(|(at, _)| read.binary_search(at).is_err()).map(|(_, it)| *it).collect()
    }
}

/// Finds a member of something that is built in.
pub type Lookup<'a> = fn(&Machine<'a>, Value<'a>, &'a str) -> Result<'a, Option<Value<'a>>>;

#[derive(Default)]
pub struct Class<'a> {
    pub name: &'a str,
    /// The base classes, in the order that members are looked up.
    pub ancestors: Vec<&'a Class<'a>>,
    /// In Python, this holds the static members too.
    pub members: Table<'a>,
    pub statics: Table<'a>,
    pub syntax: Option<&'a syntax::Class>,
    pub builtin: Builtin<'a>,
    pub(super) scope: Option<&'a Scope<'a>>,
}

#[derive(Default, Clone, Copy)]
pub struct Builtin<'a> {
    /// Makes the value itself. `this` is the class that was called.
    pub make: Option<Native<'a>>,
    /// Fills a new object.
    pub initialize: Option<Native<'a>>,
    pub member: Option<Lookup<'a>>,
    pub statics: Option<Lookup<'a>>,
    /// Finishes each class that a program derives from it.
    pub derived: Option<fn(&Machine<'a>, &'a Class<'a>) -> Result<'a, ()>>,
    pub binding: Option<&'a Binding<'a>>,
}

pub struct Object<'a> {
    pub class: &'a Class<'a>,
    pub fields: Table<'a>,
    pub primitive: Cell<Option<Value<'a>>>,
    pub node: Cell<Option<&'a Node<'a>>>,
    /// The first object equal to it that was used as a key, if its class has `__hash__`.
    pub(super) as_key: Cell<Option<&'a Object<'a>>>,
}

#[derive(Default, Clone, Copy)]
pub struct Property<'a> {
    pub get: Value<'a>,
    pub set: Value<'a>,
    /// The getter is given the class, and works on the class itself too.
    pub is_of_class: bool,
}

impl<'a> Class<'a> {
    pub fn lineage(&'a self) -> impl Iterator<Item = &'a Self> {
        std::iter::once(self).chain(self.ancestors.iter().copied())
    }

    pub fn descends_from(&'a self, other: &Self) -> bool {
        self.lineage().any(|class| std::ptr::eq(class, other))
    }

    /// Whether the class is defined in a built-in module. Such a class may lack members of the real one.
    pub fn is_standard(&self) -> bool {
        self.scope.is_some_and(Scope::is_standard)
    }

    /// Whether the class is the built-in class of this name, or descends from it.
    pub fn is_a(&'a self, name: &str) -> bool {
        self.lineage().any(|class| class.syntax.is_none() && class.name == name)
    }
}

pub struct Module<'a> {
    /// The module's workspace path, or the name of a built-in module.
    pub name: &'a str,
    pub scope: &'a Scope<'a>,
    /// The variable behind each name that TypeScript exports.
    pub exports: Table<'a>,
    /// The modules that this one imports or exports with `*`.
    pub(super) starred: RefCell<Vec<Value<'a>>>,
    pub(super) lookup: Option<Lookup<'a>>,
}

/// An imported name. It is looked up when it is used, since modules may import one another.
pub struct Link<'a> {
    pub(super) module: Value<'a>,
    pub(super) member: &'a str,
}

impl Module<'_> {
    pub fn is_built_in(&self) -> bool {
        self.lookup.is_some()
    }
}

pub struct Unknown<'a> {
    /// How the program got the value, such as `boto3.client().get_caller_identity()`.
    pub path: &'a str,
    pub(super) text: Cell<Option<&'a str>>,
}

/// The evaluator's own variables. A program cannot write a name that has `<>`.
pub const HOME_CLASS: &str = "<class>";

pub const MODULE: &str = "<module>";

pub const THIS: &str = "this";

pub const YIELDED: &str = "<yielded>";

pub struct Scope<'a> {
    pub kind: ScopeKind,
    pub parent: Option<&'a Scope<'a>>,
    pub variables: Table<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    Block,
    /// The body of a Python class. The class's functions cannot see its variables.
    ClassBody,
    Function,
    Module,
}

impl<'a> Scope<'a> {
    pub fn find(&'a self, name: &str) -> Option<Value<'a>> {
        self.outwards().find_map(|scope| scope.variables.get(name))
    }

    /// Whether this scope is in a built-in module.
    pub fn is_standard(&'a self) -> bool {
        matches!(self.find(MODULE), Some(Value::Module(module)) if module.is_built_in())
    }

    /// The scope that a function captures if it is defined in this one.
    pub fn for_closure(&'a self) -> &'a Self {
        self.outwards().find(|scope| scope.kind != ScopeKind::ClassBody).unwrap_or(self)
    }

    pub(super) fn outwards(&'a self) -> impl Iterator<Item = &'a Self> {
        std::iter::successors(Some(self), |scope| scope.parent)
    }
}
