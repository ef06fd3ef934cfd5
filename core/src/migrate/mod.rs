//! Plans a migration from blue, the infrastructure that runs today, to green, the configuration that replaces it.
//! `docs/migrating.md` describes it for users. The steps are:
//!
//! | Step | Modules |
//! | --- | --- |
//! | Read each side into a list of instances | `stack`, `cloudformation`, `inventory`, `origin` |
//! | Find which instances are the same resource, and how they differ | `pairing`, `comparison` |
//! | Decide what happens to each one | `verdicts`, `replacement`, `retirement` |
//! | Work out green's names, the traffic switches, and what must be created late | `names`, `traffic`, `schedule` |
//! | Report on the result | `changes`, `decisions`, `risks`, `advice`, `cost`, `picture` |
//! | Write the configuration and the commands of each phase | `roots`, `phases`, `runbook` |
//!
//! `plan` has the types of `plan.json`, and `verify` checks a real Terraform plan against that file.

mod advice;
mod analysis;
mod backend;
mod changes;
mod cloudformation;
mod comparison;
mod cost;
mod decisions;
mod exposure;
mod expressions;
mod file_role;
mod inventory;
mod moves;
mod names;
mod options;
mod origin;
mod pairing;
mod phases;
mod picture;
mod plan;
mod replacement;
mod retirement;
mod risks;
mod roots;
mod runbook;
mod schedule;
mod stack;
mod text;
mod traffic;
mod transfer;
mod values;
mod verdicts;
mod verify;

pub use file_role::{FileRole, is_inventory, role_of_file};
pub use options::{Blue, Configuration, Options};
pub use picture::{Colour, Figure, Scene};
pub use plan::{
    ArgumentChange, Change, ChangeKind, Cost, CostLine, Decision, Expected, Operation, Phase, Plan, Replacement, Risk,
    RiskCode, Step, Strategy, Switch, Variable, Verdict, Weight,
};
pub use runbook::REQUIRES;
pub use verdicts::read_verdicts;
pub use verify::{Verification, verify, verify_each};

use crate::project::overwrite::{self, Inputs};
use crate::project::{self, OutputFile};
use crate::schema::Schemas;
use crate::source::{Code, Content, Diagnostic, Workspace};
use analysis::Analysis;
use cost::Pricing;
use origin::Origin;
use retirement::Retirement;
use stack::Stack;
use verdicts::Rejection;

/// The folders for backups and states, which hold secrets.
const IGNORED_BY_GIT: &str = "/backups/\n/state/\n";

pub struct Migration {
    pub plan: Plan,
    pub files: Vec<OutputFile>,
    pub inputs: Inputs,
    pub scene: Scene,
    /// They have no spans, because their messages name the place.
    pub warnings: Vec<Diagnostic>,
}

enum PlanError {
    Input(Diagnostic),
    Verdicts(Rejection),
}

pub fn migrate(
    workspace: &dyn Workspace,
    blue: Blue<'_>,
    green: Configuration<'_>,
    schemas: &Schemas,
    options: &Options,
) -> Result<Migration, Diagnostic> {
    try_migrate(workspace, blue, green, schemas, options).map_err(|error| match error {
        PlanError::Input(error) | PlanError::Verdicts(Rejection { error, .. }) => error,
    })
}

/// Plans for an editor, where an edit can make an earlier verdict invalid. Such verdicts are no error here. They are
/// removed from `options`, and returned.
pub fn migrate_with_fitting_verdicts(
    workspace: &dyn Workspace,
    blue: Blue<'_>,
    green: Configuration<'_>,
    schemas: &Schemas,
    options: &mut Options,
) -> Result<(Migration, Vec<(String, Verdict)>), Diagnostic> {
    let mut removed = Vec::new();
    loop {
        match try_migrate(workspace, blue, green, schemas, options) {
            Ok(migration) => return Ok((migration, removed)),
            Err(PlanError::Input(error)) => return Err(error),
            Err(PlanError::Verdicts(Rejection { addresses, .. })) => {
                removed.extend(addresses.iter().filter_map(|address| options.verdicts.remove_entry(address)));
            }
        }
    }
}

