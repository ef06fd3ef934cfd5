//! The backend block, and the paths at which Terraform and the library keep local states.

use crate::cdk::STACK_NAME;
use crate::config::{Block, Config, Expr, ExprKind, Part};
use crate::source::{EntryKind, Workspace, path};

pub const DEFAULT_FILE: &str = "terraform.tfstate";
pub const DEFAULT_WORKSPACES: &str = "terraform.tfstate.d";
/// `terraform workspace select` keeps its choice in this file.
pub const SELECTED_WORKSPACE: &str = ".terraform/environment";
/// The path from the folder that Terraform runs in to the project's folder. A state must be kept there, because
/// `cdktf.out` may be deleted at any time.
pub const TO_PROJECT: &str = "../../../";

/// The state file that the library uses for a generated stack that has no backend.
pub fn library_state_file() -> String {
    format!("terraform.{STACK_NAME}.tfstate")
}

pub fn backend(config: &Config) -> Option<&Block> {
    config.settings()?.body.all_blocks().find(|block| matches!(block.keyword.as_str(), "backend" | "cloud"))
}

pub fn local_backend(config: &Config) -> Option<&Block> {
    backend(config).filter(|block| block.labels == ["local"])
}

/// The file that a local backend names, or a glob if its path is computed. Terraform runs in `folder`.
pub fn future_file(config: &Config, folder: &str) -> Option<String> {
    let glob = as_glob(local_backend(config)?.body.value("path")?)?;
    path::resolve(folder, &glob).filter(|_| !is_absolute(&glob) && glob.contains(char::is_alphanumeric))
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || path.contains(':')
}

/// The workspace path for a path that Terraform is given while it runs in `folder`.
pub fn resolve(folder: &str, written: &str) -> Option<String> {
    let without_drive = written.split_once(':').map_or(written, |(_, rest)| rest);
    path::resolve(if is_absolute(written) { "" } else { folder }, without_drive)
}

/// An empty file does not count, because Terraform leaves one behind when it moves a state.
pub fn holds_state(workspace: &dyn Workspace, file: &str) -> bool {
    workspace.kind(file) == Some(EntryKind::File) && !workspace.read(file, 1).is_ok_and(|bytes| bytes.is_empty())
}

/// The text of a string or a template, with a `*` for each computed part.
pub fn as_glob(path: &Expr) -> Option<String> {
    let ExprKind::Template(parts) = &path.kind else { return path.as_text().map(str::to_owned) };
    Some(parts.iter().map(|part| if let Part::Text(text) = part { text } else { "*" }).collect())
}
