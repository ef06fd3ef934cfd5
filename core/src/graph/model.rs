//! Nodes, edges and instances.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Index;
use std::rc::Rc;

use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use serde::{Deserialize, Serialize};

use super::{Arguments, Cycle};
use crate::config::Mode;
use crate::config::Step;
use crate::eval::Value;
use crate::hcl;
use crate::source::{Diagnostic, Location, Sources, Span};

#[derive(Debug, Default, Clone)]
pub struct Graph {
    /// An edge leads from a node to one that it depends on.
    pub(crate) links: DiGraph<Node, Edge>,
    pub cycles: Vec<Cycle>,
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    /// Its instances have actions.
    pub is_plan: bool,
    /// Where the paths in its messages start.
    pub(super) folder: String,
    /// The dependencies that a state records. They order the deletes, even where the configuration no longer has them.
    pub(super) recorded: Vec<(NodeIndex, NodeIndex)>,
    /// The keys that its instances do not show, by what stands for each.
    pub(super) hidden_keys: BTreeMap<Rc<str>, Rc<str>>,
}

#[derive(Debug, Clone)]
pub struct Node {
    /// `module.net.aws_vpc.main`
    pub address: String,
    /// Its address in its module: `aws_vpc.main`.
    pub local: String,
    pub kind: Kind,
    /// The module or folder around it.
    pub parent: Option<NodeIndex>,
    pub span: Option<Span>,
    /// Of a module, a unit or a component.
    pub source: Option<String>,
    pub instances: Vec<Instance>,
    /// Of a variable, a local value or an output, as JSON, if it is known, short and no secret.
    pub value: Option<String>,
    /// Of a variable that has one instance. It may be a secret, so it is only for evaluation.
    pub(crate) evaluated: Option<Value>,
    pub fault: Option<String>,
    /// In a graph of instances: the node that this is an instance of, and which.
    pub origin: Option<(NodeIndex, usize)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Resource,
    Data,
    Ephemeral,
    /// The whole of a module, which depends on everything in it.
    Module,
    /// A module whose inside is not known.
    RemoteModule,
    /// The `count`, `for_each` and `depends_on` of a module. Everything in the module depends on it.
    Expansion,
    Provider,
    Variable,
    Local,
    Output,
    Check,
    /// Of Terragrunt.
    Unit,
    Folder,
    /// Of Terraform Stacks.
    Component,
}

#[derive(Debug, Default, Clone)]
pub struct Edge {
    /// What causes it: `ingress.security_groups`. Empty for the edges that tie a module to its members.
    pub argument: String,
    pub span: Option<Span>,
    /// For each instance of the dependent, the keys of the instances that it reads, if those are known.
    pub picks: Vec<Option<Vec<Key>>>,
}

#[derive(Debug, Default, Clone)]
pub struct Instance {
    /// One for each module around it, and its own.
    pub keys: Vec<Key>,
    pub change: Change,
    /// Of a configuration only, and only if they were asked for.
    pub(crate) arguments: Option<Box<Arguments>>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    /// There is no `count` or `for_each`.
    None,
    Index(usize),
    Name(Rc<str>),
    /// One stands for however many there are.
    Unknown,
}

/// What a plan says of an instance. It holds the names of attributes, and never their values.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    pub action: Option<Action>,
    pub changed: Vec<String>,
    /// Those that force its replacement.
    pub forcing: Vec<String>,
    /// What happened outside Terraform, and to which attributes.
    pub drift: Option<Action>,
    pub drifted: Vec<String>,
    pub is_import: bool,
    /// Its address before the plan, if that is another.
    pub moved_from: Option<String>,
    /// Of a replacement: the old object is deleted only once the new one is there.
    pub creates_first: bool,
    /// How many objects that an earlier replacement left behind are deleted, besides what `action` says.
    pub deposed: usize,
}

/// The gravest is the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Read,
    Forget,
    Create,
    Update,
    Replace,
    Delete,
}

