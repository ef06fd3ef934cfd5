//! Plans the way from blue, the infrastructure that runs today, to green, the configuration that is to replace it.
//!
//! Both become an inventory, and each resource gets a verdict. Green then gets a state of its own, into which it imports
//! what is shared. So no reference is rewritten, and blue only ever loses blocks. `docs/migrating.md` has the phases.

mod advice;
mod cost;
mod inventory;
mod matching;
mod moves;
mod names;
mod phases;
mod picture;
mod plan;
mod risks;
mod roots;
mod runbook;
mod stack;
mod text;
mod traffic;
mod verdicts;
mod verify;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use cost::{Cost, CostLine};
pub use inventory::{Role as FileRole, role_of_file};
pub use picture::{Colour, Figure, Scene};
pub use plan::{Decision, Expected, Operation, Phase, Plan, Risk, Step, Strategy, Switch, Variable, Weight};
pub use verdicts::{Verdict, read_verdicts, write_verdicts};
pub use verify::{Verification, verify, verify_each};

use crate::config::language::is_identifier;
use crate::convert::OutputFile;
use crate::input::{self, Input};
use crate::schema::Schemas;
use crate::source::{Content, Diagnostic, Workspace, limits};
use inventory::{Inventory, Origin};
use matching::Matching;
use stack::Stack;

#[derive(Clone, Copy)]
pub struct Configuration<'a> {
    /// It must have no errors.
    pub input: &'a Input,
    pub stack: &'a input::Stack,
}

#[derive(Clone, Copy)]
pub enum Blue<'a> {
    Configuration(Configuration<'a>),
    /// The path of a state, of `show -json` of one, or of a CloudFormation template.
    File(&'a str),
    /// The DNS name, or the addresses, that serve today.
    Serving(&'a [String]),
}

/// Paths are those of the workspace.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// Blue's state, or for a template, the output of `describe-stack-resources`.
    pub blue_state: Option<String>,
    /// For both configurations.
    pub variable_files: Vec<String>,
    pub workspace: Option<String>,
    /// By the address of a resource, or of a module around it.
    pub verdicts: BTreeMap<String, Verdict>,
    /// Green's shares of the traffic, in per cent. Empty for the usual ones.
    pub steps: Vec<u8>,
    /// For how long both run.
    pub days: u32,
    pub suffix: String,
    pub uses_terraform: bool,
    /// Infracost's JSON, for blue and for green.
    pub estimates: [Option<String>; 2],
    /// In place of the built-in table.
    pub prices: Option<String>,
    /// What makes a path of the workspace an absolute one, if it is on the disk where the plan will run.
    pub disk_root: Option<String>,
}

pub struct Migration {
    pub plan: Plan,
    pub files: Vec<OutputFile>,
    pub scene: Scene,
    /// None has a span.
    pub warnings: Vec<Diagnostic>,
}

/// All that is settled before the phases are written.
struct Survey<'a> {
    matching: Matching<'a>,
    green: &'a Stack,
    blue: &'a Origin,
    renames: Vec<names::Rename>,
    traffic: traffic::Traffic,
    options: &'a Options,
}

pub fn migrate(
    workspace: &dyn Workspace,
    blue: Blue<'_>,
    green: Configuration<'_>,
    schemas: &Schemas,
    options: &Options,
) -> Result<Migration, Diagnostic> {
    options.check()?;
    let mut warnings = Vec::new();
    let green = Stack::prepare("Green", workspace, green, schemas, options, &mut warnings)?;
    let wanted = Inventory::of_stack(&green, None, &mut warnings)?;
    let (origin, present) = inventory::of_blue(workspace, blue, &wanted, schemas, options, &mut warnings)?;
    // A failed export leaves an empty file, and a plan made from it would take nothing to be running.
    if present.resources.is_empty() && !matches!(blue, Blue::Serving(_)) {
        let remedy = "Give what runs today: a configuration, a state, a template, or the name that serves.";
        return Err(Diagnostic::error(None, "Blue has no resources.", remedy));
    }

    let mut matching = Matching::new(&present, &wanted, &green.moves);
    verdicts::decide(&mut matching, &options.verdicts)?;
    let (renames, traffic) = (names::choose(&matching, &green, &options.suffix), traffic::find(&matching, &green));
    let survey = Survey { matching, green: &green, blue: &origin, renames, traffic, options };

    let risks = risks::find(&survey);
    let (mut folders, fate) = (Vec::new(), phases::Fate::of(&survey));
    let blue_green = phases::blue_green(&survey, &fate, &risks, &mut folders);
    let in_place = phases::in_place(&survey, &mut folders);
    let scene = Scene::new(&survey, &fate, &blue_green);
    let prices = cost::table(workspace, options)?;
    let cost = cost::estimate(workspace, &survey.matching, options, &prices)?;
    let plan = Plan::new(&survey, &fate, risks, cost, [blue_green, in_place]);

    let texts = [
        ("RUNBOOK.md", runbook::write(&plan)),
        (plan::FILE, plan.json()),
        ("verdicts.json", write_verdicts(&options.verdicts)),
        ("prices.csv", prices),
        (".gitignore", runbook::IGNORED.to_owned()),
    ];
    let texts = texts.map(|(path, text)| OutputFile { path: path.to_owned(), content: Content::Text(text) });
    Ok(Migration { plan, files: texts.into_iter().chain(folders).collect(), scene, warnings })
}

/// Whether blue at this path is a [`Blue::File`]. Any YAML is, so that [`migrate`] says what is wrong with it.
pub fn is_inventory(workspace: &dyn Workspace, file: &str) -> bool {
    let role = workspace.read(file, limits::RECORD_BYTES).ok().and_then(|bytes| role_of_file(file, &bytes));
    matches!(role, Some(FileRole::State | FileRole::Plan | FileRole::Template))
        || [".yaml", ".yml"].iter().any(|ending| file.to_lowercase().ends_with(ending))
}

impl Migration {
    pub fn runbook(&self) -> String {
        runbook::write(&self.plan)
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            blue_state: None,
            variable_files: Vec::new(),
            workspace: None,
            verdicts: BTreeMap::new(),
            steps: Vec::new(),
            days: 7,
            suffix: "green".to_owned(),
            uses_terraform: false,
            estimates: [None, None],
            prices: None,
            disk_root: None,
        }
    }
}

impl Options {
    fn check(&self) -> Result<(), Diagnostic> {
        let rises =
            self.steps.is_sorted_by(|one, next| one < next) && self.steps.iter().all(|it| (1..=100).contains(it));
        let is_plain = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit();
        let (message, remedy) = if !rises {
            ("The traffic steps must rise, from 1 to 100.", "Write them as: 10,50,100")
        } else if !(1..=8).contains(&self.suffix.len()) || !self.suffix.chars().all(is_plain) {
            ("The suffix does not fit every kind of name.", "Use up to 8 lower-case letters and digits.")
        } else if self.workspace.as_ref().is_some_and(|name| !is_identifier(&format!("_{}", name.replace('.', "_")))) {
            ("This is no name of a workspace.", "Use letters, digits, dots, dashes and underscores.")
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(None, message, remedy))
    }
}
