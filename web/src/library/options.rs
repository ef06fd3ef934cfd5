//! The options of each function, as `assets/library/types.ts` has them. A misspelt one is refused.

use std::collections::BTreeMap;

use serde::Deserialize;
use twinform_core::graph::{self, View};
use twinform_core::migrate::{self, Verdict};
use twinform_core::{Options, Shape, Target, cdk};

use crate::work::{Packed, Pane};

/// What every function takes.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Reading {
    pub env: BTreeMap<String, Option<String>>,
    pub env_files: Vec<String>,
    pub unset_others: bool,
    pub schemas: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Convert {
    to: To,
    #[serde(default)]
    pub path: String,
    pub stack: Option<String>,
    library: Option<Library>,
    bindings: Option<Bindings>,
    #[serde(rename = "as")]
    shape: Option<As>,
    name: Option<String>,
    #[serde(default)]
    rename: bool,
    #[serde(default)]
    project: bool,
    #[serde(default)]
    include: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct GraphOptions {
    pub path: String,
    pub stack: Option<String>,
    pub var_files: Vec<String>,
    pub vars: BTreeMap<String, String>,
    pub workspace: Option<String>,
    pub format: GraphFormat,
    pub plan: Option<String>,
    instances: bool,
    values: bool,
    all_edges: bool,
    show_keys: bool,
    fold: Vec<String>,
    focus: Option<String>,
    flow: Option<Flow>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Check {
    pub path: String,
    pub stack: Option<String>,
    pub var_files: Vec<String>,
    pub vars: BTreeMap<String, String>,
    pub workspace: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Migrate {
    pub blue: Option<String>,
    pub blue_state: Option<String>,
    pub copy: bool,
    pub blue_serves: Vec<String>,
    pub blue_stack: Option<String>,
    pub green: String,
    pub green_stack: Option<String>,
    pub var_files: Vec<String>,
    pub blue_var_files: Option<Vec<String>>,
    pub infracost: Option<String>,
    pub blue_infracost: Option<String>,
    pub prices: Option<String>,
    workspace: Option<String>,
    include: Vec<String>,
    verdicts: BTreeMap<String, Verdict>,
    steps: Vec<u8>,
    days: Option<u32>,
    suffix: Option<String>,
    tool: Option<Tool>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Link {
    view: Option<String>,
}

impl Link {
    pub fn fragment(&self, text: &str) -> Result<String, String> {
        let (view, pane) = match self.view.as_deref() {
            None => (None, Pane::Conversion),
            Some("typescript") => (Some(Target::TypeScript), Pane::Conversion),
            Some("python") => (Some(Target::Python), Pane::Conversion),
            Some("hcl") => (Some(Target::Hcl), Pane::Conversion),
            Some("json") => (Some(Target::Json), Pane::Conversion),
            Some("graph") => (None, Pane::Graph),
            Some(other) => return Err(format!("there is no view {other}")),
        };
        Packed::of_text(text, view, pane).pack().map_err(|fault| fault.to_string())
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum To {
    TypeScript,
    Python,
    Json,
    Hcl,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum As {
    Stack,
    Construct,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Library {
    Cdktn,
    Cdktf,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Bindings {
    Prebuilt,
    Generated,
}

#[derive(Default, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GraphFormat {
    #[default]
    Json,
    Dot,
    Mermaid,
    Svg,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Flow {
    Right,
    Down,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Tool {
    Tofu,
    Terraform,
}

impl Convert {
    pub fn for_core(&self) -> Result<Options, String> {
        let target = match self.to {
            To::TypeScript => Target::TypeScript,
            To::Python => Target::Python,
            To::Json => Target::Json,
            To::Hcl => Target::Hcl,
        };
        let shape = match (self.shape == Some(As::Construct), &self.name) {
            (false, None) => Shape::Stack,
            (false, Some(_)) => return Err("name needs as: \"construct\"".to_owned()),
            (true, _) if !target.is_code() => return Err("a construct is TypeScript or Python".to_owned()),
            (true, name) => Shape::Construct { name: name.clone() },
        };
        if self.rename && target != Target::Hcl {
            return Err("rename needs to: \"hcl\"".to_owned());
        }
        let library = if self.library == Some(Library::Cdktf) { cdk::Library::Cdktf } else { cdk::Library::Cdktn };
        let bindings = self.bindings.map(|bindings| match bindings {
            Bindings::Prebuilt => cdk::Bindings::Prebuilt,
            Bindings::Generated => cdk::Bindings::Generated,
        });
        Ok(Options {
            target,
            library,
            bindings,
            shape,
            rename: self.rename,
            whole_project: self.project,
            include: self.include.clone(),
            ..Options::default()
        })
    }
}

impl GraphOptions {
    pub fn view(&self) -> View {
        let flow = self.flow.map(|flow| match flow {
            Flow::Right => graph::Flow::Right,
            Flow::Down => graph::Flow::Down,
        });
        let Self { instances, values, all_edges, show_keys, .. } = *self;
        View {
            instances,
            values,
            all_edges,
            show_keys,
            focus: self.focus.clone(),
            flow,
            ..View::folding(&self.fold, self.format == GraphFormat::Svg)
        }
    }
}

impl Migrate {
    /// Without the paths.
    pub fn for_core(&self) -> migrate::Options {
        let usual = migrate::Options::default();
        migrate::Options {
            workspace: self.workspace.clone(),
            include: self.include.clone(),
            verdicts: self.verdicts.clone(),
            copies: self.copy,
            steps: self.steps.clone(),
            days: self.days.unwrap_or(usual.days),
            suffix: self.suffix.clone().unwrap_or(usual.suffix),
            uses_terraform: self.tool == Some(Tool::Terraform),
            ..migrate::Options::default()
        }
    }
}
