//! Builds the shell commands of a step.

use crate::migrate::plan::Step;
use crate::migrate::text::shell;

/// Joins commands so that each one runs only if the one before it has succeeded.
pub fn chain(commands: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(commands).join(" &&\n")
}

/// The same step, whose command runs only after `commands` have succeeded.
pub fn after_commands(commands: impl IntoIterator<Item = String>, step: Step) -> Step {
    Step { command: Some(chain(commands.into_iter().chain(step.command))), ..step }
}

/// A command that fails with a message unless `test` succeeds.
pub fn require(test: &str, message: &str) -> String {
    format!("{{ {test} || {{ echo {} >&2; false; }}; }}", shell(message))
}

/// Runs the commands, and then removes a file or folder, even if a command has failed.
pub fn removing_afterwards(path: &str, commands: &str) -> String {
    format!("(\ntrap 'rm -rf {path}' EXIT\n{commands}\n)")
}

/// Quotes words as the arguments of a command, each on a line of its own.
pub fn arguments<T: AsRef<str>>(words: impl IntoIterator<Item = T>) -> String {
    words.into_iter().map(|word| format!(" \\\n  {}", shell(word.as_ref()))).collect()
}
