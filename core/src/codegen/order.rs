//! The order of the declarations in code: the author's, except that nothing is used before it is declared.

use std::collections::BTreeMap;

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;

use crate::config::{Address, Config, Declaration, Expr, Kind};

/// Positions in `config.declarations`. In a cycle, which modules may form, one has to come before what it uses.
pub fn declaration_order(config: &Config, index: &BTreeMap<&Address, usize>) -> Vec<usize> {
    let declarations = || config.declarations.iter().enumerate();
    let providers: BTreeMap<String, usize> =
        declarations().filter_map(|(position, declaration)| Some((declaration.provider_name()?, position))).collect();

    let mut graph: DiGraph<(), ()> = DiGraph::new();
    let mut nodes: Vec<(u8, NodeIndex)> = declarations().map(|_| (0, graph.add_node(()))).collect();
    for (declaration, (section, node)) in config.declarations.iter().zip(&mut nodes) {
        let addresses = declaration.dependencies();
        *section = section_of(declaration, &addresses);
        let named = provider_names(declaration).filter_map(|name| providers.get(&name));
        let mut needed: Vec<usize> =
            addresses.iter().filter_map(|address| index.get(address)).chain(named).copied().collect();
        needed.sort_unstable();
        needed.dedup();
        for position in needed {
            graph.add_edge(*node, NodeIndex::new(position), ());
        }
    }

    nodes.sort_by_key(|(section, _)| *section);
    let mut order = Vec::with_capacity(nodes.len());
    let mut search = DfsPostOrder::empty(&graph);
    for (_, node) in nodes {
        search.move_to(node);
        order.extend(std::iter::from_fn(|| search.next(&graph)).map(NodeIndex::index));
    }
    order
}

fn section_of(declaration: &Declaration, dependencies: &[Address]) -> u8 {
    let is_plain = |address: &Address| matches!(address, Address::Variable(_) | Address::Local(_));
    match &declaration.kind {
        Kind::Settings => 0,
        Kind::Named(Address::Variable(_)) => 1,
        Kind::Provider(_) if dependencies.iter().all(is_plain) => 2,
        Kind::Named(Address::Output(_)) => 5,
        Kind::Named(Address::Check(_)) | Kind::Moved | Kind::Import | Kind::Removed => 4,
        Kind::Provider(_) | Kind::Named(_) | Kind::Other { .. } => 3,
    }
}

fn provider_names(declaration: &Declaration) -> impl Iterator<Item = String> {
    let passed =
        declaration.body.value("providers").and_then(Expr::as_entries).into_iter().flatten().map(|entry| &entry.value);
    passed.chain(declaration.body.value("provider")).filter_map(Expr::dotted_name)
}
