//! What the migration's view asks, and its answer. Green is the page's source.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use twinform_core::migrate::{Figure, Options, Plan, Verdict, Verification};

use super::Problem;

/// In the source's folder. What is there is blue, unless the user chooses something else.
pub const BLUE_FOLDER: &str = "blue";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Proposal {
    pub blue: Option<BlueChoice>,
    /// As typed.
    pub serves: String,
    pub steps: String,
    pub days: u32,
    pub uses_terraform: bool,
    pub verdicts: BTreeMap<String, Verdict>,
    /// The path of the state or plan that was dropped last.
    pub dropped: Option<String>,
    /// As in the graph.
    pub stack: Rc<str>,
    pub variable_file: Option<String>,
    pub workspace: String,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub enum BlueChoice {
    /// The source is both.
    #[default]
    Same,
    Path(String),
    Serving,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Proposed {
    pub problems: Vec<Problem>,
    pub blue: BlueChoice,
    /// Paths in the workspace, each with the name to show.
    pub candidates: Vec<(String, String)>,
    /// The names of the other files that were read, such as a state.
    pub read_files: Vec<String>,
    pub planned: Option<Rc<Planned>>,
    /// That is of earlier input.
    pub is_stale: bool,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Planned {
    pub plan: Plan,
    pub svg: Rc<str>,
    /// For each item of the picture.
    pub figures: Vec<Figure>,
    /// The name of the dropped plan, and how it compares with each run.
    pub verified: Option<(String, BTreeMap<String, Verification>)>,
}

impl Default for Proposal {
    fn default() -> Self {
        let (blue, serves, steps, uses_terraform, verdicts, dropped, stack, variable_file, workspace) =
            Default::default();
        Self {
            blue,
            serves,
            steps,
            days: Options::default().days,
            uses_terraform,
            verdicts,
            dropped,
            stack,
            variable_file,
            workspace,
        }
    }
}
