//! The graph and the problems of one stack, with or without a state or plan.

use std::rc::Rc;

use crate::api::problem::{Problem, gravest_first, problems};
use crate::api::session::{Result, Session};
use crate::check::{Files, check};
use crate::graph::{Graph, Settings};
use crate::input::{Input, Stack};
use crate::source::Workspace;
use crate::synth::Environment;

/// All that an analysis depends on.
pub struct Subject {
    pub input: Rc<Input>,
    pub environment: Environment,
    pub path: String,
    pub stack: String,
    pub settings: Settings,
    pub is_plan_the_source: bool,
}

pub struct Analysis {
    pub subject: Subject,
    pub graph: Rc<Graph>,
    /// No syntax error has kept a block out of the graph.
    pub is_complete: bool,
    pub is_evaluated: bool,
    pub problems: Vec<Problem>,
    pub requires: String,
    pub mismatch: Option<String>,
}

/// The session gives the same input for as long as the files, the path and the environment stay the same.
impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.input, &other.input)
            && self.stack == other.stack
            && self.settings == other.settings
            && self.is_plan_the_source == other.is_plan_the_source
    }
}

impl Analysis {
    pub fn new(session: &mut Session, workspace: &dyn Workspace, subject: Subject) -> Result<Self> {
        let (input, record) = (subject.input.clone(), subject.settings.record.as_deref());
        let stack = input.stacks.iter().find(|stack| stack.name == subject.stack).or(input.stacks.first());
        let other = Graph::of_other_with(workspace, record.unwrap_or(&subject.path), &subject.environment);
        let has_blocks = stack.is_some_and(|stack| !stack.config.declarations.is_empty());
        match stack.filter(|_| other.is_none() || record.is_some() && has_blocks) {
            Some(stack) => Self::of_stack(session, workspace, subject, stack, other),
            None => Ok(Self::without_stack(workspace, subject, other)),
        }
    }

    /// `recorded` is the graph of the state or plan alone.
    fn of_stack(
        session: &mut Session,
        workspace: &dyn Workspace,
        subject: Subject,
        stack: &Stack,
        recorded: Option<Graph>,
    ) -> Result<Self> {
        let Subject { input, settings, .. } = &subject;
        let tree = session.read_modules(workspace, input, stack, settings)?;
        let schemas = &session.schemas;
        // The source has the same problems, whichever state or plan is drawn.
        let mut graph = Graph::of_stack(workspace, &tree, schemas, &Settings { record: None, ..settings.clone() });
        let report = check(&tree, &graph, schemas, Files::Some);
        let of_input = input.diagnostics.iter().filter(|_| !subject.is_plan_the_source);
        let diagnostics = report.findings.iter().map(|finding| &finding.diagnostic).chain(of_input);
        let mut found = gravest_first(problems(diagnostics, &graph.sources, workspace));

        let (mut is_complete, mut mismatch) = (!tree.has_syntax_errors(), None);
        if let Some((mut recorded, file)) = recorded.zip(settings.record.as_deref()) {
            let warning = recorded.mismatch(&tree, file);
            mismatch = warning.as_ref().map(|warning| warning.message.clone());
            recorded.diagnostics.extend(warning);
            let is_drawn_alone = mismatch.is_some() || recorded.nodes().next().is_none();
            is_complete |= is_drawn_alone;
            graph = if is_drawn_alone { recorded } else { Graph::of_stack(workspace, &tree, schemas, settings) };
            let of_record = graph.diagnostics.iter().filter(|diagnostic| diagnostic.span.is_none());
            found.splice(..0, gravest_first(problems(of_record, &graph.sources, workspace)));
        }
        let (is_evaluated, requires) = (settings.record.is_none(), report.requires.to_string());
        Ok(Self { subject, graph: graph.into(), is_complete, is_evaluated, problems: found, requires, mismatch })
    }

    /// `other` is the graph of a state, a plan or a tree of units. Without it, the input could not be read.
    fn without_stack(workspace: &dyn Workspace, subject: Subject, other: Option<Graph>) -> Self {
        let (input, has_record, is_complete) = (&subject.input, subject.settings.record.is_some(), other.is_some());
        let graph = other.unwrap_or_else(|| Graph::of_nothing(input.sources.clone(), input.diagnostics.clone()));
        let mut found = gravest_first(problems(&graph.diagnostics, &graph.sources, workspace));
        if has_record && !subject.is_plan_the_source {
            let placed = input.diagnostics.iter().filter(|diagnostic| diagnostic.span.is_some());
            found.extend(gravest_first(problems(placed, &input.sources, workspace)));
        }
        let (is_evaluated, requires) = (!input.stacks.is_empty() && !has_record, String::new());
        Self { subject, graph: graph.into(), is_complete, is_evaluated, problems: found, requires, mismatch: None }
    }
}
