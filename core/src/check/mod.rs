//! All that can be said against a stack without running Terraform.

mod calls;
mod document;
mod features;
mod hints;
mod portability;

use serde::{Deserialize, Serialize};

pub use document::{Part, document};
pub use portability::Requires;

use crate::cdk;
use crate::graph::Graph;
use crate::input::ModuleTree;
use crate::schema::{self, Schemas};
use crate::source::{Diagnostic, Severity};

#[derive(Debug, Clone)]
pub struct Report {
    /// In source order. They lie in the graph's sources, and leave out the input's own diagnostics.
    pub findings: Vec<Finding>,
    pub requires: Requires,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub rule: Rule,
    pub diagnostic: Diagnostic,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Rule {
    /// Syntax, references and modules.
    Language,
    Schema,
    /// Cycles, and what cannot be expanded.
    Graph,
    Portability,
    LiteralSecret,
    ProviderInModule,
    UnprotectedData,
    UnlockedState,
}

pub fn check(tree: &ModuleTree<'_>, graph: &Graph, schemas: &Schemas) -> Report {
    let (requires, portability) = portability::check(tree, schemas);
    let groups = [
        (Rule::Language, [tree.diagnostics.clone(), calls::check(tree), unknown_functions(tree)].concat()),
        (Rule::Schema, against_schemas(tree, schemas)),
        (Rule::Graph, graph.diagnostics.clone()),
        (Rule::Portability, portability),
    ];
    let mut findings = hints::check(tree);
    findings.extend(
        groups.into_iter().flat_map(|(rule, all)| all.into_iter().map(move |it| Finding { rule, diagnostic: it })),
    );
    findings.sort_by_key(|finding| finding.diagnostic.span.map(|span| graph.sources.origin(span)));
    findings.dedup();
    Report { findings, requires }
}

fn unknown_functions(tree: &ModuleTree<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for declaration in tree.modules.iter().flat_map(|module| &module.config.declarations) {
        declaration.walk(&mut |expr, _| found.extend(cdk::unknown_function(expr, "Terraform stops here.")));
    }
    found
}

fn against_schemas(tree: &ModuleTree<'_>, schemas: &Schemas) -> Vec<Diagnostic> {
    let (mut diagnostics, mut lacking) = (Vec::new(), std::collections::BTreeMap::new());
    for module in &tree.modules {
        let (mut config, schemas) = (module.config.clone(), schemas.for_module(&module.config));
        schema::conform(&mut config, &schemas);
        schema::check(&config, &schemas, &mut diagnostics);
        schemas.lacking().for_each(|it| _ = lacking.entry(it.source.clone()).or_insert(it.span));
    }
    // Those speak of a conversion.
    diagnostics.retain(|diagnostic| diagnostic.severity != Severity::Notice);
    diagnostics.extend(lacking.into_iter().map(|(source, span)| {
        let message = format!("There is no schema for {source}, so its arguments are not checked.");
        Diagnostic::notice(span, message, format!("To check them, {}.", schema::GIVE_SCHEMA))
    }));
    diagnostics
}

impl Rule {
    /// Advice that a team may have its reasons not to follow.
    pub const HINTS: [Self; 4] =
        [Self::LiteralSecret, Self::ProviderInModule, Self::UnprotectedData, Self::UnlockedState];

    pub fn is_hint(self) -> bool {
        Self::HINTS.contains(&self)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Language => "language",
            Self::Schema => "schema",
            Self::Graph => "graph",
            Self::Portability => "portability",
            Self::LiteralSecret => "literal-secret",
            Self::ProviderInModule => "provider-in-module",
            Self::UnprotectedData => "unprotected-data",
            Self::UnlockedState => "unlocked-state",
        }
    }
}
