//! Which nodes a view shows, and the edges that are left between them.

use std::collections::{BTreeMap, BTreeSet};

use fixedbitset::FixedBitSet;
use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use super::subject::{Subject, block_of};
use super::view::View;
use crate::graph::order::condense;
use crate::graph::{Graph, Kind};
use crate::source::limits;

/// A hidden node is shown anyway if it would take more than this many edges to bypass it.
const MOST_BRIDGES: usize = 2_000;

/// Modules are opened only to the depth at which the picture has at most this many items.
const MOST_READABLE: usize = 40;

#[derive(Default)]
pub struct Outline {
    /// A box comes before the entries inside it. An item is a position in this list.
    pub entries: Vec<Entry>,
    pub links: Vec<Link>,
    pub item_of: BTreeMap<NodeIndex, usize>,
    pub is_folded_for_size: bool,
}

pub struct Entry {
    pub node: NodeIndex,
    pub parent: Option<usize>,
    /// Whether it is a box with other items in it.
    pub is_open: bool,
    /// The nodes that it stands for: itself, and all that it holds.
    pub nodes: Vec<NodeIndex>,
    pub is_in_cycle: bool,
}

pub struct Link {
    pub from: usize,
    pub to: usize,
    pub is_in_cycle: bool,
}

/// For each pair of nodes, whether their edge is part of a cycle.
type Bridges = BTreeMap<(NodeIndex, NodeIndex), bool>;

impl Outline {
    pub fn new(graph: &Graph, blocks: &Graph, view: &View, subject: &Subject) -> Self {
        let is_kept = |node: NodeIndex| subject.keeps(node);
        let certain = graph.cycles.iter().enumerate().filter(|(_, cycle)| cycle.is_certain);
        let cycle_of = certain.flat_map(|(at, cycle)| cycle.members.iter().map(move |member| (*member, at))).collect();
        let mut selection = Selection { graph, cycle_of, shown: BTreeSet::new() };
        let is_wanted = |index: NodeIndex| {
            let is_marked = graph[index].fault.is_some()
                || selection.cycle_of.contains_key(&index)
                || subject.wanted.contains(&index);
            let kind = graph[index].kind;
            view.values || is_marked || kind.is_work() || kind.is_container() || kind == Kind::Expansion
        };
        selection.shown = graph.links.node_indices().filter(|node| is_kept(*node) && is_wanted(*node)).collect();
        let bridges = selection.bridge(&is_kept);

        let needed: BTreeSet<NodeIndex> = selection.shown.iter().flat_map(|node| graph.lineage(Some(*node))).collect();
        let open_depth = (!view.folds_all && !view.unfolds_all).then(|| open_depth(graph, &needed)).flatten();
        let around_wanted =
            BTreeSet::from_iter(subject.wanted.iter().flat_map(|node| graph.lineage(graph[*node].parent)));
        let is_folded = |module: NodeIndex| {
            let (own, block) = (&graph[module].address, &blocks[block_of(graph, module)].address);
            let is_exception =
                view.fold_exceptions.contains(own) != (block != own && view.fold_exceptions.contains(block));
            let is_asked_for =
                view.unfolded.contains(own) || view.unfolded.contains(block) || around_wanted.contains(&module);
            view.folds_all != is_exception
                || !is_asked_for && open_depth.is_some_and(|depth| graph.lineage(Some(module)).count() > depth)
        };
        let mut outline = Self { is_folded_for_size: open_depth.is_some(), ..Self::default() };
        outline.add_entries(&selection, needed, &is_folded);
        if outline.entries.len() <= limits::PICTURE_NODES {
            outline.add_links(graph, &bridges, view.all_edges);
        }
        outline
    }

    /// The entries that a link leads from and to.
    #[expect(clippy::indexing_slicing, reason = "`add_links` makes links only between the items of this outline")]
    pub fn ends(&self, link: &Link) -> [&Entry; 2] {
        [&self.entries[link.from], &self.entries[link.to]]
    }

    fn add_entries(
        &mut self,
        Selection { graph, cycle_of, .. }: &Selection<'_>,
        needed: BTreeSet<NodeIndex>,
        is_folded: &dyn Fn(NodeIndex) -> bool,
    ) {
        for index in needed {
            let parent = graph[index].parent.and_then(|parent| self.item_of.get(&parent).copied());
            let around = parent.and_then(|parent| self.entries.get_mut(parent));
            let is_folded = around.as_ref().is_some_and(|around| is_folded(around.node));
            if let Some(parent) = parent.filter(|_| is_folded || graph[index].kind == Kind::Expansion) {
                self.item_of.insert(index, parent);
                continue;
            }
            if let Some(around) = around {
                around.is_open = true;
            }
            self.item_of.insert(index, self.entries.len());
            self.entries.push(Entry { node: index, parent, is_open: false, nodes: Vec::new(), is_in_cycle: false });
        }
        for node in graph.links.node_indices() {
            let items: BTreeSet<usize> =
                graph.lineage(Some(node)).filter_map(|around| self.item_of.get(&around).copied()).collect();
            for (item, is_own) in items.into_iter().map(|item| (item, self.item_of.get(&node) == Some(&item))) {
                let Some(holder) = self.entries.get_mut(item) else { continue };
                holder.nodes.push(node);
                holder.is_in_cycle |= is_own && cycle_of.contains_key(&node);
            }
        }
    }

