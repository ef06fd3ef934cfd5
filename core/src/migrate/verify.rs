//! Compares a real plan with what a run of the migration expects.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::cloudformation::{read_change_set, verify_change_set};
use super::moves::without_keys;
use super::plan::{Expected, Operation, Plan, VERSION};
use super::text::{code, listed};
use super::values::{first_step, overlap};
use crate::graph::{Action, Document, Format, ResourceChange};
use crate::source::{Code, Diagnostic, Workspace, closest, counted, limits, path};

/// Attributes that a provider fills in from another: each, and the one that it follows.
const DERIVED: [(&str, &str); 5] = [
    ("tags_all", "tags"),
    ("effective_labels", "labels"),
    ("terraform_labels", "labels"),
    ("effective_annotations", "annotations"),
    ("effective_labels", "tags_all"),
];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Verification {
    /// What the plan does and should not, the gravest first; and then what it should do and does not.
    pub surprises: Vec<String>,
    pub operations: usize,
}

enum Shown {
    Plan(Box<Document>),
    ChangeSet(serde_json::Value),
}

/// As much of `plan.json` as is needed, so that a later release still reads it.
#[derive(Deserialize)]
struct Stored {
    version: u32,
    blue_green: Vec<StoredPhase>,
    in_place: Vec<StoredPhase>,
}

#[derive(Deserialize)]
struct StoredPhase {
    steps: Vec<StoredStep>,
    rollback: Vec<StoredStep>,
}

#[derive(Deserialize)]
struct StoredStep {
    run: Option<String>,
    expected: Vec<Expected>,
}

/// `plan` is the text of `plan.json`, and `file` the output of `show -json` or of `describe-change-set`.
/// With `resumes`, some of the run may be done.
pub fn verify(
    plan: &str,
    run: &str,
    workspace: &dyn Workspace,
    file: &str,
    resumes: bool,
) -> Result<Verification, Diagnostic> {
    let expected = expected(plan, run)?;
    Ok(verifier(workspace, file)?(&expected, resumes))
}

/// By the name of each run.
pub fn verify_each(
    plan: &Plan,
    workspace: &dyn Workspace,
    file: &str,
) -> Result<BTreeMap<String, Verification>, Diagnostic> {
    let verify = verifier(workspace, file)?;
    let steps =
        plan.blue_green.iter().chain(&plan.in_place).flat_map(|phase| phase.steps.iter().chain(&phase.rollback));
    Ok(steps.filter_map(|step| Some((step.run.clone()?, verify(&step.expected, false)))).collect())
}

fn verifier(
    workspace: &dyn Workspace,
    file: &str,
) -> Result<impl Fn(&[Expected], bool) -> Verification + use<>, Diagnostic> {
    let change_set = workspace.read(file, limits::RECORD_BYTES).ok().and_then(|bytes| read_change_set(&bytes));
    let shown = match change_set {
        Some(change_set) => Shown::ChangeSet(change_set),
        None => Shown::Plan(read(workspace, file)?.into()),
    };
    Ok(move |expected: &[Expected], resumes: bool| match &shown {
        Shown::Plan(plan) => compare(expected, plan, resumes),
        Shown::ChangeSet(change_set) => {
            let ids = |operation| {
                expected.iter().filter(|it| it.operation == operation).map(|it| it.address.as_str()).collect()
            };
            let (surprises, operations) =
                verify_change_set(change_set, &ids(Operation::Delete), &ids(Operation::Forget));
            Verification { surprises, operations }
        }
    })
}

fn read(workspace: &dyn Workspace, file: &str) -> Result<Document, Diagnostic> {
    Some(Document::read(workspace, file)?).filter(|shown| shown.format == Format::Plan).ok_or_else(|| {
        Diagnostic::error(
            Code::ExpectedPlan,
            None,
            format!("{} is no plan.", path::file_name(file)),
            "Give the output of \"terraform show -json tfplan\".",
        )
    })
}

