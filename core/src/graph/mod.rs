//! What depends on what: the graph, the answers that it gives, and its picture.
//!
//! [`Graph::of_stack`] takes a configuration, and [`Graph::of_other`] anything else. [`Picture`] shows either.

mod answers;
mod arguments;
mod build;
mod cycles;
mod expand;
mod instances;
mod json;
mod model;
mod order;
mod picture;
mod record;
mod secrecy;
mod units;

pub use crate::input::is_record;
pub use answers::{Cause, Inspection};
pub(crate) use arguments::{Arguments, CONTENT_HASH};
pub use cycles::Cycle;
pub use model::{Action, Change, Edge, Graph, Instance, Key, Kind, Node, without_keys};
pub use order::{DEFAULT_PARALLELISM, Step};
pub use picture::{Flow, Item, Memory, Picture, Rectangle, View};
pub(crate) use record::{Document, Format, RecordedInstance, ResourceChange, address_parts, is_at as is_record_at};

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::eval::{Assignments, Evaluator};
use crate::modules::ModuleTree;
use crate::schema::Schemas;
use crate::source::{Code, Diagnostic, EntryKind, Severity, Sources, Workspace, path};
use crate::synth::Environment;
use record::Record;
use secrecy::NodeSecrets;

/// What Terraform is told besides the configuration.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// Paths in the workspace. They come after the files that Terraform reads unasked.
    pub variable_files: Vec<String>,
    /// Names and values, as after `-var`. They come last.
    pub variables: Vec<(String, String)>,
    /// The name of Terraform's workspace, if it is not `default`.
    pub workspace: Option<String>,
    /// The path of a plan or a state of this configuration. The instances are then its own.
    pub record: Option<String>,
}

impl Graph {
    /// Its diagnostics leave out those of the input and the tree.
    pub fn of_stack(workspace: &dyn Workspace, tree: &ModuleTree<'_>, schemas: &Schemas, settings: &Settings) -> Self {
        Self::expanded(workspace, tree, schemas, settings, false)
    }

    /// With `has_arguments`, each instance of a resource, a remote module or a provider gets its [`Arguments`],
    /// and no key is hidden.
    pub(crate) fn expanded(
        workspace: &dyn Workspace,
        tree: &ModuleTree<'_>,
        schemas: &Schemas,
        settings: &Settings,
        has_arguments: bool,
    ) -> Self {
        // A program's files do not lie in the folder of its stack.
        let program = tree.sources.files().next().filter(|_| tree.stack.is_evaluated());
        let folder = program.map_or(&*tree.stack.folder, |file| path::parent(&file.path)).to_owned();
        let mut graph = Self { sources: tree.sources.clone(), folder, ..Self::default() };
        let stack_workspace = tree.stack.workspace(workspace);
        let evaluator = Evaluator::new(&stack_workspace, &tree.stack.folder).with_terms(has_arguments);
        if let Some(file) = &settings.record {
            match Record::read(workspace, file) {
                Ok(record) => {
                    let mut graph = record.into_graph(graph, &tree.modules);
                    graph.diagnostics.extend(graph.mismatch(tree, file));
                    let files = Assignments::read(
                        &evaluator,
                        &settings.variable_files,
                        &mut Sources::default(),
                        &mut Vec::new(),
                    );
                    let given =
                        files.names().into_iter().chain(settings.variables.iter().map(|(name, _)| name.as_str()));
                    let secrets =
                        NodeSecrets::new(&graph, &tree.modules, tree.secrets(schemas, &Vec::from_iter(given)));
                    let hidden = &secrets.hidden_keys(&graph) | &secrecy::recorded_secret_keys(&graph, workspace, file);
                    return graph.hiding_keys(hidden);
                }
                Err(diagnostic) => graph.diagnostics.push(diagnostic),
            }
        }
        let Self { sources, diagnostics, .. } = &mut graph;
        let mut assignments = Assignments::read(&evaluator, &settings.variable_files, sources, diagnostics);
        let declared = tree.stack.config.declarations.iter().filter(|it| it.keyword() == "variable");
        let declared = BTreeSet::from_iter(declared.filter_map(|it| Some(it.address()?.name())));
        // A migration gives both of its sides the same files.
        if !tree.has_syntax_errors() && !has_arguments {
            diagnostics.extend(assignments.undeclared(&declared));
        }
        for (name, text) in &settings.variables {
            assignments.assign(name, text);
            if !declared.contains(name.as_str()) && !tree.has_syntax_errors() {
                // A program's stacks are all given the same values, and another may have this variable.
                let severity = if tree.stack.synthesis.is_some() { Severity::Warning } else { Severity::Error };
                let message = format!("There is no variable {name}.");
                let diagnostic = Diagnostic::new(
                    Code::ValueForUndeclaredVariable,
                    severity,
                    None,
                    message,
                    "Declare it, or leave its value out.",
                );
                diagnostics.push(diagnostic.suggesting(crate::source::closest(name, declared.iter().copied())));
            }
        }

        let outline = build::build(&mut graph, &tree.modules);
        let workspace_name = settings.workspace.as_deref().unwrap_or("default");
        let secrets = &NodeSecrets::new(&graph, &tree.modules, tree.secrets(schemas, &assignments.names()));
        let given = expand::Given { evaluator, assignments, workspace_name, schemas, secrets, has_arguments };
        expand::expand(&mut graph, &outline, &given);
        let hidden = if has_arguments { BTreeSet::new() } else { secrets.hidden_keys(&graph) };
        graph.hiding_keys(hidden).finish()
    }

