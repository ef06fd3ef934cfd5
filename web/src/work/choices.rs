//! What the user has chosen in the views.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use twinform_core::api::picture::View;
use twinform_core::api::plan::Strategy;

use crate::protocol::MigrationOptions;

/// What the right-hand side shows.
#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Pane {
    #[default]
    Conversion,
    Graph,
    Migration,
}

/// The settings of the graph and the migration for one folder. All paths are workspace paths.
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
    #[serde(rename = "proposal")]
    pub migration: MigrationOptions,
    pub timeline: Timeline,
}

impl Choices {
    pub(super) fn paths_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.variable_file.iter_mut().chain(&mut self.record).chain(self.migration.paths_mut())
    }
}

/// Where the user is in a migration. None of it changes the plan.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Timeline {
    /// The default is the recommended strategy.
    pub strategy: Option<Strategy>,
    /// The ID of the phase on screen, once the user has opened one.
    pub phase: Option<String>,
    /// The phase that was on screen when the plan was attached.
    pub checked_phase: Option<String>,
    /// The run that the user has selected for the attached plan.
    pub checked_run: Option<String>,
}