fn compare(expected: &[Expected], shown: &Document, resumes: bool) -> Verification {
    let mut announced = BTreeMap::<_, Vec<&Expected>>::new();
    expected.iter().for_each(|it| announced.entry((it.operation, it.address.as_str())).or_default().push(it));
    let (configured, mut done, mut surprises) = (shown.configured_arguments(), BTreeSet::new(), Vec::new());
    for resource in shown.changes.iter().filter(|it| it.mode.as_deref().is_none_or(|mode| mode == "managed")) {
        let (address, block) = (resource.address.as_str(), without_keys(&resource.address));
        for operation in operations(resource) {
            done.insert((operation, address));
            // What is optional may be announced for the block, or for a module around it.
            let around = [address, &block]
                .into_iter()
                .flat_map(|it| it.match_indices(['.', '[']).filter_map(|(end, _)| it.get(..end)).chain([it]));
            let found = around.filter_map(|it| announced.get(&(operation, it))).flatten();
            let found = Vec::from_iter(found.filter(|it| it.is_optional || it.address == address).copied());
            let detail = match operation {
                Operation::Update => {
                    let paths = unannounced(resource, &found, configured.get(&block));
                    (found.is_empty() || !paths.is_empty()).then_some((": it changes ", paths))
                }
                Operation::Replace => found.is_empty().then(|| (", because of ", resource.forcing())),
                _ => found.is_empty().then(|| ("", Vec::new())),
            };
            if let Some((opening, names)) = detail {
                let detail = if names.is_empty() { String::new() } else { format!("{opening}{}", listed(names)) };
                surprises.push((operation, format!("It would {} {}{detail}.", operation.name(), code(address))));
            }
        }
    }
    surprises.sort_by_key(|(operation, _)| {
        std::cmp::Reverse((matches!(operation, Operation::Replace | Operation::Delete), *operation))
    });
    let lacking = expected
        .iter()
        .filter(|it| !resumes && !it.is_optional && !done.contains(&(it.operation, it.address.as_str())));
    let lacking = lacking.map(|it| format!("It would not {} {}.", it.operation.name(), code(&it.address)));
    // An action can do anything, and no step announces one.
    let actions = shown.actions.iter().map(|address| format!("It would invoke {}.", code(address)));
    let failure = shown.has_failed.then(|| "The plan has failed, so it is not whole.".to_owned());
    Verification {
        surprises: failure
            .into_iter()
            .chain(actions)
            .chain(surprises.into_iter().map(|it| it.1))
            .chain(lacking)
            .collect(),
        operations: done.len(),
    }
}

/// The attributes that an update changes although none of `announced` names them.
/// One that only becomes unknown counts if the configuration sets it. Otherwise the provider works it out.
fn unannounced(resource: &ResourceChange, announced: &[&Expected], configured: Option<&BTreeSet<&str>>) -> Vec<String> {
    let allows = |expected: &&Expected, path: &str| {
        let sources = DERIVED.iter().filter(|(derived, _)| *derived == first_step(path)).map(|(_, source)| *source);
        let is_named =
            |all: &Vec<String>| [path].into_iter().chain(sources).any(|path| all.iter().any(|it| overlap(path, it)));
        expected.attributes.as_ref().is_none_or(is_named) || expected.is_imported && resource.had_no_value(path)
    };
    let known = BTreeSet::from_iter(resource.changed_to_known());
    let counts = |path: &String| {
        known.contains(path) || configured.is_some_and(|all| all.contains(first_step(&without_keys(path))))
    };
    let changed = resource.changed().into_iter().filter(counts).map(|path| path.replace("[0]", ""));
    changed.filter(|path| !announced.iter().any(|expected| allows(expected, path))).collect()
}

/// An action that a later Terraform may bring counts as a replacement, which nothing expects lightly.
fn operations(resource: &ResourceChange) -> impl Iterator<Item = Operation> {
    let action = match resource.action() {
        Some(Action::Read) => None,
        None if resource.is_no_op() => None,
        Some(Action::Create) => Some(Operation::Create),
        Some(Action::Update) => Some(Operation::Update),
        Some(Action::Delete) => Some(Operation::Delete),
        Some(Action::Forget) => Some(Operation::Forget),
        Some(Action::Replace) | None => Some(Operation::Replace),
    };
    let (import, moved) =
        (resource.is_import().then_some(Operation::Import), resource.is_move().then_some(Operation::Move));
    [import, moved, action].into_iter().flatten()
}

fn expected(plan: &str, run: &str) -> Result<Vec<Expected>, Diagnostic> {
    let stored: Stored =
        serde_json::from_str(plan).ok().filter(|it: &Stored| it.version <= VERSION).ok_or_else(|| {
            let message = "The migration's plan.json is damaged, or is of a later Twinform.";
            Diagnostic::error(
                Code::InvalidMigrationPlan,
                None,
                message,
                "Give the file that \"twinform migrate\" wrote.",
            )
        })?;
    let steps = stored
        .blue_green
        .into_iter()
        .chain(stored.in_place)
        .flat_map(|phase| phase.steps.into_iter().chain(phase.rollback));
    let mut runs = indexmap::IndexMap::<_, _>::from_iter(steps.filter_map(|step| Some((step.run?, step.expected))));
    runs.swap_remove(run.trim_end_matches('/')).ok_or_else(|| {
        let names = Vec::from_iter(runs.keys().map(String::as_str));
        Diagnostic::error(
            Code::UnknownRun,
            None,
            format!("There is no run {run}."),
            format!("The runs are: {}.", names.join(", ")),
        )
        .suggesting(closest(run, names))
    })
}

impl Verification {
    pub fn verdict(&self) -> String {
        match self.surprises.len() {
            0 => format!("The plan is as expected: {}.", counted(self.operations, "operation")),
            count => format!("Do not apply this plan: it has {}.", counted(count, "surprise")),
        }
    }
}
