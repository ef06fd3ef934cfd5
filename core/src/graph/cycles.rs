//! Finds the cycles, and the lines that form them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{EdgeIndex, EdgeReference, NodeIndex};
use petgraph::visit::{EdgeFiltered, EdgeRef};

use super::{Edge, Graph, Kind};
use crate::source::{Code, Diagnostic, Severity, path};

/// A message names no more of a cycle's edges.
const MOST_NAMED: usize = 8;

#[derive(Debug, Clone)]
pub struct Cycle {
    /// Each leads to every other.
    pub members: BTreeSet<NodeIndex>,
    /// A shortest way round.
    pub edges: Vec<EdgeIndex>,
    /// Otherwise it goes into a remote module and out again, and inside, the two may not be connected.
    pub is_certain: bool,
}

type Link<'a> = EdgeReference<'a, Edge>;

pub fn find(graph: &Graph) -> Vec<Cycle> {
    let is_certain = |edge: Link<'_>| {
        let is_meta = matches!(edge.weight().argument.as_str(), "" | "count" | "for_each" | "depends_on");
        is_meta || graph[edge.source()].kind != Kind::RemoteModule
    };
    let mut cycles = within(graph, is_certain, true);
    let known: BTreeSet<NodeIndex> = cycles.iter().flat_map(|cycle| cycle.members.clone()).collect();
    cycles.extend(within(graph, |_| true, false).into_iter().filter(|cycle| cycle.members.is_disjoint(&known)));
    cycles.sort_by_key(|cycle| cycle.members.first().copied());
    cycles
}

fn within(graph: &Graph, counts: impl Fn(Link<'_>) -> bool, is_certain: bool) -> Vec<Cycle> {
    let filtered = EdgeFiltered::from_fn(&graph.links, &counts);
    let groups = kosaraju_scc(&filtered).into_iter().map(BTreeSet::from_iter);
    groups
        .filter_map(|members| Some(Cycle { edges: way_round(graph, &members, &counts)?, members, is_certain }))
        .collect()
}

fn way_round(
    graph: &Graph,
    members: &BTreeSet<NodeIndex>,
    counts: impl Fn(Link<'_>) -> bool,
) -> Option<Vec<EdgeIndex>> {
    let start = *members.iter().find(|node| graph[**node].kind.is_work()).or(members.first())?;
    let (mut arrivals, mut pending) = (BTreeMap::new(), VecDeque::from([start]));
    while !arrivals.contains_key(&start) {
        let inside = |edge: &Link<'_>| members.contains(&edge.target()) && counts(*edge);
        for edge in graph.links.edges(pending.pop_front()?).filter(inside) {
            arrivals.entry(edge.target()).or_insert_with(|| {
                pending.push_back(edge.target());
                edge
            });
        }
    }
    let earlier = |edge: &&Link<'_>| arrivals.get(&edge.source()).filter(|_| edge.source() != start);
    let mut edges: Vec<EdgeIndex> =
        std::iter::successors(arrivals.get(&start), earlier).map(|edge| edge.id()).collect();
    edges.reverse();
    Some(edges)
}

impl Cycle {
    pub(super) fn diagnostic(&self, graph: &Graph) -> Diagnostic {
        let describe = |edge: &EdgeIndex| {
            let (from, to) = graph.links.edge_endpoints(*edge)?;
            let Edge { argument, span, .. } = &graph.links[*edge];
            let place = graph
                .locate(*span)
                .map(|at| format!(" ({argument}, {}:{})", path::relative(&graph.folder, &at.path), at.start.line));
            Some(format!("{} needs {}{}", graph[from].address, graph[to].address, place.unwrap_or_default()))
        };
        let mut links: Vec<String> = self.edges.iter().take(MOST_NAMED).filter_map(describe).collect();
        links.extend((self.edges.len() > MOST_NAMED).then(|| format!("and {} more", self.edges.len() - MOST_NAMED)));
        let span = self.edges.iter().find_map(|edge| graph.links[*edge].span);
        let (code, severity, opening, remedy) = if self.is_certain {
            (
                Code::DependencyCycle,
                Severity::Error,
                "This is a cycle",
                "Remove one of these references, or move it to a resource of its own.",
            )
        } else {
            (
                Code::PossibleDependencyCycle,
                Severity::Notice,
                "This may be a cycle",
                "It is one only if the module's output depends on that input.",
            )
        };
        Diagnostic::new(code, severity, span, format!("{opening}: {}.", links.join("; ")), remedy)
    }
}
