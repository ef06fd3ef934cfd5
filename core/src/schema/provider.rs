//! A provider, with its sets of classes.

use serde::{Deserialize, Serialize};

use super::{Binding, Resources};
use crate::config::{Mode, ProviderSource, ResourceAddress, Version};

#[derive(Debug, Clone)]
pub struct Provider {
    pub source: ProviderSource,
    /// It is unknown for a schema that the user gives. Such a schema is assumed to be the one that the module runs
    /// with.
    pub version: Option<Version>,
    pub configuration: Binding,
    pub resources: Resources,
    /// Its other sets of classes. The fields above describe the classes that cdktn generates.
    pub editions: Vec<Edition>,
}

/// Another set of classes for a provider, which may be for another version of it.
#[derive(Debug, Clone)]
pub struct Edition {
    pub origin: Origin,
    pub provider: Provider,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// A prebuilt package, as it was published.
    Package { library: String, version: String },
    /// The classes of cdktf's generator. This edition exists only if that generator names something differently.
    CdktfGenerator,
}

impl Provider {
    pub fn resource(&self, mode: Mode, type_name: &str) -> Option<&Binding> {
        self.resources.get(mode, type_name).map(|(_, binding)| binding)
    }

    /// The class for a resource. Without an address, it is the class for the provider block.
    pub fn binding(&self, resource: Option<&ResourceAddress>) -> Option<&Binding> {
        resource.map_or(Some(&self.configuration), |address| self.resource(address.mode, &address.type_name))
    }

    /// This provider, and then each of its editions.
    pub fn with_editions(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.editions.iter().map(|edition| &edition.provider))
    }
}
