//! States and plans. A graph takes only addresses, actions and the names of attributes from them, and never a value.

mod address;
mod changes;
mod configuration;
mod document;
mod instance;
mod legacy;

pub use address::address_parts;
pub use changes::ResourceChange;
pub use document::{Document, Format};
pub use instance::RecordedInstance;

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use petgraph::graph::NodeIndex;

use super::{Action, Change, Graph, Instance, Kind, model, order};
use crate::input::is_record;
use crate::instances::{self, Key};
use crate::modules::Module;
use crate::source::{Code, Diagnostic, EntryKind, Workspace, limits, path};

/// The argument of an edge that only the state knows of.
const RECORDED: &str = "recorded in the state";

pub struct Record {
    /// The entry of each instance, by its address.
    entries: IndexMap<String, Entry>,
    /// A plan's copy of the configuration, the root first.
    modules: Vec<Module>,
    is_plan: bool,
    has_failed: bool,
}

#[derive(Default)]
struct Entry {
    /// The addresses of the blocks that the instance depends on.
    dependencies: Vec<String>,
    change: Change,
}

pub fn is_at(workspace: &dyn Workspace, file: &str) -> bool {
    let name = path::file_name(file);
    workspace.kind(file) == Some(EntryKind::File)
        && workspace.read(file, limits::RECORD_BYTES).is_ok_and(|bytes| is_record(name, &bytes))
}

impl Record {
    pub fn read(workspace: &dyn Workspace, file: &str) -> Result<Self, Diagnostic> {
        let Document { format, has_failed, instances, changes, drift, configuration, .. }: Document =
            Document::read(workspace, file)?;
        let mut entries = IndexMap::<String, Entry>::new();
        for instance in instances {
            entries.entry(instance.address).or_default().dependencies.extend(instance.dependencies);
        }
        // A deposed object shares the address of the current one.
        let (deposed, current): (Vec<_>, Vec<_>) = changes.iter().partition(|resource| resource.deposed.is_some());
        for resource in current {
            entries.entry(resource.address.clone()).or_default().change = Change {
                action: resource.action(),
                changed: resource.changed(),
                forcing: resource.forcing(),
                is_import: resource.is_import(),
                moved_from: resource.moved_from().cloned(),
                creates_first: resource.creates_first(),
                ..Change::default()
            };
        }
        for resource in deposed {
            let change = &mut entries.entry(resource.address.clone()).or_default().change;
            change.deposed += usize::from(change.action.is_some() && resource.action() == Some(Action::Delete));
            change.action = change.action.or(resource.action());
        }
        for resource in &drift {
            let (action, drifted) = (resource.action(), resource.changed());
            // A refresh often only turns null into an empty collection.
            if action == Some(Action::Delete) || !drifted.is_empty() {
                let change = &mut entries.entry(resource.address.clone()).or_default().change;
                (change.drift, change.drifted) = (action, drifted);
            }
        }
        let modules = configuration.map(configuration::modules).unwrap_or_default();
        Ok(Self { entries, modules, is_plan: format == Format::Plan, has_failed })
    }

    /// `written` is the configuration, if the user has given it. It has edges that a plan's copy lacks.
    pub fn into_graph(self, mut graph: Graph, written: &[Module]) -> Graph {
        let modules = configuration::merge(written, self.modules);
        let blocks = instances::unexpanded(&modules, &mut graph.diagnostics);
        // The written modules come first, and their blocks have all their edges already.
        let exact = blocks.node_indices().filter(|node| blocks[*node].module < written.len()).collect();
        graph.links = model::of_blocks(blocks, |_| None);
        graph.is_plan = self.is_plan;
        set_instances(&mut graph, self.entries);
        add_recorded_edges(&mut graph, &exact);

        if self.has_failed {
            let remedy = "It has only the changes that Terraform found before the error. Correct that, and plan again.";
            graph.diagnostics.push(Diagnostic::warning(Code::FailedPlan, None, "This plan failed.", remedy));
        }
        if self.is_plan && written.is_empty() {
            let message = "A plan leaves out local values and dynamic blocks, so new resources may lack some edges.";
            let remedy = "To get all edges, give the configuration too.";
            graph.diagnostics.push(Diagnostic::notice(Code::PlanLacksEdges, None, message, remedy));
        }
        graph.with_cycles()
    }
}

