//! The result of expanding a stack.

use std::ops::Index;

use petgraph::graph::NodeIndex;

use super::block::{Block, BlockGraph};
use super::cycles::Cycle;
use crate::source::{Diagnostic, Sources};

/// It hides no secret. Whoever shows a key, a value or an argument must ask [`crate::secrecy`] first.
#[derive(Debug)]
pub struct Expansion {
    pub links: BlockGraph,
    pub cycles: Vec<Cycle>,
    /// The names of the root module's variables that a file or the command line gives a value.
    pub given_variables: Vec<String>,
    /// The files of the module tree, and the variable files.
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
}

impl Expansion {
    /// The blocks in source order. A module comes before the blocks inside it.
    pub fn nodes(&self) -> impl Iterator<Item = (NodeIndex, &Block)> {
        self.links.node_indices().zip(self.links.node_weights())
    }
}

impl Index<NodeIndex> for Expansion {
    type Output = Block;

    fn index(&self, node: NodeIndex) -> &Block {
        &self.links[node]
    }
}
