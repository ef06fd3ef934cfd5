//! What green's expressions take for granted, and a migration changes.

use std::collections::{BTreeMap, BTreeSet};

use super::Risks;
use crate::config::{Address, Config, Declaration, Reference, Step};
use crate::migrate::Analysis;
use crate::migrate::inventory::Instance;
use crate::migrate::text::code;

/// A name in such an argument refers to nothing.
const LABELS: [&str; 4] = ["tag", "label", "description", "container"];

pub fn find(Analysis { pairing, names, green, blue, .. }: &Analysis<'_>, risks: &mut Risks) {
    let old_names =
        BTreeSet::from_iter(names.renames.values().flat_map(|rename| &rename.old_names).map(String::as_str));
    let mut read_by_call = BTreeMap::new();
    for (address, at) in pairing.green.blocks.iter().filter_map(|it| Some((&it.address, *it.instances.first()?))) {
        let (resource, Some(block)) = (&pairing.green[at], green.declaration(address)) else { continue };
        for (argument, name) in written_names(resource, block, &old_names) {
            let text = format!("Its {} has {} written out, which stays blue's name.", code(&argument), code(name));
            // Such an argument surely names a resource, which would be gone.
            let is_reference = ["_name", "_arn", "_arns"].iter().any(|ending| argument.ends_with(ending));
            let remedy = if is_reference { " Refer to the resource instead, or share it." } else { "" };
            risks.note(resource, text + remedy).blocks_retirement = is_reference;
        }
        if let Some(argument) = resource.setting("unread").filter(|_| pairing.is_shared(at) && !blue.has_state())
            && let Some(((call, _), address)) = green.places.get(address).zip(block.address())
            && let Some(module) = green.config(*call)
            && read_by_call
                .entry(call)
                .or_insert_with(|| attributes_read(module))
                .contains(&(address.clone(), argument))
        {
            let text = format!("Green reads its {}, which is empty after an import.", code(argument));
            risks.note(resource, text + " Refer to where the value comes from.").blocks_build = true;
        }
    }
}

/// Each argument that has one of these names, alone or at the end of an ARN or a path.
fn written_names<'a>(
    resource: &Instance,
    block: &Declaration,
    names: &BTreeSet<&'a str>,
) -> BTreeSet<(String, &'a str)> {
    let mut found = BTreeSet::new();
    block.body.walk_arguments(&mut vec!["resource"], &mut Vec::new(), &mut Vec::new(), &mut |path, expr, _| {
        let Some(name) = expr.as_text().and_then(|text| names.get(text.rsplit([':', '/']).next()?)) else { return };
        let argument = path.join(".");
        let is_own_name = path.last() == Some(&"name") || resource.setting("name") == Some(&argument);
        if !is_own_name && !LABELS.iter().any(|word| argument.contains(word)) && !argument.contains("selector") {
            found.insert((argument, *name));
        }
    });
    found
}

fn attributes_read(module: &Config) -> BTreeSet<(Address, &str)> {
    let mut read = BTreeSet::new();
    for declaration in &module.declarations {
        declaration.walk(&mut |expr, bound| {
            if let Some(Reference::Declared(address, steps)) = expr.reference(bound) {
                read.extend(steps.last().and_then(Step::as_attribute).map(|attribute| (address, attribute)));
            }
        });
    }
    read
}
