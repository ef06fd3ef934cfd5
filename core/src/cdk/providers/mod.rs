//! Which providers get typed classes, where those come from, and what version they pin.

mod advice;
#[cfg(test)]
mod tests;

use indexmap::IndexMap;

use super::{Bindings, Library};
use crate::config::{Address, Config, Declaration, Kind, Requirement, Version};
use crate::schema::{self, Binding, Fields, Gap, ModuleSchemas, Origin, Provider};

pub struct Providers<'a> {
    pub schemas: &'a ModuleSchemas<'a>,
    /// By local name.
    pub bound: IndexMap<&'a str, BoundProvider<'a>>,
    library: Library,
    wanted: Option<Bindings>,
}

pub struct BoundProvider<'a> {
    /// The classes that the code is written against: a package's own, if the bindings are prebuilt.
    pub schema: &'a Provider,
    pub requirement: &'a Requirement,
    pub bindings: Bindings,
    /// The version that the bindings write into `required_providers`. With a user's schema, it is unknown until `get` runs.
    pub version: Option<Version>,
    pub package_version: Option<&'a str>,
    /// What the module sets or reads that this version does not have.
    gaps: Vec<Gap>,
    /// Whether the module calls other modules, each of which may have a version constraint of its own.
    is_shared: bool,
}

impl<'a> Providers<'a> {
    pub fn choose(config: &Config, schemas: &'a ModuleSchemas<'a>, library: Library, wanted: Option<Bindings>) -> Self {
        let bind = |(name, requirement): (&'a String, &'a Requirement)| {
            // A provider's class always declares it under its own name.
            let schema = schemas.provider(name).filter(|_| requirement.is_used && name == requirement.source.name())?;
            let choice = Choice { config, schema, requirement, library };
            let prebuilt = match wanted {
                Some(Bindings::Prebuilt) => choice.prebuilt(),
                // A schema that the user gives has no version. The classes must follow that schema, so they are generated.
                None if schema.version.is_some() => choice.prebuilt().filter(BoundProvider::fits),
                _ => None,
            };
            Some((name.as_str(), prebuilt.unwrap_or_else(|| choice.generated())))
        };
        Self { schemas, bound: schemas.requirements.iter().filter_map(bind).collect(), library, wanted }
    }

    /// The class of a resource, if it has one, with its provider. `terraform_data` has a class but no provider.
    pub fn class_of(&self, declaration: &Declaration) -> Option<(&'a Binding, Option<&BoundProvider<'a>>)> {
        let resource = declaration.resource()?;
        if resource.type_name == "terraform_data" {
            return Some((self.schemas.declaration(declaration)?, None));
        }
        let bound = self.bound.get(resource.provider(&declaration.body))?;
        Some((bound.schema.binding(Some(resource))?, Some(bound)))
    }

    /// The fields of a resource or provider block: as its class has them, or else as the schema does.
    pub fn fields_of(&self, declaration: &Declaration) -> Option<&'a Fields> {
        let class = match &declaration.kind {
            Kind::Provider(name) => self.bound.get(name.as_str()).map(|bound| &bound.schema.configuration),
            _ => self.class_of(declaration).map(|(binding, _)| binding),
        };
        class.or_else(|| self.schemas.declaration(declaration)).map(|binding| &binding.fields)
    }
}

impl BoundProvider<'_> {
    /// Whether the version that the bindings pin can stay. If not, the module's own constraint must replace it.
    pub fn may_pin(&self) -> bool {
        // A package's pin depends on the release that is installed, so the project cannot keep it within a constraint.
        let is_unconstrained = self.requirement.constraint.is_empty() && self.requirement.locked.is_none();
        self.fits() && !self.is_shared && (self.bindings == Bindings::Generated || is_unconstrained)
    }

    fn is_admitted(&self) -> bool {
        self.version.is_none_or(|version| self.requirement.admits(version))
    }

    fn fits(&self) -> bool {
        self.is_admitted() && self.gaps.is_empty()
    }
}

/// The ways to bind one provider.
struct Choice<'a, 'c> {
    config: &'c Config,
    schema: &'a Provider,
    requirement: &'a Requirement,
    library: Library,
}

impl<'a> Choice<'a, '_> {
    fn prebuilt(&self) -> Option<BoundProvider<'a>> {
        self.schema.editions.iter().find_map(|edition| match &edition.origin {
            Origin::Package { library, version } if library == self.library.name() => {
                Some(self.bind(&edition.provider, Some(version)))
            }
            _ => None,
        })
    }

    fn generated(&self) -> BoundProvider<'a> {
        let mut editions = self.schema.editions.iter().filter(|_| self.library == Library::Cdktf);
        let renamed = editions.find(|edition| edition.origin == Origin::CdktfGenerator);
        self.bind(renamed.map_or(self.schema, |edition| &edition.provider), None)
    }

    fn bind(&self, classes: &'a Provider, package_version: Option<&'a str>) -> BoundProvider<'a> {
        let Self { config, schema, requirement, .. } = *self;
        let expected = Some(schema).filter(|schema| schema.version.is_none_or(|version| requirement.admits(version)));
        BoundProvider {
            schema: classes,
            requirement,
            bindings: if package_version.is_some() { Bindings::Prebuilt } else { Bindings::Generated },
            version: classes.version,
            package_version,
            gaps: schema::gaps(config, requirement.source.name(), classes, expected),
            is_shared: config
                .declarations
                .iter()
                .any(|declaration| matches!(declaration.address(), Some(Address::Module(_)))),
        }
    }
}
