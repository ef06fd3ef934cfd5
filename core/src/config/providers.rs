//! Which providers a module needs, and in what versions.

use std::collections::BTreeMap;
use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Attribute, Block, Body, Config, Constraint, Expr, ExprKind, Kind, ResourceAddress, Version};
use crate::source::Span;

/// Terraform's and OpenTofu's own registries, which serve the same providers under the same names.
const DEFAULT_HOSTS: [&str; 2] = ["registry.terraform.io/", "registry.opentofu.org/"];

/// `hashicorp/aws`: in lower case, and with a host only if that is not the default one.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ProviderSource(String);

#[derive(Debug, Clone)]
pub struct Requirement {
    pub source: ProviderSource,
    pub constraint: Constraint,
    pub locked: Option<Version>,
    /// Where the module first names the provider.
    pub span: Span,
    /// A provider block or a resource needs it, and not only `required_providers`.
    pub is_used: bool,
}

impl Config {
    /// Every provider that the module names, by its local name. The built-in one is left out.
    pub fn requirements(&self) -> IndexMap<String, Requirement> {
        let mut requirements = IndexMap::new();
        for entry in self.required_providers() {
            let mut requirement = self.requirement(source_of(entry), entry.span);
            requirement
                .constraint
                .add(entry.value.entry("version").unwrap_or(&entry.value).as_text().unwrap_or_default());
            requirements.insert(entry.name.clone(), requirement);
        }

        let configured = self.declarations.iter().filter_map(|declaration| match &declaration.kind {
            Kind::Provider(name) => Some((name.clone(), declaration.span, declaration.body.text("version"))),
            _ => None,
        });
        let implied = self.resources().map(|(address, body, span)| (address.provider(body).to_owned(), span, None));
        for (name, span, version) in configured.chain(implied).filter(|(name, ..)| name != "terraform") {
            let requirement = requirements.entry(name).or_insert_with_key(|name| self.requirement(name, span));
            requirement.constraint.add(version.unwrap_or_default());
            requirement.is_used = true;
        }
        requirements
    }

    /// The local names and sources in `required_providers`.
    pub fn declared_providers(&self) -> impl Iterator<Item = (&str, ProviderSource)> {
        self.required_providers().map(|entry| (entry.name.as_str(), ProviderSource::parse(source_of(entry))))
    }

    pub fn required_providers(&self) -> impl Iterator<Item = &Attribute> {
        let blocks = self.settings().into_iter().flat_map(|settings| settings.body.blocks("required_providers"));
        blocks.flat_map(|block| block.body.attributes())
    }

    fn requirement(&self, source: &str, span: Span) -> Requirement {
        let source = ProviderSource::parse(source);
        let locked = self.locked.get(&source).copied();
        Requirement { source, constraint: Constraint::default(), locked, span, is_used: false }
    }
}

impl Body {
    /// The providers that the body of a `.terraform.lock.hcl` locks.
    pub fn locked_versions(&self) -> BTreeMap<ProviderSource, Version> {
        let entry = |block: &Block| {
            Some((ProviderSource::parse(block.labels.first()?), Version::parse(block.body.text("version")?)?))
        };
        self.blocks("provider").filter_map(entry).collect()
    }
}

fn source_of(entry: &Attribute) -> &str {
    entry.value.entry("source").and_then(Expr::as_text).unwrap_or(&entry.name)
}

impl Requirement {
    /// Whether the module may run with this version. A lock file allows only the one that it names.
    pub fn admits(&self, version: Version) -> bool {
        self.constraint.admits(version) && self.locked.is_none_or(|locked| locked == version)
    }
}

impl ResourceAddress {
    /// The local name of its provider: the one in its `provider` argument, or the first word of its type.
    pub fn provider<'a>(&'a self, body: &'a Body) -> &'a str {
        match body.value("provider") {
            Some(Expr { kind: ExprKind::Name(name, _), .. }) => name,
            _ => self.type_name.split('_').next().unwrap_or_default(),
        }
    }
}

impl ProviderSource {
    pub fn parse(text: &str) -> Self {
        let text = text.to_lowercase();
        let short = DEFAULT_HOSTS.iter().find_map(|host| text.strip_prefix(host)).unwrap_or(&text);
        Self(if short.contains('/') { short.to_owned() } else { format!("hashicorp/{short}") })
    }

    /// The last part: `aws`.
    pub fn name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for ProviderSource {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
