//! Takes out of a graph what [`crate::secrecy`] does not let it show.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use petgraph::graph::NodeIndex;
use serde_json::Value as Json;

use super::{Document, Graph, Instance, Key, address_parts};
use crate::eval::{self, Value};
use crate::modules::Module;
use crate::secrecy::{self, HiddenPaths, KeySecrecy, Secrets};
use crate::source::Workspace;

/// A longer value is not shown.
const SHOWN_WEIGHT: usize = 200;

/// A stack's secrets, by the nodes of its graph.
pub struct NodeSecrets<'a> {
    secrets: Secrets<'a>,
    /// The position of the module that declares each node.
    modules: BTreeMap<NodeIndex, usize>,
}

impl<'a> NodeSecrets<'a> {
    pub fn new(graph: &Graph, modules: &[Module], secrets: Secrets<'a>) -> Self {
        let mut positions = BTreeMap::new();
        // A module's node comes before those in it.
        for (index, node) in graph.nodes() {
            let called = |parent: NodeIndex| {
                let caller: &Module = modules.get(*positions.get(&parent)?)?;
                caller.calls.get(graph[parent].local.strip_prefix("module.")?)?.as_ref().ok().copied()
            };
            let position = node.parent.map_or(Some(0), called);
            positions.extend(position.map(|position| (index, position)));
        }
        Self { secrets, modules: positions }
    }

    /// As JSON, if it is known, short and no secret.
    pub fn shown_value(&self, graph: &Graph, node: NodeIndex, value: &Value) -> Option<String> {
        let (module, value) = (*self.modules.get(&node)?, Some(value).filter(|it| it.weight() <= SHOWN_WEIGHT)?);
        let is_hidden = self.secrets.hides_value(module, &graph[node].local, value.any_text("", &|_, _| true))
            || value.any_text("", &|path, text| self.secrets.hides_text(path, text));
        // A file may have given it a secret as a number, or as a key.
        eval::to_json(value).ok().filter(|json| !is_hidden && secrecy::suspect_lines(json).is_empty())
    }

    pub fn hidden_paths(&self, graph: &Graph, node: NodeIndex) -> HiddenPaths {
        self.modules.get(&node).map(|it| self.secrets.hidden_paths(*it, &graph[node].local)).unwrap_or_default()
    }

    /// A key that one block may show is hidden in no other, so that the instances of the two still match.
    pub fn hidden_keys(&self, graph: &Graph) -> BTreeSet<Rc<str>> {
        let mut keys = BTreeMap::new();
        for (node, key) in named_keys(graph) {
            let Some(module) = self.modules.get(&node) else { continue };
            let own = self.secrets.key_secrecy(*module, &graph[node].local, key);
            keys.entry(key).and_modify(|it| *it = own.max(*it)).or_insert(own);
        }
        keys.into_iter().filter(|(_, secrecy)| KeySecrecy::is_hidden(*secrecy)).map(|(key, _)| key.clone()).collect()
    }
}

/// The keys that a state or a plan also has as a sensitive value, or that look like credentials.
pub fn recorded_secret_keys(graph: &Graph, workspace: &dyn Workspace, file: &str) -> BTreeSet<Rc<str>> {
    let mut keys = BTreeSet::from_iter(named_keys(graph).map(|(_, key)| key.clone()).chain(earlier_keys(graph)));
    // Reading the values takes much longer than passing over them.
    let Some(Ok(document)) = (!keys.is_empty()).then(|| Document::<Json>::read(workspace, file)) else { return keys };
    let mut marked = BTreeSet::new();
    for instance in &document.instances {
        secrecy::add_marked_texts(&instance.values, &instance.sensitive_values, &mut marked);
        secrecy::add_listed_texts(&instance.values, &instance.sensitive_attributes, &mut marked);
    }
    for (values, marks) in document.changes.iter().flat_map(|change| change.marked_values()) {
        secrecy::add_marked_texts(values, marks, &mut marked);
    }
    keys.retain(|key| marked.contains(&**key) || secrecy::has_credentials(key));
    keys
}

fn named_keys(graph: &Graph) -> impl Iterator<Item = (NodeIndex, &Rc<str>)> {
    graph.nodes().flat_map(|(index, node)| {
        let own = node.instances.iter().filter_map(|instance| instance.keys.last());
        own.filter_map(move |key| if let Key::Name(name) = key { Some((index, name)) } else { None })
    })
}

/// Those in the addresses that a plan moves instances from.
fn earlier_keys(graph: &Graph) -> impl Iterator<Item = Rc<str>> {
    let instances = graph.links.node_weights().flat_map(|node| &node.instances);
    let parts = instances.filter_map(|it| address_parts(it.change.moved_from.as_ref()?)).flatten();
    parts.filter_map(|(.., key)| if let Key::Name(name) = key { Some(name) } else { None })
}

impl Graph {
    /// Each of these keys gets a number, which is the same in every block.
    pub(super) fn hiding_keys(mut self, mut hidden: BTreeSet<Rc<str>>) -> Self {
        // Nothing tells where a key that is gone came from, so it is hidden if any is.
        if !hidden.is_empty() {
            let current = BTreeSet::from_iter(named_keys(&self).map(|(_, key)| key));
            hidden.extend(earlier_keys(&self).filter(|key| !current.contains(key)));
        }
        let stand_ins = BTreeMap::from_iter(hidden.into_iter().zip((1..).map(|it| secrecy::hidden_key(it).into())));
        self.replace_keys(&stand_ins);
        self.hidden_keys = stand_ins.into_iter().map(|(key, stand_in)| (stand_in, key)).collect();
        self
    }

    /// `None` if it hides none.
    pub(crate) fn with_all_keys(&self) -> Option<Self> {
        let mut graph = (!self.hidden_keys.is_empty()).then(|| self.clone())?;
        graph.replace_keys(&self.hidden_keys);
        Some(graph)
    }

    fn replace_keys(&mut self, replacements: &BTreeMap<Rc<str>, Rc<str>>) {
        let replace = |key: &mut Key| {
            if let Key::Name(name) = key
                && let Some(other) = replacements.get(name)
            {
                *name = other.clone();
            }
        };
        for Instance { keys, change, .. } in self.links.node_weights_mut().flat_map(|node| &mut node.instances) {
            keys.iter_mut().for_each(replace);
            if let Some(address) = &mut change.moved_from {
                let parts = address_parts(address).into_iter().flatten().map(|(local, _, mut key)| {
                    replace(&mut key);
                    format!("{local}{key}")
                });
                *address = Vec::from_iter(parts).join(".");
            }
        }
        self.links.edge_weights_mut().flat_map(|edge| &mut edge.picks).flatten().flatten().for_each(replace);
    }
}
