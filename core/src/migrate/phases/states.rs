//! Commands that save, copy and restore a state.

use super::{THEN, Writer, arguments, by_hand, command, removing_afterwards, require};
use crate::migrate::plan::Step;
use crate::migrate::text::{code, shell};
use crate::migrate::transfer::Transfer;

const SAVED: &str = "backups/blue.tfstate";

/// It has no configuration, so `state rm` and `state mv` there can reach no backend.
const SCRATCH: &str = "backups/copy";
const COPY: &str = "copy.tfstate";

impl Writer<'_> {
    /// The root that the first phase has written for blue.
    pub(super) fn blue_folder(&self) -> String {
        format!("{}/blue", self.phases.first().unwrap_or(&self.current).id)
    }

    /// A second run keeps the first copy.
    pub(super) fn save_state(&self, folder: &str) -> Step {
        let pull = format!("{} state pull > {SAVED}.part && mv {SAVED}.part {SAVED}", self.tool(folder));
        let commands = ["mkdir -p backups".to_owned(), format!("(test -s {SAVED} || (umask 077 && {pull}))")];
        command("Save blue's state, which holds its secrets.", self.in_root(folder, commands))
    }

    /// The saved state is then renamed, so that a later attempt saves the state as it is by then.
    pub(super) fn restore_state(&self, text: &str, folder: &str) -> Step {
        let commands =
            [format!("{} state push -force - < {SAVED}", self.tool(folder)), format!("mv {SAVED} {SAVED}.restored")];
        command(text, self.in_root(folder, commands))
    }

    /// For where only the user knows whether the saved state still tells what runs.
    pub(super) fn restore_state_by_hand(&self, condition: &str) -> Step {
        by_hand(format!(
            "{condition}: give {} to `state push -force` in blue's folder, and delete that file.",
            code(SAVED)
        ))
    }

    /// Gives the empty state of `to` the objects of `from`, but for `left_out`.
    pub(super) fn copy_state(&self, from: &str, to: &str, left_out: &[&str], transfer: &Transfer) -> String {
        let (scratch, target) = (self.tool(SCRATCH), self.tool(to));
        let mut commands = self.open(from);
        commands.push(format!("{} state pull > {SCRATCH}/{COPY}", self.tool(from)));
        commands.push(require(&format!("grep -q '\"managed\"' {SCRATCH}/{COPY}"), "The state to copy is empty."));
        commands
            .extend((!left_out.is_empty()).then(|| format!("{scratch} state rm -state={COPY}{}", arguments(left_out))));
        commands.extend(self.state_moves(transfer));
        commands.extend(self.open(to));
        commands.push(format!("{target} state pull > {SCRATCH}/present.tfstate"));
        let message = "The state of green is not empty. Either this step is done, or the backend is the one of blue.";
        commands.push(require(&format!("! grep -q '\"managed\"' {SCRATCH}/present.tfstate"), message));
        commands.push(format!("{target} state push -force - < {SCRATCH}/{COPY}"));
        in_scratch(commands)
    }

    /// Copies the state of `from`, unless that of `to` has objects.
    pub(super) fn refill_state(&self, from: &str, to: &str) -> String {
        let copy = self.copy_state(from, to, &[], &Transfer::default());
        self.in_root(
            to,
            [format!("held=$({} state list)", self.tool(to)), format!("if test -z \"$held\"; then\n{copy}\nfi")],
        )
    }

    /// Forgets all objects of `folder`, if the state of `other` has the same addresses.
    pub(super) fn empty_state(&self, folder: &str, other: &str) -> String {
        let (tool, mut commands) = (self.tool(folder), [self.open(other), self.open(folder)].concat());
        let message = "The two states list different resources. Either this step is done, or the copy is not.";
        commands.extend([
            format!("held=$({tool} state list)"),
            format!("copied=$({} state list)", self.tool(other)),
            require("test \"$held\" = \"$copied\"", message),
            format!("printf '%s\\n' \"$held\" | tr '\\n' '\\0' | xargs -0 {tool} state rm"),
        ]);
        commands.join(THEN)
    }

    /// It runs only on the state that was saved, so that a second run moves nothing again and no later change is lost.
    pub(super) fn move_in_state(&self, folder: &str, transfer: &Transfer) -> Option<Step> {
        let moves = Some(self.state_moves(transfer)).filter(|moves| !moves.is_empty())?;
        let serial = |file: &str| format!("\"$(grep -o '\"serial\": *[0-9]*' {file} | head -n 1)\"");
        let (tool, copy) = (self.tool(folder), format!("{SCRATCH}/{COPY}"));
        let message = format!("The state is not the one in {SAVED}. Either this step is done, or that file is old.");
        let pull = vec![
            format!("{tool} state pull > {copy}"),
            require(&format!("test {} = \\\n  {}", serial(&copy), serial(SAVED)), &message),
        ];
        let commands = [self.open(folder), pull, moves, vec![format!("{tool} state push - < {copy}")]];
        let text = "Move the resources whose addresses green uses for something else. No `moved` block can do that.";
        Some(command(text, in_scratch(commands.concat())))
    }

    pub(super) fn forget<T: AsRef<str>>(
        &self,
        text: &str,
        folder: &str,
        addresses: impl IntoIterator<Item = T>,
    ) -> Step {
        command(text, self.in_root(folder, [format!("{} state rm{}", self.tool(folder), arguments(addresses))]))
    }

    fn state_moves(&self, transfer: &Transfer) -> Vec<String> {
        let each = |[from, to]: [&str; 2]| {
            format!("{} state mv -state={COPY} {} {}", self.tool(SCRATCH), shell(from), shell(to))
        };
        transfer.state_moves().into_iter().map(each).collect()
    }
}

/// The copies hold secrets, so they are removed even if a command fails.
fn in_scratch(commands: Vec<String>) -> String {
    let opening = format!("mkdir -p state backups && mkdir -p -m 700 {SCRATCH}");
    removing_afterwards(SCRATCH, &format!("{opening}{THEN}{}", commands.join(THEN)))
}
