//! The picture of a view of a graph, and its forms: SVG, DOT and Mermaid.

mod label;
mod layout;
mod outline;
mod subject;
mod svg;
mod text;
mod view;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use petgraph::Direction;
use petgraph::graph::NodeIndex;
use serde::{Deserialize, Serialize};

pub use layout::{Flow, Memory, Rectangle};
pub use view::View;

use super::{Graph, Step};
use crate::source::{Code, Diagnostic, closest, limits};
use outline::Outline;
use subject::Subject;

pub struct Picture {
    blocks: Rc<Graph>,
    /// `blocks`, or the graph of their instances.
    graph: Rc<Graph>,
    outline: Outline,
    subject: Subject,
    flow: Option<Flow>,
    /// The reasons why the picture differs from the view that was asked for.
    pub diagnostics: Vec<Diagnostic>,
}

/// A node as it is drawn. The SVG marks it with `data-item`, and an edge's ends with `data-from` and `data-to`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub address: String,
    pub area: Rectangle,
    /// Whether a module or a folder is folded. `None` for any other node.
    pub is_folded: Option<bool>,
}

impl Picture {
    pub fn new(blocks: Rc<Graph>, view: &View) -> Self {
        Self::with_search(blocks, view, "")
    }

    /// Also shows the nodes that have these words in their address, even if the view leaves them out.
    pub fn with_search(blocks: Rc<Graph>, view: &View, words: &str) -> Self {
        let blocks = view.show_keys.then(|| blocks.with_all_keys()).flatten().map_or(blocks, Rc::new);
        let mut diagnostics = Vec::new();
        let has_instances = view.instances || subject::finds_only_instances(&blocks, words);
        let instances =
            has_instances.then(|| blocks.of_instances().map_err(|warning| diagnostics.push(warning)).ok()).flatten();
        let graph = instances.map_or_else(|| blocks.clone(), Rc::new);
        let subject = Subject::new(&blocks, &graph, view, words);
        let mut outline = Outline::new(&graph, &blocks, view, &subject);
        if outline.entries.len() > limits::PICTURE_NODES {
            let message = format!("The picture would have more than {} nodes.", limits::PICTURE_NODES);
            diagnostics.push(Diagnostic::error(
                Code::PictureTooLarge,
                None,
                message,
                "Fold modules, show blocks, or focus on a node.",
            ));
            outline = Outline::default();
        }
        Self { blocks, graph, outline, subject, flow: view.flow, diagnostics }
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The diagnostics of the graph and of the picture. The limit on a picture's size applies only if it is drawn.
    pub fn all_diagnostics(&self, is_drawn: bool) -> Vec<Diagnostic> {
        let own = self.diagnostics.iter().filter(|diagnostic| is_drawn || !diagnostic.is_error());
        self.blocks.diagnostics.iter().chain(own).cloned().collect()
    }

    /// Fails if the view names an address that no node has.
    pub fn check_addresses(&self, view: &View) -> Result<(), String> {
        let mut named = view.focus.iter().chain(&view.fold_exceptions);
        let Some(address) =
            named.find(|address| self.graph.find(address).is_none() && subject::block(&self.blocks, address).is_none())
        else {
            return Ok(());
        };
        let near = closest(address, self.graph.nodes().map(|(_, node)| node.address.as_str()));
        Err(match near {
            Some(near) => format!("there is no node {address}; did you mean {near}?"),
            None => format!("there is no node {address}"),
        })
    }

    pub fn blocks(&self) -> &Graph {
        &self.blocks
    }

    /// The address of the focus, and the nodes that it stands for. `None` if there is no focus, or no node has its
    /// address.
    pub fn focus(&self) -> Option<(&str, &BTreeSet<NodeIndex>)> {
        self.subject.focus.as_ref().map(|focus| (focus.address.as_str(), &focus.members))
    }

    /// Whether modules are folded for no other reason than the size of the graph.
    pub fn is_folded_for_size(&self) -> bool {
        self.outline.is_folded_for_size
    }

    /// Sets the flow, for example to the one that a [`Memory`] has.
    pub fn with_flow(self, flow: Flow) -> Self {
        Self { flow: Some(flow), ..self }
    }

    /// Draws SVG for a page that has the styles. The items that `memory` knows keep their places, and `memory` is
    /// updated.
    pub fn draw(&self, memory: &mut Memory) -> (String, Vec<Item>) {
        let drawing = layout::lay_out(&self.graph, &self.outline, self.flow, memory);
        let items = self.outline.entries.iter().zip(&drawing.areas).map(|(entry, area)| Item {
            address: self.graph[entry.node].address.clone(),
            area: *area,
            is_folded: self.graph[entry.node].kind.is_container().then_some(!entry.is_open),
        });
        (svg::write(&self.graph, &self.outline, &drawing, false), items.collect())
    }

    /// Draws SVG that includes its styles, for a file of its own.
    pub fn svg(&self, memory: &mut Memory) -> String {
        svg::write(&self.graph, &self.outline, &layout::lay_out(&self.graph, &self.outline, self.flow, memory), true)
    }

    pub fn dot(&self) -> String {
        text::dot(&self.graph, &self.outline, self.flow())
    }

    pub fn mermaid(&self) -> String {
        text::mermaid(&self.graph, &self.outline, self.flow())
    }

    fn flow(&self) -> Flow {
        self.flow.unwrap_or_else(|| layout::best_flow(&self.graph, &self.outline))
    }

    /// The node with this address. Failing that, the first instance of a block's address, or the block of an
    /// instance's.
    pub fn find(&self, address: &str) -> Option<NodeIndex> {
        self.graph.find(address).or_else(|| {
            let block = subject::block(&self.blocks, address)?;
            self.graph.nodes().map(|(index, _)| index).find(|index| subject::block_of(&self.graph, *index) == block)
        })
    }

    /// The item that shows a node, or the folded module that hides it.
    pub fn item_of(&self, node: NodeIndex) -> Option<usize> {
        self.outline.item_of.get(&node).copied()
    }

    /// The items that a node needs, and the items that need it. Both sets include the node's own item.
    pub fn related_items(&self, node: NodeIndex) -> [BTreeSet<usize>; 2] {
        let members = self.graph.members(node);
        [Direction::Outgoing, Direction::Incoming].map(|direction| {
            self.graph.reach(&members, direction).into_iter().filter_map(|other| self.item_of(other)).collect()
        })
    }

    /// The items of the nodes that the search has found, or of the folded modules that hide them.
    pub fn found(&self) -> BTreeSet<usize> {
        let item = |node: &NodeIndex| self.graph.lineage(Some(*node)).find_map(|around| self.item_of(around));
        self.subject.found.iter().filter_map(item).collect()
    }

    /// The items of each wave.
    pub fn wave_items(&self, waves: &[Vec<Step>]) -> Vec<Vec<usize>> {
        let copies: BTreeMap<Step, NodeIndex> =
            self.graph.nodes().filter_map(|(index, node)| Some((node.origin?, index))).collect();
        let item = |step: &Step| self.item_of(copies.get(step).copied().unwrap_or(step.0));
        waves.iter().map(|wave| wave.iter().filter_map(item).collect()).collect()
    }
}
