//! Writes the graph of an input as JSON or as a picture.

use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use super::options::{InputOptions, ReadOptions, Request, ValueOptions, by_name_or_default, by_optional_name};
use super::problem::{Problem, problems};
use super::session::{Error, Result, Session, environment, only_stack};
use crate::graph::{DEFAULT_PARALLELISM, Flow, Graph, Memory, Picture, View};
use crate::source::{OptionValue, Workspace};
use crate::synth::Environment;

#[derive(Debug, Default, Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct GraphRequest {
    #[serde(flatten)]
    pub input: InputOptions,
    #[serde(flatten)]
    pub reading: ReadOptions,
    #[serde(flatten)]
    pub variables: ValueOptions,
    /// By default, it is JSON.
    #[serde(deserialize_with = "by_name_or_default")]
    pub format: GraphFormat,
    /// The path of a state, or of `show -json` of a plan. The instances and their actions then come from that file.
    pub plan: Option<String>,
    /// Expand `count` and `for_each` into instances.
    pub instances: bool,
    /// Also draw variables, local values, outputs, providers and checks.
    pub values: bool,
    /// Also draw the edges that a longer path implies.
    pub all_edges: bool,
    /// Also show the keys of instances that a variable file gave, or that may be secrets.
    pub show_keys: bool,
    /// The addresses of modules to draw as one node, or `"all"` or `"none"`. By default, a large SVG folds its modules.
    pub fold: Vec<String>,
    /// Draw only the node with this address, what it needs, and what needs it.
    pub focus: Option<String>,
    /// The direction of the picture. By default, it is the one that fits a screen better.
    #[serde(deserialize_with = "by_optional_name")]
    pub flow: Option<Flow>,
    /// How many operations run at once, for the order in JSON. By default, it is 10.
    pub parallelism: Option<NonZeroUsize>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename_all = "lowercase"))]
pub enum GraphFormat {
    #[default]
    Json,
    Dot,
    Mermaid,
    Svg,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GraphResponse {
    /// An input with errors still gives its graph. It is `null` only if the errors have left nothing to draw.
    pub text: Option<String>,
    pub problems: Vec<Problem>,
}

pub fn graph(session: &mut Session, workspace: &dyn Workspace, request: &GraphRequest) -> Result<GraphResponse> {
    let view = View {
        instances: request.instances,
        values: request.values,
        all_edges: request.all_edges,
        show_keys: request.show_keys,
        focus: request.focus.clone(),
        flow: request.flow,
        ..View::folding(&request.fold, request.format == GraphFormat::Svg)
    };
    let picture = Picture::new(read(session, workspace, request)?.into(), &view);
    let diagnostics = picture.all_diagnostics(request.format != GraphFormat::Json);
    let problems = problems(&diagnostics, &picture.blocks().sources, workspace);
    if problems.iter().any(Problem::is_error) && picture.blocks().nodes().next().is_none() {
        return Ok(GraphResponse { text: None, problems });
    }
    picture.check_addresses(&view).map_err(Error::WrongCall)?;
    let parallelism = request.parallelism.unwrap_or(DEFAULT_PARALLELISM);
    let text = write(&picture, request.format, Memory::default(), parallelism, workspace);
    Ok(GraphResponse { text: Some(text), problems })
}

pub(super) fn write(
    picture: &Picture,
    format: GraphFormat,
    mut memory: Memory,
    parallelism: NonZeroUsize,
    workspace: &dyn Workspace,
) -> String {
    match format {
        GraphFormat::Json => picture.json(parallelism, &|file| workspace.display_path(file)),
        GraphFormat::Dot => picture.dot(),
        GraphFormat::Mermaid => picture.mermaid(),
        GraphFormat::Svg => picture.svg(&mut memory),
    }
}

/// The graph of an input that is not a configuration: a state, a plan, a Terragrunt tree or a Stacks folder.
pub(super) fn of_other(workspace: &dyn Workspace, input: &InputOptions, environment: &Environment) -> Option<Graph> {
    input.from.is_none().then(|| Graph::of_other_with(workspace, &input.path, environment)).flatten()
}

/// The graph has the diagnostics of every step on the way to it.
fn read(session: &mut Session, workspace: &dyn Workspace, request: &GraphRequest) -> Result<Graph> {
    let environment = environment(workspace, &request.reading)?;
    match (of_other(workspace, &request.input, &environment), &request.plan) {
        (Some(graph), None) => return Ok(graph),
        (Some(_), Some(_)) => {
            return Err(Error::WrongCall(format!("{} needs a configuration", session.option("plan"))));
        }
        (None, _) => {}
    }
    let input = session.read_chosen(workspace, &request.input, &environment)?.input;
    let Some(stack) = only_stack(&input, &session.option("stack"))? else {
        return Ok(Graph::of_nothing(input.sources.clone(), input.diagnostics.clone()));
    };
    let settings = request.variables.settings(request.plan.clone());
    let tree = session.read_modules(workspace, &input, stack, &settings)?;
    let mut graph = Graph::of_stack(workspace, &tree, &session.schemas, &settings);
    graph.diagnostics.splice(..0, input.diagnostics.iter().cloned().chain(tree.diagnostics));
    Ok(graph)
}

impl Request for GraphRequest {
    fn paths_mut(&mut self) -> Vec<&mut String> {
        let files = self.reading.env_files.iter_mut().chain(&mut self.variables.var_files).chain(&mut self.plan);
        [&mut self.input.path].into_iter().chain(files).collect()
    }
}

impl OptionValue for GraphFormat {
    const ALL: &[Self] = &[Self::Json, Self::Dot, Self::Mermaid, Self::Svg];

    fn name(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Dot => "dot",
            Self::Mermaid => "mermaid",
            Self::Svg => "svg",
        }
    }

    fn help(self) -> Option<&'static str> {
        match self {
            Self::Json => Some("Every node and edge, the cycles and the order"),
            Self::Dot => Some("For Graphviz"),
            Self::Mermaid | Self::Svg => None,
        }
    }
}
