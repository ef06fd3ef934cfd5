//! The objects that a state records.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::instance::MODULE;
use super::links::link;
use super::{Block, Instance, Inventory, Object};
use crate::eval::from_json;
use crate::graph::{self, Document, Format, RecordedInstance};
use crate::instances::Key;
use crate::source::{Code, Diagnostic, Workspace, path};

pub struct State {
    /// This is the state file itself, and not the output of `show -json`.
    pub is_state_file: bool,
    instances: Vec<RecordedInstance<Json>>,
}

pub struct Recorded {
    pub object: Object,
    /// The keys of its block. For an object in a remote module, the block is that module.
    pub keys: Vec<Key>,
    /// The address of the remote module's instance, if the object is in one.
    module: Option<String>,
    /// The addresses of the blocks that it depends on.
    dependencies: Vec<String>,
}

impl State {
    pub fn read(workspace: &dyn Workspace, file: &str) -> Result<Self, Diagnostic> {
        let Document { format, mut instances, .. } = Document::<Json>::read(workspace, file)?;
        if format == Format::Plan {
            let remedy = "Give a terraform.tfstate, or the output of \"terraform show -json\" with no plan file.";
            return Err(Diagnostic::error(
                Code::ExpectedState,
                None,
                format!("{} is a plan, not a state.", path::file_name(file)),
                remedy,
            ));
        }
        instances.retain(|it| it.mode == "managed" && it.deposed.is_none());
        Ok(Self { is_state_file: format == Format::StateFile, instances })
    }

    /// Groups the objects by the address of their block. An object in one of the remote `modules` has that module as
    /// its block.
    pub fn by_block(self, modules: &BTreeSet<&str>) -> IndexMap<String, Vec<Recorded>> {
        let remote_module = |block: &str| -> Option<String> {
            let mut prefixes = block.match_indices('.').filter_map(|(end, _)| block.get(..end));
            prefixes.find(|prefix| modules.contains(prefix)).map(str::to_owned)
        };
        let mut blocks: IndexMap<String, Vec<Recorded>> = IndexMap::new();
        for recorded in self.instances {
            let Some(mut parts) = graph::address_parts(&recorded.address) else { continue };
            let block = Vec::from_iter(parts.iter().map(|(name, ..)| name.as_str())).join(".");
            let module = remote_module(&block);
            parts.truncate(module.as_ref().map_or(usize::MAX, |module| module.split('.').count() / 2));
            let address = || Vec::from_iter(parts.iter().map(|(name, _, key)| format!("{name}{key}"))).join(".");
            let entry = Recorded {
                module: module.as_ref().map(|_| address()),
                keys: parts.iter().map(|(.., key)| key.clone()).collect(),
                dependencies: recorded
                    .dependencies
                    .iter()
                    .map(|block| remote_module(block).unwrap_or_else(|| block.clone()))
                    .collect(),
                object: Object {
                    values: from_json(&recorded.values),
                    sensitive: sensitive_paths(&recorded),
                    type_name: recorded.type_name.into(),
                    address: recorded.address,
                },
            };
            blocks.entry(module.unwrap_or(block)).or_default().push(entry);
        }
        blocks
    }

    /// The inventory of a state whose configuration was not given. Green's configuration says which modules are remote.
    pub fn into_inventory(self, green: &Inventory) -> Result<Inventory, Diagnostic> {
        let modules = green.indices().filter(|at| green[*at].is_module()).map(|at| green.block_of(at).address.as_str());
        let (blocks, mut inventory) = (self.by_block(&modules.collect()), Inventory::default());
        let positions: BTreeMap<String, usize> = blocks.keys().cloned().zip(0..).collect();
        for (address, recorded) in blocks {
            let needed = recorded.iter().flat_map(|it| &it.dependencies).filter(|other| **other != address);
            let needed = BTreeSet::from_iter(needed.filter_map(|other| positions.get(other).copied()));
            let mut instances: IndexMap<String, Instance> = IndexMap::new();
            // If green's keys are not known, the same block is assumed to have the same instances.
            let uncounted = green.find(&address).map(|at| &green[at]).filter(|it| it.keys.contains(&Key::Unknown));
            for Recorded { object, keys, module, .. } in recorded {
                match module {
                    _ if let Some(all) = uncounted => {
                        let whole = || Instance::new(all.address.clone(), &all.type_name, all.keys.clone());
                        instances.entry(address.clone()).or_insert_with(whole).objects.push(object);
                    }
                    Some(module) => {
                        let whole =
                            instances.entry(module.clone()).or_insert_with(|| Instance::new(module, MODULE, keys));
                        whole.objects.push(object);
                    }
                    None => _ = instances.insert(object.address.clone(), Instance::of_object(object, keys)),
                }
            }
            let dependencies = needed.into_iter().map(|block| (block, "".into())).collect();
            inventory.add_block(Block { address, dependencies, ..Block::default() }, instances.into_values().collect());
        }
        link(&mut inventory)?;
        Ok(inventory)
    }
}

fn sensitive_paths(instance: &RecordedInstance<Json>) -> Vec<String> {
    let mut paths = Vec::new();
    for steps in instance.sensitive_attributes.as_array().into_iter().flatten() {
        let names = steps.as_array().into_iter().flatten().filter_map(|step| step.get("value")?.as_str());
        paths.push(Vec::from_iter(names).join("."));
    }
    add_marked(&instance.sensitive_values, "", &mut paths);
    // A mark in a form that is not understood may be on any attribute, so all of them count as sensitive.
    if paths.iter().any(String::is_empty) {
        return instance.values.as_object().into_iter().flat_map(|values| values.keys().cloned()).collect();
    }
    paths
}

fn add_marked(marks: &Json, path: &str, paths: &mut Vec<String>) {
    match marks {
        Json::Bool(true) => paths.push(path.to_owned()),
        Json::Array(items) => items.iter().for_each(|item| add_marked(item, path, paths)),
        Json::Object(members) => {
            for (name, inner) in members {
                add_marked(inner, format!("{path}.{name}").trim_start_matches('.'), paths);
            }
        }
        _ => {}
    }
}
