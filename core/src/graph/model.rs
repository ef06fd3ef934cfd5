//! Nodes, edges and instances.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;
use std::rc::Rc;

use petgraph::Direction;
use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use serde::{Deserialize, Serialize};

use super::change::Change;
use crate::instances::{self, Block, BlockGraph, BlockKind, Cycle, Dependency, ExpandedDeclarations, Key, Vertex};
use crate::source::{Diagnostic, Location, Sources, Span};

#[derive(Debug, Default, Clone)]
pub struct Graph {
    /// An edge leads from a node to one that it depends on.
    pub(crate) links: DiGraph<Node, Dependency>,
    pub cycles: Vec<Cycle>,
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether the graph is of a plan, so that its instances have actions.
    pub is_plan: bool,
    /// The folder that the paths in its messages start from.
    pub(super) folder: String,
    /// The dependencies that a state records. They order the deletes, even where the configuration no longer has them.
    pub(super) recorded: Vec<(NodeIndex, NodeIndex)>,
    /// The real key behind each placeholder that the instances show.
    pub(super) hidden_keys: BTreeMap<Rc<str>, Rc<str>>,
    /// What the expander has found for each declaration, for the checks. It hides no secret.
    pub(crate) declarations: ExpandedDeclarations,
}

#[derive(Debug, Clone)]
pub struct Node {
    /// The whole address, such as `module.net.aws_vpc.main`.
    pub address: String,
    /// The address inside the parent, such as `aws_vpc.main`.
    pub local: String,
    pub kind: Kind,
    /// The module or folder around it.
    pub parent: Option<NodeIndex>,
    pub span: Option<Span>,
    /// The source of a module, a unit or a component.
    pub source: Option<String>,
    pub instances: Vec<Instance>,
    /// The value of a variable, a local value or an output as JSON, if it is known, short and not secret.
    pub value: Option<String>,
    /// The message of the first error in the node.
    pub fault: Option<String>,
    /// In a graph of instances, the block's node in the graph of blocks, and the position among its instances.
    pub origin: Option<(NodeIndex, usize)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Resource,
    Data,
    Ephemeral,
    /// A module as a whole. It depends on everything inside it.
    Module,
    /// A module whose content is not known.
    RemoteModule,
    /// The `count`, `for_each` and `depends_on` of a module. Everything in the module depends on it.
    Expansion,
    Provider,
    Variable,
    Local,
    Output,
    Check,
    /// A unit of Terragrunt.
    Unit,
    Folder,
    /// A component of Terraform Stacks.
    Component,
}

#[derive(Debug, Default, Clone)]
pub struct Instance {
    /// One key for each module around it, the outermost first, and then its own.
    pub keys: Vec<Key>,
    pub change: Change,
}

impl Graph {
    /// Adds a node with one instance.
    pub(crate) fn add(
        &mut self,
        parent: Option<NodeIndex>,
        local: String,
        kind: Kind,
        span: Option<Span>,
    ) -> NodeIndex {
        let keys = vec![Key::None; 1 + self.lineage(parent).count()];
        self.links.add_node(Node {
            address: address(parent.map(|parent| &self[parent]), &local, kind),
            local,
            kind,
            parent,
            span: span.filter(|span| *span != Span::default()),
            source: None,
            instances: vec![Instance::new(keys, Change::default())],
            value: None,
            fault: None,
            origin: None,
        })
    }

    pub(crate) fn connect(&mut self, from: NodeIndex, to: NodeIndex, argument: &str, span: Option<Span>) -> EdgeIndex {
        self.links.add_edge(from, to, Dependency::new(argument, span))
    }

    /// Finds and reports the cycles, once all edges are there.
    pub(super) fn with_cycles(mut self) -> Self {
        self.cycles = instances::find_cycles(&self.links);
        instances::report_cycles(&self.links, &self.cycles, &self.sources, &self.folder, &mut self.diagnostics);
        self
    }

    pub fn nodes(&self) -> impl Iterator<Item = (NodeIndex, &Node)> {
        self.links.node_indices().zip(self.links.node_weights())
    }

    pub fn find(&self, address: &str) -> Option<NodeIndex> {
        self.nodes().find(|(_, node)| node.address == address).map(|(index, _)| index)
    }

    pub fn locate(&self, span: Option<Span>) -> Option<Location> {
        self.sources.locate(span?)
    }

    /// A node and then its ancestors, the innermost first.
    pub fn lineage(&self, node: Option<NodeIndex>) -> impl Iterator<Item = NodeIndex> {
        instances::lineage(&self.links, node)
    }

