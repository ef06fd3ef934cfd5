//! The top-level blocks and local values of a module.

use super::{Address, Block, Body, ResourceAddress};
use crate::source::{Comments, Span};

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
    /// A block that Terraform knows, and that is only carried over.
    Other {
        keyword: &'static str,
        labels: Vec<String>,
    },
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

    /// Its address as text. A provider block is `provider.aws` or `provider.aws.west`.
    pub(crate) fn display_address(&self) -> Option<String> {
        let provider = || self.provider_name().map(|name| format!("provider.{name}"));
        self.address().map(ToString::to_string).or_else(provider)
    }

    /// Whether this provider block only names a configuration.
    pub(crate) fn is_empty_provider(&self) -> bool {
        self.body.items.iter().all(|item| matches!(item.name(), "alias" | "version"))
    }

    /// The data sources that only this `check` block can see.
    pub fn scoped_data(&self) -> impl Iterator<Item = (ResourceAddress, &Block)> {
        let check = matches!(self.kind, Kind::Named(Address::Check(_))).then_some(&self.body);
        check.into_iter().flat_map(Body::all_blocks).filter_map(|block| Some((block.data_address()?, block)))
    }
}
