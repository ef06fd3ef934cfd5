//! The commands that save, copy and restore a state. Each state is named by the folder of a root that uses it.

use super::script::{arguments, chain, removing_afterwards, require};
use super::terraform::Terraform;
use crate::migrate::plan::Step;
use crate::migrate::text::shell;
use crate::migrate::transfer::Transfer;

pub const SAVED: &str = "backups/blue.tfstate";

/// This folder has no configuration, so `state rm` and `state mv` cannot reach any backend from it.
const SCRATCH: &str = "backups/copy";
const COPY: &str = "copy.tfstate";

/// If the step runs again, it keeps the first copy.
pub fn save(terraform: Terraform<'_>, folder: &str) -> Step {
    let pull = format!("{} state pull > {SAVED}.part && mv {SAVED}.part {SAVED}", terraform.at(folder));
    let commands = ["mkdir -p backups".to_owned(), format!("(test -s {SAVED} || (umask 077 && {pull}))")];
    let text = format!("Save a copy of blue's state as `{SAVED}`. That file holds secrets.");
    Step::with_command(text, terraform.after_init(folder, commands))
}

/// The saved state is then renamed, so that a later attempt saves a fresh copy.
pub fn restore(terraform: Terraform<'_>, folder: &str) -> String {
    let push = format!("{} state push -force - < {SAVED}", terraform.at(folder));
    terraform.after_init(folder, [push, format!("mv {SAVED} {SAVED}.restored")])
}

/// Copies all the objects of `from`, except for `left_out`, into `to`. It fails unless `to` is empty.
pub fn copy(terraform: Terraform<'_>, from: &str, to: &str, left_out: &[&str], transfer: &Transfer) -> String {
    let (scratch, target) = (terraform.at(SCRATCH), terraform.at(to));
    let mut commands = terraform.init(from);
    commands.push(format!("{} state pull > {SCRATCH}/{COPY}", terraform.at(from)));
    commands.push(require(&format!("grep -q '\"managed\"' {SCRATCH}/{COPY}"), "The state to copy is empty."));
    if !left_out.is_empty() {
        commands.push(format!("{scratch} state rm -state={COPY}{}", arguments(left_out)));
    }
    commands.extend(moves_in_copy(terraform, transfer));
    commands.extend(terraform.init(to));
    commands.push(format!("{target} state pull > {SCRATCH}/present.tfstate"));
    let message = "The state of green is not empty. Either this step is done, or the backend is the one of blue.";
    commands.push(require(&format!("! grep -q '\"managed\"' {SCRATCH}/present.tfstate"), message));
    commands.push(format!("{target} state push -force - < {SCRATCH}/{COPY}"));
    in_scratch(commands)
}

/// Copies all the objects of `from` into `to`, or does nothing if `to` has objects.
pub fn copy_if_empty(terraform: Terraform<'_>, from: &str, to: &str) -> String {
    let copy = copy(terraform, from, to, &[], &Transfer::default());
    let list = format!("held=$({} state list)", terraform.at(to));
    terraform.after_init(to, [list, format!("if test -z \"$held\"; then\n{copy}\nfi")])
}

/// Forgets all the objects of `folder`. It fails unless `other` has the same addresses.
pub fn empty(terraform: Terraform<'_>, folder: &str, other: &str) -> String {
    let (tool, mut commands) = (terraform.at(folder), [terraform.init(other), terraform.init(folder)].concat());
    let message = "The two states list different resources. Either this step is done, or the copy is not.";
    commands.extend([
        format!("held=$({tool} state list)"),
        format!("copied=$({} state list)", terraform.at(other)),
        require("test \"$held\" = \"$copied\"", message),
        format!("printf '%s\\n' \"$held\" | tr '\\n' '\\0' | xargs -0 {tool} state rm"),
    ]);
    chain(commands)
}

/// The step that makes the moves which need `state mv`, if there are any. It runs only on the state that was saved, so
/// a second run moves nothing again, and no later change is lost.
pub fn move_objects(terraform: Terraform<'_>, folder: &str, transfer: &Transfer) -> Option<Step> {
    let moves = Some(moves_in_copy(terraform, transfer)).filter(|moves| !moves.is_empty())?;
    let serial = |file: &str| format!("\"$(grep -o '\"serial\": *[0-9]*' {file} | head -n 1)\"");
    let (tool, copy) = (terraform.at(folder), format!("{SCRATCH}/{COPY}"));
    let message = format!("The state is not the one in {SAVED}. Either this step is done, or that file is old.");
    let pull = vec![
        format!("{tool} state pull > {copy}"),
        require(&format!("test {} = \\\n  {}", serial(&copy), serial(SAVED)), &message),
    ];
    let commands = [terraform.init(folder), pull, moves, vec![format!("{tool} state push - < {copy}")]];
    let text = "In the state, move the resources whose addresses green uses for other resources. A `moved` block \
                cannot do that.";
    Some(Step::with_command(text, in_scratch(commands.concat())))
}

pub fn forget<T: AsRef<str>>(terraform: Terraform<'_>, folder: &str, addresses: impl IntoIterator<Item = T>) -> String {
    terraform.after_init(folder, [format!("{} state rm{}", terraform.at(folder), arguments(addresses))])
}

fn moves_in_copy(terraform: Terraform<'_>, transfer: &Transfer) -> Vec<String> {
    let command = |[from, to]: [&str; 2]| {
        format!("{} state mv -state={COPY} {} {}", terraform.at(SCRATCH), shell(from), shell(to))
    };
    transfer.state_moves().into_iter().map(command).collect()
}

/// The copies hold secrets, so they are removed even if a command fails.
fn in_scratch(commands: Vec<String>) -> String {
    let setup = format!("mkdir -p state backups && mkdir -p -m 700 {SCRATCH}");
    removing_afterwards(SCRATCH, &chain([setup].into_iter().chain(commands)))
}
