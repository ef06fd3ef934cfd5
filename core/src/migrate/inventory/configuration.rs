//! The inventory of a configuration.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::instance::MODULE;
use super::links::{link, too_many_dependencies};
use super::state::{Recorded, State};
use super::{Block, Instance, Inventory, Place};
use crate::config::{Body, Expr, ExprKind, Step};
use crate::eval::{SequenceKind, Value};
use crate::instances::{self, BlockKind, Expansion, Key};
use crate::migrate::stack::Stack;
use crate::migrate::text::listed;
use crate::migrate::values::values_at;
use crate::source::{Code, Diagnostic, limits};

/// An instance that the state lacks stays in the inventory, because the state may be out of date.
pub fn of_configuration(
    stack: &Stack,
    state: Option<State>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Inventory, Diagnostic> {
    let expansion = &stack.expansion;
    let (mut inventory, mut positions) =
        (Inventory { providers: providers(expansion), ..Inventory::default() }, BTreeMap::new());
    let remote_modules = expansion.nodes().filter(|(_, node)| node.kind == BlockKind::RemoteModule);
    let remote_modules = remote_modules.map(|(_, node)| node.address.as_str());
    let mut recorded = state.map(|state| state.by_block(&remote_modules.collect()));

    for (index, node) in expansion.nodes().filter(|(_, node)| node.kind.is_work()) {
        let mut instances = instances_of(expansion, index, &inventory.providers)?;
        if matches!(node.kind, BlockKind::Data | BlockKind::Ephemeral) {
            let values = instances.into_iter().map(|instance| (instance.address.clone(), data_source(instance)));
            inventory.data_sources.extend(values);
            continue;
        }
        if let Some(objects) = recorded.as_mut().and_then(|recorded| recorded.swap_remove(&node.address)) {
            instances = with_objects(instances, objects);
        }
        let mut block = Block { address: node.address.clone(), ..Block::default() };
        if let Some(body) = stack.declaration(&node.address).map(|declaration| &declaration.body) {
            let prevents_destroy = body.blocks("lifecycle").any(|lifecycle| lifecycle.body.flag("prevent_destroy"));
            instances.iter_mut().for_each(|instance| instance.prevents_destroy = prevents_destroy);
            block.ignored = ignored_paths(body);
        }
        positions.extend(inventory.add_block(block, instances).map(|position| (index, position)));
    }
    if let Some(undeclared) = recorded {
        warnings.extend(state_warnings(&inventory, &Vec::from_iter(undeclared.keys())));
    }
    connect_blocks(&mut inventory, expansion, &positions)?;
    link(&mut inventory)?;
    Ok(inventory)
}

fn providers(expansion: &Expansion) -> BTreeMap<Rc<str>, Rc<Place>> {
    let places = expansion.nodes().filter(|(_, node)| node.kind == BlockKind::Provider).filter_map(|(_, node)| {
        let arguments = node.instances.first()?.arguments.as_ref()?;
        Some((node.address.as_str().into(), Rc::new(Place::of_provider(&node.address, arguments))))
    });
    places.collect()
}

/// Warns where the state and the configuration differ. `undeclared` are the blocks that only the state has.
fn state_warnings(inventory: &Inventory, undeclared: &[&String]) -> Vec<Diagnostic> {
    let unrecorded = inventory.instances.iter().filter(|instance| instance.is_single() && instance.objects.is_empty());
    let unrecorded = Vec::from_iter(unrecorded.map(|instance| &instance.address));
    let (names, mut warnings) = (|addresses: &[&String]| listed(addresses).replace('`', ""), Vec::new());
    if !unrecorded.is_empty() {
        let message = format!("Blue's configuration has {}, but its state does not.", names(&unrecorded));
        let remedy =
            "The plan assumes that all of the configuration is running. Give the current state, or apply blue first.";
        warnings.push(Diagnostic::warning(Code::StateLacksResource, None, message, remedy));
    }
    if !undeclared.is_empty() {
        let message = format!("Blue's state has {}, but its configuration does not.", names(undeclared));
        let remedy = "The plan leaves out what only the state has. Check that the state belongs to this configuration, \
                      and apply blue first.";
        warnings.push(Diagnostic::warning(Code::ConfigurationLacksResource, None, message, remedy));
    }
    warnings
}

fn instances_of(
    expansion: &Expansion,
    index: NodeIndex,
    providers: &BTreeMap<Rc<str>, Rc<Place>>,
) -> Result<Vec<Instance>, Diagnostic> {
    let mut names = expansion[index].local.split('.');
    let type_name = match expansion[index].kind {
        BlockKind::RemoteModule => Some(MODULE),
        BlockKind::Resource => names.next(),
        _ => names.nth(1),
    };
    let type_name = type_name.ok_or_else(|| Diagnostic::internal("a resource of the migration has no type"))?;
    let provider = expansion
        .links
        .edges(index)
        .map(|edge| &expansion[edge.target()])
        .find(|node| node.kind == BlockKind::Provider);
    let settings = provider.and_then(|node| node.instances.first()?.arguments.as_ref());
    let default_tags = settings.and_then(|settings| {
        ["default_tags.tags", "default_labels"].iter().find_map(|path| values_at(&settings.values, path).pop())
    });
    let has_hidden_tags =
        settings.is_some_and(|settings| settings.hidden.values.iter().any(|path| path.starts_with("default_")));
    // A remote module that is given no providers uses the default ones.
    let only_provider = || providers.values().next().filter(|_| providers.len() == 1 && type_name == MODULE);
    let provider_place = provider.and_then(|node| providers.get(node.address.as_str())).or_else(only_provider);
    let provider_place = provider_place.cloned().unwrap_or_default();

    // Most instances of a block are in the same place, and so share one allocation.
    let mut place = Rc::clone(&provider_place);
    let instance = |expanded: &instances::Instance| {
        let mut arguments = expanded.arguments.as_deref().cloned().unwrap_or_default();
        if has_hidden_tags {
            Rc::make_mut(&mut arguments.hidden).values.push("tags_all".to_owned());
        }
        let own_place = provider_place.with_arguments(&arguments);
        if *place != own_place {
            place = Rc::new(own_place);
        }
        Instance {
            arguments: Some(arguments),
            place: Rc::clone(&place),
            default_tags: default_tags.cloned().unwrap_or(Value::Null),
            ..Instance::new(
                instances::instance_address(&expansion.links, index, &expanded.keys),
                type_name,
                expanded.keys.clone(),
            )
        }
    };
    Ok(expansion[index].instances.iter().map(instance).collect())
}

/// Gives each block its dependencies. `positions` has the block of each node that is one. Any other node, such as a
/// local value, passes its own dependencies on to its readers.
fn connect_blocks(
    inventory: &mut Inventory,
    expansion: &Expansion,
    positions: &BTreeMap<NodeIndex, usize>,
) -> Result<(), Diagnostic> {
    let (mut passed_on, mut budget) = (BTreeMap::<NodeIndex, BTreeSet<usize>>::new(), limits::GRAPH_EDGES);
    for index in kosaraju_scc(&expansion.links).into_iter().flatten() {
        let mut dependencies = BTreeSet::new();
        for edge in expansion.links.edges(index) {
            // Only a node in the same cycle has not been visited yet.
            let Some(blocks) = passed_on.get(&edge.target()) else { continue };
            budget = budget.checked_sub(blocks.len()).ok_or_else(too_many_dependencies)?;
            let argument = Some(edge.weight().argument.as_str()).filter(|argument| !argument.is_empty());
            let argument: Rc<str> = argument.unwrap_or("depends_on").into();
            dependencies.extend(blocks.iter().map(|block| (*block, Rc::clone(&argument))));
        }
        let blocks: BTreeSet<usize> = dependencies.iter().map(|(block, _)| *block).collect();
        match expansion[index].kind {
            BlockKind::Provider => inventory.read_by_providers.extend(&blocks),
            BlockKind::Output if expansion[index].parent.is_none() => inventory.read_by_outputs.extend(&blocks),
            _ => {}
        }
        match positions.get(&index).and_then(|at| Some((*at, inventory.blocks.get_mut(*at)?))) {
            Some((position, block)) => {
                block.dependencies = Vec::from_iter(dependencies);
                inventory.order.push(position);
                passed_on.insert(index, [position].into())
            }
            None => passed_on.insert(index, blocks),
        };
    }
    Ok(())
}

/// A value that is equal for two data sources if they return the same result.
fn data_source(instance: Instance) -> Value {
    let place = ["region", "project", "account"].map(|part| instance.place.get(part).map_or(Value::Null, Value::text));
    let arguments = instance.arguments.map_or(Value::Unknown, |arguments| arguments.values);
    Value::call(&instance.type_name, [Value::sequence(SequenceKind::Tuple, place), arguments])
}

/// Gives each instance its recorded objects. An object that matches no configured instance becomes an instance without
/// arguments.
fn with_objects(mut instances: Vec<Instance>, recorded: Vec<Recorded>) -> Vec<Instance> {
    let positions = BTreeMap::from_iter(instances.iter().map(|it| it.keys.clone()).zip(0..));
    // A pattern says which of an instance's keys are not known. Those keys match any recorded key.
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
        list => {
            list.and_then(Expr::as_elements).into_iter().flatten().filter_map(|element| path(&element.value)).collect()
        }
    }
}
