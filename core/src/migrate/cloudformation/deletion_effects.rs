//! Finds the resources whose deletion would change others, such as the rules of a security group.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde_json::Value as Json;

use super::json::{members, type_of};
use super::references::{Reference, References};
use super::table::Row;
use super::template::Template;

/// Maps each resource whose deletion would change one of `staying`, directly or not, to the resource that it changes.
pub fn find(template: &Template, references: &References, staying: &BTreeSet<&str>) -> BTreeMap<String, String> {
    let mut changed_by = BTreeMap::<&str, Vec<&str>>::new();
    for (logical_id, body) in template.existing().filter(|(logical_id, _)| !staying.contains(logical_id)) {
        for target in changed_by_deleting(template, body, references.get(logical_id).into_iter().flatten()) {
            changed_by.entry(target).or_default().push(logical_id);
        }
    }
    let (mut found, mut pending) = (BTreeMap::new(), VecDeque::from_iter(staying.clone()));
    while let Some(target) = pending.pop_front() {
        for logical_id in changed_by.remove(target).into_iter().flatten() {
            found.entry(logical_id.to_owned()).or_insert_with(|| target.to_owned());
            pending.push_back(logical_id);
        }
    }
    found
}

/// The targets among a resource's references that change if the resource is deleted. An unknown type may change all.
fn changed_by_deleting<'a>(
    template: &Template,
    body: &Json,
    references: impl Iterator<Item = &'a Reference>,
) -> Vec<&'a str> {
    let Some(row) = Row::of(body) else { return references.map(|reference| reference.target.as_str()).collect() };
    let references = Vec::from_iter(references.filter(|reference| reference.property.is_some()));
    let is_under = |reference: &Reference, property: &str| {
        reference.property.as_deref().and_then(|path| path.split('.').next()) == Some(property)
    };
    // A rule of a group outside the stack may still be what admits the stack's own resources.
    let is_attached_outside = |changes: &[&str]| {
        let mut owners = members(body.get("Properties")).filter(|(property, _)| changes.contains(property));
        owners.any(|(property, _)| !references.iter().any(|reference| is_under(reference, property)))
    };
    let changes = row.changes.as_deref().filter(|changes| !is_attached_outside(changes));
    let is_changed = |reference: &&Reference| {
        let target_type = template.resource(&reference.target).map(type_of);
        changes
            .is_none_or(|changes| changes.iter().any(|entry| is_under(reference, entry) || Some(*entry) == target_type))
    };
    references.iter().copied().filter(is_changed).map(|reference| reference.target.as_str()).collect()
}
