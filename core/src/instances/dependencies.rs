//! Dependency edges, and the walks that work on any graph of them.

use std::collections::BTreeSet;

use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};

use super::key::Key;
use crate::source::Span;

/// An edge from a node to a node that it depends on.
#[derive(Debug, Default, Clone)]
pub struct Dependency {
    /// The argument that causes it, such as `ingress.security_groups`. An edge that only ties a module to its members
    /// has an empty one.
    pub argument: String,
    pub span: Option<Span>,
    /// For each instance of the dependent, the keys of the instances that it reads, if those are known.
    pub picks: Vec<Option<Vec<Key>>>,
}

/// What the walks need to know about a node.
pub trait Vertex {
    /// The whole address, such as `module.net.aws_vpc.main`.
    fn address(&self) -> &str;

    /// The address inside the parent, such as `aws_vpc.main`.
    fn local(&self) -> &str;

    fn parent(&self) -> Option<NodeIndex>;

    /// Whether an apply runs an operation for it.
    fn is_work(&self) -> bool;

    /// Whether it is a module whose content is not known.
    fn is_remote_module(&self) -> bool;
}

impl Dependency {
    pub fn new(argument: &str, span: Option<Span>) -> Self {
        Self { argument: argument.to_owned(), span: span.filter(|span| *span != Span::default()), picks: Vec::new() }
    }
}

/// A node and then its ancestors, the innermost first.
pub fn lineage<N: Vertex>(links: &DiGraph<N, Dependency>, node: Option<NodeIndex>) -> impl Iterator<Item = NodeIndex> {
    std::iter::successors(node, |node| links[*node].parent())
}

/// The address of the instance with these keys, such as `module.net["a"].aws_subnet.app[0]`.
pub fn instance_address<N: Vertex>(links: &DiGraph<N, Dependency>, node: NodeIndex, keys: &[Key]) -> String {
    if keys.iter().all(|key| *key == Key::None) {
        return links[node].address().to_owned();
    }
    let with_keys = lineage(links, Some(node)).zip(keys.iter().rev());
    let mut parts: Vec<String> = with_keys.map(|(node, key)| format!("{}{key}", links[node].local())).collect();
    parts.reverse();
    parts.join(".")
}

/// These nodes, and all nodes that edges lead to from them in one direction.
pub fn reach<N>(
    links: &DiGraph<N, Dependency>,
    start: &BTreeSet<NodeIndex>,
    direction: Direction,
) -> BTreeSet<NodeIndex> {
    let (mut reached, mut pending) = (start.clone(), Vec::from_iter(start.iter().copied()));
    while let Some(node) = pending.pop() {
        pending.extend(links.neighbors_directed(node, direction).filter(|next| reached.insert(*next)));
    }
    reached
}
