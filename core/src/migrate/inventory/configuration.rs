//! The inventory of a configuration.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::links::too_many_dependencies;
use super::state::{Recorded, State};
use super::{Block, Instance, Inventory, MODULE, Place};
use crate::config::{Body, Expr, ExprKind, Step};
use crate::eval::{SequenceKind, Value};
use crate::graph::{Graph, Key, Kind};
use crate::migrate::stack::Stack;
use crate::migrate::text::listed;
use crate::migrate::values::values_at;
use crate::source::{Code, Diagnostic, limits};

impl Inventory {
    /// An instance that the state lacks is kept, since the state may be an old one.
    pub fn of_stack(stack: &Stack, state: Option<State>, warnings: &mut Vec<Diagnostic>) -> Result<Self, Diagnostic> {
        let (graph, mut inventory, mut positions) = (&stack.graph, Self::default(), BTreeMap::new());
        for (_, node) in graph.nodes().filter(|(_, node)| node.kind == Kind::Provider) {
            let arguments = node.instances.first().and_then(|it| it.arguments.as_ref());
            let place = arguments.map(|arguments| Rc::new(Place::of_provider(&node.address, arguments)));
            inventory.providers.extend(place.map(|place| (node.address.as_str().into(), place)));
        }
        let remote = graph.nodes().filter(|(_, it)| it.kind == Kind::RemoteModule).map(|(_, it)| it.address.as_str());
        let mut recorded = state.map(|state| state.by_block(&remote.collect()));

        for (index, node) in graph.nodes().filter(|(_, node)| node.kind.is_work()) {
            let mut instances = inventory.instances_of(graph, index);
            if matches!(node.kind, Kind::Data | Kind::Ephemeral) {
                inventory.data_sources.extend(instances.into_iter().map(|it| (it.address.clone(), data_source(it))));
                continue;
            }
            if let Some(recorded) = &mut recorded {
                instances = with_objects(instances, recorded.swap_remove(&node.address).unwrap_or_default());
            }
            let body = stack.declaration(&node.address).map(|it| &it.body);
            let prevents_destroy =
                body.is_some_and(|it| it.blocks("lifecycle").any(|it| it.body.flag("prevent_destroy")));
            instances.iter_mut().for_each(|instance| instance.prevents_destroy = prevents_destroy);
            let ignored = body.map(ignored_paths).unwrap_or_default();
            let block = Block { address: node.address.clone(), ignored, ..Block::default() };
            positions.extend(inventory.add_block(block, instances).map(|position| (index, position)));
        }
        let unrecorded =
            inventory.instances.iter().filter(|it| recorded.is_some() && it.is_single() && it.objects.is_empty());
        if let unrecorded @ [_, ..] = Vec::from_iter(unrecorded.map(|it| &it.address)).as_slice() {
            let message =
                format!("Blue's state lacks {}, which its configuration has.", listed(unrecorded).replace('`', ""));
            let remedy = "The plan takes that to be running. Give the current state, or apply blue first.";
            warnings.push(Diagnostic::warning(Code::StateLacksResource, None, message, remedy));
        }
        if let Some(strays) = recorded.filter(|strays| !strays.is_empty()) {
            let message =
                format!("Blue's state has {}, which its configuration lacks.", listed(strays.keys()).replace('`', ""));
            let remedy =
                "That is left out of the plan. Check that the state is this configuration's, and apply blue first.";
            warnings.push(Diagnostic::warning(Code::ConfigurationLacksResource, None, message, remedy));
        }
        inventory.connect(graph, &positions)?;
        inventory.link()?;
        Ok(inventory)
    }

    fn instances_of(&self, graph: &Graph, index: NodeIndex) -> Vec<Instance> {
        let mut names = graph[index].local.split('.');
        let type_name = match graph[index].kind {
            Kind::RemoteModule => Some(MODULE),
            Kind::Resource => names.next(),
            _ => names.nth(1),
        };
        let mut providers = graph.links.edges(index).filter(|edge| graph[edge.target()].kind == Kind::Provider);
        let node = providers.next().map(|edge| &graph[edge.target()]);
        let provider = node.and_then(|node| self.providers.get(node.address.as_str()));
        let settings = node.and_then(|node| node.instances.first()?.arguments.as_ref());
        let tags = settings.and_then(|it| {
            ["default_tags.tags", "default_labels"].iter().find_map(|path| values_at(&it.values, path).pop())
        });
        let has_hidden_tags =
            settings.is_some_and(|it| it.hidden.values.iter().any(|path| path.starts_with("default_")));
        // A remote module that is given no providers uses the default ones.
        let only = || self.providers.values().next().filter(|_| self.providers.len() == 1 && type_name == Some(MODULE));
        let provider = provider.or_else(only).cloned().unwrap_or_default();
        let mut last = Rc::clone(&provider);
        let instance = |it: &crate::graph::Instance| {
            let mut arguments = it.arguments.as_deref().cloned().unwrap_or_default();
            if has_hidden_tags {
                Rc::make_mut(&mut arguments.hidden).values.push("tags_all".to_owned());
            }
            let place = provider.with_arguments(&arguments);
            last = if *last == place { Rc::clone(&last) } else { Rc::new(place) };
            let plain =
                Instance::new(graph.instance_address(index, it), type_name.unwrap_or_default(), it.keys.clone());
            Instance {
                arguments: Some(arguments),
                place: Rc::clone(&last),
                default_tags: tags.cloned().unwrap_or(Value::Null),
                ..plain
            }
        };
        graph[index].instances.iter().map(instance).collect()
    }

