//! Plans the way from blue, the infrastructure that runs today, to green, the configuration that is to replace it.
//!
//! Both become an inventory of instances. These are paired and compared, and each pair gets a verdict: what is the same
//! is left alone. The phases then say how each strategy gets there. `docs/migrating.md` describes them.

mod advice;
mod changes;
mod cloudformation;
mod comparison;
mod cost;
mod decisions;
mod effects;
mod exposure;
mod file_role;
mod inventory;
mod moves;
mod names;
mod pairing;
mod phases;
mod picture;
mod plan;
mod retirement;
mod risks;
mod roots;
mod runbook;
mod stack;
mod text;
mod traffic;
mod transfer;
mod values;
mod verdicts;
mod verify;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use changes::{ArgumentChange, Change, ChangeKind};
pub use cost::{Cost, CostLine};
pub use effects::Replacement;
pub use file_role::{FileRole, is_inventory, role_of_file};
pub use picture::{Colour, Figure, Scene};
pub use plan::{Decision, Expected, Operation, Phase, Plan, Risk, Step, Strategy, Switch, Variable, Weight};
pub use runbook::REQUIRES;
pub use verdicts::{Verdict, read_verdicts, write_verdicts};
pub use verify::{Verification, verify, verify_each};

use crate::config::language::is_identifier;
use crate::input::{self, Input};
use crate::project::overwrite::{self, Inputs};
use crate::project::{self, OutputFile};
use crate::schema::Schemas;
use crate::source::{Code, Content, Diagnostic, Workspace};
use exposure::Schedule;
use inventory::{Inventory, Origin};
use pairing::Pairing;
use retirement::Retirement;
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
    pub variable_files: Vec<String>,
    /// By default, blue has green's.
    pub blue_variable_files: Option<Vec<String>>,
    pub workspace: Option<String>,
    /// Globs for more files to copy, from the folder of each configuration that has such files.
    pub include: Vec<String>,
    /// By the address of an instance, of its block, or of a module around it.
    pub verdicts: BTreeMap<String, Verdict>,
    /// Green is blue's own configuration, and its compute is to be built anew although nothing differs.
    pub copies: bool,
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
    pub inputs: Inputs,
    pub scene: Scene,
    /// None has a span.
    pub warnings: Vec<Diagnostic>,
}

/// All that is settled before the phases are written.
struct Analysis<'a> {
    pairing: Pairing<'a>,
    green: &'a Stack,
    blue: &'a Origin,
    names: names::Names,
    traffic: traffic::Traffic,
    schedule: Schedule,
    options: &'a Options,
}

pub fn migrate(
    workspace: &dyn Workspace,
    blue: Blue<'_>,
    green: Configuration<'_>,
    schemas: &Schemas,
    options: &Options,
) -> Result<Migration, Diagnostic> {
    plan(workspace, blue, green, schemas, options, &mut Vec::new())
}

/// For a caller whose verdicts outlive edits. Those that no longer fit are taken out of `options`, and given back.
pub fn migrate_with_fitting_verdicts(
    workspace: &dyn Workspace,
    blue: Blue<'_>,
    green: Configuration<'_>,
    schemas: &Schemas,
    options: &mut Options,
) -> Result<(Migration, Vec<(String, Verdict)>), Diagnostic> {
    let mut set_aside = Vec::new();
    loop {
        let mut unfit = Vec::new();
        match plan(workspace, blue, green, schemas, options, &mut unfit) {
            Err(_) if !unfit.is_empty() => {
                set_aside.extend(unfit.iter().filter_map(|it| options.verdicts.remove_entry(it)))
            }
            result => return result.map(|migration| (migration, set_aside)),
        }
    }
}

