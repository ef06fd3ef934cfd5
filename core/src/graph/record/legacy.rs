//! Reads the dependencies of Terraform 0.12. They are relative to the resource's own module, and may name whole
//! modules.

use std::collections::BTreeSet;
use std::ops::Bound;

use super::address::address_parts;
use super::instance::RecordedInstance;
use crate::source::limits;

/// Turns each instance's `depends_on` into the addresses of blocks, as later releases record them.
///
/// An error is a phrase that follows the file's name.
pub fn resolve<V: Default>(instances: &mut [RecordedInstance<V>]) -> Result<(), String> {
    if instances.iter().all(|instance| instance.depends_on.is_empty()) {
        return Ok(());
    }
    let parts = |instance: &RecordedInstance<V>| -> Vec<String> {
        address_parts(&instance.address).into_iter().flatten().map(|(name, ..)| name).collect()
    };
    let blocks = BTreeSet::from_iter(instances.iter().map(|instance| parts(instance).join(".")));
    let mut edges_left = limits::GRAPH_EDGES;
    for instance in instances {
        let mut modules = parts(instance);
        modules.pop();
        for written in std::mem::take(&mut instance.depends_on) {
            let Some(local) = block_of(&written) else { continue };
            let address = Vec::from_iter(modules.iter().map(String::as_str).chain([local.as_str()])).join(".");
            let prefix = format!("{address}.");
            let after = blocks.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
            let members = Vec::from_iter(after.take_while(|block| block.starts_with(&prefix)).cloned());
            let excess = || format!("has more than {} dependencies", limits::GRAPH_EDGES);
            edges_left = edges_left.checked_sub(members.len()).ok_or_else(excess)?;
            instance.dependencies.push(address);
            instance.dependencies.extend(members);
        }
    }
    Ok(())
}

/// The block that a reference names, without a module's output and without a key, which may be `[0]`, `.0` or `.*`.
fn block_of(reference: &str) -> Option<String> {
    let names = Vec::from_iter(reference.split('[').next()?.split('.'));
    let length = if names.first() == Some(&"data") { 3 } else { 2 };
    Some(names.get(..length)?.join("."))
}
