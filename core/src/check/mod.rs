//! All that can be said against a stack without running Terraform.

mod calls;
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

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub use portability::Requires;

use crate::config;
use crate::eval::Evaluator;
use crate::graph::Graph;
use crate::modules::{Module, ModuleTree};
use crate::schema::{self, Schemas};
use crate::source::{Code, Diagnostic, MemoryWorkspace, Severity, Span};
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
    let modules = tree.modules.iter().enumerate();
    let of_modules = Vec::from_iter(modules.flat_map(|(position, module)| stack.check_module(module, position == 0)));
    let mut passes = vec![
        hints::check(tree),
        under(Rule::Language, tree.diagnostics.clone()),
        under(Rule::Language, calls::check(tree)),
        under(Rule::Language, missing),
        under(Rule::Schema, stack.schemas.notices()),
        under(Rule::Portability, portability),
        under(Rule::Graph, unexplained(&graph.diagnostics, of_modules.iter().flatten())),
    ];
    passes.extend(of_modules);
    let mut findings = without_repeats(passes);
    findings.sort_by_key(|finding| finding.diagnostic.span.map(|span| graph.sources.origin(span)));
    Report { findings, requires }
}

/// Several passes can find the same problem, and one pass can find several problems with the same code and span, such
/// as two missing arguments. So for each code and span, this keeps all findings of the pass that has the gravest one.
fn without_repeats(passes: Vec<Vec<Finding>>) -> Vec<Finding> {
    let numbered = passes.into_iter().enumerate();
    let mut all = Vec::from_iter(numbered.flat_map(|(pass, found)| found.into_iter().map(move |it| (pass, it))));
    all.sort_by_key(|(_, finding)| finding.diagnostic.severity);
    let (mut gravest_pass, mut seen) = (BTreeMap::new(), BTreeSet::new());
    all.retain(|(pass, Finding { diagnostic, .. })| {
        subject(diagnostic).is_none_or(|subject| gravest_pass.entry(subject).or_insert(*pass) == pass)
            && seen.insert(diagnostic.clone())
    });
    all.into_iter().map(|(_, finding)| finding).collect()
}

fn under(rule: Rule, diagnostics: Vec<Diagnostic>) -> Vec<Finding> {
    diagnostics.into_iter().map(|diagnostic| Finding { rule, diagnostic }).collect()
}

/// The graph tells of a whole value that fails. An error inside that value says more.
fn unexplained<'a>(of_graph: &[Diagnostic], findings: impl Iterator<Item = &'a Finding>) -> Vec<Diagnostic> {
    let errors = findings.filter(|finding| finding.diagnostic.is_error());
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
    /// The findings of each pass over the module.
    fn check_module(&self, module: &Module, is_root: bool) -> [Vec<Finding>; 3] {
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

        [
            failures.findings(&values),
            under(Rule::Language, references::misplaced(&config)),
            under(Rule::Schema, schema::check_blocks(&config, &schemas, Some(&validation))),
        ]
    }
}

impl Report {
    /// Reading an input only warns of what a conversion can carry over. This report says how grave that is, so one of
    /// each such pair goes: the warning if the report has an error, and otherwise the report's finding.
    pub fn merge_with(&mut self, of_reading: &mut Vec<Finding>) {
        let errors = self.findings.iter().filter(|finding| finding.diagnostic.is_error());
        let errors = BTreeSet::from_iter(errors.filter_map(|finding| subject(&finding.diagnostic)));
        of_reading.retain(|Finding { diagnostic, .. }| {
            diagnostic.severity != Severity::Warning || subject(diagnostic).is_none_or(|it| !errors.contains(&it))
        });
        let said = BTreeSet::from_iter(of_reading.iter().filter_map(|finding| subject(&finding.diagnostic)));
        self.findings.retain(|finding| match subject(&finding.diagnostic) {
            Some(subject) => !said.contains(&subject),
            None => of_reading.iter().all(|other| other.diagnostic != finding.diagnostic),
        });
    }
}

/// What two passes agree on when they find the same problem. Without a span, a code alone does not show that.
fn subject(diagnostic: &Diagnostic) -> Option<(Span, Code)> {
    Some((diagnostic.span?, diagnostic.code))
}

impl Rule {
    /// Advice that a team may have its reasons not to follow.
    pub const HINTS: [Self; 4] =
        [Self::LiteralSecret, Self::ProviderInModule, Self::UnprotectedData, Self::UnlockedState];

    pub fn name(self) -> &'static str {
        match self {
            Self::Language => "language",
            Self::Schema => "schema",
            Self::Graph => "graph",
            Self::Portability => "portability",
            Self::LiteralSecret => Code::LiteralSecret.name(),
            Self::ProviderInModule => Code::ProviderInModule.name(),
            Self::UnprotectedData => Code::UnprotectedData.name(),
            Self::UnlockedState => Code::UnlockedState.name(),
        }
    }
}
