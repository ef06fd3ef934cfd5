//! The order of an apply and of a destroy, if every operation took the same time.

use std::collections::{BTreeSet, VecDeque};
use std::num::NonZeroUsize;

use petgraph::Direction;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use super::{Action, Change, Graph, Instance, Kind};
use crate::source::Diagnostic;

/// Terraform's default for `-parallelism`.
pub const DEFAULT_PARALLELISM: NonZeroUsize = NonZeroUsize::MIN.saturating_add(9);

#[derive(Debug, Default, Clone)]
pub struct Order {
    /// The steps in waves. Each wave starts when the one before it has ended.
    pub apply: Vec<Vec<Step>>,
    /// For a plan, the operations of each step of `apply`. A replacement is two steps, a `delete` and a `create`.
    pub operations: Vec<Vec<Vec<&'static str>>>,
    pub destroy: Vec<Vec<Step>>,
    /// The longest chain of nodes that each wait for the one before. No parallelism makes an apply shorter than this.
    pub longest_chain: Vec<NodeIndex>,
}

/// A node, and the position of one of its instances.
pub type Step = (NodeIndex, usize);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Task {
    step: Step,
    /// Whether it deletes the instance's old object.
    deletes: bool,
}

/// A graph in which each node holds the members of one cycle, or one node that is in no cycle. A node comes after those
/// that it needs.
pub type Condensation = DiGraph<Vec<NodeIndex>, ()>;

impl Graph {
    /// Call this on the graph of blocks, because an instance waits for all instances of the blocks that it depends on.
    pub fn order(&self, parallelism: NonZeroUsize) -> Order {
        // An error among units may hide an edge, and it is safer to give no order than a wrong one.
        let lacks_edges =
            self.diagnostics.iter().any(Diagnostic::is_error) && self.nodes().any(|(_, node)| node.kind == Kind::Unit);
        if lacks_edges || self.cycles.iter().any(|cycle| cycle.is_certain) {
            return Order::default();
        }
        let is_destroyed = |kind: Kind, change: &Change| match change.action {
            None => kind.is_work() && !self.is_plan && !matches!(kind, Kind::Data | Kind::Ephemeral),
            Some(action) => action >= Action::Replace,
        };
        let destroyed = self
            .links
            .map(|node, _| self.tasks(node, true, |kind, change| is_destroyed(kind, change).into()), |_, _| ());
        let applied = merge_cycles(&self.applied_tasks());
        let apply = waves(&applied, Direction::Outgoing, parallelism.get());
        let steps =
            |waves: &[Vec<Task>]| waves.iter().map(|wave| wave.iter().map(|task| task.step).collect()).collect();
        let operations = |&Task { step: (node, at), deletes }: &Task| match self[node].instances.get(at) {
            Some(instance) if !deletes => instance.change.operations(),
            _ => vec![Action::Delete.name()],
        };
        Order {
            operations: apply
                .iter()
                .filter(|_| self.is_plan)
                .map(|wave| wave.iter().map(operations).collect())
                .collect(),
            apply: steps(&apply),
            destroy: steps(&waves(&merge_cycles(&destroyed), Direction::Incoming, parallelism.get())),
            longest_chain: longest_chain(&applied),
        }
    }

    /// The address of the instance that a step of [`Self::order`] is about.
    pub fn step_address(&self, (node, position): Step) -> String {
        match self[node].instances.get(position) {
            Some(instance) => self.instance_address(node, instance),
            None => self[node].address.clone(),
        }
    }

