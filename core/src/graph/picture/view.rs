//! The part of a graph that a user asks to see.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::layout::Flow;
use crate::instances::without_keys;

#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    /// Show a node for each instance, instead of one for each block.
    pub instances: bool,
    /// Also show variables, local values, outputs, providers and checks.
    pub values: bool,
    /// Also show the edges that a longer path implies.
    pub all_edges: bool,
    /// Also show the keys of instances that may be secrets.
    pub show_keys: bool,
    pub folds_all: bool,
    /// The addresses of the modules that are folded. With `folds_all`, the addresses of those that are not.
    pub fold_exceptions: BTreeSet<String>,
    /// Without this, the modules of a large graph are folded too, except for those in `unfolded`.
    pub unfolds_all: bool,
    pub unfolded: BTreeSet<String>,
    /// Show only the node with this address, what it needs, and what needs it.
    pub focus: Option<String>,
    /// Without a flow, the picture takes the one that fits a screen better.
    pub flow: Option<Flow>,
}

impl View {
    /// A view that folds just the modules with these addresses. An address may also be `all` or `none`.
    /// Without addresses, a large graph is folded if it `is_drawn` here, and is left whole for other programs.
    pub fn folding(addresses: &[String], is_drawn: bool) -> Self {
        let folds_all = addresses.iter().any(|address| address == "all");
        Self {
            folds_all,
            unfolds_all: !is_drawn || !addresses.is_empty(),
            fold_exceptions: addresses.iter().filter(|address| !folds_all && *address != "none").cloned().collect(),
            ..Self::default()
        }
    }

    /// Folds or unfolds a module, whatever the size of the graph. An instance follows its block until it is set itself.
    pub fn set_folded(&mut self, address: &str, is_folded: bool) {
        let block = without_keys(address);
        let is_inherited = block != address && self.fold_exceptions.contains(&block);
        let is_exception = (is_folded != self.folds_all) != is_inherited;
        for (set, is_member) in [(&mut self.fold_exceptions, is_exception), (&mut self.unfolded, !is_folded)] {
            _ = if is_member { set.insert(address.to_owned()) } else { set.remove(address) };
        }
    }
}
