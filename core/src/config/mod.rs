//! The model in the middle: one Terraform module, whatever syntax it was written in.

mod address;
mod assemble;
mod body;
pub(crate) mod case;
mod constant;
mod expr;
mod guards;
pub mod language;
mod number;
mod order;
mod overrides;
mod providers;
mod references;
mod rename;
mod rewrite;
mod types;
mod validate;
mod version;

pub use address::{Address, Mode, ResourceAddress};
pub use assemble::{ParsedFile, assemble};
pub use body::{Attribute, Block, Body, Dynamic, Group, Item};
pub use expr::{BinaryOperator, Call, Element, Entry, Expr, ExprKind, ForExpr, Loop, Part, Step, UnaryOperator};
pub use guards::{Context, Guard};
pub use number::Number;
pub(crate) use order::needs_first;
pub use providers::{ProviderSource, Requirement};
pub use references::Reference;
pub use rename::Renames;
pub use types::{ObjectAttribute, VariableType};
pub use validate::{latent_references, validate};
pub use version::{Constraint, Version};

use std::collections::BTreeMap;

use crate::source::{CommentLine, Comments, Span, numbered};

#[derive(Debug, Default, Clone)]
pub struct Config {
    /// Comments about the module as a whole, such as its licence.
    pub header: Vec<CommentLine>,
    /// In source order, with override files merged in.
    pub declarations: Vec<Declaration>,
    /// The provider versions in the module's lock file.
    pub locked: BTreeMap<ProviderSource, Version>,
    /// For a synthesized stack: the construct IDs, below the stack's, that lead to each resource and module.
    pub construct_paths: BTreeMap<Address, Vec<String>>,
    /// The keyword and labels of each block that could not be read, so that references to it are not reported too.
    pub unreadable: Vec<Vec<String>>,
}

/// A top-level block, or one local value.
#[derive(Debug, Clone)]
pub struct Declaration {
    pub kind: Kind,
    /// A local value is a body with the one argument `value`.
    pub body: Body,
    /// The keyword and labels.
    pub span: Span,
    pub comments: Comments,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Every `terraform` block, merged into one.
    Settings,
    Provider(String),
    Named(Address),
    Moved,
    Import,
    Removed,
    /// A block that Terraform knows and that needs nothing but carrying over.
    Other {
        keyword: &'static str,
        labels: Vec<String>,
    },
}

impl Config {
    pub fn settings(&self) -> Option<&Declaration> {
        self.declarations.iter().find(|declaration| declaration.kind == Kind::Settings)
    }

    /// The position in `declarations` of everything that has an address.
    pub fn index(&self) -> BTreeMap<&Address, usize> {
        let positions = self.declarations.iter().enumerate();
        positions.filter_map(|(position, declaration)| Some((declaration.address()?, position))).collect()
    }

    /// `name`, or that with a number, so that nothing of the kind has it yet.
    pub fn unused_name(&self, name: &str, kind: fn(String) -> Address) -> String {
        let is_free = |name: &String| {
            let address = kind(name.clone());
            self.declarations.iter().all(|declaration| declaration.address() != Some(&address))
        };
        numbered(name, "_").find(is_free).unwrap_or_default()
    }

    /// Every resource, data source and ephemeral resource, those inside `check` blocks too.
    pub fn resources(&self) -> impl Iterator<Item = (ResourceAddress, &Body, Span)> {
        self.declarations.iter().flat_map(|declaration| {
            let own = declaration.resource().map(|address| (address.clone(), &declaration.body, declaration.span));
            let scoped = declaration.scoped_data().map(|(address, block)| (address, &block.body, block.span));
            own.into_iter().chain(scoped)
        })
    }
}

impl Declaration {
    pub fn keyword(&self) -> &'static str {
        match &self.kind {
            Kind::Settings => "terraform",
            Kind::Provider(_) => "provider",
            Kind::Named(address) => address.keyword(),
            Kind::Moved => "moved",
            Kind::Import => "import",
            Kind::Removed => "removed",
            Kind::Other { keyword, .. } => keyword,
        }
    }

    pub fn labels(&self) -> Vec<&str> {
        match &self.kind {
            Kind::Settings | Kind::Moved | Kind::Import | Kind::Removed => Vec::new(),
            Kind::Provider(name) => vec![name],
            Kind::Named(Address::Resource(resource)) => vec![&resource.type_name, &resource.name],
            Kind::Named(address) => vec![address.name()],
            Kind::Other { labels, .. } => labels.iter().map(String::as_str).collect(),
        }
    }

    pub fn address(&self) -> Option<&Address> {
        match &self.kind {
            Kind::Named(address) => Some(address),
            _ => None,
        }
    }

    pub fn resource(&self) -> Option<&ResourceAddress> {
        match self.address()? {
            Address::Resource(resource) => Some(resource),
            _ => None,
        }
    }

    /// Whether `count` or `for_each` makes several instances of it.
    pub fn is_repeated(&self) -> bool {
        self.body.value("count").or(self.body.value("for_each")).is_some()
    }

    /// How a resource names this provider configuration: `aws` or `aws.west`.
    pub fn provider_name(&self) -> Option<String> {
        let Kind::Provider(name) = &self.kind else { return None };
        Some(self.body.text("alias").map_or_else(|| name.clone(), |alias| format!("{name}.{alias}")))
    }

    /// Whether this provider block only names a configuration.
    pub(crate) fn is_empty_provider(&self) -> bool {
        self.body.items.iter().all(|item| matches!(item.name(), "alias" | "version"))
    }

    /// The data sources that only this `check` block can see.
    pub fn scoped_data(&self) -> impl Iterator<Item = (ResourceAddress, &Block)> {
        let is_check = matches!(self.kind, Kind::Named(Address::Check(_)));
        self.body.blocks("data").filter(move |_| is_check).filter_map(|block| Some((block.data_address()?, block)))
    }
}
