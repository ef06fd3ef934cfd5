//! Turns the graph of blocks into the graph of their instances.

use std::collections::BTreeMap;

use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::model::address;
use super::{Graph, Instance, Node};
use crate::instances::{Dependency, Key, find_cycles};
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
                    let Dependency { argument, span, .. } = edge.weight();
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
        graph.cycles = find_cycles(&graph.links);
        Ok(graph)
    }

    /// The number of modules that contain both nodes. A module contains itself.
    fn shared_depth(&self, left: NodeIndex, right: NodeIndex) -> usize {
        let holds_right = |around: &NodeIndex| self.lineage(Some(right)).any(|other| other == *around);
        self.lineage(Some(left)).filter(|around| self[*around].kind.is_container()).filter(holds_right).count()
    }
}

/// The instances of a node that an edge reads: those that it picks, within the module instance that has the keys
/// `outer`.
fn read_instances(instances: &BTreeMap<&[Key], NodeIndex>, outer: &[Key], picks: Option<&[Key]>) -> Vec<NodeIndex> {
    let under = |keys: &[Key]| -> Vec<NodeIndex> {
        let range = instances.range::<[Key], _>((std::ops::Bound::Included(keys), std::ops::Bound::Unbounded));
        range.take_while(|(other, _)| other.starts_with(keys)).map(|(_, copy)| *copy).collect()
    };
    let picked = picks.into_iter().flatten().flat_map(|key| under(&[outer, std::slice::from_ref(key)].concat()));
    let mut picked: Vec<NodeIndex> = picked.collect();
    picked.dedup();
    // If no instance has a picked key, the index may select a part of a single instance's value.
    if picked.is_empty() { under(outer) } else { picked }
}
