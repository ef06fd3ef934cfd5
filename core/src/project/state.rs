//! Where a module's state is, and what must happen to it when Terraform runs in the stack's folder.

use crate::cdk::STACK_NAME;
use crate::config::{Config, Expr, Mode};
use crate::source::{Diagnostic, Span, Workspace, path};

const DEFAULT_FILE: &str = "terraform.tfstate";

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
        diagnostics.extend(remote_states(config));
        let backend = config.settings().and_then(|settings| {
            settings.body.all_blocks().find(|block| matches!(block.keyword.as_str(), "backend" | "cloud"))
        });
        let (place, span) = match backend {
            None => (Self::Default, None),
            Some(block) => match block.body.text("path").unwrap_or(DEFAULT_FILE) {
                path if block.labels == ["local"] && !is_absolute(path) => {
                    (Self::Relative(path.to_owned()), Some(block.span))
                }
                _ => (Self::Elsewhere, None),
            },
        };
        let exists = |name: &&str| workspace.kind(&path::join(folder, name)).is_some();
        if span.is_some() || place == Self::Default && [DEFAULT_FILE, "terraform.tfstate.d"].iter().any(exists) {
            diagnostics.push(Diagnostic::warning(
                span,
                "This module keeps its state in a local file, which is not copied.",
                place.advice().replace('`', ""),
            ));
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

fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || path.contains(':')
}
