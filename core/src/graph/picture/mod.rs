//! The part of a graph that a person asks to see, and its forms: SVG, DOT and Mermaid.

mod label;
mod layout;
mod outline;
mod subject;
mod svg;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use petgraph::Direction;
use petgraph::graph::NodeIndex;
use serde::{Deserialize, Serialize};

pub use layout::{Flow, Memory, Rectangle};

use super::{Graph, Step};
use crate::source::{Code, Diagnostic, limits};
use outline::Outline;
use subject::Subject;

#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    /// A node for each instance, instead of each block.
    pub instances: bool,
    /// Variables, local values, outputs, providers and checks too.
    pub values: bool,
    /// Also the edges that a longer way implies.
    pub all_edges: bool,
    /// Also the keys of instances that may be secrets.
    pub show_keys: bool,
    pub folds_all: bool,
    /// The addresses of the modules that are folded, or with `folds_all`, of those that are not.
    pub fold_exceptions: BTreeSet<String>,
    /// Otherwise the modules of a large graph are folded too, except for those in `unfolded`.
    pub unfolds_all: bool,
    pub unfolded: BTreeSet<String>,
    /// Only the node of this address, what it needs, and what needs it.
    pub focus: Option<String>,
    /// Otherwise it takes the one that fits a screen better.
    pub flow: Option<Flow>,
}

pub struct Picture {
    blocks: Rc<Graph>,
    /// `blocks`, or the graph of their instances.
    graph: Rc<Graph>,
    outline: Outline,
    subject: Subject,
    flow: Option<Flow>,
    /// Why it is not quite the view that was asked for.
    pub diagnostics: Vec<Diagnostic>,
}

/// A node as it is drawn. The SVG marks it with `data-item`, and an edge's ends with `data-from` and `data-to`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub address: String,
    pub area: Rectangle,
    /// `None` unless it holds other nodes.
    pub is_folded: Option<bool>,
}

impl View {
    /// With just the modules of these addresses folded, or `all`, or `none`.
    /// Without any, a large graph is folded if it `is_drawn` here, and left whole for other programs.
    pub fn folding(addresses: &[String], is_drawn: bool) -> Self {
        let folds_all = addresses.iter().any(|address| address == "all");
        Self {
            folds_all,
            unfolds_all: !is_drawn || !addresses.is_empty(),
            fold_exceptions: addresses.iter().filter(|it| !folds_all && *it != "none").cloned().collect(),
            ..Self::default()
        }
    }

    /// Whatever the size of the graph. What is set for a block holds for its instances, until one is set itself.
    pub fn set_folded(&mut self, address: &str, is_folded: bool) {
        let block = super::without_keys(address);
        let is_inherited = block != address && self.fold_exceptions.contains(&block);
        let is_exception = (is_folded != self.folds_all) != is_inherited;
        for (set, is_member) in [(&mut self.fold_exceptions, is_exception), (&mut self.unfolded, !is_folded)] {
            _ = if is_member { set.insert(address.to_owned()) } else { set.remove(address) };
        }
    }
}

impl Picture {
    pub fn new(blocks: Rc<Graph>, view: &View) -> Self {
        Self::with_search(blocks, view, "")
    }

    /// It also shows the nodes with these words in their address that the view leaves out.
    pub fn with_search(blocks: Rc<Graph>, view: &View, words: &str) -> Self {
        let blocks = view.show_keys.then(|| blocks.with_all_keys()).flatten().map_or(blocks, Rc::new);
        let mut diagnostics = Vec::new();
        let has_instances = view.instances || subject::finds_only_instances(&blocks, words);
        let instances = has_instances.then(|| blocks.of_instances().map_err(|it| diagnostics.push(it)).ok()).flatten();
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

    /// The graph's too. What is not drawn has no limit on its size.
    pub fn all_diagnostics(&self, is_drawn: bool) -> Vec<Diagnostic> {
        let own = self.diagnostics.iter().filter(|diagnostic| is_drawn || !diagnostic.is_error());
        self.blocks.diagnostics.iter().chain(own).cloned().collect()
    }

    /// Whether every address that the view names is a node's.
    pub fn check_addresses(&self, view: &View) -> Result<(), String> {
        let mut named = view.focus.iter().chain(&view.fold_exceptions);
        let Some(address) =
            named.find(|address| self.graph.find(address).is_none() && subject::block(&self.blocks, address).is_none())
        else {
            return Ok(());
        };
        let near = crate::source::closest(address, self.graph.nodes().map(|(_, node)| node.address.as_str()));
        Err(format!("there is no node {address}{}", near.map(|it| format!("; did you mean {it}?")).unwrap_or_default()))
    }

    pub fn blocks(&self) -> &Graph {
        &self.blocks
    }

    /// Its address, and the nodes that it stands for. `None` also if the view names no node.
    pub fn focus(&self) -> Option<(&str, &BTreeSet<NodeIndex>)> {
        self.subject.focus.as_ref().map(|focus| (focus.address.as_str(), &focus.members))
    }

    /// Whether modules are folded for no other reason than the size of the graph.
    pub fn is_folded_for_size(&self) -> bool {
        self.outline.is_folded_for_size
    }

    /// For a picture whose flow a memory has decided.
    pub fn with_flow(self, flow: Flow) -> Self {
        Self { flow: Some(flow), ..self }
    }

    /// For a page that has the styles. What `memory` knows stays where it was, and it then knows this picture.
    pub fn draw(&self, memory: &mut Memory) -> (String, Vec<Item>) {
        let drawing = layout::lay_out(&self.graph, &self.outline, self.flow, memory);
        let items = self.outline.entries.iter().zip(&drawing.areas).map(|(entry, area)| Item {
            address: self.graph[entry.node].address.clone(),
            area: *area,
            is_folded: self.graph[entry.node].kind.is_container().then_some(!entry.is_open),
        });
        (svg::write(&self.graph, &self.outline, &drawing, false), items.collect())
    }

    /// A file of its own.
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

    /// The node of this address, or else the first instance of the block that has it, or the block of that instance.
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

    /// The items of what a node needs, and of what needs it. Both have its own.
    pub fn related_items(&self, node: NodeIndex) -> [BTreeSet<usize>; 2] {
        let members = self.graph.members(node);
        [Direction::Outgoing, Direction::Incoming].map(|direction| {
            self.graph.reach(&members, direction).into_iter().filter_map(|other| self.item_of(other)).collect()
        })
    }

    /// The items that show, or hide, what the search has found.
    pub fn found(&self) -> BTreeSet<usize> {
        let item = |node: &NodeIndex| self.graph.lineage(Some(*node)).find_map(|it| self.item_of(it));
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
