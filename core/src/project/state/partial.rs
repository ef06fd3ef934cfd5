//! Detects an input that is only a part of its module. With the module's state, a plan would destroy the other parts.

use crate::config::{Address, Mode};
use crate::input::{Input, Stack, is_configuration_file};
use crate::project::folders::names_in;
use crate::source::{Diagnostic, Workspace, path};

/// A resource or a module call that the module's folder has and the stack lacks.
pub fn missing_block(workspace: &dyn Workspace, input: &Input, stack: &Stack) -> Option<Address> {
    let is_read = |name: &String| input.sources.files().any(|file| file.path == path::join(&stack.folder, name));
    let is_left_out = |name: &String| is_configuration_file(name) && !is_read(name);
    if stack.synthesis.is_some() || !names_in(workspace, &stack.folder).iter().any(is_left_out) {
        return None;
    }
    let mut whole = Input::of_module(workspace, &stack.folder);
    // If the files give errors when they are read together, they are not one module.
    let whole = whole.stacks.pop().filter(|_| !whole.diagnostics.iter().any(Diagnostic::is_error))?;
    let index = stack.config.index();
    let is_in_state = |address: &&Address| match address {
        Address::Resource(resource) => resource.mode == Mode::Managed,
        other => matches!(other, Address::Module(_)),
    };
    whole.config.index().into_keys().filter(is_in_state).find(|address| !index.contains_key(address)).cloned()
}
