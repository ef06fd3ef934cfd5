//! Graphs whose nodes are whole root modules: the units of Terragrunt, and the components of Terraform Stacks.

mod components;
mod json;
mod terragrunt;

use super::Graph;
use crate::config::Body;
use crate::hcl;
use crate::input::{Room, is_configuration_file, is_stacks_file, is_terragrunt_file};
use crate::source::{EntryKind, Workspace, path};
use crate::synth::Environment;

/// `None` if there are no units or components at this path.
pub fn read(workspace: &dyn Workspace, given: &str, environment: &Environment) -> Option<Graph> {
    let is_file = workspace.kind(given) == Some(EntryKind::File);
    let folder = if is_file { path::parent(given) } else { given };
    let names = if is_file { vec![path::file_name(given).to_owned()] } else { workspace.list(folder).ok()? };
    if names.iter().any(|name| is_stacks_file(name)) {
        return Some(components::read(workspace, folder));
    }
    // A unit may keep its module beside it, and is then of more interest for what is inside.
    let holds_module = names.iter().any(|name| is_configuration_file(name) || name == crate::synth::SETTINGS_FILE);
    if holds_module || is_file && !names.iter().any(|name| is_terragrunt_file(name)) {
        return None;
    }
    terragrunt::read(workspace, folder, environment)
}

/// What cannot be read is reported, and left out.
fn parse(workspace: &dyn Workspace, file: &str, graph: &mut Graph) -> Body {
    match Room::default().read(workspace, file) {
        Ok(text) => {
            let (id, diagnostics) = (graph.sources.next_id(), &mut graph.diagnostics);
            let body =
                if is_json(file) { json::read(id, &text, diagnostics) } else { hcl::read(id, &text, diagnostics).body };
            graph.sources.add(file.to_owned(), text);
            body
        }
        Err(diagnostic) => {
            graph.diagnostics.push(diagnostic);
            Body::default()
        }
    }
}

fn is_json(file: &str) -> bool {
    file.to_lowercase().ends_with(".json")
}