/// `unfit` gets the addresses whose verdicts are the cause of the error.
fn plan(
    workspace: &dyn Workspace,
    blue: Blue<'_>,
    green: Configuration<'_>,
    schemas: &Schemas,
    options: &Options,
    unfit: &mut Vec<String>,
) -> Result<Migration, Diagnostic> {
    options.check()?;
    let pricing = cost::Pricing::read(workspace, options)?;
    let (mut warnings, mut inputs) = (Vec::new(), Inputs::of(green.input));
    if let Blue::Configuration(blue) = blue {
        inputs.places.append(&mut Inputs::of(blue.input).places);
    }
    let (of_green, mut found) = (|diagnostic| Diagnostic { is_of_green: true, ..diagnostic }, Vec::new());
    let green = Stack::prepare("Green", workspace, green, &options.variable_files, schemas, options, &mut found)
        .map_err(of_green)?;
    warnings.extend(found.into_iter().map(of_green));
    let wanted = Inventory::of_stack(&green, None, &mut warnings)?;
    let (origin, present) = inventory::of_blue(workspace, blue, &wanted, schemas, options, &mut warnings)?;
    // A failed export leaves an empty file, and a plan made from it would take nothing to be running.
    if present.instances.is_empty() && !wanted.instances.is_empty() && !matches!(blue, Blue::Serving(_)) {
        let remedy = "Give what runs today: a configuration, a state, a template, or the name that serves.";
        return Err(Diagnostic::error(Code::EmptyBlue, None, "Blue has no resources.", remedy));
    }

    let mut pairing = Pairing::new(&present, &wanted, &green, &options.verdicts);
    verdicts::decide(&mut pairing, &origin, &green, options, unfit)?;
    let (names, traffic) = (names::choose(&pairing, &green, &options.suffix), traffic::find(&pairing, &green));
    let schedule = Schedule::of(&pairing);
    let analysis = Analysis { pairing, green: &green, blue: &origin, names, traffic, schedule, options };

    let (mut folders, pairing, retirement) = (Vec::new(), &analysis.pairing, Retirement::of(&analysis));
    let (at_once, at_last) = (effects::in_place(pairing), effects::after_blue_green(pairing));
    let (changes, risks) = (changes::find(pairing, &at_once), risks::find(&analysis, &at_last));
    let blue_green = phases::blue_green(&analysis, &retirement, &at_last, &risks, &mut folders);
    let in_place = phases::in_place(&analysis, &at_once, &risks, &mut folders);
    let scene = Scene::new(&analysis, &retirement, &blue_green);
    let (recommended, reasons) = advice::recommend(&analysis, &changes, &risks);
    let plan = Plan {
        version: plan::VERSION,
        recommended,
        reasons,
        changes,
        resources: decisions::find(&analysis),
        switches: analysis.traffic.switches.iter().map(|switch| switch.shown(pairing.green)).collect(),
        risks,
        cost: cost::estimate(&pricing, pairing, options),
        blue_green,
        in_place,
    };

    let texts = [
        ("RUNBOOK.md", runbook::write(&plan)),
        (plan::FILE, plan.json()),
        ("verdicts.json", write_verdicts(&options.verdicts)),
        ("prices.csv", pricing.table),
    ];
    let texts = texts.map(|(path, text)| OutputFile { path: path.to_owned(), content: Content::Text(text) });
    let mut files = Vec::from_iter(texts.into_iter().chain(folders));
    let blue_ignored = if let Origin::Configuration(blue, _) = &origin { &blue.ignored } else { &green.ignored };
    files.push(project::gitignore(workspace, "", &files, runbook::IGNORED, &(&green.ignored | blue_ignored)).0);
    files.push(overwrite::record(workspace, &files));
    Ok(Migration { plan, files, inputs, scene, warnings })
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
            blue_variable_files: None,
            workspace: None,
            include: Vec::new(),
            verdicts: BTreeMap::new(),
            copies: false,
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
        let (code, message, remedy) = if !rises {
            (Code::InvalidTrafficSteps, "The traffic steps must rise, from 1 to 100.", "Write them as: 10,50,100")
        } else if !(1..=8).contains(&self.suffix.len()) || !self.suffix.chars().all(is_plain) {
            (
                Code::InvalidSuffix,
                "The suffix does not fit every kind of name.",
                "Use up to 8 lower-case letters and digits.",
            )
        } else if self.workspace.as_ref().is_some_and(|name| !is_identifier(&format!("_{}", name.replace('.', "_")))) {
            (
                Code::InvalidWorkspaceName,
                "This is no name of a workspace.",
                "Use letters, digits, dots, dashes and underscores.",
            )
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(code, None, message, remedy))
    }
}
