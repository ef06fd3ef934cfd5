//! The order of an apply and of a destroy, if every operation took the same time.

use std::collections::VecDeque;
use std::num::NonZeroUsize;

use petgraph::Direction;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use super::{Action, Graph, Instance, Kind};
use crate::source::Diagnostic;

/// Terraform's.
pub const DEFAULT_PARALLELISM: NonZeroUsize = NonZeroUsize::MIN.saturating_add(9);

#[derive(Debug, Default, Clone)]
pub struct Order {
    /// In waves. Each starts when the one before has ended.
    pub apply: Vec<Vec<Step>>,
    pub destroy: Vec<Vec<Step>>,
    /// Each waits for the one before, so no parallelism makes an apply shorter.
    pub longest_chain: Vec<NodeIndex>,
}

/// A node, and which of its instances.
pub type Step = (NodeIndex, usize);

/// Each node is the members of one cycle, or one node that is in none. What is needed comes first.
pub type Condensation = DiGraph<Vec<NodeIndex>, ()>;

impl Graph {
    /// An instance waits for all instances of the blocks that it depends on, so this is for the graph of blocks.
    pub fn order(&self, parallelism: NonZeroUsize) -> Order {
        // An error among units may hide an edge, and no order is better than a wrong one.
        if self.diagnostics.iter().any(Diagnostic::is_error) && self.nodes().any(|(_, node)| node.kind == Kind::Unit) {
            return Order::default();
        }
        let groups = condense(&self.links);
        let is_applied = |kind: Kind, instance: &Instance| match instance.change.action {
            None => kind.is_work() && !self.is_plan,
            Some(action) => action != Action::Delete,
        };
        let is_destroyed = |kind: Kind, instance: &Instance| match instance.change.action {
            None => kind.is_work() && !self.is_plan && !matches!(kind, Kind::Data | Kind::Ephemeral),
            Some(action) => action >= Action::Replace,
        };
        let steps = |is_chosen: &dyn Fn(Kind, &Instance) -> bool| {
            let of_node = |node: &NodeIndex| {
                let instances = self[*node].instances.iter().enumerate();
                instances
                    .filter(|(_, it)| is_chosen(self[*node].kind, it))
                    .map(|(at, _)| (*node, at))
                    .collect::<Vec<_>>()
            };
            groups.map(|_, members| members.iter().flat_map(of_node).collect::<Vec<Step>>(), |_, ()| ())
        };
        let applied = steps(&is_applied);
        Order {
            apply: waves(&applied, Direction::Outgoing, parallelism.get()),
            destroy: waves(&steps(&is_destroyed), Direction::Incoming, parallelism.get()),
            longest_chain: longest_chain(&applied),
        }
    }
}

/// petgraph's own keeps neither this order nor the nodes' indices.
pub fn condense<N, E>(graph: &DiGraph<N, E>) -> Condensation {
    let mut groups = Condensation::new();
    let mut group_of = graph.map(|_, _| NodeIndex::end(), |_, _| ());
    for mut members in kosaraju_scc(graph) {
        members.sort();
        let group = NodeIndex::new(groups.node_count());
        members.iter().for_each(|member| group_of[*member] = group);
        groups.add_node(members);
    }
    let edges = graph.edge_references().map(|edge| (group_of[edge.source()], group_of[edge.target()]));
    let mut edges: Vec<(NodeIndex, NodeIndex)> = edges.filter(|(from, to)| from != to).collect();
    edges.sort_unstable();
    edges.dedup();
    groups.extend_with_edges(edges);
    groups
}

/// A group waits for those that lie in the direction `awaited` from it.
fn waves(groups: &DiGraph<Vec<Step>, ()>, awaited: Direction, parallelism: usize) -> Vec<Vec<Step>> {
    // For each group, the groups that it still waits for, and then its own steps that are not done.
    let mut left = groups.map(|group, _| groups.neighbors_directed(group, awaited).count(), |_, ()| ());
    let mut ready: Vec<NodeIndex> = groups.node_indices().filter(|group| left[*group] == 0).collect();
    let (mut done, mut queue, mut waves) = (Vec::new(), VecDeque::new(), Vec::new());
    loop {
        let mut arrived = Vec::new();
        while !ready.is_empty() || !done.is_empty() {
            for group in ready.drain(..) {
                left[group] = groups[group].len();
                arrived.extend(groups[group].iter().map(|step| (*step, group)));
                done.extend(groups[group].is_empty().then_some(group));
            }
            for waiting in done.drain(..).flat_map(|group| groups.neighbors_directed(group, awaited.opposite())) {
                left[waiting] -= 1;
                ready.extend((left[waiting] == 0).then_some(waiting));
            }
        }
        arrived.sort_unstable();
        queue.extend(arrived);
        if queue.is_empty() {
            return waves;
        }
        let wave = queue.drain(..parallelism.min(queue.len())).map(|(step, group)| {
            left[group] -= 1;
            done.extend((left[group] == 0).then_some(group));
            step
        });
        waves.push(wave.collect());
    }
}

fn longest_chain(groups: &DiGraph<Vec<Step>, ()>) -> Vec<NodeIndex> {
    // For each group, the length of the longest chain that ends there, and the group before it.
    let mut chains = groups.map(|_, _| (0, None), |_, ()| ());
    for group in groups.node_indices() {
        let before = groups.neighbors(group).max_by_key(|needed| chains[*needed].0);
        chains[group] = (before.map_or(0, |before| chains[before].0) + usize::from(!groups[group].is_empty()), before);
    }
    let last = groups.node_indices().rev().max_by_key(|group| chains[*group].0);
    let backwards = std::iter::successors(last, |group| chains[*group].1);
    let mut chain: Vec<NodeIndex> = backwards.filter_map(|group| Some(groups[group].first()?.0)).collect();
    chain.reverse();
    chain
}
