//! Reads where a configuration keeps its state.

use super::expressions::value_at;
use super::options::Options;
use super::stack::Stack;
use crate::config::Block;
use crate::project;
use crate::source::path;

/// The settings that name one state inside a backend.
const KEYS: [&str; 7] = ["key", "prefix", "path", "secret_suffix", "schema_name", "workspaces.name", "address"];

/// The settings that name the storage which holds the states.
const STORAGES: [&str; 5] = ["bucket", "container_name", "storage_account_name", "organization", "namespace"];

/// The stack's `backend` or `cloud` block, unless its state is local.
pub fn remote(stack: &Stack) -> Option<&Block> {
    declared(stack).filter(|block| block.labels != ["local"])
}

/// The workspace path of the stack's state, if that state is local.
pub fn local_state(stack: &Stack, options: &Options) -> Option<String> {
    if remote(stack).is_some() {
        return None;
    }
    let setting = |name: &str| declared(stack).and_then(|block| block.body.text(name));
    let file = match options.named_workspace() {
        Some(name) => format!("{}/{name}/terraform.tfstate", setting("workspace_dir").unwrap_or("terraform.tfstate.d")),
        None => setting("path").unwrap_or("terraform.tfstate").to_owned(),
    };
    path::resolve(if project::is_absolute(&file) { "" } else { &stack.original_folder }, &file)
}

/// Whether green has a remote backend that is known to hold another state than blue's backend does.
pub fn is_separate(green: &Stack, blue: &Stack) -> bool {
    let Some(green) = remote(green) else { return false };
    let Some(blue) = declared(blue) else { return true };
    let differs = |name: &&str| {
        let [old, new] = [blue, green].map(|block| Some(value_at(&block.body, name)?.as_text()?.trim_matches('/')));
        old.zip(new).is_some_and(|(old, new)| old != new)
    };
    kind(blue) != kind(green) || KEYS.iter().chain(&STORAGES).any(differs)
}

/// Whether the backend lacks settings, which the user must then give to `init`.
pub fn is_partial(backend: &Block) -> bool {
    let lacks_storage = match kind(backend) {
        "s3" | "gcs" | "oss" | "cos" => !backend.body.sets("bucket"),
        "azurerm" => !backend.body.sets("container_name"),
        _ => false,
    };
    key(backend).is_none() || lacks_storage
}

/// The setting that names the state inside the backend, and its value.
pub fn key(backend: &Block) -> Option<(&'static str, &str)> {
    KEYS.into_iter().find_map(|argument| Some((argument, value_at(&backend.body, argument)?.as_text()?)))
}

fn declared(stack: &Stack) -> Option<&Block> {
    project::backend(stack.root())
}

/// A `cloud` block has no label. It uses the same workspaces as the backend `remote`.
fn kind(backend: &Block) -> &str {
    backend.labels.first().map_or("remote", String::as_str)
}
