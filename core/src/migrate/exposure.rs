//! How an instance that green builds for itself could reach what is live: a pool, a volume, or a queue of work.

use std::collections::{BTreeMap, BTreeSet};

use super::inventory::{Instance, Need};
use super::pairing::Pairing;
use super::values::{is_within, names_in, walk};
use super::verdicts::Verdict;
use crate::catalog::Role;
use crate::eval::Value;

/// An argument with such a name joins a pool or mounts a volume, whether or not the table of types says so.
const POOL_WORDS: [&str; 3] = ["target_group_arn", "backend_address_pool", "target_pool"];
const VOLUME_WORDS: [&str; 2] = ["claim_name", "file_system_id"];

/// Compute mounts what a resource of such a type names.
const TEMPLATE_ENDINGS: [&str; 3] = ["_template", "_task_definition", "_launch_configuration"];

/// A machine mounts such a type from a script, so any argument that names one may mount it.
const FILE_SYSTEM_ENDINGS: [&str; 4] = ["_file_system", "_mount_target", "_efs_access_point", "_filestore_instance"];

/// The blocks of green that are left out of the build, because creating them would change something live.
#[derive(Default)]
pub struct Schedule {
    /// They take traffic or work, so they are created with the last shift.
    pub at_shift: BTreeSet<usize>,
    /// They are settings of something shared, or green runs without them. They are created when blue is retired, so no rollback deletes them.
    pub at_retirement: BTreeSet<usize>,
    /// An instance that must wait, and one that cannot wait and depends on it or is in its block.
    pub conflicts: Vec<(usize, usize)>,
}

impl Schedule {
    pub fn of(pairing: &Pairing<'_>) -> Self {
        let (green, mut schedule) = (pairing.green, Self::default());
        let mut dependents = BTreeMap::<usize, Vec<usize>>::new();
        for (position, block) in green.blocks.iter().enumerate() {
            block.needs.iter().for_each(|(needed, _)| dependents.entry(*needed).or_default().push(position));
        }
        let (mut seen, wanted) = (BTreeSet::new(), wanted_for_build(pairing));
        for at in pairing.own() {
            let at_shift = takes_work(pairing, at);
            if !(at_shift || changes_shared(pairing, at) || !wanted.contains(&at)) || !seen.insert(green[at].block) {
                continue;
            }
            let (mut held, mut pending, mut needed) = (BTreeSet::new(), vec![green[at].block], None);
            while let Some(block) = pending.pop().filter(|_| needed.is_none()) {
                if !schedule.at_retirement.contains(&block) && held.insert(block) {
                    let cannot_wait = |it: &usize| {
                        pairing.is_shared(*it) || green[*it].role() == Some(Role::Compute) && !green[*it].has("works")
                    };
                    needed = green.block(block).instances.iter().copied().find(cannot_wait);
                    pending.extend(dependents.get(&block).into_iter().flatten());
                }
            }
            match needed {
                Some(needed) => schedule.conflicts.push((at, needed)),
                None if at_shift => schedule.at_shift.append(&mut held),
                None => schedule.at_retirement.append(&mut held),
            }
        }
        schedule.at_shift = &schedule.at_shift - &schedule.at_retirement;
        schedule
    }

    pub fn is_built_first(&self, instance: &Instance) -> bool {
        !self.at_shift.contains(&instance.block) && !self.at_retirement.contains(&instance.block)
    }
}

/// What is new may act on live things in ways that no table knows, as a network ACL or a script does.
/// So the build creates it only if it runs, holds data, has the user's verdict, or is used by something that does.
fn wanted_for_build(pairing: &Pairing<'_>) -> BTreeSet<usize> {
    let (green, readers, mut wanted) = (pairing.green, pairing.green.readers(), BTreeSet::new());
    let is_root = |at: &usize| {
        pairing[*at].verdict != Verdict::New
            || pairing[*at].is_chosen
            || matches!(green[*at].role(), Some(Role::Compute | Role::Data) | None)
    };
    let mut pending = Vec::from_iter(green.indices().filter(is_root));
    while let Some(at) = pending.pop() {
        if wanted.insert(at) {
            pending.extend(green[at].inputs().map(|need| need.instance));
            let is_attached =
                |reader: &&usize| green[**reader].role() == Some(Role::Part) || green[**reader].has("switch");
            pending
                .extend(readers.get(at).into_iter().flatten().filter(|_| !pairing.is_shared(at)).filter(is_attached));
        }
    }
    wanted
}

