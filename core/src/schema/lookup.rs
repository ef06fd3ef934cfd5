//! The schemas that the caller has loaded, and those among them that a module uses.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::{Binding, Edition, Origin, Provider, TERRAFORM_DATA};
use crate::config::{Body, Config, Declaration, Kind, Mode, ProviderSource, Requirement, ResourceAddress};

/// The providers in `assets/schemas/`. Each file is named after the last part.
pub const BUNDLED: [&str; 14] = [
    "hashicorp/archive",
    "hashicorp/aws",
    "hashicorp/azurerm",
    "kreuzwerker/docker",
    "hashicorp/external",
    "hashicorp/google",
    "hashicorp/helm",
    "hashicorp/http",
    "hashicorp/kubernetes",
    "hashicorp/local",
    "hashicorp/null",
    "hashicorp/random",
    "hashicorp/time",
    "hashicorp/tls",
];

#[derive(Debug, Default, Clone)]
pub struct Schemas {
    providers: BTreeMap<ProviderSource, Provider>,
}

impl Schemas {
    /// Adds a file of `assets/schemas/`. If the user gave a schema for the same provider, only its packages count.
    pub fn add_bundled(&mut self, bytes: &[u8]) -> Result<(), String> {
        let provider = Provider::from_compact(bytes)?;
        match self.providers.get_mut(&provider.source) {
            Some(given) => take_packages(given, provider),
            None => drop(self.providers.insert(provider.source.clone(), provider)),
        }
        Ok(())
    }

    /// Adds the output of `terraform providers schema -json`, and returns the providers in it.
    pub fn add_json(&mut self, bytes: &[u8]) -> Result<Vec<String>, String> {
        let providers = Provider::all_from_json(bytes)?;
        let sources = providers.iter().map(|provider| provider.source.to_string()).collect();
        for mut given in providers {
            if let Some(earlier) = self.providers.remove(&given.source) {
                take_packages(&mut given, earlier);
            }
            self.providers.insert(given.source.clone(), given);
        }
        Ok(sources)
    }

    pub fn provider(&self, source: &ProviderSource) -> Option<&Provider> {
        self.providers.get(source)
    }

    pub fn providers(&self) -> impl Iterator<Item = &Provider> {
        self.providers.values()
    }

    pub fn for_module(&self, config: &Config) -> ModuleSchemas<'_> {
        ModuleSchemas { schemas: self, requirements: config.requirements() }
    }
}

fn take_packages(provider: &mut Provider, from: Provider) {
    let is_package = |edition: &Edition| matches!(edition.origin, Origin::Package { .. });
    provider.editions.retain(|edition| !is_package(edition));
    provider.editions.extend(from.editions.into_iter().filter(is_package));
}

/// Schemas by the local names that one module gives its providers.
pub struct ModuleSchemas<'a> {
    schemas: &'a Schemas,
    pub requirements: IndexMap<String, Requirement>,
}

impl<'a> ModuleSchemas<'a> {
    pub fn provider(&self, local_name: &str) -> Option<&'a Provider> {
        self.schemas.providers.get(&self.requirements.get(local_name)?.source)
    }

    /// The providers in use that have no schema.
    pub fn lacking(&self) -> impl Iterator<Item = &Requirement> {
        self.requirements.iter().filter(|(name, it)| it.is_used && self.provider(name).is_none()).map(|(_, it)| it)
    }

    pub fn resource(&self, address: &ResourceAddress, body: &Body) -> Option<&'a Binding> {
        if address.mode == Mode::Managed && address.type_name == "terraform_data" {
            return Some(&TERRAFORM_DATA);
        }
        self.provider(address.provider(body))?.resource(address.mode, &address.type_name)
    }

    /// The schema of a provider block or a resource.
    pub fn declaration(&self, declaration: &Declaration) -> Option<&'a Binding> {
        match &declaration.kind {
            Kind::Provider(name) => self.provider(name).map(|provider| &provider.configuration),
            _ => self.resource(declaration.resource()?, &declaration.body),
        }
    }
}
