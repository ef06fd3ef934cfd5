//! Applies a block of an override file to the block with the same name.

use std::collections::BTreeSet;

use super::{Body, Declaration, Expr, Item};
use crate::source::{Code, Diagnostic};

pub fn apply(base: &mut Body, mut changes: Body) {
    drop_ineffective(base, &mut changes);
    replace(base, changes);
}

/// Warns of a new type for a default. Terraform converts the default to its original type first, which may sort it, and
/// only then to the new one.
pub fn converted_twice(base: &Declaration, changes: &Body) -> Option<Diagnostic> {
    let has_typed_default = base.body.sets("type") && base.body.value("default").is_some_and(|it| !it.is_null());
    let new_type = changes.attribute("type").filter(|_| base.keyword() == "variable" && !changes.sets("default"))?;
    let message = "Terraform converts this variable's default to its original type first, and then to this type. \
        The converted configuration skips the first step.";
    has_typed_default.then(|| {
        Diagnostic::warning(
            Code::DefaultConvertedTwice,
            new_type.span,
            message,
            "Give the default in the override too.",
        )
        .fatal_for_deployment()
    })
}

/// Removes what Terraform accepts in an override and then ignores. If it were carried over, it could replace a
/// resource.
fn drop_ineffective(base: &Body, changes: &mut Body) {
    let is_empty = |value: &Expr| {
        value.as_elements().is_some_and(<[_]>::is_empty) || value.as_entries().is_some_and(<[_]>::is_empty)
    };
    let ignores_all =
        base.blocks("lifecycle").any(|it| it.body.value("ignore_changes").and_then(Expr::as_name) == Some("all"));
    changes.items.retain_mut(|item| match item {
        Item::Attribute(it) => !(matches!(&*it.name, "providers" | "depends_on") && is_empty(&it.value)),
        Item::Block(block) if block.keyword == "lifecycle" => {
            block.body.items.retain(|item| match item {
                Item::Attribute(it) if it.name == "ignore_changes" => !ignores_all && !is_empty(&it.value),
                other => other.name() != "replace_triggered_by",
            });
            !block.body.items.is_empty()
        }
        Item::Block(_) => true,
    });
}

/// An override replaces arguments, and all blocks of a type at once. Only a few kinds of block are merged.
fn replace(base: &mut Body, changes: Body) {
    let mut replaced = BTreeSet::new();
    for item in changes.items {
        match (base.block_mut(item.name()), item) {
            (Some(earlier), Item::Block(block))
                if matches!(block.keyword.as_str(), "lifecycle" | "required_providers") =>
            {
                replace(&mut earlier.body, block.body);
            }
            (Some(earlier), Item::Block(block)) if block.keyword == "encryption" => {
                merge(&mut earlier.body, block.body)
            }
            (_, item) => {
                let name = setting_name(&item).to_owned();
                let position = if replaced.insert(name.clone()) {
                    let first = base.items.iter().position(|earlier| setting_name(earlier) == name);
                    base.items.retain(|earlier| setting_name(earlier) != name);
                    first
                } else {
                    base.items.iter().rposition(|earlier| setting_name(earlier) == name).map(|last| last + 1)
                };
                base.items.insert(position.unwrap_or(base.items.len()), item);
            }
        }
    }
}

/// Merges OpenTofu's `encryption` block, in which blocks are matched by their labels and nothing is dropped.
fn merge(base: &mut Body, changes: Body) {
    let is_enforced = base.flag("enforced");
    for item in changes.items.into_iter().filter(|item| !is_enforced || item.name() != "enforced") {
        let is_same = |earlier: &&mut Item| match (&**earlier, &item) {
            (Item::Block(earlier), Item::Block(block)) => {
                earlier.keyword == block.keyword && earlier.labels == block.labels
            }
            (earlier, item) => earlier.name() == item.name(),
        };
        match (base.items.iter_mut().find(is_same), item) {
            (Some(Item::Block(earlier)), Item::Block(block)) if block.keyword != "fallback" => {
                merge(&mut earlier.body, block.body)
            }
            (Some(earlier), item) => *earlier = item,
            (None, item) => base.items.push(item),
        }
    }
}

/// The setting that an item is for. A module has one place for its state, so `backend` and `cloud` are one setting.
pub fn setting_name(item: &Item) -> &str {
    match item {
        Item::Block(block) if block.keyword == "cloud" => "backend",
        other => other.name(),
    }
}
