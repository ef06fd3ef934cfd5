//! Finds how one of green's own instances could reach something live: a pool, a volume, or a queue of work.

use std::collections::BTreeSet;

use super::inventory::{Dependency, Instance};
use super::pairing::Pairing;
use super::values::{is_within, names_in, walk};
use crate::catalog::Role;
use crate::eval::Value;

/// An argument whose name has one of these words joins a pool or mounts a volume, even if the table of types does not
/// say so.
const POOL_WORDS: [&str; 3] = ["target_group_arn", "backend_address_pool", "target_pool"];
const VOLUME_WORDS: [&str; 2] = ["claim_name", "file_system_id"];

/// Compute that uses a resource of such a type mounts the volumes that the resource names.
const TEMPLATE_ENDINGS: [&str; 3] = ["_template", "_task_definition", "_launch_configuration"];

/// A machine mounts these types from a script, so any argument that refers to one may mount it.
const FILE_SYSTEM_ENDINGS: [&str; 4] = ["_file_system", "_mount_target", "_efs_access_point", "_filestore_instance"];

/// Whether the instance is a part of a resource that is shared, or that green does not manage.
fn has_live_owner(pairing: &Pairing<'_>, at: usize) -> bool {
    pairing.green[at].role() == Some(Role::Part) && pairing.green.owner(at).is_none_or(|owner| pairing.is_shared(owner))
}

/// Whether the instance consumes messages, runs on a schedule, attaches something to a live pool, or answers requests
/// beside a live switch.
pub fn takes_work(pairing: &Pairing<'_>, at: usize) -> bool {
    let instance = &pairing.green[at];
    let is_beside_switch = instance.has("switch") && (has_live_owner(pairing, at) || instance.sets("set_identifier"));
    instance.has("works")
        || is_beside_switch
        || instance.role() != Some(Role::Compute) && live_pool(pairing, at).is_some()
}

/// Whether creating the instance changes a resource that blue uses. A rule that only admits green's own resources does
/// not.
pub fn changes_shared(pairing: &Pairing<'_>, at: usize) -> bool {
    let is_for_own = pairing.green[at].has("additive") || pairing.green[at].has("joins");
    has_live_owner(pairing, at) && !(is_for_own && pairing.reads_own(at, |_| true)) || may_overwrite(pairing, at)
}

/// Whether a new instance takes over any existing resource with its name. A rollback would then delete that resource.
fn may_overwrite(pairing: &Pairing<'_>, at: usize) -> bool {
    let is_set =
        |argument| pairing.green[at].sets(argument) && pairing.green[at].text(argument).as_deref() != Some("false");
    pairing[at].blue().is_none() && ["allow_overwrite", "overwrite"].into_iter().any(is_set)
}

/// The argument by which the instance joins a pool that is not known to be green's own.
pub fn live_pool(pairing: &Pairing<'_>, at: usize) -> Option<String> {
    let words: &[&str] = if pairing.green[at].has("switch") { &[] } else { &POOL_WORDS };
    foreign_arguments(pairing, at, "joins", words).into_iter().next()
}

/// The argument by which the instance can write to a volume that is not known to be green's own, directly or through a
/// template.
pub fn live_volume(pairing: &Pairing<'_>, at: usize) -> Option<String> {
    let is_mounting_template = |dependency: &&Dependency| {
        pairing.is_shared(dependency.instance)
            && has_ending(&pairing.green[dependency.instance], &TEMPLATE_ENDINGS)
            && mounted_volume(pairing, dependency.instance).is_some()
    };
    let instance = &pairing.green[at];
    let mut inputs = instance.inputs().filter(|_| instance.role() == Some(Role::Compute));
    mounted_volume(pairing, at).or_else(|| Some(inputs.find(is_mounting_template)?.argument.to_string()))
}

fn has_ending(instance: &Instance, endings: &[&str]) -> bool {
    endings.iter().any(|ending| instance.type_name.ends_with(ending))
}

fn mounted_volume(pairing: &Pairing<'_>, at: usize) -> Option<String> {
    let instance = &pairing.green[at];
    let words: &[&str] = if instance.role() == Some(Role::Part) { &[] } else { &VOLUME_WORDS };
    let is_read_only = |block: &&Value| {
        let text = |name: &str| block.get(name).ok()??.to_text().ok();
        text("read_only").as_deref() == Some("true") || text("mode").as_deref() == Some("READ_ONLY")
    };
    let is_writable = |path: &String| {
        path.rsplit_once('.').is_none_or(|(block, _)| !instance.configured(block).iter().all(is_read_only))
    };
    let runs_scripts = instance.role() == Some(Role::Compute) || has_ending(instance, &TEMPLATE_ENDINGS);
    let file_systems = instance.inputs().filter(|dependency| {
        runs_scripts
            && pairing.is_shared(dependency.instance)
            && has_ending(&pairing.green[dependency.instance], &FILE_SYSTEM_ENDINGS)
    });
    let listed = foreign_arguments(pairing, at, "mounts", words).into_iter();
    listed.chain(file_systems.map(|dependency| dependency.argument.to_string())).find(is_writable)
}

/// The arguments that name anything other than green's own resources. It looks at those that the table lists under
/// `key`, and at those whose name has one of `words`.
fn foreign_arguments(pairing: &Pairing<'_>, at: usize, key: &str, words: &[&str]) -> BTreeSet<String> {
    let (green, instance, mut found) = (pairing.green, &pairing.green[at], BTreeSet::new());
    // Green's own resource may get a new name. The argument follows that only if it refers to the resource directly,
    // and not through a key of `for_each`.
    let follows_own = |path: &str, other: usize| {
        let mut needs = green.block_of(at).dependencies.iter();
        let is_referred_to = needs.any(|(block, argument)| *block == green[other].block && is_within(path, argument));
        !pairing.is_shared(other) && (is_referred_to || pairing[other].blue().is_none())
    };
    let is_own = |path: &str, value: &Value| match value.to_text() {
        Ok(text) => {
            let mut named = instance
                .inputs()
                .filter(|dependency| &*dependency.argument == path)
                .map(|dependency| dependency.instance);
            text.is_empty()
                || named.any(|other| green[other].name().as_deref() == Some(&text) && follows_own(path, other))
        }
        _ => {
            let names = names_in(value);
            value.is_null()
                || !names.is_empty()
                    && names.iter().all(|name| green.find(name).is_some_and(|other| !pairing.is_shared(other)))
        }
    };
    if let Some(arguments) = &instance.arguments {
        walk(&arguments.values, &mut String::new(), &mut |path, value| {
            let is_listed = instance
                .settings(key)
                .any(|listed| is_within(path, listed) || value.is_unknown() && is_within(listed, path));
            if (is_listed || words.iter().any(|word| path.contains(word))) && !is_own(path, value) {
                found.insert(path.to_owned());
            }
        });
    }
    found
}
