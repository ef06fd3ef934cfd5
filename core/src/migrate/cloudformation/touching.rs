//! Finds the resources whose deletion would change others, such as the rules of a security group.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde_json::Value as Json;

use super::references::Reference;
use super::table::Row;
use super::{Template, members, type_of};

impl Template {
    /// Each other resource whose deletion would change one of `staying`, or another in the result, with the logical ID
    /// that it touches. What `staying` and the result themselves need is in their `needs`, and is not added here.
    pub fn touching(&self, staying: &BTreeSet<&str>) -> BTreeMap<String, String> {
        let mut changed_by = BTreeMap::<&str, Vec<&str>>::new();
        for (logical_id, body) in self.existing().filter(|(logical_id, _)| !staying.contains(logical_id)) {
            for target in self.changed_by_deleting(logical_id, body) {
                changed_by.entry(target).or_default().push(logical_id);
            }
        }
        let (mut touching, mut pending) = (BTreeMap::new(), VecDeque::from_iter(staying.clone()));
        while let Some(target) = pending.pop_front() {
            for logical_id in changed_by.remove(target).unwrap_or_default() {
                touching.entry(logical_id.to_owned()).or_insert_with(|| target.to_owned());
                pending.push_back(logical_id);
            }
        }
        touching
    }

    fn changed_by_deleting(&self, logical_id: &str, body: &Json) -> Vec<&str> {
        let references = self.references.get(logical_id).into_iter().flatten();
        let Some(row) = Row::of(body) else { return references.map(|it| it.target.as_str()).collect() };
        let references = Vec::from_iter(references.filter(|it| it.property.is_some()));
        let is_under = |reference: &Reference, property: &str| {
            reference.property.as_deref().and_then(|path| path.split('.').next()) == Some(property)
        };
        // A rule of a group outside the stack may still be what lets the stack's own resources in.
        let is_attached_outside = |changes: &[&str]| {
            let mut owners = members(body.get("Properties")).filter(|(property, _)| changes.contains(property));
            owners.any(|(property, _)| !references.iter().any(|it| is_under(it, property)))
        };
        let changes = row.changes.as_deref().filter(|changes| !is_attached_outside(changes));
        let is_changed = |reference: &Reference| {
            let target_type = self.resource(&reference.target).map(type_of);
            changes.is_none_or(|changes| changes.iter().any(|it| is_under(reference, it) || Some(*it) == target_type))
        };
        references.iter().filter(|it| is_changed(it)).map(|it| it.target.as_str()).collect()
    }
}
