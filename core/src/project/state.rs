//! Where a module's state is, and what must happen to it when Terraform runs in another folder.

use crate::cdk::STACK_NAME;
use crate::config::{Block, Config, Expr, Kind, Mode};
use crate::input::{STACK_FILE, Stack, is_variable_file_by_default};
use crate::source::{Diagnostic, Span, Workspace, path};

const DEFAULT_FILE: &str = "terraform.tfstate";
pub const NOT_COPIED: &str = "This module keeps its state in a local file, which is not copied.";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum StatePlace {
    /// A backend that does not care where Terraform runs.
    Elsewhere,
    /// No backend. The library then keeps the state in the project's folder, under a name of its own.
    Default,
    /// A local backend, with a path from where Terraform runs.
    Relative(String),
}

impl StatePlace {
    /// Warns wherever Terraform would otherwise find no state, and so plan to create everything again.
    pub fn of(config: &Config, workspace: &dyn Workspace, folder: &str, diagnostics: &mut Vec<Diagnostic>) -> Self {
        diagnostics.extend(remote_states(config).chain(workspace_states(config, workspace, folder)));
        let (place, span) = match backend(config) {
            None => (Self::Default, None),
            Some(block) => match block.body.text("path").unwrap_or(DEFAULT_FILE) {
                path if block.labels == ["local"] && !is_absolute(path) => {
                    (Self::Relative(path.to_owned()), Some(block.span))
                }
                _ => (Self::Elsewhere, None),
            },
        };
        if span.is_some() || place == Self::Default && has_default_state(workspace, folder) {
            diagnostics.push(Diagnostic::warning(span, NOT_COPIED, place.advice().replace('`', "")));
        }
        place
    }

    /// In Markdown.
    pub fn advice(&self) -> String {
        let stack = format!("cdktf.out/stacks/{STACK_NAME}");
        match self {
            Self::Elsewhere => "The backend is the module's own, so the state stays where it is.".to_owned(),
            Self::Default => format!(
                "Before the first plan, copy the module's `{DEFAULT_FILE}` into the project as `terraform.{STACK_NAME}.tfstate`, \
                 and any `terraform.tfstate.d` into `{stack}`. Without it, Terraform plans to create everything again."
            ),
            Self::Relative(path) => format!(
                "Terraform now looks for `{}` from `{stack}`, a folder that may be deleted. Before the first plan, give the \
                 backend the state's absolute path. Without it, Terraform plans to create everything again.",
                path.replace(|letter: char| letter == '`' || letter.is_control(), "?")
            ),
        }
    }
}

/// Leaves out the library's own backend where it can be seen to hold no state. `true` if it did.
pub fn drop_unused_backend(config: &mut Config, workspace: &dyn Workspace, stack: &Stack) -> bool {
    let own =
        backend(config).filter(|it| stack.synthesis.is_some() && it.labels == ["local"] && it.body.items.len() == 1);
    let Some(place) = own.and_then(|block| block.body.text("path")) else { return false };
    let in_stack = |name: &str| path::join(&stack.folder, name);
    let state = match place.strip_prefix('/') {
        // A synthesized file may come from another machine, but the path in a program's is one that Twinform worked out.
        Some(file) if workspace.kind(&in_stack(STACK_FILE)).is_none() => {
            Some(file.to_owned()).filter(|file| path::below(&stack.folder, path::parent(file)).is_some())
        }
        Some(_) => None,
        None => path::is_name(place).then(|| in_stack(place)),
    };
    let is_unused = state.is_some_and(|file| {
        path::file_name(&file) == format!("terraform.{}.tfstate", stack.name) && workspace.kind(&file).is_none()
    });
    // Another stack would go on looking for the state at the old path.
    let is_shared = config.index().keys().any(|address| address.name().starts_with("cross-stack-output-"));
    if !is_unused || is_shared || has_default_state(workspace, &stack.folder) {
        return false;
    }
    config.declarations.retain_mut(|declaration| {
        let is_settings = declaration.kind == Kind::Settings;
        declaration.body.items.retain(|item| !is_settings || item.name() != "backend");
        !is_settings || !declaration.body.items.is_empty()
    });
    true
}

