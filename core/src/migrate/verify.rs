//! Compares a real plan with what a run of the migration expects.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::plan::{Expected, Operation, Plan, VERSION};
use super::text::{code, listed};
use crate::graph::{Action, Document, Format, ResourceChange, block_address};
use crate::source::{Diagnostic, Workspace, closest, counted, path};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Verification {
    /// What the plan does and should not, the gravest first; and then what it should do and does not.
    pub surprises: Vec<String>,
    pub operations: usize,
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

/// `plan` is the text of `plan.json`, and `file` the output of `show -json`. With `resumes`, some of the run may be done.
pub fn verify(
    plan: &str,
    run: &str,
    workspace: &dyn Workspace,
    file: &str,
    resumes: bool,
) -> Result<Verification, Diagnostic> {
    Ok(compare(&expected(plan, run)?, &read(workspace, file)?, resumes))
}

/// By the name of each run.
pub fn verify_each(
    plan: &Plan,
    workspace: &dyn Workspace,
    file: &str,
) -> Result<BTreeMap<String, Verification>, Diagnostic> {
    let shown = read(workspace, file)?;
    let steps =
        plan.blue_green.iter().chain(&plan.in_place).flat_map(|phase| phase.steps.iter().chain(&phase.rollback));
    Ok(steps.filter_map(|step| Some((step.run.clone()?, compare(&step.expected, &shown, false)))).collect())
}

fn read(workspace: &dyn Workspace, file: &str) -> Result<Document, Diagnostic> {
    Some(Document::read(workspace, file)?).filter(|shown| shown.format == Format::Plan).ok_or_else(|| {
        Diagnostic::error(
            None,
            format!("{} is no plan.", path::file_name(file)),
            "Give the output of \"terraform show -json tfplan\".",
        )
    })
}

fn compare(expected: &[Expected], shown: &Document, resumes: bool) -> Verification {
    let allowed = BTreeSet::from_iter(expected.iter().map(|it| (it.operation, it.address.as_str(), it.is_optional)));
    let is_allowed = |operation: Operation, address: &str| {
        let block = block_address(address).unwrap_or_default();
        let mut around =
            block.match_indices('.').filter_map(|(end, _)| block.get(..end)).chain([block.as_str(), address]);
        allowed.contains(&(operation, address, false)) || around.any(|it| allowed.contains(&(operation, it, true)))
    };
    let (mut done, mut surprises) = (BTreeSet::new(), Vec::new());
    for resource in shown.changes.iter().filter(|it| it.mode.as_deref().is_none_or(|mode| mode == "managed")) {
        for operation in operations(resource) {
            done.insert((operation, resource.address.as_str()));
            if !is_allowed(operation, &resource.address) {
                let causes = resource.forcing();
                let cause = if operation == Operation::Replace && !causes.is_empty() {
                    format!(", because of {}", listed(causes))
                } else {
                    String::new()
                };
                surprises
                    .push((operation, format!("It would {} {}{cause}.", operation.name(), code(&resource.address))));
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
    let failure = shown.has_failed.then(|| "The plan has failed, so it is not whole.".to_owned());
    Verification {
        surprises: failure.into_iter().chain(surprises.into_iter().map(|it| it.1)).chain(lacking).collect(),
        operations: done.len(),
    }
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
            Diagnostic::error(None, message, "Give the file that \"twinform migrate\" wrote.")
        })?;
    let steps = stored
        .blue_green
        .into_iter()
        .chain(stored.in_place)
        .flat_map(|phase| phase.steps.into_iter().chain(phase.rollback));
    let mut runs = indexmap::IndexMap::<_, _>::from_iter(steps.filter_map(|step| Some((step.run?, step.expected))));
    runs.swap_remove(run.trim_end_matches('/')).ok_or_else(|| {
        let names = Vec::from_iter(runs.keys().map(String::as_str));
        Diagnostic::error(None, format!("There is no run {run}."), format!("The runs are: {}.", names.join(", ")))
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