    fn add_links(&mut self, graph: &Graph, bridges: &Bridges, all_edges: bool) {
        // An open box has separate vertices for its start and its end. Otherwise everything inside would look like one
        // cycle.
        let mut ends: DiGraph<usize, bool> = DiGraph::new();
        let (mut known, mut edges) = (BTreeMap::new(), BTreeMap::new());
        let mut end = |node: NodeIndex| {
            let item = *self.item_of.get(&node)?;
            let is_start = graph[node].kind == Kind::Expansion && self.entries.get(item)?.is_open;
            Some(*known.entry((item, is_start)).or_insert_with(|| ends.add_node(item)))
        };
        for (&(from, to), is_in_cycle) in bridges {
            if let Some(pair) = end(from).zip(end(to)).filter(|(start, finish)| start != finish || from == to) {
                *edges.entry(pair).or_default() |= *is_in_cycle;
            }
        }
        ends.extend_with_edges(edges.iter().map(|(&(from, to), is_in_cycle)| (from, to, *is_in_cycle)));
        let implied = if all_edges { BTreeSet::new() } else { implied_edges(&ends) };

        let holds = |outer: usize, inner: usize| {
            std::iter::successors(self.entries.get(inner), |entry| self.entries.get(entry.parent?))
                .any(|entry| entry.parent == Some(outer))
        };
        let mut links: BTreeMap<(usize, usize), bool> = BTreeMap::new();
        for (&(from, to), is_in_cycle) in
            edges.iter().filter(|(pair, is_in_cycle)| **is_in_cycle || !implied.contains(pair))
        {
            let is_own_start = from != to && ends[from] == ends[to];
            if !is_own_start && !holds(ends[from], ends[to]) && !holds(ends[to], ends[from]) {
                *links.entry((ends[from], ends[to])).or_default() |= is_in_cycle;
            }
        }
        self.links = links.into_iter().map(|((from, to), is_in_cycle)| Link { from, to, is_in_cycle }).collect();
    }
}

/// The number of levels of modules that can be open in a readable picture. `None` if all can.
fn open_depth(graph: &Graph, needed: &BTreeSet<NodeIndex>) -> Option<usize> {
    let mut levels: BTreeMap<usize, usize> = BTreeMap::new();
    for node in needed.iter().filter(|node| graph[**node].kind.is_work() || graph[**node].kind.is_container()) {
        *levels.entry(graph.lineage(graph[*node].parent).count()).or_default() += 1;
    }
    let mut items = 0;
    // A module that is alone on its level stays open, because one folded box would show nothing.
    levels.into_iter().find_map(|(depth, count)| {
        let is_lone = items == depth;
        items += count;
        (items > MOST_READABLE && !is_lone).then(|| depth.saturating_sub(1))
    })
}

struct Selection<'a> {
    graph: &'a Graph,
    cycle_of: BTreeMap<NodeIndex, usize>,
    shown: BTreeSet<NodeIndex>,
}

impl Selection<'_> {
    /// The edges between shown nodes. A path through hidden nodes becomes one edge.
    fn bridge(&mut self, is_kept: &dyn Fn(NodeIndex) -> bool) -> Bridges {
        let (links, mut bridges) = (&self.graph.links, Bridges::new());
        let groups = condense(links);
        // A hidden node in a possible cycle could not be bridged in one pass.
        let cycles = groups.node_weights().filter(|members| members.len() > 1);
        self.shown.extend(cycles.flatten().filter(|member| is_kept(**member)));
        let mut beyond: BTreeMap<NodeIndex, BTreeSet<NodeIndex>> = BTreeMap::new();
        for &node in groups.node_weights().flatten().filter(|node| is_kept(**node)) {
            // The needs of a module's hidden members matter only if something waits for the whole module.
            let is_awaited =
                || links.edges_directed(node, Direction::Incoming).any(|edge| !edge.weight().argument.is_empty());
            let passes_hidden = self.graph[node].kind != Kind::Module || is_awaited();
            let mut targets = BTreeSet::new();
            for needed in links.neighbors(node) {
                match beyond.get(&needed) {
                    Some(further) => targets.extend(further.iter().filter(|_| passes_hidden)),
                    None => targets.extend(self.shown.contains(&needed).then_some(needed)),
                }
            }
            let dependents = links.neighbors_directed(node, Direction::Incoming).count();
            if !self.shown.contains(&node) && (targets.len() < 2 || dependents * targets.len() <= MOST_BRIDGES) {
                beyond.insert(node, targets);
                continue;
            }
            self.shown.insert(node);
            let cycle = self.cycle_of.get(&node);
            bridges
                .extend(targets.into_iter().map(|to| ((node, to), cycle.is_some() && cycle == self.cycle_of.get(&to))));
        }
        bridges
    }
}

/// The edges whose ends are also joined by a longer path.
fn implied_edges<N, E>(graph: &DiGraph<N, E>) -> BTreeSet<(NodeIndex, NodeIndex)> {
    let groups = condense(graph);
    let mut group_of = graph.map(|_, _| 0, |_, _| ());
    // For each group, the groups that it reaches. They all come before it.
    let mut reached = groups.map(|_, _| FixedBitSet::new(), |_, ()| ());
    let mut implied = BTreeSet::new();
    for group in groups.node_indices() {
        let mut further = FixedBitSet::with_capacity(group.index() + 1);
        groups.neighbors(group).for_each(|needed| further.union_with(&reached[needed]));
        groups[group].iter().for_each(|member| group_of[*member] = group.index());
        let edges = groups[group].iter().flat_map(|member| graph.edges(*member));
        implied.extend(
            edges.filter(|edge| further.contains(group_of[edge.target()])).map(|edge| (edge.source(), edge.target())),
        );
        further.extend(groups.neighbors(group).map(NodeIndex::index));
        reached[group] = further;
    }
    implied
}
