//! The edits that both strategies make when green takes over the running resources.

use std::collections::BTreeSet;

use super::draft::Draft;
use super::syntax;
use crate::catalog::Role;
use crate::config::{Expr, Kind};
use crate::migrate::expressions::source;
use crate::migrate::moves::without_keys;
use crate::migrate::pairing::{Pairing, import_id};
use crate::migrate::plan::Verdict;
use crate::migrate::replacement::{Effect, Effects};
use crate::migrate::text::{code, quoted};

/// Adds a block that imports the object of an instance of green into `address`.
pub fn import(draft: &mut Draft<'_>, pairing: &Pairing<'_>, green: usize, address: &str) {
    let instance = &pairing.green[green];
    if instance.setting("id") == Some("none") {
        return draft.obstacles.push(format!(
            "{} exists already, but Terraform cannot import its type. Remove it from green, or use the type that blue \
             uses.",
            code(address)
        ));
    }
    let id = import_id(pairing, green).map(|id| quoted(&id)).unwrap_or_else(|| {
        let running = &pairing.counterpart(green).unwrap_or(instance).address;
        let description =
            format!("This must be the ID for importing {} as {}.", code(running), code(&instance.type_name));
        format!("var.{}", draft.add_variable(&format!("{running} id"), description))
    });
    draft.add_block(format!("import {{\nto = {address}\nid = {id}\n}}"));
}

/// Drops green's own `import` blocks for resources that blue has. Each would be managed twice, or imported twice.
pub fn drop_imports_of_blue(draft: &mut Draft<'_>, pairing: &Pairing<'_>) {
    let paired = pairing.green.indices().filter(|at| pairing[*at].blue().is_some());
    let paired = BTreeSet::from_iter(paired.map(|at| pairing.green.block_of(at).address.as_str()));
    let is_paired = |to: &Expr| paired.contains(without_keys(&source(to)).as_str());
    draft.drop_root_blocks(|block| block.kind == Kind::Import && block.body.value("to").is_some_and(is_paired));
}

/// In green's final configuration, this protects the instances that green takes over from being replaced.
pub fn protect(draft: &mut Draft<'_>, pairing: &Pairing<'_>, effects: &Effects, is_taken_over: impl Fn(usize) -> bool) {
    let (green, calls) = (pairing.green, &draft.stack.calls);
    let retired = pairing.blue.indices().filter(|at| pairing.is_retired(*at));
    let loses_instances = BTreeSet::from_iter(retired.map(|at| calls.moves.follow_block(&pairing.blue[at].address)));
    let is_lasting_store =
        |at: &usize| green[*at].role() == Some(Role::Data) && pairing[*at].verdict != Verdict::Duplicate;
    for block in &green.blocks {
        let taken = Vec::from_iter(
            block.instances.iter().copied().filter(|at| pairing[*at].blue().is_some() && is_taken_over(*at)),
        );
        if taken.is_empty() {
            continue;
        }
        // An edit in a module with several calls would need a copy of that module.
        let is_in_shared_module = calls.find(&block.address).is_some_and(|id| calls[id.call].shares_module());
        if taken.iter().all(is_lasting_store) && !loses_instances.contains(&block.address) && !is_in_shared_module {
            draft.edit_lifecycle(&block.address, |lifecycle| syntax::set(lifecycle, "prevent_destroy", "true"));
        }
        let mut ignored =
            BTreeSet::from_iter(taken.into_iter().flat_map(|at| ignored_arguments(pairing, at, &effects[at])));
        // `ignore_changes` cannot name this argument, so it is removed instead.
        if ignored.remove("lifecycle.replace_triggered_by") {
            draft.edit_lifecycle(&block.address, |lifecycle| {
                syntax::remove(lifecycle, &["replace_triggered_by"]);
                Ok(())
            });
        }
        draft.ignore(&block.address, ignored);
    }
}

fn ignored_arguments<'a>(pairing: &Pairing<'_>, at: usize, effect: &'a Effect) -> Vec<&'a str> {
    let mut ignored = Vec::from_iter(effect.forcing.iter().filter(|_| effect.is_ignored).map(String::as_str));
    // Without blue's configuration, a name that cannot be compared may differ. That would replace the resource.
    if pairing.counterpart(at).is_some_and(|blue| blue.arguments.is_none()) {
        let is_uncertain = |name: &&str| effect.arguments.contains(*name) && !effect.forcing.contains(*name);
        ignored.extend(pairing.green[at].setting("name").filter(is_uncertain));
    }
    ignored
}
