//! Graphs whose nodes are whole root modules: the units of Terragrunt, and the components of Terraform Stacks.

mod components;
mod json;
mod parse;
mod terragrunt;

use super::Graph;
use crate::input::{is_configuration_file, is_stacks_file, is_terragrunt_file};
use crate::source::{EntryKind, Workspace, path};
use crate::synth::{Environment, SETTINGS_FILE};

/// `None` if there are no units or components at this path.
pub fn read(workspace: &dyn Workspace, given: &str, environment: &Environment) -> Option<Graph> {
    let is_file = workspace.kind(given) == Some(EntryKind::File);
    let folder = if is_file { path::parent(given) } else { given };
    let names = if is_file { vec![path::file_name(given).to_owned()] } else { workspace.list(folder).ok()? };
    if names.iter().any(|name| is_stacks_file(name)) {
        return Some(components::read(workspace, folder));
    }
    // If a unit's folder also holds its module, the user more likely wants the graph of that module.
    let holds_module = names.iter().any(|name| is_configuration_file(name) || name == SETTINGS_FILE);
    if holds_module || is_file && !names.iter().any(|name| is_terragrunt_file(name)) {
        return None;
    }
    terragrunt::read(workspace, folder, environment)
}