impl Graph {
    /// It has one instance, until it is told otherwise.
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
            evaluated: None,
            fault: None,
            origin: None,
        })
    }

    pub(crate) fn connect(&mut self, from: NodeIndex, to: NodeIndex, argument: &str, span: Option<Span>) -> EdgeIndex {
        let span = span.filter(|span| *span != Span::default());
        self.links.add_edge(from, to, Edge { argument: argument.to_owned(), span, picks: Vec::new() })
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

    /// A node, and then those around it.
    pub fn lineage(&self, node: Option<NodeIndex>) -> impl Iterator<Item = NodeIndex> {
        std::iter::successors(node, |node| self[*node].parent)
    }

    /// A node, and all that it holds.
    pub fn members(&self, whole: NodeIndex) -> BTreeSet<NodeIndex> {
        self.links.node_indices().filter(|node| self.lineage(Some(*node)).any(|around| around == whole)).collect()
    }

    /// `module.net["a"].aws_subnet.app[0]`
    pub fn instance_address(&self, node: NodeIndex, instance: &Instance) -> String {
        if self[node].origin.is_some() || instance.keys.iter().all(|key| *key == Key::None) {
            return self[node].address.clone();
        }
        let lineage = self.lineage(Some(node)).zip(instance.keys.iter().rev());
        let mut parts: Vec<String> = lineage.map(|(node, key)| format!("{}{key}", self[node].local)).collect();
        parts.reverse();
        parts.join(".")
    }
}

pub fn address(parent: Option<&Node>, local: &str, kind: Kind) -> String {
    match (parent, kind) {
        (None, _) => local.to_owned(),
        (Some(parent), Kind::Expansion) => format!("{} {local}", parent.address),
        (Some(parent), Kind::Unit | Kind::Folder) => format!("{}{local}", parent.address),
        (Some(parent), _) => format!("{}.{local}", parent.address),
    }
}

pub fn without_keys(address: &str) -> String {
    let (mut plain, mut is_in_key, mut is_quoted, mut is_escaped) = (String::new(), false, false, false);
    for letter in address.chars() {
        match letter {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            '[' | ']' if !is_quoted => is_in_key = letter == '[',
            _ if !is_in_key => plain.push(letter),
            _ => {}
        }
    }
    plain
}

impl Index<NodeIndex> for Graph {
    type Output = Node;

    fn index(&self, node: NodeIndex) -> &Node {
        &self.links[node]
    }
}

impl Node {
    /// `None` if it is not known.
    pub fn count(&self) -> Option<usize> {
        (!self.instances.iter().any(|instance| instance.keys.contains(&Key::Unknown))).then_some(self.instances.len())
    }

    pub fn is_repeated(&self) -> bool {
        !matches!(self.instances.as_slice(), [only] if only.keys.iter().all(|key| *key == Key::None))
    }
}

impl Change {
    /// What it does besides its action, or what was done to it, in the words of the picture.
    pub fn marks(&self) -> impl Iterator<Item = &'static str> {
        let marks = [(self.is_import, "import"), (self.moved_from.is_some(), "move"), (self.drift.is_some(), "drift")];
        marks.into_iter().filter(|(is_on, _)| *is_on).map(|(_, mark)| mark)
    }
}

impl Instance {
    pub(super) fn new(keys: Vec<Key>, change: Change) -> Self {
        Self { keys, change, arguments: None }
    }
}

impl Kind {
    /// Whether applying it is work, which takes one of the places that `-parallelism` allows.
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

impl From<Mode> for Kind {
    fn from(mode: Mode) -> Self {
        match mode {
            Mode::Managed => Self::Resource,
            Mode::Data => Self::Data,
            Mode::Ephemeral => Self::Ephemeral,
        }
    }
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Forget => "forget",
            Self::Create => "create",
            Self::Update => "update",
            Self::Replace => "replace",
            Self::Delete => "delete",
        }
    }

    pub fn sign(self) -> &'static str {
        match self {
            Self::Read => "≤",
            Self::Forget => "·",
            Self::Create => "+",
            Self::Update => "~",
            Self::Replace => "±",
            Self::Delete => "−",
        }
    }
}

impl Key {
    /// From a state's `index_key`.
    pub(crate) fn of_stored(index_key: &serde_json::Value) -> Self {
        let index = index_key.as_u64().map(|index| Self::Index(index as usize));
        index.or(index_key.as_str().map(|name| Self::Name(name.into()))).unwrap_or(Self::None)
    }

    /// As an index spells it.
    pub(crate) fn text(&self) -> Option<Rc<str>> {
        match self {
            Self::None | Self::Unknown => None,
            Self::Index(index) => Some(index.to_string().into()),
            Self::Name(name) => Some(name.clone()),
        }
    }

    pub(crate) fn of_step(step: &Step) -> Option<Self> {
        let index = step.as_position().map(|position| Self::Index(position as usize));
        index.or(step.as_key().map(|name| Self::Name(name.into())))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None | Self::Unknown => Ok(()),
            Self::Index(index) => write!(formatter, "[{index}]"),
            Self::Name(name) => write!(formatter, "[\"{}\"]", hcl::write::escape_quoted(name)),
        }
    }
}
