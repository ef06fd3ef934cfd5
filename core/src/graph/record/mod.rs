//! States and plans. No value of theirs enters a graph: only addresses, actions and the names of attributes.

mod changes;
mod configuration;
mod document;
mod legacy;

pub use changes::ResourceChange;
pub use document::{Document, Format, RecordedInstance};

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use petgraph::graph::NodeIndex;

use super::{Action, Change, Graph, Instance, Key, Kind, build, order};
use crate::config::{Address, ExprKind, Mode, Step};
use crate::hcl;
use crate::input::is_record;
use crate::modules::Module;
use crate::source::{Code, Diagnostic, EntryKind, Span, Workspace, limits, path};

/// The argument of an edge that only the state knows of.
const RECORDED: &str = "recorded in the state";

pub struct Record {
    /// By the address of the instance.
    entries: IndexMap<String, Entry>,
    /// A plan's copy of the configuration, the root first.
    modules: Vec<Module>,
    is_plan: bool,
    has_failed: bool,
}

#[derive(Default)]
struct Entry {
    /// The addresses of blocks.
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

    /// `written` is the configuration, if it is at hand. It has edges that a plan's copy lacks.
    pub fn into_graph(self, mut graph: Graph, written: &[Module]) -> Graph {
        let modules = configuration::graft(written, self.modules);
        let outline = build::build(&mut graph, &modules);
        let is_written = |call: &usize| outline.calls.get(*call).is_some_and(|call| call.module.folder.is_some());
        let exact = outline.declared.iter().filter(|(_, (call, ..))| is_written(call)).map(|(node, _)| *node).collect();

        graph.is_plan = self.is_plan;
        if self.has_failed {
            let remedy = "It has only the changes that Terraform found before the error. Correct that, and plan again.";
            graph.diagnostics.push(Diagnostic::warning(Code::FailedPlan, None, "This plan failed.", remedy));
        }
        let mut nodes = graph.nodes().map(|(index, node)| (node.address.clone(), index)).collect();
        let mut instances: BTreeMap<NodeIndex, BTreeMap<Vec<Key>, Change>> = BTreeMap::new();
        let mut recorded = BTreeSet::new();
        for (address, Entry { dependencies, change }) in self.entries {
            let (mut node, mut keys) = (None, Vec::new());
            for (local, kind, key) in address_parts(&address).into_iter().flatten() {
                keys.push(key);
                let known =
                    instances.entry(*node.insert(place(&mut graph, &mut nodes, node, local, kind))).or_default();
                known.insert(keys.clone(), if kind == Kind::Module { Change::default() } else { change.clone() });
            }
            recorded.extend(node.into_iter().flat_map(|node| dependencies.iter().map(move |it| (node, it.clone()))));
        }
        for node in graph.links.node_weights_mut().filter(|node| node.kind.is_work() || node.kind == Kind::Module) {
            node.instances.clear();
        }
        for (node, known) in instances {
            graph.links[node].instances = known.into_iter().map(|(keys, change)| Instance::new(keys, change)).collect();
        }
        let others: BTreeSet<NodeIndex> = graph
            .nodes()
            .filter(|(_, node)| !node.kind.is_work() && node.kind != Kind::Module)
            .map(|it| it.0)
            .collect();
        graph.repeat_with_modules(|node| others.contains(&node));

        graph.recorded = recorded.into_iter().filter_map(|(from, to)| Some((from, *nodes.get(&to)?))).collect();
        add_recorded_edges(&mut graph, &exact);
        if self.is_plan && written.is_empty() {
            let message = "A plan leaves out local values and dynamic blocks, so new resources may lack some edges.";
            graph.diagnostics.push(Diagnostic::notice(
                Code::PlanLacksEdges,
                None,
                message,
                "For all of them, give the configuration too.",
            ));
        }
        graph.finish()
    }
}

/// The node for one part of an address. It is added if the configuration lacks it.
fn place(
    graph: &mut Graph,
    nodes: &mut BTreeMap<String, NodeIndex>,
    parent: Option<NodeIndex>,
    local: String,
    kind: Kind,
) -> NodeIndex {
    let address = super::model::address(parent.map(|parent| &graph[parent]), &local, kind);
    let node = *nodes.entry(address).or_insert_with(|| {
        let node = graph.add(parent, local, kind, None);
        parent.map(|whole| graph.connect(whole, node, "", None));
        node
    });
    graph.links[node].kind = kind;
    node
}

/// The state tells of an earlier configuration, so an edge of its own counts only where it makes no cycle.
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

/// The modules around an instance, and then its resource: each with its address in the one before, and its key.
pub fn address_parts(address: &str) -> Option<Vec<(String, Kind, Key)>> {
    let ExprKind::Name(root, steps) = hcl::read_expression(address, Span::default()).ok()?.kind else { return None };
    let mut names = vec![(root, Key::None)];
    for step in steps {
        match step {
            Step::Attribute(name) => names.push((name, Key::None)),
            index => names.last_mut()?.1 = Key::of_step(&index)?,
        }
    }
    let (mut parts, mut rest) = (Vec::new(), names.as_slice());
    while let [(keyword, _), (name, key), deeper @ ..] = rest
        && keyword == "module"
    {
        parts.push((Address::Module(name.clone()).to_string(), Kind::Module, key.clone()));
        rest = deeper;
    }
    let (mode, type_name, (name, key)) = match rest {
        [(type_name, _), last] => (Mode::Managed, type_name, last),
        [(mode, _), (type_name, _), last] => (document::mode(mode), type_name, last),
        _ => return None,
    };
    parts.push((Address::resource(mode, type_name, name).to_string(), mode.into(), key.clone()));
    (parts.len() <= limits::NESTING).then_some(parts)
}
