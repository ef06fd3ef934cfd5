//! What one node needs, and what a change to it can reach.

use std::collections::BTreeSet;

use petgraph::Direction;
use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;
use serde::{Deserialize, Serialize};

use super::{Change, Graph, Kind};
use crate::source::Location;

/// Everything that is known about a node.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Inspection {
    pub address: String,
    pub kind: Kind,
    pub location: Option<Location>,
    pub source: Option<String>,
    pub value: Option<String>,
    pub fault: Option<String>,
    /// Each instance's address and change. `None` if the number of instances is not known.
    pub instances: Option<Vec<(String, Change)>>,
    /// The edges that leave the node. For a module, these are the edges that cross its border.
    pub outgoing: Vec<Cause>,
    pub incoming: Vec<Cause>,
    /// The resources that it needs, directly or indirectly.
    pub needs: Vec<String>,
    /// The resources that need it, directly or indirectly.
    pub blast_radius: Vec<String>,
}

/// An edge, with the argument that causes it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    pub from: String,
    pub to: String,
    pub argument: String,
    pub location: Option<Location>,
}

impl Graph {
    pub fn inspect(&self, index: NodeIndex) -> Inspection {
        let (node, members) = (&self[index], self.members(index));
        let edges = |direction: Direction| {
            let edges = members.iter().flat_map(|member| self.links.edges_directed(*member, direction));
            let crosses = |from, to| members.len() == 1 || members.contains(&from) != members.contains(&to);
            let edges =
                edges.filter(|edge| !edge.weight().argument.is_empty() && crosses(edge.source(), edge.target()));
            BTreeSet::from_iter(edges.map(|edge| edge.id())).into_iter().filter_map(|edge| self.cause(edge)).collect()
        };
        let instances =
            node.instances.iter().map(|instance| (self.instance_address(index, instance), instance.change.clone()));
        Inspection {
            address: node.address.clone(),
            kind: node.kind,
            location: self.locate(node.span),
            source: node.source.clone(),
            value: node.value.clone(),
            fault: node.fault.clone(),
            instances: node.count().map(|_| instances.collect()),
            outgoing: edges(Direction::Outgoing),
            incoming: edges(Direction::Incoming),
            needs: self.work_beyond(&members, Direction::Outgoing),
            blast_radius: self.work_beyond(&members, Direction::Incoming),
        }
    }

    pub fn cause(&self, edge: EdgeIndex) -> Option<Cause> {
        let ((from, to), edge) = (self.links.edge_endpoints(edge)?, &self.links[edge]);
        let [from, to] = [from, to].map(|node| self[node].address.clone());
        Some(Cause { from, to, argument: edge.argument.clone(), location: self.locate(edge.span) })
    }

    /// The addresses of the other resources that these nodes lead to in a direction.
    pub(super) fn work_beyond(&self, members: &BTreeSet<NodeIndex>, direction: Direction) -> Vec<String> {
        let others = self.reach(members, direction).into_iter().filter(|other| !members.contains(other));
        others.filter(|other| self[*other].kind.is_work()).map(|other| self[other].address.clone()).collect()
    }
}
