//! The inventory of a configuration.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use rustc_hash::FxHasher;

use super::state::State;
use super::{Instance, Inventory, MODULE, Need, Resource};
use crate::config::{Body, Item};
use crate::graph::Kind;
use crate::migrate::stack::{Stack, source};
use crate::migrate::text::listed;
use crate::source::{Diagnostic, limits};

impl Inventory {
    /// With a state, the instances are its own.
    pub fn of_stack(stack: &Stack, state: Option<State>, warnings: &mut Vec<Diagnostic>) -> Result<Self, Diagnostic> {
        let graph = &stack.graph;
        let remote = graph.nodes().filter(|(_, it)| it.kind == Kind::RemoteModule).map(|(_, it)| it.address.as_str());
        let stored = state.map(|state| state.into_inventory(&remote.collect()).resources);
        let mut stored = stored.map(|all| BTreeMap::from_iter(all.into_iter().map(|it| (it.address.clone(), it))));

        let (mut inventory, mut positions) = (Self::default(), BTreeMap::new());
        for (index, node) in graph.nodes().filter(|(_, it)| matches!(it.kind, Kind::Resource | Kind::RemoteModule)) {
            let type_name =
                if node.kind == Kind::Resource { node.local.split('.').next().unwrap_or_default() } else { MODULE };
            let instance = |it: &crate::graph::Instance| Instance {
                address: graph.instance_address(index, it),
                type_name: type_name.to_owned(),
                keys: it.keys.clone(),
                attributes: it.arguments.clone(),
            };
            let resource = match &mut stored {
                Some(stored) => stored.remove(&node.address),
                None => {
                    Some(Resource::new(node.address.clone(), type_name, node.instances.iter().map(instance).collect()))
                }
            };
            if let Some(mut resource) = resource.filter(|it| !it.instances.is_empty()) {
                resource.is_counted &= stored.is_some() || !resource.is_module();
                positions.insert(index, inventory.resources.len());
                inventory.resources.push(resource);
            }
        }
        if let Some(strays) = stored.filter(|strays| !strays.is_empty()) {
            let message = format!("Blue's state has {}, which its configuration lacks.", listed(strays.keys()));
            let remedy =
                "That is left out of the plan. Check that the state is this configuration's, and apply blue first.";
            warnings.push(Diagnostic::warning(None, message.replace('`', ""), remedy));
        }
        inventory.connect(stack, &positions)?;
        Ok(inventory)
    }

    /// What is no resource passes its needs on.
    fn connect(&mut self, stack: &Stack, positions: &BTreeMap<NodeIndex, usize>) -> Result<(), Diagnostic> {
        let (graph, mut room) = (&stack.graph, limits::GRAPH_EDGES);
        let mut passed: BTreeMap<NodeIndex, (BTreeSet<usize>, u64)> = BTreeMap::new();
        for index in kosaraju_scc(&graph.links).into_iter().flatten() {
            let (node, mut needs, mut hasher) = (&graph[index], BTreeSet::new(), FxHasher::default());
            let body = stack.declaration(&node.address).map(|declaration| &declaration.body);
            (body.map(fingerprint), &node.value).hash(&mut hasher);
            let mut values = BTreeSet::new();
            for edge in graph.links.edges(index) {
                let Some((resources, hash)) = passed.get(&edge.target()) else { continue };
                room = room.checked_sub(resources.len()).ok_or_else(|| {
                    let message = format!("The resources have more than {} dependencies.", limits::GRAPH_EDGES);
                    Diagnostic::error(None, message, "Migrate a part of the stack at a time.")
                })?;
                let argument: Rc<str> = edge.weight().argument.as_str().into();
                let argument = || Some(Rc::clone(&argument));
                needs.extend(resources.iter().map(|resource| Need { resource: *resource, argument: argument() }));
                values.insert(*hash);
            }
            values.hash(&mut hasher);
            let resources: BTreeSet<usize> = needs.iter().map(|need| need.resource).collect();
            match node.kind {
                Kind::Provider => self.configuring.extend(&resources),
                Kind::Output if node.parent.is_none() => self.exported.extend(&resources),
                _ => {}
            }
            match positions.get(&index).and_then(|at| Some((*at, self.resources.get_mut(*at)?))) {
                Some((position, resource)) => {
                    (resource.needs, resource.fingerprint) = (Vec::from_iter(needs), Some(hasher.finish()));
                    passed.insert(index, ([position].into(), 0))
                }
                None => passed.insert(index, (resources, hasher.finish())),
            };
        }
        Ok(())
    }
}

/// The order of the arguments makes no difference.
fn fingerprint(body: &Body) -> u64 {
    let hash = |item: &Item| {
        let mut hasher = FxHasher::default();
        match item {
            Item::Attribute(attribute) => (&attribute.name, source(&attribute.value)).hash(&mut hasher),
            Item::Block(block) => (block.name(), fingerprint(&block.body)).hash(&mut hasher),
        }
        hasher.finish()
    };
    body.items.iter().map(hash).fold(0, u64::wrapping_add)
}
