//! Checks a stack and draws its graph, for an editor. Each click asks again, so each step is kept until its input changes.

mod analysis;
mod drawing;

use std::rc::Rc;

pub use drawing::{Answers, DrawOptions, Drawing, Selected, Wave};

use super::graph::GraphFormat;
use super::options::{ReadOptions, ValueOptions};
use super::problem::Problem;
use super::session::{Result, Session, environment};
use crate::graph::Graph;
use crate::source::Workspace;
use analysis::{Analysis, Subject};
use drawing::{Drawn, Frame};

#[derive(Debug, Clone)]
pub struct ExploreRequest {
    /// It differs for each source that the editor opens, so that the picture of one is never shown for another.
    pub source: u32,
    pub path: String,
    /// If there is no stack with this name, the first is taken.
    pub stack: String,
    pub reading: ReadOptions,
    pub variables: ValueOptions,
    /// The path of a state or a plan to draw.
    pub plan: Option<String>,
    /// The user has pasted that file as the source, so there is no configuration besides it.
    pub is_plan_the_source: bool,
    /// Without this, the stack is only checked.
    pub draw: Option<DrawOptions>,
}

#[derive(Debug, Default)]
pub struct ExploreResponse {
    pub problems: Vec<Problem>,
    /// The versions of Terraform and OpenTofu that the stack needs, in words.
    pub requires: String,
    pub stacks: Vec<String>,
    /// Whether variables and the workspace can change the graph.
    pub is_evaluated: bool,
    /// The source has syntax errors, so the drawing is of its last version that had none.
    pub is_stale: bool,
    /// A warning that the state or plan belongs to another stack.
    pub mismatch: Option<String>,
    pub drawing: Option<Rc<Drawing>>,
    pub answers: Answers,
    pub selected: Option<Selected>,
    /// The items that the search has found.
    pub found: std::collections::BTreeSet<usize>,
}

#[derive(Default)]
pub struct Explorer {
    analysis: Option<Analysis>,
    /// The latest graph that was built from source with no syntax errors, with the number of that source and the stack.
    last_complete: Option<((u32, String), Rc<Graph>)>,
    drawn: Option<Drawn>,
}

impl Explorer {
    pub fn explore(
        &mut self,
        session: &mut Session,
        workspace: &dyn Workspace,
        request: &ExploreRequest,
    ) -> Result<ExploreResponse> {
        let environment = environment(workspace, &request.reading)?;
        let subject = Subject {
            input: session.read(workspace, &request.path, None, &environment)?.input,
            environment,
            path: request.path.clone(),
            stack: request.stack.clone(),
            settings: request.variables.settings(request.plan.clone()),
            is_plan_the_source: request.is_plan_the_source,
        };
        let analysis = match self.analysis.take().filter(|analysis| analysis.subject == subject) {
            Some(analysis) => analysis,
            None => Analysis::new(session, workspace, subject)?,
        };
        let analysis = self.analysis.insert(analysis);
        let origin = (request.source, request.stack.clone());
        if analysis.is_complete {
            self.last_complete = Some((origin.clone(), analysis.graph.clone()));
        }
        let earlier = self.last_complete.as_ref().filter(|(earlier, _)| !analysis.is_complete && *earlier == origin);
        let mut response = ExploreResponse {
            problems: analysis.problems.clone(),
            requires: analysis.requires.clone(),
            stacks: analysis.subject.input.stacks.iter().map(|stack| stack.name.clone()).collect(),
            is_evaluated: analysis.is_evaluated,
            is_stale: earlier.is_some(),
            mismatch: analysis.mismatch.clone(),
            ..ExploreResponse::default()
        };
        if let Some(options) = &request.draw {
            let graph = earlier.map_or(&analysis.graph, |(_, graph)| graph).clone();
            let frame = Frame::new(request.source, &request.stack, request.plan.as_deref(), options);
            let drawn = Drawn::new(self.drawn.take(), graph, frame, options);
            response.problems.splice(..0, drawn.problems(workspace));
            response.drawing = Some(drawn.drawing.clone());
            response.found = drawn.picture.found();
            response.answers = drawn.answers(workspace);
            response.selected = options.selected.as_deref().and_then(|address| drawn.select(address, workspace));
            self.drawn = Some(drawn);
        }
        Ok(response)
    }

    /// The picture that was last drawn, as a file. `None` if there is none yet.
    pub fn export(&self, workspace: &dyn Workspace, format: GraphFormat) -> Option<String> {
        self.drawn.as_ref().map(|drawn| drawn.export(format, workspace))
    }
}
