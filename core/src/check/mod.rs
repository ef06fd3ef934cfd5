//! All that can be said against a stack without running Terraform.

mod calls;
mod document;
mod expressions;
mod features;
mod functions;
mod hints;
mod outputs;
mod portability;
mod reach;
mod references;
mod schemas;
mod values;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub use document::{Part, document};
pub use portability::Requires;

use crate::config;
use crate::eval::Evaluator;
use crate::graph::Graph;
use crate::modules::{Module, ModuleTree};
use crate::schema::{self, Schemas};
use crate::source::{Diagnostic, MemoryWorkspace, Severity, Span};
use expressions::{Failures, Stage};
use portability::Releases;
use schemas::{StackSchemas, Validation};
use values::{ModuleValues, Nodes};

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

/// How much of a stack's folders the workspace has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Files {
    /// All that Terraform would find.
    All,
    /// Those that a user has pasted or dropped so far.
    Some,
}

pub fn check(tree: &ModuleTree<'_>, graph: &Graph, schemas: &Schemas, files: Files) -> Report {
    let (requires, portability) = portability::check(tree, schemas);
    let (no_files, with_keys) = (MemoryWorkspace::default(), graph.with_all_keys());
    let stack = Stack {
        tree,
        schemas: StackSchemas::new(tree, schemas),
        releases: Releases::of(tree),
        nodes: Nodes::of(with_keys.as_ref().unwrap_or(graph)),
        evaluator: Evaluator::new(&no_files, ""),
    };
    let missing = if files == Files::All { calls::missing_modules(tree) } else { Vec::new() };
    let mut findings = hints::check(tree);
    findings.extend(under(Rule::Language, [tree.diagnostics.clone(), calls::check(tree), missing].concat()));
    findings.extend(under(Rule::Schema, stack.schemas.notices()));
    findings.extend(under(Rule::Portability, portability));
    let modules = tree.modules.iter().enumerate();
    let of_modules = Vec::from_iter(modules.flat_map(|(position, module)| stack.check_module(module, position == 0)));
    findings.extend(under(Rule::Graph, unexplained(&graph.diagnostics, &of_modules)));
    findings.extend(of_modules);
    let mut report = Report { findings, requires };
    report.remove_repeats();
    report.findings.sort_by_key(|finding| finding.diagnostic.span.map(|span| graph.sources.origin(span)));
    report
}

fn under(rule: Rule, diagnostics: Vec<Diagnostic>) -> impl Iterator<Item = Finding> {
    diagnostics.into_iter().map(move |diagnostic| Finding { rule, diagnostic })
}

/// The graph tells of a whole value that fails. An error inside that value says more.
fn unexplained(of_graph: &[Diagnostic], findings: &[Finding]) -> Vec<Diagnostic> {
    let errors = findings.iter().filter(|finding| finding.diagnostic.is_error());
    let starts = BTreeSet::from_iter(errors.filter_map(|it| it.diagnostic.span).map(|it| (it.file, it.range().start)));
    let holds_error = |span: Span| {
        let next = starts.range((span.file, span.range().start)..).next();
        next.is_some_and(|(file, start)| *file == span.file && span.range().contains(start))
    };
    of_graph.iter().filter(|diagnostic| !diagnostic.span.is_some_and(holds_error)).cloned().collect()
}

/// What the checks of a stack's modules share.
struct Stack<'a> {
    tree: &'a ModuleTree<'a>,
    schemas: StackSchemas<'a>,
    releases: Releases,
    nodes: Nodes<'a>,
    evaluator: Evaluator<'a>,
}

impl Stack<'_> {
    fn check_module(&self, module: &Module, is_root: bool) -> Vec<Finding> {
        let (mut config, schemas) = (module.config.clone(), self.schemas.for_module(&module.config));
        schema::conform(&mut config, &schemas);
        let values = ModuleValues::new(&config, &self.nodes, &self.evaluator);
        let validation = Validation { values: &values, releases: self.releases };

        let mut failures = Failures::of(&config, self.releases);
        let is_synthesized = is_root && self.tree.stack.synthesis.is_some();
        failures.add(Rule::Language, Stage::Lookup, config::latent_references(&config, is_synthesized));
        let called = |name: &str| calls::called(self.tree, module, name);
        failures.add(Rule::Language, Stage::Evaluation, outputs::faults(&config, called, &self.nodes));
        for missing in schema::missing_attributes(&config, &schemas, Some(&validation)) {
            let stage = if missing.is_static { Stage::Lookup } else { Stage::Evaluation };
            failures.add(Rule::Schema, stage, [(missing.expr, missing.diagnostic)]);
        }

        let mut findings = failures.findings(&values);
        findings.extend(under(Rule::Language, references::misplaced(&config)));
        findings.extend(under(Rule::Schema, schema::check_blocks(&config, &schemas, Some(&validation))));
        findings
    }
}

impl Report {
    /// Of findings that say the same, keeps the gravest.
    fn remove_repeats(&mut self) {
        let mut seen = BTreeSet::new();
        self.findings.sort_by_key(|finding| finding.diagnostic.severity);
        self.findings.retain(|finding| seen.insert(subject(&finding.diagnostic)));
    }

    /// Reading an input only warns of what a conversion can carry over. This report says how grave that is, so one of
    /// each such pair goes: the warning if the report has an error, and otherwise the report's finding.
    pub fn merge_with(&mut self, of_reading: &mut Vec<Finding>) {
        let errors = self.findings.iter().filter(|finding| finding.diagnostic.is_error());
        let errors = BTreeSet::from_iter(errors.map(|finding| subject(&finding.diagnostic)));
        of_reading
            .retain(|it| it.diagnostic.severity != Severity::Warning || !errors.contains(&subject(&it.diagnostic)));
        let said = BTreeSet::from_iter(of_reading.iter().map(|finding| subject(&finding.diagnostic)));
        self.findings.retain(|finding| !said.contains(&subject(&finding.diagnostic)));
    }
}

fn subject(diagnostic: &Diagnostic) -> (Option<Span>, String) {
    (diagnostic.span, diagnostic.message.clone())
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
