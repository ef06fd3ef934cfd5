//! The instances of a state. Only the attributes that the catalog names are taken, and none that is marked sensitive.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::{Instance, Inventory, MODULE, Need, Resource};
use crate::catalog::{self, TypeInfo};
use crate::graph::{self, Document, Format, RecordedInstance};
use crate::source::{Diagnostic, Workspace, path};

pub struct State {
    /// It is the state file itself, and not what `show -json` made of it.
    pub is_stored: bool,
    /// Each with the addresses of the blocks that it depends on.
    instances: Vec<(Instance, Vec<String>)>,
}

impl State {
    pub fn read(workspace: &dyn Workspace, file: &str) -> Result<Self, Diagnostic> {
        let Document { format, instances, .. } = Document::<Json>::read(workspace, file)?;
        if format == Format::Plan {
            let remedy = "Give a terraform.tfstate, or the output of \"terraform show -json\" with no plan file.";
            return Err(Diagnostic::error(None, format!("{} is a plan.", path::file_name(file)), remedy));
        }
        let current = instances.into_iter().filter(|it| it.mode == "managed" && it.deposed.is_none());
        let instances = current.map(|recorded| {
            let wanted = catalog::lookup(&recorded.type_name).map_or(vec!["id"], TypeInfo::attributes);
            let attributes = wanted.into_iter().filter_map(|path| Some((path, attribute(&recorded, path)?))).collect();
            (Instance::lone(&recorded.address, &recorded.type_name, attributes), recorded.dependencies)
        });
        Ok(Self { is_stored: format == Format::StateFile, instances: instances.collect() })
    }

    /// All that lies in one of `modules` is one resource.
    pub fn into_inventory(self, modules: &BTreeSet<&str>) -> Inventory {
        let whole = |block: &str| -> Option<String> {
            let mut prefixes = block.match_indices('.').filter_map(|(end, _)| block.get(..end));
            prefixes.find(|prefix| modules.contains(prefix)).map(str::to_owned)
        };
        let mut blocks: IndexMap<String, (String, Vec<Instance>, BTreeSet<String>)> = IndexMap::new();
        for (mut instance, needed) in self.instances {
            let Some(parts) = graph::address_parts(&instance.address) else { continue };
            let (names, keys): (Vec<String>, _) = parts.into_iter().map(|(name, _, key)| (name, key)).unzip();
            let (module, block) = (whole(&names.join(".")), names.join("."));
            let type_name = if module.is_some() { MODULE.to_owned() } else { instance.type_name.clone() };
            let (_, instances, all_needed) =
                blocks.entry(module.unwrap_or(block)).or_insert((type_name, Vec::new(), BTreeSet::new()));
            instance.keys = keys;
            instances.push(instance);
            all_needed.extend(needed.into_iter().map(|block| whole(&block).unwrap_or(block)));
        }
        let positions: BTreeMap<String, usize> = blocks.keys().cloned().zip(0..).collect();
        let resources = blocks.into_iter().map(|(address, (type_name, instances, needed))| {
            let others = needed.iter().filter(|other| **other != address).filter_map(|other| positions.get(other));
            let needs = others.map(|resource| Need { resource: *resource, argument: None }).collect();
            Resource { needs, ..Resource::new(address, &type_name, instances) }
        });
        Inventory { resources: resources.collect(), ..Inventory::default() }
    }
}

/// Null if it is sensitive, or if the blocks on the way disagree.
fn attribute(instance: &RecordedInstance<Json>, path: &str) -> Option<Json> {
    let mut values = found(&instance.values, path);
    values.dedup();
    let first = path.split('.').next().unwrap_or_default();
    let marks = |steps: &Vec<Json>| {
        let names = steps.iter().filter_map(|step| step.get("value")?.as_str());
        !steps.is_empty() && names.zip(path.split('.')).all(|(marked, step)| marked == step)
    };
    let mut marked_paths = instance.sensitive_attributes.as_array().into_iter().flatten();
    let is_sensitive = marked_paths.any(|steps| steps.as_array().is_none_or(marks))
        || instance
            .sensitive_values
            .get(first)
            .is_some_and(|marks| is_marked(marks, path.split('.').skip(1).collect()));
    match values.as_slice() {
        [] => None,
        [only] if !is_sensitive => Some((*only).clone()),
        _ => Some(Json::Null),
    }
}

/// What is set at a path, in any item of the lists on the way.
pub fn found<'a>(value: &'a Json, path: &str) -> Vec<&'a Json> {
    let (name, rest) = path.split_once('.').unwrap_or((path, ""));
    match value {
        Json::Null => Vec::new(),
        _ if path.is_empty() => {
            let is_empty = *value == "" || value.as_array().is_some_and(Vec::is_empty);
            Vec::from_iter((!is_empty).then_some(value))
        }
        Json::Array(items) => items.iter().flat_map(|item| found(item, path)).collect(),
        _ => value.get(name).map(|inner| found(inner, rest)).unwrap_or_default(),
    }
}

/// Whether anything on the path, or inside its end, is marked.
fn is_marked(marks: &Json, steps: Vec<&str>) -> bool {
    match (marks, steps.split_first()) {
        (Json::Array(items), _) => items.iter().any(|item| is_marked(item, steps.clone())),
        (Json::Object(members), Some((name, rest))) => {
            members.get(*name).is_some_and(|it| is_marked(it, rest.to_vec()))
        }
        (Json::Object(members), None) => members.values().any(|member| is_marked(member, Vec::new())),
        _ => *marks == true,
    }
}