    /// The graph of a state, a plan, a Terragrunt tree or a Terraform Stacks configuration. `None` if it is none.
    pub fn of_other(workspace: &dyn Workspace, path: &str) -> Option<Self> {
        Self::of_other_with(workspace, path, &Environment::new())
    }

    /// Terragrunt's `get_env` reads the environment.
    pub fn of_other_with(workspace: &dyn Workspace, path: &str, environment: &Environment) -> Option<Self> {
        if record::is_at(workspace, path) {
            return Some(match Record::read(workspace, path) {
                Ok(record) => {
                    let graph = record.into_graph(Self::default(), &[]);
                    let hidden = secrecy::recorded_secret_keys(&graph, workspace, path);
                    graph.hiding_keys(hidden)
                }
                Err(diagnostic) => Self::of_nothing(Sources::default(), vec![diagnostic]),
            });
        }
        let folder = if workspace.kind(path) == Some(EntryKind::File) { path::parent(path) } else { path }.to_owned();
        units::read(workspace, path, environment).map(|graph| Self { folder, ..graph }.finish())
    }

    /// For input that could not be read at all.
    pub fn of_nothing(sources: Sources, diagnostics: Vec<Diagnostic>) -> Self {
        Self { sources, diagnostics, ..Self::default() }
    }

    /// A warning if this graph of the state or plan in `file` is likely to be of another stack.
    pub fn mismatch(&self, tree: &ModuleTree<'_>, file: &str) -> Option<Diagnostic> {
        let declared: BTreeSet<String> = tree.stack.config.index().into_keys().map(ToString::to_string).collect();
        let (mut all, mut staying) = (BTreeSet::new(), BTreeSet::new());
        for (index, node) in self.nodes().filter(|(_, node)| node.kind.is_work()) {
            let outermost = self.lineage(Some(index)).last().map(|it| &self[it].address);
            for Instance { change, .. } in &node.instances {
                all.extend(outermost);
                staying.extend(outermost.filter(|_| !matches!(change.action, Some(Action::Delete | Action::Forget))));
            }
        }
        // What a plan deletes has mostly been taken out of the configuration.
        let blocks = if staying.is_empty() { all } else { staying };
        let unknown = blocks.iter().filter(|block| !declared.contains(**block)).count();
        (unknown > 0 && unknown * 2 >= blocks.len()).then(|| {
            let (name, blocks) = (path::file_name(file), crate::source::counted(blocks.len(), "block"));
            let message = format!("{name} does not match the configuration, which lacks {unknown} of its {blocks}.");
            Diagnostic::warning(Code::StateOrPlanMismatch, None, message, "Check that it is of this stack.")
        })
    }

    fn finish(mut self) -> Self {
        self.cycles = cycles::find(&self);
        let diagnostics: Vec<Diagnostic> = self.cycles.iter().map(|cycle| cycle.diagnostic(&self)).collect();
        self.diagnostics.extend(diagnostics);
        self.diagnostics.sort_by(|left, right| (left.span, &left.message).cmp(&(right.span, &right.message)));
        self.diagnostics.dedup();
        self
    }
}