/// Gives each node the instances that the state or plan has, and notes the dependencies that it records.
fn set_instances(graph: &mut Graph, entries: IndexMap<String, Entry>) {
    let mut nodes = graph.nodes().map(|(index, node)| (node.address.clone(), index)).collect();
    let mut instances: BTreeMap<NodeIndex, BTreeMap<Vec<Key>, Change>> = BTreeMap::new();
    let mut recorded = BTreeSet::new();
    for (address, Entry { dependencies, change }) in entries {
        let (mut parent, mut keys) = (None, Vec::new());
        // `Document::read` has refused every address that cannot be split.
        for (local, kind, key) in address_parts(&address).into_iter().flatten() {
            let node = find_or_add(graph, &mut nodes, parent, local, kind);
            keys.push(key);
            let change = if kind == Kind::Module { Change::default() } else { change.clone() };
            instances.entry(node).or_default().insert(keys.clone(), change);
            parent = Some(node);
        }
        if let Some(resource) = parent {
            recorded.extend(dependencies.into_iter().map(|needed| (resource, needed)));
        }
    }
    graph.recorded = recorded.into_iter().filter_map(|(from, to)| Some((from, *nodes.get(&to)?))).collect();

    // A module's node comes before the nodes in it, so it has its instances by the time that they need them.
    for node in graph.links.node_indices() {
        let (kind, parent) = (graph[node].kind, graph[node].parent);
        if kind.is_work() || kind == Kind::Module {
            let own = instances.remove(&node).into_iter().flatten();
            graph.links[node].instances = own.map(|(keys, change)| Instance::new(keys, change)).collect();
        } else if let Some(module) = parent {
            let inside =
                |outer: &Instance| Instance::new([outer.keys.as_slice(), &[Key::None]].concat(), Change::default());
            graph.links[node].instances = graph[module].instances.iter().map(inside).collect();
        }
    }
}

/// The node for one part of an address. It is added if the configuration lacks it.
fn find_or_add(
    graph: &mut Graph,
    nodes: &mut BTreeMap<String, NodeIndex>,
    parent: Option<NodeIndex>,
    local: String,
    kind: Kind,
) -> NodeIndex {
    let address = model::address(parent.map(|parent| &graph[parent]), &local, kind);
    let node = *nodes.entry(address).or_insert_with(|| {
        let node = graph.add(parent, local, kind, None);
        if let Some(module) = parent {
            graph.connect(module, node, "", None);
        }
        node
    });
    graph.links[node].kind = kind;
    node
}

/// A state describes an earlier configuration, so an edge that only the state has is added only if it makes no cycle.
/// Nodes in `exact` get no such edges.
fn add_recorded_edges(graph: &mut Graph, exact: &BTreeSet<NodeIndex>) {
    let written: BTreeSet<_> = graph.links.raw_edges().iter().map(|edge| (edge.source(), edge.target())).collect();
    let edges = graph.recorded.iter().copied();
    let edges: Vec<_> = edges.filter(|edge| !exact.contains(&edge.0) && !written.contains(edge)).collect();
    let mut trial = graph.links.map(|_, _| (), |_, _| ());
    trial.extend_with_edges(&edges);
    let groups = order::condense(&trial);
    let group_of: BTreeMap<NodeIndex, NodeIndex> =
        groups.node_indices().flat_map(|group| groups[group].iter().map(move |member| (*member, group))).collect();
    for (from, to) in edges.into_iter().filter(|(from, to)| group_of.get(from) != group_of.get(to)) {
        graph.connect(from, to, RECORDED, None);
    }
}
