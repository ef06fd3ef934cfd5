//! Finds the errors, warnings and hints that a stack has, without running Terraform.

mod calls;
mod expressions;
mod features;
mod finding;
mod functions;
mod hints;
mod outputs;
mod portability;
mod reach;
mod references;
mod report;
mod schemas;
mod values;

pub use finding::{Finding, Rule};
pub use report::Report;

use crate::config;
use crate::eval::Evaluator;
use crate::graph::Graph;
use crate::instances::ExpandedDeclarations;
use crate::modules::{Module, ModuleTree};
use crate::schema::{self, Schemas};
use crate::source::MemoryWorkspace;
use expressions::{Failures, Stage};
use portability::Releases;
use report::{unexplained, without_repeats};
use schemas::{StackSchemas, Validation};
use values::ModuleValues;

/// How much of a stack's folders the workspace has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Files {
    /// The workspace has every file that Terraform would find.
    All,
    /// The workspace has only the files that a user has pasted or dropped so far.
    Some,
}

/// `graph` must be the graph of `tree`. It brings what the expander has found.
pub fn check(tree: &ModuleTree<'_>, graph: &Graph, schemas: &Schemas, files: Files) -> Report {
    let (requires, portability) = portability::check(tree, schemas);
    let no_files = MemoryWorkspace::default();
    let stack = Stack {
        tree,
        schemas: StackSchemas::new(tree, schemas),
        releases: Releases::of(tree),
        expanded: &graph.declarations,
        evaluator: Evaluator::new(&no_files, ""),
    };
    let missing = if files == Files::All { calls::missing_modules(tree) } else { Vec::new() };
    let modules = tree.modules.iter().enumerate();
    let of_modules = Vec::from_iter(modules.flat_map(|(position, module)| stack.check_module(module, position == 0)));
    let mut passes = vec![
        hints::check(tree),
        Rule::Language.findings(tree.diagnostics.clone()),
        Rule::Language.findings(calls::check(tree)),
        Rule::Language.findings(missing),
        Rule::Schema.findings(stack.schemas.notices()),
        Rule::Portability.findings(portability),
        Rule::Graph.findings(unexplained(&graph.diagnostics, of_modules.iter().flatten())),
    ];
    passes.extend(of_modules);
    let mut findings = without_repeats(passes);
    findings.sort_by_key(|finding| finding.diagnostic.span.map(|span| graph.sources.origin(span)));
    Report { findings, requires }
}

/// What the checks of a stack's modules share.
struct Stack<'a> {
    tree: &'a ModuleTree<'a>,
    schemas: StackSchemas<'a>,
    releases: Releases,
    expanded: &'a ExpandedDeclarations,
    evaluator: Evaluator<'a>,
}

impl Stack<'_> {
    /// The findings of each pass over the module.
    fn check_module(&self, module: &Module, is_root: bool) -> [Vec<Finding>; 3] {
        let (mut config, schemas) = (module.config.clone(), self.schemas.for_module(&module.config));
        schema::conform(&mut config, &schemas);
        let values = ModuleValues::new(&config, self.expanded, &self.evaluator);
        let validation = Validation { values: &values, releases: self.releases };

        let mut failures = Failures::of(&config, self.releases);
        let is_synthesized = is_root && self.tree.stack.synthesis.is_some();
        failures.add(Rule::Language, Stage::Lookup, config::latent_references(&config, is_synthesized));
        let called = |name: &str| calls::called(self.tree, module, name);
        failures.add(Rule::Language, Stage::Evaluation, outputs::errors(&config, called, self.expanded));
        for missing in schema::missing_attributes(&config, &schemas, &validation) {
            let stage = if missing.is_static { Stage::Lookup } else { Stage::Evaluation };
            failures.add(Rule::Schema, stage, [(missing.expr, missing.diagnostic)]);
        }

        [
            failures.findings(&values),
            Rule::Language.findings(references::misplaced(&config)),
            Rule::Schema.findings(schema::check_blocks(&config, &schemas, &validation)),
        ]
    }
}
