//! The nodes that a focus or a search asks for. An address works whether blocks or instances are drawn.

use std::collections::BTreeSet;

use petgraph::Direction;
use petgraph::graph::NodeIndex;

use super::view::View;
use crate::graph::{Graph, Node};
use crate::instances::without_keys;

/// A search adds at most this many nodes to the picture. One that finds more is probably still being typed.
const MOST_ADDED: usize = 40;

pub struct Subject {
    pub focus: Option<Focus>,
    pub found: BTreeSet<NodeIndex>,
    /// These nodes are drawn even if the view hides their kind, and no module around them is folded for size.
    pub wanted: BTreeSet<NodeIndex>,
}

pub struct Focus {
    pub address: String,
    /// The nodes with that address, and all nodes inside them.
    pub members: BTreeSet<NodeIndex>,
    /// The members, the nodes that they need, and the nodes that need them.
    pub related: BTreeSet<NodeIndex>,
}

impl Subject {
    /// `graph` is `blocks`, or the graph of their instances.
    pub fn new(blocks: &Graph, graph: &Graph, view: &View, words: &str) -> Self {
        let all = || graph.nodes().map(|(index, _)| index);
        let is_match = matcher(words);
        let is_found = |(index, node): &(NodeIndex, &Node)| {
            is_match(&node.address) || is_match(&blocks[block_of(graph, *index)].address)
        };
        let found = BTreeSet::from_iter(graph.nodes().filter(is_found).map(|(index, _)| index));
        let is_drawn =
            |node: &NodeIndex| view.values || graph[*node].kind.is_work() || graph[*node].kind.is_container();
        let adds = found.len() <= MOST_ADDED || !found.iter().any(is_drawn);
        let mut wanted = BTreeSet::from_iter(found.iter().copied().take(if adds { MOST_ADDED } else { 0 }));

        let focus = view.focus.as_ref().and_then(|address| {
            let exact = graph.find(address);
            // Since the focus was set, a key may have been hidden or shown, or the instance may have been removed.
            let block = exact.map(|node| block_of(graph, node));
            let block =
                block.or_else(|| self::block(blocks, address)).or_else(|| blocks.find(&without_keys(address)))?;
            let is_own = |node: &NodeIndex| exact.map_or(block_of(graph, *node) == block, |exact| exact == *node);
            let own = BTreeSet::from_iter(all().filter(is_own));
            let is_inside = |node: &NodeIndex| graph.lineage(Some(*node)).any(|around| own.contains(&around));
            let members = BTreeSet::from_iter(all().filter(is_inside));
            let related = if own.is_empty() {
                let related_blocks = related(blocks, &blocks.members(block));
                all().filter(|node| related_blocks.contains(&block_of(graph, *node))).collect()
            } else {
                related(graph, &members)
            };
            wanted.extend(own);
            Some(Focus { address: address.clone(), members, related })
        });
        Self { focus, found, wanted }
    }

    /// Whether the focus leaves a node in the picture.
    pub fn keeps(&self, node: NodeIndex) -> bool {
        self.focus.as_ref().is_none_or(|focus| focus.related.contains(&node)) || self.wanted.contains(&node)
    }
}

/// The block that has this address, or an instance with it.
pub fn block(blocks: &Graph, address: &str) -> Option<NodeIndex> {
    blocks.find(address).or_else(|| {
        let block = blocks.find(&without_keys(address))?;
        blocks[block]
            .instances
            .iter()
            .any(|instance| blocks.instance_address(block, instance) == address)
            .then_some(block)
    })
}

/// A node's position in the graph of blocks.
pub fn block_of(graph: &Graph, node: NodeIndex) -> NodeIndex {
    graph[node].origin.map_or(node, |(block, _)| block)
}

pub fn finds_only_instances(blocks: &Graph, words: &str) -> bool {
    let is_match = matcher(words);
    let has_match = |(index, node): (NodeIndex, &Node)| {
        node.instances.iter().any(|instance| is_match(&blocks.instance_address(index, instance)))
    };
    !words.trim().is_empty()
        && !blocks.nodes().any(|(_, node)| is_match(&node.address))
        && blocks.nodes().any(has_match)
}

/// Matches the addresses that contain all the words. An empty search matches nothing.
fn matcher(words: &str) -> impl Fn(&str) -> bool + use<> {
    let words = words.trim().to_lowercase();
    move |address| !words.is_empty() && words.split_whitespace().all(|word| address.to_lowercase().contains(word))
}

fn related(graph: &Graph, members: &BTreeSet<NodeIndex>) -> BTreeSet<NodeIndex> {
    &graph.reach(members, Direction::Outgoing) | &graph.reach(members, Direction::Incoming)
}
