//! Which providers get typed classes, where those come from, and what version they pin.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

use super::{Bindings, Library};
use crate::config::{Declaration, ProviderSource, Requirement, Version};
use crate::schema::{Binding, ModuleSchemas, Provider};

pub struct Providers<'a> {
    pub schemas: &'a ModuleSchemas<'a>,
    /// By local name.
    pub bound: IndexMap<&'a str, BoundProvider<'a>>,
}

pub struct BoundProvider<'a> {
    pub schema: &'a Provider,
    pub requirement: &'a Requirement,
    pub bindings: Bindings,
    /// The version that the bindings write into `required_providers`. Unknown until `get` runs, for a user's schema.
    pub version: Option<Version>,
    pub package_version: Option<&'static str>,
}

#[derive(Deserialize)]
struct Package {
    library: Library,
    source: ProviderSource,
    package_version: String,
    provider_version: Version,
}

static PACKAGES: LazyLock<Vec<Package>> =
    LazyLock::new(|| serde_json::from_str(include_str!("../../../assets/cdk/prebuilt.json")).unwrap_or_default());

impl<'a> Providers<'a> {
    pub fn choose(schemas: &'a ModuleSchemas<'a>, library: Library, wanted: Option<Bindings>) -> Self {
        let bind = |(name, requirement): (&'a String, &'a Requirement)| {
            // A provider's class always declares it under its own name.
            let schema = schemas.provider(name).filter(|_| requirement.is_used && name == requirement.source.name())?;
            let package =
                PACKAGES.iter().find(|package| package.library == library && package.source == requirement.source);
            let package = package.filter(|package| match wanted {
                Some(bindings) => bindings == Bindings::Prebuilt,
                None => schema.version.is_some() && requirement.admits(package.provider_version),
            });
            let bound = BoundProvider {
                schema,
                requirement,
                bindings: if package.is_some() { Bindings::Prebuilt } else { Bindings::Generated },
                version: package.map(|package| package.provider_version).or(schema.version),
                package_version: package.map(|package| package.package_version.as_str()),
            };
            Some((name.as_str(), bound))
        };
        Self { schemas, bound: schemas.requirements.iter().filter_map(bind).collect() }
    }

    /// The class of a resource, if it has one, with its provider. `terraform_data` has none.
    pub fn class_of(&self, declaration: &Declaration) -> Option<(&'a Binding, Option<&BoundProvider<'a>>)> {
        let (binding, resource) = (self.schemas.declaration(declaration)?, declaration.resource()?);
        match self.bound.get(resource.provider(&declaration.body)) {
            _ if resource.type_name == "terraform_data" => Some((binding, None)),
            bound => Some((binding, Some(bound?))),
        }
    }
}

impl BoundProvider<'_> {
    /// Whether the module may run with the version that the bindings pin. If not, its own constraint must replace it.
    pub fn may_pin(&self) -> bool {
        self.version.is_none_or(|version| self.requirement.admits(version))
    }
}
