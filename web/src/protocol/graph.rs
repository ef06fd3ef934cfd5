//! The request for the checks and the graph, and its response.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use twinform_core::api::picture::{DEFAULT_PARALLELISM, View};
use twinform_core::api::{Answers, Drawing, Selected};

use super::Problem;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GraphQuery {
    /// This number differs for each source, so that the graph of one source is never shown for another.
    pub source: u32,
    /// If this is false, the worker only looks for problems.
    pub is_drawn: bool,
    pub stack: Rc<str>,
    /// This and `record` are workspace paths.
    pub variable_file: Option<String>,
    pub record: Option<String>,
    /// The name of the Terraform workspace, as the user typed it.
    pub workspace: String,
    pub view: View,
    /// When this number changes, the graph is laid out from scratch.
    pub arrangement: u32,
    pub parallelism: NonZeroUsize,
    pub selected: Option<String>,
    pub search: String,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GraphReport {
    pub problems: Vec<Problem>,
    /// A sentence that says which versions of Terraform and OpenTofu the source needs.
    pub requires: String,
    pub choices: GraphChoices,
    /// The drawing shows earlier input, because the current input cannot be read.
    pub is_stale: bool,
    /// A warning that the drawn state or plan belongs to another stack.
    pub mismatch: Option<String>,
    pub drawing: Option<Rc<Drawing>>,
    pub answers: Answers,
    pub selected: Option<Selected>,
    /// The items that the search finds.
    pub found: BTreeSet<usize>,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct GraphChoices {
    pub stacks: Vec<Rc<str>>,
    /// Paths in the workspace, each with the name to show.
    pub variable_files: Vec<(String, String)>,
    pub records: Vec<(String, String)>,
    /// Whether variables and the workspace can change anything.
    pub is_evaluated: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Format {
    Svg,
    /// The worker returns SVG, and the page converts it.
    Png,
    Mermaid,
    Dot,
    Json,
}

impl Default for GraphQuery {
    fn default() -> Self {
        Self {
            source: 0,
            is_drawn: false,
            stack: Rc::default(),
            variable_file: None,
            record: None,
            workspace: String::new(),
            view: View::default(),
            arrangement: 0,
            parallelism: DEFAULT_PARALLELISM,
            selected: None,
            search: String::new(),
        }
    }
}

impl GraphQuery {
    pub fn for_next_source(&self) -> Self {
        Self { source: self.source + 1, is_drawn: self.is_drawn, parallelism: self.parallelism, ..Self::default() }
    }
}
