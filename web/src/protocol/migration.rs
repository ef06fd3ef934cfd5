//! The request for a migration plan, and its response. Green is the page's source.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use twinform_core::api::plan::{Figure, Plan, Verdict, Verification, default_days};

use super::{Problem, Slot, shown_name};

/// If the source's folder has a subfolder with this name, that subfolder is blue by default.
pub const BLUE_FOLDER: &str = "blue";

/// All paths are workspace paths.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct MigrationQuery {
    pub options: MigrationOptions,
    pub attachments: Vec<(Slot, String)>,
    /// This field and the next two describe green. The graph uses the same values.
    pub stack: Rc<str>,
    pub variable_file: Option<String>,
    pub workspace: String,
}

/// The user's settings for a migration. Saved work and links contain them, so the field names must not change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MigrationOptions {
    pub blue: Option<BlueChoice>,
    /// The folders that were kept or opened as blue.
    pub copies: Vec<String>,
    /// The default is the stack that has the same name as green's.
    pub blue_stack: Option<String>,
    /// An empty path means no file. The default is the file that has the same name as green's.
    pub blue_variable_file: Option<String>,
    /// The stack and the variable file that each earlier blue had, by its path.
    pub earlier_blues: Vec<(String, Option<String>, Option<String>)>,
    /// This and `steps` hold the text as the user typed it.
    pub serves: String,
    pub steps: String,
    /// `None` if the typed text is not a whole number.
    pub days: Option<u32>,
    pub uses_terraform: bool,
    pub verdicts: BTreeMap<String, Verdict>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum BlueChoice {
    /// The source is both blue and green.
    Same,
    Path(String),
    Serving,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MigrationReport {
    pub problems: Vec<Problem>,
    /// What the user must choose or supply before there can be a plan.
    pub question: Option<String>,
    /// `None` if the user must choose blue first.
    pub blue: Option<BlueChoice>,
    /// The paths that can be blue.
    pub candidates: Vec<String>,
    pub green_side: Side,
    pub blue_side: Side,
    /// The files that are in use for the slots, whether they were attached or found.
    pub in_use: Vec<(Slot, String)>,
    /// The files that the migration reads, apart from green's.
    pub needed: Vec<String>,
    /// The private files that cannot be recognised by their names or their first lines.
    pub private: Vec<String>,
    /// The addresses whose verdicts no longer fit.
    pub set_aside: Vec<String>,
    pub planned: Option<Rc<MigrationPlan>>,
    /// How the attached plan compares with each run, or why it cannot be read.
    pub check: Option<Result<Vec<(String, Verification)>, String>>,
}

/// The stacks and variable files that blue or green has, and the ones that are selected.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Side {
    pub stacks: Vec<String>,
    pub stack: String,
    pub variable_files: Vec<String>,
    /// An empty path means no file.
    pub variable_file: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct MigrationPlan {
    pub plan: Plan,
    pub svg: Rc<str>,
    /// One entry for each item of the picture.
    pub figures: Vec<Figure>,
}

impl MigrationReport {
    /// The file that is in use for this slot.
    pub fn file_in(&self, slot: Slot) -> Option<&String> {
        self.in_use.iter().find(|(own, _)| *own == slot).map(|(_, file)| file)
    }
}

impl BlueChoice {
    pub fn display_name(&self, source_folder: &str) -> String {
        match self {
            Self::Same => "this source, copied as green".to_owned(),
            Self::Serving => "a DNS name or addresses".to_owned(),
            Self::Path(path) => shown_name(source_folder, path),
        }
    }
}

impl Side {
    pub fn chosen_variable_file(&self) -> Option<&String> {
        Some(&self.variable_file).filter(|file| !file.is_empty())
    }
}

impl MigrationOptions {
    pub fn set_blue(&mut self, choice: BlueChoice) {
        let (stack, variable_file) = (self.blue_stack.take(), self.blue_variable_file.take());
        if let Some(BlueChoice::Path(path)) = self.blue.replace(choice) {
            self.earlier_blues.retain(|(other, ..)| *other != path);
            self.earlier_blues.push((path, stack, variable_file));
        }
        let is_chosen = |path: &String| matches!(&self.blue, Some(BlueChoice::Path(it)) if it == path);
        if let Some(earlier) = self.earlier_blues.iter().find(|(path, ..)| is_chosen(path)) {
            (_, self.blue_stack, self.blue_variable_file) = earlier.clone();
        }
    }

    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let blue = self
            .blue
            .iter_mut()
            .filter_map(|choice| if let BlueChoice::Path(path) = choice { Some(path) } else { None });
        blue.chain(self.blue_variable_file.iter_mut().filter(|file| !file.is_empty()))
    }
}

impl Default for MigrationOptions {
    fn default() -> Self {
        Self {
            blue: None,
            copies: Vec::new(),
            blue_stack: None,
            blue_variable_file: None,
            earlier_blues: Vec::new(),
            serves: String::new(),
            steps: String::new(),
            days: Some(default_days()),
            uses_terraform: false,
            verdicts: BTreeMap::new(),
        }
    }
}