fn try_migrate(
    workspace: &dyn Workspace,
    blue: Blue<'_>,
    green: Configuration<'_>,
    schemas: &Schemas,
    options: &Options,
) -> Result<Migration, PlanError> {
    options.check()?;
    let pricing = Pricing::read(workspace, options)?;
    let mut inputs = Inputs::of(green.input);
    if let Blue::Configuration(blue) = blue {
        inputs.places.append(&mut Inputs::of(blue.input).places);
    }

    let (green, mut warnings) = prepare_green(workspace, green, schemas, options)?;
    let green_inventory = inventory::of_configuration(&green, None, &mut warnings)?;
    let (origin, blue_inventory) = origin::read(workspace, blue, &green_inventory, schemas, options, &mut warnings)?;
    // A failed export leaves an empty file. A plan that was made from it would assume that nothing is running.
    let is_blue_empty = blue_inventory.instances.is_empty() && !matches!(blue, Blue::Serving(_));
    if is_blue_empty && !green_inventory.instances.is_empty() {
        let remedy = "Give what runs today as blue: a configuration, a state, a CloudFormation template, or the DNS \
                      name that serves the traffic.";
        return Err(Diagnostic::error(Code::EmptyBlue, None, "Blue has no resources.", remedy).into());
    }

    let mut pairing = pairing::find_pairs(&blue_inventory, &green_inventory, &green, &options.verdicts);
    verdicts::decide(&mut pairing, &origin, &green, options).map_err(PlanError::Verdicts)?;
    let analysis = Analysis::new(pairing, &origin, &green, options);
    let (plan, scene, phase_files) = write_plan(&analysis, &pricing);

    let texts = [
        ("RUNBOOK.md", runbook::write(&plan)),
        (plan::FILE, plan.json()),
        ("verdicts.json", verdicts::write_verdicts(&options.verdicts)),
        ("prices.csv", pricing.table_text().to_owned()),
    ];
    let texts = texts.map(|(path, text)| OutputFile { path: path.to_owned(), content: Content::Text(text) });
    let mut files = Vec::from_iter(texts.into_iter().chain(phase_files));
    let mut ignored = green.ignored.clone();
    if let Origin::Configuration { stack, .. } = &origin {
        ignored.extend(stack.ignored.iter().cloned());
    }
    files.push(project::gitignore(workspace, "", &files, IGNORED_BY_GIT, &ignored).0);
    files.push(overwrite::record(workspace, &files));
    Ok(Migration { plan, files, inputs, scene, warnings })
}

/// Returns green's stack and its warnings. Each diagnostic is marked as green's, so that an editor can find its source.
fn prepare_green(
    workspace: &dyn Workspace,
    green: Configuration<'_>,
    schemas: &Schemas,
    options: &Options,
) -> Result<(Stack, Vec<Diagnostic>), Diagnostic> {
    let (mark, mut warnings) = (|diagnostic| Diagnostic { is_of_green: true, ..diagnostic }, Vec::new());
    let prepared = stack::prepare("Green", workspace, green, &options.variable_files, schemas, options, &mut warnings);
    Ok((prepared.map_err(mark)?, warnings.into_iter().map(mark).collect()))
}

/// Returns the plan, its picture, and the files in the folders of its phases.
fn write_plan(analysis: &Analysis<'_>, pricing: &Pricing) -> (Plan, Scene, Vec<OutputFile>) {
    let Analysis { pairing, blue, names, traffic, schedule, options, .. } = analysis;
    let retirement = Retirement::of(pairing, traffic);
    let (in_place_effects, final_effects) = (replacement::in_place(pairing), replacement::after_blue_green(pairing));
    let changes = changes::find(pairing, &in_place_effects);
    let risks = risks::find(analysis, &in_place_effects, &final_effects);
    let (blue_green, mut files) = phases::blue_green(analysis, &retirement, &final_effects, &risks);
    let (in_place, in_place_files) = phases::in_place(analysis, &in_place_effects, &risks);
    files.extend(in_place_files);

    let scene = Scene::new(pairing, schedule, &retirement, &blue_green);
    let (recommended, reasons) = advice::recommend(pairing, traffic, &changes, &risks, options.copies);
    let plan = Plan {
        version: plan::VERSION,
        recommended,
        reasons,
        changes,
        resources: decisions::find(pairing, names, blue),
        switches: traffic.switches.iter().map(|switch| switch.for_plan(pairing.green)).collect(),
        risks,
        cost: cost::estimate(pricing, pairing, options.days),
        blue_green,
        in_place,
    };
    (plan, scene, files)
}

impl Migration {
    pub fn runbook(&self) -> String {
        runbook::write(&self.plan)
    }
}

impl From<Diagnostic> for PlanError {
    fn from(error: Diagnostic) -> Self {
        Self::Input(error)
    }
}
