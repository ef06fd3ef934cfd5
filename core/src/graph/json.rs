//! The whole graph and its answers, as JSON. `docs/graph.md` describes the fields.

use std::num::NonZeroUsize;

use petgraph::Direction;
use petgraph::graph::{EdgeIndex, NodeIndex};
use serde::Serialize;

use super::{Action, Cause, Change, Graph, Kind, Picture, Step};
use crate::source::Location;

#[derive(Serialize)]
struct Document<'a> {
    nodes: Vec<NodeRow<'a>>,
    edges: Vec<EdgeRow>,
    cycles: Vec<CycleRow>,
    apply: Vec<Vec<String>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    operations: Vec<Vec<Vec<&'static str>>>,
    destroy: Vec<Vec<String>>,
    longest_chain: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    focus: Option<Focus>,
}

#[derive(Serialize)]
struct NodeRow<'a> {
    address: &'a str,
    kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<&'a str>,
    #[serde(flatten)]
    place: Option<Place>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<serde_json::Value>,
    /// The number of instances, or null if that is not known.
    count: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    changes: Vec<ChangeRow<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<&'a str>,
}

#[derive(Serialize)]
struct ChangeRow<'a> {
    address: String,
    action: Option<Action>,
    changed: &'a [String],
    forces_replacement: &'a [String],
    drift: Option<Action>,
    drifted: &'a [String],
    import: bool,
    moved_from: Option<&'a str>,
    deposed: usize,
}

#[derive(Serialize)]
struct EdgeRow {
    from: String,
    to: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    argument: String,
    #[serde(flatten)]
    place: Option<Place>,
}

#[derive(Serialize)]
struct CycleRow {
    certain: bool,
    edges: Vec<EdgeRow>,
}

#[derive(Serialize)]
struct Focus {
    address: String,
    needs: Vec<String>,
    blast_radius: Vec<String>,
}

#[derive(Serialize)]
struct Place {
    file: String,
    line: usize,
    column: usize,
}

impl Picture {
    /// The JSON also has the nodes that the view leaves out. `display_path` formats a workspace path for the user.
    pub fn json(&self, parallelism: NonZeroUsize, display_path: &dyn Fn(&str) -> String) -> String {
        let (graph, blocks) = (self.graph(), self.blocks());
        let place = |at: Location| Place { file: display_path(&at.path), line: at.start.line, column: at.start.column };
        let edge = |edge: EdgeIndex| {
            let Cause { from, to, argument, location } = graph.cause(edge)?;
            Some(EdgeRow { from, to, argument, place: location.map(place) })
        };
        let order = blocks.order(parallelism);
        let addresses = |waves: &[Vec<Step>]| {
            waves.iter().map(|wave| wave.iter().map(|step| blocks.step_address(*step)).collect()).collect()
        };
        let cycles = graph.cycles.iter().map(|cycle| CycleRow {
            certain: cycle.is_certain,
            edges: cycle.edges.iter().copied().filter_map(edge).collect(),
        });
        let document = Document {
            nodes: graph.nodes().map(|(node, _)| node_row(graph, node, &place)).collect(),
            edges: graph.links.edge_indices().filter_map(edge).collect(),
            cycles: cycles.collect(),
            apply: addresses(&order.apply),
            operations: order.operations.clone(),
            destroy: addresses(&order.destroy),
            longest_chain: order.longest_chain.iter().map(|node| blocks[*node].address.as_str()).collect(),
            focus: self.focus().map(|(address, members)| Focus {
                address: address.to_owned(),
                needs: graph.work_beyond(members, Direction::Outgoing),
                blast_radius: graph.work_beyond(members, Direction::Incoming),
            }),
        };
        // The document has only strings as keys, so serializing it cannot fail.
        serde_json::to_string_pretty(&document).unwrap_or_default() + "\n"
    }
}

fn node_row<'a>(graph: &'a Graph, index: NodeIndex, place: &dyn Fn(Location) -> Place) -> NodeRow<'a> {
    let node = &graph[index];
    let changes = node.instances.iter().filter(|instance| instance.change != Change::default()).map(|instance| {
        let change = &instance.change;
        ChangeRow {
            address: graph.instance_address(index, instance),
            action: change.action,
            changed: &change.changed,
            forces_replacement: &change.forcing,
            drift: change.drift,
            drifted: &change.drifted,
            import: change.is_import,
            moved_from: change.moved_from.as_deref(),
            deposed: change.deposed,
        }
    });
    NodeRow {
        address: &node.address,
        kind: node.kind,
        parent: node.parent.map(|parent| graph[parent].address.as_str()),
        place: graph.locate(node.span).map(place),
        source: node.source.as_deref(),
        value: node.value.as_deref().and_then(|json| serde_json::from_str(json).ok()),
        count: node.count(),
        changes: changes.collect(),
        fault: node.fault.as_deref(),
    }
}
