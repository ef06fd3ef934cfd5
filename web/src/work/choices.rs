//! What the user has chosen in the views.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use twinform_core::api::picture::View;
use twinform_core::api::plan::Strategy;

use crate::protocol::Proposal;

/// What the right-hand side shows.
#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Pane {
    #[default]
    Conversion,
    Graph,
    Migration,
}

/// Those of the graph and the migration, for one folder. Paths are those of the workspace.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    /// The name of the stack, where there are several.
    pub stack: Rc<str>,
    pub variable_file: Option<String>,
    /// Terraform's workspace, as typed.
    pub workspace: String,
    /// The state or plan that the graph shows.
    pub record: Option<String>,
    pub graph: View,
    pub proposal: Proposal,
    pub timeline: Timeline,
}

impl Choices {
    pub(super) fn paths_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.variable_file.iter_mut().chain(&mut self.record).chain(self.proposal.paths_mut())
    }
}

/// Where the user is in a migration. None of it changes the plan.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Timeline {
    /// By default, the one that is recommended.
    pub strategy: Option<Strategy>,
    /// The ID of the phase on screen, once the user has opened one.
    pub phase: Option<String>,
    /// The phase that was on screen when the attached plan came.
    pub checked_phase: Option<String>,
    /// The run that the user has said the attached plan is of.
    pub checked_run: Option<String>,
}
