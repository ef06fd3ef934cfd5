//! The `terraform_remote_state` data sources that read the local state of another root module.
//!
//! Such a state is never copied, because its owner goes on changing it. The path to it changes instead.

use std::collections::BTreeMap;

use super::paths::{holds_state, is_absolute, resolve};
use crate::config::{Config, Declaration, Expr, ExprKind, Item, Mode, Part};
use crate::input::Stack;
use crate::project::deployment::{Deployment, Harm};
use crate::source::{Code, Diagnostic, Span, Workspace};

/// What is known about the path in a data source.
enum StatePath {
    Known(String),
    /// A part is computed, and the path starts in the folder that Terraform runs in.
    ComputedRelative,
    ComputedAbsolute,
    Unknown,
}

/// Whether a stack reads the state that is, or would be, at this path.
pub fn is_read_by(reader: &Stack, state: &str) -> bool {
    paths(&reader.config).any(|(_, path)| path.as_text() == Some(state))
}

/// The name and the new path of each data source that must change.
///
/// `new_path` gives the path from the new folder. It takes the written path, and the workspace path if a state is
/// there.
pub fn remote_state_paths(
    workspace: &dyn Workspace,
    folder: &str,
    config: &Config,
    new_path: impl Fn(&str, Option<&str>) -> Option<String>,
    deployment: Deployment,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<(String, String)> {
    let mut changed = Vec::new();
    for (name, path) in paths(config) {
        match StatePath::of(path) {
            StatePath::ComputedAbsolute => {}
            StatePath::ComputedRelative => diagnostics.push(relative_path(path.span, deployment)),
            StatePath::Unknown => diagnostics.push(relative_path(path.span, Deployment::None)),
            StatePath::Known(written) => {
                let file =
                    resolve(folder, &written).filter(|file| !is_absolute(&written) && holds_state(workspace, file));
                match new_path(&written, file.as_deref()) {
                    Some(new) if written.trim_start_matches("./") == new => {}
                    Some(new) => changed.push((name.to_owned(), new)),
                    None if is_absolute(&written) => {}
                    // If the state is not there today, the source cannot plan either.
                    None if file.is_none() => diagnostics.push(relative_path(path.span, Deployment::None)),
                    None => diagnostics.push(relative_path(path.span, deployment)),
                }
            }
        }
    }
    changed
}

/// Applies the result of [`remote_state_paths`].
pub fn set_remote_state_paths(config: &mut Config, new_paths: &[(String, String)]) {
    let new_paths = BTreeMap::from_iter(new_paths.iter().map(|(name, path)| (name.as_str(), path)));
    for declaration in &mut config.declarations {
        if let Some(new) = reader_name(declaration).and_then(|name| new_paths.get(name).copied())
            && let Some(path) = path_mut(declaration)
        {
            path.kind = ExprKind::Text(new.clone());
        }
    }
}

impl StatePath {
    fn of(path: &Expr) -> Self {
        match &path.kind {
            ExprKind::Text(text) => Self::Known(text.clone()),
            ExprKind::Template(parts) => match parts.as_slice() {
                [Part::Value(start), Part::Text(rest)] if start.is_folder() => Self::Known(format!(".{rest}")),
                [Part::Value(start), ..] if start.is_folder() => Self::ComputedRelative,
                [Part::Text(start), ..] if is_absolute(start) => Self::ComputedAbsolute,
                [Part::Text(_), ..] => Self::ComputedRelative,
                _ => Self::Unknown,
            },
            _ => Self::Unknown,
        }
    }
}

fn relative_path(span: Span, deployment: Deployment) -> Diagnostic {
    let message = "This path leads to the state of another root module, but Terraform will run in another folder.";
    let remedy = "Make the path absolute. Terraform stops if it finds no state there.";
    deployment.risk(Code::RelativeRemoteStatePath, Harm::Visible, span, message, remedy)
}

/// The declaration's name, if it reads a local state.
fn reader_name(declaration: &Declaration) -> Option<&str> {
    let resource = declaration.resource()?;
    let is_remote_state = resource.mode == Mode::Data && resource.type_name == "terraform_remote_state";
    (is_remote_state && declaration.body.text("backend") == Some("local")).then_some(&resource.name)
}

/// The name and the path of each data source that reads a local state.
fn paths(config: &Config) -> impl Iterator<Item = (&str, &Expr)> {
    let declarations = config.declarations.iter();
    declarations.filter_map(|reader| Some((reader_name(reader)?, reader.body.value("config")?.entry("path")?)))
}

fn path_mut(reader: &mut Declaration) -> Option<&mut Expr> {
    let Item::Attribute(config) = reader.body.items.iter_mut().find(|item| item.name() == "config")? else {
        return None;
    };
    let ExprKind::Object(entries) = &mut config.value.kind else { return None };
    entries.iter_mut().rfind(|entry| entry.key.as_text() == Some("path")).map(|entry| &mut entry.value)
}