fn has_live_owner(pairing: &Pairing<'_>, at: usize) -> bool {
    pairing.green[at].role() == Some(Role::Part) && pairing.green.owner(at).is_none_or(|owner| pairing.is_shared(owner))
}

/// It consumes messages, runs on a schedule, attaches something to a live pool, or answers beside a live switch.
fn takes_work(pairing: &Pairing<'_>, at: usize) -> bool {
    let instance = &pairing.green[at];
    let is_beside_switch = instance.has("switch") && (has_live_owner(pairing, at) || instance.sets("set_identifier"));
    instance.has("works")
        || is_beside_switch
        || instance.role() != Some(Role::Compute) && live_pool(pairing, at).is_some()
}

/// A rule that only lets green's own resources in changes nothing for blue.
pub fn changes_shared(pairing: &Pairing<'_>, at: usize) -> bool {
    let is_for_own = pairing.green[at].has("additive") || pairing.green[at].has("joins");
    has_live_owner(pairing, at) && !(is_for_own && pairing.reads_own(at, |_| true)) || may_overwrite(pairing, at)
}

/// It is new, and is told to take over anything that has its name. A rollback would then delete that.
fn may_overwrite(pairing: &Pairing<'_>, at: usize) -> bool {
    let is_set =
        |argument| pairing.green[at].sets(argument) && pairing.green[at].text(argument).as_deref() != Some("false");
    pairing[at].blue.is_none() && ["allow_overwrite", "overwrite"].into_iter().any(is_set)
}

/// The argument by which it joins a pool that is not shown to be green's own.
pub fn live_pool(pairing: &Pairing<'_>, at: usize) -> Option<String> {
    let words: &[&str] = if pairing.green[at].has("switch") { &[] } else { &POOL_WORDS };
    foreign_arguments(pairing, at, "joins", words).into_iter().next()
}

/// The argument by which it can write to a volume that is not shown to be green's own, itself or through a template.
pub fn live_volume(pairing: &Pairing<'_>, at: usize) -> Option<String> {
    let is_mounting_template = |need: &&Need| {
        pairing.is_shared(need.instance)
            && has_ending(&pairing.green[need.instance], &TEMPLATE_ENDINGS)
            && mounted_volume(pairing, need.instance).is_some()
    };
    let instance = &pairing.green[at];
    let mut templates = instance.inputs().filter(|_| instance.role() == Some(Role::Compute));
    mounted_volume(pairing, at).or_else(|| Some(templates.find(is_mounting_template)?.argument.to_string()))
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
    let file_systems = instance.inputs().filter(|need| {
        runs_scripts
            && pairing.is_shared(need.instance)
            && has_ending(&pairing.green[need.instance], &FILE_SYSTEM_ENDINGS)
    });
    let listed = foreign_arguments(pairing, at, "mounts", words).into_iter();
    listed.chain(file_systems.map(|need| need.argument.to_string())).find(is_writable)
}

/// The arguments that the table lists under `key`, or that have one of `words`, and name anything but green's own.
fn foreign_arguments(pairing: &Pairing<'_>, at: usize, key: &str, words: &[&str]) -> BTreeSet<String> {
    let (green, instance, mut found) = (pairing.green, &pairing.green[at], BTreeSet::new());
    // Green's own may get a new name, which the argument follows only if it refers to it. A key of `for_each` does not.
    let follows_own = |path: &str, other: usize| {
        let mut needs = green.block_of(at).needs.iter();
        let is_referred_to = needs.any(|(block, argument)| *block == green[other].block && is_within(path, argument));
        !pairing.is_shared(other) && (is_referred_to || pairing[other].blue.is_none())
    };
    let is_own = |path: &str, value: &Value| match value.to_text() {
        Ok(text) => {
            let mut named = instance.inputs().filter(|need| &*need.argument == path).map(|need| need.instance);
            text.is_empty() || named.any(|it| green[it].name().as_deref() == Some(&text) && follows_own(path, it))
        }
        _ => {
            let names = names_in(value);
            value.is_null()
                || !names.is_empty()
                    && names.iter().all(|name| green.find(name).is_some_and(|it| !pairing.is_shared(it)))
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
