//! The schemas as a whole stack has them: Terraform installs one version of a provider for all its modules.

use std::collections::{BTreeMap, BTreeSet};

use super::portability::Releases;
use super::values::ModuleValues;
use crate::config::{Config, Constraint, Expr, ProviderSource};
use crate::modules::ModuleTree;
use crate::schema::{self, ModuleSchemas, Schemas, Validator};
use crate::source::{Code, Diagnostic};

pub struct StackSchemas<'a> {
    tree: &'a ModuleTree<'a>,
    schemas: &'a Schemas,
    /// The version constraints of all modules together.
    constraints: BTreeMap<ProviderSource, Constraint>,
}

/// What `terraform validate` knows of one module.
pub struct Validation<'a> {
    pub values: &'a ModuleValues<'a>,
    pub releases: Releases,
}

impl<'a> StackSchemas<'a> {
    pub fn new(tree: &'a ModuleTree<'a>, schemas: &'a Schemas) -> Self {
        let all = tree.modules.iter().flat_map(|module| module.config.requirements().into_values());
        let distinct = BTreeSet::from_iter(all.map(|required| (required.source, required.constraint.to_string())));
        let mut constraints = BTreeMap::<_, Constraint>::new();
        distinct.into_iter().for_each(|(source, text)| constraints.entry(source).or_default().add(&text));
        Self { tree, schemas, constraints }
    }

    pub fn for_module(&self, config: &Config) -> ModuleSchemas<'a> {
        let mut schemas = self.schemas.for_module(config);
        for requirement in schemas.requirements.values_mut() {
            requirement.constraint = self.constraints.get(&requirement.source).cloned().unwrap_or_default();
            // Only the root's lock file counts.
            requirement.locked = self.tree.stack.config.locked.get(&requirement.source).copied();
        }
        schemas
    }

    /// A notice for each provider that has no schema.
    pub fn notices(&self) -> Vec<Diagnostic> {
        let mut lacking = BTreeMap::new();
        for module in &self.tree.modules {
            let schemas = self.schemas.for_module(&module.config);
            for requirement in schemas.lacking() {
                lacking.entry(requirement.source.clone()).or_insert(requirement.span);
            }
        }
        let notice = |(source, span)| {
            let message = format!("There is no schema for {source}, so its arguments are not checked.");
            Diagnostic::notice(
                Code::UncheckedProvider,
                span,
                message,
                format!("To check them, {}.", schema::GIVE_SCHEMA),
            )
        };
        lacking.into_iter().map(notice).collect()
    }
}

impl Validator for Validation<'_> {
    fn is_null(&self, expr: &Expr) -> bool {
        self.values.written().get(expr).is_null()
    }

    fn is_empty(&self, expr: &Expr) -> bool {
        self.values.written().get(expr).pairs().is_ok_and(|pairs| pairs.is_empty())
    }

    fn knows_release(&self) -> bool {
        self.releases == Releases::Known
    }
}
