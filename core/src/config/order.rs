//! Orders declarations that have lost their author's order, because the library sorts its JSON by type and name.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;

use super::{Address, Config, Declaration, Kind, Mode};

impl Config {
    /// Each declaration comes after what it uses, and those of one construct stay together where that allows.
    pub fn sort_for_reading(&mut self) {
        let index = self.index();
        let uses = |declaration: &Declaration| {
            let addresses = if follows_its_uses(declaration) { declaration.dependencies() } else { Vec::new() };
            addresses.iter().filter_map(|address| index.get(address).copied()).collect()
        };
        let mut roots = Vec::from_iter(self.declarations.iter().enumerate());
        roots.sort_by_cached_key(|(_, declaration)| (section(declaration), self.construct_of(declaration)));
        let needs = self.declarations.iter().map(uses).collect();
        self.reorder(needs_first(needs, roots.into_iter().map(|(position, _)| position)));
    }

    fn construct_of(&self, declaration: &Declaration) -> &[String] {
        let path = declaration.address().and_then(|address| self.construct_paths.get(address));
        path.and_then(|path| path.split_last()).map_or(&[], |(_, parents)| parents)
    }
}

/// The positions in the order of `roots`, except that each comes after its `needs`, as far as cycles allow.
pub fn needs_first(needs: Vec<Vec<usize>>, roots: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut graph: DiGraph<(), ()> = DiGraph::new();
    let nodes = Vec::from_iter(needs.iter().map(|_| graph.add_node(())));
    for (node, mut needed) in nodes.into_iter().zip(needs) {
        needed.sort_unstable();
        needed.dedup();
        graph.extend_with_edges(needed.into_iter().map(|position| (node, NodeIndex::new(position))));
    }
    let (mut search, mut order) = (DfsPostOrder::empty(&graph), Vec::new());
    for root in roots {
        search.move_to(NodeIndex::new(root));
        order.extend(std::iter::from_fn(|| search.next(&graph)).map(NodeIndex::index));
    }
    order
}

fn follows_its_uses(declaration: &Declaration) -> bool {
    matches!(declaration.address(), Some(Address::Local(_) | Address::Resource(_) | Address::Module(_)))
}

fn section(declaration: &Declaration) -> u8 {
    match &declaration.kind {
        Kind::Settings | Kind::Provider(_) | Kind::Named(Address::Variable(_)) => 0,
        Kind::Named(Address::Local(_)) => 1,
        // A data source is placed just before its first use. An unused one comes after the resources.
        Kind::Named(Address::Resource(resource)) if resource.mode != Mode::Managed => 3,
        Kind::Named(Address::Resource(_) | Address::Module(_)) => 2,
        _ => 4,
    }
}
