//! Compares the output of `show -json tfplan` with the expected operations.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::verification::Verification;
use crate::graph::{Action, Document, ResourceChange};
use crate::migrate::moves::without_keys;
use crate::migrate::plan::{Expected, Operation};
use crate::migrate::text::{code, listed};
use crate::migrate::values::{first_step, overlap};

/// Each attribute that a provider computes from another one, and that other attribute.
const DERIVED: [(&str, &str); 5] = [
    ("tags_all", "tags"),
    ("effective_labels", "labels"),
    ("terraform_labels", "labels"),
    ("effective_annotations", "annotations"),
    ("effective_labels", "tags_all"),
];

/// The expected operations, by operation and address.
struct Expectations<'a>(BTreeMap<(Operation, &'a str), Vec<&'a Expected>>);

pub fn compare(plan: &Document, expected: &[Expected], resumes: bool) -> Verification {
    let (expectations, configured) = (Expectations::new(expected), plan.configured_arguments());
    let (mut planned, mut unexpected) = (BTreeSet::new(), Vec::new());
    for resource in plan.changes.iter().filter(|change| change.mode.as_deref().is_none_or(|mode| mode == "managed")) {
        let block = without_keys(&resource.address);
        for operation in operations(resource) {
            planned.insert((operation, resource.address.as_str()));
            let matching = expectations.matching(operation, &resource.address, &block);
            let surprise = surprise(resource, operation, &matching, configured.get(&block));
            unexpected.extend(surprise.map(|sentence| (operation, sentence)));
        }
    }
    let is_destructive = |operation: Operation| matches!(operation, Operation::Replace | Operation::Delete);
    unexpected.sort_by_key(|(operation, _)| Reverse((is_destructive(*operation), *operation)));

    let mut surprises =
        Vec::from_iter(plan.has_failed.then(|| "Planning failed, so this plan is incomplete.".to_owned()));
    // An action can do anything, and no step expects one.
    surprises.extend(plan.actions.iter().map(|address| format!("This plan would invoke {}.", code(address))));
    surprises.extend(unexpected.into_iter().map(|(_, sentence)| sentence));
    for Expected { operation, address, .. } in expected.iter().filter(|expected| !expected.is_optional && !resumes) {
        if !planned.contains(&(*operation, address.as_str())) {
            surprises.push(format!("This plan should {} {}, but does not.", operation.name(), code(address)));
        }
    }
    Verification { surprises, operations: planned.len() }
}

impl<'a> Expectations<'a> {
    fn new(expected: &'a [Expected]) -> Self {
        let mut index = BTreeMap::<_, Vec<_>>::new();
        for expected in expected {
            index.entry((expected.operation, expected.address.as_str())).or_default().push(expected);
        }
        Self(index)
    }

    /// Those that cover an operation on an instance. An optional one may name the block, or a module around it.
    fn matching(&self, operation: Operation, address: &str, block: &str) -> Vec<&'a Expected> {
        let found = prefixes(address).chain(prefixes(block)).filter_map(|prefix| self.0.get(&(operation, prefix)));
        found.flatten().copied().filter(|expected| expected.is_optional || expected.address == address).collect()
    }
}

/// The address, and each part of it that ends before a dot or a key.
fn prefixes(address: &str) -> impl Iterator<Item = &str> {
    address.match_indices(['.', '[']).filter_map(|(end, _)| address.get(..end)).chain([address])
}

/// The sentence that reports an operation, unless `matching` allows all of it.
fn surprise(
    resource: &ResourceChange,
    operation: Operation,
    matching: &[&Expected],
    configured: Option<&BTreeSet<&str>>,
) -> Option<String> {
    let (link, attributes) = match operation {
        Operation::Update => (" and change its ", unexpected_attributes(resource, matching, configured)),
        Operation::Replace if matching.is_empty() => (", because of ", resource.forcing()),
        _ => ("", Vec::new()),
    };
    if !matching.is_empty() && attributes.is_empty() {
        return None;
    }
    let detail = if attributes.is_empty() { String::new() } else { format!("{link}{}", listed(attributes)) };
    Some(format!("This plan would {} {}{detail}.", operation.name(), code(&resource.address)))
}

/// The attributes that an update changes, although none of `matching` allows that. An attribute that only becomes
/// unknown counts if the configuration sets it. Otherwise the provider computes it.
fn unexpected_attributes(
    resource: &ResourceChange,
    matching: &[&Expected],
    configured: Option<&BTreeSet<&str>>,
) -> Vec<String> {
    let allows = |expected: &Expected, path: &str| {
        let sources = DERIVED.iter().filter(|(derived, _)| *derived == first_step(path)).map(|(_, source)| *source);
        let is_listed = |allowed: &Vec<String>| {
            [path].into_iter().chain(sources).any(|path| allowed.iter().any(|attribute| overlap(path, attribute)))
        };
        expected.attributes.as_ref().is_none_or(is_listed) || expected.is_imported && resource.had_no_value(path)
    };
    let known = BTreeSet::from_iter(resource.changed_to_known());
    let counts = |path: &String| {
        known.contains(path) || configured.is_some_and(|names| names.contains(first_step(&without_keys(path))))
    };
    let changed = resource.changed().into_iter().filter(counts).map(|path| path.replace("[0]", ""));
    changed.filter(|path| !matching.iter().any(|expected| allows(expected, path))).collect()
}

/// An action that only a later Terraform knows counts as a replacement, which is rarely allowed.
fn operations(resource: &ResourceChange) -> impl Iterator<Item = Operation> {
    let action = match resource.action() {
        Some(Action::Read) => None,
        None if resource.is_no_op() => None,
        Some(Action::Create) => Some(Operation::Create),
        Some(Action::Update) => Some(Operation::Update),
        Some(Action::Delete) => Some(Operation::Delete),
        Some(Action::Forget) => Some(Operation::Forget),
        Some(Action::Replace) | None => Some(Operation::Replace),
    };
    let (import, moved) =
        (resource.is_import().then_some(Operation::Import), resource.is_move().then_some(Operation::Move));
    [import, moved, action].into_iter().flatten()
}
