//! Removes from a graph what [`crate::secrecy`] does not allow it to show.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use petgraph::graph::{DiGraph, NodeIndex};
use serde_json::Value as Json;

use super::model::{Graph, Instance};
use super::record::{Document, address_parts};
use crate::eval;
use crate::instances::{Block, Dependency, Key, Vertex};
use crate::modules::Module;
use crate::secrecy::{self, KeySecrecy, Secrets};
use crate::source::Workspace;

/// A value with a greater weight is too long to show.
const SHOWN_WEIGHT: usize = 200;

/// A stack's secrets, by the nodes of its graph.
pub struct NodeSecrets<'a> {
    secrets: Secrets<'a>,
    /// The position of the module that declares each node.
    modules: BTreeMap<NodeIndex, usize>,
}

impl<'a> NodeSecrets<'a> {
    pub fn new(links: &DiGraph<impl Vertex, Dependency>, modules: &[Module], secrets: Secrets<'a>) -> Self {
        let mut positions = BTreeMap::new();
        // A module's node comes before those in it.
        for index in links.node_indices() {
            let called = |parent: NodeIndex| {
                let caller: &Module = modules.get(*positions.get(&parent)?)?;
                caller.calls.get(links[parent].local().strip_prefix("module.")?)?.as_ref().ok().copied()
            };
            let position = links[index].parent().map_or(Some(0), called);
            positions.extend(position.map(|position| (index, position)));
        }
        Self { secrets, modules: positions }
    }

    /// The block's value as JSON, if it is known, short and not secret.
    pub fn shown_value(&self, block: &Block) -> Option<String> {
        let value = block.value.as_ref().filter(|value| value.weight() <= SHOWN_WEIGHT)?;
        let is_hidden = self.secrets.hides_value(block.module, &block.local, value.any_text("", &|_, _| true))
            || value.any_text("", &|path, text| self.secrets.hides_text(path, text));
        // A file may have supplied a secret as a number or as a key, which the tests above do not see.
        eval::to_json(value).ok().filter(|json| !is_hidden && secrecy::suspect_lines(json).is_empty())
    }

    /// The keys to hide. A key that one block may show is shown in all blocks, so that their instances still match.
    pub fn hidden_keys(&self, graph: &Graph) -> BTreeSet<Rc<str>> {
        let mut keys = BTreeMap::new();
        for (node, key) in named_keys(graph) {
            let Some(module) = self.modules.get(&node) else { continue };
            let own = self.secrets.key_secrecy(*module, &graph[node].local, key);
            keys.entry(key).and_modify(|known| *known = own.max(*known)).or_insert(own);
        }
        keys.into_iter().filter(|(_, secrecy)| KeySecrecy::is_hidden(*secrecy)).map(|(key, _)| key.clone()).collect()
    }
}

/// The keys that a state or a plan also has as a sensitive value, or that look like credentials.
pub fn recorded_secret_keys(graph: &Graph, workspace: &dyn Workspace, file: &str) -> BTreeSet<Rc<str>> {
    let mut keys = BTreeSet::from_iter(named_keys(graph).map(|(_, key)| key.clone()).chain(earlier_keys(graph)));
    // Reading the values takes much longer than skipping them, so they are read only if there are keys.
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
        own.filter_map(Key::name).map(move |name| (index, name))
    })
}

/// The keys in the addresses that a plan moves instances from.
fn earlier_keys(graph: &Graph) -> impl Iterator<Item = Rc<str>> {
    let instances = graph.links.node_weights().flat_map(|node| &node.instances);
    let parts = instances.filter_map(|instance| address_parts(instance.change.moved_from.as_ref()?)).flatten();
    parts.filter_map(|(.., key)| key.name().cloned())
}

impl Graph {
    /// Replaces each of these keys with a numbered placeholder, which is the same in every block.
    pub(super) fn hiding_keys(mut self, mut hidden: BTreeSet<Rc<str>>) -> Self {
        // The origin of a key that no longer exists is not known, so it is hidden if any other key is.
        if !hidden.is_empty() {
            let current = BTreeSet::from_iter(named_keys(&self).map(|(_, key)| key));
            hidden.extend(earlier_keys(&self).filter(|key| !current.contains(key)));
        }
        let placeholders =
            BTreeMap::from_iter(hidden.into_iter().zip((1..).map(|number| secrecy::hidden_key(number).into())));
        self.replace_keys(&placeholders);
        self.hidden_keys = placeholders.into_iter().map(|(key, placeholder)| (placeholder, key)).collect();
        self
    }

    /// A copy of the graph with its real keys. `None` if no key is hidden.
    pub(super) fn with_all_keys(&self) -> Option<Self> {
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
