//! The dependency graph, the questions that it answers, and its picture.
//!
//! [`Graph::of_stack`] takes a configuration, which [`crate::instances`] expands. [`Graph::of_other`] takes a state, a
//! plan or a tree of units. [`Picture`] shows either.

mod answers;
mod by_instance;
mod change;
mod json;
mod model;
mod order;
mod picture;
mod record;
mod secrecy;
mod units;

pub use crate::input::is_record;
pub use answers::{Cause, Inspection};
pub use change::{Action, Change};
pub use model::{Graph, Instance, Kind, Node};
pub use order::{DEFAULT_PARALLELISM, Step};
pub use picture::{Flow, Item, Memory, Picture, Rectangle, View};
pub(crate) use record::{Document, Format, RecordedInstance, ResourceChange, address_parts, is_at as is_record_at};

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::eval::{Assignments, Evaluator};
use crate::instances::{self, ExpandedDeclarations, Expansion, Options, Purpose};
use crate::modules::ModuleTree;
use crate::schema::Schemas;
use crate::source::{Code, Diagnostic, EntryKind, Sources, Workspace, counted, path};
use crate::synth::Environment;
use record::Record;
use secrecy::NodeSecrets;

/// What Terraform is told besides the configuration.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// Paths in the workspace. These files override those that Terraform reads by default.
    pub variable_files: Vec<String>,
    /// Names and values, as after `-var`. They override all files.
    pub variables: Vec<(String, String)>,
    /// The name of Terraform's workspace, if it is not `default`.
    pub workspace: Option<String>,
    /// The path of a plan or a state of this configuration. The graph then takes its instances from that file.
    pub record: Option<String>,
}

impl Settings {
    fn options(&self, purpose: Purpose) -> Options<'_> {
        let Self { variable_files, variables, workspace, .. } = self;
        Options { purpose, variable_files, variables, workspace: workspace.as_deref() }
    }
}

impl Graph {
    /// The graph of a configuration. Its diagnostics leave out those of the input and of the module tree.
    pub fn of_stack(workspace: &dyn Workspace, tree: &ModuleTree<'_>, schemas: &Schemas, settings: &Settings) -> Self {
        let mut unreadable = None;
        if let Some(file) = &settings.record {
            match Record::read(workspace, file) {
                Ok(record) => return Self::of_recorded_stack(workspace, tree, schemas, settings, record, file),
                Err(error) => unreadable = Some(error),
            }
        }
        let expansion = instances::expand(workspace, tree, schemas, settings.options(Purpose::Check));
        let declarations = ExpandedDeclarations::of(&expansion);
        let Expansion { links, cycles, given_variables, sources, mut diagnostics } = expansion;
        if let Some(error) = unreadable {
            let later = diagnostics.partition_point(|other| (other.span, &other.message) < (None, &error.message));
            diagnostics.insert(later, error);
        }

        let given = Vec::from_iter(given_variables.iter().map(String::as_str));
        let secrets = NodeSecrets::new(&links, &tree.modules, tree.secrets(schemas, &given));
        let links = model::of_blocks(links, |block| secrets.shown_value(block));
        let folder = tree.source_folder().to_owned();
        let graph = Self { links, cycles, sources, diagnostics, folder, declarations, ..Self::default() };
        let hidden = secrets.hidden_keys(&graph);
        graph.hiding_keys(hidden)
    }

    /// The blocks of a configuration, with the instances of the state or plan in `file`.
    fn of_recorded_stack(
        workspace: &dyn Workspace,
        tree: &ModuleTree<'_>,
        schemas: &Schemas,
        settings: &Settings,
        record: Record,
        file: &str,
    ) -> Self {
        let empty = Self { sources: tree.sources.clone(), folder: tree.source_folder().to_owned(), ..Self::default() };
        let mut graph = record.into_graph(empty, &tree.modules);
        graph.diagnostics.extend(graph.mismatch(tree, file));

        let stack_workspace = tree.stack.workspace(workspace);
        let evaluator = Evaluator::new(&stack_workspace, &tree.stack.folder);
        let given = Assignments::read_quietly(&evaluator, &settings.variable_files);
        let given = given.with_command_line(&settings.variables);
        let secrets = NodeSecrets::new(&graph.links, &tree.modules, tree.secrets(schemas, &given.names()));
        let hidden = &secrets.hidden_keys(&graph) | &secrecy::recorded_secret_keys(&graph, workspace, file);
        graph.hiding_keys(hidden)
    }

    /// The graph of a state, a plan, a Terragrunt tree or a Terraform Stacks configuration. `None` for any other path.
    #[cfg(feature = "internals")]
    pub fn of_other(workspace: &dyn Workspace, path: &str) -> Option<Self> {
        Self::of_other_with(workspace, path, &Environment::new())
    }

    /// Like [`Self::of_other`], with the environment that Terragrunt's `get_env` reads.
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
        units::read(workspace, path, environment).map(|graph| Self { folder, ..graph }.with_cycles())
    }

    /// An empty graph, for input that could not be read at all.
    pub fn of_nothing(sources: Sources, diagnostics: Vec<Diagnostic>) -> Self {
        Self { sources, diagnostics, ..Self::default() }
    }

    /// Warns if the state or plan in `file`, which this graph was made from, probably belongs to another stack.
    pub fn mismatch(&self, tree: &ModuleTree<'_>, file: &str) -> Option<Diagnostic> {
        let declared: BTreeSet<String> = tree.stack.config.index().into_keys().map(ToString::to_string).collect();
        let (mut all, mut staying) = (BTreeSet::new(), BTreeSet::new());
        for (index, node) in self.nodes().filter(|(_, node)| node.kind.is_work()) {
            let outermost = self.lineage(Some(index)).last().map(|top| &self[top].address);
            for Instance { change, .. } in &node.instances {
                all.extend(outermost);
                staying.extend(outermost.filter(|_| !matches!(change.action, Some(Action::Delete | Action::Forget))));
            }
        }
        // Deleted blocks are left out, because they have usually been removed from the configuration.
        let blocks = if staying.is_empty() { all } else { staying };
        let unknown = blocks.iter().filter(|block| !declared.contains(**block)).count();
        (unknown > 0 && unknown * 2 >= blocks.len()).then(|| {
            let (name, blocks) = (path::file_name(file), counted(blocks.len(), "block"));
            let message = format!("{name} does not match the configuration, which lacks {unknown} of its {blocks}.");
            Diagnostic::warning(Code::StateOrPlanMismatch, None, message, "Check that the file belongs to this stack.")
        })
    }
}
