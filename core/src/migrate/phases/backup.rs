//! The commands that back resources up. They run between a verified plan and its apply, so a failure destroys nothing.

use std::collections::BTreeSet;

use super::procedure::fill;
use super::script::require;
use super::sequence::PhaseBuilder;
use crate::catalog;
use crate::migrate::inventory::Instance;
use crate::migrate::pairing::Pairing;
use crate::migrate::plan::Step;
use crate::migrate::retirement::holds_data;
use crate::migrate::text::{code, slug};

/// Each run names its backups with a new timestamp, so that an old backup is never mistaken for a new one.
const SETUP: &str = "mkdir -p backups && stamp=$(date -u +%Y%m%d%H%M%S)";

/// Returns the commands for those of the `instances` of blue that hold data or have disks. For each one that has no
/// command, it adds a manual step to the phase, and returns a command that checks for the user's backup.
pub fn back_up(phase: &mut PhaseBuilder, pairing: &Pairing<'_>, instances: &BTreeSet<usize>) -> Vec<String> {
    let (blue, mut commands) = (pairing.blue, Vec::new());
    let is_in_backup_of_owner = |at: usize| {
        blue[at].has("stores")
            && blue.owner(at).is_some_and(|owner| instances.contains(&owner) && holds_data(pairing, owner))
    };
    let needs_backup = |at: &usize| (holds_data(pairing, *at) || blue[*at].has("disks")) && !is_in_backup_of_owner(*at);
    for instance in instances.iter().copied().filter(needs_backup).map(|at| &blue[at]) {
        for member in instance.members().iter() {
            if instance.is_single() || member.may_hold_data() || member.has("disks") {
                commands.push(automatic(member).unwrap_or_else(|cause| manual(phase, member, &cause)));
            }
        }
    }
    if !commands.is_empty() {
        commands.insert(0, SETUP.to_owned());
    }
    commands
}

/// The error is a clause that says why there is no command.
fn automatic(instance: &Instance) -> Result<String, String> {
    let template = catalog::procedure(&instance.type_name).and_then(|procedure| procedure.backup.as_deref());
    let backup = fill(template.ok_or("Twinform has no backup command for its type")?, instance, None)?;
    // A backup command that only finds the wrong status prints nothing itself.
    Ok(require(&backup, &format!("The backup of {} is not complete, so nothing is destroyed.", instance.address)))
}

fn manual(phase: &mut PhaseBuilder, instance: &Instance, cause: &str) -> String {
    let file = format!("backups/{}", slug(&instance.address));
    phase.step(Step::by_hand(format!(
        "Back up {} yourself, because {cause}. Then save the backup, or a note that says where it is, as {}. The next \
         command refuses to destroy anything without that file.",
        code(&instance.address),
        code(&file)
    )));
    require(&format!("test -s {file}"), &format!("There is no backup at {file}."))
}
