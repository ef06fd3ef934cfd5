//! Finds which instances a reference such as `aws_subnet.app[count.index]` reads.

use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::environment::Environment;
use super::frames::Site;
use crate::config::{Address, Expr, Reference};
use crate::eval::Value;
use crate::instances::block::{BlockGraph, BlockKind};
use crate::instances::key::Key;

/// Sets the `picks` of each edge from `node` whose references all select an instance. `sites` are the node's instances.
pub fn record(environment: &Environment<'_>, links: &mut BlockGraph, node: NodeIndex, sites: &[Site]) {
    let is_variable = links[node].kind == BlockKind::Variable;
    for edge in Vec::from_iter(links.edges(node).map(|edge| edge.id())) {
        let selectors = environment.outline.selectors.get(&edge);
        let Some(selectors) = selectors.and_then(|all| all.iter().copied().collect::<Option<Vec<&Expr>>>()) else {
            continue;
        };
        let is_chained = links[edge].argument == "for_each" && selectors.iter().copied().all(is_whole_block);
        let picked_keys = |site: &Site| {
            // The references behind the edges of a variable are in the calling module block.
            let site = environment.frames[site.frame].caller.as_ref().filter(|_| is_variable).unwrap_or(site);
            if is_chained {
                return Some(vec![site.key.clone()]);
            }
            selectors.iter().map(|selector| as_key(environment.evaluate(selector, site).ok()?)).collect()
        };
        links[edge].picks = sites.iter().map(picked_keys).collect();
    }
}

fn as_key(index: Value) -> Option<Key> {
    match index {
        Value::Text(name) => Some(Key::Name(name)),
        index => index.to_count().ok().map(Key::Index),
    }
}

fn is_whole_block(expr: &Expr) -> bool {
    matches!(expr.reference(&[]), Some(Reference::Declared(Address::Resource(_) | Address::Module(_), [])))
}