    /// The tasks of an apply, with an edge to each task that must come first. In a plan, each node has a second vertex
    /// for its deletes.
    fn applied_tasks(&self) -> DiGraph<Vec<Task>, ()> {
        let is_applied =
            |kind: Kind, change: &Change| if self.is_plan { !change.operations().is_empty() } else { kind.is_work() };
        let mut tasks = self
            .links
            .map(|node, _| self.tasks(node, false, |kind, change| is_applied(kind, change).into()), |_, _| ());
        if !self.is_plan {
            return tasks;
        }
        for node in self.links.node_indices() {
            tasks.add_node(
                self.tasks(node, true, |_, change| {
                    usize::from(change.action >= Some(Action::Replace)) + change.deposed
                }),
            );
        }
        let deletes = |node: NodeIndex| NodeIndex::new(self.links.node_count() + node.index());
        let written = self.links.edge_references().map(|edge| (edge.source(), edge.target()));
        let needs = if self.recorded.is_empty() { written.collect() } else { self.recorded.clone() };
        tasks.extend_with_edges(needs.iter().map(|&(dependent, needed)| (deletes(needed), deletes(dependent))));

        // An object is deleted before its neighbours change, unless `create_before_destroy` makes that wait for them.
        let creates_first =
            |node: &NodeIndex| self[*node].instances.iter().any(|instance| instance.change.creates_first);
        let mut pending = Vec::from_iter(self.links.node_indices().filter(creates_first).map(deletes));
        let mut late = BTreeSet::from_iter(pending.iter().copied());
        while let Some(vertex) = pending.pop() {
            pending.extend(tasks.neighbors_directed(vertex, Direction::Incoming).filter(|next| late.insert(*next)));
        }
        let neighbours = needs.iter().flat_map(|&(one, other)| [(one, other), (other, one)]);
        for (changed, deleted) in neighbours.chain(self.links.node_indices().map(|node| (node, node))) {
            let deleted = deletes(deleted);
            if !tasks[changed].is_empty() && !tasks[deleted].is_empty() {
                let (from, to) = if late.contains(&deleted) { (deleted, changed) } else { (changed, deleted) };
                tasks.add_edge(from, to, ());
            }
        }
        tasks
    }

    /// The tasks of a node. `count` gives the number of tasks for each instance.
    fn tasks(&self, node: NodeIndex, deletes: bool, count: impl Fn(Kind, &Change) -> usize) -> Vec<Task> {
        let tasks = |(at, instance): (usize, &Instance)| {
            std::iter::repeat_n(Task { step: (node, at), deletes }, count(self[node].kind, &instance.change))
        };
        self[node].instances.iter().enumerate().flat_map(tasks).collect()
    }
}

fn merge_cycles(tasks: &DiGraph<Vec<Task>, ()>) -> DiGraph<Vec<Task>, ()> {
    condense(tasks).map(|_, members| members.iter().flat_map(|member| &tasks[*member]).copied().collect(), |_, ()| ())
}

/// petgraph's own `condensation` keeps neither this order nor the indices of the nodes.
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

/// Schedules the tasks. A group waits for its neighbours in the direction `awaited`.
fn waves(groups: &DiGraph<Vec<Task>, ()>, awaited: Direction, parallelism: usize) -> Vec<Vec<Task>> {
    // For each group, this first counts the groups that it still waits for, and then its own tasks that are not done.
    let mut left = groups.map(|group, _| groups.neighbors_directed(group, awaited).count(), |_, ()| ());
    let mut ready: Vec<NodeIndex> = groups.node_indices().filter(|group| left[*group] == 0).collect();
    let (mut done, mut queue, mut waves) = (Vec::new(), VecDeque::new(), Vec::new());
    loop {
        let mut arrived = Vec::new();
        while !ready.is_empty() || !done.is_empty() {
            for group in ready.drain(..) {
                left[group] = groups[group].len();
                arrived.extend(groups[group].iter().map(|task| (*task, group)));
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
        let wave = queue.drain(..parallelism.min(queue.len())).map(|(task, group)| {
            left[group] -= 1;
            done.extend((left[group] == 0).then_some(group));
            task
        });
        waves.push(wave.collect());
    }
}

fn longest_chain(groups: &DiGraph<Vec<Task>, ()>) -> Vec<NodeIndex> {
    // For each group, the length of the longest chain that ends there, and the group before it.
    let mut chains = groups.map(|_, _| (0, None), |_, ()| ());
    for group in groups.node_indices() {
        let before = groups.neighbors(group).max_by_key(|needed| chains[*needed].0);
        chains[group] = (before.map_or(0, |before| chains[before].0) + usize::from(!groups[group].is_empty()), before);
    }
    let last = groups.node_indices().rev().max_by_key(|group| chains[*group].0);
    let backwards = std::iter::successors(last, |group| chains[*group].1);
    let mut chain: Vec<NodeIndex> = backwards.filter_map(|group| Some(groups[group].first()?.step.0)).collect();
    chain.reverse();
    chain
}
