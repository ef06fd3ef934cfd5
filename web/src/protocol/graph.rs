//! The question that the graph's view asks, and its answer.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use twinform_core::api::picture::{DEFAULT_PARALLELISM, View};
use twinform_core::api::{Answers, Drawing, Selected};

use super::Problem;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Query {
    /// Differs for each source, so that one's picture never stands in for another's.
    pub source: u32,
    /// Otherwise only the problems are wanted.
    pub is_drawn: bool,
    pub stack: Rc<str>,
    /// Paths in the workspace.
    pub variable_file: Option<String>,
    pub record: Option<String>,
    /// As typed.
    pub workspace: String,
    pub view: View,
    /// When it changes, the picture is laid out afresh.
    pub arrangement: u32,
    pub parallelism: NonZeroUsize,
    pub selected: Option<String>,
    pub search: String,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    pub problems: Vec<Problem>,
    /// The versions of Terraform and OpenTofu that it needs, in words.
    pub requires: String,
    pub choices: Choices,
    /// The drawing is that of earlier input, since the present input cannot be read.
    pub is_stale: bool,
    /// Why the drawing is not of the source, if it is of another stack's state or plan.
    pub mismatch: Option<String>,
    pub drawing: Option<Rc<Drawing>>,
    pub answers: Answers,
    pub selected: Option<Selected>,
    /// The items that the search finds.
    pub found: BTreeSet<usize>,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Choices {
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
    /// The worker gives SVG, and the page paints it.
    Png,
    Mermaid,
    Dot,
    Json,
}

impl Default for Query {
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

impl Query {
    pub fn for_next_source(&self) -> Self {
        Self { source: self.source + 1, is_drawn: self.is_drawn, parallelism: self.parallelism, ..Self::default() }
    }
}
