//! What the migration's view asks, and its answer. Green is the page's source.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use twinform_core::api::plan::{Figure, Plan, Verdict, Verification, default_days};

use super::{Problem, Slot};

/// In the source's folder. What is there is blue, unless the user chooses something else.
pub const BLUE_FOLDER: &str = "blue";

/// Paths are those of the workspace.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Migrating {
    pub proposal: Proposal,
    pub attachments: Vec<(Slot, String)>,
    /// These are green's, as in the graph.
    pub stack: Rc<str>,
    pub variable_file: Option<String>,
    pub workspace: String,
}

/// What the user has chosen. Saved work and links have it too.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Proposal {
    pub blue: Option<BlueChoice>,
    /// The folders that were kept or opened as blue.
    pub copies: Vec<String>,
    /// By default, the one with the name of green's.
    pub blue_stack: Option<String>,
    /// Empty for none. By default, the one with the name of green's.
    pub blue_variable_file: Option<String>,
    /// The stack and the variable file that each earlier blue had, by its path.
    pub earlier_blues: Vec<(String, Option<String>, Option<String>)>,
    /// As typed.
    pub serves: String,
    pub steps: String,
    /// `None` if what is typed is no whole number.
    pub days: Option<u32>,
    pub uses_terraform: bool,
    pub verdicts: BTreeMap<String, Verdict>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum BlueChoice {
    /// The source is both.
    Same,
    Path(String),
    Serving,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Proposed {
    pub problems: Vec<Problem>,
    /// What the user must choose or supply before there can be a plan.
    pub question: Option<String>,
    /// `None` if it is asked for.
    pub blue: Option<BlueChoice>,
    /// The paths that can be blue.
    pub candidates: Vec<String>,
    pub green_side: Side,
    pub blue_side: Side,
    /// The files that are in use for the slots, whether they were attached or found.
    pub in_use: Vec<(Slot, String)>,
    /// All that is read, besides green.
    pub needed: Vec<String>,
    /// As in [`super::Report`].
    pub private: Vec<String>,
    /// The addresses whose verdicts no longer fit.
    pub set_aside: Vec<String>,
    pub planned: Option<Rc<Planned>>,
    /// How the attached plan compares with each run, or why it cannot be read.
    pub check: Option<Result<Vec<(String, Verification)>, String>>,
}

/// What can be chosen for a configuration, and what is.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Side {
    pub stacks: Vec<String>,
    pub stack: String,
    pub variable_files: Vec<String>,
    /// Empty for none.
    pub variable_file: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Planned {
    pub plan: Plan,
    pub svg: Rc<str>,
    /// For each item of the picture.
    pub figures: Vec<Figure>,
}

impl Proposed {
    /// The file that is in use for this slot.
    pub fn file_in(&self, slot: Slot) -> Option<&String> {
        self.in_use.iter().find(|(own, _)| *own == slot).map(|(_, file)| file)
    }
}

impl Side {
    pub fn chosen_variable_file(&self) -> Option<&String> {
        Some(&self.variable_file).filter(|file| !file.is_empty())
    }
}

impl Proposal {
    pub fn set_blue(&mut self, choice: BlueChoice) {
        let (stack, variable_file) = (self.blue_stack.take(), self.blue_variable_file.take());
        if let Some(BlueChoice::Path(place)) = self.blue.replace(choice) {
            self.earlier_blues.retain(|(other, ..)| *other != place);
            self.earlier_blues.push((place, stack, variable_file));
        }
        let is_chosen = |place: &String| matches!(&self.blue, Some(BlueChoice::Path(it)) if it == place);
        if let Some(earlier) = self.earlier_blues.iter().find(|(place, ..)| is_chosen(place)) {
            (_, self.blue_stack, self.blue_variable_file) = earlier.clone();
        }
    }

    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let blue =
            self.blue.iter_mut().filter_map(|it| if let BlueChoice::Path(place) = it { Some(place) } else { None });
        blue.chain(self.blue_variable_file.iter_mut().filter(|file| !file.is_empty()))
    }
}

impl Default for Proposal {
    fn default() -> Self {
        let (blue, copies, blue_stack, blue_variable_file, serves, steps, uses_terraform, verdicts) =
            Default::default();
        let days = Some(default_days());
        let earlier_blues = Vec::new();
        Self {
            blue,
            copies,
            blue_stack,
            blue_variable_file,
            earlier_blues,
            serves,
            steps,
            days,
            uses_terraform,
            verdicts,
        }
    }
}
