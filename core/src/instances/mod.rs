//! Expands a configuration: its modules, `count`, `for_each` and local values.
//!
//! [`expand`] is the entry point. It gives each block with its dependencies and its instances. On request, each
//! instance also has its arguments, each as a value or as a term over what only an apply can know.
//!
//! It works in two passes. [`outline`] finds the blocks and the references between them, and evaluates nothing.
//! [`expander`] then evaluates the blocks in dependency order.

mod block;
mod cycles;
mod declarations;
mod dependencies;
mod expander;
mod expansion;
mod key;
mod options;
mod outline;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

pub use block::{Arguments, Block, BlockGraph, BlockKind, CONTENT_HASH, Instance};
pub use cycles::{Cycle, find_cycles, report_cycles};
pub use declarations::ExpandedDeclarations;
pub use dependencies::{Dependency, Vertex, instance_address, lineage, reach};
pub use expansion::Expansion;
pub use key::{Key, without_keys};
pub use options::{Options, Purpose};

use crate::eval::{Assignments, Evaluator};
use crate::modules::{Module, ModuleTree};
use crate::schema::Schemas;
use crate::source::{Code, Diagnostic, Severity, Sources, Workspace, closest};

/// Expands a stack. The result's diagnostics leave out those of the input and of the module tree.
pub fn expand(workspace: &dyn Workspace, tree: &ModuleTree<'_>, schemas: &Schemas, options: Options<'_>) -> Expansion {
    let (mut sources, mut diagnostics) = (tree.sources.clone(), Vec::new());
    let workspace = tree.stack.workspace(workspace);
    let has_arguments = options.purpose == Purpose::Compare;
    let evaluator = Evaluator::new(&workspace, &tree.stack.folder).with_terms(has_arguments);
    let assignments = read_assignments(&evaluator, tree, options, &mut sources, &mut diagnostics);
    let given_variables = assignments.names();

    let (mut links, outline) = outline::build(&tree.modules, &mut diagnostics);
    let secrets = has_arguments.then(|| tree.secrets(schemas, &given_variables));
    let inputs = expander::Inputs {
        evaluator: &evaluator,
        assignments: &assignments,
        schemas,
        workspace_name: options.workspace.unwrap_or("default"),
        mode: secrets.as_ref().map_or(expander::Mode::Check, expander::Mode::Compare),
    };
    diagnostics.extend(expander::expand(&mut links, &outline, inputs));
    diagnostics.extend(evaluator.exhaustion());

    let cycles = find_cycles(&links);
    report_cycles(&links, &cycles, &sources, tree.source_folder(), &mut diagnostics);
    let given_variables = given_variables.into_iter().map(str::to_owned).collect();
    Expansion { links, cycles, given_variables, sources, diagnostics }
}

/// Runs only the first pass, for a caller that learns the instances elsewhere. Each block has one instance.
pub fn unexpanded(modules: &[Module], diagnostics: &mut Vec<Diagnostic>) -> BlockGraph {
    outline::build(modules, diagnostics).0
}

/// Reads the values of the root module's variables, and reports each value whose variable is not declared.
fn read_assignments(
    evaluator: &Evaluator<'_>,
    tree: &ModuleTree<'_>,
    options: Options<'_>,
    sources: &mut Sources,
    diagnostics: &mut Vec<Diagnostic>,
) -> Assignments {
    let assignments = Assignments::read(evaluator, options.variable_files, sources, diagnostics);
    let assignments = assignments.with_command_line(options.variables);
    // The declaration may be in a block that could not be read.
    if tree.has_syntax_errors() {
        return assignments;
    }
    let variables = tree.stack.config.declarations.iter().filter(|declaration| declaration.keyword() == "variable");
    let declared = BTreeSet::from_iter(variables.filter_map(|variable| Some(variable.address()?.name())));
    // Both sides of a comparison get the same files, so the other side may declare the variable.
    if options.purpose == Purpose::Check {
        diagnostics.extend(assignments.undeclared(&declared));
    }
    // All stacks of a program get the same values, so another stack may declare the variable.
    let severity = if tree.stack.synthesis.is_some() { Severity::Warning } else { Severity::Error };
    for (name, _) in options.variables.iter().filter(|(name, _)| !declared.contains(name.as_str())) {
        let (message, remedy) = (format!("There is no variable {name}."), "Declare it, or leave its value out.");
        let diagnostic = Diagnostic::new(Code::ValueForUndeclaredVariable, severity, None, message, remedy);
        diagnostics.push(diagnostic.suggesting(closest(name, declared.iter().copied())));
    }
    assignments
}