    /// A node and all nodes inside it.
    pub fn members(&self, whole: NodeIndex) -> BTreeSet<NodeIndex> {
        self.links.node_indices().filter(|node| self.lineage(Some(*node)).any(|around| around == whole)).collect()
    }

    /// An address such as `module.net["a"].aws_subnet.app[0]`.
    pub fn instance_address(&self, node: NodeIndex, instance: &Instance) -> String {
        match self[node].origin {
            Some(_) => self[node].address.clone(),
            None => instances::instance_address(&self.links, node, &instance.keys),
        }
    }

    /// These nodes, and all nodes that edges lead to from them in one direction.
    pub(crate) fn reach(&self, start: &BTreeSet<NodeIndex>, direction: Direction) -> BTreeSet<NodeIndex> {
        instances::reach(&self.links, start, direction)
    }
}

/// Turns the blocks of a configuration into nodes. All nodes and edges keep their indices.
pub fn of_blocks(blocks: BlockGraph, shown_value: impl Fn(&Block) -> Option<String>) -> DiGraph<Node, Dependency> {
    let instance = |instances::Instance { keys, .. }| Instance { keys, change: Change::default() };
    let node = |_, block: Block| Node {
        value: shown_value(&block),
        address: block.address,
        local: block.local,
        kind: block.kind.into(),
        parent: block.parent,
        span: block.span,
        source: block.source,
        instances: block.instances.into_iter().map(instance).collect(),
        fault: block.error,
        origin: None,
    };
    blocks.map_owned(node, |_, edge| edge)
}

/// The whole address of a node, from its address inside its parent.
pub fn address(parent: Option<&Node>, local: &str, kind: Kind) -> String {
    match (parent, kind) {
        (None, _) => local.to_owned(),
        (Some(parent), Kind::Expansion) => format!("{} {local}", parent.address),
        (Some(parent), Kind::Unit | Kind::Folder) => format!("{}{local}", parent.address),
        (Some(parent), _) => format!("{}.{local}", parent.address),
    }
}

impl Index<NodeIndex> for Graph {
    type Output = Node;

    fn index(&self, node: NodeIndex) -> &Node {
        &self.links[node]
    }
}

impl Vertex for Node {
    fn address(&self) -> &str {
        &self.address
    }

    fn local(&self) -> &str {
        &self.local
    }

    fn parent(&self) -> Option<NodeIndex> {
        self.parent
    }

    fn is_work(&self) -> bool {
        self.kind.is_work()
    }

    fn is_remote_module(&self) -> bool {
        self.kind == Kind::RemoteModule
    }
}

impl Node {
    /// The number of instances, or `None` if that is not known.
    pub fn count(&self) -> Option<usize> {
        (!self.instances.iter().any(|instance| instance.keys.contains(&Key::Unknown))).then_some(self.instances.len())
    }

    pub fn is_repeated(&self) -> bool {
        !matches!(self.instances.as_slice(), [only] if only.keys.iter().all(|key| *key == Key::None))
    }
}

impl Instance {
    pub(super) fn new(keys: Vec<Key>, change: Change) -> Self {
        Self { keys, change }
    }
}

impl Kind {
    /// Whether an apply runs an operation for it. Such an operation counts against `-parallelism`.
    pub fn is_work(self) -> bool {
        matches!(
            self,
            Self::Resource | Self::Data | Self::Ephemeral | Self::RemoteModule | Self::Unit | Self::Component
        )
    }

    pub fn is_container(self) -> bool {
        matches!(self, Self::Module | Self::Folder)
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Resource => "resource",
            Self::Data => "data source",
            Self::Ephemeral => "ephemeral resource",
            Self::Module | Self::RemoteModule | Self::Expansion => "module",
            Self::Provider => "provider",
            Self::Variable => "variable",
            Self::Local => "local value",
            Self::Output => "output",
            Self::Check => "check",
            Self::Unit => "unit",
            Self::Folder => "folder",
            Self::Component => "component",
        }
    }
}

impl From<BlockKind> for Kind {
    fn from(kind: BlockKind) -> Self {
        match kind {
            BlockKind::Resource => Self::Resource,
            BlockKind::Data => Self::Data,
            BlockKind::Ephemeral => Self::Ephemeral,
            BlockKind::Module => Self::Module,
            BlockKind::RemoteModule => Self::RemoteModule,
            BlockKind::Expansion => Self::Expansion,
            BlockKind::Provider => Self::Provider,
            BlockKind::Variable => Self::Variable,
            BlockKind::Local => Self::Local,
            BlockKind::Output => Self::Output,
            BlockKind::Check => Self::Check,
        }
    }
}
