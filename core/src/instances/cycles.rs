//! Finds dependency cycles, and the references that form them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, EdgeIndex, EdgeReference, NodeIndex};
use petgraph::visit::{EdgeFiltered, EdgeRef};

use super::dependencies::{Dependency, Vertex};
use crate::source::{Code, Diagnostic, Sources, path};

/// A message names at most this many edges of a cycle.
const MOST_NAMED: usize = 8;

#[derive(Debug, Clone)]
pub struct Cycle {
    /// Each member depends on every other.
    pub members: BTreeSet<NodeIndex>,
    /// A shortest path from one member back to itself.
    pub edges: Vec<EdgeIndex>,
    /// An uncertain cycle enters a remote module and leaves it again. That input and that output may be unrelated.
    pub is_certain: bool,
}

type Edge<'a> = EdgeReference<'a, Dependency>;

pub fn find_cycles<N: Vertex>(links: &DiGraph<N, Dependency>) -> Vec<Cycle> {
    let is_certain = |edge: Edge<'_>| {
        let is_meta = matches!(edge.weight().argument.as_str(), "" | "count" | "for_each" | "depends_on");
        is_meta || !links[edge.source()].is_remote_module()
    };
    let mut cycles = cycles_among(links, &is_certain, true);
    let known: BTreeSet<NodeIndex> = cycles.iter().flat_map(|cycle| cycle.members.clone()).collect();
    cycles.extend(cycles_among(links, &|_| true, false).into_iter().filter(|cycle| cycle.members.is_disjoint(&known)));
    cycles.sort_by_key(|cycle| cycle.members.first().copied());
    cycles
}

/// Adds a diagnostic for each cycle, and then sorts all diagnostics and drops repeats.
///
/// The paths in the messages are relative to `folder`.
pub fn report_cycles<N: Vertex>(
    links: &DiGraph<N, Dependency>,
    cycles: &[Cycle],
    sources: &Sources,
    folder: &str,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let describe = |edge: &EdgeIndex| {
        let (from, to) = links.edge_endpoints(*edge)?;
        let Dependency { argument, span, .. } = &links[*edge];
        let need = format!("{} needs {}", links[from].address(), links[to].address());
        Some(match span.and_then(|span| sources.locate(span)) {
            Some(at) => format!("{need} ({argument}, {}:{})", path::relative(folder, &at.path), at.start.line),
            None => need,
        })
    };
    for Cycle { edges, is_certain, .. } in cycles {
        let mut needs: Vec<String> = edges.iter().take(MOST_NAMED).filter_map(describe).collect();
        needs.extend((edges.len() > MOST_NAMED).then(|| format!("and {} more", edges.len() - MOST_NAMED)));
        let (needs, span) = (needs.join("; "), edges.iter().find_map(|edge| links[*edge].span));
        diagnostics.push(if *is_certain {
            let remedy = "Remove one of these references, or move it to a resource of its own.";
            Diagnostic::error(Code::DependencyCycle, span, format!("This is a cycle: {needs}."), remedy)
        } else {
            let remedy = "It is a cycle only if the module's output depends on that input.";
            Diagnostic::notice(Code::PossibleDependencyCycle, span, format!("This may be a cycle: {needs}."), remedy)
        });
    }
    diagnostics.sort_by(|left, right| (left.span, &left.message).cmp(&(right.span, &right.message)));
    diagnostics.dedup();
}

fn cycles_among<N: Vertex>(
    links: &DiGraph<N, Dependency>,
    is_followed: &dyn Fn(Edge<'_>) -> bool,
    is_certain: bool,
) -> Vec<Cycle> {
    let components = kosaraju_scc(&EdgeFiltered::from_fn(links, is_followed)).into_iter().map(BTreeSet::from_iter);
    let cycle = |members| Some(Cycle { edges: shortest_cycle(links, &members, is_followed)?, members, is_certain });
    components.filter_map(cycle).collect()
}

/// Searches breadth first. `None` if the component is one node that has no edge to itself.
fn shortest_cycle<N: Vertex>(
    links: &DiGraph<N, Dependency>,
    members: &BTreeSet<NodeIndex>,
    is_followed: &dyn Fn(Edge<'_>) -> bool,
) -> Option<Vec<EdgeIndex>> {
    let start = *members.iter().find(|node| links[**node].is_work()).or(members.first())?;
    let (mut arrivals, mut pending) = (BTreeMap::new(), VecDeque::from([start]));
    while !arrivals.contains_key(&start) {
        let stays_inside = |edge: &Edge<'_>| members.contains(&edge.target()) && is_followed(*edge);
        for edge in links.edges(pending.pop_front()?).filter(stays_inside) {
            arrivals.entry(edge.target()).or_insert_with(|| {
                pending.push_back(edge.target());
                edge
            });
        }
    }
    let previous = |edge: &&Edge<'_>| arrivals.get(&edge.source()).filter(|_| edge.source() != start);
    let mut edges = Vec::from_iter(std::iter::successors(arrivals.get(&start), previous).map(|edge| edge.id()));
    edges.reverse();
    Some(edges)
}
