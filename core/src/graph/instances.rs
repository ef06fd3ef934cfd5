//! From the graph of blocks to the graph of their instances.

use std::collections::BTreeMap;

use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::model::address;
use super::{Change, Edge, Graph, Instance, Key, Node};
use crate::source::{Code, Diagnostic, limits};

impl Graph {
    /// One node for each instance. An edge leads to the instances that it reads, or to all if that is not known.
    pub fn of_instances(&self) -> Result<Self, Diagnostic> {
        let mut graph = Self { sources: self.sources.clone(), is_plan: self.is_plan, ..Self::default() };
        // For each node, its copies by their keys.
        let mut copies: BTreeMap<NodeIndex, BTreeMap<&[Key], NodeIndex>> = BTreeMap::new();
        for (index, node) in self.nodes() {
            for (position, instance) in node.instances.iter().enumerate() {
                let Some((key, outer)) = instance.keys.split_last() else { continue };
                let parent = node.parent.and_then(|parent| copies.get(&parent)?.get(outer).copied());
                let local = format!("{}{key}", node.local);
                let keys = vec![if instance.keys.contains(&Key::Unknown) { Key::Unknown } else { Key::None }];
                let copy = graph.links.add_node(Node {
                    address: address(parent.map(|parent| &graph[parent]), &local, node.kind),
                    local,
                    kind: node.kind,
                    parent,
                    span: node.span,
                    source: node.source.clone(),
                    instances: vec![Instance::new(keys, instance.change.clone())],
                    value: node.value.clone(),
                    evaluated: None,
                    fault: node.fault.clone(),
                    origin: Some((index, position)),
                });
                copies.entry(index).or_default().insert(&instance.keys, copy);
            }
        }
        for edge in self.links.edge_references() {
            let (Some(dependents), Some(needed)) = (copies.get(&edge.source()), copies.get(&edge.target())) else {
                continue;
            };
            let shared = self.shared_depth(edge.source(), edge.target());
            for (position, instance) in self[edge.source()].instances.iter().enumerate() {
                let Some((&from, outer)) = dependents.get(&*instance.keys).zip(instance.keys.get(..shared)) else {
                    continue;
                };
                for to in read_instances(needed, outer, edge.weight().picks.get(position).and_then(Option::as_deref)) {
                    let Edge { argument, span, .. } = edge.weight();
                    graph.connect(from, to, argument, *span);
                }
                if graph.links.edge_count() > limits::GRAPH_EDGES {
                    let message = format!("The instances have more than {} edges.", limits::GRAPH_EDGES);
                    return Err(Diagnostic::warning(
                        Code::TooManyEdges,
                        None,
                        message,
                        "The blocks are shown instead.",
                    ));
                }
            }
        }
        graph.cycles = super::cycles::find(&graph);
        Ok(graph)
    }

    /// How many modules hold both. A module holds itself.
    fn shared_depth(&self, left: NodeIndex, right: NodeIndex) -> usize {
        let holds_right = |around: &NodeIndex| self.lineage(Some(right)).any(|other| other == *around);
        self.lineage(Some(left)).filter(|around| self[*around].kind.is_container()).filter(holds_right).count()
    }

    /// Gives these nodes one instance in each instance of their module.
    pub(super) fn repeat_with_modules(&mut self, is_chosen: impl Fn(NodeIndex) -> bool) {
        for node in self.links.node_indices().filter(|node| is_chosen(*node)) {
            let Some(module) = self[node].parent else { continue };
            let inside = |outer: &Instance| {
                Instance::new(outer.keys.iter().cloned().chain([Key::None]).collect(), Change::default())
            };
            self.links[node].instances = self[module].instances.iter().map(inside).collect();
        }
    }
}

/// Those of a node's instances that lie in the same instance of the modules around, and that are picked.
fn read_instances(instances: &BTreeMap<&[Key], NodeIndex>, outer: &[Key], picks: Option<&[Key]>) -> Vec<NodeIndex> {
    let under = |keys: &[Key]| -> Vec<NodeIndex> {
        let range = instances.range::<[Key], _>((std::ops::Bound::Included(keys), std::ops::Bound::Unbounded));
        range.take_while(|(other, _)| other.starts_with(keys)).map(|(_, copy)| *copy).collect()
    };
    let picked = picks.into_iter().flatten().flat_map(|key| under(&[outer, std::slice::from_ref(key)].concat()));
    let mut picked: Vec<NodeIndex> = picked.collect();
    picked.dedup();
    // An index may lead into the value of a lone instance.
    if picked.is_empty() { under(outer) } else { picked }
}
