//! The data sources that read another root's local state. That is never copied: its owner goes on changing it.

use super::find::{holds_state, is_absolute, resolve};
use crate::config::{Config, Declaration, Expr, ExprKind, Item, Mode, Part};
use crate::input::Stack;
use crate::project::deployment::{Deployment, Harm};
use crate::source::{Code, Diagnostic, Span, Workspace};

/// Whether a stack reads the state that is, or would be, at this path.
pub fn is_read_by(reader: &Stack, state: &str) -> bool {
    let paths = reader.config.declarations.iter().filter(|it| is_reader(it));
    paths.filter_map(|it| it.body.value("config")?.entry("path")?.as_text()).any(|place| place == state)
}

/// `new_path` takes a path as it is written and in the workspace, and says how to get there from the new folder.
/// The result has the name and the new path of each data source that has changed.
pub fn point_readers(
    workspace: &dyn Workspace,
    folder: &str,
    config: &mut Config,
    new_path: impl Fn(&str, Option<&str>) -> Option<String>,
    deployment: Deployment,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<(String, String)> {
    let mut changed = Vec::new();
    for declaration in config.declarations.iter_mut().filter(|it| is_reader(it)) {
        let name = declaration.address().map(|it| it.name().to_owned()).unwrap_or_default();
        let Some(path) = path_of(declaration) else { continue };
        let written = match &path.kind {
            ExprKind::Text(text) => Some(text.clone()),
            ExprKind::Template(parts) => match parts.as_slice() {
                [Part::Value(start), Part::Text(rest)] if start.is_folder() => Some(format!(".{rest}")),
                [Part::Text(start), ..] if !is_absolute(start) => None,
                [Part::Value(start), ..] if start.is_folder() => None,
                [Part::Text(_), ..] => continue,
                _ => {
                    diagnostics.push(is_elsewhere(path.span, Deployment::None));
                    continue;
                }
            },
            _ => {
                diagnostics.push(is_elsewhere(path.span, Deployment::None));
                continue;
            }
        };
        let file = written.as_ref().filter(|it| !is_absolute(it)).and_then(|it| resolve(folder, it));
        let file = file.filter(|file| holds_state(workspace, file));
        match written.as_ref().map(|written| (written, new_path(written, file.as_deref()))) {
            Some((written, Some(new))) if written.trim_start_matches("./") == new => {}
            Some((_, Some(new))) => {
                path.kind = ExprKind::Text(new.clone());
                changed.push((name, new));
            }
            Some((written, None)) if is_absolute(written) => {}
            _ => {
                // If the state is not there today, the source does not plan either.
                let deployment = if written.is_some() && file.is_none() { Deployment::None } else { deployment };
                diagnostics.push(is_elsewhere(path.span, deployment));
            }
        }
    }
    changed
}

fn is_elsewhere(span: Span, deployment: Deployment) -> Diagnostic {
    let message = "This path leads to another root's state, and Terraform will run in another folder.";
    deployment.risk(
        Code::RelativeRemoteStatePath,
        Harm::Visible,
        span,
        message,
        "Make the path absolute. Terraform stops if it finds no state there.",
    )
}

fn is_reader(declaration: &Declaration) -> bool {
    declaration.resource().is_some_and(|it| it.mode == Mode::Data && it.type_name == "terraform_remote_state")
        && declaration.body.text("backend") == Some("local")
}

fn path_of(reader: &mut Declaration) -> Option<&mut Expr> {
    let Item::Attribute(config) = reader.body.items.iter_mut().find(|item| item.name() == "config")? else {
        return None;
    };
    let ExprKind::Object(entries) = &mut config.value.kind else { return None };
    entries.iter_mut().rfind(|entry| entry.key.as_text() == Some("path")).map(|entry| &mut entry.value)
}
