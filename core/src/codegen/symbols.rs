//! The symbol table of one constructor: what the code can refer to so far.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::program::{Type, Value, Variable};
use crate::cdk::Library;
use crate::config::{Address, Config, Declaration, Expr, ExprKind};
use crate::schema::Fields;

pub struct Symbols<'a> {
    pub library: Library,
    pub owner: Owner,
    /// Every address of the configuration, with its construct once that is declared.
    constructs: IndexMap<&'a Address, Option<Construct>, FxBuildHasher>,
    /// By a name such as `aws` or `aws.west`.
    providers: BTreeMap<String, Variable>,
    /// The options of a reusable class that always have a value, by the name of their Terraform variable.
    options: BTreeMap<&'a str, (Variable, Type)>,
}

/// The kind of class that the constructor belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Stack,
    /// The Terraform names of its constructs are not known until the class is used.
    ReusableClass,
}

pub struct Construct {
    pub variable: Variable,
    pub getters: Getters,
}

/// The getters through which code can read a construct.
pub enum Getters {
    Variable,
    Local,
    Module,
    RemoteState,
    /// The fields are empty if the resource has no class of its own.
    Resource(Fields),
    /// The block has `count` or `for_each`, so a reference must first pick an instance.
    Repeated,
}

impl<'a> Symbols<'a> {
    pub fn new(config: &'a Config, owner: Owner, library: Library) -> Self {
        let addresses = config.declarations.iter().filter_map(Declaration::address);
        let constructs = addresses.map(|address| (address, None)).collect();
        Self { library, owner, constructs, providers: BTreeMap::new(), options: BTreeMap::new() }
    }

    pub fn is_in_class(&self) -> bool {
        self.owner == Owner::ReusableClass
    }

    /// Whether the configuration declares the address, even if the code has not reached it yet.
    pub fn is_in_configuration(&self, address: &Address) -> bool {
        self.constructs.contains_key(address)
    }

    pub fn construct(&self, address: &Address) -> Option<&Construct> {
        self.constructs.get(address)?.as_ref()
    }

    pub fn provider(&self, name: &str) -> Option<Variable> {
        self.providers.get(name).copied()
    }

    /// The construct for the value of a `provider` argument. One instance of a repeated provider has none.
    pub fn provider_for(&self, name: &Expr) -> Option<Value> {
        let is_indexed =
            matches!(&name.kind, ExprKind::Name(_, steps) if steps.iter().any(|step| step.as_attribute().is_none()));
        self.provider(&name.dotted_name()?).filter(|_| !is_indexed).map(Value::Variable)
    }

    pub fn option(&self, name: &str) -> Option<&(Variable, Type)> {
        self.options.get(name)
    }

    pub fn add_construct(&mut self, address: &'a Address, construct: Construct) {
        self.constructs.insert(address, Some(construct));
    }

    pub fn add_provider(&mut self, name: String, variable: Variable) {
        self.providers.insert(name, variable);
    }

    pub fn add_option(&mut self, name: &'a str, variable: Variable, value: Type) {
        self.options.insert(name, (variable, value));
    }
}
