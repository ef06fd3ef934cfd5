//! An order for declarations that have lost their author's, since the library sorts its JSON by type and name.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;

use super::{Address, Config, Declaration, Kind, Mode};

impl Config {
    /// Each declaration comes after what it uses, and those of one construct stay together where that allows.
    pub fn sort_for_reading(&mut self) {
        let index = self.index();
        let mut graph: DiGraph<(), ()> = DiGraph::new();
        let mut nodes: Vec<(NodeIndex, &Declaration)> =
            self.declarations.iter().map(|declaration| (graph.add_node(()), declaration)).collect();
        for (node, declaration) in nodes.iter().filter(|(_, declaration)| follows_its_uses(declaration)) {
            let mut used: Vec<usize> =
                declaration.dependencies().iter().filter_map(|address| index.get(address).copied()).collect();
            used.sort_unstable();
            used.dedup();
            for position in used {
                graph.add_edge(*node, NodeIndex::new(position), ());
            }
        }

        nodes.sort_by_key(|(_, declaration)| (section(declaration), self.construct_of(declaration)));
        let mut ranks = vec![0; nodes.len()];
        let (mut search, mut next_rank) = (DfsPostOrder::empty(&graph), 0..);
        for (node, _) in nodes {
            search.move_to(node);
            while let Some(rank) = search.next(&graph).and_then(|done| ranks.get_mut(done.index())) {
                *rank = next_rank.next().unwrap_or(usize::MAX);
            }
        }
        let mut ranked: Vec<(usize, Declaration)> = ranks.into_iter().zip(self.declarations.drain(..)).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        self.declarations.extend(ranked.into_iter().map(|(_, declaration)| declaration));
    }

    fn construct_of(&self, declaration: &Declaration) -> &[String] {
        let path = declaration.address().and_then(|address| self.construct_paths.get(address));
        path.and_then(|path| path.split_last()).map_or(&[], |(_, parents)| parents)
    }
}

fn follows_its_uses(declaration: &Declaration) -> bool {
    matches!(declaration.address(), Some(Address::Local(_) | Address::Resource(_) | Address::Module(_)))
}

fn section(declaration: &Declaration) -> u8 {
    match &declaration.kind {
        Kind::Settings | Kind::Provider(_) | Kind::Named(Address::Variable(_)) => 0,
        Kind::Named(Address::Local(_)) => 1,
        // A data source lands just before its first use. One that nothing here uses comes after the resources.
        Kind::Named(Address::Resource(resource)) if resource.mode != Mode::Managed => 3,
        Kind::Named(Address::Resource(_) | Address::Module(_)) => 2,
        _ => 4,
    }
}