/// Settles the backend of a stack that is written as HCL, and returns what there is to say about its state.
pub fn state_in_new_folder(config: &mut Config, workspace: &dyn Workspace, stack: &Stack) -> Vec<Diagnostic> {
    let is_dropped = drop_unused_backend(config, workspace, stack);
    let not_copied = |span: Option<Span>, step: &str| {
        let remedy = format!("Before the first plan, {step}. Without it, Terraform plans to create everything again.");
        Diagnostic::warning(span, NOT_COPIED, remedy)
    };
    // Pasted text has no folder to be named after.
    let name = if stack.name.is_empty() { "<stack>" } else { &stack.name };
    let own = match backend(config) {
        Some(block) if block.labels != ["local"] => None,
        Some(block) => Some(match block.body.text("path") {
            Some(path) if is_absolute(path) => Diagnostic::notice(
                block.span,
                format!("The state stays in the local file {path}."),
                "Check that it is there. To move it, change the path and run \"terraform init -migrate-state\".",
            ),
            _ => not_copied(Some(block.span), "give the backend the state's absolute path"),
        }),
        None if is_dropped => Some(backend_is_left_out(stack)),
        // Early releases wrote no backend, and named the file on Terraform's command line.
        None if stack.synthesis.is_some() => Some(not_copied(
            None,
            &format!("copy the project's terraform.{name}.tfstate or {DEFAULT_FILE} here as {DEFAULT_FILE}"),
        )),
        None => has_default_state(workspace, &stack.folder)
            .then(|| not_copied(None, &format!("copy {DEFAULT_FILE} and any {DEFAULT_FILE}.d into the new folder"))),
    };
    remote_states(config).chain(workspace_states(config, workspace, &stack.folder)).chain(own).collect()
}

/// A class stands for a called module, which has no state and no variable files of its own.
pub fn root_as_class(config: &Config, workspace: &dyn Workspace, folder: &str) -> Option<Diagnostic> {
    let has_values =
        workspace.list(folder).is_ok_and(|names| names.iter().any(|name| is_variable_file_by_default(name)));
    let message = "This has a backend, a state or variable files, as a root module has. The class takes no value from \
                   those files, and its moved blocks fit only the state of a module that is called.";
    let remedy = "If Terraform has run in this folder, convert it as a stack, or the plan replaces everything.";
    let is_root = has_values || backend(config).is_some() || has_default_state(workspace, folder);
    is_root.then(|| Diagnostic::warning(backend(config).map(|block| block.span), message, remedy))
}

pub fn backend_is_left_out(stack: &Stack) -> Diagnostic {
    Diagnostic::notice(
        None,
        format!("There is no terraform.{}.tfstate here, so the library's local backend is left out.", stack.name),
        format!("If the stack is deployed, copy that file beside the result as {DEFAULT_FILE} before the first plan."),
    )
}

pub fn backend(config: &Config) -> Option<&Block> {
    config.settings()?.body.all_blocks().find(|block| matches!(block.keyword.as_str(), "backend" | "cloud"))
}

fn has_default_state(workspace: &dyn Workspace, folder: &str) -> bool {
    [DEFAULT_FILE, "terraform.tfstate.d"].iter().any(|name| workspace.kind(&path::join(folder, name)).is_some())
}

/// A local backend's `path` is that of the default workspace alone.
fn workspace_states(config: &Config, workspace: &dyn Workspace, folder: &str) -> Option<Diagnostic> {
    let block = backend(config).filter(|block| block.labels == ["local"])?;
    let is_left_behind = match block.body.text("workspace_dir") {
        Some(place) => !is_absolute(place),
        None => workspace.kind(&path::join(folder, "terraform.tfstate.d")).is_some(),
    };
    let message = "The states of named workspaces are in a local folder, which is not copied.";
    let remedy = "Before the first plan, give the backend that folder's absolute path as workspace_dir.";
    is_left_behind.then(|| Diagnostic::warning(block.span, message, remedy))
}

fn remote_states(config: &Config) -> impl Iterator<Item = Diagnostic> {
    let states = config
        .resources()
        .filter(|(address, ..)| address.mode == Mode::Data && address.type_name == "terraform_remote_state");
    let paths = states
        .filter(|(_, body, _)| body.text("backend") == Some("local"))
        .filter_map(|(_, body, _)| body.value("config")?.entry("path"));
    let is_relative = |path: &&Expr| {
        path.as_text().map_or_else(
            || path.contains(|part| part.dotted_name().is_some_and(|name| name.starts_with("path."))),
            |text| !is_absolute(text),
        )
    };
    let warn = |span: Span| {
        Diagnostic::warning(
            span,
            "This state is not copied, and Terraform will run in another folder.",
            "Make the path absolute.",
        )
    };
    paths.filter(is_relative).map(move |path| warn(path.span))
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || path.contains(':')
}
