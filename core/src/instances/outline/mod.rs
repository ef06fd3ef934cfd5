//! The first pass: a node for each block and an edge for each reference, as Terraform makes them.

mod calls;
mod edges;
mod nodes;

use std::collections::BTreeMap;

use petgraph::graph::NodeIndex;

pub use calls::{Call, CallId, Calls, output_name};
pub use edges::Selectors;
pub use nodes::Declared;

use super::block::BlockGraph;
use crate::config::{Address, Body, Declaration};
use crate::modules::Module;
use crate::source::{Code, Diagnostic, limits};
use nodes::Nodes;

/// The syntax that each node and edge was made from.
#[derive(Default)]
pub struct Outline<'a> {
    pub calls: Calls<'a>,
    /// The blocks that have an address.
    pub declared: BTreeMap<NodeIndex, Declared<'a>>,
    /// The call that each provider configuration is in, and its body.
    pub providers: BTreeMap<NodeIndex, (CallId, &'a Body)>,
    pub selectors: Selectors<'a>,
}

/// `modules` starts with the root. The result is empty if there are no modules, or too many blocks.
pub fn build<'a>(modules: &'a [Module], diagnostics: &mut Vec<Diagnostic>) -> (BlockGraph, Outline<'a>) {
    if node_count(modules, 0, &mut BTreeMap::new()) > limits::GRAPH_NODES {
        let message = format!("This stack has more than {} nodes.", limits::GRAPH_NODES);
        diagnostics.push(Diagnostic::error(Code::GraphTooLarge, None, message, "Draw one of its modules."));
        return Default::default();
    }
    let Nodes { mut links, calls, declared, providers } = Nodes::of(modules);
    let selectors = edges::connect(&mut links, &calls, diagnostics);
    (links, Outline { calls, declared, providers, selectors })
}

impl<'a> Outline<'a> {
    /// The body of the block with this address in a call.
    pub fn body(&self, call: CallId, address: &Address) -> Option<&'a Body> {
        Some(self.declared.get(self.calls[call].nodes.get(address)?)?.body)
    }
}

/// Counts the nodes of one call of a module. The counts are cached, because the calls can double at every level.
fn node_count(modules: &[Module], position: usize, counted: &mut BTreeMap<usize, usize>) -> usize {
    let Some(module) = modules.get(position) else { return 0 };
    if let Some(count) = counted.get(&position) {
        return *count;
    }
    let nodes_of = |block: &Declaration| {
        usize::from(block.address().is_some() || block.provider_name().is_some()) + block.scoped_data().count()
    };
    let own = module.config.declarations.iter().map(nodes_of).sum();
    let inner = module.calls.values().flatten().map(|called| node_count(modules, *called, counted));
    let count = inner.fold(own, usize::saturating_add);
    *counted.entry(position).or_insert(count)
}
