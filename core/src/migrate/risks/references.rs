//! Finds expressions in green that rely on something which the migration changes.

use std::collections::{BTreeMap, BTreeSet};

use crate::config::{Address, Config, Declaration, Reference, Step};
use crate::migrate::inventory::Instance;
use crate::migrate::names::Names;
use crate::migrate::origin::Origin;
use crate::migrate::pairing::Pairing;
use crate::migrate::plan::{Risk, RiskCode};
use crate::migrate::stack::Stack;
use crate::migrate::text::code;

/// A name in an argument with one of these words is only a label, and does not refer to a resource.
const LABELS: [&str; 4] = ["tag", "label", "description", "container"];

pub fn find(pairing: &Pairing<'_>, names: &Names, green: &Stack, blue: &Origin) -> Vec<Risk> {
    let old_names =
        BTreeSet::from_iter(names.renames.values().flat_map(|rename| &rename.old_names).map(String::as_str));
    let (mut read_by_call, mut risks) = (BTreeMap::new(), Vec::new());
    for (block, resource) in pairing.green.first_instances() {
        let Some((id, declaration)) = green.calls.find(&block.address).zip(green.declaration(&block.address)) else {
            continue;
        };
        let literal_names = written_names(resource, declaration, &old_names).into_iter();
        risks.extend(literal_names.map(|(argument, name)| of_literal_name(resource, &argument, name)));

        let is_imported = !blue.has_state() && block.instances.first().is_some_and(|at| pairing.is_shared(*at));
        if let Some((argument, address)) = resource.setting("unread").zip(declaration.address()).filter(|_| is_imported)
        {
            let read = read_by_call.entry(id.call).or_insert_with(|| attributes_read(green.calls[id.call].config()));
            if read.contains(&(address.clone(), argument)) {
                let text = format!(
                    "Green reads its {}, but that attribute is empty after an import. Refer to the source of the value \
                     instead, such as a variable.",
                    code(argument)
                );
                risks.push(Risk::at(&resource.address, RiskCode::EmptyAfterImport, text).stopping_build());
            }
        }
    }
    risks
}

fn of_literal_name(resource: &Instance, argument: &str, name: &str) -> Risk {
    let opening = format!(
        "Its {} has the literal name {}. That stays the name of blue's resource, because green's gets a new name.",
        code(argument),
        code(name)
    );
    // Such an argument certainly names a resource, which would no longer exist.
    if ["_name", "_arn", "_arns"].iter().any(|ending| argument.ends_with(ending)) {
        let text = format!("{opening} Use a reference instead, or give that resource the verdict `share`.");
        return Risk::at(&resource.address, RiskCode::LiteralName, text).stopping_retirement();
    }
    Risk::at(&resource.address, RiskCode::LiteralName, opening)
}

/// Each argument whose literal value is one of `names`, alone or at the end of an ARN or a path.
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

/// Each attribute that an expression in the module reads, with the address of its resource.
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