    /// A node that is no block here, such as a local value, passes its needs on.
    fn connect(&mut self, graph: &Graph, positions: &BTreeMap<NodeIndex, usize>) -> Result<(), Diagnostic> {
        let (mut passed, mut room) = (BTreeMap::<NodeIndex, BTreeSet<usize>>::new(), limits::GRAPH_EDGES);
        for index in kosaraju_scc(&graph.links).into_iter().flatten() {
            let mut needs = BTreeSet::new();
            for edge in graph.links.edges(index) {
                let Some(blocks) = passed.get(&edge.target()) else { continue };
                room = room.checked_sub(blocks.len()).ok_or_else(too_many_dependencies)?;
                let argument = Some(edge.weight().argument.as_str()).filter(|it| !it.is_empty());
                let argument: Rc<str> = argument.unwrap_or("depends_on").into();
                needs.extend(blocks.iter().map(|block| (*block, Rc::clone(&argument))));
            }
            let blocks: BTreeSet<usize> = needs.iter().map(|(block, _)| *block).collect();
            match graph[index].kind {
                Kind::Provider => self.configuring.extend(&blocks),
                Kind::Output if graph[index].parent.is_none() => self.exported.extend(&blocks),
                _ => {}
            }
            match positions.get(&index).and_then(|at| Some((*at, self.blocks.get_mut(*at)?))) {
                Some((position, block)) => {
                    block.needs = Vec::from_iter(needs);
                    self.order.push(position);
                    passed.insert(index, [position].into())
                }
                None => passed.insert(index, blocks),
            };
        }
        Ok(())
    }
}

/// Two data sources give the same if this value is the same.
fn data_source(instance: Instance) -> Value {
    let place = ["region", "project", "account"].map(|part| instance.place.get(part).map_or(Value::Null, Value::text));
    let arguments = instance.arguments.unwrap_or_default().values;
    Value::call(&instance.type_name, [Value::sequence(SequenceKind::Tuple, place), arguments])
}

/// An object that no configured instance explains becomes an instance without arguments.
fn with_objects(mut instances: Vec<Instance>, recorded: Vec<Recorded>) -> Vec<Instance> {
    let positions = BTreeMap::from_iter(instances.iter().map(|it| it.keys.clone()).zip(0..));
    let patterns =
        BTreeSet::from_iter(positions.keys().map(|keys| Vec::from_iter(keys.iter().map(|key| *key == Key::Unknown))));
    let provider = instances.first().map(|first| Rc::clone(&first.place)).unwrap_or_default();
    for Recorded { object, keys, .. } in recorded {
        let masked = |pattern: &Vec<bool>| {
            let key = |(key, is_unknown): (&Key, &bool)| if *is_unknown { Key::Unknown } else { key.clone() };
            positions.get(&Vec::from_iter(keys.iter().zip(pattern).map(key))).copied()
        };
        match patterns.iter().find_map(masked).and_then(|at: usize| instances.get_mut(at)) {
            Some(instance) => {
                if instance.is_single() {
                    instance.place = Rc::new(instance.place.with_recorded(&object.values));
                }
                instance.objects.push(object);
            }
            None => {
                let place = Rc::new(provider.with_recorded(&object.values));
                instances.push(Instance { place, ..Instance::of_object(object, keys) });
            }
        }
    }
    instances
}

fn ignored_paths(body: &Body) -> Vec<String> {
    let path = |expr: &Expr| match &expr.kind {
        ExprKind::Name(root, steps) => {
            Some(Vec::from_iter([root.as_str()].into_iter().chain(steps.iter().filter_map(Step::as_key))).join("."))
        }
        _ => expr.as_text().map(str::to_owned),
    };
    match body.blocks("lifecycle").find_map(|lifecycle| lifecycle.body.value("ignore_changes")) {
        Some(all) if all.as_name() == Some("all") => vec![String::new()],
        list => list.and_then(Expr::as_elements).into_iter().flatten().filter_map(|it| path(&it.value)).collect(),
    }
}
