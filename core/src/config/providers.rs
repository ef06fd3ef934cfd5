//! Which providers a module needs, and in what versions.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::{
    Attribute, Block, Body, Config, Constraint, Expr, ExprKind, Kind, ProviderSource, ResourceAddress, Version,
};
use crate::source::Span;

#[derive(Debug, Clone)]
pub struct Requirement {
    pub source: ProviderSource,
    pub constraint: Constraint,
    pub locked: Option<Version>,
    /// Where the module first names the provider.
    pub span: Span,
    /// Whether a provider block or a resource needs it. Otherwise only `required_providers` names it.
    pub is_used: bool,
}

impl Config {
    /// Every provider that the module names, by its local name. The built-in one is left out.
    pub fn requirements(&self) -> IndexMap<String, Requirement> {
        let mut requirements = IndexMap::new();
        for entry in self.required_providers() {
            let mut requirement = self.requirement(source_of(entry), entry.span);
            // In the old syntax, the whole value is the version.
            if let Some(version) = entry.value.entry("version").unwrap_or(&entry.value).as_text() {
                requirement.constraint.add(version);
            }
            requirements.insert(entry.name.clone(), requirement);
        }

        let mut add_use = |name: &str, span: Span, version: Option<&str>| {
            if name == "terraform" {
                return;
            }
            let requirement = match requirements.get_mut(name) {
                Some(known) => known,
                None => requirements.entry(name.to_owned()).or_insert(self.requirement(name, span)),
            };
            requirement.is_used = true;
            if let Some(version) = version {
                requirement.constraint.add(version);
            }
        };
        for declaration in &self.declarations {
            if let Kind::Provider(name) = &declaration.kind {
                add_use(name, declaration.span, declaration.body.text("version"));
            }
        }
        // This runs many times in a conversion, so it avoids the copies that `resources` makes of each address.
        for declaration in &self.declarations {
            if let Some(address) = declaration.resource() {
                add_use(address.provider(&declaration.body), declaration.span, None);
            }
            for (address, block) in declaration.scoped_data() {
                add_use(address.provider(&block.body), block.span, None);
            }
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
            _ => self.type_name.split_once('_').map_or(&self.type_name, |(first, _)| first),
        }
    }
}
