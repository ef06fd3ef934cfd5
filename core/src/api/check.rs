//! Finds errors and hints without running Terraform.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::graph::of_other;
use super::options::{InputOptions, ReadOptions, Request, ValueOptions};
use super::problem::{Problem, problems};
use super::session::{Error, Result, Session, environment};
use crate::check::{self, Files, Rule};
use crate::graph::Graph;
use crate::source::{Diagnostic, Severity, Sources, Workspace};

#[derive(Debug, Default, Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct CheckRequest {
    #[serde(flatten)]
    pub input: InputOptions,
    #[serde(flatten)]
    pub reading: ReadOptions,
    #[serde(flatten)]
    pub variables: ValueOptions,
    /// Leave out all hints.
    pub no_hints: bool,
    /// Leave out the hints with these codes.
    pub skip: Vec<String>,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CheckResponse {
    pub problems: Vec<Finding>,
    pub stacks: Vec<CheckedStack>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Finding {
    #[serde(flatten)]
    pub problem: Problem,
    /// The group of checks that has found it, or the code of a hint.
    pub rule: &'static str,
    /// It is `null` for a problem that was found while the input was read.
    pub stack: Option<String>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CheckedStack {
    pub name: String,
    /// The lowest version of Terraform that can run the stack, or `null` if none can.
    pub terraform: Option<String>,
    /// The same for OpenTofu.
    pub opentofu: Option<String>,
    /// Both versions in words.
    #[serde(skip)]
    pub requires: String,
}

pub fn hint_names() -> Vec<&'static str> {
    Rule::HINTS.map(Rule::name).into()
}

pub fn check(session: &mut Session, workspace: &dyn Workspace, request: &CheckRequest) -> Result<CheckResponse> {
    if let Some(name) = request.skip.iter().find(|name| !hint_names().contains(&name.as_str())) {
        return Err(Error::WrongCall(format!("there is no hint {name}; the hints are: {}", hint_names().join(", "))));
    }
    let environment = environment(workspace, &request.reading)?;
    if let Some(graph) = of_other(workspace, &request.input, &environment) {
        let found = under(Rule::Graph, &graph.diagnostics);
        return Ok(CheckResponse { problems: findings(&found, &graph.sources, None, workspace), stacks: Vec::new() });
    }
    let input = session.read_chosen(workspace, &request.input, &environment)?.input;
    let (settings, mut response) = (request.variables.settings(None), CheckResponse::default());
    let (mut of_reading, mut seen_hints) = (under(Rule::Language, &input.diagnostics), BTreeSet::new());
    for stack in &input.stacks {
        let tree = session.read_modules(workspace, &input, stack, &settings)?;
        let graph = Graph::of_stack(workspace, &tree, &session.schemas, &settings);
        let mut report = check::check(&tree, &graph, &session.schemas, Files::All);
        report.merge_with(&mut of_reading);
        let mut found = findings(&report.findings, &graph.sources, Some(&stack.name), workspace);
        // Stacks that one class makes share its lines, so each would repeat its hints.
        found.retain(|Finding { problem, .. }| {
            problem.severity != Severity::Hint
                || problem.file.is_none()
                || seen_hints.insert((problem.file.clone(), problem.line, problem.message.clone()))
        });
        response.problems.append(&mut found);
        response.stacks.push(CheckedStack {
            name: stack.name.clone(),
            requires: report.requires.to_string(),
            terraform: report.requires.terraform,
            opentofu: report.requires.opentofu,
        });
    }
    response.problems.splice(..0, findings(&of_reading, &input.sources, None, workspace));
    response.problems.retain(|Finding { problem, rule, .. }| {
        problem.severity != Severity::Hint || !request.no_hints && request.skip.iter().all(|name| name != rule)
    });
    Ok(response)
}

fn under(rule: Rule, diagnostics: &[Diagnostic]) -> Vec<check::Finding> {
    diagnostics.iter().map(|diagnostic| check::Finding { rule, diagnostic: diagnostic.clone() }).collect()
}

fn findings(
    found: &[check::Finding],
    sources: &Sources,
    stack: Option<&str>,
    workspace: &dyn Workspace,
) -> Vec<Finding> {
    let shown = problems(found.iter().map(|finding| &finding.diagnostic), sources, workspace);
    let stack = stack.map(str::to_owned);
    let finding = |(problem, found): (Problem, &check::Finding)| Finding {
        problem,
        rule: found.rule.name(),
        stack: stack.clone(),
    };
    shown.into_iter().zip(found).map(finding).collect()
}

impl Request for CheckRequest {
    fn paths_mut(&mut self) -> Vec<&mut String> {
        let files = self.reading.env_files.iter_mut().chain(&mut self.variables.var_files);
        [&mut self.input.path].into_iter().chain(files).collect()
    }
}
