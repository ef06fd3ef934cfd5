//! Tells the user where the state of a result is.

use super::find::States;
use super::movement::StateMove;
use super::paths::{DEFAULT_FILE, TO_PROJECT, backend, is_absolute, local_backend};
use crate::config::Config;
use crate::input::Stack;
use crate::project::folders::OutputKind;
use crate::source::{Code, Diagnostic};

/// `config` is the configuration of the result, with its new backend.
pub fn notice(
    state_move: &StateMove,
    config: &Config,
    stack: &Stack,
    states: &States,
    output: OutputKind,
) -> Option<Diagnostic> {
    let is_synthesized = stack.synthesis.is_some();
    let has_new_settings = !state_move.backend.settings.is_empty();
    let copied = Vec::from_iter(state_move.copied_states().map(String::as_str));
    let (code, message, remedy) =
        match local_backend(config).map(|block| block.body.text("path").unwrap_or(DEFAULT_FILE)) {
            _ if !copied.is_empty() => {
                let of_stack = if is_synthesized { format!(" of {}", stack.name) } else { String::new() };
                (
                    Code::StateCopied,
                    format!("The result has a copy of the local state{of_stack}: {}.", copied.join(", ")),
                    "From now on, run Terraform only in the new folder. Git ignores the state, so keep a backup.",
                )
            }
            Some(file) if is_absolute(file) && (is_synthesized || has_new_settings) => (
                Code::StateStaysInPlace,
                format!("The state stays in the local file {file}."),
                "To move it, change the path and run \"terraform init -migrate-state\".",
            ),
            Some(file) if file.starts_with(TO_PROJECT) && output == OutputKind::Code && has_new_settings => (
                Code::NoState,
                format!("There is no state yet. The backend's path is {file}, so that it lies outside cdktf.out."),
                "If the module is deployed, convert its folder with the state in it.",
            ),
            None if is_synthesized && backend(config).is_none() && !states.has_files() => {
                // Pasted text has no folder to take its name from.
                let name = if stack.name.is_empty() { "<stack>" } else { &stack.name };
                (
                    Code::NoState,
                    format!("There is no terraform.{name}.tfstate here, so the result starts with no state."),
                    "If the stack is deployed, convert the project's folder with that file in it.",
                )
            }
            _ => return None,
        };
    let span = backend(&stack.config).map(|block| block.span).filter(|_| !is_synthesized);
    Some(Diagnostic::notice(code, span, message, remedy))
}
